// A time of up to 32 bits for each node, in as few bytes as the longest one needs.
//
// Byte i of every time lies in plane i. Most times are short, so the higher planes are never
// touched, cost no memory, and leave the cache to the first.
#pragma once

#include <atomic>
#include <bit>

#include "checker/exhaustion/graph/graph.h"
#include "checker/runtime/memory.h"

namespace settle::engine {

// Several threads may raise one node to the same time.
class NodeTimes {
 public:
  explicit NodeTimes(Node size) : size_(size), bytes_(sizeof(std::uint32_t) * size) {}

  // For a tight loop. It is right for the times that were set before it was made.
  struct View {
    std::uint32_t operator[](Node node) const {
      std::uint32_t time = byte(node);
      for (int plane = 1; plane < planes; ++plane) time |= byte(plane * size + node) << 8 * plane;
      return time;
    }
    std::uint32_t byte(Node at) const {
      return std::atomic_ref(bytes[at]).load(std::memory_order_relaxed);
    }

    std::uint8_t* bytes;
    Node size;
    int planes;
  };
  View view() const { return {bytes_.data(), size_, planes_for(longest())}; }

  std::uint32_t longest() const { return longest_.load(std::memory_order_relaxed); }

  void raise(Node node, std::uint32_t time) {
    for (std::uint32_t known = longest(); known < time;)
      longest_.compare_exchange_weak(known, time, std::memory_order_relaxed);
    for (Node at = node; time != 0; time >>= 8, at += size_)
      std::atomic_ref(bytes_[at]).store(static_cast<std::uint8_t>(time), std::memory_order_relaxed);
  }

 private:
  static int planes_for(std::uint32_t time) {
    return time <= 0xff ? 1 : static_cast<int>(std::bit_width(time) + 7) / 8;
  }

  Node size_;
  ZeroedArray<std::uint8_t> bytes_;
  std::atomic<std::uint32_t> longest_ = 0;
};

}  // namespace settle::engine
