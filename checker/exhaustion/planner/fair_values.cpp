// Which values a variable can have on a fair cycle.
//
// On such a cycle a fair actor moves, or is disabled somewhere. So a cell that only it writes has a
// value there that it has after a move, or where the actor is disabled. Fewer values of one cell
// leave fewer to its neighbours, and so on. The same holds where an execution ends.
#include <algorithm>
#include <unordered_set>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// Whether the actor moves on every fair cycle on which it is always enabled.
bool is_served(const Model& model, int actor) {
  const auto& alternatives = model.actors()[actor].behavior.alternatives;
  const int constraint = model.constraint_of(actor, alternatives.front().action);
  const auto takes_it = [&](const Behavior::Alternative& alternative) {
    return model.constraint_of(actor, alternative.action) == constraint;
  };
  if (constraint == Model::no_constraint || !std::ranges::all_of(alternatives, takes_it))
    return false;
  const Concurrency& concurrency = model.concurrency();
  return model.constraints()[constraint].fairness != Fairness::unfair ||
         (concurrency.forced[actor] && concurrency.excluded[actor].empty());
}

// The digit of the cell where the actor is disabled, and its digit after each outcome. Each term is
// -1 where it does not apply.
std::vector<Term> digits_once_served(const Model& model, int actor, int cell) {
  Terms& terms = model.terms();
  const Term nothing = terms.constant(-1);
  std::vector<Term> digits{terms.choose(model.enabled(actor), nothing, model.digit(cell))};
  for (const Behavior::Alternative& alternative : model.actors()[actor].behavior.alternatives) {
    for (const Behavior::Outcome& outcome : alternative.outcomes) {
      Term after = model.digit(cell);
      for (const Behavior::Write& write : outcome.writes) {
        if (write.cell == cell) after = terms.choose(write.happens, write.digit, after);
      }
      digits.push_back(terms.choose(outcome.happens, after, nothing));
    }
  }
  return digits;
}

// The configurations in which each cell has one of some digits.
class DigitBox {
 public:
  explicit DigitBox(const Indexing& indexing) : indexing_(indexing), allowed_(indexing.cells()) {}

  // Leaves the cell only the values that the diagrams have within the box.
  void narrow(int cell, const Diagrams& diagrams, std::vector<Diagram> open) {
    Table found(indexing_[cell].size);
    std::unordered_set<Diagram> seen(open.begin(), open.end());
    while (!open.empty()) {
      const Diagram diagram = open.back();
      open.pop_back();
      const int level = diagrams.level(diagram);
      if (level == Diagrams::leaf_level) {
        const auto digit = static_cast<std::uint64_t>(diagrams.value(diagram));
        if (digit < found.size() && allows(cell, digit)) found[digit] = 1;
        continue;
      }
      for (std::uint64_t digit = 0; digit < indexing_.at_level(level).size; ++digit) {
        if (!allows(indexing_.cell_at(level), digit)) continue;
        const Diagram child = diagrams.child(diagram, level, digit);
        if (seen.insert(child).second) open.push_back(child);
      }
    }
    allowed_[cell] = std::move(found);
  }

  // Of the whole product.
  double share() const {
    double share = 1;
    for (const Table& flags : allowed_) {
      if (!flags.empty())
        share *=
            static_cast<double>(std::ranges::count(flags, 1)) / static_cast<double>(flags.size());
    }
    return share;
  }

  Term condition(const Model& model) const {
    Terms& terms = model.terms();
    Term all = true_term;
    for (int cell = 0; cell < indexing_.cells(); ++cell) {
      if (!allowed_[cell].empty())
        all = terms.both(all, terms.lookup(allowed_[cell], model.digit(cell)));
    }
    return all;
  }

 private:
  bool allows(int cell, std::uint64_t digit) const {
    return allowed_[cell].empty() || allowed_[cell][digit] != 0;
  }

  const Indexing& indexing_;
  std::vector<Table> allowed_;  // by cell, a flag for each digit, or nothing if all are allowed
};

}  // namespace

Term Planner::where_fair_executions_stay(SearchScope scope, std::uint64_t nodes) {
  if (!is_indexed_ || !request_.reductions.tables || !is_large() ||
      !model_.instance().shared_channels().empty() ||
      nodes < tuning::least_share_for_orbits * indexing_.configurations() / largest_group_) {
    return true_term;
  }
  const std::vector<int> actors = model_.active_actors(scope.environment);
  const CellSet shared = model_.cells_with_several_writers(actors);
  std::map<int, std::vector<Term>> digits;  // by cell
  for (const int actor : actors) {
    if (!is_served(model_, actor)) continue;
    for (const int cell : cells_in(model_.actors()[actor].writes - shared)) {
      if (indexing_[cell].size <= tuning::most_fair_values)
        digits[cell] = digits_once_served(model_, actor, cell);
    }
  }
  if (digits.empty()) return true_term;
  context_.begin_pass("the values on fair cycles", 0);
  DigitBox box(indexing_);
  for (double before = 2; box.share() < tuning::narrowing_to_go_on * before;) {
    before = box.share();
    for (const auto& [cell, terms] : digits) {
      if (auto built = diagrams_.build(terms)) box.narrow(cell, diagrams_, *std::move(built));
    }
  }
  if (box.share() == 1) return true_term;
  decide(PlanItem::Choice::tables, true, "they show that no fair cycle has certain values");
  return box.condition(model_);
}

}  // namespace settle::engine
