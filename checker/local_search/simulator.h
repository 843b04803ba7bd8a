// One configuration that moves under a daemon. Only the actors that read a changed cell are
// evaluated again, so a step costs what it touches.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "checker/local_search/incremental.h"
#include "core/base/random.h"
#include "core/base/supervision.h"
#include "core/model/model.h"
#include "core/semantics/trace.h"

namespace settle::hunting {

// What all simulators of one model share.
struct SimulationModel {
  struct Reader {
    int actor = 0;
    // If it only compares the cell with constants, as in `holder == p`, then these are the
    // constants.
    std::optional<std::vector<std::int64_t>> digits;
  };

  explicit SimulationModel(const Model& compiled);

  const Instance& instance() const { return model.instance(); }

  const Model& model;
  std::vector<std::vector<Reader>> readers;  // of each cell
  std::vector<std::uint64_t> costs;          // the operations that each actor takes to evaluate
};

// One outcome of one actor in the present configuration.
struct Choice {
  int actor = 0;
  int outcome = 0;
};

using Choices = std::vector<Choice>;

// A move, remembered so that it can be tried again in a similar configuration.
struct RecordedMove {
  static constexpr int any_action = -1;

  int actor = 0;
  int action = any_action;
  std::uint64_t effect = 0;  // a hash of what it wrote
};

using RecordedStep = std::vector<RecordedMove>;
using Schedule = std::vector<RecordedStep>;

// It throws Error where a guard or a statement has no value. So it must be put only in reachable
// configurations.
class Simulator {
 public:
  // Its users stop their loops once `work()` has reached the budget.
  explicit Simulator(const SimulationModel& simulated,
                     std::uint64_t budget = std::numeric_limits<std::uint64_t>::max());

  void start(const Digits& digits, bool with_environment);
  // Takes a legal step, and says what it was.
  RecordedStep step(const Choices& choices);

  const Instance& instance() const { return simulated_.instance(); }
  const Model& model() const { return simulated_.model; }
  const Digits& digits() const { return digits_; }
  std::uint64_t fingerprint() const { return hash_ ^ counters_hash_; }  // with the bound's counters
  int actors() const { return actors_; }
  const Moves& moves(int actor) const { return moves_[actor]; }
  bool enabled(int actor) const { return !moves_[actor].outcomes.empty(); }
  const Moves::Outcome& outcome(Choice choice) const {
    return moves_[choice.actor].outcomes[choice.outcome];
  }
  std::span<const Moves::Write> writes(Choice choice) const {
    return moves_[choice.actor].writes_of(outcome(choice));
  }
  const Action& action(Choice choice) const {
    return instance().protocol().actions[outcome(choice).action];
  }
  auto constraints_of(Choice choice) const {
    return model().constraints_of(choice.actor, outcome(choice).action);
  }
  bool depends_on_coin(Choice choice) const;
  RecordedMove recorded(Choice choice) const;

  // Whether the bound lets the actor move by itself. It always lets some enabled one.
  bool may_move_alone(int actor) const { return !breaks_bound(actor, {}); }
  // Drops the later choices that the daemon forbids, and adds those that it demands.
  void make_legal(Choices& choices) const;
  // The legal step that is most like the recorded one. It may be empty.
  Choices closest_step(const RecordedStep& taken) const;
  // A uniform alternative of an enabled actor, with its coins tossed.
  Choice random_choice(int actor, Random& random) const;

  // The values of the roots, which last until the next reading. `terms` must outlive the simulator.
  std::span<const std::int64_t> read(const IncrementalTerms& terms,
                                     std::span<const std::int64_t> inputs) {
    std::uint64_t operations = 0;
    const auto values = evaluator_.run(terms, inputs, operations);
    charge(operations);
    return values;
  }

  bool holds(const IncrementalTerms& terms, const Digits& digits) {  // is the first root true
    return read(terms, digits)[0] != 0;
  }
  // The values in the present configuration, or in the one after these moves.
  std::span<const std::int64_t> read_after(const IncrementalTerms& terms,
                                           std::span<const Choice> choices = {});

  // The operations done so far: a measure of time that is the same in every run.
  std::uint64_t work() const { return work_; }
  bool is_exhausted() const { return work_ >= budget_; }
  void charge(std::uint64_t operations) {
    work_ += operations;
    Supervision::tick(operations / 4);
  }

  Step step_of(const RecordedStep& taken) const;
  // The states and steps of a schedule that was recorded from this start.
  Path path(const Digits& first, const Schedule& schedule, bool with_environment);

 private:
  void set(int cell, std::int64_t digit);
  void refresh();
  bool breaks_bound(int actor, const Choices& others) const;
  bool may_race(const Choices& choices) const;
  void count_moves(const Choices& choices);
  void set_counter(std::size_t counter, int value);

  const SimulationModel& simulated_;
  int programs_;
  int bound_;   // 0 if it has no effect
  int actors_;  // those that take part
  Digits digits_;
  std::vector<Moves> moves_;
  std::vector<int> stale_;
  std::vector<char> is_stale_;
  std::vector<int> counters_;  // c[p][q] at p * programs_ + q
  std::vector<Moves::Write> pending_;
  IncrementalEvaluator evaluator_;
  std::uint64_t hash_ = 0;
  std::uint64_t counters_hash_ = 0;
  std::uint64_t work_ = 0;
  std::uint64_t budget_;
};

}  // namespace settle::hunting
