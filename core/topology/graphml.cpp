// GraphML, parsed by pugixml.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <pugixml.hpp>
#include <set>
#include <utility>

#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph_files.h"

namespace settle {
namespace {

using Data = std::map<std::string, std::string>;

// The name of an element without its namespace prefix.
std::string_view local_name(pugi::xml_node element) {
  const std::string_view full = element.name();
  return full.substr(full.find(':') + 1);
}

std::vector<pugi::xml_node> children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent) {
    if (local_name(child) == name) found.push_back(child);
  }
  return found;
}

// Comments, processing instructions and CDATA sections split the text of an element into pieces.
std::string whole_text(pugi::xml_node element) {
  std::string text;
  for (const pugi::xml_node child : element) {
    if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata)
      text += child.value();
  }
  return std::string(words::trim(text));
}

// yEd keeps the look of a node or an edge in elements of its own, deep inside the data.
pugi::xml_node yed_element(pugi::xml_node owner, std::string_view name) {
  return owner.find_node([&](pugi::xml_node inner) { return local_name(inner) == name; });
}

// The first label with a text, as yEd or yEd Live writes it.
std::string yed_label(pugi::xml_node owner) {
  const auto text_of = [](pugi::xml_node inner) {
    const std::string_view name = local_name(inner);
    if (name == "Label") return std::string(words::trim(inner.attribute("Text").value()));
    const bool is_label = name == "NodeLabel" || name == "EdgeLabel" || name == "Label.Text";
    return is_label ? whole_text(inner) : "";
  };
  return text_of(owner.find_node([&](pugi::xml_node inner) { return !text_of(inner).empty(); }));
}

// Such as 7 or n7, which a program made up.
bool is_serial_number(std::string_view id) {
  return words::count(id.substr(id.starts_with('n') ? 1 : 0)).has_value();
}

class GraphmlReader {
 public:
  explicit GraphmlReader(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

  NetworkPlan read() && {
    const pugi::xml_node graph = parse();
    read_nodes(graph);
    for (const pugi::xml_node edge : children(graph, "edge")) read_edge(graph, edge);
    const std::string root = datum(own_data(graph), "graph", "root").value_or("");
    // A Boolean key `root` that is declared for all elements gives its default to the graph too.
    if (root != "false") draft_.set_root(root);
    return std::move(draft_).finish();
  }

 private:
  Span place(std::ptrdiff_t offset, std::size_t length = 1) const {
    const std::string_view text = source_->text;
    return words::span_of(
        source_, text.substr(std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text)), length));
  }

  Span place(pugi::xml_node element) const {
    return place(element.offset_debug(), std::string_view(element.name()).size());
  }

  pugi::xml_node parse() {
    const auto parsed = document_.load_buffer(source_->text.data(), source_->text.size(),
                                              pugi::parse_default | pugi::parse_ws_pcdata);
    if (!parsed) {
      throw Error("this is not valid XML: " + words::lower(parsed.description()),
                  place(parsed.offset));
    }
    const auto tops = children(document_, "graphml");
    if (tops.empty()) {
      throw Error("this is not GraphML, whose top element is <graphml>",
                  place(document_.document_element()));
    }
    for (const pugi::xml_node key : children(tops[0], "key")) {
      const char* id = key.attribute("id").value();
      const std::string& name = key_names_[id] = key.attribute("attr.name").as_string(id);
      const auto defaults = children(key, "default");
      if (defaults.empty() || whole_text(defaults[0]).empty()) continue;
      const std::string_view owner = key.attribute("for").as_string("all");
      for (const char* domain : {"graph", "node", "edge"}) {
        if (owner == domain || owner == "all") defaults_[domain][name] = whole_text(defaults[0]);
      }
    }
    std::vector<pugi::xml_node> graphs;
    for (const pugi::xml_node top : tops) {
      for (const pugi::xml_node graph : children(top, "graph")) graphs.push_back(graph);
    }
    if (graphs.size() != 1) {
      throw Error(fmt::format("the file holds {} graphs, not one", graphs.size()),
                  place(graphs.empty() ? tops[0] : graphs[1]));
    }
    refuse(graphs[0], "hyperedge", "a hyperedge is not a link between two nodes");
    return graphs[0];
  }

  void refuse(pugi::xml_node parent, std::string_view child, const char* message) const {
    const auto found = children(parent, child);
    if (!found.empty()) throw Error(message, place(found[0]));
  }

  // The data of an element by name, without the defaults of their keys.
  Data own_data(pugi::xml_node element) const {
    Data values;
    for (const pugi::xml_node item : children(element, "data")) {
      const std::string id = item.attribute("key").value();
      const auto key = key_names_.find(id);
      values[key == key_names_.end() ? id : key->second] = whole_text(item);
    }
    return values;
  }

  std::optional<std::string> datum(const Data& own, const char* domain, const char* name) {
    for (const Data* values : {&own, &std::as_const(defaults_[domain])}) {
      if (const auto found = values->find(name); found != values->end()) return found->second;
    }
    return std::nullopt;
  }

  // igraph calls its nodes n0, n1, ... and keeps their real names as data.
  std::vector<std::string> names(const std::vector<pugi::xml_node>& nodes) {
    std::vector<std::string> ids;
    std::vector<std::string> given;
    bool generated = true;
    for (const pugi::xml_node node : nodes) {
      ids.emplace_back(node.attribute("id").value());
      given.push_back(datum(own_data(node), "node", "name").value_or(""));
      generated &= ids.back() == fmt::format("n{}", ids.size() - 1) && !given.back().empty();
    }
    return generated && std::set(given.begin(), given.end()).size() == given.size() ? given : ids;
  }

  void read_nodes(pugi::xml_node graph) {
    const auto nodes = children(graph, "node");
    if (std::ssize(nodes) > node_limit())
      expect_node_count(std::ssize(nodes), place(nodes[node_limit()]));
    const auto shown = names(nodes);
    bool are_serial = true;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const std::string id = nodes[i].attribute("id").value();
      are_serial = are_serial && shown[i] == id && is_serial_number(id);
      refuse(nodes[i], "graph", "a node holds a nested graph, and a network is flat");
      const int index = draft_.declare(id, shown[i], place(nodes[i]));
      Data values = own_data(nodes[i]);
      values.insert(defaults_["node"].begin(), defaults_["node"].end());
      for (const auto& [name, value] : values) draft_.set_attribute(index, name, value);
      const std::string drawn = yed_label(nodes[i]);
      draft_.set_label(
          index, drawn.empty() ? values[values.contains("label") ? "label" : "Label"] : drawn);
    }
    if (are_serial) draft_.prefer_labels();
  }

  void read_edge(pugi::xml_node graph, pugi::xml_node edge) {
    const auto end = [&](const char* role) {
      return draft_.end_with_id(edge.attribute(role).value(), role, place(edge));
    };
    const bool by_default = std::string_view(graph.attribute("edgedefault").value()) == "directed";
    const Data own = own_data(edge);
    const std::string weight =
        datum(own, "edge", "Weight").value_or(datum(own, "edge", "weight").value_or(""));
    GraphDraft::Edge result{end("source"), end("target"),
                            edge.attribute("directed").as_bool(by_default), weight, place(edge)};
    // yEd calls every graph directed. Its arrowheads say what the author drew.
    if (const pugi::xml_node arrows = yed_element(edge, "Arrows")) {
      const auto has_head = [&](const char* role) {
        return std::string_view(arrows.attribute(role).as_string("none")) != "none";
      };
      result.point_as_drawn(has_head("source"), has_head("target"));
    }
    result.invisible = !yed_element(edge, "LineStyle").attribute("hasColor").as_bool(true);
    draft_.add(std::move(result));
    for (const auto& [name, value] : own) draft_.note_edge_attribute(name, value);
    draft_.note_edge_attribute("label", yed_label(edge));
  }

  std::shared_ptr<const Source> source_;
  pugi::xml_document document_;
  std::map<std::string, std::string> key_names_;  // by id
  std::map<std::string, Data> defaults_;          // by domain
  GraphDraft draft_;
};

}  // namespace

NetworkPlan read_graphml(const std::shared_ptr<const Source>& source) {
  return GraphmlReader(source).read();
}

}  // namespace settle
