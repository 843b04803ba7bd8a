#include "tools/settle/commands/replay_proofs.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "tools/formats/json/proof_json.h"
#include "tools/formats/json/read_report.h"

namespace settle {

void confirm_proofs(const DegreeJob& job, const Field& report, const Context& context,
                    const std::function<void(ClaimResult)>& accept,
                    const std::function<void(const std::string& claim, const Rejected&)>& reject) {
  std::vector<ClaimResult> waiting;
  std::multiset<std::string> unchecked;  // their names
  for (const Field& property : report["properties"].items()) {
    const std::string name = property["name"].text();
    ClaimResult result{find_claim(*job.protocol, name), read_verdict(property["verdict"])};
    if (const std::optional<Field> proof = property.find("proof")) {
      result.proof = std::make_shared<const Proof>(read_proof(*proof));
      waiting.push_back(std::move(result));
      unchecked.insert(name);
    } else if (result.verdict == Verdict::holds && job.needs_theorems()) {
      reject(name, Rejected("the report says that the claim holds, and has no proof of it"));
    }
  }

  std::set<std::string> confirmed;
  const auto is_ready = [&](const ClaimResult& result) {
    return std::ranges::none_of(result.proof->lemmas,
                                [&](const std::string& name) { return unchecked.contains(name); });
  };
  for (auto next = waiting.end();
       (next = std::ranges::find_if(waiting, is_ready)) != waiting.end();) {
    const ClaimResult result = std::move(*next);
    waiting.erase(next);
    const std::string& name = job.protocol->claims[result.claim].name;
    unchecked.erase(unchecked.find(name));
    try {
      if (result.verdict != Verdict::holds)
        throw Rejected(fmt::format("the report gives the verdict {}", name_of(result.verdict)));
      for (const std::string& lemma : result.proof->lemmas) {
        if (!confirmed.contains(lemma))
          throw Rejected(fmt::format("it cites {}, which has no confirmed proof", lemma));
      }
      job.check(result.claim, *result.proof, context);
      confirmed.insert(name);
      accept(result);
    } catch (const Rejected& rejection) {
      reject(name, rejection);
    }
  }
  for (const ClaimResult& result : waiting) {
    reject(job.protocol->claims[result.claim].name,
           Rejected("the lemmas that it rests on cite each other, or themselves, in a cycle"));
  }
}

}  // namespace settle
