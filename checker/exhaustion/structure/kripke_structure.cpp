#include "checker/exhaustion/structure/kripke_structure.h"

#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/execution_graph.h"
#include "checker/exhaustion/structure/no_initial.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/tuning.h"
#include "core/semantics/evaluate.h"

namespace settle::engine {

KripkeStructure::KripkeStructure(Space& space, Planner& planner, const Traits& traits)
    : space_(space), planner_(planner), traits_(traits) {
  initial_ = std::make_shared<NodeSet>(space.select(model().initial().holds));
  const Protocol& protocol = model().instance().protocol();
  const ExprPtr& condition = protocol.initial;
  if (initial_->empty()) throw NoInitialConfiguration::of(protocol);
  if (!condition) {
    reachable_ = initial_;
    if (const std::optional<Node> node = space.select(model().step_error(true)).least())
      report_step_error(model(), space.digits_of(*node), true);
  } else if (traits.all_reachable && model().concurrency().bound == 0) {
    reachable_ = std::make_shared<NodeSet>(space.nodes());
  } else {
    ExecutionGraph& start = *recent_.emplace_front(
        std::make_shared<ExecutionGraph>(*this, initial_, true, model().concurrency().bound));
    check_steps_in(start);
    reachable_ = start.configurations();
  }
}

KripkeStructure::~KripkeStructure() = default;

// Configurations after an erroneous step are meaningless, so only an error nearest to the starts is
// reported. The reduced graph shows if any is reachable, and only then is the full one searched.
void KripkeStructure::check_steps_in(ExecutionGraph& executions) {
  const Term error = model().step_error(executions.environment());
  if (executions.is_bounded() && executions.erroneous_configurations(error).empty()) return;
  const NodeSet erroneous = executions.where(error);
  if (erroneous.empty() || !executions.reaches(erroneous)) return;
  if (const auto walk =
          shortest_walk(executions.graph(), executions.starts(), erroneous, context()))
    report_step_error(model(), executions.digits_of(walk->last()), executions.environment());
}

std::shared_ptr<ExecutionGraph> KripkeStructure::executions(SharedSet starts, bool environment,
                                                            bool bounded) {
  environment = environment || !model().has_environment();
  bounded = bounded && model().concurrency().bound != 0;
  const auto known = std::find_if(recent_.begin(), recent_.end(), [&](const auto& executions) {
    return executions->environment() == environment && executions->is_bounded() == bounded &&
           (executions->sources() == starts || *executions->sources() == *starts);
  });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    return recent_.front();
  }
  if (recent_.size() == tuning::cached_executions) recent_.pop_back();
  auto fresh = std::make_shared<ExecutionGraph>(*this, std::move(starts), environment,
                                                bounded ? model().concurrency().bound : 0);
  // With its counters at zero again, a bounded daemon may get where it could not before.
  if (bounded) check_steps_in(*fresh);
  return recent_.emplace_front(std::move(fresh));
}

SharedSet KripkeStructure::starts_with(Term condition, const SharedSet& among) {
  if (std::get<0>(last_starts_) != condition || std::get<1>(last_starts_) != among)
    last_starts_ = {condition, among, std::make_shared<NodeSet>(select(condition, *among))};
  return std::get<2>(last_starts_);
}

void KripkeStructure::refuse(const NodeSet& erroneous, const Expr& condition,
                             const std::vector<Value>& bindings) const {
  if (erroneous.empty()) return;
  report_evaluation_error(
      model(), space_.digits_of(*erroneous.least()), [&](const Configuration& here) {
        holds_in(model().instance(), model().daemon(), condition, here, bindings);
      });
}

bool KripkeStructure::is_plain(Term term) const {
  return !reads_nested_claim(model().terms(), {&term, 1});
}

NodeSet KripkeStructure::select(Term condition, const NodeSet& among) {
  if (condition == false_term || among.empty()) return NodeSet(among.size());
  if (is_plain(condition)) return space_.select(condition) & among;
  Terms& terms = model().terms();
  TermNode node = terms[condition];
  if (node.op == Op::input) return select_nested(terms.nested_of(terms.input_of(condition)), among);
  if (node.op == Op::both || node.op == Op::either) {
    if (!is_plain(node.a)) std::swap(node.a, node.b);
    const NodeSet first = select(node.a, among);
    return node.op == Op::both ? select(node.b, first) : select(node.b, among - first) | first;
  }
  if (node.op == Op::equal && node.b == false_term && terms.bounds(node.a).low == 0 &&
      terms.bounds(node.a).high == 1) {
    return among - select(node.a, among);
  }
  const std::vector<Term> inputs = terms.inputs({&condition, 1});
  const Term claim =
      *std::find_if_not(inputs.begin(), inputs.end(), [&](Term t) { return is_plain(t); });
  const auto given = [&](Term value) {
    return terms.substitute(condition, [&](Term input) { return input == claim ? value : input; });
  };
  const NodeSet holds = select(claim, among);
  return select(given(true_term), holds) | select(given(false_term), among - holds);
}

// The counters of a bounded daemon start at zero for a nested claim.
NodeSet KripkeStructure::select_nested(const NestedClaim& claim, const NodeSet& among) {
  const std::shared_ptr<ExecutionGraph> from =
      executions(std::make_shared<NodeSet>(among), !claim.without_environment);
  const NodeSet goals =
      from->where(claim.possibly ? claim.body : model().terms().negation(claim.body));
  const NodeSet able = goals.empty() ? NodeSet(among.size())
                                     : from->project(able_to_reach(*from, from->starts(), goals));
  return claim.possibly ? able : among - able;
}

}  // namespace settle::engine
