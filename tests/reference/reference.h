// The reference checker: the definitions of the manual, on a stored graph and the plain evaluator.
// It shares no code with the engine, and is as plain as can be, so that it is evidently right.
#pragma once

#include <optional>
#include <vector>

#include "specs/report.h"
#include "tests/reference/state_graph.h"

namespace settle::reference {

// A report without traces, in which an enclosure is one number.
struct Answers : Report {
  // For each claim that a finite trace decides, the fewest steps of such a trace.
  std::vector<std::optional<int>> shortest;
};

// Of a type with more values than this, `initial` must allow the first two at most.
inline constexpr std::int64_t wide_type = 1'000'000;

// Answers every claim and measure. Throws Error if the model is at fault, and TooLarge past about
// `max_arcs` arcs. If the product is too large, `candidates` may list a part of it that has all the
// initial configurations.
Answers check(const Instance& instance, const Daemon& daemon, std::size_t max_arcs,
              Averaging averaging = {}, std::vector<Configuration> candidates = {});

}  // namespace settle::reference
