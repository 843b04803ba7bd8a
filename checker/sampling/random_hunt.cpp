#include "checker/sampling/random_hunt.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "checker/replay/replay.h"
#include "checker/sampling/runs/runner.h"
#include "checker/sampling/sample.h"
#include "checker/sampling/walk.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/semantics/evaluate.h"

namespace settle::sampling {
namespace {

constexpr std::uint64_t work_of_a_move = 200;
constexpr std::int64_t moves_for_each_process = 100;  // in one run
constexpr std::size_t most_values_in_a_trace = 2'000'000;

// A claim, and the conditions that make a run look like a violation of it.
struct Suspicion {
  ClaimResult* result = nullptr;
  ExprPtr bad;      // of the last state, with the `forall` prefixes as its locals
  int after = 0;    // the watched condition that says so for some values of those
  int before = -1;  // the one that must hold a step earlier, if any
  bool at_an_end = false;
  bool was_ready = false;  // `before` held in the state before this one
};

class RandomHunt {
 public:
  RandomHunt(const Instance& instance, const Request& request, const Effort& effort)
      : instance_(instance), daemon_(request.daemon), effort_(effort) {
    const std::string too_large =
        fmt::format("On more than {} nodes a hunt only plays random runs, ", Network::max_size);
    for (const int claim : request.claims)
      report_.claims.push_back(
          {.claim = claim, .explanation = too_large + "and they cannot decide this."});
    for (const int measure : request.measures) {
      MeasureResult& result = report_.measures.emplace_back();
      result.measure = measure;
      result.explanation = too_large + "whose times `settle sample` gives.";
    }
    for (ClaimResult& result : report_.claims) suspect(result);
  }

  Report run(Context& context) && {
    try {
      search(context);
    } catch (const Unfinished& stop) {
      report_.stopped = stop;
    }
    for (const Suspicion& suspicion : open_)
      suspicion.result->explanation =
          fmt::format("Nothing was found in {}.", counted(runs_, "random run"));
    return std::move(report_);
  }

 private:
  int watch(const Claim& claim, ExprPtr condition) {
    for (auto binder = claim.scope.forall.rbegin(); binder != claim.scope.forall.rend(); ++binder)
      condition = make_expr(ExprKind::exists, claim.span, {binder->set, condition});
    conditions_.push_back(std::move(condition));
    return static_cast<int>(conditions_.size()) - 1;
  }

  void suspect(ClaimResult& result) {
    const Claim& claim = instance_.protocol().claims[result.claim];
    const bool on_a_step = claim.form == Form::closed || claim.form == Form::unless;
    const auto is_nested = [&](const ExprPtr& expr) {
      return expr && has_nested_claim(instance_.protocol(), *expr);
    };
    if (claim.form == Form::every_step || claim.form == Form::witness || claim.awaits_step ||
        claim.scope.without_environment || (on_a_step && !claim.scope.forall.empty()) ||
        std::ranges::any_of(std::array{claim.p, claim.q, claim.scope.from}, is_nested)) {
      return;
    }
    const auto negated = [&](const ExprPtr& expr) {
      return expr ? make_expr(ExprKind::logical_not, claim.span, {expr}) : nullptr;
    };
    const auto all_of = [](std::vector<ExprPtr> parts) {
      std::erase(parts, nullptr);
      return join_all(ExprKind::logical_and, parts);
    };
    Suspicion suspicion{&result};
    if (on_a_step) {
      suspicion.before = watch(claim, all_of({claim.scope.from, claim.p, negated(claim.q)}));
      suspicion.bad = all_of({negated(claim.p), negated(claim.q)});
    } else if (claim.form == Form::always) {
      suspicion.bad = all_of({claim.scope.from, negated(claim.p)});
    } else {
      suspicion.at_an_end = true;
      suspicion.bad = all_of(
          {claim.scope.from, claim.form == Form::leadsto ? claim.p : nullptr, negated(claim.q)});
    }
    suspicion.after = watch(claim, suspicion.bad);
    open_.push_back(suspicion);
  }

  void search(Context& context) {
    context.begin_task("hunting", 0, 1);
    context.begin_pass("operations", effort_.work == Effort::endless ? 0 : effort_.work);
    const Sampler sampler(instance_, daemon_, conditions_);
    Runner runner(sampler);
    const std::int64_t size = instance_.network().size();
    for (std::uint64_t spent = 0;
         spent < (has_failed() ? std::min(effort_.patience, effort_.work) : effort_.work) &&
         !open_.empty();) {
      const std::uint64_t seed = seed_of_run(effort_.seed, ++runs_);
      const auto moves =
          std::min<std::uint64_t>({static_cast<std::uint64_t>(moves_for_each_process * size),
                                   Walk::max_moves, (effort_.work - spent) / work_of_a_move});
      runner.start(seed);
      for (std::size_t step = 0; true; ++step, runner.step()) {
        if (look(runner, seed, step)) context.publish(report_);
        if (open_.empty() || !runner.can_step() ||
            std::cmp_greater_equal(runner.actions_taken(), moves))
          break;
      }
      const std::uint64_t work = work_of_a_move * (size + runner.actions_taken());
      spent += work;
      context.advance(work);
    }
  }

  bool has_failed() const {
    return std::ranges::count(report_.claims, Verdict::fails, &ClaimResult::verdict) > 0;
  }

  // Says whether some claim has got its answer.
  bool look(Runner& runner, std::uint64_t seed, std::size_t step) {
    const std::size_t before = open_.size();
    for (auto next = open_.begin(); next != open_.end();) {
      const bool may_show =
          next->before >= 0 ? std::exchange(next->was_ready, runner.holds(next->before)) && step > 0
                            : !next->at_an_end || !runner.can_step();
      if (may_show && runner.holds(next->after)) {
        explain_run(*next, seed, step);
        next = open_.erase(next);
      } else {
        ++next;
      }
    }
    return open_.size() < before;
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

  // The end of the run is a counterexample by itself if it may be a start. If not, all of it is.
  void explain_run(const Suspicion& suspicion, std::uint64_t seed, std::size_t steps) const {
    ClaimResult& result = *suspicion.result;
    const Claim& claim = instance_.protocol().claims[result.claim];
    Walk walked = walk(instance_, daemon_, {.seed = seed, .steps = steps}, false);
    if (walked.stopped) throw Unfinished(*walked.stopped);
    DeltaPath& path = walked.path;
    DeltaPath end{path.last, path.last};
    if (suspicion.before >= 0) {
      end.steps = {path.steps.back()};
      for (const DeltaPath::Change& change : end.steps[0].changes)
        end.first[change.cell] = change.before;
    }
    Trace trace{end.with_all_states()};
    find_bindings(claim, *suspicion.bad, path.last, trace.bindings);
    const ExprPtr& initial = instance_.protocol().initial;
    result.explanation = fmt::format(
        "A run may break it, but settle cannot confirm that on a network of this size. To see the "
        "run, give `settle simulate` the options --seed {} --steps {}.",
        seed, steps);
    if (initial && !holds_in(instance_, daemon_, *initial, end.first)) {
      if (steps * path.first.size() > most_values_in_a_trace) return;
      if (claim.scope.from) path.steps.resize(steps - end.steps.size());
      Path& whole = claim.scope.from ? trace.approach.emplace() : trace;
      whole = path.with_all_states();
    }
    trace.focus = trace.steps.size() - end.steps.size();
    ClaimResult failure{
        .claim = result.claim, .verdict = Verdict::fails, .trace = std::move(trace)};
    try {
      confirm(instance_, daemon_, failure);
    } catch (const Rejected&) {
      result.explanation = "A run ended without the target, which it may have met on the way.";
      return;
    }
    failure.explanation = explain(instance_, daemon_, failure);
    result = std::move(failure);
  }

  const Instance& instance_;
  const Daemon& daemon_;
  const Effort& effort_;
  Report report_;
  std::vector<ExprPtr> conditions_;
  std::vector<Suspicion> open_;
  std::int64_t runs_ = 0;
};

}  // namespace
}  // namespace settle::sampling

settle::Report settle::hunt_by_random_runs(const Instance& instance, const Request& request,
                                           const Effort& effort, Context& context) {
  const Context::Scope scope(context);
  return sampling::RandomHunt(instance, request, effort).run(context);
}
