// The report on one instance, as text.
#pragma once

#include <string>

#include "checker/job/job.h"
#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/words.h"

namespace settle {

// What was covered, a line for each answer, the traces, and the outcome in one sentence.
std::string text_report(const Job& job, const Report& report, Layout layout);

// A run that was stopped before it had an instance, by the names that it knew.
struct Unanswered {
  std::string protocol;
  std::string graph;
  std::vector<std::string> claims;
  std::vector<std::string> measures;
};
std::string text_report(const Unanswered& run, const Unfinished& stop, Style style);

// The parts of a report. The heading names the protocol, parameters, network and daemon.
std::string text_heading(const Job& job, const Report& report, Style style);
std::string text_evidence(const Job& job, const ClaimResult& result, Layout layout);
std::string text_evidence(const Job& job, const MeasureResult& result, Layout layout);
std::string text_verdict(Verdict verdict, Style style);
std::string text_outcome(const JobTemplate& job, const Report& report, Style style);
std::vector<Row> heading_rows(const Job& job, const Report& report);
std::string claim_notes(const Claim& claim, const ClaimResult& result);

// The value of an answered claim's `within`, for the case of its `forall` that the trace shows.
std::optional<std::int64_t> claimed_bound(const Instance& instance, const ClaimResult& result);

}  // namespace settle
