#include "tools/formats/export/every_network_page.h"

#include <nlohmann/json.hpp>

#include "tools/formats/export/html.h"
#include "tools/formats/report/text_every_network.h"
#include "tools/formats/report/text_proof.h"
#include "tools/formats/report/text_report.h"

namespace settle {
namespace {

Json page_answer(const DegreeJob& job, const ClaimResult& result, PlaceFinder& places) {
  if (const std::optional<Job> found = job.counterexample(result)) {
    Json run = page_run(*found, Report{.claims = {result}});
    Json answer = with_room(std::move(run["answers"][0]));
    run.erase("answers");
    answer["notes"] = claim_notes(job, result);
    answer["run"] = std::move(run);
    return answer;
  }
  const Claim& claim = job.protocol->claims[result.claim];
  return {{"name", claim.name},
          {"kind", claim.keyword()},
          {"answer", name_of(result.verdict)},
          {"title", claim.name + " " + name_of(result.verdict)},
          {"notes", claim_notes(job, result)},
          {"explanation", result.explanation},
          {"proof", result.proof ? page_proof(proof_passages(claim, *result.proof)) : Json()},
          {"source", page_excerpt(claim.span, places)},
          {"certificate", page_certificate(result.certificate.get(), nullptr)}};
}

}  // namespace

std::string every_network_page(const DegreeJob& job) {
  const Report& report = job.report;
  const ClaimResult* leading = job.leading_failure();
  Json run = with_room({{"title", degree_title(*job.protocol, job.max_degree)},
                        {"facts", heading_rows(job)},
                        {"outcome", text_outcome(job, report, {})},
                        {"warnings", Json::array()},
                        {"leading", leading == nullptr ? 0 : leading - report.claims.data()},
                        {"answers", Json::array()}});
  for (const Warning& warning : report.warnings) run["warnings"].push_back(warning.message);
  PlaceFinder places;
  for (const ClaimResult& result : report.claims)
    run["answers"].push_back(page_answer(job, result, places));
  return html_page({{"format", json_format}, {"run", std::move(run)}});
}

}  // namespace settle
