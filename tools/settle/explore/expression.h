// An expression that is typed in `explore`, in the language and with the names of the protocol.
#pragma once

#include <string>

#include "checker/job/job.h"
#include "tools/settle/explore/history.h"

namespace settle {

struct TypedExpression : AddedExpression {
  std::string text;
};

// Throws Error. No file is read again, so a protocol may be edited while it is explored.
TypedExpression read_expression(const Job& job, const std::string& text);

// One of a step speaks of the last step. Throws Error if there is none, or if the evaluation fails.
Value value_of(const TypedExpression& expression, const Job& job, const History& history,
               Process p = no_process);

}  // namespace settle
