#include "checker/exhaustion/structure/execution_graph.h"

#include "checker/exhaustion/monitor/least_counters.h"
#include "checker/exhaustion/structure/reachability.h"

namespace settle::engine {

ExecutionGraph::ExecutionGraph(KripkeStructure& structure, SharedSet sources, bool environment,
                               int bound)
    : structure_(structure),
      environment_(environment),
      sources_(std::move(sources)),
      bound_(bound) {
  if (is_bounded()) return;
  starts_ = sources_;
  renumber_if_few();
}

const Product& ExecutionGraph::product() const {
  if (product_) return *product_;
  const int programs = model().program_count();
  return product_.emplace(
      space().graph(rules()),
      bound_ == in_turn ? turn_monitor(programs) : bound_monitor(programs, bound_), *sources_,
      context());
}

const NodeSet& ExecutionGraph::starts() const {
  if (!starts_) starts_ = std::make_shared<NodeSet>(product().at_zero(*sources_));
  return *starts_;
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
  if (sources_ == structure_.initial() && !model().instance().protocol().initial)
    return configurations_ = sources_;
  if (is_bounded()) return configurations_ = reached_within_bound();
  const bool is_everything =
      sources_ == structure_.reachable() || (sources_ == structure_.initial() && environment_);
  if (is_everything && structure_.reachable() && keeps_the_bound())
    return configurations_ = structure_.reachable();
  return configurations_ =
             std::make_shared<NodeSet>(reached_from(*this, *sources_, steps_for_reachability()));
}

SharedSet ExecutionGraph::reached_within_bound() {
  if (!product_ && bound_ != in_turn && !planner().takes_all_counters(sources_->count())) {
    const Graph unbounded = space().graph(rules());
    if (with_edge_into(unbounded, *sources_, ~*sources_, context(), Seek::at_least_one).empty())
      return sources_;
    if (std::optional<NodeSet> all = reach_within_bound(unbounded, bound_, *sources_, context()))
      return std::make_shared<NodeSet>(*std::move(all));
  }
  return std::make_shared<NodeSet>(product().project(scope()));
}

const NodeSet& ExecutionGraph::scope() {
  return is_bounded() ? product().nodes() : subgraph_ ? subgraph_nodes_ : *configurations();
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

bool ExecutionGraph::comes_to(Term condition) {
  if (!is_bounded()) return reaches(where(condition));
  return (structure_.is_plain(condition) && !structure_.select(condition, *sources_).empty()) ||
         !structure_.select(condition, *configurations()).empty();
}

NodeSet ExecutionGraph::project(NodeSet nodes) const {
  if (subgraph_) return subgraph_->project(nodes);
  return is_bounded() ? product().project(nodes) : std::move(nodes);
}

NodeSet ExecutionGraph::lift(NodeSet configurations) const {
  if (subgraph_) return subgraph_->lift(configurations);
  return is_bounded() ? product().lift(configurations) : std::move(configurations);
}

NodeSet ExecutionGraph::where(Term condition) {
  if (condition == false_term) return NodeSet(starts().size());
  if (subgraph_ && structure_.is_plain(condition))
    return space().select_among(condition, subgraph_->members());
  return lift(structure_.is_plain(condition) ? space().select(condition)
                                             : structure_.select(condition, *configurations()));
}

Graph ExecutionGraph::graph(const StepRules& rules) const {
  const Graph unbounded = space().graph(rules);
  if (subgraph_) return subgraph_->graph(unbounded);
  return is_bounded() ? product().graph(unbounded) : unbounded;
}

const Graph& ExecutionGraph::graph() {
  if (!graph_) graph_ = graph(rules());
  return *graph_;
}

Acceptance ExecutionGraph::fairness(Coins coins) {
  Acceptance acceptance = Acceptance::of_daemon(layout(rules()), coins);
  // The bound serves each program, but not each of its actions or partners.
  if (!keeps_the_bound()) acceptance.unfair -= acceptance.programs;
  return acceptance;
}

}  // namespace settle::engine
