// The constants that tune the sampling engine. Those under "Starts" decide which start a seed
// gives.
#pragma once

#include <chrono>
#include <cstdint>

namespace settle::sampling::tuning {

// clang-format off

// Runs
constexpr std::int64_t least_move_limit  = 1'000'000;      // By default a run may make so many moves,
constexpr std::int64_t moves_per_pair    = 100;            // and so many more times n squared,
constexpr std::int64_t most_move_limit   = 2'000'000'000;  // but no more than this.
constexpr std::int64_t trial_runs        = 32;    // If all of these meet that limit, no more are made.
constexpr std::int64_t loop_check_gap    = 64;    // Moves between looks for a loop, beyond one a cell.
constexpr std::int64_t batches           = 4096;  // Runs go to the threads in about so many batches.
constexpr std::int64_t largest_batch     = 64;    // A batch has at most so many runs.
constexpr std::int64_t histogram_bins    = 40;    // A histogram has at most so many bins.
constexpr std::chrono::milliseconds time_to_judge{500};  // A stopped simulation has this for claims.

// Starts. Work is counted in cells drawn and factors evaluated, for one component of `initial`.
constexpr std::int64_t probe_work        = 1 << 22;  // A component with no solution by then is rare.
constexpr std::int64_t later_probe_work  = 1 << 12;  // The same, once some component was rare.
constexpr std::int64_t rejection_work    = 1 << 26;  // After this, a draw turns to repair.
constexpr std::int64_t least_rejections  = 16;       // Even a huge component gets so many attempts.
constexpr std::int64_t repair_passes     = 200;      // After so many, repair turns to local search.
constexpr std::int64_t footprint_work    = 1 << 24;  // Finding what the factors read may take this,
constexpr std::int64_t footprint_rate    = 256;      // and this for each cell and link.
constexpr std::int64_t most_unrolled     = 1024;     // A longer range is not read value by value.

// Compiled code
constexpr int          watched_reads     = 1024;  // An element of an aggregate watches so many cells,
constexpr int          reads_per_degree  = 8;     // and this times the degree. Past that it watches all.
constexpr std::int64_t readers_per_cell  = 4;     // The pool of readers starts with so many a cell.
constexpr std::int64_t elements_per_tick = 16;    // A quantifier checks the limits this often.
constexpr std::int64_t first_chunk       = 256;   // An arena's first chunk has so many words.
constexpr int          chunk_doublings   = 10;    // Its later chunks double up to so many times.

// clang-format on

}  // namespace settle::sampling::tuning
