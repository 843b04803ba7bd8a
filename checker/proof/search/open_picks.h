// From the solver to the plain evaluator, which lists the values of each `any`. Those of an open
// pick may be too many for that.
#pragma once

#include <string>

#include "checker/runtime/context.h"
#include "core/model/model.h"
#include "core/semantics/elements.h"

namespace settle::sat {

// As report_step_error, with the environment. The plain evaluator is told which picks to try.
[[noreturn]] void report_error_of_picks(const Model& model, const Configuration& configuration,
                                        const Context& context);

// Why a claim is unknown if the replayer throws that on its trace.
std::string why_unconfirmed(const TooManyToList& error);

}  // namespace settle::sat
