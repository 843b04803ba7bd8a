#include "core/semantics/evaluation_error.h"

namespace settle {

void in_configuration(const Instance& instance, const Configuration& configuration,
                      const std::function<void()>& work) {
  try {
    work();
  } catch (Error& error) {
    if (error.hint.find(configuration_heading) == std::string::npos) {
      const auto* located = dynamic_cast<const ErrorAtProcesses*>(&error);
      if (!error.hint.empty()) error.hint += '\n';
      error.hint += shown_with_an_error(instance, configuration,
                                        located ? located->processes : std::vector<Process>());
    }
    throw;
  }
}

void report_evaluation_error(const Instance& instance, const Configuration& configuration,
                             const std::function<void()>& evaluate) {
  in_configuration(instance, configuration, evaluate);
  // The plain evaluator met no error, so the cause is a limit that only the compiled model has.
  throw Error(
      "the model is past a limit: a range over a wide type has more than 1024 elements, or the "
      "parts of a probability overflow",
      {}, shown_with_an_error(instance, configuration));
}

}  // namespace settle
