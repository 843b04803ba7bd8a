// The search for evaluation errors, which comes before any verdict.
//
// Each function throws the Error of one that it can reach, as an exhaustive check would. It returns
// nothing if it has proved that there is none, and otherwise says why it has not.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "checker/proof/answers/knowledge.h"

namespace settle::sat {

// In `initial` and in the steps. It also throws if no configuration is initial. If a shallow search
// does not decide, a deep one gets at most `deep_work`.
std::optional<std::string> rule_out_model_errors(const Attempt& attempt,
                                                 const std::function<std::int64_t()>& deep_work);

// In a condition that must have a value in each reachable configuration.
std::optional<std::string> rule_out_errors_of(const Attempt& attempt, const Condition& condition);

// In the conditions of a question.
std::optional<std::string> rule_out_errors_of(const Attempt& attempt, const Question& question);

// The cases of a question, in groups that speak of the same executions.
std::vector<std::vector<const Query*>> cases_by_start(const Question& question);

}  // namespace settle::sat
