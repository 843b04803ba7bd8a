// The parts of a condition that `and` joins.
#pragma once

#include <vector>

#include "core/language/syntax.h"

namespace settle {

// In the order of the text. An empty condition has none.
inline std::vector<ExprPtr> conjuncts_of(const ExprPtr& condition) {
  if (!condition) return {};
  if (condition->kind != ExprKind::logical_and) return {condition};
  std::vector<ExprPtr> all;
  for (const ExprPtr& operand : condition->operands) {
    const std::vector<ExprPtr> parts = conjuncts_of(operand);
    all.insert(all.end(), parts.begin(), parts.end());
  }
  return all;
}

}  // namespace settle
