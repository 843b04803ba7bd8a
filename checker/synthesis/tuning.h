// The constants that tune synthesis. None changes whether there is a solution.
#pragma once

#include <cstddef>
#include <cstdint>

namespace settle::synthesis::tuning {

// clang-format off

// The searches
constexpr int          searches             = 2;         // So many work side by side, on any number of threads.
constexpr std::int64_t work_of_a_turn       = 20'000;    // They share what they have learnt after this much work,
constexpr std::int64_t work_of_a_check      = 60;        // of which a check takes this,
constexpr std::int64_t configurations_per_work = 16;     // and one more for so many configurations.
constexpr long double  small_network        = 4096;      // With no more configurations, the checker uses no reduction but tables.
constexpr std::size_t  most_frozen          = 1 << 14;   // So many configurations may be kept as they are, in one lesson.

// Networks that go into the formula whole
constexpr std::size_t  first_whole_network  = 1 << 13;   // The first may have so many configurations,
constexpr std::size_t  later_whole_network  = 1 << 8;    // each later one so many,
constexpr std::size_t  whole_population     = 1 << 10;   // and a population so many multisets.
constexpr std::int64_t whole_steps          = 1 << 23;   // They may have so many steps in all.
constexpr std::int64_t most_layers          = 64;        // A longer bound is left to the checker.

// Renamings of values
constexpr std::size_t  listed_renamings     = 24;        // Of more, only the swaps of two values are excluded,
constexpr std::size_t  renamings_for_all    = 720;       // unless all solutions are listed.

// A solution is tidied by trying a simpler value for each entry.
constexpr std::int64_t work_of_tidying      = 400'000;

// clang-format on

}  // namespace settle::synthesis::tuning
