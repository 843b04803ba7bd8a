#include "core/language/build.h"

#include <utility>

namespace settle {

ExprPtr make_expr(ExprKind kind, const Span& span, std::vector<ExprPtr> operands, int index,
                  std::int64_t number) {
  return std::make_shared<const Expr>(Expr{kind, span, std::move(operands), index, number});
}

ExprPtr make_boolean(bool value, const Span& span) {
  return make_expr(ExprKind::boolean, span, {}, 0, value ? 1 : 0);
}

ExprPtr make_integer(std::int64_t value, const Span& span) {
  return make_expr(ExprKind::integer, span, {}, 0, value);
}

ExprPtr make_local(int position, const Span& span) {
  return make_expr(ExprKind::local, span, {}, position);
}

ExprPtr make_graph(GraphFunction function, const Span& span, std::vector<ExprPtr> arguments) {
  return make_expr(ExprKind::graph, span, std::move(arguments), static_cast<int>(function));
}

ExprPtr make_not(const ExprPtr& a) { return make_expr(ExprKind::logical_not, a->span, {a}); }

ExprPtr make_and(const ExprPtr& a, const ExprPtr& b) {
  return make_expr(ExprKind::logical_and, b->span, {a, b});
}

ExprPtr define_and_call(Protocol& protocol, Definition definition) {
  const auto index = static_cast<int>(protocol.definitions.size());
  const Definition& added = protocol.definitions.emplace_back(std::move(definition));
  std::vector<ExprPtr> locals;
  for (int i = 0; i < added.arity; ++i) locals.push_back(make_local(i, added.span));
  return make_expr(ExprKind::call, added.span, std::move(locals), index);
}

ExprPtr join_all(ExprKind connective, std::span<const ExprPtr> parts) {
  if (parts.size() == 1) return parts.front();
  const std::size_t half = parts.size() / 2;
  return make_expr(
      connective, parts.front()->span,
      {join_all(connective, parts.first(half)), join_all(connective, parts.subspan(half))});
}

std::string_view text_of(const Span& span) {
  if (!span.source) return {};
  return std::string_view(span.source->text).substr(span.begin, span.end - span.begin);
}

}  // namespace settle
