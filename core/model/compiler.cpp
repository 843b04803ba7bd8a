#include "core/model/compiler.h"

#include "core/model/lowering/lowering.h"

namespace settle {

Compiler::Compiler(const Instance& instance, std::optional<SolverForm> form)
    : instance_(instance), form_(form) {}

Compiler::~Compiler() = default;

// A lowering that throws is in the middle of an expression, so it is not put back.
template <class Work>
auto Compiler::with_lowering(const Work& work) {
  std::unique_ptr<Lowering> lowering = std::move(lowering_);
  if (!lowering) lowering = std::make_unique<Lowering>(instance_, terms_, form_);
  auto result = work(*lowering);
  lowering_ = std::move(lowering);
  return result;
}

Predicate Compiler::predicate(const Expr& expr, std::span<const Value> frame) {
  return with_lowering([&](Lowering& lowering) { return lowering.predicate(expr, frame); });
}

Behavior Compiler::behavior(Process p, bool application) {
  return with_lowering([&](Lowering& lowering) { return lowering.behavior(p, application); });
}

Term Compiler::queue_after_step(const SharedChannel& channel) {
  return with_lowering([&](Lowering& lowering) { return lowering.queue_after_step(channel); });
}

}  // namespace settle
