// Writes an expression that has been put together, and so has no text of its own.
#pragma once

#include <string>
#include <vector>

#include "core/language/protocol.h"

namespace settle::logic {

// `locals` names its frame. Stored proofs name their facts by these texts, so they must not change.
std::string expression_text(const Protocol& protocol, const Expr& expr,
                            std::vector<std::string> locals);
// The first of p, q, r, ... that is not among them, or for a number the first of i, j, k, ...
std::string fresh_name(const std::vector<std::string>& taken, bool is_number = false);

}  // namespace settle::logic
