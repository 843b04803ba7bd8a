// Values, cells and configurations in words.

#include <fmt/core.h>

#include <algorithm>

#include <utility>
#include "core/semantics/instance.h"

namespace settle {
namespace {

std::string describe_each(const Instance& instance, std::span<const Value> values) {
  std::string text;
  for (const Value& value : values) text += (text.empty() ? "" : ", ") + instance.describe(value);
  return text;
}

}  // namespace

std::string Instance::describe(const Value& value) const {
  switch (value.kind()) {
    case Value::Kind::boolean:
      return value.number() != 0 ? "true" : "false";
    case Value::Kind::integer:
      return std::to_string(value.number());
    case Value::Kind::enumerator:
      return protocol_->enums[value.index()].constants[value.number()];
    case Value::Kind::process:
      return network_.name(value.index());
    case Value::Kind::set:
      return fmt::format("{{{}}}", describe_each(*this, value.items()));
    case Value::Kind::sequence:
      return fmt::format("[{}]", describe_each(*this, value.items()));
    default:
      return "none";
  }
}

std::string Instance::describe(const Cell& cell) const {
  const Variable& variable = protocol_->variables[cell.variable];
  if (!cell.key) return variable.name;
  if (variable.purpose != Purpose::face)
    return fmt::format("{}[{}]", variable.name, describe(*cell.key));
  const std::vector<Value>& pair = cell.key->items();
  const std::optional<Value> entry = pair.empty() ? std::nullopt : std::optional(pair[1]);
  return fmt::format("{} for {}", describe(Cell{variable.original, cell.owner, entry}),
                     describe(pair.empty() ? *cell.key : pair[0]));
}

std::string Instance::describe(const Domain& domain) const {
  const char* optional = domain.adds_none ? " or none" : "";
  if (domain.kind == Domain::Kind::range) {
    return fmt::format("{}..{}{}", domain.low, domain.low + (domain.count - 1), optional);
  }
  const std::size_t shown = std::min<std::size_t>(domain.values.size(), 8);
  return fmt::format("{}{{{}{}}}{}", domain.kind == Domain::Kind::subsets ? "set of " : "",
                     describe_each(*this, std::span(domain.values).first(shown)),
                     shown < domain.values.size() ? ", ..." : "", optional);
}

std::string Instance::describe(const Configuration& configuration) const {
  std::string text;
  std::optional<Process> last_owner;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (protocol_->variables[cells_[i].variable].is_hidden()) continue;
    const Process owner = cells_[i].owner;
    if (std::exchange(last_owner, owner) == owner) {
      text += ", ";
    } else {
      if (!text.empty()) text += '\n';
      text += owner == no_process ? "globals: " : fmt::format("process {}: ", network_.name(owner));
    }
    text += fmt::format("{} = {}", describe(cells_[i]), describe(configuration[i]));
  }
  return text;
}

}  // namespace settle
