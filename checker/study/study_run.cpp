#include "checker/study/study_run.h"

#include <fmt/core.h>

#include <exception>
#include <utility>

#include "core/base/supervision.h"
#include "core/base/wording.h"

namespace settle {
namespace {

// After a failure, such as that of the listener's output, no thread may start more work.
struct CloseOnFailure {
  std::atomic<bool>& closed;
  ~CloseOnFailure() {
    if (std::uncaught_exceptions() > 0) closed = true;
  }
};

}  // namespace

StudyRun::StudyRun(StudySpec spec, const Context& context, Listener listener)
    : spec_(std::move(spec)), context_(context), listener_(std::move(listener)) {}

bool StudyRun::prepare(Source protocol, FindSource find) {
  const std::string stage = "the sweep stopped while it listed its graphs and settings";
  try {
    // The listing gets a little more time, so that a short limit can still say what was covered.
    const Supervision supervision([&] {
      if (context_.stop_reason(grace::one_check)) context_.poll_time();
      poll_memory();
    });
    ParameterRanges ranges(spec_to_load(spec_), std::move(protocol), std::move(find));
    Summary empty(*ranges.job_template({}), spec_);
    if (const std::scoped_lock lock(results_mutex_); !closed_) summary_ = std::move(empty);
    enumerator_.emplace(spec_, std::move(ranges));
  } catch (const Unfinished& stop) {
    const std::scoped_lock lock(results_mutex_);
    if (!is_stop_request(stop) || summary_.protocol.empty())
      throw Unfinished(stop.cause, fmt::format("{}: {}", stage, stop.what()));
    halt(stop.what(), conclusion_of(stop));
  }
  return enumerator_.has_value();
}

std::optional<WorkItem> StudyRun::take() {
  const std::scoped_lock enumerating(enumeration_mutex_);
  const CloseOnFailure guard{closed_};
  std::optional<StudyInstance> next = next_instance();
  const std::scoped_lock lock(results_mutex_);
  if (!next || closed_) return std::nullopt;
  WorkItem item{issued_++, std::make_shared<const StudyInstance>(*std::move(next))};
  open_.emplace(item.position, item.instance);
  return item;
}

void StudyRun::complete(std::size_t position, InstanceResult result) {
  const std::scoped_lock lock(results_mutex_);
  const CloseOnFailure guard{closed_};
  if (!closed_) add(position, std::move(result));
}

std::string StudyRun::status() const {
  if (!enumerator_) return "stopping";
  const std::vector<NetworkPlan>& graphs = enumerator_->graphs();
  return fmt::format("graph {} of {} (n = {}): {} done, {} failed", graph_ + 1, graphs.size(),
                     graphs[graph_].size, counted(done_.load(), "instance"), failed_.load());
}

Summary StudyRun::conclude() {
  for (const std::string& graph : out_of_range_)
    summary_.skip({graph, {}, "a parameter's range is empty"});
  if (halt_) summary_.stop(halt_->size, halt_->why, halt_->conclusion);
  if (summary_.counts.total() == 0 && !halt_) {
    const NotableInstance& first = summary_.first_skipped.value();
    throw Error(first.explanation, first.span,
                "no instance of the family is left, since all were skipped");
  }
  return std::move(summary_);
}

Summary StudyRun::conclude_early(const Unfinished& stop) {
  const std::scoped_lock lock(results_mutex_);
  if (closed_.exchange(true) || summary_.protocol.empty()) throw Unfinished(stop);
  halt(stop.what(), conclusion_of(stop));
  while (!open_.empty()) add(open_.begin()->first, InstanceResult::stopped_by(stop));
  return conclude();
}

std::optional<StudyInstance> StudyRun::next_instance() {
  if (enumerated_ || closed_ || !enumerator_) return std::nullopt;
  std::optional<StudyInstance> instance;
  std::optional<Halt> obstacle;
  try {
    // Only the time is polled. The memory may be that of a running check, which polls it itself.
    const Supervision supervision([&] { context_.poll_time(); });
    std::optional<StudyInstance> next = enumerator_->next();
    if (next) context_.poll_time();
    instance = std::move(next);
  } catch (const Unfinished& limit) {
    obstacle = {.why = limit.what(), .conclusion = conclusion_of(limit)};
  } catch (const Error& error) {
    if (issued_ == 0) throw;
    obstacle = {.why = error.what(), .conclusion = Conclusion::error};
  }
  enumerated_ = !instance;
  const std::scoped_lock lock(results_mutex_);
  if (closed_) return std::nullopt;
  note_enumeration();
  if (obstacle) halt(obstacle->why, obstacle->conclusion);
  return instance;
}

// Copies what the summary says of the enumeration, which cannot be asked while it is busy.
void StudyRun::note_enumeration() {
  reached_label_ = enumerator_->current_graph().label;
  reached_size_ = enumerator_->current_graph().size;
  const std::vector<std::string>& labels = enumerator_->out_of_range();
  out_of_range_.insert(out_of_range_.end(), labels.begin() + std::ssize(out_of_range_),
                       labels.end());
  summary_.coverage = enumerator_->coverage();
  summary_.duplicates = enumerator_->duplicates();
}

void StudyRun::halt(const std::string& why, Conclusion conclusion) {
  if (halt_) return;
  const std::string place = reached_label_.empty() ? "was still listing its graphs and settings"
                                                   : "had come to " + reached_label_;
  halt_ = {reached_size_, fmt::format("{}; the sweep {}", why, place), conclusion};
}

void StudyRun::add(std::size_t position, InstanceResult result) {
  in_order_.add(position, {std::move(open_.extract(position).mapped()), std::move(result)});
}

void StudyRun::deliver(const Entry& entry) {
  summary_.add(*entry.instance, entry.result);
  graph_ = entry.instance->graph;
  done_ = summary_.counts.total();
  failed_ = summary_.counts.fails;
  if (listener_) listener_(*entry.instance, entry.result);
}

}  // namespace settle
