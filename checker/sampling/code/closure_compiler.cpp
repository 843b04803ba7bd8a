// Locals, calls and constants.
#include "checker/sampling/code/closure_compiler.h"

#include <algorithm>

#include "core/base/supervision.h"
#include "core/language/limits.h"
#include "core/semantics/evaluate.h"

namespace settle::sampling {

Rule ClosureCompiler::rule(const Action& action) {
  if (action.partner) partner_ = layout_.rank(*action.partner);
  push_local(Reach::actor);
  Rule rule{action.priority, value(*action.guard)};
  updates_ = &action.updates;
  rule.body = block(action.body);
  updates_ = nullptr;
  if (may_block_)
    rule.body = closure([body = rule.body](Machine& m) { return m.run_unblocked(body, true); });
  pop_local();
  partner_.reset();
  return rule;
}

Code ClosureCompiler::expression(const Expr& expr, int locals) {
  for (int i = 0; i < locals; ++i) push_local(Reach::unknown);
  return value(expr);
}

// `enabled` opens one more frame, and so does each recursive call.
int ClosureCompiler::new_slot() {
  program_.slots_ = std::max(program_.slots_, top_ + 1);
  const int frames = program_.recursive_bodies_.empty() ? 2 : language_limits::evaluation_depth + 3;
  if (program_.slots_ > std::numeric_limits<int>::max() / frames)
    throw Unsupported("a recursive definition has too many local names");
  program_.dimensions_.stack = program_.slots_ * frames;
  return top_++;
}

int ClosureCompiler::push_local(Reach reach) {
  return locals_.emplace_back(Code{Code::Kind::slot, reach, new_slot()}).slot;
}

void ClosureCompiler::pop_local() {
  top_ = locals_.back().slot;
  locals_.pop_back();
}

Code ClosureCompiler::compile(const Expr& expr, bool keep_range) {
  Supervision::tick(4);
  const Dependence outer = std::exchange(dependence_, {});
  ++depth_;
  Code code = translate(expr, keep_range);
  --depth_;
  if (code.kind == Code::Kind::closure && !dependence_.on_state && dependence_.lowest_slot >= top_)
    code = folded(code);
  dependence_ = {outer.on_state || dependence_.on_state,
                 std::min(outer.lowest_slot, dependence_.lowest_slot)};
  return code;
}

// Code whose evaluation fails is not folded to a constant: an error counts only if a run meets it.
Code ClosureCompiler::folded(const Code& code) {
  const Dimensions dimensions{.stack = program_.slots_};
  Machine machine(dimensions);
  try {
    return {.reach = code.reach, .number = program_.constants_.copy(code(machine))};
  } catch (const EvaluationFailed&) {
    return code;
  } catch (const Error&) {
    return code;
  }
}

ClosureCompiler::Inlined::Inlined(ClosureCompiler& compiler, const std::vector<ExprPtr>& arguments)
    : compiler_(compiler), top_(compiler.top_) {
  for (const ExprPtr& argument : arguments) {
    Code code = compiler.value(*argument);
    if (code.kind != Code::Kind::constant && code.kind != Code::Kind::slot) {
      assignments_.emplace_back(compiler.new_slot(), code);
      code = {Code::Kind::slot, code.reach, assignments_.back().first};
    }
    other_locals_.push_back(code);
  }
  compiler.locals_.swap(other_locals_);
}

ClosureCompiler::Inlined::~Inlined() {
  compiler_.locals_.swap(other_locals_);
  compiler_.top_ = top_;
}

Code ClosureCompiler::Inlined::before(const Code& body) const {
  if (assignments_.empty()) return body;
  return compiler_.closure(
      [assignments = assignments_, body](Machine& m) {
        for (const auto& [slot, code] : assignments) m.frame[slot] = code(m);
        return body(m);
      },
      body.reach);
}

Code ClosureCompiler::call(const Expr& expr, bool keep_range) {
  const Definition& definition = protocol_.definitions[expr.index];
  if (definition.depth_limit) return recursive_call(expr, keep_range);
  const Inlined inlined(*this, expr.operands);
  return inlined.before(compile(*definition.body, keep_range));
}

// The body is compiled once, and runs in a frame that begins with the arguments.
Code ClosureCompiler::recursive_call(const Expr& expr, bool keep_range) {
  const Definition& definition = protocol_.definitions[expr.index];
  const Code*& known = recursive_bodies_[{expr.index, keep_range, partner_}];
  if (known == nullptr) {
    Code& body = program_.recursive_bodies_.emplace_back();
    known = &body;
    std::vector<Code> locals = std::exchange(locals_, {});
    const int top = std::exchange(top_, 0);
    const int depth = std::exchange(depth_, 0);
    const Dependence dependence = dependence_;
    for (int i = 0; i < definition.arity; ++i) push_local(Reach::unknown);
    body = compile(*definition.body, keep_range);
    locals_ = std::move(locals);
    top_ = top;
    depth_ = depth;
    dependence_ = dependence;
  }
  dependence_.on_state = true;
  const int base = new_slot();
  top_ = base;
  Assignments arguments;
  for (const ExprPtr& argument : expr.operands) {
    const Code code = value(*argument);
    arguments.emplace_back(new_slot(), code);
  }
  top_ = base;
  const std::int64_t limit =
      evaluate_constant(program_.instance(), *definition.depth_limit).number();
  return closure([=, body = known, index = expr.index, levels = depth_](Machine& m) {
    Supervision::tick();
    for (const auto& [slot, code] : arguments) m.frame[slot] = code(m);
    if ((m.depth += levels) > language_limits::evaluation_depth || ++m.open_calls[index] > limit)
      fail();
    m.frame += base;
    const Word result = (*body)(m);
    m.frame -= base;
    m.depth -= levels;
    --m.open_calls[index];
    return result;
  });
}

}  // namespace settle::sampling
