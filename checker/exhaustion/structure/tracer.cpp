#include "checker/exhaustion/structure/tracer.h"

#include <set>
#include <unordered_map>

#include "checker/exhaustion/steps/labelled_steps.h"

namespace settle::engine {
namespace {

class Tracer {
 public:
  Tracer(ExecutionGraph& executions, const StepRules& rules, Coins coins)
      : executions_(executions),
        space_(executions.space()),
        layout_(space_.layout(rules)),
        labelled_(layout_, space_.indexing(), coins) {}

  // Follows the walk from `digits`, a configuration that its start stands for.
  Path follow(const Walk& walk, Digits digits) {
    Path path{{space_.model().decode(digits)}};
    for (const Walk::Edge edge : walk.edges) {
      space_.context().poll();
      const Steps& steps = labelled_.compose(digits);
      const Node target = executions_.configuration_of(edge.target);
      std::optional<std::pair<Step, Node>> best;
      for (std::size_t i = 0; i < steps.size; ++i) {
        if (!same_movers(steps.moved[i], edge.moved)) continue;
        if (space_.locate(after(digits, steps.target[i])) != target) continue;
        Step step = labelled_.step(steps.target[i]);
        if (!best || step.size() < best->first.size()) best = {std::move(step), steps.target[i]};
      }
      digits = after(digits, best.value().second);
      path.steps.push_back(std::move(best->first));
      path.states.push_back(space_.model().decode(digits));
    }
    return path;
  }

  // The step with the fewest movers whose coins lead to just these nodes.
  Step step_of(const Digits& digits, const EndComponentState::Choice& choice, Node copies) {
    std::set<Node> wanted;
    for (const Node target : choice.targets)
      wanted.insert(executions_.configuration_of(target / copies));
    const Steps& steps = labelled_.compose(digits);
    std::optional<Step> best;
    for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
      end = steps.end_of_choice(begin);
      if (steps.moved[begin] != choice.moved) continue;
      std::set<Node> targets;
      for (std::size_t i = begin; i < end; ++i)
        targets.insert(space_.locate(after(digits, steps.target[i])));
      Step step = labelled_.step(steps.target[begin]);
      if (targets == wanted && (!best || step.size() < best->size())) best = std::move(step);
    }
    return best.value();
  }

 private:
  bool same_movers(MarkSet a, MarkSet b) const {
    if (!executions_.structure().traits().renames_processes) return a == b;
    return (a & layout_.programs()).count() == (b & layout_.programs()).count();
  }

  Digits after(Digits digits, Node label) const {
    labelled_.apply(label, digits);
    return digits;
  }

  ExecutionGraph& executions_;
  Space& space_;
  MarkLayout layout_;
  LabelledSteps labelled_;
};

}  // namespace

Path path_of(ExecutionGraph& executions, const Walk& walk, const StepRules& rules) {
  return Tracer(executions, rules, Coins::adversarial)
      .follow(walk, executions.digits_of(walk.start));
}

Trace trace_of(ExecutionGraph& executions, const Walk& walk, const StepRules& rules) {
  KripkeStructure& structure = executions.structure();
  Tracer tracer(executions, rules, Coins::adversarial);
  Digits start = executions.digits_of(walk.start);
  std::optional<Path> approach;
  if (const Node first = executions.configuration_of(walk.start);
      !structure.initial()->test(first)) {
    const std::shared_ptr<ExecutionGraph> outer = structure.executions(structure.initial(), true);
    const NodeSet goal = outer->lift(NodeSet::only(first, structure.space().size()));
    approach = path_of(*outer, outer->walk_to(goal), outer->rules());
    start = structure.model().encode(approach->states.back());
  }
  Trace trace{tracer.follow(walk, start)};
  trace.approach = std::move(approach);
  trace.focus = trace.steps.size();
  return trace;
}

std::vector<TrapState> trap_of(ExecutionGraph& executions, const StepRules& rules,
                               const std::vector<EndComponentState>& states, Node copies) {
  Tracer tracer(executions, rules, Coins::random);
  std::unordered_map<Node, std::size_t> position;
  for (const EndComponentState& state : states) position.emplace(state.node, position.size());
  std::vector<TrapState> trap;
  for (const EndComponentState& state : states) {
    executions.context().poll();
    const Digits digits = executions.digits_of(state.node / copies);
    TrapState& place = trap.emplace_back(TrapState{executions.model().decode(digits)});
    for (const EndComponentState::Choice& choice : state.choices) {
      auto& outcomes =
          place.choices.emplace_back(TrapState::Choice{tracer.step_of(digits, choice, copies)})
              .outcomes;
      for (const Node target : choice.targets) outcomes.push_back(position.at(target));
      std::sort(outcomes.begin(), outcomes.end());
    }
  }
  return trap;
}

}  // namespace settle::engine
