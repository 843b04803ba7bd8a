// The shortcuts to means, against the plain way on protocols that the generator seldom draws.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <numeric>

#include "checker/exhaustion/space/multiset_numbering.h"
#include "checker/exhaustion/tuning.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/topology/read_graph.h"

namespace settle {
namespace {

struct MeansOf {
  std::string text;
  std::string graph;
  Averaging averaging;
};

struct Means {
  Report report;
  std::vector<std::string> passes;
};

Means means(const MeansOf& of, bool symmetry, const Tuning& tuning, int threads = 1) {
  const auto protocol = load_protocol({"means.stab", "protocol means\n" + of.text});
  Request request{protocol->daemon, {}, std::vector<int>(protocol->measures.size())};
  std::iota(request.measures.begin(), request.measures.end(), 0);
  request.reductions.symmetry = symmetry;
  request.averaging = of.averaging;
  Context context({.threads = threads});
  context.tuning = &tuning;
  Means found{verify(Instance(protocol, Network(read_graph(of.graph))), request, context)};
  for (const Phase& phase : context.phases()) found.passes.push_back(phase.pass);
  return found;
}

// It takes every shortcut, on one thread and on three, and returns what it found.
Means expect_the_plain_means(const MeansOf& of) {
  SCOPED_TRACE(of.graph + "\n" + of.text);
  const Report plain = means(of, false, {.round_pairs_per_edge = 0}).report;
  const Tuning as_if_large{
      .shared_outcomes = 1, .outcomes_for_waves = 64, .outcomes_for_a_level = 0, .exact_work = 0};
  Means quick = means(of, true, as_if_large);
  const Report shared = means(of, true, as_if_large, 3).report;
  const Report hashed = means(of, true, {.round_pairs_per_edge = 0}).report;
  for (std::size_t i = 0; i < plain.measures.size(); ++i) {
    const Amount& expected = plain.measures[i].amount;
    EXPECT_EQ(expected.kind, Amount::Kind::enclosure) << i;
    for (const Amount& found : {quick.report.measures[i].amount, hashed.measures[i].amount}) {
      EXPECT_LE(found.low, expected.high) << i;
      EXPECT_GE(found.high, expected.low) << i;
      EXPECT_LE(found.high - found.low, 1e-6 * found.low) << i;
    }
    if (!expected.fraction.empty()) {
      EXPECT_EQ(hashed.measures[i].amount.fraction, expected.fraction) << i;
    }
    EXPECT_EQ(shared.measures[i].amount.low, quick.report.measures[i].amount.low) << i;
    EXPECT_EQ(shared.measures[i].amount.high, quick.report.measures[i].amount.high) << i;
  }
  return quick;
}

TEST(Means, RoundsAreTheSameInATableAndUnderSymmetry) {
  const std::string text = R"(
    var s: bool
    action Join: not p.s and (forall q in N(p): not q.s) -> with probability 1/3 { p.s := true }
    action Leave: p.s and (exists q in N(p): q.s) -> with probability 1/2 { p.s := false }
    measure most: expected rounds until terminal
    measure least: least expected rounds until terminal
    measure lopsided: from not root.s: expected rounds until terminal
  )";
  for (const std::string daemon : {"distributed", "central", "locally central"}) {
    for (const char* graph : {"ring:5", "star:4"}) {
      for (const Averaging averaging : {Averaging{}, {true, OverStarts::average}}) {
        const Means found =
            expect_the_plain_means({fmt::format("daemon {}{}", daemon, text), graph, averaging});
        EXPECT_THAT(found.passes, testing::Contains("a table of rounds"));
        EXPECT_TRUE(found.report.used(PlanItem::Choice::renaming));
      }
    }
  }
}

TEST(Means, AProcessWithOnlyLoopsIsNotStored) {
  const std::string text = R"(
    var x: 0..2
    action Fall: p.x > 0 and (forall q in N(p): q.x <= p.x) -> p.x := random 0..p.x
    measure slow: expected moves until terminal
    measure quick: least expected steps until terminal
    measure alone: probability of count(q in V: q.x > 0) == 1 or terminal
    measure lucky: from count(q in V: q.x == 2) > 1: greatest probability of count(q in V: q.x == 1) == 4
  )";
  for (const bool uniform : {false, true}) {
    const Means found = expect_the_plain_means({text, "path:4", {uniform, OverStarts::average}});
    EXPECT_THAT(found.passes, testing::Not(testing::Contains("storing the probabilities")));
  }
}

// The order of the two matters, they toss coins, and some meetings do nothing.
std::string population_with(int top) {
  return "param Top = " + std::to_string(top) + R"(
    var x: 0..Top
    interaction Share(a, b): a.x > b.x -> a.x := a.x - 1; with probability 1/4 { b.x := b.x + 1 }
    interaction Halve(a, b): a.x == b.x and a.x > 0 -> a.x := a.x / 2; b.x := random {0, b.x}
    interaction Fade(a, b): a.x == 1 -> a.x := 0
    measure time: expected steps until forall q in V: q.x == 0
    measure soonest: least expected steps until forall q in V: q.x <= 1
  )";
}

TEST(Means, APopulationIsTheSameAsMultisets) {
  for (const auto& [top, graph] : {std::pair(3, "complete:4"), {69, "complete:2"}}) {
    const MeansOf of{population_with(top), graph, {true, OverStarts::average}};
    EXPECT_TRUE(expect_the_plain_means(of).report.used(PlanItem::Choice::multisets));
  }
}

TEST(Means, APopulationOnARingHasItsSymmetries) {
  const MeansOf of{population_with(2), "ring:5", {true, OverStarts::average}};
  EXPECT_THAT(expect_the_plain_means(of).report.reductions,
              testing::Contains("symmetry of order 10"));
}

TEST(MultisetNumbering, GivesTheNumberAfterEveryMeeting) {
  using engine::MultisetNumbering;
  constexpr int size = 4;
  constexpr int states = 5;
  const MultisetNumbering numbering(size, states);
  ASSERT_EQ(numbering.size(), 70);
  MultisetNumbering::Members members(size);
  MultisetNumbering::PrefixSums sums;
  for (engine::Node turn = 0; turn < numbering.size(); ++turn) {
    const engine::Node number = turn * 27 % numbering.size();
    numbering.move_to(number, members);
    ASSERT_EQ(numbering.number_of(members), number);
    std::vector<int> counts(states);
    for (const int state : members) ++counts[state];
    numbering.sum_up(counts, sums);
    for (int pair = 0; pair < size * size; ++pair) {
      for (int result = 0; result < states * states && pair / size != pair % size; ++result) {
        MultisetNumbering::Members after = members;
        const MultisetNumbering::Change change({std::exchange(after[pair / size], result / states),
                                                std::exchange(after[pair % size], result % states)},
                                               {result / states, result % states});
        std::ranges::sort(after);
        ASSERT_EQ(number + change.gain(sums.data()), numbering.number_of(after));
      }
    }
  }
}

}  // namespace
}  // namespace settle
