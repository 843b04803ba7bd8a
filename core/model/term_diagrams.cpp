#include "core/model/term_diagrams.h"

namespace settle {

Diagram TermDiagrams::apply(Op op, Diagram a, Diagram b) {
  if (op == Op::both) return both(a, b);
  if (op == Op::either) return either(a, b);
  const auto [entry, added] = operations_.try_emplace(op);
  if (added) entry->second = new_operation();
  return combine(entry->second, a, b, [&](Diagram x, Diagram y) {
    if (level(x) != leaf_level || level(y) != leaf_level) return undecided;
    return leaf(compute(op, value(x), value(y)));
  });
}

// The diagrams of its operands are built.
Diagram TermDiagrams::of_node(Term term) {
  const TermNode& node = terms_[term];
  if (node.op == Op::constant) return leaf(node.number);
  if (node.op == Op::input) return of_input(terms_.input_of(term));
  const Diagram a = built_.at(node.a);
  if (node.op == Op::choose) return choose(a, built_.at(node.b), built_.at(node.c));
  if (node.op != Op::lookup) return apply(node.op, a, built_.at(node.b));
  return combine(new_operation(), a, nowhere, [&](Diagram x, Diagram /*unused*/) {
    return level(x) == leaf_level ? leaf(look_up(terms_.table_of(term), value(x))) : undecided;
  });
}

Diagram TermDiagrams::of(Term term) {
  if (const auto known = built_.find(term); known != built_.end()) return known->second;
  for (const Term part : terms_.subterms({&term, 1})) build_from_operands(part);
  return built_.at(term);
}

}  // namespace settle
