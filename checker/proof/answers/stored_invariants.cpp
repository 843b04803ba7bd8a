#include "checker/proof/answers/stored_invariants.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "checker/replay/replay.h"

namespace settle::sat {
namespace {

using Region = NetworkProof::Invariants::Region;

struct NamedRegion {
  Region region = Region::reachable;
  std::string where;
  Stages stages;
  std::vector<Stages> around;  // the regions that it lies in
};

std::vector<NamedRegion> regions_of(const Model& model, const Claim& claim,
                                    const Question& question) {
  const Stages reachable = reachable_stages(model);
  std::vector<NamedRegion> found{{.stages = reachable}};
  for (const Query& query : question.cases) {
    const std::string where = case_words(model.instance(), claim.scope, query.bindings);
    const Stages started = stages_of(model, query);
    found.push_back({Region::started, where, started, {reachable}});
    if (question.asks<FairCycle>() || question.asks<Cost>())
      found.push_back({Region::waiting, where, stages_of_wait(model, query), {reachable, started}});
  }
  return found;
}

}  // namespace

// Cases that have the same executions share their invariants, which are listed with the first.
std::vector<NetworkProof::Invariants> invariants_in_words(const Knowledge& knowledge,
                                                          const Vocabulary& vocabulary,
                                                          const Claim& claim,
                                                          const Question& question) {
  std::vector<NetworkProof::Invariants> stored;
  std::set<Stages> listed;
  for (const NamedRegion& named : regions_of(knowledge.model, claim, question)) {
    if (!listed.insert(named.stages).second) continue;
    std::set<Term> said;
    for (const Stages& outer : named.around) {
      for (const Term fact : knowledge.invariants.proved_of(outer)) said.insert(fact);
    }
    NetworkProof::Invariants own{named.region, named.where};
    for (const Term fact : knowledge.invariants.proved_of(named.stages)) {
      if (!said.insert(fact).second) continue;
      if (std::optional<Phrase> words = vocabulary.words_of(fact))
        own.facts.push_back(*std::move(words));
    }
    if (!own.facts.empty()) stored.push_back(std::move(own));
  }
  return stored;
}

void load_invariants(Knowledge& knowledge, const Vocabulary& vocabulary, const Claim& claim,
                     const Question& question,
                     const std::vector<NetworkProof::Invariants>& stored) {
  knowledge.invariants.switch_off_pdr();
  const std::vector<NamedRegion> regions = regions_of(knowledge.model, claim, question);
  for (const NetworkProof::Invariants& own : stored) {
    const auto named = std::ranges::find_if(regions, [&](const NamedRegion& one) {
      return one.region == own.region && one.where == own.where;
    });
    if (named == regions.end()) {
      throw Rejected(fmt::format("it has invariants of {}{}, which the claim does not have",
                                 own.region == Region::waiting ? "a wait" : "executions",
                                 own.where.empty() ? "" : " for " + own.where));
    }
    std::vector<Term> facts;
    for (const Phrase& phrase : own.facts) facts.push_back(vocabulary.term_of(phrase));
    knowledge.invariants.restore(named->stages, facts);
  }
}

}  // namespace settle::sat
