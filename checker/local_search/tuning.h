// The constants that tune the hunting engine. Work is counted in operations, each of a few
// nanoseconds. A change of any constant may change what a seed finds.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

namespace settle::hunting::tuning {

// clang-format off

// Dividing the effort
constexpr std::uint64_t compile_divisor     = 2;            // Compiling may take the effort over this,
constexpr std::uint64_t least_compile_work  = 60'000'000;   // or else this much.
constexpr std::uint64_t shrink_divisor      = 10;           // Shrinking a find may take the effort over this,
constexpr std::uint64_t least_shrink_work   = 10'000'000;   // but at least this
constexpr std::uint64_t most_shrink_work    = 200'000'000;  // and at most this.
constexpr std::uint64_t effort_per_value    = 1000;         // A trace may have a value for so much effort,
constexpr std::uint64_t least_trace_values  = 100'000;      // but at least so many
constexpr std::uint64_t most_trace_values   = 2'000'000;    // and at most so many.
constexpr std::size_t   most_steps          = 50'000;       // No run of the local search is longer.
constexpr std::int64_t  moves_per_process   = 100;          // A random run has up to so many moves a process.
constexpr std::uint64_t most_searches       = 16;           // A question has up to so many local searches.
constexpr std::uint64_t measure_weight      = 4;            // A measure gets so many times a claim's work.
constexpr std::uint64_t first_epoch         = 20'000;       // The work of a search in the first epoch,
constexpr std::uint64_t longest_epoch       = 10'000'000;   // which doubles up to this.
constexpr std::chrono::microseconds time_per_value{4};      // Confirming and printing a value takes this.

// What things cost, in operations
constexpr std::uint64_t compile_poll_work   = 800'000;  // Compiling, between two polls of its Supervision.
constexpr std::uint64_t random_poll_work    = 300'000;  // Random runs, between two polls.
constexpr std::uint64_t random_move_work    = 200;      // The least that a move of a random run costs.
constexpr std::uint64_t run_work            = 200;      // Setting up a run.
constexpr std::uint64_t step_work           = 60;       // A step and its record,
constexpr std::uint64_t step_work_per_actor = 8;        // and this more for each actor.
constexpr std::uint64_t copy_work_per_cell  = 4;        // Copying a configuration, for each cell.
constexpr std::uint64_t copy_work_per_step  = 16;       // Copying a schedule, for each step.

// Starts
constexpr int         initial_boxes       = 2000;  // So many boxes of `initial` are searched for errors.
constexpr std::size_t least_solver_boxes  = 200;   // Drawing a solution of `initial` may try so many,
constexpr std::size_t solver_boxes_a_cell = 130;   // and so many more for each cell that it reads.
constexpr int         initial_attempts    = 50;    // A simulation gives up after so many failed draws.
constexpr std::size_t descent_tries       = 8;     // Descent ends after so many vain changes for each cell.
constexpr double      uniform_start       = 0.25;  // The chance that all processes start alike.
constexpr double      start_at_last_end   = 0.5;   // The chance to start where the last run ended.
constexpr double      descend_if_free     = 0.75;  // The chance to reach `from` by descent, not by a walk.
constexpr double      descend_if_narrow   = 0.25;  // The chance to try descent where `initial` restricts.
constexpr double      longer_least_walk   = 0.7;   // The chance that a walk's least length doubles again.
constexpr double      longer_most_walk    = 0.4;   // The same for the steps that it may take after those.
constexpr std::size_t longest_walk        = 2048;  // Neither grows past this.
constexpr int         start_weight        = 16;    // Being a legal start counts so much more than the trigger.

// Local search
constexpr std::size_t measure_patience      = 32;       // Runs without gain before a restart, for each cell,
constexpr double      more_measure_patience = 0.6;      // doubled again and again with this chance,
constexpr std::size_t most_measure_patience = 1 << 16;  // up to this.
constexpr std::size_t claim_patience        = 2;        // The same for a claim, whatever the cells,
constexpr double      more_claim_patience   = 0.45;     // doubled again and again with this chance,
constexpr std::size_t most_claim_patience   = 1 << 12;  // up to this.
constexpr std::size_t short_horizon         = 4;     // The steps of a run, if one step can refute the claim.
constexpr std::size_t free_horizon          = 8;     // Otherwise its steps for each actor, if any start is initial,
constexpr std::size_t narrow_horizon        = 64;    // or else so many.
constexpr double      longer_horizon        = 0.4;   // The chance that a new run's horizon doubles again.
constexpr double      extend_run            = 0.3;   // The chance to replay a run that was cut short,
constexpr std::size_t extension             = 4;     // with a horizon so many times as long.
constexpr std::size_t trigger_divisor       = 16;    // A run waits for its trigger for the horizon over this.
constexpr double      accept_loss           = 0.03;  // The chance to keep a run that is slightly worse,
constexpr int         loss_divisor          = 50;    // which means by at most 1 plus the score over this.
constexpr double      another_mutation      = 0.4;   // The chance to change one more cell of a start.
constexpr double      mutant_moves_first    = 0.5;   // The chance that the changed process then moves first.
constexpr double      insert_move           = 0.4;   // The chance that a schedule gains a move, and delays none.
constexpr int         stem_radii            = 3;     // Shrinking keeps the stem within radius 0, 1, ... below this.

// Strategies of the adversary
constexpr double round_robin       = 0.5;  // The chance that it serves the actors in turn.
constexpr double redraw_for_loops  = 0.2;  // The chance that it redraws its preferences in each step,
constexpr double redraw_otherwise  = 0.6;  // and that chance where no loop is wanted.
constexpr double starve            = 0.4;  // The chance that it starves a process, where a loop is wanted.

// Distances and their evaluation
constexpr std::int64_t  farthest_comparison = 1 << 12;  // The distance of one comparison is capped here.
constexpr std::int64_t  farthest            = 1 << 24;  // So is a sum, which sharing can make exponential.
constexpr std::uint64_t graded_span         = 64;       // Equality in a wider range is graded by the difference.
constexpr std::size_t   long_chain          = 64;       // A longer conjunction or disjunction is balanced.
constexpr std::size_t   cached_term_sets    = 16;       // An evaluator keeps the values of so many sets of terms.
constexpr std::size_t   most_noted_changes  = 1 << 14;  // Its log of changed cells is cleared at this length.
constexpr std::size_t   few_inputs          = 128;      // Up to here, all inputs are compared in place of the log.

// The hunt as an engine
constexpr double patience          = 0.25;  // After a failure, a hunt with no given effort ends when this much finds no more.
constexpr double effort_in_a_proof = 0.2;   // In a proof, the hunt for one claim has this effort,
constexpr double delay_in_a_proof  = 4;     // and lets the solver work alone for up to so many seconds.

// clang-format on

}  // namespace settle::hunting::tuning
