// Walks the graph of which declaration uses which. Tarjan's algorithm finds its cycles, and on the
// way back each declaration gets the size and height that it has with all that it uses written out.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/limits.h"

namespace settle {
namespace {

struct Extent {
  std::int64_t size = 1;
  int height = 1;

  void include(const Extent& part) {
    size = std::min(size + part.size, language_limits::expanded_size + 1);
    height = std::max(height, part.height + 1);
  }
};

class Expansion {
 public:
  Expansion(Protocol& protocol, ErrorLog& log) : protocol_(protocol), log_(log) {}

  void run() {
    for (const Parameter& parameter : protocol_.parameters) use(parameter);
    for (const Definition& definition : protocol_.definitions) use(definition);
    for (const Procedure& procedure : protocol_.procedures) use(procedure);
    if (protocol_.legitimate) use_legitimate();
    measure(protocol_.initial);
    for (const Requirement& requirement : protocol_.requirements) measure(requirement.condition);
    for (const Variable& variable : protocol_.variables) {
      measure(variable.indices);
      measure(variable.type);
    }
    for (const Action& action : protocol_.actions) {
      for (const Binder& binder : action.binders) measure(binder.set);
      measure(action.guard);
      measure(action.body);
    }
    for (const Claim& claim : protocol_.claims) {
      measure(claim.scope);
      for (const ExprPtr& part : {claim.p, claim.q, claim.within}) measure(part);
      if (!claim.explanation) continue;
      for (const Binder& binder : claim.explanation->binders) measure(binder.set);
      for (const ExprPtr& hole : claim.explanation->holes) measure(hole);
      measure(claim.explanation->condition);
    }
    for (const Measure& quantity : protocol_.measures) {
      measure(quantity.scope);
      for (const ExprPtr& part : {quantity.target, quantity.horizon, quantity.value}) measure(part);
    }
    for (const AddedExpression& added : protocol_.expressions) measure(added.expr);
    if (log_.has_gaps()) cut_cycles();
  }

 private:
  struct Vertex {
    Named name;
    bool may_recur = false;
    int order = 0;
    int low = 0;
    bool on_stack = false;
    bool reentered = false;
    bool is_refused = false;
    Extent extent;
  };

  Extent use(const Parameter& parameter) {
    return visit(&parameter, parameter, false, [&] { return measure(parameter.value); });
  }

  Extent use(const Procedure& procedure) {
    return visit(&procedure, procedure, false, [&] { return measure(procedure.body); });
  }

  Extent use(const Definition& definition) {
    return visit(&definition, definition, definition.depth_limit != nullptr, [&] {
      if (const ExprPtr& limit = definition.depth_limit) {
        visit(limit.get(), {"its depth limit", limit->span}, false, [&] { return measure(limit); });
      }
      return measure(definition.body);
    });
  }

  Extent use_legitimate() {
    const ExprPtr& condition = protocol_.legitimate;
    return visit(&condition, {"legitimate", condition->span}, false,
                 [&] { return measure(condition); });
  }

  template <typename Walk>
  Extent visit(const void* identity, const Named& name, bool may_recur, Walk walk) {
    const auto [entry, is_new] = vertices_.try_emplace(identity);
    Vertex& vertex = entry->second;
    if (is_new) {
      const auto order = static_cast<int>(vertices_.size());
      vertex = {name, may_recur, order, order, true};
      stack_.push_back(&vertex);
      Vertex* const caller = std::exchange(current_, &vertex);
      vertex.extent = walk();
      current_ = caller;
      if (vertex.low == vertex.order) close_component(vertex);
    } else if (vertex.on_stack) {
      vertex.reentered = true;
    }
    if (vertex.on_stack) current_->low = std::min(current_->low, vertex.low);
    return vertex.extent;
  }

  void close_component(const Vertex& root) {
    const auto first = std::prev(std::find(stack_.rbegin(), stack_.rend(), &root).base());
    const std::vector<Vertex*> members(first, stack_.end());
    stack_.erase(first, stack_.end());
    bool is_reported = false;
    for (Vertex* member : members) {
      member->on_stack = false;
      if (!root.reentered || member->may_recur) continue;
      member->is_refused = true;
      if (std::exchange(is_reported, true)) continue;
      std::string others;
      for (const Vertex* other : members) {
        if (other == member || others.size() > 200) continue;
        others += fmt::format("{} '{}'", others.empty() ? ", through" : ",", other->name.name);
      }
      log_.report(
          Error(fmt::format("'{}' is defined in terms of itself{}", member->name.name, others),
                member->name.span,
                "only definitions may form a cycle, each declared 'recursive(LIMIT) def'"));
    }
  }

  void cut_cycles() {
    const auto cut = [&](const void* identity, ExprPtr& value) {
      if (value && vertices_[identity].is_refused) value = make_expr(ExprKind::none, value->span);
    };
    for (Parameter& parameter : protocol_.parameters) cut(&parameter, parameter.value);
    for (Definition& definition : protocol_.definitions) {
      cut(&definition, definition.body);
      cut(definition.depth_limit.get(), definition.depth_limit);
    }
    cut(&protocol_.legitimate, protocol_.legitimate);
    for (Procedure& procedure : protocol_.procedures) {
      if (vertices_[&procedure].is_refused) procedure.body.clear();
    }
  }

  [[noreturn]] static void refuse(const Span& span, const char* measure, std::int64_t limit) {
    throw Error(fmt::format("with its definitions written out, this exceeds the limit of {} {}",
                            limit, measure),
                span);
  }

  // Checks the depth before it descends too, so that a long chain of definitions cannot exhaust the
  // stack.
  template <typename Walk>
  Extent descend(const Span& span, Walk walk) {
    if (++depth_ > language_limits::expanded_height) {
      refuse(span, "levels", language_limits::expanded_height);
    }
    if (++visits_ > language_limits::work) refuse(span, "terms", language_limits::work);
    Extent extent;
    walk(extent);
    --depth_;
    if (extent.height > language_limits::expanded_height) {
      refuse(span, "levels", language_limits::expanded_height);
    }
    if (extent.size > language_limits::expanded_size) {
      refuse(span, "terms", language_limits::expanded_size);
    }
    return extent;
  }

  Extent measure(const ExprPtr& expr) {
    if (!expr) return {0, 0};
    return descend(expr->span, [&](Extent& extent) {
      for (const ExprPtr& operand : expr->operands) extent.include(measure(operand));
      if (expr->kind == ExprKind::call) extent.include(use(protocol_.definitions[expr->index]));
      if (expr->kind == ExprKind::legitimate) extent.include(use_legitimate());
      if (expr->kind == ExprKind::parameter) {  // evaluated once, however often it is used
        extent.include({0, use(protocol_.parameters[expr->index]).height});
      }
    });
  }

  Extent measure(const Block& block) {
    if (block.empty()) return {0, 0};
    return descend(block.front().span, [&](Extent& extent) {
      for (const Statement& statement : block) {
        ++extent.size;
        for (const ExprPtr& part : {statement.target, statement.value})
          extent.include(measure(part));
        for (const ExprPtr& argument : statement.arguments) extent.include(measure(argument));
        extent.include(measure(statement.body));
        extent.include(measure(statement.otherwise));
        if (statement.kind == StatementKind::call) {
          extent.include(use(protocol_.procedures[statement.index]));
        }
      }
    });
  }

  void measure(const TypeExpr& type) {
    measure(type.expr);
    for (const TypeExpr& part : type.parts) measure(part);
  }

  void measure(const Scope& scope) {
    for (const Binder& binder : scope.forall) measure(binder.set);
    measure(scope.from);
  }

  Protocol& protocol_;
  ErrorLog& log_;
  std::map<const void*, Vertex> vertices_;
  std::vector<Vertex*> stack_;
  Vertex* current_ = nullptr;
  int depth_ = 0;
  std::int64_t visits_ = 0;
};

}  // namespace

void check_expansion(Protocol& protocol, ErrorLog& log) { Expansion(protocol, log).run(); }

}  // namespace settle
