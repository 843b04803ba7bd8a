// DOT, parsed by Graphviz's own cgraph.
#include <cgraph.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"

namespace settle {
namespace {

// In larger files, the search for each edge's exact line could take quadratic time.
constexpr std::size_t searchable_bytes = 1 << 16;
constexpr int edges_per_statement = 500;
constexpr std::size_t deepest_subgraph = 10'000;  // cgraph refuses less

using Graph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

bool is_in_dot_word(unsigned char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '.' || c >= 0x80;
}

bool is_edge_operator(std::string_view token) { return token == "--" || token == "->"; }

// The length of the name, number, string, edge operator or other character that begins the text.
std::size_t dot_token_length(std::string_view text) {
  std::size_t length = 1;
  if (is_edge_operator(text.substr(0, 2))) return 2;
  if (text[0] == '"') {
    while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2 : 1;
    return std::min(length + 1, text.size());
  }
  if (text[0] == '<') {
    for (int open = 1; length < text.size() && open > 0; ++length)
      open += text[length] == '<' ? 1 : text[length] == '>' ? -1 : 0;
  } else if (text[0] == '-' || is_in_dot_word(text[0])) {
    while (length < text.size() && is_in_dot_word(text[length])) ++length;
  }
  return length;
}

// Removes the next token, with the blanks and comments before it. At the end it is empty.
std::string_view take_dot_token(std::string_view& rest) {
  while (true) {
    Supervision::tick();
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    const bool block = rest.starts_with("/*");
    if (!block && !rest.starts_with("//") && !rest.starts_with('#')) break;
    const std::size_t end = block ? rest.find("*/", 2) : rest.find('\n');
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + (block ? 2 : 1));
  }
  const std::string_view token = rest.substr(0, rest.empty() ? 0 : dot_token_length(rest));
  rest.remove_prefix(token.size());
  return token;
}

// The lists in square brackets that the text begins with.
std::string_view attribute_lists(std::string_view text) {
  std::string_view after = text;
  for (std::string_view rest = text; take_dot_token(rest) == "["; after = rest) {
    while (!rest.empty() && take_dot_token(rest) != "]") continue;
  }
  return text.substr(0, text.size() - after.size());
}

// The attributes, a semicolon and the operand are to be inserted at the offset.
struct ChainCut {
  std::size_t offset = 0;       // of an edge operator
  std::string_view operand;     // the node, nodes or subgraph before that operator
  std::string_view attributes;  // the lists that end the chain
};

struct OpenChain {
  int edges = 0;
  std::size_t operand_begin = 0;
  std::vector<std::size_t> cuts;  // the positions in the result of those that lack their attributes
};

// cgraph's grammar is right-recursive in the edges of one statement, so its parser runs out of
// stack on a chain of some 2,500 nodes. This finds where to cut such a chain into statements that
// say the same: `a -- b -- c [weight=2]` is `a -- b [weight=2]; b -- c [weight=2]`. The cuts are
// ordered by offset. The text need not be valid DOT.
std::vector<ChainCut> find_chain_cuts(std::string_view dot) {
  std::vector<ChainCut> cuts;
  std::vector<OpenChain> chains(1);  // one for each open brace
  // A statement needs no semicolon, so it ends at the first token that cannot continue it.
  bool needs_more = false;
  bool after_subgraph = false;  // after that keyword, or after it and its name
  for (std::string_view rest = dot; !rest.empty() && chains.size() < deepest_subgraph;) {
    const std::string_view token = take_dot_token(rest);
    const std::size_t offset = dot.size() - rest.size() - token.size();
    const bool joins = is_edge_operator(token) || token == "," || token == ":" || token == "+";
    OpenChain& chain = chains.back();
    if (is_edge_operator(token)) {
      if (++chain.edges % edges_per_statement == 0) {
        chain.cuts.push_back(cuts.size());
        cuts.push_back({offset, dot.substr(chain.operand_begin, offset - chain.operand_begin)});
      }
      chain.operand_begin = offset + token.size();
    } else if (!joins && !needs_more && !after_subgraph) {
      const std::string_view lists = chain.cuts.empty() ? "" : attribute_lists(dot.substr(offset));
      for (const std::size_t cut : std::exchange(chain, {}).cuts) cuts[cut].attributes = lists;
    }
    if (token == "{") chains.emplace_back();
    if (token == "}" && chains.size() > 1) chains.pop_back();
    needs_more = joins;
    after_subgraph = token != "{" &&
                     (after_subgraph || (token.size() == 8 && words::lower(token) == "subgraph"));
  }
  return cuts;
}

// cgraph does not record positions. So it is fed one line at a time, and each node and edge is
// given the line that was being read when cgraph created it.
struct ParserState {
  std::string_view text;
  std::string_view line = text.substr(0, 0);          // the last piece that the parser got
  std::unordered_map<void*, std::string_view> lines;  // by node or edge
  // cgraph takes a name that starts with % for one of its own, and forgets it after the parse.
  std::unordered_map<void*, std::string> names;  // by node
  std::vector<ChainCut> cuts = find_chain_cuts(text);
  std::size_t next_cut = 0;
  std::deque<std::string_view> inserted;  // what is left to feed of the last cut
  std::string message;
  std::string_view message_line;

  bool too_large() const {
    return std::cmp_greater(names.size(), node_limit()) || lines.size() > GraphDraft::max_edges;
  }
};

// The parser has global state, and its callbacks have no argument for a context.
std::mutex parser_mutex;
ParserState* current_parse = nullptr;

// A piece also ends at a closing brace, since newer versions drop what they read beyond a graph.
int feed(void* /*channel*/, char* buffer, int room) {
  ParserState& state = *current_parse;
  if (state.too_large()) return 0;
  const std::size_t offset = state.line.end() - state.text.begin();
  const auto next_stop = [&] {
    return state.next_cut < state.cuts.size() ? state.cuts[state.next_cut].offset
                                              : std::string_view::npos;
  };
  if (offset == next_stop()) {
    const ChainCut& cut = state.cuts[state.next_cut++];
    state.inserted = {cut.attributes, ";", cut.operand};
  }
  for (; !state.inserted.empty(); state.inserted.pop_front()) {
    const std::size_t count = state.inserted.front().copy(buffer, room);
    state.inserted.front().remove_prefix(count);
    if (count > 0) return static_cast<int>(count);
  }
  const std::string_view rest = state.text.substr(offset, next_stop() - offset).substr(0, room);
  if (rest.empty()) return 0;
  state.line = rest.substr(0, std::min(rest.find_first_of("\n}"), rest.size() - 1) + 1);
  return static_cast<int>(state.line.copy(buffer, room));
}

// One line can create millions of edges, so past the limit cgraph is denied the ids for new ones.
long allocate_id(void* state, int kind, char* name, IDTYPE* id, int create) {
  const bool refused =
      create != 0 && kind == AGEDGE && current_parse != nullptr && current_parse->too_large();
  return refused ? 0 : AgIdDisc.map(state, kind, name, id, create);
}

void record_line(void* /*state*/, int kind, void* object) {
  if (kind == AGRAPH) return;
  if (kind == AGNODE) current_parse->names[object] = agnameof(object);
  current_parse->lines[object] = current_parse->line;
}

// A message comes in pieces, and ends with a line break.
int record_message(char* piece) {
  if (current_parse->message.empty()) current_parse->message_line = current_parse->line;
  current_parse->message += piece;
  return 0;
}

// The graphs in a text: the first, and how many there are.
std::pair<Graph, int> read_graphs(ParserState& state) {
  static Agiodisc_t input = {feed, AgIoDisc.putstr, AgIoDisc.flush};
  static Agiddisc_t ids = AgIdDisc;
  ids.map = allocate_id;
  ids.idregister = record_line;
  static Agdisc_t discipline = AgDefaultDisc;  // its other members differ between versions
  discipline.id = &ids;
  discipline.io = &input;
  current_parse = &state;
  const agusererrf previous = agseterrf(record_message);
  Graph first(agread(nullptr, &discipline), agclose);
  int count = first ? 1 : 0;
  while (first && Graph(agread(nullptr, &discipline), agclose)) ++count;
  agseterrf(previous);
  agreseterrors();
  current_parse = nullptr;
  return {std::move(first), count};
}

// If a text ends inside a comment, a quoted string or an HTML string, older versions of cgraph are
// still inside it when the next text starts. No public function resets their lexer, so it is fed
// each possible ending until it recognises a graph again.
void reset_lexer(std::string_view last_text) {
  const auto finds_a_graph = [](std::string_view text) {
    ParserState scratch{text};
    return read_graphs(scratch).second > 0;
  };
  const std::string brackets(std::ranges::count(last_text, '<'), '>');
  for (const std::string_view ending : {std::string_view("*/"), {"\n\""}, {brackets}}) {
    if (finds_a_graph("graph {}")) return;
    finds_a_graph(ending);
  }
}

// The first line of cgraph's message, without its prefix. Its line number is left out too, since
// some versions count on from one file to the next.
std::string plain_message(std::string_view message) {
  const std::string_view first = words::split(message, "\n").front();
  std::string text(words::trim(first.substr(first.find(':') + 1)));
  constexpr std::string_view marker = " in line ";
  if (const std::size_t at = text.find(marker); at != std::string::npos)
    text.erase(at, text.find_first_not_of("0123456789", at + marker.size()) - at);
  return text;
}

// Warnings count as errors: cgraph reads `1a` as two nodes, and only warns.
Graph parse(const std::shared_ptr<const Source>& source, ParserState& state) {
  auto [graph, count] = read_graphs(state);
  reset_lexer(state.text);
  if (state.too_large()) {
    throw Error(fmt::format("the graph is past the limit of {} nodes or {} edges", node_limit(),
                            GraphDraft::max_edges));
  }
  if (!state.message.empty()) {
    throw Error("this is not valid DOT: " + plain_message(state.message),
                words::span_of(source, words::trim(state.message_line)));
  }
  if (!graph) throw Error("there is no graph in the file");
  if (count > 1) throw Error(fmt::format("the file holds {} graphs, not one", count));
  return std::move(graph);
}

class Converter {
 public:
  Converter(std::shared_ptr<const Source> source, const ParserState& state, Agraph_t* graph)
      : source_(std::move(source)), state_(state), graph_(graph) {}

  NetworkPlan convert() && {
    std::vector<Agedge_t*> edges;
    for (Agnode_t* node = agfstnode(graph_); node != nullptr; node = agnxtnode(graph_, node)) {
      const int index = draft_.node(name_of(node), place(node));
      for (Agsym_t* key = nullptr; (key = agnxtattr(graph_, AGNODE, key)) != nullptr;) {
        draft_.set_attribute(index, key->name, agxget(node, key));
      }
      draft_.set_label(index, attribute(node, "label"));
      for (Agedge_t* edge = agfstout(graph_, node); edge != nullptr;
           edge = agnxtout(graph_, edge)) {
        edges.push_back(edge);
      }
    }
    std::sort(edges.begin(), edges.end(),
              [](Agedge_t* a, Agedge_t* b) { return AGSEQ(a) < AGSEQ(b); });
    for (Agedge_t* edge : edges) add(edge);
    draft_.set_root(attribute(graph_, "root"));
    return std::move(draft_).finish();
  }

 private:
  static std::string attribute(void* object, std::string name) {
    const char* value = agget(object, name.data());
    return std::string(words::trim(value == nullptr ? "" : value));
  }

  const std::string& name_of(Agnode_t* node) const { return state_.names.at(node); }

  void add(Agedge_t* edge) {
    const std::string is_link = words::lower(attribute(edge, "link"));
    if (is_link == "false") return;
    GraphDraft::Edge result{.from = draft_.node(name_of(agtail(edge)), {}),
                            .to = draft_.node(name_of(aghead(edge)), {}),
                            .weight = attribute(edge, "weight"),
                            .span = place(edge)};
    std::string direction = attribute(edge, "dir");
    if (direction != "forward" && direction != "back" && direction != "both" && direction != "none")
      direction = agisdirected(graph_) != 0 ? "forward" : "none";
    result.directed = direction == "forward" || direction == "back";
    if (direction == "back") std::swap(result.from, result.to);
    result.invisible = is_link != "true" && is_invisible(edge);
    result.weight_may_be_layout = true;
    draft_.add(std::move(result));
    for (Agsym_t* key = nullptr; (key = agnxtattr(graph_, AGEDGE, key)) != nullptr;) {
      draft_.note_edge_attribute(key->name, agxget(edge, key));
    }
  }

  static bool is_invisible(Agedge_t* edge) {
    const std::string color = words::lower(attribute(edge, "color"));
    return attribute(edge, "style").find("invis") != std::string::npos || color == "transparent" ||
           color == "invis" || color == "none" || words::integer(attribute(edge, "penwidth")) == 0;
  }

  // The parser looks one token ahead, which may be on a later line.
  Span place(Agnode_t* node) const {
    const std::string_view name = name_of(node);
    const std::string_view line = state_.lines.at(node);
    const std::size_t at = state_.text.rfind(name, line.end() - state_.text.begin() - name.size());
    return words::span_of(
        source_, at == std::string_view::npos ? line : state_.text.substr(at, name.size()));
  }

  Span place(Agedge_t* edge) const {
    std::string_view line = state_.lines.at(edge);
    if (state_.text.size() > searchable_bytes) return words::span_of(source_, words::trim(line));
    const std::string_view arrow = agisdirected(graph_) != 0 ? "->" : "--";
    const std::size_t at = line.find(arrow);
    const bool here = at != std::string_view::npos &&
                      line.find(name_of(agtail(edge))) < line.rfind(arrow) &&
                      line.find(name_of(aghead(edge)), at) != std::string_view::npos;
    const std::size_t before = state_.text.rfind(arrow, line.begin() - state_.text.begin());
    if (!here && before != std::string_view::npos) {
      line = state_.text.substr(state_.text.rfind('\n', before) + 1);
      line = line.substr(0, line.find('\n'));
    }
    return words::span_of(source_, words::trim(line));
  }

  std::shared_ptr<const Source> source_;
  const ParserState& state_;
  Agraph_t* graph_;
  GraphDraft draft_;
};

}  // namespace

NetworkPlan read_dot(const std::shared_ptr<const Source>& source) {
  const std::lock_guard lock(parser_mutex);
  ParserState state{source->text};
  const Graph graph = parse(source, state);
  return Converter(source, state, graph.get()).convert();
}

}  // namespace settle
