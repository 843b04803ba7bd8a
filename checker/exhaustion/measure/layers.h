// The worst case in steps or moves, as a fixpoint over whole sets of nodes.
//
// Layer t has the nodes with a time of t or more. It is made from the layers before it: a node is
// in it if an edge of some cost c joins it to layer t - c. Blocks count the time that is left from
// a node, and decision diagrams the time that has passed before it.
#pragma once

#include <cstdint>

namespace settle::engine {

enum class NextLayer { empty, smaller, the_same };

// Calls add_layer(t) for t = 1, 2 and so on, up to a layer that is empty. It is false if the layers
// stop shrinking before that, which means that some cycle takes time.
template <class AddLayer>
bool peel_layers(std::uint64_t greatest_cost, const AddLayer& add_layer) {
  for (std::uint64_t time = 1, unchanged = 0; unchanged <= greatest_cost; ++time) {
    const NextLayer next = add_layer(time);
    if (next == NextLayer::empty) return true;
    unchanged = next == NextLayer::smaller ? 0 : unchanged + 1;
  }
  return false;
}

}  // namespace settle::engine
