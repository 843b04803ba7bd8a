// The graph6 format, for one graph and for a family.
#include "core/topology/graph6.h"

#include <bit>

#include "core/topology/families.h"
#include "core/topology/variations.h"
#include "tests/core/graph_support.h"

namespace settle {
namespace {

TEST(Graph6, MatchesTheFormatAndComesBack) {
  EXPECT_EQ(to_graph6(read_graph("0-2,0-4,1-3,3-4")), "DQc");
  EXPECT_EQ(to_graph6(read_graph("path:63")).substr(0, 4), "~??~");
  EXPECT_EQ(from_graph6(":Ccv").label, "0-1,0-2,2-3");
  for (const NetworkPlan& plan : read_family("connected:2..5,ring:61..65")) {
    EXPECT_EQ(from_graph6(to_graph6(plan)).links, Network(plan).plan().links) << plan.label;
  }
}

// A star whose centre is node 0. Each leaf is a 1, which moves on to the next node, and then a 0.
std::string sparse6_star(const std::string& size_text, int size) {
  const auto width = std::bit_width(static_cast<unsigned>(size - 1));
  std::string bits;
  for (int leaf = 1; leaf < size; ++leaf) bits += '1' + std::string(width, '0');
  bits.append((6 - bits.size() % 6) % 6, '1');
  std::string line = ':' + size_text;
  for (std::size_t at = 0; at < bits.size(); at += 6)
    line += static_cast<char>('?' + std::stoi(bits.substr(at, 6), nullptr, 2));
  return line;
}

TEST(Graph6, TheSizeHasEightCharactersFrom258048Nodes) {
  EXPECT_THAT(refusal([] { return from_graph6(":~~????@?"); }),
              testing::HasSubstr("not connected"));
  const LargeNetworks large;
  EXPECT_THAT(refusal([] { return from_graph6(":~~~~~~~~"); }),
              testing::HasSubstr("past the limit"));
  for (const auto& [text, size] : {std::pair("~}~~", 258'047), {"~~???~??", 258'048}}) {
    const NetworkPlan star = from_graph6(sparse6_star(text, size));
    EXPECT_EQ(star.size, size);
    EXPECT_EQ(star.links.back(), Link(0, size - 1));
  }
}

TEST(Family, ReadsGraph6LinesSmallestFirst) {
  const ScratchFile file("f.g6", "C~\nBw\n\nBg\nBo\n");
  const std::vector<NetworkPlan> plans = read_family(file.path());
  ASSERT_EQ(plans.size(), 4);
  EXPECT_EQ(plans[0].label, "0-1,1-2");
  EXPECT_EQ(plans[3].size, 4);
  EXPECT_EQ(without_isomorphic(plans, {}).size(), 3);
  EXPECT_EQ(without_isomorphic(plans, {.root = true}).size(), 4);
}

}  // namespace
}  // namespace settle
