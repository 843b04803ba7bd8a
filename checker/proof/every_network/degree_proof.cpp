#include "checker/proof/every_network/degree_proof.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "checker/proof/every_network/neighborhoods.h"
#include "checker/proof/potential/synthesis.h"
#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/locality/no_proof.h"
#include "specs/linear_bound.h"

namespace settle {
namespace {

class EveryNetworkProof final : public Engine {
 public:
  using Engine::Engine;

  std::optional<std::string> objection_to(int claim) const override {
    if (const Instance* instance = problem_.instance;
        instance != nullptr &&
        (protocol_.claims[claim].form != Form::every_step || !facts_.model_has_no_errors ||
         instance->is_rewritten() || max_degree_ == 0)) {
      return "";
    }
    if (const char* extension = model_extension(protocol_, request_.daemon))
      return fmt::format("A proof for every network does not cover {}.", extension);
    if (protocol_.claims[claim].awaits_step) return "A proof cannot wait for a step.";
    return std::nullopt;
  }

  ClaimResult answer(int claim) override {
    ClaimResult result;
    try {
      const LocalQuery query = lower_for_every_network(protocol_, claim);
      const Ending* known = nullptr;
      if (query.kind == LocalQuery::Kind::settles) {
        known = &ending(query.environment || !has_applications(protocol_));
        if (!known->certificate) throw NoProof(known->reason);
      }
      context_.begin_pass("neighbourhoods", 0);
      prove_on_views(query, request_.daemon, max_degree_);
      // An unknown `within` still reports the bound that is proved.
      if (known != nullptr) result.certificate = known->certificate;
      if (known != nullptr && query.within) result.certificate = certificate_within(query, *known);
      result.verdict = Verdict::holds;
      if (problem_.instance != nullptr) result.method = Method::every_network;
    } catch (const NoProof& obstacle) {
      result.explanation = obstacle.what();
    }
    return result;
  }

  // A `within` that has failed already is told the bound that does hold.
  void finish(const RunTask& run) override {
    for (ClaimResult& result : report_.claims) {
      const Claim& claim = protocol_.claims[result.claim];
      if (result.verdict != Verdict::fails || !claim.within || objection_to(result.claim)) continue;
      run(claim.name, [&] {
        context_.publish(report_);
        note_bound(result, answer(result.claim));
      });
    }
  }

 private:
  struct Ending {
    std::shared_ptr<const Certificate> certificate;
    std::optional<MoveTable> moves;  // that it covers
    std::string reason;              // why there is none
  };

  // A step has a move, and a round has a step, so a bound on the moves holds in each unit.
  std::shared_ptr<const Certificate> certificate_within(const LocalQuery& query,
                                                        const Ending& known) const {
    const std::optional<MoveBound>& best = known.certificate->bound;
    if (!best || !known.moves)
      throw NoProof("Every execution gets there, but the lexicographic ranking gives no bound.");
    const int least = query.local.admits_two_processes ? 1 : 2;
    const int most = std::min(max_degree_, Network::max_size);
    const std::string proved = fmt::format(
        "Every execution gets there within {} moves, on n processes and m links.", best->words());
    if (!is_linear(protocol_, *query.within, least, most)) {
      throw NoProof(
          fmt::format("{} settle cannot compare that with the bound {}, which is not linear in n "
                      "and m with whole factors.",
                      proved, quoted_text(query.within->span)));
    }
    const auto suffices = [&](const std::optional<MoveBound>& bound) {
      return bound && is_within(*bound, protocol_, *query.within, least, most);
    };
    if (suffices(best)) return known.certificate;
    // The best potential for dense networks need not be the best for sparse ones.
    for (const double weight : {(1 + links_per_process()) / 2, 0.9}) {
      RankingSearch search = find_ranking(protocol_, *known.moves, weight);
      if (!suffices(search.bound)) continue;
      auto other = std::make_shared<Certificate>(*known.certificate);
      other->ranking = std::move(search.ranking);
      other->bound = search.bound;
      return other;
    }
    throw NoProof(fmt::format("{} That is too weak to prove the bound {} on every network.", proved,
                              quoted_text(query.within->span)));
  }

  const Ending& ending(bool with_environment) {
    const auto [found, added] = endings_.try_emplace(with_environment);
    Ending& known = found->second;
    if (!added) return known;
    context_.begin_pass("a potential", 0);
    try {
      for (const auto tables : {Certificate::Tables::shared, Certificate::Tables::by_degree}) {
        MoveTable moves = moves_on_every_network(protocol_, max_degree_, request_.daemon.kind,
                                                 with_environment, tables);
        RankingSearch search = find_ranking(protocol_, moves, links_per_process());
        if (search.left.empty()) {
          known.certificate = std::make_shared<Certificate>(Certificate{
              tables, max_degree_, with_environment, std::move(search.ranking), search.bound});
          known.moves = std::move(moves);
          break;
        }
        if (known.reason.empty()) known.reason = describe_defeat(protocol_, moves, search);
        if (search.too_hard || search.hopeless) break;
      }
    } catch (const NoProof& obstacle) {
      if (known.reason.empty()) known.reason = obstacle.what();
    }
    return known;
  }

  // On the densest networks.
  double links_per_process() const { return protocol_.topologies.empty() ? max_degree_ / 2.0 : 1; }

  const Protocol& protocol_ = problem_.protocol;
  int max_degree_ = problem_.max_degree;
  std::map<bool, Ending> endings_;  // with and without the environment
};

}  // namespace

Turn neighborhoods_of_every_network() { return {"neighbourhoods", maker_of<EveryNetworkProof>()}; }

Turn neighborhoods_of_one_network() {
  return {"neighbourhoods", maker_of<EveryNetworkProof>(), Turn::Reason::is_left_out};
}

void note_bound(ClaimResult& failed, const ClaimResult& attempt) {
  if (!attempt.certificate || !attempt.certificate->bound) return;
  failed.explanation +=
      fmt::format(" No execution takes more than {} moves, on n processes and m links.",
                  attempt.certificate->bound->words());
}

}  // namespace settle
