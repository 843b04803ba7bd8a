// Expected times and probabilities, as guaranteed enclosures.
#pragma once

#include "checker/exhaustion/chance/chance_rules.h"
#include "specs/report.h"

namespace settle::engine {

// One number from the values at the starts: their least, their greatest, or their mean.
struct StartValues {
  struct Start {
    Node node = 0;
    std::uint64_t weight = 0;  // how many configurations it stands for
  };

  // `value_of` gives the value of a waiting start. For a mean, the node is that of the greatest.
  template <class Number, class ValueOf>
  std::pair<Number, Node> combine(const ValueOf& value_of) const {
    std::optional<std::pair<Number, Node>> best;
    Number sum = 0;
    std::uint64_t all_weights = 0;
    const auto add = [&](const Number& value, const Start& start) {
      if (!best || (extreme == Optimum::least ? value < best->first : value > best->first))
        best = {value, start.node};
      if (!extreme) sum += value * static_cast<Number>(start.weight);
      all_weights += start.weight;
    };
    auto weight = weights.begin();
    waiting.for_each([&](Node node) { add(value_of(node), {node, extreme ? 0 : *weight++}); });
    if (best) best->second = name_of(best->second);
    if (at_zero) add(0, *at_zero);
    if (at_one) add(1, *at_one);
    if (!extreme) best->first = sum / static_cast<Number>(all_weights);
    return *best;
  }

  // How many roundings `combine` adds to a value.
  std::size_t roundings() const { return extreme ? 0 : weights.size() + 8; }

  std::optional<Optimum> extreme;        // empty for the mean
  NodeSet waiting;                       // the starts in the process, as nodes of its graph
  CountedVector<std::uint64_t> weights;  // for a mean: of those, in ascending order
  std::function<Node(Node)> name_of = std::identity();  // what the result calls such a start
  // The starts outside the process, whose value is known.
  std::optional<Start> at_zero;
  std::optional<Start> at_one;
  bool encloses_each = false;  // the precision applies to each waiting start, too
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
