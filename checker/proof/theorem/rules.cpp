#include "checker/proof/theorem/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "checker/proof/theorem/model_errors.h"
#include "checker/proof/theorem/promises.h"
#include "checker/proof/translation/steps.h"
#include "core/language/walk.h"
#include "core/locality/no_proof.h"
#include "core/locality/process_moves.h"

namespace settle::logic {
namespace {

std::unique_ptr<Premises> premises_for(const Premised& stage) {
  return std::make_unique<Premises>(stage.argument, stage.known, stage.region);
}

// `fails` gets the frame of each fact at the subjects.
Terms goals_of(Premises& premises, const Facts& facts,
               const std::function<Formula(const Fact&, const Frame&)>& fails) {
  Terms goals;
  for (const Fact* fact : facts) {
    const auto [frame, is_in_sets] = premises.frame_at_subjects(*fact);
    goals.push_back(is_in_sets && fails(*fact, frame));
  }
  return goals;
}

Terms violations_at(Premises& premises, const Facts& facts, Moment moment) {
  return goals_of(premises, facts, [&](const Fact& fact, const Frame& frame) {
    return !premises.truth(fact, moment, frame);
  });
}

// What is known of the first configuration of the region.
Formula is_first(Premises& premises, const Claim& claim, Region region, Moment moment) {
  const ExprPtr& initial = premises.theory.protocol.initial;
  const Formula anywhere = premises.theory.formulas.boolean(true);
  if (region == Region::waiting && claim.form != Form::eventually)
    return claim.form == Form::leadsto ? premises.truth(*claim.p, moment, premises.prefixes())
                                       : anywhere;
  if (region != Region::reachable && claim.scope.from)
    return premises.truth(*claim.scope.from, moment, premises.prefixes());
  if (region != Region::reachable && claim.scope.without_environment) return anywhere;
  return initial ? premises.truth(*initial, moment, {}) : anywhere;
}

Formula moves_or_has_ended(Theory& theory, Moment moment) {
  const Formula has_ended = for_all(theory.network.processes(), [&](const Symbolic& p) {
    return !is_enabled(theory, *moment.now, p.term, any_program_action);
  });
  return has_ended || some_actor_moves(theory, *moment.step, mover_of(theory, *moment.step));
}

bool has_order(const Symbolic& value) {
  return value.kind != Symbolic::Kind::set &&
         (!value.term.is_set() || value.term->sort != Sort::process) &&
         std::ranges::all_of(value.items, has_order);
}

// What is not constant in the limit leaves its least value in one step, and returns in another.
Formula leaves_and_returns(Premises& premises, const Fact& fact, const Frame& frame, Moment leaves,
                           Moment returns) {
  const Symbolic least = premises.value(fact, leaves, frame);
  Formula goal = equals(premises.value(fact, {&returns.step->after}, frame), least);
  for (const Moment moment : {Moment{&leaves.step->after}, returns}) {
    const Symbolic other = premises.value(fact, moment, frame);
    goal = goal && (has_order(least) ? !precedes_or_equals(other, least) : !equals(other, least));
  }
  return goal;
}

Symbolic key_at(Premises& premises, const Key& key, Moment moment, Formula p) {
  Frame frame = key.has_prefixes ? premises.prefixes() : Frame();
  frame.push_back(scalar(p));
  if (key.expr) return premises.value(*key.expr, moment, frame);
  return scalar((key.is_backwards ? -1 : 1) * premises.theory.network.position(p));
}

using Ranks = std::function<Symbolic(Formula)>;

bool is_constant(Premises& premises, const Key& key) {
  const Formula p = premises.subject(0);
  const std::vector<Moment>& moments = premises.moments();
  return equals(key_at(premises, key, moments.front(), p), key_at(premises, key, moments.back(), p))
      .is(true);
}

// The subject's key has its least value at that moment.
Ranks add_ranks(Premises& premises, const Key& key, Moment least) {
  const Formula p = premises.subject(0);
  const Symbolic own = key_at(premises, key, least, p);
  auto rank = [own](Formula q) { return unknown_value(own, "rank", {q}); };
  for (const Moment moment : premises.moments()) {
    premises.add(for_all(premises.theory.network.processes(),
                         [&](const Symbolic& q) {
                           return precedes_or_equals(rank(q.term),
                                                     key_at(premises, key, moment, q.term));
                         }),
                 "No key is below the rank of its process.");
  }
  premises.add(equals(own, rank(p)), "The subject's key comes to its rank.");
  return rank;
}

// The subject's key comes to its least value in one step. Or it is constant, and then any step that
// changes the expression will do. What is not constant later leaves the value that it has there.
Formula arrives_and_leaves(Premises& premises, const Key& key, const Fact& fact, const Frame& frame,
                           Moment leaves, Moment arrives) {
  const Formula p = premises.subject(0);
  const Moment arrived{&arrives.step->after};
  const Symbolic there = premises.value(fact, arrived, frame);
  const auto has_that_value = [&](Moment moment) {
    return equals(premises.value(fact, moment, frame), there);
  };
  const auto has_its_rank = [&](Moment moment) {
    return equals(key_at(premises, key, moment, p), key_at(premises, key, arrived, p));
  };
  const Moment left{&leaves.step->after};
  return has_that_value(leaves) && !has_that_value(left) &&
         implies(has_its_rank(arrives),
                 has_its_rank(leaves) && has_its_rank(left) && !has_that_value(arrives));
}

bool has_region(const Claim& claim, Region region) {
  if (region <= Region::started) return region != Region::anywhere;
  return is_liveness(claim) == (region != Region::violating);
}

bool may_apply(const Claim& claim, const Stage& stage) {
  switch (stage.rule) {
    case Rule::induction:
      return stage.key == nullptr && stage.region != Region::violating &&
             stage.region != Region::limit;
    case Rule::round:
      return stage.key == nullptr && stage.region == Region::started && claim.within;
    case Rule::chain:
      return stage.facts.empty() && may_be_chained(claim);
    case Rule::consequence:
      break;
  }
  return true;
}

// A stored proof may have been changed by hand, so nothing about it is taken for granted.
void expect_sound_stage(const Argument& argument, const Stage& stage) {
  const auto fits = [&](const Fact* fact) {
    return may_stand_in(argument.coverage->protocol, *fact, stage.region) &&
           (fact->is_about_each_process() || (stage.key == nullptr && stage.rule != Rule::round));
  };
  if (!has_region(argument.claim(), stage.region) || !may_apply(argument.claim(), stage) ||
      !std::ranges::all_of(stage.facts, fits))
    throw NoProof("A stage of the proof applies a rule where it is not valid.");
}

}  // namespace

// What is reachable serves to rule out the errors of the model. So it cannot rest on a guard, or on
// a prefix, whose set may be empty.
bool may_stand_in(const Protocol& protocol, const Fact& fact, Region region) {
  if (region == Region::limit) return true;
  if (fact.is_constant() || fact.is_about_steps) return false;
  return region != Region::reachable ||
         !(fact.has_prefixes ||
           mentions(protocol, *fact.expr, {ExprKind::enabled, ExprKind::terminal}));
}

Question fails_at_first(const Premised& stage, const Facts& goals) {
  auto premises = premises_for(stage);
  const Moment first = premises->add_configuration();
  premises->add(is_first(*premises, stage.argument.claim(), stage.region, first),
                "The region begins here.");
  Terms violations = violations_at(*premises, goals, first);
  return closed(std::move(premises), std::move(violations));
}

Question fails_after_a_step(const Premised& stage, const Facts& assumed, const Facts& goals) {
  auto premises = premises_for(stage);
  const Moment step = premises->add_step();
  for (const Fact* fact : assumed)
    premises->add(premises->at(*fact, step), "Before the step: " + fact->words.text,
                  stage.source(fact));
  Terms violations = violations_at(*premises, goals, {&step.step->after});
  if (stage.region == Region::waiting)
    add_promised_moments(*premises, premises->prefix_processes());
  return closed(std::move(premises), std::move(violations));
}

Question fails_in_region(const Premised& stage, const Key* key, const Facts& lower,
                         const Facts& earlier, const Facts& goals) {
  auto premises = premises_for(stage);
  const bool is_in_limit = stage.region == Region::limit;
  const Moment first = is_in_limit ? premises->add_step() : premises->add_configuration();
  const bool key_varies = key != nullptr && !is_constant(*premises, *key);
  Terms violations;
  Moment least;
  if (goals.front()->is_constant()) {
    const Moment second = premises->add_step();
    least = {&second.step->after};
    violations = goals_of(*premises, goals, [&](const Fact& fact, const Frame& frame) {
      assert(fact.is_constant() && is_in_limit);
      return key_varies ? arrives_and_leaves(*premises, *key, fact, frame, first, second)
                        : leaves_and_returns(*premises, fact, frame, first, second);
    });
  } else {
    violations = violations_at(*premises, goals, first);
    if (is_in_limit) {
      const Terms processes =
          premises->subjects().empty() ? premises->prefix_processes() : premises->subjects();
      premises->add_fairness(processes, first);
      add_promised_moments(*premises, processes);
    }
    if (key_varies) least = premises->add_configuration();
  }
  std::function<Formula(Formula)> is_lower, is_no_higher;
  if (key != nullptr) {
    const Ranks rank = key_varies
                           ? add_ranks(*premises, *key, least)
                           : Ranks([&](Formula q) { return key_at(*premises, *key, first, q); });
    const Symbolic own = rank(premises->subject(0));
    is_lower = [=](Formula q) { return !precedes_or_equals(own, rank(q)); };
    is_no_higher = [=](Formula q) { return precedes_or_equals(rank(q), own); };
    for (const Fact* fact : lower)
      premises->add(premises->throughout(*fact, is_lower),
                    "At each lower rank: " + fact->words.text, stage.source(fact));
  }
  for (const Fact* fact : earlier)
    premises->add(premises->throughout(*fact, is_no_higher), "Shown before: " + fact->words.text,
                  stage.source(fact));
  return closed(std::move(premises), std::move(violations));
}

// A fact that no step falsifies holds from the end of a round on, if each process has it when it
// is disabled and after it moves. For within the round each process is disabled or moves.
Question fails_after_a_round(const Premised& stage, std::int64_t rounds_left, const Facts& goals) {
  auto premises = premises_for(stage);
  Theory& theory = premises->theory;
  const Moment step = premises->add_step();
  const Formula round = premises->bound() + -rounds_left;
  premises->add_time(choice(1 <= round, round + -1, theory.formulas.integer(0)));
  const Formula is_start = is_first(*premises, stage.argument.claim(), Region::waiting, step);
  const Formula p = premises->subject(0);
  Terms violations = goals_of(*premises, goals, [&](const Fact& fact, const Frame& frame) {
    const Formula before = premises->truth(fact, step, frame);
    const Formula after = premises->truth(fact, {&step.step->after}, frame);
    const Formula is_not_gained =
        (!is_enabled(theory, *step.now, p, any_program_action) && !before) ||
        (has_moved(theory, *step.step, p, any_program_action) && !after);
    return (before && !after) || choice(1 <= round, is_not_gained, is_start && !before);
  });
  return closed(std::move(premises), std::move(violations));
}

// A lemma's target lasts only if its proof says so, and so does the claim's. So the target must
// follow from facts that last, even for a bound of 0.
Question misses_its_bound(const Argument& argument) {
  auto premises = after_all_stages(argument, Region::started);
  const Moment late = premises->add_configuration();
  premises->add_time(premises->bound());
  const Formula goal = !premises->truth(*argument.claim().q, late, premises->prefixes());
  return closed(std::move(premises), {goal});
}

// One step is in one round, and a round that is counted from a later moment ends no later than
// the first of the claim's own rounds that begins after that moment. So times add up in both units.
Question outlasts_the_chain(const Argument& argument) {
  const Claim& claim = argument.claim();
  auto premises = after_all_stages(argument, Region::started);
  const Moment first = premises->add_step();
  Formula goal = is_first(*premises, claim, Region::waiting, first) &&
                 equals(time_of(*premises, first), 0) &&
                 time_of(*premises, {&first.step->after}) <= 1;
  if (argument.coverage->daemon.kind != DaemonKind::synchronous)
    goal = goal && moves_or_has_ended(premises->theory, first);
  add_timed_moments(*premises);
  for (const Moment moment : premises->moments())
    goal = goal && implies(time_of(*premises, moment) <= premises->bound(),
                           !premises->truth(*claim.q, moment, premises->prefixes()));
  return closed(std::move(premises), {goal});
}

bool may_be_chained(const Claim& claim) {
  return claim.within && (claim.form == Form::leadsto || !claim.lemma);
}

Question is_violated(const Argument& argument) {
  const Claim& claim = argument.claim();
  auto premises =
      after_all_stages(argument, is_liveness(claim) ? Region::limit : Region::violating);
  Theory& theory = premises->theory;
  const Moment first =
      claim.form == Form::always ? premises->add_configuration() : premises->add_step();
  const auto holds = [&](const ExprPtr& expr, Moment moment) {
    return expr ? premises->truth(*expr, moment, premises->prefixes())
                : theory.formulas.boolean(false);
  };
  Formula goal;
  if (claim.form == Form::always) {
    goal = !holds(claim.p, first);
  } else if (claim.form == Form::every_step) {
    const Formula mover = theory.formulas.apply(
        "some mover", Sort::process, {}, [](Function& f) { f.role = Function::Role::auxiliary; });
    goal = some_actor_moves(theory, *first.step, mover) && !holds(claim.p, first);
  } else if (!is_liveness(claim)) {
    const Moment after{&first.step->after};
    goal = holds(claim.p, first) && !holds(claim.q, first) && !holds(claim.p, after) &&
           !holds(claim.q, after);
  } else {
    goal = !holds(claim.q, first);
    if (!first.step->with_environment || !has_applications(theory.protocol))
      goal = goal && moves_or_has_ended(theory, first);
    premises->add_fairness(premises->prefix_processes(), first);
    add_promised_moments(*premises, premises->prefix_processes());
  }
  return closed(std::move(premises), {goal}, /*is_conclusion=*/true);
}

bool joins_lemmas(const Argument& argument) {
  const Protocol& protocol = argument.coverage->protocol;
  return is_liveness(argument.claim()) && std::ranges::any_of(argument.lemmas, [&](int lemma) {
           const ExprPtr& condition = protocol.claims[lemma].p;
           return condition && is_about_all(protocol, *condition);
         });
}

std::vector<Obligation> obligations_of(const Argument& argument) {
  const Claim& claim = argument.claim();
  std::vector<Obligation> all;
  std::int64_t rounds_left = argument.rounds();
  for (std::size_t i = 0; i < argument.stages.size(); ++i) {
    const Stage& stage = argument.stages[i];
    expect_sound_stage(argument, stage);
    const Premised premised{
        argument, i, stage.region, [&, i](const Fact* fact) {
          return source_of(argument, i, std::ranges::find(stage.facts, fact) - stage.facts.begin());
        }};
    if (stage.rule == Rule::round) --rounds_left;
    for (std::size_t j = 0; j < stage.facts.size(); ++j) {
      const Facts goal{stage.facts[j]};
      const auto owe = [&](const char* predicate, std::function<Question()> question) {
        all.push_back({fmt::format("`{}` {}.", goal[0]->words.text, predicate),
                       source_of(argument, i, j), std::move(question)});
      };
      if (stage.rule == Rule::induction) {
        owe("holds at first", [=] { return fails_at_first(premised, goal); });
        owe("still holds after a step",
            [=, &stage] { return fails_after_a_step(premised, stage.facts, goal); });
      } else if (stage.rule == Rule::round) {
        owe("holds from the end of its round on",
            [=] { return fails_after_a_round(premised, rounds_left, goal); });
      } else {
        const Facts earlier(stage.facts.begin(), stage.facts.begin() + j);
        owe(goal[0]->is_constant() ? "is constant in the limit" : "holds throughout", [=, &stage] {
          return fails_in_region(premised, stage.key, stage.facts, earlier, goal);
        });
      }
    }
  }
  for (auto& question : errors_of(argument))
    all.push_back({"No error in the model occurs.", -1, std::move(question)});
  if (argument.is_chain()) {
    all.push_back({"The bounds of the lemmas add up to that of the claim.", -1,
                   [&] { return outlasts_the_chain(argument); }, joins_lemmas(argument)});
    return all;
  }
  if (claim.within)
    all.push_back(
        {"The target holds within the bound.", -1, [&] { return misses_its_bound(argument); }});
  if (!claim.within || !ends_each_round(argument.coverage->daemon))
    all.push_back(
        {"The claim holds.", -1, [&] { return is_violated(argument); }, joins_lemmas(argument)});
  return all;
}

}  // namespace settle::logic
