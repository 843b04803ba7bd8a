// The steps of several movers that serialization has to keep, as transitions.
//
// Some movers of a step can go first if, after them, each of the others can still make the same
// move. The step then equals two smaller ones. So a step is needed only where every part of its
// movers disturbs one of the rest. Such a set can be grown from any member, by adding a mover that
// those so far disturb. This grows all of them on decision diagrams, and keeps each where no part
// of it can go first.
#pragma once

#include <algorithm>
#include <map>

#include "checker/exhaustion/tuning.h"
#include "core/model/transitions.h"

namespace settle::engine {

// `singles` are the transitions of the actors that take part. Movers that change one of the
// `observed` cells are never taken apart. Throws Diagrams::TooLarge.
class JointTransitions {
 public:
  JointTransitions(const Model& model, const Indexing& indexing, Diagrams& diagrams,
                   const std::vector<SymbolicTransition>& singles, const CellSet& observed)
      : model_(model),
        indexing_(indexing),
        diagrams_(diagrams),
        singles_(singles),
        observed_(observed) {
    for (int i = 0; i < std::ssize(singles); ++i) by_actor_[actor_of(i)].push_back(i);
  }

  std::vector<SymbolicTransition> find() {
    std::vector<Groups> by_size(1);
    for (int i = 0; i < std::ssize(singles_); ++i) by_size.back()[{i}] = singles_[i].guard;
    while (!by_size.back().empty()) by_size.push_back(grown(by_size.back()));
    std::vector<SymbolicTransition> found;
    for (const Groups& groups : std::span(by_size).subspan(1)) {
      for (const auto& [group, where] : groups) {
        SymbolicTransition joint{where_inseparable(group, where), changes_of(group).value()};
        for (const int member : group) joint.movers.push_back(singles_[member].movers.front());
        if (joint.guard != Diagrams::nowhere) found.push_back(std::move(joint));
      }
    }
    return found;
  }

 private:
  using Change = Diagrams::Change;
  using Group = std::vector<int>;  // positions in singles_, ascending
  using Groups = std::map<Group, Diagram>;

  int actor_of(int single) const { return singles_[single].movers.front().actor; }

  // Two movers may write one cell only if they agree, and then it changes once.
  std::optional<std::vector<Change>> changes_of(const Group& group) const {
    std::vector<Change> all;
    for (const int member : group)
      all.insert(all.end(), singles_[member].changes.begin(), singles_[member].changes.end());
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    const auto same_cell = [](Change a, Change b) { return a.level == b.level; };
    if (std::adjacent_find(all.begin(), all.end(), same_cell) != all.end()) return std::nullopt;
    return all;
  }

  bool is_observed(const std::vector<Change>& changes) const {
    return !observed_.empty() && std::ranges::any_of(changes, [&](Change change) {
      return observed_.test(indexing_.cell_at(change.level));
    });
  }

  std::vector<Change> seen_by(int actor, std::vector<Change> changes) const {
    const CompiledActor& compiled = model_.actors()[actor];
    std::erase_if(changes, [&](Change change) {
      const int cell = indexing_.cell_at(change.level);
      return !compiled.reads.test(cell) && !compiled.writes.test(cell);
    });
    return changes;
  }

  // Where the move can be made together with the changes, but not after them.
  Diagram where_disturbed(int single, const std::vector<Change>& changes) {
    diagrams_.spend(tuning::effort_for_a_mover);
    const SymbolicTransition& move = singles_[single];
    const auto shares_a_cell = [&](Change own) {
      return std::ranges::any_of(changes, [&](Change other) { return other.level == own.level; });
    };
    if ((is_observed(changes) && is_observed(move.changes)) ||
        std::ranges::any_of(move.changes, shares_a_cell)) {
      return move.guard;
    }
    const auto [entry, added] =
        disturbed_.try_emplace({single, seen_by(actor_of(single), changes)});
    if (added)
      entry->second =
          diagrams_.without(move.guard, diagrams_.before(entry->first.second, move.guard));
    return entry->second;
  }

  // Extends each group by one mover. It gives up if their number explodes, as it does where long
  // chains of movers disturb each other.
  Groups grown(const Groups& groups) {
    Groups larger;
    for (const auto& [group, where] : groups) {
      grow(group, where, larger);
      if (larger.size() > tuning::few_groups + tuning::most_group_growth * groups.size())
        throw Diagrams::TooLarge();
    }
    return larger;
  }

  // A group is grown only from its member with the least actor.
  void grow(const Group& group, Diagram where, Groups& larger) {
    const std::vector<Change> changes = changes_of(group).value();
    for (const auto& [actor, moves] : by_actor_) {
      const auto may_join = [&, other = actor](int member) {
        return model_.concurrency().may_move_together(actor_of(member), other);
      };
      if (actor <= actor_of(group.front()) || !std::ranges::all_of(group, may_join) ||
          (!is_observed(changes) && seen_by(actor, changes).empty())) {
        continue;
      }
      for (const int move : moves) {
        const Diagram joined = diagrams_.both(where, where_disturbed(move, changes));
        if (joined == Diagrams::nowhere) continue;
        diagrams_.spend(tuning::effort_for_a_group);
        Group with_move = group;
        with_move.insert(std::upper_bound(with_move.begin(), with_move.end(), move), move);
        if (!changes_of(with_move)) continue;
        Diagram& known = larger[with_move];
        known = diagrams_.either(known, joined);
      }
    }
  }

  // Where the group cannot be split into two steps. Only consecutive members are tried as one part,
  // which is sound: a missed split just keeps a redundant step.
  Diagram where_inseparable(const Group& group, Diagram where) {
    const auto keep_where_disturbed = [&](const Group& first, const Group& rest) {
      const std::vector<Change> changes = changes_of(first).value();
      Diagram undisturbed = where;
      for (const int member : rest)
        undisturbed = diagrams_.without(undisturbed, where_disturbed(member, changes));
      where = diagrams_.without(where, undisturbed);
    };
    for (std::ptrdiff_t length = 1; length < std::ssize(group); ++length) {
      for (std::ptrdiff_t begin = std::ssize(group) - length; begin > 0; --begin) {
        if (where == Diagrams::nowhere) return where;
        const Group part(group.begin() + begin, group.begin() + begin + length);
        Group others = group;
        others.erase(others.begin() + begin, others.begin() + begin + length);
        keep_where_disturbed(part, others);
        keep_where_disturbed(others, part);
      }
    }
    return where;
  }

  const Model& model_;
  const Indexing& indexing_;
  Diagrams& diagrams_;
  const std::vector<SymbolicTransition>& singles_;
  const CellSet& observed_;
  std::map<int, std::vector<int>> by_actor_;
  std::map<std::pair<int, std::vector<Change>>, Diagram> disturbed_;
};

}  // namespace settle::engine
