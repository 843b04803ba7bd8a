#include "checker/proof/potential/termination.h"

#include <algorithm>
#include <set>

#include "checker/proof/potential/synthesis.h"
#include "checker/proof/tuning.h"
#include "core/locality/no_proof.h"

namespace settle {
namespace {

std::vector<Move> moves_in(const Network& network, const MoveTable& moves,
                           const std::vector<int>& rows) {
  std::set<std::pair<Process, int>> taken;
  for (const int index : rows) {
    const MoveTable::Row& row = moves.rows()[index];
    for (const int action : {row.actions.program, row.actions.application}) {
      if (action != no_action) taken.emplace(moves.states()[row.before].owner, action);
    }
  }
  std::set<Move> all;
  for (const auto& [owner, action] : taken) {
    if (owner != no_process) all.insert({owner, action});
    for (Process p = 0; owner == no_process && p < network.size(); ++p) all.insert({p, action});
  }
  return {all.begin(), all.end()};
}

// The number of values of the widest `any` that the model leaves open, or 0.
double widest_open_pick(const Model& model) {
  double widest = 0;
  for (const CompiledActor& actor : model.actors()) {
    for (const Term pick : actor.behavior.open_picks)
      widest = std::max(widest, static_cast<double>(model.terms().bounds(pick).span()) + 1);
  }
  return widest;
}

}  // namespace

Termination prove_termination(const Model& model, bool with_environment, bool is_quick,
                              Context& context) {
  using Tables = Certificate::Tables;
  const Instance& instance = model.instance();
  const Protocol& protocol = instance.protocol();
  const Network& network = instance.network();
  const auto links = std::ssize(network.plan().links);
  const DaemonKind daemon = model.daemon().kind;

  if (const double ways = widest_open_pick(model);
      ways > proof_tuning::many_picks &&
      ways * neighborhood_states(instance) > proof_tuning::most_picks_to_list)
    return {.reason = "A potential needs a list of all moves, and an `any` has too many values."};

  with_environment |= !model.has_environment();
  std::vector<Certificate> attempts;
  const double states = neighborhood_states(instance);
  if (states > proof_tuning::many_neighborhood_states)
    attempts.push_back({Tables::shared, network.max_degree(), with_environment});
  attempts.push_back({Tables::shared, std::nullopt, with_environment});
  attempts.push_back({Tables::per_link, std::nullopt, with_environment});

  Termination result;
  for (Certificate& attempt : attempts) {
    context.begin_pass("a potential", 0);
    const double listed = attempt.max_degree ? states / network.size() : states;
    if (is_quick && listed > proof_tuning::most_quick_states) return {.is_cut_short = true};
    try {
      const MoveTable moves =
          attempt.max_degree ? moves_on_every_network(protocol, *attempt.max_degree, daemon,
                                                      with_environment, attempt.tables)
                             : moves_on_network(instance, daemon, with_environment, attempt.tables);
      if (is_quick && moves.rows().size() > proof_tuning::most_quick_rows)
        return {.is_cut_short = true};
      RankingSearch search =
          find_ranking(protocol, moves, static_cast<double>(links) / network.size());
      if (search.left.empty()) {
        attempt.ranking = std::move(search.ranking);
        attempt.bound = search.bound;
        return {
            std::make_shared<Certificate>(std::move(attempt)),
            search.bound ? std::optional(search.bound->on(network.size(), links)) : std::nullopt};
      }
      if (search.too_hard && !result.suspects.empty()) continue;
      result.reason = describe_defeat(protocol, moves, search);
      result.suspects = moves_in(network, moves, search.left);
    } catch (const NoProof& obstacle) {
      if (result.suspects.empty()) result.reason = obstacle.what();
    }
  }
  return result;
}

}  // namespace settle
