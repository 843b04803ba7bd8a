// An expression that is typed in `explore`, in the language and with the names of the protocol.
#pragma once

#include <string>

#include "checker/job/job.h"
#include "tools/settle/explore/history.h"

namespace settle {

struct TypedExpression {
  std::string text;
  ExprPtr expr;
  bool for_each_process = false;  // it speaks of p, which is then its one local
  bool of_step = false;           // it has `next` or `moved`
};

// Throws Error. No file is read again, so a protocol may be edited while it is explored.
TypedExpression read_expression(const Job& job, const std::string& text);

// One of a step speaks of the last step. Throws Error if there is none, or if the evaluation fails.
Value value_of(const TypedExpression& expression, const Job& job, const History& history,
               Process p = no_process);

// An error whose place is in a typed expression gets just that expression as its source.
Error placed_in_typed_text(const Error& error);

}  // namespace settle
