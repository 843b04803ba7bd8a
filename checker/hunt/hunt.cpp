// Each open question has a fixed number of local searches. They work in epochs, side by side and
// unaware of each other, and what they have found is compared in a fixed order between epochs.
#include "checker/hunt/hunt.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <exception>

#include <utility>
#include "checker/hunt/findings.h"
#include "checker/hunt/shrink.h"
#include "checker/replay/confirmed.h"
#include "checker/replay/replay.h"

namespace settle::hunting {
namespace {

constexpr int searches_per_question = 16;
constexpr std::uint64_t first_epoch = 20'000;  // operations for each search
constexpr std::uint64_t longest_epoch = 10'000'000;
constexpr std::uint64_t measure_weight = 4;  // more work always helps a measure, and seldom a claim

struct Subject {
  bool is_measure = false;
  int index = 0;
  bool decides_exit = false;
  Objectives objectives;
  std::vector<LocalSearch> searches;
  std::uint64_t allowance = 0;  // of each search, so far

  std::optional<ScoredRun> shrunk;  // the first run that showed its objective, made smaller

  // A radius is hunted one distance after another, each with its one objective.
  std::vector<std::vector<Objective>> distances;
  std::size_t distances_shown = 0;
  std::optional<ScoredRun> farthest;

  const ScoredRun* best() const {
    if (shrunk) return &*shrunk;
    const ScoredRun* found = nullptr;
    for (const LocalSearch& search : searches) {
      if (search.best() && (found == nullptr || search.best()->beats(*found)))
        found = &*search.best();
    }
    return found;
  }
  bool settled() const { return best() != nullptr && best()->run.shows; }
  bool open() const { return !searches.empty() && !settled(); }
  std::uint64_t weight() const { return is_measure ? measure_weight : 1; }

  std::uint64_t runs() const {
    std::uint64_t total = 0;
    for (const LocalSearch& search : searches) total += search.runs();
    return total;
  }
};

class Hunt {
 public:
  Hunt(const Instance& instance, const Request& request, const Effort& effort, Context& context)
      : effort_(effort),
        context_(context),
        compiler_(instance),
        model_(compiler_, request.daemon),
        distances_(model_.terms()),
        starts_(model_, distances_),
        simulated_(model_) {
    for (const int claim : request.claims) add(false, claim, lower_claim(compiler_, claim));
    for (const int measure : request.measures)
      add(true, measure, lower_measure(compiler_, measure));
  }

  Report run() {
    try {
      search();
    } catch (const Unfinished& stop) {
      stopped_ = stop;
    }
    context_.publish(report(Traces::as_found));
    context_.begin_pass("confirming", 0);
    return report(Traces::confirmed);
  }

 private:
  // A run that is stopped while it confirms its traces shows them unconfirmed.
  enum class Traces { as_found, confirmed };

  Report report(Traces traces) const {
    Report report{.stopped = stopped_};
    const auto claims = static_cast<std::size_t>(std::count_if(
        subjects_.begin(), subjects_.end(), [](const Subject& s) { return !s.is_measure; }));
    report.claims.resize(claims);
    report.measures.resize(subjects_.size() - claims);
    const auto finish = [&](auto result) {
      if (!result.trace || traces == Traces::as_found) return result;
      confirm(model_.instance(), model_.daemon(), result);
      result.explanation = explain(model_.instance(), model_.daemon(), result);
      return result;
    };
    in_parallel(subjects_.size(), [&](std::size_t i) {
      const Supervision unlimited = Supervision::none();  // the deadline has usually passed by now
      if (i < claims) {
        report.claims[i] = finish(answer_claim(subjects_[i]));
      } else {
        report.measures[i - claims] = finish(answer_measure(subjects_[i]));
      }
    });
    if (traces == Traces::as_found) {
      for (ClaimResult& result : report.claims)
        mark_unconfirmed(model_.instance(), result, report.warnings);
      for (MeasureResult& result : report.measures)
        mark_unconfirmed(model_.instance(), result, report.warnings);
    }
    return report;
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

  void add(bool is_measure, int index, const Question& question) {
    Subject& subject = subjects_.emplace_back(
        Subject{is_measure, index, question.decides_exit,
                objectives_of(model_, distances_, starts_.condition(), question)});
    if (question.is_radius) {
      for (const Objective& objective : subject.objectives.list)
        subject.distances.push_back({objective});
    }
    start_searches(subject,
                   subject.distances.empty() ? subject.objectives.list : subject.distances.front());
  }

  void start_searches(Subject& subject, const std::vector<Objective>& objectives) const {
    for (int member = 0; member < searches_per_question && !objectives.empty(); ++member) {
      const std::uint64_t seed =
          mix(mix(mix(effort_.seed, subject.is_measure ? 1 : 0), subject.index), member);
      subject.searches.emplace_back(simulated_, starts_, objectives, seed);
    }
  }

  void go_farther(Subject& subject) const {
    if (subject.distances.empty()) return;
    subject.farthest = std::exchange(subject.shrunk, std::nullopt);
    subject.searches.clear();
    subject.allowance = 0;
    if (++subject.distances_shown < subject.distances.size())
      start_searches(subject, subject.distances[subject.distances_shown]);
  }

  static bool has_failed(const Subject& subject) {
    return subject.decides_exit && !subject.objectives.wants_witness && subject.settled();
  }

  void search() {
    context_.begin_task("hunting", 0, 1);
    context_.begin_pass("operations", effort_.work == Effort::endless ? 0 : effort_.work);
    std::uint64_t spent = 0;
    std::uint64_t last_find = 0;
    for (std::uint64_t epoch = first_epoch; spent < effort_.work;
         epoch = std::min(2 * epoch, longest_epoch)) {
      std::vector<Subject*> open;
      std::uint64_t weights = 0;
      for (Subject& subject : subjects_) {
        if (!subject.open()) continue;
        open.push_back(&subject);
        weights += searches_per_question * subject.weight();
      }
      if (open.empty()) return;
      const bool failed = std::any_of(subjects_.begin(), subjects_.end(),
                                      [&](const Subject& q) { return has_failed(q); });
      if (failed && !open.back()->is_measure && spent - last_find >= effort_.patience) return;

      const std::uint64_t share = std::min(epoch, (effort_.work - spent) / weights + 1);
      for (Subject* subject : open) subject->allowance += share * subject->weight();
      in_parallel(open.size() * searches_per_question, [&](std::size_t i) {
        Subject& subject = *open[i % open.size()];
        subject.searches[i / open.size()].improve(subject.allowance, context_);
        context_.advance(share * subject.weight());
      });
      spent += share * weights;
      std::erase_if(open, [](const Subject* subject) { return !subject->settled(); });
      if (!open.empty()) {
        last_find = spent;
        shrink_all(open);
        for (Subject* subject : open) go_farther(*subject);
      }
      if (const auto stop = context_.stop_reason(-time_to_report())) throw Unfinished(*stop);
    }
  }

  void shrink_all(const std::vector<Subject*>& settled) const {
    in_parallel(settled.size(), [&](std::size_t i) {
      const ScoredRun& found = *settled[i]->best();
      Simulator simulator(simulated_);
      settled[i]->shrunk =
          ScoredRun{found.objective, shrink(*found.objective, found.run, simulator)};
    });
  }

  // A rough figure for confirming the best runs so far and writing them out.
  Context::Clock::duration time_to_report() const {
    constexpr std::chrono::microseconds for_each_value{4};
    std::int64_t steps = 0;
    for (const Subject& subject : subjects_) {
      const ScoredRun* best = subject.best();
      if (best != nullptr && (subject.is_measure || best->run.shows))
        steps += std::ssize(best->run.schedule);
    }
    return for_each_value * steps * std::ssize(model_.instance().cells());
  }

  static std::string nothing_found(const Subject& subject) {
    if (!subject.objectives.obstacle.empty()) return subject.objectives.obstacle;
    if (subject.runs() == 0) return "No configuration to start from was found.";
    return fmt::format("Nothing was found in {} executions.", subject.runs());
  }

  ClaimResult answer_claim(const Subject& subject) const {
    if (!subject.settled()) return {.claim = subject.index, .explanation = nothing_found(subject)};
    Simulator simulator(simulated_);
    return claim_shown_by(subject.index, subject.objectives.wants_witness, *subject.best(),
                          simulator);
  }

  MeasureResult answer_measure(const Subject& subject) const {
    const ScoredRun* best = subject.distances.empty() ? subject.best()
                            : subject.farthest        ? &*subject.farthest
                                                      : nullptr;
    if (best == nullptr || (!best->run.shows && best->run.score <= 0)) {
      return {.measure = subject.index, .explanation = nothing_found(subject)};
    }
    Simulator simulator(simulated_);
    MeasureResult result = measure_shown_by(subject.index, *best, simulator);
    if (subject.farthest)
      result.amount = {Amount::Kind::at_least, static_cast<std::int64_t>(subject.distances_shown)};
    return result;
  }

  const Effort& effort_;
  Context& context_;
  Compiler compiler_;
  const Model model_;
  Distances distances_;
  Starts starts_;
  SimulationModel simulated_;
  std::optional<Unfinished> stopped_;
  std::deque<Subject> subjects_;  // claims first; their searches point into them
};

}  // namespace
}  // namespace settle::hunting

settle::Report settle::hunt(const Instance& instance, const Request& request, const Effort& effort,
                            Context& context) {
  std::optional<hunting::Hunt> prepared;
  try {
    const Context::Scope scope(context);
    prepared.emplace(instance, request, effort, context);
  } catch (const Unfinished& stop) {
    return unanswered(request, stop);
  }
  return prepared->run();
}
