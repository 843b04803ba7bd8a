// Operators, variables, and the constructs of specifications.

#include <algorithm>
#include <array>
#include <map>

#include "checker/sampling/code/closure_compiler.h"
#include "core/language/rounding.h"

namespace settle::sampling {
namespace {

Word floor_quotient(Word a, Word b) {
  if (b == 0) fail();
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

Word floor_remainder(Word a, Word b) {
  if (b == 0) fail();
  const Word rest = a % b;
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

}  // namespace

Code ClosureCompiler::translate(const Expr& expr, bool keep_range) {
  switch (expr.kind) {
    case ExprKind::integer:
    case ExprKind::boolean:
    case ExprKind::enum_constant:
      return Code::constant(layout_.encode(Value::integer(expr.number), program_.constants_));
    case ExprKind::none:
      return Code::constant(none_word);
    case ExprKind::parameter:
      return Code::constant(
          layout_.encode(program_.instance().parameter(expr.index), program_.constants_));
    case ExprKind::local: {
      const Code& local = locals_.at(expr.index);
      if (local.kind == Code::Kind::slot)
        dependence_.lowest_slot = std::min(dependence_.lowest_slot, local.slot);
      return local;
    }
    case ExprKind::call:
      return call(expr, keep_range);
    case ExprKind::field:
    case ExprKind::global:
      return read(expr);
    case ExprKind::starts_at:
      return use_ == Use::first_values ? give_first_value(expr) : first_value(expr);
    case ExprKind::must_fit:
      return first_value(expr);
    case ExprKind::graph:
      return graph_function(expr);

    case ExprKind::logical_not:
      return closure([a = operand(expr, 0)](Machine& m) { return !truth(a(m)); });
    case ExprKind::logical_and:
    case ExprKind::logical_or:
    case ExprKind::implies: {
      const Code a = operand(expr, 0);
      const Code b = operand(expr, 1);
      if (expr.kind == ExprKind::logical_and)
        return closure([=](Machine& m) { return truth(a(m)) && truth(b(m)); });
      if (expr.kind == ExprKind::logical_or)
        return closure([=](Machine& m) { return truth(a(m)) || truth(b(m)); });
      return closure([=](Machine& m) { return !truth(a(m)) || truth(b(m)); });
    }
    case ExprKind::conditional: {
      const Code test = operand(expr, 0);
      if (test.kind == Code::Kind::constant && is_number(test.number))
        return compile(*expr.operands[test.number != 0 ? 1 : 2], keep_range);
      const Code then = compile(*expr.operands[1], keep_range);
      const Code otherwise = compile(*expr.operands[2], keep_range);
      return closure([=](Machine& m) { return truth(test(m)) ? then(m) : otherwise(m); });
    }
    case ExprKind::negate:
      return closure([a = operand(expr, 0)](Machine& m) { return number(-number(a(m))); });
    case ExprKind::absolute:
      return closure([a = operand(expr, 0)](Machine& m) { return std::abs(number(a(m))); });
    case ExprKind::round_down:
    case ExprKind::round_up:
      return value(*in_integers(protocol_, expr));

    case ExprKind::enum_set:
    case ExprKind::range:
    case ExprKind::set:
    case ExprKind::sequence:
    case ExprKind::member:
    case ExprKind::size:
    case ExprKind::subsets:
      return collection(expr, keep_range);
    case ExprKind::least:
    case ExprKind::greatest:
      return extreme(expr);
    case ExprKind::sorted:
    case ExprKind::reversed:
      return reordered(expr);
    case ExprKind::item:
      return expr.operands.size() > 2 ? item_or_default(expr) : binary(expr);
    case ExprKind::forall:
    case ExprKind::exists:
    case ExprKind::count:
    case ExprKind::sum:
    case ExprKind::minimum:
    case ExprKind::maximum:
    case ExprKind::filter:
    case ExprKind::listing:
    case ExprKind::image:
      return quantifier(expr.kind, elements(*expr.operands[0]), [&] { return operand(expr, 1); });

    case ExprKind::deliverable:
      return deliverable(*expr.operands[0]);
    case ExprKind::can_send:
      return can_send(expr);
    case ExprKind::faulty:
      dependence_.on_state = true;
      return closure([q = operand(expr, 0)](Machine& m) {
        const Word p = number(q(m));
        return !m.faulty.empty() && m.faulty[p] != 0;
      });
    case ExprKind::crashed: {
      const ExprPtr& test = program_.instance().faults().is_crashed;
      if (!test) return closure([q = operand(expr, 0)](Machine& m) { return number(q(m)) < 0; });
      const Inlined inlined(*this, expr.operands);
      return inlined.before(value(*test));
    }
    case ExprKind::before:
      return before(*expr.operands[0]);
    case ExprKind::enabled: {
      std::vector<Code> operands;
      for (const ExprPtr& each : expr.operands) operands.push_back(value(*each));
      return enabled(operands, expr.index);
    }
    case ExprKind::terminal:
      return terminal();
    case ExprKind::legitimate: {
      const Inlined without_locals(*this, {});
      return value(*protocol_.legitimate);
    }
    case ExprKind::always:
    case ExprKind::possibly:
      throw Unsupported("a random run cannot decide a nested `always` or `possibly`", expr.span,
                        "It takes a search of all that can follow. Give another condition with "
                        "--until, or use `settle check`.");
    default:
      return binary(expr);
  }
}

template <class OnNumbers>
Code ClosureCompiler::binary(const Expr& expr, OnNumbers on_numbers) {
  const Code a = operand(expr, 0);
  const Code b = operand(expr, 1);
  return closure([=, kind = expr.kind](Machine& m) -> Word {
    const Word left = a(m);
    const Word right = b(m);
    if (is_number(left) && is_number(right)) return on_numbers(left, right);
    return on_collections(kind, left, right, m.arena);
  });
}

Code ClosureCompiler::binary(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::equal:
    case ExprKind::not_equal: {
      const Code a = operand(expr, 0);
      const Code b = operand(expr, 1);
      const bool wanted = expr.kind == ExprKind::equal;
      if (b.kind == Code::Kind::constant && !is_collection(b.number))
        return closure([=, right = b.number](Machine& m) { return (a(m) == right) == wanted; });
      return closure([=](Machine& m) {
        const Word left = a(m);
        return same(left, b(m)) == wanted;
      });
    }
    case ExprKind::less:
      return binary(expr, std::less());
    case ExprKind::less_equal:
      return binary(expr, std::less_equal());
    case ExprKind::greater:
      return binary(expr, std::greater());
    case ExprKind::greater_equal:
      return binary(expr, std::greater_equal());
    case ExprKind::smaller:
      return binary(expr, [](Word a, Word b) { return std::min(a, b); });
    case ExprKind::larger:
      return binary(expr, [](Word a, Word b) { return std::max(a, b); });
    case ExprKind::add:
      return binary(expr, [](Word a, Word b) {
        return number(__builtin_add_overflow(a, b, &a) ? none_word : a);
      });
    case ExprKind::subtract:
      return binary(expr, [](Word a, Word b) {
        return number(__builtin_sub_overflow(a, b, &a) ? none_word : a);
      });
    case ExprKind::multiply:
      return binary(expr, [](Word a, Word b) {
        return number(__builtin_mul_overflow(a, b, &a) ? none_word : a);
      });
    case ExprKind::divide:
      return binary(expr, [](Word a, Word b) { return number(floor_quotient(a, b)); });
    case ExprKind::modulo:
      return binary(expr, [](Word a, Word b) { return floor_remainder(a, b); });
    case ExprKind::item:
    case ExprKind::take:
    case ExprKind::drop:
      return binary(expr, [](Word, Word) -> Word { fail(); });
    default:
      throw Unsupported("a random run cannot evaluate this", expr.span);
  }
}

// The result is a process, and in an action one that the actor may read.
Code ClosureCompiler::owner_of(const Expr& field) {
  if (field.kind == ExprKind::global) return Code::constant(0);
  const Code owner = operand(field, 0);
  if (partner_ && owner.reach != Reach::actor) {
    return closure([=, partner = *partner_](Machine& m) {
      const Word q = owner(m);
      if (q != m.actor && q != partner) fail();
      return q;
    });
  }
  if (owner.reach >= (use_ == Use::action ? Reach::near : Reach::process)) return owner;
  if (use_ != Use::action) return closure([=](Machine& m) { return number(owner(m)); });
  return closure([=, layout = &layout_](Machine& m) {
    const Word q = owner(m);
    if (q != m.actor && !std::ranges::binary_search(Items(layout->neighbors(m.actor)).listed(), q))
      fail();
    return q;
  });
}

Code ClosureCompiler::read(const Expr& field) {
  dependence_.on_state = true;
  const std::map<int, int>& faces = program_.instance().faults().faces;
  if (use_ == Use::action && faces.contains(field.index))
    return read_face(field, faces.at(field.index));
  const Column* column = &layout_.column(field.index);
  const Code owner = owner_of(field);
  const bool is_array = protocol_.variables[field.index].indices != nullptr;
  if (!is_array && !column->holds_digits) {
    if (owner.kind == Code::Kind::slot)
      return {.kind = Code::Kind::field, .slot = owner.slot, .number = column->first};
    return closure([=, first = column->first](Machine& m) {
      return m.read(first + static_cast<int>(owner(m)));
    });
  }
  const Code key = is_array ? value(*field.operands.back()) : Code();
  return closure([=](Machine& m) {
    const Word q = owner(m);
    const Word stored = m.read(is_array ? column->entry(q, key(m)) : column->first_of(q));
    return column->holds_digits ? column->type(q).value(stored, m.arena) : stored;
  });
}

// A Byzantine process may have a face for the actor, which the actor then reads. See Face::key.
Code ClosureCompiler::read_face(const Expr& field, int faces) {
  const Code owner = owner_of(field);
  const bool is_array = protocol_.variables[field.index].indices != nullptr;
  const Code key = is_array ? value(*field.operands.back()) : Code();
  return closure([=, own = &layout_.column(field.index),
                  shown = &layout_.column(faces)](Machine& m) {
    const Word q = owner(m);
    const std::array<Word, 2> pair{m.actor, key(m)};
    int cell = is_array ? own->entry(q, pair[1]) : own->first_of(q);
    if (m.faulty[q] != 0) {
      const Word face =
          is_array ? collect(2, Shape::sequence, m.arena, [&](std::int64_t i) { return pair[i]; })
                   : m.actor;
      const std::int64_t position = shown->keys_of(q).position_of(face);
      if (position >= 0) cell = shown->first_of(q) + static_cast<int>(position);
    }
    return own->holds_digits ? own->type(q).value(m.read(cell), m.arena) : m.read(cell);
  });
}

Code ClosureCompiler::before(const Expr& expr) {
  dependence_.on_state = true;
  for (const Code& local : locals_) {
    if (local.kind == Code::Kind::slot)
      dependence_.lowest_slot = std::min(dependence_.lowest_slot, local.slot);
  }
  const auto use = static_cast<int>(program_.uses_of_before_.size());
  program_.uses_of_before_.emplace_back(&expr, static_cast<int>(locals_.size()));
  return closure([use, locals = locals_](Machine& m) {
    if (!m.before) fail();
    Word* values = m.arena.allocate(std::ssize(locals));
    for (std::size_t i = 0; i < locals.size(); ++i) values[i] = locals[i](m);
    return m.before(use, values, m.arena);
  });
}

Code ClosureCompiler::give_first_value(const Expr& expr) {
  dependence_.on_state = true;
  const Expr& ghost = *expr.operands[0];
  const bool is_array = protocol_.variables[ghost.index].indices != nullptr;
  const Code owner = owner_of(ghost);
  const Code key = is_array ? value(*ghost.operands.back()) : Code();
  return closure([=, column = &layout_.column(ghost.index), first = operand(expr, 1)](Machine& m) {
    const Word q = owner(m);
    const int cell = is_array ? column->entry(q, key(m)) : column->first_of(q);
    const std::int64_t digit = column->type(q).digit(first(m));
    if (digit >= 0) m.state[cell] = column->stored(q, digit);
    return true;
  });
}

Code ClosureCompiler::first_value(const Expr& expr) {
  const Column* column = &layout_.column(expr.operands[0]->index);
  const Code owner = owner_of(*expr.operands[0]);
  const Code ghost = operand(expr, 0);
  const Code first = operand(expr, 1);
  return closure([=, must_fit = expr.kind == ExprKind::must_fit](Machine& m) {
    const Word wanted = first(m);
    const bool fits = column->type(owner(m)).digit(wanted) >= 0;
    if (must_fit && !fits) fail();
    return must_fit || !fits || same(ghost(m), wanted);
  });
}

// The result is the empty set if the sender is none, or has no such channel to this process.
Code ClosureCompiler::deliverable(const Expr& channel) {
  dependence_.on_state = true;
  const Code sender = operand(channel, 0);
  const Code receiver = operand(channel, 1);
  return closure([=, layout = &layout_, column = &layout_.column(channel.index),
                  in_any_order = protocol_.variables[channel.index].type.ascending](Machine& m) {
    const Word from = sender(m);
    const Word to = receiver(m);
    if (from != none_word && Items(layout->neighbors(from)).position_of(to) < 0) fail();
    if (from == none_word || column->keys_of(from).position_of(to) < 0)
      return seal(m.arena.allocate(0), 0, Shape::set);
    const Items queue(column->type(from).value(m.read(column->entry(from, to)), m.arena));
    const std::int64_t count =
        in_any_order ? queue.size() : std::min<std::int64_t>(queue.size(), 1);
    Word* messages = m.arena.allocate(count);
    std::copy_n(queue.listed().begin(), count, messages);
    return seal_set(messages, count);
  });
}

// The operands are the process, and then perhaps the arguments of the action.
Code ClosureCompiler::enabled(const std::vector<Code>& operands, int action) {
  dependence_.on_state = true;
  const bool application =
      action != any_program_action && protocol_.actions[action].role != Role::program;
  const std::size_t arity = operands.size() - 1;
  // For each action that counts, its arguments.
  std::vector<std::optional<std::vector<Code>>> named;
  for (const Action& each : protocol_.actions) {
    const auto position = static_cast<int>(named.size());
    std::optional<std::vector<Code>>& arguments = named.emplace_back();
    if (action == any_program_action ? each.idle : each.family.value_or(position) != action)
      continue;
    if (arity > 0 && each.arguments.size() != arity) continue;
    arguments.emplace();
    for (std::size_t i = 0; i < arity; ++i) arguments->push_back(value(*each.arguments[i]));
  }
  return closure([=, program = &program_, base = top_](Machine& m) {
    const Word p = number(operands[0](m));
    Word* given = m.arena.allocate(static_cast<std::int64_t>(arity));
    for (std::size_t i = 0; i < arity; ++i) given[i] = operands[i + 1](m);
    const auto is_given = [&](const Code& argument, Word word) { return same(argument(m), word); };
    bool found = false;
    m.frame += base;
    program->for_each_enabled(m, p, program->actions_of(p, application), [&](int each) {
      found = found || (named[each] &&
                        std::equal(named[each]->begin(), named[each]->end(), given, is_given));
    });
    m.frame -= base;
    return found;
  });
}

Code ClosureCompiler::terminal() {
  dependence_.on_state = true;
  if (use_ == Use::condition && program_.meetings().empty()) {
    return closure([](Machine& m) {
      m.depend_on_everything();
      return m.enabled_programs == 0;
    });
  }
  const Code some = quantifier(ExprKind::exists, Code::constant(layout_.processes()),
                               [&] { return enabled({locals_.back()}, any_program_action); });
  return closure([=](Machine& m) { return !truth(some(m)); });
}

}  // namespace settle::sampling
