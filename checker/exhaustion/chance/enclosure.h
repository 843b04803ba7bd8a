// Expected times and probabilities, as guaranteed enclosures.
#pragma once

#include "checker/exhaustion/chance/decision_process.h"
#include "specs/report.h"

namespace settle::engine {

// One number from the values at the starts: their least, their greatest, or their mean.
struct StartValues {
  struct Start {
    Node node = 0;
    std::uint64_t weight = 0;  // how many configurations it stands for
  };

  // `value_of` gives the value of a row. For a mean, the node is that of the greatest value.
  template <class Number, class ValueOf>
  std::pair<Number, Node> combine(const ValueOf& value_of) const {
    std::optional<std::pair<Number, Node>> best;
    Number sum = 0;
    std::uint64_t weights = 0;
    const auto add = [&](const Number& value, const Start& start) {
      if (!best || (extreme == Optimum::least ? value < best->first : value > best->first))
        best = {value, start.node};
      if (!extreme) sum += value * static_cast<Number>(start.weight);
      weights += start.weight;
    };
    for (const auto& [row, start] : in_rows) add(value_of(row), start);
    if (at_zero) add(0, *at_zero);
    if (at_one) add(1, *at_one);
    if (!extreme) best->first = sum / static_cast<Number>(weights);
    return *best;
  }

  // How many roundings `combine` adds to a value.
  std::size_t roundings() const { return extreme ? 0 : in_rows.size() + 8; }

  std::optional<Optimum> extreme;  // empty for the mean
  CountedVector<std::pair<DecisionProcess::Row, Start>> in_rows;
  // The starts outside the process, whose value is known.
  std::optional<Start> at_zero;
  std::optional<Start> at_one;
};

struct Enclosure {
  Amount amount;
  Node attained_at = 0;  // unless it is a mean: a start whose own value is in the enclosure too
  // Why it is wider than was asked for. It then holds what was proved until that point.
  std::optional<Unfinished> stopped;
};

// The expected total reward under the daemon that seeks `optimum`. Every strategy must leave the
// region with probability 1. For the least time it is enough that some strategy does so from each
// row. `precision` is the relative width of the enclosure.
//
// It solves the process in doubles and proves an enclosure around that solution. If doubles are too
// coarse, it does the same in wide floats. Where exact fractions are cheap, it gives the fraction.
Enclosure enclose_value(const DecisionProcess& process, Optimum optimum, const StartValues& starts,
                        double precision, Context& context);

// The probability of entering the goal within so many steps.
Enclosure enclose_within(const DecisionProcess& process, Optimum optimum, const StartValues& starts,
                         std::int64_t steps, double precision, Context& context);

}  // namespace settle::engine
