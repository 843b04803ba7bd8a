// The questions that one configuration or one step decides.
#pragma once

#include <functional>

#include "checker/proof/answers/knowledge.h"
#include "specs/report.h"

namespace settle::sat {

// For BadConfiguration and BadStep. Each may throw OutOfEffort.
ClaimResult answer_safety(const Attempt& attempt, const Question& question);
// The result has the witness of the first case. Those of the others go to `confirm`.
ClaimResult answer_witness(const Attempt& attempt, const Question& question,
                           const std::function<void(const ClaimResult&)>& confirm);

// A warning, if it can quickly show that a claim holds vacuously.
std::optional<Warning> vacuity_of(const Attempt& attempt, const Question& question);

}  // namespace settle::sat
