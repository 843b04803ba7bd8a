// The engines against the reference checker, on generated cases with faults, families of actions,
// channels and populations.
//
// SETTLE_SEED sets the first seed and SETTLE_MODELS the number of cases.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <string>

#include "checker/exhaustion/pasts.h"
#include "checker/exhaustion/structure/no_initial.h"
#include "checker/exhaustion/tuning.h"
#include "checker/hunt/hunt.h"
#include "checker/verify.h"
#include "core/topology/read_graph.h"
#include "tests/reference/model_cases.h"
#include "tests/reference/model_checker.h"
#include "tests/reference/setting.h"
#include "tests/reference/state_graph.h"

namespace settle::reference {
namespace {

using ModelTally = std::map<std::string, std::uint64_t>;

// All that the reference checker has answered.
Request request_like(const Report& expected, const Daemon& daemon) {
  Request request{daemon, std::vector<int>(expected.claims.size())};
  std::iota(request.claims.begin(), request.claims.end(), 0);
  request.averaging.uniform_scheduler = true;
  for (int i = 0; i < std::ssize(expected.measures); ++i) {
    if (expected.measures[i].amount.kind != Amount::Kind::unknown) request.measures.push_back(i);
  }
  return request;
}

// Each trace in `found` has been through the replayer.
void expect_the_same(const Protocol& protocol, const Report& expected, const Report& found,
                     bool may_give_up) {
  for (const ClaimResult& result : found.claims) {
    if (may_give_up && result.verdict == Verdict::unknown) continue;
    EXPECT_STREQ(name_of(result.verdict), name_of(expected.claims[result.claim].verdict))
        << protocol.claims[result.claim].name << ": " << result.explanation;
  }
  for (const MeasureResult& result : found.measures) {
    const Amount& right = expected.measures[result.measure].amount;
    const std::string& name = protocol.measures[result.measure].name;
    if (may_give_up && result.amount.kind != Amount::Kind::unbounded) {
      EXPECT_TRUE(right.kind == Amount::Kind::unbounded || result.amount.value <= right.value)
          << name;
      continue;
    }
    EXPECT_EQ(result.amount.kind, right.kind) << name;
    EXPECT_EQ(result.amount.value, right.value) << name;
    EXPECT_NEAR(result.amount.low, right.low, 1e-5 * (1 + right.low)) << name;
  }
}

// The hashed store forgets the past only if nothing that is asked reads it, so each claim and each
// measure is asked alone.
void compare_without_pasts(const Instance& instance, const Report& expected, const Report& usual,
                           Request all, ModelTally& tally) {
  all.reductions.symmetry = true;
  Context context({.threads = 1});
  const auto ask = [&](std::vector<int> claims, std::vector<int> measures) {
    Request request = all;
    request.claims = std::move(claims);
    request.measures = std::move(measures);
    const Report found = verify(instance, request, context);
    EXPECT_EQ(found.configurations, usual.configurations);
    EXPECT_EQ(found.legitimate, usual.legitimate);
    for (const ClaimResult& result : found.claims)
      EXPECT_EQ(result.count, usual.claims[result.claim].count);
    expect_the_same(instance.protocol(), expected, found, false);
    if (found.used(PlanItem::Choice::quotient)) ++tally["a forgotten past"];
  };
  for (const int claim : all.claims) ask({claim}, {});
  for (const int measure : all.measures) ask({}, {measure});
}

void compare_engines(const Instance& instance, const Report& expected, std::uint64_t seed,
                     ModelTally& tally) {
  const Protocol& protocol = instance.protocol();
  Request request = request_like(expected, protocol.daemon);
  Context context;
  if (expected.configurations == 0) {
    EXPECT_THROW(verify(instance, request, context), NoInitialConfiguration);
    return;
  }
  const Report usual = verify(instance, request, context);
  EXPECT_EQ(usual.configurations, expected.configurations);
  expect_the_same(protocol, expected, usual, false);
  if (usual.used(PlanItem::Choice::multisets)) ++tally["multisets"];

  const Tuning as_if_large{.large_product = 0,
                           .block_bits = std::uint64_t{4} << seed % 5,
                           .node_work = 1 << 20,
                           .shared_block_work = 0,
                           .small_region = 0};
  Context tuned;
  tuned.tuning = &as_if_large;
  request.store = Store::indexed;
  const Report in_blocks = verify(instance, request, tuned);
  expect_the_same(protocol, expected, in_blocks, false);
  if (in_blocks.used(PlanItem::Choice::blocks) &&
      std::ranges::any_of(protocol.variables, &Variable::lossy))
    ++tally["lossy channels in blocks"];

  request.reductions = {seed % 2 == 0, seed / 2 % 2 == 0, seed / 4 % 2 == 0};
  request.store = Store::hashed;
  expect_the_same(protocol, expected, verify(instance, request, context), false);
  if (protocol.faults.precede_the_start() && seed % 3 == 0)
    compare_without_pasts(instance, expected, usual, request, tally);
  request.store = Store::diagrams;
  const Report symbolic = verify(instance, request, context);
  EXPECT_EQ(symbolic.configurations, expected.configurations);
  expect_the_same(protocol, expected, symbolic, false);
  if (symbolic.used(PlanItem::Choice::diagram_store)) ++tally["decision diagrams"];
  request.store = Store::hashed;
  request.averaging = {};
  std::erase_if(request.measures, [&](int measure) {
    const MeasureKind kind = protocol.measures[measure].kind;
    return kind == MeasureKind::expected || kind == MeasureKind::probability;
  });
  if (seed % 2 == 0) {
    expect_the_same(protocol, expected,
                    hunt(with_pasts_searched(instance, PastSearch::quick, context), request,
                         {.seed = seed, .work = 200'000}, context),
                    true);
  }
  request.measures.clear();
  request.portfolio = Portfolio::prove;
  request.effort = 0.002;
  request.may_exhaust = seed % 16 == 9;
  if (seed % 8 == 1) expect_the_same(protocol, expected, verify(instance, request, context), true);
}

void expect_the_error(const ModelCase& drawn, const char* words) {
  const auto protocol = drawn.load();
  Context context;
  EXPECT_THAT(
      [&] {
        verify(Instance(protocol, Network(read_graph(drawn.graph))), {protocol->daemon}, context);
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr(words)));
}

void compare_case(std::uint64_t seed, ModelTally& tally) {
  constexpr std::size_t max_arcs = 4000;
  const ModelCase drawn = generate_model(seed);
  const char* wanted = std::getenv("SETTLE_FEATURE");
  if (wanted != nullptr && !drawn.features.contains(wanted)) return;
  SCOPED_TRACE(fmt::format("seed {}, on {}:\n{}{}", seed, drawn.graph, drawn.text, drawn.layer));
  try {
    const auto protocol = drawn.load();
    const NetworkPlan plan = read_graph(drawn.graph);
    const Report expected = check(ModelSystem(protocol, plan, protocol->daemon), max_arcs);
    compare_engines(Instance(protocol, Network(plan)), expected, seed, tally);
    ++tally["cases answered"];
    for (const std::string& feature : drawn.features) ++tally[feature];
    for (std::size_t i = 0; i < expected.claims.size(); ++i) {
      ++tally[fmt::format("claims{}: {}",
                          protocol->claims[i].awaits_step ? " that await a step" : "",
                          name_of(expected.claims[i].verdict))];
    }
    if (protocol->measures.back().name == "radius" && expected.measures.back().amount.value > 0)
      ++tally["a radius above 0"];
    for (const MeasureResult& result : expected.measures) {
      const Amount& amount = result.amount;
      if (protocol->measures[&result - expected.measures.data()].kind == MeasureKind::messages &&
          amount.value > 1)
        ++tally["several messages"];
      const bool has_adversary =
          protocol->faults.kind == FaultKind::crash || protocol->faults.are_byzantine();
      if (has_adversary && amount.kind == Amount::Kind::enclosure &&
          amount.low != std::round(amount.low))
        ++tally["a fraction against the adversary of the faults"];
    }
  } catch (const HasError& error) {
    expect_the_error(drawn, error.words);
    ++tally[fmt::format("the error: {}", error.words)];
  } catch (const TooLarge&) {
    ++tally["cases too large"];
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

TEST(Models, TheEnginesAgreeWithTheDefinitions) {
  constexpr std::uint64_t usual_cases = 400;
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t cases = setting("SETTLE_MODELS", usual_cases);
  ModelTally tally;
  for (std::uint64_t seed = first; seed < first + cases && !HasFailure(); ++seed)
    compare_case(seed, tally);
  for (const auto& [what, number] : tally) fmt::print("{:>8} {}\n", number, what);
  if (cases < usual_cases || HasFailure() || std::getenv("SETTLE_FEATURE") != nullptr) return;
  EXPECT_GE(tally["cases answered"], cases / 3);
  for (const char* what : {"families",
                           "channels",
                           "lossy channels",
                           "lossy channels in blocks",
                           "unordered channels",
                           "shared channels",
                           "a population",
                           "multisets",
                           "a forgotten past",
                           "faults: transient",
                           "faults: link",
                           "faults: crash",
                           "faults: byzantine",
                           "fairness: weak by action",
                           "fairness: strong by action",
                           "fairness: globally fair",
                           "a radius above 0",
                           "several messages",
                           "claims that await a step: holds",
                           "claims that await a step: fails",
                           "faults: byzantine-broadcast",
                           "the synchronous daemon, and faults: byzantine",
                           "an initial, and faults: transient",
                           "a ghost, and faults: transient",
                           "a channel that blocks",
                           "a channel that drops",
                           "a test for a full channel",
                           "the error: which is full",
                           "the error: has no legitimate configuration",
                           "a fraction against the adversary of the faults"}) {
    EXPECT_GE(tally[what], cases / usual_cases) << what;
  }
  for (const std::string what : {"a composition", "a named statement", "a bounded daemon",
                                 "a bound on the time", "an environment"}) {
    for (const char* beside : {", and channels", ", and faults"})
      EXPECT_GE(tally[what + beside], cases / usual_cases) << what << beside;
  }
}

}  // namespace
}  // namespace settle::reference
