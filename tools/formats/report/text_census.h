// What --list, --worst and --histogram found, for the text and for the page.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "specs/report.h"
#include "tools/formats/report/text_trace.h"

namespace settle {

struct Bar {
  std::string label;  // "3", "4..7" or "unbounded"
  std::uint64_t count = 0;
};

// A histogram of the starts by a measure, or a table of configurations.
struct CensusSheet {
  std::string title;
  std::string measure;  // only a histogram has one
  std::vector<Bar> bars;
  // The titles, then a row for each configuration with a column for each variable. A cell has the
  // values of all processes, in the order of their indices.
  std::vector<Row> rows;
};

// A histogram has up to `most_bars`, and one more for the starts without a bound. A long one has
// several values in each bar, but the worst value always has its own.
std::vector<CensusSheet> census_sheets(const Instance& instance, const Report& report,
                                       std::size_t most_bars);
CensusSheet listing_sheet(const Instance& instance, const Listing& listing);

std::string text_census(const Instance& instance, const Report& report, Layout layout);

}  // namespace settle
