#include "specs/query.h"

#include <algorithm>
#include <cassert>

#include "core/base/supervision.h"
#include "core/language/build.h"
#include "core/semantics/bound.h"
#include "core/semantics/scope.h"

namespace settle {
namespace {

bool is_radius(const Measure& measure) {
  return measure.kind == MeasureKind::radius || measure.kind == MeasureKind::lasting_radius;
}

// What each form of claim asks about its predicates `p` and `q`. A Cost lacks its limit.
QueryKind meaning_of(const Claim& claim, Terms& terms, Term p, Term q) {
  const auto waiting = [&](const Wait& wait) -> QueryKind {
    if (!claim.within) return FairCycle{.wait = wait, .on_steps = claim.awaits_step};
    return Cost{Cost::Kind::longest, wait, claim.unit};
  };
  switch (claim.form) {
    case Form::always:
      return BadConfiguration{terms.negation(p)};
    case Form::witness:
      return BadConfiguration{p};
    case Form::closed:
    case Form::unless:
      return BadStep{terms.both(p, terms.negation(q)),
                     terms.both(terms.negation(p), terms.negation(q))};
    case Form::every_step:
      return BadStep{.step = terms.negation(p)};
    case Form::possibly:
      return CanReach{q};
    case Form::eventually:
      return waiting({q, Wait::Begins::at_the_start});
    case Form::leadsto:
      return waiting({q, Wait::Begins::at_the_trigger, p});
    case Form::always_eventually:
      return waiting({q, Wait::Begins::anywhere});
    case Form::eventually_always:
      break;
  }
  return FairCycle{{q, Wait::Begins::anywhere}, /*target_must_last=*/true, claim.awaits_step};
}

// The term is made by `both` and `negation` from input 0 for the claim's `p` and input 1 for its
// `q`.
ExprPtr expression_of(const Terms& terms, Term term, const Claim& claim) {
  const TermNode& node = terms[term];
  if (node.op == Op::constant) return make_boolean(term == true_term, claim.span);
  if (node.op == Op::input) return terms.input_of(term).index == 0 ? claim.p : claim.q;
  const ExprPtr a = expression_of(terms, node.a, claim);
  if (node.op == Op::both) return make_and(a, expression_of(terms, node.b, claim));
  assert(node.op == Op::equal && node.b == false_term);
  return make_not(a);
}

// Builds one case. Each predicate that it compiles becomes a condition of the query.
class CaseBuilder {
 public:
  CaseBuilder(Compiler& compiler, const Scope& scope, std::vector<Value> bindings)
      : compiler_(compiler),
        query_{.bindings = std::move(bindings), .environment = !scope.without_environment} {
    if (scope.almost_surely && has_coins(compiler.instance().protocol()))
      query_.coins = Coins::random;
    if (scope.from) query_.from = {scope.from, compiler.predicate(*scope.from, query_.bindings)};
  }

  Query build(const Claim& claim) && {
    query_.kind = kind_of(claim);
    return std::move(query_);
  }

  Query build(const Measure& measure) && {
    if (is_radius(measure)) {
      query_.kind = farthest_move(measure);
      return std::move(query_);
    }
    Cost cost = std::get<Cost>(pattern_of(measure));
    cost.wait.target = condition(measure.target, cost.kind == Cost::Kind::rounds_until_a_step);
    cost.limit = limit(measure.horizon);
    if (measure.given) cost.given = condition(measure.given);
    if (cost.kind == Cost::Kind::counted_moves) cost.value = condition(measure.value, true);
    if (cost.kind == Cost::Kind::value) cost.value = value_where_wanted(measure);
    query_.kind = cost;
    return std::move(query_);
  }

 private:
  QueryKind kind_of(const Claim& claim) {
    const Term p = claim.p ? condition(claim.p, claim.form == Form::every_step) : true_term;
    const Term q = claim.q ? condition(claim.q, claim.awaits_step) : false_term;
    if (claim.form == Form::closed || claim.form == Form::unless || claim.form == Form::leadsto)
      query_.premise = p;
    if (const ExprPtr premise = claim.form == Form::always ? premise_of(claim.p) : nullptr)
      query_.premise = compiler_.predicate(*premise, query_.bindings).holds;
    QueryKind kind = meaning_of(claim, compiler_.terms(), p, q);
    if (Cost* cost = std::get_if<Cost>(&kind)) cost->limit = limit(claim.within);
    return kind;
  }

  // Elsewhere the expression need not have a value.
  Term value_where_wanted(const Measure& measure) {
    const Span& span = measure.value->span;
    condition(make_expr(ExprKind::conditional, span,
                        {measure.target, measure.value, make_integer(0, span)}));
    const Term value = compiler_.predicate(*measure.value, query_.bindings).holds;
    if (reads_nested_claim(compiler_.terms(), {&value, 1}))
      throw Error("a nested `always` or `possibly` can stand only after 'when'", span);
    return value;
  }

  QueryKind farthest_move(const Measure& radius) {
    Terms& terms = compiler_.terms();
    if (radius.kind == MeasureKind::lasting_radius) {
      return FairCycle{{terms.negation(condition(radius.target, true)), Wait::Begins::anywhere},
                       /*target_must_last=*/true,
                       /*on_steps=*/true};
    }
    const Term legitimate = condition(make_expr(ExprKind::legitimate, radius.span));
    return BadStep{.before = terms.negation(legitimate), .step = condition(radius.target, true)};
  }

  Term condition(const ExprPtr& expr, bool on_steps = false) {
    query_.conditions.push_back({expr, compiler_.predicate(*expr, query_.bindings), on_steps});
    return query_.conditions.back().predicate.holds;
  }

  std::optional<std::int64_t> limit(const ExprPtr& bound) const {
    if (!bound) return std::nullopt;
    return bound_of(compiler_.instance(), *bound, query_.bindings);
  }

  // Of `A implies B`, perhaps under `forall`: that some A holds. It is empty for other expressions.
  static ExprPtr premise_of(const ExprPtr& expr) {
    if (expr->kind == ExprKind::implies) return expr->operands[0];
    const ExprPtr inner = expr->kind == ExprKind::forall ? premise_of(expr->operands[1]) : nullptr;
    if (!inner) return nullptr;
    return make_expr(ExprKind::exists, expr->span, {expr->operands[0], inner});
  }

  Compiler& compiler_;
  Query query_;
};

template <class Declaration>
Question question_of(Compiler& compiler, const Declaration& declaration) {
  Question question{declaration.name, declaration.span, pattern_of(declaration)};
  for (std::vector<Value>& bindings : cases_of(compiler.instance(), declaration.scope)) {
    Supervision::tick();
    question.cases.push_back(
        CaseBuilder(compiler, declaration.scope, std::move(bindings)).build(declaration));
  }
  return question;
}

}  // namespace

std::vector<Term> Query::terms() const {
  std::vector<Term> all{from.predicate.holds, from.predicate.erroneous};
  for (const Condition& condition : conditions)
    all.insert(all.end(), {condition.predicate.holds, condition.predicate.erroneous});
  all.push_back(premise);
  return all;
}

bool Query::has_step_condition() const {
  const Cost* cost = std::get_if<Cost>(&kind);
  return std::ranges::any_of(conditions, &Condition::on_steps) ||
         (cost != nullptr && cost->kind == Cost::Kind::messages);
}

QueryKind pattern_of(const Claim& claim) {
  switch (claim.form) {
    case Form::always:
    case Form::witness:
      return BadConfiguration();
    case Form::closed:
    case Form::unless:
    case Form::every_step:
      return BadStep();
    case Form::possibly:
      return CanReach();
    default:
      return claim.within ? QueryKind(Cost{.unit = claim.unit}) : FairCycle();
  }
}

QueryKind pattern_of(const Measure& measure) {
  switch (measure.kind) {
    case MeasureKind::worst_case:
      return Cost{.unit = measure.unit};
    case MeasureKind::expected:
      return Cost{.kind = Cost::Kind::expected, .unit = measure.unit, .optimum = measure.optimum};
    case MeasureKind::probability:
      return Cost{.kind = Cost::Kind::probability,
                  .optimum = measure.optimum,
                  .given = measure.given ? std::optional(true_term) : std::nullopt};
    case MeasureKind::rounds_to_state:
      return Cost{.kind = Cost::Kind::rounds_until_stable, .unit = Unit::rounds};
    case MeasureKind::counted_moves:
      return Cost{.kind = Cost::Kind::counted_moves, .unit = Unit::moves};
    case MeasureKind::messages:
      return Cost{.kind = Cost::Kind::messages, .unit = Unit::moves};
    case MeasureKind::value:
      return Cost{.kind = Cost::Kind::value, .optimum = measure.optimum};
    case MeasureKind::radius:
      return BadStep();
    case MeasureKind::lasting_radius:
      return FairCycle();
    case MeasureKind::rounds_to_step:
      break;
  }
  return Cost{.kind = Cost::Kind::rounds_until_a_step, .unit = Unit::rounds};
}

std::optional<LocalViolation> local_violation_of(const Claim& claim) {
  if (claim.form == Form::witness || claim.form == Form::every_step || claim.awaits_step)
    return std::nullopt;
  Terms terms;
  const Term p = claim.p ? terms.input({.index = 0}) : true_term;
  const Term q = claim.q ? terms.input({.index = 1}) : false_term;
  const QueryKind kind = meaning_of(claim, terms, p, q);
  const auto written = [&](Term term) { return expression_of(terms, term, claim); };
  if (const auto* state = std::get_if<BadConfiguration>(&kind))
    return LocalViolation{written(state->bad)};
  if (const auto* step = std::get_if<BadStep>(&kind))
    return LocalViolation{written(step->after), written(step->before)};
  const Wait wait = std::holds_alternative<CanReach>(kind) ? Wait{std::get<CanReach>(kind).target}
                    : claim.within                         ? std::get<Cost>(kind).wait
                                                           : std::get<FairCycle>(kind).wait;
  return LocalViolation{.last = written(terms.both(wait.trigger, terms.negation(wait.target))),
                        .must_end = true};
}

Question lower_claim(Compiler& compiler, int index) {
  const Claim& claim = compiler.instance().protocol().claims[index];
  Question question = question_of(compiler, claim);
  question.wants_witness = claim.form == Form::witness;
  question.decides_exit = !claim.query && !claim.lemma;
  question.vacuity = claim.form == Form::always   ? "the left side of its `implies` never holds"
                     : claim.form == Form::closed ? "its predicate never holds"
                                                  : "its left side never holds";
  return question;
}

Question lower_measure(Compiler& compiler, int index, Averaging averaging) {
  Question question = question_of(compiler, compiler.instance().protocol().measures[index]);
  question.decides_exit = false;
  question.is_radius = is_radius(compiler.instance().protocol().measures[index]);
  const auto average = [&](QueryKind& kind) {
    Cost* cost = std::get_if<Cost>(&kind);
    if (cost != nullptr && cost->is_of_chance()) cost->averaging = averaging;
  };
  average(question.pattern);
  for (Query& query : question.cases) average(query.kind);
  return question;
}

Wait wait_of(const Query& query) {
  if (const auto* cost = std::get_if<Cost>(&query.kind)) return cost->wait;
  if (const auto* cycle = std::get_if<FairCycle>(&query.kind)) return cycle->wait;
  return {std::get<CanReach>(query.kind).target, Wait::Begins::anywhere};
}

bool target_must_last(const Query& query) {
  const auto* cycle = std::get_if<FairCycle>(&query.kind);
  return cycle != nullptr && cycle->target_must_last;
}

Term at_rest(Terms& terms, Term on_steps) {
  return terms.substitute(on_steps, [&](Term term) {
    const Input input = terms.input_of(term);
    if (input.kind == Input::Kind::moved) return false_term;
    return input.kind == Input::Kind::nested
               ? terms.input({Input::Kind::nested, input.index})
               : terms.input({.index = input.index, .size = input.size});
  });
}

bool reads_nested_claim(const Terms& terms, std::span<const Term> roots) {
  return std::ranges::any_of(terms.inputs(roots), [&](Term input) {
    return terms.input_of(input).kind == Input::Kind::nested;
  });
}

}  // namespace settle
