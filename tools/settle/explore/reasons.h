// Why a condition is true or false in a configuration, and why an action is enabled or not.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/semantics/instance.h"
#include "tools/formats/text/printable.h"
#include "tools/settle/explore/history.h"

namespace settle {

// Indented lines that go down from the condition through its connectives, definitions and
// quantifiers to the comparisons that decide it, with their values.
std::string reasons_for(const Instance& instance, const Daemon& daemon, const Configuration& state,
                        const Expr& condition, const std::vector<Value>& frame);

// For one action or family of a process, or for each: what it can write, or why it is not enabled.
std::string reasons_for_actions(const Instance& instance, const Daemon& daemon,
                                const Position& position, Process p, std::optional<int> action,
                                Style style);

}  // namespace settle
