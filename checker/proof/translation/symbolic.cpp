#include "checker/proof/translation/symbolic.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/proof/translation/arithmetic.h"

namespace settle::logic {
namespace {

// A range of constants with up to this many values is listed.
constexpr std::int64_t most_listed = 8;

Formulas& formulas_of(const Symbolic& value) { return *value.is_none->owner; }

void expect_alike(const Symbolic& a, const Symbolic& b) {
  if (a.kind != b.kind || a.items.size() != b.items.size() ||
      (a.term.is_set() && a.term->sort != b.term->sort))
    throw Untranslatable{"values of different types"};
}

Generator substituted(Generator generator, const Substitution& substitution) {
  Formulas& formulas = *generator.condition->owner;
  generator.condition = formulas.substitute(generator.condition, substitution);
  generator.domain = formulas.substitute(generator.domain, substitution);
  if (generator.least.is_set())
    generator.least = formulas.substitute(generator.least, substitution);
  generator.most = formulas.substitute(generator.most, substitution);
  generator.element = substituted(std::move(generator.element), substitution);
  return generator;
}

// The part of `value` that stands where the pattern has the variable itself. If the two are equal,
// the variable can have no other value.
Formula matched(const Symbolic& pattern, Formula variable, const Symbolic& value) {
  if (pattern.kind != value.kind || !pattern.is_none.is(false)) return {};
  if (pattern.term == variable && value.term->sort == variable->sort) return value.term;
  for (std::size_t i = 0; i < pattern.items.size() && i < value.items.size(); ++i) {
    if (const Formula found = matched(pattern.items[i], variable, value.items[i]); found.is_set())
      return found;
  }
  return {};
}

// It tells the quantifier where its instances are to be found.
Formula for_each_value(const Generator& generator, Formula holds) {
  if (!generator.variable.is_set()) return holds;
  const Formula each = holds->owner->forall(generator.variable, holds, generator.domain.is(true));
  if (each == holds || generator.variable->sort != Sort::process) return each;
  const auto centre = std::ranges::find_first_of(each->operands, generator.domain->operands);
  if (centre != each->operands.end()) each->function->centre = centre - each->operands.begin();
  return each;
}

Formula is_subset(const Symbolic& a, const Symbolic& b) {
  return for_all(a, [&](const Symbolic& element) { return contains(b, element); });
}

// The generator at a value that meets its condition, if any does, and that is at least as good as
// each other such value. There is one, since the set is finite and the order is total.
Generator best_of(const Generator& generator,
                  const std::function<Formula(const Symbolic&, const Symbolic&)>& is_as_good) {
  if (!generator.variable.is_set()) return generator;
  Formulas& formulas = *generator.condition->owner;
  const Generator best = renamed(generator);
  const Generator other = renamed(generator);
  const Formula is_best = for_each_value(
      other, implies(other.condition, best.condition && is_as_good(best.element, other.element)));
  return at(generator, formulas.such_that("best", best.variable, is_best));
}

// Of a count it is known whether it is 0, 1 or more.
Formula count_of(const Generator& generator) {
  Formulas& formulas = *generator.condition->owner;
  if (!generator.variable.is_set())
    return choice(generator.condition, formulas.integer(1), formulas.integer(0));
  const Generator some =
      best_of(generator, [&](const Symbolic&, const Symbolic&) { return formulas.boolean(true); });
  const Generator each = renamed(generator);
  const Formula has_no_other =
      for_each_value(each, implies(each.condition, equals(each.element, some.element)));
  const Formula has_all = for_each_value(each, implies(each.domain, each.condition));
  const Formula count = formulas.variable(Sort::integer);
  const Formula known = 0 <= count && equals(1 <= count, some.condition) &&
                        equals(count <= 1, has_no_other) && count <= generator.most &&
                        (count < generator.most || has_all);
  return formulas.such_that("count", count, known, {each.condition}, each.variable);
}

// A bound on the number of its elements.
Formula most_of(Generator generator) {
  if (!generator.variable.is_set() || generator.condition == generator.domain)
    return generator.most;
  generator.element = scalar(generator.variable);
  return count_of(generator);
}

// The least integer from `low` on that is not in the set. By the pigeonhole principle it is near.
Formula first_gap(Formula low, const Symbolic& set) {
  Formulas& formulas = *low->owner;
  Formula high = low;
  for (const Generator& generator : set.generators) high = high + most_of(generator);
  const Formula gap = formulas.variable(Sort::integer);
  const Formula below = formulas.variable(Sort::integer);
  return formulas.such_that("gap", gap,
                            low <= gap && gap <= high && !contains(set, scalar(gap)) &&
                                formulas.forall(below, implies(low <= below && below < gap,
                                                               contains(set, scalar(below)))));
}

}  // namespace

Symbolic none_value(Formulas& formulas) { return {.is_none = formulas.boolean(true)}; }

Symbolic scalar(Formula term, int enumeration) {
  return {Symbolic::Kind::scalar, term->owner->boolean(false), term, enumeration};
}

Symbolic tuple_of(Formulas& formulas, std::vector<Symbolic> items) {
  return {
      .kind = Symbolic::Kind::tuple, .is_none = formulas.boolean(false), .items = std::move(items)};
}

Symbolic set_of(Formulas& formulas, const std::vector<Symbolic>& elements) {
  Symbolic set{Symbolic::Kind::set, formulas.boolean(false)};
  for (const Symbolic& element : elements)
    set.generators.push_back(
        {{}, formulas.boolean(true), element, formulas.boolean(true), formulas.integer(1)});
  return set;
}

Symbolic set_where(Sort sort, Formula most, const std::function<Formula(Formula)>& condition) {
  Symbolic set = set_of(*most->owner, {});
  const Formula variable = most->owner->variable(sort);
  set.generators.push_back(
      {variable, condition(variable), scalar(variable), condition(variable), most});
  return set;
}

Symbolic range_of(Formula low, Formula high) {
  if (const auto span = (high - low).literal(); low.literal() && span && *span < most_listed) {
    std::vector<Symbolic> elements;
    for (std::int64_t i = 0; i <= *span; ++i) elements.push_back(scalar(low + i));
    return set_of(*low->owner, elements);
  }
  Symbolic range =
      set_where(Sort::integer, choice(low <= high, high - low + 1, low->owner->integer(0)),
                [&](Formula x) { return low <= x && x <= high; });
  range.generators.front().least = low;
  return range;
}

Symbolic choice(Formula condition, const Symbolic& then, const Symbolic& otherwise) {
  if (condition.literal()) return condition.is(true) ? then : otherwise;
  Symbolic result = then.kind == Symbolic::Kind::none ? otherwise : then;
  result.is_none = choice(condition, then.is_none, otherwise.is_none);
  if (then.kind == Symbolic::Kind::none || otherwise.kind == Symbolic::Kind::none) return result;
  expect_alike(then, otherwise);
  if (then.term.is_set()) result.term = choice(condition, then.term, otherwise.term);
  for (std::size_t i = 0; i < then.items.size(); ++i)
    result.items[i] = choice(condition, then.items[i], otherwise.items[i]);
  if (then.kind == Symbolic::Kind::set) {
    result.generators = united(filter(then, [&](const Symbolic&) { return condition; }),
                               filter(otherwise, [&](const Symbolic&) { return !condition; }))
                            .generators;
  }
  return result;
}

Formula equals(const Symbolic& a, const Symbolic& b) {
  const Formula both_none = a.is_none && b.is_none;
  if (a.kind == Symbolic::Kind::none || b.kind == Symbolic::Kind::none) return both_none;
  expect_alike(a, b);
  Formula same = !a.is_none && !b.is_none;
  if (a.term.is_set()) same = same && equals(a.term, b.term);
  for (std::size_t i = 0; i < a.items.size(); ++i) same = same && equals(a.items[i], b.items[i]);
  if (a.kind == Symbolic::Kind::set) same = same && is_subset(a, b) && is_subset(b, a);
  return both_none || same;
}

Formula precedes_or_equals(const Symbolic& a, const Symbolic& b) {
  if (a.kind == Symbolic::Kind::none || b.kind == Symbolic::Kind::none) return a.is_none;
  if (a.kind == Symbolic::Kind::set) throw Untranslatable{"the order of sets"};
  expect_alike(a, b);
  Formula ordered = formulas_of(a).boolean(true);
  if (a.term.is_set()) {
    ordered = a.term->sort == Sort::boolean   ? implies(a.term, b.term)
              : a.term->sort == Sort::integer ? a.term <= b.term
                                              : id_of(a.term) <= id_of(b.term);
  }
  for (std::size_t i = a.items.size(); i-- > 0;) {
    ordered = precedes_or_equals(a.items[i], b.items[i]) &&
              implies(equals(a.items[i], b.items[i]), ordered);
  }
  return a.is_none || (!b.is_none && ordered);
}

Formula process_with(const std::string& what, Formula number) {
  return number->owner->apply("process with " + what, Sort::process, {number},
                              [](Function& f) { f.role = Function::Role::auxiliary; });
}

Formula id_of(Formula process) {
  return process->owner->apply("id", Sort::integer, {process}, [](Function& id) {
    const auto axiom = [](const Terms& p) {
      return equals(process_with("id", id_of(p[0])), p[0]) && is_small_input(id_of(p[0]));
    };
    id.axioms.push_back({axiom, /*is_cheap=*/true});
  });
}

Symbolic shape_of_elements(const Symbolic& set) {
  Formulas& formulas = formulas_of(set);
  if (set.generators.empty()) return none_value(formulas);
  Symbolic shape = set.generators.front().element;
  for (const Generator& generator : set.generators)
    shape = choice(formulas.variable(Sort::boolean), generator.element, shape);
  return shape;
}

Symbolic unknown_value(const Symbolic& shape, const std::string& name, const Terms& arguments,
                       const std::function<void(Function&)>& declare) {
  if (shape.kind == Symbolic::Kind::set) throw Untranslatable{"a set of sets"};
  Formulas& formulas = formulas_of(shape);
  Symbolic value = shape;
  if (!shape.is_none.literal())
    value.is_none = formulas.apply(name + " is none", Sort::boolean, arguments, declare);
  if (shape.term.is_set()) value.term = formulas.apply(name, shape.term->sort, arguments, declare);
  for (std::size_t i = 0; i < shape.items.size(); ++i)
    value.items[i] =
        unknown_value(shape.items[i], fmt::format("{}[{}]", name, i), arguments, declare);
  return value;
}

Terms terms_of(const Symbolic& value) {
  if (value.kind == Symbolic::Kind::scalar) return {value.term};
  if (value.kind != Symbolic::Kind::tuple) throw Untranslatable{"an index or element of this type"};
  Terms terms;
  for (const Symbolic& item : value.items) {
    for (const Formula term : terms_of(item)) terms.push_back(term);
  }
  return terms;
}

Symbolic substituted(Symbolic value, const Substitution& substitution) {
  Formulas& formulas = formulas_of(value);
  value.is_none = formulas.substitute(value.is_none, substitution);
  if (value.term.is_set()) value.term = formulas.substitute(value.term, substitution);
  for (Symbolic& item : value.items) item = substituted(std::move(item), substitution);
  for (Generator& part : value.generators) part = substituted(renamed(part), substitution);
  return value;
}

Generator renamed(const Generator& generator) {
  if (!generator.variable.is_set()) return generator;
  const Formula variable = generator.variable->owner->variable(generator.variable->sort);
  Generator copy = substituted(generator, {{generator.variable, variable}});
  copy.variable = variable;
  return copy;
}

Generator at(const Generator& generator, Formula value) {
  Generator one = substituted(generator, {{generator.variable, value}});
  one.variable = {};
  one.most = value->owner->integer(1);
  return one;
}

Formula contains(const Symbolic& set, const Symbolic& element) {
  Formulas& formulas = formulas_of(set);
  Formula found = formulas.boolean(false);
  for (const Generator& generator : set.generators) {
    const Formula only = generator.variable.is_set()
                             ? matched(generator.element, generator.variable, element)
                             : Formula();
    const Generator part = only.is_set() ? at(generator, only) : renamed(generator);
    const Formula is_it = part.condition && equals(part.element, element);
    found = found || !for_each_value(part, !is_it);
  }
  return found;
}

Formula for_all(const Symbolic& set, const Condition& condition) {
  Formulas& formulas = formulas_of(set);
  Formula all = formulas.boolean(true);
  for (const Generator& generator : set.generators) {
    const Generator part = renamed(generator);
    const Formula holds = implies(part.condition, condition(part.element));
    all = all && for_each_value(part, holds);
  }
  return all;
}

Formula is_empty(const Symbolic& set) {
  return for_all(set, [&](const Symbolic&) { return formulas_of(set).boolean(false); });
}

Symbolic filter(Symbolic set, const Condition& condition) {
  for (Generator& generator : set.generators) {
    generator = renamed(generator);
    generator.condition = generator.condition && condition(generator.element);
  }
  std::erase_if(set.generators, [](const Generator& part) { return part.condition.is(false); });
  return set;
}

// To mention the first gap changes no set, and brings in what is known of it.
Symbolic without(const Symbolic& a, const Symbolic& b) {
  Symbolic rest = filter(a, [&](const Symbolic& x) { return !contains(b, x); });
  for (Generator& part : rest.generators) {
    if (part.least.is_set() && part.variable.is_set() && part.element.term == part.variable &&
        part.element.is_none.is(false))
      part.condition = part.condition && first_gap(part.least, b) <= part.variable;
  }
  return rest;
}

Symbolic united(Symbolic a, const Symbolic& b) {
  a.generators.insert(a.generators.end(), b.generators.begin(), b.generators.end());
  return a;
}

Extreme extreme_of(const Symbolic& set, bool greatest) {
  const auto is_as_good = [&](const Symbolic& a, const Symbolic& b) {
    return greatest ? precedes_or_equals(b, a) : precedes_or_equals(a, b);
  };
  Symbolic best = none_value(formulas_of(set));
  Formula has_one = formulas_of(set).boolean(false);
  for (const Generator& generator : set.generators) {
    const Generator own = best_of(generator, is_as_good);
    best =
        choice(has_one && implies(own.condition, is_as_good(best, own.element)), best, own.element);
    has_one = has_one || own.condition;
  }
  return {best, has_one};
}

Symbolic without_repeats(const Symbolic& set) {
  Symbolic result = set_of(formulas_of(set), {});
  for (const Generator& generator : set.generators) {
    Symbolic part = set_of(formulas_of(set), {});
    part.generators = {generator};
    const Symbolic& element = generator.element;
    if (generator.variable.is_set() &&
        (element.term != generator.variable || !element.is_none.is(false))) {
      if (!element.term.is_set()) throw Untranslatable{"the size of such a set"};
      const Symbolic values = set_where(element.term->sort, most_of(generator),
                                        [&](Formula x) { return contains(part, scalar(x)); });
      const Symbolic nothing = none_value(formulas_of(set));
      part = united(values, filter(set_of(formulas_of(set), {nothing}),
                                   [&](const Symbolic& x) { return contains(part, x); }));
      part.generators.front().element.enumeration = element.enumeration;
    }
    const Symbolic added = filter(part, [&](const Symbolic& x) { return !contains(result, x); });
    result = united(std::move(result), added);
  }
  return result;
}

Formula size_of(const Symbolic& set) {
  Formula size = formulas_of(set).integer(0);
  for (const Generator& generator : without_repeats(set).generators)
    size = size + count_of(generator);
  return size;
}

}  // namespace settle::logic
