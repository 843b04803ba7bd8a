// Configurations and executions as text.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/semantics/delta_path.h"
#include "core/semantics/trace.h"
#include "tools/formats/text/printable.h"
#include "tools/formats/text/words.h"

namespace settle {

// The enabled moves and the ends of rounds along an execution.
struct Timeline {
  std::vector<std::vector<Move>> enabled;  // in each state
  std::vector<std::size_t> round_ends;     // the states in which a round is complete
  int open_round = 0;  // the number of the round that is under way at the end, if one is
};

Timeline timeline_of(const Instance& instance, const Path& path, bool with_environment);

struct Layout {
  Style style;
  bool full = false;  // nothing is abridged
};

struct TraceView {
  Layout layout;
  std::size_t longest = 60;  // steps or places shown before the middle is left out
  bool rounds = false;       // mark where each round ends
  bool with_environment = true;
  bool focus = false;  // mark the state that the explanation speaks of
};

// A scalar's value, or an array as [key: value, ...].
std::string describe_variable(const Instance& instance, const Configuration& configuration,
                              int variable, Process owner);

// One row for each process, one column for each variable, and a line for the globals. Each further
// column has its title, and then an entry for each process.
std::string configuration_table(const Instance& instance, const Configuration& configuration,
                                const Layout& layout, const std::vector<Row>& more_columns = {});

// Who moves in a path of one step, and what changes.
std::string text_step(const Instance& instance, const Path& step, std::size_t number, Style style);

// The approach, the first configuration, each step, the loop and the trap.
std::string text_trace(const Instance& instance, const Trace& trace, const TraceView& view);
std::string text_trace(const Instance& instance, const DeltaPath& path, const TraceView& view);

}  // namespace settle
