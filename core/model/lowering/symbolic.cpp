// Constants, choice, comparison, and the way between values and digits.
#include "core/model/lowering/symbolic.h"

#include <algorithm>
#include <numeric>

namespace settle {
namespace {

using Shape = Symbolic::Shape;

}  // namespace

void Symbolic::push(Symbolic item, Term where) {
  if (where == false_term) return;
  items.push_back(std::move(item));
  present.push_back(where);
}

void Symbolic::flatten(std::vector<std::int64_t>& key) const {
  key.insert(key.end(), {static_cast<std::int64_t>(shape), static_cast<std::int64_t>(absent),
                         static_cast<std::int64_t>(number), std::ssize(items)});
  for (std::size_t i = 0; i < items.size(); ++i) {
    key.push_back(static_cast<std::int64_t>(present[i]));
    items[i].flatten(key);
  }
}

std::vector<Term> Symbolic::terms() const {
  std::vector<Term> all = present;
  all.insert(all.end(), {absent, number});
  for (const Symbolic& item : items) {
    for (const Term term : item.terms()) all.push_back(term);
  }
  return all;
}

Algebra::Algebra(const Network& network, Terms& terms, std::function<void(Term)> too_long)
    : t_(terms), too_long_(std::move(too_long)), by_rank_(network.size()), rank_(network.size()) {
  std::iota(by_rank_.begin(), by_rank_.end(), 0);
  std::sort(by_rank_.begin(), by_rank_.end(),
            [&](Process p, Process q) { return network.id(p) < network.id(q); });
  for (int rank = 0; rank < network.size(); ++rank) rank_[by_rank_[rank]] = rank;
}

std::int64_t Algebra::number_of(const Value& scalar) const {
  return scalar.kind() == Value::Kind::process ? rank_[scalar.index()] : scalar.number();
}

Symbolic Algebra::constant(const Value& value) {
  if (value.is_none()) return {};
  if (value.kind() != Value::Kind::set && value.kind() != Value::Kind::sequence) {
    return Symbolic::scalar(t_.constant(number_of(value)));
  }
  Symbolic result = Symbolic::of(value.kind() == Value::Kind::set ? Shape::set : Shape::sequence);
  for (const Value& item : value.items()) result.push(constant(item), true_term);
  return result;
}

bool Algebra::is_constant(const Symbolic& value) const {
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (!t_.is_constant(value.present[i]) || !is_constant(value.items[i])) return false;
  }
  return t_.is_constant(value.absent) && t_.is_constant(value.number);
}

Symbolic Algebra::choose(Term condition, const Symbolic& then, const Symbolic& otherwise) {
  if (t_.is_constant(condition)) return condition == true_term ? then : otherwise;
  Symbolic result = Symbolic::of(then.shape);
  if (then.shape == Shape::none || otherwise.shape == Shape::none) {
    result = then.shape == Shape::none ? otherwise : then;
  } else if (then.shape == Shape::scalar) {
    result.number = t_.choose(condition, then.number, otherwise.number);
  } else if (then.shape == Shape::set || otherwise.shape == Shape::set) {
    result.shape = Shape::set;
    bool fixed = true;
    for (const auto& [side, taken] :
         {std::pair(listed(then), condition), {listed(otherwise), t_.negation(condition)}}) {
      for (std::size_t i = 0; i < side.items.size(); ++i) {
        fixed = fixed && is_constant(side.items[i]);
        result.push(side.items[i], t_.both(taken, side.present[i]));
      }
    }
    if (fixed) result = ascending(result);  // or nested choices would double its length
  } else {
    for (std::size_t i = 0; i < std::max(then.items.size(), otherwise.items.size()); ++i) {
      const bool left = i < then.items.size();
      const bool right = i < otherwise.items.size();
      result.push(choose(condition, (left ? then : otherwise).items[i],
                         (right ? otherwise : then).items[i]),
                  t_.choose(condition, left ? then.present[i] : false_term,
                            right ? otherwise.present[i] : false_term));
    }
  }
  result.absent = t_.choose(condition, then.absent, otherwise.absent);
  return result;
}

Term Algebra::equal(const Symbolic& a, const Symbolic& b) {
  Term same = true_term;
  if (a.shape == Shape::none || b.shape == Shape::none) return t_.both(a.absent, b.absent);
  if (a.shape == Shape::scalar) {
    same = t_.equal(a.number, b.number);
  } else if (a.shape == Shape::sequence) {
    same = t_.equal(size(a), size(b));
    for (std::size_t i = 0; i < std::min(a.items.size(), b.items.size()); ++i) {
      same = t_.both(same, t_.choose(a.present[i], equal(a.items[i], b.items[i]), true_term));
    }
  } else {
    same = t_.both(includes(a, b), includes(b, a));
  }
  return t_.choose(t_.either(a.absent, b.absent), t_.both(a.absent, b.absent), same);
}

Term Algebra::before(const Symbolic& a, const Symbolic& b) {
  Term less = false_term;
  if (a.shape == Shape::scalar && b.shape == Shape::scalar) {
    less = t_.less(a.number, b.number);
  } else if (a.shape != Shape::none && b.shape != Shape::none) {
    const Symbolic x = as_sequence(a);
    const Symbolic y = as_sequence(b);
    less = t_.less(size(x), size(y));
    for (std::size_t i = std::min(x.items.size(), y.items.size()); i-- > 0;) {
      const Term differ =
          t_.both(t_.both(x.present[i], y.present[i]), t_.negation(equal(x.items[i], y.items[i])));
      less = t_.choose(differ, before(x.items[i], y.items[i]), less);
    }
  }
  return t_.both(t_.negation(b.absent), t_.either(a.absent, less));
}

// values[position], for values of one type.
Symbolic Algebra::look_up(const std::vector<Value>& values, Term position) {
  const auto column = [&](const auto& entry) {
    Table table;
    for (const Value& value : values) table.push_back(entry(value));
    return t_.lookup(table, position);
  };
  const auto some = std::find_if_not(values.begin(), values.end(), std::mem_fn(&Value::is_none));
  if (some == values.end()) return {};
  Symbolic result;
  if (some->kind() == Value::Kind::set) {
    std::vector<Value> all;
    for (const Value& set : values) all.insert(all.end(), set.items().begin(), set.items().end());
    const Value universe = Value::set(std::move(all));
    result.shape = Shape::set;
    for (const Value& element : universe.items()) {
      result.push(constant(element), column([&](const Value& set) {
                    return std::binary_search(set.items().begin(), set.items().end(), element);
                  }));
    }
  } else if (some->kind() == Value::Kind::sequence) {
    result.shape = Shape::sequence;
    for (std::size_t i = 0;; ++i) {
      const auto has_item = [i](const Value& sequence) { return i < sequence.items().size(); };
      const auto filler = std::find_if(values.begin(), values.end(), has_item);
      if (filler == values.end()) break;
      std::vector<Value> items;
      items.reserve(values.size());
      for (const Value& value : values)
        items.push_back((has_item(value) ? value : *filler).items()[i]);
      result.push(look_up(items, position), column(has_item));
    }
  } else {
    result = Symbolic::scalar(
        column([&](const Value& value) { return number_of(value.is_none() ? *some : value); }));
  }
  result.absent = column(std::mem_fn(&Value::is_none));
  return result;
}

Symbolic Algebra::decode(const Domain& domain, Term digit) {
  Symbolic result = Symbolic::of(Shape::set);
  switch (domain.kind) {
    case Domain::Kind::range:
      result = Symbolic::scalar(t_.add(digit, t_.constant(domain.low)));
      break;
    case Domain::Kind::listed:
      result = look_up(domain.values, digit);
      break;
    case Domain::Kind::subsets:
      for (std::int64_t i = 0; i < std::ssize(domain.values); ++i) {
        result.push(constant(domain.values[i]), t_.apply(Op::has_bit, digit, t_.constant(i)));
      }
  }
  if (domain.adds_none) {
    result.absent = t_.either(result.absent, t_.equal(digit, t_.constant(domain.count)));
  }
  return result;
}

Algebra::Encoded Algebra::encode(const Domain& domain, const Symbolic& value) {
  Encoded result{false_term, false_term};
  if (const auto list =
          domain.kind == Domain::Kind::listed ? encode_list(domain, value) : std::nullopt) {
    result = *list;
  } else if (domain.kind == Domain::Kind::listed) {
    for (std::int64_t i = 0; i < domain.count; ++i) {
      const Term here = equal(value, constant(domain.values[i]));
      result = {t_.either(result.fits, here), t_.choose(here, t_.constant(i), result.digit)};
    }
  } else if (value.shape == Shape::scalar && domain.count > 0) {
    const Term low = t_.constant(domain.low);
    const Term high = t_.constant(domain.low + (domain.count - 1));
    const Term outside = t_.either(t_.less(value.number, low), t_.less(high, value.number));
    result = {t_.negation(t_.either(value.absent, outside)),
              t_.apply(Op::subtract, value.number, low)};
  } else if (value.shape != Shape::none && domain.kind == Domain::Kind::subsets) {
    const Symbolic all = constant(Value::set(domain.values));
    result.fits = t_.both(t_.negation(value.absent), includes(all, value));
    for (std::size_t i = 0; i < all.items.size(); ++i) {
      const Term bit = t_.constant(std::int64_t{1} << i);
      result.digit =
          t_.add(result.digit, t_.choose(contains(value, all.items[i]), bit, false_term));
    }
  }
  if (!domain.adds_none) return result;
  return {t_.either(result.fits, value.absent),
          t_.choose(value.absent, t_.constant(domain.count), result.digit)};
}

}  // namespace settle
