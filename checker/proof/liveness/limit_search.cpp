#include "checker/proof/liveness/limit_search.h"

#include <algorithm>
#include <tuple>

#include "checker/proof/search/fairness.h"
#include "checker/proof/search/model_terms.h"
#include "checker/proof/tuning.h"

namespace settle::sat {

LimitSearch::LimitSearch(const Task& task, const Vocabulary& vocabulary, Budget& budget)
    : ArgumentSearch(task, vocabulary, Argument::limit, budget), terms_(task.model.terms()) {}

// A promise speaks of another step, so it can tell only the values of constants, and that its own
// trigger is false.
void LimitSearch::conjecture(const Saturation::Visit& visit, Conjectures& conjectures) {
  for (const int promise : visit.promises) {
    conjectures.push_back({Rule::consequence, saturation_.number_of(contradiction), promise});
    const Term is_untriggered = terms_.negation(saturation_.fact(promise).trigger);
    const int fact = saturation_.number_of(Fact::holds(is_untriggered));
    if (!has_words_.contains(fact))
      has_words_[fact] = vocabulary_.words_of(is_untriggered).has_value();
    if (is_untriggered != false_term && has_words_[fact] && !saturation_.step_for(fact))
      conjectures.push_back({Rule::consequence, fact, promise});
  }
  if (is_on_whole_wait_) {
    conjectures.push_back({Rule::first_step, saturation_.number_of(contradiction)});
    return;
  }
  for (const Saturation::Subject* subject : visit.subjects) {
    if (saturation_.has_known_value(*subject)) continue;
    if (subject->kind == Candidate::Kind::step) {
      conjectures.push_back({Rule::consequence, subject->is_false});
      if (terms_[subject->term].op != Op::input)
        conjectures.push_back({Rule::consequence, subject->is_true});
    } else if (!saturation_.is_constant(*subject)) {
      const bool can_wait =
          subject->kind == Candidate::Kind::point
              ? visit.tier <= Tier::network
              : subject->kind == Candidate::Kind::enabled && visit.tier == Tier::network;
      if (!can_wait) conjectures.push_back({Rule::constant, subject->is_constant});
    } else if (subject->kind == Candidate::Kind::combination
                   ? saturation_.step_for(subject->is_constant).has_value()
                   : subject->kind != Candidate::Kind::value) {
      for (const int value : {subject->is_false, subject->is_true}) {
        conjectures.push_back({Rule::consequence, value});
        for (const int promise : visit.promises)
          conjectures.push_back({Rule::consequence, value, promise});
      }
    }
  }
}

void LimitSearch::select() {
  splits_.resize(suppositions_.size());
  saturation_.select([this](const Deduction& step) { return supposes_only(step, suppositions_); });
}

bool LimitSearch::refute_a_supposition(int contradiction_step) {
  const std::vector<int> needed = saturation_.derivation()[contradiction_step].suppositions;
  while (!suppositions_.empty() && !std::ranges::binary_search(needed, suppositions_.back()))
    suppositions_.pop_back();
  if (suppositions_.empty()) return false;
  const int refuted = suppositions_.back();
  suppositions_.pop_back();
  select();
  const Term opposite = terms_.negation(saturation_.derivation()[refuted].facts[0].term);
  saturation_.add(
      {Rule::refutation, {{Fact::Kind::recurs, opposite}}, {contradiction_step, refuted}});
  return true;
}

// The alternatives of each fact `A or B or ...` about a configuration, unless one is known to hold.
std::set<Term> LimitSearch::open_alternatives() {
  std::set<Term> open;
  for (const Fact& fact : saturation_.facts_in_force()) {
    if (fact.kind != Fact::Kind::holds || step_terms_.support(fact.term).is_about_steps) continue;
    const int step = saturation_.step_for(saturation_.number_of(fact)).value();
    if (saturation_.derivation()[step].rule != Rule::target) continue;
    std::vector<Term> alternatives = conjuncts_of(terms_, terms_.negation(fact.term));
    for (Term& term : alternatives) term = terms_.negation(term);
    const auto is_known = [&](Term term) {
      return saturation_.step_for(saturation_.number_of(Fact::holds(term))).has_value();
    };
    if (std::ranges::none_of(alternatives, is_known))
      open.insert(alternatives.begin(), alternatives.end());
  }
  return open;
}

// The best constant is a reason why the target is false. The next best is one that the latest
// supposition has made constant.
std::vector<LimitSearch::Split> LimitSearch::best_splits() {
  const std::set<Term> alternatives = open_alternatives();
  const auto is_refuted = [&](Term opposite) {
    return saturation_.step_for(saturation_.number_of({Fact::Kind::recurs, opposite}));
  };
  const auto depth_of = [&](int step) {
    const std::vector<int>& own = saturation_.derivation()[step].suppositions;
    std::size_t depth = splits_.size();
    while (depth > 0 && !std::ranges::binary_search(own, suppositions_[depth - 1])) --depth;
    return own.empty() ? 0 : 1 + depth;
  };
  using Merit = std::tuple<bool, bool, std::size_t, int>;
  std::multimap<Merit, Split, std::greater<>> by_merit;
  for (const Saturation::Subject& subject : saturation_.subjects()) {
    if (subject.kind == Candidate::Kind::value || !saturation_.is_constant(subject) ||
        saturation_.has_known_value(subject) || is_refuted(subject.negation) ||
        is_refuted(subject.term))
      continue;
    const std::optional<int> step = saturation_.step_for(subject.is_constant);
    const bool is_opposite = alternatives.contains(subject.negation);
    by_merit.emplace(
        Merit(is_opposite || alternatives.contains(subject.term),
              subject.kind != Candidate::Kind::combination, step ? depth_of(*step) : 0,
              step.value_or(0)),
        Split{is_opposite ? subject.is_false : subject.is_true, std::ranges::max(subject.homes)});
  }
  std::vector<Split> best;
  for (const auto& [merit, split] : by_merit) {
    if (best.size() < proof_tuning::splits_tried) best.push_back(split);
  }
  return best;
}

void LimitSearch::suppose(const Split& split) {
  const std::vector<int>& known = saturation_.all_steps_for(split.fact);
  const auto again = std::ranges::find(
      known, Rule::supposition, [&](int step) { return saturation_.derivation()[step].rule; });
  suppositions_.push_back(
      again != known.end() ? *again
                           : saturation_.add({Rule::supposition, {saturation_.fact(split.fact)}}));
  splits_.push_back(split);
  select();
}

std::optional<int> LimitSearch::saturate(Tier last) {
  return saturation_.run(last, splits_.empty() ? subject_of_case() : splits_.back().focus);
}

// It looks ahead at a few splits with the cheap sites, and stays in one that is contradictory. If
// none is, and the dearer sites find nothing, it takes the one that makes the most constant.
bool LimitSearch::go_further() {
  std::optional<Split> best;
  std::ptrdiff_t most_constants = -1;
  for (const Split& split : best_splits()) {
    if (splits_.size() >= proof_tuning::most_suppositions) break;
    suppose(split);
    if (saturate(Tier::combinations)) return true;
    const auto constants = std::ranges::count_if(saturation_.subjects(), [&](const auto& subject) {
      return subject.kind != Candidate::Kind::combination && saturation_.is_constant(subject);
    });
    if (constants > most_constants) {
      most_constants = constants;
      best = split;
    }
    suppositions_.pop_back();
    select();
  }
  const int known = saturation_.derivation().size();
  saturate(best ? Tier::neighbors : Tier::everything);
  if (saturation_.derivation().size() > known) return true;
  if (best) suppose(*best);
  return best || rule_out_by_invariants();
}

Term LimitSearch::known_of_each_step(bool only_configurations) {
  Term all = true_term;
  for (const Fact& fact : saturation_.facts_in_force()) {
    if (only_configurations &&
        (fact.kind != Fact::Kind::holds || step_terms_.support(fact.term).is_about_steps))
      continue;
    if (fact.kind == Fact::Kind::holds) all = terms_.both(all, fact.term);
    if (fact.kind == Fact::Kind::constant)
      all = terms_.both(all, terms_.equal(fact.term, step_terms_.after(fact.term)));
  }
  return all;
}

// What the facts leave may be out of reach. If it is not, then perhaps one configuration of it is.
bool LimitSearch::rule_out_by_invariants() {
  const Model& model = task_.model;
  const Stages stages = stages_of_wait(model, task_.question.cases[present_case()]);
  if (starts_everywhere(stages)) return false;
  Budget share(budget_, proof_tuning::invariant_parts);
  Unrolling unrolling(model, share);
  try {
    if (unrolling.circuit().solve({unrolling.holds(known_of_each_step(false), 0)}) !=
        Answer::satisfiable)
      return false;
  } catch (const OutOfEffort&) {
    return false;
  }
  const Digits digits = model.encode(unrolling.path(0).states[0]);
  Term configuration = true_term;
  for (int cell = 0; cell < std::ssize(digits); ++cell)
    configuration =
        terms_.both(configuration, test_of_cell(model, cell, Phrase::Test::equals, digits[cell]));
  for (const Term condition : {known_of_each_step(true), configuration}) {
    if (!tried_conditions_.emplace(present_case(), condition).second ||
        !task_.invariants.rule_out(model, share, stages, condition))
      continue;
    saturation_.add(givens_.invariants());
    suppose_of_case(Rule::start);
    suppose_of_case(Rule::wait);
    return true;
  }
  return false;
}

// Whether the wait has a beginning, and some lemma leads from a trigger to what the wait lacks.
bool LimitSearch::has_a_last_link() {
  if (std::ranges::count(givens_.rules_of_a_case(), Rule::beginning) == 0 ||
      stages_of_wait(task_.model, task_.question.cases[present_case()]).back().entry == true_term)
    return false;
  std::vector<Term> targets;
  for (const Fact& fact : saturation_.facts_in_force()) {
    const int step = saturation_.step_for(saturation_.number_of(fact)).value();
    if (fact.is_promise() && saturation_.derivation()[step].rule == Rule::lemma &&
        fact.trigger != true_term && !step_terms_.support(fact.term).is_about_steps)
      targets.push_back(fact.term);
  }
  if (targets.empty()) return false;
  Unrolling unrolling(task_.model, budget_, {});
  const Literal waits = unrolling.holds(known_of_each_step(true), 0);
  return std::ranges::any_of(targets, [&](Term target) {
    return unrolling.circuit().solve({waits, unrolling.holds(target, 0)},
                                     proof_tuning::work_of_an_easy_goal) == Answer::unsatisfiable;
  });
}

// What begins a wait need not last into the limit. But if lemmas lead from it to the target, one
// after another, then their triggers are false throughout the wait, from the last to the first.
std::optional<int> LimitSearch::chain_lemmas() {
  if (!has_a_last_link()) return std::nullopt;
  is_on_whole_wait_ = true;
  saturation_.reconsider();
  saturation_.select([this](const Deduction& step) {
    return (step.from == 0 || step.rule == Rule::first_step) && supposes_only(step);
  });
  const std::optional<int> refuted = saturate(Tier::network);
  is_on_whole_wait_ = false;
  saturation_.reconsider();
  select();
  return refuted;
}

std::optional<int> LimitSearch::prove_case() {
  suppositions_.clear();
  select();
  if (const std::optional<int> refuted = chain_lemmas()) return refuted;
  for (;;) {
    const std::optional<int> refuted = saturate(Tier::combinations);
    if (refuted ? !refute_a_supposition(*refuted) : !go_further()) return refuted;
  }
}

LimitSearch::Loop LimitSearch::possible_loop() {
  const Model& model = task_.model;
  const auto is_ruled_out = [&](int actor, int action) {
    const Term rests = terms_.negation(moved_term(model, actor, action));
    return saturation_.step_for(saturation_.number_of(Fact::holds(rests))).has_value();
  };
  Loop loop{known_of_each_step(false)};
  for (const int actor : model.active_actors(task_.environment())) {
    std::set<int> actions;
    for (const Behavior::Alternative& one : model.actors()[actor].behavior.alternatives) {
      if (!is_ruled_out(actor, any_program_action) && !is_ruled_out(actor, one.action))
        actions.insert(one.action);
    }
    if (!actions.empty()) loop.movers.push_back(actor);
    for (const int action : actions) loop.moves.emplace_back(model.actors()[actor].process, action);
  }
  return loop;
}

std::vector<LimitSearch::Loop> LimitSearch::possible_loops() {
  std::vector<Loop> loops{possible_loop()};
  if (suppositions_.empty()) return loops;
  suppositions_.clear();
  select();
  loops.push_back(possible_loop());
  return loops;
}

}  // namespace settle::sat
