#include "tools/formats/study/columns.h"

#include <map>
#include <set>
#include <utility>

#include "core/base/words.h"

namespace settle {
namespace {

using Rank = decltype(Formula::rank);

// Whether every group has a formula for the parameter, and each has one value in a row, given the
// values of the parameters that it may use.
bool follows_formulas(const std::vector<Group>& groups, std::size_t parameter) {
  std::map<std::pair<std::vector<int>, Setting>, std::string> values;
  for (const Group& group : groups) {
    if (parameter >= group.formulas.size() || group.formulas[parameter].empty()) return false;
    Setting place(group.setting.begin(),
                  group.setting.begin() + static_cast<std::ptrdiff_t>(parameter) + 1);
    const std::string& value = group.setting[parameter].second;
    for (const Formula& formula : group.formulas[parameter]) {
      place.back().second = formula.text;
      if (values.try_emplace({group.key, place}, value).first->second != value) return false;
    }
  }
  return true;
}

// For each group, its names for the parameter. Equal names have equal ranks.
std::vector<std::vector<Formula>> names_for(const std::vector<Group>& groups,
                                            std::size_t parameter) {
  const bool by_formula = follows_formulas(groups, parameter);
  std::map<std::string, Rank> ranks;
  std::vector<std::vector<Formula>> names;
  for (const Group& group : groups) {
    const std::string& value = group.setting[parameter].second;
    const Rank by_value{0, words::integer(value).value_or(std::ssize(ranks))};
    std::vector<Formula>& own = names.emplace_back(
        by_formula ? group.formulas[parameter] : std::vector<Formula>{{value, by_value}});
    for (Formula& name : own) name.rank = ranks.try_emplace(name.text, name.rank).first->second;
  }
  return names;
}

}  // namespace

std::vector<Column> columns_of(const std::vector<Group>& groups) {
  if (groups.empty()) return {};
  std::vector<Column> columns(1);
  for (std::size_t g = 0; g < groups.size(); ++g) columns[0].groups.push_back(g);
  const Setting& parameters = groups.front().setting;
  for (std::size_t parameter = 0; parameter < parameters.size(); ++parameter) {
    const std::vector<std::vector<Formula>> names = names_for(groups, parameter);
    for (const Column& wide : std::exchange(columns, {})) {
      std::map<std::pair<Rank, std::string>, std::set<std::size_t>> parts;
      for (const std::size_t g : wide.groups) {
        for (const Formula& name : names[g]) parts[{name.rank, name.text}].insert(g);
      }
      for (const auto& [name, members] : parts) {
        columns.push_back({wide.title + (parameter == 0 ? "" : ", ") +
                               describe(Setting{{parameters[parameter].first, name.second}}),
                           {members.begin(), members.end()}});
      }
    }
  }
  return columns;
}

}  // namespace settle
