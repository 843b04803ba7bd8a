// How far a condition is from holding, as a term: the branch distance of search-based testing. A
// conjunction is as far as the sum of its parts, and a disjunction as far as its nearest part.
#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "checker/local_search/tuning.h"
#include "core/model/term.h"

namespace settle::hunting {

class Distances {
 public:
  explicit Distances(Terms& terms) : terms_(terms) {}

  // Zero exactly where the condition holds, and positive elsewhere.
  //
  // A quantifier is a chain of `both` or `either`, along which a change would have to travel. So a
  // long one gets the distance of a balanced tree of its parts.
  Term to(Term condition) {
    const std::vector<Term> order = terms_.subterms({&condition, 1});
    std::unordered_set<Term> inner_links;
    for (const Term term : order) {
      for (const Term operand : {terms_[term].a, terms_[term].b}) {
        if (terms_[operand].op == terms_[term].op) inner_links.insert(operand);
      }
    }
    for (const Term term : order) {
      if ((term != condition && !is_condition(term)) || known_.contains(term)) continue;
      const Op op = terms_[term].op;
      std::vector<Term> parts;
      if ((op == Op::both || op == Op::either) && !inner_links.contains(term))
        parts = parts_of_chain(term);
      const bool is_long =
          parts.size() > tuning::long_chain &&
          std::ranges::all_of(parts, [&](Term part) { return is_condition(part); });
      known_.emplace(term, is_long ? of_parts(op, parts) : of_term(term));
    }
    return known_.at(condition).to_true;
  }

 private:
  struct BranchDistance {
    Term to_true{};
    Term to_false{};
  };

  bool is_condition(Term term) const {
    return terms_.bounds(term).low >= 0 && terms_.bounds(term).high <= 1;
  }

  Term nearer(Term x, Term y) { return terms_.apply(Op::smaller, x, y); }
  Term sum(Term x, Term y) { return nearer(terms_.add(x, y), terms_.constant(tuning::farthest)); }

  BranchDistance of_term(Term term) {
    const TermNode node = terms_[term];
    if (node.op == Op::constant) {
      const Term never = terms_.constant(tuning::farthest_comparison);
      return node.number != 0 ? BranchDistance{false_term, never}
                              : BranchDistance{never, false_term};
    }
    if (!is_condition(node.a) || !is_condition(node.b) || !is_condition(node.c))
      return of_comparison(term);
    const BranchDistance a = of_operand(node.a);
    const BranchDistance b = of_operand(node.b);
    if (node.op == Op::both || node.op == Op::either) return connect(node.op, a, b);
    if (node.op == Op::equal && node.b == false_term) return {a.to_false, a.to_true};
    if (node.op == Op::equal && node.a == false_term) return {b.to_false, b.to_true};
    if (node.op != Op::choose) return of_comparison(term);
    const BranchDistance c = of_operand(node.c);
    return {nearer(sum(a.to_true, b.to_true), sum(a.to_false, c.to_true)),
            nearer(sum(a.to_true, b.to_false), sum(a.to_false, c.to_false))};
  }

  std::vector<Term> parts_of_chain(Term term) const {
    std::vector<Term> parts;
    std::unordered_set<Term> seen;
    for (std::vector<Term> open{term}; !open.empty();) {
      const Term next = open.back();
      open.pop_back();
      if (!seen.insert(next).second) continue;
      if (terms_[next].op == terms_[term].op) {
        open.insert(open.end(), {terms_[next].a, terms_[next].b});
      } else {
        parts.push_back(next);
      }
    }
    return parts;
  }

  BranchDistance of_parts(Op op, std::span<const Term> parts) {
    if (parts.size() == 1) return of_operand(parts[0]);
    const BranchDistance front = of_parts(op, parts.first(parts.size() / 2));
    return connect(op, front, of_parts(op, parts.subspan(parts.size() / 2)));
  }

  BranchDistance of_operand(Term operand) {
    const auto found = known_.find(operand);
    return found != known_.end() ? found->second
                                 : BranchDistance{terms_.negation(operand), operand};
  }

  BranchDistance connect(Op op, BranchDistance a, BranchDistance b) {
    if (op == Op::both) return {sum(a.to_true, b.to_true), nearer(a.to_false, b.to_false)};
    return {nearer(a.to_true, b.to_true), sum(a.to_false, b.to_false)};
  }

  // Two counts or wide integers are as far from equal as their difference. For other values, such
  // as enums, the distance is 0 or 1.
  BranchDistance of_comparison(Term term) {
    const TermNode node = terms_[term];
    const auto graded = [&](Term side) {
      return terms_[side].op == Op::add || terms_.bounds(side).span() > tuning::graded_span;
    };
    if (node.op != Op::less && (node.op != Op::equal || !(graded(node.a) || graded(node.b)))) {
      return {terms_.negation(term), term};
    }
    const Term up = terms_.apply(Op::subtract, node.a, node.b);
    const Term down = terms_.apply(Op::subtract, node.b, node.a);
    const auto held = [&](Term gap) {
      return terms_.apply(Op::smaller, terms_.apply(Op::larger, gap, true_term),
                          terms_.constant(tuning::farthest_comparison));
    };
    if (node.op == Op::equal)
      return {terms_.choose(term, false_term, held(terms_.apply(Op::larger, up, down))), term};
    return {terms_.choose(term, false_term, held(terms_.add(up, true_term))),
            terms_.choose(term, held(down), false_term)};
  }

  Terms& terms_;
  std::unordered_map<Term, BranchDistance> known_;
};

}  // namespace settle::hunting
