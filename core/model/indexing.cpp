#include "core/model/indexing.h"

#include <algorithm>
#include <bit>
#include <cassert>
#include <limits>
#include <numeric>

namespace settle {
namespace {

std::vector<std::uint64_t> sizes_of_cells(const Instance& instance) {
  std::vector<std::uint64_t> sizes;
  for (const Cell& cell : instance.cells()) sizes.push_back(cell.domain.size());
  return sizes;
}

}  // namespace

Indexing::Indexing(const Instance& instance) : Indexing(instance, sizes_of_cells(instance)) {}

Indexing::Indexing(const Instance& instance, const std::vector<std::uint64_t>& sizes)
    : places_(instance.cells().size()), order_(places_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_partition(order_.begin(), order_.end(),
                        [&](int cell) { return instance.cells()[cell].owner == no_process; });
  constexpr std::uint64_t largest = std::numeric_limits<std::int64_t>::max();
  std::uint64_t stride = 1;
  for (int level = cells(); level-- > 0;) {
    const std::uint64_t size = sizes[order_[level]];
    if (stride > largest / size) {
      ++words_;
      stride = 1;
    }
    places_[order_[level]] = {level, words_ - 1, stride, size};
    stride *= size;
    configurations_ *= static_cast<long double>(size);
  }
}

void Indexing::pack(const Digits& digits, std::uint64_t* words) const {
  std::fill_n(words, words_, 0);
  for (int cell = 0; cell < cells(); ++cell) {
    assert(static_cast<std::uint64_t>(digits[cell]) < places_[cell].size);
    words[places_[cell].word] += digits[cell] * places_[cell].stride;
  }
}

void Indexing::unpack(const std::uint64_t* words, Digits& digits) const {
  digits.resize(places_.size());
  std::uint64_t rest = 0;
  for (int level = cells(), word = -1; level-- > 0;) {
    const Place& place = places_[order_[level]];
    if (place.word != word) rest = words[word = place.word];
    const std::uint64_t above = (place.size & (place.size - 1)) == 0
                                    ? rest >> std::countr_zero(place.size)
                                    : rest / place.size;
    digits[order_[level]] = static_cast<std::int64_t>(rest - above * place.size);
    rest = above;
  }
  assert(rest == 0);
}

}  // namespace settle
