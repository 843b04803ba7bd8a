// The plain evaluator: the meaning of the language, read straight off the syntax tree.
//
// It shares nothing with the engine, which it checks. Each function throws the Error that the
// model meets, with its place. A frame holds the expression's local names.
#pragma once

#include <vector>

#include "core/base/daemon.h"
#include "core/semantics/trace.h"

namespace settle {

// An expression that depends on the network and the parameters alone.
Value evaluate_constant(const Instance& instance, const Expr& expr, std::vector<Value> frame = {});

// An expression of a specification. The daemon matters to `(always P)` and `(possibly P)`, whose
// search may throw Unfinished.
Value evaluate(const Instance& instance, const Daemon& daemon, const Expr& expr,
               const Configuration& configuration, std::vector<Value> frame = {});

// The same for a condition. Its Error shows the configuration.
bool holds_in(const Instance& instance, const Daemon& daemon, const Expr& condition,
              const Configuration& configuration, const std::vector<Value>& frame = {});

// An expression of `every step`.
Value evaluate_step(const Instance& instance, const Daemon& daemon, const Expr& expr,
                    const Configuration& before, const Step& step, const Configuration& after,
                    std::vector<Value> frame = {});

// The value of a condition, which must not be none. `where` is the expression that gave it.
bool truth_of(const Value& value, const Expr& where);

}  // namespace settle
