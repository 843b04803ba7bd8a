#include "tools/settle/commands/replay_proofs.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "checker/proof/solver_engines.h"
#include "tools/formats/json/proof_json.h"
#include "tools/formats/json/read_report.h"

namespace settle {
namespace {

const std::vector<std::string>& cited_lemmas(const ClaimResult& result) {
  return result.proof ? result.proof->lemmas : result.network_proof->lemmas;
}

// `check` throws Rejected, and may take the lemmas of its proof for granted.
void confirm_lemmas_first(const Protocol& protocol, std::vector<ClaimResult> waiting,
                          const std::function<void(ClaimResult&)>& check,
                          const ProofListener& listener) {
  std::multiset<std::string> unchecked;
  for (const ClaimResult& result : waiting) unchecked.insert(protocol.claims[result.claim].name);
  std::set<std::string> confirmed;
  const auto is_ready = [&](const ClaimResult& result) {
    return std::ranges::none_of(cited_lemmas(result),
                                [&](const std::string& name) { return unchecked.contains(name); });
  };
  for (auto next = waiting.end();
       (next = std::ranges::find_if(waiting, is_ready)) != waiting.end();) {
    ClaimResult result = std::move(*next);
    waiting.erase(next);
    const std::string& name = protocol.claims[result.claim].name;
    unchecked.erase(unchecked.find(name));
    try {
      if (result.verdict != Verdict::holds)
        throw Rejected(fmt::format("the report gives the verdict {}", name_of(result.verdict)));
      for (const std::string& lemma : cited_lemmas(result)) {
        if (!confirmed.contains(lemma))
          throw Rejected(fmt::format("it cites {}, which has no confirmed proof", lemma));
      }
      check(result);
      confirmed.insert(name);
      listener.accept(std::move(result));
    } catch (const Rejected& rejection) {
      listener.reject(name, rejection);
    }
  }
  for (const ClaimResult& result : waiting) {
    listener.reject(
        protocol.claims[result.claim].name,
        Rejected("the lemmas that it rests on cite each other, or themselves, in a cycle"));
  }
}

}  // namespace

void confirm_proofs(const DegreeJob& job, const Field& report, const Context& context,
                    const ProofListener& listener) {
  std::vector<ClaimResult> saved;
  for (const Field& property : report["properties"].items()) {
    ClaimResult result = read_answer(*job.protocol, property);
    if (const std::optional<Field> proof = property.find("proof")) {
      result.proof = std::make_shared<const Proof>(read_proof(*proof));
      saved.push_back(std::move(result));
    } else if (result.verdict == Verdict::holds && job.needs_theorems()) {
      listener.reject(property["name"].text(),
                      Rejected("the report says that the claim holds, and has no proof of it"));
    }
  }
  const auto check = [&](const ClaimResult& result) {
    job.check(result.claim, *result.proof, context);
  };
  confirm_lemmas_first(*job.protocol, std::move(saved), check, listener);
}

void confirm_proofs(const Job& job, const Field& report, const std::vector<ClaimResult>& certified,
                    Context& context, const ProofListener& listener) {
  std::vector<ClaimResult> saved;
  for (const Field& property : report["properties"].items()) {
    const std::optional<Field> proof = property.find("proof");
    if (!proof) continue;
    ClaimResult& result = saved.emplace_back(read_answer(*job.protocol, property));
    result.network_proof = std::make_shared<const NetworkProof>(read_network_proof(*proof));
    const auto own = std::ranges::find(certified, result.claim, &ClaimResult::claim);
    if (own != certified.end()) result.certificate = own->certificate;
  }
  const auto check = [&](ClaimResult& result) {
    result.method = check_network_proof(job.instance, job.request.daemon, result, context);
  };
  confirm_lemmas_first(*job.protocol, std::move(saved), check, listener);
}

}  // namespace settle
