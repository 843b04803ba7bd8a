#include "core/model/term_diagrams.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace settle {
namespace {

bool is_associative(Op op) {
  return op == Op::both || op == Op::either || op == Op::add || op == Op::smaller ||
         op == Op::larger;
}

}  // namespace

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

// A chain such as a + b + c is built from its lowest parts up, since an operation then leaves what
// is below as it is. With a ceiling, a sum stops growing there.
Diagram TermDiagrams::of_chain(Term chain, const Inner& inner,
                               std::optional<std::int64_t> ceiling) {
  std::vector<Diagram> parts;
  for (std::vector<Term> open{terms_[chain].a, terms_[chain].b}; !open.empty();) {
    const Term part = open.back();
    open.pop_back();
    if (inner.contains(part)) {
      open.insert(open.end(), {terms_[part].a, terms_[part].b});
      continue;
    }
    parts.push_back(built_.at(part));
    if (terms_.bounds(part).low < 0) ceiling.reset();
  }
  std::ranges::stable_sort(parts, std::greater(), [this](Diagram part) { return level(part); });
  Diagram all = parts.front();
  for (const Diagram part : std::span(parts).subspan(1)) {
    all = apply(terms_[chain].op, all, part);
    if (ceiling) all = apply(Op::smaller, all, leaf(*ceiling));
  }
  return all;
}

// A sum that is only compared with a constant need not tell the values above that constant apart.
std::optional<Term> TermDiagrams::compared_sum(Term term) const {
  constexpr std::int64_t small = std::int64_t{1} << 32;
  const TermNode& node = terms_[term];
  if (node.op != Op::equal && node.op != Op::less) return std::nullopt;
  for (const auto& [sum, other] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
    const auto is_small = [&](Term t) {
      return terms_.bounds(t).low >= 0 && terms_.bounds(t).high < small;
    };
    if (terms_[sum].op == Op::add && is_small(sum) && terms_.is_constant(other) && is_small(other))
      return sum;
  }
  return std::nullopt;
}

Diagram TermDiagrams::of(Term term) {
  const auto is_built = [this](Term part) { return built_.contains(part); };
  if (is_built(term)) return built_.at(term);
  const std::vector<Term> order = terms_.subterms({&term, 1}, is_built);
  // The terms that get no diagram of their own: they have one user, which takes them apart.
  Inner inner;
  std::unordered_set<Term> used;
  for (const Term user : order) {
    if (is_built(user)) continue;
    const TermNode& node = terms_[user];
    for (const Term part : {node.a, node.b, node.c}) {
      const bool joins =
          (is_associative(node.op) && terms_[part].op == node.op) || compared_sum(user) == part;
      if (used.insert(part).second && joins && !is_built(part)) {
        inner.insert(part);
      } else {
        inner.erase(part);
      }
    }
  }
  for (const Term part : order) {
    if (is_built(part) || inner.contains(part)) continue;
    const TermNode& node = terms_[part];
    const std::optional<Term> sum = compared_sum(part);
    if (sum && inner.contains(*sum)) {
      const Diagram constant = built_.at(*sum == node.a ? node.b : node.a);
      const Diagram clamped = of_chain(*sum, inner, value(constant) + 1);
      built_.emplace(part, *sum == node.a ? apply(node.op, clamped, constant)
                                          : apply(node.op, constant, clamped));
    } else {
      built_.emplace(part,
                     is_associative(node.op) ? of_chain(part, inner, std::nullopt) : of_node(part));
    }
  }
  return built_.at(term);
}

}  // namespace settle
