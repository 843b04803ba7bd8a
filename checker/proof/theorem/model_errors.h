// The questions which show that no error in the model can occur.
#pragma once

#include <functional>
#include <vector>

#include "checker/proof/theorem/question.h"

namespace settle::logic {

// Each error of the model or of the claim is in one of these. They refer to the argument.
std::vector<std::function<Question()>> errors_of(const Argument& argument);

}  // namespace settle::logic
