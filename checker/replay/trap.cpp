// The check of the evidence against an almost-sure claim.

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "checker/replay/execution.h"
#include "checker/replay/replay.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

using Trap = std::vector<TrapState>;
using Arcs = std::vector<std::vector<std::size_t>>;

std::string name_of_place(std::size_t place) { return fmt::format("place {} of the trap", place); }

std::string name_of_choice(std::size_t place, std::size_t choice) {
  return fmt::format("step {} at {}", choice + 1, name_of_place(place));
}

// The choice must list exactly the outcomes of some way to fix its `any` values, once each.
void check_outcomes(const Instance& instance, const Trap& trap, const Configuration& before,
                    const TrapState::Choice& choice, const std::string& where) {
  const std::set<std::size_t> places(choice.outcomes.begin(), choice.outcomes.end());
  std::set<Configuration> listed;
  for (const std::size_t place : places) {
    if (place >= trap.size()) throw Rejected(where + " leads to a place that does not exist");
    listed.insert(trap[place].configuration);
  }
  for (const Distribution& real : distributions(instance, before, choice.step)) {
    if (real.size() == places.size() &&
        std::all_of(real.begin(), real.end(),
                    [&](const auto& outcome) { return listed.contains(outcome.first); })) {
      return;
    }
  }
  throw Rejected(where + ": its coins do not lead to exactly the places that it lists");
}

void check_all_reached(const Arcs& arcs, const char* complaint) {
  std::vector<bool> reached(arcs.size());
  reached[0] = true;
  for (std::vector<std::size_t> work{0}; !work.empty();) {
    const std::size_t place = work.back();
    work.pop_back();
    for (const std::size_t next : arcs[place]) {
      if (!reached[next]) work.push_back(next);
      reached[next] = true;
    }
  }
  const auto missed = std::find(reached.begin(), reached.end(), false);
  if (missed != reached.end()) throw Rejected(name_of_place(missed - reached.begin()) + complaint);
}

void check_bound_in_trap(const Rules& rules, const Trap& trap,
                         const std::vector<Constraints>& enabled, const BoundCounters& start) {
  using Visit = std::pair<std::size_t, BoundCounters>;
  std::set<Visit> seen{{0, start}};
  for (std::vector<Visit> work{{0, start}}; !work.empty();) {
    const auto [place, counters] = std::move(work.back());
    work.pop_back();
    for (std::size_t i = 0; i < trap[place].choices.size(); ++i) {
      const TrapState::Choice& choice = trap[place].choices[i];
      const Constraints moved = constraints_of(rules.instance.protocol(), choice.step);
      for (const std::size_t next : choice.outcomes) {
        Visit visit{next, rules.check_bound(counters, enabled[place], moved, enabled[next],
                                            name_of_choice(place, i))};
        if (seen.insert(visit).second) work.push_back(std::move(visit));
      }
    }
  }
}

}  // namespace

void Rules::check_trap(const Trap& trap, const BoundCounters& counters, bool must_be_fair) const {
  const Protocol& protocol = instance.protocol();
  std::vector<Constraints> enabled;
  Recurrence recurrence;
  Arcs forward(trap.size());
  Arcs backward(trap.size());
  for (std::size_t place = 0; place < trap.size(); ++place) {
    const auto& [configuration, choices] = trap[place];
    check_configuration(configuration, name_of_place(place));
    const std::vector<Move> moves = enabled_in(configuration);
    enabled.push_back(constraints_of(protocol, moves));
    if (choices.empty()) throw Rejected(name_of_place(place) + " has no step");
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const std::string where = name_of_choice(place, i);
      check_selection(moves, choices[i].step, where);
      check_outcomes(instance, trap, configuration, choices[i], where);
      recurrence.add(protocol, enabled.back(), choices[i].step);
      for (const std::size_t next : choices[i].outcomes) {
        forward[place].push_back(next);
        backward[next].push_back(place);
      }
    }
  }
  check_all_reached(forward, " cannot be reached from place 0");
  check_all_reached(backward, " has no way back to place 0");
  if (must_be_fair) check_fairness(recurrence, "the trap");
  if (daemon.bound > 0) check_bound_in_trap(*this, trap, enabled, counters);
}

}  // namespace settle
