// Random numbers that are the same for a seed on every machine, unlike those of <random>.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/base/hash.h"

namespace settle {

class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(mix(0, seed)) {}

  std::uint64_t next() { return mix(mix(seed_, ++count_), 0); }
  std::uint64_t draws() const { return count_; }  // how often `next` has been called
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }

  template <class Integer>
  Integer below(Integer bound) {
    const auto count = static_cast<std::uint64_t>(bound);
    while (true) {
      const std::uint64_t bits = next() >> 1;
      const std::uint64_t rest = bits % count;
      // The last, incomplete cycle of remainders would favour the small ones.
      if (bits - rest + count <= std::uint64_t{1} << 63) return static_cast<Integer>(rest);
    }
  }

  // `least`, doubled again and again with the given chance, up to `most`.
  std::size_t doubled(std::size_t least, double probability, std::size_t most) {
    while (least < most && chance(probability)) least *= 2;
    return std::min(least, most);
  }

  template <class T>
  T one_of(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  template <class T>
  void shuffle(std::vector<T>& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

}  // namespace settle
