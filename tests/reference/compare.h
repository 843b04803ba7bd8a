// The engine against the reference checker, on one case.
#pragma once

#include <optional>
#include <string>

#include "tests/reference/cases.h"
#include "tests/reference/reference.h"

namespace settle::reference {

struct Comparison {
  bool too_large = false;
  std::optional<Answers> answers;  // the reference checker's; nothing if the model is at fault
  // Where they disagree: in what, such as "verdict", and how. Both are empty if they agree.
  std::string topic;
  std::string details;
  std::vector<std::string> reductions;  // that the engine used
};

// Runs the engine four times. The low bits of the seed pick the first run's reductions and store.
// The second has the opposite reductions, the third has three threads, and the last has the other
// store. The runs on one store must give the same traces. The case must have an instance.
Comparison compare(const Case& drawn);

}  // namespace settle::reference
