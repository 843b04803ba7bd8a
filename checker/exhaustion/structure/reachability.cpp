#include "checker/exhaustion/structure/reachability.h"

namespace settle::engine {

std::shared_ptr<BlockGraph> blocks_for(ExecutionGraph& executions, const StepReduction& reduction,
                                       Node nodes) {
  Planner& planner = executions.planner();
  Space& space = executions.space();
  if (!space.has_blocks() || (!executions.has_nodes_of_space() && !executions.is_bounded()) ||
      !planner.suits_blocks(nodes, space.size()))
    return nullptr;
  // A search in blocks holds several sets at once.
  if (executions.context().memory_left() < space.size()) return nullptr;
  const BlockSteps* steps = planner.block_steps(reduction, executions.search_scope(), nodes);
  if (steps == nullptr) return nullptr;
  std::shared_ptr<BlockGraph> graph = space.blocks(*steps, executions.rules());
  planner.note_blocks(graph != nullptr);
  return graph;
}

NodeSet reached_from(ExecutionGraph& executions, const NodeSet& sources,
                     const StepReduction& reduction, const NodeSet* region) {
  if (region != nullptr && sources == *region) return sources;
  Context& context = executions.context();
  const auto graph = [&] {
    const Graph all = executions.reduced(reduction);
    return region != nullptr ? confine(all, *region) : all;
  };
  std::shared_ptr<BlockGraph> blocks;
  // There may be millions of small levels, so the planner is asked again only for twice the nodes.
  Node asked_for = 0;
  const auto blocks_take_over = [&](Node seen) {
    if (seen < 2 * asked_for || !executions.planner().suits_blocks(seen, sources.size()))
      return false;
    asked_for = seen;
    return (blocks = blocks_for(executions, reduction, seen)) != nullptr;
  };
  NodeSet seen = blocks_take_over(sources.count())
                     ? sources
                     : reach(graph(), sources, context, blocks_take_over);
  if (!blocks) return seen;
  BlockReach found = reach_in_blocks(*blocks, seen, region, false);
  return found.complete ? std::move(found.nodes) : reach(graph(), found.nodes, context);
}

NodeSet with_step_into(ExecutionGraph& executions, const NodeSet& sources, const NodeSet& targets,
                       const StepReduction& reduction, Seek seek) {
  if (sources.empty()) return sources;
  Context& context = executions.context();
  const auto blocks = blocks_for(executions, reduction, sources.count());
  if (!blocks)
    return with_edge_into(executions.reduced(reduction), sources, targets, context, seek);
  context.begin_pass("the steps, in blocks", 0);
  const BlockSet without =
      blocks->without_edge_into(blocks->edges(), blocks->set_of(sources), blocks->set_of(targets));
  return sources - without.nodes();
}

NodeSet able_to_reach(ExecutionGraph& executions, const NodeSet& roots, const NodeSet& goals) {
  const StepReduction reduction = executions.steps_for_reachability();
  BlockReach found{goals};
  if (const auto blocks = blocks_for(executions, reduction, (roots - goals).count()))
    found = reach_in_blocks(*blocks, goals, nullptr, true);
  if (found.complete) return std::move(found.nodes) & roots;
  return able_to_reach(executions.reduced(reduction), roots, found.nodes, executions.context());
}

}  // namespace settle::engine
