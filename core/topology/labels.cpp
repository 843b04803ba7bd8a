#include "core/topology/labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/base/words.h"

namespace settle {
namespace {

std::vector<Process> read_indices(std::string_view text, std::string_view separator, int size) {
  std::vector<Process> nodes;
  for (const std::string_view word : words::split(text, separator)) {
    const auto index = words::count(word);
    if (!index || *index >= size) {
      throw Error(fmt::format("{} is not an index from 0 to {}", words::quote(word), size - 1));
    }
    nodes.push_back(static_cast<Process>(*index));
  }
  return nodes;
}

// A word that read_node reads as `p`: its index, unless that is another node's name or alias.
std::string node_word(Process p, const NetworkPlan& plan) {
  const std::string index = std::to_string(p);
  const auto [first, last] = plan.aliases.equal_range(index);
  const bool taken = std::ranges::count(plan.names, index) > 0 ||
                     std::any_of(first, last, [&](const auto& alias) { return alias.second != p; });
  return taken ? plan.names[p] : index;
}

}  // namespace

std::string edge_list_label(const NetworkPlan& plan) {
  std::string label;
  for (const auto& [p, q] : plan.links)
    label += fmt::format("{}{}-{}", label.empty() ? "" : ",", p, q);
  return label;
}

std::string label_with_changes(const NetworkPlan& base, const NetworkPlan& changed) {
  std::string label = base.label;
  if (changed.ids != base.ids) label += fmt::format("+ids={}", fmt::join(changed.ids, ","));
  if (changed.root != base.root) label += "+root=" + node_word(changed.root, changed);
  if (changed.line != base.line) label += fmt::format("+order={}", fmt::join(changed.line, ","));
  const bool has_other_ports = changed.ports != base.ports;
  for (Process p = 0; has_other_ports && p < changed.size; ++p)
    label += fmt::format("{}{}", p == 0 ? "+ports=" : ",", fmt::join(changed.ports[p], "."));
  return label;
}

std::size_t start_of_suffixes(std::string_view label) {
  return std::min({label.size(), label.find("+ids="), label.find("+root="), label.find("+order="),
                   label.find("+ports=")});
}

void apply_suffixes(std::string_view suffixes, NetworkPlan& plan) {
  for (const std::string_view suffix : words::split(suffixes.substr(1), "+")) {
    const std::string_view value = suffix.substr(suffix.find('=') + 1);
    if (suffix.starts_with("ids=")) {
      plan.ids = read_ids(value, plan.size);
    } else if (suffix.starts_with("root=")) {
      plan.root = read_node(value, plan);
    } else if (suffix.starts_with("order=")) {
      plan.line = read_indices(value, ",", plan.size);
    } else if (suffix.starts_with("ports=")) {
      plan.ports.clear();
      for (const std::string_view ports : words::split(value, ",")) {
        plan.ports.push_back(read_indices(ports, ".", plan.size));
      }
    } else {
      throw Error(words::quote(suffix) + " is not one of ids=, root=, order= and ports=");
    }
  }
}

std::vector<std::int64_t> read_ids(std::string_view text, int size) {
  std::vector<std::int64_t> ids;
  std::set<std::int64_t> seen;
  for (const std::string_view word : words::split(text, ",")) {
    const auto id = words::integer(word);
    if (!id) {
      throw Error(fmt::format("the id {} is not a 64-bit integer", words::quote(word)), {},
                  "Give one id for each node, such as 20,5,11.");
    }
    if (!seen.insert(*id).second) throw Error(fmt::format("two nodes have the id {}", *id));
    ids.push_back(*id);
  }
  if (std::ssize(ids) != size) {
    throw Error(
        fmt::format("the graph has {} nodes and needs as many ids, not {}", size, ids.size()));
  }
  return ids;
}

Process read_node(std::string_view text, const NetworkPlan& plan) {
  const auto named = std::find(plan.names.begin(), plan.names.end(), text);
  if (named != plan.names.end()) return static_cast<Process>(named - plan.names.begin());
  if (const auto [first, last] = plan.aliases.equal_range(text); first != last) {
    if (std::next(first) == last) return first->second;
    throw Error(fmt::format("several nodes have the label {}", words::quote(text)), {},
                fmt::format("Give the name of one of them, such as {} or {}.",
                            plan.names[first->second], plan.names[std::next(first)->second]));
  }
  const auto index = words::count(text);
  if (index && *index < plan.size) return static_cast<Process>(*index);
  throw Error(fmt::format("{} is neither the name of a node nor an index from 0 to {}",
                          words::quote(text), plan.size - 1));
}

Process read_root(std::string_view text, const NetworkPlan& plan) {
  const Process named = read_node(text, plan);
  if (std::ranges::count(plan.names, text) == 0) return named;
  std::set<Process> labelled;
  for (auto [alias, end] = plan.aliases.equal_range(text); alias != end; ++alias)
    labelled.insert(alias->second);
  if (const auto labels = plan.attributes.find("label"); labels != plan.attributes.end()) {
    for (Process p = 0; p < plan.size; ++p) {
      if (labels->second[p] == text) labelled.insert(p);
    }
  }
  if (labelled.empty() || labelled.contains(named)) return named;
  const std::string& other = plan.names[*labelled.begin()];
  throw Error(
      fmt::format("the root {} may be node {}, or node {}, which has that label",
                  words::quote(text), plan.names[named], other),
      {},
      fmt::format("Put +root={} or +root={} after the name of the file. It takes a node's name.",
                  plan.names[named], other));
}

std::string with_node_names(std::string_view value, const NetworkPlan& plan) {
  std::string result;
  auto copied = value.begin();
  for (const std::string_view word : words::split(value, "{}[],")) {
    if (word == "none" || plan.aliases.count(word) != 1 || std::ranges::count(plan.names, word) > 0)
      continue;
    result.append(copied, word.begin()).append(plan.names[plan.aliases.find(word)->second]);
    copied = word.end();
  }
  return result.append(copied, value.end());
}

}  // namespace settle
