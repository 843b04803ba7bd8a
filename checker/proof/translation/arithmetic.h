// Arithmetic beyond the linear. Each such operation is a function of which a few linear facts are
// known, so that every question stays decidable.
#pragma once

#include "checker/proof/logic/formula.h"

namespace settle::logic {

// Integers are unbounded in formulas, and overflow is ruled out only where this is true: the
// network has at most 2^20 processes and 2^24 links, and each id, weight and open parameter is
// within 2^31.
Formula inputs_are_small(Formulas& formulas);
Formula is_small_input(Formula number);  // it is within that bound if inputs_are_small
Formula is_within_bits(Formula number, int bits);
Formula overflows(Formula number);

Formula absolute(Formula a);
Formula product(Formula a, Formula b);
Formula floor_quotient(Formula a, Formula b);
Formula floor_remainder(Formula a, Formula b);
// The sum of `term` over the values of the variable that meet the condition, of which there are
// `most` at most.
Formula sum_over(Formula variable, Formula condition, Formula term, Formula most);

}  // namespace settle::logic
