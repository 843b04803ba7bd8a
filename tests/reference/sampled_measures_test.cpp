// The sampled figures of every kind of measure against the exact values, on generated cases.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>

#include "checker/replay/replay.h"
#include "checker/sampling/sample.h"
#include "checker/verify.h"
#include "core/semantics/evaluate.h"
#include "core/topology/read_graph.h"
#include "tests/reference/cases.h"
#include "tests/reference/model_cases.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

using Comparisons = std::map<std::string, std::uint64_t>;

bool can_be_sampled(const Protocol& protocol, const Measure& measure) {
  try {
    expect_measure_of_a_run(measure);
  } catch (const Error&) {
    return false;
  }
  return std::ranges::none_of(std::array{measure.target, measure.given}, [&](const ExprPtr& expr) {
    return expr && has_nested_claim(protocol, *expr);
  });
}

// A mean may be off by 4.5 standard errors. Against an adversary it is only a bound.
void expect_the_mean(const Measure& measure, const Amount& exact, const Statistics& found,
                     bool has_adversary) {
  const double deviation =
      found.is_probability ? std::sqrt(exact.low * (1 - exact.low)) : found.deviation;
  const auto runs = static_cast<double>(found.runs);
  const double margin = 4.5 * deviation / std::sqrt(runs) + (found.is_probability ? 3 : 12) / runs;
  if (!has_adversary || measure.optimum == Optimum::least) {
    EXPECT_GE(found.mean, exact.low - margin);
  }
  if (!has_adversary || measure.optimum == Optimum::greatest) {
    EXPECT_LE(found.mean, exact.low + margin);
  }
}

void compare_measure(const Instance& instance, int index, std::uint64_t seed, Comparisons& made) {
  const Measure& measure = instance.declared()->measures[index];
  const Faults& faults = instance.protocol().faults;
  const bool has_adversary = faults.kind != FaultKind::none && !faults.precede_the_start();
  SCOPED_TRACE(measure.name);
  Context context({.threads = 1});
  Request request{.daemon = instance.daemon(), .measures = {index}};
  request.averaging = {true, has_adversary ? OverStarts::worst : OverStarts::average};
  const Amount exact = verify(instance, request, context).measures.at(0).amount;
  if (exact.kind == Amount::Kind::unbounded || exact.kind == Amount::Kind::unknown ||
      exact.low > 30)
    return;
  const Sample result = sample({.protocol = instance.declared(),
                                .daemon = instance.daemon(),
                                .network = [&](std::uint64_t) { return instance.network().plan(); },
                                .measures = {measure},
                                .runs = 300,
                                .seed = seed,
                                .max_moves = 1000},
                               context);
  const std::optional<Statistics>& found = result.statistics[0];
  if (exact.kind == Amount::Kind::none) {
    EXPECT_FALSE(found.has_value());
  }
  if (!found || exact.kind == Amount::Kind::none) return;
  if (exact.kind == Amount::Kind::exact) {
    const bool is_least = measure.kind == MeasureKind::value && measure.optimum == Optimum::least;
    EXPECT_TRUE(is_least ? found->min >= exact.value : found->max <= exact.value) << exact.value;
    if (found->min < found->max) ++made["an extreme"];
    return;
  }
  if (result.nonuniform_starts + result.nonuniform_steps > 0) return;
  expect_the_mean(measure, exact, *found, has_adversary);
  if (found->min == found->max) return;
  ++made[measure.given ? "given" : found->is_probability ? "a probability" : "a mean"];
  ++made[faults.kind == FaultKind::none ? "no faults"
         : has_adversary                ? "an adversary"
                                        : "a fault before the start"];
}

void compare_measures(const Instance& instance, std::uint64_t seed, Comparisons& made) {
  const Protocol& protocol = *instance.declared();
  for (int i = 0; i < std::ssize(protocol.measures); ++i) {
    const Measure& measure = protocol.measures[i];
    if (can_be_sampled(protocol, measure) && measure.kind != MeasureKind::worst_case &&
        measure.name != "expected-steps")
      compare_measure(instance, i, seed, made);
  }
}

TEST(SampledMeasures, AgreeWithTheExactOnes) {
  const std::uint64_t cases = setting("SETTLE_CASES", 300);
  Comparisons made;
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const Case drawn = generate(seed);
    SCOPED_TRACE(drawn.text());
    try {
      const Instance instance = drawn.instance();
      compare_measures({instance.declared(), instance.network(), drawn.daemon}, seed, made);
    } catch (const Error&) {
      continue;
    }
  }
  for (const char* what : {"an extreme", "a probability", "given", "a mean"})
    EXPECT_GE(made[what], cases / 300) << what;
}

TEST(SampledMeasures, AlsoWithFaultsAndChannels) {
  const std::uint64_t cases = setting("SETTLE_MODELS", 60);
  Comparisons made;
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const ModelCase drawn = generate_model(seed);
    SCOPED_TRACE(drawn.graph + "\n" + drawn.text + drawn.layer);
    try {
      compare_measures({drawn.load(), Network(read_graph(drawn.graph))}, seed, made);
    } catch (const Error&) {
      continue;
    }
  }
  for (const char* what : {"an extreme", "no faults", "an adversary", "a fault before the start"})
    EXPECT_GE(made[what], cases / 30) << what;
}

}  // namespace
}  // namespace settle::reference
