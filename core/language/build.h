// Builds nodes of a syntax tree that the linker adds, and that are not in the source text.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/language/protocol.h"

namespace settle {

ExprPtr make_expr(ExprKind kind, const Span& span, std::vector<ExprPtr> operands = {},
                  int index = 0, std::int64_t number = 0);
ExprPtr make_boolean(bool value, const Span& span);
ExprPtr make_integer(std::int64_t value, const Span& span);
ExprPtr make_local(int position, const Span& span);
ExprPtr make_graph(GraphFunction function, const Span& span, std::vector<ExprPtr> arguments = {});
// These have the place of their last operand.
ExprPtr make_not(const ExprPtr& a);
ExprPtr make_and(const ExprPtr& a, const ExprPtr& b);

// Adds the definition to the protocol, and returns a call that hands on the first locals.
ExprPtr define_and_call(Protocol& protocol, Definition definition);

// One or more parts joined by `and` or `or`, left to right, in a tree of the least height.
ExprPtr join_all(ExprKind connective, std::span<const ExprPtr> parts);

std::string_view text_of(const Span& span);

}  // namespace settle
