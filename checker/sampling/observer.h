// What one run gives for each measure, and when it has gone on long enough for that.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "checker/sampling/sample.h"
#include "core/semantics/instance.h"

namespace settle::sampling {

// The expressions that the measures of an experiment watch, each of them once.
struct Watchlist {
  static constexpr int nothing = -1;
  // Those of one measure, by their places in `expressions`.
  struct Entry {
    int target = nothing;
    int given = nothing;
    int value = nothing;
    int end = nothing;  // where the measure stops looking
  };

  explicit Watchlist(const Experiment& experiment);

  std::vector<ExprPtr> expressions;
  std::vector<Entry> entries;
};

// Makes runs and reads their measures. A subclass has the run itself. It is for one thread.
class Observer {
 public:
  struct Reading {
    std::int64_t value = no_value;
    bool is_final = false;  // no later step can change it
  };

  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  virtual void start(std::uint64_t seed) = 0;
  // Takes steps until every reading is final, or says why some is not.
  virtual std::optional<Unreached> finish() = 0;
  virtual bool start_is_uniform() const = 0;
  virtual bool steps_are_uniform() const { return true; }

  const Reading& reading(std::size_t measure) const { return gauges_[measure].reading; }

 protected:
  static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

  struct Gauge : Watchlist::Entry {
    bool is_improved_by(std::int64_t found) const;  // of an extreme

    const Measure* measure = nullptr;
    std::optional<std::int64_t> horizon;
    std::vector<char> counted_actions;  // these two say which moves count
    std::optional<Process> mover;
    bool counts_idle_meetings = false;

    // Of the run under way.
    Reading reading;
    bool has_met_target = false;
    bool has_met_given = false;
    bool is_past_end = false;
    std::int64_t last_growth = 0;  // of a count, in actions taken
  };

  // The experiment must outlive it.
  Observer(const Experiment& experiment, const Watchlist& list, const Instance& instance);

  // Of the present configuration, by its place in the list.
  virtual std::int64_t value_of(int expression) = 0;
  virtual std::int64_t time(Unit unit) const = 0;

  void open_gauges();
  // Each of these says whether all readings are final now.
  template <class Test>
  bool close_if(const Test& is_final) {
    std::erase_if(open_, [&](Gauge* gauge) { return gauge->reading.is_final = is_final(*gauge); });
    return open_.empty();
  }
  bool look_at_configuration();
  // The run has nothing new to come: it has ended, or repeats what it did after so many actions.
  bool close_for_good(std::int64_t repeats_from, bool goes_on_meeting);
  bool close_at_move_limit();

  const Experiment& experiment_;
  std::vector<Gauge> gauges_;
  std::vector<Gauge*> open_;

 private:
  bool holds(int condition) { return condition != Watchlist::nothing && value_of(condition) != 0; }
  bool look(Gauge& gauge);
  bool look_for_probability(Gauge& gauge);
  bool look_for_extreme(Gauge& gauge);
  static void choose_counted_moves(const Instance& instance, Gauge& gauge);
};

inline bool is_a_count(const Measure& measure) {
  return measure.kind == MeasureKind::counted_moves || measure.kind == MeasureKind::messages;
}

}  // namespace settle::sampling
