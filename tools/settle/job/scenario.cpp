#include "tools/settle/job/scenario.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/job/job_spec.h"
#include "core/base/input.h"
#include "core/base/words.h"
#include "core/semantics/value_text.h"
#include "core/topology/labels.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

constexpr std::int64_t largest_listed_type = 1 << 20;

std::string without_blanks(std::string text) {
  std::erase(text, ' ');
  return text;
}

Value read_value(const Instance& instance, const Cell& cell, const std::string& text) {
  const Domain& domain = cell.domain;
  if (text == "none" && domain.digit(Value())) return {};
  if (const auto number = words::integer(text); number && domain.digit(Value::integer(*number))) {
    return Value::integer(*number);
  }
  const std::string wanted = without_blanks(
      domain.has_processes() ? with_node_names(text, instance.network().plan()) : text);
  const std::int64_t listed =
      domain.kind == Domain::Kind::range ? 0 : std::min(domain.size(), largest_listed_type);
  for (std::int64_t digit = 0; digit < listed; ++digit) {
    if (without_blanks(instance.describe(domain.value(digit))) == wanted)
      return domain.value(digit);
  }
  const FieldNames& names = instance.protocol().variables[cell.variable].field_names;
  if (auto collection = read_collection(instance, names, domain, text))
    return std::move(*collection);
  const std::string whose =
      cell.owner == no_process ? "" : " of process " + instance.network().name(cell.owner);
  throw Misuse(fmt::format("'{}' is not a value of {}{}, whose type is {}", text,
                           instance.describe(cell), whose, instance.describe(domain)));
}

std::pair<std::string, std::string> read_assignment(const std::string& text) {
  const std::vector<std::string> sides = split_outside_brackets(text, "=");
  if (sides.size() != 2) throw Misuse(fmt::format("expected NAME=VALUE, not '{}'", text));
  return {sides[0], sides[1]};
}

Cue read_cue(const Instance& instance, std::string_view text, const Span& span) {
  try {
    // Brackets without a `=` belong to the name of an action, as in Read(2).
    const std::size_t sign = text.ends_with(')') ? text.find('=') : std::string_view::npos;
    const std::size_t bracket = sign == std::string_view::npos ? sign : text.rfind('(', sign);
    const std::string_view move = text.substr(0, bracket);
    const std::size_t colon = move.find(':');
    Cue cue{.process = read_node(words::trim(move.substr(0, colon)), instance.network().plan()),
            .span = span};
    if (colon != std::string_view::npos) {
      cue.action = find_named(instance.protocol().actions, "action",
                              std::string(words::trim(move.substr(colon + 1))));
    }
    if (bracket != std::string_view::npos) {
      cue.result =
          read_values(instance, cue.process, text.substr(bracket + 1, text.size() - bracket - 2));
    }
    return cue;
  } catch (const Error& error) {
    throw Error(error.what(), span, error.hint);
  }
}

}  // namespace

std::map<int, Value> read_values(const Instance& instance, Process owner, std::string_view text) {
  std::map<int, Value> result;
  for (const std::string& item : split_outside_brackets(text)) {
    const auto [name, value] = read_assignment(item);
    std::vector<Named> own;
    std::vector<int> cells;
    for (int c = 0; c < std::ssize(instance.cells()); ++c) {
      const Cell& cell = instance.cells()[c];
      if (cell.owner != owner && cell.owner != no_process) continue;
      own.push_back({instance.describe(cell)});
      cells.push_back(c);
    }
    const int cell = cells[find_named(own, "variable", name)];
    result[cell] = read_value(instance, instance.cells()[cell], value);
  }
  return result;
}

std::map<int, Value> read_start(const Instance& instance, const std::string& text) {
  std::map<int, Value> start;
  const std::string lines = plain_text(text);
  for (const std::string_view item : words::split(lines, ";\n")) {
    if (item.empty()) continue;
    const auto [name, list] = read_assignment(std::string(item));
    const int variable = find_named(instance.protocol().variables, "variable", name);
    std::vector<int> cells;
    for (int c = 0; c < std::ssize(instance.cells()); ++c) {
      if (instance.cells()[c].variable == variable) cells.push_back(c);
    }
    std::vector<std::string> values = split_outside_brackets(list);
    if (values.size() == 1) values.resize(cells.size(), std::string(values[0]));
    if (values.size() != cells.size()) {
      throw Misuse(fmt::format("{} is given {}, and needs {} or one for all", name,
                               counted(values.size(), "value"), cells.size()));
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (values[i] != "_")
        start[cells[i]] = read_value(instance, instance.cells()[cells[i]], values[i]);
    }
  }
  return start;
}

std::vector<std::vector<Cue>> read_script(const Instance& instance, const std::string& text) {
  const auto source = std::make_shared<const Source>(Source{"--script", plain_text(text)});
  std::vector<std::vector<Cue>> script;
  for (const std::string_view step : words::split(source->text, ";\n")) {
    if (step.empty()) continue;
    std::size_t at = 0;
    script.emplace_back();
    for (const std::string& mover : split_outside_brackets(step)) {
      at = step.find(mover, at);
      script.back().push_back(
          read_cue(instance, mover, words::span_of(source, step.substr(at, mover.size()))));
      at += mover.size();
    }
  }
  return script;
}

}  // namespace settle
