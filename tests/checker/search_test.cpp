// The searches, on graphs that are given edge by edge.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <mutex>
#include <random>
#include <set>

#include "checker/exhaustion/chance/enclosure.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/monitor/monitor.h"
#include "checker/exhaustion/search/lasso.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/space/key_store.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/error.h"
#include "core/semantics/schedule.h"

namespace settle::engine {
namespace {

struct Arc {
  Node target = 0;
  std::uint64_t moved = 1;
  double probability = 1;
  bool first = true;
};

using Arcs = std::vector<Arc>;

// A constraint is enabled where it moves on some arc.
Graph graph_of(Node size, const std::function<Arcs(Node)>& arcs_of) {
  struct Buffers {
    std::vector<Node> target;
    std::vector<MarkSet> moved;
    std::vector<double> probability;
    std::array<bool, 64> first{};
    Steps steps;
  };
  return {size, MarkSet::of_bits(0b111), [arcs_of](Coins coins) -> Expander {
            return [arcs_of, coins, own = std::make_shared<Buffers>()](Node node) -> Steps& {
              *own = {};
              for (const Arc& arc : arcs_of(node)) {
                own->first.at(own->target.size()) = arc.first;
                own->target.push_back(arc.target);
                own->moved.push_back(MarkSet::of_bits(arc.moved));
                own->probability.push_back(arc.probability);
                own->steps.enabled |= own->moved.back();
              }
              own->steps = {own->steps.enabled,
                            own->target.size(),
                            own->target.data(),
                            own->moved.data(),
                            coins == Coins::random ? own->first.data() : nullptr,
                            own->probability.data()};
              return own->steps;
            };
          }};
}

Graph graph_of(const std::vector<Arcs>& arcs) {
  return graph_of(arcs.size(), [arcs](Node node) { return arcs[node]; });
}

// Mostly short arcs, so that components of many sizes arise.
Graph random_graph(Node size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Arcs> arcs(size);
  for (Node node = 0; node < size; ++node) {
    for (auto count = random() % 4; count > 0; --count) {
      arcs[node].push_back({std::min(size - 1, std::max<Node>(node + random() % 90, 40) - 40)});
    }
  }
  return graph_of(arcs);
}

class Threads : public testing::TestWithParam<int> {
 protected:
  Context context_{Resources{.threads = GetParam()}};
};

INSTANTIATE_TEST_SUITE_P(Search, Threads, testing::Values(1, 4));

TEST_P(Threads, ComponentsAreTheClassesOfMutualReach) {
  constexpr Node size = 300;
  const Tuning shares_short_cycles{.long_cycle = 2};
  for (unsigned seed = 0; seed < 8; ++seed) {
    context_.tuning = seed % 2 == 0 ? nullptr : &shares_short_cycles;
    const Graph graph = random_graph(size, seed);
    std::vector<NodeSet> reaches;
    reaches.reserve(size);
    for (Node node = 0; node < size; ++node)
      reaches.push_back(reach(graph, NodeSet::only(node, size), context_));
    std::set<std::set<Node>> expected;
    for (Node node = 0; node < size; ++node) {
      std::set<Node> mutual;
      reaches[node].for_each([&](Node other) {
        if (reaches[other].test(node)) mutual.insert(other);
      });
      expected.insert(mutual);
    }

    std::mutex mutex;
    std::set<std::set<Node>> found;
    NodeSet open = NodeSet::all(size);
    NodeSet visited(size);
    const auto visit = [&](const Component& component) {
      const std::scoped_lock lock(mutex);
      found.emplace(component.nodes.begin(), component.nodes.end());
      for (const Node node : component.nodes) visited.set(node);
      EXPECT_TRUE((reaches[component.nodes.front()] - visited).empty()) << "seed " << seed;
      return true;
    };
    EXPECT_TRUE(search_components(graph, NodeSet::all(size), open,
                                  {.visit_all = true, .visit = visit}, context_));
    EXPECT_EQ(found, expected) << "seed " << seed;
    EXPECT_TRUE(open.empty());
  }
  EXPECT_GT(context_.counts.giant_components, 0);
}

// Two tori, of which the first leads to the second. Each has an edge with a mark of its own, and
// the mark 0b1000 is only on the edges between them.
TEST_P(Threads, AGiantComponentHasJustTheMarksOfItsInnerEdges) {
  constexpr Node side = 60;
  constexpr Node torus = side * side;
  const Graph graph = graph_of(2 * torus, [](Node node) {
    const Node first = node / torus * torus;
    Arcs arcs{{first + (node + side) % torus, node == torus / 2 + 7 ? 0b101U : 0b001U},
              {node / side * side + (node + 1) % side, node == torus + 99 ? 0b10010U : 0b010U}};
    if (node < torus && node % 5 == 0) arcs.push_back({node + torus, 0b1000});
    return arcs;
  });
  const Tuning tuning{.long_cycle = side / 2};
  context_.tuning = &tuning;
  std::vector<std::pair<Node, MarkSet>> found;
  NodeSet open = NodeSet::all(graph.size);
  const auto visit = [&](const Component& component) {
    found.emplace_back(component.nodes.size(), component.summary.moved);
    return true;
  };
  search_components(graph, NodeSet::only(1, graph.size), open, {.visit = visit}, context_);
  EXPECT_THAT(found, testing::ElementsAre(testing::Pair(torus, MarkSet::of_bits(0b10011)),
                                          testing::Pair(torus, MarkSet::of_bits(0b111))));
  EXPECT_GT(context_.counts.giant_components, 0);
}

TEST_P(Threads, TheSearchForOneEdgeStopsAtTheFirst) {
  constexpr Node size = 1000;
  std::atomic<int> expanded = 0;
  const Graph graph = graph_of(size, [&](Node /*node*/) {
    ++expanded;
    return Arcs{Arc{0}};
  });
  const NodeSet all = NodeSet::all(size);
  EXPECT_FALSE(
      with_edge_into(graph, all, NodeSet::only(0, size), context_, Seek::at_least_one).empty());
  EXPECT_LE(expanded.load(), GetParam());
  EXPECT_TRUE(
      with_edge_into(graph, all, NodeSet::only(1, size), context_, Seek::at_least_one).empty());
}

// Deep enough that frames drop edges and make them again. Each node of a ring has a leaf of its
// own, which only a dropped edge leads to.
TEST_P(Threads, ADeepComponentLosesNoEdge) {
  constexpr Node size = 30'000;
  const Graph graph = graph_of(2 * size, [](Node node) {
    if (node >= size) return Arcs{{0, 0b100}};
    Arcs arcs;
    for (Node ahead = 24; ahead > 0; --ahead)
      arcs.push_back({ahead == 12 ? size + node : (node + ahead) % size});
    return arcs;
  });
  std::vector<std::pair<Node, MarkSet>> found;
  NodeSet open = NodeSet::all(graph.size);
  const auto visit = [&](const Component& component) {
    found.emplace_back(component.nodes.size(), component.summary.moved);
    return true;
  };
  search_components(graph, NodeSet::all(graph.size), open, {.visit = visit}, context_);
  EXPECT_THAT(found, testing::ElementsAre(testing::Pair(2 * size, MarkSet::of_bits(0b101))));
}

TEST_P(Threads, TheShortestWalkTakesTheLeastNodes) {
  const Graph graph = graph_of({{{2}, {1}}, {{4}}, {{4}, {3}}, {{5}}, {{5}}, {}});
  const Walk walk =
      shortest_walk(graph, NodeSet::only(0, 6), NodeSet::only(4, 6), context_).value();
  EXPECT_THAT((std::vector{walk.at(0), walk.at(1), walk.last()}), testing::ElementsAre(0, 1, 4));
  EXPECT_EQ(walk.edges.size(), 2);
  EXPECT_FALSE(shortest_walk(graph, NodeSet::only(3, 6), NodeSet::only(4, 6), context_));
}

TEST_P(Threads, TheStoreNumbersItsKeysWhateverTheirOrder) {
  for (const int words : {1, 3}) {
    const auto successors = [&](const std::uint64_t* key, KeyStore::Keys& out, int /*worker*/) {
      for (const std::uint64_t next : {(2 * key[0]) % 5003, (key[0] + 1) % 5003})
        out.insert(out.end(), words, next);
    };
    KeyStore one(words);
    KeyStore other(words);
    ASSERT_TRUE(one.explore(KeyStore::Keys(words, 0), successors, context_));
    ASSERT_TRUE(other.explore(KeyStore::Keys(words, 4000), successors, context_));
    EXPECT_EQ(one.nodes().count(), 5003);
    one.nodes().for_each([&](Node node) {
      KeyStore::Keys key(words);
      one.key_of(node, key.data());
      Node there = 0;
      other.find(key, &there);
      EXPECT_EQ(there, node);
    });
    EXPECT_FALSE(KeyStore(words).explore(KeyStore::Keys(words, 0), successors, context_, 5002));
  }
}

Acceptance two_programs(Fairness fairness) {
  const MarkSet both = MarkSet::of_bits(0b11);
  return {.rule = Acceptance::Rule::fair,
          .programs = both,
          .unfair = fairness == Fairness::unfair ? both : MarkSet(),
          .strong = fairness == Fairness::strong ? both : MarkSet()};
}

TEST(Fairness, AMoveThatLeavesTheCycleDoesNotCount) {
  Context context;
  const Graph graph = graph_of({{{1, 0b01}, {2, 0b10}}, {{0, 0b01}, {2, 0b10}}, {{2}}});
  const NodeSet region = ~NodeSet::only(2, 3);
  EXPECT_TRUE(has_accepted_run(graph, region, region, two_programs(Fairness::unfair), context));
  EXPECT_FALSE(has_accepted_run(graph, region, region, two_programs(Fairness::weak), context));
}

TEST(Fairness, AStronglyFairLoopServesWhomeverItEnables) {
  Context context;
  const Graph graph = graph_of({{{1, 0b01}, {2, 0b10}}, {{0, 0b01}}, {{3, 0b01}}, {{0, 0b01}}});
  const auto length = [&](Fairness fairness) {
    return accepted_loop(graph, NodeSet::all(4), 0, two_programs(fairness), context).edges.size();
  };
  EXPECT_EQ(length(Fairness::unfair), 2);
  EXPECT_EQ(length(Fairness::strong), 3);
}

TEST(Fairness, ACoinThatMayLeaveIsNoWayToStay) {
  Context context;
  const Graph graph = graph_of({{{1}}, {{0, 1, 0.5}, {2, 1, 0.5, false}}, {{2}}});
  const NodeSet region = ~NodeSet::only(2, 3);
  EXPECT_TRUE(has_accepted_run(graph, region, region, {.coins = Coins::adversarial}, context));
  EXPECT_FALSE(has_accepted_run(graph, region, region, {.coins = Coins::random}, context));
}

TEST(Longest, CountsStepsMovesAndRounds) {
  Context context;
  // Program 1 waits through the first two steps, so they and the third are one round.
  const Graph graph = graph_of(
      {{{1, 0b001}, {4, 0b010}}, {{2, 0b101}, {4, 0b010}}, {{3, 0b010}}, {{4, 0b001}}, {}});
  const NodeSet region = ~NodeSet::only(4, 5);
  for (const auto& [unit, time] :
       {std::pair(Unit::steps, 4), {Unit::moves, 5}, {Unit::rounds, 2}}) {
    const LongestTimes times(graph, region, region, {unit}, {}, context);
    EXPECT_EQ(times.from(0), time);
    EXPECT_EQ(times.walk(0, [](Node node) { return node == 4; }).edges.size(), 4);
  }
}

TEST(Longest, CountsPastEachByteOfATime) {
  constexpr Node last = 70'000;
  Context context({.threads = 1});
  const Graph line =
      graph_of(last + 1, [](Node node) { return Arcs{Arc{std::min(node + 1, Node{last})}}; });
  const NodeSet region = ~NodeSet::only(last, line.size);
  for (const Unit unit : {Unit::steps, Unit::rounds}) {
    const LongestTimes times(line, region, region, {unit}, {}, context);
    for (const Node time : {0, 1, 255, 256, 257, 65'535, 65'536, 70'000})
      EXPECT_EQ(times.from(last - time), time);
  }
}

TEST(SetLists, GiveEachListOneNumberAndTheListBack) {
  Context context({.threads = 1});
  SetLists lists(context);
  std::vector<std::pair<std::vector<MarkSet>, SetLists::Number>> stored;
  for (std::uint64_t i = 0; i < 700; ++i) {
    std::vector<MarkSet> list(1 + i % 7 * (i % 100), MarkSet::of_bits(i << i % 40));
    stored.emplace_back(list, lists.number_of(list, 0));
  }
  for (const auto& [list, number] : stored) {
    MarkSet lone;
    EXPECT_TRUE(std::ranges::equal(lists.list_of(number, lone), list));
    EXPECT_EQ(lists.number_of(list, 0), number);
  }
}

// The expected steps from the first node to the last, or with a horizon the chance of getting
// there.
Amount from_first_to_last(const Graph& graph, std::optional<int> horizon = {}, Tuning tuning = {}) {
  Context context;
  context.tuning = &tuning;
  const NodeSet last = NodeSet::only(graph.size - 1, graph.size);
  const ChanceRules rules{.programs = graph.programs, .goal = horizon ? &last : nullptr};
  const StartValues starts{Optimum::greatest, NodeSet::only(0, graph.size)};
  return (horizon
              ? enclose_within(graph, ~last, rules, Optimum::least, starts, *horizon, 1e-6, context)
              : enclose_value(graph, ~last, rules, Optimum::greatest, starts, 1e-6, context))
      .amount;
}

// To toss `heads` heads in a row takes 2^(heads+1) - 2 tosses. Plain iteration that stops when
// little changes is far off here.
Graph run_of_heads(Node heads) {
  return graph_of(heads + 1, [heads](Node node) {
    return node == heads ? Arcs{} : Arcs{{node + 1, 1, 0.5}, {0, 1, 0.5, false}};
  });
}

void expect_enclosed(const Amount& found, double exact) {
  EXPECT_LE(found.low, exact);
  EXPECT_GE(found.high, exact);
  EXPECT_LE(found.high - found.low, 1e-6 * exact);
}

TEST(Bellman, EnclosesASlowChain) {
  for (const int heads : {1, 5, 14, 20, 70, 900})
    expect_enclosed(from_first_to_last(run_of_heads(heads)), std::ldexp(2, heads) - 2);
}

TEST(Bellman, EnclosesByIterationAlone) {
  expect_enclosed(from_first_to_last(run_of_heads(14), {}, {.eliminates = false}), 32766);
}

// A walk that is reflected at 0 takes m(m+1) steps to reach m.
TEST(Bellman, SolvesAChainThatIterationWouldNot) {
  constexpr Node m = 5000;
  const Graph walk = graph_of(m + 1, [](Node node) {
    return node == m ? Arcs{}
                     : Arcs{{node + 1, 1, 0.5}, {std::max<Node>(node, 1) - 1, 1, 0.5, false}};
  });
  expect_enclosed(from_first_to_last(walk), m * (m + 1));
}

TEST(Bellman, GivesALowerBoundPastTheGreatestDouble) {
  const Amount found = from_first_to_last(run_of_heads(1050));
  EXPECT_TRUE(found.partial);
  EXPECT_EQ(found.low, std::numeric_limits<double>::max());
}

TEST(Bellman, FindsTheLeastProbabilityWithinSomeSteps) {
  for (const auto& [steps, chance] : {std::pair(1, 0.0), {2, 0.25}, {3, 0.375}})
    expect_enclosed(from_first_to_last(run_of_heads(2), steps), chance);
}

TEST(MarkSets, AgreeWithPlainSetsOnBothSidesOfOneWord) {
  MarkPool pool;
  std::mt19937 random(1);
  const auto draw = [&] {
    std::set<int> plain;
    const unsigned end = random() % 2 == 0 ? 64 : 200;
    for (auto count = random() % 6; count > 0; --count)
      plain.insert(static_cast<int>(end - 1 - random() % 4 * (end / 4)));
    return plain;
  };
  const auto marks_of = [&](const std::set<int>& plain) {
    MarkSet marks;
    for (const int mark : plain) marks |= pool.only(mark);
    return marks;
  };
  for (int trial = 0; trial < 500; ++trial) {
    const std::set<int> a = draw();
    const std::set<int> b = draw();
    std::set<int> both;
    std::set<int> only_a;
    for (const int mark : a) (b.contains(mark) ? both : only_a).insert(mark);
    EXPECT_EQ(marks_of(a).count(), a.size());
    EXPECT_EQ(marks_of(a) & marks_of(b), marks_of(both));
    EXPECT_EQ(marks_of(a) - marks_of(b), marks_of(only_a));
    EXPECT_EQ((marks_of(a) | marks_of(b)).count(), b.size() + only_a.size());
    EXPECT_EQ(marks_of(a) < marks_of(b),
              std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend()));
  }
}

// The engine's counters against those of the plain evaluator, in one word and in several.
TEST(Monitors, TheBoundCountsAsItsDefinitionDoes) {
  for (const int programs : {5, 64, 70, 130}) {
    MarkPool pool;
    std::mt19937 random(programs);
    const auto some = [&](const Constraints& among, unsigned percent) {
      Constraints chosen;
      std::copy_if(among.begin(), among.end(), std::inserter(chosen, chosen.end()),
                   [&](const Constraint& /*program*/) { return random() % 100 < percent; });
      return chosen;
    };
    const auto marks_of = [&](const Constraints& constraints) {
      MarkSet marks;
      for (const Constraint& constraint : constraints) marks |= pool.only(constraint.process);
      return marks;
    };
    Constraints few;
    for (const int p : {0, 1, programs / 2, programs - 2, programs - 1})
      few.insert({p, any_program_action});
    const Monitor monitor = bound_monitor(programs, 2);
    std::vector<std::uint64_t> state(monitor.words());
    std::vector<std::uint64_t> next = state;
    std::vector<std::uint64_t> kept = state;
    BoundCounters plain;
    Constraints enabled = few;
    int refused = 0;
    for (int step = 0; step < 300; ++step) {
      const Constraints moved = some(enabled, 40);
      const bool allowed =
          monitor.advance(state.data(), marks_of(enabled), marks_of(moved), next.data());
      ASSERT_EQ(allowed, !plain.objection(2, moved)) << programs;
      if (!allowed) {
        ++refused;
        continue;
      }
      const Constraints before = std::exchange(enabled, some(few, 90));
      plain = plain.after(2, before, moved, enabled);
      monitor.keeps(marks_of(enabled), kept.data());
      for (std::size_t i = 0; i < state.size(); ++i) state[i] = next[i] & kept[i];
    }
    EXPECT_GT(refused, 10);
  }
}

TEST(NodeSets, ThreadsShareTheOperationsOnLargeOnes) {
  const Context context({.threads = 3});
  constexpr Node run = Node{1} << 24;
  const NodeSet all = NodeSet::all(2 * run + 5, &context);
  NodeSet few(all.size());
  for (const Node node : {Node{0}, run - 1, run, 2 * run + 4}) few.set(node);
  const NodeSet others = all - few;
  EXPECT_EQ(others.count(), 2 * run + 1);
  EXPECT_EQ(~others, few);
  EXPECT_EQ(NodeSet(others) | few, all);
  EXPECT_EQ(all & few, few);
  EXPECT_FALSE(others.intersects(few));
  EXPECT_TRUE(others.is_subset_of(all));
  EXPECT_FALSE(all.is_subset_of(others | NodeSet::only(run, all.size())));
}

TEST(NodeSets, RepeatCopiesBitsAcrossWords) {
  NodeSet set(500);
  for (const Node node : {3, 60, 61, 130}) set.set(node);
  set.repeat(201, 128, 3);
  std::vector<Node> members;
  set.for_each([&](Node node) { members.push_back(node); });
  EXPECT_THAT(members, testing::ElementsAre(3, 60, 61, 130, 201, 258, 259, 328));
}

}  // namespace
}  // namespace settle::engine
