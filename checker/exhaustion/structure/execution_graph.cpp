#include "checker/exhaustion/structure/execution_graph.h"

#include "checker/exhaustion/structure/reachability.h"

namespace settle::engine {

ExecutionGraph::ExecutionGraph(KripkeStructure& structure, SharedSet sources, bool environment,
                               int bound)
    : structure_(structure),
      environment_(environment),
      sources_(std::move(sources)),
      starts_(sources_) {
  if (bound == 0) {
    renumber_if_few();
    return;
  }
  const Graph unbounded = structure.space().graph(rules());
  product_.emplace(unbounded, bound_monitor(unbounded.programs.count(), bound), *sources_,
                   context());
  starts_ = std::make_shared<NodeSet>(product_->at_zero(*sources_));
}

void ExecutionGraph::renumber_if_few() {
  const Node size = sources_->size();
  const auto are_too_many = [&](Node nodes) { return !planner().should_renumber(nodes, size); };
  if (!structure_.reachable() || sources_ == structure_.reachable() ||
      sources_ == structure_.initial() || are_too_many(sources_->count())) {
    return;
  }
  bool complete = true;
  NodeSet all = reach(reduced(steps_for_reachability()), *sources_, context(),
                      [&](Node seen) { return !(complete = !are_too_many(seen)); });
  if (!complete) return;
  subgraph_.emplace(all);
  subgraph_nodes_ = NodeSet::all(subgraph_->size());
  starts_ = std::make_shared<NodeSet>(subgraph_->lift(*sources_));
  configurations_ =
      subgraph_->size() == starts_->count() ? sources_ : std::make_shared<NodeSet>(std::move(all));
  ++context().counts.subgraphs;
}

const SharedSet& ExecutionGraph::configurations() {
  if (configurations_) return configurations_;
  if (product_) return configurations_ = std::make_shared<NodeSet>(product_->project(scope()));
  const bool is_everything =
      sources_ == structure_.reachable() || (sources_ == structure_.initial() && environment_);
  if (is_everything && structure_.reachable()) return configurations_ = structure_.reachable();
  return configurations_ =
             std::make_shared<NodeSet>(reached_from(*this, *sources_, steps_for_reachability()));
}

const NodeSet& ExecutionGraph::scope() {
  return product_ ? product_->nodes() : subgraph_ ? subgraph_nodes_ : *configurations();
}

NodeSet ExecutionGraph::erroneous_configurations(Term erroneous) {
  if (subgraph_ && structure_.is_plain(erroneous)) {
    const NodeSet nodes = where(erroneous);
    return nodes.empty() ? NodeSet() : project(nodes);
  }
  if (structure_.is_plain(erroneous)) {
    NodeSet anywhere = space().select(erroneous);
    return anywhere.empty() ? std::move(anywhere) : std::move(anywhere) & *configurations();
  }
  return structure_.select(erroneous, *configurations());
}

NodeSet ExecutionGraph::project(NodeSet nodes) const {
  if (subgraph_) return subgraph_->project(nodes);
  return product_ ? product_->project(nodes) : std::move(nodes);
}

NodeSet ExecutionGraph::lift(NodeSet configurations) const {
  if (subgraph_) return subgraph_->lift(configurations);
  return product_ ? product_->lift(configurations) : std::move(configurations);
}

NodeSet ExecutionGraph::where(Term condition) {
  if (condition == false_term) return NodeSet(starts_->size());
  if (subgraph_ && structure_.is_plain(condition))
    return space().select_among(condition, subgraph_->members());
  return lift(structure_.is_plain(condition) ? space().select(condition)
                                             : structure_.select(condition, *configurations()));
}

Graph ExecutionGraph::graph(const StepRules& rules) const {
  const Graph unbounded = space().graph(rules);
  if (subgraph_) return subgraph_->graph(unbounded);
  return product_ ? product_->graph(unbounded) : unbounded;
}

const Graph& ExecutionGraph::graph() {
  if (!graph_) graph_ = graph(rules());
  return *graph_;
}

Acceptance ExecutionGraph::fairness(Coins coins) {
  return Acceptance::of_daemon(layout(rules()), coins);
}

}  // namespace settle::engine
