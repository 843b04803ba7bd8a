// Values, cells and configurations in words.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/wording.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/faults.h"
#include "core/semantics/value_text.h"

namespace settle {
namespace {

std::string describe_each(const Instance& instance, std::span<const Value> values) {
  std::string text;
  for (const Value& value : values) text += (text.empty() ? "" : ", ") + instance.describe(value);
  return text;
}

// A line for each process that is shown, and one for the globals.
template <class IsShown>
std::string describe_owners(const Instance& instance, const Configuration& configuration,
                            const IsShown& is_shown) {
  std::string text;
  std::optional<Process> last_owner;
  for (std::size_t i = 0; i < instance.cells().size(); ++i) {
    const Cell& cell = instance.cells()[i];
    const bool is_global = cell.owner == no_process;
    if (instance.protocol().variables[cell.variable].is_hidden() ||
        !(is_global || is_shown(cell.owner)))
      continue;
    if (std::exchange(last_owner, cell.owner) == cell.owner) {
      text += ", ";
    } else {
      if (!text.empty()) text += '\n';
      text += is_global ? "globals: "
                        : fmt::format("process {}: ", instance.network().name(cell.owner));
    }
    text += fmt::format("{} = {}", instance.describe(cell),
                        value_text(instance, cell, configuration[i]));
  }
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
  const auto [reader, entry] = Face::with_key(*cell.key);
  return fmt::format("{} for {}", describe(Cell{variable.original, cell.owner, entry}),
                     describe(reader));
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
  return describe_owners(*this, configuration, [](Process /*p*/) { return true; });
}

std::string shown_with_an_error(const Instance& instance, const Configuration& configuration,
                                const std::vector<Process>& focus) {
  constexpr std::size_t most_shown = 16;
  std::vector<Process> nearest = focus.empty() ? std::vector{0} : focus;
  std::set<Process> shown(nearest.begin(), nearest.end());
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    for (const Process q : instance.network().neighbors(nearest[i])) {
      if (shown.size() < most_shown && shown.insert(q).second) nearest.push_back(q);
    }
  }
  const std::size_t left_out = instance.network().size() - shown.size();
  return configuration_heading +
         describe_owners(instance, configuration, [&](Process p) { return shown.contains(p); }) +
         (left_out == 0
              ? ""
              : fmt::format("\n({} left out)", counted(left_out, "process is", "processes are")));
}

}  // namespace settle
