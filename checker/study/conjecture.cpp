#include "checker/study/conjecture.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/study/bound_claim.h"
#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/walk.h"

namespace settle {
namespace {

template <class Items>
bool has_name(const Items& items, const std::string& name) {
  return std::ranges::count(items, name, &Named::name) > 0;
}

// Whether a declaration hides the built-in of that name.
bool hides(const Protocol& protocol, const std::string& name) {
  const auto is_constant = [&](const Enum& type) {
    return std::ranges::count(type.constants, name) > 0;
  };
  const auto is_variable = [&](const Variable& v) {
    return v.name == name && (v.global || name == "m");
  };
  return has_name(protocol.parameters, name) || has_name(protocol.definitions, name) ||
         has_name(protocol.enums, name) || std::ranges::any_of(protocol.enums, is_constant) ||
         std::ranges::any_of(protocol.variables, is_variable);
}

// A bound must say `floor` of a parameter whose value may have been rounded.
bool may_round(const Protocol& protocol, const Parameter& parameter) {
  return any_expression(protocol, *parameter.value, [&](const Expr& part) {
    return part.kind == ExprKind::divide || (part.kind == ExprKind::parameter &&
                                             may_round(protocol, protocol.parameters[part.index]));
  });
}

// It may not, as where a measure of a module uses a private name.
bool loads_with(const JobTemplate& job, const FindSource& find, const std::string& declaration) {
  Amendments amendments = job.amendments;
  amendments.declarations.push_back({"--fit", declaration});
  return find_errors(*job.protocol->sources.front(), find, amendments).errors.empty();
}

// One formula for all choices, from one for each.
ClosedForm joined_by_choice(const std::vector<std::pair<std::string, ClosedForm>>& forms) {
  const std::string& last = forms.back().second.text;
  ClosedForm all{.gives_each = true};
  for (const auto& [choice, form] : forms) {
    if (form.text != last) {
      all.text += fmt::format("if {} then {} else ", choice,
                              form.text.starts_with("if ") ? "(" + form.text + ")" : form.text);
    }
    all.unknowns += form.unknowns;
    all.points += form.points;
    all.gives_each = all.gives_each && form.gives_each;
  }
  all.text += last;
  return all;
}

// Where the operand of the `^` at `sign` ends: the last character of the exponent if `step` is 1,
// and the first of the base if it is -1.
std::size_t end_of_operand(const std::string& formula, std::size_t sign, int step) {
  auto end = static_cast<std::ptrdiff_t>(sign);
  for (int depth = 0; end + step >= 0 && end + step < std::ssize(formula); end += step) {
    const char c = formula[end + step];
    if (c == '(') depth += step;
    if (c == ')') depth -= step;
    if (depth < 0 || (depth == 0 && (c == ' ' || c == '-'))) break;
  }
  return static_cast<std::size_t>(end);
}

// Only a bound may have `^`. So a fixed power becomes a product, and a power of 2 becomes a call of
// a function, which is declared first under the name `power`.
std::string definition_of(const std::string& name, const std::string& power, std::string formula) {
  std::string helper;
  for (std::size_t sign = formula.find('^'); sign != std::string::npos; sign = formula.find('^')) {
    const std::size_t first = end_of_operand(formula, sign, -1);
    const std::size_t last = end_of_operand(formula, sign, 1);
    const std::string base = formula.substr(first, sign - first);
    const std::string exponent = formula.substr(sign + 1, last - sign);
    const auto times = words::count(exponent);
    if (!times) {
      helper =
          fmt::format("recursive(64) def {0}(k) = if k <= 0 then 1 else 2 * {0}(k - 1)\n", power);
    }
    formula.replace(first, last + 1 - first,
                    times ? joined(std::vector<std::string>(*times, base), " * ")
                          : fmt::format("{}({})", power, exponent));
  }
  return fmt::format("{}def {} = {}", helper, name, formula);
}

}  // namespace

void Conjectures::add(const StudyInstance& instance, const InstanceResult& result) {
  const Network network(instance.plan);
  Place place{network.size(),
              {{"m", std::ssize(network.plan().links)},
               {"diameter", network.diameter()},
               {"max_degree", network.max_degree()}}};
  const std::string parameters = result.parameters.value_or("");
  for (const std::string_view one : words::split(parameters, ",")) {
    const std::vector<std::string_view> sides = words::split(one, "=");
    if (const auto number = words::integer(sides.back()))
      place.parameters.emplace(sides.front(), *number);
  }
  std::vector<std::string> choices;
  for (const auto& [name, value] : instance.setting) {
    swept_.insert(name);
    if (!words::integer(value)) choices.push_back(fmt::format("{} == {}", name, value));
  }
  place.choice = joined(choices, " and ");

  const auto add_amount = [&](const std::string& name, const Series& first, const Amount& amount) {
    Series& series = series_.try_emplace(name, first).first->second;
    using enum Amount::Kind;
    if (amount.kind == exact || (amount.kind == enclosure && !amount.partial)) {
      series.amounts.try_emplace({place, amount.value, amount.fraction, amount.low}, amount);
    } else if (amount.kind == unbounded) {
      if (!series.unbounded) series.unbounded = {instance.plan.label, instance.setting};
    } else if (amount.kind != none) {
      series.unknown_sizes.insert(place.size);
    }
  };
  const JobTemplate& job = *instance.job_template;
  for (const int index : job.request.measures) {
    const Measure& measure = job.protocol->measures[index];
    const auto found = result.measures.find(measure.name);
    add_amount(measure.name, {instance.job_template, &measure},
               found != result.measures.end() ? found->second : Amount());
  }
  for (std::size_t i = 0; i < job.request.claims.size(); ++i) {
    const Claim& claim = job.protocol->claims[job.request.claims[i]];
    if (!claim.within) continue;
    add_amount("worst " + claim.name, {instance.job_template, nullptr, &claim},
               i < result.answers.size() ? result.answers[i].worst_case : Amount());
  }
}

// Its variables are those that every instance has, and that a claim can name.
FitProblem Conjectures::empty_problem(const Series& series, const Quantity& quantity) const {
  const Protocol& protocol = *series.job->protocol;
  const Scope& scope = series.claim != nullptr ? series.claim->scope : series.measure->scope;
  const auto is_free = [&](const std::string& name) {
    return !hides(protocol, name) && !has_name(scope.forall, name);
  };
  FitProblem problem{
      .worst = quantity.least_is_worst ? Optimum::least : Optimum::greatest,
      .is_fractional = quantity.enclosed,
      .uses_powers = series.claim != nullptr || series.measure->kind != MeasureKind::value};
  const std::string size = is_free("n") ? "n" : "size(V)";
  problem.variables.push_back({size, size, true});
  const auto add_parameters = [&](bool swept) {
    for (const Parameter& parameter : protocol.parameters) {
      const std::string& name = parameter.name;
      const auto has_it = [&](const auto& entry) {
        return std::get<Place>(entry.first).parameters.contains(name);
      };
      if (swept_.contains(name) != swept || has_name(scope.forall, name) ||
          !std::ranges::all_of(series.amounts, has_it))
        continue;
      const bool needs_floor = problem.uses_powers && may_round(protocol, parameter);
      problem.variables.push_back({name, needs_floor ? "floor(" + name + ")" : name, swept});
    }
  };
  add_parameters(/*swept=*/true);
  for (const char* name : {"m", "diameter", "max_degree"}) {
    if (is_free(name)) problem.variables.push_back({name, name});
  }
  add_parameters(/*swept=*/false);
  problem.variables.resize(std::min(problem.variables.size(), FitProblem::most_variables));
  return problem;
}

Conjecture Conjectures::fit(const Series& series, const Quantity& quantity,
                            const Summary& summary) const {
  Conjecture conjecture{.quantity = quantity.name, .left_out = series.unknown_sizes};
  if (const std::optional<NotableInstance>& endless = series.unbounded) {
    conjecture.obstacle = "it is unbounded on " + endless->graph +
                          (endless->setting.empty() ? "" : " with " + describe(endless->setting));
    return conjecture;
  }
  // The instances come by size, so a stop can have cut short only the last.
  if (!series.amounts.empty() && std::ranges::any_of(summary.groups, &Group::partial))
    conjecture.left_out.insert(std::get<Place>(series.amounts.rbegin()->first).size);

  const FitProblem empty = empty_problem(series, quantity);
  std::map<std::string, FitProblem> problems;  // by choice
  for (const auto& [key, amount] : series.amounts) {
    const auto& place = std::get<Place>(key);
    if (conjecture.left_out.contains(place.size)) continue;
    conjecture.sizes.insert(place.size);
    Observation observation{{place.size}, amount};
    for (std::size_t i = 1; i < empty.variables.size(); ++i) {
      const std::string& name = empty.variables[i].name;
      observation.values.push_back(
          (place.parameters.contains(name) ? place.parameters : place.network).at(name));
    }
    problems.try_emplace(place.choice, empty)
        .first->second.observations.push_back(std::move(observation));
  }
  std::vector<std::pair<std::string, ClosedForm>> forms;
  for (const auto& [choice, problem] : problems) {
    std::optional<ClosedForm> form = find_closed_form(problem);
    if (!form) {
      conjecture.obstacle = fmt::format("none fits {}{} with a point to spare",
                                        counted(conjecture.sizes.size(), "size"),
                                        choice.empty() ? "" : " where " + choice + ",");
      return conjecture;
    }
    forms.emplace_back(choice, *std::move(form));
  }
  if (forms.empty()) conjecture.obstacle = "there is no value to fit";
  if (!forms.empty()) conjecture.form = joined_by_choice(forms);
  return conjecture;
}

std::vector<Conjecture> Conjectures::of(const Summary& summary, const FindSource& find) const {
  std::vector<Conjecture> all;
  std::set<std::string> names;
  for (const Quantity& quantity : summary.quantities) {
    const Series& series = series_.at(quantity.name);
    Conjecture& conjecture = all.emplace_back(fit(series, quantity, summary));
    if (!conjecture.form) continue;
    const Protocol& protocol = *series.job->protocol;
    std::string name = (series.claim != nullptr ? series.claim->name : quantity.name) + "_fit";
    std::ranges::replace_if(name, [](char c) { return c == '-' || c == '.'; }, '_');
    while (has_name(protocol.claims, name) || hides(protocol, name) || !names.insert(name).second)
      name += "'";
    const std::string& formula = conjecture.form->text;
    const std::optional<std::string> claim = series.claim != nullptr
                                                 ? claim_with_bound(*series.claim, formula)
                                                 : claim_with_bound(*series.measure, formula);
    const std::string property = fmt::format("property {}: {}", name, claim.value_or(""));
    conjecture.is_claim = claim && loads_with(*series.job, find, property);
    std::string power = "two_to";
    while (hides(protocol, power) || names.contains(power)) power += "'";
    conjecture.declaration = conjecture.is_claim ? property : definition_of(name, power, formula);
    if (conjecture.declaration.starts_with("recursive")) names.insert(power);
  }
  return all;
}

}  // namespace settle
