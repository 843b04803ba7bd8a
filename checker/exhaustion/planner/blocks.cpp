// When a search may go by blocks, and when that is expected to pay.
//
// Blocks need every step as a transition. The steps of one mover always are. Those of several
// movers are too many, unless serialization leaves only a few of them.
#include <algorithm>

#include "checker/exhaustion/planner/joint_transitions.h"
#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// How many diagram edges may be spent on building transitions. An edge is cheaper than a node.
std::uint64_t effort_for_transitions(long double nodes) {
  return static_cast<std::uint64_t>(
      std::clamp<long double>(2 * nodes, tuning::least_guard_effort, tuning::most_diagram_effort));
}

}  // namespace

// The first level that a block spans. It is never the top cell, which a rotation may fix at 0.
std::optional<int> Planner::inner_level() const {
  constexpr std::uint64_t largest = 1 << 15;
  const std::uint64_t wanted = tuning_of(context_).block_bits;
  std::uint64_t bits = 1;
  int level = indexing_.cells();
  for (; level > 1; --level) {
    const std::uint64_t size = indexing_.at_level(level - 1).size;
    if (size > (bits < wanted / 8 ? largest : wanted) / bits) break;
    bits *= size;
  }
  if (level == 0 || bits < wanted / 64) return std::nullopt;
  return level;
}

const char* Planner::objection_to_blocks(const StepReduction& reduction, SearchScope scope) const {
  if (!request_.reductions.blocks) return "they are switched off";
  if (!request_.reductions.tables) return "they are switched off with tables";
  if (!is_indexed_) return "they need the indexed store";
  if (!is_large()) return "the product is small";
  if (scope.with_counters) return "the daemon's counters have no place in the index";
  if (!model_.concurrency().one_at_a_time && !reduction.serialized)
    return "the steps of several movers cannot be serialized";
  if (model_.constraints().size() + model_.actors().size() - model_.program_count() > 63)
    return "there are too many fairness constraints";
  if (!inner_level()) return "the last variables have too many values for a block";
  return nullptr;
}

const std::vector<SymbolicTransition>* Planner::single_transitions(bool environment) {
  const auto [entry, added] = single_transitions_.try_emplace(environment);
  if (!added) return entry->second ? &*entry->second : nullptr;
  const long double product = indexing_.configurations();
  if (!guards_) {
    guards_ = std::make_shared<Diagrams>(model_.terms(), indexing_, 0, [this] { context_.poll(); });
  }
  guards_->allow(effort_for_transitions(
      std::max(product / 16, std::min(product, tuning::product_for_guards))));
  try {
    std::vector<SymbolicTransition> all;
    for (const int actor : model_.active_actors(environment))
      std::ranges::move(transitions_of(model_, indexing_, *guards_, actor),
                        std::back_inserter(all));
    return &entry->second.emplace(std::move(all));
  } catch (const Diagrams::TooLarge&) {
    if (single_transitions_.size() == 1) guards_.reset();
    return nullptr;
  }
}

std::optional<BlockSteps> Planner::find_block_steps(const StepReduction& reduction,
                                                    bool environment, std::uint64_t nodes) {
  using enum PlanItem::Choice;
  context_.begin_pass("transitions", 0);
  const std::vector<SymbolicTransition>* singles = single_transitions(environment);
  if (singles == nullptr) {
    decide(blocks, false, "the diagrams of the moves would be too large");
    return std::nullopt;
  }
  BlockSteps steps{guards_, *singles, inner_level().value()};
  if (model_.concurrency().one_at_a_time) return steps;
  const auto is_observed = [&](int actor) { return reduction.observes(model_.actors()[actor]); };
  try {
    if (std::ranges::count_if(model_.active_actors(environment), is_observed) <=
            tuning::most_observed_movers &&
        (reduction.observed.empty() ||
         block_steps({.serialized = true}, {environment}, nodes) != nullptr)) {
      guards_->allow(effort_for_transitions(nodes));
      std::ranges::move(
          JointTransitions(model_, indexing_, *guards_, *singles, reduction.observed).find(),
          std::back_inserter(steps.transitions));
      return steps;
    }
  } catch (const Diagrams::TooLarge&) {
    decide(blocks, false, "the steps of several movers depend on too many variables");
    return std::nullopt;
  }
  decide(blocks, false, "serialization keeps too many steps of several movers");
  return std::nullopt;
}

// The cone of influence is not used, since blocks are cheap enough to take every actor's steps.
const BlockSteps* Planner::block_steps(const StepReduction& reduction, SearchScope scope,
                                       std::uint64_t nodes) {
  if (const char* objection = objection_to_blocks(reduction, scope)) {
    decide(PlanItem::Choice::blocks, false, objection);
    return nullptr;
  }
  const std::pair key(scope.environment || !model_.has_environment(), reduction.observed);
  const auto [entry, first] = block_steps_.try_emplace(key);
  auto& [steps, tried_for] = entry->second;
  // A failed attempt is repeated, with more effort, for a search that is four times as large.
  if (first || (!steps && nodes / 4 > tried_for)) {
    tried_for = nodes;
    steps = find_block_steps(reduction, key.first, nodes);
  }
  return steps ? &*steps : nullptr;
}

// A pass over all blocks costs about as much as expanding one node in every few hundred.
bool Planner::suits_blocks(std::uint64_t nodes, std::uint64_t of) const {
  return nodes >= tuning_of(context_).large_product / 4 && nodes >= of / tuning::share_for_blocks;
}

void Planner::note_blocks(bool paid) {
  decide(PlanItem::Choice::blocks, paid,
         paid ? "each step is one of a few shifts of the index"
              : "their patterns of edges would take too much memory");
}

bool Planner::expects_blocks(const Query& query) {
  SearchScope scope{query.environment, model_.concurrency().bound != 0};
  if (query.has_step_condition()) return false;
  if (const Cost* cost = std::get_if<Cost>(&query.kind)) {
    const bool is_worst_case =
        cost->kind == Cost::Kind::longest ||
        (cost->kind == Cost::Kind::expected && !model_.has_coins() &&
         cost->optimum == Optimum::greatest && cost->averaging.is_adversarial());
    if (!is_worst_case || objection_to_timing_in_blocks(cost->unit, scope) != nullptr) return false;
  } else if (std::holds_alternative<FairCycle>(query.kind)) {
    scope.random_coins = model_.has_coins();
  } else if (const BadStep* bad = std::get_if<BadStep>(&query.kind)) {
    if (!model_.concurrency().one_at_a_time && !leaves_a_set(*bad)) return false;
  }
  return block_steps({.serialized = objection_to_serializing(scope) == nullptr}, scope,
                     reachable_) != nullptr;
}

const char* Planner::objection_to_timing_in_blocks(Unit unit, SearchScope scope) const {
  if (unit != Unit::rounds && scope.environment && model_.has_environment())
    return "the steps of applications take no time";
  return nullptr;
}

bool Planner::times_in_blocks(Unit unit, SearchScope scope) {
  const char* objection = objection_to_timing_in_blocks(unit, scope);
  return objection == nullptr || decide(PlanItem::Choice::blocks, false, objection);
}

}  // namespace settle::engine
