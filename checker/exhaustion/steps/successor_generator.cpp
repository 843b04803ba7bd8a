#include "checker/exhaustion/steps/successor_generator.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <cstring>

#include "core/base/vector_unit.h"

namespace settle::engine {
namespace {

constexpr std::size_t block = 8;

template <class Item, class Change>
void append_changed(const Item* __restrict from, Item* __restrict to, std::size_t count,
                    const Change& change) {
  for (std::size_t i = 0; i < count; ++i) to[i] = change(from[i]);
}

// The marks of different actors are disjoint, so where they are inline, adding their bits is the
// same as joining them.
struct Sum {
  Node delta = 0;
  std::uint64_t moved = 0;
};

// The sum of every subset of the single steps. The first three make a block, which stays in vector
// registers while a Gray code runs through the subsets of the others.
FOR_EACH_VECTOR_UNIT
void all_sums(Node origin, const Steps& singles, Node* targets, MarkSet* marks) {
  using Lanes [[gnu::vector_size(32)]] = std::uint64_t;
  const auto option = [&](std::size_t i) {
    return i < singles.size ? Sum{singles.target[i] - origin, singles.moved[i].bits()} : Sum();
  };
  const Sum a = option(0);
  const Sum b = option(1);
  const Sum c = option(2);
  const Lanes target = Lanes{0, a.delta, b.delta, a.delta + b.delta} + origin;
  const Lanes moved{0, a.moved, b.moved, a.moved + b.moved};
  const Lanes high_target = target + c.delta;
  const Lanes high_moved = moved + c.moved;
  const std::size_t blocks = ((std::size_t{1} << singles.size) + block - 1) / block;
  Sum rest;
  for (std::size_t i = 1;; ++i, targets += block, marks += block) {
    const auto store = [](void* to, const Lanes& lanes) { std::memcpy(to, &lanes, sizeof lanes); };
    store(targets, target + rest.delta);
    store(targets + block / 2, high_target + rest.delta);
    store(marks, moved + rest.moved);
    store(marks + block / 2, high_moved + rest.moved);
    if (i == blocks) return;
    const int flipped = std::countr_zero(i);
    const std::uint64_t sign =
        1 - (i >> flipped & 2);  // the flipped step is added and removed in turn
    rest.delta += sign * option(3 + flipped).delta;
    rest.moved += sign * option(3 + flipped).moved;
  }
}

template <class T>
void enlarge(ZeroedArray<T>& array, std::size_t size) {
  ZeroedArray<T> larger(size);
  std::copy_n(array.data(), array.size(), larger.data());
  array = std::move(larger);
}

}  // namespace

SuccessorGenerator::SuccessorGenerator(const MarkLayout& layout, Coins coins)
    : layout_(layout),
      coins_(coins),
      one_at_a_time_(layout.model().concurrency().one_at_a_time),
      single_targets_(layout.actors().size()),
      single_marks_(single_targets_.size()) {}

void SuccessorGenerator::refuse_steps() {
  throw Unfinished(Unfinished::Cause::size,
                   fmt::format("a configuration has more than {} steps. Try a smaller network, the "
                               "central daemon, `settle prove` or `settle hunt`",
                               max_steps));
}

void SuccessorGenerator::grow(std::size_t edges) {
  if (edges > 2 * max_steps) refuse_steps();
  const std::size_t size = std::bit_ceil(std::max<std::size_t>(edges, 64));
  enlarge(target_, size);
  enlarge(moved_, size);
  if (coins_ == Coins::adversarial) return;
  enlarge(first_, size);
  enlarge(probability_, size);
}

// The step in which nobody moves, from which the others are made.
void SuccessorGenerator::seed(std::size_t at, Node origin) {
  reserve(at + 1);
  target_[at] = origin;
  moved_[at] = {};
  if (!keeps_choices_) return;
  first_[at] = true;
  probability_[at] = 1;
}

// Writes, from `to` on, the steps [begin, end) with one more mover. Returns where they end.
std::size_t SuccessorGenerator::extend(std::size_t begin, std::size_t end, std::size_t to,
                                       const LocalMoves& local) {
  reserve(to + (end - begin) * local.options.size());
  if (keeps_choices_) return extend_choices(begin, end, to, local);
  Node* const target = target_.data();
  MarkSet* const moved = moved_.data();
  const MarkSet excluded = local.excluded;
  for (const LocalMoves::Option option : local.options) {
    if (excluded.empty() && layout_.is_inline()) {
      append_changed(target + begin, target + to, end - begin,
                     [option](Node node) { return node + option.delta; });
      append_changed(moved + begin, moved + to, end - begin, [option](MarkSet marks) {
        return MarkSet::of_bits(marks.bits() + option.moved.bits());
      });
      to += end - begin;
      continue;
    }
    for (std::size_t i = begin; i < end; ++i) {
      target[to] = target[i] + option.delta;
      moved[to] = moved[i] | option.moved;
      to += moved[i].intersects(excluded) ? 0 : 1;
    }
  }
  return to;
}

std::size_t SuccessorGenerator::extend_choices(std::size_t begin, std::size_t end, std::size_t to,
                                               const LocalMoves& local) {
  const Steps old{.size = end, .first = first_.data()};
  for (std::size_t last = 0; begin < end; begin = last) {
    last = old.end_of_choice(begin);
    if (moved_[begin].intersects(local.excluded)) continue;
    for (std::size_t k = 0; k < local.options.size(); ++k) {
      const LocalMoves::Option option = local.options[k];
      const Moves::Outcome outcome = local.moves.outcomes[k];
      for (std::size_t i = begin; i < last; ++i, ++to) {
        target_[to] = target_[i] + option.delta;
        moved_[to] = moved_[i] | option.moved;
        first_[to] = outcome.first && i == begin;
        probability_[to] = probability_[i] * outcome.probability;
      }
    }
  }
  return to;
}

// Replaces the steps [begin, end), which are the last, by those with one more mover.
std::size_t SuccessorGenerator::force(std::size_t begin, std::size_t end, const LocalMoves& local) {
  if (local.options.size() == 1 && local.excluded.empty()) {
    const LocalMoves::Option option = local.options.front();
    for (std::size_t i = begin; i < end; ++i) {
      target_[i] += option.delta;
      moved_[i] |= option.moved;
    }
    return end;
  }
  const Steps old{.size = end, .first = keeps_choices_ ? first_.data() : nullptr};
  if (local.excluded.empty() && layout_.is_inline() &&
      (!keeps_choices_ || old.end_of_choice(begin) == end)) {
    return multiply(begin, end, local);
  }
  const std::size_t last = extend(begin, end, end, local);
  const auto move_down = [&](auto& array) {
    std::copy(&array[end], array.data() + last, &array[begin]);
  };
  move_down(target_);
  move_down(moved_);
  if (keeps_choices_) {
    move_down(first_);
    move_down(probability_);
  }
  return begin + (last - end);
}

// Does what `force` does in place, if the steps are one choice or choices are not kept apart. The
// steps are copied for each further option, and the originals then get the first option.
std::size_t SuccessorGenerator::multiply(std::size_t begin, std::size_t end,
                                         const LocalMoves& local) {
  const std::size_t count = end - begin;
  reserve(begin + count * local.options.size());
  for (std::size_t k = local.options.size(); k-- > 0;) {
    const LocalMoves::Option option = local.options[k];
    const auto spread = [&](auto* items, const auto& change) {
      if (k > 0) return append_changed(items, items + k * count, count, change);
      for (std::size_t i = 0; i < count; ++i) items[i] = change(items[i]);
    };
    spread(target_.data() + begin, [option](Node node) { return node + option.delta; });
    spread(moved_.data() + begin, [option](MarkSet marks) {
      return MarkSet::of_bits(marks.bits() + option.moved.bits());
    });
    if (!keeps_choices_) continue;
    const Moves::Outcome outcome = local.moves.outcomes[k];
    spread(probability_.data() + begin, [outcome](double p) { return p * outcome.probability; });
    if (k == 0) continue;
    std::fill_n(first_.data() + begin + k * count, count, false);
    first_[begin + k * count] = outcome.first;
  }
  return begin + count * local.options.size();
}

// Puts the steps of one mover after the empty step, which is at position 0.
std::size_t SuccessorGenerator::add_singles(Node origin, EnabledActors enabled_actors) {
  std::size_t end = 1;
  for (const LocalMoves* local : enabled_actors) {
    if (keeps_choices_ || local->options.size() > 1) {
      end = extend(0, 1, end, *local);
      continue;
    }
    reserve(end + 1);
    target_[end] = origin + local->options.front().delta;
    moved_[end++] = local->options.front().moved;
  }
  return end;
}

// Puts at the end the steps that are one fault and nothing else.
std::size_t SuccessorGenerator::add_lone_faults(Node origin, std::size_t end,
                                                EnabledActors enabled_actors) {
  const std::vector<Action>& actions = layout_.model().instance().protocol().actions;
  for (const LocalMoves* local : enabled_actors) {
    for (std::size_t k = 0; k < local->options.size(); ++k) {
      const Moves::Outcome& outcome = local->moves.outcomes[k];
      if (!actions[outcome.action].is_fault) continue;
      seed(end, origin + local->options[k].delta);
      moved_[end] = local->options[k].moved;
      if (keeps_choices_) {
        first_[end] = outcome.first;
        probability_[end] = outcome.probability;
      }
      ++end;
    }
  }
  return end;
}

// Puts the steps of two or more of these movers at the end.
std::size_t SuccessorGenerator::add_subsets(std::size_t end, MoverSet movers,
                                            EnabledActors enabled_actors) {
  const std::size_t begin = end;
  for (MoverSet rest = movers; rest != 0; rest &= rest - 1) {
    const int position = std::countr_zero(rest);
    end = extend(begin, end, end, *enabled_actors[position]);
    for (MoverSet earlier = movers & ~rest; earlier != 0; earlier &= earlier - 1) {
      const auto [first, last] = ranges_[std::countr_zero(earlier)];
      end = extend(first, last, end, *enabled_actors[position]);
    }
  }
  return end;
}

std::size_t SuccessorGenerator::add_groups(Node origin, EnabledActors enabled_actors,
                                           const Refinement& refine) {
  std::size_t end = add_singles(origin, enabled_actors);
  if (enabled_actors.size() < 2) return end;
  InterferenceGraph disturbances;
  disturbances.count = enabled_actors.size();
  for (std::size_t i = 0; i < disturbances.count; ++i) {
    MoverSet row = 0;
    for (std::size_t j = 0; j < disturbances.count; ++j)
      row |= MoverSet{(enabled_actors[i]->changes & enabled_actors[j]->depends_on) != 0} << j;
    const MarkSet excluded = enabled_actors[i]->excluded;
    for (std::size_t j = 0; !excluded.empty() && j < disturbances.count; ++j)
      row &= ~(MoverSet{enabled_actors[j]->options.front().moved.intersects(excluded)} << j);
    disturbances.of[i] = row & ~(MoverSet{1} << i);
  }
  if (disturbances.trim() == 0) return end;
  const MoverGroups* groups = &groups_.groups_of(disturbances);
  if (refine && !groups->are_few(disturbances.count)) {
    refine(disturbances);
    if (disturbances.trim() == 0) return end;
    groups = &groups_.groups_of(disturbances);
  }

  ranges_.resize(
      std::max(ranges_.size(), InterferenceGraph::most_movers + groups->extensions.size()));
  for (std::size_t i = 0, begin = 1; i < enabled_actors.size(); begin = ranges_[i++].second)
    ranges_[i] = {begin, begin + enabled_actors[i]->options.size()};
  auto* range = ranges_.data() + InterferenceGraph::most_movers;
  for (const auto [earlier, added] : groups->extensions) {
    const auto [first, last] = ranges_[earlier];
    const LocalMoves& local = *enabled_actors[added];
    range->first = end;
    if (last - first == 1 && local.options.size() == 1 && local.excluded.empty()) {
      reserve(end + 1);
      target_[end] = target_[first] + local.options.front().delta;
      moved_[end++] = moved_[first] | local.options.front().moved;
    } else {
      end = extend(first, last, end, local);
    }
    range++->second = end;
  }
  for (const MoverSet cycle : groups->cycles) {
    const std::size_t begin = end++;
    seed(begin, origin);
    for (MoverSet rest = cycle; rest != 0; rest &= rest - 1)
      end = force(begin, end, *enabled_actors[std::countr_zero(rest)]);
  }
  for (const MoverSet movers : groups->dense) end = add_subsets(end, movers, enabled_actors);
  return end;
}

void SuccessorGenerator::join_singles(Node origin) {
  if (std::cmp_greater_equal(steps_.size, std::bit_width(max_steps))) refuse_steps();
  const std::size_t subsets = std::size_t{1} << steps_.size;
  reserve(std::max(subsets, block));
  all_sums(origin, steps_, target_.data(), moved_.data());
  steps_ = {steps_.enabled, subsets - 1, target_.data() + 1, moved_.data() + 1};
}

Steps& SuccessorGenerator::compose_groups(Node origin, MarkSet enabled, std::size_t count,
                                          const MoverGroups& groups) {
  assert(groups.dense.empty());
  // The single movers end where the extensions begin.
  const std::size_t begin = InterferenceGraph::most_movers - count;
  std::size_t end = InterferenceGraph::most_movers;
  reserve(end + groups.extensions.size() + groups.cycles.size());
  Node* const target = target_.data();
  MarkSet* const moved = moved_.data();
  const Node* const single_target = single_targets();
  const MarkSet* const single_moved = single_marks();
  const auto add_mover = [&](std::size_t to, std::size_t from, std::size_t mover) {
    target[to] = target[from] + (single_target[mover] - origin);
    moved[to] = MarkSet::of_bits(moved[from].bits() + single_moved[mover].bits());
  };
  for (std::size_t i = 0; i < count; ++i) {
    target[begin + i] = single_target[i];
    moved[begin + i] = single_moved[i];
  }
  for (const auto [earlier, added] : groups.extensions)
    add_mover(end++, earlier < InterferenceGraph::most_movers ? begin + earlier : earlier, added);
  for (const MoverSet cycle : groups.cycles) {
    target[end] = origin;
    moved[end] = {};
    for (MoverSet rest = cycle; rest != 0; rest &= rest - 1)
      add_mover(end, end, std::countr_zero(rest));
    ++end;
  }
  return steps_ = {enabled, end - begin, target + begin, moved + begin};
}

Steps& SuccessorGenerator::compose(Node origin, MarkSet enabled, EnabledActors enabled_actors,
                                   const Refinement& refine) {
  keeps_choices_ =
      coins_ == Coins::random &&
      std::ranges::any_of(enabled_actors, [](const LocalMoves* local) { return local->random; });
  seed(0, origin);
  std::size_t begin = 1;  // past the seed, as long as that is still the empty step
  std::size_t end = 1;
  if (one_at_a_time_) {
    end = add_singles(origin, enabled_actors);
  } else if (layout_.reduction().serialized &&
             enabled_actors.size() <= InterferenceGraph::most_movers) {
    end = add_groups(origin, enabled_actors, refine);
  } else if (layout_.reduction().idle_movers_alone) {
    for (const LocalMoves* local : enabled_actors) {
      if (!local->may_idle) end = extend(0, end, end, *local);
    }
    for (const LocalMoves* local : enabled_actors) {
      if (local->may_idle) end = extend(0, 1, end, *local);
    }
  } else {
    // Those without a choice come first, while there is only one step to add them to.
    const auto is_fixed = [](const LocalMoves* local) {
      return local->forced && local->options.size() == 1 && local->excluded.empty();
    };
    for (const LocalMoves* local : enabled_actors) {
      if (is_fixed(local)) force(0, end, *local);
      if (local->forced) begin = 0;
    }
    for (const LocalMoves* local : enabled_actors) {
      if (is_fixed(local)) continue;
      end = local->forced ? force(0, end, *local) : extend(0, end, end, *local);
    }
    if (begin == 0 && layout_.model().concurrency().faults_act_alone)
      end = add_lone_faults(origin, end, enabled_actors);
  }
  if (end - begin > max_steps) refuse_steps();
  steps_ = {enabled, end - begin, target_.data() + begin, moved_.data() + begin};
  if (keeps_choices_) {
    assert(begin == end || first_[begin]);
    steps_.first = first_.data() + begin;
    steps_.probability = probability_.data() + begin;
  }
  return steps_;
}

}  // namespace settle::engine
