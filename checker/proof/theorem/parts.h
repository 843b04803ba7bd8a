// Looks at the parts of expressions, and moves them from one frame to another.
#pragma once

#include <functional>
#include <vector>

#include "core/language/protocol.h"

namespace settle::logic {

bool is_binder(const Expr& expr);  // its second operand has one more local
bool is_all_processes(const Expr& expr);
// These two do not look into definitions, which have frames of their own.
bool has_part(const Expr& expr, const std::function<bool(const Expr&)>& test);
bool uses(const Expr& expr, int local);
// It goes through all processes, perhaps in a definition.
bool is_about_all(const Protocol& protocol, const Expr& expr);

// Puts the arguments in place of the first locals, and numbers the others from `frame` on. No
// argument may have a binder in it.
ExprPtr with_arguments(const ExprPtr& expr, const std::vector<ExprPtr>& arguments, int frame);

}  // namespace settle::logic
