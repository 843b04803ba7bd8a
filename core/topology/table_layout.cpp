// Finds the header of a table of edges by the rule in table.h, and refuses the other layouts that
// would pass for such a table.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include "core/base/words.h"
#include "core/topology/distances.h"
#include "core/topology/table.h"

namespace settle {
namespace {

constexpr std::array<std::array<std::string_view, 2>, 15> end_titles = {{
    {"source", "target"},
    {"from", "to"},
    {"src", "dst"},
    {"src", "dest"},
    {"source", "destination"},
    {"source", "dest"},
    {"origin", "destination"},
    {"start", "end"},
    {"tail", "head"},
    {"parent", "child"},
    {"node1", "node2"},
    {"nodea", "nodeb"},
    {"fromnode", "tonode"},
    {"sourceid", "targetid"},
    {"vertex1", "vertex2"},
}};
constexpr std::array<std::string_view, 5> weight_titles = {"weight", "cost", "length", "distance",
                                                           "w"};
constexpr std::array<std::string_view, 4> edge_titles = {"edge", "edgeid", "link", "linkid"};

// Where the row has that title, or no_column.
std::size_t column_of(const TextRow& row, std::string_view title) {
  const auto found = std::ranges::find(row.fields, title, plain_title);
  return found == row.fields.end() ? no_column : found - row.fields.begin();
}

// Finds the weights, and a second column that may be meant unless the first is titled `weight`.
TableHeader with_weights(TableHeader header, const TextRow& titles) {
  for (const std::string_view title : weight_titles) {
    const std::size_t column = column_of(titles, title);
    if (column == no_column || header.rival != no_column) continue;
    (header.weight == no_column ? header.weight : header.rival) = column;
    if (title == "weight") break;
  }
  return header;
}

// Of more than two columns, keeps the ends if their titles single them out: `u` and `v`, or else
// the only successive ones, such as `i` and `j`, or `n1` and `n2`.
void narrow_by_titles(std::vector<std::size_t>& columns, const TextRow& titles) {
  std::vector<std::size_t> ends{column_of(titles, "u"), column_of(titles, "v")};
  if (std::ranges::count(ends, no_column) > 0) {
    ends.clear();
    for (std::size_t i = 0; i + 1 < columns.size(); ++i) {
      std::string next = titles.fields[columns[i]];
      ++next.back();
      if (next == titles.fields[columns[i + 1]])
        ends.insert(ends.end(), {columns[i], columns[i + 1]});
    }
  }
  if (ends.size() == 2) columns = {std::min(ends[0], ends[1]), std::max(ends[0], ends[1])};
}

// Whether another row has a node with the title of an end. Nodes may be called `source` too.
bool titles_recur_as_nodes(Rows rows, const TableHeader& header) {
  const TextRow& titles = rows[header.row];
  const std::array names{titles.cell(header.from), titles.cell(header.to)};
  return std::ranges::any_of(rows, [&](const TextRow& row) {
    const std::array ends{row.cell(header.from), row.cell(header.to)};
    return row.fields != titles.fields && std::ranges::find_first_of(ends, names) != ends.end();
  });
}

bool holds_integers(Rows rows, std::size_t column) {
  return std::ranges::all_of(
      rows, [&](const TextRow& row) { return words::integer(row.cell(column)).has_value(); });
}

// A first row with other titles. Throws Error if it does not tell which columns are the ends.
std::optional<TableHeader> custom_header(Rows rows, const Span& first_row) {
  const TextRow& titles = rows[0];
  const Rows below = rows.subspan(1);
  // Nodes may have any names, but an edge's row gives itself away by a weight or an arrow.
  const auto belongs_to_an_edge = [](const std::string& field) {
    return is_numeral(field) || field.starts_with('{') || field.starts_with('-');
  };
  if (std::ranges::any_of(titles.fields, belongs_to_an_edge)) return std::nullopt;

  // The ends are among the columns that hold neither weights, nor names of edges, nor the index
  // that pandas and R write without a title.
  TableHeader header = titles.fields.size() > 2 ? with_weights({}, titles) : TableHeader();
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < titles.fields.size(); ++i) {
    if (i != header.weight && !titles.fields[i].empty()) columns.push_back(i);
  }
  if (columns.size() > 2 && std::ranges::count(edge_titles, plain_title(titles.cell(columns[0]))))
    columns.erase(columns.begin());
  if (columns.size() > 2) narrow_by_titles(columns, titles);
  if (columns.size() < 2) return std::nullopt;

  const bool above_numbers = holds_integers(below, columns[0]) && holds_integers(below, columns[1]);
  const bool above_an_index = titles.fields[0].empty() && holds_integers(below, 0);
  if (!above_numbers && !above_an_index && header.weight == no_column) return std::nullopt;
  if (above_numbers)
    std::erase_if(columns, [&](std::size_t i) { return !holds_integers(below, i); });
  if (columns.size() > 2) {
    throw Error("this header does not say which two columns are the ends of an edge", first_row,
                "Give them the titles `source` and `target`.");
  }
  header.from = columns[0];
  header.to = columns[1];
  if (header.rival == header.from || header.rival == header.to) header.rival = no_column;
  return header;
}

// How many links the first two columns give.
std::int64_t links_in(Rows rows) {
  std::set<std::pair<std::string_view, std::string_view>> links;
  for (const TextRow& row : rows) links.insert(std::minmax({row.cell(0), row.cell(1)}));
  return std::ssize(links);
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
// links. METIS files are among these.
bool may_start_with_counts(Rows rows) {
  const auto first = words::count(rows[0].cell(0));
  const auto second = words::count(rows[0].cell(1));
  if (!first || !second) return false;
  const Rows below = rows.subspan(1);
  bool is_shortest = below.size() > 1;
  std::set<std::int64_t> ends;
  for (const TextRow& row : below) {
    is_shortest = is_shortest && rows[0].fields.size() < row.fields.size();
    for (const std::size_t end : {0, 1}) ends.insert(words::integer(row.cell(end)).value_or(-1));
  }
  if (*ends.begin() < 0) return false;
  const auto are_counts = [&](std::int64_t nodes, std::int64_t links) {
    return *ends.rbegin() - (ends.contains(0) ? 0 : 1) < nodes &&
           (std::ssize(below) == links || links_in(below) == links);
  };
  return is_shortest || are_counts(*first, *second) || (*first > 2 && are_counts(*second, *first));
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
  std::int64_t thirds = 0;
  bool is_mutual = true;
  for (const TextRow& row : rows) {
    if (row.fields.size() < 3) continue;
    const std::string_view third = row.cell(2);
    if (!nodes.contains(third) || third == row.cell(0) || third == row.cell(1)) return false;
    is_mutual = is_mutual && lists(row.cell(1), row.cell(0)) && lists(third, row.cell(0));
    ++thirds;
  }
  return thirds > 0 && (thirds < std::ssize(rows) || (is_mutual && links_in(rows) < thirds));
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

// Whether the column has one word in every row, beside two numbers, as in `e 1 2` or `1 => 2`.
bool may_hold_a_keyword(Rows rows, std::size_t column) {
  const std::string_view word = rows[0].cell(column);
  if (words::integer(word) || (column == 1 && is_edge_sign(word))) return false;
  return std::ranges::all_of(rows, [&](const TextRow& row) { return row.cell(column) == word; }) &&
         holds_integers(rows, 1 - column) && holds_integers(rows, 2);
}

// Whether the first column counts 0, 1, 2, ..., and the other two are the edges of a network whose
// nodes are numbered from 0 or from 1.
bool may_start_with_an_index(Rows rows) {
  if (rows.size() < 3 || rows[0].text.find(',') == std::string::npos) return false;
  std::vector<std::pair<int, int>> links;
  int last = 0;
  for (const TextRow& row : rows) {
    const std::int64_t p = words::integer(row.cell(1)).value_or(-1);
    const std::int64_t q = words::integer(row.cell(2)).value_or(-1);
    if (row.cell(0) != std::to_string(links.size()) || p == q || std::min(p, q) < 0 ||
        std::max(p, q) > std::ssize(rows) + 1)
      return false;
    links.emplace_back(p, q);
    last = std::max({last, links.back().first, links.back().second});
  }
  const std::vector<int> parts = components(last + 1, links);
  return std::count(parts.begin() + 1, parts.end(), parts[1]) == last;
}

// For rows without a header. Throws Error, with the remedy, if they have a second reading.
void refuse_other_readings(Rows rows, const Span& first_row) {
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

}  // namespace

std::string plain_title(std::string_view title) {
  std::string plain = words::lower(title.substr(0, title.find_first_of("([")));
  std::erase_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; });
  return plain;
}

std::optional<TableHeader> standard_header(Rows rows) {
  for (std::size_t i = 0; i < std::min(rows.size(), header_search_rows); ++i) {
    for (const auto& [from, to] : end_titles) {
      const TableHeader header{i, column_of(rows[i], from), column_of(rows[i], to)};
      if (header.from == no_column || header.to == no_column) continue;
      if (i == 0 || !titles_recur_as_nodes(rows, header)) return with_weights(header, rows[i]);
    }
  }
  return std::nullopt;
}

std::optional<TableHeader> find_header(const std::shared_ptr<const Source>& source, Rows rows) {
  std::optional<TableHeader> header = standard_header(rows);
  if (!header && rows.size() > 1) {
    if (is_matrix(rows, 0, 0) || is_matrix(rows, 1, 0) || is_matrix(rows, 0, 1) ||
        is_matrix(rows, 1, 1)) {
      throw Error("this is an adjacency matrix, not a list of edges", {},
                  "Give one edge in each row, such as 0,1, below the header `source,target`.");
    }
    const Span first_row = words::span_of(source, rows[0].text);
    header = custom_header(rows, first_row);
    if (!header) refuse_other_readings(rows, first_row);
  }
  if (header && header->weight == no_column && titles_recur_as_nodes(rows, *header)) {
    throw Error("this row may be the header or an edge, since another row has such a node",
                words::span_of(source, rows[header->row].text),
                "If it is the header, use titles that no node has, such as `node1` and `node2`. "
                "If it is an edge, put those titles above it.");
  }
  return header;
}

}  // namespace settle
