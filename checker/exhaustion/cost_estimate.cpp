// How long exhaustion would take, so that a portfolio can tell whether a network is small.
#include <algorithm>
#include <cmath>

#include "checker/exhaustion/exhaustion.h"
#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/space/hashed_space.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/hash.h"
#include "core/language/walk.h"
#include "core/model/too_many_terms.h"

namespace settle {
namespace engine {

std::optional<std::uint64_t> count_reachable(Planner& planner, std::uint64_t most) {
  MarkPool marks;
  // With several threads, chance would decide whether an error or the limit comes first.
  Context alone(planner.context(), {.threads = 1});
  HashedSpace space({planner.model(), planner.indexing(), marks, alone});
  const HashedSpace::Exploration found = space.explore(most, planner.steps_for_reachability({}));
  if (found.error) return 0;
  if (found.complete) return space.nodes().count();
  return std::nullopt;
}

namespace {

// The mean number of steps from a configuration, over a fixed sample of the whole product.
double mean_branching(const Model& model) {
  const std::vector<Cell>& cells = model.instance().cells();
  Digits digits(cells.size());
  Moves moves;
  double total = 0;
  for (std::uint64_t sample = 0; sample < tuning::branching_samples; ++sample) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto bits = static_cast<std::int64_t>(mix(mix(sample, 1), i) >> 1);
      digits[i] = (bits ^ bits >> 32) % cells[i].domain.size();
    }
    double steps = 1;
    for (int actor = 0; actor < std::ssize(model.actors()); ++actor) {
      Supervision::poll();
      model.find_moves(actor, digits, moves);
      const auto own = static_cast<double>(moves.outcomes.size());
      const Concurrency& rules = model.concurrency();
      steps = rules.one_at_a_time   ? steps + own
              : rules.forced[actor] ? steps * std::max(own, 1.0)
                                    : steps * (own + 1);
    }
    total += steps;
  }
  return total / tuning::branching_samples;
}

// Whether one action has more alternatives than are ever counted. Compiling those would take long.
bool has_a_very_wide_any(const Instance& instance) {
  const Protocol& protocol = instance.protocol();
  const auto picks = [&](const Action& action) {
    return any_statement(protocol, action.body,
                         [](const Statement& s) { return s.pick == Pick::any; });
  };
  if (std::ranges::none_of(protocol.actions, picks)) return false;
  Compiler compiler(instance,
                    SolverForm{static_cast<std::int64_t>(tuning::most_branching_to_count)});
  for (Process p = 0; p < instance.network().size(); ++p) {
    for (const bool application : {false, true}) {
      if (!compiler.behavior(p, application).open_picks.empty()) return true;
    }
  }
  return false;
}

// How often the hardest claim visits each configuration: for the cases of its `forall`, and for the
// states of the counters of a bounded daemon. Both factors are rough fits to measured times.
double visits_of(const Instance& instance, const Request& request) {
  const double n = instance.network().size();
  std::size_t binders = 0;
  for (const int claim : request.claims)
    binders = std::max(binders, instance.protocol().claims[claim].scope.forall.size());
  const double bound = request.daemon.bound;
  return std::pow(n, static_cast<double>(binders) / 2) *
         (bound == 0 ? 1 : std::sqrt(std::tgamma(n + 1)) * std::pow(bound + 1, n));
}

}  // namespace
}  // namespace engine

ExhaustionCost estimate_exhaustion(const Instance& instance, const Request& request,
                                   const Context& context) {
  using namespace engine;
  const auto product = static_cast<double>(Indexing(instance).configurations());
  const double most_steps = tuning::steps_per_effort * request.effort.value_or(1);
  if (instance.faults().awaits_search ||
      (product * tuning::most_branching_to_count > most_steps && has_a_very_wide_any(instance)))
    return {.may_compile = false};
  const bool is_in_reach = product <= tuning::steps_per_effort * tuning::most_effort_to_suggest &&
                           instance.shared_channels().empty();
  const bool fits = product * bytes_per_node(instance.protocol(), request) <=
                    static_cast<double>(context.memory_limit());
  const bool can_index = is_in_reach && fits;
  ExhaustionCost cost{.lacks_memory = is_in_reach && !fits};
  if (!can_index && !instance.protocol().initial) return cost;

  Compiler compiler(instance);
  std::optional<Model> compiled;
  try {
    compiled.emplace(compiler, request.daemon);
  } catch (const TooManyTerms&) {
    return {.may_compile = false};  // a solver may do with fewer
  }
  const Model& model = *compiled;
  const double branching = mean_branching(model);
  const double each = (branching + static_cast<double>(model.actors().size())) *
                      visits_of(instance, request) / tuning::steps_per_effort;
  if (can_index) cost.effort = product * each;
  if (!instance.protocol().initial || cost.effort < tuning::effort_without_counting ||
      branching > tuning::most_branching_to_count) {
    return cost;
  }
  // Few of the configurations may be reachable, which only a search can tell.
  const double most = tuning::values_to_count * std::clamp(request.effort.value_or(1), 0.0, 1e3) /
                      static_cast<double>(instance.cells().size() + 1);
  try {
    Context own(context, {});
    Planner planner(model, request, own);
    if (const auto reached = count_reachable(planner, static_cast<std::uint64_t>(most))) {
      const double hashed = static_cast<double>(*reached) * each * tuning::cost_of_hashing;
      if (hashed < cost.effort) cost = {hashed, Store::hashed};
    }
  } catch (const Unfinished&) {
    context.poll_time();  // any other limit only shows that they are too many
  }
  return cost;
}

}  // namespace settle
