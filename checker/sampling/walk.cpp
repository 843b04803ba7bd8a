#include "checker/sampling/walk.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/replay/replay.h"
#include "checker/sampling/runs/runner.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/steps.h"

namespace settle::sampling {
namespace {

class Walker {
 public:
  Walker(const Instance& instance, const Daemon& daemon, const Scenario& scenario, bool keep_chosen)
      : instance_(instance),
        scenario_(scenario),
        keeps_chosen_(keep_chosen),
        sampler_(instance, daemon,
                 scenario.until ? std::vector{scenario.until} : std::vector<ExprPtr>(),
                 scenario.start),
        layout_(sampler_.program().layout()),
        runner_(sampler_) {}

  Walk run() && {
    runner_.start(scenario_.seed);
    DeltaPath& path = walk_.path;
    path.last = path.first = layout_.decode(instance_, runner_.machine().state);
    const ExprPtr& initial = instance_.protocol().initial;
    if (initial && !holds_in(instance_, sampler_.daemon(), *initial, path.first))
      throw Rejected("the first state is not initial");
    try {
      while (path.steps.size() < scenario_.steps && runner_.can_step() &&
             (!scenario_.moves || runner_.actions_taken() < *scenario_.moves) &&
             !(scenario_.until && runner_.holds(0))) {
        step();
      }
    } catch (const Unfinished& stop) {
      walk_.stopped = stop;
    }
    walk_.start_is_uniform = runner_.start_is_uniform();
    return std::move(walk_);
  }

 private:
  // A limit may stop a step, so the step is added to the path only at the end.
  void step() {
    if (std::cmp_greater_equal(runner_.actions_taken(), Walk::max_moves)) {
      throw Unfinished(Unfinished::Cause::size,
                       fmt::format("a trace has at most {} moves", Walk::max_moves));
    }
    runner_.step();
    DeltaPath& path = walk_.path;
    DeltaPath::Delta delta{runner_.plain_step()};
    ChosenStep chosen;
    std::size_t next = 0;
    for (const Runner::Taken& taken : runner_.taken()) {
      const Move move{layout_.index(taken.actor % layout_.size()), taken.action};
      Writes writes;
      for (; next < taken.writes_end; ++next) writes.insert(plain_write(runner_.writes()[next]));
      confirm_move(move, writes);
      if (keeps_chosen_) chosen.push_back({move, writes});
    }
    if (keeps_chosen_) walk_.chosen.push_back(std::move(chosen));
    Writes all;
    for (const Machine::Write& write : runner_.effects()) all.insert(plain_write(write));
    for (const auto& [cell, value] : all) {
      if (path.last[cell] != value)
        delta.changes.push_back({cell, std::exchange(path.last[cell], value), value});
    }
    path.steps.push_back(std::move(delta));
    if (runner_.round_is_complete()) path.round_ends.push_back(path.steps.size());
  }

  std::pair<int, Value> plain_write(const Machine::Write& write) const {
    const auto [variable, owner] = layout_.place_of(write.cell);
    const int cell = layout_.plain_cell(instance_, write.cell);
    return {cell, instance_.cells()[cell].domain.value(
                      layout_.column(variable).digit(owner, write.stored))};
  }

  void confirm_move(const Move& move, const Writes& writes) const {
    const Configuration& before = walk_.path.last;
    bool legal = false;
    in_configuration(instance_, before, [&] {
      legal =
          std::ranges::count(enabled_moves(instance_, before, actor_of(instance_.protocol(), move)),
                             move) > 0 &&
          std::ranges::any_of(alternatives(instance_, before, move),
                              [&](const WriteDistribution& each) { return each.contains(writes); });
    });
    if (legal) return;
    throw Rejected(fmt::format("step {}: {} cannot do this", walk_.path.steps.size() + 1,
                               describe(instance_, move)));
  }

  const Instance& instance_;
  const Scenario& scenario_;
  bool keeps_chosen_;
  const Sampler sampler_;
  const CellLayout& layout_;
  Runner runner_;
  Walk walk_;
};

}  // namespace
}  // namespace settle::sampling

settle::Walk settle::walk(const Instance& instance, const Daemon& daemon, const Scenario& scenario,
                          bool keep_chosen) {
  return sampling::Walker(instance, daemon, scenario, keep_chosen).run();
}
