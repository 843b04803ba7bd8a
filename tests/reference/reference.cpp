#include "tests/reference/reference.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "core/semantics/bound.h"
#include "core/semantics/evaluate.h"
#include "tests/reference/quantities.h"

namespace settle::reference {
namespace {

using Configurations = std::set<Configuration>;
using Frame = std::vector<Value>;
using Time = std::optional<std::int64_t>;  // nothing for unbounded

Amount amount_of(const Time& time) {
  return time ? Amount{Amount::Kind::exact, *time} : Amount{Amount::Kind::unbounded};
}

Amount amount_of(const std::optional<double>& x) {
  return x ? Amount{Amount::Kind::enclosure, 0, *x, *x} : Amount{Amount::Kind::unbounded};
}

template <class T>
std::optional<T> worse(const std::optional<T>& a, const std::optional<T>& b) {
  return a && b ? std::optional(std::max(*a, *b)) : std::nullopt;
}

Configurations configurations_of(const Graph& graph, const Nodes& nodes) {
  Configurations result;
  for (int node = 0; node < graph.size(); ++node) {
    if (nodes[node]) result.insert(*graph.nodes[node].configuration);
  }
  return result;
}

Nodes all_of(const Graph& graph) { return Nodes(graph.size(), true); }

std::vector<Configuration> product_of(const Instance& instance, std::size_t max_arcs) {
  std::vector<Configuration> product{{}};
  for (const Cell& cell : instance.cells()) {
    const std::int64_t digits = cell.domain.size() > wide_type ? 2 : cell.domain.size();
    if (std::cmp_greater(digits, max_arcs / product.size())) throw TooLarge();
    for (const Configuration& prefix : std::exchange(product, {})) {
      for (std::int64_t digit = 0; digit < digits; ++digit) {
        product.emplace_back(prefix).push_back(cell.domain.value(digit));
      }
    }
  }
  return product;
}

class Checker {
 public:
  Checker(const Instance& instance, const Daemon& daemon, std::size_t max_arcs, Averaging averaging,
          const std::vector<Configuration>& candidates)
      : instance_(instance),
        protocol_(instance.protocol()),
        daemon_(daemon),
        averaging_(averaging),
        explorer_(instance, daemon, max_arcs),
        uniform_explorer_(instance, daemon, max_arcs, true) {
    initial_ = with(protocol_.initial, {candidates.begin(), candidates.end()});
    if (initial_.empty()) throw Error("no configuration is initial");
    const Graph& graph = explorer_.explore(initial_, /*with_environment=*/true);
    reachable_ = configurations_of(graph, all_of(graph));
  }

  Answers answers() {
    Answers result;
    result.configurations = reachable_.size();
    if (protocol_.legitimate) result.legitimate = with(protocol_.legitimate, reachable_).size();
    for (const Claim& claim : protocol_.claims) {
      result.claims.push_back(answer(claim, result.shortest.emplace_back()));
    }
    for (const Measure& measure : protocol_.measures) {
      result.measures.push_back({.amount = answer(measure)});
      if (measure.kind != MeasureKind::worst_case) continue;
      if (const std::optional<StartCensus> found = census(measure))
        result.censuses.push_back(*found);
    }
    return result;
  }

 private:
  ClaimResult answer(const Claim& claim, std::optional<int>& shortest) {
    ClaimResult result;
    bool holds = true;
    Configurations counted;
    Time worst = 0;
    Certainty least_certainty = Certainty::certain;
    const bool liveness = claim.q && claim.form != Form::unless && claim.form != Form::possibly;
    for (const Frame& frame : bindings(claim.scope)) {
      frame_ = frame;
      const Graph& graph = graph_of(claim.scope);
      if (claim.within) {
        const Time time = worst_time(graph, waiting(graph, claim), where(graph, *claim.q),
                                     claim.unit, claim.scope.almost_surely);
        holds = holds && time && *time <= bound_of(instance_, *claim.within, frame_);
        worst = worse(worst, time);
      } else if (liveness) {
        const Certainty sure = certainty(graph, claim);
        const auto needed = claim.scope.almost_surely ? Certainty::almost_sure : Certainty::certain;
        holds = holds && sure >= needed;
        least_certainty = std::min(least_certainty, sure);
      } else {
        const Nodes deciding = deciding_nodes(graph, claim);
        holds = holds && any(deciding) == (claim.form == Form::witness);
        counted.merge(configurations_of(graph, deciding));
        shorten(shortest, graph, deciding, claim);
      }
    }
    result.verdict = holds ? Verdict::holds : Verdict::fails;
    if (claim.form == Form::always || claim.form == Form::witness) result.count = counted.size();
    if (claim.within) result.worst_case = amount_of(worst);
    if (liveness && !claim.within && has_coins(protocol_)) result.certainty = least_certainty;
    return result;
  }

  Amount answer(const Measure& measure) {
    if (measure.given) return conditional(measure);
    if (measure.kind == MeasureKind::expected || measure.kind == MeasureKind::probability)
      return by_chance(measure);
    if (measure.kind == MeasureKind::value) return extreme_value(measure);
    const bool counts = measure.kind == MeasureKind::counted_moves;
    Time time = measure.kind == MeasureKind::worst_case || counts ? 0 : 1;
    for (const Frame& frame : bindings(measure.scope)) {
      frame_ = frame;
      const Graph& graph = graph_of(measure.scope);
      if (measure.kind == MeasureKind::worst_case) {
        time = worse(time, worst_time(graph, graph.starts, where(graph, *measure.target),
                                      measure.unit, measure.scope.almost_surely));
      } else if (counts) {
        time = worse(time, counted_moves(graph, measure));
      } else {
        time = worse(time, rounds_to_ensure(graph, measure));
      }
    }
    return amount_of(time);
  }

  Amount extreme_value(const Measure& measure) {
    std::set<std::int64_t> values;
    for (const Frame& frame : bindings(measure.scope)) {
      frame_ = frame;
      const Graph& graph = graph_of(measure.scope);
      for (const Configuration& here : configurations_of(graph, where(graph, *measure.target))) {
        const Value value = evaluate(instance_, daemon_, *measure.value, here, frame_);
        if (value.is_none()) throw Error("the value is none", measure.value->span);
        values.insert(value.number());
      }
    }
    if (values.empty()) return {Amount::Kind::none};
    return amount_of(Time(measure.optimum == Optimum::least ? *values.begin() : *values.rbegin()));
  }

  Time counted_moves(const Graph& graph, const Measure& measure) const {
    Graph priced = without_coins(graph);
    const Nodes target = where(graph, *measure.target);
    for (int node = 0; node < graph.size(); ++node) {
      for (Arc& arc : priced.nodes[node].arcs) {
        arc.cost = static_cast<int>(
            evaluate_step(instance_, daemon_, *measure.value, *graph.nodes[node].configuration,
                          *arc.step, *graph.nodes[arc.outcomes[0].first].configuration, frame_)
                .number());
      }
      if (target[node]) priced.nodes[node].arcs.clear();
    }
    return longest_path(priced, all_of(priced));
  }

  // Each start is searched by itself, so it is done only where they are few.
  std::optional<StartCensus> census(const Measure& measure) {
    constexpr std::size_t most_searches = 24;
    std::size_t searches = 0;
    std::map<Configuration, Time> worst;
    for (const Frame& frame : bindings(measure.scope)) {
      frame_ = frame;
      const Graph& graph = graph_of(measure.scope);
      searches += std::ranges::count(graph.starts, true);
      if (searches > most_searches) return std::nullopt;
      const Nodes target = where(graph, *measure.target);
      for (int start = 0; start < graph.size(); ++start) {
        if (!graph.starts[start]) continue;
        Time& time = worst.try_emplace(*graph.nodes[start].configuration, 0).first->second;
        time = worse(time, worst_time(graph, graph.where([&](int node) { return node == start; }),
                                      target, measure.unit, measure.scope.almost_surely));
      }
    }
    StartCensus result{.measure = static_cast<int>(&measure - protocol_.measures.data())};
    for (const auto& [start, time] : worst) {
      if (time && *time >= std::ssize(result.histogram)) result.histogram.resize(*time + 1);
      ++(time ? result.histogram[*time] : result.unbounded);
    }
    return result;
  }

  // Of the values from the starts, and of the cases.
  bool takes_the_least(const Measure& measure) const {
    const OverStarts over = averaging_.starts;
    if (measure.kind == MeasureKind::expected) return over == OverStarts::shortest;
    return over == OverStarts::longest ||
           (over != OverStarts::shortest && measure.optimum == Optimum::least);
  }

  // The chance of both events is the sum of their chances, less that of either. There is no answer
  // if the daemon has a choice anywhere.
  Amount conditional(const Measure& measure) {
    const auto has_a_choice = [](const Node& node) {
      return node.arcs.size() > 1 || (node.arcs.size() == 1 && node.enabled->empty());
    };
    bool is_by_chance = true;
    Values quotients;
    for (const Frame& frame : bindings(measure.scope)) {
      frame_ = frame;
      const Graph& graph = graph_of(measure.scope, averaging_.uniform_scheduler);
      const Nodes p = where(graph, *measure.target);
      const Nodes q = where(graph, *measure.given);
      is_by_chance = is_by_chance && (averaging_.uniform_scheduler ||
                                      std::ranges::none_of(graph.nodes, has_a_choice));
      const auto chance_of = [&](const Nodes& target) {
        return probabilities(graph, target, std::nullopt, Chooser::uniform, daemon_.fairness);
      };
      const Values of_p = chance_of(p), of_q = chance_of(q), of_either = chance_of(!((!p) & (!q)));
      double part = 0, whole = 0;
      const auto divide = [&] {
        if (whole > 0 && whole < 0.01) throw TooLarge();  // the difference would lose its digits
        if (whole > 0) quotients.push_back(std::clamp(part / whole, 0.0, 1.0));
        part = whole = 0;
      };
      for (int start = 0; start < graph.size(); ++start) {
        if (!graph.starts[start]) continue;
        part += of_p[start] + of_q[start] - of_either[start];
        whole += of_q[start];
        if (averaging_.starts != OverStarts::average) divide();
      }
      divide();
    }
    if (!is_by_chance) return {};
    if (quotients.empty()) return {Amount::Kind::none};
    return amount_of(std::optional(takes_the_least(measure) ? std::ranges::min(quotients)
                                                            : std::ranges::max(quotients)));
  }

  Amount by_chance(const Measure& measure) {
    const bool is_time = measure.kind == MeasureKind::expected;
    const OverStarts over = averaging_.starts;
    const bool least = takes_the_least(measure);
    Values all;
    for (const Frame& frame : bindings(measure.scope)) {
      frame_ = frame;
      Values values = at_starts(measure).value_or(Values{std::numeric_limits<double>::infinity()});
      if (over == OverStarts::average && !values.empty())
        values = {std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())};
      all.insert(all.end(), values.begin(), values.end());
    }
    if (all.empty() && is_time && least) return {Amount::Kind::none};
    if (all.empty()) all = {least ? 1.0 : 0.0};
    const double value = least ? std::ranges::min(all) : std::ranges::max(all);
    return amount_of(std::isinf(value) ? std::nullopt : std::optional(value));
  }

  // The starts from which the expected time is finite.
  Nodes finite_starts(const Graph& graph, const Measure& measure, Chooser chooser) const {
    const Nodes stops = where(graph, *measure.target);
    const Graph timed = explorer_.timed(graph, measure.unit, graph.starts, stops);
    const Nodes endless = endless_nodes(timed, where(timed, *measure.target), chooser);
    Nodes finite = graph.starts;
    for (int node = 0, place = 0; node < graph.size(); ++node) {
      if (graph.starts[node]) finite[node] = !endless[place++];
    }
    if (chooser != Chooser::greatest) return finite;
    Graph waiting = graph;
    for (int node = 0; node < graph.size(); ++node) {
      if (stops[node]) waiting.nodes[node].arcs.clear();
    }
    return finite & !leading_to(waiting, final_nodes(graph, !stops, daemon_.fairness));
  }

  // An expectation or a probability from each start, or nothing if one is infinite. For the
  // shortest time, the infinite ones are left out unless all are.
  std::optional<Values> at_starts(const Measure& measure) {
    const Graph& graph = graph_of(measure.scope, averaging_.uniform_scheduler);
    const Chooser chooser = averaging_.uniform_scheduler        ? Chooser::uniform
                            : measure.optimum == Optimum::least ? Chooser::least
                                                                : Chooser::greatest;
    const Nodes stops = where(graph, *measure.target);
    Nodes starts = graph.starts;
    if (measure.kind == MeasureKind::expected && averaging_.starts == OverStarts::shortest &&
        any(starts)) {
      starts = finite_starts(graph, measure, chooser);
      if (!any(starts)) return std::nullopt;
    }
    if (measure.kind == MeasureKind::expected && chooser == Chooser::greatest &&
        can_miss(graph, starts, stops)) {
      return std::nullopt;
    }
    const Graph timed = explorer_.timed(graph, measure.unit, starts, stops);
    const Nodes target = where(timed, *measure.target);
    const Time horizon =
        measure.horizon ? Time(bound_of(instance_, *measure.horizon, frame_)) : std::nullopt;
    std::optional<Values> values =
        measure.kind == MeasureKind::expected
            ? expected_costs(timed, target, chooser)
            : probabilities(timed, target, horizon, chooser, daemon_.fairness);
    if (values) values->resize(std::ranges::count(timed.starts, true));  // they come first
    return values;
  }

  // The nodes that are a witness, that break the claim, or from which a step does.
  Nodes deciding_nodes(const Graph& graph, const Claim& claim) {
    if (claim.form == Form::possibly) return !leading_to(graph, where(graph, *claim.q));
    if (claim.form == Form::every_step) {
      return with_step(graph, [&](int node, const Arc& arc, int next) {
        return !holds_of_step(*claim.p, graph, node, arc, next);
      });
    }
    Nodes p = where(graph, *claim.p);
    if (claim.form == Form::witness) return p;
    if (claim.form == Form::always) return !p;
    const Nodes q = claim.q ? where(graph, *claim.q) : Nodes(graph.size());
    return with_step(graph, [&](int node, const Arc& /*arc*/, int next) {
      return p[node] && !q[node] && !p[next] && !q[next];
    });
  }

  static void shorten(std::optional<int>& shortest, const Graph& graph, const Nodes& deciding,
                      const Claim& claim) {
    const bool by_step =
        claim.form == Form::closed || claim.form == Form::unless || claim.form == Form::every_step;
    const std::vector<int> distance = distances(graph, graph.starts, all_of(graph));
    for (int node = 0; node < graph.size(); ++node) {
      const int steps = distance[node] + (by_step ? 1 : 0);
      if (deciding[node]) shortest = std::min(shortest.value_or(steps), steps);
    }
  }

  // The nodes from which the claim demands its target.
  Nodes waiting(const Graph& graph, const Claim& claim) const {
    if (claim.form == Form::eventually) return graph.starts;
    return claim.form == Form::leadsto ? where(graph, *claim.p) : all_of(graph);
  }

  Certainty certainty(const Graph& graph, const Claim& claim) const {
    const Nodes target = where(graph, *claim.q);
    const bool for_good = claim.form == Form::eventually_always;
    const Nodes owing = for_good ? all_of(graph) : reachable(graph, waiting(graph, claim), !target);
    const auto misses = [&](const Graph& g) {
      return any(final_nodes(g, owing, daemon_.fairness) & !target);
    };
    if (!misses(without_coins(graph))) return Certainty::certain;
    if (!misses(graph)) return Certainty::almost_sure;
    const Nodes goal = for_good ? !leading_to(graph, !target) : target;
    return any(owing & !leading_to(graph, goal)) ? Certainty::impossible : Certainty::possible;
  }

  bool can_miss(const Graph& graph, const Nodes& from, const Nodes& target) const {
    return any(final_nodes(graph, reachable(graph, from, !target), daemon_.fairness));
  }

  Time worst_time(const Graph& graph, const Nodes& from, const Nodes& target, Unit unit,
                  bool almost_surely) const {
    if (can_miss(almost_surely ? graph : without_coins(graph), from, target)) return std::nullopt;
    const Graph timed = explorer_.timed(graph, unit, from, target);
    return longest_path(timed, all_of(timed));
  }

  Time rounds_to_ensure(const Graph& graph, const Measure& measure) const {
    const Expr& target = *measure.target;
    const bool of_steps = measure.kind == MeasureKind::rounds_to_step;
    Graph allowed = without_coins(graph);
    for (int node = 0; of_steps && node < graph.size(); ++node) {
      std::erase_if(allowed.nodes[node].arcs, [&](const Arc& arc) {
        return holds_of_step(target, graph, node, arc, arc.outcomes[0].first);
      });
    }
    const Graph timed = explorer_.timed(allowed, Unit::rounds, graph.starts, Nodes(graph.size()));
    const Nodes round_ends =
        timed.where([&](int node) { return timed.nodes[node].round.complete(); });
    const Time rounds =
        longest_path(timed, of_steps ? round_ends : round_ends & !where(timed, target));
    return rounds ? Time(*rounds + 1) : std::nullopt;
  }

  std::vector<Frame> bindings(const Scope& scope) const {
    std::vector<Frame> frames{{}};
    for (const Binder& binder : scope.forall) {
      for (const Frame& frame : std::exchange(frames, {})) {
        const Value set = evaluate_constant(instance_, *binder.set, frame);
        if (set.is_none()) throw Error("the set of a `forall` is none", binder.span);
        for (const Value& value : set.items()) frames.emplace_back(frame).push_back(value);
      }
    }
    return frames;
  }

  const Graph& graph_of(const Scope& scope, bool uniform = false) {
    const bool anywhere = scope.from || scope.without_environment;
    return (uniform ? uniform_explorer_ : explorer_)
        .explore(anywhere ? with(scope.from, reachable_) : initial_, !scope.without_environment);
  }

  bool holds(const Expr& predicate, const Configuration& configuration) const {
    return truth_of(evaluate(instance_, daemon_, predicate, configuration, frame_), predicate);
  }

  bool holds_of_step(const Expr& predicate, const Graph& graph, int node, const Arc& arc,
                     int next) const {
    return truth_of(evaluate_step(instance_, daemon_, predicate, *graph.nodes[node].configuration,
                                  *arc.step, *graph.nodes[next].configuration, frame_),
                    predicate);
  }

  // An empty predicate keeps them all.
  Configurations with(const ExprPtr& predicate, Configurations configurations) const {
    std::erase_if(configurations,
                  [&](const auto& c) { return predicate && !holds(*predicate, c); });
    return configurations;
  }

  Nodes where(const Graph& graph, const Expr& predicate) const {
    std::map<const Configuration*, bool> known;
    return graph.where([&](int node) {
      const auto [found, fresh] = known.try_emplace(graph.nodes[node].configuration);
      if (fresh) found->second = holds(predicate, *found->first);
      return found->second;
    });
  }

  // Tries every step, since any of them may be at fault.
  static Nodes with_step(const Graph& graph,
                         const std::function<bool(int, const Arc&, int)>& test) {
    return graph.where([&](int node) {
      bool found = false;
      for (const Arc& arc : graph.nodes[node].arcs) {
        for (const auto& [next, probability] : arc.outcomes) found = test(node, arc, next) || found;
      }
      return found;
    });
  }

  const Instance& instance_;
  const Protocol& protocol_;
  Daemon daemon_;
  Averaging averaging_;
  Explorer explorer_;
  Explorer uniform_explorer_;
  Configurations initial_;
  Configurations reachable_;
  Frame frame_;  // the values of the `forall` prefixes
};

}  // namespace

Answers check(const Instance& instance, const Daemon& daemon, std::size_t max_arcs,
              Averaging averaging, std::vector<Configuration> candidates) {
  if (candidates.empty()) candidates = product_of(instance, max_arcs);
  return Checker(instance, daemon, max_arcs, averaging, candidates).answers();
}

}  // namespace settle::reference
