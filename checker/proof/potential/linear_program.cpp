#include "checker/proof/potential/linear_program.h"

#include <ClpEventHandler.hpp>
#include <ClpSimplex.hpp>
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <numeric>

#include "checker/proof/tuning.h"
#include "core/base/supervision.h"

// LAPACK calls this for an invalid argument, and lets a program bring its own. The stock one would
// need the run-time library of Fortran.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void xerbla_(const char* /*routine*/, const int* /*argument*/, std::size_t /*length*/) {
  std::abort();
}

namespace settle {
namespace {

constexpr double tolerance = 1e-6;

// Stops Clp between two pivots. An exception must not pass through it.
class PivotLimit : public ClpEventHandler {
 public:
  struct Spent {
    double effort = 0;
    std::exception_ptr stop;
  };

  explicit PivotLimit(Spent& spent) : spent_(&spent) {}

  ClpEventHandler* clone() const override { return new PivotLimit(*this); }

  int event(Event which) override {
    constexpr int go_on = -1, stop = 0;
    if (which != endOfIteration) return go_on;
    const int size = model_->numberRows() + model_->numberColumns();
    spent_->effort += size;
    try {
      Supervision::tick(size);
    } catch (...) {
      spent_->stop = std::current_exception();
    }
    return spent_->stop || spent_->effort > proof_tuning::max_simplex_effort ? stop : go_on;
  }

 private:
  Spent* spent_;
};

// The denominator of the first convergent of the continued fraction that is within the tolerance.
std::int64_t denominator_of(double value) {
  double denominator = 1, previous = 0;
  for (double rest = value - std::floor(value);
       denominator <= proof_tuning::largest_multiple &&
       std::abs(value * denominator - std::round(value * denominator)) > tolerance * denominator;) {
    const double whole = std::floor(1 / rest);
    rest = 1 / rest - whole;
    previous = std::exchange(denominator, whole * denominator + previous);
  }
  return static_cast<std::int64_t>(
      std::min<double>(denominator, proof_tuning::largest_multiple + 1));
}

}  // namespace

int LinearProgram::add_unknown(double least, double greatest, double cost) {
  assert(least <= greatest && (cost >= 0 || greatest < unlimited) && (cost <= 0 || least >= 0));
  least_.push_back(least);
  greatest_.push_back(greatest);
  costs_.push_back(cost);
  return static_cast<int>(costs_.size()) - 1;
}

void LinearProgram::add_at_most(Sum sum, double limit) {
  Supervision::tick(10);
  std::ranges::sort(sum);
  Sum merged;
  for (const auto& [unknown, factor] : sum) {
    if (merged.empty() || merged.back().first != unknown) merged.emplace_back(unknown, 0);
    merged.back().second += factor;
  }
  std::erase_if(merged, [](const auto& term) { return term.second == 0; });
  assert(merged.empty() || merged.back().first < std::ssize(costs_));
  constraints_.push_back({std::move(merged), limit});
}

// The most violated constraints that Clp does not have yet, about as many as there are unknowns.
std::vector<int> LinearProgram::broken_constraints(const std::vector<bool>& given) const {
  const bool few = constraints_.size() < 8 * costs_.size();
  std::vector<std::pair<double, int>> slacks;
  for (int i = 0; i < std::ssize(constraints_); ++i) {
    if (given[i]) continue;
    double slack = constraints_[i].limit;
    for (const auto& [unknown, factor] : constraints_[i].sum) slack -= factor * solution_[unknown];
    if (few || slack < -tolerance) slacks.emplace_back(slack, i);
  }
  std::ranges::sort(slacks);
  if (!few) slacks.resize(std::min(slacks.size(), 100 + costs_.size()));
  std::vector<int> broken;
  broken.reserve(slacks.size());
  for (const auto& entry : slacks) broken.push_back(entry.second);
  return broken;
}

LinearProgram::Status LinearProgram::solve() {
  const int unknowns = static_cast<int>(costs_.size());
  PivotLimit::Spent spent;
  const PivotLimit limit(spent);
  ClpSimplex clp;
  clp.setLogLevel(0);
  const std::vector<CoinBigIndex> no_entries(unknowns + 1);
  clp.loadProblem(unknowns, 0, no_entries.data(), nullptr, nullptr, least_.data(), greatest_.data(),
                  costs_.data(), nullptr, nullptr);
  clp.passInEventHandler(&limit);
  clp.setPerturbation(50);  // from the start, since these programs are very degenerate

  // The optimum without constraints. An unknown with a cost has a limit on its cheap side.
  solution_.clear();
  for (int i = 0; i < unknowns; ++i)
    solution_.push_back(costs_[i] < 0 ? greatest_[i] : std::max(least_[i], 0.0));
  std::vector<bool> given(constraints_.size());
  for (std::vector<int> broken; !(broken = broken_constraints(given)).empty();) {
    Supervision::poll();
    std::vector<CoinBigIndex> starts{0};
    std::vector<int> columns;
    std::vector<double> factors, limits;
    for (const int index : broken) {
      const Constraint& constraint = constraints_[index];
      if (constraint.sum.empty() && constraint.limit < 0) return Status::infeasible;
      given[index] = true;
      for (const auto& [unknown, factor] : constraint.sum) {
        columns.push_back(unknown);
        factors.push_back(factor);
      }
      starts.push_back(static_cast<CoinBigIndex>(columns.size()));
      limits.push_back(constraint.limit);
    }
    const std::vector<double> no_limits(broken.size(), -unlimited);
    clp.addRows(static_cast<int>(broken.size()), no_limits.data(), limits.data(), starts.data(),
                columns.data(), factors.data());
    clp.dual();
    if (spent.stop) std::rethrow_exception(spent.stop);
    if (clp.isProvenPrimalInfeasible()) return Status::infeasible;
    spent.effort += static_cast<double>(constraints_.size());
    if (!clp.isProvenOptimal() || spent.effort > proof_tuning::max_simplex_effort)
      return Status::too_hard;
    solution_.assign(clp.primalColumnSolution(), clp.primalColumnSolution() + unknowns);
  }
  return Status::solved;
}

std::vector<std::vector<std::int64_t>> LinearProgram::integer_solutions() const {
  constexpr double largest = 1e17;
  std::int64_t common = 1;
  for (const double value : solution_) {
    if (common <= proof_tuning::largest_multiple) common = std::lcm(common, denominator_of(value));
  }
  std::vector<std::vector<std::int64_t>> solutions;
  for (const std::int64_t multiple : {common, proof_tuning::largest_multiple}) {
    if (multiple > proof_tuning::largest_multiple) continue;
    std::vector<std::int64_t>& rounded = solutions.emplace_back();
    for (const double value : solution_) {
      rounded.push_back(
          std::llround(std::clamp(value * static_cast<double>(multiple), -largest, largest)));
    }
  }
  return solutions;
}

}  // namespace settle
