// Walks the graph of which declaration uses which. Tarjan's algorithm finds its cycles, and on the
// way back each declaration gets the size and height that it has with all that it uses written out.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/limits.h"
#include "core/language/walk.h"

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

void make_empty(ExprPtr& body) { body = make_expr(ExprKind::none, body->span); }
void make_empty(Block& body) { body.clear(); }

class Expansion {
 public:
  Expansion(Protocol& protocol, ErrorLog& log) : protocol_(protocol), log_(log) {}

  void run() {
    for (Parameter& parameter : protocol_.parameters) use(parameter, parameter.value);
    for (Definition& definition : protocol_.definitions) use(definition);
    for (Procedure& procedure : protocol_.procedures) use(procedure, procedure.body);
    if (protocol_.legitimate) use_legitimate();
    for (const ExprPtr& expr : outermost_expressions(protocol_)) measure(expr);
    for (const Action& action : protocol_.actions) measure(action.body);
  }

 private:
  struct Vertex {
    Named name;
    bool may_recur = false;
    std::function<void()> empty_body;
    int order = 0;
    int low = 0;
    bool on_stack = false;
    bool reentered = false;
    Extent extent;
  };

  Extent use(Definition& definition) {
    return use(definition, definition.body,
               definition.depth_limit ? &definition.depth_limit : nullptr);
  }

  Extent use_legitimate() {
    return use({"legitimate", protocol_.legitimate->span}, protocol_.legitimate);
  }

  Extent use(const Named& name, auto& body, ExprPtr* depth_limit = nullptr) {
    const auto [entry, is_new] = vertices_.try_emplace(&body);
    Vertex& vertex = entry->second;
    if (is_new) {
      const auto order = static_cast<int>(vertices_.size());
      vertex = {name, depth_limit != nullptr, [&body] { make_empty(body); }, order, order, true};
      stack_.push_back(&vertex);
      Vertex* const caller = std::exchange(current_, &vertex);
      if (depth_limit != nullptr) use({"its depth limit", (*depth_limit)->span}, *depth_limit);
      vertex.extent = measure(body);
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
      member->empty_body();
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

  // Checks the depth before it descends too, so that a long chain of definitions cannot exhaust the
  // stack.
  template <typename Walk>
  Extent descend(const Span& span, Walk walk) {
    const auto check = [&](std::int64_t amount, std::int64_t limit, const char* unit) {
      if (amount <= limit) return;
      throw Error(fmt::format("with its definitions written out, this exceeds the limit of {} {}",
                              limit, unit),
                  span);
    };
    check(++depth_, language_limits::expanded_height, "levels");
    check(++visits_, language_limits::work, "terms");
    Extent extent;
    walk(extent);
    --depth_;
    check(extent.height, language_limits::expanded_height, "levels");
    check(extent.size, language_limits::expanded_size, "terms");
    return extent;
  }

  Extent measure(const ExprPtr& expr) {
    if (!expr) return {0, 0};
    return descend(expr->span, [&](Extent& extent) {
      for (const ExprPtr& operand : expr->operands) extent.include(measure(operand));
      if (expr->kind == ExprKind::call) extent.include(use(protocol_.definitions[expr->index]));
      if (expr->kind == ExprKind::legitimate) extent.include(use_legitimate());
      if (expr->kind == ExprKind::parameter) {  // evaluated once, however often it is used
        Parameter& parameter = protocol_.parameters[expr->index];
        extent.include({0, use(parameter, parameter.value).height});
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
        if (statement.kind != StatementKind::call) continue;
        Procedure& procedure = protocol_.procedures[statement.index];
        extent.include(use(procedure, procedure.body));
      }
    });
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
