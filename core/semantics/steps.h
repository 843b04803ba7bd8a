// The step relation: which actors the daemon may move together, and where that leads.
//
// `enabled` is always what enabled_moves gives for the configuration. The bound of a daemon needs
// the history, so it is left to BoundCounters.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/base/daemon.h"
#include "core/semantics/actions.h"

namespace settle {

// Such as "`Wrap` at process 0".
std::string describe(const Instance& instance, const Move& move);

// Whether some step of the daemon moves both of two enabled actors.
bool may_move_together(const Network& network, DaemonKind kind, Actor a, Actor b);

// Why the daemon may not take the step, or nullopt if it may. The moves must name real processes
// and actions.
std::optional<std::string> objection_to(const Instance& instance, DaemonKind kind,
                                        const std::vector<Move>& enabled, const Step& step);

// Whether some choices and coins take a legal step from `before` to `after`. Its cost is the sum
// over the movers, unless several of them write one cell. With `surely`, it must get there however
// the coins fall. Of a long range it tries the values in `after` first, and may then throw
// TooManyToList.
bool can_lead_to(const Instance& instance, const Configuration& before, const Step& step,
                 const Configuration& after, bool surely = false);

// The most messages that a legal step sends on its way from `before` to `after`.
int messages_in(const Instance& instance, const Configuration& before, const Step& step,
                const Configuration& after);

// The probability of each configuration after a step.
using Distribution = std::map<Configuration, double>;

// One distribution for each way to fix the `any` choices of a legal step.
std::vector<Distribution> distributions(const Instance& instance, const Configuration& before,
                                        const Step& step);

// The one distribution of a legal step in which every `any` picks uniformly.
Distribution uniform_distribution(const Instance& instance, const Configuration& before,
                                  const Step& step);

// Returns the enabled moves. Throws the Error that some guard, statement or pair of movers meets in
// this configuration.
std::vector<Move> check_steps(const Instance& instance, const Daemon& daemon,
                              const Configuration& configuration, bool with_environment,
                              const PickHints& hints = std::nullopt);

// All that the daemon decides in one step.
struct Decision {
  Step step;
  Distribution outcomes;
};

// Every decision that the daemon can make, after the test of check_steps. There are exponentially
// many: this and `distributions` throw Unfinished past max_elements.
std::vector<Decision> decisions(const Instance& instance, DaemonKind kind,
                                const Configuration& configuration,
                                const std::vector<Move>& enabled);

}  // namespace settle
