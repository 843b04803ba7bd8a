// Synthesis against trying every filling, on generated problems with small holes. Each filling is
// written out as a definition and checked as an ordinary protocol.
#include "checker/synthesis/synthesis.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>

#include "checker/synthesis/renamings.h"
#include "checker/synthesis/rules.h"
#include "checker/verify.h"
#include "core/base/random.h"
#include "core/language/load.h"
#include "core/semantics/evaluate.h"
#include "core/topology/read_graph.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

using synthesis::Filling;

// It has one hole H, with two arguments.
struct ProblemWithAHole {
  std::string text;            // without the hole
  std::array<int, 3> sizes{};  // of the arguments and of the result
  std::vector<std::string> graphs;
  std::vector<std::string> features;

  std::string with_hole() const {
    return fmt::format("{}hole H(a: 0..{}, b: 0..{}): 0..{}\n", text, sizes[0] - 1, sizes[1] - 1,
                       sizes[2] - 1);
  }

  std::string with_table(const Filling& filling) const {
    std::string table;
    for (const std::int64_t digit : filling)
      table += fmt::format("{}{}", table.empty() ? "" : ", ", digit);
    return fmt::format("{}def H(a, b) = [{}][if a < {} and b < {} then a * {} + b else -1]\n", text,
                       table, sizes[0], sizes[1], sizes[1]);
  }

  std::vector<synthesis::Goal> goals(const std::string& source) const {
    const auto protocol = load_protocol({"drawn.stab", source}, {}, {.allows_holes = true});
    std::vector<synthesis::Goal> all;
    all.reserve(graphs.size());
    for (const std::string& graph : graphs) {
      Request request{.daemon = protocol->daemon};
      for (int i = 0; i < std::ssize(protocol->claims); ++i) request.claims.push_back(i);
      all.push_back({Instance(protocol, Network(read_graph(graph))), request});
    }
    return all;
  }
};

class ProblemGenerator {
 public:
  explicit ProblemGenerator(std::uint64_t seed) : random_(seed) {}

  ProblemWithAHole run() && {
    problem_.sizes =
        random_.one_of<std::array<int, 3>>({{2, 2, 2}, {2, 2, 2}, {2, 2, 3}, {3, 2, 2}, {3, 1, 3}});
    const int values = std::max(problem_.sizes[0], problem_.sizes[2]);
    line(fmt::format("protocol drawn\nvar x: 0..{}", values - 1));
    line(fmt::format("def Of(u, v) = H({}, {})", argument("u", 0, values),
                     argument("v", 1, values)));
    const std::string model =
        feature({"one rule", "one rule", "two rules", "coins", "an environment", "a population",
                 "a population", "faults", "a channel"});
    add_rules(model);
    add_daemon(model);
    if (random_.chance(0.3))
      line("initial: " + pick({"root.x == 0", "forall q in V: q.x == 0", "not terminal",
                               "exists q in V: q.x != root.x"}));
    line("property claim: " + claim(model == "coins"));
    if (random_.chance(0.3)) line("property other: " + claim(model == "coins"));
    return std::move(problem_);
  }

 private:
  std::string pick(std::initializer_list<const char*> texts) { return random_.one_of(texts); }
  std::string feature(std::initializer_list<const char*> names) {
    return problem_.features.emplace_back(pick(names));
  }
  void line(const std::string& text) { problem_.text += text + '\n'; }

  // Now and then it may be outside its type, which is an error.
  std::string argument(const char* name, int position, int values) {
    const int size = problem_.sizes[position];
    if (size == 1) return "0";
    return size == values || random_.chance(0.15) ? name : fmt::format("{} mod {}", name, size);
  }

  void add_rules(const std::string& model) {
    problem_.graphs = {"ring:2", "ring:3"};
    const std::string move = "p.x != Of(p.x, pred(p).x) -> p.x := Of(p.x, pred(p).x)";
    if (model == "a population") {
      problem_.graphs = {"complete:2", "complete:3"};
      line("interaction Meet(a, b): b.x != Of(a.x, b.x) -> b.x := Of(a.x, b.x)");
    } else if (model == "coins") {
      line("action A: p.x != Of(p.x, pred(p).x) -> " +
           pick({"p.x := random {p.x, Of(p.x, pred(p).x)}",
                 "with probability 1/2 { p.x := pred(p).x } else { p.x := 0 }"}));
    } else if (model == "a channel") {
      problem_.graphs = {"ring:2"};
      line("channel c: 0..1 capacity 1 " + pick({"drops", "blocks"}));
      line("action A: p.x != Of(p.x, 0) -> p.x := Of(p.x, 0); send p.x mod 2 on c to succ(p)");
      line("action B: receive v on c from pred(p) -> p.x := Of(p.x, v)");
    } else {
      line("action A: " +
           (random_.chance(0.6)
                ? move
                : pick({"Of(p.x, succ(p).x) == 1 -> p.x := pred(p).x",
                        "p.x == pred(p).x -> p.x := any {0, Of(p.x, succ(p).x)}",
                        "p.x != succ(p).x -> p.x := Of(Of(p.x, pred(p).x), succ(p).x)"})));
    }
    if (model == "two rules")
      line("action B: p == root and p.x == pred(p).x -> p.x := Of(succ(p).x, p.x)");
    if (model == "an environment")
      line(pick({"environment", "fair environment"}) +
           " E: p == root and p.x != Of(0, p.x) -> p.x := 1");
    if (model == "faults") {
      const std::string kind = feature({"crash", "byzantine", "byzantine-broadcast"});
      line(fmt::format("faults {}:1", kind));
    }
  }

  void add_daemon(const std::string& model) {
    const std::string kind =
        model == "a population"
            ? "central"
            : feature({"central", "distributed", "locally central", "synchronous"});
    std::string fairness = feature({"unfair", "weak", "strong", "weak by action",
                                    "strong by action", "globally fair", "bound 1"});
    if (model == "a population" && random_.chance(0.6))
      problem_.features.back() = fairness = "globally fair";
    if (fairness == "globally fair" && (model == "an environment" || model == "faults"))
      problem_.features.back() = fairness = "weak";
    line(fmt::format("daemon {} {}", kind, fairness));
  }

  // Most populations get only conditions that tell no member from another.
  std::string condition() {
    if (problem_.features[0] == "a population" && random_.chance(0.9)) {
      return "(" +
             pick({"forall q, r in V: q.x == r.x", "terminal", "exists q in V: q.x == 1",
                   "count(q in V: q.x == 0) == 1"}) +
             ")";
    }
    return "(" +
           pick({"forall q in V: q.x == root.x", "count(q in V: enabled(q)) == 1", "terminal",
                 "root.x == 0", "exists q in V: q.x == 1", "root.x != succ(root).x",
                 "enabled(root)", "Of(root.x, root.x) == root.x", "count(q in V: q.x == 0) <= 1"}) +
           ")";
  }

  std::string claim(bool has_coins) {
    const std::map<std::string, const char*> forms{
        {"always", "always {0} or {1}"},
        {"closed", "closed {0}"},
        {"unless", "{0} unless {1}"},
        {"every step", "forall w in V: every step moved(w) implies next({0}) or {1}"},
        {"eventually", "eventually {0}"},
        {"always eventually", "always eventually {0}"},
        {"eventually always", "eventually always {0}"},
        {"leadsto", "{0} leadsto {1}"},
        {"a wait for a step", "forall w in V: always eventually moved(w)"},
        {"within steps", "eventually {0} within 2 steps"},
        {"within moves", "{0} leadsto {1} within n moves"},
        {"within rounds", "eventually {0} within 1 rounds"},
        {"possibly", "possibly {0}"},
        {"witness", "witness {0} and not {1}"},
        {"a nested claim", "always {0} implies (possibly {1})"},
        {"from", "from {0}: eventually {1}"},
        {"without environment", "without environment: eventually {0}"}};
    const auto& [name, form] = *std::next(forms.begin(), random_.below(std::ssize(forms)));
    const std::string first = condition();
    if (has_coins && random_.chance(0.4)) {
      problem_.features.emplace_back("almost surely");
      return "almost surely eventually " + first;
    }
    problem_.features.push_back(name);
    return fmt::format(fmt::runtime(form), first, condition());
  }

  Random random_;
  ProblemWithAHole problem_;
};

bool is_correct(const ProblemWithAHole& problem, const std::string& source, Context& context) {
  try {
    return std::ranges::all_of(problem.goals(source), [&](const synthesis::Goal& goal) {
      return std::ranges::all_of(
          verify(goal.instance, goal.request, context).claims,
          [](const ClaimResult& result) { return result.verdict == Verdict::holds; });
    });
  } catch (const Error&) {
    return false;
  }
}

std::set<Filling> by_trying_each(const ProblemWithAHole& problem, Context& context) {
  std::set<Filling> solutions;
  Filling filling(static_cast<std::size_t>(problem.sizes[0]) * problem.sizes[1]);
  const auto advance = [&](std::int64_t& digit) {
    return (digit = (digit + 1) % problem.sizes[2]) != 0;
  };
  do {
    if (is_correct(problem, problem.with_table(filling), context)) solutions.insert(filling);
  } while (std::ranges::any_of(filling, advance));
  return solutions;
}

void compare_synthesis(const ProblemWithAHole& problem, std::map<std::string, int>& tally) {
  Context context({.threads = 1});
  const auto goals = [&] { return problem.goals(problem.with_hole()); };
  const std::vector<synthesis::Goal> own = goals();
  const std::set<Filling> right = by_trying_each(problem, context);
  synthesis::Findings all;
  try {
    all = synthesis::synthesize({goals, 1000}, context);
  } catch (const Error& error) {
    EXPECT_TRUE(right.empty()) << error.what();
    ++tally["an error under every filling"];
    return;
  }
  ASSERT_TRUE(all.is_complete);
  const synthesis::Holes holes(own.front().instance);
  const std::vector<synthesis::Renaming> renamings = renamings_of(own, holes, 1000);
  std::set<Filling> found;
  for (const Filling& solution : all.solutions) {
    EXPECT_TRUE(found.insert(solution).second) << "it is a renaming of another";
    for (const auto& [targets, digits] : renamings) {
      Filling image = solution;
      for (std::size_t i = 0; i < solution.size(); ++i) image[targets[i]] = digits[i][solution[i]];
      found.insert(image);
    }
  }
  ASSERT_EQ(found, right);

  const synthesis::Findings one = synthesis::synthesize({goals}, context);
  ASSERT_EQ(one.solutions.size(), right.empty() ? 0 : 1);
  if (!right.empty()) {
    const std::string definition =
        definition_of(own.front().instance, holes.all[0], one.solutions[0]);
    EXPECT_TRUE(right.contains(one.solutions[0]));
    EXPECT_TRUE(is_correct(problem, problem.text + definition, context)) << definition;
  }
  ++tally[right.empty() ? "none" : "found"];
  tally["renamings"] += renamings.empty() || right.empty() ? 0 : 1;
  tally["candidates with errors"] += all.erroneous > 0 && !right.empty() ? 1 : 0;
  if (right.empty() ||
      std::ssize(right) == std::llround(std::pow(problem.sizes[2], holes.values.size())))
    return;
  for (const std::string& feature : problem.features) ++tally[feature];
}

TEST(Synthesis, FindsJustTheFillingsThatAreCorrect) {
  constexpr std::uint64_t usual_cases = 300;
  const std::uint64_t cases = setting("SETTLE_CASES", usual_cases);
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  std::map<std::string, int> tally;
  for (std::uint64_t seed = first; seed < first + cases && !HasFailure(); ++seed) {
    const ProblemWithAHole problem = ProblemGenerator(seed).run();
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, problem.with_hole()));
    compare_synthesis(problem, tally);
  }
  for (const auto& [what, number] : tally) fmt::print("{:>8} {}\n", number, what);
  if (cases < usual_cases || HasFailure()) return;
  // Each model, daemon, fairness and form of claim has told some fillings from the others.
  constexpr std::size_t kinds = 5 + 7 + 3 + 4 + 7 + 18;
  EXPECT_EQ(std::ranges::count_if(tally, [](const auto& each) { return each.second > 0; }), kinds);
}

// A definition must give each entry its value, whatever the types are.
TEST(Synthesis, WritesAnyTableAsADefinition) {
  const std::string head =
      "protocol p enum Color { Red, Green, Blue } var x: bool action A: false -> skip\n";
  Random random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const auto type = [&] {
      return random.one_of({"bool", "0..2", "0..3", "-1..1", "Color", "Color?", "(bool, 0..1)",
                            "set of 1..2", "{7}"});
    };
    const std::array types{type(), type(), type()};
    const Instance open(load_protocol({"p.stab", head + fmt::format("hole H(a: {}, b: {}): {}",
                                                                    types[0], types[1], types[2])},
                                      {}, {.allows_holes = true}),
                        Network(read_graph("path:2")));
    const synthesis::Holes holes(open);
    const synthesis::NumberedHole& hole = holes.all[0];
    Filling filling;
    for (const std::int64_t values : holes.values)
      filling.push_back(random.chance(0.5) ? 0 : random.below(values));
    const std::string definition = definition_of(open, hole, filling);
    SCOPED_TRACE(definition);
    const Instance done(load_protocol({"p.stab", head + definition}), open.network());
    for (std::int64_t entry = 0; entry < hole.entries(); ++entry) {
      const std::vector<std::int64_t> digits = hole.digits_of(entry);
      EXPECT_EQ(evaluate_constant(
                    done, *done.protocol().definitions[0].body,
                    {hole.arguments[0].value(digits[0]), hole.arguments[1].value(digits[1])}),
                hole.result.value(filling[entry]));
    }
  }
}

}  // namespace
}  // namespace settle::reference
