#include "checker/exhaustion/symbolic/symbolic_solver.h"

#include "checker/exhaustion/answers/safety.h"

namespace settle::engine {
namespace {

class SymbolicCase final : public Case {
 public:
  // The bad configurations that it finds are added to `bad`.
  SymbolicCase(SymbolicStructure& structure, const Query& query, DiagramSet& bad)
      : executions_(structure, query),
        space_(structure.space()),
        query_(query),
        bad_(bad),
        deciding_(space_.set(DiagramTable::nowhere)) {}

  bool has_start() override { return !executions_.starts.empty(); }
  bool comes_to(Term condition) override { return !executions_.where(condition).empty(); }

  bool is_decided() override {
    space_.context().begin_pass("predicates, on diagrams", 0);
    const DiagramSet& scope = executions_.scope;
    if (const auto* configuration = std::get_if<BadConfiguration>(&query_.kind)) {
      bad_ |= deciding_ = executions_.where(configuration->bad);
    } else if (const auto* step = std::get_if<BadStep>(&query_.kind)) {
      const DiagramSet sources = executions_.where(step->before);
      const DiagramSet targets =
          executions_.structure.select(step->after, bad_steps().post(sources));
      deciding_ = bad_steps().pre(targets) & sources;
    } else {
      const DiagramSet targets = executions_.where(std::get<CanReach>(query_.kind).target);
      deciding_ = scope - executions_.graph.leading_to(targets, scope);
    }
    return !deciding_.empty();
  }

  Trace shortest_decision() override {
    SymbolicWalk walk = executions_.walk_to(deciding_);
    const std::size_t focus = walk.steps.size();
    if (const auto* step = std::get_if<BadStep>(&query_.kind))
      walk.step_into(bad_steps(), executions_.where(step->after));
    if (const auto* configuration = std::get_if<BadConfiguration>(&query_.kind))
      show_nested_causes(walk, configuration->bad);
    Trace trace = executions_.trace_of(walk);
    trace.focus = focus;
    return trace;
  }

  bool can_avoid_target(Coins coins) override { return wait().can_avoid_target(coins); }
  bool may_end_waiting() override { return !wait().ends_without_target().empty(); }
  bool target_stays_reachable() override { return wait().target_stays_reachable(); }

  Trace counterexample() override { return wait().counterexample(query_.coins); }

  Measurement measure(double /*precision*/) override {
    const auto& cost = std::get<Cost>(query_.kind);
    if (cost.kind == Cost::Kind::value) return extreme_value(cost);
    if (cost.kind == Cost::Kind::longest && can_avoid_target(query_.coins))
      return Measurement::shown_infinite(counterexample());
    return wait().worst_case(cost);
  }

 private:
  SymbolicGraph bad_steps() const {
    return executions_.where_steps(std::get<BadStep>(query_.kind).step.value_or(true_term));
  }

  SymbolicWait& wait() {
    if (wait_) return *wait_;
    const auto* cost = std::get_if<Cost>(&query_.kind);
    return wait_.emplace(
        executions_, cost != nullptr ? FairCycle{cost->wait} : std::get<FairCycle>(query_.kind));
  }

  // Makes the walk longer by the execution that decides a nested claim, and so on inwards.
  void show_nested_causes(SymbolicWalk& walk, Term condition) {
    Terms& terms = space_.model().terms();
    const auto holds = [&](Term term) {
      return space_.contains(executions_.where(term), walk.states.back());
    };
    while (const auto claim = nested_cause(terms, condition, holds)) {
      condition = claim->possibly ? claim->body : terms.negation(claim->body);
      const SymbolicGraph graph =
          executions_.structure.graph(query_.environment && !claim->without_environment);
      const DiagramSet goals = executions_.where(condition);
      if (!space_.contains(graph.leading_to(goals, executions_.scope), walk.states.back())) return;
      walk.walk_into(graph, goals, executions_.scope);
    }
  }

  // Its trace leads to a nearest configuration with that value.
  Measurement extreme_value(const Cost& cost) {
    const DiagramSet among = executions_.where(cost.wait.target);
    const Diagram values = space_.of(cost.value);
    const auto found = space_.leaves_within(among.diagram(), values);
    if (found.empty()) return {{Amount::Kind::none}};
    const auto [best, leaf] = cost.optimum == Optimum::least ? *found.begin() : *found.rbegin();
    const DiagramSet attaining = among & space_.set(space_.apply(Op::equal, values, leaf));
    return {exactly(best), executions_.trace_of(executions_.walk_to(attaining))};
  }

  SymbolicExecutions executions_;
  SymbolicSpace& space_;
  const Query& query_;
  DiagramSet& bad_;
  DiagramSet deciding_;  // where an execution that decides the query ends, or takes its bad step
  std::optional<SymbolicWait> wait_;
};

class SymbolicSolver final : public Solver {
 public:
  explicit SymbolicSolver(SymbolicStructure& structure)
      : structure_(structure), bad_(structure.space().set(DiagramTable::nowhere)) {}

  std::unique_ptr<Case> open(const Query& query) override {
    return std::make_unique<SymbolicCase>(structure_, query, bad_);
  }
  Count bad_configurations() override { return structure_.space().count(bad_); }

 private:
  SymbolicStructure& structure_;
  DiagramSet bad_;
};

}  // namespace

std::unique_ptr<Solver> symbolic_solver(SymbolicStructure& structure) {
  return std::make_unique<SymbolicSolver>(structure);
}

}  // namespace settle::engine
