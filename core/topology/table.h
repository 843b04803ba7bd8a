// Tables of edges: CSV, and the columns with blanks between them that NetworkX writes.
//
// A row is two nodes and perhaps a weight, unless a header names the columns. A header is a row
// with well-known titles for the ends, or a first row of words that has a title for the weight or
// stands above numbered nodes. A table that fits another common layout too is refused with the
// cause, and the header `source,target` settles it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace settle {

struct TextRow {
  std::vector<std::string> fields;  // trimmed and unquoted; the last is not empty
  std::string_view text;

  std::string_view cell(std::size_t column) const {
    return column < fields.size() ? std::string_view(fields[column]) : "";
  }
};
using Rows = std::span<const TextRow>;

// Whether the text looks like a number of any kind, such as 3, -0.5, 1,5 or 2e3.
bool is_numeral(std::string_view text);

// Whether the text may stand between the two ends of an edge, as in `a -> b`.
inline bool is_edge_sign(std::string_view text) {
  return text == "->" || text == "--" || text == "-";
}

// Whether the text starts with what a spreadsheet shows for a failed formula, such as #N/A.
bool is_spreadsheet_error(std::string_view text);

// The first `limit` rows that are neither blank nor comments. A delimiter ' ' stands for any run of
// blanks, commas and semicolons. Quotes, and the brackets of Python's tuples and dictionaries, keep
// a field together. Throws Error for a quote that is never closed.
std::vector<TextRow> read_rows(const std::shared_ptr<const Source>& source, char delimiter,
                               std::size_t limit);

inline constexpr std::size_t header_search_rows = 50;
inline constexpr std::size_t no_column = std::string::npos;

struct TableHeader {
  std::size_t row = 0;
  std::size_t from = 0;
  std::size_t to = 1;
  std::size_t weight = no_column;
  std::size_t rival = no_column;  // a second column with a title for weights
};

// A row with well-known titles for the ends, such as `source` and `target`.
std::optional<TableHeader> standard_header(Rows rows);

// The header, if the table has one. Throws Error if the table may mean more than one graph.
std::optional<TableHeader> find_header(const std::shared_ptr<const Source>& source, Rows rows);

// A title in lower case, without blanks, punctuation or a unit in brackets.
std::string plain_title(std::string_view title);

}  // namespace settle
