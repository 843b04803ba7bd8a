// DOT, parsed by Graphviz's own cgraph.
#include <cgraph.h>
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"

namespace settle {
namespace {

// In larger files, the search for each edge's exact line could take quadratic time.
constexpr std::size_t searchable_bytes = 1 << 16;

using Graph = std::unique_ptr<Agraph_t, decltype(&agclose)>;

// cgraph keeps no places. It is fed a line at a time, and tells of each node and edge as it makes
// them, so the line that it was reading then is close to their place.
struct Reading {
  std::string_view text;
  std::string_view line = text.substr(0, 0);          // the last piece that the parser got
  std::unordered_map<void*, std::string_view> lines;  // by node or edge
  std::size_t nodes = 0;
  std::string complaint;
  std::string_view complaint_line;

  bool too_large() const {
    return nodes > Network::max_size || lines.size() > GraphDraft::max_edges;
  }
};

// The parser has global state, and its callbacks have no argument for a context.
std::mutex parser_mutex;
Reading* reading = nullptr;

int feed(void* /*channel*/, char* buffer, int room) {
  const std::string_view rest =
      reading->text.substr(reading->line.end() - reading->text.begin(), room);
  if (rest.empty() || reading->too_large()) return 0;
  reading->line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
  return static_cast<int>(reading->line.copy(buffer, room));
}

// One statement can join every two nodes many times over, so the edges stop here too.
long give_id(void* state, int kind, char* name, IDTYPE* id, int create) {
  const bool refused = create != 0 && kind == AGEDGE && reading != nullptr && reading->too_large();
  return refused ? 0 : AgIdDisc.map(state, kind, name, id, create);
}

void note_object(void* /*state*/, int kind, void* object) {
  if (kind == AGRAPH) return;
  if (kind == AGNODE) ++reading->nodes;
  reading->lines[object] = reading->line;
}

// A message comes in pieces, and ends with a line break.
int note_complaint(char* piece) {
  if (reading->complaint.empty()) reading->complaint_line = reading->line;
  reading->complaint += piece;
  return 0;
}

// Warnings count too: cgraph reads `1a` as two nodes, and only warns.
Graph parse(const std::shared_ptr<const Source>& source, Reading& state) {
  static Agiodisc_t input = {feed, AgIoDisc.putstr, AgIoDisc.flush};
  static Agiddisc_t ids = AgIdDisc;
  ids.map = give_id;
  ids.idregister = note_object;
  static Agdisc_t discipline = {&AgMemDisc, &ids, &input};
  reading = &state;
  const agusererrf previous = agseterrf(note_complaint);
  agreadline(1);
  Graph graph(agread(nullptr, &discipline), agclose);
  int further = 0;
  while (graph && Graph(agread(nullptr, &discipline), agclose)) ++further;
  agseterrf(previous);
  agreseterrors();
  reading = nullptr;

  if (state.too_large()) {
    throw Error(fmt::format("the graph is past the limit of {} nodes or {} edges",
                            Network::max_size, GraphDraft::max_edges));
  }
  if (!state.complaint.empty()) {
    const std::string_view first = words::split(state.complaint, "\n").front();
    throw Error(
        fmt::format("this is not valid DOT: {}", words::trim(first.substr(first.find(':') + 1))),
        words::span_of(source, words::trim(state.complaint_line)));
  }
  if (!graph) throw Error("there is no graph in the file");
  if (further > 0) throw Error(fmt::format("the file holds {} graphs, not one", further + 1));
  return graph;
}

class Converter {
 public:
  Converter(std::shared_ptr<const Source> source, const Reading& state, Agraph_t* graph)
      : source_(std::move(source)), state_(state), graph_(graph) {}

  NetworkPlan convert() && {
    std::vector<Agedge_t*> edges;
    for (Agnode_t* node = agfstnode(graph_); node != nullptr; node = agnxtnode(graph_, node)) {
      const int index = draft_.node(agnameof(node), place(node));
      for (Agsym_t* key = nullptr; (key = agnxtattr(graph_, AGNODE, key)) != nullptr;) {
        draft_.set_attribute(index, key->name, agxget(node, key));
      }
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

  void add(Agedge_t* edge) {
    GraphDraft::Edge result{.from = draft_.node(agnameof(agtail(edge)), {}),
                            .to = draft_.node(agnameof(aghead(edge)), {}),
                            .weight = attribute(edge, "weight"),
                            .span = place(edge)};
    const std::string direction = attribute(edge, "dir");
    result.directed = agisdirected(graph_) != 0 && direction != "none" && direction != "both";
    if (direction == "back") std::swap(result.from, result.to);
    draft_.add(std::move(result));
  }

  // The parser looks one token ahead, which may be on a later line.
  Span place(Agnode_t* node) const {
    const std::string_view name = agnameof(node);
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
                      line.find(agnameof(agtail(edge))) < line.rfind(arrow) &&
                      line.find(agnameof(aghead(edge)), at) != std::string_view::npos;
    const std::size_t before = state_.text.rfind(arrow, line.begin() - state_.text.begin());
    if (!here && before != std::string_view::npos) {
      line = state_.text.substr(state_.text.rfind('\n', before) + 1);
      line = line.substr(0, line.find('\n'));
    }
    return words::span_of(source_, words::trim(line));
  }

  std::shared_ptr<const Source> source_;
  const Reading& state_;
  Agraph_t* graph_;
  GraphDraft draft_;
};

}  // namespace

NetworkPlan read_dot(const std::shared_ptr<const Source>& source) {
  const std::lock_guard lock(parser_mutex);
  Reading state{source->text};
  const Graph graph = parse(source, state);
  return Converter(source, state, graph.get()).convert();
}

}  // namespace settle
