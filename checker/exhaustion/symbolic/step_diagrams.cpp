#include "checker/exhaustion/symbolic/step_diagrams.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_set>

#include "core/semantics/channels.h"

namespace settle::engine {
namespace {

constexpr Diagram nowhere = DiagramTable::nowhere;
constexpr Diagram everywhere = DiagramTable::everywhere;

std::set<int> labels_read(const SymbolicSpace& space, Diagram rule) {
  std::set<int> labels;
  std::unordered_set<Diagram> seen{nowhere, everywhere};
  for (std::vector<Diagram> open{rule}; !open.empty();) {
    const Diagram here = open.back();
    open.pop_back();
    if (!seen.insert(here).second) continue;
    const int level = space.level(here);
    if (space.levels().is_label[level]) labels.insert(level);
    for (std::size_t digit = 0; digit < space.width(level); ++digit)
      open.push_back(space.child(here, level, digit));
  }
  return labels;
}

}  // namespace

// Where the digit after the step is the one before it.
Diagram StepDiagrams::keeps(int level) {
  return space_.branch(level, [&](std::size_t before) {
    return space_.with_digit(level + 1, [&](std::size_t after) { return after == before; });
  });
}

Diagram StepDiagrams::stays(int actor) {
  return space_.with_digit(space_.levels().of_actor[actor], [](std::size_t d) { return d == 0; });
}

Diagram StepDiagrams::nobody_moves(const Movers& movers) {
  Diagram all = everywhere;
  for (const int actor : movers.actors | std::views::reverse) all = space_.both(all, stays(actor));
  return all;
}

// Unless the actor moves alone, digit 0 of its label lets it stay. It then says nothing of a shared
// cell that the actor does not write in the move, and does not name itself as that cell's writer.
Diagram StepDiagrams::moves_of(int actor, bool alone) {
  if (const auto known = moves_.find({actor, alone}); known != moves_.end())
    return known->second.diagram();
  const CompiledActor& compiled = space_.model().actors()[actor];
  const Levels& levels = space_.levels();
  std::vector<int> cells = cells_in(compiled.writes);
  std::ranges::sort(cells, std::greater(), [&](int cell) { return levels.of_cell[cell]; });
  std::map<int, Diagram> unwritten;
  for (const int cell : cells) {
    const auto is_another = [&](std::size_t d) {
      return d == 0 || levels.writers[cell][d - 1] != actor;
    };
    unwritten[cell] = !alone && levels.of_writer.contains(cell)
                          ? space_.with_digit(levels.of_writer.at(cell), is_another)
                          : keeps(levels.of_cell[cell]);
  }
  const Diagram erroneous = space_.of(compiled.behavior.erroneous);
  std::vector<Diagram> by_action(levels.actions[actor].size() + 1);
  for (std::size_t i = 0; i < compiled.behavior.alternatives.size(); ++i) {
    for (const Behavior::Outcome& outcome : compiled.behavior.alternatives[i].outcomes) {
      Diagram move = space_.without(space_.of(outcome.happens), erroneous);
      for (const int cell : cells) {
        const auto write = std::ranges::find(outcome.writes, cell, &Behavior::Write::cell);
        Diagram effect = unwritten[cell];
        if (write != outcome.writes.end()) {
          const Diagram after = space_.digit_of(cell, true);
          effect = space_.choose(space_.of(write->happens),
                                 space_.apply(Op::equal, after, space_.of(write->digit)), effect);
        }
        move = space_.both(move, effect);
      }
      Diagram& moves = by_action[levels.of_alternative[actor][i]];
      moves = space_.either(moves, move);
    }
  }
  if (!alone) {
    by_action[0] = space_.model().concurrency().forced[actor]
                       ? space_.without(everywhere, space_.of(space_.model().enabled(actor)))
                       : everywhere;
    for (const int cell : cells) by_action[0] = space_.both(by_action[0], unwritten[cell]);
  }
  Diagram all = nowhere;
  for (std::size_t digit = 0; digit < by_action.size(); ++digit) {
    const Diagram label =
        space_.with_digit(levels.of_actor[actor], [&](std::size_t d) { return d == digit; });
    all = space_.choose(label, by_action[digit], all);
  }
  moves_.emplace(std::pair(actor, alone), space_.set(all));
  return all;
}

Term StepDiagrams::takes(int actor, const std::function<bool(int)>& wanted) const {
  Terms& terms = space_.model().terms();
  const CompiledActor& compiled = space_.model().actors()[actor];
  const std::vector<int>& actions = space_.levels().actions[actor];
  if (!compiled.application && !actions.empty() && std::ranges::all_of(actions, wanted))
    return terms.input({Input::Kind::moved, compiled.process, any_program_action});
  Term some = false_term;
  for (const int action : actions) {
    if (wanted(action))
      some = terms.either(some, terms.input({Input::Kind::moved, compiled.process, action}));
  }
  return some;
}

bool StepDiagrams::serves(int constraint, int action) const {
  const Model& model = space_.model();
  return std::ranges::count(model.constraints_of(model.constraints()[constraint].actor, action),
                            constraint) > 0;
}

// A constraint that is served may get either digit. So a set has, with each member, all those that
// have served less, which keeps its diagram small.
Diagram StepDiagrams::with_round(int actor, Diagram moves) {
  const std::vector<FairnessConstraint>& constraints = space_.model().constraints();
  for (int i = 0; i < std::ssize(constraints); ++i) {
    if (constraints[i].actor != actor) continue;
    const Diagram served = space_.of(takes(actor, [&](int action) { return serves(i, action); }));
    moves = space_.both(moves, space_.either(served, keeps(space_.levels().of_constraint[i])));
  }
  return moves;
}

CellSet StepDiagrams::cells_written_by(const std::vector<int>& actors) const {
  CellSet cells(space_.levels().of_cell.size());
  for (const int actor : actors) cells |= space_.model().actors()[actor].writes;
  return cells;
}

// What the movers note in a shared channel changes its queue, and is then cleared.
CellSet StepDiagrams::cells_changed_by(const std::vector<int>& actors) const {
  CellSet cells = cells_written_by(actors);
  for (const SharedChannel& channel : space_.model().instance().shared_channels()) {
    for (const int note : {channel.sent, channel.taken, channel.lost}) {
      if (cells.test_set(note, false)) cells.set(channel.queue);
    }
  }
  return cells;
}

std::vector<int> StepDiagrams::written_by(const Movers& movers) const {
  const Levels& levels = space_.levels();
  std::vector<int> written = movers.with_labels ? levels.of_actor : std::vector<int>();
  for (const int cell : cells_in(cells_changed_by(movers.actors)))
    written.push_back(levels.of_cell[cell]);
  for (std::size_t i = 0; movers.with_round && i < levels.of_constraint.size(); ++i) {
    if (std::ranges::count(movers.actors, space_.model().constraints()[i].actor) > 0)
      written.push_back(levels.of_constraint[i]);
  }
  std::ranges::sort(written);
  return written;
}

// Who may not move together, and that a shared cell changes only if someone writes it.
void StepDiagrams::add_rules_between(const std::vector<int>& actors,
                                     std::multimap<int, Diagram>& rules) {
  const Levels& levels = space_.levels();
  const std::set<int> members(actors.begin(), actors.end());
  const auto is_member = [&](int actor) { return members.contains(actor); };
  for (const int actor : actors) {
    for (const int other : space_.model().concurrency().excluded[actor]) {
      if (is_member(other) && levels.of_actor[actor] < levels.of_actor[other])
        rules.emplace(levels.of_actor[actor], space_.either(stays(actor), stays(other)));
    }
  }
  for (const auto& [cell, level] : levels.of_writer) {
    const std::vector<int>& writers = levels.writers[cell];
    if (std::ranges::none_of(writers, is_member)) continue;
    const Diagram unchanged = keeps(levels.of_cell[cell]);
    rules.emplace(level, space_.branch(level, [&](std::size_t digit) {
      return digit == 0 ? unchanged : is_member(writers[digit - 1]) ? everywhere : nowhere;
    }));
  }
}

// The queue after a step, from the one before it and from those notes that the movers may write.
Diagram StepDiagrams::completion_of(const SharedChannel& channel, const CellSet& noted) {
  const Levels& levels = space_.levels();
  std::map<int, int> read{{levels.of_cell[channel.queue], channel.queue}};  // by level
  for (const int note : {channel.sent, channel.taken, channel.lost}) {
    if (noted.test(note)) read.emplace(levels.of_cell[note] + 1, note);
  }
  if (read.size() == 1) return everywhere;
  Digits digits(levels.of_cell.size());
  const auto queue_after = [&](const auto& self, auto next) -> Diagram {
    if (next == read.end()) {
      Digits after = digits;
      space_.spend(after.size());
      complete_step(space_.model().instance(), after);
      return space_.leaf(after[channel.queue]);
    }
    return space_.branch(next->first, [&](std::size_t edge) {
      digits[next->second] = levels.digits[next->second][edge];
      return self(self, std::next(next));
    });
  };
  const Diagram queue = queue_after(queue_after, read.begin());
  return space_.apply(Op::equal, space_.digit_of(channel.queue, true), queue);
}

// The lowest come first. They allow the step in which nobody moves, unless the first actor must.
std::vector<Diagram> StepDiagrams::rules_of(const Movers& movers) {
  const bool alone = movers.first_moves && movers.actors.size() == 1;
  std::multimap<int, Diagram> rules;  // each with a level near which it lies
  for (const int actor : movers.actors) {
    Diagram moves = moves_of(actor, alone);
    if (movers.first_moves && actor == movers.actors.front())
      moves = space_.without(moves, stays(actor));
    rules.emplace(space_.levels().of_actor[actor],
                  movers.with_round ? with_round(actor, moves) : moves);
  }
  if (!alone) add_rules_between(movers.actors, rules);
  const CellSet noted = cells_written_by(movers.actors);
  for (const SharedChannel& channel : space_.model().instance().shared_channels())
    rules.emplace(space_.levels().of_cell[channel.queue], completion_of(channel, noted));
  const Diagram condition = space_.of(movers.condition);
  if (condition != everywhere) rules.emplace(space_.level(condition), condition);
  std::vector<Diagram> list;
  for (const Diagram rule : rules | std::views::values | std::views::reverse) list.push_back(rule);
  return list;
}

// Their conjunction. A label that is not to be kept is quantified as soon as no later rule reads
// it.
Diagram StepDiagrams::without_labels(const std::vector<Diagram>& rules,
                                     const std::vector<int>& kept) {
  std::map<int, std::pair<std::size_t, std::size_t>> readers;  // the first and the last
  for (std::size_t i = 0; i < rules.size(); ++i) {
    for (const int label : labels_read(space_, rules[i]))
      readers.try_emplace(label, i, i).first->second.second = i;
  }
  for (const int label : kept) readers.erase(label);
  std::vector<std::vector<bool>> own(rules.size());
  std::vector<std::vector<bool>> shared(rules.size());
  for (const auto& [label, range] : readers) {
    std::vector<bool>& labels = (range.first == range.second ? own : shared)[range.second];
    labels.resize(label + 1);
    labels[label] = true;
  }
  Diagram all = everywhere;
  for (std::size_t i = 0; i < rules.size(); ++i)
    all = space_.exists(shared[i], space_.both(all, space_.exists(own[i], rules[i])));
  return all;
}

// Only the steps that change nothing can be without a mover, so only those need all their labels.
Diagram StepDiagrams::pairs_of(const Movers& movers) {
  std::vector<Diagram> rules = rules_of(movers);
  if (movers.with_labels) {
    const std::vector<int>& labels = space_.levels().of_actor;
    Diagram others = space_.without(everywhere, nobody_moves(movers));
    for (int actor = static_cast<int>(labels.size()); actor-- > 0;) {
      others = space_.both(others, space_.with_digit(labels[actor] + 1, std::logical_not()));
      if (std::ranges::count(movers.actors, actor) == 0) others = space_.both(others, stays(actor));
    }
    return space_.both(without_labels(rules, labels), others);
  }
  const Diagram all = without_labels(rules);
  if (movers.first_moves) return all;
  Diagram identity = everywhere;
  const std::vector<int> written = written_by(movers);
  for (const int level : written | std::views::reverse)
    identity = space_.both(identity, keeps(level));
  rules.insert(rules.begin(), identity);
  rules.push_back(space_.without(everywhere, nobody_moves(movers)));
  return space_.without(all, space_.without(identity, without_labels(rules)));
}

std::optional<Step> StepDiagrams::step_between(const Assignment& from, const Assignment& to,
                                               const Movers& movers) {
  const Levels& levels = space_.levels();
  const DiagramTable::Operation operation = space_.new_operation();
  // What is left of a rule for these two configurations reads only labels.
  const auto labels_in = [&](const auto& self, Diagram rule) -> Diagram {
    const int level = space_.level(rule);
    if (level == DiagramTable::leaf_level) return rule;
    if (!levels.is_label[level])
      return self(self,
                  space_.child(rule, level, levels.is_after[level] ? to[level - 1] : from[level]));
    return space_.cached(rule, nowhere, operation, [&] {
      return space_.branch(
          level, [&](std::size_t digit) { return self(self, space_.child(rule, level, digit)); });
    });
  };
  Diagram allowed = everywhere;
  for (const Diagram rule : rules_of(movers))
    allowed = space_.both(allowed, labels_in(labels_in, rule));
  const DiagramSet steps = space_.set(space_.without(allowed, nobody_moves(movers)));
  if (steps.empty()) return std::nullopt;
  const Assignment labels = space_.pick(steps, Assignment(from.size()));
  Step step;
  std::vector<int> actors = movers.actors;
  std::ranges::sort(actors);
  for (const int actor : actors) {
    if (const std::uint32_t digit = labels[levels.of_actor[actor]]; digit != 0)
      step.push_back({space_.model().actors()[actor].process, levels.actions[actor][digit - 1]});
  }
  std::ranges::stable_sort(step, {}, &Move::process);
  return step;
}

}  // namespace settle::engine
