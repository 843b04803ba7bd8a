// What one run gives for each measure, and when it has gone on long enough for that.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checker/sampling/runs/runner.h"
#include "checker/sampling/sample.h"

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

// It is for one thread.
class Observer {
 public:
  struct Reading {
    std::int64_t value = no_value;
    bool is_final = false;  // no later step can change it
  };

  // The sampler's conditions are the expressions of the list. All three must outlive it.
  Observer(const Experiment& experiment, const Watchlist& list, const Sampler& sampler);

  void start(std::uint64_t seed);
  // Takes steps until every reading is final, or says why some is not.
  std::optional<Unreached> finish();

  const Runner& runner() const { return runner_; }
  const Reading& reading(std::size_t measure) const { return gauges_[measure].reading; }
  std::int64_t steps_taken() const { return steps_; }  // also those in which no program moves

 private:
  struct Gauge : Watchlist::Entry {
    const Measure* measure = nullptr;
    std::optional<std::int64_t> horizon;
    std::vector<char> counted_actions;  // these two say which moves count
    std::optional<Word> mover;
    bool counts_idle_meetings = false;

    // Of the run under way.
    Reading reading;
    bool has_met_target = false;
    bool has_met_given = false;
    bool is_past_end = false;
    std::int64_t last_growth = 0;  // of a count, in actions taken
  };

  void choose_counted_moves(Gauge& gauge) const;
  void find_distances();
  bool holds(int condition);
  bool look(Gauge& gauge);
  bool look_for_probability(Gauge& gauge);
  bool look_for_extreme(Gauge& gauge);
  void count_step(Gauge& gauge) const;
  template <class Test>
  bool close_if(const Test& is_final);
  bool close_for_good(std::int64_t repeats_from);
  bool close_what_cannot_change();
  bool would_change(const Gauge& gauge, const Configuration& configuration) const;

  const Experiment& experiment_;
  const Sampler& sampler_;
  const Instance& instance_;
  Runner runner_;
  std::vector<Gauge> gauges_;
  std::vector<Gauge*> open_;
  bool counts_ = false;  // some measure looks at each step
  std::int64_t steps_ = 0;
  std::vector<std::int64_t> evaluated_at_;  // by condition: the step after which it was asked last
  std::vector<char> truths_;
  std::vector<int> distances_;  // by rank, from the faulty processes
};

}  // namespace settle::sampling
