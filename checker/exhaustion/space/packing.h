// How the hashed store packs configurations into keys.
#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "core/model/indexing.h"
#include "core/model/model.h"

namespace settle::engine {

struct Packing {
  // A cell that is left out has the digit 0. The set may be empty.
  Packing(const Instance& instance, const CellSet& left_out)
      : fields(instance, sizes(instance, left_out, true)),
        stored(instance, sizes(instance, left_out, false)) {
    if (fields.words() <= stored.words()) stored = fields;
  }

  bool stores_fields() const { return stored.words() == fields.words(); }

  Indexing fields;  // each cell has bits of its own
  Indexing stored;  // the same, unless mixed radix saves a word

 private:
  static std::vector<std::uint64_t> sizes(const Instance& instance, const CellSet& left_out,
                                          bool in_bits) {
    std::vector<std::uint64_t> all;
    for (const Cell& cell : instance.cells()) {
      const bool is_kept = left_out.empty() || !left_out.test(all.size());
      const std::uint64_t size = is_kept ? cell.domain.size() : 1;
      all.push_back(in_bits ? std::bit_ceil(size) : size);
    }
    return all;
  }
};

// A key, with its other forms.
class PackedConfiguration {
 public:
  explicit PackedConfiguration(const Packing& packing)
      : packing_(packing), repacked_(packing.stores_fields() ? 0 : packing.fields.words()) {}

  // The key must last until the next call.
  void move_to(const std::uint64_t* key) {
    key_ = key;
    is_unpacked_ = false;
    if (!repacked_.empty()) packing_.fields.pack(digits(), repacked_.data());
  }

  const std::uint64_t* key() const { return key_; }
  const std::uint64_t* fields() const { return repacked_.empty() ? key_ : repacked_.data(); }
  const Digits& digits() {
    if (!std::exchange(is_unpacked_, true)) packing_.stored.unpack(key_, digits_);
    return digits_;
  }

 private:
  const Packing& packing_;
  const std::uint64_t* key_ = nullptr;
  std::vector<std::uint64_t> repacked_;
  Digits digits_;
  bool is_unpacked_ = false;
};

}  // namespace settle::engine
