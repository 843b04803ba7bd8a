// The search for a counterexample to liveness of a step, as in `always eventually moved(q)`.
//
// Each node is paired with a flag that says whether the step into it met the target. The target is
// then a set of nodes again, and only the end of an execution needs a rule of its own.
#include <utility>

#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/search/components.h"
#include "checker/exhaustion/search/fair_components.h"
#include "checker/exhaustion/search/global_fairness.h"
#include "checker/exhaustion/search/lasso.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/hull.h"
#include "checker/exhaustion/structure/step_condition.h"
#include "checker/exhaustion/structure/tracer.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// Moves each bit i to 2i.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000'ffff'0000'ffff;
  bits = (bits | bits << 8) & 0x00ff'00ff'00ff'00ff;
  bits = (bits | bits << 4) & 0x0f0f'0f0f'0f0f'0f0f;
  bits = (bits | bits << 2) & 0x3333'3333'3333'3333;
  return (bits | bits << 1) & 0x5555'5555'5555'5555;
}

class StepLivenessSearch {
 public:
  StepLivenessSearch(ExecutionGraph& executions, const FairCycle& query)
      : executions_(executions),
        context_(executions.context()),
        query_(query),
        flagged_(graph_with_step_flag(executions, query.wait.target)),
        without_target_(with_flag(executions.scope(), 0)) {
    const Model& model = executions.model();
    const NodeSet ends =
        executions.where(model.may_end(executions.environment())) & executions.scope();
    good_ends_ = ends & executions.where(at_rest(model.terms(), query.wait.target));
    bad_ends_ = ends - good_ends_;
    roots_ = with_flag(query.wait.begins == Wait::Begins::at_the_start
                           ? executions.starts()
                           : executions.scope() & executions.where(query.wait.trigger),
                       0);
  }

  std::optional<Trace> counterexample(Coins coins) const {
    if (executions_.is_globally_fair()) return globally_fair_counterexample();
    Acceptance acceptance = executions_.fairness(coins);
    if (query_.target_must_last) acceptance.recurrent = &without_target_;
    const AcceptedNodes accepted = accepted_nodes(acceptance);
    if (!accepted.ends.empty()) return trace(stem_to(accepted.ends));
    if (accepted.cycles.empty()) return std::nullopt;

    auto [walk, focus] = stem_to(accepted.cycles);
    const std::size_t entry = walk.edges.size();
    if (coins == Coins::random) {
      Trace result = trace({walk, focus});
      result.trap = trap_of(executions_, flagged_.rules,
                            accepted_end_component(flagged_.graph, accepted.cycles, walk.last(),
                                                   acceptance, context_),
                            2);
      return result;
    }
    walk.append(accepted_loop(flagged_.graph, accepted.cycles, walk.last(), acceptance, context_));
    Trace result = trace({walk, focus});
    result.loop = entry;
    return result;
  }

 private:
  struct Stem {
    Walk walk;
    std::size_t focus = 0;  // where the wait begins
  };

  NodeSet with_flag(const NodeSet& nodes, Node flag) const {
    NodeSet flagged(flagged_.graph.size);
    for (Node word = 0; 64 * word < flagged.size(); ++word) {
      if (const auto half = static_cast<std::uint32_t>(nodes.words()[word / 2] >> word % 2 * 32))
        flagged.words()[word] = spread(half) << flag;
    }
    return flagged;
  }

  // They all lie in the hull. If the wait may begin anywhere there, nothing else is searched.
  AcceptedNodes accepted_nodes(const Acceptance& acceptance) const {
    const auto search = [&](const NodeSet& roots, const NodeSet& region) {
      AcceptedNodes found = find_accepted(flagged_.graph, roots, region, acceptance, context_);
      found.ends &= with_flag(bad_ends_, 0);
      return found;
    };
    const Node nodes = executions_.scope().count();
    if (const SharedSet hull = hull_of_scope(executions_, acceptance, nodes)) {
      NodeSet region = with_flag(*hull, 0);
      const bool has_only_roots = region.is_subset_of(roots_);
      if (query_.target_must_last) region |= with_flag(*hull, 1);
      if (has_only_roots) return search(region, region);
      if (hull->count() <= nodes / tuning::small_hull_share) {
        AcceptedNodes found = search(region, region);
        if (found.ends.empty() && found.cycles.empty()) return found;
      }
    }
    return search(roots_,
                  query_.target_must_last ? NodeSet::all(flagged_.graph.size) : without_target_);
  }

  // Nothing is enabled at an end, since global fairness allows no environment.
  std::optional<Trace> globally_fair_counterexample() const {
    const NodeSet waiting = without_target_ - with_flag(good_ends_, 0);
    const NodeSet doomed =
        query_.target_must_last
            ? unable_to_stabilize(flagged_.graph, roots_, waiting | with_flag(bad_ends_, 1),
                                  context_)
            : unable_to_reach_target(flagged_.graph, roots_ & waiting, waiting, context_);
    if (doomed.empty()) return std::nullopt;
    return trace(stem_to(doomed));
  }

  // From a start to a root, and from there to one of the places while waiting.
  Stem stem_to(const NodeSet& places) const {
    const Graph waiting = confine(flagged_.graph, without_target_);
    NodeSet useful = query_.wait.begins == Wait::Begins::anywhere
                         ? roots_ & places
                         : able_to_reach(waiting, roots_, places, context_);
    NodeSet(useful).for_each([&](Node root) {
      useful.set(root + 1);
    });  // the step that leads to a root comes before the wait
    Stem stem{shortest_walk(flagged_.graph, with_flag(executions_.starts(), 0), useful, context_)
                  .value()};
    stem.focus = stem.walk.edges.size();
    Node& root = stem.walk.edges.empty() ? stem.walk.start : stem.walk.edges.back().target;
    root -= root % 2;
    stem.walk.append(
        shortest_walk(waiting, NodeSet::only(root, waiting.size), places, context_).value());
    return stem;
  }

  Trace trace(Stem stem) const {
    stem.walk.renumber([](Node node) { return node / 2; });
    Trace result = trace_of(executions_, stem.walk, flagged_.rules);
    result.focus = stem.focus;
    return result;
  }

  ExecutionGraph& executions_;
  Context& context_;
  FairCycle query_;
  StepFilter flagged_;
  NodeSet without_target_;  // these two hold flagged nodes
  NodeSet roots_{0};
  NodeSet good_ends_{0};  // and these two hold nodes of the executions
  NodeSet bad_ends_{0};
};

}  // namespace

std::optional<Trace> step_liveness_counterexample(ExecutionGraph& executions,
                                                  const FairCycle& query, Coins coins) {
  return StepLivenessSearch(executions, query).counterexample(coins);
}

}  // namespace settle::engine
