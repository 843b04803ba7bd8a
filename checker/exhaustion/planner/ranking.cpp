// A proof that every walk ends, from the directions in which the moves change the cells.
//
// If no move lowers a cell, then a move that raises it lies on no cycle, and the other way round.
// Without such moves, further cells may be monotone. If no move is left at the end, the cells in
// that order are a lexicographic ranking. Protocols that run once from a clean start often have
// one.
#include <algorithm>
#include <vector>

#include "checker/exhaustion/planner/planner.h"

namespace settle::engine {
namespace {

class RankingSearch {
 public:
  RankingSearch(const Model& model, Diagrams& diagrams, bool environment)
      : model_(model), terms_(model.terms()), diagrams_(diagrams) {
    for (const int actor : model.active_actors(environment)) {
      for (const Behavior::Alternative& alternative : model.actors()[actor].behavior.alternatives)
        moves_.insert(moves_.end(), alternative.outcomes.begin(), alternative.outcomes.end());
    }
  }

  bool succeeds() && {
    std::vector<bool> is_ranked(model_.instance().cells().size());
    for (bool gained = true; std::exchange(gained, false) && !moves_.empty();) {
      for (int cell = 0; cell < std::ssize(is_ranked); ++cell) {
        if (is_ranked[cell] || (may_change(cell, true) && may_change(cell, false))) continue;
        is_ranked[cell] = gained = true;
        keep_moves_that_leave(cell);
      }
      std::erase_if(moves_, [&](const Behavior::Outcome& move) { return !may_hold(move.happens); });
    }
    return moves_.empty() && !gave_up_;
  }

 private:
  bool may_hold(Term condition) {
    const auto built = gave_up_ ? std::nullopt : diagrams_.build({&condition, 1});
    gave_up_ = !built;
    return gave_up_ || built->front() != Diagrams::nowhere;
  }

  bool may_change(int cell, bool upwards) {
    const Term old = model_.digit(cell);
    return std::ranges::any_of(moves_, [&](const Behavior::Outcome& move) {
      return std::ranges::any_of(move.writes, [&](const Behavior::Write& write) {
        if (write.cell != cell) return false;
        const Term differs =
            upwards ? terms_.less(old, write.digit) : terms_.less(write.digit, old);
        return may_hold(terms_.both(move.happens, terms_.both(write.happens, differs)));
      });
    });
  }

  void keep_moves_that_leave(int cell) {
    for (Behavior::Outcome& move : moves_) {
      for (const Behavior::Write& write : move.writes) {
        if (write.cell != cell) continue;
        const Term is_same = terms_.equal(write.digit, model_.digit(cell));
        move.happens = terms_.both(move.happens, terms_.choose(write.happens, is_same, true_term));
      }
    }
  }

  const Model& model_;
  Terms& terms_;
  Diagrams& diagrams_;
  std::vector<Behavior::Outcome> moves_;  // each happens only where it may lie on a cycle
  bool gave_up_ = false;
};

}  // namespace

// A step changes a shared channel in ways that no single move shows. Without `initial`, a protocol
// is meant to mend any value, and then seldom has such a ranking.
bool Planner::every_walk_ends(bool environment) {
  if (!request_.reductions.tables || !model_.instance().protocol().initial ||
      !model_.instance().shared_channels().empty() || (multisets_ && reachable_ >= 1ULL << 63) ||
      reachable_ < tuning_of(context_).large_product)
    return false;
  if (!has_ranking_.contains(environment)) {
    context_.begin_pass("a ranking of the variables", 0);
    has_ranking_[environment] = RankingSearch(model_, diagrams_, environment).succeeds();
  }
  return has_ranking_[environment] &&
         decide(PlanItem::Choice::tables, true,
                "they show that each move takes some variable one way for good");
}

}  // namespace settle::engine
