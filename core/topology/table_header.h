// The header of an edge list: which row it is, and which columns hold the ends and the weights.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "core/topology/table.h"

namespace settle {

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
std::optional<TableHeader> standard_header(const std::vector<TextRow>& rows);

// A first row with other titles. Throws Error if it does not tell which columns are the ends.
std::optional<TableHeader> custom_header(const std::shared_ptr<const Source>& source,
                                         const std::vector<TextRow>& rows);

// Whether another row has a node with the title of an end. Nodes may be called `source` too.
bool titles_recur_as_nodes(const std::vector<TextRow>& rows, const TableHeader& header);

// A title in lower case, without blanks, punctuation or a unit in brackets.
std::string plain_title(std::string_view title);

}  // namespace settle
