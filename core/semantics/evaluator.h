// Evaluates expressions, for evaluate.h and for the statements of actions.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "core/base/daemon.h"
#include "core/semantics/actions.h"
#include "core/semantics/elements.h"
#include "core/semantics/operators.h"

namespace settle {

// What an expression can see besides the instance. A constant sees none of it.
struct EvaluationContext {
  const Configuration* configuration = nullptr;
  // In an action: who runs it, and what it has assigned so far.
  Process actor = no_process;
  const Writes* writes = nullptr;
  std::optional<Process> partner;  // in an interaction
  // In a specification.
  const Daemon* daemon = nullptr;
  const Step* step = nullptr;
  const Configuration* after = nullptr;
  const std::vector<Process>* faulty = nullptr;  // inside `before`, where no cell says who is
  Process* last_read = nullptr;  // is set to the owner of each variable that is read
};

// An Evaluator must not be used again after it has thrown.
class Evaluator {
 public:
  Evaluator(const Instance& instance, const EvaluationContext& context, std::vector<Value> frame);

  Value value(const Expr& expr);
  bool truth(const Expr& expr);
  std::int64_t integer(const Expr& expr);
  Elements elements(const Expr& expr);
  Fraction fraction(const Expr& expr);  // of a probability, in which every division is exact
  // The cell that a field or a global names.
  int cell(const Expr& expr);

 private:
  friend class BoundEvaluator;
  using OpenCalls = std::map<int, std::int64_t>;  // of each recursive definition

  static constexpr std::size_t most_kept_calls = 1 << 18;

  // Counts one more level of nesting while it lives. Throws Error past the limit.
  class Level {
   public:
    Level(int& depth, const Expr& where);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    int& depth_;
  };

  // While it lives, the frame holds the arguments of a call.
  class Call {
   public:
    Call(Evaluator& evaluator, const Expr& call);
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call();

    const Expr& body() const { return *definition_.body; }

   private:
    Evaluator& evaluator_;
    int index_;
    const Definition& definition_;
    std::vector<Value> other_frame_;
    Level level_;
  };

  Value compute(const Expr& expr);
  Value value_of_call(const Expr& expr);
  bool is_hole(const Expr& call) const {
    return instance_.protocol().definitions[call.index].hole != nullptr;
  }
  Value operand(const Expr& expr, int position) { return value(*expr.operands[position]); }
  std::vector<Value> operands(const Expr& expr);
  const Expr& chosen_branch(const Expr& conditional);
  Process process(const Expr& expr);
  Value read(const Expr& expr);
  bool meets_first_value(const Expr& expr);
  Value graph_function(const Expr& expr);
  Value item(const Expr& expr);
  Value extreme(const Expr& expr);
  Value quantify(const Expr& expr);
  Value deliverable(const Expr& channel);
  bool has_named_move(const Expr& expr, Process p, const std::vector<Move>& moves);
  Value about_faults(const Expr& expr);
  Value observe(const Expr& expr);
  Value value_at(const Configuration& configuration, const Expr& expr);
  const Configuration& configuration(const Expr& reader) const;

  const Instance& instance_;
  EvaluationContext context_;
  std::vector<Value> frame_;
  OpenCalls open_calls_;
  std::map<std::tuple<int, std::vector<Value>, OpenCalls>, Value> constant_calls_;
  int depth_ = 0;
};

}  // namespace settle
