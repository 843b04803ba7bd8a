// Signs that a model does not say what its author meant.
#pragma once

#include "checker/exhaustion/answers/executions.h"

namespace settle::engine {

// Warns of the actions that are never enabled.
std::vector<Warning> audit_actions(KripkeStructure& structure);

// A warning if the claim holds vacuously in every case.
std::optional<Warning> vacuity(KripkeStructure& structure, const Question& question);

}  // namespace settle::engine
