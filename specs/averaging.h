// What an expectation or a probability averages over, beside the protocol's own coins.
#pragma once

#include <array>
#include <string_view>

#include "core/language/protocol.h"

namespace settle {

// How the values from all the starts become one.
enum class OverStarts {
  worst,     // the longest expected time, or the extreme that a probability asks of the daemon
  longest,   // the longest expected time, or the least probability
  shortest,  // the shortest expected time, or the greatest probability
  average,
};

// As --starts and the JSON name them.
inline constexpr std::array<std::string_view, 4> over_starts_names{"worst", "longest", "shortest",
                                                                   "average"};

inline std::string_view name_of(OverStarts starts) {
  return over_starts_names[static_cast<std::size_t>(starts)];
}

struct Averaging {
  friend bool operator==(Averaging, Averaging) = default;

  // Which value counts among those of the starts, and of the cases of a `forall` prefix. Under
  // `average` it applies to the cases alone. `sought` is what the measure asks of the daemon.
  Optimum extreme(bool is_probability, Optimum sought) const {
    if (starts == OverStarts::shortest) return is_probability ? Optimum::greatest : Optimum::least;
    if (!is_probability) return Optimum::greatest;
    return starts == OverStarts::longest ? Optimum::least : sought;
  }
  Optimum extreme(const Measure& measure) const {
    return extreme(measure.kind == MeasureKind::probability, measure.optimum);
  }

  // Whether an expected time is that of the adversary from the longest start.
  bool is_adversarial() const {
    return !uniform_scheduler && (starts == OverStarts::worst || starts == OverStarts::longest);
  }

  // In place of the adversary, a scheduler picks uniformly among the sets of movers that the daemon
  // allows. Each mover picks uniformly among its actions, and then among the values of each `any`.
  bool uniform_scheduler = false;
  OverStarts starts = OverStarts::worst;
};

}  // namespace settle
