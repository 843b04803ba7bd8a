// The statements of actions. `any` is drawn like `random`, which is what a uniform scheduler does.

#include "checker/sampling/code/closure_compiler.h"
#include "core/base/supervision.h"
#include "core/semantics/actions.h"
#include "core/semantics/elements.h"

namespace settle::sampling {

Code ClosureCompiler::block(const Block& statements) {
  const std::size_t locals = locals_.size();
  std::vector<Code> parts;
  for (const Statement& each : statements) parts.push_back(statement(each));
  while (locals_.size() > locals) pop_local();
  if (may_block_) {
    return closure([parts](Machine& m) {
      for (auto part = parts.begin(); part != parts.end() && !m.is_blocked; ++part) (*part)(m);
      return 0;
    });
  }
  if (parts.size() == 1) return parts[0];
  return closure([parts](Machine& m) {
    for (const Code& part : parts) part(m);
    return 0;
  });
}

Code ClosureCompiler::statement(const Statement& statement) {
  switch (statement.kind) {
    case StatementKind::assign:
      return assignment(statement);
    case StatementKind::let: {
      const Code picked = pick(statement);
      return closure(
          [=, slot = push_local(picked.reach)](Machine& m) { return m.frame[slot] = picked(m); });
    }
    case StatementKind::branch: {
      const Code test = value(*statement.value);
      const Code then = block(statement.body);
      const Code otherwise = block(statement.otherwise);
      return closure([=](Machine& m) { return truth(test(m)) ? then(m) : otherwise(m); });
    }
    case StatementKind::chance: {
      const Probability chance = probability(*statement.value);
      const Code then = block(statement.body);
      const Code otherwise = block(statement.otherwise);
      return closure([=](Machine& m) {
        const auto [numerator, denominator] = chance(m);
        if (numerator < 0 || numerator > denominator) fail();
        return m.draw(denominator) < numerator ? then(m) : otherwise(m);
      });
    }
    case StatementKind::loop: {
      const Code set = elements(*statement.value);
      const int slot = push_local(set.reach);
      const Code body = block(statement.body);
      pop_local();
      return closure([=](Machine& m) {
        const Items items(set(m));
        if (items.size() > max_elements) fail();
        for (std::int64_t i = 0; i < items.size(); ++i) {
          Supervision::tick();
          m.frame[slot] = items[i];
          body(m);
        }
        return 0;
      });
    }
    case StatementKind::blocked:
      return closure([](Machine& m) { return m.is_blocked = true; });
    default: {
      const Inlined inlined(*this, statement.arguments);
      const Procedure& called = protocol_.procedures[statement.index];
      const Code body = inlined.before(block(called.body));
      if (!called.is_send) return body;
      return closure([body](Machine& m) {
        ++m.messages;
        return body(m);
      });
    }
  }
}

Code ClosureCompiler::can_send(const Expr& expr) {
  const Block& statements = protocol_.procedures[expr.index].body;
  if (has_coins(protocol_, statements)) {
    throw Unsupported(
        "a random run takes no action that both tosses a coin and sends on a channel which blocks",
        expr.span, "Declare the channel with `drops`, and ask `full` in the guard.");
  }
  dependence_.on_state = true;
  const Inlined inlined(*this, expr.operands);
  return inlined.before(closure([body = block(statements)](Machine& m) {
    const bool runs_through = m.run_unblocked(body, false);
    m.undo_writes();
    return runs_through;
  }));
}

Code ClosureCompiler::pick(const Statement& statement) {
  if (statement.pick == Pick::value) return value(*statement.value);
  const Code set = elements(*statement.value);
  return closure(
      [=](Machine& m) {
        const Items items(set(m));
        if (items.size() == 0 || items.size() > max_elements) fail();
        return items[m.draw(items.size())];
      },
      set.reach);
}

Code ClosureCompiler::assignment(const Statement& statement) {
  const Expr& target = *statement.target;
  const Column* column = &layout_.column(target.index);
  const bool global = target.kind == ExprKind::global;
  const bool is_array = protocol_.variables[target.index].indices != nullptr;
  const Code picked = pick(statement);
  const Code owner = owner_of(target);
  const Code key = is_array ? value(*target.operands.back()) : Code();
  const bool is_channel = protocol_.variables[target.index].is_on_links();
  const bool updates = updates_ != nullptr && updates_->contains(&target);
  return closure([=, partner = partner_](Machine& m) {
    const Word assigned = picked(m);
    const Word q = owner(m);
    const Word entry = key(m);
    const int cell = is_array ? column->entry(q, entry) : column->first_of(q);
    const std::int64_t digit = column->type(q).digit(assigned);
    const bool may_write =
        global || q == m.actor || q == partner || (is_channel && entry == m.actor);
    if (digit < 0 || !may_write) fail();
    m.write(cell, column->holds_digits ? digit : assigned);
    if (updates) m.updates.push_back({cell, m.state[cell]});
    return 0;
  });
}

ClosureCompiler::Probability ClosureCompiler::probability(const Expr& expr) {
  const auto part = [&](int position) { return probability(*expr.operands[position]); };
  switch (expr.kind) {
    case ExprKind::decimal:
      return [exact = Fraction{expr.operands[0]->number, expr.operands[1]->number}](Machine&) {
        return exact;
      };
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
    case ExprKind::divide:
      return [a = part(0), b = part(1), where = &expr](Machine& m) {
        const Fraction left = a(m);
        return apply_exactly(*where, left, b(m));
      };
    case ExprKind::negate:
      return [a = part(0), where = &expr](Machine& m) { return apply_exactly(*where, {}, a(m)); };
    case ExprKind::conditional:
      return [test = operand(expr, 0), then = part(1), otherwise = part(2)](Machine& m) {
        return truth(test(m)) ? then(m) : otherwise(m);
      };
    case ExprKind::call: {
      const Definition& definition = protocol_.definitions[expr.index];
      if (definition.depth_limit)
        throw Unsupported("a random run cannot take a recursive probability", expr.span);
      const Inlined inlined(*this, expr.operands);
      return [arguments = inlined.before({}), body = probability(*definition.body)](Machine& m) {
        arguments(m);
        return body(m);
      };
    }
    default:
      return [whole = value(expr)](Machine& m) { return Fraction{number(whole(m)), 1}; };
  }
}

}  // namespace settle::sampling
