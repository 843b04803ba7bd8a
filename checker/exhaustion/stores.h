// The stores of one check. Each question goes to decision diagrams first, as far as the planner
// allows, and to the indexed or the hashed store if they give no answer.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "checker/exhaustion/answers/solver.h"
#include "checker/exhaustion/structure/state_spaces.h"

namespace settle::engine {

class SymbolicStructure;

class Stores {
 public:
  explicit Stores(Planner& planner);
  ~Stores();

  // Fills in the counts and the warnings about actions, and meets any error in the actions. It must
  // be called first.
  void count(const Predicate& legitimate, Report& report);

  // Calls `answer` with one solver after another, until a call returns.
  void solve(const Question& question, const std::function<void(Solver&)>& answer);

  StateSpaces& explicit_spaces();

 private:
  using BudgetFor = std::function<DiagramBudget(long double)>;

  bool attempt(const std::function<void()>& work);
  bool count_on_diagrams(const BudgetFor& budget_for, const Predicate& legitimate, Report& report);
  void count_explicitly(const Predicate& legitimate, Report& report);
  void or_else_on_diagrams(const std::function<void()>& work, bool has_spent_all,
                           const std::function<bool()>& last_try);

  Planner& planner_;
  std::optional<StateSpaces> spaces_;
  std::unique_ptr<SymbolicStructure> diagrams_;
  bool suits_diagrams_ = false;
  bool ran_out_of_effort_ = false;    // the last try did, and forcing diagrams would give it more
  bool diagrams_have_grown_ = false;  // since they last gave back their memory
  long double reachable_ = 0;
};

}  // namespace settle::engine
