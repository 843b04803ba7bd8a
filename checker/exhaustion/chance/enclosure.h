// Expected times and probabilities, as guaranteed enclosures.
#pragma once

#include <numeric>

#include "checker/exhaustion/chance/chance_rules.h"
#include "checker/exhaustion/chance/numbers.h"
#include "checker/exhaustion/space/space.h"
#include "specs/report.h"

namespace settle::engine {

// One number from the values at the starts: their least, their greatest, or their mean.
struct StartValues {
  struct Start {
    Node node = 0;
    Count weight;  // how many configurations it stands for
  };

  // For a mean, each waiting start is added with its node in the space, in ascending order.
  void add_weight(const Space& space, Node node) {
    if (space.has_wide_weights()) {
      wide_weights.emplace_back(space.wide_weight(node).digits());
    } else {
      weights.push_back(space.weight(node));
    }
  }

  // `value_of` gives the value of a waiting start. For a mean, the node is that of the greatest.
  template <class Number, class ValueOf>
  std::pair<Number, Node> combine(const ValueOf& value_of) const {
    std::optional<std::pair<Number, Node>> best;
    const auto add = [&](const Number& value, Node start) {
      if (!best || (extreme == Optimum::least ? value < best->first : value > best->first))
        best = {value, start};
    };
    // Doubles cannot hold every weight, so only the usual ones are summed in them.
    using Large = std::conditional_t<is_exact<Number>, Exact, Wide>;
    Number sum = 0;
    Large wide_sum = 0;
    std::size_t next = 0;
    waiting.for_each([&](Node start) {
      const Number value = value_of(start);
      add(value, start);
      if (next < weights.size()) sum += value * static_cast<Number>(weights[next++]);
      if (!is_finite(value)) sum = value;
      if (next < wide_weights.size() && is_finite(value))
        wide_sum += Large(value) * Large(wide_weights[next++]);
    });
    if (best) best->second = name_of(best->second);
    if (at_zero) add(0, at_zero->node);
    if (at_one) add(1, at_one->node);
    if (extreme) return *best;
    if (!is_finite(sum)) return {sum, best->second};
    const Large ones(weight_of(at_one));
    const Large mean = (Large(sum) + wide_sum + ones) / Large(all_weights());
    best->first = static_cast<Number>(mean);
    if (is_double<Number> && mean > 0 && best->first == 0)
      best->first = std::numeric_limits<double>::denorm_min();
    return *best;
  }

  static Whole weight_of(const std::optional<Start>& start) {
    return start ? Whole(start->weight.digits()) : 0;
  }
  Whole all_weights() const {
    const Whole usual = std::reduce(weights.begin(), weights.end());
    return std::accumulate(wide_weights.begin(), wide_weights.end(), usual) + weight_of(at_zero) +
           weight_of(at_one);
  }

  // How many roundings `combine` adds to a value.
  std::size_t roundings() const { return extreme ? 0 : weights.size() + wide_weights.size() + 8; }

  std::optional<Optimum> extreme;        // empty for the mean
  NodeSet waiting;                       // the starts in the process, as nodes of its graph
  CountedVector<std::uint64_t> weights;  // for a mean: of those, in ascending order
  std::function<Node(Node)> name_of = std::identity();  // what the result calls such a start
  // The starts outside the process, whose value is known.
  std::optional<Start> at_zero;
  std::optional<Start> at_one;
  bool encloses_each = false;       // the precision applies to each waiting start, too
  std::vector<Whole> wide_weights;  // in place of `weights`, if the space has such
};

struct Enclosure {
  Amount amount;
  Node attained_at = 0;  // unless it is a mean: a start whose own value is in the enclosure too
  // Why it is wider than was asked for. It then holds what was proved until that point.
  std::optional<Unfinished> stopped;
  CountedVector<Amount> of_each;  // waiting start, in ascending order, if that was asked for
};

// The expected total reward until the nodes are left, under the daemon that seeks `optimum`. Every
// strategy must leave them with probability 1. For the least time it is enough that some strategy
// does so from each. `precision` is the relative width of the enclosure.
//
// It solves the process in doubles and proves an enclosure around that solution. If doubles are too
// coarse, it does the same in wide floats. Where exact fractions are cheap, it gives the fraction.
Enclosure enclose_value(const Graph& graph, const NodeSet& nodes, const ChanceRules& rules,
                        Optimum optimum, const StartValues& starts, double precision,
                        Context& context);

// The probability of entering the goal within so many steps.
Enclosure enclose_within(const Graph& graph, const NodeSet& nodes, const ChanceRules& rules,
                         Optimum optimum, const StartValues& starts, std::int64_t steps,
                         double precision, Context& context);

}  // namespace settle::engine
