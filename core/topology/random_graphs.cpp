#include "core/topology/random_graphs.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/base/random.h"
#include "core/base/supervision.h"
#include "core/base/words.h"
#include "core/topology/distances.h"

namespace settle {
namespace {

using Links = std::vector<Link>;

constexpr std::size_t max_drawing_work = 40'000'000;  // nodes and links, in all attempts
constexpr int least_attempts = 8;

struct RandomSettings {
  int size = 0;
  std::optional<double> own;  // +p= or +radius=
  std::optional<double> degree;
  std::optional<std::uint64_t> seed;
};

template <class Number>
Number setting_value(std::string_view setting) {
  const std::string_view text = setting.substr(setting.find('=') + 1);
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  constexpr bool whole = std::is_integral_v<Number>;
  if (failure == std::errc() && end == text.data() + text.size() &&
      (whole || (number > 0 && std::isfinite(number)))) {
    return number;
  }
  throw Error(
      fmt::format("{} needs a {} number", words::quote(setting), whole ? "whole" : "positive"));
}

RandomSettings read_settings(std::string_view kind, std::string_view text) {
  const std::string_view own = kind == "gnp" ? "p=" : kind == "disk" ? "radius=" : "";
  const std::string forms =
      kind == "gnp"    ? "Write gnp:100, gnp:100+p=0.1 or gnp:100+degree=8, and perhaps +seed=1."
      : kind == "disk" ? "Write disk:100, disk:100+radius=0.2 or disk:100+degree=12, and perhaps "
                         "+seed=1."
      : kind == "regular" ? "Write regular:100+degree=4, and perhaps +seed=1."
                          : "Write random-tree:100, and perhaps +seed=1.";
  const auto parts = words::split(text, "+");
  const auto size = words::count(parts[0]);
  if (!size) {
    throw Error(fmt::format("{} is not a number of nodes", words::quote(parts[0])), {}, forms);
  }
  expect_node_count(*size);
  RandomSettings settings{.size = static_cast<int>(*size)};
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const bool open = !settings.own && !settings.degree;
    if (parts[i].starts_with("seed=") && !settings.seed) {
      settings.seed = setting_value<std::uint64_t>(parts[i]);
    } else if (parts[i].starts_with("degree=") && kind != "random-tree" && open) {
      settings.degree = setting_value<double>(parts[i]);
    } else if (!own.empty() && parts[i].starts_with(own) && open) {
      settings.own = setting_value<double>(parts[i]);
    } else {
      throw Error(fmt::format("{} cannot take {} here", kind, words::quote(parts[i])), {}, forms);
    }
  }
  return settings;
}

[[noreturn]] void refuse_as_sparse(int size) {
  throw Error("such a random graph is hardly ever connected", {},
              fmt::format("On {} nodes, try +degree={:.0f}, or leave the density out.", size,
                          std::ceil(2 * std::log(size))));
}

// Draws until the graph is connected, which gives its distribution under that condition.
Links first_connected(int size, const std::function<Links()>& draw) {
  std::size_t work = 0;
  for (int attempt = 0; attempt < least_attempts || work < max_drawing_work; ++attempt) {
    Links links = draw();
    Supervision::tick(size + links.size());
    if (is_connected(size, links)) return links;
    work += size + links.size() + 100;
  }
  refuse_as_sparse(size);
}

// `chance` is that of a link between two given nodes.
void expect_density(int size, double chance) {
  constexpr double most_isolated = 20;
  expect_link_count(std::llround(chance * size * (size - 1) / 2));
  if (size * std::pow(1 - chance, size - 1) > most_isolated) refuse_as_sparse(size);
}

// It jumps from link to link in the list of all pairs, so the time is linear in the links.
Links binomial_links(int size, double chance, Random& random) {
  Links links;
  const double scale = chance < 1 ? 1 / std::log1p(-chance) : 0;
  std::int64_t p = -1;
  for (Process q = 1; q < size;) {
    Supervision::tick();
    p += 1 + static_cast<std::int64_t>(std::min(std::log1p(-random.fraction()) * scale, 0x1p60));
    while (p >= q && q < size) p -= q++;
    if (q < size) links.emplace_back(static_cast<Process>(p), q);
  }
  return links;
}

// Points are sorted into squares at least as wide as the radius, so only nine are searched for
// each.
Links disk_links(int size, double radius, Random& random) {
  const int side = static_cast<int>(std::clamp(1 / radius, 1.0, std::sqrt(size)));
  std::vector<std::vector<Process>> squares(static_cast<std::size_t>(side) * side);
  std::vector<std::pair<double, double>> points;
  Links links;
  for (Process q = 0; q < size; ++q) {
    const double x = random.fraction();
    const double y = random.fraction();
    const int column = std::min(static_cast<int>(x * side), side - 1);
    const int row = std::min(static_cast<int>(y * side), side - 1);
    for (int r = std::max(row - 1, 0); r <= std::min(row + 1, side - 1); ++r) {
      for (int c = std::max(column - 1, 0); c <= std::min(column + 1, side - 1); ++c) {
        Supervision::tick(squares[r * side + c].size());
        for (const Process p : squares[r * side + c]) {
          const double across = points[p].first - x;
          const double down = points[p].second - y;
          if (across * across + down * down <= radius * radius) links.emplace_back(p, q);
        }
      }
    }
    squares[row * side + column].push_back(q);
    points.emplace_back(x, y);
  }
  return links;
}

std::vector<Process> shuffled_nodes(int size, Random& random) {
  std::vector<Process> nodes(size);
  std::iota(nodes.begin(), nodes.end(), 0);
  random.shuffle(nodes);
  return nodes;
}

// Aldous's construction of a uniform labelled tree: node q joins min(q - 1, a uniform node), and
// the labels are then shuffled.
Links tree_links(int size, Random& random) {
  const std::vector<Process> labels = shuffled_nodes(size, random);
  Links links;
  for (Process q = 1; q < size; ++q)
    links.emplace_back(labels[std::min(q - 1, random.below(size))], labels[q]);
  return links;
}

// Uniformly random regular graphs.
//
// Each node gets `degree` ends of links, and the ends are paired at random. Every simple graph
// comes from equally many pairings, so starting again at the first loop or double link is exactly
// uniform (Bollobás's pairing model). That takes about exp((degree^2 - 1) / 4) attempts. Where
// those cost too much, an unsuitable pair is drawn again instead (Steger and Wormald), which tends
// to the uniform distribution as the graph grows. Random switchings then remove the bias that is
// left in a small graph: they form a symmetric Markov chain that connects all the graphs.
constexpr double most_exact_work = 2e7;  // the expected attempts times the links
constexpr int misses_when_stuck = 1000;  // in a row
constexpr std::size_t switchings_per_link = 30;
constexpr std::size_t most_switchings = 4'000'000;

class Pairing {
 public:
  Pairing(int size, int degree, Random& random) : degree_(degree), random_(random), above_(size) {
    for (Process p = 0; p < size; ++p) ends_.insert(ends_.end(), degree, p);
  }

  // Starts again whenever so many pairs in a row would make a loop or a double link.
  void pair_ends(int most_misses) {
    for (int misses = 0; 2 * links_.size() < ends_.size();) {
      const std::size_t free = ends_.size() - 2 * links_.size();
      std::swap(ends_[free - 1], ends_[random_.below(free)]);
      std::swap(ends_[free - 2], ends_[random_.below(free - 1)]);
      const Link link = std::minmax(ends_[free - 1], ends_[free - 2]);
      if (is_new(link)) {
        above_[link.first].push_back(link.second);
        links_.push_back(link);
        misses = 0;
      } else if (++misses == most_misses) {
        for (const Link& made : links_) above_[made.first].clear();
        links_.clear();
        misses = 0;
      }
    }
  }

  // A switching turns a-b and c-d into a-c and b-d. One that is not possible counts as a step too,
  // or the chain would favour the graphs that allow many.
  void switch_links() {
    const std::size_t steps = std::min(switchings_per_link * links_.size(), most_switchings);
    for (std::size_t step = 0; step < steps; ++step) {
      Link& one = links_[random_.below(links_.size())];
      Link& other = links_[random_.below(links_.size())];
      auto [c, d] = other;
      if (random_.below(2) == 0) std::swap(c, d);
      const Link first = std::minmax(one.first, c);
      const Link second = std::minmax(one.second, d);
      if (!is_new(first) || !is_new(second)) continue;
      replace(one, first);
      replace(other, second);
    }
  }

  Links links() && { return std::move(links_); }

 private:
  bool is_new(const Link& link) const {
    Supervision::tick(1 + degree_ / 16);
    const std::vector<Process>& above = above_[link.first];
    return link.first != link.second && std::ranges::find(above, link.second) == above.end();
  }

  void replace(Link& old, const Link& link) {
    std::vector<Process>& above = above_[old.first];
    *std::ranges::find(above, old.second) = above.back();
    above.pop_back();
    above_[link.first].push_back(link.second);
    old = link;
  }

  int degree_;
  Random& random_;
  std::vector<Process> ends_;                // those that are free come first
  std::vector<std::vector<Process>> above_;  // for each node, its neighbours with a greater index
  Links links_;
};

Links paired_links(int size, int degree, Random& random) {
  // The second term matters on few nodes (McKay and Wormald).
  const double d = degree;
  const double attempts = std::exp((d * d - 1) / 4 + d * d * d / (12.0 * size));
  const bool exact = attempts * size * d / 2 <= most_exact_work;
  Pairing pairing(size, degree, random);
  pairing.pair_ends(exact ? 1 : misses_when_stuck);
  if (!exact) pairing.switch_links();
  return std::move(pairing).links();
}

// The graph may not be connected, unless the degree is 2: then it is a uniformly random ring.
// The degree is less than the size, and one of the two is even.
Links regular_links(int size, int degree, Random& random) {
  Links links;
  if (degree == 2) {
    const std::vector<Process> order = shuffled_nodes(size, random);
    for (int i = 0; i < size; ++i) links.emplace_back(order[i], order[(i + 1) % size]);
    return links;
  }
  if (2 * degree < size) return paired_links(size, degree, random);
  Links missing = paired_links(size, size - 1 - degree, random);
  std::ranges::sort(missing);
  for (Process p = 0; p < size; ++p) {
    Supervision::tick(size);
    for (Process q = p + 1; q < size; ++q) {
      if (!std::ranges::binary_search(missing, Link{p, q})) links.emplace_back(p, q);
    }
  }
  return links;
}

Links random_links(std::string_view kind, const RandomSettings& settings, Random& random) {
  const int size = settings.size;
  if (kind == "random-tree") return tree_links(size, random);
  if (kind == "regular") {
    const double given = settings.degree.value_or(3);
    if (given != std::floor(given) || given >= size || std::fmod(given * size, 2) != 0 ||
        (given == 1 && size > 2)) {
      throw Error(fmt::format("no connected graph has {} nodes of degree {}", size, given), {},
                  "The degree is less than the number of nodes, and one of the two is even.");
    }
    const int degree = static_cast<int>(given);
    expect_link_count(std::int64_t{size} * degree / 2);
    return first_connected(size, [&] { return regular_links(size, degree, random); });
  }
  // By default the mean degree is about twice that at which these graphs become connected.
  const double usual = 2 * std::log(size) + (kind == "disk" ? 3 : 0);
  const double share = settings.degree.value_or(usual) / (size - 1);
  if (kind == "gnp") {
    if (settings.own > 1) throw Error("the probability p of a link is at most 1");
    const double chance = settings.own.value_or(std::min(share, 1.0));
    expect_density(size, chance);
    return first_connected(size, [&] { return binomial_links(size, chance, random); });
  }
  const double radius = settings.own.value_or(std::sqrt(share / std::numbers::pi));
  expect_density(size, std::min(std::numbers::pi * radius * radius, 1.0));
  return first_connected(size, [&] { return disk_links(size, radius, random); });
}

// So that the graphs of a family do not all get the same choice.
Random stream_for(const NetworkPlan& plan, std::uint64_t seed, char purpose) {
  std::uint64_t hash = mix(mix(0, seed), purpose);
  for (const auto& [p, q] : plan.links) hash += mix(mix(0, std::min(p, q)), std::max(p, q));
  return Random(hash);
}

}  // namespace

bool is_random_graph(std::string_view kind) {
  return kind == "gnp" || kind == "disk" || kind == "regular" || kind == "random-tree";
}

NetworkPlan random_graph(std::string_view kind, std::string_view text, std::uint64_t seed) {
  const RandomSettings settings = read_settings(kind, text);
  Random random(mix(mix(0, settings.seed.value_or(seed)), settings.size));
  NetworkPlan plan{.label = fmt::format("{}:{}", kind, text),
                   .size = settings.size,
                   .links = random_links(kind, settings, random)};
  if (!settings.seed) {
    plan.drawn_from = plan.label;
    plan.label += fmt::format("+seed={}", seed);
  }
  return plan;
}

void shuffle_ids(NetworkPlan& plan, std::uint64_t seed) {
  if (plan.ids.empty()) {
    plan.ids.resize(plan.size);
    std::iota(plan.ids.begin(), plan.ids.end(), 0);
  }
  stream_for(plan, seed, 'i').shuffle(plan.ids);
}

void draw_root(NetworkPlan& plan, std::uint64_t seed) {
  plan.root = stream_for(plan, seed, 'r').below(plan.size);
}

}  // namespace settle
