#include "core/topology/ambiguous_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/base/words.h"
#include "core/topology/draft.h"

namespace settle {
namespace {

using Rows = std::span<const TextRow>;
using Pairs = std::set<std::pair<std::string_view, std::string_view>>;

// The links that the first two columns give.
Pairs links_in(Rows rows) {
  Pairs links;
  for (const TextRow& row : rows) links.insert(std::minmax({row.cell(0), row.cell(1)}));
  return links;
}

// Whether a square with zeros on its diagonal is left without `top` rows and `left` columns.
bool is_matrix(Rows rows, std::size_t top, std::size_t left) {
  const std::size_t size = rows.size() - top;
  const std::size_t width = size + left;
  std::size_t widest = 0;
  for (const TextRow& row : rows) widest = std::max(widest, row.fields.size());
  if (width < 3 || widest != width) return false;
  for (std::size_t i = 0; i < size; ++i) {
    const std::string_view own = rows[top + i].cell(left + i);
    const bool left_blank = width > 3 && (own.empty() || own == "-");  // no edge list is so wide
    if (words::integer(own) != 0 && words::lower(own) != "false" && !left_blank) return false;
  }
  return true;
}

// Whether the first row has numbers, and is shorter than all others or counts their nodes and
// links.
bool may_start_with_counts(Rows rows) {
  const auto first = words::count(rows[0].cell(0));
  const auto second = words::count(rows[0].cell(1));
  if (!first || !second) return false;
  const Rows below = rows.subspan(1);
  std::int64_t fields = 0;
  std::size_t narrowest = rows[1].fields.size();
  std::set<std::int64_t> ends;
  for (const TextRow& row : below) {
    fields += std::ssize(row.fields);
    narrowest = std::min(narrowest, row.fields.size());
    for (const std::size_t end : {0, 1}) ends.insert(words::integer(row.cell(end)).value_or(-1));
  }
  if (*ends.begin() < 0) return false;
  const auto are_counts = [&](std::int64_t nodes, std::int64_t links) {
    return *ends.rbegin() - (ends.contains(0) ? 0 : 1) < nodes &&
           (std::ssize(below) == links || std::ssize(links_in(below)) == links);
  };
  // METIS lists the neighbours of each node in a row.
  const bool is_metis = std::ssize(below) == *first && fields / 2 == *second && *first > 3;
  return (below.size() > 1 && rows[0].fields.size() < narrowest) || is_metis ||
         are_counts(*first, *second) || (*first > 2 && are_counts(*second, *first));
}

// Whether each row may be a different node with its neighbours. Then the third fields are nodes,
// and either some rows have none, or each link is listed from both its ends.
bool may_list_neighbors(Rows rows) {
  std::map<std::string_view, const TextRow*> row_of;
  std::set<std::string_view> nodes;
  for (const TextRow& row : rows) {
    if (!row_of.emplace(row.cell(0), &row).second) return false;
    nodes.insert({row.cell(0), row.cell(1)});
  }
  const auto lists = [&](std::string_view node, std::string_view neighbor) {
    const auto row = row_of.find(node);
    return row != row_of.end() && std::ranges::count(row->second->fields, neighbor) > 0;
  };
  std::size_t thirds = 0;
  bool is_mutual = true;
  for (const TextRow& row : rows) {
    if (row.fields.size() < 3) continue;
    const std::string_view third = row.cell(2);
    if (!nodes.contains(third) || third == row.cell(0) || third == row.cell(1)) return false;
    is_mutual = is_mutual && lists(row.cell(1), row.cell(0)) && lists(third, row.cell(0));
    ++thirds;
  }
  return thirds > 0 && (thirds < rows.size() || (is_mutual && links_in(rows).size() < thirds));
}

// The Trivial Graph Format lists the nodes with their labels, then a lone #, and then the edges.
bool is_trivial_graph_format(Rows rows) {
  std::set<std::string_view> nodes;
  for (std::size_t i = 1; i < rows.size() && nodes.insert(rows[i - 1].cell(0)).second; ++i) {
    if (words::trim({rows[i - 1].text.end(), rows[i].text.begin()}) != "#") continue;
    return std::ranges::all_of(rows.subspan(i), [&](const TextRow& row) {
      return nodes.contains(row.cell(0)) && nodes.contains(row.cell(1));
    });
  }
  return false;
}

// If the rows have three columns, and the two beside `column` are the edges of a network with
// numbered nodes, these are its nodes in order.
std::vector<std::string> nodes_without(Rows rows, std::size_t column) {
  try {
    GraphDraft draft;
    for (const TextRow& row : rows) {
      const std::string_view from = row.cell(1 - column);
      if (row.fields.size() != 3 || !words::integer(from) || !words::integer(row.cell(2)))
        return {};
      draft.add({draft.node(from, {}), draft.node(row.cell(2), {})});
    }
    return std::move(draft).finish().names;
  } catch (const Error&) {
    return {};
  }
}

// Whether the column has one word in every row, as in `e 1 2` or `1 => 2`.
bool may_hold_a_keyword(Rows rows, std::size_t column) {
  const std::string_view word = rows[0].cell(column);
  return !words::integer(word) && !(column == 1 && is_edge_sign(word)) &&
         std::ranges::all_of(rows, [&](const TextRow& row) { return row.cell(column) == word; }) &&
         !nodes_without(rows, column).empty();
}

// Whether the first column counts 0, 1, 2, ..., and the other two link consecutive numbers too.
bool may_start_with_an_index(Rows rows) {
  if (rows.size() < 3 || rows[0].text.find(',') == std::string::npos) return false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].cell(0) != std::to_string(i)) return false;
  }
  const std::vector<std::string> nodes = nodes_without(rows, 0);
  return !nodes.empty() && (nodes[0] == "0" || nodes[0] == "1") &&
         words::integer(nodes.back()) == std::ssize(nodes) - (nodes[0] == "0" ? 1 : 0);
}

}  // namespace

void refuse_matrix(const std::vector<TextRow>& rows) {
  if (rows.size() < 2) return;
  if (is_matrix(rows, 0, 0) || is_matrix(rows, 1, 0) || is_matrix(rows, 0, 1) ||
      is_matrix(rows, 1, 1)) {
    throw Error("this is an adjacency matrix, not a list of edges", {},
                "Give one edge in each row, such as 0,1, below the header `source,target`.");
  }
}

void check_for_other_readings(const std::shared_ptr<const Source>& source,
                              const std::vector<TextRow>& rows) {
  if (rows.size() < 2) return;
  const Span first_row = words::span_of(source, rows[0].text);
  const auto refuse = [&](const std::string& cause, const std::string& remedy) {
    throw Error(cause, first_row,
                remedy +
                    " If every row is an edge, put the header `source target` above them, or "
                    "`source target weight`, with the file's own separator.");
  };
  if (rows[0].cell(0).empty() && !rows[1].cell(0).empty()) {
    refuse("the first row may number the columns, and the first column may be an index",
           "Save the table without its index, and with the titles `source` and `target`.");
  }
  if (may_start_with_counts(rows)) {
    refuse("the first row may count the nodes and the links, or number the columns, or be an edge",
           "If it is no edge, put a # before it, and remove any column that is an index.");
  }
  if (may_list_neighbors(rows)) {
    refuse("each row may be a node with its neighbours, or an edge with its weight",
           "An adjacency list needs the extension .adjlist.");
  }
  if (is_trivial_graph_format(rows)) {
    refuse("the rows above the # may list the nodes, as in the Trivial Graph Format",
           "If they do, remove them.");
  }
  for (const std::size_t column : {0, 1}) {
    if (!may_hold_a_keyword(rows, column)) continue;
    refuse(fmt::format("{} stands in every row, and may be a keyword or a node",
                       words::quote(rows[0].cell(column))),
           "An edge is `1 2`, `1 -- 2` or `1 -> 2`, and a DIMACS file needs its line `p edge`.");
  }
  if (may_start_with_an_index(rows)) {
    refuse("each row may be an edge with its weight, or an index and an edge",
           "If the first column is an index, put the header `index source target` above the rows.");
  }
}

}  // namespace settle
