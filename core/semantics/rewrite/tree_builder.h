// Builds the syntax trees that a rewrite adds to a protocol.
#pragma once

#include <string>
#include <vector>

#include "core/language/build.h"
#include "core/semantics/instance.h"

namespace settle {

// All that it builds has one place in the text.
class TreeBuilder {
 public:
  TreeBuilder(Protocol& protocol, Span span) : protocol_(protocol), span_(std::move(span)) {}

  void move_to(const Span& span) { span_ = span; }

  ExprPtr node(ExprKind kind, std::vector<ExprPtr> operands = {}, int index = 0) const {
    return make_expr(kind, span_, std::move(operands), index);
  }
  ExprPtr local(int position) const { return make_local(position, span_); }
  ExprPtr integer(std::int64_t value) const { return make_integer(value, span_); }
  ExprPtr literal(const Value& value) const;
  ExprPtr values_of(const Domain& domain) const;  // as a set
  ExprPtr booleans() const {
    return literal(Value::set({Value::boolean(false), Value::boolean(true)}));
  }
  ExprPtr graph(GraphFunction function, std::vector<ExprPtr> arguments = {}) const {
    return node(ExprKind::graph, std::move(arguments), static_cast<int>(function));
  }
  ExprPtr processes() const { return graph(GraphFunction::processes); }
  ExprPtr process(Process p) const { return graph(GraphFunction::process_at, {integer(p)}); }
  ExprPtr value_at(int definition, Process p) const {
    return node(ExprKind::call, {process(p)}, definition);
  }
  ExprPtr is_not_empty(const ExprPtr& a) const {
    return node(ExprKind::less, {integer(0), node(ExprKind::size, {a})});
  }
  ExprPtr place_of(const Cell& cell) const;
  ExprPtr negation(const ExprPtr& a) const { return node(ExprKind::logical_not, {a}); }
  ExprPtr equal(const ExprPtr& a, const ExprPtr& b) const { return node(ExprKind::equal, {a, b}); }
  ExprPtr all(const std::vector<ExprPtr>& conditions) const;
  ExprPtr any(const std::vector<ExprPtr>& conditions) const;

  Statement assign(const ExprPtr& target, const ExprPtr& value, Pick pick = Pick::value) const;
  Statement let(const ExprPtr& value, Pick pick = Pick::value) const;
  Statement branch(const ExprPtr& condition, Block body) const;
  Statement call(int procedure, std::vector<ExprPtr> arguments) const;

  // Each of these adds to the protocol, and returns the new position. A name that is taken gets
  // primes.
  int add_definition(int arity, ExprPtr body);
  int add_procedure(int arity, Block body);
  int add_variable(Variable variable);
  int add_action(Action action);
  void restrict_initial(const ExprPtr& condition);

 private:
  Protocol& protocol_;
  Span span_;
};

}  // namespace settle
