// What --list, --worst and --histogram found, as text.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checker/job/job.h"
#include "tools/formats/report/text_trace.h"

namespace settle {

std::string text_census(const Job& job, const Report& report, Layout layout);

// A row of titles, then a row for each configuration with a column for each variable. A cell has
// the values of all processes, in the order of their indices.
std::vector<Row> listing_rows(const Instance& instance, const Listing& listing);
// The same, with a first column for the worst case.
std::vector<Row> worst_start_rows(const Instance& instance, const StartCensus& census);

std::string listing_summary(const Listing& listing);  // such as "the first 100 of 3,040"
// Such as "the worst starts, 2 of 5 with 13 (256 starts in all)". At least one must be listed.
std::string worst_starts_summary(const StartCensus& census);

struct Bar {
  std::string label;  // "3", "4..7" or "unbounded"
  std::uint64_t count = 0;
};

// Up to `most` bars, and one more for the starts without a bound. A long histogram has several
// values in each bar, but the worst value always has its own.
std::vector<Bar> histogram_bars(const StartCensus& census, std::size_t most);

}  // namespace settle
