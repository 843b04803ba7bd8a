#include "core/topology/table_header.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "core/base/words.h"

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

// Such as `i` and `j`, or `n1` and `n2`.
bool are_successive(std::string_view a, std::string_view b) {
  return !a.empty() && a.size() == b.size() && a.starts_with(b.substr(0, b.size() - 1)) &&
         a.back() + 1 == b.back();
}

// Of more than two columns, keeps the ends if their titles single them out.
void narrow_by_titles(std::vector<std::size_t>& columns, const TextRow& titles) {
  std::vector<std::size_t> ends{column_of(titles, "u"), column_of(titles, "v")};
  if (std::ranges::count(ends, no_column) > 0) {
    ends.clear();
    for (std::size_t i = 0; i + 1 < columns.size(); ++i) {
      if (are_successive(titles.cell(columns[i]), titles.cell(columns[i + 1])))
        ends.insert(ends.end(), {columns[i], columns[i + 1]});
    }
  }
  if (ends.size() == 2) columns = {std::min(ends[0], ends[1]), std::max(ends[0], ends[1])};
}

}  // namespace

std::string plain_title(std::string_view title) {
  std::string plain = words::lower(title.substr(0, title.find_first_of("([")));
  std::erase_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; });
  return plain;
}

bool titles_recur_as_nodes(const std::vector<TextRow>& rows, const TableHeader& header) {
  const TextRow& titles = rows[header.row];
  return std::any_of(rows.begin(), rows.end(), [&](const TextRow& row) {
    const auto titled = [&](std::size_t column) {
      return row.cell(column) == titles.cell(header.from) ||
             row.cell(column) == titles.cell(header.to);
    };
    return row.fields != titles.fields && (titled(header.from) || titled(header.to));
  });
}

std::optional<TableHeader> standard_header(const std::vector<TextRow>& rows) {
  for (std::size_t i = 0; i < std::min(rows.size(), header_search_rows); ++i) {
    for (const auto& [from, to] : end_titles) {
      const TableHeader header{i, column_of(rows[i], from), column_of(rows[i], to)};
      if (header.from == no_column || header.to == no_column) continue;
      if (i == 0 || !titles_recur_as_nodes(rows, header)) return with_weights(header, rows[i]);
    }
  }
  return std::nullopt;
}

std::optional<TableHeader> custom_header(const std::shared_ptr<const Source>& source,
                                         const std::vector<TextRow>& rows) {
  // Nodes may have any names, but an edge's row gives itself away by a weight or an arrow.
  const auto belongs_to_an_edge = [](const std::string& field) {
    return is_numeral(field) || field.starts_with('{') || field.starts_with('-');
  };
  if (rows.size() < 2 || std::ranges::any_of(rows[0].fields, belongs_to_an_edge))
    return std::nullopt;
  const TextRow& titles = rows[0];
  const auto holds_integers = [&](std::size_t column) {
    return std::all_of(rows.begin() + 1, rows.end(),
                       [&](const TextRow& row) { return words::integer(row.cell(column)); });
  };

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

  const bool above_numbers = holds_integers(columns[0]) && holds_integers(columns[1]);
  const bool above_an_index = titles.fields[0].empty() && holds_integers(0);
  if (!above_numbers && !above_an_index && header.weight == no_column) return std::nullopt;
  if (above_numbers) std::erase_if(columns, [&](std::size_t i) { return !holds_integers(i); });
  if (columns.size() > 2) {
    throw Error("this header does not say which two columns are the ends of an edge",
                words::span_of(source, titles.text), "Give them the titles `source` and `target`.");
  }
  header.from = columns[0];
  header.to = columns[1];
  if (header.rival == header.from || header.rival == header.to) header.rival = no_column;
  return header;
}

}  // namespace settle
