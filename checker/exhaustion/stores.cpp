#include "checker/exhaustion/stores.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/symbolic/symbolic_solver.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

constexpr const char* too_large = "they grew too large";

bool is_about_size(const Unfinished& stop) {
  return stop.cause == Unfinished::Cause::memory || stop.cause == Unfinished::Cause::size;
}

}  // namespace

Stores::Stores(Planner& planner) : planner_(planner), spaces_(planner) {}

Stores::~Stores() = default;

StateSpaces& Stores::spaces() { return spaces_ ? *spaces_ : spaces_.emplace(planner_); }

// With their store, and with the memory that the diagrams can spare.
StateSpaces& Stores::explicit_spaces() {
  if (planner_.has_only_diagrams())
    throw Unfinished(Unfinished::Cause::size, "no other store is within the effort");
  if (std::exchange(diagrams_have_grown_, false)) diagrams_ = diagrams_->renewed();
  spaces().choose_store();
  return *spaces_;
}

// It is false, so that a caller can return it.
bool Stores::pass_over(Outcome outcome) {
  outcome_ = outcome;
  planner_.context().begin_pass("", 0);
  planner_.pass_over_diagrams(outcome.failure);
  return false;
}

// Runs work on the diagrams, and says whether it came to its end.
bool Stores::attempt(const char* success, const std::function<void()>& work) {
  try {
    work();
    planner_.use_diagrams(success);
    outcome_ = {};
    return true;
  } catch (const BeyondDiagrams& beyond) {
    return pass_over({beyond.reason});
  } catch (const DiagramTable::TooLarge&) {
    return pass_over({too_large, !budget_.is_last});
  } catch (const Unfinished& stop) {
    if (!is_about_size(stop)) throw;
    return pass_over({"they would take too much memory"});
  }
}

// If the explicit stores cannot hold the work, diagrams get a last try, unless they have had it.
void Stores::or_else_on_diagrams(const std::function<void()>& work,
                                 const std::function<bool()>& last_try) {
  try {
    work();
  } catch (const Unfinished& stop) {
    if (!is_about_size(stop)) throw;
    if (outcome_.may_get_further) {
      spaces_.reset();
      if (last_try()) return;
    }
    if (!outcome_.is_worth_telling) throw;
    const bool has_a_limit =
        outcome_.failure == too_large && budget_.total != DiagramTable::any_effort;
    throw Unfinished(
        stop.cause,
        fmt::format("{}. Decision diagrams did not help, since {}{}", stop.what(), outcome_.failure,
                    has_a_limit ? ". With `--store diagrams` they go on for longer" : ""));
  }
}

void Stores::note_reachable(const Count& count) {
  reachable_ = count.rounded();
  planner_.note_reachable(static_cast<std::uint64_t>(std::min(reachable_, 0x1p63L)));
}

// At least `known` configurations are reachable.
bool Stores::count_on_diagrams(long double known, const Predicate& legitimate, Report& report) {
  const auto budget_for = [&](long double found) {
    return budget_ = planner_.budget_for_reachability(std::max(known, found));
  };
  return attempt("they stayed small in counting the configurations", [&] {
    const Model& model = planner_.model();
    auto explored = SymbolicStructure::explore(model, planner_.context(), budget_for);
    SymbolicStructure& structure = *explored;
    const auto where = [&](Term term) { return structure.select(term, structure.reachable()); };
    report.configurations = structure.space().count(structure.reachable());
    if (const ExprPtr& expr = model.instance().protocol().legitimate) {
      structure.refuse(where(legitimate.erroneous), *expr);
      report.legitimate = structure.space().count(where(legitimate.holds));
    }
    std::ranges::move(audit_actions(model, [&](Term term) { return !where(term).empty(); }, {}),
                      std::back_inserter(report.warnings));
    note_reachable(*report.configurations);
    diagrams_ = std::move(explored);
    diagrams_have_grown_ = true;
  });
}

void Stores::count_explicitly(const Predicate& legitimate, Report& report) {
  StateSpaces& spaces = explicit_spaces();
  KripkeStructure& structure = spaces.structure_of(planner_.quotient_for_counting(legitimate));
  const NodeSet& reachable = *structure.reachable();
  report.configurations = structure.space().count(reachable);
  note_reachable(*report.configurations);
  if (const ExprPtr& expr = planner_.model().instance().protocol().legitimate) {
    structure.refuse(structure.select(legitimate.erroneous, reachable), *expr);
    report.legitimate = structure.space().count(structure.select(legitimate.holds, reachable));
  }
  std::ranges::move(audit_actions(structure), std::back_inserter(report.warnings));
}

void Stores::count(const Predicate& legitimate, Report& report) {
  const bool has_initial = planner_.model().instance().protocol().initial != nullptr;
  const long double product = planner_.indexing().configurations();
  if (const auto most = planner_.hashing_before_diagrams()) spaces_->try_hashing(*most);
  if (const char* objection = planner_.objection_to_diagrams()) {
    pass_over({objection, false, planner_.model().concurrency().bound != 0});
  } else if (count_on_diagrams(has_initial ? 0 : product, legitimate, report)) {
    return;
  }
  const auto work = [&] {
    // Diagrams may need more to get started than the few configurations that they found allow.
    for (std::uint64_t most = tuning::first_hashing_trial;
         outcome_.may_get_further &&
         most < planner_.hashing_budget().value_or(0) / tuning::growth_of_trials;
         most *= tuning::growth_of_trials) {
      const long double expected = most * tuning::expected_growth;
      if (planner_.budget_for_reachability(expected).total / 2 < budget_.total) continue;
      if (spaces_->try_hashing(most)) break;
      if (count_on_diagrams(expected, legitimate, report)) return;
    }
    count_explicitly(legitimate, report);
  };
  or_else_on_diagrams(work, [&] {
    return count_on_diagrams(std::numeric_limits<long double>::infinity(), legitimate, report);
  });
}

void Stores::solve(const Question& question, const std::function<void(Solver&)>& answer) {
  if (outcome_.failure == too_large) planner_.trust_diagrams_less();
  outcome_ = {};
  const auto on_diagrams = [&](DiagramBudget budget) {
    budget_ = budget;
    return attempt("they stayed small in a search", [&] {
      if (!diagrams_) {
        diagrams_ = SymbolicStructure::explore(planner_.model(), planner_.context(),
                                               [&](long double /*found*/) { return budget; });
      }
      diagrams_have_grown_ = true;
      diagrams_->space().set_budget(budget.total, budget.each);
      answer(*symbolic_solver(*diagrams_));
    });
  };
  const auto within_budget = [&](bool hopes_for_blocks) {
    const auto budget = planner_.budget_for(question, reachable_, hopes_for_blocks);
    return budget ? on_diagrams(*budget) : pass_over({"the other stores are quick enough", true});
  };
  if (const char* general = planner_.objection_to_diagrams()) {
    pass_over({general, false, planner_.model().concurrency().bound != 0});
  } else if (const char* objection = planner_.objection_to_diagrams(question)) {
    pass_over({objection});
  } else if (within_budget(true)) {
    return;
  }
  const auto work = [&] {
    // A search that has to go node by node is worth a longer try.
    if (outcome_.may_get_further && planner_.may_use_blocks(question, reachable_)) {
      spaces().choose_store();
      if (!planner_.expects_blocks(question.cases.front()) && within_budget(false)) return;
    }
    answer(*explicit_solver(explicit_spaces(), question.cases));
  };
  or_else_on_diagrams(work, [&] { return on_diagrams(planner_.last_budget()); });
}

void Stores::explicitly(const char* reason, const std::function<void(StateSpaces&)>& work) {
  outcome_ = {reason, false, diagrams_ != nullptr};
  or_else_on_diagrams([&] { work(explicit_spaces()); }, {});
}

}  // namespace settle::engine
