#include "checker/local_search/objective.h"

#include "checker/local_search/tuning.h"

namespace settle::hunting {
namespace {

using Shape = Objective::Shape;

// Says for each kind of query which execution would answer it.
class ObjectiveBuilder {
 public:
  ObjectiveBuilder(const Model& model, Distances& distances, const Query& query)
      : model_(model), terms_(model.terms()), distances_(distances), objective_{.query = query} {
    std::visit([this](const auto& kind) { aim_at(kind); }, query.kind);
  }

  Objective build(Term initial) && {
    const Query& query = objective_.query;
    const Term from = query.from.predicate.holds;
    Term state_error = query.from.predicate.erroneous;
    Term step_error = false_term;
    for (const Condition& condition : query.conditions) {
      Term& error = condition.on_steps ? step_error : state_error;
      error = terms_.either(error, condition.predicate.erroneous);
    }
    const Term entry = terms_.both(initial, from);
    const Term to_trigger = distances_.to(trigger_);
    const Term to_target = distances_.to(target_);
    const Term on_states = objective_.on_steps() ? true_term : to_target;
    const Term to_entry =
        terms_.apply(Op::multiply, distances_.to(entry), terms_.constant(tuning::start_weight));
    objective_.state = IncrementalTerms(model_, {state_error, to_trigger, on_states});
    objective_.to_trigger = IncrementalTerms(model_, {to_trigger});
    objective_.to_target = IncrementalTerms(model_, {on_states});
    objective_.start_condition =
        IncrementalTerms(model_, {entry, terms_.add(to_entry, to_trigger)});
    objective_.meets_from =
        IncrementalTerms(model_, {terms_.either(from, query.from.predicate.erroneous)});
    if (objective_.on_steps()) {
      const std::vector<Term> roots{step_error, to_target};
      const std::vector<Term> inputs = terms_.inputs(roots);
      for (const Term input : inputs) objective_.step_inputs.push_back(terms_.input_of(input));
      objective_.step = IncrementalTerms(model_, roots, inputs);
    }
    return std::move(objective_);
  }

 private:
  void aim_at(const BadConfiguration& query) { aim(Shape::reach, query.bad, query.bad); }

  void aim_at(const BadStep& query) {
    if (!query.step) return aim(Shape::leave, query.before, query.after);
    aim(Shape::step, query.before, *query.step);
  }

  void aim_at(const CanReach& query) {
    aim(Shape::deadlock, terms_.negation(query.target), query.target);
  }

  void aim_at(const FairCycle& query) {
    const Wait& wait = query.wait;
    const Term missed = terms_.negation(wait.target);
    objective_.from_first_state = wait.begins == Wait::Begins::at_the_start;
    objective_.awaits_step = query.on_steps;
    const Term may_begin = query.on_steps ? true_term : missed;
    if (query.target_must_last) return aim(Shape::revisit, may_begin, missed);
    aim(Shape::avoid, terms_.both(wait.trigger, may_begin), wait.target);
  }

  void aim_at(const Cost& query) {
    objective_.unit = query.unit;
    objective_.bound = query.limit;
    if (query.kind == Cost::Kind::longest) return aim_at(FairCycle{query.wait});
    objective_.from_first_state = true;
    if (query.kind == Cost::Kind::rounds_until_a_step)
      return aim(Shape::without_step, true_term, query.wait.target);
    const Term missed = terms_.negation(query.wait.target);
    aim(Shape::late_state, missed, missed);
  }

  void aim(Shape shape, Term trigger, Term target) {
    objective_.shape = shape;
    trigger_ = trigger;
    target_ = target;
  }

  const Model& model_;
  Terms& terms_;
  Distances& distances_;
  Objective objective_;
  Term trigger_{};
  Term target_{};
};

}  // namespace

const char* obstacle_to(const Model& model, const Question& question) {
  const Cost* cost = std::get_if<Cost>(&question.pattern);
  if (cost != nullptr &&
      (cost->kind == Cost::Kind::expected || cost->kind == Cost::Kind::probability)) {
    return "No single execution bounds an expectation or a probability. It needs `settle check`.";
  }
  if (cost != nullptr &&
      (cost->kind == Cost::Kind::value || cost->kind == Cost::Kind::counted_moves))
    return "A value, and the moves of one process or action, need `settle check`.";

  for (const Query& query : question.cases) {
    if (reads_nested_claim(model.terms(), query.terms()))
      return "It has a nested `always` or `possibly`, which only `settle check` can evaluate.";
  }
  return question.cases.empty() ? "Its `forall` has no values on this network." : nullptr;
}

Objective objective_of(const Model& model, Distances& distances, Term initial, const Query& query) {
  return ObjectiveBuilder(model, distances, query).build(initial);
}

}  // namespace settle::hunting
