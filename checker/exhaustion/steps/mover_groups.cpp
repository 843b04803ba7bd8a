#include "checker/exhaustion/steps/mover_groups.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "checker/exhaustion/tuning.h"
#include "core/base/hash.h"

namespace settle::engine {
namespace {

MoverSet only_mover(int position) { return MoverSet{1} << position; }

// Those that have a path from the mover within the set, and the mover itself.
MoverSet reachable_from(const InterferenceGraph& graph, int mover, MoverSet within) {
  MoverSet seen = only_mover(mover);
  for (MoverSet waiting = seen; waiting != 0;) {
    const MoverSet more = graph.of[std::countr_zero(waiting)] & within & ~seen;
    waiting = (waiting & (waiting - 1)) | more;
    seen |= more;
  }
  return seen;
}

MoverSet component_of(const InterferenceGraph& graph, int mover, MoverSet within) {
  const MoverSet after = reachable_from(graph, mover, within);
  MoverSet component = only_mover(mover);
  for (MoverSet before = 0; std::exchange(before, component) != component;) {
    for (MoverSet rest = after & ~component; rest != 0; rest &= rest - 1) {
      if ((graph.of[std::countr_zero(rest)] & component) != 0) component |= rest & -rest;
    }
  }
  return component;
}

bool is_one_cycle(const InterferenceGraph& graph, MoverSet component) {
  for (MoverSet rest = component; rest != 0; rest &= rest - 1) {
    if (!std::has_single_bit(graph.of[std::countr_zero(rest)] & component)) return false;
  }
  return true;
}

// Lists, once each, the sets that grow from a group by repeatedly adding one of `allowed` that a
// member disturbs. Returns false if there are too many.
bool extend_group(const InterferenceGraph& graph, std::size_t group, MoverSet disturbed,
                  MoverSet allowed, MoverGroups& groups) {
  while ((disturbed & allowed) != 0) {
    if (groups.extensions.size() == tuning::most_mover_groups) return false;
    const int added = std::countr_zero(disturbed & allowed);
    allowed &= ~only_mover(added);
    const std::size_t larger = InterferenceGraph::most_movers + groups.extensions.size();
    groups.extensions.push_back(
        {static_cast<std::uint16_t>(group), static_cast<std::uint16_t>(added)});
    if (!extend_group(graph, larger, disturbed | graph.of[added], allowed, groups)) return false;
  }
  return true;
}

// Each group is grown from its first member.
bool list_groups(const InterferenceGraph& graph, MoverSet component, MoverGroups& groups) {
  for (MoverSet rest = component; rest != 0; rest &= rest - 1) {
    const int first = std::countr_zero(rest);
    const MoverSet part = component_of(graph, first, rest);
    if (std::popcount(part) > 2 && is_one_cycle(graph, part)) {
      groups.cycles.push_back(part);
    } else if (!extend_group(graph, first, graph.of[first], part & ~only_mover(first), groups)) {
      return false;
    }
  }
  return true;
}

}  // namespace

void find_groups(const InterferenceGraph& graph, MoverGroups& groups) {
  groups.extensions.clear();
  groups.cycles.clear();
  groups.dense.clear();
  MoverSet rest = 0;
  for (std::size_t i = 0; i < graph.count; ++i) rest |= graph.of[i];
  while (rest != 0) {
    const MoverSet component = component_of(graph, std::countr_zero(rest), rest);
    rest &= ~component;
    const std::size_t extensions = groups.extensions.size();
    const std::size_t cycles = groups.cycles.size();
    // Subsets are made several times faster than groups.
    const int size = std::popcount(component);
    if (list_groups(graph, component, groups) &&
        (size < 5 || size > 16 || 2 * (groups.extensions.size() - extensions) < only_mover(size))) {
      continue;
    }
    groups.extensions.resize(extensions);
    groups.cycles.resize(cycles);
    groups.dense.push_back(component);
  }
}

MoverSet InterferenceGraph::trim() {
  MoverSet kept = count == most_movers ? ~MoverSet{0} : only_mover(static_cast<int>(count)) - 1;
  for (MoverSet before = 0; std::exchange(before, kept) != kept;) {
    MoverSet disturbing = 0;
    MoverSet disturbed = 0;
    for (std::size_t i = 0; i < count; ++i) {
      of[i] &= kept & -(kept >> i & 1);
      disturbing |= MoverSet{of[i] != 0} << i;
      disturbed |= of[i];
    }
    kept = disturbing & disturbed;
  }
  return kept;
}

const MoverGroups& MoverGroupsCache::groups_of(const InterferenceGraph& disturbances) {
  if (misses_ > 2 * entries_.size() && entries_.size() < tuning::cached_groups) {
    entries_ = std::vector<Entry>(4 * entries_.size());
    misses_ = 0;
  }
  const std::span key(disturbances.of.data(), disturbances.count);
  std::uint64_t folded = 0;
  for (const MoverSet row : key) folded = std::rotl(folded, 9) + row;
  Entry& entry = entries_[(mix(folded, key.size()) >> 32) & (entries_.size() - 1)];
  if (!std::ranges::equal(entry.key, key, [](MoverSet a, MoverSet b) { return a == b; })) {
    ++misses_;
    entry.key.assign(key.begin(), key.end());
    find_groups(disturbances, entry.groups);
  }
  return entry.groups;
}

}  // namespace settle::engine
