// The tuning constants of the proof engine. They decide how soon it answers, and whether it answers
// `unknown`. None can turn one verdict into the other.
#pragma once

#include <cstddef>
#include <cstdint>

// clang-format off
namespace settle::proof_tuning {

// The portfolio.
constexpr double usual_work = 10e6;              // An effort of 1 gives the solver this much work for each claim.
constexpr double effort_of_a_replay = 1000;      // The check of a stored proof may take this much effort.
constexpr double deep_replay_factor = 2;         // Its deep attempt gets this many times the effort of the search.
constexpr double deep_share = 0.125;             // Before exhaustion, a deep attempt gets this share of its estimate.
constexpr double first_share_of_diagrams = 0.1;  // Before the deep attempts, decision diagrams get this share of the effort.
constexpr double least_deep_effort = 0.005;      // A deep attempt gets this effort, however quick exhaustion would be.
constexpr std::int64_t least_deep_parts = 100;   // It is made only if one of this many parts of the budget is left.
constexpr std::int64_t vacuity_parts = 10;       // The test for vacuity gets one of this many parts of a budget.

// The SAT solver. Work is counted in the unit of Budget, and these costs are rough fits to measured times.
constexpr std::int64_t work_of_a_clause = 1;     // Adding a short clause costs this much.
constexpr std::int64_t work_of_a_conflict = 40;  // A conflict costs this much, and more in a large formula.
constexpr std::int64_t work_of_a_call = 10;      // So does a call of the solver.

// Encodings.
constexpr std::size_t most_pairwise_literals = 12;  // "At most one" of up to this many literals is encoded pair by pair.
constexpr std::size_t most_one_hot_pairs = 256;     // An operation with more pairs of values is encoded in binary.
constexpr double most_counter_gates = 200'000;      // A sum whose counter needs more gates is encoded with adders.
constexpr std::int64_t most_one_hot_listed = 1024;  // A type that lists up to this many values is one-hot.
constexpr std::int64_t most_one_hot_range = 32;     // So is a range of up to this many.

// Bounded model checking and induction.
constexpr int shallow_lasso_depth = 4;                      // The first search for a lasso goes this many steps deep.
constexpr std::int64_t shallow_lasso_parts = 8;             // It gets one of this many parts of the budget.
constexpr std::int64_t work_of_a_shallow_search = 300'000;  // But it gets no more than this, whatever the effort.
constexpr int shallow_depth = 2;                            // The first attempt at a safety claim goes this many steps deep.
constexpr int full_depth = 100;                             // The second attempt at any claim goes this deep.
constexpr int short_wait = 2;                               // Induction tries to show that every wait ends within this many steps.
constexpr std::int64_t short_wait_parts = 16;               // That gets one of this many parts of the budget.
constexpr std::int64_t induction_parts = 8;                 // So does a step of k-induction for k of 2 or more.
constexpr std::int64_t diameter_parts = 16;                 // So does a test of the recurrence diameter.
constexpr std::int64_t lasso_parts = 4;                     // So does the search for a lasso of one length.
constexpr std::int64_t local_sum_parts = 8;                 // So does the bound on one actor's change of a sum.
constexpr std::ptrdiff_t short_sum = 8;                     // A claim about a longer sum is split by the actor that moves.
constexpr std::size_t most_suspect_actors = 4;              // Where that fails, up to this many actors are searched further.
constexpr std::int64_t most_guessed_values = 16;            // Houdini guesses "never this value" in types of up to this size.
constexpr std::int64_t least_wide_range = 8;                // It guesses preconditions for ranges of this many values or more.
constexpr std::size_t most_preconditions = 8;               // One conjunct of a claim gets up to this many.
constexpr int tries_for_fewer_movers = 24;                  // This many calls of the solver try to drop movers from a trace.
constexpr std::int64_t work_for_fewer_movers = 20'000;      // Each may take this much work.
constexpr std::uint64_t simulated_starts = 3;               // The quick search for a cycle simulates this many executions.
constexpr std::int64_t simulated_moves = 30'000;            // Each evaluates an actor's moves up to this often.

// Property-directed reachability.
constexpr double short_pdr_share = 0.015;           // A shallow attempt gives it this share of what is left of the budget.
constexpr double long_pdr_share = 0.75;             // A deep attempt gives it this share.
constexpr std::int64_t shortest_example_parts = 8;  // If it finds an example, a shortest one gets one of this many parts.
constexpr std::int64_t likely_guess_parts = 4;      // So does k-induction on the claims that are proved otherwise.
constexpr std::int64_t sample_parts = 8;            // So do the random executions that give the samples.
constexpr std::size_t samples_per_actor = 512;      // There are up to this many samples for each actor,
constexpr std::size_t most_samples = 32'768;        // and up to this many in all.
constexpr std::size_t most_guessed_constants = 8;   // Up to this many constants are guessed to bound a wide cell.
constexpr int most_obstacles = 3;                   // To drop an atom, up to this many predecessors are excluded.
constexpr int most_tries_for_good = 8;              // Up to this many are tried to bound a wide cell without any frame.
constexpr std::size_t most_excepted_values = 32;    // A clause lists up to this many values of a cell,
constexpr std::size_t most_excepted_processes = 2;  // or this many if they are processes.
constexpr std::size_t most_images = 5'000;          // A clause with more images is not tried for other processes.
constexpr double least_surprise = 8;                // Two halves exclude each other if chance joins them this much more often.
constexpr int most_breaks = 3;                      // A family of guesses is dropped once this many solutions have broken one.

// The parts of the text that a proof may speak of. Stored proofs need them, so these must never be lowered.
constexpr std::size_t most_visited_parts = 2'000;  // A guard or a claim gives up to this many parts.
constexpr std::size_t most_subjects = 3;           // A part has up to this many free names.
constexpr std::size_t most_instances = 40'000;     // They have up to this many values together.

// Proofs of liveness and time on one network.
constexpr std::int64_t work_of_a_first_try = 2'000'000;   // The try without lemmas gets this much work at most.
constexpr double effort_of_a_first_hunt = 0.03;           // If it fails, a hunt with this effort comes before the next.
constexpr double effort_before_lemmas = 0.1;              // With this effort, decision diagrams try to refute a claim first.
constexpr std::int64_t loop_parts = 8;                    // One of this many parts of the budget is kept to look for a loop.
constexpr std::int64_t invariant_parts = 4;               // A search for an invariant gets one of this many parts of what is left.
constexpr std::int64_t work_of_a_local_goal = 100'000;    // A goal about a few processes is given up after this much work.
constexpr std::int64_t work_of_an_easy_goal = 2'000;      // One about all first gets this much.
constexpr std::int64_t network_goal_parts = 16;           // It then gets one of this many parts of what is left.
constexpr std::int64_t work_before_a_report = 50'000;     // After this much, a finding about all is passed on at once.
constexpr std::int64_t work_of_a_candidate = 5;           // Making a candidate costs this much.
constexpr std::int64_t work_of_a_check = 10'000'000'000;  // The check of a proof may take this much for each place.
constexpr std::int64_t most_tested_values = 64;           // In a type of up to this size, each value is a candidate.
constexpr std::size_t few_values = 6;                     // In a type with more, single values are tried only after the thresholds.
constexpr std::int64_t most_thresholds = 256;             // Up to this many thresholds of a type are.
constexpr std::size_t most_combinations = 1'500;          // So are up to this many combinations of one process's variables.
constexpr std::size_t kept_solutions = 512;               // A site keeps this many solutions.
constexpr std::size_t sites_at_once = 16;                 // Up to this many sites work on the same facts.
constexpr int small_network = 12;                         // Each candidate is asked about among up to this many processes.
constexpr std::size_t splits_tried = 8;                   // It looks ahead at this many splits before it takes one.
constexpr std::size_t most_suppositions = 24;             // Cases are split up to this depth.
constexpr std::uint64_t effort_of_a_symmetry = 1 << 20;   // A diagram may take this many edges. Never lower it.

// Potentials.
constexpr double max_simplex_effort = 2e9;           // The pivots times the size of a linear program may come to this.
constexpr std::int64_t largest_multiple = 1 << 16;   // A solution is multiplied by up to this to make it whole.
constexpr std::size_t max_unknowns = 60'000;         // A linear program with more unknowns is not tried.
constexpr std::size_t max_share_pairs = 400'000;     // Nor is one with more pairs of moves at the two ends of a link.
constexpr std::size_t max_levels = 24;               // A lexicographic ranking has up to this many levels.
constexpr std::size_t most_rows_to_blame = 3'000;    // Where no ranking can exist, more moves are not searched for the cause.
constexpr double greatest_entry = 1e7;               // No entry in the table of a potential is greater.
constexpr double cost_of_an_entry = 1e-4;            // Each entry costs this much, so that it is 0 unless it is needed.
constexpr double most_quick_states = 50'000;         // The first attempt lists up to this many states of neighbourhoods.
constexpr std::size_t most_quick_rows = 2'000;       // It takes up to this many different moves.
constexpr double many_neighborhood_states = 20'000;  // With more, a potential for all networks of that degree is tried first.
constexpr double many_picks = 256;                   // If an `any` has more values, its moves are listed only
constexpr double most_picks_to_list = 3e6;           // if they come to this many in all neighbourhoods together.

// Proofs for every network.
constexpr std::int64_t max_view_effort = 1'500'000'000;  // The steps between views may take this many table lookups.
constexpr int effort_of_evaluating = 100;                // Evaluating a condition on a step counts as this many.
constexpr int effort_of_a_balance = 20;                  // Recording the change of a sum in a step counts as this many.
constexpr std::size_t max_balances = 1'000'000;          // A sum may change in up to this many different ways.
constexpr int largest_star = 16;                         // Counterexamples are looked for on stars of up to this many processes.
constexpr int largest_varied = 6;                        // Ids, roots and ports are varied on graphs of up to this size.
constexpr std::size_t most_labellings = 48;              // Up to this many such variations of one graph are checked.
constexpr std::size_t most_special_ids = 8;              // Up to this many of the protocol's own numbers are tried as ids.

// The search of small networks. Effort is counted in configurations, each once for each open claim.
constexpr double usual_search = 6e6;          // An effort of 1 gives the search this much.
constexpr double most_check = 1e6;            // One network may take this much.
constexpr double effort_of_starting = 1e3;    // Each takes this much more than its configurations.
constexpr int smallest_size = 3;              // Networks of up to this many processes are searched before any proof.
constexpr double first_search = 2e5;          // That first search may take this much.
constexpr double search_before_lemmas = 2e6;  // A second one, before any lemma is proved, may take this much.
constexpr double most_first_check = 2e4;      // One of its networks may take this much.

}  // namespace settle::proof_tuning
