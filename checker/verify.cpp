// The portfolios: which engines each command runs, and in which order. A new engine is added here.
#include "checker/verify.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "checker/driver/driver.h"
#include "checker/exhaustion/exhaustion.h"
#include "checker/exhaustion/pasts.h"
#include "checker/hunt/hunt.h"
#include "checker/proof/every_network/degree_proof.h"
#include "checker/proof/every_network/small_networks.h"
#include "checker/proof/every_past.h"
#include "checker/proof/solver_engines.h"
#include "checker/proof/theorem/theorem_engine.h"
#include "checker/proof/tuning.h"

namespace settle {
namespace {

// The lemmas are tried in order, until the claims follow.
void try_with_lemmas(Driver& driver, const SolverEngines& solver, const Protocol& protocol,
                     const Request& request) {
  using enum SolverEngines::Depth;
  std::vector<int> no_lemmas = request.claims;
  std::erase_if(no_lemmas, [&](int claim) { return protocol.claims[claim].lemma; });
  driver.add_lemmas();
  for (int lemma = 0; lemma < std::ssize(protocol.claims) && driver.has_open_claims(); ++lemma) {
    if (!protocol.claims[lemma].lemma || driver.holds(lemma)) continue;
    driver.turn_to({lemma});
    for (const Turn& turn : {solver.induction(shallow), solver.potentials(shallow)})
      driver.run(turn);
    driver.run_side_by_side({solver.induction(deep)});
    driver.run(solver.rules(deep));
    driver.turn_to(no_lemmas);
    if (driver.holds(lemma)) driver.run(solver.rules(shallow));
  }
  driver.turn_to(no_lemmas);
  driver.run(solver.rules(deep));
  driver.turn_to(request.claims);
}

// The quick attempts come first, so that a hard claim does not delay the easy ones. Where
// exhaustion is within the effort, the longer ones get only a share of the time that it is expected
// to take.
void run_proofs(Driver& driver, const Instance& instance, const Request& request,
                Context& context) {
  using enum SolverEngines::Depth;
  std::optional<ExhaustionCost> cost;  // it is estimated only if a quick attempt fails
  const auto deep_effort = [&] {
    if (!cost)
      cost =
          request.may_exhaust ? estimate_exhaustion(instance, request, context) : ExhaustionCost();
    const double effort = request.effort.value_or(1);
    if (cost->effort > effort) return effort;
    return std::max(cost->effort * proof_tuning::deep_share,
                    std::min(effort, proof_tuning::least_deep_effort));
  };
  const SolverEngines solver(instance, request, deep_effort);
  driver.run(solver.induction(shallow));
  driver.run(neighborhoods_of_one_network());
  driver.run(solver.potentials(shallow));
  if (instance.faults().awaits_search) driver.run(proofs_for_every_past(verify));
  if (!driver.has_open_claims() || driver.attempt("the size", deep_effort)) return;
  driver.run(solver.rules(shallow));
  const bool is_large = cost->effort > request.effort.value_or(1);
  const bool tries_diagrams = is_large && request.may_exhaust && cost->may_compile;
  if (driver.has_open_claims() && is_large) {
    driver.run(short_hunts(std::min(deep_effort(), proof_tuning::effort_of_a_first_hunt)));
    if (tries_diagrams && std::ranges::any_of(instance.protocol().claims, &Claim::lemma)) {
      driver.run_side_by_side(
          {refutation_on_diagrams(std::min(deep_effort(), proof_tuning::effort_before_lemmas))});
    }
    try_with_lemmas(driver, solver, instance.protocol(), request);
  }
  std::vector<Turn> turns{solver.induction(deep)};
  if (tries_diagrams) {
    turns.push_back(exhaustion_on_diagrams(deep_effort() * proof_tuning::first_share_of_diagrams));
    driver.run_side_by_side(std::exchange(turns, {}));
  }
  turns.insert(turns.end(), {solver.potentials(deep), short_hunts(deep_effort())});
  if (tries_diagrams) turns.push_back(exhaustion_on_diagrams(deep_effort()));
  if (request.may_exhaust) turns.push_back(exhaustion(*cost));
  driver.run_side_by_side(turns);
}

}  // namespace

Report verify(const Instance& instance, const Request& request, Context& context) {
  std::optional<Instance> searched;
  if (instance.faults().awaits_search && request.may_exhaust) {
    const PastSearch search =
        request.portfolio == Portfolio::check ? PastSearch::whole : PastSearch::quick;
    if (const auto stop =
            stop_of([&] { searched.emplace(with_pasts_searched(instance, search, context)); }))
      return unanswered(request, *stop);
  }
  const Instance& subject = searched ? *searched : instance;
  Driver driver({subject.protocol(), &subject, subject.network().max_degree()}, request, context);
  switch (request.portfolio) {
    case Portfolio::check:
      driver.run(exhaustion());
      break;
    case Portfolio::prove:
      run_proofs(driver, subject, request, context);
      break;
    case Portfolio::hunt:
      driver.run(hunting_alone());
      break;
  }
  return driver.take_report();
}

Report verify(const std::shared_ptr<const Protocol>& protocol, int max_degree,
              const Request& request, Context& context) {
  Driver driver({*protocol, nullptr, max_degree}, request, context);
  if (max_degree == 0) driver.add_lemmas();
  if (request.may_exhaust) driver.run(smallest_networks(protocol));
  if (max_degree != 0 && request.open_parameters.empty())
    driver.run(neighborhoods_of_every_network());
  driver.run(theorems_without_lemmas());
  if (driver.has_open_claims()) {
    driver.add_lemmas();
    if (request.may_exhaust && std::ranges::any_of(protocol->claims, &Claim::lemma))
      driver.run(small_networks_before_lemmas(protocol));
    if (driver.has_open_claims()) driver.run(theorems());
    if (request.may_exhaust && driver.has_open_claims()) driver.run(small_networks(protocol));
  }
  return driver.take_report();
}

}  // namespace settle
