// The cases of a question on the indexed or the hashed store.
//
// A reduced structure gives the verdict. A counterexample is then looked for in the whole one: in
// all of it if it is small, and else only where the verdict was found.
#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/answers/cost.h"
#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/answers/safety.h"

namespace settle::engine {
namespace {

// The planner may prefer blocks to a quotient. Whether a worst case can use blocks is known only
// once its target has been searched, and if it cannot, the quotient is taken after all.
KripkeStructure& structure_for(StateSpaces& spaces, const std::vector<Query>& cases) {
  Planner& planner = spaces.planner();
  const auto [quotient, prefers_blocks] = planner.quotient_for(cases);
  KripkeStructure& structure = spaces.structure_of(quotient);
  const Cost* cost = prefers_blocks ? std::get_if<Cost>(&cases.front().kind) : nullptr;
  if (cost == nullptr || !target_prevents_blocks(*executions_of(structure, cases.front()), *cost))
    return structure;
  return spaces.structure_of(planner.quotient_for(cases, false).quotient);
}

class ExplicitCase final : public Case {
 public:
  // The bad configurations that it finds are added to `bad`.
  ExplicitCase(StateSpaces& spaces, KripkeStructure& structure, const Query& query,
               std::optional<NodeSet>& bad)
      : spaces_(spaces),
        structure_(structure),
        query_(query),
        bad_(bad),
        executions_(executions_of(structure, query)) {}

  bool has_start() override { return !executions_->starts().empty(); }
  bool comes_to(Term condition) override {
    return executions_->reaches(executions_->where(condition));
  }

  bool is_decided() override {
    NodeSet deciding = deciding_nodes(*executions_, query_);
    if (deciding.empty()) return false;
    if (std::holds_alternative<BadConfiguration>(query_.kind)) {
      deciding = executions_->project(std::move(deciding));
      bad_ = bad_ ? std::move(deciding) | *bad_ : std::move(deciding);
    }
    return true;
  }

  Trace shortest_decision() override {
    return engine::shortest_decision(
        *executions_of(spaces_.for_finite_trace(structure_, query_), query_), query_);
  }

  bool can_avoid_target(Coins coins) override {
    if (!query_.has_step_condition()) return search().can_avoid_target(coins);
    trace_on_steps_ = step_liveness_counterexample(*executions_, cycle(), coins);
    return trace_on_steps_.has_value();
  }

  bool target_stays_reachable() override { return search().target_stays_reachable(); }

  Trace counterexample() override {
    if (trace_on_steps_) return *std::move(trace_on_steps_);
    KripkeStructure& traced = executions_->is_globally_fair()
                                  ? spaces_.for_finite_trace(structure_, query_)
                                  : spaces_.whole();
    if (&traced == &structure_) return search().counterexample(query_.coins);
    return LivenessSearch(*executions_of(traced, query_), cycle())
        .counterexample_from_quotient(search(), query_.coins);
  }

  Measurement measure(double precision) override {
    Measurement found = engine::measure(*executions_, query_, precision);
    const Cost::Kind kind = std::get<Cost>(query_.kind).kind;
    try {
      if (found.unbounded() && (kind == Cost::Kind::longest || kind == Cost::Kind::expected))
        found.trace = why_unbounded(*executions_of(spaces_.whole(), query_), query_);
    } catch (const Unfinished&) {
      // If a limit stops the search for a strategy, the remark explains the result instead.
      if (found.remark.empty()) throw;
    }
    return found;
  }

 private:
  const FairCycle& cycle() const { return std::get<FairCycle>(query_.kind); }
  const LivenessSearch& search() {
    return search_ ? *search_ : search_.emplace(*executions_, cycle());
  }

  StateSpaces& spaces_;
  KripkeStructure& structure_;
  const Query& query_;
  std::optional<NodeSet>& bad_;
  std::shared_ptr<ExecutionGraph> executions_;
  std::optional<LivenessSearch> search_;
  std::optional<Trace> trace_on_steps_;
};

class ExplicitSolver final : public Solver {
 public:
  ExplicitSolver(StateSpaces& spaces, const std::vector<Query>& cases)
      : spaces_(spaces), structure_(structure_for(spaces, cases)) {}

  std::unique_ptr<Case> open(const Query& query) override {
    return std::make_unique<ExplicitCase>(spaces_, structure_, query, bad_);
  }
  Count bad_configurations() override { return bad_ ? structure_.space().count(*bad_) : 0; }

 private:
  StateSpaces& spaces_;
  KripkeStructure& structure_;
  std::optional<NodeSet> bad_;
};

}  // namespace

std::unique_ptr<Solver> explicit_solver(StateSpaces& spaces, const std::vector<Query>& cases) {
  return std::make_unique<ExplicitSolver>(spaces, cases);
}

MeasureResult answer_radius(StateSpaces& spaces, const Question& question) {
  MeasureResult result{.amount = {Amount::Kind::exact}};
  for (const Query& query : question.cases) {
    const std::shared_ptr<ExecutionGraph> executions = executions_of(spaces.whole(), query);
    const auto* cycle = std::get_if<FairCycle>(&query.kind);
    std::optional<Trace> trace =
        cycle != nullptr ? step_liveness_counterexample(*executions, *cycle, query.coins)
                         : step_on_the_way(*executions, std::get<BadStep>(query.kind));
    if (!trace) break;
    result.amount.value = query.bindings.front().number();
    trace->bindings = query.bindings;
    result.trace = std::move(trace);
  }
  return result;
}

}  // namespace settle::engine
