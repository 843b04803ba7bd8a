#include "core/topology/families.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "core/topology/automorphisms.h"
#include "core/topology/read_graph.h"
#include "core/topology/variations.h"

namespace settle {
namespace {

using Permutation = std::vector<Process>;

constexpr Aspects all_aspects{true, true, true, true};

std::string labels(const std::string& family) {
  std::string text;
  for (const NetworkPlan& plan : read_family(family))
    text += (text.empty() ? "" : " ") + plan.label;
  return text;
}

std::size_t count_variations(const std::string& family, Aspects read, Aspects varied) {
  std::size_t count = 0;
  for (const NetworkPlan& plan : read_family(family))
    count += variations(plan, read, varied).size();
  return count;
}

Permutation identity(int size) {
  Permutation image(size);
  std::iota(image.begin(), image.end(), 0);
  return image;
}

std::set<Permutation> generated_group(const std::vector<Permutation>& generators, int size) {
  std::vector<Permutation> queue{identity(size)};
  std::set<Permutation> group{queue[0]};
  while (!queue.empty()) {
    const Permutation element = queue.back();
    queue.pop_back();
    for (const Permutation& generator : generators) {
      Permutation product;
      for (const Process p : element) product.push_back(generator[p]);
      if (group.insert(product).second) queue.push_back(product);
    }
  }
  return group;
}

std::set<Permutation> group_by_trial(const Network& network, const std::vector<int>& colors,
                                     bool oriented) {
  std::set<Permutation> group;
  Permutation image = identity(network.size());
  do {
    bool keeps = true;
    for (const auto& [p, q] : network.plan().links) keeps &= network.adjacent(image[p], image[q]);
    for (Process p = 0; p < network.size(); ++p) {
      keeps &= colors[p] == colors[image[p]];
      if (const auto next = network.succ(p); next && oriented)
        keeps &= network.succ(image[p]) == image[*next];
    }
    if (keeps) group.insert(image);
  } while (std::next_permutation(image.begin(), image.end()));
  return group;
}

TEST(Automorphisms, GenerateExactlyTheGroup) {
  for (const NetworkPlan& plan : read_family("connected:2..5,ring:2,6")) {
    const Network network(plan);
    for (const int period : {1, 2, 3}) {
      std::vector<int> colors = identity(plan.size);
      for (int& color : colors) color = -(color % period);
      for (const bool oriented : {false, true}) {
        EXPECT_EQ(generated_group(automorphism_generators(network, colors, oriented), plan.size),
                  group_by_trial(network, colors, oriented))
            << plan.label << " " << period << " " << oriented;
      }
    }
  }
}

// OEIS A001349 and A000055.
TEST(Family, CountsConnectedGraphsAndTrees) {
  EXPECT_EQ(read_family("connected:2..5").size(), 30);
  EXPECT_EQ(read_family("connected:6").size(), 112);
  EXPECT_EQ(read_family("connected:7").size(), 853);
  EXPECT_EQ(read_family("trees:2..7").size(), 24);
  EXPECT_EQ(read_family("trees:10").size(), 106);
}

TEST(Family, ListsTheSmallestFirst) {
  EXPECT_EQ(labels("connected:2..3"), "path:2 path:3 ring:3");
  EXPECT_EQ(labels("ring:5,3..4,star:4,ring:4"), "ring:3 star:4 ring:4 ring:5");
  EXPECT_EQ(labels("grid:1..2x1..2"), "grid:1x2 grid:2x1 grid:2x2");
  EXPECT_EQ(labels("0-1,1-2"), "0-1,1-2");
  EXPECT_EQ(labels("ring:3+ids=2,0,1"), "ring:3+ids=2,0,1");
}

TEST(Family, RefusesWhatIsWrongOrTooLarge) {
  for (const char* family : {"connected:9", "trees:2..17", "ring:5..3", "ring:1..3", "ring:3..",
                             "rings:3..5", "ring:3..99999999999", "complete:2..1024",
                             "grid:2..40x2..40", "ring:3,0-1,1-2", "ring:3,", ""}) {
    EXPECT_THROW(read_family(family), Error) << family;
  }
}

TEST(Variations, AreCountedUpToIsomorphism) {
  const Aspects ids{.ids = true};
  const Aspects root{.root = true};
  const Aspects ports{.ports = true};
  EXPECT_EQ(count_variations("connected:4", ids, ids), 38);  // labelled graphs, OEIS A001187
  EXPECT_EQ(count_variations("connected:5", ids, ids), 728);
  EXPECT_EQ(count_variations("trees:6", root, root), 20);  // rooted trees, OEIS A000081
  EXPECT_EQ(count_variations("connected:4", {true, true}, all_aspects), 4 * 38);
  EXPECT_EQ(count_variations("connected:4", {}, all_aspects), 6);
  EXPECT_EQ(count_variations("connected:4", all_aspects, {}), 6);
  EXPECT_EQ(count_variations("complete:12", ids, ids), 1);
  EXPECT_EQ(count_variations("ring:5", ids, ids), 12);
  EXPECT_EQ(count_variations("ring:5", {.ids = true, .orientation = true}, ids), 24);
  EXPECT_EQ(count_variations("ring:5", {.ids = true, .root = true}, ids), 60);
  EXPECT_EQ(count_variations("ring:5", {.root = true, .orientation = true}, all_aspects), 1);
  EXPECT_EQ(count_variations("path:4", {.root = true, .orientation = true}, {.orientation = true}),
            2);
  EXPECT_EQ(count_variations("star:9", ports, ports), 1);
  EXPECT_EQ(count_variations("ring:3", ports, ports), 2);
  EXPECT_EQ(count_variations("ring:4", ports, ports), 4);
  EXPECT_EQ(count_variations("complete:4", {.ids = true, .ports = true}, ports), 6 * 6 * 6 * 6);
  EXPECT_EQ(count_variations("0-1:2,1-2", root, root), 3);
}

TEST(Variations, AreRefusedPastTheLimit) {
  EXPECT_THROW(variations(read_graph("ring:12"), {.ids = true}, all_aspects), Error);
  EXPECT_THROW(variations(read_graph("complete:6"), {.ports = true}, all_aspects), Error);
  EXPECT_THROW(variations(read_graph("star:500"), {.ids = true}, all_aspects), Error);
}

TEST(Variations, HaveLabelsThatReadBack) {
  for (const char* family : {"connected:2..3,ring:2", "trees:5", "1-2-3+ids=7,30,2+root=3"}) {
    for (const NetworkPlan& plan : read_family(family)) {
      const auto all =
          variations(plan, all_aspects, plan.size > 3 ? Aspects{.root = true} : all_aspects);
      EXPECT_EQ(all.front().label, plan.label);
      for (const NetworkPlan& variation : all) {
        const NetworkPlan back = Network(read_graph(variation.label)).plan();
        const auto fields = [](const NetworkPlan& x) {
          return std::tie(x.links, x.ids, x.root, x.line, x.ports, x.ring_of_two);
        };
        EXPECT_TRUE(fields(back) == fields(variation)) << variation.label;
      }
    }
  }
}

}  // namespace
}  // namespace settle
