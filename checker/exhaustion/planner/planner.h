// Decides how an exhaustive check stores its configurations, and which reductions each search uses.
//
// Every condition under which a reduction is sound stands here and nowhere else, beside its reason
// and beside what it would cost: in the other files of this folder. The searches
// take what they are given. Each decision is recorded for the report.
#pragma once

#include <map>

#include "checker/exhaustion/planner/step_reduction.h"
#include "checker/exhaustion/tuning.h"
#include "checker/request.h"
#include "checker/runtime/context.h"
#include "core/model/symmetry.h"
#include "specs/query.h"

namespace settle::engine {

// A group of symmetries, each of whose orbits becomes one node.
struct Quotient {
  // Either a top_rotation, or else all the elements of the group.
  std::optional<Symmetry> rotation;
  std::vector<Symmetry> group;
  bool renames_processes = false;
  bool multisets = false;  // in place of those two: all orders of the members of a population
};

struct QuotientChoice {
  const Quotient* quotient = nullptr;
  bool prefers_blocks = false;  // a larger group was passed over so that blocks can be used
};

// In place of a bound: the enabled programs move one at a time in a fixed cyclic order, which is
// within every bound.
inline constexpr int in_turn = -1;

// Which executions a search is about.
struct SearchScope {
  bool environment = true;
  bool with_counters = false;  // its nodes have the counters of a bounded daemon
  bool random_coins = false;   // they are tossed after the daemon has chosen
};

// What the planner may ask about the target of a wait.
struct Target {
  Term term = true_term;
  // In the reduced graph: whether no step begins where it holds, and whether none leads out of it.
  std::function<bool(const StepReduction&)> is_terminal;
  std::function<bool(const StepReduction&)> is_closed;
};

// The effort that decision diagrams may spend on a piece of work, and on each operation within it.
struct DiagramBudget {
  std::uint64_t total = 0;
  std::uint64_t each = 0;
  bool is_last = false;  // no later try would get more
};

class Planner {
 public:
  Planner(const Model& model, const Request& request, Context& context);

  const Model& model() const { return model_; }
  Context& context() const { return context_; }
  const Indexing& indexing() const { return indexing_; }
  Diagrams& diagrams() { return diagrams_; }

  // The store. Those that can refuse throw Unfinished with the figures.

  // How many configurations the hashed store may hold before it is given up for the indexed one.
  // Empty if hashing should not be tried.
  std::optional<std::uint64_t> hashing_budget();
  // The cells that the hashed store may leave out, because nothing but `initial` reads them.
  CellSet cells_to_forget() const;
  // How many configurations are hashed before decision diagrams are tried, if any.
  std::optional<std::uint64_t> hashing_before_diagrams() const;
  // One of these two must be called before any of the members below.
  void use_hashed_store(bool forgets);
  void use_indexed_store();
  bool uses_tables();
  void refuse_unless_fits(long double nodes) const;
  void note_reachable(std::uint64_t configurations) { reachable_ = configurations; }

  // Whether the members of a population differ only in their states. The multiset quotient then
  // needs neither store, so the store may be chosen late or never.
  bool has_multisets() const { return multisets_.has_value(); }

  // Decision diagrams. They are tried first, with a share of what the other stores would cost.

  // Why they cannot be used for the model or for a question, or null.
  const char* objection_to_diagrams() const;
  const char* objection_to_diagrams(const Question& question) const;
  // For finding the reachable configurations, if there are at least so many.
  DiagramBudget budget_for_reachability(long double configurations) const;
  // Whether the other stores may search for the answer in blocks, which the indexed store then
  // decides.
  bool may_use_blocks(const Question& question, long double configurations) const;
  bool expects_blocks(const Query& query);
  // There is none if the question is too small to be worth a try.
  std::optional<DiagramBudget> budget_for(const Question& question, long double configurations,
                                          bool hopes_for_blocks) const;
  // For where no other store can answer.
  DiagramBudget last_budget() const;
  bool has_only_diagrams() const;  // `prove` tries them where no other store is within its effort
  // Records that they gave an answer, or why not.
  void use_diagrams(const char* reason);
  void pass_over_diagrams(const char* reason);
  // Halves their later budgets.
  void trust_diagrams_less();

  // Symmetry. A quotient lasts as long as the planner, and a null one means the whole space.

  const Quotient* quotient_for_counting(const Predicate& predicate);
  // With `blocks` false, the caller knows that the search will go node by node.
  QuotientChoice quotient_for(const std::vector<Query>& cases, bool blocks = true);
  // The cases without those that a symmetry maps to an earlier one, whose answer they share.
  std::vector<Query> distinct_cases(const std::vector<Query>& cases);
  // The group by which the product with the round monitor may be reduced. It may be empty.
  std::vector<Symmetry> group_for_mean_rounds(const Cost& cost);
  // Whether each step is a round of its own.
  bool rounds_are_steps() const;
  // Whether a mean may be taken on a widened RoundTable.
  bool may_widen_rounds(const Cost& cost) const;

  // Whether it is known without a search that no walk goes on for ever.
  bool every_walk_ends(bool environment);

  // Bounded daemons.

  // Whether what the query looks for is absent within the bound if it is absent without it.
  bool may_drop_the_bound(const Query& query);
  // Whether the product with the counters is searched as it is, from so many starts.
  bool takes_all_counters(std::uint64_t starts) const;
  // The bounds within which a counterexample to liveness is looked for first.
  std::vector<int> tighter_bounds(std::uint64_t starts) const;

  // Steps.

  // Whether the answer can depend on the counters of a bounded daemon.
  bool needs_counters(const Query& query) const;
  // Keeps the reachable nodes.
  StepReduction steps_for_reachability(SearchScope scope);
  // Keeps some bad step if there is one.
  StepReduction steps_for_bad_step(const BadStep& bad, SearchScope scope);
  // Keeps, from every node, its bad step with the fewest movers.
  StepReduction steps_in_cone_of_influence(const BadStep& bad, SearchScope scope);
  // Keeps every execution that avoids the target: those that end, and the cycles that are weakly or
  // `strongly` fair. Without a target, it keeps all such cycles.
  StepReduction steps_for_liveness(SearchScope scope, bool strongly, const Target* target);
  // Keeps the longest ways to the target.
  StepReduction steps_for_longest_path(Unit unit, SearchScope scope, const Target& target);
  // Keeps, from each node, some choice that stays in a set however the coins fall, if there is one.
  StepReduction steps_for_pruning(SearchScope scope);

  // A condition that holds on every fair cycle and wherever an execution may end. It is just `true`
  // if a better one would not repay its cost to a search through so many nodes.
  Term where_fair_executions_stay(SearchScope scope, std::uint64_t nodes);

  // Whether so many nodes are few enough to be numbered anew, so that sets of them are small.
  bool should_renumber(std::uint64_t nodes, std::uint64_t of) const;

  // Blocks.

  // Whether blocks are likely to be faster for a search through `nodes` out of `of` nodes.
  bool suits_blocks(std::uint64_t nodes, std::uint64_t of) const;
  // Transitions that cover the reduced steps, or null if blocks cannot be used. They last as long
  // as the planner.
  const BlockSteps* block_steps(const StepReduction& reduction, SearchScope scope,
                                std::uint64_t nodes);
  bool times_in_blocks(Unit unit, SearchScope scope);
  // Records that those steps were used, or that their block graph was too large.
  void note_blocks(bool paid);

  // Fills in Report::reductions and Report::plan.
  void describe_in(Report& report) const;

 private:
  // Records a decision, and returns `taken`.
  bool decide(PlanItem::Choice choice, bool taken, const char* reason);

  bool fits(long double nodes, double bytes_per_node) const;
  double bytes_when_hashed() const { return bytes_per_node_ + 32.0 * indexing_.words(); }
  bool is_large() const { return indexing_.configurations() >= tuning_of(context_).large_product; }

  bool would_hash(long double configurations) const;
  DiagramBudget share_of(long double effort, long double configurations) const;

  std::optional<Quotient> find_multisets() const;
  const Quotient* choose_multisets();
  const char* objection_to_renaming(const Query& query) const;
  const char* objection_to_orbits(const std::vector<Query>& cases, std::size_t group, bool blocks);
  bool is_rare(Term condition);
  bool starts_in_few_configurations(const Query& query);
  // The quotient by the symmetries that preserve the terms. `objection` says why processes may not
  // be renamed, and to_orbits(n) why a group of order n should not be listed. Null means no
  // objection.
  const Quotient* quotient_keeping(std::span<const Term> terms, const char* objection,
                                   const std::function<const char*(std::size_t)>& to_orbits);
  std::optional<Quotient> cheapest_quotient(const std::vector<Symmetry>& generators);
  bool are_symmetric(const Query& a, const Query& b);

  bool leaves_a_set(const BadStep& bad) const;
  const char* objection_to_serializing(SearchScope scope) const;
  StepReduction serialized(StepReduction reduction, SearchScope scope, const char* objection,
                           const char* reason = nullptr);
  CellSet cells_to_observe(Term target, SearchScope scope) const;

  std::optional<int> inner_level() const;
  const char* objection_to_blocks(const StepReduction& reduction, SearchScope scope) const;
  const char* objection_to_timing_in_blocks(Unit unit, SearchScope scope) const;
  const std::vector<SymbolicTransition>* single_transitions(bool environment);
  std::optional<BlockSteps> find_block_steps(const StepReduction& reduction, bool environment,
                                             std::uint64_t nodes);

  const Model& model_;
  const Request& request_;
  Context& context_;
  Indexing indexing_;
  Diagrams diagrams_;
  double bytes_per_node_;
  std::optional<Quotient> multisets_;
  std::optional<Symmetries> symmetries_;
  std::map<std::vector<Symmetry>, std::optional<Quotient>> quotients_;  // by their generators
  std::map<Term, bool> rare_;
  std::map<bool, bool> has_ranking_;  // by whether the applications take part
  bool is_indexed_ = false;
  bool is_hashed_ = false;
  bool forgets_ = false;  // the hashed store has left out some cells
  bool uses_diagrams_ = false;
  int failures_of_diagrams_ = 0;
  std::uint64_t reachable_ = 0;
  std::shared_ptr<Diagrams> guards_;
  // The keys say whether the applications take part. A value is empty if it would be too large.
  std::map<bool, std::optional<std::vector<SymbolicTransition>>> single_transitions_;
  // These come with the number of nodes for which they were last tried.
  std::map<std::pair<bool, CellSet>, std::pair<std::optional<BlockSteps>, std::uint64_t>>
      block_steps_;
  std::uint64_t largest_group_ = 1;
  std::vector<PlanItem> decisions_;
};

// What the searches of a request keep for each node. Their stacks, and the products of a bounded
// daemon, depend on the protocol and are counted as they grow.
double bytes_per_node(const Protocol& protocol, const Request& request);

// Why decision diagrams cannot be used, as far as that is known without a model. It may be null.
const char* early_objection_to_diagrams(const Instance& instance, const Request& request);

// Refuses a product that is too large to index, if neither `initial` nor diagrams can help. That
// takes no model, which would be slow to compile for a large network.
void refuse_if_hopeless(const Instance& instance, const Request& request, const Context& context);

}  // namespace settle::engine
