// When decision diagrams can answer, and how much they may spend.
//
// Whether diagrams stay small cannot be told in advance. Where they do, they mostly win by far, and
// where they do not, one of their first operations shows it. So they go first, with a share of what
// the other stores are expected to cost. Effort is counted in edges, and not in time, so the choice
// is the same in every run.
#include <algorithm>
#include <cmath>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

const char* objection_to_query(const Model& model, const Query& query) {
  if (const Cost* cost = std::get_if<Cost>(&query.kind)) {
    if (cost->is_of_chance()) return "a set has no probabilities";
    if (cost->kind == Cost::Kind::messages) return "a relation does not count messages";
    if (cost->kind == Cost::Kind::rounds_until_stable ||
        cost->kind == Cost::Kind::rounds_until_a_step)
      return "the measure depends on just where each round ends";
  }
  const auto* cycle = std::get_if<FairCycle>(&query.kind);
  if (cycle != nullptr && cycle->on_steps &&
      (cycle->target_must_last || model.daemon().fairness == Fairness::global)) {
    return "this kind of claim on steps needs the steps as nodes";
  }
  const Terms& terms = model.terms();
  const auto is_nested_after_a_step = [&](Term term) {
    return terms.input_of(term).kind == Input::Kind::nested && terms.input_of(term).action != 0;
  };
  if (std::ranges::any_of(terms.inputs(query.terms()), is_nested_after_a_step))
    return "a nested claim is read after a step";
  return nullptr;
}

}  // namespace

const char* early_objection_to_diagrams(const Instance& instance, const Request& request) {
  if (request.store == Store::indexed || request.store == Store::hashed)
    return "another store was asked for";
  if (instance.cells().size() > tuning::most_levels) return "there are too many variables";
  std::size_t ends = 0;
  for (Process p = 0; p < instance.network().size(); ++p)
    ends += instance.network().neighbors(p).size();
  return ends > 2 * tuning::most_links ? "there are too many links" : nullptr;
}

const char* Planner::objection_to_diagrams() const {
  if (const char* objection = early_objection_to_diagrams(model_.instance(), request_))
    return objection;
  if (model_.concurrency().bound != 0) return "the daemon's counters would make them too large";
  if (model_.constraints().size() > 2 * tuning::most_levels)
    return "there are too many fairness constraints";
  for (const SharedChannel& channel : model_.instance().shared_channels()) {
    const auto writes_it = [&](const CompiledActor& actor) { return actor.writes[channel.queue]; };
    if (std::ranges::any_of(model_.actors(), writes_it))
      return "an action writes a channel on which both ends may act in one step";
  }
  if (request_.store == Store::diagrams) return nullptr;
  if (forgets_) return "the hashed store is smaller without what the fault has struck";
  if (multisets_) return "multisets are smaller";
  if (indexing_.configurations() < tuning_of(context_).product_for_diagrams)
    return "the product is small";
  return nullptr;
}

const char* Planner::objection_to_diagrams(const Question& question) const {
  for (const Query& query : question.cases) {
    if (const char* objection = objection_to_query(model_, query)) return objection;
  }
  return nullptr;
}

bool Planner::would_hash(long double configurations) const {
  return !model_.instance().shared_channels().empty() ||
         configurations < indexing_.configurations() / tuning::most_hashed_share ||
         !fits(indexing_.configurations(), bytes_per_node_);
}

bool Planner::has_only_diagrams() const {
  return request_.store == Store::diagrams && request_.portfolio == Portfolio::prove;
}

DiagramBudget Planner::last_budget() const {
  if (has_only_diagrams()) {
    const auto total = static_cast<std::uint64_t>(
        std::min(request_.effort.value_or(1) * tuning::edges_per_effort, 0x1p62));
    return {total, total / tuning::least_operations, true};
  }
  if (request_.store == Store::diagrams)
    return {DiagramTable::any_effort, DiagramTable::any_effort, true};
  return {tuning::most_effort_for_a_question >> failures_of_diagrams_,
          tuning::most_effort_for_an_operation >> failures_of_diagrams_, true};
}

// `effort` is what the other stores would cost. Each failure halves the share of the next try.
DiagramBudget Planner::share_of(long double effort, long double configurations) const {
  const double bytes = would_hash(configurations) ? bytes_when_hashed() : bytes_per_node_;
  if (request_.store == Store::diagrams || !fits(configurations, bytes)) return last_budget();
  const auto total = static_cast<std::uint64_t>(
      std::ldexp(effort * tuning_of(context_).share_for_diagrams, -failures_of_diagrams_));
  return {total, total};
}

DiagramBudget Planner::budget_for_reachability(long double configurations) const {
  DiagramBudget budget =
      share_of(would_hash(configurations)
                   ? configurations * (tuning::effort_to_hash + tuning::effort_when_hashed)
                   : indexing_.configurations() * tuning::effort_for_cycles,
               configurations);
  budget.total = std::max(budget.total, tuning::least_effort_for_diagrams);
  budget.each = std::max(budget.each, tuning::least_effort_for_diagrams);
  return budget;
}

std::optional<DiagramBudget> Planner::budget_for(const Question& question,
                                                 long double configurations,
                                                 bool hopes_for_blocks) const {
  const Cost* cost = std::get_if<Cost>(&question.pattern);
  const bool searches = cost != nullptr || question.asks<FairCycle>() || question.asks<CanReach>();
  long double effort = indexing_.configurations() * tuning::effort_for_safety;
  if (question.asks<BadStep>() && std::ranges::any_of(question.cases, &Query::has_step_condition)) {
    effort = configurations * tuning::effort_for_every_step;
  } else if (would_hash(configurations)) {
    effort = configurations * tuning::effort_when_hashed;
  } else if (searches && hopes_for_blocks) {
    effort =
        indexing_.configurations() * (cost == nullptr              ? tuning::effort_for_cycles
                                      : cost->unit == Unit::rounds ? 2 * tuning::effort_for_times
                                                                   : tuning::effort_for_times);
  } else if (searches) {
    effort = configurations * tuning::effort_by_node / (model_.concurrency().forces_any() ? 5 : 1);
  }
  // Where the daemon chooses and coins are tossed, diagrams seldom win.
  if (question.asks<FairCycle>() && model_.has_coins() && !model_.concurrency().forces_any())
    effort /= tuning::doubt_about_coins;
  // The cases share some of their work.
  effort *= std::sqrt(static_cast<long double>(question.cases.size()));
  if (would_hash(configurations) && !is_hashed_) effort += configurations * tuning::effort_to_hash;
  if (!would_hash(configurations) && !is_indexed_) effort += tuning::effort_for_tables;
  DiagramBudget budget = share_of(effort, configurations);
  // A search has many operations, so one that is too long shows early that it will not do.
  if (searches && !budget.is_last)
    budget.each = budget.total / (cost != nullptr && cost->unit != Unit::rounds ? 8 : 4);
  return budget.total >= tuning_of(context_).least_budget ? std::optional(budget) : std::nullopt;
}

bool Planner::may_use_blocks(const Question& question, long double configurations) const {
  return !would_hash(configurations) && !question.cases.empty() &&
         !question.asks<BadConfiguration>() && !question.asks<BadStep>();
}

void Planner::use_diagrams(const char* reason) {
  uses_diagrams_ = true;
  decide(PlanItem::Choice::diagram_store, true,
         request_.store == Store::diagrams ? "they were asked for" : reason);
}

void Planner::pass_over_diagrams(const char* reason) {
  decide(PlanItem::Choice::diagram_store, false, reason);
}

void Planner::trust_diagrams_less() {
  failures_of_diagrams_ = std::min(failures_of_diagrams_ + 1, tuning::most_counted_failures);
}

}  // namespace settle::engine
