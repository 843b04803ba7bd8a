// One page that needs no network: the files of page/, with the data that they draw.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checker/job/job.h"
#include "tools/formats/json/json.h"
#include "tools/formats/report/text_proof.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"

namespace settle {

std::string html_report(const Job& job, const Report& report, const std::vector<Row>& more_facts);

// The page of a sweep uses these two as well. The first lays out nodes of a given size, and the
// second wraps data in the page.
Json page_drawing(const Network& network, double width, double height, double gap);
std::string html_page(const Json& data);

// What the page on every network shares with it: the data of one instance, the line of a
// declaration with the indented lines that continue it, a certificate and a proof. Either pointer
// may be null.
Json page_run(const Job& job, const Report& report);
Json page_excerpt(const Span& span, PlaceFinder& places);
Json page_certificate(const Certificate* certificate, const Network* network);
Json page_proof(const std::vector<ProofPassage>& passages);

// page/page.html with its style and scripts, as the build embeds it.
std::string_view page_template();

}  // namespace settle
