// The operations of Algebra on sets and sequences.
#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/model/lowering/symbolic.h"
#include "core/model/too_many_terms.h"

namespace settle {
namespace {

using Shape = Symbolic::Shape;

[[noreturn]] void refuse_large_set() {
  throw TooManyTerms(fmt::format("this set may have more than {} elements, too many to go through",
                                 Algebra::max_elements));
}

}  // namespace

Term Algebra::contains(const Symbolic& collection, const Symbolic& element) {
  if (collection.shape == Shape::range) {
    const Term outside = t_.either(t_.less(element.number, collection.items[0].number),
                                   t_.less(collection.items[1].number, element.number));
    return t_.negation(t_.either(element.absent, outside));
  }
  Term found = false_term;
  for (std::size_t i = 0; i < collection.items.size() && found != true_term; ++i) {
    found = t_.either(found, t_.both(collection.present[i], equal(collection.items[i], element)));
  }
  return found;
}

Term Algebra::includes(const Symbolic& whole, const Symbolic& part) {
  if (whole.shape == Shape::range && part.shape == Shape::range) {
    return t_.either(is_empty(part),
                     t_.both(contains(whole, part.items[0]), contains(whole, part.items[1])));
  }
  if (whole.items.empty()) return is_empty(part);
  const Symbolic elements = listed(part);
  Term all = true_term;
  for (std::size_t i = 0; i < elements.items.size(); ++i) {
    all =
        t_.both(all, t_.choose(elements.present[i], contains(whole, elements.items[i]), true_term));
  }
  return all;
}

Term Algebra::is_empty(const Symbolic& set) {
  if (set.shape == Shape::range) return t_.less(set.items[1].number, set.items[0].number);
  Term some = false_term;
  for (const Term present : set.present) some = t_.either(some, present);
  return t_.negation(some);
}

Term Algebra::size(const Symbolic& collection) {
  if (collection.shape == Shape::range) {
    const Term gap = t_.apply(Op::subtract, collection.items[1].number, collection.items[0].number);
    return t_.choose(is_empty(collection), false_term, t_.add(gap, true_term));
  }
  const std::vector<Term> present =
      collection.shape == Shape::set ? ascending(collection).present : collection.present;
  Term count = false_term;
  for (const Term here : present) count = t_.add(count, here);
  return count;
}

Symbolic Algebra::listed(const Symbolic& collection) {
  if (collection.shape != Shape::range) return collection;
  Symbolic result{Shape::set, collection.absent};
  if (is_empty(collection) == true_term) return result;
  // Lists either every integer that the range may hold, or offsets from its lower end if those are
  // fewer.
  const Term low = collection.items[0].number;
  const Term high = collection.items[1].number;
  const Bounds all{t_.bounds(low).low, t_.bounds(high).high};
  const Bounds gap = t_.bounds(t_.apply(Op::subtract, high, low));
  bool follows = gap.high >= 0 && static_cast<std::uint64_t>(gap.high) < all.span();
  std::uint64_t last = follows ? gap.high : all.span();
  if (last >= max_elements) {
    if (is_constant(collection)) refuse_large_set();
    too_long_(contains(collection, Symbolic::scalar(t_.add(low, t_.constant(window)))));
    follows = true;
    last = window - 1;
  }
  for (std::int64_t i = 0; i <= static_cast<std::int64_t>(last); ++i) {
    Symbolic element =
        Symbolic::scalar(t_.add(follows ? low : t_.constant(all.low), t_.constant(i)));
    const Term present = contains(collection, element);
    result.push(std::move(element), present);
  }
  return result;
}

// The keys of constants are in the order that `before` gives them, and are far quicker to compare.
void Algebra::append_sort_key(const Symbolic& constant, std::vector<std::int64_t>& key) {
  enum Tag { end_of_items, none, some };
  const bool is_none = constant.shape == Shape::none || constant.absent == true_term;
  key.push_back(is_none ? none : some);
  if (is_none) return;
  if (constant.shape == Shape::scalar) return key.push_back(t_[constant.number].number);
  const Symbolic sequence = as_sequence(constant);
  for (std::size_t i = 0; i < sequence.items.size() && sequence.present[i] == true_term; ++i)
    append_sort_key(sequence.items[i], key);
  key.push_back(end_of_items);
}

Symbolic Algebra::ascending(const Symbolic& set) {
  if (set.shape == Shape::range) return listed(set);
  Symbolic result{Shape::set, set.absent};
  const auto fixed = [&](const Symbolic& item) { return is_constant(item); };
  if (std::ranges::all_of(set.items, fixed)) {
    std::vector<std::pair<std::vector<std::int64_t>, std::size_t>> keys(set.items.size());
    for (std::size_t i = 0; i < keys.size() && keys.size() > 1; ++i) {
      append_sort_key(set.items[i], keys[i].first);
      keys[i].second = i;
    }
    std::ranges::sort(keys);
    const std::vector<std::int64_t>* last = nullptr;
    for (const auto& [key, i] : keys) {
      if (last != nullptr && *last == key) {
        result.present.back() = t_.either(result.present.back(), set.present[i]);
      } else if (set.present[i] != false_term) {
        result.push(set.items[i], set.present[i]);
        last = &key;
      }
    }
    return result;
  }
  // An insertion sort in which every exchange is a term.
  for (std::size_t i = 0; i < set.items.size(); ++i) {
    result.push(set.items[i], t_.both(set.present[i], t_.negation(contains(result, set.items[i]))));
    auto& items = result.items;
    auto& present = result.present;
    for (std::size_t j = items.size(); j-- > 1;) {
      const Term swap = before(items[j], items[j - 1]);
      std::tie(items[j - 1], items[j]) =
          std::pair(choose(swap, items[j], items[j - 1]), choose(swap, items[j - 1], items[j]));
      std::tie(present[j - 1], present[j]) = std::pair(t_.choose(swap, present[j], present[j - 1]),
                                                       t_.choose(swap, present[j - 1], present[j]));
    }
  }
  return result;
}

Symbolic Algebra::subsets(const Symbolic& set) {
  const Symbolic elements = ascending(set);
  if (std::cmp_greater_equal(elements.items.size(), std::bit_width(max_elements)))
    refuse_large_set();
  Symbolic result = Symbolic::of(Shape::set);
  result.push(Symbolic::of(Shape::set), true_term);
  for (std::size_t i = 0; i < elements.items.size(); ++i) {
    for (std::size_t j = 0, count = result.items.size(); j < count; ++j) {
      Symbolic larger = result.items[j];
      larger.push(elements.items[i], true_term);
      result.push(std::move(larger), t_.both(result.present[j], elements.present[i]));
    }
  }
  return result;
}

Symbolic Algebra::extreme(const Symbolic& set, bool greatest) {
  if (set.shape == Shape::range) return set.items[greatest ? 1 : 0];
  if (set.items.empty()) return {};
  Symbolic best = set.items[0];
  Term found = set.present[0];
  for (std::size_t i = 1; i < set.items.size(); ++i) {
    const Symbolic& item = set.items[i];
    const Symbolic better =
        item.shape == Shape::scalar && best.shape == Shape::scalar
            ? Symbolic::scalar(
                  t_.apply(greatest ? Op::larger : Op::smaller, best.number, item.number))
            : choose(greatest ? before(best, item) : before(item, best), item, best);
    best = choose(set.present[i], choose(found, better, item), best);
    found = t_.either(found, set.present[i]);
  }
  return best;
}

// A set's elements in ascending order, with no gaps between the present ones.
Symbolic Algebra::as_sequence(const Symbolic& collection) {
  if (collection.shape == Shape::sequence) return collection;
  return without_gaps(ascending(collection));
}

Symbolic Algebra::without_gaps(const Symbolic& elements) {
  Symbolic result = Symbolic::of(Shape::sequence);
  for (std::size_t i = 0; i < elements.items.size(); ++i) {
    if (result.present.empty() || result.present.back() == true_term) {
      result.push(elements.items[i], elements.present[i]);
      continue;
    }
    Symbolic single = Symbolic::of(Shape::sequence);
    single.push(elements.items[i], elements.present[i]);
    result = concatenate(result, single);
  }
  return result;
}

// An insertion sort in which every exchange is a term, and an absent item counts as the greatest.
Symbolic Algebra::sorted(const Symbolic& elements) {
  std::vector<Symbolic> items = elements.items;
  std::vector<Term> present = elements.present;
  for (std::size_t i = 1; i < items.size(); ++i) {
    for (std::size_t j = i; j > 0; --j) {
      Symbolic& left = items[j - 1];
      Symbolic& right = items[j];
      const Term swap =
          t_.both(present[j], t_.either(t_.negation(present[j - 1]), before(right, left)));
      if (swap == false_term) break;
      if (present[j - 1] == true_term && present[j] == true_term && left.shape == Shape::scalar &&
          right.shape == Shape::scalar) {
        const Term low = t_.apply(Op::smaller, left.number, right.number);
        right = Symbolic::scalar(t_.apply(Op::larger, left.number, right.number));
        left = Symbolic::scalar(low);
        continue;
      }
      Symbolic low = choose(swap, right, left);
      right = choose(swap, left, right);
      left = std::move(low);
      const Term either = t_.either(present[j - 1], present[j]);
      present[j] = t_.both(present[j - 1], present[j]);
      present[j - 1] = either;
    }
  }
  Symbolic result = Symbolic::of(Shape::sequence);
  for (std::size_t i = 0; i < items.size(); ++i) result.push(std::move(items[i]), present[i]);
  return result;
}

Symbolic Algebra::reversed(const Symbolic& sequence) {
  Symbolic result = Symbolic::of(Shape::sequence);
  for (std::size_t length = 1; length <= sequence.items.size(); ++length) {
    if (length < sequence.items.size() && sequence.present[length] == true_term) continue;
    Symbolic turned = Symbolic::of(Shape::sequence);
    for (std::size_t i = length; i-- > 0;) turned.push(sequence.items[i], true_term);
    result = choose(sequence.present[length - 1], turned, result);
  }
  return result;
}

Symbolic Algebra::item(const Symbolic& sequence, Term position) {
  if (sequence.items.empty()) return {};
  Table numbers;
  for (const Symbolic& item : sequence.items) {
    if (item.shape == Shape::scalar && item.absent == false_term && t_.is_constant(item.number)) {
      numbers.push_back(t_[item.number].number);
    }
  }
  if (numbers.size() == sequence.items.size())
    return Symbolic::scalar(t_.lookup(numbers, position));
  Symbolic result = sequence.items[0];
  for (std::int64_t i = 1; i < std::ssize(sequence.items); ++i) {
    result = choose(t_.equal(position, t_.constant(i)), sequence.items[i], result);
  }
  return result;
}

Symbolic Algebra::drop(const Symbolic& sequence, Term count) {
  Symbolic result = sequence;
  Symbolic rest = sequence;
  for (std::int64_t dropped = 0; !rest.items.empty(); ++dropped) {
    rest.items.erase(rest.items.begin());
    rest.present.erase(rest.present.begin());
    result = choose(t_.less(t_.constant(dropped), count), rest, result);
  }
  return result;
}

Symbolic Algebra::concatenate(const Symbolic& a, const Symbolic& b) {
  Symbolic result;
  for (std::size_t length = 0; length <= a.items.size(); ++length) {
    const Term long_enough = length == 0 ? true_term : a.present[length - 1];
    if (length < a.items.size() && a.present[length] == true_term) continue;
    Symbolic joined = Symbolic::of(Shape::sequence);
    for (std::size_t i = 0; i < length; ++i) joined.push(a.items[i], true_term);
    for (std::size_t i = 0; i < b.items.size(); ++i) joined.push(b.items[i], b.present[i]);
    result = result.shape == Shape::none ? joined : choose(long_enough, joined, result);
  }
  return result;
}

}  // namespace settle
