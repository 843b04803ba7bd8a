// Compares and describes types.
#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/wording.h"
#include "core/language/checks/typer.h"

namespace settle {

std::string describe(const Type& type, const Protocol& protocol, bool plural) {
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
      return head + " of " + describe(type.element(), protocol, true);
    }
    case Type::Kind::tuple:
      break;
  }
  std::vector<std::string> items;
  items.reserve(type.parts.size());
  for (const Type& part : type.parts) {
    const std::string label = type.names.empty() ? "" : type.names[items.size()] + ": ";
    items.push_back(label + describe(part, protocol));
  }
  return either("a tuple (", "tuples (") + joined(items) + ")";
}

bool Type::has_process() const {
  return kind == Kind::process || std::ranges::any_of(parts, &Type::has_process);
}

int Type::size() const {
  int total = 1;
  for (const Type& part : parts) total += part.size();
  return total;
}

std::strong_ordering Type::operator<=>(const Type& other) const {
  return std::tie(kind, enumeration, parts, names) <=>
         std::tie(other.kind, other.enumeration, other.parts, other.names);
}

std::optional<Type> common_type(const Type& a, const Type& b) {
  if (a.kind == Type::Kind::open) return b;
  if (b.kind == Type::Kind::open) return a;
  if (a.kind != b.kind || a.enumeration != b.enumeration || a.parts.size() != b.parts.size()) {
    return std::nullopt;
  }
  if (!a.names.empty() && !b.names.empty() && a.names != b.names) return std::nullopt;
  Type common{a.kind, a.enumeration, {}, a.names.empty() ? b.names : a.names};
  for (std::size_t i = 0; i < a.parts.size(); ++i) {
    std::optional<Type> part = common_type(a.parts[i], b.parts[i]);
    if (!part) return std::nullopt;
    common.parts.push_back(std::move(*part));
  }
  return common;
}

}  // namespace settle
