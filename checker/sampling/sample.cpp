#include "checker/sampling/sample.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <mutex>
#include <numeric>

#include "checker/sampling/runs/runner.h"
#include "checker/sampling/tuning.h"

namespace settle::sampling {
namespace {

// Brent's cycle detection, on a stretch of a run without random choices. It compares configurations
// only after as many moves as there are cells, so it costs little.
class LoopDetector {
 public:
  bool is_in_a_loop(const Runner& runner) {
    if (runner.actions_taken() < next_look_) return false;
    const Machine& machine = runner.machine();
    next_look_ = runner.actions_taken() + std::ssize(machine.state) + tuning::loop_check_gap;
    if (std::exchange(draws_, machine.random.draws()) != machine.random.draws()) {
      looks_ = 0;
      return false;
    }
    if (looks_ > 0 && machine.state == saved_) return true;
    if (std::has_single_bit(++looks_)) saved_ = machine.state;
    return false;
  }

 private:
  std::int64_t next_look_ = 0;
  std::uint64_t draws_ = ~std::uint64_t{0};
  std::uint64_t looks_ = 0;  // since the last random choice
  CountedVector<Word> saved_;
};

struct CompiledNetwork {
  CompiledNetwork(const Experiment& experiment, const std::vector<ExprPtr>& targets,
                  std::uint64_t seed)
      : instance(Instance::without_cells(experiment.protocol, Network(experiment.network(seed)),
                                         experiment.daemon)),
        sampler(instance, experiment.daemon, targets) {}

  Instance instance;
  Sampler sampler;
};

struct RunRecord {
  bool began = false;
  bool uniform_start = true;
  bool uniform_steps = true;
  std::optional<Unreached> unreached = Unreached::stopped;
  int links = 0;
};

class Runs {
 public:
  Runs(const Experiment& experiment, Context& context)
      : experiment_(experiment),
        context_(context),
        records_(experiment.runs),
        runners_(context.threads()) {
    for (const TimeToTarget& time : experiment.times) {
      times_.emplace_back(experiment.runs, std::int64_t{-1});
      target_of_.push_back(
          static_cast<int>(std::ranges::find(targets_, time.target) - targets_.begin()));
      if (target_of_.back() == std::ssize(targets_)) targets_.push_back(time.target);
    }
  }

  Sample make() {
    Sample result;
    try {
      context_.begin_pass("compiling", 0);
      if (!experiment_.redraws_network) shared_.emplace(experiment_, targets_, experiment_.seed);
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
      if (shared_) {
        if (!runners_[worker]) runners_[worker] = std::make_unique<Runner>(shared_->sampler);
        return play(run, shared_->instance.network(), *runners_[worker]);
      }
      const CompiledNetwork own(experiment_, targets_, seed_of_run(experiment_.seed, run + 1));
      Runner runner(own.sampler);
      play(run, own.instance.network(), runner);
    } catch (Error& error) {
      error.hint +=
          fmt::format("{}This was met in run {}.", error.hint.empty() ? "" : "\n", run + 1);
      const std::lock_guard lock(mutex_);
      if (run > first_error_) return;
      first_error_ = run;
      error_ = std::current_exception();
    }
  }

  std::int64_t max_moves(int size) const {
    return experiment_.max_moves.value_or(usual_max_moves(size));
  }

  void play(std::int64_t run, const Network& network, Runner& runner) {
    size_ = network.size();
    runner.start(seed_of_run(experiment_.seed, run + 1));
    RunRecord& record = records_[run];
    record = {.began = true,
              .uniform_start = runner.start_is_uniform(),
              .links = static_cast<int>(network.plan().links.size())};
    record.unreached = go_to_targets(run, runner, max_moves(network.size()));
    record.uniform_steps = runner.steps_are_uniform();
  }

  std::optional<Unreached> go_to_targets(std::int64_t run, Runner& runner, std::int64_t limit) {
    std::vector<int> open(targets_.size());
    std::iota(open.begin(), open.end(), 0);
    const auto is_reached = [&](int target) {
      if (!runner.holds(target)) return false;
      for (std::size_t i = 0; i < times_.size(); ++i) {
        if (target_of_[i] == target) times_[i][run] = runner.time(experiment_.times[i].unit);
      }
      return true;
    };
    for (LoopDetector detector;; runner.step()) {
      std::erase_if(open, is_reached);
      if (open.empty()) return std::nullopt;
      if (!runner.can_step() || runner.is_silent()) return Unreached::deadlock;
      if (detector.is_in_a_loop(runner)) return Unreached::loop;
      if (runner.actions_taken() >= limit) return Unreached::move_limit;
    }
  }

  void summarize(Sample& result) {
    result.size = size_;
    result.max_moves = max_moves(size_);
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
      for (CountedVector<std::int64_t>& times : times_) times[run] = -1;
    }
    assert(result.unfinished() <= result.runs);
    if (result.runs > 0) result.links /= static_cast<double>(result.runs);
    for (const CountedVector<std::int64_t>& times : times_)
      result.statistics.push_back(statistics_of(times));
  }

  const Experiment& experiment_;
  Context& context_;
  std::vector<ExprPtr> targets_;  // without repeats
  std::vector<int> target_of_;    // for each time, its place in `targets_`
  CountedVector<RunRecord> records_;
  std::vector<CountedVector<std::int64_t>> times_;  // by time, and then by run
  std::optional<CompiledNetwork> shared_;
  std::vector<std::unique_ptr<Runner>> runners_;  // by worker
  std::atomic<int> size_ = 0;
  std::mutex mutex_;
  std::atomic<std::int64_t> first_error_ = Experiment::max_runs;
  std::exception_ptr error_;
};

}  // namespace
}  // namespace settle::sampling

namespace settle {

TimeToTarget time_to_target(const Measure& measure) {
  const Scope& scope = measure.scope;
  if (measure.kind != MeasureKind::worst_case && measure.kind != MeasureKind::expected) {
    throw Error("this measure is not a plain time until a condition", measure.span,
                "`settle check` computes it.");
  }
  if (!scope.forall.empty() || scope.from || scope.without_environment) {
    throw Error("this measure has a prefix, and every run starts from an initial configuration",
                measure.span,
                "Say where runs start with --initial, and where they end with --until.");
  }
  return {measure.name, measure.unit, measure.target};
}

std::int64_t usual_max_moves(std::int64_t size) {
  namespace tuning = sampling::tuning;
  return std::min(tuning::least_move_limit + tuning::moves_per_pair * size * size,
                  tuning::most_move_limit);
}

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

}  // namespace settle
