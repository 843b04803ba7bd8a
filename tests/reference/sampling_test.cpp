// The engine of `sample` against the plain evaluator and the reference checker, on generated cases.

#include <gmock/gmock.h>

#include <cmath>

#include "checker/exhaustion/pasts.h"
#include "checker/replay/execution.h"
#include "checker/replay/replay.h"
#include "checker/sampling/runs/runner.h"
#include "checker/sampling/sample.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/steps.h"
#include "core/topology/read_graph.h"
#include "tests/reference/cases.h"
#include "tests/reference/model_cases.h"
#include "tests/reference/reference.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

std::vector<ExprPtr> conditions_on_states(const Protocol& protocol) {
  std::vector<ExprPtr> conditions;
  for (const Claim& claim : protocol.claims) {
    if (!claim.scope.forall.empty() || claim.form == Form::every_step || claim.awaits_step)
      continue;
    for (const ExprPtr& each : {claim.p, claim.q, claim.scope.from}) {
      if (each && !has_nested_claim(protocol, *each)) conditions.push_back(each);
    }
  }
  return conditions;
}

// Every step must be legal, and every condition and time must be what the plain evaluator says.
void follow_a_run(const Instance& instance, const Daemon& daemon, std::uint64_t seed) {
  const std::vector<ExprPtr> conditions = conditions_on_states(instance.protocol());
  const sampling::Sampler sampler(instance, daemon, conditions);
  const sampling::CellLayout& layout = sampler.program().layout();
  sampling::Runner runner(sampler);
  runner.start(seed);
  Path path{.states = {runner.configuration(instance)}};
  const ExprPtr& initial = instance.protocol().initial;
  ASSERT_TRUE(!initial || holds_in(instance, daemon, *initial, path.states[0]));
  Execution execution({instance, daemon}, path);
  for (int step = 0; step < 25; ++step) {
    // Some steps go unwatched, so that changes pile up.
    for (int i = 0; step % 4 != 1 && i < std::ssize(conditions); ++i) {
      const bool holds = runner.holds(i);
      bool plainly = false;
      ASSERT_NO_THROW(plainly = holds_in(instance, daemon, *conditions[i], path.states.back()));
      ASSERT_EQ(holds, plainly) << "condition " << i << " after step " << step;
    }
    ASSERT_EQ(runner.can_step(), !enabled_moves(instance, path.states.back(), true).empty());
    if (!runner.can_step()) return;
    const std::int64_t sent = runner.messages();
    runner.step();
    Step& moves = path.steps.emplace_back();
    for (const auto& taken : runner.taken())
      moves.push_back({layout.index(taken.actor % layout.size()), taken.action});
    std::ranges::sort(moves, {}, [&](Move move) { return actor_of(instance.protocol(), move); });
    path.states.push_back(runner.configuration(instance));
    execution.follow_step(path);
    ASSERT_LE(runner.messages() - sent,
              messages_in(instance, path.states[step], moves, path.states.back()));
    for (const Unit unit : {Unit::steps, Unit::moves, Unit::rounds})
      ASSERT_EQ(runner.time(unit), execution.time(unit, 0, execution.last()));
  }
}

TEST(Sampling, EachRunIsAnExecution) {
  const std::uint64_t cases = setting("SETTLE_CASES", 300);
  std::uint64_t followed = 0;
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const Case drawn = generate(seed);
    SCOPED_TRACE(drawn.text());
    try {
      follow_a_run(drawn.instance(), drawn.daemon, seed);
      ++followed;
    } catch (const Rejected& rejected) {
      FAIL() << rejected.what();
    } catch (const sampling::Unsupported& refusal) {
      // This is also what becomes of an error that the plain evaluator does not meet.
      EXPECT_TRUE(refusal.span.source) << refusal.what();
    } catch (const Error&) {
      continue;  // the plain evaluator has met it
    }
  }
  EXPECT_GE(followed, cases * 6 / 10);
}

TEST(Sampling, SoIsEachRunWithFaultsFamiliesChannelsOrMeetings) {
  const std::uint64_t cases = setting("SETTLE_CASES", 150);
  std::uint64_t followed = 0;
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const ModelCase drawn = generate_model(seed);
    SCOPED_TRACE(drawn.graph + "\n" + drawn.text + drawn.layer);
    const auto protocol = drawn.load();
    try {
      const Instance instance(protocol, Network(read_graph(drawn.graph)));
      follow_a_run(with_pasts_searched(instance, PastSearch::whole, Context({.threads = 1})),
                   protocol->daemon, seed);
      ++followed;
    } catch (const sampling::Unsupported& refusal) {
      EXPECT_TRUE(refusal.span.source) << refusal.what();
    } catch (const Error& error) {
      EXPECT_THAT(error.what(),
                  testing::ContainsRegex("which is full|no configuration is initial|no legitimate "
                                         "configuration|no link can have"));
    }
  }
  EXPECT_GE(followed, cases / 2);
}

TEST(Sampling, MeansAreThoseOfTheReference) {
  constexpr int runs = 400;
  const std::uint64_t cases = setting("SETTLE_CASES", 200);
  std::uint64_t compared = 0;
  Context context({.threads = 1});
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const Case drawn = generate(seed);
    SCOPED_TRACE(drawn.text());
    try {
      const Instance instance = drawn.instance();
      Protocol protocol = *instance.declared();
      protocol.claims.clear();
      std::erase_if(protocol.measures, [&](const Measure& measure) {
        const Scope& scope = measure.scope;
        return measure.kind != MeasureKind::expected || !scope.forall.empty() || scope.from ||
               scope.without_environment || has_nested_claim(protocol, *measure.target);
      });
      if (protocol.measures.empty()) continue;
      const auto means_only = std::make_shared<const Protocol>(std::move(protocol));
      const Answers exact = check({means_only, instance.network(), drawn.daemon}, drawn.daemon,
                                  5000, {true, OverStarts::average});
      for (std::size_t i = 0; i < exact.measures.size(); ++i) {
        const MeasureResult& mean = exact.measures[i];
        if (mean.amount.kind != Amount::Kind::enclosure || mean.amount.high > 30) continue;
        const Sample result =
            sample({.protocol = means_only,
                    .daemon = drawn.daemon,
                    .network = [&](std::uint64_t) { return instance.network().plan(); },
                    .measures = {means_only->measures[i]},
                    .runs = runs,
                    .seed = seed},
                   context);
        ASSERT_EQ(result.unfinished(), 0);
        if (result.nonuniform_starts + result.nonuniform_steps > 0) continue;
        const Statistics& found = *result.statistics[0];
        EXPECT_NEAR(found.mean, mean.amount.low, 4.5 * found.deviation / std::sqrt(runs) + 0.04)
            << means_only->measures[i].name;
        compared += mean.amount.low > 0 ? 1 : 0;
      }
    } catch (const TooLarge&) {
      continue;
    } catch (const Error&) {
      continue;
    }
  }
  EXPECT_GE(compared, cases / 10);
}

}  // namespace
}  // namespace settle::reference
