#include "checker/proof/answers/errors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "checker/proof/answers/reasons.h"
#include "checker/proof/search/induction.h"
#include "checker/proof/search/model_terms.h"
#include "checker/proof/search/open_picks.h"
#include "core/semantics/evaluate.h"

namespace settle::sat {
namespace {

struct Suspect {
  const Condition* condition = nullptr;
  std::vector<Value> bindings;
};

[[noreturn]] void report_error(const Model& model, const Suspect& suspect, const Trace& trace) {
  const Expr& expr = *suspect.condition->expr;
  const Digits digits = model.encode(trace.states[trace.focus]);
  report_evaluation_error(model, digits, [&](const Configuration& here) {
    if (suspect.condition->on_steps) {
      truth_of(evaluate_step(model.instance(), model.daemon(), expr, here, trace.steps.back(),
                             trace.states.back(), suspect.bindings),
               expr);
    } else {
      holds_in(model.instance(), model.daemon(), expr, here, suspect.bindings);
    }
  });
}

// `evaluate` gives the plain evaluator the configuration in which the step that defeats induction
// ends, so that it names the error and its place.
std::string why_in_doubt(const Model& model, const Finding& finding, const char* where,
                         const std::function<void(const Configuration&)>& evaluate) {
  try {
    if (finding.obstacle) evaluate(finding.obstacle->states.back());
  } catch (const Error& error) {
    const std::string place = error.span.source ? fmt::format(" at {}:{}", error.span.source->name,
                                                              line_number(error.span))
                                                : "";
    return fmt::format("The proof cannot rule out an evaluation error in {}{}: {}.\n{}", where,
                       place, error.what(), why_open(model.instance(), finding, "that error"));
  }
  return why_open(model.instance(), finding, fmt::format("an evaluation error in {}", where));
}

std::optional<std::string> rule_out(const Attempt& attempt, Unrolling& unrolling,
                                    const Stages& stages, std::vector<Suspect> suspects) {
  std::erase_if(suspects,
                [](const Suspect& s) { return s.condition->predicate.erroneous == false_term; });
  if (suspects.empty()) return std::nullopt;
  std::vector<Target> targets;
  for (const Suspect& suspect : suspects) {
    const Term erroneous = suspect.condition->predicate.erroneous;
    targets.push_back(suspect.condition->on_steps ? Target::step({.step = erroneous})
                                                  : Target::configuration(erroneous));
  }
  const Finding finding =
      attempt.knowledge.invariants.find(unrolling, stages, targets, attempt.depth());
  if (finding.kind == Finding::Kind::impossible) return std::nullopt;
  const Model& model = attempt.knowledge.model;
  if (finding.kind == Finding::Kind::found)
    report_error(model, suspects[finding.target], finding.trace);
  return why_in_doubt(model, finding, "the claim", [&](const Configuration& here) {
    for (const auto& [condition, bindings] : suspects) {
      if (!condition->on_steps)
        holds_in(model.instance(), model.daemon(), *condition->expr, here, bindings);
    }
  });
}

std::optional<std::string> check_initial(const Model& model, Unrolling& unrolling) {
  Circuit& circuit = unrolling.circuit();
  const Answer erroneous = circuit.solve({unrolling.holds(model.initial().erroneous, 0)});
  if (erroneous == Answer::satisfiable)
    report_initial_error(model, model.encode(unrolling.path(0).states[0]));
  if (erroneous == Answer::open)
    return why_open(model.instance(), {}, "an evaluation error in `initial`");
  const Answer some = circuit.solve({unrolling.holds(model.initial().holds, 0)});
  if (some == Answer::unsatisfiable && !model.instance().faults().awaits_search)
    throw Error("no configuration is initial", model.instance().protocol().initial->span);
  if (some == Answer::open) return why_open(model.instance(), {}, "an initial configuration");
  return std::nullopt;
}

// A quick way to rule out the errors of all steps, as where only a token's holder writes a global.
bool is_plainly_free_of_errors(const Model& model, Unrolling& unrolling) {
  Circuit& circuit = unrolling.circuit();
  const Literal suspect = unrolling.holds(error_or_race_term(model), 0);
  return circuit.solve({suspect}, circuit.budget().left() / 2) == Answer::unsatisfiable;
}

}  // namespace

std::optional<std::string> rule_out_model_errors(const Attempt& attempt,
                                                 const std::function<std::int64_t()>& deep_work) {
  const Model& model = attempt.knowledge.model;
  Invariants& invariants = attempt.knowledge.invariants;
  std::optional<std::string> doubt;
  Finding finding;
  try {
    Unrolling unrolling(model, attempt.budget);
    doubt = check_initial(model, unrolling);
    if (is_plainly_free_of_errors(model, unrolling)) return doubt;
    const Term erroneous = model.step_error(true);
    const Stages stages = reachable_stages(model);
    const std::vector targets{Target::configuration(erroneous)};
    finding = invariants.find(unrolling, stages, targets, proof_tuning::shallow_depth);
    if (finding.kind == Finding::Kind::open) {
      attempt.budget.record(std::max<std::int64_t>(attempt.budget.left() - deep_work(), 0));
      Finding deeper = invariants.find(unrolling, stages, targets, attempt.depth());
      if (deeper.kind != Finding::Kind::open || deeper.obstacle) finding = std::move(deeper);
    }
  } catch (const OutOfEffort&) {
    assert(finding.kind == Finding::Kind::open);
  }
  if (finding.kind == Finding::Kind::found)
    report_error_of_picks(model, finding.trace.states.back(), attempt.budget.context());
  const bool proved = finding.kind == Finding::Kind::impossible;
  if (!proved || model.initial().holds != true_term)
    invariants.assume(model.terms(), free_of_step_errors(model));
  if (proved) return doubt;
  return why_in_doubt(model, finding, "an action", [&](const Configuration& here) {
    report_error_of_picks(model, here, attempt.budget.context());
  });
}

std::optional<std::string> rule_out_errors_of(const Attempt& attempt, const Condition& condition) {
  Unrolling unrolling(attempt.knowledge.model, attempt.budget);
  return rule_out(attempt, unrolling, reachable_stages(attempt.knowledge.model), {{&condition}});
}

std::optional<std::string> rule_out_errors_of(const Attempt& attempt, const Question& question) {
  const Model& model = attempt.knowledge.model;
  Unrolling unrolling(model, attempt.budget);
  std::vector<Suspect> starts;
  for (const Query& query : question.cases) starts.push_back({&query.from, query.bindings});
  std::optional<std::string> doubt = rule_out(attempt, unrolling, reachable_stages(model), starts);
  for (const std::vector<const Query*>& group : cases_by_start(question)) {
    if (doubt) break;
    std::vector<Suspect> suspects;
    for (const Query* query : group) {
      for (const Condition& condition : query->conditions)
        suspects.push_back({&condition, query->bindings});
    }
    doubt = rule_out(attempt, unrolling, stages_of(model, *group.front()), suspects);
  }
  return doubt;
}

std::vector<std::vector<const Query*>> cases_by_start(const Question& question) {
  std::vector<std::vector<const Query*>> groups;
  std::map<Term, std::size_t> places;
  for (const Query& query : question.cases) {
    const auto [place, added] = places.try_emplace(query.from.predicate.holds, groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(&query);
  }
  return groups;
}

}  // namespace settle::sat
