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
  // For work that diagrams cannot do, for this reason.
  void explicitly(const char* reason, const std::function<void(StateSpaces&)>& work);

 private:
  // What has become of the diagrams in the work at hand.
  struct Outcome {
    const char* failure = nullptr;  // why they gave no answer
    bool may_get_further = false;   // with a larger budget
    bool is_worth_telling = true;   // in a refusal
  };

  StateSpaces& spaces();
  StateSpaces& explicit_spaces();
  bool pass_over(Outcome outcome);
  bool attempt(const char* success, const std::function<void()>& work);
  void note_reachable(const Count& count);
  bool count_on_diagrams(long double known, const Predicate& legitimate, Report& report);
  void count_explicitly(const Predicate& legitimate, Report& report);
  void or_else_on_diagrams(const std::function<void()>& work,
                           const std::function<bool()>& last_try);

  Planner& planner_;
  std::optional<StateSpaces> spaces_;
  std::unique_ptr<SymbolicStructure> diagrams_;
  bool diagrams_have_grown_ = false;  // since they last gave back their memory
  DiagramBudget budget_;              // the latest
  Outcome outcome_;
  long double reachable_ = 0;
};

}  // namespace settle::engine
