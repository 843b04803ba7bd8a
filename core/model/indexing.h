// A configuration as a number in mixed radix, or as a few of them if it is too long for one word.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model/routine.h"
#include "core/semantics/instance.h"

namespace settle {

class Indexing {
 public:
  struct Place {
    int level = 0;  // 0 for the most significant cell: the globals, then process 0, and so on
    int word = 0;
    std::uint64_t stride = 1;
    std::uint64_t size = 1;
  };

  explicit Indexing(const Instance& instance);
  // With room for so many digits in each cell.
  Indexing(const Instance& instance, const std::vector<std::uint64_t>& sizes);

  int cells() const { return static_cast<int>(places_.size()); }
  const Place& operator[](int cell) const { return places_[cell]; }
  int cell_at(int level) const { return order_[level]; }
  const Place& at_level(int level) const { return places_[order_[level]]; }
  int words() const { return words_; }  // each is below 2^63
  // The size of the whole product: exact if there is one word, and infinite if it is past counting.
  long double configurations() const { return configurations_; }

  void pack(const Digits& digits, std::uint64_t* words) const;
  void unpack(const std::uint64_t* words, Digits& digits) const;

 private:
  std::vector<Place> places_;
  std::vector<int> order_;
  int words_ = 1;
  long double configurations_ = 1;
};

}  // namespace settle
