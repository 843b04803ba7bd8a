// Turns syntax trees into closures. Definitions are inlined, and whatever depends on neither the
// configuration nor a local is computed at once.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "checker/sampling/code/program.h"
#include "core/language/models.h"
#include "core/semantics/operators.h"

namespace settle::sampling {

class ClosureCompiler {
 public:
  enum class Use { action, condition, anywhere, first_values };  // as in Program

  ClosureCompiler(Program& program, Use use)
      : program_(program),
        layout_(program.layout()),
        protocol_(program.instance().protocol()),
        use_(use),
        may_block_(has_blocking_channels(protocol_)) {}

  Rule rule(const Action& action);
  Code expression(const Expr& expr, int locals);

 private:
  using Reach = Code::Reach;
  using Assignments = std::vector<std::pair<int, Code>>;  // to slots
  using Probability = std::function<Fraction(Machine&)>;

  // What the code that is being compiled depends on.
  struct Dependence {
    bool on_state = false;
    int lowest_slot = std::numeric_limits<int>::max();
  };

  // While it lives, the locals are the arguments of a call.
  class Inlined {
   public:
    Inlined(ClosureCompiler& compiler, const std::vector<ExprPtr>& arguments);
    Inlined(const Inlined&) = delete;
    Inlined& operator=(const Inlined&) = delete;
    ~Inlined();

    Code before(const Code& body) const;  // the arguments are evaluated, and then the body

   private:
    ClosureCompiler& compiler_;
    int top_;
    std::vector<Code> other_locals_;
    Assignments assignments_;
  };

  template <class Function>
  Code closure(Function function, Reach reach = Reach::unknown) {
    struct Instantiated final : Closure {
      explicit Instantiated(Function given) : function(std::move(given)) {}
      Word run(Machine& machine) const override { return function(machine); }
      Function function;
    };
    program_.closures_.push_back(std::make_unique<Instantiated>(std::move(function)));
    return {
        .kind = Code::Kind::closure, .reach = reach, .closure = program_.closures_.back().get()};
  }

  // closure_compiler.cpp
  int new_slot();
  int push_local(Reach reach);
  void pop_local();
  Code value(const Expr& expr) { return compile(expr, false); }
  Code elements(const Expr& expr) { return compile(expr, true); }  // a range stays one
  Code operand(const Expr& expr, int position) { return value(*expr.operands[position]); }
  Code compile(const Expr& expr, bool keep_range);
  Code folded(const Code& code);
  Code call(const Expr& expr, bool keep_range);
  Code recursive_call(const Expr& expr, bool keep_range);

  // expressions.cpp
  Code translate(const Expr& expr, bool keep_range);
  Code binary(const Expr& expr);
  template <class OnNumbers>
  Code binary(const Expr& expr, OnNumbers on_numbers);
  Code owner_of(const Expr& field);
  Code read(const Expr& field);
  Code read_face(const Expr& field, int faces);
  Code give_first_value(const Expr& expr);
  Code before(const Expr& expr);
  Code first_value(const Expr& expr);
  Code deliverable(const Expr& channel);
  Code enabled(const std::vector<Code>& operands, int action);
  Code terminal();

  // collections.cpp
  Code collection(const Expr& expr, bool keep_range);
  Code extreme(const Expr& expr);
  Code reordered(const Expr& expr);
  Code item_or_default(const Expr& expr);
  Code quantifier(ExprKind kind, const Code& set, const std::function<Code()>& compile_body);
  Code loop(ExprKind kind, const Code& set, int slot, const Code& body);

  // graph_functions.cpp
  Code graph_function(const Expr& expr);

  // statements.cpp
  Code block(const Block& statements);
  Code statement(const Statement& statement);
  Code can_send(const Expr& expr);
  Code pick(const Statement& statement);
  Code assignment(const Statement& statement);
  Probability probability(const Expr& expr);

  Program& program_;
  const CellLayout& layout_;
  const Protocol& protocol_;
  Use use_;
  bool may_block_;
  const std::set<const Expr*>* updates_ = nullptr;  // of the action that is being compiled
  std::optional<Word> partner_;                     // in an interaction
  std::vector<Code> locals_;
  int top_ = 0;    // the first free slot
  int depth_ = 0;  // of the expression that is being compiled
  Dependence dependence_;
  std::map<std::tuple<int, bool, std::optional<Word>>, const Code*> recursive_bodies_;
};

}  // namespace settle::sampling
