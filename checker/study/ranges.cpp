#include "checker/study/ranges.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <limits>
#include <optional>
#include <set>

#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/base/words.h"

namespace settle {
namespace {

constexpr std::uint64_t most_settings = 10'000;

void limit_settings(std::uint64_t count) {
  if (count < most_settings) return;
  throw Misuse(fmt::format("-p: the ranges are past the limit of {} combinations on one network",
                           grouped(most_settings)));
}

int parameter_index(const Protocol& protocol, const std::string& name) {
  const auto& all = protocol.parameters;
  return static_cast<int>(std::ranges::find(all, name, &Parameter::name) - all.begin());
}

// The instance has the parameters alone, since a value at the end of a range may make no instance.
Instance parameters_only(const Protocol& protocol, const Network& network) {
  auto bare = std::make_shared<Protocol>();
  bare->enums = protocol.enums;
  bare->parameters = protocol.parameters;
  bare->definitions = protocol.definitions;
  return {std::move(bare), network};
}

void add_parameters_used(const Protocol& protocol, const Expr& expr, std::set<int>& used) {
  if (expr.kind == ExprKind::parameter && used.insert(expr.index).second) {
    add_parameters_used(protocol, *protocol.parameters[expr.index].value, used);
  }
  for (const ExprPtr& operand : expr.operands) add_parameters_used(protocol, *operand, used);
}

// The text of `expression + offset`, such as "n - 1" for n-2 and 1. There is none for a number.
std::optional<std::string> formula_text(std::string_view expression, std::int64_t offset) {
  if (std::ranges::none_of(expression, [](unsigned char c) { return std::isalpha(c) || c > 127; }))
    return std::nullopt;
  std::string base(expression);
  // The last part of an `if` or a `let` would take in what follows it.
  if (base.find("else") != std::string::npos || base.find("let ") != std::string::npos) {
    if (offset != 0) base = "(" + base + ")";
  } else if (const std::size_t sign = base.find_last_of("+-"); sign != std::string::npos) {
    const std::string_view front = words::trim(expression.substr(0, sign));
    const std::optional<std::int64_t> term =
        words::integer(words::trim(expression.substr(sign + 1)));
    const bool is_binary = !front.empty() && !front.ends_with("mod") &&
                           std::string_view("+-*/").find(front.back()) == std::string_view::npos;
    if (term && is_binary && *term <= std::numeric_limits<int>::max()) {
      offset += base[sign] == '+' ? *term : -*term;
      base = front;
    }
  }
  if (offset == 0) return base;
  return fmt::format("{} {} {}", base, offset > 0 ? "+" : "−", std::abs(offset));
}

}  // namespace

std::string describe(const Setting& setting) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : setting) parts.push_back(fmt::format("{} = {}", name, value));
  return joined(parts);
}

ParameterRanges::ParameterRanges(JobSpec spec, Source main, FindSource find)
    : spec_(std::move(spec)), main_(std::move(main)), find_(std::move(find)) {
  for (auto& [name, text] : spec_.parameters) {
    Axis axis{name, {}};
    for (const std::string& item : split_outside_brackets(text)) {
      if (axis.items.emplace_back(split_outside_brackets(item, "..")).size() <= 2) continue;
      throw Misuse(fmt::format("-p: '{}' is neither a value nor a range such as 2..5", item));
    }
    if (axis.items.size() == 1 && axis.items[0].size() == 1) continue;
    text = axis.items[0][0];
    axes_.push_back(std::move(axis));
  }
  // An axis uses all that the axes which it uses do, and so has more of them.
  std::map<std::string, std::size_t> depth;
  for (const Axis& axis : axes_) {
    std::set<int> used;
    for (const std::vector<std::string>& item : axis.items) {
      for (const std::string& end : item) {
        const auto loaded = job_template({{axis.name, end}});
        const Protocol& protocol = *loaded->protocol;
        add_parameters_used(protocol,
                            *protocol.parameters[parameter_index(protocol, axis.name)].value, used);
      }
    }
    depth[axis.name] = used.size();
  }
  std::ranges::stable_sort(axes_, {}, [&](const Axis& axis) { return depth[axis.name]; });
}

std::shared_ptr<const JobTemplate> ParameterRanges::job_template(const Setting& setting) {
  constexpr std::size_t most_kept = 64;
  if (const auto known = job_templates_.find(setting); known != job_templates_.end())
    return known->second;
  Supervision::poll();
  if (job_templates_.size() == most_kept) job_templates_.clear();
  JobSpec spec = spec_;
  for (const auto& [name, value] : setting) spec.parameters[name] = value;
  auto made = std::make_shared<const JobTemplate>(prepare_job_template(spec, main_, find_));
  return job_templates_[setting] = std::move(made);
}

ParameterRanges::Item ParameterRanges::evaluate(const Axis& axis, std::size_t item,
                                                const Setting& earlier, const Network& network) {
  Item result;
  for (const std::string& expression : axis.items[item]) {
    Setting setting = earlier;
    setting.emplace_back(axis.name, expression);
    const auto loaded = job_template(setting);
    const Protocol& protocol = *loaded->protocol;
    const Instance instance = parameters_only(protocol, network);
    const Value& value = instance.parameter(parameter_index(protocol, axis.name));
    if (axis.items[item].size() == 1) {
      result.text = instance.describe(value);
    } else if (value.kind() == Value::Kind::integer) {
      result.ends.push_back(value.number());
    } else {
      throw Misuse(fmt::format("-p: {} is not an integer, so it has no range", axis.name),
                   "list its values with commas");
    }
  }
  return result;
}

Formulas ParameterRanges::formulas(const Setting& setting, const Network& network) {
  Formulas all;
  Setting earlier;
  for (const Axis& axis : axes_) {
    const std::string& value = setting[earlier.size()].second;
    const std::optional<std::int64_t> number = words::integer(value);
    std::vector<Formula>& own = all.emplace_back();
    for (std::size_t i = 0; i < axis.items.size(); ++i) {
      // A long list of plain numbers is not evaluated again for each of them.
      const std::optional<std::int64_t> plain =
          axis.items[i].size() == 1 ? words::integer(axis.items[i][0]) : std::nullopt;
      if (plain && plain != number) continue;
      const auto [text, ends] = evaluate(axis, i, earlier, network);
      if (ends.empty() ? text != value : !number || *number < ends[0] || *number > ends[1])
        continue;
      const std::int64_t offset = ends.empty() ? 0 : *number - ends[0];
      own.push_back({formula_text(axis.items[i][0], offset).value_or(value), {i, offset}});
    }
    earlier.emplace_back(axis.name, value);
  }
  return all;
}

std::vector<std::string> ParameterRanges::values(const Axis& axis, const Setting& earlier,
                                                 const Network& network) {
  std::vector<std::string> texts;
  for (std::size_t item = 0; item < axis.items.size(); ++item) {
    const auto [text, ends] = evaluate(axis, item, earlier, network);
    if (ends.empty()) texts.push_back(text);
    if (ends.empty() || ends[0] > ends[1]) continue;
    limit_settings(static_cast<std::uint64_t>(ends[1]) - static_cast<std::uint64_t>(ends[0]));
    for (std::int64_t i = 0; i <= ends[1] - ends[0]; ++i)
      texts.push_back(std::to_string(ends[0] + i));
  }
  std::set<std::string> seen;
  std::erase_if(texts, [&](const std::string& text) { return !seen.insert(text).second; });
  return texts;
}

std::vector<Setting> ParameterRanges::settings(const NetworkPlan& plan) {
  std::vector<Setting> settings(1);
  if (axes_.empty()) return settings;
  const bool is_unlisted = plan.links_are_implied && plan.size > Network::max_size;
  const Network network(is_unlisted ? part_of_complete(plan, 2) : plan);
  for (const Axis& axis : axes_) {
    std::vector<Setting> longer;
    for (const Setting& earlier : settings) {
      for (const std::string& value : values(axis, earlier, network)) {
        limit_settings(longer.size());
        longer.emplace_back(earlier).emplace_back(axis.name, value);
      }
    }
    settings = std::move(longer);
  }
  return settings;
}

}  // namespace settle
