// An error in the model is shown with the configuration that meets it.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// An error with the processes at which it was met: those that move, or the last that was read.
class ErrorAtProcesses : public Error {
 public:
  ErrorAtProcesses(const Error& error, std::vector<Process> at)
      : Error(error), processes(std::move(at)) {}

  std::vector<Process> processes;
};

inline constexpr const char* configuration_heading = "in this configuration:\n";

// Of a large network it shows only the processes that are nearest to `focus`, or else to process 0.
std::string shown_with_an_error(const Instance& instance, const Configuration& configuration,
                                const std::vector<Process>& focus = {});

// Runs `work`, and adds the configuration to an Error that it throws.
void in_configuration(const Instance& instance, const Configuration& configuration,
                      const std::function<void()>& work);

// For a configuration in which the compiled model has an evaluation error. `evaluate` runs the
// plain evaluator there, which meets the same error and gives its message.
[[noreturn]] void report_evaluation_error(const Instance& instance,
                                          const Configuration& configuration,
                                          const std::function<void()>& evaluate);

}  // namespace settle
