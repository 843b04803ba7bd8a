#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "checker/exhaustion/answers/cost.h"
#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/chance/decision_process.h"
#include "checker/exhaustion/chance/enclosure.h"
#include "checker/exhaustion/chance/probability_errors.h"
#include "checker/exhaustion/chance/round_table.h"
#include "checker/exhaustion/chance/scheduler_and_faults.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/search/fair_components.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/structure/tracer.h"

namespace settle::engine {
namespace {

// The end components in which the daemon can let time pass without end, fairly or not.
Acceptance passing_time(const Graph& graph, Unit unit) {
  Acceptance acceptance = LongestTimes::pumping(unit, graph.programs);
  acceptance.coins = Coins::random;
  return acceptance;
}

// Builds and solves the Markov decision process of a query. Its choices are the daemon's or, under
// the uniform scheduler, those of the adversary that injects faults.
class ChanceSearch {
 public:
  ChanceSearch(ExecutionGraph& executions, const Cost& cost)
      : executions_(executions),
        context_(executions.context()),
        cost_(cost),
        rules_{.environment = executions.environment(),
               .picks_uniformly = cost.averaging.uniform_scheduler},
        marks_(executions.layout(rules_).fault_marks()),
        uniform_(cost.averaging.uniform_scheduler && marks_.faults.empty()),
        search_(executions, {cost.wait}) {
    if (has_adversary_of_faults()) check_applications();
  }

  Measurement expected_time(double precision) {
    NodeSet region = search_.without_target();
    if (cost_.averaging.starts == OverStarts::shortest) {
      if (const std::optional<Node> arrived = (executions_.starts() - region).least())
        return result_of({Amount::exact_mean(0), *arrived});
      region = waiting() - infinite_nodes();
      if (!search_.roots().intersects(region))
        return Measurement::infinite("The expected time is unbounded from every start.");
    } else if (uniform_) {
      if (!prob0().empty()) {
        return Measurement::infinite(
            "With some probability the system comes to a configuration from which the target "
            "cannot be reached.");
      }
    } else if (cost_.optimum == Optimum::least) {
      region = prob1_exists();
      if (!(search_.roots() - region).empty())
        return Measurement::infinite(
            "From some start, no daemon reaches the target with probability 1.");
    } else if (has_adversary_of_faults()) {
      if (!stalled_by_faults().empty())
        return Measurement::infinite(
            "With some probability the faults can keep the system from the target for as long as "
            "they like, or for good.");
    } else if (can_delay_for_ever()) {
      return Measurement::infinite(
          "With some probability the daemon can keep the system from the target for as long as it "
          "likes, or for good.");
    }
    const NodeSet roots = search_.roots() & region;
    if (cost_.unit == Unit::rounds) return expected_rounds(roots, region, precision);
    const NodeSet safe = region | ~search_.without_target();
    const Graph graph = safe_choices(graph_of_choices(), safe);

    ChanceRules rules = common_rules(std::identity());
    rules.unit = cost_.unit;
    rules.programs = graph.programs;
    rules.has_free_steps = executions_.has_free_steps();
    return result_of(enclose_value(graph, reached(graph, roots, region), rules, cost_.optimum,
                                   start_values(roots, executions_.starts() & safe), precision,
                                   context_));
  }

  Measurement probability(double precision) {
    const NodeSet goal = ~search_.without_target();
    const NodeSet region = uniform_ ? waiting() - prob0() : search_.without_target();
    const Graph graph = graph_of_choices();
    ChanceRules rules = common_rules(std::identity());
    rules.goal = &goal;
    rules.has_free_steps = !cost_.limit || executions_.has_free_steps();
    if (cost_.limit) {
      rules.programs = graph.programs;
      rules.denominator = nullptr;
    }
    // Under global fairness the daemon can stay only where the goal is unreachable, and there the
    // probability is 0 anyway.
    if (!uniform_ && cost_.optimum == Optimum::least && !executions_.is_globally_fair())
      rules.may_stay = has_adversary_of_faults() ? fair_to_the_scheduler(graph)
                                                 : executions_.fairness(Coins::random);
    const NodeSet roots = search_.roots() & region;
    const NodeSet nodes = reached(graph, roots, region);
    const StartValues starts = start_values(roots, executions_.starts(), &goal);
    return result_of(cost_.limit ? enclose_within(graph, nodes, rules, cost_.optimum, starts,
                                                  *cost_.limit, precision, context_)
                                 : enclose_value(graph, nodes, rules, cost_.optimum, starts,
                                                 precision, context_));
  }

  Trace why_infinite() {
    const Graph& graph = executions_.graph();
    if (uniform_) return trace_of(executions_, way_to(graph, prob0()), executions_.rules());
    if (cost_.optimum == Optimum::least) {
      const Node start = (search_.roots() - prob1_exists()).least().value();
      return trace_of(executions_, {start}, executions_.rules());
    }
    if (has_adversary_of_faults()) {
      Walk walk = way_to(graph_of_choices(), stalled_by_faults());
      for (Walk::Edge& edge : walk.edges) edge.moved -= marks_.unused;
      return trace_of(executions_, walk, rules_);
    }
    if (search_.can_avoid_target(Coins::random)) return search_.counterexample(Coins::random);
    Trace trace = search_.accepted_run(passing_time(graph, cost_.unit));
    trace.pumped = true;
    return trace;
  }

 private:
  std::optional<Optimum> over_starts() const {
    if (cost_.averaging.starts == OverStarts::average) return std::nullopt;
    return cost_.averaging.extreme(cost_.kind == Cost::Kind::probability, cost_.optimum);
  }

  bool has_adversary_of_faults() const { return !marks_.faults.empty(); }
  bool faults_join_steps() const {
    const Concurrency& concurrency = executions_.model().concurrency();
    return concurrency.forces_any() && !concurrency.faults_act_alone;
  }

  void check_applications() const {
    const auto is_scheduled_application = [](const Action& action) {
      return action.role != Role::program && !action.is_fault;
    };
    const std::vector<Action>& actions = executions_.model().instance().protocol().actions;
    if ((!faults_join_steps() && !cost_.limit) ||
        std::ranges::none_of(actions, is_scheduled_application))
      return;
    throw Unfinished(
        Unfinished::Cause::size,
        fmt::format("with both faults and an environment, the uniform scheduler {}",
                    cost_.limit ? "takes no horizon" : "does not take the synchronous daemon"));
  }

  Graph steps() { return rules_.picks_uniformly ? executions_.graph(rules_) : executions_.graph(); }
  Graph choices_among(const Graph& steps) const {
    return has_adversary_of_faults() ? with_one_scheduled_choice(steps, marks_, faults_join_steps())
                                     : steps;
  }
  Graph graph_of_choices() { return choices_among(steps()); }

  // A daemon that minimizes the time never takes a choice that may leave the safe nodes.
  Graph safe_choices(const Graph& graph, const NodeSet& safe) const {
    return !uniform_ && cost_.optimum == Optimum::least ? confine(graph, safe) : graph;
  }

  // The nodes before the target at which an execution can end or has an accepted cycle.
  NodeSet accepted_nodes(const Graph& graph, const Acceptance& acceptance) const {
    const AcceptedNodes found =
        find_accepted(graph, search_.roots(), search_.without_target(), acceptance, context_);
    return found.cycles | found.ends;
  }

  // The nodes at which the faults can keep the system from the target. In rounds, that includes the
  // cycles of faults alone that complete round after round.
  NodeSet stalled_by_faults() {
    const Graph graph = graph_of_choices();
    NodeSet places = accepted_nodes(graph, fair_to_the_scheduler(graph));
    if (cost_.unit != Unit::rounds) return places;
    const NodeSet reached =
        reach_within(graph, search_.roots(), search_.without_target(), context_);
    return places | find_accepted(without_marks(steps(), marks_.scheduled), reached, reached,
                                  passing_time(graph, Unit::rounds), context_)
                        .cycles;
  }

  // A shortest walk from a root to one of the places, which does not pass the target.
  Walk way_to(const Graph& graph, const NodeSet& places) const {
    const Graph before_target = confine(graph, search_.without_target());
    return shortest_walk(before_target, search_.roots(), places, context_).value();
  }

  // The nodes that are reachable from the starts without passing the target.
  const NodeSet& waiting() {
    if (!waiting_)
      waiting_ = reached_from(executions_, search_.roots(), {}, &search_.without_target());
    return *waiting_;
  }

  // Whether the graph of choices has every edge of the executions, at least from the waiting nodes.
  bool keeps_every_edge() const {
    return !has_adversary_of_faults() && (uniform_ || cost_.optimum == Optimum::greatest ||
                                          cost_.kind == Cost::Kind::probability);
  }

  // What the roots lead to within the region, in the graph of choices.
  NodeSet reached(const Graph& graph, const NodeSet& roots, const NodeSet& region) {
    if (keeps_every_edge() && roots == search_.roots() && waiting().is_subset_of(region))
      return waiting();
    return reach_within(graph, roots, region, context_);
  }

  // Prob0: the waiting nodes from which the target is unreachable.
  NodeSet prob0() {
    // There are none if a claim has shown that every fair execution leaves the waiting nodes.
    const auto& left = executions_.last_empty_region;
    if (left && !executions_.is_bounded() &&
        left->first == executions_.fairness(left->first.coins) &&
        waiting().is_subset_of(*left->second))
      return NodeSet(waiting().size());
    return waiting() - able_to_reach(executions_, waiting(), ~search_.without_target());
  }

  // Prob1E: the waiting nodes from which some daemon reaches the target with probability 1. It is
  // the greatest set from which the target is reachable by choices whose outcomes all stay in it.
  NodeSet prob1_exists() {
    const NodeSet target = ~search_.without_target();
    const Graph all = graph_of_choices();
    for (NodeSet kept = waiting();;) {
      const NodeSet safe = kept | target;
      const Graph edges = with_coins(confine(all, safe), Coins::random);
      NodeSet able = able_to_reach(edges, kept, target, context_);
      if (able == kept) return kept;
      kept = std::move(able);
    }
  }

  // The waiting nodes from which the expected time is infinite.
  NodeSet infinite_nodes() {
    if (!uniform_ && cost_.optimum == Optimum::least) return waiting() - prob1_exists();
    const NodeSet places = uniform_                    ? prob0()
                           : has_adversary_of_faults() ? stalled_by_faults()
                                                       : delaying_nodes();
    return places | able_to_reach(confine(graph_of_choices(), search_.without_target()), waiting(),
                                  places, context_);
  }

  // Where the daemon can delay the target for ever. can_delay_for_ever tests only if there are any.
  NodeSet delaying_nodes() {
    const Graph& graph = executions_.graph();
    NodeSet places = accepted_nodes(graph, passing_time(graph, cost_.unit));
    if (executions_.has_free_steps() || cost_.unit == Unit::rounds) {
      places |= executions_.is_globally_fair()
                    ? prob0()
                    : accepted_nodes(graph, executions_.fairness(Coins::random));
    }
    return places;
  }

  // A cycle on which no time passes counts only if it is fair.
  bool can_delay_for_ever() {
    // Where every cycle is fair and takes time, this is the search that convergence needs too.
    const Model& model = executions_.model();
    const auto is_unfair = [](const FairnessConstraint& c) {
      return c.fairness == Fairness::unfair;
    };
    if (!executions_.has_free_steps() && !executions_.is_globally_fair() &&
        cost_.unit != Unit::rounds && std::ranges::all_of(model.constraints(), is_unfair)) {
      return search_.can_avoid_target(Coins::random);
    }
    if (search_.roots().empty()) return false;
    const Graph& graph = executions_.graph();
    return search_.has_accepted_run(passing_time(graph, cost_.unit)) ||
           ((executions_.has_free_steps() || cost_.unit == Unit::rounds) &&
            search_.can_avoid_target(Coins::random));
  }

  // Unlike a worst case, a mean depends on just where rounds end. So it takes the product with the
  // round monitor, in which the step that begins a round takes the time of that round.
  Measurement expected_rounds(const NodeSet& first, const NodeSet& region, double precision) {
    const std::optional<RoundSymmetry> symmetry = symmetry_of_rounds();
    const RoundSymmetry* const renaming = symmetry ? &*symmetry : nullptr;
    const RoundSeeds seeds = seeds_of(first, renaming);
    const auto solve = [&](const auto& rounds, const Graph& product, bool takes_all_pairs) {
      const auto base_of = [&](Node node) { return rounds.base_of(node); };
      StartValues starts{over_starts(),
                         rounds.at_zero(seeds.nodes),
                         {},
                         base_of,
                         known_starts(executions_.starts() - search_.roots())};
      if (!starts.extreme) {
        starts.waiting.for_each(
            [&](Node node) { starts.weights.push_back(seeds.weights[base_of(node)]); });
      }
      const NodeSet between = rounds.at_zero(region);
      const NodeSet safe = ~rounds.lift(search_.without_target() - region);
      ChanceRules rules = common_rules(base_of);
      rules.timed_sources = &between;
      rules.has_free_steps = true;
      rules.may_have_end_components = !uniform_ && has_end_component(region);
      rules.reaches_all_nodes = takes_all_pairs && keeps_every_edge();
      return result_of(enclose_value(safe_choices(choices_among(product), safe),
                                     rounds.lift(region), rules, cost_.optimum, starts, precision,
                                     context_));
    };

    const MarkLayout layout = executions_.layout(rules_);
    const Graph base = steps();
    if (const auto table =
            layout.is_inline() ? RoundTable::of(base, waiting(), renaming, context_) : nullptr) {
      // Widening reaches most pairs, so it would not pay to search for the others.
      const bool widened = should_widen(*table);
      return solve(*table, table->graph(base, widened), widened);
    }
    const Graph until_target =
        with_steps_from(symmetry ? symmetry->graph(base) : base, search_.without_target());
    const Product rounds(
        until_target, symmetry ? symmetry->monitor() : round_monitor(layout.constraint_marks_end()),
        seeds.nodes, context_);
    return solve(rounds, rounds.graph(until_target), true);
  }

  // The nodes at which the first round begins. For a mean, each has the weight of its starts.
  struct RoundSeeds {
    NodeSet nodes;
    ZeroedArray<std::uint64_t> weights;
  };
  RoundSeeds seeds_of(const NodeSet& first, const RoundSymmetry* symmetry) const {
    const bool is_mean = !over_starts();
    RoundSeeds seeds{NodeSet(first.size()), ZeroedArray<std::uint64_t>(is_mean ? first.size() : 0)};
    first.for_each([&](Node node) {
      const Node seed = symmetry != nullptr ? symmetry->representative_of(node) : node;
      seeds.nodes.set(seed);
      if (is_mean)
        seeds.weights[seed] += executions_.space().weight(executions_.configuration_of(node));
    });
    return seeds;
  }

  // Widening adds rows, which might cost a small process its fraction.
  bool should_widen(const RoundTable& table) const {
    const double outcomes = std::min(table.edges() / tuning::edges_per_merged_outcome, 0x1p63);
    return executions_.planner().may_widen_rounds(cost_) &&
           !DecisionProcess::suits_fractions(0, static_cast<std::uint64_t>(outcomes), context_);
  }

  std::optional<RoundSymmetry> symmetry_of_rounds() {
    if (!executions_.has_nodes_of_space()) return std::nullopt;
    const std::vector<Symmetry> group = executions_.planner().group_for_mean_rounds(cost_);
    const Space& space = executions_.space();
    if (group.size() < 2 || !RoundSymmetry::fits(space, executions_.layout(rules_), group.size()))
      return std::nullopt;
    return RoundSymmetry(space, group, search_.roots(), waiting());
  }

  // If the waiting nodes of a region hold no end component, neither does a product with them.
  bool has_end_component(const NodeSet& region) {
    const NodeSet nodes = waiting() & region;
    const auto stop = [](std::span<const Node> /*nodes*/, MarkSet /*excluded*/) { return false; };
    return !search_fair_components(graph_of_choices(), nodes, nodes, {.coins = Coins::random},
                                   {stop}, context_);
  }

  // `base_of` takes a node of the process's graph to one of the executions.
  ChanceRules common_rules(std::function<Node(Node)> base_of) const {
    const auto denominator = [this, base_of = std::move(base_of)](Node node) {
      return common_denominator(executions_.space(), executions_.digits_of(base_of(node)),
                                rules_.picks_uniformly);
    };
    return {.uniform = uniform_,
            .roundings = roundings_in_a_step(executions_.model(), rules_.picks_uniformly),
            .denominator = denominator};
  }

  // No two starts have the same configuration.
  Count weight_of_starts(const NodeSet& starts) const {
    NodeSet configurations(executions_.space().size());
    starts.for_each([&](Node node) { configurations.set(executions_.configuration_of(node)); });
    return executions_.space().count(configurations);
  }

  // One start for all of these, which have the same value. Only a mean needs their weights.
  std::optional<StartValues::Start> known_starts(const NodeSet& nodes) const {
    if (nodes.empty()) return std::nullopt;
    return StartValues::Start{*nodes.least(), over_starts() ? 0 : weight_of_starts(nodes)};
  }

  // The starts that are no roots have the value 1 in the goal, and 0 elsewhere.
  StartValues start_values(const NodeSet& roots, const NodeSet& all,
                           const NodeSet* goal = nullptr) const {
    StartValues starts{over_starts(), roots};
    if (!starts.extreme) {
      roots.for_each([&](Node node) {
        starts.add_weight(executions_.space(), executions_.configuration_of(node));
      });
    }
    if (goal != nullptr) starts.at_one = known_starts(all & *goal);
    starts.at_zero = known_starts(goal != nullptr ? all - roots - *goal : all - roots);
    return starts;
  }

  Measurement result_of(const Enclosure& enclosure) {
    Measurement measurement{.amount = enclosure.amount, .stopped = enclosure.stopped};
    if (enclosure.stopped || !over_starts()) return measurement;
    try {
      measurement.trace = trace_of(executions_, {enclosure.attained_at}, executions_.rules());
    } catch (const Unfinished& stop) {
      measurement.stopped = stop;
    }
    return measurement;
  }

  ExecutionGraph& executions_;
  Context& context_;
  const Cost& cost_;
  StepRules rules_;
  FaultMarks marks_;
  bool uniform_;  // chance decides everything
  LivenessSearch search_;
  std::optional<NodeSet> waiting_;
};

// Without coins, the greatest expected time is the worst case.
Measurement without_coins(ExecutionGraph& executions, const Cost& cost) {
  Measurement found =
      worst_case(executions, {.wait = cost.wait, .unit = cost.unit}, Coins::adversarial);
  if (found.unbounded()) {
    found.remark = "The daemon can keep the system from the target for as long as it likes.";
    return found;
  }
  found.amount = Amount::exact_mean(found.amount.value);
  if (found.trace) {
    found.trace->states.resize(1);
    found.trace->steps.clear();
  }
  return found;
}

}  // namespace

Measurement expected_time(ExecutionGraph& executions, const Cost& cost, double precision) {
  if (cost.unit == Unit::rounds && executions.planner().rounds_are_steps()) {
    Cost in_steps = cost;
    in_steps.unit = Unit::steps;
    return expected_time(executions, in_steps, precision);
  }
  if (executions.starts().empty()) {
    if (cost.averaging.starts != OverStarts::shortest) return {Amount::exact_mean(0)};
    return {{Amount::Kind::none}};
  }
  if (cost.averaging.is_adversarial() && cost.optimum == Optimum::greatest &&
      !executions.model().has_coins()) {
    return without_coins(executions, cost);
  }
  return ChanceSearch(executions, cost).expected_time(precision);
}

Measurement probability(ExecutionGraph& executions, const Cost& cost, double precision) {
  const Optimum extreme = cost.averaging.extreme(/*is_probability=*/true, cost.optimum);
  if (executions.starts().empty()) return {Amount::exact_mean(extreme == Optimum::least ? 1 : 0)};
  return ChanceSearch(executions, cost).probability(precision);
}

Trace why_infinite(ExecutionGraph& executions, const Cost& cost) {
  return ChanceSearch(executions, cost).why_infinite();
}

}  // namespace settle::engine
