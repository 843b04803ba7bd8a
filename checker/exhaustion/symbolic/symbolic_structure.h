// A model on decision diagrams: its reachable configurations, and the truth of predicates in them.
#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/symbolic/symbolic_walks.h"

namespace settle::engine {

// Only the search has shown that the answer needs what diagrams cannot give.
struct BeyondDiagrams {
  const char* reason;
};

class SymbolicStructure {
 public:
  // Finds the reachable configurations. budget_for(count) is what it may spend on that in all, if
  // at least so many are reachable. Throws DiagramTable::TooLarge past that, BeyondDiagrams, and
  // Error if a reachable configuration has an evaluation error.
  using BudgetFor = std::function<DiagramBudget(long double)>;
  static std::unique_ptr<SymbolicStructure> explore(const Model& model, Context& context,
                                                    const BudgetFor& budget_for);

  SymbolicStructure(const Model& model, std::vector<Table> digits, Context& context);

  // A copy without the relations and the other diagrams that searches have left, which is small.
  std::unique_ptr<SymbolicStructure> renewed() const;

  const Model& model() const { return space_.model(); }
  SymbolicSpace& space() { return space_; }
  const DiagramSet& initial() const { return initial_; }
  const DiagramSet& reachable() const { return reachable_; }

  // With all the steps. `observed` are the moves that get marks of their own.
  SymbolicGraph graph(bool environment, const std::vector<Move>& observed = {});
  // All that the executions from these configurations come to. The last few results are kept.
  DiagramSet reached_from(const DiagramSet& starts, bool environment);

  // The members of `among`, which must be reachable, where a term holds.
  DiagramSet select(Term condition, const DiagramSet& among);
  // Works out the nested claims that a term reads, so that diagrams can be made of it.
  void define_nested_claims(Term term);
  // Throws the error that the condition has at the least member, if there is one.
  void refuse(const DiagramSet& erroneous, const Expr& condition,
              const std::vector<Value>& bindings = {});

  // Sets in which no execution, with or without the environment, can stay in a fair way.
  std::vector<std::pair<bool, DiagramSet>>& transient_sets() { return transient_sets_; }

 private:
  struct Reached {
    bool environment = true;
    DiagramSet starts;
    DiagramSet all;
  };

  void find_reachable(const std::function<void(long double)>& has_found);
  bool add_written_digits(std::vector<Table>& digits);
  void refuse_erroneous_steps();

  SymbolicSpace space_;
  SymbolicSteps steps_;
  MarkPool marks_;
  std::map<std::pair<bool, std::vector<Move>>, MarkLayout> layouts_;
  DiagramSet initial_;
  DiagramSet reachable_;
  std::map<Term, DiagramSet> conditions_;  // some that were selected by
  std::list<Reached> recent_;              // the latest first
  std::vector<std::pair<bool, DiagramSet>> transient_sets_;
};

}  // namespace settle::engine
