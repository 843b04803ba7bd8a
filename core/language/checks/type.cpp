#include "core/language/checks/type.h"

#include <algorithm>
#include <utility>
#include "core/base/wording.h"

namespace settle {
namespace {

std::string noun(const Type& type, const Protocol& protocol, bool plural) {
  const auto either = [&](const char* one, const char* many) {
    return std::string(plural ? many : one);
  };
  switch (type.kind) {
    case Type::Kind::open:
      return "none";
    case Type::Kind::boolean:
      return either("a Boolean", "Booleans");
    case Type::Kind::integer:
      return either("an integer", "integers");
    case Type::Kind::process:
      return either("a process", "processes");
    case Type::Kind::enumerator:
      return either("a value of ", "values of ") + protocol.enums[type.enumeration].name;
    case Type::Kind::set:
    case Type::Kind::list: {
      std::string head =
          type.kind == Type::Kind::set ? either("a set", "sets") : either("a list", "lists");
      if (type.element().kind == Type::Kind::open) return head;
      return head + " of " + noun(type.element(), protocol, true);
    }
    case Type::Kind::tuple:
      break;
  }
  std::vector<std::string> items;
  items.reserve(type.parts.size());
  for (const Type& part : type.parts) items.push_back(noun(part, protocol, false));
  return either("a tuple (", "tuples (") + joined(items) + ")";
}

}  // namespace

bool Type::has_process() const {
  return kind == Kind::process ||
         std::any_of(parts.begin(), parts.end(), [](const Type& t) { return t.has_process(); });
}

int Type::size() const {
  int total = 1;
  for (const Type& part : parts) total += part.size();
  return total;
}

bool operator==(const Type& a, const Type& b) {
  return a.kind == b.kind && a.enumeration == b.enumeration && a.parts == b.parts;
}

bool operator<(const Type& a, const Type& b) {
  if (a.kind != b.kind) return a.kind < b.kind;
  if (a.enumeration != b.enumeration) return a.enumeration < b.enumeration;
  const auto [x, y] = std::mismatch(a.parts.begin(), a.parts.end(), b.parts.begin(), b.parts.end());
  return y != b.parts.end() && (x == a.parts.end() || *x < *y);
}

std::optional<Type> common_type(const Type& a, const Type& b) {
  if (a.kind == Type::Kind::open) return b;
  if (b.kind == Type::Kind::open) return a;
  if (a.kind != b.kind || a.enumeration != b.enumeration || a.parts.size() != b.parts.size()) {
    return std::nullopt;
  }
  Type common{a.kind, a.enumeration};
  for (std::size_t i = 0; i < a.parts.size(); ++i) {
    std::optional<Type> part = common_type(a.parts[i], b.parts[i]);
    if (!part) return std::nullopt;
    common.parts.push_back(std::move(*part));
  }
  return common;
}

std::string describe(const Type& type, const Protocol& protocol) {
  return noun(type, protocol, false);
}

}  // namespace settle
