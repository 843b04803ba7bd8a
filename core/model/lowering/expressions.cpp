// Lowering of the expressions that do not touch the configuration or the graph themselves.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/base/supervision.h"
#include "core/language/limits.h"
#include "core/language/rounding.h"
#include "core/model/lowering/lowering.h"
#include "core/semantics/holes.h"

namespace settle {
namespace {

using Shape = Symbolic::Shape;

constexpr std::uint64_t max_work = 50'000'000;

bool is_set(const Symbolic& value) {
  return value.shape == Shape::set || value.shape == Shape::range;
}

Symbolic pair_of(Shape shape, Term first, Term second) {
  Symbolic pair = Symbolic::of(shape);
  pair.push(Symbolic::scalar(first), true_term);
  pair.push(Symbolic::scalar(second), true_term);
  return pair;
}

}  // namespace

Lowering::Lowering(const Instance& instance, Terms& terms, std::optional<SolverForm> form)
    : instance_(instance),
      protocol_(instance.protocol()),
      t_(terms),
      form_(form),
      algebra_(instance.network(), terms, [this](Term where) { error_where(where); }) {}

Term Lowering::errors_of(const std::function<void()>& work) {
  const Term outer = std::exchange(erroneous_, false_term);
  work();
  return std::exchange(erroneous_, outer);
}

void Lowering::where(Term condition, const std::function<void()>& work) {
  if (condition != false_term) error_where(t_.both(condition, errors_of(work)));
}

void Lowering::as(Process actor, bool after_step, const std::function<void()>& work) {
  View outer = std::exchange(view_, View{actor, after_step});
  work();
  view_ = std::move(outer);
}

Predicate Lowering::predicate(const Expr& expr, std::span<const Value> frame) {
  Frame locals;
  for (const Value& value : frame) locals.push_back(algebra_.constant(value));
  Predicate result;
  result.erroneous = errors_of([&] { result.holds = number(expr, locals); });
  return result;
}

Symbolic Lowering::lower(const Expr& expr, Frame& frame) {
  Supervision::tick();
  try {
    if (++work_ > max_work) {
      throw Error(fmt::format("the protocol takes more than {} steps to expand", max_work));
    }
    ++depth_;
    Symbolic value = lower_kind(expr, frame);
    --depth_;
    return value;
  } catch (Error& error) {
    if (!error.span.source) error.span = expr.span;
    throw;
  }
}

Symbolic Lowering::defined(const Expr& expr, Frame& frame) {
  Symbolic value = lower(expr, frame);
  error_where(std::exchange(value.absent, false_term));
  return value;
}

Symbolic Lowering::lower_kind(const Expr& expr, Frame& frame) {
  const auto operand = [&](int i) -> const Expr& { return *expr.operands[i]; };
  switch (expr.kind) {
    case ExprKind::integer:
    case ExprKind::boolean:
    case ExprKind::enum_constant:
      return Symbolic::scalar(t_.constant(expr.number));
    case ExprKind::decimal:  // its exact value is read only by fraction() and bound_of()
      return Symbolic::scalar(true_term);
    case ExprKind::none:
      return {};
    case ExprKind::enum_set:
      return pair_of(Shape::range, false_term,
                     t_.constant(std::ssize(protocol_.enums[expr.index].constants) - 1));
    case ExprKind::parameter:
      return algebra_.constant(instance_.parameter(expr.index));
    case ExprKind::local:
      return frame[expr.index];
    case ExprKind::call:
      return call(expr, frame, false);
    case ExprKind::field:
    case ExprKind::global: {
      std::optional<Symbolic> value;
      for (const auto& [cell, here] : locate(expr, frame, false)) {
        value = value ? algebra_.choose(here, read_as_shown(cell), *value) : read_as_shown(cell);
      }
      return value.value_or(Symbolic());
    }
    case ExprKind::logical_not:
      return Symbolic::scalar(t_.negation(number(operand(0), frame)));
    case ExprKind::logical_and:
    case ExprKind::logical_or:
    case ExprKind::implies: {
      const Term first = number(operand(0), frame);
      const Term goes_on = expr.kind == ExprKind::logical_or ? t_.negation(first) : first;
      Term second = false_term;
      where(goes_on, [&] { second = number(operand(1), frame); });
      const Term early = expr.kind == ExprKind::logical_and ? false_term : true_term;
      return Symbolic::scalar(t_.choose(goes_on, second, early));
    }
    case ExprKind::conditional: {
      const Term condition = number(operand(0), frame);
      Symbolic then;
      Symbolic otherwise;
      where(condition, [&] { then = lower(operand(1), frame); });
      where(t_.negation(condition), [&] { otherwise = lower(operand(2), frame); });
      return algebra_.choose(condition, then, otherwise);
    }
    case ExprKind::equal:
    case ExprKind::not_equal:
    case ExprKind::less:
    case ExprKind::less_equal:
    case ExprKind::greater:
    case ExprKind::greater_equal:
    case ExprKind::member:
      return Symbolic::scalar(comparison(expr, frame));
    case ExprKind::starts_at:
    case ExprKind::must_fit:
      return Symbolic::scalar(first_value(expr, frame));
    case ExprKind::negate:
    case ExprKind::absolute: {
      const Term value = number(operand(0), frame);
      const Term opposite = checked(Op::subtract, false_term, value);
      return Symbolic::scalar(
          expr.kind == ExprKind::negate ? opposite : t_.apply(Op::larger, value, opposite));
    }
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
    case ExprKind::divide:
    case ExprKind::modulo:
      return arithmetic(expr, frame);
    case ExprKind::round_down:
    case ExprKind::round_up:
      return lower(*in_integers(protocol_, expr), frame);
    case ExprKind::sorted:
      return sorted(operand(0), frame);
    case ExprKind::listing:
      return algebra_.without_gaps(quantifier(expr, frame));
    case ExprKind::smaller:
    case ExprKind::larger:
    case ExprKind::range:
    case ExprKind::set:
    case ExprKind::sequence:
    case ExprKind::item:
    case ExprKind::take:
    case ExprKind::drop:
    case ExprKind::reversed:
    case ExprKind::size:
    case ExprKind::least:
    case ExprKind::greatest:
    case ExprKind::subsets:
      return collection(expr, frame);
    case ExprKind::forall:
    case ExprKind::exists:
    case ExprKind::count:
    case ExprKind::sum:
    case ExprKind::minimum:
    case ExprKind::maximum:
    case ExprKind::filter:
    case ExprKind::image:
      return quantifier(expr, frame);
    case ExprKind::graph:
      return graph_function(expr, frame);
    case ExprKind::enabled:
    case ExprKind::terminal:
    case ExprKind::moved:
      return Symbolic::scalar(observation(expr, frame));
    case ExprKind::deliverable:
      return deliverable(operand(0), frame);
    case ExprKind::can_send:
      return Symbolic::scalar(can_send(expr, frame));
    case ExprKind::faulty:
    case ExprKind::crashed:
      return Symbolic::scalar(fault_state(expr, frame));
    case ExprKind::before:
      return before_the_fault(expr, frame);
    case ExprKind::legitimate: {
      Frame empty;
      return defined(*protocol_.legitimate, empty);
    }
    case ExprKind::next: {
      Symbolic value;
      as(no_process, true, [&] { value = lower(operand(0), frame); });
      return value;
    }
    case ExprKind::power:
    case ExprKind::logarithm:
      throw Error("this can only stand in a bound", expr.span);
    case ExprKind::always:
    case ExprKind::possibly:
      break;
  }
  return Symbolic::scalar(temporal(expr, frame));
}

Symbolic Lowering::call(const Expr& expr, Frame& frame, bool as_fraction) {
  const Definition& definition = protocol_.definitions[expr.index];
  if (definition.hole) {
    Symbolic value = entry_of_hole(expr, frame);
    if (!as_fraction) return value;
    error_where(value.absent);
    return pair_of(Shape::sequence, value.number, true_term);
  }
  Frame arguments;
  std::vector<std::int64_t> key{expr.index, as_fraction, std::ssize(open_calls_)};
  for (const ExprPtr& operand : expr.operands) {
    arguments.push_back(lower(*operand, frame));
    arguments.back().flatten(key);
  }
  for (const auto& [index, open] : open_calls_) key.insert(key.end(), {index, open});
  if (!view_.calls.contains(key)) {
    Frame empty;
    const bool counted = definition.depth_limit != nullptr;
    const std::int64_t open = open_calls_.contains(expr.index) ? open_calls_[expr.index] : 0;
    Result result{.erroneous = true_term};
    // The plain evaluator nests at least as deeply, so past these limits it has an error too.
    if (depth_ <= language_limits::evaluation_depth &&
        (!counted || open < t_[number(*definition.depth_limit, empty)].number)) {
      if (counted) open_calls_[expr.index] = open + 1;
      result.erroneous = errors_of([&] {
        result.value = as_fraction ? fraction(*definition.body, arguments)
                                   : lower(*definition.body, arguments);
      });
      if (counted && --open_calls_[expr.index] == 0) open_calls_.erase(expr.index);
    } else if (as_fraction) {
      result.value = pair_of(Shape::sequence, false_term, true_term);
    }
    view_.calls.emplace(key, std::move(result));
  }
  const Result& result = view_.calls.at(key);
  error_where(result.erroneous);
  return result.value;
}

Symbolic Lowering::entry_of_hole(const Expr& call, Frame& frame) {
  const Definition& definition = protocol_.definitions[call.index];
  const HoleSignature signature = signature_of(instance_, definition);
  Term position = false_term;
  for (std::size_t i = 0; i < call.operands.size(); ++i) {
    const Domain& type = signature.arguments[i];
    const auto [fits, digit] = algebra_.encode(type, lower(*call.operands[i], frame));
    error_where(t_.negation(fits));
    position = t_.add(t_.apply(Op::multiply, position, t_.constant(type.size())), digit);
  }
  return algebra_.decode(signature.result,
                         t_.entry(definition.hole->entries, signature.result.size(), position));
}

Term Lowering::comparison(const Expr& expr, Frame& frame) {
  Symbolic a = lower(*expr.operands[0], frame);
  Symbolic b = lower(*expr.operands[1], frame);
  if (expr.kind == ExprKind::equal) return algebra_.equal(a, b);
  if (expr.kind == ExprKind::not_equal) return t_.negation(algebra_.equal(a, b));
  error_where(std::exchange(b.absent, false_term));
  if (expr.kind == ExprKind::member) return algebra_.contains(b, a);
  error_where(std::exchange(a.absent, false_term));
  if (expr.kind == ExprKind::greater || expr.kind == ExprKind::greater_equal) std::swap(a, b);
  const bool strict = expr.kind == ExprKind::less || expr.kind == ExprKind::greater;
  if (!is_set(a)) return strict ? algebra_.before(a, b) : t_.negation(algebra_.before(b, a));
  return t_.both(algebra_.includes(b, a),
                 strict ? t_.negation(algebra_.includes(a, b)) : true_term);
}

Term Lowering::checked(Op op, Term a, Term b) {
  if (op == Op::add) error_where(t_.apply(Op::add_overflows, a, b));
  if (op == Op::subtract) error_where(t_.apply(Op::subtract_overflows, a, b));
  if (op == Op::multiply) error_where(t_.apply(Op::multiply_overflows, a, b));
  if (op == Op::divide || op == Op::modulo) error_where(t_.equal(b, false_term));
  if (op == Op::divide) {
    error_where(t_.both(t_.equal(a, t_.constant(std::numeric_limits<std::int64_t>::min())),
                        t_.equal(b, t_.constant(-1))));
  }
  return t_.apply(op, a, b);
}

Symbolic Lowering::arithmetic(const Expr& expr, Frame& frame) {
  const Symbolic a = defined(*expr.operands[0], frame);
  const Symbolic b = defined(*expr.operands[1], frame);
  if (a.shape == Shape::none || b.shape == Shape::none) return {};
  if (a.shape == Shape::sequence) return algebra_.concatenate(a, b);
  if (a.shape == Shape::scalar) {
    const Op op = expr.kind == ExprKind::add        ? Op::add
                  : expr.kind == ExprKind::subtract ? Op::subtract
                  : expr.kind == ExprKind::multiply ? Op::multiply
                  : expr.kind == ExprKind::divide   ? Op::divide
                                                    : Op::modulo;
    return Symbolic::scalar(checked(op, a.number, b.number));
  }
  Symbolic result = Symbolic::of(Shape::set);
  const auto keep = [&](const Symbolic& set, const std::function<Term(const Symbolic&)>& wanted) {
    const Symbolic all = algebra_.listed(set);
    for (std::size_t i = 0; i < all.items.size(); ++i) {
      result.push(all.items[i], t_.both(all.present[i], wanted(all.items[i])));
    }
  };
  if (expr.kind == ExprKind::add) {
    for (const Symbolic* side : {&a, &b}) keep(*side, [](const Symbolic&) { return true_term; });
  } else if (expr.kind == ExprKind::subtract) {
    keep(a, [&](const Symbolic& x) { return t_.negation(algebra_.contains(b, x)); });
  } else {
    const bool swap = a.shape == Shape::range;
    keep(swap ? b : a, [&](const Symbolic& x) { return algebra_.contains(swap ? a : b, x); });
  }
  return result;
}

Symbolic Lowering::fraction(const Expr& expr, Frame& frame) {
  Supervision::tick();
  ++depth_;
  Symbolic value = fraction_kind(expr, frame);
  --depth_;
  return value;
}

Symbolic Lowering::fraction_kind(const Expr& expr, Frame& frame) {
  const auto part = [&](int i) { return fraction(*expr.operands[i], frame); };
  const auto times = [&](Term a, Term b) { return checked(Op::multiply, a, b); };
  switch (expr.kind) {
    case ExprKind::decimal:
      return pair_of(Shape::sequence, number(*expr.operands[0], frame),
                     number(*expr.operands[1], frame));
    case ExprKind::call:
      return call(expr, frame, true);
    case ExprKind::conditional: {
      const Term condition = number(*expr.operands[0], frame);
      Symbolic then;
      Symbolic otherwise;
      where(condition, [&] { then = part(1); });
      where(t_.negation(condition), [&] { otherwise = part(2); });
      return algebra_.choose(condition, then, otherwise);
    }
    case ExprKind::negate: {
      const Symbolic x = part(0);
      return pair_of(Shape::sequence, checked(Op::subtract, false_term, x.items[0].number),
                     x.items[1].number);
    }
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
    case ExprKind::divide:
      break;
    default:
      return pair_of(Shape::sequence, number(expr, frame), true_term);
  }
  const Symbolic x = part(0);
  const Symbolic y = part(1);
  const Term a = x.items[0].number;
  const Term b = x.items[1].number;
  Term c = y.items[0].number;
  Term d = y.items[1].number;
  if (expr.kind == ExprKind::divide) {  // by the inverse, whose denominator is kept positive
    error_where(t_.equal(c, false_term));
    const Term sign = t_.choose(t_.less(c, false_term), t_.constant(-1), true_term);
    d = times(sign, std::exchange(c, times(sign, d)));
  }
  if (expr.kind == ExprKind::multiply || expr.kind == ExprKind::divide) {
    const Term top = times(a, c);
    return pair_of(Shape::sequence, top, times(b, d));
  }
  const Op op = expr.kind == ExprKind::add ? Op::add : Op::subtract;
  if (b == d) return pair_of(Shape::sequence, checked(op, a, c), b);
  // The least common denominator keeps a sum of several decimals from overflowing.
  const auto fixed = [&](Term below) {
    return t_.is_constant(below) ? std::max<std::int64_t>(t_[below].number, 1) : 1;
  };
  const Term common = t_.constant(std::gcd(fixed(b), fixed(d)));
  const Term widen_left = t_.apply(Op::divide, d, common);
  const Term left = times(a, widen_left);
  const Term top = checked(op, left, times(c, t_.apply(Op::divide, b, common)));
  return pair_of(Shape::sequence, top, times(b, widen_left));
}

Symbolic Lowering::extreme(const Symbolic& set, bool greatest) {
  error_where(t_.either(algebra_.is_empty(set), algebra_.contains(set, Symbolic())));
  return algebra_.extreme(set, greatest);
}

// A comprehension is sorted with the gaps that its condition leaves.
Symbolic Lowering::sorted(const Expr& collection, Frame& frame) {
  const bool is_listing = collection.kind == ExprKind::listing;
  const Symbolic all = is_listing ? quantifier(collection, frame) : defined(collection, frame);
  error_where(algebra_.contains(all, Symbolic()));
  return is_set(all) && !is_listing ? algebra_.without_gaps(algebra_.ascending(all))
                                    : algebra_.sorted(all);
}

Symbolic Lowering::or_default(const Symbolic& value, Term is_missing, const Expr& otherwise,
                              Frame& frame) {
  Symbolic fallback;
  where(is_missing, [&] { fallback = lower(otherwise, frame); });
  return algebra_.choose(is_missing, fallback, value);
}

Symbolic Lowering::collection(const Expr& expr, Frame& frame) {
  if (expr.kind == ExprKind::set || expr.kind == ExprKind::sequence ||
      expr.kind == ExprKind::smaller || expr.kind == ExprKind::larger) {
    Symbolic all = Symbolic::of(expr.kind == ExprKind::sequence ? Shape::sequence : Shape::set);
    for (const ExprPtr& operand : expr.operands) all.push(lower(*operand, frame), true_term);
    if (expr.kind == ExprKind::set || expr.kind == ExprKind::sequence) return all;
    return extreme(all, expr.kind == ExprKind::larger);
  }
  const Symbolic first = defined(*expr.operands[0], frame);
  if (expr.kind == ExprKind::least || expr.kind == ExprKind::greatest) {
    const bool greatest = expr.kind == ExprKind::greatest;
    if (expr.operands.size() == 1) return extreme(first, greatest);
    error_where(algebra_.contains(first, Symbolic()));
    const Symbolic best = algebra_.extreme(first, greatest);
    return or_default(best, algebra_.is_empty(first), *expr.operands[1], frame);
  }
  const Term second = expr.operands.size() > 1 ? number(*expr.operands[1], frame) : false_term;
  switch (expr.kind) {
    case ExprKind::range:
      return pair_of(Shape::range, first.number, second);
    case ExprKind::item: {
      const Term is_missing = t_.either(t_.less(second, false_term),
                                        t_.negation(t_.less(second, algebra_.size(first))));
      if (expr.operands.size() > 2)
        return or_default(algebra_.item(first, second), is_missing, *expr.operands[2], frame);
      error_where(is_missing);
      return algebra_.item(first, second);
    }
    case ExprKind::take: {
      Symbolic front = Symbolic::of(Shape::sequence);
      for (std::int64_t i = 0; i < std::ssize(first.items); ++i) {
        const Term kept = t_.both(first.present[i], t_.less(t_.constant(i), second));
        if (kept == false_term) break;
        front.push(first.items[i], kept);
      }
      return front;
    }
    case ExprKind::drop:
      return algebra_.drop(first, second);
    case ExprKind::size:
      if (first.shape == Shape::range) {
        where(t_.negation(algebra_.is_empty(first)), [&] {
          checked(Op::add, checked(Op::subtract, first.items[1].number, first.items[0].number),
                  true_term);
        });
      }
      return Symbolic::scalar(algebra_.size(first));
    case ExprKind::reversed:
      return algebra_.reversed(first);
    default:
      return algebra_.subsets(first);
  }
}

// Of a list by comprehension, it gives the items in their order, with gaps.
Symbolic Lowering::quantifier(const Expr& expr, Frame& frame) {
  const ExprKind kind = expr.kind;
  Symbolic set = defined(*expr.operands[0], frame);
  const bool is_list = set.shape == Shape::sequence;
  if (!is_list) set = algebra_.ascending(set);
  if (order_dependence_ && protocol_.reads.quantifiers_in_id_order.contains(&expr)) {
    return in_any_order(expr, set, frame);
  }
  Term total = false_term;  // the count or sum so far, or whether the answer is known early
  Symbolic gathered = Symbolic::of(Shape::set);
  const bool stops_early = kind == ExprKind::forall || kind == ExprKind::exists;
  for (std::size_t i = 0; i < set.items.size(); ++i) {
    const Term present = set.present[i];
    frame.push_back(set.items[i]);
    where(stops_early ? t_.both(present, t_.negation(total)) : present, [&] {
      const Expr& body = *expr.operands[1];
      if (stops_early) {
        const Term holds = number(body, frame);
        total = t_.either(total,
                          t_.both(present, kind == ExprKind::exists ? holds : t_.negation(holds)));
      } else if (kind == ExprKind::count || kind == ExprKind::sum) {
        total = checked(Op::add, total, t_.choose(present, number(body, frame), false_term));
      } else if (kind == ExprKind::filter) {
        gathered.push(set.items[i], t_.both(present, number(body, frame)));
      } else {
        gathered.push(lower(body, frame), present);
      }
    });
    frame.pop_back();
  }
  if (kind == ExprKind::filter && is_list) return algebra_.without_gaps(gathered);
  if (kind == ExprKind::filter || kind == ExprKind::listing || kind == ExprKind::image)
    return gathered;
  if (kind == ExprKind::minimum || kind == ExprKind::maximum) {
    return extreme(gathered, kind == ExprKind::maximum);
  }
  return Symbolic::scalar(kind == ExprKind::forall ? t_.negation(total) : total);
}

// A quantifier over processes, for all orders of their ids at once.
Symbolic Lowering::in_any_order(const Expr& quantifier, const Symbolic& set, Frame& frame) {
  const bool is_sum = quantifier.kind == ExprKind::sum;
  const bool is_forall = quantifier.kind == ExprKind::forall;
  std::vector<Term> errors;
  Term total = false_term;  // the sum, or whether an element without an error gives the answer
  double magnitude = 0;     // no partial sum is larger, in any order
  for (std::size_t i = 0; i < set.items.size(); ++i) {
    Term value = false_term;
    frame.push_back(set.items[i]);
    errors.push_back(errors_of(
        [&] { where(set.present[i], [&] { value = number(*quantifier.operands[1], frame); }); }));
    frame.pop_back();
    if (is_sum) {
      const auto [low, high] = t_.bounds(value);
      magnitude += std::max(-static_cast<double>(low), static_cast<double>(high));
      total = t_.add(total, t_.choose(set.present[i], value, false_term));
    } else {
      const Term usable = t_.both(set.present[i], t_.negation(errors.back()));
      total = t_.either(total, t_.both(usable, is_forall ? t_.negation(value) : value));
    }
  }
  for (const Term erroneous : errors) {
    error_where(erroneous);
    if (!is_sum) order_dependence_(erroneous, total);
  }
  const bool may_overflow = magnitude > std::ldexp(1.0, 62);
  if (may_overflow) order_dependence_(true_term, true_term);
  return Symbolic::scalar(is_forall ? t_.negation(total) : total);
}

}  // namespace settle
