#include "checker/job/census_request.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/job/job.h"

namespace settle {
namespace {

bool has_worst_starts(const Measure& measure) {
  return measure.kind == MeasureKind::worst_case || measure.kind == MeasureKind::counted_moves;
}

}  // namespace

void request_census(const JobSpec& spec, const Protocol& protocol, Request& request) {
  CensusRequest& census = request.census;
  if (!spec.list.empty()) {
    census.listed = find_claim(protocol, listed_query);
    census.list_limit = spec.list_limit;
    std::erase(request.claims, *census.listed);
  }
  for (const std::string& name : spec.histograms) {
    const int measure = find_measure(protocol, name);
    if (!has_worst_starts(protocol.measures[measure])) {
      throw Misuse(fmt::format("'{}' is not a worst case in steps, moves or rounds", name),
                   "--histogram counts the starts by such a measure");
    }
    census.histograms.push_back(measure);
    if (std::ranges::count(request.measures, measure) == 0) request.measures.push_back(measure);
  }
  if (spec.worst == 0) return;
  census.worst = spec.worst;
  if (request.measures.empty()) request.measures.push_back(find_measure(protocol, "steps"));
  for (const int measure : request.measures) {
    if (has_worst_starts(protocol.measures[measure])) census.ranked.push_back(measure);
  }
  if (census.ranked.empty()) {
    throw Misuse("--worst ranks the starts by a worst case, and no such measure is asked for",
                 "add one, as in --measure steps");
  }
}

}  // namespace settle
