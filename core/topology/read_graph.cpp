#include "core/topology/read_graph.h"

#include <fmt/core.h>

#include "core/base/suggest.h"
#include "core/base/words.h"
#include "core/topology/draft.h"
#include "core/topology/graph6.h"
#include "core/topology/graph_files.h"
#include "core/topology/named_graphs.h"
#include "core/topology/random_graphs.h"

namespace settle {
namespace {

constexpr const char* graph_forms =
    "A graph is ring:N, path:N, star:N, complete:N, grid:RxC, torus:RxC, hypercube:D, a random one "
    "(gnp:N, disk:N, regular:N or random-tree:N), an edge list such as 0-1,1-2,2-0, or a file.";

std::optional<NetworkPlan> read_named(std::string_view text, std::uint64_t seed) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string kind = words::lower(words::trim(text.substr(0, colon)));
  const std::string_view rest = words::trim(text.substr(colon + 1));
  if (kind == "graph6") return from_graph6(rest);
  // A file may have the name of any but the most common kinds.
  const bool is_common = kind == "grid" || (is_sized_graph(kind) && kind != "hypercube");
  if (!is_common && file_exists(std::string(text))) return std::nullopt;
  if (is_random_graph(kind)) return random_graph(kind, rest, seed);
  if (is_grid(kind)) {
    const auto sides = words::split(rest, "xX");
    if (sides.size() == 2 && words::count(sides[0]) && words::count(sides[1]))
      return grid_graph(kind, *words::count(sides[0]), *words::count(sides[1]));
  } else {
    if (!is_sized_graph(kind)) return std::nullopt;
    if (const auto size = words::count(rest)) return sized_graph(kind, *size);
  }
  throw Error(fmt::format("{} needs {}", words::quote(text),
                          is_grid(kind)         ? "rows and columns, as in " + kind + ":2x3"
                          : kind == "hypercube" ? "a dimension, as in hypercube:3"
                                                : "a number of nodes, as in " + kind + ":5"),
              {},
              rest.find("..") == std::string_view::npos ? "" : "A range is for `settle sweep`.");
}

// Items such as a-b, a-b:WEIGHT or the chain a-b-c, with commas between them.
NetworkPlan read_inline(std::string_view text) {
  const auto source = std::make_shared<const Source>(Source{"--graph", std::string(text)});
  GraphDraft draft;
  std::vector<Link> written;
  for (const std::string_view item : words::split(source->text, ",")) {
    const Span span = words::span_of(source, item);
    const auto parts = words::split(item, ":");
    const auto names = words::split(parts[0], "-");
    if (names.size() < 2 || parts.size() > 2 || parts[0].find_first_of("<>") != std::string::npos) {
      throw Error(words::quote(item) + " is not an edge such as 0-1", span, graph_forms);
    }
    if (parts.size() == 2 && !words::integer(parts[1])) {
      throw Error("the weight " + words::quote(parts[1]) + " is not an integer", span);
    }
    for (const std::string_view name : names) {
      if (name.find_first_of(" \t;") != std::string_view::npos) {
        throw Error("edges need commas between them", words::span_of(source, name));
      }
    }
    for (std::size_t i = 0; i + 1 < names.size(); ++i) {
      const int from = draft.node(names[i], words::span_of(source, names[i]));
      const int to = draft.node(names[i + 1], words::span_of(source, names[i + 1]));
      draft.add({from, to, false, std::string(parts.size() == 2 ? parts[1] : ""), span});
      written.emplace_back(from, to);
    }
  }
  NetworkPlan plan = std::move(draft).finish();
  plan.ring_of_two = written == std::vector<Link>{{0, 1}, {1, 0}};
  return plan;
}

NetworkPlan read_plain(const std::string& text, std::uint64_t seed) {
  if (auto plan = read_named(text, seed)) return std::move(*plan);
  if (text == "-" || file_exists(text)) {
    std::optional<NetworkPlan> only;
    read_graph_file(text, [&](NetworkPlan plan) {
      if (only) {
        throw Error(words::quote(text) + " holds several graphs, not one", {},
                    "`settle sweep --graphs` checks them all.");
      }
      only = std::move(plan);
    });
    return std::move(only).value();
  }
  const bool like_a_file = text.find_first_of("/.") < text.find(':');
  if (!like_a_file && text.find('-') < text.find(':')) return read_inline(text);
  const auto meant = did_you_mean(text.substr(0, text.find(':')),
                                  {"ring", "path", "star", "complete", "grid", "torus", "hypercube",
                                   "gnp", "disk", "regular", "random-tree"});
  throw Error("'" + text + "' is neither a graph nor a file", {},
              meant.empty() || like_a_file ? graph_forms : meant);
}

}  // namespace

NetworkPlan read_graph(const std::string& argument, std::uint64_t seed) {
  const std::size_t end = start_of_suffixes(argument);
  NetworkPlan plan = read_plain(argument.substr(0, end), seed);
  plan.label = plan.drawn_from.empty() ? argument : plan.label + argument.substr(end);
  if (!plan.drawn_from.empty()) plan.drawn_from = argument;
  if (end < argument.size()) {
    apply_suffixes(std::string_view(argument).substr(end), plan);
    const Network checked(plan);
  }
  return plan;
}

}  // namespace settle
