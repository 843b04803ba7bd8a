#include "checker/proof/liveness/givens.h"

#include <algorithm>
#include <set>

#include "checker/proof/search/fairness.h"
#include "checker/proof/search/model_terms.h"
#include "checker/proof/search/vocabulary.h"
#include "checker/proof/syntax/lemma_scope.h"

namespace settle::sat {

std::string Task::words_of_case(std::size_t which) const {
  return case_words(model.instance(), claim().scope, question.cases[which].bindings);
}

std::int64_t Task::limit_of(std::size_t which) const {
  return std::get<Cost>(question.cases[which].kind).limit.value();
}

// Where time can stand still, the limit must show that the wait ends all the same.
std::vector<Argument> arguments_for(const Task& task) {
  const Concurrency& rules = task.model.concurrency();
  if (task.question.asks<CanReach>() && rules.bound != 0) return {};
  if (!task.question.asks<Cost>()) return {Argument::limit};
  const Unit unit = task.claim().unit;
  if (task.claim().awaits_step || (unit == Unit::moves && !rules.one_at_a_time)) return {};
  const bool time_passes = unit == Unit::rounds
                               ? ends_each_round(task.model)
                               : !task.environment() || !task.model.has_environment();
  if (time_passes) return {Argument::time};
  return {Argument::time, Argument::limit};
}

Givens::Givens(const Task& task, StepTerms& step_terms, Argument argument, Budget& budget)
    : task_(task),
      model_(task.model),
      terms_(model_.terms()),
      step_terms_(step_terms),
      argument_(argument),
      unrolling_(model_, budget) {}

void Givens::add_conjuncts(Term condition, std::vector<Fact>& facts, Fact::Kind kind) {
  for (const Term part : conjuncts_of(terms_, condition)) facts.push_back({kind, part});
}

Deduction Givens::of_daemon() {
  Deduction given{Rule::daemon};
  Term goes_on = model_.may_end(task_.environment());
  for (const int actor : model_.active_actors(task_.environment())) {
    const Term moves = moved_term(model_, actor);
    goes_on = terms_.either(goes_on, moves);
    if (model_.concurrency().forced[actor] && !model_.concurrency().faults_act_alone)
      add_conjuncts(terms_.either(terms_.negation(model_.enabled(actor)), moves), given.facts);
  }
  // Where no actor can move at all, this is no term about steps, and it is true.
  given.facts.push_back(Fact::holds(goes_on));
  return given;
}

std::vector<Deduction> Givens::of_all_executions() {
  std::vector<Deduction> givens{of_daemon()};
  const bool is_a_tour = task_.question.asks<CanReach>();
  if (argument_ == Argument::limit) {
    for (const Promise& promise :
         (is_a_tour ? promises_of_a_tour : promises_of)(model_, task_.environment())) {
      if (givens.back().name != promise.name)
        givens.push_back({.rule = Rule::fairness, .name = promise.name, .from = only_in_the_limit});
      givens.back().facts.push_back({Fact::Kind::recurs, promise.response, promise.trigger});
    }
  }
  const Protocol& protocol = model_.instance().protocol();
  // A tour may lose messages unfairly, and then no lemma about liveness speaks of it.
  const bool is_fair = !is_a_tour || std::ranges::none_of(protocol.variables, &Variable::lossy);
  for (const Lemma& lemma : task_.lemmas) {
    const Claim& claim = protocol.claims[lemma.claim];
    if (claim.form != Form::witness && claim.form != Form::possibly &&
        (is_fair || !logic::is_liveness(claim)) &&
        logic::covers_executions(protocol, claim, task_.claim(), logic::Region::limit))
      add_lemma(lemma, givens);
  }
  return givens;
}

// A claim about each step says nothing of the step in which nobody moves.
void Givens::add_safety(const Query& query, std::vector<Fact>& facts) {
  if (const auto* state = std::get_if<BadConfiguration>(&query.kind))
    return add_conjuncts(terms_.negation(state->bad), facts);
  const BadStep& bad = std::get<BadStep>(query.kind);
  if (!bad.step) {
    const Term is_bad = terms_.both(bad.before, step_terms_.after(bad.after));
    return add_conjuncts(terms_.negation(is_bad), facts);
  }
  for (const Term part : conjuncts_of(terms_, terms_.negation(*bad.step))) {
    if (at_rest(terms_, part) == true_term) {
      facts.push_back(Fact::holds(part));
      continue;
    }
    const Support& support = step_terms_.support(part);
    Term one_of_them_moves = false_term;
    Term someone_moves = false_term;
    for (const int actor : model_.active_actors(task_.environment())) {
      const Process p = model_.actors()[actor].process;
      someone_moves = terms_.either(someone_moves, moved_term(model_, actor));
      const bool is_named =
          std::ranges::binary_search(support.movers.empty() ? support.owners : support.movers, p);
      if (is_named) one_of_them_moves = terms_.either(one_of_them_moves, moved_term(model_, actor));
    }
    for (const Term is_a_step : {one_of_them_moves, someone_moves})
      facts.push_back(Fact::holds(terms_.either(terms_.negation(is_a_step), part)));
  }
}

// Each reachable configuration with the trigger begins a wait of the query.
Term Givens::trigger_of(const Query& query, const Wait& wait) const {
  if (wait.begins != Wait::Begins::at_the_start) return wait.trigger;
  return query.starts_anywhere() ? query.from.predicate.holds : model_.initial().holds;
}

// In the limit, the cases with the same target make one promise.
void Givens::add_lemma(const Lemma& lemma, std::vector<Deduction>& givens) {
  const Claim& claim = model_.instance().protocol().claims[lemma.claim];
  Deduction whole{.rule = Rule::lemma, .name = claim.name};
  std::vector<Deduction> promises;
  std::map<Term, std::size_t> by_target;
  for (const Query& query : lemma.question->cases) {
    if (!logic::is_liveness(claim)) {
      add_safety(query, whole.facts);
      continue;
    }
    const Wait wait = wait_of(query);
    Deduction one{.rule = Rule::lemma,
                  .facts = {{Fact::Kind::recurs, wait.target, trigger_of(query, wait)}},
                  .name = claim.name,
                  .where = case_words(model_.instance(), claim.scope, query.bindings)};
    if (argument_ == Argument::time) {
      if (!claim.within || claim.awaits_step || claim.unit != task_.claim().unit) continue;
      one.facts[0].kind = Fact::Kind::follows;
      one.facts[0].time = std::get<Cost>(query.kind).limit.value();
      promises.push_back(std::move(one));
    } else if (target_must_last(query)) {
      add_conjuncts(wait.target, whole.facts);
      whole.from = only_in_the_limit;
    } else if (const auto [same, is_new] = by_target.emplace(wait.target, promises.size());
               is_new) {
      promises.push_back(std::move(one));
    } else {
      Term& trigger = promises[same->second].facts[0].trigger;
      trigger = terms_.either(trigger, one.facts[0].trigger);
    }
  }
  for (Deduction& promise : promises) {
    const Fact all = promise.facts[0];
    for (const Term part : conjuncts_of(terms_, all.term)) {
      if (argument_ == Argument::limit && part != all.term)
        promise.facts.push_back({Fact::Kind::recurs, part, all.trigger});
    }
    givens.push_back(std::move(promise));
  }
  if (!whole.facts.empty()) givens.push_back(std::move(whole));
}

Deduction Givens::as_lemma(std::size_t which) {
  const Query& query = task_.question.cases[which];
  const Wait wait = wait_of(query);
  // The executions of another case may start elsewhere, and so have none of this one's waits.
  const bool covers_the_others = wait.begins == Wait::Begins::at_the_start ||
                                 std::ranges::all_of(task_.question.cases, [&](const Query& other) {
                                   return other.from.predicate.holds == query.from.predicate.holds;
                                 });
  return {
      .rule = Rule::lemma,
      .facts = {{Fact::Kind::follows, wait.target,
                 covers_the_others ? trigger_of(query, wait) : false_term, task_.limit_of(which)}},
      .name = task_.claim().name,
      .where = task_.words_of_case(which)};
}

std::vector<Fact> Givens::invariants_of(const Stages& stages) {
  std::vector<Fact> facts;
  for (const Stage& stage : task_.invariants.strengthened(unrolling_, stages))
    add_conjuncts(stage.invariant, facts);
  return facts;
}

Deduction Givens::invariants() {
  return {Rule::invariant, invariants_of(reachable_stages(model_))};
}

std::vector<Rule> Givens::rules_of_a_case() const {
  const Form form = task_.claim().form;
  if (argument_ == Argument::limit && form != Form::eventually && form != Form::leadsto)
    return {Rule::start, Rule::wait, Rule::target};
  return {Rule::start, Rule::wait, Rule::target, Rule::beginning};
}

Fact Givens::missed_target(const Query& query) const {
  return {target_must_last(query) ? Fact::Kind::recurs : Fact::Kind::holds,
          terms_.negation(wait_of(query).target)};
}

// They decide what the rule supposes.
Stages Givens::stages_for(Rule rule, const Query& query) const {
  if (rule == Rule::target) return {{.stay = missed_target(query).term}};
  return rule == Rule::start ? stages_of(model_, query) : stages_of_wait(model_, query);
}

int Givens::subject_of(Rule rule, std::size_t which) {
  const auto [known, is_new] = subjects_of_cases_.try_emplace({rule, which});
  if (is_new) {
    const Stages stages = stages_for(rule, task_.question.cases[which]);
    known->second = subjects_.try_emplace({rule, stages}, std::ssize(subjects_)).first->second;
  }
  return known->second;
}

Deduction Givens::of_case(Rule rule, std::size_t which) {
  const Query& query = task_.question.cases[which];
  Deduction given{
      .rule = rule, .where = task_.words_of_case(which), .subject = subject_of(rule, which)};
  if (rule == Rule::beginning) {
    add_conjuncts(stages_for(rule, query).back().entry, given.facts, Fact::Kind::begins);
  } else if (rule != Rule::target) {
    given.facts = invariants_of(stages_for(rule, query));
  } else if (const Fact missed = missed_target(query); missed.kind == Fact::Kind::holds) {
    add_conjuncts(missed.term, given.facts);
  } else {
    given.facts = {missed};
    given.from = only_in_the_limit;
  }
  return given;
}

bool Givens::proves_case(const Derivation& steps, int step, std::size_t which) {
  const Deduction& last = steps[step];
  return std::ranges::count(last.facts, contradiction) > 0 &&
         (argument_ == Argument::limit || last.from <= task_.limit_of(which) - last.slack) &&
         std::ranges::all_of(last.suppositions, [&](int index) {
           const Deduction& supposed = steps[index];
           return supposed.subject >= 0 && supposed.subject == subject_of(supposed.rule, which);
         });
}

}  // namespace settle::sat
