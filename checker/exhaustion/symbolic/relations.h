// Relations between configurations, in the form that takes a set to its image quickest.
//
// A node of a relation belongs to one cell, and lists the pairs of digits before and after that
// lead on. A cell without a node keeps its digit. So an image visits only the pairs that occur, and
// leaves alone whatever lies below the last cell that a move touches.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "checker/exhaustion/symbolic/symbolic_space.h"
#include "checker/runtime/memory.h"
#include "core/base/hash.h"

namespace settle::engine {

enum class Direction { forwards, backwards };

class Relations {
 public:
  using Part = std::uint32_t;

  // A union of parts, such as one for each actor. It is a list, by ascending top level.
  using Relation = std::uint32_t;
  static constexpr Relation no_parts = 0;

  explicit Relations(SymbolicSpace& space);

  // `pairs` is a set over the digits before and after a step. It reads the latter only for the
  // `written` levels, which ascend, and the other levels keep their digits.
  Part part_of(Diagram pairs, std::span<const int> written, Direction direction);
  Relation union_of(std::vector<Part> parts);

  Diagram image(Diagram set, Relation relation);
  // The set with all that the relation leads to from it, along paths within a superset. This is
  // the saturation of Zhao and Ciardo, "Symbolic CTL Model Checking of Asynchronous Systems Using
  // Constrained Saturation": the lower cells are brought to their fixpoint first.
  Diagram closure(Diagram set, Diagram within, Relation relation);
  // The same, but it stops after about so much effort with what it has found.
  Diagram part_of_closure(Diagram set, Diagram within, Relation relation, std::uint64_t effort);

 private:
  struct Pair {
    std::uint16_t from = 0, to = 0;
    Part rest = 0;
    friend bool operator==(const Pair&, const Pair&) = default;
  };
  struct Node {
    int level = DiagramTable::leaf_level;
    std::uint32_t begin = 0, end = 0;  // among the pairs
    std::uint32_t hash = 0;
  };
  struct Link {
    Part part = 0;
    Relation rest = 0;
    DiagramTable::Operation closure = 0;
  };
  static constexpr Part no_pairs = 0;
  static constexpr Part identity = 1;

  Part part_of(Diagram pairs, std::span<const int> written, Direction direction,
               DiagramTable::Operation operation);
  Part node_of(int level, std::span<const Pair> pairs);
  Diagram image_by_part(Diagram set, Part part);

  SymbolicSpace& space_;
  DiagramTable::Operation image_;
  DiagramTable::Operation image_by_part_;
  std::uint64_t closure_stops_at_ = DiagramTable::any_effort;
  std::vector<Link> links_;
  std::map<std::pair<Part, Relation>, Relation> known_links_;
  CountedVector<Node> nodes_;
  CountedVector<Pair> pairs_;
  std::vector<Pair> open_pairs_;  // of the nodes under construction
  CountedVector<Part> unique_;    // a hash table of the nodes
};

}  // namespace settle::engine
