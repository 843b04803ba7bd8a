#include "checker/sampling/starts/faulty_sets.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>

#include "core/base/supervision.h"
#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/semantics/evaluate.h"

namespace settle::sampling {

std::vector<Faultiness> faultiness_in_initial(const CellLayout& layout, const Protocol& declared) {
  std::vector<Faultiness> demanded(layout.size());
  for (const ExprPtr& part : initial_around_fault(declared).after) {
    const bool is_negated = part->kind == ExprKind::logical_not;
    const Expr& test = is_negated ? *part->operands[0] : *part;
    if (test.kind != ExprKind::faulty ||
        any_expression(declared, *test.operands[0], [](const Expr& e) {
          return is_among(e.kind, {ExprKind::field, ExprKind::global}) || e.kind > ExprKind::graph;
        }))
      continue;
    const Value who = evaluate_constant(layout.instance(), *test.operands[0]);
    if (!who.is_none())
      demanded[layout.rank(who.index())] = is_negated ? Faultiness::correct : Faultiness::faulty;
  }
  return demanded;
}

FaultySets::FaultySets(std::vector<double> log_weights, const std::vector<Faultiness>& demanded,
                       int most)
    : chances_(log_weights.size()), most_(most) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  double heaviest = 0;
  for (std::size_t p = 0; p < log_weights.size(); ++p) {
    heaviest = std::max(heaviest, log_weights[p]);
    if (demanded[p] == Faultiness::open) continue;
    is_empty_ = is_empty_ || (demanded[p] == Faultiness::faulty && log_weights[p] == -infinity);
    log_weights[p] = demanded[p] == Faultiness::faulty ? infinity : -infinity;
  }
  is_empty_ = is_empty_ || std::ranges::max(log_weights) == -infinity ||
              std::ranges::count(log_weights, infinity) > most;

  const auto mean_size_with = [&](double log_factor) {
    Supervision::tick(chances_.size());
    double size = 0;
    for (std::size_t p = 0; p < chances_.size(); ++p)
      size += chances_[p] = 1 / (1 + std::exp(-log_weights[p] - log_factor));
    return size;
  };
  if (mean_size_with(0) <= most) return;
  double low = -heaviest - std::log(chances_.size()) - 8;  // where hardly anybody joins
  for (double high = 0; high - low > 0.1 / std::sqrt(most);) {
    const double middle = (low + high) / 2;
    (mean_size_with(middle) <= most ? low : high) = middle;
  }
  mean_size_with(low);
  factor_ = std::exp(low);
}

void FaultySets::draw(Random& random, std::vector<char>& faulty) const {
  assert(!is_empty_);
  faulty.resize(chances_.size());
  while (true) {
    Supervision::tick(chances_.size());
    int size = 0;
    for (std::size_t p = 0; p < chances_.size() && size <= most_; ++p)
      size += faulty[p] = random.chance(chances_[p]) ? 1 : 0;
    if (size >= 1 && size <= most_ && random.chance(std::pow(factor_, most_ - size))) return;
  }
}

}  // namespace settle::sampling
