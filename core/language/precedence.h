// Where an expression that is written out again needs parentheses.
#pragma once

#include <map>

#include "core/language/syntax.h"

namespace settle::precedence {

// From the loosest binding to the tightest.
enum Level {
  quantifier,
  implication,
  disjunction,
  conjunction,
  negation,
  comparison,
  range,
  term,
  factor,
  atom
};

struct Infix {
  const char* word;
  Level level;

  // The loosest operands that need no parentheses.
  int left() const { return level == implication || level == comparison ? level + 1 : level; }
  int right() const { return level == disjunction || level == conjunction ? level : level + 1; }
};

// It is null if the operator does not stand between its operands.
inline const Infix* infix_of(ExprKind kind) {
  static const std::map<ExprKind, Infix> infixes{{ExprKind::implies, {" implies ", implication}},
                                                 {ExprKind::logical_or, {" or ", disjunction}},
                                                 {ExprKind::logical_and, {" and ", conjunction}},
                                                 {ExprKind::equal, {" == ", comparison}},
                                                 {ExprKind::starts_at, {" == ", comparison}},
                                                 {ExprKind::not_equal, {" != ", comparison}},
                                                 {ExprKind::less, {" < ", comparison}},
                                                 {ExprKind::less_equal, {" <= ", comparison}},
                                                 {ExprKind::greater, {" > ", comparison}},
                                                 {ExprKind::greater_equal, {" >= ", comparison}},
                                                 {ExprKind::member, {" in ", comparison}},
                                                 {ExprKind::range, {"..", range}},
                                                 {ExprKind::add, {" + ", term}},
                                                 {ExprKind::subtract, {" - ", term}},
                                                 {ExprKind::multiply, {" * ", factor}},
                                                 {ExprKind::divide, {" / ", factor}},
                                                 {ExprKind::modulo, {" mod ", factor}}};
  const auto found = infixes.find(kind);
  return found == infixes.end() ? nullptr : &found->second;
}

inline Level level_of(ExprKind kind) {
  if (const Infix* infix = infix_of(kind)) return infix->level;
  if (kind == ExprKind::forall || kind == ExprKind::exists || kind == ExprKind::conditional)
    return quantifier;
  return kind == ExprKind::logical_not ? negation : atom;
}

}  // namespace settle::precedence
