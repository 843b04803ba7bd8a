#include "checker/proof/every_network/descent.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "checker/proof/potential/linear_program.h"
#include "checker/proof/tuning.h"
#include "core/locality/no_proof.h"

namespace settle {
namespace {

constexpr std::int64_t max_term = std::int64_t{1} << 31;  // so that the sum cannot overflow

// One process's change in a step: that of its own term, plus the transfers across its links.
struct Balance {
  std::int64_t change = 0;  // of its term
  bool must_fall = false;
  std::vector<std::pair<int, int>> transfers;  // an unknown and its sign, ascending

  friend auto operator<=>(const Balance&, const Balance&) = default;
};

class Discharging {
 public:
  // The terms are scaled by an unknown factor, so a strict decrease can be written as "at least 1".
  Discharging() : scale_(program_.add_unknown(1, LinearProgram::unlimited, 1)) {}

  void add(const Star& star, View before, View after, std::int64_t change, bool must_fall) {
    Balance balance{change, must_fall};
    for (int link = 0; link < star.degree(); ++link) {
      const std::array own{star.own_end(before.number, link), star.own_end(after.number, link)};
      const std::array far{star.far_end(before.number, link), star.far_end(after.number, link)};
      if (own == far) continue;
      const auto [found, added] = unknowns_.try_emplace(std::minmax(own, far));
      if (added)
        found->second =
            program_.add_unknown(-LinearProgram::unlimited, LinearProgram::unlimited, 0);
      balance.transfers.emplace_back(found->second, own < far ? 1 : -1);
    }
    std::ranges::sort(balance.transfers);
    balances_.insert(std::move(balance));
    if (balances_.size() > proof_tuning::max_balances)
      throw NoProof("The sum can change in too many different ways.");
  }

  LinearProgram::Status solve() {
    for (const Balance& balance : balances_) {
      LinearProgram::Sum sum(balance.transfers.begin(), balance.transfers.end());
      sum.emplace_back(scale_, static_cast<double>(balance.change));
      program_.add_at_most(std::move(sum), balance.must_fall ? -1 : 0);
    }
    const LinearProgram::Status status = program_.solve();
    if (status != LinearProgram::Status::solved) return status;
    const bool exact = std::ranges::any_of(program_.integer_solutions(),
                                           [&](const auto& values) { return is_met_by(values); });
    return exact ? status : LinearProgram::Status::too_hard;
  }

 private:
  bool is_met_by(const std::vector<std::int64_t>& values) const {
    __extension__ using Wide = __int128;
    return values[scale_] > 0 && std::ranges::all_of(balances_, [&](const Balance& balance) {
             Wide left = Wide{balance.change} * values[scale_];
             for (const auto& [unknown, sign] : balance.transfers)
               left += Wide{values[unknown]} * sign;
             return left <= (balance.must_fall ? -1 : 0);
           });
  }

  LinearProgram program_;
  int scale_;
  std::map<std::pair<std::array<int, 2>, std::array<int, 2>>, int> unknowns_;
  std::set<Balance> balances_;
};

}  // namespace

void prove_descent(const ViewGraph& graph, const ViewSet& views, const LocalQuery& query,
                   const std::function<Value(View)>& term) {
  std::vector<std::vector<std::int64_t>> terms;
  terms.reserve(views.size());
  for (const std::vector<bool>& of_star : views) terms.emplace_back(of_star.size());
  ViewGraph::for_each(views, [&](View view) {
    const std::int64_t value = terms[view.star][view.number] = term(view).number();
    if (value > max_term || value < -max_term)
      throw NoProof("The terms of the sum are too large to rule out an overflow.");
  });

  Discharging discharging;
  ViewSteps steps(graph, views, query.environment, false);
  std::string worst;  // the step in which a term rises most, or does not fall as it moves
  std::pair<std::int64_t, bool> worst_change{-max_term * 4, false};
  ViewGraph::for_each(views, [&](View before) {
    steps.for_each(before, proof_tuning::effort_of_a_balance,
                   [&](const std::vector<LocalChange>& changes, View after) {
                     if (!ViewGraph::has(views, after)) return;
                     const std::int64_t change =
                         terms[after.star][after.number] - terms[before.star][before.number];
                     const bool moves = changes.front().actions.any();
                     discharging.add(graph.star_of(before), before, after, change,
                                     query.strictly && moves);
                     if (std::pair(change, moves) <= worst_change) return;
                     worst_change = {change, moves};
                     worst = steps.describe(before, changes, after);
                   });
  });
  const LinearProgram::Status status = discharging.solve();
  if (status == LinearProgram::Status::too_hard)
    throw NoProof("The linear program for the sum is too hard.");
  if (status == LinearProgram::Status::solved) return;
  throw NoProof(
      "The changes of the terms could not be balanced across the links. The term of p changes by " +
      std::to_string(worst_change.first) + ", the most, in this neighbourhood:\n" + worst);
}

}  // namespace settle
