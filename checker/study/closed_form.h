// Looks for a formula that gives the values of a measure exactly.
//
// A shape is a list of terms with unknown coefficients: the monomials of a few variables up to some
// degree, perhaps with the parity of one variable or with 2 to its power. The shapes are tried from
// the fewest unknowns upwards, each by Gaussian elimination over the rationals. With enough
// unknowns anything fits, so a solution counts only if each point is also predicted by the others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "specs/report.h"

namespace settle {

struct FitVariable {
  std::string name;       // in a condition
  std::string text;       // in arithmetic
  bool is_swept = false;  // the sweep chooses it, so each of its values has a worst case of its own
};

struct Observation {
  std::vector<std::int64_t> values;  // of the variables
  Amount amount;                     // exact, or an enclosure
};

struct FitProblem {
  static constexpr std::size_t most_variables = 32;

  std::vector<FitVariable> variables;  // the first is the size of the network
  std::vector<Observation> observations;
  Optimum worst = Optimum::greatest;
  bool is_fractional = false;  // the formula may divide by a variable
  bool uses_powers = true;
};

struct ClosedForm {
  std::string text;  // an expression of the language
  int unknowns = 0;
  int points = 0;  // the different values of its variables at which it was fitted
  // It gives every observation. Otherwise it gives the worst of those that agree in the swept
  // variables and in its own.
  bool gives_each = false;
};

std::optional<ClosedForm> find_closed_form(const FitProblem& problem);

}  // namespace settle
