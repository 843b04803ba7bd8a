// How far a condition is from holding, as a term: the branch distance of search-based testing. A
// conjunction is as far as the sum of its parts, and a disjunction as far as its nearest part.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "core/model/term.h"

namespace settle::hunting {

class Distances {
 public:
  explicit Distances(Terms& terms) : terms_(terms) {}

  // Zero exactly where the condition holds, and positive elsewhere.
  Term to(Term condition);

 private:
  struct BranchDistance {
    Term to_true{};
    Term to_false{};
  };

  bool is_condition(Term term) const;
  Term nearer(Term x, Term y) { return terms_.apply(Op::smaller, x, y); }
  Term sum(Term x, Term y);
  BranchDistance of_term(Term term);
  std::vector<Term> parts_of_chain(Term term) const;
  BranchDistance of_parts(Op op, std::span<const Term> parts);
  BranchDistance of_operand(Term operand);
  BranchDistance connect(Op op, BranchDistance a, BranchDistance b);
  BranchDistance of_comparison(Term term);

  Terms& terms_;
  std::unordered_map<Term, BranchDistance> known_;
};

}  // namespace settle::hunting
