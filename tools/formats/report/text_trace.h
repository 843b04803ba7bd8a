// Configurations and executions as text.
#pragma once

#include <string>

#include "core/semantics/delta_path.h"
#include "tools/formats/text/style.h"
#include "tools/formats/text/words.h"

namespace settle {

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
