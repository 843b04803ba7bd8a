// Lowering of `faulty`, `crashed` and `before`, and of what a Byzantine process shows each
// neighbour.
#include "core/semantics/faults.h"

#include <optional>

#include "core/model/lowering/lowering.h"

namespace settle {

Term Lowering::is_faulty(Process p) {
  Frame who{algebra_.constant(instance_.process(p))};
  return number(*instance_.faults().is_faulty, who);
}

Symbolic Lowering::read_as_shown(int cell) {
  const std::optional<int> face = face_of(instance_, cell, view_.actor);
  return face ? algebra_.choose(is_faulty(instance_.cells()[cell].owner), read(*face), read(cell))
              : read(cell);
}

Term Lowering::fault_state(const Expr& expr, Frame& frame) {
  const FaultEncoding& faults = instance_.faults();
  const ExprPtr& test = expr.kind == ExprKind::faulty ? faults.is_faulty : faults.is_crashed;
  Frame who{defined(*expr.operands[0], frame)};
  if (present_ != nullptr && expr.kind == ExprKind::faulty)
    return present_->number(*present_->instance_.faults().is_faulty, who);
  return test ? number(*test, who) : false_term;
}

// Each possible network before the fault has its own lowering, which reads the saved cells.
Symbolic Lowering::before_the_fault(const Expr& expr, Frame& frame) {
  expect_a_past(instance_, expr.span);
  const FaultEncoding& faults = instance_.faults();
  std::optional<Symbolic> result;
  for (std::size_t i = 0; i < faults.pasts.size(); ++i) {
    const Past& past = faults.pasts[i];
    if (i == pasts_.size()) {
      pasts_.push_back(std::make_unique<Lowering>(*past.instance, t_, form_));
      pasts_[i]->read_copy_ = [this, &past](int cell) {
        const int copy = past.copies[cell];
        if (copy < 0) return algebra_.constant(past.instance->cells()[cell].domain.value(0));
        return algebra_.decode(instance_.cells()[copy].domain, digit(copy, false));
      };
    }
    Lowering& then = *pasts_[i];
    then.order_dependence_ = order_dependence_;
    then.present_ = expr.number == 0 ? this : nullptr;
    then.view_.calls.clear();
    const Term here =
        past.link ? t_.both(is_faulty(past.link->first), is_faulty(past.link->second)) : true_term;
    Symbolic value;
    error_where(
        t_.both(here, then.errors_of([&] { value = then.lower(*expr.operands[0], frame); })));
    result = result ? algebra_.choose(here, value, *result) : value;
  }
  return result.value();
}

}  // namespace settle
