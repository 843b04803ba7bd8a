// A report without its long traces and lists, for when a limit keeps the whole from being written.
#pragma once

#include <cstddef>

#include "core/language/protocol.h"
#include "specs/report.h"

namespace settle {

struct Abridgement {
  // So many take some milliseconds to write.
  static constexpr std::size_t few_values = 20'000;

  Unfinished stop;
  std::size_t most_values = few_values;  // in all the configurations that are kept
};

class AbridgeableReport {
 public:
  AbridgeableReport(const Protocol& protocol, Report report);

  const Report& whole() const { return whole_; }
  // It has every verdict, value and explanation, and a warning for each thing that is left out. If
  // there is such a thing, the report counts as stopped. Its cost does not grow with what is left
  // out.
  Report abridged(const Abridgement& abridgement) const;

 private:
  const Protocol& protocol_;
  Report whole_;
  Report outline_;  // with no configuration
};

// The warning for a simulation of so many steps.
Warning execution_left_out(std::size_t steps);

}  // namespace settle
