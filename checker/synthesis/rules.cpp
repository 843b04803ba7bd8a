#include "checker/synthesis/rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <functional>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/language/build.h"

namespace settle::synthesis {
namespace {

using Entries = boost::dynamic_bitset<>;

// An expression over the arguments, with its digit in each entry.
struct Simple {
  std::string text;
  Filling digits;
  double length = 1;
};

struct Test {
  std::string text;
  Entries entries;  // where it holds
  double length = 1;
};

// A tuple and a list have the same values, and only the type tells which brackets they need.
std::string literal_of(const Instance& instance, const TypeExpr& type, const Value& value) {
  using enum TypeExpr::Kind;
  if (type.kind == values || value.is_none()) return instance.describe(value);
  if (type.kind == optional) return literal_of(instance, type.parts[0], value);
  std::vector<std::string> items;
  for (const Value& item : value.items()) {
    const std::string label = type.names.empty() ? "" : type.names[items.size()] + ": ";
    items.push_back(label +
                    literal_of(instance, type.parts[type.kind == tuple ? items.size() : 0], item));
  }
  const std::string_view brackets = type.kind == tuple ? "()" : type.kind == set_of ? "{}" : "[]";
  return brackets[0] + joined(items) + brackets[1];
}

// The simple expressions and tests of one hole. Without an instance they have no text.
class Phrases {
 public:
  Phrases(const NumberedHole& hole, const Instance* instance) : hole_(hole), instance_(instance) {
    for (std::int64_t entry = 0; entry < hole.entries(); ++entry)
      arguments_.push_back(hole.digits_of(entry));
  }

  // Those that have a value of this type in every entry, the simplest first.
  std::vector<Simple> of_type(const Domain& type) const {
    std::vector<Simple> all;
    const std::int64_t size = type.size();
    for (std::size_t i = 0; i < hole_.arguments.size(); ++i) {
      if (have_the_same_values(hole_.arguments[i], type)) all.push_back(shifted(i, 0, name(i), 1));
    }
    for (std::int64_t digit = 0; digit < size; ++digit)
      all.push_back({describe(type, digit), Filling(arguments_.size(), digit)});
    for (std::size_t i = 0; i < hole_.arguments.size(); ++i) {
      if (!have_the_same_values(hole_.arguments[i], type)) continue;
      if (is_boolean(type)) all.push_back(shifted(i, 1, "not " + name(i), 1.25));
      for (std::int64_t by = 1;
           is_integer(type) && type.low == 0 && by < std::min(size, most_shifts); ++by)
        all.push_back(shifted(i, by, fmt::format("({} + {}) mod {}", name(i), by, size), 1.5));
    }
    return all;
  }

  std::vector<Test> tests() const {
    std::vector<Test> all;
    std::set<Entries> seen;
    for (std::size_t i = 0; i < hole_.arguments.size(); ++i) {
      const Domain& type = hole_.arguments[i];
      const auto add = [&](const std::string& text, const Simple& other, const auto& compare,
                           double length) {
        Entries entries(arguments_.size());
        for (std::size_t entry = 0; entry < entries.size(); ++entry)
          entries[entry] = compare(arguments_[entry][i], other.digits[entry]);
        if (entries.any() && !entries.all() && seen.insert(entries).second)
          all.push_back({text, std::move(entries), length * other.length});
      };
      for (const Simple& other : of_type(type)) {
        const auto with = [&](const char* sign) {
          return fmt::format("{} {} {}", name(i), sign, other.text);
        };
        const bool is_truth = other.text == "true" || other.text == "false";
        if (other.text.starts_with("not ")) continue;
        add(!is_truth              ? with("==")
            : other.text == "true" ? name(i)
                                   : "not " + name(i),
            other, std::equal_to(), 1);
        if (!is_truth) add(with("!="), other, std::not_equal_to(), 1.05);
        if (!is_integer(type) || other.length > 1) continue;
        add(with("<"), other, std::less(), 1.1);
        add(with(">"), other, std::greater(), 1.1);
        add(with("<="), other, std::less_equal(), 1.1);
      }
    }
    return all;
  }

  static bool is_boolean(const Domain& type) {
    return type.size() == 2 && !type.adds_none && type.value(0).kind() == Value::Kind::boolean;
  }

 private:
  static constexpr std::int64_t most_shifts = 8;

  static bool is_integer(const Domain& type) {
    return type.kind == Domain::Kind::range && !type.adds_none;
  }
  const Hole& declared() const { return *instance_->protocol().definitions[hole_.definition].hole; }
  // The type is one of the hole's own.
  std::string describe(const Domain& type, std::int64_t digit) const {
    if (instance_ == nullptr) return "";
    const TypeExpr& written = &type == &hole_.result
                                  ? declared().result
                                  : declared().arguments[&type - hole_.arguments.data()].type;
    return literal_of(*instance_, written, type.value(digit));
  }
  std::string name(std::size_t argument) const {
    return instance_ == nullptr ? "" : declared().arguments[argument].name;
  }

  Simple shifted(std::size_t argument, std::int64_t by, std::string text, double length) const {
    Simple simple{std::move(text), {}, length};
    for (const Filling& digits : arguments_)
      simple.digits.push_back((digits[argument] + by) % hole_.arguments[argument].size());
    return simple;
  }

  const NumberedHole& hole_;
  const Instance* instance_;
  std::vector<Filling> arguments_;  // by entry
};

Entries agreement(const Simple& value, const NumberedHole& hole, const Filling& filling) {
  Entries entries(value.digits.size());
  for (std::size_t i = 0; i < entries.size(); ++i)
    entries[i] = value.digits[i] == filling[hole.first_entry + i];
  return entries;
}

struct Rule {
  std::vector<const Test*> tests;
  Entries entries;  // the open ones that it settles
  double length = 0;
  std::size_t value = 0;

  std::string condition() const {
    std::vector<std::string> texts;
    texts.reserve(tests.size());
    for (const Test* test : tests) texts.push_back(test->text);
    return joined(texts, " and ");
  }
};

// Starts with the test, and adds the ones that best tell the wanted entries from the wrong ones.
std::optional<Rule> grow_rule(const Test& first, const std::vector<Test>& tests,
                              const Entries& open, const Entries& right, const Entries& wanted) {
  Rule rule{{&first}, open & first.entries, first.length};
  while (!rule.entries.is_subset_of(right)) {
    Supervision::tick(tests.size());
    const Entries good = rule.entries & wanted;
    const Entries wrong = rule.entries - right;
    const Test* best = nullptr;
    double best_gain = 0;
    for (const Test& test : tests) {
      const auto kept = static_cast<double>((good & test.entries).count());
      const auto left = static_cast<double>((wrong & test.entries).count());
      const double gain =
          kept * (static_cast<double>(wrong.count()) - left) / (1 + left) / test.length;
      if (gain > best_gain) {
        best = &test;
        best_gain = gain;
      }
    }
    if (best == nullptr) return std::nullopt;
    rule.tests.push_back(best);
    rule.entries &= best->entries;
    rule.length += best->length;
  }
  return rule;
}

// The rules that are needed before `last` can be the value of all other entries.
std::vector<Rule> rules_before(std::size_t last, const std::vector<Simple>& values,
                               const std::vector<Entries>& right, const std::vector<Test>& tests) {
  constexpr std::size_t most_first_tests = 16;
  std::vector<Rule> rules;
  for (Entries open = ~Entries(right[last].size()); !open.is_subset_of(right[last]);
       open -= rules.back().entries) {
    std::optional<Rule> best;
    double best_worth = 0;
    for (std::size_t value = 0; value < values.size(); ++value) {
      const Entries wanted = (open & right[value]) - right[last];
      std::multimap<double, const Test*, std::greater<>> promising;
      for (const Test& test : tests) {
        const auto good = static_cast<double>((wanted & test.entries).count());
        if (good > 0)
          promising.emplace(
              good * good /
                  (good + static_cast<double>(((open & test.entries) - right[value]).count())),
              &test);
      }
      for (const auto& [promise, test] : promising | std::views::take(most_first_tests)) {
        std::optional<Rule> rule = grow_rule(*test, tests, open, right[value], wanted);
        if (!rule) continue;
        rule->length += values[value].length;
        rule->value = value;
        const double worth =
            static_cast<double>((rule->entries & wanted).count()) / (1 + rule->length);
        if (worth > best_worth) {
          best = std::move(rule);
          best_worth = worth;
        }
      }
    }
    rules.push_back(std::move(best).value());
  }
  // A later rule may have made an earlier one needless.
  for (std::size_t needless = rules.size(); needless-- > 0;) {
    Entries open = ~Entries(right[last].size());
    bool is_right = true;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (i == needless) continue;
      Entries settled = open;
      for (const Test* test : rules[i].tests) settled &= test->entries;
      is_right = is_right && settled.is_subset_of(right[rules[i].value]);
      open -= settled;
    }
    if (is_right && open.is_subset_of(right[last]))
      rules.erase(rules.begin() + static_cast<std::ptrdiff_t>(needless));
  }
  return rules;
}

}  // namespace

Filling usual_values(const NumberedHole& hole, const Filling& filling) {
  const std::vector<Simple> values = Phrases(hole, nullptr).of_type(hole.result);
  return std::ranges::max(
             values, {},
             [&](const Simple& value) { return agreement(value, hole, filling).count(); })
      .digits;
}

std::string definition_of(const Instance& instance, const NumberedHole& hole,
                          const Filling& filling) {
  const Phrases phrases(hole, &instance);
  const std::vector<Simple> values = phrases.of_type(hole.result);
  const std::vector<Test> tests = phrases.tests();
  std::vector<Entries> right;
  right.reserve(values.size());
  for (const Simple& value : values) right.push_back(agreement(value, hole, filling));
  const bool is_a_condition =
      Phrases::is_boolean(hole.result) &&
      std::ranges::none_of(right, [](const Entries& entries) { return entries.all(); });
  const auto last = is_a_condition
                        ? std::ranges::find(values, "false", &Simple::text) - values.begin()
                        : std::ranges::max_element(right, {}, &Entries::count) - right.begin();
  // A condition is written as alternatives, so each of its rules must give `true`.
  for (std::size_t i = 0; is_a_condition && i < values.size(); ++i) {
    if (values[i].text != "true" && std::cmp_not_equal(i, last)) right[i].reset();
  }
  const std::vector<Rule> rules = rules_before(last, values, right, tests);

  std::vector<std::string> lines;
  for (std::size_t i = 0; i < rules.size(); ++i) {
    std::vector<std::string> alternatives{rules[i].condition()};
    while (!is_a_condition && i + 1 < rules.size() && rules[i + 1].value == rules[i].value &&
           alternatives.size() < 2)
      alternatives.push_back(rules[++i].condition());
    const std::string condition = joined(alternatives, " or ");
    lines.push_back(is_a_condition ? (lines.empty() ? "" : "or ") + condition
                                   : fmt::format("{}if {} then {}", lines.empty() ? "" : "else ",
                                                 condition, values[rules[i].value].text));
  }
  if (!is_a_condition) lines.push_back((lines.empty() ? "" : "else ") + values[last].text);

  const Definition& definition = instance.protocol().definitions[hole.definition];
  std::vector<std::string> names;
  for (const Hole::Argument& argument : definition.hole->arguments) names.push_back(argument.name);
  const std::string head = fmt::format("def {}{} =", text_of(definition.span),
                                       names.empty() ? "" : "(" + joined(names) + ")");
  constexpr std::size_t width = 100;
  const std::string one_line = head + " " + joined(lines, " ");
  return one_line.size() <= width ? one_line : head + "\n    " + joined(lines, "\n    ");
}

}  // namespace settle::synthesis
