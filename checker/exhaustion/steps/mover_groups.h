// The sets of movers that serialization has to keep in one configuration.
//
// If no mover of a step disturbs a later one, the step equals a sequence of single moves. In
// general the movers can go one strongly connected group after another, in the graph of who
// disturbs whom. So only the steps of such groups are needed. Keeping a few more does no harm.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace settle::engine {

using MoverSet = std::uint64_t;  // a bit for each enabled actor, in their order

// For each enabled actor, the others whose moves may not be possible after one of its own.
struct InterferenceGraph {
  static constexpr std::size_t most_movers = 64;

  // Keeps only the movers that are reachable from a cycle and can reach one, and returns them.
  MoverSet trim();

  std::size_t count = 0;
  std::array<MoverSet, most_movers> of;
};

struct MoverGroups {
  // A group that is an earlier one with one more mover.
  struct Extension {
    std::uint16_t earlier = 0;  // a single mover, or else most_movers + an earlier extension
    std::uint16_t added = 0;
  };

  // Whether taking them all costs less than asking the tables which of them are needed.
  bool are_few(std::size_t movers) const {
    return dense.empty() && extensions.size() <= 5 * movers;
  }

  std::vector<Extension> extensions;
  std::vector<MoverSet> cycles;  // each is a group, and no part of it is
  std::vector<MoverSet> dense;   // every subset of each is taken
};

// The graph must be trimmed.
void find_groups(const InterferenceGraph& graph, MoverGroups& groups);

// Remembers the groups of the graphs that it has seen last. It is for one thread.
class MoverGroupsCache {
 public:
  // It lasts until the next call.
  const MoverGroups& groups_of(const InterferenceGraph& disturbances);

 private:
  struct Entry {
    std::vector<MoverSet> key;
    MoverGroups groups;
  };

  std::vector<Entry> entries_{16};
  std::size_t misses_ = 0;
};

}  // namespace settle::engine
