#include "core/topology/ambiguous_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "core/base/words.h"
#include "core/topology/draft.h"

namespace settle {
namespace {

using Rows = std::span<const TextRow>;
using NamedArcs = std::set<std::pair<std::string_view, std::string_view>>;

bool is_integer(std::string_view text) { return words::integer(text).has_value(); }

bool all_have_width(Rows rows, std::size_t width) {
  return std::ranges::all_of(rows, [&](const TextRow& row) { return row.fields.size() == width; });
}

bool all_have_integers(Rows rows, std::size_t column) {
  return std::ranges::all_of(rows,
                             [&](const TextRow& row) { return is_integer(row.cell(column)); });
}

// Of the first two columns.
NamedArcs undirected_pairs(Rows rows) {
  NamedArcs pairs;
  for (const TextRow& row : rows) pairs.insert(std::minmax({row.cell(0), row.cell(1)}));
  return pairs;
}

// The nodes, in order, if these two columns of integers are the edges of a network.
std::vector<std::string> nodes_between(Rows rows, std::size_t from, std::size_t to) {
  if (!all_have_integers(rows, from) || !all_have_integers(rows, to)) return {};
  try {
    GraphDraft draft;
    for (const TextRow& row : rows)
      draft.add({draft.node(row.cell(from), {}), draft.node(row.cell(to), {})});
    return std::move(draft).finish().names;
  } catch (const Error&) {
    return {};
  }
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

// Such as ",0,1", which pandas writes above columns that have no names.
bool starts_with_column_numbers(Rows rows) {
  const TextRow& first = rows[0];
  if (first.fields.size() < 3 || is_integer(first.cell(0))) return false;
  if (first.cell(0).empty()) return !rows[1].cell(0).empty() && all_have_integers(rows.first(1), 1);
  return first.cell(1) == "0" && first.cell(2) == "1" && all_have_integers(rows.subspan(1), 0);
}

// Whether the rows are `links` edges between nodes that are numbered from 0 or from 1.
bool match_counts(Rows rows, std::int64_t nodes, std::int64_t links) {
  const auto numbered_from = [&](std::int64_t first) {
    return std::ranges::all_of(rows, [&](const TextRow& row) {
      const auto fits = [&](std::size_t column) {
        const std::int64_t number = words::integer(row.cell(column)).value_or(-1);
        return number >= first && number - first < nodes;
      };
      return fits(0) && fits(1);
    });
  };
  return (numbered_from(0) || numbered_from(1)) &&
         (std::ssize(rows) == links || std::ssize(undirected_pairs(rows)) == links);
}

bool starts_with_counts(Rows rows) {
  const auto first = words::count(rows[0].cell(0));
  const auto second = words::count(rows[0].cell(1));
  if (!first || !second) return false;
  const Rows below = rows.subspan(1);
  std::int64_t fields = 0;
  for (const TextRow& row : below) fields += std::ssize(row.fields);
  // METIS lists the neighbours of each node in a row.
  const bool is_metis = std::ssize(below) == *first && fields / 2 == *second && *first > 3;
  return match_counts(below, *first, *second) || is_metis ||
         (*first > 2 && match_counts(below, *second, *first));
}

// Numbers above longer rows may be counts, or the titles of all columns but an index.
bool starts_with_a_short_row(Rows rows) {
  const std::size_t width = rows[1].fields.size();
  return rows.size() > 2 && rows[0].fields.size() < width &&
         all_have_width(rows.subspan(1), width) && all_have_integers(rows.subspan(1), 1) &&
         std::ranges::all_of(rows[0].fields, is_integer);
}

// Whether each row is a node and its neighbours, and taking the third field for a weight would lose
// a link.
bool is_adjacency_list(Rows rows) {
  std::set<std::string_view> nodes;
  NamedArcs arcs;
  for (const TextRow& row : rows) {
    if (row.fields.size() > 3 || !nodes.insert(row.cell(0)).second) return false;
    for (std::size_t i = 1; i < row.fields.size(); ++i) {
      if (row.cell(i) == row.cell(0) || !arcs.emplace(row.cell(0), row.cell(i)).second)
        return false;
    }
  }
  // With each link listed once, some rows are shorter than others, and the third fields are nodes.
  const auto names_a_node = [&](const TextRow& row) {
    return row.cell(2).empty() || std::ranges::any_of(rows, [&](const TextRow& other) {
             return other.cell(0) == row.cell(2) || other.cell(1) == row.cell(2);
           });
  };
  const auto weighted =
      std::ranges::count_if(rows, [](const TextRow& row) { return !row.cell(2).empty(); });
  if (weighted > 0 && weighted < std::ssize(rows) && std::ranges::all_of(rows, names_a_node))
    return true;
  const auto has_opposite = [&](const auto& arc) { return arcs.contains({arc.second, arc.first}); };
  return std::ranges::all_of(arcs, has_opposite) && arcs.size() > 2 * undirected_pairs(rows).size();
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

// A word that stands in every row beside two numbers, as in `e 1 2` or `1 => 2`, or else "".
std::string_view repeated_keyword(Rows rows) {
  if (!all_have_width(rows, 3)) return "";
  for (const std::size_t column : {0, 1}) {
    const std::string_view word = rows[0].cell(column);
    const auto has_it = [&](const TextRow& row) { return row.cell(column) == word; };
    if (!is_integer(word) && !(column == 1 && is_edge_sign(word)) &&
        std::ranges::all_of(rows, has_it) && !nodes_between(rows, 1 - column, 2).empty())
      return word;
  }
  return "";
}

// Whether the first column counts 0, 1, 2, ..., and the other two link consecutive numbers too.
bool may_start_with_an_index(Rows rows) {
  if (rows.size() < 3 || !all_have_width(rows, 3) || rows[0].text.find(',') == std::string::npos)
    return false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].cell(0) != std::to_string(i)) return false;
  }
  const std::vector<std::string> nodes = nodes_between(rows, 1, 2);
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
  if (starts_with_column_numbers(rows)) {
    refuse("the first row may number the columns, and the first column may be an index",
           "Save the table without its index, and with the titles `source` and `target`.");
  }
  if (starts_with_counts(rows)) {
    refuse("the first row may count the nodes and the links, or it may be an edge",
           "If it has counts and the other rows are edges, put a # before it.");
  }
  if (starts_with_a_short_row(rows)) {
    refuse("the first row may be counts or titles, since it is shorter than the other rows",
           "If it is no edge, put a # before it, and remove any column that is an index.");
  }
  if (is_adjacency_list(rows)) {
    refuse("each row may be a node with its neighbours, or an edge with its weight",
           "An adjacency list needs the extension .adjlist.");
  }
  if (is_trivial_graph_format(rows)) {
    refuse("the rows above the # may list the nodes, as in the Trivial Graph Format",
           "If they do, remove them.");
  }
  if (const std::string_view word = repeated_keyword(rows); !word.empty()) {
    refuse(
        fmt::format("{} stands in every row, and may be a keyword or a node", words::quote(word)),
        "An edge is `1 2`, `1 -- 2` or `1 -> 2`, and a DIMACS file needs its line `p edge`.");
  }
  if (may_start_with_an_index(rows)) {
    refuse("each row may be an edge with its weight, or an index and an edge",
           "If the first column is an index, put the header `index source target` above the rows.");
  }
}

}  // namespace settle
