#include "tools/settle/sweep/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/formats/text/words.h"

namespace settle {

std::string command_for(const Options& options, const NotableInstance& notable) {
  constexpr std::array names{"check", "prove", "hunt"};
  std::vector<std::string> words{"settle", names[static_cast<std::size_t>(options.portfolio)],
                                 options.protocol, "--graph", notable.graph};
  const auto add = [&](const char* flag, const std::string& value) {
    words.insert(words.end(), {flag, value});
  };
  if (!options.graph.empty()) {  // the name of an instance of a family has these in it
    if (!options.ids.empty()) add("--ids", options.ids);
    if (!options.root.empty()) add("--root", options.root);
  }
  std::map<std::string, std::string> parameters = options.parameters;
  for (const auto& [name, value] : notable.setting) parameters[name] = value;
  for (const auto& [name, value] : parameters) add("-p", fmt::format("{}={}", name, value));
  if (options.daemon_kind) add("--daemon", name_of(*options.daemon_kind));
  if (options.fairness) add("--fairness", name_of(*options.fairness));
  if (options.bound) add("--bound", *options.bound > 0 ? std::to_string(*options.bound) : "none");
  if (options.fairness_by_action)
    add("--fairness-by", *options.fairness_by_action ? "action" : "process");
  if (!options.faults.empty()) add("--faults", options.faults);
  for (const std::string& condition : options.initial) add("--initial", condition);
  for (const std::string& name : options.properties) add("--property", name);
  if (options.lemmas) words.emplace_back("--lemmas");
  for (const std::string& form : options.eval) add("--eval", form);
  if (std::ranges::any_of(options.measures, is_measure_form)) {
    for (const std::string& measure : options.measures) add("--measure", measure);
  } else if (!options.measures.empty()) {
    add("--measure", joined(options.measures, ","));
  }
  if (options.averaging.uniform_scheduler) add("--scheduler", "uniform");
  if (options.averaging.starts != OverStarts::worst)
    add("--starts", std::string(name_of(options.averaging.starts)));
  if (options.effort) add("--effort", fmt::format("{}", *options.effort));
  if (options.portfolio != Portfolio::check && options.seed != 0)
    add("--seed", std::to_string(options.seed));
  for (std::string& word : words) word = shell_word(word);
  return joined(words, " ");
}

}  // namespace settle
