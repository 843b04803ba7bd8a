#include "checker/exhaustion/stores.h"

#include <algorithm>
#include <iterator>
#include <limits>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/symbolic/symbolic_solver.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

bool is_about_size(const Unfinished& stop) {
  return stop.cause == Unfinished::Cause::memory || stop.cause == Unfinished::Cause::size;
}

}  // namespace

Stores::Stores(Planner& planner) : planner_(planner), spaces_(planner) {}

Stores::~Stores() = default;

StateSpaces& Stores::explicit_spaces() {
  if (std::exchange(diagrams_have_grown_, false)) diagrams_ = diagrams_->renewed();
  if (!spaces_) spaces_.emplace(planner_);
  spaces_->choose_store();
  return *spaces_;
}

// Runs work on the diagrams, and says whether it came to its end.
bool Stores::attempt(const std::function<void()>& work) {
  ran_out_of_effort_ = false;
  try {
    work();
    planner_.note_diagrams();
    return true;
  } catch (const BeyondDiagrams& beyond) {
    planner_.note_diagrams(beyond.reason);
  } catch (const DiagramTable::TooLarge&) {
    planner_.note_diagrams("they grew too large");
    ran_out_of_effort_ = planner_.last_budget().total != DiagramTable::any_effort;
  } catch (const Unfinished& stop) {
    if (!is_about_size(stop)) throw;
    planner_.note_diagrams("they would take too much memory");
  }
  return false;
}

// If the explicit stores cannot hold the work, diagrams get a last try, unless they have had it.
void Stores::or_else_on_diagrams(const std::function<void()>& work, bool has_spent_all,
                                 const std::function<bool()>& last_try) {
  try {
    work();
  } catch (const Unfinished& stop) {
    if (!is_about_size(stop)) throw;
    if (!has_spent_all) {
      spaces_.reset();
      if (last_try()) return;
    }
    if (!ran_out_of_effort_) throw;
    throw Unfinished(stop.cause,
                     std::string(stop.what()) +
                         ". Decision diagrams grew too large for their usual effort, and "
                         "`--store diagrams` lets them go on");
  }
}

bool Stores::count_on_diagrams(const BudgetFor& budget_for, const Predicate& legitimate,
                               Report& report) {
  return attempt([&] {
    const Model& model = planner_.model();
    auto explored = SymbolicStructure::explore(model, planner_.context(), budget_for);
    SymbolicStructure& structure = *explored;
    const auto where = [&](Term term) { return structure.select(term, structure.reachable()); };
    report.configurations = structure.space().count(structure.reachable());
    reachable_ = report.configurations->rounded();
    if (const ExprPtr& expr = model.instance().protocol().legitimate) {
      structure.refuse(where(legitimate.erroneous), *expr);
      report.legitimate = structure.space().count(where(legitimate.holds));
    }
    std::ranges::move(audit_actions(model, [&](Term term) { return !where(term).empty(); }, {}),
                      std::back_inserter(report.warnings));
    planner_.note_reachable(static_cast<std::uint64_t>(std::min(reachable_, 0x1p63L)));
    diagrams_ = std::move(explored);
    diagrams_have_grown_ = true;
  });
}

void Stores::count_explicitly(const Predicate& legitimate, Report& report) {
  StateSpaces& spaces = explicit_spaces();
  KripkeStructure& structure = spaces.structure_of(planner_.quotient_for_counting(legitimate));
  const NodeSet& reachable = *structure.reachable();
  const std::uint64_t count = structure.space().count(reachable);
  report.configurations = count;
  reachable_ = count;
  planner_.note_reachable(count);
  if (const ExprPtr& expr = planner_.model().instance().protocol().legitimate) {
    structure.refuse(structure.select(legitimate.erroneous, reachable), *expr);
    report.legitimate = structure.space().count(structure.select(legitimate.holds, reachable));
  }
  std::ranges::move(audit_actions(structure), std::back_inserter(report.warnings));
}

void Stores::count(const Predicate& legitimate, Report& report) {
  suits_diagrams_ = planner_.suits_diagrams();
  bool has_spent_all = !suits_diagrams_;
  const auto on_diagrams = [&](long double known) {
    const auto budget_for = [&](long double found) {
      const DiagramBudget budget = planner_.budget_for_reachability(std::max(known, found));
      has_spent_all = budget.is_last;
      return budget;
    };
    return count_on_diagrams(budget_for, legitimate, report);
  };
  const bool has_initial = planner_.model().instance().protocol().initial != nullptr;
  if (suits_diagrams_ && on_diagrams(has_initial ? 0 : planner_.indexing().configurations()))
    return;
  const auto explicitly = [&] {
    // Diagrams may need more to get started than the few configurations that they found allow.
    for (std::uint64_t most = tuning::first_hashing_trial;
         !has_spent_all &&
         most < planner_.hashing_budget().value_or(0) / tuning::growth_of_trials &&
         !spaces_->try_hashing(most);
         most *= tuning::growth_of_trials) {
      if (on_diagrams(static_cast<long double>(most) * tuning::growth_of_trials)) return;
    }
    count_explicitly(legitimate, report);
  };
  or_else_on_diagrams(explicitly, has_spent_all,
                      [&] { return on_diagrams(std::numeric_limits<long double>::infinity()); });
}

void Stores::solve(const Question& question, const std::function<void(Solver&)>& answer) {
  const auto on_diagrams = [&](DiagramBudget budget) {
    return attempt([&] {
      if (!diagrams_) {
        diagrams_ = SymbolicStructure::explore(planner_.model(), planner_.context(),
                                               [&](long double /*found*/) { return budget; });
      }
      diagrams_have_grown_ = true;
      diagrams_->space().set_budget(budget.total, budget.each);
      answer(*symbolic_solver(*diagrams_));
    });
  };
  ran_out_of_effort_ = false;
  const bool suits = suits_diagrams_ && planner_.suits_diagrams(question);
  const auto budget = suits ? planner_.budget_for(question, reachable_) : std::nullopt;
  if (budget && on_diagrams(*budget)) return;
  or_else_on_diagrams([&] { answer(*explicit_solver(explicit_spaces(), question.cases)); },
                      !suits || (budget && budget->is_last),
                      [&] { return on_diagrams(planner_.last_budget()); });
}

}  // namespace settle::engine
