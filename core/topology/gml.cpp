// Michael Himsolt's Graph Modelling Language, as NetworkX, igraph, yEd, Gephi and the Internet
// Topology Zoo write it: a list of keys, each with a number, a string or another list in brackets.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"

namespace settle {
namespace {

constexpr int deepest_gml_list = 100;

struct GmlPair {
  std::string_view key;
  std::string_view value;  // as written, with the quotes of a string; "[" for a list
  std::vector<GmlPair> list;

  bool is_list() const { return value == "["; }
};

// Removes the next bracket, string or word, with the blanks and comments before it. At the end it
// is empty. A string that is never closed gives its quote alone.
std::string_view take_gml_token(std::string_view& rest) {
  while (true) {
    Supervision::tick();
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
    if (!rest.starts_with('#')) break;
    rest.remove_prefix(std::min(rest.find('\n'), rest.size()));
  }
  const std::size_t length =
      rest.starts_with('"') ? rest.find('"', 1) + 1 : rest.find_first_of(" \t\r\n[]\"");
  const std::string_view token = rest.substr(0, std::max<std::size_t>(length, 1));
  rest.remove_prefix(token.size());
  return token;
}

// Removes the pairs of a list. `owner` is its key, and is empty for the whole file.
std::vector<GmlPair> take_gml_list(const std::shared_ptr<const Source>& source,
                                   std::string_view& rest, std::string_view owner = {},
                                   int depth = 0) {
  const auto refuse = [&](const std::string& cause, std::string_view where) {
    throw Error("this is not valid GML: " + cause, words::span_of(source, where));
  };
  if (depth > deepest_gml_list)
    refuse(fmt::format("its lists nest more than {} deep", deepest_gml_list), owner);
  std::vector<GmlPair> pairs;
  while (true) {
    const std::string_view key = take_gml_token(rest);
    if (key == (owner.empty() ? "" : "]")) return pairs;
    if (key.empty()) refuse(fmt::format("the [ of {} is never closed", words::quote(owner)), owner);
    if (std::isalpha(static_cast<unsigned char>(key[0])) == 0 && key[0] != '_')
      refuse("expected a key, found " + words::quote(key), key);
    const std::string_view value = take_gml_token(rest);
    if (value.empty() || value == "]") refuse(words::quote(key) + " has no value", key);
    if (value == "\"") refuse("this quote is never closed", value);
    pairs.push_back(
        {key, value,
         value == "[" ? take_gml_list(source, rest, key, depth + 1) : std::vector<GmlPair>()});
  }
}

// The value on one line in UTF-8, without quotes, and with entities such as &#233; replaced as in
// an XML attribute. GML prescribes Latin-1, and many programs write UTF-8.
std::string gml_text(std::string_view value) {
  if (!value.starts_with('"')) return std::string(value);
  std::string line(words::trim(value.substr(1, value.size() - 2)));
  std::erase(line, '\r');
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
  const bool is_utf8 = words::is_printable(line);
  if (is_utf8 && line.find('&') == std::string::npos) return line;
  const std::string element = "<s text=\"" + line + "\"/>";
  pugi::xml_document document;
  document.load_buffer(element.data(), element.size(), pugi::parse_escapes,
                       is_utf8 ? pugi::encoding_utf8 : pugi::encoding_latin1);
  return document.first_child().first_attribute().value();
}

using GmlLists = std::vector<const GmlPair*>;

GmlLists lists_named(const std::vector<GmlPair>& pairs, std::string_view key) {
  GmlLists found;
  for (const GmlPair& pair : pairs) {
    if (pair.is_list() && words::lower(pair.key) == key) found.push_back(&pair);
  }
  return found;
}

// The numbers and strings of a list, by key. A key that is repeated has all its values in one text,
// so that none of them passes for the only one.
class GmlFields {
 public:
  explicit GmlFields(const std::vector<GmlPair>& pairs) {
    for (const GmlPair& pair : pairs) {
      if (pair.is_list()) continue;
      const auto [entry, is_new] = texts_.try_emplace(pair.key);
      entry->second += (is_new ? "" : ", ") + gml_text(pair.value);
    }
  }

  // The text of the key, or else of its other spelling, or else "".
  std::string get(std::string_view key, std::string_view other_spelling = {}) const {
    const auto found = texts_.find(texts_.contains(key) ? key : other_spelling);
    return found == texts_.end() ? "" : found->second;
  }
  const std::map<std::string_view, std::string>& all() const { return texts_; }

 private:
  std::map<std::string_view, std::string> texts_;
};

bool are_distinct_names(const std::vector<std::string>& names) {
  const std::set<std::string_view> distinct(names.begin(), names.end());
  return distinct.size() == names.size() && !distinct.contains("");
}

class GmlReader {
 public:
  explicit GmlReader(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  NetworkPlan read() && {
    std::string_view rest = source_->text;
    top_ = take_gml_list(source_, rest);
    creator_ = GmlFields(top_).get("Creator");
    const GmlPair& graph = only_graph();
    const GmlFields fields(graph.list);
    read_nodes(lists_named(graph.list, "node"));
    const bool directed = says_directed(fields, graph).value_or(false);
    for (const GmlPair* edge : lists_named(graph.list, "edge")) read_edge(*edge, directed);
    draft_.set_root(fields.get("root"));
    return std::move(draft_).finish();
  }

 private:
  Span place(const GmlPair& pair) const { return words::span_of(source_, pair.key); }

  const GmlPair& only_graph() const {
    for (const char* part : {"node", "edge"}) {
      if (const GmlLists outside = lists_named(top_, part); !outside.empty())
        throw Error(fmt::format("this {} is outside `graph [ ... ]`", part), place(*outside[0]));
    }
    const GmlLists graphs = lists_named(top_, "graph");
    if (graphs.size() == 1) return *graphs[0];
    throw Error(fmt::format("the file holds {} graphs, not one", graphs.size()),
                graphs.empty() ? Span{} : place(*graphs[1]));
  }

  std::optional<bool> says_directed(const GmlFields& fields, const GmlPair& owner) const {
    const std::string flag = fields.get("directed", "Directed");
    if (flag.empty()) return std::nullopt;
    const std::int64_t number = words::integer(flag).value_or(-1);
    if (number == 0 || number == 1) return number == 1;
    throw Error(fmt::format("`directed` is 0 or 1, not {}", words::quote(flag)), place(owner));
  }

  // The value of `id`, `source` or `target`, with one spelling for each integer.
  std::string id_in(const GmlFields& fields, const char* key, const GmlPair& owner) const {
    const std::string id = fields.get(key);
    if (id.empty()) throw Error(fmt::format("this {} has no {}", owner.key, key), place(owner));
    const auto number = words::integer(id);
    return number ? std::to_string(*number) : id;
  }

  // Programs make the ids up. igraph keeps the user's names in `name`, and the others in `label`.
  // Labels that are numbers replace the ids, since one number could otherwise mean two nodes.
  void read_nodes(const GmlLists& nodes) {
    if (std::ssize(nodes) > node_limit())
      expect_node_count(std::ssize(nodes), place(*nodes[node_limit()]));
    std::vector<std::string> ids;
    std::vector<std::string> given;
    std::vector<std::string> labels;
    for (const GmlPair* node : nodes) {
      const GmlFields fields(node->list);
      if (fields.get("isGroup") == "1" || !lists_named(node->list, "graph").empty())
        throw Error("this node is a group of nodes, and a network is flat", place(*node));
      ids.push_back(id_in(fields, "id", *node));
      given.push_back(fields.get("name"));
      labels.push_back(fields.get("label", "Label"));
    }
    const auto is_number = [](const std::string& text) { return words::integer(text).has_value(); };
    const bool unlabelled = std::ranges::all_of(labels, &std::string::empty);
    const bool by_name =
        (unlabelled || creator_.starts_with("igraph")) && are_distinct_names(given);
    const bool by_label = are_distinct_names(labels) && std::ranges::any_of(labels, is_number);
    const std::vector<std::string>& names = by_name ? given : by_label ? labels : ids;
    if (!by_name && !by_label) draft_.prefer_labels();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const int index = draft_.declare(ids[i], names[i], place(*nodes[i]));
      draft_.set_label(index, labels[i]);
      const GmlFields fields(nodes[i]->list);
      for (const auto& [key, text] : fields.all()) {
        if (key != "id") draft_.set_attribute(index, std::string(key), text);
      }
    }
  }

  void read_edge(const GmlPair& edge, bool directed) {
    const GmlFields fields(edge.list);
    const auto end = [&](const char* role) {
      return draft_.end_with_id(id_in(fields, role, edge), role, place(edge));
    };
    GraphDraft::Edge result{end("source"), end("target"),
                            says_directed(fields, edge).value_or(directed),
                            fields.get("weight", "Weight"), place(edge)};
    // yEd calls every graph directed. Its arrowheads say what the author drew.
    const GmlLists graphics = lists_named(edge.list, "graphics");
    if (creator_ == "yFiles" && !graphics.empty()) {
      const GmlFields look(graphics[0]->list);
      const auto has_head = [&](const char* key, const char* side) {
        const std::string shape = look.get(key);
        const std::string sides = look.get("arrow");
        return shape.empty() ? sides == side || sides == "both" : shape != "none";
      };
      result.point_as_drawn(has_head("sourceArrow", "first"), has_head("targetArrow", "last"));
    }
    draft_.add(std::move(result));
    for (const auto& [key, text] : fields.all()) {
      if (key != "source" && key != "target") draft_.note_edge_attribute(key, text);
    }
  }

  std::shared_ptr<const Source> source_;
  std::vector<GmlPair> top_;
  std::string creator_;
  GraphDraft draft_;
};

}  // namespace

bool starts_like_gml(std::string_view text) {
  while (true) {
    const std::string key = words::lower(take_gml_token(text));
    const std::string_view value = take_gml_token(text);
    if (key != "creator" && key != "version" && key != "comment")
      return key == "graph" && value == "[";
  }
}

NetworkPlan read_gml(const std::shared_ptr<const Source>& source) {
  return GmlReader(source).read();
}

}  // namespace settle
