// Decides the formulas of the proofs for every network on a fixed number of processes.
//
// A proof instantiates quantifiers and axioms on a few processes. Here they are instantiated on
// all, so a formula is possible only if every axiom allows it.
#pragma once

#include <set>
#include <vector>

#include "checker/proof/logic/query.h"
#include "checker/proof/translation/network_theory.h"
#include "core/semantics/instance.h"

namespace settle::reference {

class FiniteSolver {
 public:
  FiniteSolver(logic::Formulas& formulas, int processes, const Context& context);

  void assume(logic::Formula formula);
  bool is_possible(logic::Formula formula);
  // The same question with the instances or the quantifiers that a proof has at that reach.
  bool is_refuted_in_a_proof(logic::Formula formula, int reach);
  // Whether it has no count, sum, nonlinear operation or quantifier over integers, of which the
  // axioms tell only a part.
  bool is_exact(logic::Formula formula);

  logic::Formula process(Process p) const { return processes_[p]; }
  logic::Symbolic constant(const Value& value) const;
  // That each function of the graph has the evaluator's value, and is undefined where that has
  // none.
  logic::Formula is_network_of(const Instance& instance, logic::NetworkTheory& network) const;

 private:
  logic::Formula is_someone(logic::Formula term) const;
  void add(logic::Formula formula);
  void expand(logic::Formula formula);
  void state_axioms(logic::Function& function, logic::Terms arguments, std::size_t next = 0);

  logic::Formulas& formulas_;
  const Context& context_;
  logic::Terms processes_;
  std::vector<logic::Premise> premises_;
  logic::SmtScript script_{/*has_quantifiers=*/false};
  logic::Z3Session session_;
  std::set<int> expanded_, added_;
};

}  // namespace settle::reference
