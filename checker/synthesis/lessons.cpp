#include "checker/synthesis/lessons.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "checker/synthesis/tuning.h"
#include "core/base/supervision.h"
#include "core/model/initial.h"
#include "core/semantics/steps.h"

namespace settle::synthesis {

Lessons::Lessons(const CompiledNetwork& network, Formula& formula, Residuals& residuals)
    : network_(network),
      model_(network.model()),
      formula_(formula),
      residuals_(residuals),
      constraints_(model_.constraints().size(), false_term),
      may_end_{model_.may_end(false), model_.may_end(true)},
      step_error_(model_.step_error(true)) {
  Terms& terms = model_.terms();
  for (int actor = 0; actor < std::ssize(model_.actors()); ++actor) {
    enabled_.push_back(model_.enabled(actor));
    for (const Behavior::Alternative& alternative : model_.actors()[actor].behavior.alternatives) {
      for (const int constraint : model_.constraints_of(actor, alternative.action)) {
        for (const Behavior::Outcome& outcome : alternative.outcomes)
          constraints_[constraint] = terms.either(constraints_[constraint], outcome.happens);
      }
    }
  }
}

Lessons::Execution Lessons::encoded(const Path& path) const {
  Execution execution{{}, &path.steps};
  for (const Configuration& state : path.states) execution.states.push_back(model_.encode(state));
  return execution;
}

std::int64_t Lessons::value(Term term) {
  return formula_.value_in(*candidate_, residuals_.of(term));
}

// Adds that the term has the value which it has now, and returns that.
std::int64_t Lessons::keep(Term term) {
  Terms& terms = formula_.terms();
  const Term residual = residuals_.of(term);
  const std::int64_t now = formula_.value_in(*candidate_, residual);
  if (!terms.is_constant(residual)) lesson_.push_back(terms.equal(residual, terms.constant(now)));
  return now;
}

// A nested claim depends only on its body and on the moves, which the caller freezes.
void Lessons::keep_around_nested_claims(Term term) {
  const Terms& terms = model_.terms();
  if (!reads_nested_claim(terms, {&term, 1})) {
    keep(term);
    return;
  }
  for (const Term part : terms.subterms({&term, 1})) {
    const TermNode node = terms[part];
    if (node.op == Op::input && terms.input_of(part).kind == Input::Kind::nested) {
      keep_around_nested_claims(terms.nested_of(terms.input_of(part)).body);
    } else if (terms.is_entry(part) && reads_nested_claim(terms, {&part, 1})) {
      std::ranges::copy(formula_.just(*candidate_), std::back_inserter(lesson_));
    } else if (terms.is_entry(part)) {
      keep(part);
    }
  }
}

void Lessons::keep_start(const Configuration& start) {
  const Digits digits = model_.encode(start);
  residuals_.go_to(digits);
  keep(model_.initial().holds);
}

void Lessons::keep_outcomes(const Behavior::Alternative& alternative, bool keeps_the_disabled) {
  for (const Behavior::Outcome& outcome : alternative.outcomes) {
    if (!keeps_the_disabled && value(outcome.happens) == 0) continue;
    if (keep(outcome.happens) == 0) continue;
    for (const Behavior::Write& write : outcome.writes) {
      if (keep(write.happens) != 0) keep(write.digit);
    }
  }
}

void Lessons::keep_step(const Digits& before, const Step& step, bool counts_rounds) {
  const Concurrency& concurrency = model_.concurrency();
  residuals_.go_to(before);
  for (const Move& move : step) {
    const int actor = model_.position_of(actor_of(model_.instance().protocol(), move));
    for (const Behavior::Alternative& alternative : model_.actors()[actor].behavior.alternatives) {
      if (alternative.action == move.action) keep_outcomes(alternative, false);
    }
  }
  for (std::size_t actor = 0; actor < enabled_.size(); ++actor) {
    if (concurrency.forced[actor] || concurrency.bound > 0) keep(enabled_[actor]);
  }
  for (std::size_t i = 0; counts_rounds && i < constraints_.size(); ++i) keep(constraints_[i]);
}

Lessons::Execution Lessons::keep_path(const Path& path, bool counts_rounds) {
  Execution execution = encoded(path);
  for (std::size_t i = 0; i < path.steps.size(); ++i)
    keep_step(execution.states[i], path.steps[i], counts_rounds);
  if (counts_rounds || model_.concurrency().bound > 0) keep_step(execution.states.back(), {}, true);
  return execution;
}

// A constraint that the loop does not take stays disabled: everywhere if it is strong, and else
// somewhere.
void Lessons::keep_fairness(const Execution& execution, std::size_t loop) {
  const Protocol& protocol = model_.instance().protocol();
  std::vector<char> is_met(constraints_.size());
  bool has_a_program_moved = false;
  for (const Step& step : std::span(*execution.steps).subspan(loop)) {
    for (const Move& move : step) {
      has_a_program_moved = has_a_program_moved || is_program(protocol, move);
      const int actor = model_.position_of(actor_of(protocol, move));
      for (const int constraint : model_.constraints_of(actor, move.action)) is_met[constraint] = 1;
    }
  }
  for (const Digits& state : std::span(execution.states).subspan(loop)) {
    residuals_.go_to(state);
    for (std::size_t i = 0; i < constraints_.size(); ++i) {
      const Fairness fairness = model_.constraints()[i].fairness;
      if (is_met[i] != 0 || (fairness == Fairness::unfair && has_a_program_moved) ||
          value(constraints_[i]) != 0)
        continue;
      keep(constraints_[i]);
      is_met[i] = fairness == Fairness::strong ? 0 : 1;
    }
  }
}

// Goes back from the end for as long as the wait needs a false target. An execution that has ended
// repeats a step without movers.
void Lessons::keep_wait(const Query& query, const Trace& trace, const Execution& execution) {
  const Wait wait = wait_of(query);
  const bool is_bounded = std::holds_alternative<Cost>(query.kind);
  const std::size_t last = trace.steps.size();
  const Step rest;
  for (std::size_t i = trace.loop ? last : last + 1; i-- > 0;) {
    const std::vector<Digits>& states = execution.states;
    residuals_.go_to(states[i], i < last ? &trace.steps[i] : &rest, &states[std::min(i + 1, last)]);
    if (value(wait.target) != 0) continue;
    keep(wait.target);
    if (target_must_last(query)) return;
    const bool may_begin =
        wait.begins == Wait::Begins::anywhere ||
        (wait.begins == Wait::Begins::at_the_trigger && value(wait.trigger) != 0);
    if (may_begin) keep(wait.trigger);
    if (may_begin && !is_bounded && i <= trace.loop.value_or(last)) return;
  }
}

void Lessons::keep_violation(const Query& query, const Trace& trace, const Execution& execution) {
  const std::vector<Digits>& states = execution.states;
  residuals_.go_to(states.back());
  if (const auto* bad = std::get_if<BadConfiguration>(&query.kind)) {
    keep(bad->bad);
  } else if (const auto* step = std::get_if<BadStep>(&query.kind)) {
    keep(step->after);
    residuals_.go_to(states[states.size() - 2], &trace.steps.back(), &states.back());
    keep(step->before);
    keep(step->step.value_or(true_term));
  } else {
    const Term may_end = may_end_[query.environment ? 1 : 0];
    if (trace.loop) {
      keep_fairness(execution, *trace.loop);
    } else if (value(may_end) != 0) {
      keep(may_end);
    }
    keep_wait(query, trace, execution);
  }
}

Lesson Lessons::from(const Refutation& refutation, const Filling& candidate) {
  candidate_ = &candidate;
  lesson_.clear();
  if (!refutation.trace) {
    std::vector<Term> conditions;
    for (const Query& query : refutation.question->cases)
      std::ranges::copy(query.terms(), std::back_inserter(conditions));
    return frozen_from_the_start(conditions, false);
  }
  const Query& query = *refutation.query;
  const Trace& trace = *refutation.trace;
  const Path& first = trace.approach ? *trace.approach : trace;
  keep_start(first.states.front());
  if (trace.approach) keep_path(*trace.approach);
  const Cost* cost = std::get_if<Cost>(&query.kind);
  const Execution execution = keep_path(trace, cost != nullptr && cost->unit == Unit::rounds);

  const std::vector<Term> conditions = query.terms();
  const bool is_nested = reads_nested_claim(model_.terms(), conditions);
  const bool waits = cost != nullptr || std::holds_alternative<FairCycle>(query.kind);
  const bool is_about_all_that_follows =
      std::holds_alternative<CanReach>(query.kind) || !trace.trap.empty() ||
      (waits && (model_.daemon().fairness == Fairness::global || query.coins == Coins::random));
  if (!is_nested && !is_about_all_that_follows) {
    residuals_.go_to(execution.states.front());
    keep(query.from.predicate.holds);
    keep_violation(query, trace, execution);
    return std::move(lesson_);
  }
  for (std::size_t i = 0; i < trace.steps.size(); ++i) {
    residuals_.go_to(execution.states[i], &trace.steps[i], &execution.states[i + 1]);
    for (const Term condition : conditions) keep_around_nested_claims(condition);
  }
  const Reach reach =
      freeze(is_nested ? trace.states : std::vector(1, trace.states.back()), conditions);
  return reach == Reach::whole ? std::move(lesson_) : formula_.just(candidate);
}

Lesson Lessons::from_error(const Filling& candidate) {
  candidate_ = &candidate;
  std::vector<Term> conditions;
  for (const Question& question : network_.questions()) {
    for (const Query& query : question.cases)
      std::ranges::copy(query.terms(), std::back_inserter(conditions));
  }
  return frozen_from_the_start(conditions, true);
}

// There are none if they are too many to list. If `initial` depends on the holes, its value is kept
// in every configuration.
std::optional<std::vector<Configuration>> Lessons::starts() {
  const Predicate& initial = model_.initial();
  const bool is_open =
      residuals_.reads_a_hole(initial.holds) || residuals_.reads_a_hole(initial.erroneous);
  const Term sought = is_open ? true_term : model_.terms().either(initial.holds, initial.erroneous);
  std::vector<Configuration> found;
  std::size_t seen = 0;
  const auto add = [&](const Digits& digits) {
    residuals_.go_to(digits);
    if (keep(initial.erroneous) == 0 && keep(initial.holds) != 0)
      found.push_back(model_.decode(digits));
    return ++seen <= tuning::most_frozen;
  };
  const bool has_all = Solutions(model_, sought).for_each(add, [] {
    Supervision::tick();
    return true;
  });
  return has_all ? std::optional(std::move(found)) : std::nullopt;
}

Lesson Lessons::frozen_from_the_start(const std::vector<Term>& conditions, bool seeks_error) {
  lesson_.clear();
  const std::optional<std::vector<Configuration>> roots = starts();
  const Reach reach = roots ? freeze(*roots, conditions, seeks_error) : Reach::too_large;
  return reach == Reach::too_large ? formula_.just(*candidate_) : std::move(lesson_);
}

// It is about the configuration that `residuals_` is at. If it finds an error, it keeps that.
bool Lessons::has_error() {
  std::vector<Term> errors{step_error_};
  for (const Question& question : network_.questions()) {
    for (const Query& query : question.cases) {
      errors.push_back(query.from.predicate.erroneous);
      for (const Condition& condition : query.conditions) {
        if (!query.starts_anywhere() && !condition.on_steps)
          errors.push_back(condition.predicate.erroneous);
      }
    }
  }
  return std::ranges::any_of(errors, [&](Term error) {
    return !reads_nested_claim(model_.terms(), {&error, 1}) && value(error) != 0 &&
           keep(error) != 0;
  });
}

// At a configuration with an error, the lesson becomes the way there from a root, which is initial.
Lessons::Reach Lessons::freeze(const std::vector<Configuration>& roots,
                               const std::vector<Term>& conditions, bool seeks_error) {
  const Instance& instance = model_.instance();
  Arrivals arrivals;
  std::deque<const Configuration*> open;
  const auto arrive = [&](const Configuration& there, const Arrival& how) {
    if (const auto [entry, is_new] = arrivals.try_emplace(there, how); is_new)
      open.push_back(&entry->first);
  };
  for (const Configuration& root : roots) arrive(root, {});
  const std::vector<Term> inputs = model_.terms().inputs(conditions);
  const bool reads_steps = std::ranges::any_of(inputs, [&](Term term) {
    const Input& input = model_.terms().input_of(term);
    return input.kind == Input::Kind::next_cell || input.kind == Input::Kind::moved;
  });
  const Step rest;
  for (; !open.empty(); open.pop_front()) {
    if (arrivals.size() > tuning::most_frozen) return Reach::too_large;
    const Configuration* here = open.front();
    const Digits digits = model_.encode(*here);
    residuals_.go_to(digits, &rest, &digits);
    if (seeks_error && has_error()) {
      lesson_.clear();
      has_error();
      for (; arrivals.at(*here).from != nullptr; here = arrivals.at(*here).from)
        keep_step(model_.encode(*arrivals.at(*here).from), arrivals.at(*here).step, false);
      keep_start(*here);
      return Reach::error;
    }
    for (const Term condition : conditions) keep_around_nested_claims(condition);
    for (const CompiledActor& actor : model_.actors()) {
      for (const Behavior::Alternative& alternative : actor.behavior.alternatives)
        keep_outcomes(alternative, true);
    }
    const std::vector<Move> enabled = enabled_moves(instance, *here, /*with_environment=*/true);
    for (const auto& [step, outcomes] : decisions(instance, model_.daemon().kind, *here, enabled)) {
      for (const auto& [there, probability] : outcomes) {
        arrive(there, {here, step});
        if (!reads_steps) continue;
        const Digits after = model_.encode(there);
        residuals_.go_to(digits, &step, &after);
        for (const Term condition : conditions) keep_around_nested_claims(condition);
      }
    }
  }
  return Reach::whole;
}

}  // namespace settle::synthesis
