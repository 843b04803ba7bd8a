// The greatest set of guesses that no solution breaks.
//
// This is Flanagan and Leino's Houdini. It asks for a solution in which all guesses hold before and
// one does not hold after, drops that one, and asks again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "checker/proof/sat/circuit.h"

namespace settle::sat {

struct Guess {
  Literal before = true_literal;
  Literal after = true_literal;
  std::size_t family =
      0;  // once a few solutions have broken guesses of one family, all are dropped
};

// The positions of the guesses that are left, or nothing if the budget falls to `reserve` first.
std::optional<std::vector<std::size_t>> houdini(Circuit& circuit, const std::vector<Guess>& guesses,
                                                const Literals& given, std::int64_t reserve = 0);

}  // namespace settle::sat
