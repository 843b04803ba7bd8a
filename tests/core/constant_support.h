// Evaluates an expression that reads no variable.
#pragma once

#include <string>

#include "core/language/build.h"
#include "core/semantics/evaluate.h"
#include "core/topology/read_graph.h"
#include "tests/core/language_support.h"

namespace settle::language_test {

// Its value on a path of three whose ids are 7, 2 and 5. An error gives
// "message @ the text at its place @ hint".
inline std::string constant_value(const std::string& expr, const std::string& declarations = "") {
  try {
    const Instance instance(load(declarations + "\nproperty it: always [" + expr + "] != []"),
                            Network(read_graph("path:3+ids=7,2,5")));
    const Expr& list = *instance.protocol().claims.back().p->operands[0];
    return instance.describe(evaluate_constant(instance, *list.operands[0]));
  } catch (const Error& error) {
    return error.what() + (" @ " + std::string(text_of(error.span)) + " @ " + error.hint);
  }
}

}  // namespace settle::language_test
