#include "checker/job/degree_job.h"

#include <fmt/core.h>

#include <utility>

#include "checker/proof/theorem/proof_check.h"
#include "checker/replay/replay.h"
#include "core/locality/no_proof.h"

namespace settle {

std::vector<std::string> DegreeJob::check(int claim, const Proof& proof, const Context& context,
                                          bool wants_scripts) const {
  const Context::Scope scope(context);
  const logic::Coverage coverage{*protocol, request.daemon, max_degree, request.open_parameters};
  try {
    std::vector<std::string> scripts;
    for (logic::SmtFile& file : logic::check_proof(coverage, claim, proof, context, wants_scripts))
      scripts.push_back(std::move(file.text));
    return scripts;
  } catch (const NoProof& obstacle) {
    throw Rejected(obstacle.what());
  } catch (const logic::Untranslatable& obstacle) {
    throw Rejected(fmt::format("a proof for every network cannot express {}", obstacle.what));
  }
}

}  // namespace settle
