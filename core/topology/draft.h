// A graph as a file describes it, with named nodes, and the rules that turn it into a network.
// Every format goes through here, so that all agree on numbering, direction and attributes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/topology/network.h"

namespace settle {

class GraphDraft {
 public:
  static constexpr std::size_t max_edges = 1'100'000;  // complete:1024, both ways
  static constexpr std::size_t max_attribute_bytes = std::size_t{128} << 20;

  struct Node {
    std::string name;
    Span span;
    std::map<std::string, std::string> attributes;
    std::string label;  // what a drawing shows in place of the name; empty for none
  };

  struct Edge {
    int from = 0;
    int to = 0;
    bool directed = false;
    std::string weight;  // as written; empty for none
    Span span;
    bool invisible = false;
    bool weight_may_be_layout = false;  // the format also has `weight` to say how to draw an edge

    // It is an arrow if it has a head at exactly one end.
    void point_as_drawn(bool head_at_from, bool head_at_to);
  };

  // Finds the node, or adds it. These throw Error past a limit.
  int node(std::string_view name, const Span& span);
  void add(Edge edge);
  // For the formats whose edges give the ids of nodes that are declared elsewhere.
  int declare(const std::string& id, std::string_view name, const Span& span);
  int end_with_id(const std::string& id, const char* role, const Span& edge) const;
  void set_attribute(int node, const std::string& name, std::string_view value);
  void set_root(std::string_view name) { root_ = name; }

  // A label is a second name for a node, and changes no index. After prefer_labels(), reports show
  // the labels that are unambiguous, and the first names become the aliases.
  void set_label(int node, std::string_view label);
  void prefer_labels() { prefers_labels_ = true; }

  // Reports an attribute of the last edge. If a number in it may have been meant as the weight,
  // the weights are unusable.
  void note_edge_attribute(std::string_view name, std::string_view value);
  // Makes the weights unusable. The first cause is kept.
  void doubt_weights(const Error& cause) {
    if (!weight_doubt_) weight_doubt_ = cause;
  }
  void warn(std::string message, const Span& span) {
    warnings_.push_back({std::move(message), span});
  }

  // Throws Error, with the place, unless the draft is a network.
  NetworkPlan finish() &&;

 private:
  void number_nodes();
  void apply_labels(NetworkPlan& plan);
  void drop_invisible_edges();
  void link(NetworkPlan& plan) const;
  void expect_connected(const NetworkPlan& plan) const;
  void orient(NetworkPlan& plan) const;
  std::vector<std::int64_t> ids() const;
  Process root() const;
  std::string describe(const Edge& edge) const;

  std::vector<Node> nodes_;
  std::map<std::string, int, std::less<>> by_name_;
  std::map<std::string, int> by_id_;
  std::vector<Edge> edges_;
  std::string root_;
  bool prefers_labels_ = false;
  std::vector<GraphWarning> warnings_;
  std::optional<Error> weight_doubt_;
  std::set<std::string> attribute_names_;
  std::size_t attribute_bytes_ = 0;
};

}  // namespace settle
