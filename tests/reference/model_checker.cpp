#include "tests/reference/model_checker.h"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "core/semantics/bound.h"
#include "core/semantics/scope.h"
#include "tests/reference/model_chance.h"
#include "tests/reference/state_graph.h"

namespace settle::reference {
namespace {

struct Edge {
  int from = 0;
  int to = 0;
  const Transition* step = nullptr;
};
using Edges = std::vector<Edge>;
using States = std::set<int>;

States reached_along(const Edges& edges, States from) {
  std::multimap<int, int> successors;
  for (const Edge& edge : edges) successors.emplace(edge.from, edge.to);
  for (std::vector<int> open(from.begin(), from.end()); !open.empty();) {
    auto [next, end] = successors.equal_range(open.back());
    for (open.pop_back(); next != end; ++next) {
      if (from.insert(next->second).second) open.push_back(next->second);
    }
  }
  return from;
}

Edges edges_with(Edges edges, const std::function<bool(const Edge&)>& test) {
  std::erase_if(edges, std::not_fn(test));
  return edges;
}

// The edges inside each strongly connected component that has any.
std::vector<Edges> cycles_of(const Edges& edges) {
  Graph graph;
  for (const Edge& edge : edges) {
    graph.nodes.resize(std::max({graph.size(), edge.from + 1, edge.to + 1}));
    graph.nodes[edge.from].arcs.push_back(
        {.outcomes = {{edge.to, 1}}, .cost = static_cast<int>(&edge - edges.data())});
  }
  std::vector<Edges> found;
  for (const Component& component : end_components(graph, Nodes(graph.size(), true))) {
    Edges& inside = found.emplace_back();
    for (const auto& [node, arc] : component.arcs) inside.push_back(edges[arc->cost]);
  }
  return found;
}

int programs_moving(const Edge& edge) {
  return static_cast<int>(std::ranges::count(edge.step->activities, true, &Activity::of_program));
}

class ModelChecker {
 public:
  ModelChecker(const ModelSystem& system, std::size_t max_arcs)
      : system_(system), max_arcs_(max_arcs) {
    for (const SystemState& start : system.starts()) starts_.insert(number_of(start));
    for (int from = 0; from < std::ssize(states_); ++from) {
      if (states_.size() > max_arcs / 4) throw TooLarge();
      enabled_.push_back(system.enabled(*states_[from]));
      for (const Transition& step : steps_.emplace_back(system.transitions(*states_[from])))
        edges_.push_back({from, number_of(step.after), &step});
      if (edges_.size() > max_arcs) throw TooLarge();
    }
  }

  Report run() const {
    std::set<SystemState> configurations;
    for (SystemState state : numbers_ | std::views::keys) {
      state.counters.clear();
      configurations.insert(std::move(state));
    }
    Report report{.configurations = configurations.size()};
    for (const Claim& claim : system_.protocol().claims) {
      const bool holds = std::ranges::all_of(
          cases_of(system_.layout(), claim.scope),
          [&](const std::vector<Value>& frame) { return is_true(claim, frame); });
      report.claims.push_back({.verdict = holds ? Verdict::holds : Verdict::fails});
    }
    for (const Measure& measure : system_.protocol().measures)
      report.measures.push_back({.amount = amount_of(measure)});
    return report;
  }

 private:
  // The truth of a condition in a state and the step that follows it, which is null at an end.
  using Test = std::function<bool(int state, const Transition* step)>;

  int number_of(const SystemState& state) {
    const auto [entry, is_new] = numbers_.try_emplace(state, static_cast<int>(states_.size()));
    if (is_new) states_.push_back(&entry->first);
    return entry->second;
  }

  Test test_of(const ExprPtr& condition, const std::vector<Value>& frame = {}) const {
    return [this, condition, frame](int state, const Transition* step) {
      const Transition rest{.after = step == nullptr ? *states_[state] : SystemState()};
      return system_.holds(*condition, *states_[state], frame, step != nullptr ? step : &rest);
    };
  }

  States states_with(const Test& test) const {
    States found;
    for (int state = 0; state < std::ssize(states_); ++state) {
      if (test(state, nullptr)) found.insert(state);
    }
    return found;
  }

  // Whether a fair execution can keep to some of these strongly connected edges, with a wanted one
  // among them.
  bool has_fair_part(const Edges& cycle, const std::function<bool(const Edge&)>& is_wanted) const {
    if (std::ranges::none_of(cycle, is_wanted)) return false;
    const Fairness fairness = system_.daemon().fairness;
    States inside;
    Claimants neglected;
    for (const Edge& edge : cycle) inside.insert(edge.from);
    if (fairness == Fairness::global)
      return std::ranges::count_if(edges_, [&](const Edge& edge) {
               return inside.contains(edge.from);
             }) == std::ssize(cycle);
    const auto has_fair_part_with = [&](const std::function<bool(const Edge&)>& is_kept) {
      return std::ranges::any_of(cycles_of(edges_with(cycle, is_kept)),
                                 [&](const Edges& part) { return has_fair_part(part, is_wanted); });
    };
    std::set<int> only_losing;
    for (const Edge& edge : cycle)
      only_losing.insert(edge.step->losing.begin(), edge.step->losing.end());
    for (const Edge& edge : cycle)
      std::erase_if(only_losing, [&](int cell) { return edge.step->delivering.contains(cell); });
    if (!only_losing.empty())
      return has_fair_part_with(
          [&](const Edge& edge) { return !edge.step->losing.contains(*only_losing.begin()); });
    for (const int state : inside) neglected.insert(enabled_[state].begin(), enabled_[state].end());
    for (const Edge& edge : cycle)
      std::erase_if(neglected, [&](const Claimant& c) { return edge.step->served.contains(c); });
    for (const Claimant& claimant : neglected) {
      const auto enables = [&](int state) { return enabled_[state].contains(claimant); };
      const bool by_daemon = claimant.of_the_daemon;
      if (by_daemon && fairness == Fairness::strong)
        return has_fair_part_with([&](const Edge& edge) { return !enables(edge.from); });
      if (by_daemon && fairness == Fairness::unfair && std::ranges::any_of(cycle, programs_moving))
        continue;
      if (std::ranges::all_of(inside, enables)) return false;
    }
    return true;
  }

  // Whether an execution from there has `wanted` again and again, or at its end, along these edges.
  bool can_recur(const Edges& allowed, const States& from, const Test& wanted) const {
    const States reached = reached_along(allowed, from);
    if (std::ranges::any_of(
            reached, [&](int state) { return enabled_[state].empty() && wanted(state, nullptr); }))
      return true;
    return std::ranges::any_of(
        cycles_of(
            edges_with(allowed, [&](const Edge& edge) { return reached.contains(edge.from); })),
        [&](const Edges& cycle) {
          return has_fair_part(cycle,
                               [&](const Edge& edge) { return wanted(edge.from, edge.step); });
        });
  }

  Edges edges_without(const Test& target) const {
    return edges_with(edges_, [&](const Edge& edge) { return !target(edge.from, edge.step); });
  }

  bool can_miss(const States& from, const Test& target) const {
    return can_recur(edges_without(target), from, std::not_fn(target));
  }

  bool is_true(const Claim& claim, const std::vector<Value>& frame) const {
    const Test p = test_of(claim.p, frame);
    const Test q = test_of(claim.q, frame);
    switch (claim.form) {
      case Form::always:
        return states_with(std::not_fn(p)).empty();
      case Form::closed:
        return std::ranges::all_of(edges_, [&](const Edge& edge) {
          return !p(edge.from, nullptr) || p(edge.to, nullptr);
        });
      case Form::every_step:
        return edges_without(p).empty();
      case Form::eventually:
        return claim.within ? is_in_time(claim, frame) : !can_miss(starts_, q);
      case Form::always_eventually:
        return !can_miss(reached_along(edges_, starts_), q);
      case Form::leadsto:
        return !can_miss(states_with(p), q);
      default:
        return !can_recur(edges_, starts_, std::not_fn(q));
    }
  }

  bool is_in_time(const Claim& claim, const std::vector<Value>& frame) const {
    if (starts_.empty()) return true;
    const Amount time = worst_case(test_of(claim.q, frame), claim.unit);
    if (time.kind == Amount::Kind::unknown) throw TooLarge();
    return time.kind == Amount::Kind::exact &&
           time.value <= bound_of(system_.layout(), *claim.within, frame);
  }

  // The longest path in the product with what the round waits for.
  Amount worst_case(const Test& target, Unit unit) const {
    if (can_miss(starts_, target)) return {Amount::Kind::unbounded};
    std::multimap<int, Edge> waiting;
    for (const Edge& edge : edges_without(target)) waiting.emplace(edge.from, edge);
    std::vector<std::pair<int, Claimants>> places;
    std::map<std::pair<int, Claimants>, int> numbers;
    const auto place_of = [&](int state, const Claimants& pending) {
      if (numbers.try_emplace({state, pending}, static_cast<int>(places.size())).second)
        places.emplace_back(state, pending);
      return numbers.at({state, pending});
    };
    for (const int start : starts_) place_of(start, {});
    Edges timed;
    for (int place = 0; place < std::ssize(places); ++place) {
      for (auto [next, end] = waiting.equal_range(places[place].first); next != end; ++next) {
        const Edge& edge = next->second;
        Claimants pending =
            places[place].second.empty() ? enabled_[edge.from] : places[place].second;
        std::erase_if(pending, [&](const Claimant& c) {
          return unit != Unit::rounds || edge.step->served.contains(c) ||
                 !enabled_[edge.to].contains(c);
        });
        timed.push_back({place, place_of(edge.to, pending), edge.step});
      }
      if (timed.size() > 4 * max_arcs_) return {};
    }
    const auto cost = [&](const Edge& edge) {
      if (unit == Unit::rounds) return places[edge.from].second.empty() ? 1 : 0;
      return unit == Unit::moves ? programs_moving(edge) : std::min(programs_moving(edge), 1);
    };
    return costliest_path(timed, places.size(), cost);
  }

  // From anywhere, along edges between so many places.
  static Amount costliest_path(const Edges& edges, std::size_t places,
                               const std::function<int(const Edge&)>& cost) {
    for (const Edges& cycle : cycles_of(edges)) {
      if (std::ranges::any_of(cycle, cost)) return {Amount::Kind::unbounded};
    }
    std::vector<std::int64_t> time(places);
    for (bool grew = true; std::exchange(grew, false);) {
      for (const Edge& edge : edges) {
        if (time[edge.from] + cost(edge) <= time[edge.to]) continue;
        time[edge.to] = time[edge.from] + cost(edge);
        grew = true;
      }
    }
    return {Amount::Kind::exact, std::ranges::max(time)};
  }

  // The steps that executions take before they come to the target.
  Edges edges_before(const ExprPtr& target) const {
    const Edges early = edges_without(test_of(target));
    const States reached = reached_along(early, starts_);
    return edges_with(early, [&](const Edge& edge) { return reached.contains(edge.from); });
  }

  int farthest_mover(int state, const Transition* step) const {
    int farthest = 0;
    for (const Activity& activity : step != nullptr ? step->activities : std::vector<Activity>()) {
      int distance = Network::max_size;
      for (const Process faulty : states_[state]->faulty)
        distance =
            std::min(distance, system_.layout().network().distance(activity.process, faulty));
      if (activity.of_program) farthest = std::max(farthest, distance);
    }
    return farthest;
  }

  Amount amount_of(const Measure& measure) const {
    if (starts_.empty()) return {};
    if (measure.kind == MeasureKind::worst_case)
      return worst_case(test_of(measure.target), measure.unit);
    if (measure.kind == MeasureKind::messages) {
      return costliest_path(edges_before(measure.target), states_.size(),
                            [](const Edge& edge) { return edge.step->messages; });
    }
    if (measure.kind == MeasureKind::probability || measure.kind == MeasureKind::expected) {
      UniformChain chain{.starts = starts_, .targets = states_with(test_of(measure.target))};
      chain.steps.resize(states_.size());
      for (const Edge& edge : edges_) chain.steps[edge.from].emplace_back(edge.step, edge.to);
      return under_the_uniform_scheduler(system_, chain, measure);
    }
    int radius = 0;
    if (measure.kind == MeasureKind::lasting_radius) {
      const auto goes_farther = [&](int state, const Transition* step) {
        return farthest_mover(state, step) > radius;
      };
      while (can_recur(edges_, starts_, goes_farther)) ++radius;
    } else if (measure.kind == MeasureKind::radius) {
      for (const Edge& edge : edges_before(system_.protocol().legitimate))
        radius = std::max(radius, farthest_mover(edge.from, edge.step));
    } else {
      return {};
    }
    return {Amount::Kind::exact, radius};
  }

  const ModelSystem& system_;
  std::size_t max_arcs_;
  std::map<SystemState, int> numbers_;
  std::vector<const SystemState*> states_;
  std::vector<Claimants> enabled_;
  std::vector<std::vector<Transition>> steps_;
  Edges edges_;
  States starts_;
};

}  // namespace

Report check(const ModelSystem& system, std::size_t max_arcs) {
  return ModelChecker(system, max_arcs).run();
}

}  // namespace settle::reference
