#include "core/semantics/value_text.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/limits.h"
#include "core/topology/labels.h"

namespace settle {
namespace {

const FieldNames& names_in_item(const FieldNames& whole, std::size_t position) {
  static const FieldNames no_names;
  if (whole.parts.size() == 1) return whole.parts[0];
  return position < whole.parts.size() ? whole.parts[position] : no_names;
}

// A value as it is written, before its type gives the words a meaning.
struct WrittenValue {
  std::string_view label;
  std::string_view word;  // of a scalar
  char bracket = 0;       // that opens a collection
  std::vector<WrittenValue> items;
};

// Takes one value from the front of the text. It has a label only in round brackets.
std::optional<WrittenValue> take_value(std::string_view& text, char around, int depth) {
  constexpr std::string_view opening = "{[(", closing = "}])", signs = "{[(,)]}";
  WrittenValue value;
  if (const std::size_t colon = text.find(':');
      around == '(' && colon < text.find_first_of(signs)) {
    value.label = words::trim(text.substr(0, colon));
    text.remove_prefix(colon + 1);
  }
  const std::size_t end = std::min(text.find_first_of(signs), text.size());
  value.word = words::trim(text.substr(0, end));
  text.remove_prefix(end);
  if (!value.word.empty()) return value;
  const std::size_t kind = text.empty() ? std::string_view::npos : opening.find(text.front());
  if (kind == std::string_view::npos || depth > language_limits::type_size) return std::nullopt;
  value.bracket = text.front();
  text = words::trim(text.substr(1));
  while (!text.starts_with(closing[kind])) {
    if (!value.items.empty()) {
      if (!text.starts_with(',')) return std::nullopt;
      text.remove_prefix(1);
    }
    std::optional<WrittenValue> item = take_value(text, value.bracket, depth + 1);
    if (!item) return std::nullopt;
    value.items.push_back(std::move(*item));
  }
  text = words::trim(text.substr(1));
  return value;
}

bool is_written_as(const Instance& instance, const FieldNames& names, const Value& value,
                   const WrittenValue& written) {
  const std::vector<Value>& items = value.items();
  switch (value.kind()) {
    case Value::Kind::set: {
      const auto same = [&](const Value& element, const WrittenValue& item) {
        return is_written_as(instance, names_in_item(names, 0), element, item);
      };
      const auto is_there = [&](const Value& element) {
        return std::ranges::any_of(written.items,
                                   [&](const auto& item) { return same(element, item); });
      };
      const auto belongs = [&](const WrittenValue& item) {
        return std::ranges::any_of(items,
                                   [&](const Value& element) { return same(element, item); });
      };
      return written.bracket == '{' && std::ranges::all_of(items, is_there) &&
             std::ranges::all_of(written.items, belongs);
    }
    case Value::Kind::sequence:
      if (written.bracket == 0 || written.bracket == '{' || written.items.size() != items.size())
        return false;
      for (std::size_t i = 0; i < items.size(); ++i) {
        const WrittenValue& item = written.items[i];
        const bool has_name = i < names.names.size() && item.label == names.names[i];
        if ((!item.label.empty() && !has_name) ||
            !is_written_as(instance, names_in_item(names, i), items[i], item))
          return false;
      }
      return true;
    case Value::Kind::integer:
      return words::integer(written.word) == value.number();
    case Value::Kind::boolean:
      return words::lower(written.word) == instance.describe(value);
    case Value::Kind::process:
      return with_node_names(written.word, instance.network().plan()) == instance.describe(value);
    default:
      return written.word == instance.describe(value);
  }
}

}  // namespace

std::string value_text(const Instance& instance, const FieldNames& names, const Value& value) {
  if (names.parts.empty() || value.items().empty()) return instance.describe(value);
  const bool has_names = names.names.size() == value.items().size();
  std::vector<std::string> items;
  for (const Value& item : value.items()) {
    const std::string label = has_names ? names.names[items.size()] + ": " : "";
    items.push_back(label + value_text(instance, names_in_item(names, items.size()), item));
  }
  const std::string_view brackets = has_names                          ? "()"
                                    : value.kind() == Value::Kind::set ? "{}"
                                                                       : "[]";
  return brackets[0] + joined(items) + brackets[1];
}

std::string value_text(const Instance& instance, const Cell& cell, const Value& value) {
  const std::vector<Variable>& variables = instance.protocol().variables;
  const Variable& own = variables[cell.variable];
  const Variable& declared = own.purpose == Purpose::face ? variables[own.original] : own;
  return value_text(instance, declared.field_names, value);
}

std::optional<Value> read_collection(const Instance& instance, const FieldNames& names,
                                     const Domain& domain, std::string_view text) {
  const std::optional<WrittenValue> written = take_value(text, 0, 0);
  if (!written || written->bracket == 0 || !text.empty()) return std::nullopt;
  const auto find = [&](const FieldNames& own, const WrittenValue& wanted) -> std::optional<Value> {
    for (const Value& value : domain.values) {
      if (is_written_as(instance, own, value, wanted)) return value;
    }
    return std::nullopt;
  };
  if (domain.kind != Domain::Kind::subsets) return find(names, *written);
  if (written->bracket != '{') return std::nullopt;
  std::vector<Value> elements;
  for (const WrittenValue& item : written->items) {
    std::optional<Value> element = find(names_in_item(names, 0), item);
    if (!element) return std::nullopt;
    elements.push_back(std::move(*element));
  }
  return Value::set(std::move(elements));
}

}  // namespace settle
