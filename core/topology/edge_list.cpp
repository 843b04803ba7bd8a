// Edge lists as NetworkX, pandas, Gephi and spreadsheets write them, and as people type them.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <tuple>

#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"
#include "core/topology/table.h"

namespace settle {
namespace {

using SourcePtr = std::shared_ptr<const Source>;

constexpr std::size_t sample_rows = 50;  // where the delimiter and the header are looked for
constexpr std::size_t no_column = std::string::npos;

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
constexpr std::array<std::string_view, 3> numbering_titles = {"id", "index", "no"};

struct Header {
  std::size_t row = 0;
  std::size_t from = 0;
  std::size_t to = 1;
  std::size_t weight = no_column;
};

std::string_view cell(const TextRow& row, std::size_t column) {
  return column < row.fields.size() ? std::string_view(row.fields[column]) : "";
}

// A row read as titles. Case, blanks, punctuation and a unit in brackets do not matter.
class Titles {
 public:
  explicit Titles(const TextRow& row) {
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
      const std::string_view field = row.fields[column];
      std::string plain = words::lower(field.substr(0, field.find_first_of("([")));
      std::erase_if(plain, [](unsigned char c) { return std::isalnum(c) == 0; });
      if (plain.empty() || std::isalpha(plain[0]) != 0)
        columns_.try_emplace(std::move(plain), column);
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
bool names_nodes(const std::vector<TextRow>& rows, const Header& header) {
  const TextRow& titles = rows[header.row];
  return std::any_of(rows.begin(), rows.end(), [&](const TextRow& row) {
    const auto titled = [&](std::size_t column) {
      return cell(row, column) == cell(titles, header.from) ||
             cell(row, column) == cell(titles, header.to);
    };
    return row.fields != titles.fields && (titled(header.from) || titled(header.to));
  });
}

std::optional<Header> known_header(const std::vector<TextRow>& rows) {
  for (std::size_t i = 0; i < std::min(rows.size(), sample_rows); ++i) {
    const Titles titles(rows[i]);
    for (const auto& [from, to] : end_titles) {
      const Header header{i, titles.column(from), titles.column(to), titles.weight()};
      if (header.from != no_column && header.to != no_column && !names_nodes(rows, header))
        return header;
    }
  }
  return std::nullopt;
}

bool is_number(std::string_view text) {
  return text.find_first_not_of("0123456789+-.,eE") == std::string_view::npos;
}

bool has_digits(std::string_view text) {
  return is_number(text) && text.find_first_of("0123456789") != std::string_view::npos;
}

// Such as `u` and `v`, or `n1` and `n2`.
bool are_twin_titles(std::string_view a, std::string_view b) {
  return !a.empty() && a.size() == b.size() && a.starts_with(b.substr(0, b.size() - 1));
}

// Whether the first column names the edges. Under `id` it is a node, unless the ends plainly
// follow.
bool names_edges(const TextRow& first_row) {
  const Titles titles(first_row);
  const auto is_first = [&](std::string_view title) { return titles.column(title) == 0; };
  if (first_row.fields.size() < (titles.weight() == no_column ? 3 : 4)) return false;
  return std::ranges::any_of(edge_titles, is_first) ||
         (std::ranges::any_of(numbering_titles, is_first) && titles.weight() > 2 &&
          are_twin_titles(cell(first_row, 1), cell(first_row, 2)));
}

// A first row with other titles is known by a title for weights, or by the numbers below it. The
// ends are then `u` and `v`, or its first two columns that hold neither weights nor names of edges.
std::optional<Header> find_header(const std::vector<TextRow>& rows) {
  if (auto header = known_header(rows)) return header;
  if (rows.size() < 2 || rows[0].fields.size() < 2) return std::nullopt;
  const auto all_below = [&](std::size_t column, const auto& test) {
    return std::all_of(rows.begin() + 1, rows.end(),
                       [&](const TextRow& row) { return test(cell(row, column)); });
  };
  const auto is_integer = [](std::string_view text) { return words::integer(text).has_value(); };
  // A node may be called `w` or `edge` too, and then its row has a weight or an arrow.
  const bool all_words = std::ranges::none_of(rows[0].fields, [](const std::string& title) {
    return has_digits(title) || title.starts_with('{') || title.starts_with('-');
  });
  const Titles titles(rows[0]);
  Header header{.weight = titles.weight()};
  if (header.weight < 2 &&
      !(all_words && rows[0].fields.size() > 2 && all_below(header.weight, has_digits))) {
    header.weight = no_column;
  }
  // pandas leaves the title of its index empty.
  const bool skips_first = rows[0].fields[0].empty() || (all_words && names_edges(rows[0]));
  header.from = skips_first ? 1 : 0;
  if (header.from == header.weight) ++header.from;
  header.to = header.from + 1;
  if (header.to == header.weight) ++header.to;
  if (all_words && titles.column("u") != no_column && titles.column("v") != no_column) {
    std::tie(header.from, header.to) = std::minmax({titles.column("u"), titles.column("v")});
  }

  if (is_integer(cell(rows[0], header.from)) || is_integer(cell(rows[0], header.to)))
    return std::nullopt;
  const bool above_numbers =
      (skips_first && all_below(0, is_integer)) ||
      (all_below(header.from, is_integer) && all_below(header.to, is_integer));
  return above_numbers || header.weight != no_column ? std::optional(header) : std::nullopt;
}

char find_delimiter(const SourcePtr& source) {
  const auto score = [&](char delimiter) {
    const std::vector<TextRow> rows = read_rows(source, delimiter, sample_rows);
    if (known_header(rows)) return std::ptrdiff_t{2 * sample_rows};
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

// From NetworkX's {'weight': 3, 'color': 'red'}. NumPy's numbers come as np.int64(3).
std::string weight_in_dictionary(std::string_view dictionary) {
  const std::size_t key = std::min(dictionary.find("'weight'"), dictionary.find("\"weight\""));
  if (key == std::string_view::npos) return "";
  std::string_view value = dictionary.substr(dictionary.find(':', key) + 1);
  value = value.substr(0, value.find_first_of(",})"));
  return std::string(words::trim(value.substr(value.find('(') + 1)));
}

void refuse_matrix(const std::vector<TextRow>& rows) {
  if (rows.size() < 3) return;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].fields.size() != rows.size() || words::integer(rows[i].fields[i]) != 0) return;
    for (std::size_t j = 0; j < i; ++j) {
      if (rows[i].fields[j] != rows[j].fields[i]) return;
    }
  }
  throw Error("this is an adjacency matrix, not a list of edges", {},
              "Give one edge in each row, such as 0,1.");
}

class EdgeListReader {
 public:
  EdgeListReader(SourcePtr source, char delimiter)
      : source_(std::move(source)), rows_(read_rows(source_, delimiter, GraphDraft::max_edges)) {
    if (rows_.size() == GraphDraft::max_edges) {
      throw Error(fmt::format("the file is past the limit of {} rows", GraphDraft::max_edges));
    }
    if (!rows_.empty() && rows_[0].text.starts_with("sep=")) rows_.erase(rows_.begin());
  }

  NetworkPlan edges() && {
    const std::optional<Header> header = find_header(rows_);
    if (!header) {
      refuse_matrix(rows_);
      const bool weighted_pairs = std::ranges::all_of(rows_, is_weighted_pair);
      for (const TextRow& row : rows_) weighted_pairs ? read_weighted_pair(row) : read_plain(row);
      return std::move(draft_).finish();
    }
    const TextRow& titles = rows_[header->row];
    for (const TextRow& row : std::span(rows_).subspan(header->row + 1)) {
      if (row.fields != titles.fields) read_titled(row, *header);
    }
    NetworkPlan plan = std::move(draft_).finish();
    if (missing_weight_) plan.weight_fault = missing_weight_;
    if (header->weight == no_column && titles.fields.size() == 3 &&
        std::max(header->from, header->to) == 1) {
      plan.weight_fault =
          Error(fmt::format("no column is titled 'weight', and {} may or may not hold the weights",
                            words::quote(titles.fields[2])),
                place(titles));
    }
    return plan;
  }

  NetworkPlan adjacencies() && {
    for (const TextRow& row : rows_) node(row, row.fields[0]);
    for (const TextRow& row : rows_) {
      for (std::size_t i = 1; i < row.fields.size(); ++i) add(row, row.fields[0], row.fields[i]);
    }
    return std::move(draft_).finish();
  }

 private:
  Span place(const TextRow& row) const { return words::span_of(source_, row.text); }

  // Rows do not declare their nodes, so a slip in one would silently add a node.
  void refuse_respelling(const TextRow& row, std::string_view name) {
    const std::string plain = words::lower(name.substr(0, name.find_last_not_of('.') + 1));
    const std::string& first = spellings_.try_emplace(plain, name).first->second;
    if (first == name || name.size() == 1) return;
    throw Error(
        fmt::format("{} and {} may be one node or two", words::quote(first), words::quote(name)),
        place(row),
        "Spell them alike, or give them names that differ in more than letter case or a full "
        "stop.");
  }

  // A spreadsheet may have turned node 1 into 1.0.
  int node(const TextRow& row, std::string_view name) {
    if (is_spreadsheet_error(name))
      throw Error(words::quote(name) + " is a spreadsheet's error, not a node", place(row));
    const auto number = words::integer(name);
    if (!number) refuse_respelling(row, name);
    return draft_.node(number ? std::to_string(*number) : std::string(name), place(row));
  }

  void add(const TextRow& row, std::string_view from, std::string_view to,
           std::string_view weight = {}, bool directed = false) {
    if (from.empty() || to.empty()) {
      throw Error("an edge needs two nodes, and this row has fewer", place(row),
                  "A row is an edge such as `a b` or `a,b`, a header such as `source,target`, or a "
                  "comment that starts with #.");
    }
    draft_.add({node(row, from), node(row, to), directed,
                weight.starts_with('{') ? weight_in_dictionary(weight) : std::string(weight),
                place(row)});
  }

  void read_titled(const TextRow& row, const Header& header) {
    const std::size_t columns = rows_[header.row].fields.size();
    if (row.fields.size() > columns && !row.fields[columns].starts_with('{')) {
      throw Error(
          fmt::format("this row has {} fields, but the header has {}", row.fields.size(), columns),
          place(row));
    }
    if (header.weight != no_column && cell(row, header.weight).empty() && !missing_weight_) {
      missing_weight_ = Error("this edge has no weight", place(row));
    }
    add(row, cell(row, header.from), cell(row, header.to),
        cell(row, std::min(header.weight, columns)));
  }

  // Edges written as on the command line. Where a row has several, they must be of numbers, since
  // names may hold hyphens.
  bool read_hyphenated(const TextRow& row, std::span<const std::string> fields) {
    std::vector<std::array<std::string_view, 3>> edges;  // the ends and the weight
    for (const std::string& field : fields) {
      const auto parts = words::split(field, ":");
      const bool weighted = parts.size() == 2 && words::integer(parts[1]) &&
                            parts[0].find('-') != std::string_view::npos;
      const auto ends = words::split(weighted ? parts[0] : field, "-");
      if (ends.size() != 2 || ends[1].starts_with('>')) return false;
      if (fields.size() > 1 && !(words::count(ends[0]) && words::count(ends[1]))) {
        refuse_named_edges(row, fields);
        return false;
      }
      edges.push_back({ends[0], ends[1], weighted ? parts[1] : ""});
    }
    for (const auto& [from, to, weight] : edges) add(row, from, to, weight);
    return true;
  }

  // As the whole file, `a-b,b-c` is more likely a path than one link between two odd names.
  void refuse_named_edges(const TextRow& row, std::span<const std::string> fields) const {
    const auto first = words::split(fields[0], "-");
    const auto second = words::split(fields[1], "-");
    if (rows_.size() > 1 || first.size() != 2 || second.size() != 2 || row.text.starts_with('"'))
      return;
    const bool letters = fields[0].size() == 3 && fields[1].size() == 3;
    if (first[1] != second[0] && !letters) return;
    throw Error("this row may be several edges, or one between names with hyphens", place(row),
                "Give each edge a row of its own, or put the names in quotes.");
  }

  // Such as `0-1 5`. Only a file of nothing else is read so, since a node may be called `0-1`.
  static bool is_weighted_pair(const TextRow& row) {
    const auto ends = words::split(row.fields[0], "-");
    return row.fields.size() == 2 && ends.size() == 2 && words::count(ends[0]) &&
           words::count(ends[1]) && ends[0] != ends[1] && has_digits(row.fields[1]) &&
           row.fields[1].find('-', 1) == std::string::npos;
  }

  void read_weighted_pair(const TextRow& row) {
    const auto ends = words::split(row.fields[0], "-");
    add(row, ends[0], ends[1], row.fields[1]);
  }

  void read_plain(const TextRow& row) {
    std::vector<std::string> fields = row.fields;
    fields.erase(fields.begin(),
                 std::find_if(fields.begin(), fields.end(),
                              [](const std::string& field) { return !field.empty(); }));
    if (read_hyphenated(row, fields)) return;
    fields.resize(std::max<std::size_t>(fields.size(), 4));
    const bool directed = fields[1] == "->";
    if (directed || fields[1] == "--" || fields[1] == "-") fields.erase(fields.begin() + 1);
    const bool longer = fields.size() > 3 && !fields.back().empty();
    if (longer || !(is_number(fields[2]) || fields[2].starts_with('{'))) {
      throw Error(
          "this row is not two nodes and at most a weight", place(row),
          "Other columns need a header such as `source,target,weight,colour`. A title needs "
          "a # before it, a name with blanks needs quotes, and an adjacency list needs the "
          "extension .adjlist.");
    }
    add(row, fields[0], fields[1], fields[2], directed);
  }

  SourcePtr source_;
  std::vector<TextRow> rows_;
  std::map<std::string, std::string> spellings_;
  std::optional<Error> missing_weight_;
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
