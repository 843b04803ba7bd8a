#include "core/topology/table_header.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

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

// The columns of a row by their plain titles.
class Titles {
 public:
  explicit Titles(const TextRow& row) {
    for (std::size_t i = 0; i < row.fields.size(); ++i) {
      std::string title = plain_title(row.fields[i]);
      if (!title.empty() && std::isalpha(title[0]) != 0) columns_.try_emplace(std::move(title), i);
    }
  }

  std::size_t column(std::string_view title) const {
    const auto found = columns_.find(title);
    return found == columns_.end() ? no_column : found->second;
  }

  std::size_t weight() const {
    for (const std::string_view title : weight_titles) {
      if (column(title) != no_column) return column(title);
    }
    return no_column;
  }

 private:
  std::map<std::string, std::size_t, std::less<>> columns_;
};

// Nodes may be called "source" or "start" too, but then they come again in another row.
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

// Such as `i` and `j`, or `n1` and `n2`.
bool are_successive(std::string_view a, std::string_view b) {
  return !a.empty() && a.size() == b.size() && a.starts_with(b.substr(0, b.size() - 1)) &&
         a.back() + 1 == b.back();
}

// Of more than two columns, keeps the ends if their titles single them out.
void narrow_by_titles(std::vector<std::size_t>& columns, const TextRow& first_row) {
  const Titles titles(first_row);
  std::vector<std::size_t> ends{titles.column("u"), titles.column("v")};
  if (std::ranges::count(ends, no_column) > 0) {
    ends.clear();
    for (std::size_t i = 0; i + 1 < columns.size(); ++i) {
      if (are_successive(first_row.cell(columns[i]), first_row.cell(columns[i + 1])))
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

std::size_t rival_of_weights(const TextRow& titles, const TableHeader& header) {
  const Titles columns(titles);
  if (header.weight == no_column || header.weight == columns.column("weight")) return no_column;
  for (const std::string_view title : weight_titles) {
    const std::size_t column = columns.column(title);
    if (column != no_column && column != header.weight && column != header.from &&
        column != header.to)
      return column;
  }
  return no_column;
}

std::optional<TableHeader> standard_header(const std::vector<TextRow>& rows) {
  for (std::size_t i = 0; i < std::min(rows.size(), header_search_rows); ++i) {
    const Titles titles(rows[i]);
    for (const auto& [from, to] : end_titles) {
      const TableHeader header{i, titles.column(from), titles.column(to), titles.weight()};
      if (header.from != no_column && header.to != no_column &&
          !titles_recur_as_nodes(rows, header))
        return header;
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
  const std::size_t weight = titles.fields.size() > 2 ? Titles(titles).weight() : no_column;
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < titles.fields.size(); ++i) {
    if (i != weight && !titles.fields[i].empty()) columns.push_back(i);
  }
  if (columns.size() > 2 && std::ranges::count(edge_titles, plain_title(titles.cell(columns[0]))))
    columns.erase(columns.begin());
  if (columns.size() > 2) narrow_by_titles(columns, titles);
  if (columns.size() < 2) return std::nullopt;

  const bool above_numbers = holds_integers(columns[0]) && holds_integers(columns[1]);
  const bool above_an_index = titles.fields[0].empty() && holds_integers(0);
  if (!above_numbers && !above_an_index && weight == no_column) return std::nullopt;
  if (above_numbers) std::erase_if(columns, [&](std::size_t i) { return !holds_integers(i); });
  if (columns.size() > 2) {
    throw Error("this header does not say which two columns are the ends of an edge",
                words::span_of(source, titles.text), "Give them the titles `source` and `target`.");
  }
  return TableHeader{0, columns[0], columns[1], weight};
}

}  // namespace settle
