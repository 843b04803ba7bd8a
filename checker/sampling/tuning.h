// The constants that tune the sampling engine. Those under "Starts" decide which start a seed
// gives.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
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

// A run that may be trapped is searched after a number of moves, and again each time that doubles.
constexpr std::int64_t moves_before_search   = 4096;     // That number is this,
constexpr std::int64_t moves_per_cell        = 64;       // and this for each cell.
constexpr std::int64_t moves_per_search_step = 256;      // The search takes a step for so many moves.
constexpr std::int64_t most_decoded_cells    = 1 << 18;  // With more cells there is none.
constexpr std::int64_t most_searched_cells   = 64;  // It goes past one step with so many cells, under
constexpr std::int64_t most_searched_nodes   = 8;   // the central daemon, or else with so many nodes.

// Faults. The legitimate configurations are listed within the first four limits.
constexpr int          most_listed_nodes   = 20;
constexpr double       listed_bits         = 20.01;    // Of a configuration, without `initial`.
constexpr double       listed_initial_bits = 63;       // The same with it.
constexpr std::size_t  most_listed         = 1 << 17;  // For all the links together.
constexpr std::int64_t past_attempts       = 64;    // Runs that may fail to give a fault its start.
constexpr std::int64_t strike_attempts     = 1024;  // Faults that may fail `initial`, for each of those.
constexpr std::int64_t link_attempts       = 64;    // Links that are tried, for each node.

// Starts. Work is counted in cells drawn and factors evaluated, for one component of `initial`.
constexpr std::int64_t probe_work        = 1 << 22;  // A component with no solution by then is rare.
constexpr std::int64_t later_probe_work  = 1 << 12;  // The same, once some component was rare.
constexpr std::int64_t rejection_work    = 1 << 26;  // After this, a draw turns to repair.
constexpr std::int64_t least_rejections  = 16;       // Even a huge component gets so many attempts.
constexpr std::int64_t repair_passes     = 200;      // After so many, repair turns to local search.
constexpr std::int64_t footprint_work    = 1 << 24;  // Finding what the factors read may take this,
constexpr std::int64_t footprint_rate    = 256;      // and this for each cell and link.
constexpr std::int64_t most_unrolled     = 1024;     // A longer range is not read value by value.

// Populations on counts. A cost is in the time of one active meeting that is drawn by itself.
constexpr int          most_followed        = 100;      // So many members are followed one by one.
constexpr int          most_states          = 4096;     // The members may have so many states,
constexpr std::size_t  most_outcomes        = 1 << 22;  // and their meetings so many outcomes.
constexpr std::size_t  most_erroneous_pairs = 1 << 14;  // So many pairs of states may meet an error.
constexpr std::int64_t boxes_for_states     = 1 << 22;  // The first states are sought in so many boxes.
constexpr int          most_bound_members   = 3;        // V may stand under so many bound members.
constexpr std::int64_t probe_of_counts      = 1 << 19;  // Some start must come within so many draws,
constexpr std::int64_t rejection_of_counts  = 1 << 28;  // and then each start within so many.
constexpr std::int64_t most_drawn_singly    = 48;       // More members are drawn all at once.
constexpr double       cost_of_a_draw       = 6;        // That costs so much,
constexpr double       cost_of_a_partner    = 0.125;    // and a term or an active pair of states this.
constexpr std::int64_t batches_to_wait      = 8;        // After an eventful batch, so many are not tried.
constexpr std::int64_t changes_per_member   = 1000;     // The default limit on moves is at least this times n.
constexpr std::int64_t most_meetings        = 9'000'000'000'000'000'000;  // No run has more.

// Compiled code
constexpr int          watched_reads     = 1024;  // An element of an aggregate watches so many cells,
constexpr int          reads_per_degree  = 8;     // and this times the degree. Past that it watches all.
constexpr std::int64_t readers_per_cell  = 4;     // The pool of readers starts with so many a cell.
constexpr std::int64_t elements_per_tick = 16;    // A quantifier checks the limits this often.
constexpr std::int64_t first_chunk       = 256;   // An arena's first chunk has so many words.
constexpr int          chunk_doublings   = 10;    // Its later chunks double up to so many times.

// clang-format on

constexpr std::int64_t move_limit(std::int64_t size) {
  const std::int64_t pairs = std::min(size * size, most_move_limit);
  return std::min(least_move_limit + moves_per_pair * pairs, most_move_limit);
}

// On counts, the default limit is on the meetings that can change them.
constexpr std::int64_t limit_on_counts(std::int64_t size) {
  return std::max(move_limit(size), changes_per_member * size);
}

}  // namespace settle::sampling::tuning
