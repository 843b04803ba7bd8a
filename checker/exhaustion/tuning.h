// The tuning constants of the exhaustive engine. They trade time against memory and against the
// length of a trace, and none changes a verdict.
#pragma once

#include <cstddef>
#include <cstdint>

#include "checker/runtime/context.h"

// clang-format off
namespace settle {

// Tests change these, so that a small case takes the path of a large one.
struct Tuning {
  std::uint32_t large_stack = 1 << 19;         // A thread with this many nodes on Tarjan's stack makes the others wait.
  std::uint64_t long_cycle = 1 << 12;          // From a cycle of this many nodes on, all threads share its component.
  std::uint64_t many_pending_edges = 1 << 18;  // With this many edges left to follow, a frame keeps only a few.
  std::uint64_t large_product = 1 << 15;       // From this size on, blocks are tried and symmetries must be worth their cost.
  std::uint64_t sparse_share = 512;            // Executions that reach one configuration in this many are renumbered.
  std::uint64_t block_bits = 1 << 13;          // A block has up to this many configurations, unless it would be tiny.
  std::uint64_t node_work = 32;                // Expanding one node costs this much, in the unit of work on blocks.
  std::uint64_t shared_block_work = 1 << 13;   // Threads share a wave of blocks that has this much work.
  std::uint64_t small_region = 1 << 13;        // Up to this many nodes, a counterexample does not depend on reductions.
  std::uint64_t first_walk = 1 << 12;          // With more, a walk over this many edges looks for one first.
  std::uint64_t shared_outcomes = 1 << 14;     // An iteration over fewer outcomes runs on one thread.
  std::uint64_t outcomes_for_waves = 1 << 19;  // A component with this many outcomes is iterated in waves, which threads share.
  std::uint64_t outcomes_for_a_level = 1 << 14;  // Components that have this many in all are solved side by side.
  std::uint64_t round_pairs_per_edge = 16;     // The states of a round are numbered in a table if an edge has at most this many.
  std::uint64_t exact_work = 1 << 18;          // An exact fraction may take this many operations.
  long double product_for_diagrams = 1 << 18;  // From this size on, decision diagrams are tried.
  double share_for_diagrams = 0.3;             // They may spend this share of what the other stores would cost.
  std::uint64_t least_budget = 1 << 17;        // They are not tried on a question with a smaller budget.
  std::int64_t narrow_cell = 32;               // A cell with more digits has an edge only for those that it is known to take.
  std::uint64_t diagram_garbage = 1 << 18;     // Decision diagrams may leave this many words of garbage, and more if they are large.
  bool tries_doubles = true;                   // A decision process is solved in doubles first.
  bool eliminates = true;                      // In doubles, elimination is tried beside value iteration.
  bool pools_all_marks = false;                // Even the sets of marks that fit in a word are pooled.
};

inline constexpr Tuning default_tuning;
inline const Tuning& tuning_of(const Context& context) { return context.tuning ? *context.tuning : default_tuning; }

namespace engine::tuning {

// The estimate of what exhaustion would cost a proof.
constexpr double steps_per_effort = 1e10;          // An effort of 1 pays for this many steps, of which reductions skip most.
constexpr double cost_of_hashing = 200;            // A step between hashed configurations counts as this many.
constexpr std::uint64_t branching_samples = 64;    // The steps of this many configurations are counted.
constexpr double effort_without_counting = 0.005;  // If the whole product costs less, the reachable part is not counted.
constexpr double most_branching_to_count = 4096;   // Nor is it if a configuration has more steps than this.
constexpr double values_to_count = 1 << 22;        // With an effort of 1, that count stops at this many values of cells.
constexpr double most_effort_to_suggest = 1000;    // An unknown answer names the effort that would do, up to this.

// The census and faults.
constexpr std::size_t head_of_a_list = 100;            // This many configurations of a list are published, in case a limit stops the rest.
constexpr std::uint64_t boxes_for_a_past = 1 << 15;    // This many boxes are searched for a legitimate configuration before a fault.
constexpr std::uint64_t few_before_a_fault = 1 << 15;  // A quick search before a fault hashes up to this many configurations.
constexpr std::size_t cached_edges = 1 << 19;          // While it counts the pasts of each node, a thread keeps this many edges.

// The store.
constexpr std::uint64_t small_product = 1 << 20;          // Up to this many configurations, every store and reduction is cheap.
constexpr long double modest_product = 1 << 27;           // Up to this many, indexing costs little memory, so hashing stops sooner.
constexpr long double hashing_trial = 1 << 13;            // It then stops after about this many configurations.
constexpr int most_hashed_share = 256;                    // Hashing stops at the latest after one configuration in this many.
constexpr int least_hashed_share = 2048;                  // It may always store one configuration in this many.
constexpr std::uint64_t boxes_for_an_estimate = 1 << 12;  // This many boxes are searched to estimate the initial configurations.
constexpr std::uint64_t boxes_for_errors = 1 << 17;       // This many are searched for an error in `initial` before diagrams are.
constexpr std::size_t cached_executions = 3;              // This many execution graphs are kept for later queries.
constexpr std::size_t longest_cached_trace = 1 << 10;     // A worst case is kept with them if it has up to this many steps.
constexpr std::size_t key_batch_words = 1 << 14;          // A thread collects this many words of keys before it stores them.
constexpr std::size_t key_prefetch = 16;                  // The slot of a key is prefetched this many keys ahead.
constexpr std::size_t cached_views = 1 << 16;             // In the hashed store, a table of views has up to this many slots.
constexpr int bits_of_a_view = 18;                        // A part of a term is cached by its views if it reads up to this many bits.
constexpr std::size_t cached_effects = 1 << 14;           // The different moves of an actor's views may have this many outcomes.

// Bounded daemons.
constexpr int passes_for_sure_fairness = 256;           // The game against the coins is given up after this many passes.
constexpr std::uint64_t comparisons_for_an_edge = 256;  // Antichains are given up once an edge takes this many, on average.

// Decision diagrams. Their effort is counted in edges, each of which takes about 8 ns.
constexpr std::size_t most_levels = 2048;                        // They take up to this many cells.
constexpr std::size_t most_links = 4096;                         // A network with more links is not even compiled for them.
constexpr std::size_t widest_level = 2048;                       // Each may take up to this many digits.
constexpr std::uint64_t effort_for_a_level = 256;                // Starting again with more digits costs this much for each level.
constexpr std::uint64_t least_effort_for_diagrams = 1 << 17;     // Reachability may always take this much.
constexpr std::uint64_t most_effort_for_a_question = 1U << 31;   // Where no other store fits, they may take this much.
constexpr std::uint64_t most_effort_for_an_operation = 1 << 28;  // One operation may then take this much.
constexpr double edges_per_effort = 1e9;                         // In `prove`, an effort of 1 gives them this much for each claim.
constexpr std::uint64_t least_operations = 8;                    // One operation may then take one of this many parts.
constexpr std::size_t walk_on_diagrams = 16;                     // Under the synchronous daemon, a walk of this many steps looks for a cycle.
constexpr std::size_t cached_conditions = 64;                    // The diagrams of this many conditions are kept.
constexpr int most_counted_failures = 3;                         // Up to this many failures each halve the next budget.
constexpr long double effort_for_safety = 0.15;                  // In that unit, blocks take about this much for each configuration,
constexpr long double effort_for_cycles = 0.45;                  // this much to search for cycles,
constexpr long double effort_for_times = 0.8;                    // and this much for a worst case, or twice that in rounds.
constexpr long double effort_by_node = 12;                       // A search that goes node by node takes this much for each, or a fifth under the synchronous daemon.
constexpr long double effort_for_every_step = 300;               // Testing each step of a node takes this much.
constexpr long double doubt_about_coins = 32;                    // A search for end components gets this much less of a budget.
constexpr long double effort_for_tables = 1 << 20;               // Setting up the indexed store takes this much.
constexpr long double effort_to_hash = 90;                       // Finding a configuration of the hashed store takes this much,
constexpr long double effort_when_hashed = 40;                   // and a search then takes this much for each.
constexpr std::uint64_t first_hashing_trial = 1 << 12;           // If diagrams fail, so many configurations are hashed before they try again.
constexpr std::uint64_t hashed_before_diagrams = 1 << 18;        // Where the past of a fault can be forgotten, so many are hashed first.
constexpr std::uint64_t growth_of_trials = 32;                   // Each further trial is this many times larger.
constexpr std::uint64_t expected_growth = 4;                     // A trial that does not end is taken to have found one in this many.

// Symmetry.
constexpr long double least_share_for_orbits = 1.0L / 64;  // A search through less of the product does not look for orbits.
constexpr std::size_t group_that_beats_blocks = 100;       // A group of this order is preferred to blocks.
constexpr std::uint64_t least_gain_of_orbits = 3;          // Orbits are listed if they reduce this much more than a rotation.
constexpr std::ptrdiff_t compared_cases = 16;              // A case of `forall` is compared with this many earlier ones.
constexpr long double most_local_states = 1 << 10;         // A population with more local states is not stored as multisets.
constexpr std::size_t most_kept_marks = 1 << 11;           // With more fairness constraints, the mark of each is made on demand.
constexpr std::uint64_t orbit_samples = 32;                // This many nodes are expanded to decide on a table of orbits.

// Predicates and successors.
constexpr std::uint64_t least_diagram_effort = 1 << 20;  // The diagram of a predicate may always take this many edges.
constexpr std::uint64_t most_diagram_effort = 1 << 23;   // No diagram may take more.
constexpr int predicate_splits = 64;                     // A predicate whose diagram is too large is split up to this often.
constexpr std::size_t unsplit_terms = 32;                // One with up to this many terms is evaluated instead of split.
constexpr std::size_t most_tabled_parts = 32;            // A function is put together from up to this many tables.
constexpr std::uint64_t least_copied_bits = 32;          // A repeated subdiagram with this many bits is copied, not walked.
constexpr std::size_t longest_batched_routine = 256;     // A longer routine is run node by node, so that it can skip branches.
constexpr std::uint64_t cached_step_tests = 1 << 14;     // This many values of a predicate on steps are cached.
constexpr std::size_t cached_moves = 1 << 12;            // An actor's moves are cached for up to this many configurations.
constexpr std::size_t cached_outcomes = 1 << 16;         // That cache stops growing at this many outcomes.
constexpr std::size_t misses_before_bypass = 1 << 12;    // After this many misses in a row, the cache is bypassed for a while.
constexpr std::size_t cached_groups = 1 << 12;           // The groups of movers are cached for this many interference graphs.
constexpr std::size_t most_mover_groups = 1 << 10;       // With more groups of movers, all their subsets are taken instead.
constexpr int few_movers = 4;                            // Up to this many movers, their subsets are taken without grouping.
constexpr std::size_t interference_lookups = 32;         // This many lookups may be spent on showing that movers are independent.

// Blocks.
constexpr std::uint64_t share_for_blocks = 256;          // Blocks are used if a search visits one node in this many.
constexpr std::uint64_t least_guard_effort = 1 << 16;    // The guards of transitions may always take this many edges.
constexpr long double product_for_guards = 1 << 19;      // Past this product, the effort for those guards grows more slowly.
constexpr std::ptrdiff_t most_observed_movers = 6;       // If more actors write what the target reads, blocks are not tried.
constexpr std::uint64_t effort_for_a_mover = 8;          // Trying to add a mover to a group counts as this many edges.
constexpr std::uint64_t effort_for_a_group = 128;        // Keeping a group counts as this many.
constexpr std::size_t few_groups = 128;                  // There may always be this many groups of one size.
constexpr std::size_t most_group_growth = 4;             // Beyond that, one more mover may multiply the groups by this much.
constexpr std::size_t cached_block_graphs = 3;           // This many block graphs are kept for later searches.
constexpr std::uint64_t least_relation_bytes = 1 << 22;  // The edges between blocks may always take this much memory.
constexpr std::uint64_t work_for_a_block = 16;           // Visiting a block counts as this much work, apart from its edges.
constexpr std::uint64_t cost_of_components = 4;          // A node on a cycle costs Tarjan's search this many times node_work.
constexpr std::uint32_t blocks_per_task = 1 << 10;       // A thread converts this many blocks of a set at a time.
constexpr std::uint64_t tiles_per_thread = 96;           // The blocks are cut into at least this many tiles for each thread.

// Searches that go node by node.
constexpr std::uint64_t parallel_ranges = 256;      // A parallel loop is cut into about this many ranges.
constexpr std::size_t edges_per_deep_frame = 3;     // Past many_pending_edges, a frame of Tarjan's stack keeps this many.
constexpr std::uint64_t share_to_abandon = 4;       // A stack with more than one node in this many is not given up for sharing.
constexpr std::uint64_t share_of_a_giant = 16;      // Sharing a component pays if it has one node in this many.
constexpr std::uint64_t share_for_a_sweep = 512;    // More nodes than one in this many are kept as bits, not as a list.
constexpr std::uint64_t most_fair_values = 4096;    // The values on fair cycles are sought for cells with up to this many.
constexpr double narrowing_to_go_on = 0.875;        // That goes on while a pass leaves less than this share of the configurations.
constexpr std::uint64_t small_hull_share = 16;      // A hull with one node in this many is searched before what some roots lead to.
constexpr std::uint64_t first_ancestors = 64;       // Of the ancestors of the slowest nodes, this many are searched first.
constexpr std::uint64_t share_for_a_walk = 64;      // The first walk also follows an edge for one node in this many.
constexpr std::uint64_t least_pruned_share = 1024;  // Pruning goes on while a pass drops one node in this many.
constexpr std::uint64_t looks_per_expansion = 64;   // An expansion costs as much as this many looks at a saved choice.
constexpr std::uint64_t action_samples = 64;        // This many configurations are tried first for enabled actions.

// Counterexamples.
constexpr std::size_t edges_for_a_start = 1 << 16;        // This many edges are spent on finding a start with few enabled programs.
constexpr std::size_t nodes_near_a_cycle = 1 << 11;       // This many nodes near a cycle are searched for a shorter one.
constexpr std::uint64_t lasso_tries = 16;                 // Up to this many further starts are tried for the shortest loop.
constexpr std::uint64_t nodes_for_lasso_tries = 1 << 20;  // Those tries may visit this many nodes in all.
constexpr std::size_t longest_shortened_loop = 100;       // Detours are cut out of a loop of up to this many steps.
constexpr std::int64_t longest_unrolled_bound = 10'000;   // A loop is unrolled to show that it exceeds a bound of up to this.

// Expected times and probabilities.
constexpr std::uint64_t outcomes_per_task = 1024;                     // A thread sweeps over about this many outcomes at a time.
constexpr std::uint64_t outcomes_per_wave = 1 << 15;                  // A wave of value iteration has at least this many outcomes.
constexpr std::uint64_t most_waves = 64;                              // A sweep has up to this many waves.
constexpr std::size_t most_strategy_passes = 16;                      // A sweep begins with up to this many passes over the best choices.
constexpr double slow_convergence = 0.3;                              // Sweeps are accelerated once one leaves this share of the movement.
constexpr std::size_t row_samples = 256;                              // This many rows are read to choose the direction of the sweeps.
constexpr double edges_per_merged_outcome = 16;                       // A table of rounds may have this many edges for an outcome that is stored.
constexpr std::uint64_t share_for_induction = 16;                     // Backward induction is tried if one node in this many waits.
constexpr std::uint64_t sweeps_before_policies = 16;                  // Value iteration makes this many sweeps before policy iteration.
constexpr std::uint64_t cost_of_elimination = 4;                      // One operation of an elimination costs this many of a sweep.
constexpr std::uint64_t least_elimination_work = 32;                  // An elimination needs this many operations for each outcome.
constexpr std::uint64_t first_double_work = 1 << 25;                  // The first attempt in doubles may take this many operations.
constexpr std::uint64_t most_stalled_work = std::uint64_t{1} << 32;   // An iteration that stalls is given up after this many.
constexpr std::uint64_t work_in_large_numbers = 1 << 26;              // An attempt in wide floats or fractions may take this many.
constexpr std::uint64_t work_between_steps = std::uint64_t{1} << 29;  // Under a horizon, steps that take no time get this many.
constexpr std::uint64_t sweeps_between_steps = 4096;                  // They get at least this many sweeps.

}  // namespace engine::tuning
}  // namespace settle
