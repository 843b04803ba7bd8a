// Decision diagrams against truth tables.
#include "core/model/diagram_table.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace settle {
namespace {

class DiagramTables : public testing::Test {
 protected:
  using Truth = std::vector<bool>;  // by the index of the digits, with level 0 most significant
  static constexpr std::size_t members = std::size_t{3} * 1 * 5 * 2 * 4;

  Diagram diagram_of(const Truth& truth, int level = 0, std::size_t index = 0) {
    if (level == table_.levels()) return truth[index] ? 1 : 0;
    return table_.branch(level, [&](std::size_t digit) {
      return diagram_of(truth, level + 1, index * table_.width(level) + digit);
    });
  }

  // Long runs of equal values make diagrams that skip levels and share nodes.
  Truth random_truth() {
    const std::size_t run = 1 << random_() % 4;
    Truth truth;
    while (truth.size() < members) truth.insert(truth.end(), run, random_() % 2 == 0);
    return truth;
  }

  template <class Combine>
  static Truth combined(const Truth& a, const Truth& b, const Combine& combine) {
    Truth result(members);
    for (std::size_t i = 0; i < members; ++i) result[i] = combine(a[i], b[i]);
    return result;
  }

  DiagramTable table_{{3, 1, 5, 2, 4}, [] {}};
  std::mt19937 random_{1};
};

TEST_F(DiagramTables, OperationsAgreeWithTruthTablesAcrossCollections) {
  for (int trial = 0; trial < 300; ++trial) {
    const Truth a = random_truth();
    const Truth b = random_truth();
    std::vector<Diagram> kept{diagram_of(a), table_.leaf(-7), diagram_of(b)};
    if (trial % 3 == 0) table_.keep_only(kept);
    EXPECT_EQ(table_.value(kept[1]), -7);
    EXPECT_EQ(table_.leaf(-7), kept[1]);
    EXPECT_EQ(table_.both(kept[0], kept[2]), diagram_of(combined(a, b, std::logical_and())));
    EXPECT_EQ(table_.either(kept[0], kept[2]), diagram_of(combined(a, b, std::logical_or())));
    EXPECT_EQ(table_.without(kept[0], kept[2]), diagram_of(combined(a, b, std::greater())));

    Truth projected(members);
    for (std::size_t i = 0; i < members; ++i) projected[i] = a[i & ~4U] || a[i | 4U];
    EXPECT_EQ(table_.exists({false, false, false, true}, kept[0]), diagram_of(projected));
  }
}

TEST_F(DiagramTables, ACollectionDropsWhatNoRootHas) {
  std::vector<Diagram> kept{diagram_of(random_truth())};
  const std::size_t needed = table_.words();
  for (int i = 0; i < 50; ++i) diagram_of(random_truth());
  ASSERT_GT(table_.words(), needed);
  table_.keep_only(kept);
  EXPECT_EQ(table_.words(), needed);
}

TEST_F(DiagramTables, AnOperationThatRunsOutOfEffortLeavesTheTableSound) {
  int stopped = 0;
  for (std::uint64_t effort = 0; effort < 200; ++effort) {
    const Truth a = random_truth();
    const Truth b = random_truth();
    const Diagram x = diagram_of(a);
    const Diagram y = diagram_of(b);
    table_.allow(effort);
    try {
      table_.either(x, y);
    } catch (const DiagramTable::TooLarge&) {
      ++stopped;
    }
    table_.allow(DiagramTable::any_effort);
    EXPECT_EQ(table_.either(x, y), diagram_of(combined(a, b, std::logical_or())));
  }
  EXPECT_GT(stopped, 20);
}

}  // namespace
}  // namespace settle
