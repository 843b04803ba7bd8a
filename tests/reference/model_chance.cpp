#include "tests/reference/model_chance.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "core/language/models.h"
#include "core/semantics/actions.h"

namespace settle::reference {
namespace {

class UniformIteration {
 public:
  UniformIteration(const UniformChain& chain, bool faults_join_steps)
      : chain_(chain), lotteries_(chain.steps.size()), by_faults_(chain.steps.size()) {
    std::vector<std::set<int>> next(chain.steps.size());
    for (std::size_t state = 0; state < chain.steps.size(); ++state) {
      std::map<std::vector<int>, std::set<std::vector<int>>>
          draws;  // for each choice of the adversary
      for (const auto& [step, target] : chain.steps[state]) draws[step->chosen].insert(step->drawn);
      for (const auto& [step, target] : chain.steps[state]) {
        if (step->drawn.empty()) {
          next[state].insert(target);
        } else if (step->chosen.empty() || faults_join_steps) {
          lotteries_[state][step->chosen].push_back(
              {step->probability / static_cast<double>(draws[step->chosen].size()),
               static_cast<int>(std::ranges::count(step->activities, true, &Activity::of_program)),
               target});
        }
      }
    }
    for (int state = 0; state < std::ssize(next); ++state) {
      for (std::vector<int> open{state}; !open.empty();) {
        const int last = open.back();
        open.pop_back();
        if (by_faults_[state].insert(last).second && !chain.targets.contains(last))
          open.insert(open.end(), next[last].begin(), next[last].end());
      }
    }
  }

  // The least fixpoint, at the start that the adversary likes best. With a unit it is an expected
  // time, and without one the probability of the target.
  std::optional<double> solve(Optimum optimum, std::optional<Unit> unit) const {
    const auto better = [&](double a, double b) {
      return optimum == Optimum::least ? std::min(a, b) : std::max(a, b);
    };
    const double nothing = optimum == Optimum::least ? 1e300 : 0;
    std::vector<double> values(lotteries_.size());
    std::vector<double> scheduled(values.size());  // if the adversary lets the scheduler go on here
    for (int sweep = 0; sweep < 400; ++sweep) {
      for (int state = 0; state < std::ssize(values); ++state) {
        scheduled[state] = lotteries_[state].empty() ? 0 : nothing;
        for (const auto& [chosen, outcomes] : lotteries_[state])
          scheduled[state] = better(scheduled[state], mean(outcomes, values, unit));
        if (chain_.targets.contains(state)) scheduled[state] = unit ? 0 : 1;
      }
      double change = 0;
      for (int state = 0; state < std::ssize(values); ++state) {
        double best = nothing;
        for (const int other : by_faults_[state]) best = better(best, scheduled[other]);
        change = std::max(change, std::abs(best - std::exchange(values[state], best)));
      }
      if (change > 1e-10) continue;
      double best = nothing;
      for (const int start : chain_.starts) best = better(best, values[start]);
      return best;
    }
    return std::nullopt;
  }

 private:
  struct Outcome {
    double probability = 0;
    int moves = 0;
    int target = 0;
  };

  static double mean(const std::vector<Outcome>& outcomes, const std::vector<double>& values,
                     std::optional<Unit> unit) {
    double sum = 0;
    for (const auto& [probability, moves, target] : outcomes)
      sum += probability * (values[target] + (!unit                 ? 0
                                              : unit == Unit::moves ? moves
                                                                    : std::min(moves, 1)));
    return sum;
  }

  const UniformChain& chain_;
  std::vector<std::map<std::vector<int>, std::vector<Outcome>>> lotteries_;
  std::vector<std::set<int>> by_faults_;  // where faults alone lead, up to the target
};

}  // namespace

Amount under_the_uniform_scheduler(const ModelSystem& system, const UniformChain& chain,
                                   const Measure& measure) {
  const Protocol& protocol = system.protocol();
  const bool has_faults =
      protocol.faults.kind == FaultKind::crash || protocol.faults.are_byzantine();
  const bool join = has_faults && system.daemon().kind == DaemonKind::synchronous &&
                    !system.faults_act_between_synchronous_steps();
  const bool has_environment = std::ranges::count(protocol.actions, Role::program, &Action::role) <
                               std::ssize(protocol.actions);
  const bool faults_toss_coins =
      protocol.faults.are_byzantine() && is_population(protocol) && has_coins(protocol);
  if ((join && has_environment) || faults_toss_coins || measure.unit == Unit::rounds) return {};
  const UniformIteration iteration(chain, join);
  const bool is_time = measure.kind == MeasureKind::expected;
  std::optional<double> value =
      iteration.solve(is_time ? Optimum::least : measure.optimum, std::nullopt);
  if (is_time && value && *value < 1 - 1e-6) return {Amount::Kind::unbounded};
  if (is_time && value) value = iteration.solve(Optimum::greatest, measure.unit);
  return value ? Amount{.kind = Amount::Kind::enclosure, .low = *value, .high = *value} : Amount();
}

}  // namespace settle::reference
