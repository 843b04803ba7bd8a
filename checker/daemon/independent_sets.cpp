#include "checker/daemon/independent_sets.h"

#include <bit>
#include <cstdint>
#include <unordered_map>

#include "core/base/supervision.h"

namespace settle {
namespace {

constexpr std::size_t most_counted = 24;  // the sets of a component of this size are counted
constexpr int most_sweeps = 512;          // the farthest that coupling goes into the past

using Neighbors = std::vector<std::vector<int>>;

class SetCounter {
 public:
  // `places` gives the position of each node in its component.
  SetCounter(const Neighbors& graph, const std::vector<int>& component,
             const std::vector<int>& places) {
    for (const int node : component) {
      std::uint32_t& mask = closed_.emplace_back(1U << places[node]);
      for (const int other : graph[node]) mask |= 1U << places[other];
    }
  }

  std::uint32_t draw(Random& random) {
    std::uint32_t chosen = 0;
    std::uint32_t open = (1U << closed_.size()) - 1;
    for (std::uint32_t position = random.below(count(open)); open != 0;) {
      const int first = std::countr_zero(open);
      const std::uint32_t without = count(open & (open - 1));
      if (position < without) {
        open &= open - 1;
      } else {
        position -= without;
        chosen |= 1U << first;
        open &= ~closed_[first];
      }
    }
    return chosen;
  }

 private:
  std::uint32_t count(std::uint32_t open) {
    if ((open & (open - 1)) == 0) return open == 0 ? 1 : 2;
    if (const auto known = counts_.find(open); known != counts_.end()) return known->second;
    const std::uint32_t sets =
        count(open & (open - 1)) + count(open & ~closed_[std::countr_zero(open)]);
    return counts_[open] = sets;
  }

  std::vector<std::uint32_t> closed_;  // each node with its neighbours
  std::unordered_map<std::uint32_t, std::uint32_t> counts_;
};

enum class Membership : char { out, in, unknown };

// Glauber dynamics from `sweeps` sweeps in the past. The coins of each past sweep stay the same.
// Says whether no node is unknown at the end.
bool run_chain(const Neighbors& graph, const std::vector<int>& component, std::uint64_t seed,
               int sweeps, Membership start, std::vector<Membership>& states) {
  for (const int node : component) states[node] = start;
  for (int sweep = sweeps; sweep > 0; --sweep) {
    Supervision::tick(component.size());
    Random coins(mix(seed, sweep));
    for (const int node : component) {
      Membership next = coins.chance(0.5) ? Membership::in : Membership::out;
      for (auto other = graph[node].begin(); next != Membership::out && other != graph[node].end();
           ++other) {
        if (states[*other] == Membership::in) next = Membership::out;
        if (states[*other] == Membership::unknown) next = Membership::unknown;
      }
      states[node] = next;
    }
  }
  return std::ranges::none_of(component,
                              [&](int node) { return states[node] == Membership::unknown; });
}

}  // namespace

IndependentSet draw_independent_set(const Neighbors& graph, Random& random) {
  IndependentSet set;
  std::vector<int> places(graph.size(), -1);
  std::vector<Membership> states(graph.size());
  std::vector<int> component;
  for (int first = 0; first < std::ssize(graph); ++first) {
    if (places[first] >= 0) continue;
    component = {first};
    places[first] = 0;
    for (std::size_t head = 0; head < component.size(); ++head) {
      for (const int other : graph[component[head]]) {
        if (places[other] >= 0) continue;
        places[other] = static_cast<int>(component.size());
        component.push_back(other);
      }
    }
    if (component.size() <= most_counted) {
      for (std::uint32_t bits = SetCounter(graph, component, places).draw(random); bits != 0;
           bits &= bits - 1)
        set.nodes.push_back(component[std::countr_zero(bits)]);
      continue;
    }
    const std::uint64_t seed = random.next();
    for (int sweeps = 8; !run_chain(graph, component, seed, sweeps, Membership::unknown, states);
         sweeps *= 2) {
      if (sweeps < most_sweeps) continue;
      set.is_uniform = false;
      run_chain(graph, component, seed, sweeps, Membership::out, states);
      break;
    }
    for (const int node : component) {
      if (states[node] == Membership::in) set.nodes.push_back(node);
    }
  }
  return set;
}

}  // namespace settle
