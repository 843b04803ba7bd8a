#include "checker/exhaustion/chance/backward_induction.h"

#include <atomic>
#include <boost/container/vector.hpp>
#include <cmath>
#include <limits>

#include "checker/exhaustion/graph/loops.h"

namespace settle::engine {
namespace {

// Any sum with an unknown value is unknown too.
constexpr double unknown_value = std::numeric_limits<double>::quiet_NaN();

// Products and quotients of a few such numbers neither overflow nor underflow.
bool is_moderate(double number) { return number > 1e-90 && number < 1e90; }

struct Induction {
  double value_at(Node node) const {
    return std::atomic_ref(values[node]).load(std::memory_order_acquire);
  }
  bool is_known(Node node) const { return !std::isnan(value_at(node)); }

  const ChanceRules& rules;
  Optimum optimum;
  ZeroedArray<double> values;
  // The most edges on a path from each node. It is empty if every step takes time.
  ZeroedArray<std::uint32_t> heights;
  std::atomic<bool> has_failed = false;
};

// The steps of some nodes that wait for their targets, which need not be made again then.
class StepsByNode {
 public:
  const Steps* find(Node node) const {
    const Slot& slot = slots_[slot_of(node)];
    return slot.node == node ? &slot.steps : nullptr;
  }

  void keep(Node node, const Steps& steps) {
    if (steps.size > most_edges) return;
    Slot& slot = slots_[slot_of(node)];
    const auto copy = [&](auto& to, const auto* from) {
      to.assign(from, from + steps.size);
      return to.data();
    };
    slot.node = node;
    slot.steps = steps;
    slot.steps.target = copy(slot.targets, steps.target);
    slot.steps.moved = copy(slot.moved, steps.moved);
    if (steps.first == nullptr) return;
    slot.steps.first = copy(slot.firsts, steps.first);
    slot.steps.probability = copy(slot.probabilities, steps.probability);
  }

 private:
  static constexpr int slot_bits = 6;
  static constexpr std::size_t most_edges = 1 << 10;

  struct Slot {
    Node node = ~Node{0};
    Steps steps;
    CountedVector<Node> targets;
    CountedVector<MarkSet> moved;
    boost::container::vector<bool, CountedAllocator<bool>> firsts;
    CountedVector<double> probabilities;
  };

  static std::size_t slot_of(Node node) { return node * 0x9e3779b97f4a7c15U >> (64 - slot_bits); }

  CountedVector<Slot> slots_{std::size_t{1} << slot_bits};
};

class InductionWorker {
 public:
  InductionWorker(Induction& shared, const Graph& graph, const Context& context)
      : shared_(shared),
        rules_(shared.rules),
        expand_{graph.expander(Coins::random), context},
        entered_(graph.size) {}

  void solve(Node root) {
    stack_.assign(1, root);
    while (!stack_.empty() && !shared_.has_failed.load(std::memory_order_relaxed)) {
      const Node node = stack_.back();
      if (shared_.is_known(node)) {
        stack_.pop_back();
        continue;
      }
      const Steps* const kept = kept_.find(node);
      const Steps& steps = kept != nullptr ? *kept : expand_(node);
      const double value = value_of(node, steps);
      std::isnan(value) ? push_unknown_targets(node, steps) : record(node, steps, value);
    }
  }

  std::size_t most_edges = 0;  // of one node
  // How many relative errors of one node a value may add up. Where every step takes time, they add
  // up along the expected number of steps, which is at most the value.
  double depth = 0;

 private:
  // A node that this worker has entered and that is still unknown lies on its path.
  void push_unknown_targets(Node node, const Steps& steps) {
    entered_.set(node);
    kept_.keep(node, steps);
    for (const Node target : steps.targets()) {
      if (target == node || shared_.is_known(target)) continue;
      if (entered_.test(target)) shared_.has_failed = true;
      stack_.push_back(target);
    }
  }

  void record(Node node, const Steps& steps, double value) {
    if (value != 0 && !is_moderate(value)) shared_.has_failed = true;
    most_edges = std::max(most_edges, steps.size);
    depth = std::max(depth, shared_.heights.size() == 0 ? value : record_height(node, steps));
    std::atomic_ref(shared_.values[node]).store(value, std::memory_order_release);
  }

  double record_height(Node node, const Steps& steps) const {
    std::uint32_t below = 0;
    for (const Node target : steps.targets()) {
      if (target != node) below = std::max(below, std::atomic_ref(shared_.heights[target]).load());
    }
    std::atomic_ref(shared_.heights[node]).store(below + 1, std::memory_order_relaxed);
    return below + 1;
  }

  double value_of(Node node, const Steps& steps) {
    std::optional<double> best;
    for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
      end = rules_.uniform ? steps.size : steps.end_of_choice(begin);
      const auto [after, leaves] = sums_over(node, steps, begin, end);
      if (std::isnan(after)) return unknown_value;
      if (leaves == 0) {
        // The choice only repeats the node. Whether the daemon may stay is a matter of fairness.
        if (rules_.may_stay) shared_.has_failed = true;
        continue;
      }
      const double choices = rules_.uniform ? static_cast<double>(count_choices(steps)) : 1;
      const double reward = rules_.goal != nullptr
                                ? rules_.chance_of_goal(steps, begin, end)
                                : rules_.time_of(node, steps, begin, end, choices);
      const double value = (reward + after) / leaves;
      if (!best || (shared_.optimum == Optimum::greatest ? value > *best : value < *best))
        best = value;
    }
    return rules_.may_stay && steps.may_end() ? 0 : best.value_or(0);
  }

  // Over the edges that leave the node: their probabilities times the values of their targets, and
  // the probabilities alone.
  std::pair<double, double> sums_over(Node node, const Steps& steps, std::size_t begin,
                                      std::size_t end) {
    double* const values = shared_.values.data();
    const auto value_at = [values](Node target) {
      return std::atomic_ref(values[target]).load(std::memory_order_acquire);
    };
    const std::span<const Node> targets(steps.target + begin, end - begin);
    double after = 0;
    if (steps.first == nullptr) {
      std::size_t leaving = targets.size();
      for (const Node target : targets) {
        if (target == node) [[unlikely]] {
          --leaving;
        } else {
          after += value_at(target);
        }
      }
      return {after, static_cast<double>(leaving)};
    }
    const double* const probabilities = steps.probability + begin;
    double leaves = 0;
    double least = 1;
    for (std::size_t i = 0; i < targets.size(); ++i) {
      least = std::min(least, probabilities[i]);
      if (targets[i] == node) continue;
      after += probabilities[i] * value_at(targets[i]);
      leaves += probabilities[i];
    }
    if (!is_moderate(least)) shared_.has_failed = true;
    return {after, leaves};
  }

  Induction& shared_;
  const ChanceRules& rules_;
  PollingExpander expand_;
  NodeSet entered_;
  StepsByNode kept_;
  CountedVector<Node> stack_;
};

}  // namespace

std::optional<InducedValues> by_backward_induction(const Graph& graph, const NodeSet& roots,
                                                   const NodeSet& nodes, const ChanceRules& rules,
                                                   Optimum optimum, Context& context) {
  constexpr const char* pass = "backward induction";
  const bool needs_heights = rules.has_free_steps || rules.goal != nullptr;
  Induction shared{rules, optimum, ZeroedArray<double>(graph.size),
                   ZeroedArray<std::uint32_t>(needs_heights ? graph.size : 0)};
  for_each_node(nodes, pass, context,
                [&](Node node, int /*worker*/) { shared.values[node] = unknown_value; });
  PerWorker<InductionWorker> workers(context,
                                     [&] { return InductionWorker(shared, graph, context); });
  for_each_node(roots, pass, context, [&](Node node, int worker) {
    if (!shared.has_failed && !shared.is_known(node)) workers[worker].solve(node);
  });
  std::size_t most_edges = 0;
  double depth = 0;
  workers.for_each([&](const InductionWorker& worker) {
    most_edges = std::max(most_edges, worker.most_edges);
    depth = std::max(depth, worker.depth);
  });
  // While the sum of the errors is small, twice that sum covers their products too.
  const double doubt = 2 * depth * rules.rounding(most_edges);
  if (shared.has_failed || doubt > 0.01) return std::nullopt;
  return InducedValues{std::move(shared.values), doubt};
}

}  // namespace settle::engine
