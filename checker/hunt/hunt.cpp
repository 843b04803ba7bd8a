// A hunt compiles the instance and its questions for the local search, as far as a share of its
// effort pays for that. The claims that are left go to random runs, which need no Model.
//
// The local searches of all open questions work in epochs, side by side and unaware of each other.
// What they have found is compared in a fixed order between epochs.
#include "checker/hunt/hunt.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <deque>
#include <exception>
#include <span>
#include <utility>

#include "checker/hunt/budget.h"
#include "checker/hunt/random_runs.h"
#include "checker/local_search/local_search.h"
#include "checker/local_search/tuning.h"
#include "checker/replay/confirmed.h"
#include "checker/replay/replay.h"
#include "checker/sampling/code/program.h"
#include "core/model/too_many_terms.h"
#include "core/semantics/elements.h"

namespace settle::hunting {
namespace {

// A claim or a measure that is compiled, with its local searches.
struct Subject {
  bool is_measure = false;
  int index = 0;             // in the protocol
  std::size_t position = 0;  // in the report
  bool decides_exit = false;
  bool wants_witness = false;
  std::size_t cases = 0;
  std::vector<Objective> objectives;  // of as many cases as the effort allowed
  std::uint64_t width = 0;            // how many searches it has
  std::vector<LocalSearch> searches;
  std::uint64_t allowance = 0;  // of each search, so far

  std::optional<ScoredRun> shrunk;  // the first run that met its objective, made smaller

  // A radius is hunted one distance after another, each with its one objective.
  bool is_radius = false;
  std::size_t distances_shown = 0;
  std::optional<ScoredRun> farthest;

  template <class Visit>
  void visit_result(Report& report, const Visit& visit) const {
    is_measure ? visit(report.measures[position]) : visit(report.claims[position]);
  }

  const ScoredRun* best() const {
    if (shrunk) return &*shrunk;
    const ScoredRun* found = nullptr;
    for (const LocalSearch& search : searches) {
      if (search.best() && (found == nullptr || search.best()->beats(*found)))
        found = &*search.best();
    }
    return found;
  }
  bool is_answered() const { return best() != nullptr && best()->run.meets_objective; }
  bool open() const { return !searches.empty() && !is_answered(); }
  std::uint64_t weight() const { return is_measure ? tuning::measure_weight : 1; }

  std::uint64_t total(std::uint64_t (LocalSearch::*count)() const) const {
    std::uint64_t sum = 0;
    for (const LocalSearch& search : searches) sum += (search.*count)();
    return sum;
  }
};

class Hunt {
 public:
  Hunt(const Instance& instance, const Request& request, const Effort& effort, Context& context)
      : instance_(instance), request_(request), effort_(effort), context_(context) {}

  Report run() {
    try {
      const Context::Scope scope(context_);
      context_.begin_task("hunting", 0, 1);
      context_.begin_pass("operations", effort_.work == Effort::endless ? 0 : effort_.work);
      play_random_runs(compile());
    } catch (const Unfinished& stop) {
      return unanswered(request_, stop);
    }
    try {
      if (!report_.stopped) search();
    } catch (const Unfinished& stop) {
      report_.stopped = stop;
    }
    finish_report();
    return std::move(report_);
  }

 private:
  std::uint64_t work_left() const { return effort_.work - std::min(effort_.work, spent_); }

  // Runs `work` unless the operations spent pass the limit first, or the terms get too many.
  bool compile_within(std::uint64_t limit, const std::function<void()>& work) {
    const auto is_over = [&] {
      context_.advance(tuning::compile_poll_work);
      return (spent_ += tuning::compile_poll_work) > limit;
    };
    try {
      return run_until(is_over, context_, work);
    } catch (const TooManyTerms&) {
      return false;
    }
  }

  // Adds a result to the report for each question, and returns the claims that are not compiled.
  std::vector<ClaimResult*> compile() {
    const std::uint64_t limit =
        std::max(effort_.work / tuning::compile_divisor, tuning::least_compile_work);
    const bool is_large = instance_.network().size() > Network::max_size;
    if (!is_large) compile_within(limit, [&] { space_.emplace(compiler_, request_.daemon); });
    const std::string why =
        is_large ? fmt::format("On more than {} nodes a hunt only plays random runs, ",
                               Network::max_size)
                 : "Compiling it for a guided search takes too much for this effort and network. "
                   "So the hunt only plays random runs, ";
    for (const int claim : request_.claims)
      report_.claims.push_back(
          {.claim = claim, .explanation = why + "and they cannot decide this."});
    for (const int measure : request_.measures)
      report_.measures.push_back(
          MeasureResult::unknown(measure, why + "whose times `settle sample` gives."));

    // Each question but the last leaves half of the rest to those after it.
    std::size_t waiting = request_.claims.size() + request_.measures.size();
    const auto next_limit = [&] { return --waiting == 0 ? limit : spent_ / 2 + limit / 2; };
    std::vector<ClaimResult*> uncompiled;
    for (std::size_t i = 0; i < request_.claims.size(); ++i) {
      if (!compile_question({false, request_.claims[i], i}, next_limit()))
        uncompiled.push_back(&report_.claims[i]);
    }
    for (std::size_t i = 0; i < request_.measures.size(); ++i)
      compile_question({true, request_.measures[i], i}, next_limit());
    return uncompiled;
  }

  // Returns false if the limit came before the question had an objective or a known obstacle.
  bool compile_question(Subject subject, std::uint64_t limit) {
    if (!space_) return false;
    const bool is_whole = compile_within(limit, [&] {
      const Question question = subject.is_measure ? lower_measure(compiler_, subject.index)
                                                   : lower_claim(compiler_, subject.index);
      if (const char* obstacle = obstacle_to(space_->model, question))
        return subject.visit_result(report_, [&](auto& result) { result.explanation = obstacle; });
      subject.is_radius = question.is_radius;
      subject.decides_exit = question.decides_exit;
      subject.wants_witness = question.wants_witness;
      subject.cases = question.cases.size();
      // A vector that grows would copy its objectives, with no look at the limit on memory.
      subject.objectives.reserve(subject.cases);
      for (const Query& query : question.cases)
        subject.objectives.push_back(space_->objective(query));
    });
    if (subject.objectives.empty()) return is_whole;
    weights_ += subject.weight();
    subjects_.push_back(std::move(subject));
    return true;
  }

  void play_random_runs(std::vector<ClaimResult*> claims) {
    std::erase_if(claims, [&](const ClaimResult* result) {
      return !can_watch_in_random_runs(instance_.protocol(), result->claim);
    });
    if (claims.empty()) return;
    Effort share = effort_;
    // An endless effort is shared as the usual one, so that the local search gets its turn.
    if (effort_.work != Effort::endless || weights_ > 0) {
      share.work = (effort_.work == Effort::endless ? Effort::usual : work_left()) /
                   (weights_ + claims.size()) * claims.size();
    }
    try {
      spent_ += hunt_by_random_runs(instance_, request_.daemon, claims, share, report_, context_);
    } catch (const sampling::Unsupported&) {
      if (instance_.network().size() > Network::max_size) throw;
    }
  }

  // A run that is stopped while it confirms its traces shows them unconfirmed.
  void finish_report() {
    for_each_result([this](const Subject& subject, auto& result) { answer(subject, result); });
    const std::size_t warnings = report_.warnings.size();
    for (const Subject& subject : subjects_) {
      subject.visit_result(
          report_, [&](auto& result) { mark_unconfirmed(instance_, result, report_.warnings); });
    }
    context_.publish(report_);
    report_.warnings.resize(warnings);
    context_.begin_pass("confirming", 0);
    for_each_result([&](const Subject& /*subject*/, auto& result) {
      if (!result.trace) return;
      confirm(instance_, request_.daemon, result);
      result.explanation = explain(instance_, request_.daemon, result);
    });
  }

  template <class Work>
  void for_each_result(const Work& work) {
    in_parallel(subjects_.size(), [&](std::size_t i) {
      const Supervision unlimited = Supervision::none();  // the deadline has usually passed by now
      subjects_[i].visit_result(report_, [&](auto& result) { work(subjects_[i], result); });
    });
  }

  // Of several exceptions, that of the first index is thrown, whichever came first in time.
  void in_parallel(std::size_t count, const std::function<void(std::size_t)>& body) const {
    std::vector<std::exception_ptr> errors(count);
    std::vector<std::exception_ptr> stops(count);
    context_.parallel_for(count, [&](std::uint64_t i, int /*worker*/) {
      try {
        body(i);
      } catch (const Error&) {
        errors[i] = std::current_exception();
      } catch (const Unfinished&) {
        stops[i] = std::current_exception();
      }
    });
    errors.insert(errors.end(), stops.begin(), stops.end());
    for (const std::exception_ptr& thrown : errors) {
      if (thrown) std::rethrow_exception(thrown);
    }
  }

  // The replayer evaluates each configuration in full, so this bounds the time of the confirmation.
  std::size_t longest_run() const {
    const std::uint64_t values = std::clamp(effort_.work / tuning::effort_per_value,
                                            tuning::least_trace_values, tuning::most_trace_values);
    return std::min(tuning::most_steps, values / (instance_.cells().size() + 1));
  }

  // Each search should be able to afford a run of the usual length, so a large network has fewer.
  std::uint64_t width_of(const Subject& subject) const {
    const std::uint64_t actors = space_->model.actors().size();
    const std::uint64_t work_of_a_run =
        std::min<std::uint64_t>(tuning::free_horizon * actors, longest_run() + 1) *
        (tuning::step_work_per_actor * actors + subject.objectives.front().state.size());
    return std::clamp<std::uint64_t>(work_left() / weights_ * subject.weight() / work_of_a_run, 1,
                                     tuning::most_searches);
  }

  void start_searches(Subject& subject) const {
    std::span<const Objective> objectives = subject.objectives;
    if (subject.is_radius) objectives = objectives.subspan(subject.distances_shown, 1);
    for (std::uint64_t member = 0; member < subject.width; ++member) {
      const std::uint64_t seed =
          mix(mix(mix(effort_.seed, subject.is_measure ? 1 : 0), subject.index), member);
      subject.searches.emplace_back(*space_, objectives, longest_run(), seed);
    }
  }

  void go_farther(Subject& subject) const {
    if (!subject.is_radius) return;
    subject.farthest = std::exchange(subject.shrunk, std::nullopt);
    subject.searches.clear();
    subject.allowance = 0;
    if (++subject.distances_shown < subject.objectives.size()) start_searches(subject);
  }

  static bool has_failed(const Subject& subject) {
    return subject.decides_exit && !subject.wants_witness && subject.is_answered();
  }

  void search() {
    // Compiling may take more than a very small effort. The search then still gets a quarter of it.
    spent_ = std::min(spent_, effort_.work - effort_.work / 4);
    for (Subject& subject : subjects_) {
      subject.width = width_of(subject);
      start_searches(subject);
    }
    std::uint64_t last_find = spent_;
    for (std::uint64_t epoch = tuning::first_epoch; work_left() > 0;
         epoch = std::min(2 * epoch, tuning::longest_epoch)) {
      std::vector<Subject*> open;
      for (Subject& subject : subjects_) {
        if (subject.open()) open.push_back(&subject);
      }
      if (open.empty()) return;
      const bool failed = std::ranges::any_of(subjects_, has_failed);
      if (failed && !open.back()->is_measure && spent_ - last_find >= effort_.patience) return;

      run_epoch(open, epoch);
      std::erase_if(open, [](const Subject* subject) { return !subject->is_answered(); });
      if (!open.empty()) {
        shrink_all(open);
        last_find = spent_;
        for (Subject* subject : open) go_farther(*subject);
      }
      if (const auto stop = context_.stop_reason(-time_to_report())) throw Unfinished(*stop);
    }
  }

  // A search may finish a run after the end of the epoch, and then does that much less in later
  // ones. But a run is cut short where it would take more than the search's share of all the work
  // left.
  void run_epoch(const std::vector<Subject*>& open, std::uint64_t epoch) {
    std::uint64_t weights = 0;
    std::uint64_t before = 0;
    for (const Subject* subject : open) {
      weights += tuning::most_searches * subject->weight();
      before += subject->total(&LocalSearch::work);
    }
    const std::uint64_t left = work_left() / weights + 1;
    const auto of_one_search = [](const Subject& subject, std::uint64_t work) {
      return work * subject.weight() * tuning::most_searches / subject.width;
    };
    for (Subject* subject : open)
      subject->allowance += of_one_search(*subject, std::min(epoch, left));
    in_parallel(open.size() * tuning::most_searches, [&](std::size_t i) {
      Subject& subject = *open[i % open.size()];
      if (i / open.size() >= subject.width) return;
      subject.searches[i / open.size()].improve(subject.allowance,
                                                of_one_search(subject, left - 1) + 1, context_);
    });
    std::uint64_t after = 0;
    for (const Subject* subject : open) after += subject->total(&LocalSearch::work);
    assert(after >= before);
    spent_ += after - before;
    context_.advance(after - before);
  }

  void shrink_all(const std::vector<Subject*>& answered) {
    const std::uint64_t budget = std::clamp(effort_.work / tuning::shrink_divisor,
                                            tuning::least_shrink_work, tuning::most_shrink_work);
    std::vector<std::uint64_t> work(answered.size());
    in_parallel(answered.size(), [&](std::size_t i) {
      const ScoredRun& found = *answered[i]->best();
      Simulator simulator(space_->simulated, budget);
      answered[i]->shrunk =
          ScoredRun{found.objective, shrink(*found.objective, found.run, simulator)};
      assert(answered[i]->is_answered());
      work[i] = std::min(simulator.work(), effort_.work / tuning::shrink_divisor);
    });
    for (const std::uint64_t each : work) spent_ += each;
  }

  // Roughly the time for confirming the best runs so far and writing them out.
  Context::Clock::duration time_to_report() const {
    std::int64_t steps = 0;
    for (const Subject& subject : subjects_) {
      const ScoredRun* best = subject.best();
      if (best != nullptr && (subject.is_measure || best->run.meets_objective))
        steps += std::ssize(best->run.schedule);
    }
    return tuning::time_per_value * steps * std::ssize(instance_.cells());
  }

  static std::string nothing_found(const Subject& subject) {
    const std::uint64_t runs = subject.total(&LocalSearch::runs);
    if (runs == 0) return "No configuration to start from was found.";
    std::string found = fmt::format("Nothing was found in {} executions.", runs);
    if (subject.objectives.size() == subject.cases) return found;
    return fmt::format("{} This effort paid for {} of its {} cases.", found,
                       subject.objectives.size(), subject.cases);
  }

  void answer(const Subject& subject, ClaimResult& result) const {
    result.explanation = nothing_found(subject);
    if (!subject.is_answered()) return;
    // A witness leaves the verdict unknown, since a hunt never says `holds`.
    result.verdict = subject.wants_witness ? Verdict::unknown : Verdict::fails;
    result.trace = subject.best()->trace(space_->simulated);
  }

  void answer(const Subject& subject, MeasureResult& result) const {
    const ScoredRun* best = subject.farthest    ? &*subject.farthest
                            : subject.is_radius ? nullptr
                                                : subject.best();
    result.explanation = nothing_found(subject);
    if (best == nullptr || (!best->run.meets_objective && best->run.score <= 0)) return;
    result.amount = {Amount::Kind::at_least, best->run.score};
    if (subject.is_radius) {
      result.amount.value = static_cast<std::int64_t>(subject.distances_shown);
    } else if (best->run.meets_objective) {
      result.amount = {Amount::Kind::unbounded};
    }
    result.trace = best->trace(space_->simulated);
  }

  const Instance& instance_;
  const Request& request_;
  const Effort& effort_;
  Context& context_;
  Compiler compiler_{instance_};
  std::optional<SearchSpace> space_;  // if the effort paid for it
  std::deque<Subject> subjects_;      // claims first; their searches point into them
  std::uint64_t weights_ = 0;         // of all subjects
  std::uint64_t spent_ = 0;
  Report report_;  // the subjects' answers are written last
};

// It takes all its questions at once, and shares its work between them.
class Hunting final : public Engine {
 public:
  Hunting(const Setting& setting, std::optional<double> short_effort)
      : Engine(setting), short_effort_(short_effort) {}

  bool takes_measures() const override { return true; }

  std::optional<Report> answer_together(const Request& taken) override {
    // A hunt keeps the deadline itself, and confirms what it has found even after that.
    const Supervision unlimited = Supervision::none();
    if (!short_effort_) return hunt(*problem_.instance, taken, effort(), context_);
    Report report;
    try {
      report = hunt(*problem_.instance, taken, effort(), context_);
    } catch (const TooManyToList& error) {
      return unanswered(taken, Unfinished(Unfinished::Cause::size, error.what()));
    }
    for (ClaimResult& result : report.claims) {
      if (result.verdict == Verdict::fails) {
        result.method = Method::hunt;
      } else {
        result = {result.claim};
      }
    }
    return report;
  }

 private:
  Effort effort() const {
    const auto work = [](double factor) {
      return static_cast<std::uint64_t>(factor * Effort::usual);
    };
    if (short_effort_) return {.work = work(*short_effort_ * tuning::effort_in_a_proof)};
    if (request_.effort) return {request_.seed, work(*request_.effort)};
    return {request_.seed, request_.until_stopped ? Effort::endless : Effort::usual,
            work(tuning::patience)};
  }

  std::optional<double> short_effort_;
};

}  // namespace
}  // namespace settle::hunting

namespace settle {

Report hunt(const Instance& instance, const Request& request, const Effort& effort,
            Context& context) {
  return hunting::Hunt(instance, request, effort, context).run();
}

Turn hunting_alone() { return {"hunting", maker_of<hunting::Hunting>(std::nullopt)}; }

Turn short_hunts(double effort) {
  return {"hunting", maker_of<hunting::Hunting>(effort), Turn::Reason::is_left_out, /*splits=*/true,
          std::min(effort, 1.0) * hunting::tuning::delay_in_a_proof};
}

}  // namespace settle
