// The executions that start in some configurations, as a graph.
//
// A node is a configuration or, under a bounded daemon, a configuration with the daemon's counters.
// Where the executions keep to a few configurations of a large space, those are numbered anew.
// Queries are answered on an execution graph, and never learn which.
#pragma once

#include <map>
#include <tuple>

#include "checker/exhaustion/monitor/product.h"
#include "checker/exhaustion/search/fair_components.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/kripke_structure.h"
#include "checker/exhaustion/structure/subgraph.h"

namespace settle::engine {

class ExecutionGraph {
 public:
  // The product with the counters of a bound other than 0 is built when it is first needed.
  ExecutionGraph(KripkeStructure& structure, SharedSet sources, bool environment, int bound);

  KripkeStructure& structure() const { return structure_; }
  Space& space() const { return structure_.space(); }
  const Model& model() const { return structure_.model(); }
  Context& context() const { return structure_.context(); }
  Planner& planner() const { return structure_.planner(); }
  SearchScope search_scope() const { return {environment_, is_bounded()}; }
  bool environment() const { return environment_; }
  // Whether its nodes have the numbers that the space gives their configurations.
  bool has_nodes_of_space() const { return !is_bounded() && !subgraph_; }
  bool is_bounded() const { return bound_ != 0; }
  // Whether each walk is an execution that the daemon's bound, if it has one, allows.
  bool keeps_the_bound() const { return is_bounded() || model().concurrency().bound == 0; }
  bool is_globally_fair() const { return model().daemon().fairness == Fairness::global; }
  // Whether some step may move no program.
  bool has_free_steps() const { return environment_ && model().has_environment(); }

  // These are sets of configurations.
  const SharedSet& sources() const { return sources_; }
  const SharedSet& configurations();  // all that the executions come to
  NodeSet erroneous_configurations(Term erroneous);
  bool comes_to(Term condition);
  NodeSet project(NodeSet nodes) const;
  Node configuration_of(Node node) const {
    return is_bounded() ? product().base_of(node) : subgraph_ ? subgraph_->members()[node] : node;
  }
  Digits digits_of(Node node) const { return space().digits_of(configuration_of(node)); }

  // These are sets of nodes.
  const NodeSet& starts() const;
  const NodeSet& scope();  // all that the executions come to
  NodeSet lift(NodeSet configurations) const;
  NodeSet where(Term condition);  // it is exact only within the scope
  bool reaches(const NodeSet& nodes) {
    return nodes.intersects(starts()) || nodes.intersects(scope());
  }
  // A shortest walk from a start to one of the goals, of which some must lie in the scope.
  Walk walk_to(const NodeSet& goals) {
    return shortest_walk(graph(), starts(), goals, context()).value();
  }

  // The rules of the graph, which may be changed before they are given to graph().
  StepRules rules(StepReduction reduction = {}) const {
    return {environment_, {}, std::move(reduction)};
  }
  Graph graph(const StepRules& rules) const;
  const Graph& graph();  // with every step
  Graph reduced(const StepReduction& reduction) const { return graph(rules(reduction)); }
  StepReduction steps_for_reachability() {
    return planner().steps_for_reachability(search_scope());
  }
  MarkLayout layout(const StepRules& rules) const { return space().layout(rules); }
  // What the daemon promises of infinite executions. Without its counters, a bound leaves weak
  // fairness.
  Acceptance fairness(Coins coins);

  // The last region that a search has shown to have no accepted execution.
  std::optional<std::pair<Acceptance, SharedSet>> last_empty_region;
  // The last result of hull_of_scope.
  std::optional<std::pair<Acceptance, SharedSet>> last_hull;
  // The worst cases found so far with their traces, by the wait, the unit and the coins.
  std::map<std::tuple<Term, Wait::Begins, Term, Unit, Coins>, std::pair<Amount, Trace>> worst_cases;

 private:
  void renumber_if_few();
  const Product& product() const;
  SharedSet reached_within_bound();

  KripkeStructure& structure_;
  bool environment_;
  SharedSet sources_;
  int bound_;
  mutable std::optional<Product> product_;
  std::optional<Subgraph> subgraph_;
  NodeSet subgraph_nodes_;
  mutable SharedSet starts_;
  SharedSet configurations_;
  std::optional<Graph> graph_;
};

}  // namespace settle::engine
