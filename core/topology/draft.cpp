#include "core/topology/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/distances.h"
#include "core/topology/table.h"

namespace settle {
namespace {

// Attributes of edges whose numbers identify the edge or say how to draw it.
bool is_never_a_weight(std::string_view name) {
  static const std::vector<std::string_view> names = words::split(
      ",id,index,key,edge,edgeid,edge id,link,directed,r,g,b,color,fillcolor,fontcolor,penwidth,"
      "fontsize,arrowsize,minlen,labelfontsize,labelangle,labeldistance,labelfloat,pos,lp,xlp,"
      "head_lp,tail_lp,headport,tailport,samehead,sametail,headclip,tailclip,constraint,decorate",
      ",");
  return std::ranges::count(names, name) > 0;
}

// As in "5 km" or "w=5". The digits of a name such as "e1" do not count.
bool has_a_number(std::string_view label) {
  return std::ranges::any_of(words::split(label, " =:()[]<>$~"), [](std::string_view word) {
    return is_numeral(word.substr(0, word.find_first_not_of("+-.0123456789")));
  });
}

std::string attribute(const GraphDraft::Node& node, const std::string& name) {
  const auto found = node.attributes.find(name);
  return found == node.attributes.end() ? "" : found->second;
}

bool is_marked_as_root(const GraphDraft::Node& node) {
  for (const char* mark : {"root", "is_root"}) {
    const std::string value = words::lower(attribute(node, mark));
    if (value == "true" || value == "yes" || words::integer(value) == 1) return true;
  }
  return false;
}

}  // namespace

void GraphDraft::Edge::point_as_drawn(bool head_at_from, bool head_at_to) {
  directed = head_at_from != head_at_to;
  if (head_at_from) std::swap(from, to);
}

int GraphDraft::node(std::string_view name, const Span& span) {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  if (name.empty()) throw Error("a node has no name", span);
  if (!words::is_printable(name)) {
    throw Error("the name of this node has a control character, or is not UTF-8", span,
                "A name is one line of text. Save the file as UTF-8.");
  }
  const auto index = static_cast<int>(nodes_.size());
  if (index > 0) expect_node_count(index + 1, span);
  nodes_.push_back({std::string(name), span, {}});
  by_name_.emplace(name, index);
  return index;
}

int GraphDraft::declare(const std::string& id, std::string_view name, const Span& span) {
  const auto [entry, is_new] = by_id_.emplace(id, node(name, span));
  if (!is_new) throw Error("node " + words::quote(id) + " is declared twice", span);
  return entry->second;
}

int GraphDraft::end_with_id(const std::string& id, const char* role, const Span& edge) const {
  if (const auto found = by_id_.find(id); found != by_id_.end()) return found->second;
  throw Error(fmt::format("the {} of this edge, {}, is not a node", role, words::quote(id)), edge);
}

void GraphDraft::add(Edge edge) {
  if (edge.from == edge.to) {
    throw Error(fmt::format("node {} has a self-loop", nodes_[edge.from].name), edge.span,
                "A process reads its own variables without one, so leave this edge out.");
  }
  if (edges_.size() == max_edges) {
    throw Error(fmt::format("the graph is past the limit of {} edges", max_edges), edge.span);
  }
  Supervision::tick(8);
  edges_.push_back(std::move(edge));
}

void GraphDraft::set_attribute(int node, const std::string& name, std::string_view value) {
  value = words::trim(value);
  // Text that is not UTF-8 is dropped: no constant can have it as a value, and JSON cannot hold it.
  if (value.empty() || !words::is_printable(name) || !words::is_printable(value)) return;
  // The network keeps a column for each name, with an entry for every node.
  constexpr std::size_t entry_bytes = 32;
  if (attribute_names_.insert(name).second) attribute_bytes_ += Network::max_size * entry_bytes;
  attribute_bytes_ += name.size() + value.size();
  if (attribute_bytes_ > max_attribute_bytes) {
    throw Error(fmt::format("the attributes of the nodes are past the limit of {} MiB",
                            max_attribute_bytes >> 20),
                nodes_[node].span);
  }
  nodes_[node].attributes[name] = value;
}

void GraphDraft::set_label(int node, std::string_view label) {
  std::string line(words::trim(label));
  std::ranges::replace(line, '\n', ' ');
  if (words::is_printable(line)) nodes_[node].label = std::move(line);
}

void GraphDraft::note_edge_attribute(std::string_view name, std::string_view value) {
  const Edge& edge = edges_.back();
  value = words::trim(value);
  if (value.empty() || weight_doubt_ || edge.invisible) return;
  const std::string key = words::lower(name);
  const bool is_label = key.ends_with("label");
  const bool suspect = edge.weight.empty()
                           ? is_numeral(value) || (is_label && has_a_number(value))
                           : edge.weight_may_be_layout && is_label && is_numeral(value) &&
                                 words::integer(value) != words::integer(edge.weight);
  // A 1 agrees with the default weight.
  if (!suspect || (edge.weight.empty() && words::integer(value) == 1) || is_never_a_weight(key) ||
      !words::is_printable(name) || !words::is_printable(value)) {
    return;
  }
  weight_doubt_ = Error(
      fmt::format("{} has {}, and its {} is {}, which may be meant as the weight", describe(edge),
                  edge.weight.empty() ? "no weight" : "the weight " + words::quote(edge.weight),
                  words::quote(name), words::quote(value)),
      edge.span,
      edge.weight.empty()
          ? "Give each edge its weight under the name `weight`, even if that is 1."
          : "Graphviz also uses `weight` for the layout. Make the two agree, or remove one.");
}

NetworkPlan GraphDraft::finish() && {
  expect_node_count(std::ssize(nodes_), nodes_.empty() ? Span{} : nodes_[0].span);
  number_nodes();
  NetworkPlan plan{.size = static_cast<int>(nodes_.size())};
  apply_labels(plan);
  plan.ids = ids();
  plan.root = root();
  for (Process p = 0; p < plan.size; ++p) {
    plan.names.push_back(nodes_[p].name);
    for (const auto& [name, value] : nodes_[p].attributes) {
      Supervision::tick(plan.attributes.contains(name) ? 1 : nodes_.size());
      plan.attributes.try_emplace(name, nodes_.size()).first->second[p] = value;
    }
  }
  drop_invisible_edges();
  link(plan);
  if (!plan.weight_error) plan.weight_error = weight_doubt_;
  expect_connected(plan);
  orient(plan);
  plan.warnings = std::move(warnings_);
  return plan;
}

// Nodes stay in the order of their first mention, unless all names are integers.
void GraphDraft::number_nodes() {
  std::vector<std::pair<std::int64_t, int>> order;
  for (const Node& node : nodes_) {
    const auto number = words::integer(node.name);
    if (!number) return;
    order.emplace_back(*number, static_cast<int>(order.size()));
  }
  std::sort(order.begin(), order.end());
  std::vector<Node> renumbered;
  std::vector<int> new_index(order.size());
  for (const auto& [number, old] : order) {
    new_index[old] = by_name_[nodes_[old].name] = static_cast<int>(renumbered.size());
    renumbered.push_back(std::move(nodes_[old]));
  }
  nodes_ = std::move(renumbered);
  for (Edge& edge : edges_) {
    edge.from = new_index[edge.from];
    edge.to = new_index[edge.to];
  }
}

// A name always keeps its meaning. If it is the label of another node too, no label is shown, since
// a mixture of the two would mislead.
void GraphDraft::apply_labels(NetworkPlan& plan) {
  const auto clash = std::ranges::find_if(nodes_, [&](const Node& node) {
    return node.label != node.name && by_name_.contains(node.label);
  });
  if (clash != nodes_.end()) {
    warn(fmt::format("the label {} of node {} is the name of another node, so reports show "
                     "the names",
                     words::quote(clash->label), clash->name),
         clash->span);
  }
  std::map<std::string, int> uses;
  for (const Node& node : nodes_) ++uses[node.label];
  for (Process p = 0; p < plan.size; ++p) {
    Node& node = nodes_[p];
    if (node.label.empty() || node.label == node.name) continue;
    // Where the names say something, a number on the command line stays an index.
    if (!prefers_labels_ && words::count(node.label)) continue;
    if (prefers_labels_ && clash == nodes_.end() && uses[node.label] == 1) {
      std::swap(node.name, node.label);
      by_name_.emplace(node.name, p);
    }
    plan.aliases.emplace(node.label, p);
  }
}

// An invisible edge beside a visible one only shapes the drawing. Any other may be a link or not.
void GraphDraft::drop_invisible_edges() {
  if (std::ranges::none_of(edges_, &Edge::invisible)) return;
  std::set<Link> visible;
  for (const Edge& edge : edges_) {
    if (!edge.invisible) visible.insert(std::minmax(edge.from, edge.to));
  }
  for (const Edge& edge : edges_) {
    if (visible.contains(std::minmax(edge.from, edge.to))) continue;
    throw Error(describe(edge) + " is invisible, so it may be a link or only shape the drawing",
                edge.span,
                "Make it visible or remove it. In DOT, `link=true` or `link=false` says which.");
  }
  std::erase_if(edges_, [](const Edge& edge) { return edge.invisible; });
}

// Repeated edges make one link. An unusable weight is no error until a protocol reads weights.
void GraphDraft::link(NetworkPlan& plan) const {
  for (const Edge& edge : edges_) {
    const Link link = std::minmax(edge.from, edge.to);
    plan.links.push_back(link);
    if (edge.weight.empty() || plan.weight_error) continue;
    const auto weight = words::integer(edge.weight);
    if (!weight) {
      plan.weight_error = Error(fmt::format("the weight {} of {} is not a plain integer",
                                            words::quote(edge.weight), describe(edge)),
                                edge.span, "Scale the weights, and write them in digits alone.");
    } else if (const auto first = plan.weights.emplace(link, *weight).first->second;
               first != *weight) {
      plan.weight_error = Error(
          fmt::format("{} has two weights, {} and {}", describe(edge), first, *weight), edge.span);
    }
  }
  std::sort(plan.links.begin(), plan.links.end());
  plan.links.erase(std::unique(plan.links.begin(), plan.links.end()), plan.links.end());
}

void GraphDraft::expect_connected(const NetworkPlan& plan) const {
  const std::vector<int> part = components(plan.size, plan.links);
  std::vector<int> sizes(plan.size);
  for (const int each : part) ++sizes[each];
  // The message points to the smallest component, since the mistake is most likely there.
  const auto isolated = std::ranges::min_element(part, {}, [&](int each) { return sizes[each]; });
  const auto other = std::ranges::find_if(part, [&](int each) { return each != *isolated; });
  if (other == part.end()) return;
  const Node& apart = nodes_[isolated - part.begin()];
  throw Error(fmt::format("the graph is not connected: no path leads from node {} to node {}",
                          apart.name, nodes_[other - part.begin()].name),
              apart.span);
}

// Links work both ways. So arrows are accepted only if each has its opposite, or if they all point
// the same way along a ring or a path, which they then orient.
void GraphDraft::orient(NetworkPlan& plan) const {
  std::set<Link> arcs;
  for (const Edge& edge : edges_) {
    arcs.emplace(edge.from, edge.to);
    if (!edge.directed) arcs.emplace(edge.to, edge.from);
  }
  const auto one_way = [&](const Edge& edge) { return !arcs.contains({edge.to, edge.from}); };
  if (std::none_of(edges_.begin(), edges_.end(), one_way)) {
    plan.ring_of_two = plan.size == 2 && edges_[0].directed;
    return;
  }
  const auto refuse = [](const std::string& cause, const Edge& edge) {
    return Error("this directed graph is neither a one-way ring nor a one-way path: " + cause,
                 edge.span,
                 "Links work both ways in every other network. Make the graph undirected, or give "
                 "each edge in both directions.");
  };
  std::vector<Process> succ(plan.size, -1);
  std::vector<Process> pred(plan.size, -1);
  for (const Edge& edge : edges_) {
    if (!one_way(edge)) throw refuse(describe(edge) + " goes both ways, and others do not", edge);
    if (succ[edge.from] >= 0 && succ[edge.from] != edge.to) {
      throw refuse("two edges leave node " + nodes_[edge.from].name, edge);
    }
    if (pred[edge.to] >= 0 && pred[edge.to] != edge.from) {
      throw refuse("two edges enter node " + nodes_[edge.to].name, edge);
    }
    succ[edge.from] = edge.to;
    pred[edge.to] = edge.from;
  }
  auto p = static_cast<Process>(std::find(pred.begin(), pred.end(), -1) - pred.begin()) % plan.size;
  for (; std::ssize(plan.line) < plan.size; p = succ[p]) plan.line.push_back(p);
}

// Graphviz also uses `id` for names in its output, so ids that are all text are ignored.
std::vector<std::int64_t> GraphDraft::ids() const {
  const auto id = [](const Node& node) { return words::integer(attribute(node, "id")); };
  if (std::none_of(nodes_.begin(), nodes_.end(), id)) return {};
  std::vector<std::int64_t> result;
  std::map<std::int64_t, const Node*> holders;
  for (const Node& node : nodes_) {
    if (!id(node)) {
      throw Error(fmt::format("node {} has no integer id, though others have", node.name),
                  node.span);
    }
    if (const auto [twin, is_new] = holders.emplace(*id(node), &node); !is_new) {
      throw Error(fmt::format("nodes {} and {} both have the id {}", twin->second->name, node.name,
                              twin->first),
                  node.span);
    }
    result.push_back(*id(node));
  }
  return result;
}

Process GraphDraft::root() const {
  std::optional<Process> root;
  if (!root_.empty()) {
    const auto found = by_name_.find(root_);
    if (found == by_name_.end()) throw Error("the root " + words::quote(root_) + " is not a node");
    root = found->second;
  }
  for (Process p = 0; p < std::ssize(nodes_); ++p) {
    if (!is_marked_as_root(nodes_[p])) continue;
    if (root && *root != p) {
      throw Error(fmt::format("nodes {} and {} are both marked as the root", nodes_[*root].name,
                              nodes_[p].name),
                  nodes_[p].span);
    }
    root = p;
  }
  if (root) return *root;
  const auto named = by_name_.find("root");
  return named == by_name_.end() ? 0 : named->second;
}

std::string GraphDraft::describe(const Edge& edge) const {
  return fmt::format("the edge {}-{}", nodes_[edge.from].name, nodes_[edge.to].name);
}

}  // namespace settle
