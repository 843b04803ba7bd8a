// Symmetry for the product with the round monitor.
//
// A quotient forgets which process is which, but a round waits for certain processes. So each edge
// is led to the representative of its target, and those that the round waits for are renamed in the
// same way (the annotated quotient of Emerson and Sistla).
#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "checker/exhaustion/monitor/monitor.h"
#include "checker/exhaustion/space/space.h"
#include "core/base/supervision.h"

namespace settle::engine {

class RoundSymmetry {
 public:
  // Whether the marks and the nodes fit in the words that it has for them. The only marks must be
  // those of the programs.
  static bool fits(const Space& space, const MarkLayout& layout, std::size_t group) {
    return layout.is_inline() && space.size() < ~std::uint32_t{0} &&
           layout.constraint_marks_end() + std::bit_width(group) <= MarkSet::inline_marks;
  }

  // The roots lead to the waiting nodes, and the representative of a root is a root.
  RoundSymmetry(const Space& space, std::span<const Symmetry> group, const NodeSet& roots,
                const NodeSet& waiting)
      : programs_(static_cast<int>(space.model().actors().size())),
        nibbles_((programs_ + 3) / 4),
        inverses_(group.size() * nibbles_),
        places_(space.size()) {
    const Model& model = space.model();
    for (std::size_t element = 0; element < group.size(); ++element) {
      for (int actor = 0; actor < programs_; ++actor) {
        const int image =
            model.position_of({group[element].processes[model.actors()[actor].process]});
        for (std::uint64_t bits = 0; bits < 16; ++bits)
          inverses_[element * nibbles_ + image / 4][bits] |= (bits >> image % 4 & 1) << actor;
      }
    }
    const auto add_orbit = [&](Node node) {
      if (places_[node].representative != 0) return;
      Supervision::tick(group.size());
      const Digits digits = space.digits_of(node);
      for (std::uint32_t element = 0; element < group.size(); ++element) {
        const Node image = space.locate(group[element].apply(digits));
        if (waiting.test(image) && places_[image].representative == 0)
          places_[image] = {static_cast<std::uint32_t>(node + 1), element};
      }
    };
    roots.for_each(add_orbit);
    waiting.for_each(add_orbit);
  }

  // A node that does not wait stands for itself.
  Node representative_of(Node node) const {
    return places_[node].representative == 0 ? node : places_[node].representative - 1;
  }

  std::uint32_t element_of(Node node) const { return places_[node].element; }

  // From the marks of programs at a node with that element, to those at its representative.
  std::uint64_t renamed(std::uint64_t marks, std::uint64_t element) const {
    std::uint64_t result = 0;
    for (const auto& inverse : std::span(inverses_).subspan(element * nibbles_, nibbles_))
      result |= inverse[std::exchange(marks, marks / 16) % 16];
    return result;
  }

  // These two are for a Product, and it must outlive them. The marks of an edge get the element of
  // its target.
  Graph graph(const Graph& base) const {
    return adapt(base, [this](Node /*node*/, Steps& steps) {
      for (std::size_t i = 0; i < steps.size; ++i) {
        const std::uint64_t element = element_of(steps.target[i]);
        steps.moved[i] = MarkSet::of_bits(steps.moved[i].bits() | element << programs_);
        steps.target[i] = representative_of(steps.target[i]);
      }
    });
  }

  Monitor monitor() const {
    Monitor monitor = round_monitor(programs_);
    monitor.advance = [this, plain = monitor.advance](const std::uint64_t* state, MarkSet enabled,
                                                      MarkSet moved, std::uint64_t* next) {
      plain(state, enabled, moved, next);
      *next = renamed(*next, moved.bits() >> programs_);
      return true;
    };
    return monitor;
  }

 private:
  struct Place {
    std::uint32_t representative = 0;  // plus 1, or 0 if the node does not wait
    std::uint32_t element = 0;         // that takes the representative to the node
  };

  int programs_;
  int nibbles_;                                          // that the marks of the programs take
  std::vector<std::array<std::uint64_t, 16>> inverses_;  // by element, by nibble and by its value
  ZeroedArray<Place> places_;
};

}  // namespace settle::engine
