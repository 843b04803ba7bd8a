// The steps of a sequence of nodes, so that they need not be made again. Of a long sequence, only
// the first nodes have theirs kept.
#pragma once

#include <algorithm>

#include "checker/exhaustion/graph/graph.h"
#include "checker/runtime/memory.h"

namespace settle::engine {

class KeptSteps {
 public:
  explicit KeptSteps(std::size_t most_edges) : most_edges_(most_edges) {}

  // For the node at this position, which must be the last of the sequence.
  void push(std::size_t position, const Steps& steps) {
    const std::size_t begin = nodes_.empty() ? 0 : nodes_.back().end;
    const std::size_t end = begin + steps.size;
    if (position != nodes_.size() || end > most_edges_ || steps.first != nullptr) return;
    if (end > targets_.size()) {
      targets_.resize(std::min(2 * end, most_edges_));
      marks_.resize(targets_.size());
    }
    std::copy_n(steps.target, steps.size, targets_.data() + begin);
    std::copy_n(steps.moved, steps.size, marks_.data() + begin);
    nodes_.push_back({steps.enabled, end});
  }

  void drop_from(std::size_t position) { nodes_.resize(std::min(position, nodes_.size())); }

  // They last until the next call, and are null if they were not kept.
  const Steps* at(std::size_t position) {
    if (position >= nodes_.size()) return nullptr;
    const std::size_t begin = position == 0 ? 0 : nodes_[position - 1].end;
    last_ = {nodes_[position].enabled, nodes_[position].end - begin, targets_.data() + begin,
             marks_.data() + begin};
    return &last_;
  }

 private:
  struct Entry {
    MarkSet enabled;
    std::size_t end = 0;  // of its edges
  };

  std::size_t most_edges_;
  CountedVector<Entry> nodes_;
  CountedVector<Node> targets_;
  CountedVector<MarkSet> marks_;
  Steps last_;
};

}  // namespace settle::engine
