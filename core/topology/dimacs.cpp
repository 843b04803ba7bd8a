// The DIMACS formats for colouring, cliques and shortest paths, and their PACE variant: comments
// that start with c, the line `p edge NODES EDGES`, and then a line for each edge.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"

namespace settle {
namespace {

// Other problems, such as cnf and max, give other meanings to their lines.
constexpr std::array<std::string_view, 9> graph_problems = {"edge", "edges", "col", "clq", "sp",
                                                            "tw",   "ds",    "tdp", "cep"};

struct DimacsLine {
  std::string_view text;
  std::vector<std::string> words;  // in lower case; no line that is read has five
};

// Removes the next line that says something about the graph. At the end, the result has no words.
DimacsLine take_dimacs_line(std::string_view& rest) {
  DimacsLine line;
  while (!rest.empty() && line.words.empty()) {
    Supervision::tick(8);
    const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size() - 1) + 1;
    line.text = words::trim(rest.substr(0, end));
    rest.remove_prefix(end);
    if (line.text.find_first_of("cC#%") == 0) continue;
    for (std::string_view left = line.text; !left.empty() && line.words.size() < 5;) {
      line.words.push_back(words::lower(left.substr(0, left.find_first_of(" \t"))));
      left = words::trim(left.substr(line.words.back().size()));
    }
    // The dimension d, the coordinates v and a parameter x say how the graph was generated.
    const std::string_view kind = line.words.empty() ? std::string_view() : line.words[0];
    if (kind == "d" || kind == "v" || kind == "x") line.words.clear();
  }
  return line;
}

class DimacsReader {
 public:
  explicit DimacsReader(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  NetworkPlan read() && {
    std::string_view rest = source_->text;
    const DimacsLine problem = take_dimacs_line(rest);
    const std::int64_t announced = read_problem(problem);
    for (DimacsLine line; !(line = take_dimacs_line(rest)).words.empty();) read_line(line);

    // Files differ in whether they list, and whether they count, each link once or twice.
    const auto links = std::ssize(links_);
    if (announced != edge_lines_ && announced != links) {
      const std::string mismatch = fmt::format(
          "the problem line announces {} edges, but the file has {}", announced, edge_lines_);
      if (announced != 2 * links || edge_lines_ != links) {
        throw Error(mismatch, place(problem), "Is the file cut short? If not, correct the count.");
      }
      draft_.warn(mismatch, place(problem));
    }
    return std::move(draft_).finish();
  }

 private:
  Span place(const DimacsLine& line) const { return words::span_of(source_, line.text); }

  // Declares the nodes, and returns the number of edges.
  std::int64_t read_problem(const DimacsLine& line) {
    const std::vector<std::string>& word = line.words;
    if (word.size() != 4 || word[0] != "p" || !words::count(word[2]) || !words::count(word[3])) {
      throw Error("a DIMACS file starts with a problem line such as `p edge 5 4`", place(line),
                  "Its numbers count the nodes and the edges.");
    }
    if (std::ranges::count(graph_problems, word[1]) == 0) {
      throw Error(fmt::format("settle does not read the DIMACS problem {}", words::quote(word[1])),
                  place(line), "It reads graphs, whose problem is `edge`, `col`, `sp` or `tw`.");
    }
    size_ = words::count(word[2]).value_or(0);
    expect_node_count(size_, place(line));
    for (int number = 1; number <= size_; ++number)
      draft_.node(std::to_string(number), place(line));
    return words::count(word[3]).value_or(0);
  }

  int node(const DimacsLine& line, const std::string& word) const {
    const auto number = words::count(word);
    if (number && *number >= 1 && *number <= size_) return static_cast<int>(*number - 1);
    throw Error(fmt::format("{} is not a node, since DIMACS numbers them from 1 to {}",
                            words::quote(word), size_),
                place(line));
  }

  void read_line(const DimacsLine& line) {
    std::vector<std::string> word = line.words;
    if (word.size() == 2 && words::count(word[0])) word.insert(word.begin(), "e");
    if (word[0] == "n" && word.size() == 3)
      return draft_.set_attribute(node(line, word[1]), "weight", word[2]);
    if ((word[0] != "e" && word[0] != "a") || word.size() < 3 || word.size() > 4) {
      throw Error("this line of a DIMACS file is not an edge", place(line),
                  "An edge is `e 1 2` and an arc is `a 1 2`, each perhaps with a weight.");
    }
    const int from = node(line, word[1]);
    const int to = node(line, word[2]);
    draft_.add({from, to, word[0] == "a", word.size() == 4 ? word[3] : "", place(line)});
    links_.insert(std::minmax(from, to));
    ++edge_lines_;
  }

  std::shared_ptr<const Source> source_;
  std::int64_t size_ = 0;
  std::int64_t edge_lines_ = 0;
  std::set<Link> links_;
  GraphDraft draft_;
};

}  // namespace

bool is_dimacs(std::string_view text, bool has_its_extension) {
  const std::vector<std::string> word = take_dimacs_line(text).words;
  if (word.size() < 3) return false;
  if (has_its_extension) return word[0] == "p" || (word[0] == "e" && words::count(word[1]));
  return word[0] == "p" && word.size() >= 4 && words::count(word[2]) && words::count(word[3]);
}

NetworkPlan read_dimacs(const std::shared_ptr<const Source>& source) {
  return DimacsReader(source).read();
}

}  // namespace settle
