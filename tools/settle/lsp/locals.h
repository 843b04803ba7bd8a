// The local names at a place in a declaration: arguments, `let`, and the variables of quantifiers.
#pragma once

#include <cstddef>
#include <vector>

#include "core/language/parser/outline.h"

namespace settle {

// Where each is bound, the innermost first. A name is taken to last until its bracket closes.
std::vector<Lexeme> locals_at(const OutlineEntry& entry, std::size_t lexeme);

}  // namespace settle
