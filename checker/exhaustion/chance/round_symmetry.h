// Symmetry for the product with the round monitor.
//
// A quotient forgets which process is which, but a round waits for certain processes. So each edge
// is led to the representative of its target, and its marks say which renaming takes it there. The
// monitor then renames those that it waits for in the same way (Emerson and Sistla's annotated
// quotient).
#pragma once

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
      : programs_(static_cast<int>(space.model().actors().size())), places_(space.size()) {
    const Model& model = space.model();
    for (const Symmetry& symmetry : group) {
      std::vector<std::uint64_t>& back = inverses_.emplace_back(programs_);
      for (int actor = 0; actor < programs_; ++actor) {
        back[model.position_of({symmetry.processes[model.actors()[actor].process]})] =
            std::uint64_t{1} << actor;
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

  // It must outlive these two.
  Graph graph(const Graph& base) const {
    return adapt(base, [this](Node /*node*/, Steps& steps) {
      for (std::size_t i = 0; i < steps.size; ++i) {
        const std::uint64_t element = places_[steps.target[i]].element;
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
      const std::vector<std::uint64_t>& back = inverses_[moved.bits() >> programs_];
      for (std::uint64_t rest = std::exchange(*next, 0); rest != 0; rest &= rest - 1)
        *next |= back[std::countr_zero(rest)];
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
  std::vector<std::vector<std::uint64_t>> inverses_;  // of each element, from a mark to a bit
  ZeroedArray<Place> places_;
};

}  // namespace settle::engine
