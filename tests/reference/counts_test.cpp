// Populations on counts against the same populations with each member, on generated protocols.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>

#include "checker/sampling/code/program.h"
#include "checker/sampling/count_observer.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/semantics/evaluate.h"
#include "core/topology/read_graph.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

class PopulationGenerator {
 public:
  explicit PopulationGenerator(std::uint64_t seed) : random_(seed) {}

  std::string text() {
    std::string text = fmt::format(R"(protocol drawn
        var x: 0..2
        var on: bool
        def Number(v) = count(q in V: q.x == v)
        def Like(q) = {{r in V: r.x == q.x}}
        def Alone(q) = forall r in N(q): r.x != q.x
        initial: {}
        )",
                                   initial());
    const bool are_numbered = random_.chance(0.3);
    for (int i = 0; i < 3; ++i) {
      text += fmt::format(
          "interaction {}R{}(a, b): {} -> {}\n", are_numbered ? fmt::format("({}) ", i) : "", i,
          random_.one_of({"a.x < b.x", "a.x == b.x and a.on", "a.on and b.on", "a.x == 2",
                          "a.on and not b.on", "a.x + b.x == n mod 3 + 1", "a.x != b.x"}),
          random_.one_of({"b.x := a.x", "b.on := false", "a.x := (a.x + 1) mod 3; a.on := false",
                          "let v = a.x; a.x := b.x; b.x := v", "a.on := false; b.x := random 0..2",
                          "with probability 1/3 { a.x := 0 } else { b.on := not b.on }",
                          "a.x := any {0, b.x}"}));
    }
    const std::string target = condition();
    const std::string other = condition();
    return text + fmt::format(R"(
        measure time: expected steps until {0} or terminal
        measure chance: probability of {0}
        measure soon: probability of {1} within 2 * n steps
        measure then: probability of {0} given {1}
        measure used: moves of R0 until {1} or terminal
        measure most: max {2} when {1})",
                              target, other, number());
  }

 private:
  std::string initial() {
    const std::string first = random_.one_of(
        {"Number(0) == n / 2", "Number(1) >= 2", "count(q in V: q.on) == 1", "exists q in V: q.on",
         "forall q in V: q.x < 2", "count(q in V: q.x > 0) in 1..3", "true",
         "forall v in 0..1: Number(v) == 1"});
    const char* second = random_.one_of({"Number(2) == 1", "count(q in V: q.on or q.x == 2) <= 3",
                                         "forall q in V: q.on or q.x != 1", "Number(0) > Number(1)",
                                         "count(q in V: q.on) == 2", "true", "not terminal",
                                         "2 > size({q in V: q.x == 1})"});
    return fmt::format("({}) and ({})", first, second);
  }

  std::string number() {
    return random_.one_of({"Number(1)", "sum(q in V: q.x)", "size({q.x for q in V})",
                           "max(q in V: size(Like(q)))", "count(q in V: enabled(q))",
                           "sum(q in V: count(r in V - {q}: r.on and r.x >= q.x))",
                           "size({q in V: q.on} + {q in V: q.x == 0})",
                           "count(q in V: enabled(q, R1))", "m - Number(0) * max_degree"});
  }

  std::string condition() {
    const std::string compared = number();
    return fmt::format(
        "({})", random_.one_of<std::string>(
                    {compared + " == 2", compared + " > n / 2", "forall a, b in V: a.x == b.x",
                     "exists q in V: q.on and Alone(q)", "forall q in V: not q.on",
                     "forall q in V: q.x == min(r in V: r.x) or q.on",
                     "exists q in V: Like(q) == {r in V: r.on}",
                     "exists a, b, c in V: a != b and c in Like(a) - {a, b} and b.x > c.x"}));
  }

  Random random_;
};

struct PopulationCase {
  PopulationCase(std::uint64_t seed, int members)
      : text(PopulationGenerator(seed).text()),
        protocol(load_protocol({"drawn.stab", text})),
        instance(protocol, Network(read_graph(fmt::format("complete:{}", members)))) {}

  std::string text;
  std::shared_ptr<const Protocol> protocol;
  Instance instance;
};

TEST(Counts, GiveEachExpressionTheValueThatItHasOnTheMembers) {
  std::uint64_t compared = 0;
  const std::uint64_t cases = setting("SETTLE_CASES", 60);
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const PopulationCase drawn(seed, static_cast<int>(2 + seed % 6));
    SCOPED_TRACE(drawn.text);
    const Instance& instance = drawn.instance;
    const Instance pair = sampling::instance_on_two_members(
        *drawn.protocol, instance.network().plan(), instance.daemon());
    const sampling::MeetingTable table(pair, {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 0}, {2, 1}},
                                       std::vector<char>(drawn.protocol->actions.size()));
    std::vector<sampling::BoundExpression> asked{{drawn.protocol->initial}};
    for (const Measure& measure : drawn.protocol->measures) {
      asked.push_back({measure.kind == MeasureKind::value ? measure.value : measure.target});
    }
    const sampling::CountConditions conditions(pair, *drawn.protocol, table, asked);
    std::vector<std::int64_t> counts(table.states() + 1);
    sampling::ConditionValues values(conditions, counts);
    Random random(seed);
    for (int trial = 0; trial < 20; ++trial) {
      std::ranges::fill(counts, 0);
      Configuration members;
      for (int i = 0; i < instance.network().size(); ++i) {
        const int state = random.below(1 + trial % table.states());
        ++counts[state];
        members.insert(members.end(), table.values()[state].begin(), table.values()[state].end());
      }
      counts.back() = table.is_silent(counts) ? 1 : 0;
      values.note_all_changes();
      std::vector<Bounds> around;
      around.reserve(counts.size());
      for (const std::int64_t count : counts)
        around.push_back({std::max<std::int64_t>(count - random.below(2), 0), count});
      values.evaluate_over(around);
      for (int i = 0; i < std::ssize(asked); ++i, ++compared) {
        const std::int64_t right =
            evaluate(instance, instance.daemon(), *asked[i].expr, members).number();
        ASSERT_EQ(values.value_of(i), right) << i << '\n' << instance.describe(members);
        const Bounds range = values.range_of(i).value_or(Bounds{right, right});
        ASSERT_TRUE(range.low <= right && right <= range.high);
      }
    }
  }
  EXPECT_GE(compared, 100 * cases);
}

// Each run that decides the measure gives its value, or no_value.
std::vector<std::int64_t> values_on_counts(const PopulationCase& drawn, const Measure& measure,
                                           bool in_batches) {
  constexpr int runs = 400;
  const Experiment experiment{.protocol = drawn.protocol,
                              .daemon = drawn.instance.daemon(),
                              .measures = {measure},
                              .max_moves = 1500};
  const sampling::Watchlist list(experiment);
  const auto population = population_for(experiment, list, drawn.instance.network().plan());
  if (!population->starts.are_uniform()) return {};
  population->least_active_for_batch = in_batches ? 0 : HUGE_VAL;
  sampling::CountObserver observer(experiment, list, *population);
  std::vector<std::int64_t> values;
  for (int run = 0; run < runs; ++run) {
    observer.start(run);
    if (observer.finish()) return {};
    values.push_back(observer.reading(0).value);
  }
  return values;
}

// The means of counted moves and of extremes have no exact value, so the members are sampled.
void compare_on_counts(const PopulationCase& drawn, int index, std::map<std::string, int>& made) {
  const Measure& measure = drawn.protocol->measures[index];
  SCOPED_TRACE(measure.name);
  Context context({.threads = 1});
  std::optional<double> right;
  double variance = 0;
  for (const bool in_batches : {false, true}) {
    const auto found = statistics_of(values_on_counts(drawn, measure, in_batches));
    if (!found || found->runs < 100) return;
    if (!right &&
        (measure.kind == MeasureKind::expected || measure.kind == MeasureKind::probability)) {
      Request request{.daemon = drawn.instance.daemon(), .measures = {index}};
      request.averaging = {true, OverStarts::average};
      const Amount exact = verify(drawn.instance, request, context).measures.at(0).amount;
      if (exact.kind != Amount::Kind::enclosure) return;
      right = exact.low;
    } else if (!right) {
      const Sample members =
          sample({.protocol = drawn.protocol,
                  .daemon = drawn.instance.daemon(),
                  .network = [&](std::uint64_t) { return drawn.instance.network().plan(); },
                  .measures = {measure},
                  .runs = 300,
                  .max_moves = 1500},
                 context);
      if (members.unfinished() + members.nonuniform_starts > 0) return;
      const Statistics& theirs = members.statistics[0].value();
      right = theirs.mean;
      variance = theirs.deviation * theirs.deviation / static_cast<double>(theirs.runs);
    }
    const auto runs = static_cast<double>(found->runs);
    const double error = std::sqrt(variance + found->deviation * found->deviation / runs);
    EXPECT_NEAR(found->mean, *right, 4.5 * error + 12 / runs) << (in_batches ? "in batches" : "");
    if (found->min < found->max) ++made[measure.name];
  }
}

TEST(Counts, GiveTheMeansAndProbabilitiesOfTheMembers) {
  std::map<std::string, int> made;
  const std::uint64_t cases = setting("SETTLE_CASES", 60);
  for (std::uint64_t seed = 0; seed < cases && !HasFailure(); ++seed) {
    const PopulationCase drawn(seed, static_cast<int>(3 + seed % 5));
    SCOPED_TRACE(fmt::format("{} members\n{}", drawn.instance.network().size(), drawn.text));
    try {
      for (int i = 0; i < std::ssize(drawn.protocol->measures); ++i)
        compare_on_counts(drawn, i, made);
    } catch (const sampling::Unsupported& refusal) {
      EXPECT_STREQ(refusal.what(), "no counts were found that meet `initial`");
      Context context({.threads = 1});
      EXPECT_THROW(verify(drawn.instance, {.daemon = drawn.instance.daemon()}, context), Error);
    }
  }
  for (const char* name : {"time", "chance", "soon", "then", "used", "most"})
    EXPECT_GE(made[name], cases / 15) << name;
}

}  // namespace
}  // namespace settle::reference
