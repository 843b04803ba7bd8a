#include "checker/proof/liveness/rules.h"

#include <algorithm>
#include <set>

#include "checker/proof/search/fairness.h"
#include "checker/replay/replay.h"

namespace settle::sat {

bool Derivation::applies(const Deduction& step) const {
  const auto premise = [&](std::size_t i) -> const Deduction& { return steps_[step.premises[i]]; };
  const auto promises = std::ranges::count_if(step.premises, [&](int index) {
    return std::ranges::any_of(steps_[index].facts, &Fact::is_promise);
  });
  const bool in_limit = argument_ == Argument::limit;
  const bool is_at_first =
      std::ranges::all_of(step.premises, [&](int index) { return steps_[index].from == 0; });
  switch (step.rule) {
    case Rule::supposition:
      return in_limit && step.premises.empty();
    case Rule::refutation:
      return in_limit && step.premises.size() == 2 && premise(1).rule == Rule::supposition &&
             premise(0).facts == std::vector{contradiction};
    case Rule::consequence:
      return promises <= (in_limit ? 1 : 0);
    case Rule::constant:
      return in_limit && promises == 0;
    case Rule::round:
    case Rule::step:
      return !in_limit && promises == 0;
    case Rule::induction:
      return !in_limit && promises == 0 && is_at_first;
    case Rule::first_step:
      return promises == 0 && is_at_first && step.facts == std::vector{contradiction};
    case Rule::chain:
      return !in_limit && promises == 1 && is_at_first && premise(0).facts.size() == 1 &&
             premise(0).facts[0].kind == Fact::Kind::follows;
    default:
      return step.premises.empty();
  }
}

int Derivation::add(Deduction step) {
  const auto is_earlier = [&](int index) { return index >= 0 && index < size(); };
  if (!std::ranges::all_of(step.premises, is_earlier) || !applies(step))
    throw Rejected("a step applies a rule where it is not valid");
  std::set<int> suppositions;
  if (step.rule == Rule::supposition || step.subject >= 0) suppositions.insert(size());
  for (const int index : step.premises) {
    suppositions.insert(steps_[index].suppositions.begin(), steps_[index].suppositions.end());
    step.from = std::max(step.from, steps_[index].from);
    step.slack = std::max(step.slack, steps_[index].slack);
  }
  if (step.rule == Rule::supposition || step.rule == Rule::constant) step.from = only_in_the_limit;
  if (step.rule == Rule::refutation) suppositions.erase(step.premises[1]);
  if (step.rule == Rule::round || step.rule == Rule::step || step.rule == Rule::first_step)
    ++step.from;
  // A round that is counted from a later moment ends no later than the first of the claim's own
  // rounds that begins after that moment. So times add up.
  if (step.rule == Rule::chain &&
      __builtin_add_overflow(step.slack, steps_[step.premises[0]].facts[0].time, &step.slack))
    throw Rejected("the bounds of its lemmas add up to more than 2^63");
  step.suppositions.assign(suppositions.begin(), suppositions.end());
  steps_.push_back(std::move(step));
  return size() - 1;
}

Rules::Rules(const Model& model, StepTerms& step_terms, Argument argument)
    : model_(model),
      terms_(model.terms()),
      step_terms_(step_terms),
      argument_(argument),
      takes_a_step_(terms_.input({Input::Kind::pick, -1})),
      is_first_(terms_.input({Input::Kind::pick, -2})) {}

// It is said in three ways, since a solver may not see that they agree on long sums.
Term Rules::stays(Term term) {
  const Term after = step_terms_.after(term);
  if (terms_.bounds(term).span() == 1 || terms_[term].op == Op::input)
    return terms_.equal(term, after);
  const Term changes = terms_.either(terms_.less(term, after), terms_.less(after, term));
  return terms_.both(terms_.equal(term, after), terms_.negation(changes));
}

Term Rules::premise(const Fact& fact) {
  const Term term = fact.term;
  if (fact.kind == Fact::Kind::begins) return terms_.either(terms_.negation(is_first_), term);
  if (fact.kind == Fact::Kind::constant) {
    return terms_.both(in_each_step(stays(term)),
                       terms_.equal(term, step_terms_.in_second_step(term)));
  }
  const bool is_about_steps = step_terms_.support(term).is_about_steps;
  const Term before = is_about_steps ? true_term : term;
  const Term during = is_about_steps ? term : step_terms_.after(term);
  if (argument_ == Argument::limit) return in_each_step(terms_.both(before, during));
  return terms_.both(before, terms_.either(terms_.negation(takes_a_step_), during));
}

// What is not constant in the limit leaves its least value in one step, and returns in another.
Term Rules::leaves_and_returns(Term term) {
  const Term after = step_terms_.after(term);
  const Term returns = step_terms_.in_second_step(terms_.less(after, term));
  return terms_.both(terms_.both(terms_.less(term, after), returns),
                     terms_.equal(term, step_terms_.in_second_step(after)));
}

Term Rules::new_goal(Rule rule, Term term, Process process) {
  if (rule == Rule::constant) return leaves_and_returns(term);
  const Term fails = terms_.negation(term);
  if (rule == Rule::consequence) return fails;
  if (rule == Rule::first_step) return terms_.both(is_first_, takes_a_step_);
  const Term fails_after = terms_.both(takes_a_step_, step_terms_.after(fails));
  if (rule == Rule::step) return fails_after;
  const Term is_broken = terms_.both(term, fails_after);
  if (rule == Rule::induction) return terms_.either(terms_.both(is_first_, fails), is_broken);
  // Within a round, each program is disabled somewhere or moves.
  const int program = model_.position_of({process});
  const Term is_missed = terms_.either(terms_.both(terms_.negation(model_.enabled(program)), fails),
                                       terms_.both(moved_term(model_, program), fails_after));
  return terms_.either(is_missed, is_broken);
}

Term Rules::goal(Rule rule, const Fact& fact, Process process) {
  if (rule == Rule::chain) return true_term;
  const std::array<std::int64_t, 3> key{static_cast<int>(rule),
                                        static_cast<std::int64_t>(fact.term), process};
  if (const auto known = goals_.find(key); known != goals_.end()) return known->second;
  return goals_[key] = new_goal(rule, fact.term, process);
}

// If the target of a bounded lemma is impossible, then so is its trigger until that bound before.
Term Rules::goal_with(const Fact& promise) {
  if (promise.kind == Fact::Kind::follows) return promise.term;
  return terms_.either(terms_.negation(promise.trigger), step_terms_.in_second_step(promise.term));
}

}  // namespace settle::sat
