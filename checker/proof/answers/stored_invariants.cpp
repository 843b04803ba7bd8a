#include "checker/proof/answers/stored_invariants.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "checker/proof/liveness/step_terms.h"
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

const Stages& stages_named_by(const NetworkProof::Invariants& own,
                              const std::vector<NamedRegion>& regions) {
  const auto named = std::ranges::find_if(regions, [&](const NamedRegion& one) {
    return one.region == own.region && one.where == own.where;
  });
  if (named == regions.end()) {
    throw Rejected(fmt::format("it has invariants of {}{}, which the claim does not have",
                               own.region == Region::waiting ? "a wait" : "executions",
                               own.where.empty() ? "" : " for " + own.where));
  }
  return named->stages;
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
  StepTerms step_terms(knowledge.model);
  for (const NetworkProof::Invariants& own : stored) {
    std::vector<Term> facts;
    for (const Phrase& phrase : own.facts) {
      const Term fact = facts.emplace_back(vocabulary.term_of(phrase));
      const auto bounds = knowledge.model.terms().bounds(fact);
      if (bounds.low < 0 || bounds.high > 1 || step_terms.support(fact).is_about_steps)
        throw Rejected("one of its invariants is no condition on a configuration");
    }
    knowledge.invariants.restore(stages_named_by(own, regions), facts);
  }
}

void confirm_invariants(const Attempt& attempt, const Vocabulary& vocabulary, const Claim& claim,
                        const Question& question,
                        const std::vector<NetworkProof::Invariants>& stored) {
  Knowledge& knowledge = attempt.knowledge;
  const std::vector<NamedRegion> regions = regions_of(knowledge.model, claim, question);
  Unrolling unrolling(knowledge.model, attempt.budget);
  for (const NetworkProof::Invariants& own : stored) {
    const Stages& stages = stages_named_by(own, regions);
    knowledge.invariants.strengthened(unrolling, stages);
    const std::vector<Term> all = knowledge.invariants.proved_of(stages);
    const std::set<Term> proved(all.begin(), all.end());
    for (const Phrase& phrase : own.facts) {
      if (proved.contains(vocabulary.term_of(phrase))) continue;
      throw Rejected(fmt::format("invariants[{}].facts[{}] does not hold by induction",
                                 &own - stored.data(), &phrase - own.facts.data()));
    }
  }
}

}  // namespace settle::sat
