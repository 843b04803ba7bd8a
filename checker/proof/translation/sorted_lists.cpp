// An item of a sorted list, such as the second largest value of the neighbours. A list has no
// formula, but its first item is the least of a set, and the next one is the least of the rest.

#include <utility>

#include "checker/proof/translation/translator.h"

namespace settle::logic {
namespace {

// Each position takes one more choice of a least element, whose quantifier holds all the others.
constexpr std::int64_t greatest_rank = 3;

}  // namespace

// It gives nothing, and adds no hazard, unless the expression is a `sorted` that may be reversed
// or named by definitions.
std::optional<Translator::SortedList> Translator::sorted_list(const Expr& expr) {
  const auto& definitions = theory_.protocol.definitions;
  const auto inside = [&](const Expr& part) -> const Expr* {
    if (part.kind == ExprKind::reversed) return part.operands[0].get();
    if (part.kind != ExprKind::call || definitions[part.index].depth_limit) return nullptr;
    return definitions[part.index].body.get();
  };
  const Expr* innermost = &expr;
  while (const Expr* next = inside(*innermost)) innermost = next;
  if (innermost->kind != ExprKind::sorted) return std::nullopt;

  SortedList list;
  const std::vector<Symbolic> outer = frame_;
  for (const Expr* part = &expr; part != innermost; part = inside(*part)) {
    if (part->kind == ExprKind::call) frame_ = operands(*part);
    list.descends = list.descends != (part->kind == ExprKind::reversed);
  }
  list.entries = entries_of(*innermost->operands[0]);
  frame_ = outer;
  if (setting_.hazards != nullptr) {
    hazard(!for_all(list.entries, [](const Symbolic& entry) { return !entry.items[0].is_none; }),
           "an element is none", innermost->span);
  }
  return list;
}

// Of a set, or of a list by comprehension over a set.
Symbolic Translator::entries_of(const Expr& collection) {
  if (collection.kind == ExprKind::call &&
      !theory_.protocol.definitions[collection.index].depth_limit) {
    const std::vector<Symbolic> outer = std::exchange(frame_, operands(collection));
    Symbolic entries = entries_of(*theory_.protocol.definitions[collection.index].body);
    frame_ = outer;
    return entries;
  }
  const bool is_listing = collection.kind == ExprKind::listing;
  Symbolic entries = set(is_listing ? *collection.operands[0] : collection);
  for (Generator& generator : entries.generators) {
    generator = renamed(generator);
    std::vector<Symbolic> entry{generator.element};
    if (is_listing) entry.insert(entry.begin(), body_at(collection, generator));
    generator.element = tuple_of(formulas_, std::move(entry));
  }
  return entries;
}

Symbolic Translator::item_by_rank(const SortedList& list, const Expr& item) {
  const auto rank = term(*item.operands[1], Sort::integer).literal();
  if (!rank || *rank < 0 || *rank > greatest_rank)
    throw Untranslatable{"an item of a sorted list other than one of the first four"};
  Symbolic rest = list.entries;
  Extreme best = extreme_of(rest, list.descends);
  for (std::int64_t i = 0; i < *rank; ++i) {
    rest =
        filter(std::move(rest), [&](const Symbolic& entry) { return !equals(entry, best.value); });
    best = extreme_of(rest, list.descends);
  }
  Symbolic found = best.value.items.empty() ? none_value(formulas_) : best.value.items[0];
  if (item.operands.size() > 2)
    return choice(best.exists, found, value_if(!best.exists, *item.operands[2]));
  hazard(!best.exists, "the list has no such item", item.span);
  return found;
}

}  // namespace settle::logic
