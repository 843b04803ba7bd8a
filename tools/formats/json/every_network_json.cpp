#include "tools/formats/json/every_network_json.h"

#include <array>
#include <nlohmann/json.hpp>

#include "tools/formats/json/certificate_json.h"
#include "tools/formats/json/proof_json.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/report/text_proof.h"

namespace settle {
namespace {

constexpr std::array network_fields{"parameters", "graph", "ids", "root"};

Json property_json(const DegreeJob& job, const ClaimResult& result) {
  if (const std::optional<Job> found = job.counterexample(result)) {
    Json report = report_json(*found, Report{.claims = {result}});
    Json json = with_room(std::move(report["properties"][0]));
    for (const char* field : network_fields) json["network"][field] = std::move(report[field]);
    return json;
  }
  const Claim& claim = job.protocol->claims[result.claim];
  Json json = with_room({{"name", claim.name}, {"verdict", name_of(result.verdict)}});
  if (claim.query) json["query"] = true;
  if (claim.lemma) json["lemma"] = true;
  if (!result.explanation.empty()) json["explanation"] = result.explanation;
  if (result.certificate) json["certificate"] = certificate_json(*result.certificate);
  if (result.proof) {
    json["method"] = "theorem";
    json["proof"] = proof_json(*result.proof);
    json["proof"]["text"] = text_proof(proof_passages(claim, *result.proof), "");
  }
  return json;
}

}  // namespace

Json report_json(const DegreeJob& job) {
  const Report& report = job.report;
  Json json = with_room({{"format", json_format},
                         {"protocol", job.protocol->name},
                         {"max_degree", job.max_degree == 0 ? Json() : Json(job.max_degree)},
                         {"open_parameters", Json::array()},
                         {"configurations", nullptr},
                         {"legitimate", nullptr},
                         {"properties", Json::array()},
                         {"measures", Json::object()},
                         {"measure_details", Json::object()},
                         {"stopped", report.stopped ? stop_json(*report.stopped) : Json()},
                         {"warnings", warnings_json(report.warnings)},
                         {"reductions", Json::array()},
                         {"actions", actions_json(*job.protocol)}});
  json.update(subject_json(*job.protocol, job.amendments, {}, job.request.daemon));
  for (const int parameter : job.request.open_parameters)
    json["open_parameters"].push_back(job.protocol->parameters[parameter].name);
  for (const char* field : network_fields) json[field] = nullptr;
  for (const ClaimResult& result : report.claims) {
    const Json& property = json["properties"].emplace_back(property_json(job, result));
    if (&result == job.leading_failure()) json.update(Json(property["network"]));
  }
  return json;
}

}  // namespace settle
