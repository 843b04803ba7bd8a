#include "checker/proof/translation/translator.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "checker/proof/translation/arithmetic.h"
#include "checker/proof/translation/steps.h"
#include "core/language/rounding.h"
#include "core/language/walk.h"
#include "core/locality/no_proof.h"

namespace settle::logic {
namespace {

// Each call is translated anew, so nested definitions can grow exponentially.
constexpr std::int64_t most_visits = 200'000;
constexpr int most_depth = 300;
constexpr std::size_t most_generators = 256;

Formula any_term(Formulas& formulas, Sort sort) {
  if (sort == Sort::process) return formulas.apply("root", Sort::process);
  return sort == Sort::boolean ? formulas.boolean(false) : formulas.integer(0);
}

Formula term_of(const Symbolic& value, Sort sort) {
  if (value.kind == Symbolic::Kind::none) return any_term(*value.is_none->owner, sort);
  if (!value.term.is_set() || value.term->sort != sort)
    throw Untranslatable{"a value of this type here"};
  return value.term;
}

}  // namespace

void at_place(const Span& span, const std::function<void()>& translate) {
  try {
    translate();
  } catch (const Untranslatable& obstacle) {
    throw NoProof(fmt::format("A proof for every network cannot express {}, as in {}.",
                              obstacle.what, quoted_place(span)));
  }
}

Formula is_same(const Location& a, const Location& b, Formulas& formulas) {
  if (a.variable != b.variable) return formulas.boolean(false);
  const Formula same_owner = a.owner.is_set() ? equals(a.owner, b.owner) : formulas.boolean(true);
  return a.key.is_none.is_set() ? same_owner && equals(a.key, b.key) : same_owner;
}

Write Write::at(const Location& target) const {
  if (!each.is_set() || target.variable != location.variable) return *this;
  const Substitution own{{each, target.key.term}};
  return {condition->owner->substitute(condition, own),
          {location.variable, location.owner, target.key},
          substituted(value, own),
          statement};
}

Translator::Translator(Theory& theory, const Setting& setting, std::vector<Symbolic> frame)
    : theory_(theory), formulas_(theory.formulas), setting_(setting), frame_(std::move(frame)) {
  if (!setting_.path.is_set()) setting_.path = formulas_.boolean(true);
}

void Translator::hazard(Formula condition, const std::string& what, const Span& span) {
  if (setting_.hazards == nullptr) return;
  Formula occurs = setting_.path && condition;
  for (const Formula variable : std::views::reverse(bound_variables_))
    occurs = formulas_.exists(variable, occurs);
  if (!occurs.is(false)) setting_.hazards->push_back({occurs, what, span});
}

void Translator::overflow(Formula condition, const Span& span) {
  if (setting_.includes_overflow) hazard(condition, "the result overflows", span);
}

Symbolic Translator::value(const Expr& expr) {
  Symbolic result;
  at_place(expr.span, [&] {
    if (++visits_ > most_visits || ++depth_ > most_depth)
      throw Untranslatable{"so large an expression"};
    result = compute(expr);
    if (result.generators.size() > most_generators) throw Untranslatable{"so large a set"};
    --depth_;
  });
  return result;
}

Symbolic Translator::defined(const Expr& expr) {
  Symbolic result = value(expr);
  hazard(result.is_none, "the value is none", expr.span);
  if (result.kind != Symbolic::Kind::none) result.is_none = formulas_.boolean(false);
  return result;
}

Formula Translator::term(const Expr& expr, Sort sort) {
  Formula result;
  at_place(expr.span, [&] { result = term_of(defined(expr), sort); });
  return result;
}

Symbolic Translator::set(const Expr& expr) {
  Symbolic result = defined(expr);
  if (result.kind == Symbolic::Kind::none) return set_of(formulas_, {});
  if (result.kind != Symbolic::Kind::set)
    at_place(expr.span, [] { throw Untranslatable{"a list"}; });
  return result;
}

// Whether a division in a bound is an error depends on its value.
Formula Translator::bound(const Expr& expr) {
  is_in_bound_ = true;
  const Formula limit = term(expr, Sort::integer);
  is_in_bound_ = false;
  hazard(limit <= -1, "the bound is negative", expr.span);
  return limit;
}

Symbolic Translator::parameter(int index) {
  const Parameter& declared = theory_.protocol.parameters[index];
  Symbolic given = in_frame({}, *declared.value);
  if (std::ranges::count(theory_.coverage.open_parameters, index) == 0) return given;
  const Formula least = term_of(given, Sort::integer);
  return scalar(
      formulas_.apply(declared.name + "@parameter", Sort::integer, {}, [&](Function& open) {
        open.axioms.push_back({[least, &open](const Terms&) {
          const Formula own = least->owner->apply(open, {});
          return least <= own && (own <= least || is_small_input(own));
        }});
      }));
}

// What cannot be reached need not be translatable.
Symbolic Translator::value_if(Formula condition, const Expr& expr) {
  if (condition.is(false)) return none_value(formulas_);
  const Formula outer = std::exchange(setting_.path, setting_.path && condition);
  Symbolic result = value(expr);
  setting_.path = outer;
  return result;
}

Formula Translator::truth_if(Formula condition, const Expr& expr) {
  const Symbolic result = value_if(condition, expr);
  hazard(condition && result.is_none, "the value is none", expr.span);
  return term_of(result, Sort::boolean);
}

Symbolic Translator::in_frame(std::vector<Symbolic> frame, const Expr& expr) {
  frame_.swap(frame);
  Symbolic result = value(expr);
  frame_.swap(frame);
  return result;
}

std::vector<Symbolic> Translator::operands(const Expr& expr) {
  std::vector<Symbolic> values;
  for (const ExprPtr& operand : expr.operands) values.push_back(value(*operand));
  return values;
}

Symbolic Translator::call(const Expr& expr) {
  const Definition& definition = theory_.protocol.definitions[expr.index];
  if (definition.depth_limit) throw Untranslatable{"a recursive definition"};
  return in_frame(operands(expr), *definition.body);
}

Location Translator::location(const Expr& expr) {
  const Variable& variable = theory_.protocol.variables[expr.index];
  Location result{expr.index};
  if (!variable.global) result.owner = term(*expr.operands[0], Sort::process);
  if (variable.indices) {
    result.key = defined(*expr.operands.back());
    hazard(!contains(theory_.indices(expr.index, result.owner), result.key),
           "the array has no such entry", expr.span);
  }
  return result;
}

Symbolic Translator::read(const Location& location) {
  Symbolic result = theory_.read(setting_.now, location);
  if (setting_.writes == nullptr) return result;
  for (const Write& any : *setting_.writes) {
    const Write write = any.at(location);
    result = choice(write.condition && is_same(write.location, location, formulas_), write.value,
                    result);
  }
  return result;
}

Symbolic Translator::compute(const Expr& expr) {
  const auto operand = [&](int i) -> const Expr& { return *expr.operands[i]; };
  switch (expr.kind) {
    case ExprKind::integer:
      return scalar(formulas_.integer(expr.number));
    case ExprKind::boolean:
      return scalar(formulas_.boolean(expr.number != 0));
    case ExprKind::none:
      return none_value(formulas_);
    case ExprKind::enum_constant:
      return scalar(formulas_.integer(expr.number), expr.index);
    case ExprKind::enum_set: {
      std::vector<Symbolic> all;
      while (all.size() < theory_.protocol.enums[expr.index].constants.size())
        all.push_back(scalar(formulas_.integer(std::ssize(all)), expr.index));
      return set_of(formulas_, all);
    }
    case ExprKind::parameter:
      return parameter(expr.index);
    case ExprKind::local:
      return frame_.at(expr.index);
    case ExprKind::call:
      return call(expr);
    case ExprKind::field:
    case ExprKind::global: {
      const Location place = location(expr);
      if (setting_.actor.is_set() && place.owner.is_set()) {
        hazard(!equals(setting_.actor, place.owner) &&
                   !theory_.network.adjacent(setting_.actor, place.owner),
               "an action reads a process that is not a neighbour", expr.span);
      }
      return read(place);
    }

    case ExprKind::logical_not:
      return scalar(!truth(operand(0)));
    case ExprKind::logical_and:
    case ExprKind::logical_or:
    case ExprKind::implies: {
      const Formula left = truth(operand(0));
      const Formula goes_on = expr.kind == ExprKind::logical_or ? !left : left;
      const Formula right = truth_if(goes_on, operand(1));
      return scalar(expr.kind == ExprKind::logical_and ? goes_on && right
                                                       : implies(goes_on, right));
    }
    case ExprKind::conditional: {
      const Formula condition = truth(operand(0));
      const Symbolic then = value_if(condition, operand(1));
      return choice(condition, then, value_if(!condition, operand(2)));
    }

    case ExprKind::equal:
    case ExprKind::not_equal: {
      const std::vector<Symbolic> sides = operands(expr);
      const Formula same = equals(sides[0], sides[1]);
      return scalar(expr.kind == ExprKind::equal ? same : !same);
    }
    case ExprKind::less:
    case ExprKind::less_equal:
    case ExprKind::greater:
    case ExprKind::greater_equal:
      return scalar(compare(expr));
    case ExprKind::member: {
      const Symbolic element = value(operand(0));
      return scalar(contains(set(operand(1)), element));
    }
    case ExprKind::starts_at:
    case ExprKind::must_fit: {
      const Location ghost = location(operand(0));
      const Symbolic first = value(operand(1));
      const Formula fits = theory_.fits(ghost, first);
      if (expr.kind == ExprKind::starts_at)
        return scalar(implies(fits, equals(read(ghost), first)));
      hazard(!fits, "the first value is outside the type", operand(1).span);
      return scalar(formulas_.boolean(true));
    }

    case ExprKind::negate:
    case ExprKind::absolute:
      return scalar(on_integers(expr, term(operand(0), Sort::integer), {}));
    case ExprKind::add:
    case ExprKind::subtract:
    case ExprKind::multiply:
    case ExprKind::divide:
    case ExprKind::modulo:
    case ExprKind::smaller:
    case ExprKind::larger:
      return calculate(expr);
    case ExprKind::round_down:
    case ExprKind::round_up:
      return rounded(expr);

    case ExprKind::range: {
      const Formula low = term(operand(0), Sort::integer);
      return range_of(low, term(operand(1), Sort::integer));
    }
    case ExprKind::set:
      return set_of(formulas_, operands(expr));
    case ExprKind::sequence:
      if (expr.number == 0) throw Untranslatable{"a list"};
      return tuple_of(formulas_, operands(expr));
    case ExprKind::item:
      return item(expr);
    case ExprKind::size:
      return scalar(size_of(set(operand(0))));
    case ExprKind::least:
    case ExprKind::greatest:
      return extreme(set(operand(0)), expr.kind == ExprKind::greatest, expr);

    case ExprKind::forall:
    case ExprKind::exists:
    case ExprKind::count:
    case ExprKind::minimum:
    case ExprKind::maximum:
    case ExprKind::filter:
    case ExprKind::image:
      return quantify(expr);
    case ExprKind::sum:
      return scalar(sum(expr));
    case ExprKind::graph:
      return graph_function(expr);

    case ExprKind::legitimate:
      return in_frame({}, *theory_.protocol.legitimate);
    case ExprKind::next: {
      if (setting_.step == nullptr) break;
      const SymbolicConfiguration* const now = std::exchange(setting_.now, &setting_.step->after);
      Symbolic later = value(operand(0));
      setting_.now = now;
      return later;
    }
    case ExprKind::enabled:
    case ExprKind::terminal:
    case ExprKind::moved:
      return scalar(observe(expr));
    case ExprKind::always:
    case ExprKind::possibly:
      throw Untranslatable{"a nested claim"};
    case ExprKind::subsets:
      throw Untranslatable{"a set of sets"};
    case ExprKind::take:
    case ExprKind::drop:
    case ExprKind::sorted:
    case ExprKind::reversed:
    case ExprKind::listing:
      throw Untranslatable{"a list"};
    default:
      break;
  }
  throw Untranslatable{"this kind of expression"};
}

Formula Translator::compare(const Expr& expr) {
  Symbolic a = defined(*expr.operands[0]);
  Symbolic b = defined(*expr.operands[1]);
  if (expr.kind == ExprKind::greater || expr.kind == ExprKind::greater_equal) std::swap(a, b);
  const bool is_strict = expr.kind == ExprKind::less || expr.kind == ExprKind::greater;
  if (a.kind != Symbolic::Kind::set)
    return is_strict ? !precedes_or_equals(b, a) : precedes_or_equals(a, b);
  const Formula is_subset = for_all(a, [&](const Symbolic& x) { return contains(b, x); });
  return is_strict ? is_subset && !equals(a, b) : is_subset;
}

Symbolic Translator::calculate(const Expr& expr) {
  const Symbolic a = defined(*expr.operands[0]);
  Symbolic b = defined(*expr.operands[1]);
  if (expr.kind == ExprKind::smaller) return choice(precedes_or_equals(a, b), a, b);
  if (expr.kind == ExprKind::larger) return choice(precedes_or_equals(a, b), b, a);
  if (a.kind == Symbolic::Kind::none) return b;
  if (a.kind != Symbolic::Kind::set)
    return scalar(on_integers(expr, term_of(a, Sort::integer), term_of(b, Sort::integer)));
  if (expr.kind == ExprKind::add) return united(a, b);
  if (expr.kind == ExprKind::subtract) return without(a, b);
  return filter(a, [&](const Symbolic& x) { return contains(b, x); });
}

Formula Translator::on_integers(const Expr& expr, Formula a, Formula b) {
  if (expr.kind == ExprKind::divide && expr.number == 0 && is_in_bound_)
    throw Untranslatable{"a division in a bound"};
  if (expr.kind == ExprKind::divide || expr.kind == ExprKind::modulo)
    hazard(equals(b, 0), "the divisor is zero", expr.span);
  if (expr.kind == ExprKind::modulo) return floor_remainder(a, b);
  const Formula result = expr.kind == ExprKind::negate     ? -1 * a
                         : expr.kind == ExprKind::absolute ? absolute(a)
                         : expr.kind == ExprKind::add      ? a + b
                         : expr.kind == ExprKind::subtract ? a - b
                         : expr.kind == ExprKind::multiply ? product(a, b)
                                                           : floor_quotient(a, b);
  overflow(overflows(result), expr.span);
  return result;
}

Symbolic Translator::rounded(const Expr& expr) {
  const bool outer = std::exchange(is_in_bound_, is_in_bound_ && !accepts_rounding(expr));
  Symbolic result = value(*in_integers(theory_.protocol, expr));
  is_in_bound_ = outer;
  return result;
}

Symbolic Translator::item(const Expr& expr) {
  if (const auto list = sorted_list(*expr.operands[0])) return item_by_rank(*list, expr);
  if (expr.operands.size() > 2) throw Untranslatable{"a list"};
  const Symbolic tuple = defined(*expr.operands[0]);
  const auto position = term(*expr.operands[1], Sort::integer).literal();
  if (!position || *position < 0 || *position >= std::ssize(tuple.items))
    throw Untranslatable{"this item of a tuple"};
  return tuple.items[*position];
}

Symbolic Translator::extreme(const Symbolic& set, bool greatest, const Expr& expr) {
  const bool has_default = !is_quantifier(expr.kind) && expr.operands.size() > 1;
  if (setting_.hazards != nullptr) {
    if (!has_default) hazard(is_empty(set), "the set is empty", expr.span);
    hazard(contains(set, none_value(formulas_)), "an element is none", expr.span);
  }
  const Extreme best = extreme_of(set, greatest);
  if (!has_default) return best.value;
  return choice(best.exists, best.value, value_if(!best.exists, *expr.operands[1]));
}

// An error counts even at an element after the one that decides a quantifier.
Symbolic Translator::body_at(const Expr& quantifier, const Generator& generator) {
  frame_.push_back(generator.element);
  if (generator.variable.is_set()) bound_variables_.push_back(generator.variable);
  Symbolic result = value_if(generator.condition, *quantifier.operands[1]);
  if (quantifier.kind != ExprKind::image && quantifier.kind != ExprKind::listing)
    hazard(generator.condition && result.is_none, "the value is none",
           quantifier.operands[1]->span);
  if (generator.variable.is_set()) bound_variables_.pop_back();
  frame_.pop_back();
  return result;
}

Symbolic Translator::quantify(const Expr& expr) {
  using enum ExprKind;
  const bool maps = expr.kind == image || expr.kind == minimum || expr.kind == maximum;
  Symbolic result = this->set(*expr.operands[0]);
  for (Generator& generator : result.generators) {
    generator = renamed(generator);
    Symbolic body = body_at(expr, generator);
    if (maps) {
      generator.element = std::move(body);
    } else {
      const Formula holds = term_of(body, Sort::boolean);
      generator.condition = generator.condition && (expr.kind == forall ? !holds : holds);
    }
  }
  if (expr.kind == forall || expr.kind == exists)
    return scalar(expr.kind == forall ? is_empty(result) : !is_empty(result));
  if (expr.kind == minimum || expr.kind == maximum)
    return extreme(result, expr.kind == maximum, expr);
  return expr.kind == count ? scalar(size_of(result)) : result;
}

// No order of the terms overflows on the way, if they are few and small.
Formula Translator::sum(const Expr& expr) {
  Formula total = formulas_.integer(0);
  Formula terms = formulas_.integer(0);
  for (const Generator& part : without_repeats(set(*expr.operands[0])).generators) {
    const Formula term = term_of(body_at(expr, part), Sort::integer);
    const Formula is_large =
        part.condition && inputs_are_small(formulas_) && !is_within_bits(term, 40);
    overflow(part.variable.is_set() ? formulas_.exists(part.variable, is_large) : is_large,
             expr.span);
    total =
        total + (part.variable.is_set() ? sum_over(part.variable, part.condition, term, part.most)
                                        : choice(part.condition, term, formulas_.integer(0)));
    terms = terms + part.most;
  }
  overflow(inputs_are_small(formulas_) && !is_within_bits(terms, 22), expr.span);
  return total;
}

Symbolic Translator::graph_function(const Expr& expr) {
  const auto function = static_cast<GraphFunction>(expr.index);
  Terms arguments;
  for (const ExprPtr& operand : expr.operands) {
    const bool is_number = function == GraphFunction::process_at ||
                           (function == GraphFunction::at_port && !arguments.empty());
    arguments.push_back(term(*operand, is_number ? Sort::integer : Sort::process));
  }
  const auto [result, is_defined] = theory_.network.apply(function, arguments);
  hazard(!is_defined, "there is no such process or link", expr.span);
  return result;
}

// The errors of guards are those of the model, and not of the claim that asks for them.
Formula Translator::observe(const Expr& expr) {
  if (setting_.now == nullptr || (expr.kind == ExprKind::moved && setting_.step == nullptr))
    throw Untranslatable{"a step or a configuration here"};
  if (expr.kind == ExprKind::terminal) {
    return for_all(theory_.network.processes(), [&](const Symbolic& p) {
      return !is_enabled(theory_, *setting_.now, p.term, any_program_action);
    });
  }
  const Formula p = term(*expr.operands[0], Sort::process);
  return expr.kind == ExprKind::moved ? has_moved(theory_, *setting_.step, p, expr.index)
                                      : is_enabled(theory_, *setting_.now, p, expr.index);
}

}  // namespace settle::logic
