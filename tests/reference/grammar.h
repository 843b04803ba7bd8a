// The grammar that random protocols are drawn from.
//
// In a rule's text, `$` and a capital is a symbol to expand:
//   B  a condition       G  a condition on the whole network       I  an integer
//   P  a process that may be read        O  one whose neighbours may be read too
//   N  a set of processes that may be read, never empty            Z  a set of integers, likewise
//   S  a statement       R  a guard with its statements            F  a probability
//   X  a value of a cyclic variable      C  a claim                M  a measure
//   Y  a prefix          W  a bound      U  a unit                 A  the name of an action
//   J  an initial condition              T  a condition on a step
//   L  a list of integers, which may be empty
// `$q` and `$i` are a new name for a process and an integer, in scope from the next `:`, `;` or
// `{` to the end of the rule or of its braces. A variable's rules have `@` for its name and `%` for
// its size.
#pragma once

#include <string>
#include <vector>

namespace settle::reference {

// What a rule needs of the protocol, and of the place where it is used.
enum Need : unsigned {
  rooted = 1U << 0,
  named = 1U << 1,  // ids, indices, ports and weights
  on_ring = 1U << 2,
  coins = 1U << 3,
  risky = 1U << 4,  // may well be a fault
  in_action = 1U << 5,
  in_claim = 1U << 6,
  in_step = 1U << 7,
  nested = 1U << 8,
  before_coins = 1U << 9,
  has_legitimate = 1U << 10,
  one_writer = 1U << 11,  // the central daemon
  restless = 1U << 12,    // a protocol without such rules mostly comes to rest
  uncrossed = 1U << 13,   // no cross-over composition has renamed the actions
  on_tree = 1U << 14,
  lists = 1U << 15,  // comprehensions, defaults, named fields, floor and ceil
};

struct Rule {
  char symbol = 'B';
  std::string text;
  int weight = 1;
  unsigned needs = 0;
};

struct Shape {
  int nodes = 0;
  int degree = 0;
  int size = 0;  // what `%` stands for
};

struct VariableKind {
  std::string declaration;
  int weight = 1;
  int (*values)(Shape) = nullptr;  // at one process, or of a global
  std::vector<Rule> rules;
  unsigned needs = 0;
};

const std::vector<Rule>& common_rules();
const std::vector<VariableKind>& variable_kinds();
const VariableKind& cyclic_kind();  // its values can mostly be rotated

// The simplest text of a symbol, for shrinking, or nullptr.
const char* simplest(char symbol);

}  // namespace settle::reference
