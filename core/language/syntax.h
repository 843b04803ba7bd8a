// The syntax tree of expressions, statements and types, with every name resolved.
//
// Local names live in a frame, a stack that starts with the parameters of the definition (or with
// `p` in an action or a type, or the `forall` prefixes in a claim). Each binder and each `let`
// pushes one entry, which lasts to the end of its body or block.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/base/error.h"

namespace settle {

struct Expr;
using ExprPtr = std::shared_ptr<const Expr>;

// Each comment gives the operands, and what `index` and `number` mean.
enum class ExprKind {
  integer,        // number
  decimal,        // numerator, denominator: integers in lowest terms
  boolean,        // number: 0 or 1
  none,           //
  enum_constant,  // index: the enum; number: its ordinal
  enum_set,       // index: the enum
  parameter,      // index
  local,          // index: the position in the frame
  call,           // arguments; index: the definition
  field,          // process, [array index]; index: the variable
  global,         // [array index]; index: the variable

  logical_not,  // a
  logical_and,  // a, b
  logical_or,
  implies,
  conditional,  // condition, then, else

  equal,  // a, b; the orderings are inclusions on sets, and lexicographic on sequences
  not_equal,
  less,
  less_equal,
  greater,
  greater_equal,
  member,  // element, set or list

  // A ghost and its first value. A value outside the type must not rule a configuration out, and is
  // an error only where all else in `initial` holds. So each must_fit comes after every starts_at.
  starts_at,  // they are equal, or the value is outside the type
  must_fit,   // true, or an error if the value is outside the type

  negate,    // a
  add,       // a, b: sum, union or concatenation
  subtract,  // a, b: difference of integers or of sets
  multiply,  // a, b: product or intersection
  divide,    // number: 1 if it computes a `floor` or a `ceil`, and so is meant to round
  modulo,
  absolute,  // a
  smaller,   // a, b: min(a, b)
  larger,

  // These two stand only in the arithmetic of a bound.
  power,      // base, exponent
  logarithm,  // a: log2(a)

  round_down,  // a: floor(a). Division is exact in a, as rounding.h says
  round_up,    // a: ceil(a)

  range,     // low, high: integers
  set,       // elements
  sequence,  // items; number: 1 for a tuple, 0 for a list
  item,      // sequence, position from 0, [the value if a list has no such item]
  take,      // list, k: its first k items, with k held to 0..size
  drop,      // list, k: all but those
  sorted,    // set or list: a list
  reversed,  // list
  size,      // set or list
  least,     // set or list, [the value if it is empty]: min(S)
  greatest,
  subsets,  // set

  forall,  // set or list, body: the body has one more local
  exists,
  count,
  sum,
  minimum,
  maximum,
  filter,   // {x in S: C}. As the condition of a comprehension, it takes a list to a list too
  listing,  // [E for x in S]
  image,    // {E for x in S}

  graph,  // arguments; index: a GraphFunction

  deliverable,  // a field that names a channel: the set of the messages that can be received now
  can_send,     // arguments; index: a procedure, which has some picks that no full channel blocks

  enabled,     // process, [arguments of the action]; index: the action, or any_program_action
  terminal,    //
  legitimate,  //
  next,        // a
  moved,       // as enabled
  always,      // predicate; number: 1 if `without environment`
  possibly,
  faulty,   // process
  crashed,  // process
  before,   // a
};

inline constexpr int any_program_action = -1;

// What depends on the network alone.
enum class GraphFunction {
  size,        // n
  links,       // m
  processes,   // V
  process_at,  // V[i]
  index,       // index(p)
  id,          // id(p)
  root,
  neighbors,  // N(p)
  degree,     // degree(p)
  max_degree,
  diameter,
  distance,  // distance(p, q)
  pred,      // pred(p)
  succ,      // succ(p)
  port,      // port(p, q): 0 to degree(p)-1
  at_port,   // at_port(p, i): the neighbour of p behind port i
  weight,    // weight(p, q)
  // These three stand only in a protocol that declares `topology tree`.
  parent,    // parent(p): the neighbour towards the root, or none
  children,  // children(p): the other neighbours
  height,    // height(p): the length of the longest way down
};

struct Expr {
  ExprKind kind = ExprKind::none;
  Span span;
  std::vector<ExprPtr> operands;
  int index = 0;
  std::int64_t number = 0;
  // Of a tuple, the names of its fields if it has any. Of an item, the name by which it is read.
  std::vector<std::string> names;
};

// Where an assignment or a `let` gets its value: the expression, or one element of that set.
enum class Pick { value, any, random };

struct Statement;
using Block = std::vector<Statement>;

enum class StatementKind {
  assign,   // target (a field or a global) := pick of value
  let,      // pushes pick of value
  branch,   // if value { body } else { otherwise }
  chance,   // with probability value { body } else { otherwise }
  loop,     // for x in value { body }
  call,     // arguments; index: the procedure
  blocked,  // a full channel rules out the picks that lead here, however the coins fall
};

// An assignment to a channel puts its value, a list of one message, into it or takes that out.
// A Byzantine process forges a message, which is a send that is lost if there is no room.
enum class Transfer { none, send, receive, forge };

struct Statement {
  StatementKind kind = StatementKind::branch;
  Span span;
  ExprPtr target;
  Pick pick = Pick::value;
  ExprPtr value;
  Block body;
  Block otherwise;
  int index = 0;
  std::vector<ExprPtr> arguments;
  Transfer transfer = Transfer::none;
};

// The values that a variable may take. Its expressions have `p` as local 0, unless it is global.
struct TypeExpr {
  enum class Kind {
    values,    // expr: a set
    optional,  // parts[0] and none
    set_of,    // parts[0]
    tuple,     // parts
    list_of,   // parts[0]; expr: the greatest length
  };

  Kind kind = Kind::values;
  Span span;
  ExprPtr expr;
  std::vector<TypeExpr> parts;
  bool ascending = false;  // of a list: only those whose items never fall, which are multisets
  std::vector<std::string> names;  // of a tuple's fields, if it has any
};

}  // namespace settle
