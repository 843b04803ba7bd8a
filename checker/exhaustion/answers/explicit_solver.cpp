// The cases of a question on the indexed or the hashed store.
//
// A reduced structure gives the verdict. A counterexample is then looked for in the whole one: in
// all of it if it is small, and else only where the verdict was found.
#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/answers/bounded.h"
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

  bool has_start() override { return !executions_->sources()->empty(); }
  bool comes_to(Term condition) override { return executions_->comes_to(condition); }

  bool is_decided() override {
    if (executions_->is_bounded() && !may_find_without_bound(*executions_, query_)) return false;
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
    const bool is_bounded = executions_->is_bounded();
    if (!query_.has_step_condition()) {
      return is_bounded ? can_avoid_target_within_bound(*executions_, query_, coins)
                        : search().can_avoid_target(coins);
    }
    trace_on_steps_ = is_bounded ? counterexample_within_bound(*executions_, query_)
                                 : step_liveness_counterexample(*executions_, cycle(), coins);
    return trace_on_steps_.has_value();
  }

  bool may_end_waiting() override {
    if (executions_->is_bounded()) return true;
    const Term may_end = structure_.model().may_end(executions_->environment());
    return executions_->reaches(executions_->where(may_end) & search().without_target());
  }

  bool target_stays_reachable() override { return search().target_stays_reachable(); }

  Trace counterexample() override {
    return with_one_past(trace_on_steps_ ? *std::move(trace_on_steps_) : trace_that_waits());
  }

  Measurement measure(double precision) override {
    const Cost::Kind kind = cost().kind;
    Measurement found =
        kind == Cost::Kind::longest ? longest() : engine::measure(*executions_, query_, precision);
    try {
      if (found.unbounded() && (kind == Cost::Kind::longest || kind == Cost::Kind::expected))
        found.trace = with_one_past(trace_of_unbounded());
    } catch (const Unfinished&) {
      // If a limit stops the search for a strategy, the remark explains the result instead.
      if (found.remark.empty()) throw;
    }
    return found;
  }

 private:
  const FairCycle& cycle() const { return std::get<FairCycle>(query_.kind); }
  const Cost& cost() const { return std::get<Cost>(query_.kind); }
  const LivenessSearch& search() {
    return search_ ? *search_ : search_.emplace(*executions_, cycle());
  }

  Trace trace_that_waits() {
    KripkeStructure& traced = executions_->is_globally_fair()
                                  ? spaces_.for_finite_trace(structure_, query_)
                                  : spaces_.whole();
    const std::shared_ptr<ExecutionGraph> all = executions_of(traced, query_);
    if (all->is_bounded()) return counterexample_within_bound(*all, query_).value();
    if (&traced == &structure_) return search().counterexample(query_.coins);
    return LivenessSearch(*all, cycle()).counterexample_from_quotient(search(), query_.coins);
  }

  Trace trace_of_unbounded() {
    const std::shared_ptr<ExecutionGraph> all = executions_of(spaces_.whole(), query_);
    std::optional<Trace> trace;
    if (all->is_bounded() && cost().kind == Cost::Kind::longest)
      trace = counterexample_within_bound(*all, query_);
    return trace ? *std::move(trace) : why_unbounded(*all, query_);
  }

  // The hashed store may show each place of a trap with another past. The start has the right one.
  Trace with_one_past(Trace trace) const {
    const Instance& instance = structure_.model().instance();
    for (TrapState& place : trace.trap) {
      for (std::size_t cell = 0; cell < instance.cells().size(); ++cell) {
        if (instance.protocol().variables[instance.cells()[cell].variable].constant)
          place.configuration[cell] = trace.states.front()[cell];
      }
    }
    return trace;
  }

  // A claim and a measure often ask for the same worst case.
  Measurement longest() {
    const Wait& wait = cost().wait;
    const bool are_steps =
        cost().unit == Unit::moves && structure_.model().concurrency().one_at_a_time;
    const std::tuple asked(wait.target, wait.begins, wait.trigger,
                           are_steps ? Unit::steps : cost().unit, query_.coins);
    auto& known = executions_->worst_cases;
    if (const auto entry = known.find(asked); entry != known.end())
      return {entry->second.first, entry->second.second};
    std::optional<Measurement> found;
    if (executions_->is_bounded()) found = worst_case_within_bound(*executions_, query_);
    if (!found) found = worst_case(*executions_, cost(), query_.coins);
    if (query_.bindings.empty() && found->trace &&
        found->trace->steps.size() <= tuning::longest_cached_trace)
      known[asked] = {found->amount, *found->trace};
    return *std::move(found);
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
