#include "checker/exhaustion/space/hashed_space.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <limits>
#include <mutex>
#include <numeric>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/multi_search.h"
#include "checker/exhaustion/space/key_function.h"
#include "checker/exhaustion/space/key_steps.h"
#include "core/model/initial.h"

namespace settle::engine {
namespace {

void append_key(const Indexing& indexing, const Digits& digits, KeyStore::Keys& keys) {
  keys.resize(keys.size() + indexing.words());
  indexing.pack(digits, &keys[keys.size() - indexing.words()]);
}

// The errors of a step that are not those of one actor's moves.
Term joint_errors(const Model& model) {
  Terms& terms = model.terms();
  const auto disjuncts = [&](std::span<const Term> roots) {
    std::vector<Term> found =
        terms.subterms(roots, [&](Term term) { return terms[term].op != Op::either; });
    std::erase_if(found, [&](Term term) { return terms[term].op == Op::either; });
    return found;
  };
  std::vector<Term> of_actors;
  for (const int actor : model.active_actors(true))
    of_actors.push_back(model.actors()[actor].behavior.erroneous);
  of_actors = disjuncts(of_actors);
  Term joint = false_term;
  for (const Term term : disjuncts(std::array{model.step_error(true)})) {
    if (!std::ranges::binary_search(of_actors, term)) joint = terms.either(joint, term);
  }
  return joint;
}

}  // namespace

HashedSpace::HashedSpace(const SpaceBasis& basis, const CellSet& forgotten)
    : Space(basis),
      forgotten_(cells_in(forgotten)),
      packing_(basis.model.instance(), forgotten),
      store_(words()) {}

std::optional<HashedSpace::Seeds> HashedSpace::list_seeds(Node most) {
  context().begin_pass("listing the initial configurations", 0);
  Node work = 0;
  const auto tick = [&] {
    constexpr Node work_between_polls = 1024;
    if (++work % work_between_polls == 0) context().advance(work_between_polls);
    return work / 16 <= most;
  };
  Seeds seeds;
  Digits kept;
  Digits past(indexing().cells());
  const auto add_seed = [&](const Digits& digits) {
    kept = digits;
    for (const int cell : forgotten_) past[cell] = std::exchange(kept[cell], 0);
    append_key(packing_.stored, kept, seeds.keys);
    if (forgets()) append_key(indexing(), past, seeds.pasts);
    return tick() && seeds.keys.size() / words() <= most;
  };
  if (!Solutions(model(), model().initial().holds).for_each(add_seed, tick)) return std::nullopt;
  return seeds;
}

HashedSpace::Exploration HashedSpace::explore(Node most, const StepReduction& reduction) {
  Exploration result;
  const std::optional<Seeds> seeds = list_seeds(most);
  if (!seeds) return result;

  // A bounded daemon may never come to an error that the unbounded one meets here.
  const bool stops_at_errors = model().concurrency().bound == 0;
  const Term joint = joint_errors(model());
  const Routine has_joint_error(model().terms(), {&joint, 1});
  const MarkLayout marks = layout({.reduction = reduction});
  PerWorker<KeySteps> expanders(context(),
                                [&] { return KeySteps(marks, packing_, Coins::adversarial); });
  std::mutex mutex;
  const auto successors = [&](const std::uint64_t* key, KeyStore::Keys& out, int worker) {
    KeySteps& steps = expanders[worker];
    const bool has_error =
        !steps.move_to(key) || (joint != false_term && has_joint_error.run(steps.digits())[0] != 0);
    if (!has_error || !stops_at_errors) {
      steps.expand(out);
      return;
    }
    const std::scoped_lock lock(mutex);
    result.error = std::min(result.error.value_or(steps.digits()), steps.digits());
  };
  result.complete = store_.explore(seeds->keys, successors, context(), most,
                                   [&] { return result.error.has_value(); });
  if (!result.complete) return result;

  nodes_ = store_.nodes();
  CountedVector<Node> starts(seeds->keys.size() / words());
  initial_ = NodeSet(size());
  for_each_range(starts.size(), context(), [&](Node begin, Node end, int /*worker*/) {
    store_.find(std::span(seeds->keys).subspan(begin * words(), (end - begin) * words()),
                &starts[begin]);
    for (Node i = begin; i < end; ++i) initial_.claim(starts[i]);
  });
  if (forgets()) weigh(starts_by_past(starts, seeds->pasts), reduction);
  return result;
}

// Lists the different pasts in pasts_, and the starts of each.
std::vector<std::vector<Node>> HashedSpace::starts_by_past(std::span<const Node> starts,
                                                           const KeyStore::Keys& pasts) {
  const std::size_t width = indexing().words();
  const auto past_of = [&](std::size_t i) { return std::span(pasts).subspan(i * width, width); };
  CountedVector<std::size_t> order(starts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::ranges::lexicographical_compare, past_of);
  std::vector<std::vector<Node>> groups;
  for (const std::size_t i : order) {
    if (groups.empty() || !std::ranges::equal(past_of(i), std::span(pasts_).last(width))) {
      pasts_.insert(pasts_.end(), past_of(i).begin(), past_of(i).end());
      groups.emplace_back();
    }
    groups.back().push_back(starts[i]);
  }
  if (groups.size() > std::numeric_limits<Past>::max())
    throw Unfinished(Unfinished::Cause::size, "a fault strikes over 2^32 configurations");
  return groups;
}

// Counts the pasts that lead to each node, and picks the one that it shows.
void HashedSpace::weigh(const std::vector<std::vector<Node>>& starts,
                        const StepReduction& reduction) {
  constexpr std::size_t together = 64;
  const std::size_t groups = (starts.size() + together - 1) / together;
  context().begin_pass("counting the pasts", groups);
  weights_ = ZeroedArray<Weight>(size());
  const Graph steps = graph({.reduction = reduction});
  PerWorker<MultiSearch> searches(context(), [&] { return MultiSearch(steps, context()); });
  std::mutex mutex;
  context().parallel_for(groups, [&](std::uint64_t group, int worker) {
    MultiSearch& search = searches[worker];
    for (std::size_t i = 0; i < together && group * together + i < starts.size(); ++i) {
      for (const Node start : starts[group * together + i])
        search.add(start, std::uint64_t{1} << i);
    }
    std::unique_lock lock(mutex, std::defer_lock);
    search.finish([&](Node node, std::uint64_t sets) {
      if (!lock) lock.lock();
      Weight& weight = weights_[node];
      const auto least = static_cast<Past>(group * together + std::countr_zero(sets));
      weight.shown = weight.pasts == 0 ? least : std::min(weight.shown, least);
      weight.pasts += std::popcount(sets);
    });
    context().advance(1);
  });
  for (auto past = static_cast<Past>(starts.size()); past-- > 0;) {
    for (const Node start : starts[past]) weights_[start].shown = past;
  }
}

void HashedSpace::decode(Node node, Digits& digits) const {
  thread_local std::vector<std::uint64_t> key;
  key.resize(words());
  store_.key_of(node, key.data());
  packing_.stored.unpack(key.data(), digits);
  if (!forgets()) return;
  thread_local Digits past;
  indexing().unpack(&pasts_[std::size_t{weights_[node].shown} * indexing().words()], past);
  for (const int cell : forgotten_) digits[cell] = past[cell];
}

Space::ColumnReader HashedSpace::columns_of(std::span<const Node> nodes) const {
  thread_local std::vector<std::uint64_t> keys;
  keys.resize(nodes.size() * words());
  store_.keys_of(nodes, keys.data());
  return [this, all = std::span(keys)](int cell, std::int64_t* digits) {
    assert(!std::ranges::binary_search(forgotten_, cell));
    const Indexing::Place place = packing_.stored[cell];
    const auto read = [&](std::size_t step, const auto& digit_in) {
      for (std::size_t at = place.word; at < all.size(); at += step)
        *digits++ = static_cast<std::int64_t>(digit_in(all[at]));
    };
    const auto field = [shift = std::countr_zero(place.stride),
                        mask = place.size - 1](std::uint64_t word) { return word >> shift & mask; };
    if (!packing_.stores_fields())
      return read(words(), [&](std::uint64_t word) { return word / place.stride % place.size; });
    words() == 1 ? read(1, field) : read(words(), field);
  };
}

Node HashedSpace::locate(const Digits& digits) const {
  Digits kept = digits;
  for (const int cell : forgotten_) kept[cell] = 0;
  KeyStore::Keys key;
  append_key(packing_.stored, kept, key);
  Node node = 0;
  store_.find(key, &node);
  return node;
}

NodeSet HashedSpace::select(Term condition) {
  return condition == model().initial().holds ? initial_ : Space::select(condition);
}

NodeFunction HashedSpace::function_of(Term term) {
  assert(std::ranges::none_of(forgotten_, [&, read = model().cells_read({&term, 1})](int cell) {
    return read.test(cell);
  }));
  return [this, value = KeyFunction(model(), packing_, term),
          key = KeyStore::Keys(words())](Node node) mutable {
    store_.key_of(node, key.data());
    return value(key.data());
  };
}

Graph HashedSpace::graph(const StepRules& rules) {
  struct Expansion {
    KeySteps steps;
    KeyStore::Keys key;
    KeyStore::Keys targets;
  };
  const auto marks = std::make_shared<const MarkLayout>(layout(rules));
  return {size(), marks->programs(), [this, marks](Coins coins) -> Expander {
            const auto own = std::make_shared<Expansion>(
                Expansion{{*marks, packing_, coins}, KeyStore::Keys(words())});
            return [this, marks, own](Node node) -> Steps& {
              store_.key_of(node, own->key.data());
              own->steps.move_to(own->key.data());
              own->targets.clear();
              Steps& steps = own->steps.expand(own->targets);
              store_.find(own->targets, steps.target);
              return steps;
            };
          }};
}

}  // namespace settle::engine
