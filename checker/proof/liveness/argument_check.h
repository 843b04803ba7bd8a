// Checks an argument as it is stored. It searches for nothing, and asks the solver only what the
// rules ask. Each verdict has passed this check, and `replay` makes it again.
#pragma once

#include <cstdint>
#include <vector>

#include "checker/proof/liveness/givens.h"
#include "checker/proof/search/vocabulary.h"

namespace settle::sat {

// Throws Rejected unless the steps prove each case. It takes the task's lemmas for granted. Returns
// the longest time that they allow, which is 0 for the limit.
std::int64_t check_argument(const Task& task, const Vocabulary& vocabulary, Argument argument,
                            const std::vector<NetworkProof::Step>& steps, const Context& context);

}  // namespace settle::sat
