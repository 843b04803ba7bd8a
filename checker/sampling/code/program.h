// The actions and conditions of an instance, compiled once for all processes.
//
// A Model unrolls every quantifier and has terms for each process. Here a quantifier stays a loop
// over the neighbours, so the code has the size of the protocol's text on any network.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "checker/sampling/code/cell_layout.h"
#include "checker/sampling/code/machine.h"

namespace settle::sampling {

// The protocol or a condition has something that random runs cannot take.
class Unsupported : public Error {
 public:
  using Error::Error;
};

// An action, with `p` in slot 0.
struct Rule {
  bool meets(int constraint) const { return std::ranges::count(constraints, constraint) > 0; }

  int priority = 0;
  Code guard;
  Code body;
  std::vector<int> constraints;  // of fairness, beside that of its program
};

struct Meeting {
  int initiator = 0;
  std::vector<int> actions;
};

// Any number of threads may run it, each on a Machine of its own, once all is compiled.
class Program {
 public:
  // Throws Error, which may be Unsupported.
  explicit Program(const Instance& instance);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const Instance& instance() const { return layout_.instance(); }
  const CellLayout& layout() const { return layout_; }
  const Dimensions& dimensions() const { return dimensions_; }
  const Rule& rule(int action) const { return rules_[action]; }
  bool has_environment() const { return dimensions_.actors > layout_.size(); }
  bool has_constraints_on_actions() const {
    return std::ranges::any_of(rules_, [](const Rule& each) { return !each.constraints.empty(); });
  }

  // For a machine that has seen every change since its reset.
  Code compile_condition(const Expr& condition);
  // For a machine in any state. The first slots hold the expression's locals.
  Code compile_expression(const Expr& expr, int locals);
  // Of a part of `initial`. It gives the ghosts their first values, in place of testing them.
  Code compile_first_values(const Expr& condition);
  // Each E of a `before(E)` in the code so far, with the number of its locals.
  const std::vector<std::pair<const Expr*, int>>& uses_of_before() const { return uses_of_before_; }

  // Of the process's program or of its application, by priority.
  const std::vector<int>& actions_of(Word p, bool application) const {
    return actions_[(actions_.size() == 2 ? 0 : 2 * p) + (application ? 1 : 0)];
  }
  // Of a population: each ordered pair of neighbours.
  const std::vector<Meeting>& meetings() const { return meetings_; }

  // Calls `visit` with each of these actions that is enabled at the process.
  template <class Visit>
  void for_each_enabled(Machine& machine, Word p, const std::vector<int>& actions,
                        const Visit& visit) const {
    machine.actor = machine.frame[0] = p;
    int winning = std::numeric_limits<int>::max();
    for (const int action : actions) {
      const Rule& tried = rules_[action];
      if (tried.priority > winning) break;
      if (!truth(tried.guard(machine))) continue;
      if (tried.priority != no_priority) winning = tried.priority;
      visit(action);
    }
  }

 private:
  friend class ClosureCompiler;

  void list_actions();
  void list_meetings();

  CellLayout layout_;
  Dimensions dimensions_;
  Arena constants_;
  std::vector<std::unique_ptr<Closure>> closures_;
  std::deque<Code> recursive_bodies_;
  int slots_ = 1;  // that one frame needs at most
  std::vector<Rule> rules_;
  std::vector<std::vector<int>> actions_;  // two lists for each process, or for all
  std::vector<Meeting> meetings_;
  std::vector<std::pair<const Expr*, int>> uses_of_before_;
};

}  // namespace settle::sampling
