// A set, for membership tests and iteration. A range of integers stays two numbers, however wide it
// is.
#pragma once

#include <cstdint>
#include <vector>

#include "core/base/error.h"
#include "core/semantics/value.h"

namespace settle {

// The most elements of a set, list or type that are ever listed or walked through.
inline constexpr std::int64_t max_elements = std::int64_t{1} << 20;

// It says nothing against the model, so whoever can do without the list catches it.
class TooManyToList : public Error {
 public:
  using Error::Error;
};

// Throws that if `count` is past the limit. `what` reads as in "elements in this set".
void limit_listing(std::int64_t count, const char* what, const Span& where);

class Elements {
 public:
  // An error about the set names the place `where`, which must outlive it.
  Elements(std::int64_t low, std::int64_t high, const Span& where)
      : is_range_(true), low_(low), high_(high), where_(&where) {}
  Elements(Value set_or_list, const Span& where);

  bool is_range() const { return is_range_; }
  bool is_list() const { return listed_.kind() == Value::Kind::sequence; }
  bool empty() const { return is_range_ ? high_ < low_ : listed_.items().empty(); }
  std::int64_t size() const;
  bool contains(const Value& value) const;

  // For a walk, which ascends in a set: `for (i = 0; has(i); ++i) use(at(i))`. It may stop early,
  // but `has` throws Error once it has gone past max_elements.
  bool has(std::int64_t position) const;
  Value at(std::int64_t position) const;
  Value last() const;

  std::vector<Value> list() const;

 private:
  bool is_range_ = false;
  std::int64_t low_ = 0;
  std::int64_t high_ = 0;
  Value listed_;
  const Span* where_;
};

}  // namespace settle
