// Compiles the expressions and actions of one instance to terms.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "core/model/behavior.h"
#include "core/semantics/instance.h"

namespace settle {

class Lowering;

// The form of a model that suits a solver, which needs no list of an actor's moves.
//
// The notes of a shared channel read as empty, which they are between steps. An `any` that would
// give its action too many alternatives is left *open*, and so is each later one of the action: the
// terms read it as an input of the kind `pick`, of which every value is allowed. Only the writes,
// the fractions, the updates and the errors may read one. Where more would, the values are listed.
struct SolverForm {
  std::int64_t most_alternatives = 32;
};

// It is for one thread at a time. A call that throws leaves nothing half done behind, so the next
// call gives what it would have given without the failed one.
class Compiler {
 public:
  explicit Compiler(const Instance& instance, std::optional<SolverForm> form = std::nullopt);
  ~Compiler();

  const Instance& instance() const { return instance_; }
  Terms& terms() { return terms_; }
  bool is_for_a_solver() const { return form_.has_value(); }

  // `frame` holds the values of the expression's local names.
  Predicate predicate(const Expr& expr, std::span<const Value> frame = {});
  // Throws Error where an action breaks locality, or an `any` depends on a coin.
  Behavior behavior(Process p, bool application);
  // The digit that complete_step gives the queue, as a term of the queue and its notes.
  Term queue_after_step(const SharedChannel& channel);

 private:
  template <class Work>
  auto with_lowering(const Work& work);

  const Instance& instance_;
  std::optional<SolverForm> form_;
  Terms terms_;
  std::unique_ptr<Lowering> lowering_;  // kept between calls only for what it has cached
};

}  // namespace settle
