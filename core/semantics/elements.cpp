#include "core/semantics/elements.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace settle {

void limit_listing(std::int64_t count, const char* what, const Span& where) {
  if (count > max_elements) {
    throw TooManyToList(fmt::format("there are too many {}: the limit is {}", what, max_elements),
                        where);
  }
}

Elements::Elements(Value set_or_list, const Span& where)
    : listed_(std::move(set_or_list)), where_(&where) {
  if (listed_.is_none()) throw Error("this is none, where a set or list is needed", where);
}

std::int64_t Elements::size() const {
  if (!is_range_) return std::ssize(listed_.items());
  if (empty()) return 0;
  std::int64_t count = 0;
  if (__builtin_sub_overflow(high_, low_, &count) || __builtin_add_overflow(count, 1, &count)) {
    throw Error("overflow: the size of this range does not fit in 64 bits", *where_);
  }
  return count;
}

bool Elements::contains(const Value& value) const {
  if (is_range_) return !value.is_none() && low_ <= value.number() && value.number() <= high_;
  const auto& items = listed_.items();
  return std::find(items.begin(), items.end(), value) != items.end();
}

bool Elements::has(std::int64_t position) const {
  if (!is_range_) return position < size();
  std::int64_t element = 0;
  if (__builtin_add_overflow(low_, position, &element) || element > high_) return false;
  limit_listing(position + 1, "elements in this set to go through", *where_);
  return true;
}

Value Elements::at(std::int64_t position) const {
  return is_range_ ? Value::integer(low_ + position) : listed_.items()[position];
}

Value Elements::last() const { return is_range_ ? Value::integer(high_) : listed_.items().back(); }

std::vector<Value> Elements::list() const {
  if (!is_range_) return listed_.items();
  limit_listing(size(), "elements in this set to list", *where_);
  std::vector<Value> result;
  for (std::int64_t i = 0; has(i); ++i) result.push_back(at(i));
  return result;
}

}  // namespace settle
