#include "checker/exhaustion/symbolic/relations.h"

#include <algorithm>
#include <bit>
#include <ranges>

namespace settle::engine {

Relations::Relations(SymbolicSpace& space)
    : space_(space),
      image_(space.new_operation()),
      image_by_part_(space.new_operation()),
      links_(1),
      nodes_(2),
      unique_(64) {}

Relations::Part Relations::node_of(int level, std::span<const Pair> pairs) {
  const auto keeps = [&](Pair pair) { return pair.from == pair.to && pair.rest == pairs[0].rest; };
  if (pairs.size() == space_.width(level) && std::ranges::all_of(pairs, keeps))
    return pairs[0].rest;
  std::uint64_t sum = level;
  for (const Pair pair : pairs) sum = sum * 0x100000001b3U + std::bit_cast<std::uint64_t>(pair);
  const auto hash = static_cast<std::uint32_t>(mix(sum, 0) >> 32);
  const auto slot_of = [&](std::size_t first, const auto& matches) -> Part& {
    for (std::size_t i = first;; ++i) {
      Part& slot = unique_[i & (unique_.size() - 1)];
      if (slot == no_pairs || matches(nodes_[slot])) return slot;
    }
  };
  if (2 * nodes_.size() > unique_.size()) {
    unique_.assign(4 * unique_.size(), no_pairs);
    for (Part part = identity + 1; part < nodes_.size(); ++part)
      slot_of(nodes_[part].hash, [](const Node& /*node*/) { return false; }) = part;
  }
  Part& slot = slot_of(hash, [&](const Node& node) {
    return node.hash == hash && node.level == level &&
           std::ranges::equal(pairs, std::span(pairs_).subspan(node.begin, node.end - node.begin));
  });
  if (slot != no_pairs) return slot;
  const auto begin = static_cast<std::uint32_t>(pairs_.size());
  if (begin + pairs.size() > std::numeric_limits<std::uint32_t>::max())
    throw DiagramTable::TooLarge();
  pairs_.insert(pairs_.end(), pairs.begin(), pairs.end());
  nodes_.push_back({level, begin, static_cast<std::uint32_t>(pairs_.size()), hash});
  return slot = static_cast<Part>(nodes_.size() - 1);
}

Relations::Part Relations::part_of(Diagram pairs, std::span<const int> written,
                                   Direction direction) {
  return part_of(pairs, written, direction, space_.new_operation());
}

Relations::Part Relations::part_of(Diagram pairs, std::span<const int> written, Direction direction,
                                   DiagramTable::Operation operation) {
  if (pairs == DiagramTable::nowhere) return no_pairs;
  if (pairs == DiagramTable::everywhere && written.empty()) return identity;
  return space_.cached(pairs, static_cast<std::uint32_t>(written.size()), operation, [&] {
    const bool writes = !written.empty() && written.front() <= space_.level(pairs);
    const int level = writes ? written.front() : space_.level(pairs);
    const std::size_t width = space_.width(level);
    const std::size_t first = open_pairs_.size();
    for (std::size_t before = 0; before < width; ++before) {
      const Diagram row = space_.child(pairs, level, before);
      if (row == DiagramTable::nowhere) continue;
      space_.spend(writes ? width : 1);
      for (std::size_t after = writes ? 0 : before; after < (writes ? width : before + 1);
           ++after) {
        const Part rest = part_of(space_.child(row, level + 1, after),
                                  written.subspan(writes ? 1 : 0), direction, operation);
        if (rest == no_pairs) continue;
        Pair& pair = open_pairs_.emplace_back(before, after, rest);
        if (direction == Direction::backwards) std::swap(pair.from, pair.to);
      }
    }
    const std::span found = std::span(open_pairs_).subspan(first);
    std::ranges::sort(found, {},
                      [](Pair pair) { return std::uint32_t{pair.to} << 16 | pair.from; });
    const Part part = node_of(level, found);
    open_pairs_.resize(first);
    return part;
  });
}

Relations::Relation Relations::union_of(std::vector<Part> parts) {
  std::erase(parts, no_pairs);
  std::ranges::stable_sort(parts, {}, [&](Part part) { return nodes_[part].level; });
  Relation relation = no_parts;
  for (const Part part : parts | std::views::reverse) {
    const auto [entry, added] = known_links_.try_emplace({part, relation}, links_.size());
    if (added) links_.push_back({part, relation, space_.new_operation()});
    relation = entry->second;
  }
  return relation;
}

Diagram Relations::image_by_part(Diagram set, Part part) {
  if (set == DiagramTable::nowhere || part == identity) return set;
  return space_.cached(set, part, image_by_part_, [&] {
    const Node node = nodes_[part];
    if (const int top = space_.level(set); top < node.level) {
      return space_.branch(top, [&](std::size_t digit) {
        return image_by_part(space_.child(set, top, digit), part);
      });
    }
    const std::size_t width = space_.width(node.level);
    const std::size_t first = space_.open_branch(width);
    space_.spend(node.end - node.begin);
    const Pair* pair = &pairs_[node.begin];
    const Pair* const end = pair + (node.end - node.begin);
    for (std::size_t digit = 0; digit < width; ++digit) {
      Diagram reached = DiagramTable::nowhere;
      for (; pair != end && pair->to == digit; ++pair) {
        const Diagram below = space_.child(set, node.level, pair->from);
        if (below != DiagramTable::nowhere)
          reached = space_.either(reached, image_by_part(below, pair->rest));
      }
      space_.open_child(first + digit) = reached;
    }
    return space_.close_branch(node.level, first);
  });
}

// One pass over the levels above the parts serves them all.
Diagram Relations::image(Diagram set, Relation relation) {
  if (set == DiagramTable::nowhere || relation == no_parts) return DiagramTable::nowhere;
  const Link link = links_[relation];
  if (link.rest == no_parts) return image_by_part(set, link.part);
  return space_.cached(set, relation, image_, [&] {
    const int top = space_.level(set);
    if (top >= nodes_[link.part].level) {
      const Diagram by_first = image_by_part(set, link.part);
      return space_.either(by_first, image(set, link.rest));
    }
    return space_.branch(
        top, [&](std::size_t digit) { return image(space_.child(set, top, digit), relation); });
  });
}

Diagram Relations::closure(Diagram set, Diagram within, Relation relation) {
  if (set == DiagramTable::nowhere || set == within || relation == no_parts ||
      space_.effort_spent() > closure_stops_at_) {
    return set;
  }
  const Link link = links_[relation];
  return space_.cached(set, within, link.closure, [&] {
    if (const int top = std::min(space_.level(set), space_.level(within));
        top < nodes_[link.part].level) {
      return space_.branch(
          top,
          [&](std::size_t digit) {
            return closure(space_.child(set, top, digit), space_.child(within, top, digit),
                           relation);
          },
          set, within);
    }
    for (Diagram reached = set;;) {
      const Diagram closed = closure(reached, within, link.rest);
      if (space_.effort_spent() > closure_stops_at_) return closed;
      reached = space_.either(closed, space_.both(image_by_part(closed, link.part), within));
      if (reached == closed) return closed;
    }
  });
}

Diagram Relations::part_of_closure(Diagram set, Diagram within, Relation relation,
                                   std::uint64_t effort) {
  // What the cache holds of an unfinished closure must not be found again.
  const auto finish = [this](Relations* /*self*/) {
    if (space_.effort_spent() > std::exchange(closure_stops_at_, DiagramTable::any_effort)) {
      for (Link& link : links_) link.closure = space_.new_operation();
    }
  };
  const std::unique_ptr<Relations, decltype(finish)> at_the_end(this, finish);
  closure_stops_at_ = space_.effort_spent() + effort;
  return closure(set, within, relation);
}

}  // namespace settle::engine
