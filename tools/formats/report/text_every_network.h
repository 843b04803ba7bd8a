// The report on every network, as text.
#pragma once

#include <string>
#include <vector>

#include "checker/job/degree_job.h"
#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/words.h"

namespace settle {

std::string text_report(const DegreeJob& job, Layout layout);

// Its parts. The title is such as "matching on every graph of degree at most 4". A degree of
// 0 is no bound.
std::string degree_title(const Protocol& protocol, int max_degree);
std::string text_heading(const DegreeJob& job, Style style);
std::string text_proof(const DegreeJob& job, const ClaimResult& result, Style style);
std::vector<Row> heading_rows(const DegreeJob& job);
std::string claim_notes(const DegreeJob& job, const ClaimResult& result);

}  // namespace settle
