// The static type of a value. It tells kinds of values apart, not ranges: `none` has every type,
// and whether a value fits its variable is known only when it is assigned.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "core/language/protocol.h"

namespace settle {

struct Type {
  // `open` is the type of none, of an element of {} or [], and of a recursive call at first.
  enum class Kind { open, boolean, integer, process, enumerator, set, list, tuple };

  Kind kind = Kind::open;
  int enumeration = 0;
  std::vector<Type> parts;  // the element of a set or list, or the items of a tuple

  bool is(Kind other) const { return kind == other || kind == Kind::open; }
  Type element() const { return parts.empty() ? Type() : parts.front(); }
  bool has_process() const;
  int size() const;

  bool operator==(const Type&) const = default;
  std::strong_ordering operator<=>(const Type& other) const;
};

// The type that values of both have, if there is one.
std::optional<Type> common_type(const Type& a, const Type& b);

// Such as "an integer" or "a set of processes".
std::string describe(const Type& type, const Protocol& protocol, bool plural = false);

}  // namespace settle
