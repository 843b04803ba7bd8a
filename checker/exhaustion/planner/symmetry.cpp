// When symmetry may be used.
//
// Each symmetry has been proved to keep the initial configurations and the moves of every actor. So
// a quotient is bisimilar to the model, for the terms that its group keeps too. What it loses is
// which process is which, and how the two ends of a step relate.
#include <algorithm>
#include <limits>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/tuning.h"
#include "core/language/models.h"
#include "core/model/classifier.h"
#include "core/model/quantifier_order.h"

namespace settle::engine {
namespace {

constexpr const char* blocks_are_faster = "blocks are faster, and need the whole product";

// Whether the fairness of an infinite execution is the same, whoever moves in it.
bool fairness_ignores_names(const Model& model, bool environment) {
  if (environment && model.has_environment()) return false;
  if (model.daemon().fairness == Fairness::global) return true;
  return std::ranges::all_of(model.constraints(), [&](const FairnessConstraint& constraint) {
    return model.actors()[constraint.actor].application ||
           constraint.fairness == Fairness::unfair ||
           (model.concurrency().forced[constraint.actor] &&
            constraint.action == any_program_action);
  });
}

// Whether a round waits for nothing but programs, whichever actions they take.
bool rounds_wait_for_processes(const Model& model) {
  return !model.has_environment() &&
         std::ranges::all_of(model.constraints(), [](const FairnessConstraint& constraint) {
           return constraint.action == any_program_action;
         });
}

std::optional<std::int64_t> limit_of(const Query& query) {
  const Cost* cost = std::get_if<Cost>(&query.kind);
  return cost != nullptr ? cost->limit : std::nullopt;
}

// A symmetry is proved to preserve the results of each `any`, but not how many values give each.
bool counts_picks(const Model& model, const Cost* cost) {
  return cost != nullptr && cost->averaging.uniform_scheduler && model.has_picks();
}

bool counts_picks(const Model& model, const Query& query) {
  return counts_picks(model, std::get_if<Cost>(&query.kind));
}

}  // namespace

// Why the processes must keep their names, or null if they need not.
const char* Planner::objection_to_renaming(const Query& query) const {
  if (std::holds_alternative<FairCycle>(query.kind) &&
      !fairness_ignores_names(model_, query.environment)) {
    return "fairness must follow each process along a cycle";
  }
  if (const Cost* cost = std::get_if<Cost>(&query.kind)) {
    if (cost->kind == Cost::Kind::value) return nullptr;
    if (cost->unit == Unit::rounds && !(cost->kind == Cost::Kind::expected && rounds_are_steps()))
      return "a round must follow each process";
    // Without applications every cycle takes steps, and then a time does not depend on fairness.
    if (query.environment && model_.has_environment())
      return "with applications, a time depends on fairness";
    if (cost->kind == Cost::Kind::probability && cost->optimum == Optimum::least && !cost->limit &&
        !cost->averaging.uniform_scheduler && !fairness_ignores_names(model_, query.environment))
      return "the daemon can avoid the target only on a fair cycle";
  }
  return nullptr;
}

const Quotient* Planner::quotient_for_counting(const Predicate& predicate) {
  if (multisets_) return choose_multisets();
  const char* objection = "counting alone would not repay finding the orbits";
  return quotient_keeping(std::vector{predicate.holds, predicate.erroneous}, objection,
                          [&](std::size_t /*group*/) { return is_large() ? objection : nullptr; });
}

QuotientChoice Planner::quotient_for(const std::vector<Query>& cases, bool blocks) {
  if (cases.empty()) return {quotient_for_counting({})};
  if (cases.front().has_step_condition()) {
    decide(PlanItem::Choice::quotient, false,
           "a predicate on steps relates two configurations, which a quotient renames separately");
    return {};
  }
  const auto binds_a_process = [](const Query& query) {
    return Domain{.values = query.bindings}.has_processes();
  };
  if (multisets_ && objection_to_renaming(cases.front()) == nullptr &&
      std::ranges::none_of(cases, binds_a_process))
    return {choose_multisets()};
  if (counts_picks(model_, cases.front())) {
    decide(PlanItem::Choice::quotient, false,
           "the uniform scheduler counts the values of `any`, which a symmetry need not keep");
    return {};
  }
  std::vector<Term> terms;
  for (const Query& query : cases) std::ranges::copy(query.terms(), std::back_inserter(terms));
  QuotientChoice choice;
  choice.quotient =
      quotient_keeping(terms, objection_to_renaming(cases.front()), [&](std::size_t group) {
        const char* objection = objection_to_orbits(cases, group, blocks);
        choice.prefers_blocks = objection == blocks_are_faster;
        return objection;
      });
  return choice;
}

// Whether it is known to hold in too few configurations for their symmetries to matter.
bool Planner::is_rare(Term condition) {
  const auto [entry, added] = rare_.try_emplace(condition);
  if (added && request_.reductions.tables && !reads_nested_claim(model_.terms(), {&condition, 1})) {
    const auto built = diagrams_.build({&condition, 1});
    entry->second = built && diagrams_.share_of(built->front()) < tuning::least_share_for_orbits;
  }
  return entry->second;
}

bool Planner::starts_in_few_configurations(const Query& query) {
  const auto* step = std::get_if<BadStep>(&query.kind);
  return (query.from.expr && is_rare(query.from.predicate.holds)) ||
         (step != nullptr && is_rare(step->before));
}

const char* Planner::objection_to_orbits(const std::vector<Query>& cases, std::size_t group,
                                         bool blocks) {
  const Query& first = cases.front();
  if (!is_large()) return nullptr;
  if (std::holds_alternative<BadConfiguration>(first.kind) && !first.starts_anywhere() &&
      !reads_nested_claim(model_.terms(), first.terms())) {
    return "the claim needs no search";
  }
  if (reachable_ < tuning::least_share_for_orbits * indexing_.configurations() ||
      std::ranges::all_of(
          cases, [&](const Query& query) { return starts_in_few_configurations(query); }))
    return "the search goes through too few configurations to repay finding the orbits";
  // Searching a small product in blocks is faster than listing a large group.
  const bool is_soon_searched =
      model_.concurrency().one_at_a_time && indexing_.configurations() <= tuning::small_product;
  const bool prefers_blocks = blocks &&
                              (group < tuning::group_that_beats_blocks || is_soon_searched) &&
                              expects_blocks(first);
  return prefers_blocks ? blocks_are_faster : nullptr;
}

const Quotient* Planner::quotient_keeping(
    std::span<const Term> terms, const char* objection,
    const std::function<const char*(std::size_t)>& to_orbits) {
  using enum PlanItem::Choice;
  if (!is_indexed_ || !symmetries_) return nullptr;
  if (model_.concurrency().bound != 0) objection = "the daemon's counters name processes";
  context_.begin_pass("symmetries", 0);
  // Proving automorphisms takes time, so it is skipped if even the largest group would be refused.
  const char* against_orbits = to_orbits(std::numeric_limits<std::size_t>::max());
  if (objection == nullptr) objection = against_orbits;
  if (objection != nullptr) decide(renaming, false, objection);
  std::vector<Symmetry> generators;
  for (const Symmetry& symmetry :
       objection == nullptr ? symmetries_->generators() : symmetries_->rotations()) {
    if (symmetries_->maps(symmetry, terms, terms)) generators.push_back(symmetry);
  }
  if (generators.empty()) return nullptr;
  const auto cheapest = [&]() -> const std::optional<Quotient>& {
    if (!quotients_.contains(generators)) quotients_[generators] = cheapest_quotient(generators);
    return quotients_.at(generators);
  };
  if (against_orbits == nullptr) {
    const std::optional<Quotient>& listed = cheapest();
    if (listed && !listed->rotation) against_orbits = to_orbits(listed->group.size());
  }
  if (against_orbits != nullptr) {
    const Symmetry* top = top_rotation(generators, indexing_);
    if (top == nullptr) {
      decide(quotient, false, against_orbits);
      return nullptr;
    }
    generators = {*top};
  }
  const std::optional<Quotient>& chosen = cheapest();
  if (!chosen) {
    decide(quotient, false, "finding the orbits would cost more than it saves");
    return nullptr;
  }
  const std::uint64_t order = chosen->rotation ? indexing_.at_level(0).size : chosen->group.size();
  largest_group_ = std::max(largest_group_, order);
  decide(quotient, true, "the symmetries keep the moves, `initial` and the claim");
  if (chosen->renames_processes) decide(renaming, true, "the answer does not follow any process");
  return &*chosen;
}

// A rotation of the top cell is free. Any other group needs a list of its orbits, and makes each
// edge cost a few times as much.
std::optional<Quotient> Planner::cheapest_quotient(const std::vector<Symmetry>& generators) {
  const Symmetry* top = top_rotation(generators, indexing_);
  const auto all = static_cast<std::uint64_t>(indexing_.configurations());
  const std::uint64_t for_free = top != nullptr ? indexing_.at_level(0).size : 1;
  Quotient quotient{.renames_processes =
                        std::ranges::any_of(generators, &Symmetry::renames_processes)};
  if ((for_free == 1 || generators.size() > 1) && all < std::numeric_limits<std::uint32_t>::max() &&
      all > 1 && 2 * all < context_.memory_left() && Chunks::of(indexing_)) {
    std::vector<Symmetry> group = list_group(model_.instance(), generators);
    if (group.size() >
        (all <= tuning::small_product ? for_free : for_free * tuning::least_gain_of_orbits)) {
      quotient.group = std::move(group);
      return quotient;
    }
  }
  if (for_free == 1) return std::nullopt;
  quotient.rotation = *top;
  return quotient;
}

// A symmetry maps whole executions, with their fairness, so this is sound for every query.
bool Planner::are_symmetric(const Query& a, const Query& b) {
  if (limit_of(a) != limit_of(b)) return false;
  const std::vector<Term> from = a.terms();
  const std::vector<Term> to = b.terms();
  if (from == to) return true;
  if (counts_picks(model_, a)) return false;
  const auto maps = [&](const Symmetry& symmetry) { return symmetries_->maps(symmetry, from, to); };
  if (!symmetries_ && uses_diagrams_ && request_.reductions.symmetry)
    symmetries_.emplace(model_, diagrams_);
  if (!symmetries_) return false;
  if (is_large() && a.from.expr && starts_in_few_configurations(a)) return false;
  // Searching a few configurations is faster than proving an automorphism.
  const bool are_few = is_large() && reachable_ < tuning_of(context_).large_product;
  return std::ranges::any_of(are_few ? symmetries_->rotations() : symmetries_->generators(),
                             maps) &&
         decide(PlanItem::Choice::symmetric_cases, true, "a symmetry maps one case to another");
}

std::vector<Query> Planner::distinct_cases(const std::vector<Query>& cases) {
  // A symmetry keeps what a move writes, and that does not show the messages which were dropped.
  const Cost* cost = cases.empty() ? nullptr : std::get_if<Cost>(&cases.front().kind);
  if (cost != nullptr && cost->kind == Cost::Kind::messages) return cases;
  std::vector<Query> kept;
  for (auto query = cases.begin(); query != cases.end(); ++query) {
    if (std::none_of(query - std::min(tuning::compared_cases, query - cases.begin()), query,
                     [&](const Query& earlier) { return are_symmetric(earlier, *query); })) {
      kept.push_back(*query);
    }
  }
  return kept;
}

// A round waits for each enabled process, and all of them move.
bool Planner::rounds_are_steps() const {
  return rounds_wait_for_processes(model_) &&
         std::ranges::all_of(model_.concurrency().forced, std::identity());
}

// Widening keeps the most rounds that a daemon can choose, and pays where it chooses sets of
// movers.
bool Planner::may_widen_rounds(const Cost& cost) const {
  return cost.optimum == Optimum::greatest && !cost.averaging.uniform_scheduler &&
         !model_.concurrency().one_at_a_time && !model_.concurrency().forces_any();
}

// The mean rounds from a configuration, with some processes waited for, depend on nothing but the
// moves and the target. So they stay the same if those processes are renamed too.
std::vector<Symmetry> Planner::group_for_mean_rounds(const Cost& cost) {
  if (!is_indexed_ || !symmetries_ || !rounds_wait_for_processes(model_) ||
      model_.concurrency().bound != 0 || counts_picks(model_, &cost)) {
    return {};
  }
  context_.begin_pass("symmetries", 0);
  const std::span target(&cost.wait.target, 1);
  std::vector<Symmetry> generators;
  for (const Symmetry& symmetry : symmetries_->generators()) {
    if (symmetry.renames_processes() && symmetries_->maps(symmetry, target, target))
      generators.push_back(symmetry);
  }
  if (generators.empty()) return {};
  std::vector<Symmetry> group = list_group(model_.instance(), generators);
  largest_group_ = std::max<std::uint64_t>(largest_group_, group.size());
  decide(PlanItem::Choice::renaming, true, "those that a round waits for are renamed too");
  return group;
}

// On a complete graph a protocol can tell two processes apart only by their variables, or by the
// facts of the network in Protocol::reads. So without those, each order of the processes is a
// symmetry of the moves, of `initial`, and of every claim that binds no process.
std::optional<Quotient> Planner::find_multisets() const {
  const Instance& instance = model_.instance();
  const Protocol& protocol = instance.protocol();
  const int n = instance.network().size();
  const Reads& reads = protocol.reads;
  if (!request_.reductions.symmetry || request_.store != Store::automatic ||
      !is_population(protocol) || instance.network().diameter() > 1 || model_.has_environment() ||
      model_.concurrency().bound != 0 || protocol.faults.kind != FaultKind::none || reads.ids ||
      reads.root || reads.numbering || reads.orientation || reads.ports || reads.weights) {
    return std::nullopt;
  }
  long double states = 1;
  for (const Cell& cell : instance.cells()) {
    if (cell.owner == no_process || cell.domain.has_processes() ||
        protocol.variables[cell.variable].from_graph ||
        (cell.key && Domain{.values = {*cell.key}}.has_processes())) {
      return std::nullopt;
    }
    if (cell.owner == 0) states *= static_cast<long double>(cell.domain.size());
  }
  long double multisets = 1;
  for (int i = 1; i <= n && states <= tuning::most_local_states; ++i)
    multisets *= (states + i - 1) / i;
  if (states > tuning::most_local_states || !fits(multisets, bytes_per_node_) ||
      quantifier_order_may_matter(instance, request_.claims, request_.measures)) {
    return std::nullopt;
  }
  return Quotient{.renames_processes = true, .multisets = true};
}

const Quotient* Planner::choose_multisets() {
  decide(PlanItem::Choice::multisets, true, "nothing but their states tells the members apart");
  return &multisets_.value();
}

}  // namespace settle::engine
