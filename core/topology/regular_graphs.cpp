#include "core/topology/regular_graphs.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/supervision.h"

namespace settle {
namespace {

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

  std::vector<Link> links() && { return std::move(links_); }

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
  std::vector<Link> links_;
};

std::vector<Link> paired_links(int size, int degree, Random& random) {
  // The second term matters on few nodes (McKay and Wormald).
  const double d = degree;
  const double attempts = std::exp((d * d - 1) / 4 + d * d * d / (12.0 * size));
  const bool exact = attempts * size * d / 2 <= most_exact_work;
  Pairing pairing(size, degree, random);
  pairing.pair_ends(exact ? 1 : misses_when_stuck);
  if (!exact) pairing.switch_links();
  return std::move(pairing).links();
}

}  // namespace

std::vector<Link> regular_links(int size, int degree, Random& random) {
  std::vector<Link> links;
  if (degree == 2) {
    std::vector<Process> order(size);
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    for (int i = 0; i < size; ++i) links.emplace_back(order[i], order[(i + 1) % size]);
    return links;
  }
  if (2 * degree < size) return paired_links(size, degree, random);
  std::vector<Link> missing = paired_links(size, size - 1 - degree, random);
  std::ranges::sort(missing);
  for (Process p = 0; p < size; ++p) {
    Supervision::tick(size);
    for (Process q = p + 1; q < size; ++q) {
      if (!std::ranges::binary_search(missing, Link{p, q})) links.emplace_back(p, q);
    }
  }
  return links;
}

}  // namespace settle
