#include "core/semantics/domain.h"

#include <algorithm>
#include <utility>

namespace settle {
namespace {

std::optional<std::int64_t> position_in(const std::vector<Value>& values, const Value& value) {
  const auto found = std::lower_bound(values.begin(), values.end(), value);
  if (found == values.end() || *found != value) return std::nullopt;
  return found - values.begin();
}

bool holds_a_process(const Value& value) {
  return value.kind() == Value::Kind::process ||
         std::ranges::any_of(value.items(), holds_a_process);
}

}  // namespace

Value Domain::value(std::int64_t digit) const {
  if (digit == count) return {};
  if (kind == Kind::range) return Value::integer(low + digit);
  if (kind == Kind::listed) return values[digit];
  std::vector<Value> elements;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((digit >> i & 1) != 0) elements.push_back(values[i]);
  }
  return Value::set(std::move(elements));
}

std::optional<std::int64_t> Domain::digit(const Value& value) const {
  if (adds_none && value.is_none()) return count;
  if (kind == Kind::listed) return position_in(values, value);
  if (kind == Kind::range) {
    const bool inside = value.kind() == Value::Kind::integer && value.number() >= low &&
                        value.number() <= low + (count - 1);
    return inside ? std::optional(value.number() - low) : std::nullopt;
  }
  if (value.kind() != Value::Kind::set) return std::nullopt;
  std::int64_t bits = 0;
  for (const Value& element : value.items()) {
    const auto position = position_in(values, element);
    if (!position) return std::nullopt;
    bits |= std::int64_t{1} << *position;
  }
  return bits;
}

bool Domain::has_processes() const { return std::ranges::any_of(values, holds_a_process); }

}  // namespace settle
