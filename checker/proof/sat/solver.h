// Clauses, and CaDiCaL to decide them. No other file knows the library.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "checker/proof/sat/budget.h"

namespace settle::sat {

// The number of a variable, which is negative for its negation.
enum class Literal : int {};
using Literals = std::vector<Literal>;

constexpr Literal operator!(Literal literal) { return Literal{-static_cast<int>(literal)}; }

Literals negated(Literals literals);  // each of them

inline constexpr Literal true_literal{1};
inline constexpr Literal false_literal{-1};

enum class Answer { satisfiable, unsatisfiable, open };

// Each member that adds or solves throws as Budget::spend does.
class Solver {
 public:
  // Simplifying the clauses now and then would only delay many easy questions.
  // With `many`, each follows a few new clauses, so trying the trivial assignments first is waste
  // too.
  enum class Questions { hard, easy, many };

  explicit Solver(Budget& budget, Questions questions = Questions::hard);
  ~Solver();

  Budget& budget() const { return budget_; }

  int variables() const { return variables_; }
  Literal fresh();
  void add(const Literals& clause);

  // Whether the clauses can be met together with the assumptions. The answer is open if that takes
  // more than `most_work`, or than the budget has. Later calls profit from what it has learnt.
  Answer solve(const Literals& assumptions, std::int64_t most_work);
  Answer solve(const Literals& assumptions) { return solve(assumptions, budget_.left()); }
  // The same with one more clause, which holds for this call only.
  Answer solve_with(Literals clause, Literals assumptions, std::int64_t most_work);
  Answer solve_with(const Literals& clause, const Literals& assumptions) {
    return solve_with(clause, assumptions, budget_.left());
  }
  // In the last solution that was found, which must be younger than the literal.
  bool value(Literal literal) const;
  // Whether the last answer needed this assumption. It must be `unsatisfiable`, with no clause
  // added since.
  bool needed(Literal assumption);

 private:
  class Library;

  Budget& budget_;
  Questions questions_;
  std::unique_ptr<Library> library_;
  int variables_ = 0;
  Literal passing_clause_ = false_literal;  // it switches on the last clause of solve_with
  bool assumed_false_ = false;              // in the last call
  std::vector<bool> solution_;
};

}  // namespace settle::sat
