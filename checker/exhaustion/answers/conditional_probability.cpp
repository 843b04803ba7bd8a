// The probability that an execution comes to P, given that it comes to Q, in either order.
//
// It is the probability of coming to both, over that of coming to Q. Each is a plain probability
// in a product that remembers which of the two have held. Only chance may decide the steps, since
// a daemon's best choice for a quotient is not its best choice for either part.
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "checker/exhaustion/answers/cost.h"
#include "checker/exhaustion/chance/enclosure.h"
#include "checker/exhaustion/chance/numbers.h"
#include "checker/exhaustion/chance/probability_errors.h"
#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/components.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/tracer.h"

namespace settle::engine {
namespace {

// The executions, with a bit for each of some targets that says whether it has held.
class VisitProduct {
 public:
  VisitProduct(const Graph& base, std::vector<const NodeSet*> targets)
      : base_(base), targets_(std::move(targets)), bits_(targets_.size()) {}

  Node size() const { return base_.size << bits_; }
  Node base_of(Node node) const { return node >> bits_; }
  Node start_at(Node base) const { return arrive(0, base); }
  bool has_seen_all(Node node) const { return (node & all_bits()) == all_bits(); }

  // It has no step once all the targets have held. The product must outlive it.
  Graph graph() const {
    return derived(base_, size(), [this](const Expander& expand, Node node) -> Steps& {
      Steps& steps = expand(base_of(node));
      if (has_seen_all(node)) steps.size = 0;
      for (Node& target : steps.targets()) target = arrive(node & all_bits(), target);
      return steps;
    });
  }

 private:
  Node all_bits() const { return (Node{1} << bits_) - 1; }
  Node arrive(Node seen, Node base) const {
    for (std::size_t i = 0; i < bits_; ++i) seen |= Node{targets_[i]->test(base)} << i;
    return base << bits_ | seen;
  }

  Graph base_;
  std::vector<const NodeSet*> targets_;
  std::size_t bits_;
};

// Of two probabilities, of which the second is positive and no less than the first.
Amount quotient_of(const Amount& part, const Amount& whole) {
  if (!part.fraction.empty() && !whole.fraction.empty()) {
    const Exact exact = Exact(part.fraction) / Exact(whole.fraction);
    return {Amount::Kind::enclosure, 0, rounded_down(exact), rounded_up(exact), exact.str()};
  }
  if (part.high == 0) return Amount::exact_mean(0);
  const double high = whole.low > 0 ? std::nextafter(part.high / whole.low, 2) : 1;
  return {Amount::Kind::enclosure, 0, std::nextafter(part.low / whole.high, 0),
          std::min(high, 1.0)};
}

class ConditionalSearch {
 public:
  ConditionalSearch(ExecutionGraph& executions, const Cost& cost, double precision)
      : executions_(executions),
        context_(executions.context()),
        cost_(cost),
        precision_(precision),
        rules_{.environment = executions.environment(),
               .picks_uniformly = cost.averaging.uniform_scheduler},
        graph_(executions.graph(rules_)),
        is_mean_(cost.averaging.starts == OverStarts::average) {}

  Measurement run() {
    const NodeSet target = executions_.where(cost_.wait.target);
    const NodeSet given = executions_.where(*cost_.given);
    const std::optional<Enclosure> whole = chance_of_all({&given});
    const std::optional<Enclosure> part = whole ? chance_of_all({&target, &given}) : std::nullopt;
    if (!part) return {.remark = why_not_by_chance()};
    if (whole->amount.high == 0) return {{Amount::Kind::none}};

    Measurement found = is_mean_ ? Measurement{quotient_of(part->amount, whole->amount)}
                                 : over_the_starts(part->of_each, whole->of_each);
    Amount& amount = found.amount;
    if (amount.fraction.empty() && amount.high - amount.low > precision_ * amount.low) {
      amount.partial = true;
      found.trace.reset();
      found.stopped = part->stopped.value_or(whole->stopped.value_or(
          Unfinished(Unfinished::Cause::size, "the probabilities are too small to divide")));
    }
    return found;
  }

 private:
  // The probability that each of the targets holds at some time, on average and from each start.
  // There is none if it depends on a choice.
  std::optional<Enclosure> chance_of_all(std::vector<const NodeSet*> targets) {
    const VisitProduct product(graph_, std::move(targets));
    const Graph graph = product.graph();
    NodeSet starts(product.size());
    executions_.starts().for_each([&](Node start) { starts.set(product.start_at(start)); });
    const NodeSet reached = reach(graph, starts, context_);
    const NodeSet goal =
        keep_if(reached, "probabilities", context_,
                [&](Node node, int /*worker*/) { return product.has_seen_all(node); });
    const NodeSet waiting = able_to_reach(graph, reached - goal, goal, context_) - goal;
    if (has_a_choice(graph, waiting)) return std::nullopt;

    const auto denominator = [&](Node node) {
      return common_denominator(executions_.space(), executions_.digits_of(product.base_of(node)),
                                rules_.picks_uniformly);
    };
    const ChanceRules rules{
        .has_free_steps = true,
        .goal = &goal,
        .uniform = true,
        .roundings = roundings_in_a_step(executions_.model(), rules_.picks_uniformly),
        .denominator = denominator};
    StartValues values{.waiting = starts & waiting, .encloses_each = !is_mean_};
    const Space& space = executions_.space();
    const auto configuration_of = [&](Node node) {
      return executions_.configuration_of(product.base_of(node));
    };
    values.waiting.for_each([&](Node node) { values.add_weight(space, configuration_of(node)); });
    const auto known = [&](const NodeSet& nodes) -> std::optional<StartValues::Start> {
      if (nodes.empty()) return std::nullopt;
      NodeSet configurations(space.size());
      nodes.for_each([&](Node node) { configurations.set(configuration_of(node)); });
      return StartValues::Start{*nodes.least(), space.count(configurations)};
    };
    values.at_one = known((starts - waiting) & goal);
    values.at_zero = known(starts - waiting - goal);
    // The widths of the two parts add up in their quotient.
    Enclosure found =
        enclose_value(graph, waiting, rules, Optimum::greatest, values, precision_ / 4, context_);
    if (is_mean_) return found;
    auto next = found.of_each.begin();
    CountedVector<Amount> of_all;
    starts.for_each([&](Node node) {
      of_all.push_back(waiting.test(node) ? std::move(*next++)
                                          : Amount::exact_mean(goal.test(node) ? 1 : 0));
    });
    found.of_each = std::move(of_all);
    return found;
  }

  // To end an execution in which only applications are enabled is a choice too.
  bool has_a_choice(const Graph& graph, const NodeSet& nodes) {
    const MarkSet faults = executions_.layout(rules_).fault_marks().faults;
    PerWorker<Expander> expand(context_, [&] { return graph.expander(Coins::random); });
    return !keep_if(nodes, "probabilities", context_, [&](Node node, int worker) {
              const Steps& steps = expand[worker](node);
              if (!rules_.picks_uniformly) return count_choices(steps) > 1 || steps.may_end();
              return std::any_of(steps.moved, steps.moved + steps.size,
                                 [&](MarkSet moved) { return moved.intersects(faults); });
            }).empty();
  }

  const char* why_not_by_chance() const {
    return rules_.picks_uniformly
               ? "A probability with `given` leaves every choice to chance, and an adversary "
                 "decides on these faults."
               : "A probability with `given` leaves every choice to chance, and here the daemon "
                 "has a choice. Add --scheduler uniform.";
  }

  // A start from which the condition cannot come to hold has no value.
  Measurement over_the_starts(const CountedVector<Amount>& parts,
                              const CountedVector<Amount>& wholes) {
    const Optimum optimum = cost_.averaging.extreme(/*is_probability=*/true, cost_.optimum);
    std::optional<Amount> best;
    Node attained_at = 0;
    std::size_t position = 0;
    executions_.starts().for_each([&](Node start) {
      const std::size_t i = position++;
      if (wholes[i].high == 0) return;
      Supervision::tick();
      const Amount own = quotient_of(parts[i], wholes[i]);
      if (!best || (optimum == Optimum::least ? own.high < best->high : own.low > best->low))
        attained_at = start;
      best = best ? extreme_of(*best, own, optimum) : own;
    });
    return {best.value(), trace_of(executions_, {attained_at}, executions_.rules())};
  }

  ExecutionGraph& executions_;
  Context& context_;
  const Cost& cost_;
  double precision_;
  StepRules rules_;
  Graph graph_;
  bool is_mean_;  // over the starts
};

}  // namespace

Measurement conditional_probability(ExecutionGraph& executions, const Cost& cost,
                                    double precision) {
  if (executions.starts().empty()) return {{Amount::Kind::none}};
  return ConditionalSearch(executions, cost, precision).run();
}

}  // namespace settle::engine
