#include "checker/exhaustion/monitor/monitor.h"

#include <algorithm>

namespace settle::engine {
namespace {

// The counters c[p][q] in bit planes. A row holds one bit of c[p][q] for up to 64 programs q, so
// one addition of a word counts the moves of all of them at once.
class Counters {
 public:
  Counters(int programs, int bound)
      : programs_(programs),
        k_(bound),
        planes_(std::bit_width<unsigned>(bound)),
        blocks_((programs + 63) / 64),
        row_width_(std::min(programs, 64)) {
    const int rows_in_word = 64 / row_width_;
    for (int row = 0; row < programs * blocks_ * planes_; ++row)
      places_.push_back({row / rows_in_word, row % rows_in_word * row_width_});
  }

  int bits() const { return 64 * places_.back().word + places_.back().shift + row_width_; }

  bool advance(const std::uint64_t* state, MarkSet enabled, MarkSet moved,
               std::uint64_t* next) const {
    std::fill_n(next, places_.back().word + 1, 0);
    bool allowed = true;
    for_each_program(enabled - moved, [&](int p) {
      for (int block = 0; block < blocks_; ++block) {
        std::uint64_t carry = programs_in(moved, block);
        std::uint64_t at_bound = carry;  // no counter is past k, so one with all the bits of k is k
        for (int plane = 0; plane < planes_; ++plane) {
          const Place place = place_of(p, block, plane);
          const std::uint64_t old = row_at(state, place);
          next[place.word] |= (old ^ carry) << place.shift;
          carry &= old;
          if ((k_ >> plane & 1) != 0) at_bound &= old;
        }
        allowed = allowed && at_bound == 0;
      }
    });
    return allowed;
  }

  void keeps(MarkSet enabled, std::uint64_t* kept) const {
    std::fill_n(kept, places_.back().word + 1, 0);
    for_each_program(enabled, [&](int p) {
      for (int row = 0; row < blocks_ * planes_; ++row) {
        const Place place = place_of(p, 0, row);
        kept[place.word] |= lowest_bits(row_width_) << place.shift;
      }
    });
  }

  bool is_at_most(const std::uint64_t* a, const std::uint64_t* b) const {
    for (auto place = places_.begin(); place != places_.end();) {
      std::uint64_t greater = 0;  // by the planes so far, of which the last is the most significant
      for (int plane = 0; plane < planes_; ++plane, ++place) {
        const std::uint64_t differ = row_at(a, *place) ^ row_at(b, *place);
        greater = (greater & ~differ) | (row_at(a, *place) & differ);
      }
      if (greater != 0) return false;
    }
    return true;
  }

  std::uint64_t support(const std::uint64_t* state) const {
    std::uint64_t hash = 0;
    for (auto place = places_.begin(); place != places_.end(); hash = std::rotl(hash, row_width_)) {
      for (int plane = 0; plane < planes_; ++plane) hash |= row_at(state, *place++);
    }
    return hash;
  }

 private:
  struct Place {
    int word;
    int shift;
  };

  static std::uint64_t lowest_bits(int count) { return ~std::uint64_t{0} >> (64 - count); }

  std::uint64_t row_at(const std::uint64_t* state, Place place) const {
    return state[place.word] >> place.shift & lowest_bits(row_width_);
  }

  Place place_of(int p, int block, int plane) const {
    return places_[(p * blocks_ + block) * planes_ + plane];
  }

  std::uint64_t programs_in(MarkSet marks, int block) const {
    return marks.word(block) & lowest_bits(std::min(programs_ - 64 * block, 64));
  }

  template <class Visit>
  void for_each_program(MarkSet marks, const Visit& visit) const {
    for (int block = 0; block < blocks_; ++block) {
      for (std::uint64_t rest = programs_in(marks, block); rest != 0; rest &= rest - 1)
        visit(64 * block + std::countr_zero(rest));
    }
  }

  int programs_;
  int k_;
  int planes_;
  int blocks_;  // of 64 programs
  int row_width_;
  std::vector<Place> places_;
};

}  // namespace

Monitor bound_monitor(int programs, int k) {
  const Counters counters(programs, k);
  return {counters.bits(), std::bind_front(&Counters::advance, counters),
          std::bind_front(&Counters::keeps, counters),
          std::bind_front(&Counters::is_at_most, counters),
          std::bind_front(&Counters::support, counters)};
}

Monitor turn_monitor(int programs) {
  const auto advance = [programs](const std::uint64_t* state, MarkSet enabled, MarkSet moved,
                                  std::uint64_t* next) {
    const auto has = [](MarkSet marks, int p) { return (marks.word(p / 64) >> p % 64 & 1) != 0; };
    *next = *state;
    bool is_first = true;
    for (int i = 0; i < programs; ++i) {
      const int p = (static_cast<int>(*state) + i) % programs;
      if (!has(enabled, p)) continue;
      if (has(moved, p)) {
        if (!is_first) return false;
        *next = (p + 1) % programs;
      }
      is_first = false;
    }
    return true;
  };
  const auto keeps = [](MarkSet /*enabled_after*/, std::uint64_t* kept) {
    *kept = ~std::uint64_t{0};
  };
  return {static_cast<int>(std::bit_width<unsigned>(programs)), advance, keeps};
}

Monitor round_monitor(int marks_end) {
  const int words = (marks_end + 63) / 64;
  const auto advance = [words](const std::uint64_t* state, MarkSet enabled, MarkSet moved,
                               std::uint64_t* next) {
    const bool begins = std::count(state, state + words, 0) == words;
    for (int i = 0; i < words; ++i)
      next[i] = (begins ? enabled.word(i) : state[i]) & ~moved.word(i);
    return true;
  };
  const auto keeps = [words](MarkSet enabled_after, std::uint64_t* kept) {
    for (int i = 0; i < words; ++i) kept[i] = enabled_after.word(i);
  };
  return {marks_end, advance, keeps};
}

}  // namespace settle::engine
