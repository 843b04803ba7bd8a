#include "checker/sampling/sample.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <mutex>

#include "checker/sampling/count_observer.h"
#include "checker/sampling/process_observer.h"
#include "checker/sampling/tuning.h"
#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/semantics/elements.h"

namespace settle::sampling {
namespace {

std::unique_ptr<Sampler> sampler_for(const Experiment& experiment, const Watchlist& list,
                                     std::uint64_t seed) {
  return std::make_unique<Sampler>(experiment.protocol, Network(experiment.network(seed)),
                                   experiment.daemon, list.expressions);
}

// It is null where the runs follow each member. They do so if the members are few, or if counts
// will not do and the meetings of all pairs can be listed.
std::unique_ptr<Population> population_on_counts(const Experiment& experiment,
                                                 const Watchlist& list) {
  if (experiment.redraws_network || !is_population(*experiment.protocol)) return nullptr;
  const NetworkPlan plan = experiment.network(experiment.seed);
  if (!is_complete(plan) || plan.size <= tuning::most_followed) return nullptr;
  const std::int64_t rules = std::ssize(experiment.protocol->actions);
  const bool can_follow = std::int64_t{plan.size} * (plan.size - 1) <= max_elements / rules;
  try {
    std::unique_ptr<Population> population = population_for(experiment, list, plan);
    return can_follow && population->table.has_errors() ? nullptr : std::move(population);
  } catch (Unsupported& obstacle) {
    if (can_follow) return nullptr;
    obstacle.hint += fmt::format(
        "{}A population of {} runs only on counts, which keep how many members have each state.",
        obstacle.hint.empty() ? "" : "\n", grouped(plan.size));
    throw;
  }
}

// What the runs have given one measure.
struct Readings {
  CountedVector<std::int64_t> values;
  CountedVector<char> are_final;
};

struct RunRecord {
  bool began = false;
  bool uniform_start = true;
  bool uniform_steps = true;
  std::optional<Unreached> unreached = Unreached::stopped;
  int links = 0;  // unless it is on counts
};

class Runs {
 public:
  Runs(const Experiment& experiment, Context& context)
      : experiment_(experiment),
        context_(context),
        list_(experiment),
        records_(experiment.runs),
        observers_(context.threads()) {
    for (std::size_t i = 0; i < experiment.measures.size(); ++i)
      readings_.push_back({CountedVector<std::int64_t>(experiment.runs, no_value),
                           CountedVector<char>(experiment.runs)});
  }

  Sample make() {
    Sample result;
    try {
      context_.begin_pass("compiling", 0);
      population_ = population_on_counts(experiment_, list_);
      if (!population_ && !experiment_.redraws_network)
        shared_ = sampler_for(experiment_, list_, experiment_.seed);
      context_.begin_pass("runs", experiment_.runs);
      const std::int64_t first =
          experiment_.max_moves ? 0 : std::min(tuning::trial_runs, experiment_.runs);
      play_all(0, first);
      result.gave_up = first > 0 && first < experiment_.runs &&
                       std::all_of(
                           records_.begin(), records_.begin() + first,
                           [](const RunRecord& r) { return r.unreached == Unreached::move_limit; });
      if (!result.gave_up) play_all(first, experiment_.runs);
    } catch (const Unfinished& stop) {
      if (error_) std::rethrow_exception(error_);
      result.stopped = stop;
    }
    summarize(result);
    return result;
  }

 private:
  // Short runs are handed out several at a time.
  void play_all(std::int64_t first, std::int64_t end) {
    const std::int64_t batch =
        std::clamp<std::int64_t>((end - first) / tuning::batches, 1, tuning::largest_batch);
    context_.parallel_for((end - first + batch - 1) / batch, [&](std::uint64_t index, int worker) {
      const std::int64_t begin = first + static_cast<std::int64_t>(index) * batch;
      if (begin > first_error_) return;
      const std::int64_t count = std::min(batch, end - begin);
      for (std::int64_t run = begin; run < begin + count; ++run) play_or_keep_error(run, worker);
      context_.advance(count);
    });
    if (error_) std::rethrow_exception(error_);
  }

  void play_or_keep_error(std::int64_t run, int worker) {
    if (run > first_error_) return;
    const LargeNetworks large;
    try {
      std::unique_ptr<Observer>& kept = observers_[worker];
      if (population_) {
        if (!kept) kept = std::make_unique<CountObserver>(experiment_, list_, *population_);
        return play(run, *kept, 0);
      }
      if (shared_) {
        if (!kept) kept = std::make_unique<ProcessObserver>(experiment_, list_, *shared_);
        return play(run, *kept, *shared_);
      }
      const auto own = sampler_for(experiment_, list_, seed_of_run(experiment_.seed, run + 1));
      ProcessObserver observer(experiment_, list_, *own);
      play(run, observer, *own);
    } catch (Error& error) {
      error.hint +=
          fmt::format("{}This was met in run {}.", error.hint.empty() ? "" : "\n", run + 1);
      const std::lock_guard lock(mutex_);
      if (run > first_error_) return;
      first_error_ = run;
      error_ = std::current_exception();
    }
  }

  void play(std::int64_t run, Observer& observer, const Sampler& sampler) {
    const Network& network = sampler.program().instance().network();
    size_ = network.size();
    play(run, observer, static_cast<int>(network.plan().links.size()));
  }

  // A probability keeps what an unfinished run has shown so far. To leave out those runs would
  // leave out only failures.
  void play(std::int64_t run, Observer& observer, int links) {
    observer.start(seed_of_run(experiment_.seed, run + 1));
    RunRecord& record = records_[run];
    record = {.began = true, .uniform_start = observer.start_is_uniform(), .links = links};
    record.unreached = observer.finish();
    record.uniform_steps = observer.steps_are_uniform();
    for (std::size_t i = 0; i < readings_.size(); ++i) {
      const auto [value, is_final] = observer.reading(i);
      if (is_final || experiment_.measures[i].kind == MeasureKind::probability)
        readings_[i].values[run] = value;
      readings_[i].are_final[run] = is_final ? 1 : 0;
    }
  }

  std::optional<Statistics> statistics(std::size_t measure, std::int64_t runs) const {
    const auto& [values, are_final] = readings_[measure];
    std::optional<Statistics> figures = statistics_of(values);
    if (!figures || experiment_.measures[measure].kind != MeasureKind::probability) return figures;
    std::int64_t failures = 0;
    for (std::size_t run = 0; run < values.size(); ++run)
      failures += values[run] == 0 ? are_final[run] : 0;
    figures->is_probability = true;
    figures->interval = interval_of_share(std::ranges::count(values, 1), failures,
                                          runs - std::ranges::count(are_final, 1));
    return figures;
  }

  void summarize(Sample& result) {
    result.size = size_;
    result.faults = experiment_.protocol->faults;
    result.max_moves = experiment_.max_moves.value_or(usual_max_moves(size_));
    for (std::int64_t run = 0; run < experiment_.runs; ++run) {
      const RunRecord& record = records_[run];
      if (!record.began) continue;
      ++result.runs;
      result.links += record.links;
      result.nonuniform_starts += record.uniform_start ? 0 : 1;
      result.nonuniform_steps += record.uniform_steps ? 0 : 1;
      if (!record.unreached) continue;
      Sample::Tally& tally = result.unreached[static_cast<std::size_t>(*record.unreached)];
      if (tally.runs++ == 0) tally.first = run + 1;
    }
    assert(result.unfinished() <= result.runs);
    if (result.runs > 0) result.links /= static_cast<double>(result.runs);
    for (std::size_t i = 0; i < readings_.size(); ++i)
      result.statistics.push_back(statistics(i, result.runs));
    if (population_) describe_counts(result);
  }

  void describe_counts(Sample& result) const {
    const std::int64_t members = population_->members;
    result.size = static_cast<int>(members);
    result.links = static_cast<double>(members * (members - 1)) / 2;
    result.is_on_counts = true;
    result.limits_only_changes = !experiment_.max_moves;
    result.max_moves = experiment_.max_moves.value_or(tuning::limit_on_counts(members));
    const auto rounds = std::ranges::find_if(experiment_.measures, needs_each_member);
    if (rounds != experiment_.measures.end())
      result.left_out = rounds - experiment_.measures.begin();
  }

  const Experiment& experiment_;
  Context& context_;
  Watchlist list_;
  CountedVector<RunRecord> records_;
  std::vector<Readings> readings_;          // by measure
  std::unique_ptr<Population> population_;  // at most one of these two is set
  std::unique_ptr<Sampler> shared_;
  std::vector<std::unique_ptr<Observer>> observers_;  // by worker
  std::atomic<int> size_ = 0;
  std::mutex mutex_;
  std::atomic<std::int64_t> first_error_ = Experiment::max_runs;
  std::exception_ptr error_;
};

}  // namespace
}  // namespace settle::sampling

namespace settle {

void expect_measure_of_a_run(const Measure& measure) {
  const Scope& scope = measure.scope;
  if (measure.kind == MeasureKind::radius) return;
  if (measure.kind == MeasureKind::lasting_radius) {
    throw Error("the radius of these faults is about who moves for ever, which no run can show",
                measure.span, "`settle check` computes it.");
  }
  if (measure.kind == MeasureKind::rounds_to_state || measure.kind == MeasureKind::rounds_to_step) {
    throw Error("this measure is a promise about all executions, and has no value in one run",
                measure.span, "`settle check` computes it. For one run, write 'rounds until Q'.");
  }
  if (!scope.forall.empty() || scope.from || scope.without_environment) {
    throw Error("this measure has a prefix, and every run starts from an initial configuration",
                measure.span,
                "Say where runs start with --initial, and where they end with --until.");
  }
}

std::int64_t usual_max_moves(std::int64_t size) { return sampling::tuning::move_limit(size); }

std::uint64_t seed_of_run(std::uint64_t seed, std::int64_t run) {
  return seed * 1'000'000'001 + run;
}

std::int64_t Sample::unfinished() const {
  std::int64_t count = 0;
  for (const Tally& tally : unreached) count += tally.runs;
  return count;
}

Sample sample(const Experiment& experiment, Context& context) {
  const Context::Scope scope(context);
  const LargeNetworks large;
  return sampling::Runs(experiment, context).make();
}

void expect_traces(const Experiment& experiment, Context& context) {
  const Context::Scope scope(context);
  const LargeNetworks large;
  if (!sampling::population_on_counts(experiment, sampling::Watchlist(experiment))) return;
  throw Error("these runs keep only how many members have each state, so they have no trace", {},
              "With rounds in --measure, the runs follow each member, and --run shows them.");
}

std::int64_t length_of_run(const Experiment& experiment, std::int64_t run, Context& context) {
  const Context::Scope scope(context);
  const LargeNetworks large;
  const std::uint64_t seed = seed_of_run(experiment.seed, run);
  const sampling::Watchlist list(experiment);
  const auto sampler = sampling::sampler_for(experiment, list, seed);
  sampling::ProcessObserver observer(experiment, list, *sampler);
  observer.start(seed);
  observer.finish();
  return observer.steps_taken();
}

}  // namespace settle
