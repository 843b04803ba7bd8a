#include "checker/local_search/objective.h"

#include "checker/local_search/tuning.h"

namespace settle::hunting {
namespace {

using Shape = Objective::Shape;

// The execution that would answer a query.
struct Aim {
  Shape shape = Shape::reach;
  Term trigger{};
  Term target{};
};

// Each of these also sets the fields of the objective that only its kind of query has.
Aim aim_at(const BadConfiguration& query, Terms& /*terms*/, Objective& /*objective*/) {
  return {Shape::reach, query.bad, query.bad};
}

Aim aim_at(const BadStep& query, Terms& /*terms*/, Objective& /*objective*/) {
  return {query.step ? Shape::step : Shape::leave, query.before, query.step.value_or(query.after)};
}

Aim aim_at(const CanReach& query, Terms& terms, Objective& /*objective*/) {
  return {Shape::deadlock, terms.negation(query.target), query.target};
}

Aim aim_at(const FairCycle& query, Terms& terms, Objective& objective) {
  const Wait& wait = query.wait;
  const Term missed = terms.negation(wait.target);
  objective.from_first_state = wait.begins == Wait::Begins::at_the_start;
  objective.awaits_step = query.on_steps;
  const Term may_begin = query.on_steps ? true_term : missed;
  if (query.target_must_last) return {Shape::revisit, may_begin, missed};
  return {Shape::avoid, terms.both(wait.trigger, may_begin), wait.target};
}

Aim aim_at(const Cost& query, Terms& terms, Objective& objective) {
  objective.unit = query.unit;
  objective.bound = query.limit;
  if (query.kind == Cost::Kind::longest) return aim_at(FairCycle{query.wait}, terms, objective);
  objective.from_first_state = true;
  if (query.kind == Cost::Kind::rounds_until_a_step)
    return {Shape::without_step, true_term, query.wait.target};
  const Term missed = terms.negation(query.wait.target);
  return {Shape::late_state, missed, missed};
}

}  // namespace

const char* obstacle_to(const Model& model, const Question& question) {
  if (const Cost* cost = std::get_if<Cost>(&question.pattern)) {
    if (cost->kind == Cost::Kind::expected || cost->kind == Cost::Kind::probability)
      return "No single execution bounds an expectation or a probability. It needs `settle check`.";
    if (cost->kind == Cost::Kind::value || cost->kind == Cost::Kind::counted_moves)
      return "A value, and the moves of one process or action, need `settle check`.";
    if (cost->kind == Cost::Kind::messages) return "A count of messages needs `settle check`.";
  }
  for (const Query& query : question.cases) {
    if (reads_nested_claim(model.terms(), query.terms()))
      return "It has a nested `always` or `possibly`, which only `settle check` can evaluate.";
  }
  return question.cases.empty() ? "Its `forall` has no values on this network." : nullptr;
}

Objective objective_of(const Model& model, Distances& distances, Term initial, const Query& query) {
  Terms& terms = model.terms();
  Objective objective{.query = query};
  const auto [shape, trigger, target] =
      std::visit([&](const auto& kind) { return aim_at(kind, terms, objective); }, query.kind);
  objective.shape = shape;
  const Term from = query.from.predicate.holds;
  Term state_error = query.from.predicate.erroneous;
  Term step_error = false_term;
  for (const Condition& condition : query.conditions) {
    Term& error = condition.on_steps ? step_error : state_error;
    error = terms.either(error, condition.predicate.erroneous);
  }
  const Term entry = terms.both(initial, from);
  const Term to_trigger = distances.to(trigger);
  const Term to_target = distances.to(target);
  const Term on_states = objective.on_steps() ? true_term : to_target;
  const Term to_entry =
      terms.apply(Op::multiply, distances.to(entry), terms.constant(tuning::start_weight));
  objective.state = IncrementalTerms(model, {state_error, to_trigger, on_states});
  objective.to_trigger = IncrementalTerms(model, {to_trigger});
  objective.to_target = IncrementalTerms(model, {on_states});
  objective.start_condition = IncrementalTerms(model, {entry, terms.add(to_entry, to_trigger)});
  objective.meets_from =
      IncrementalTerms(model, {terms.either(from, query.from.predicate.erroneous)});
  if (objective.on_steps()) {
    const std::vector<Term> roots{step_error, to_target};
    const std::vector<Term> inputs = terms.inputs(roots);
    for (const Term input : inputs) objective.step_inputs.push_back(terms.input_of(input));
    objective.step = IncrementalTerms(model, roots, inputs);
  }
  return objective;
}

}  // namespace settle::hunting
