// Sets, sequences and quantifiers.

#include <algorithm>

#include "checker/sampling/code/closure_compiler.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/elements.h"

namespace settle::sampling {
namespace {

// Puts each element in the slot, until `visit` returns false. Says whether it saw them all.
template <class Visit>
bool for_each_element(Machine& m, const Items& items, int slot, const Visit& visit) {
  for (std::int64_t i = 0; i < items.size(); ++i) {
    if (i % tuning::elements_per_tick == 0) {
      if (i == max_elements) fail();
      Supervision::tick(2);
    }
    m.frame[slot] = items[i];
    if (!visit()) return false;
  }
  return true;
}

// The value of a body that is a number, with the collections that it made thrown away.
Word number_of(Machine& m, const Code& body) {
  const Arena::Mark mark = m.arena.mark();
  const Word value = number(body(m));
  m.arena.rewind(mark);
  return value;
}

}  // namespace

Code ClosureCompiler::collection(const Expr& expr, bool keep_range) {
  switch (expr.kind) {
    case ExprKind::enum_set: {
      const Word last = std::ssize(protocol_.enums[expr.index].constants) - 1;
      Arena& constants = program_.constants_;
      return Code::constant(listed_range(make_range(0, last, constants), constants));
    }
    case ExprKind::range: {
      const Code low = operand(expr, 0);
      const Code high = operand(expr, 1);
      return closure([=](Machine& m) {
        const Word first = low(m);
        const Word range = make_range(first, high(m), m.arena);
        return keep_range ? range : listed_range(range, m.arena);
      });
    }
    case ExprKind::set:
    case ExprKind::sequence: {
      std::vector<Code> parts;
      for (const ExprPtr& part : expr.operands) parts.push_back(value(*part));
      return closure([parts, is_set = expr.kind == ExprKind::set](Machine& m) {
        const std::int64_t size = std::ssize(parts);
        Word* items = m.arena.allocate(size);
        for (std::int64_t i = 0; i < size; ++i) items[i] = parts[i](m);
        return is_set ? seal_set(items, size) : seal(items, size, Shape::sequence);
      });
    }
    case ExprKind::member: {
      const Code element = operand(expr, 0);
      const Code set = elements(*expr.operands[1]);
      return closure([=](Machine& m) {
        const Word sought = element(m);
        return Items(set(m)).position_of(sought) >= 0;
      });
    }
    case ExprKind::size: {
      const Expr* set = expr.operands[0].get();
      if (set->kind == ExprKind::call && set->operands.empty() &&
          protocol_.definitions[set->index].body->kind == ExprKind::filter &&
          !protocol_.definitions[set->index].depth_limit) {
        const Inlined without_locals(*this, {});
        return collection({.kind = expr.kind, .operands = {protocol_.definitions[set->index].body}},
                          false);
      }
      if (set->kind != ExprKind::filter)
        return closure([all = elements(*set)](Machine& m) { return Items(all(m)).size(); });
      return quantifier(ExprKind::count, elements(*set->operands[0]),
                        [&] { return operand(*set, 1); });
    }
    default:
      return closure([set = operand(expr, 0)](Machine& m) { return subsets_of(set(m), m.arena); });
  }
}

Code ClosureCompiler::extreme(const Expr& expr) {
  const Code set = elements(*expr.operands[0]);
  const bool has_default = expr.operands.size() > 1;
  const Code otherwise = has_default ? operand(expr, 1) : Code();
  return closure([=, least = expr.kind == ExprKind::least](Machine& m) {
    const Items items(set(m));
    if (items.size() == 0) {
      if (!has_default) fail();
      return otherwise(m);
    }
    Word low = items[0];
    Word high = items[items.size() - 1];
    if (items.shape() == Shape::sequence) {
      low = std::ranges::min(items.listed(), precedes);
      high = std::ranges::max(items.listed(), precedes);
    }
    if (low == none_word) fail();
    return least ? low : high;
  });
}

// `sorted` or `reversed`.
Code ClosureCompiler::reordered(const Expr& expr) {
  return closure([all = operand(expr, 0), sorts = expr.kind == ExprKind::sorted](Machine& m) {
    const std::span<const Word> given = Items(all(m)).listed();
    const std::int64_t size = std::ssize(given);
    Supervision::tick(size / 16);
    Word* items = m.arena.allocate(size);
    std::ranges::reverse_copy(given, items);
    if (sorts) {
      std::sort(items, items + size, [](Word a, Word b) { return precedes(a, b); });
      if (size > 0 && items[0] == none_word) fail();
    }
    return seal(items, size, Shape::sequence);
  });
}

Code ClosureCompiler::item_or_default(const Expr& expr) {
  const Code list = operand(expr, 0);
  const Code position = operand(expr, 1);
  return closure([=, otherwise = operand(expr, 2)](Machine& m) {
    const Items items(list(m));
    const Word i = number(position(m));
    return i >= 0 && i < items.size() ? items[i] : otherwise(m);
  });
}

Code ClosureCompiler::quantifier(ExprKind kind, const Code& set,
                                 const std::function<Code()>& compile_body) {
  const int slot = push_local(set.reach);
  const Code body = compile_body();
  pop_local();
  const Code plain = loop(kind, set, slot, body);
  const bool remembered =
      use_ == Use::condition && kind != ExprKind::filter && kind != ExprKind::listing &&
      kind != ExprKind::image && set.kind == Code::Kind::constant && is_collection(set.number) &&
      Items(set.number).size() > 0 && Items(set.number).size() <= max_elements &&
      dependence_.on_state && dependence_.lowest_slot >= slot;
  if (!remembered) return plain;
  std::vector<Aggregate>& aggregates = program_.dimensions_.aggregates;
  aggregates.push_back({kind, set.number, slot, body});
  return closure([=, index = static_cast<int>(aggregates.size()) - 1](Machine& m) {
    const Word result = m.aggregate(index);
    return result == none_word ? plain(m) : result;
  });
}

Code ClosureCompiler::loop(ExprKind kind, const Code& set, int slot, const Code& body) {
  switch (kind) {
    case ExprKind::forall:
    case ExprKind::exists:
      return closure([=, all = kind == ExprKind::forall](Machine& m) {
        return for_each_element(m, Items(set(m)), slot,
                                [&] { return (number_of(m, body) != 0) == all; }) == all;
      });
    case ExprKind::count:
    case ExprKind::sum:
      return closure([=](Machine& m) {
        Word total = 0;
        if (!for_each_element(m, Items(set(m)), slot, [&] {
              return !__builtin_add_overflow(total, number_of(m, body), &total);
            })) {
          fail();
        }
        return number(total);
      });
    case ExprKind::minimum:
    case ExprKind::maximum:
      return closure([=, least = kind == ExprKind::minimum](Machine& m) {
        Word best = none_word;
        for_each_element(m, Items(set(m)), slot, [&] {
          const Word next = body(m);
          if (next == none_word) fail();
          if (best == none_word || (least ? precedes(next, best) : precedes(best, next)))
            best = next;
          return true;
        });
        if (best == none_word) fail();
        return best;
      });
    default:
      return closure(
          [=](Machine& m) {
            const Items all(set(m));
            Word* items = m.arena.allocate(std::min(all.size(), max_elements));
            std::int64_t size = 0;
            for_each_element(m, all, slot, [&] {
              if (kind != ExprKind::filter) {
                items[size++] = body(m);
              } else if (number_of(m, body) != 0) {
                items[size++] = m.frame[slot];
              }
              return true;
            });
            if (kind == ExprKind::image) return seal_set(items, size);
            const bool is_list = kind == ExprKind::listing || all.shape() == Shape::sequence;
            return seal(items, size, is_list ? Shape::sequence : Shape::set);
          },
          kind == ExprKind::filter ? set.reach : Reach::unknown);
  }
}

}  // namespace settle::sampling
