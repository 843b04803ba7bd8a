#include "checker/hunt/random_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "checker/hunt/budget.h"
#include "checker/local_search/tuning.h"
#include "checker/replay/replay.h"
#include "checker/sampling/runs/runner.h"
#include "checker/sampling/sample.h"
#include "checker/sampling/simulation.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/semantics/evaluate.h"
#include "specs/query.h"

namespace settle::hunting {
namespace {

using sampling::Runner;

struct WatchedClaim {
  ClaimResult* result = nullptr;
  LocalViolation violation;  // with the claim's `from` added to its first configuration
  // The Sampler's conditions for those of the violation, each true if it is for some values of the
  // claim's `forall` prefixes.
  int last = 0;
  int before = 0;
  bool held_before = false;  // the condition `before`, in the previous configuration
};

class RandomRuns {
 public:
  RandomRuns(const Instance& instance, const Daemon& daemon, const Effort& effort, Report& report,
             Context& context)
      : instance_(instance), daemon_(daemon), effort_(effort), report_(report), context_(context) {}

  std::uint64_t run(const std::vector<ClaimResult*>& claims) && {
    for (ClaimResult* result : claims) watch(*result);
    // Polls count what the guards and conditions cost. A move has a price even if those are cheap.
    std::uint64_t polls = 0;
    const auto is_over = [&] {
      const std::uint64_t spent =
          std::max(++polls * tuning::random_poll_work, moves_ * tuning::random_move_work);
      context_.advance(spent - std::exchange(spent_, spent));
      return spent_ >= effort_.work || (has_failed_ && spent_ >= effort_.patience);
    };
    try {
      run_until(is_over, context_, [&] { search(); });
    } catch (const Unfinished& stop) {
      report_.stopped = stop;
    }
    for (const WatchedClaim& watched : open_) {
      watched.result->explanation =
          runs_ == 0 ? "The hunt ended before it had a configuration to start from."
                     : fmt::format("Nothing was found in {}.", counted(runs_, "random run"));
    }
    return spent_;
  }

 private:
  int add_condition(const Claim& claim, ExprPtr condition) {
    for (auto binder = claim.scope.forall.rbegin(); binder != claim.scope.forall.rend(); ++binder)
      condition = make_expr(ExprKind::exists, claim.span, {binder->set, condition});
    conditions_.push_back(std::move(condition));
    return static_cast<int>(conditions_.size()) - 1;
  }

  void watch(ClaimResult& result) {
    assert(can_watch_in_random_runs(instance_.protocol(), result.claim));
    const Claim& claim = instance_.protocol().claims[result.claim];
    WatchedClaim& watched = open_.emplace_back(WatchedClaim{&result, *local_violation_of(claim)});
    LocalViolation& violation = watched.violation;
    ExprPtr& first = violation.before ? violation.before : violation.last;
    if (claim.scope.from)
      first = make_expr(ExprKind::logical_and, claim.span, {claim.scope.from, first});
    if (violation.before) watched.before = add_condition(claim, violation.before);
    watched.last = add_condition(claim, violation.last);
  }

  void search() {
    if (const Faults& faults = instance_.protocol().faults; faults.kind != FaultKind::none)
      throw sampling::Unsupported("a hunt takes faults on up to 1,024 nodes", faults.span);
    const sampling::Sampler sampler(instance_, daemon_, conditions_);
    Runner runner(sampler);
    const std::int64_t moves = std::min<std::int64_t>(
        tuning::moves_per_process * instance_.network().size(), Walk::max_moves);
    while (!open_.empty()) {
      const std::uint64_t seed = seed_of_run(effort_.seed, runs_ + 1);
      runner.start(seed);
      ++runs_;
      for (std::size_t step = 0; true; ++step, runner.step()) {
        for (auto next = open_.begin(); next != open_.end();) {
          if (!looks_violated(*next, runner, step)) {
            ++next;
            continue;
          }
          const Context::Scope unmetered(context_);
          answer(*next, sampler, seed, step);
          next = open_.erase(next);
          context_.publish(report_);
        }
        moves_ += step == 0 ? instance_.network().size() : runner.taken().size();
        if (open_.empty() || !runner.can_step() || runner.actions_taken() >= moves) break;
      }
    }
  }

  static bool looks_violated(WatchedClaim& watched, Runner& runner, std::size_t step) {
    if (watched.violation.must_end && runner.can_step()) return false;
    if (watched.violation.before &&
        (!std::exchange(watched.held_before, runner.holds(watched.before)) || step == 0))
      return false;
    return runner.holds(watched.last);
  }

  bool find_bindings(const Claim& claim, const Expr& bad, const Configuration& state,
                     std::vector<Value>& frame) const {
    if (frame.size() == claim.scope.forall.size())
      return truth_of(evaluate(instance_, daemon_, bad, state, frame), bad);
    const Value set = evaluate_constant(instance_, *claim.scope.forall[frame.size()].set, frame);
    for (const Value& value : set.items()) {
      frame.push_back(value);
      if (find_bindings(claim, bad, state, frame)) return true;
      frame.pop_back();
    }
    return false;
  }

  // Plays the run with this seed again, and keeps its states from `first` to `last`.
  Path replay(const sampling::Sampler& sampler, std::uint64_t seed, std::size_t first,
              std::size_t last) const {
    Runner runner(sampler);
    runner.start(seed);
    Path path;
    for (std::size_t state = 0; true; ++state) {
      if (state >= first)
        path.states.push_back(sampler.program().layout().decode(instance_, runner.machine().state));
      if (state == last) return path;
      runner.step();
      if (state >= first) path.steps.push_back(runner.plain_step());
    }
  }

  // The end of the run is a counterexample by itself if it is initial. If not, all of it is needed.
  void answer(const WatchedClaim& watched, const sampling::Sampler& sampler, std::uint64_t seed,
              std::size_t steps) {
    ClaimResult& result = *watched.result;
    const Claim& claim = instance_.protocol().claims[result.claim];
    const std::size_t end_begins = steps - (watched.violation.before ? 1 : 0);
    Trace trace{replay(sampler, seed, end_begins, steps)};
    find_bindings(claim, *watched.violation.last, trace.states.back(), trace.bindings);
    const ExprPtr& initial = instance_.protocol().initial;
    if (initial && !holds_in(instance_, daemon_, *initial, trace.states.front())) {
      if (steps * instance_.cells().size() > tuning::most_trace_values) {
        result.explanation = fmt::format(
            "A run may break it, but settle cannot confirm that on a network of this size. To see "
            "the run, give `settle simulate` the options --seed {} --steps {}.",
            seed, steps);
        return;
      }
      if (claim.scope.from) {
        trace.approach = replay(sampler, seed, 0, end_begins);
      } else {
        static_cast<Path&>(trace) = replay(sampler, seed, 0, steps);
        trace.focus = end_begins;
      }
    }
    ClaimResult failure{
        .claim = result.claim, .verdict = Verdict::fails, .trace = std::move(trace)};
    try {
      confirm(instance_, daemon_, failure);
    } catch (const Rejected&) {
      if (!watched.violation.must_end) throw;
      result.explanation = "A run ended without the target, which it may have met on the way.";
      return;
    }
    failure.explanation = explain(instance_, daemon_, failure);
    result = std::move(failure);
    has_failed_ = true;
  }

  const Instance& instance_;
  const Daemon& daemon_;
  const Effort& effort_;
  Report& report_;
  Context& context_;
  std::vector<ExprPtr> conditions_;
  std::vector<WatchedClaim> open_;
  std::int64_t runs_ = 0;
  std::uint64_t moves_ = 0;  // in all runs. A start counts as one for each process
  std::uint64_t spent_ = 0;
  bool has_failed_ = false;
};

}  // namespace

// The two conditions of a step are watched apart, so they cannot share the values of a prefix.
bool can_watch_in_random_runs(const Protocol& protocol, int claim) {
  const Scope& scope = protocol.claims[claim].scope;
  const std::optional<LocalViolation> violation = local_violation_of(protocol.claims[claim]);
  if (!violation || scope.without_environment || (violation->before && !scope.forall.empty()))
    return false;
  return std::ranges::none_of(
      std::array{violation->before, violation->last, scope.from},
      [&](const ExprPtr& expr) { return expr && has_nested_claim(protocol, *expr); });
}

std::uint64_t hunt_by_random_runs(const Instance& instance, const Daemon& daemon,
                                  const std::vector<ClaimResult*>& claims, const Effort& effort,
                                  Report& report, Context& context) {
  return RandomRuns(instance, daemon, effort, report, context).run(claims);
}

}  // namespace settle::hunting
