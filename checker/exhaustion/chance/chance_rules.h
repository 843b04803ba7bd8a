// How the steps of a graph are read as a Markov decision process.
//
// The value of a node is the expected total reward until a given set of nodes is left. For an
// expected time the reward of a choice is the time that it takes. For a probability it is the
// chance that the choice enters the goal.
#pragma once

#include <functional>
#include <optional>

#include "checker/exhaustion/search/fair_components.h"

namespace settle::engine {

struct ChanceRules {
  // Whether an edge takes no time.
  bool is_free(Node source, MarkSet moved) const {
    return timed_sources != nullptr ? !timed_sources->test(source) : !moved.intersects(programs);
  }
  // The time that the edges [begin, end) of a node take, each times its probability. They make up
  // `choices` whole choices.
  double time_of(Node node, const Steps& steps, std::size_t begin, std::size_t end,
                 double choices) const;
  // The sum of the probabilities of those that enter the goal.
  double chance_of_goal(const Steps& steps, std::size_t begin, std::size_t end) const;
  // A bound on the relative error of a sum over a choice with so many edges.
  double rounding(std::size_t edges) const;

  // An edge takes time in this unit when these programs move on it. For a probability with no
  // horizon there are none.
  Unit unit = Unit::steps;
  MarkSet programs;
  // If given, it takes their place: each edge from these nodes takes 1, and no other takes time.
  const NodeSet* timed_sources = nullptr;
  bool has_free_steps = false;          // whether an edge may take no time
  bool may_have_end_components = true;  // false if it is known that the nodes hold none
  bool reaches_all_nodes = true;        // false if the starts may not lead to each of them

  const NodeSet* goal = nullptr;  // for a probability
  // The choices of a node are equally likely, and become one. No set of the nodes may then be
  // closed.
  bool uniform = false;
  // If given, a node has the value 0 where the daemon can end the execution, or can follow a cycle
  // that this accepts and that takes no time.
  std::optional<Acceptance> may_stay;
  std::size_t roundings = 0;  // how often a probability of the graph may have been rounded
  // A common denominator of the probabilities at a node, or infinity.
  std::function<double(Node)> denominator;
};

// How many choices the daemon has, of which the last may be several joined ones.
inline std::size_t count_choices(const Steps& steps) {
  if (steps.first == nullptr) return steps.size;
  return std::count(steps.first, steps.first + steps.size, true);
}

}  // namespace settle::engine
