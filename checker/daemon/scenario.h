// What a user asks of one execution: from a random or given configuration, under a random or
// scripted daemon.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// One move of a script. What it leaves open is drawn at random.
struct Cue {
  Process process = 0;
  std::optional<int> action;    // by default one of its program's
  std::map<int, Value> result;  // by cell: what `any` and the coins must lead to
  Span span;
};

struct Scenario {
  std::uint64_t seed = 0;
  std::map<int, Value> start;  // by cell; the others are random
  std::vector<std::vector<Cue>> script;
  std::size_t steps = 0;              // in all; those after the script are random
  ExprPtr until;                      // the random steps end where this holds; may be empty
  std::optional<std::int64_t> moves;  // for a run of `sample`: it also ends after so many
};

}  // namespace settle
