#include "core/topology/random_graphs.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "core/topology/distances.h"
#include "core/topology/families.h"
#include "core/topology/read_graph.h"

namespace settle {
namespace {

std::map<std::vector<Link>, int> frequencies(const std::string& argument, int draws) {
  std::map<std::vector<Link>, int> seen;
  for (int seed = 0; seed < draws; ++seed) ++seen[Network(read_graph(argument, seed)).plan().links];
  return seen;
}

std::string refusal_of_graph(const std::string& argument) {
  try {
    read_graph(argument);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(RandomGraphs, TreesAndConnectedGraphsAreUniform) {
  // There are 16 labelled trees and 38 connected labelled graphs on four nodes.
  for (const auto& [argument, count] : {std::pair("random-tree:4", 16), {"gnp:4+p=0.5", 38}}) {
    const auto seen = frequencies(argument, 200 * count);
    EXPECT_EQ(std::ssize(seen), count);
    for (const auto& [links, times] : seen) EXPECT_NEAR(times, 200, 55) << argument;
  }
}

TEST(RandomGraphs, SmallRegularGraphsAreUniform) {
  // There are 70 labelled cubic graphs on six nodes.
  const auto seen = frequencies("regular:6", 200 * 70);
  EXPECT_EQ(seen.size(), 70U);
  for (const auto& [links, times] : seen) EXPECT_NEAR(times, 200, 55);
}

double mean_triangles(const std::string& argument, int draws) {
  int corners = 0;
  for (int seed = 0; seed < draws; ++seed) {
    const Network network(read_graph(argument, seed));
    for (const auto& [p, q] : network.plan().links) {
      for (const Process r : network.neighbors(p)) corners += network.adjacent(q, r) ? 1 : 0;
    }
  }
  return corners / 3.0 / draws;
}

TEST(RandomGraphs, RegularGraphsHaveTheTrianglesOfUniformOnes) {
  // As the graph grows, their number tends to a Poisson variable with the mean (d - 1)^3 / 6. Each
  // margin is about four standard errors. Degree 3 is drawn by rejection, and 8 with switchings.
  EXPECT_NEAR(mean_triangles("regular:200", 1500), 8.0 / 6, 0.12);
  EXPECT_NEAR(mean_triangles("regular:100+degree=8", 300), 343.0 / 6, 1.7);
}

TEST(RandomGraphs, HaveTheDegreesThatWereAskedFor) {
  for (const int degree : {2, 3, 7, 10, 18, 19}) {
    const Network network(read_graph("regular:20+degree=" + std::to_string(degree)));
    for (Process p = 0; p < 20; ++p) EXPECT_EQ(std::ssize(network.neighbors(p)), degree);
  }
  EXPECT_NEAR(static_cast<double>(read_graph("gnp:1000+degree=10").links.size()), 5000, 250);
  // Two uniform points of the square are within r with the chance pi r^2 - 8/3 r^3 + r^4 / 2.
  EXPECT_NEAR(static_cast<double>(read_graph("disk:1000+radius=0.1").links.size()), 14385, 600);
}

TEST(RandomGraphs, ALabelReadsBackToTheSameGraph) {
  const NetworkPlan plan = read_graph("disk:30+degree=9+root=2", 7);
  EXPECT_EQ(plan.label, "disk:30+degree=9+seed=7+root=2");
  EXPECT_EQ(read_graph(plan.label, 8).links, plan.links);
  EXPECT_NE(read_graph(plan.drawn_from, 8).links, plan.links);
}

TEST(RandomGraphs, BadArgumentsAreRefused) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal_of_graph("gnp:1000+degree=2"), HasSubstr("hardly ever connected"));
  EXPECT_THAT(refusal_of_graph("gnp:10+p=1.5"), HasSubstr("at most 1"));
  EXPECT_THAT(refusal_of_graph("gnp:10+p=nan"), HasSubstr("positive number"));
  EXPECT_THAT(refusal_of_graph("gnp:10+radius=1"), HasSubstr("cannot take"));
  EXPECT_THAT(refusal_of_graph("regular:7"), HasSubstr("no connected graph has 7 nodes"));
  EXPECT_THAT(refusal_of_graph("hypercube:99"), HasSubstr("limit of 1024"));
  const LargeNetworks large;
  EXPECT_THAT(refusal_of_graph("ring:2000000"), HasSubstr("limit of 1048576 nodes"));
  // A population can name this graph, but its links are too many to list.
  EXPECT_THAT([] { Network{read_graph("complete:100000")}; },
              testing::ThrowsMessage<Error>(HasSubstr("links")));
  EXPECT_THAT(refusal_of_graph("gnp:100000+p=0.5"), HasSubstr("links"));
}

TEST(RandomGraphs, FamiliesTakeStridesSettingsAndSeeds) {
  std::vector<std::string> names;
  for (const NetworkPlan& plan : read_family("gnp:4,5+p=1+seed=1..2,ring:10..30/20,hypercube:3", 9))
    names.push_back(plan.label);
  EXPECT_THAT(names,
              testing::ElementsAre("gnp:4+p=1+seed=1", "gnp:4+p=1+seed=2", "gnp:5+p=1+seed=1",
                                   "gnp:5+p=1+seed=2", "hypercube:3", "ring:10", "ring:30"));
}

TEST(RandomGraphs, IdsAndRootsAreUniform) {
  std::map<std::pair<std::vector<std::int64_t>, Process>, int> seen;
  for (int seed = 0; seed < 3600; ++seed) {
    NetworkPlan plan = read_graph("path:3");
    shuffle_ids(plan, seed);
    draw_root(plan, seed);
    ++seen[{plan.ids, plan.root}];
  }
  EXPECT_EQ(seen.size(), 18U);
  for (const auto& [choice, times] : seen) EXPECT_NEAR(times, 200, 55);
}

TEST(Distances, TheDiameterIsTheGreatestDistance) {
  const LargeNetworks large;
  for (const char* argument : {"gnp:200", "regular:300", "disk:200", "random-tree:300", "torus:2x5",
                               "torus:3x350", "grid:3x70", "ring:9", "hypercube:5", "star:9"}) {
    const Network network(read_graph(argument));
    int greatest = 0;
    for (Process p = 0; p < network.size(); ++p) {
      const std::vector<int> distances = distances_from(network.plan().ports, p);
      greatest = std::max(greatest, std::ranges::max(distances));
      EXPECT_EQ(network.distance(p, 1), distances[1]);
    }
    EXPECT_EQ(network.diameter(), greatest) << argument;
  }
}

}  // namespace
}  // namespace settle
