// Edge lists as NetworkX, pandas, Gephi and spreadsheets write them, and as people type them.
// table.h has the rule.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>

#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"
#include "core/topology/table.h"

namespace settle {
namespace {

using SourcePtr = std::shared_ptr<const Source>;

// The delimiter that reveals a header, or else gives the most rows with at least two fields.
char find_delimiter(const SourcePtr& source) {
  const auto score = [&](char delimiter) {
    const std::vector<TextRow> rows = read_rows(source, delimiter, header_search_rows);
    if (standard_header(rows)) return std::ptrdiff_t{2 * header_search_rows};
    return std::count_if(rows.begin(), rows.end(), [](const TextRow& row) {
      return std::count(row.fields.begin(), row.fields.end(), "") + 2 <= std::ssize(row.fields);
    });
  };
  const std::ptrdiff_t by_blanks = score(' ');
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    if (score(delimiter) >= std::max<std::ptrdiff_t>(by_blanks, 1)) return delimiter;
  }
  return ' ';
}

// The entries of NetworkX's {'weight': 3, 'color': 'red'}. NumPy's numbers come as np.int64(3).
std::map<std::string_view, std::string_view> read_dictionary(std::string_view dictionary) {
  std::map<std::string_view, std::string_view> entries;
  for (const std::string_view entry : words::split(dictionary, "{,}")) {
    const auto parts = words::split(entry, ":");
    if (parts.size() != 2 || parts[0].size() < 2) continue;
    const std::string_view value = parts[1].substr(0, parts[1].find(')'));
    entries.emplace(parts[0].substr(1, parts[0].size() - 2),
                    words::trim(value.substr(value.find('(') + 1)));
  }
  return entries;
}

// Gephi has a column `Type` that says Directed or Undirected.
bool says_directed(std::string_view title, std::string_view cell) {
  const std::string value = words::lower(cell);
  return value == "directed" ||
         ((value == "true" || value == "yes" || value == "1") && plain_title(title) == "directed");
}

// What is left of a name without letter case, the punctuation around it, the full-width forms of
// East Asian keyboards, and the blanks that come unseen with pasted text.
std::string plain_spelling(std::string_view name) {
  std::string plain;
  for (std::size_t length = 0; !name.empty(); name.remove_prefix(length)) {
    const std::string_view three = name.substr(0, 3);
    length = 3;
    if (three >= "\uFF01" && three <= "\uFF5E" && three.size() == 3) {
      plain += static_cast<char>(' ' + ((three[1] & 1) << 6 | (three[2] & 0x3F)));
    } else if (name.starts_with("\u00A0")) {
      plain += ' ';
      length = 2;
    } else if (three != "\u200B" && three != "\uFEFF") {
      plain += name[0];
      length = 1;
    }
  }
  plain.erase(plain.find_last_not_of(" .:]}") + 1);
  plain.erase(0, plain.find_first_not_of(" [{"));
  return words::lower(plain);
}

class EdgeListReader {
 public:
  EdgeListReader(SourcePtr source, char delimiter)
      : source_(std::move(source)), rows_(read_rows(source_, delimiter, GraphDraft::max_edges)) {
    if (rows_.size() == GraphDraft::max_edges) {
      throw Error(fmt::format("the file is past the limit of {} rows", GraphDraft::max_edges));
    }
    if (!rows_.empty() && rows_[0].text.starts_with("sep=")) rows_.erase(rows_.begin());
    // A table may stand anywhere in a sheet.
    std::ptrdiff_t margin = std::numeric_limits<std::ptrdiff_t>::max();
    for (const TextRow& row : rows_) {
      const auto first = std::ranges::find_if_not(row.fields, std::ranges::empty);
      margin = std::min(margin, first - row.fields.begin());
    }
    for (TextRow& row : rows_) row.fields.erase(row.fields.begin(), row.fields.begin() + margin);
  }

  NetworkPlan edges() && {
    if (const std::optional<TableHeader> header = find_header(source_, rows_)) {
      read_with_header(*header);
    } else if (std::ranges::all_of(rows_, is_weighted_pair)) {
      for (const TextRow& row : rows_) {
        const auto ends = words::split(row.fields[0], "-");
        add(row, ends[0], ends[1], row.fields[1]);
      }
    } else {
      for (const TextRow& row : rows_) read_plain(row);
    }
    return finish();
  }

  NetworkPlan adjacencies() && {
    for (const TextRow& row : rows_) node(row, row.fields[0]);
    for (const TextRow& row : rows_) {
      for (std::size_t i = 1; i < row.fields.size(); ++i) add(row, row.fields[0], row.fields[i]);
    }
    return finish();
  }

 private:
  struct WordUses {
    const TextRow* first = nullptr;
    std::size_t count = 0;
  };

  Span place(const TextRow& row) const { return words::span_of(source_, row.text); }

  // The only word among numbers is likely a damaged cell or the title of a total, unless it is in
  // quotes or comes again. A word for a missing value may come any number of times.
  NetworkPlan finish() {
    if (words_.size() != 1) return std::move(draft_).finish();
    const auto& [word, uses] = *words_.begin();
    const std::set<std::string> missing{"nan", "na", "<na>", "n/a", "null", "none", "?", "-"};
    const bool suspect = missing.contains(words::lower(word)) ||
                         (uses.count == 1 && spellings_.size() > 2 && word != "root");
    if (suspect && uses.first->text.find('"' + word + '"') == std::string_view::npos) {
      throw Error(words::quote(word) + " is the only node that is not a number", place(*uses.first),
                  "If it is a node, put it in double quotes. If not, mend or remove its row.");
    }
    return std::move(draft_).finish();
  }

  void read_with_header(const TableHeader& header) {
    const TextRow& titles = rows_[header.row];
    if (header.rival != no_column) {
      draft_.doubt_weights(Error(fmt::format("both {} and {} may hold the weights",
                                             words::quote(titles.cell(header.weight)),
                                             words::quote(titles.cell(header.rival))),
                                 place(titles), "Give one of them the title `weight`."));
    }
    if (header.weight == no_column && titles.fields.size() == 3 && header.from + header.to == 1) {
      draft_.doubt_weights(
          Error(fmt::format("no column is titled 'weight', and {} may or may not hold the weights",
                            words::quote(titles.fields[2])),
                place(titles)));
    }
    for (const TextRow& row : Rows(rows_).subspan(header.row + 1)) {
      if (row.fields != titles.fields) read_titled(row, header);
    }
    // Titles and notes above the header are skipped, but an edge must not be lost with them.
    for (const TextRow& row : Rows(rows_).first(header.row)) {
      const std::string_view from = row.cell(header.from);
      const std::string_view to = row.cell(header.to);
      if ((words::integer(from) && words::integer(to)) ||
          (row.fields.size() == titles.fields.size() &&
           (words_.contains(from) || words_.contains(to)))) {
        throw Error("this row is above the header, but it may be an edge", place(row),
                    "Move it below the header, or put a # before it.");
      }
    }
  }

  // Rows do not declare their nodes, so a misspelt name would silently add a node.
  void refuse_respelling(const TextRow& row, std::string_view name) {
    const std::string& first = spellings_.try_emplace(plain_spelling(name), name).first->second;
    if (first == name || (first.size() == 1 && name.size() == 1)) return;
    throw Error(
        fmt::format("{} and {} may be one node or two", words::quote(first), words::quote(name)),
        place(row),
        "Spell them alike, or give them names that differ in more than letter case or "
        "punctuation.");
  }

  // A spreadsheet may have turned node 1 into 1.0.
  int node(const TextRow& row, std::string_view name) {
    if (is_spreadsheet_error(name))
      throw Error(words::quote(name) + " is a spreadsheet's error, not a node", place(row));
    const auto number = words::integer(name);
    const std::string spelling = number ? std::to_string(*number) : std::string(name);
    refuse_respelling(row, spelling);
    if (!number) ++words_.try_emplace(spelling, WordUses{&row}).first->second.count;
    return draft_.node(spelling, place(row));
  }

  void add(const TextRow& row, std::string_view from, std::string_view to,
           std::string_view weight = {}, bool directed = false) {
    if (from.empty() || to.empty()) {
      throw Error("an edge needs two nodes, and this row has fewer", place(row),
                  "A row is an edge such as `a b` or `a,b`, a header such as `source,target`, or a "
                  "comment that starts with #. A count of nodes needs a # too.");
    }
    auto entries = read_dictionary(weight.starts_with('{') ? weight : "");
    if (weight.starts_with('{')) weight = entries["weight"];
    draft_.add({node(row, from), node(row, to), directed, std::string(weight), place(row)});
    for (const auto& [name, value] : entries) draft_.note_edge_attribute(name, value);
  }

  void read_titled(const TextRow& row, const TableHeader& header) {
    const TextRow& titles = rows_[header.row];
    const std::size_t columns = titles.fields.size();
    if (row.fields.size() > columns && !row.fields[columns].starts_with('{')) {
      throw Error(
          fmt::format("this row has {} fields, but the header has {}", row.fields.size(), columns),
          place(row));
    }
    if (header.weight != no_column && row.cell(header.weight).empty())
      draft_.doubt_weights(Error("this edge has no weight", place(row)));
    std::vector<std::size_t> others;
    for (std::size_t i = 0; i < std::min(columns, row.fields.size()); ++i) {
      if (i != header.from && i != header.to && i != header.weight) others.push_back(i);
    }
    const bool directed = std::ranges::any_of(
        others, [&](std::size_t i) { return says_directed(titles.cell(i), row.cell(i)); });
    add(row, row.cell(header.from), row.cell(header.to), row.cell(std::min(header.weight, columns)),
        directed);
    for (const std::size_t i : others) draft_.note_edge_attribute(titles.cell(i), row.cell(i));
  }

  // Reads the row if its edges are written as on the command line, such as 0-1:5. Several edges in
  // one row must have numbered nodes, since names may contain hyphens.
  bool read_hyphenated(const TextRow& row) {
    std::vector<std::array<std::string_view, 3>> edges;  // the ends and the weight
    bool is_numbered = true;
    for (const std::string& field : row.fields) {
      const auto parts = words::split(field, ":");
      const bool weighted = parts.size() == 2 && words::integer(parts[1]) &&
                            parts[0].find('-') != std::string_view::npos;
      const auto ends = words::split(weighted ? parts[0] : field, "-");
      if (ends.size() != 2 || ends[1].starts_with('>')) return false;
      is_numbered = is_numbered && words::count(ends[0]) && words::count(ends[1]);
      edges.push_back({ends[0], ends[1], weighted ? parts[1] : ""});
    }
    if (edges.size() > 1 && !is_numbered) {
      if (rows_.size() > 1 || row.text.starts_with('"')) return false;
      throw Error("this row may be several edges, or one between names with hyphens", place(row),
                  "Give each edge a row of its own, or put the names in quotes.");
    }
    for (const auto& [from, to, weight] : edges) add(row, from, to, weight);
    return true;
  }

  // Such as `0-1 5`. It is a weighted edge only if every row has this form, since a node may be
  // called `0-1`.
  static bool is_weighted_pair(const TextRow& row) {
    const auto ends = words::split(row.fields[0], "-");
    return row.fields.size() == 2 && ends.size() == 2 && words::count(ends[0]) &&
           words::count(ends[1]) && ends[0] != ends[1] && is_numeral(row.fields[1]) &&
           row.fields[1].find('-', 1) == std::string::npos;
  }

  void read_plain(const TextRow& row) {
    if (read_hyphenated(row)) return;
    const std::size_t to = is_edge_sign(row.cell(1)) ? 2 : 1;
    const bool longer = row.fields.size() > to + 2;
    const std::string_view weight = row.cell(to + 1);
    if (longer || !(weight.empty() || weight == "-" || is_numeral(weight) || weight[0] == '{')) {
      throw Error(
          "this row is not two nodes and at most a weight", place(row),
          "Other columns need a header such as `source,target,weight,colour`. A title needs "
          "a # before it, a name with blanks needs quotes, and an adjacency list needs the "
          "extension .adjlist.");
    }
    add(row, row.cell(0), row.cell(to), weight, row.cell(1) == "->");
  }

  SourcePtr source_;
  std::vector<TextRow> rows_;
  std::map<std::string, std::string> spellings_;
  std::map<std::string, WordUses, std::less<>> words_;  // the nodes that are not numbers
  GraphDraft draft_;
};

}  // namespace

NetworkPlan read_edge_list(const SourcePtr& source) {
  return EdgeListReader(source, find_delimiter(source)).edges();
}

NetworkPlan read_adjacency_list(const SourcePtr& source) {
  return EdgeListReader(source, ' ').adjacencies();
}

}  // namespace settle
