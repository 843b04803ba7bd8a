#include "core/semantics/fault.h"

namespace settle {

void in_configuration(const Instance& instance, const Configuration& configuration,
                      const std::function<void()>& work) {
  try {
    work();
  } catch (Error& error) {
    const std::string heading = "in this configuration:\n";
    if (error.hint.find(heading) == std::string::npos) {
      error.hint += (error.hint.empty() ? "" : "\n") + heading + instance.describe(configuration);
    }
    throw;
  }
}

void report_fault(const Instance& instance, const Configuration& configuration,
                  const std::function<void()>& evaluate) {
  in_configuration(instance, configuration, evaluate);
  // The plain evaluator has no such limits.
  throw Error(
      "the model is past a limit: a range over a wide type has more than 1024 elements, or the "
      "parts of a probability overflow",
      {}, "in this configuration:\n" + instance.describe(configuration));
}

}  // namespace settle
