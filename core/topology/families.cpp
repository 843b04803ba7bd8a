#include "core/topology/families.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/automorphisms.h"
#include "core/topology/graph_files.h"
#include "core/topology/named_graphs.h"
#include "core/topology/random_graphs.h"
#include "core/topology/read_graph.h"

namespace settle {
namespace {

constexpr std::size_t max_family_links = 20'000'000;

struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;
  std::int64_t stride = 1;
};

Range read_numbers(std::string_view text) {
  const auto parts = words::split(text, "/");
  const std::size_t dots = parts[0].find("..");
  const auto low = words::count(words::trim(parts[0].substr(0, dots)));
  const auto high =
      dots == std::string_view::npos ? low : words::count(words::trim(parts[0].substr(dots + 2)));
  const auto stride = parts.size() == 1 ? 1 : words::count(parts[1]).value_or(0);
  if (!low || !high || stride == 0 || parts.size() > 2)
    throw Error(words::quote(text) + " is neither a size nor a range such as 2..5");
  if (*low > *high) throw Error(fmt::format("the range {} is empty", text));
  return {*low, *high, std::min(stride, std::int64_t{LargeNetworks::max_population})};
}

Range read_range(std::string_view text, std::string_view kind = "") {
  const Range range = read_numbers(text);
  if (range.high > 1) expect_size_of(kind, range.high);
  return range;
}

std::vector<int> isomorphism_class(const NetworkPlan& plan) {
  return canonical_form({std::vector<int>(plan.size), plan.links});
}

// Every connected graph has a node whose removal leaves it connected, and in a tree it is a leaf.
// So each graph is a smaller one with one more node. Paths, stars, rings and complete graphs are
// added first, so that they represent their isomorphism classes and keep their usual labels.
std::vector<NetworkPlan> with_one_more_node(const std::vector<NetworkPlan>& smaller, bool trees) {
  const int last = smaller.front().size;
  std::vector<NetworkPlan> larger;
  std::set<std::vector<int>> seen;
  for (const char* kind : {"path", "star", "ring", "complete"}) {
    NetworkPlan plan = sized_graph(kind, last + 1);
    const bool wanted = !trees || std::ssize(plan.links) == last;
    if (wanted && seen.insert(isomorphism_class(plan)).second) larger.push_back(std::move(plan));
  }
  for (const NetworkPlan& base : smaller) {
    for (unsigned joined = 1; joined < 1U << last; joined = trees ? 2 * joined : joined + 1) {
      NetworkPlan plan{.size = last + 1, .links = base.links};
      for (Process p = 0; p < last; ++p) {
        if ((joined >> p & 1) != 0) plan.links.emplace_back(p, last);
      }
      if (!seen.insert(isomorphism_class(plan)).second) continue;
      std::sort(plan.links.begin(), plan.links.end());
      plan.label = edge_list_label(plan);
      larger.push_back(std::move(plan));
    }
  }
  return larger;
}

class Family {
 public:
  static bool is_kind(std::string_view kind) {
    return is_sized_graph(kind) || is_grid(kind) || is_random_graph(kind) || kind == "connected" ||
           kind == "trees" || kind == "tree";
  }

  explicit Family(std::uint64_t seed) : seed_(seed) {}

  void add(NetworkPlan plan) {
    Supervision::tick(plan.links.size());
    links_ += plan.links.size();
    if (plans_.size() == max_family_size || links_ > max_family_links) {
      throw Error(fmt::format("the family is past the limit of {} graphs or {} links in all",
                              max_family_size, max_family_links));
    }
    if (labels_.insert(plan.label).second) plans_.push_back(std::move(plan));
  }

  void add_sizes(std::string_view kind, std::string_view sizes) {
    if (is_grid(kind)) return add_grids(kind, sizes);
    if (is_random_graph(kind)) return add_random(kind, sizes);
    const Range range = read_range(sizes, kind);
    if (range.low < 2 && kind != "hypercube")
      throw Error(
          fmt::format("a graph needs at least two nodes, so {}:{} starts too low", kind, sizes));
    if (!is_sized_graph(kind)) return add_all(range, kind != "connected");
    for (std::int64_t size = range.low; size <= range.high; size += range.stride)
      add(sized_graph(kind, size));
  }

  std::vector<NetworkPlan> smallest_first() && {
    std::stable_sort(plans_.begin(), plans_.end(), [](const NetworkPlan& a, const NetworkPlan& b) {
      return std::pair(a.size, a.links.size()) < std::pair(b.size, b.links.size());
    });
    return std::move(plans_);
  }

 private:
  void add_random(std::string_view kind, std::string_view text) {
    const auto parts = words::split(text, "+");
    std::string settings;
    std::optional<Range> seeds;
    for (std::size_t i = 1; i < parts.size(); ++i) {
      if (parts[i].starts_with("seed=") && parts[i].find("..") != std::string_view::npos) {
        seeds = read_numbers(parts[i].substr(parts[i].find('=') + 1));
      } else {
        settings += fmt::format("+{}", parts[i]);
      }
    }
    for (const std::string_view sizes : words::split(parts[0], ",")) {
      const Range range = read_range(sizes);
      for (std::int64_t size = range.low; size <= range.high; size += range.stride) {
        const std::string name = fmt::format("{}{}", size, settings);
        if (!seeds) add(random_graph(kind, name, seed_));
        for (std::int64_t i = 0; seeds && i <= seeds->high - seeds->low; i += seeds->stride)
          add(random_graph(kind, fmt::format("{}+seed={}", name, seeds->low + i), seed_));
      }
    }
  }

  void add_grids(std::string_view kind, std::string_view sizes) {
    const auto sides = words::split(sizes, "xX");
    if (sides.size() != 2) throw Error("grids need rows and columns, as in grid:2..3x2..4");
    const Range rows = read_range(sides[0]);
    const Range columns = read_range(sides[1]);
    grid_graph("grid", rows.high, columns.high);  // refuses the largest before any work is done
    for (std::int64_t r = rows.low; r <= rows.high; r += rows.stride) {
      for (std::int64_t c = columns.low; c <= columns.high; c += columns.stride) {
        if (r * c != 1) add(grid_graph(kind, r, c));
      }
    }
  }

  void add_all(Range range, bool trees) {
    const int limit = trees ? max_tree_size : max_connected_size;
    if (range.high > limit) {
      throw Error(
          fmt::format("settle lists all {} up to {} nodes only",
                      trees ? "trees" : "connected graphs", limit),
          {}, "For larger ones, pipe graph6 lines from nauty's geng or gentreeg into --graphs -.");
    }
    std::vector<NetworkPlan> level{sized_graph("path", 2)};
    for (int size = 2; size <= range.high; ++size) {
      if (size > 2) level = with_one_more_node(level, trees);
      if (size < range.low || (size - range.low) % range.stride != 0) continue;
      for (const NetworkPlan& plan : level) add(plan);
    }
  }

  std::uint64_t seed_;
  std::vector<NetworkPlan> plans_;
  std::set<std::string> labels_;
  std::size_t links_ = 0;
};

std::string kind_of(std::string_view item) {
  const std::size_t colon = item.find(':');
  return colon == std::string_view::npos ? "" : words::lower(words::trim(item.substr(0, colon)));
}

bool names_a_file(std::string_view item) { return item == "-" || file_exists(std::string(item)); }

// Splits a family at its commas, except for those inside an edge list or a suffix such as +ids=1,0.
std::vector<std::string_view> items_of(std::string_view argument) {
  if (names_a_file(argument) || start_of_suffixes(argument) < argument.size()) return {argument};
  std::vector<std::string_view> items;
  for (const std::string_view item : words::split(argument, ",")) {
    // The sizes of a random kind stay together, since the settings after the last are for all.
    const bool continues = !items.empty() && is_random_graph(kind_of(items.back())) &&
                           item.find_first_of("0123456789") == 0 && !names_a_file(item);
    if (continues) {
      items.back() = {items.back().begin(), item.end()};
    } else {
      items.push_back(item);
    }
  }
  const auto is_whole_item = [](std::string_view item) {
    return names_a_file(item) || Family::is_kind(kind_of(item)) || kind_of(item) == "graph6";
  };
  if (std::none_of(items.begin(), items.end(), is_whole_item)) return {argument};
  for (const std::string_view item : items) {
    if (!is_whole_item(item) && item.find('-') != std::string_view::npos &&
        item.find('.') == std::string_view::npos) {
      throw Error("an edge list cannot stand in a list of families, since both have commas", {},
                  "Put the edge list into a file, or write it as graph6:TEXT.");
    }
  }
  return items;
}

}  // namespace

std::vector<NetworkPlan> read_family(const std::string& argument, std::uint64_t seed) {
  Family family(seed);
  std::string kind;  // of the previous item, which a bare size inherits, as in ring:3,5
  for (const std::string_view item : items_of(argument)) {
    if (names_a_file(item)) {
      read_graph_file(std::string(item), [&](NetworkPlan plan) { family.add(std::move(plan)); });
    } else if (Family::is_kind(kind_of(item)) && start_of_suffixes(item) == item.size()) {
      kind = kind_of(item);
      family.add_sizes(kind, item.substr(item.find(':') + 1));
    } else if (!kind.empty() &&
               item.find_first_not_of("0123456789./xX") == std::string_view::npos) {
      family.add_sizes(kind, item);
    } else if (item.find("..") != std::string_view::npos &&
               item.find('/') == std::string_view::npos) {
      throw Error(words::quote(item) + " is not a family of graphs", {},
                  "A family is connected:2..5, trees:2..7, ring:3..8 (or path, star, complete), "
                  "grid:2x2..4, or a file of graph6 lines.");
    } else {
      family.add(read_graph(std::string(item), seed));
    }
  }
  return std::move(family).smallest_first();
}

}  // namespace settle
