#include "checker/job/open_parameters.h"

#include <fmt/core.h>

namespace settle {

void open_parameters(JobTemplate& job, const std::set<std::string>& names, const Source& main,
                     const FindSource& find) {
  // The protocol has loaded as it is, so an error can only come from the change.
  const auto loads = [&](const Amendments& changed) {
    return find_errors(main, find, changed).errors.empty();
  };
  for (const std::string& name : names) {
    job.request.open_parameters.push_back(find_named(job.protocol->parameters, "parameter", name));
    const auto given = job.amendments.parameters.find(name);
    if (given == job.amendments.parameters.end())
      throw Misuse(fmt::format("the parameter {} is given no least value", name));
    const std::string refusal = fmt::format("-p {0}={1}..: {0}", name, given->second);

    Amendments in_a_range = job.amendments;
    in_a_range.expressions.push_back({{"-p " + name, fmt::format("0..{}", name)}});
    if (!loads(in_a_range))
      throw Misuse(refusal + " is not an integer", "prove the claims for each value apart");

    // The condition of an import or a composition takes no parameter whose value is computed.
    Amendments computed = job.amendments;
    computed.parameters[name] = fmt::format("({}\n) + 0", given->second);
    if (!loads(computed)) {
      throw Misuse(refusal + " decides what is imported or composed",
                   "other values may give other protocols, so prove the claims for each apart");
    }
  }
}

}  // namespace settle
