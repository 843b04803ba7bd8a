#include "tools/settle/sweep/sweep.h"

#include <fmt/core.h>

#include <atomic>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/base/supervision.h"
#include "core/language/build.h"
#include "tools/settle/job/refusals.h"
#include "tools/settle/job/task_runner.h"
#include "tools/settle/sweep/cluster.h"
#include "tools/settle/sweep/instance_check.h"
#include "tools/settle/sweep/journal.h"
#include "tools/settle/system/files.h"
#include "tools/settle/text/diagnostic.h"

namespace settle {
namespace {

// Gives different sweeps different default journals. What is reused is decided by each result's
// key.
std::string name_of_sweep(const Options& options) {
  const Setting parameters(options.parameters.begin(), options.parameters.end());
  return joined({real_path(options.protocol), options.graphs, options.ids, options.root,
                 describe(parameters), options.daemon_kind ? name_of(*options.daemon_kind) : "",
                 options.fairness ? name_of(*options.fairness) : "",
                 std::to_string(options.bound.value_or(-1)), joined(options.initial),
                 joined(options.eval), joined(options.properties),
                 joined(options.measures) + options.faults +
                     (options.fairness_by_action.value_or(false) ? " by action" : "")},
                "\n");
}

std::unique_ptr<Journal> open_journal(const Options& options, bool attended) {
  if (options.journal == "none" || (options.journal.empty() && !attended)) return nullptr;
  if (!options.journal.empty())
    return std::make_unique<Journal>(path_in(options.folder, options.journal));
  try {
    return std::make_unique<Journal>(default_journal_path(name_of_sweep(options)));
  } catch (const Error& error) {
    print_note(
        draw(Warning{fmt::format("this sweep keeps no journal: {}", error.what())}, note_style()));
    return nullptr;
  }
}

Setting parameters_as_written(const Protocol& protocol, const Options& options) {
  Setting written;
  for (const Parameter& parameter : protocol.parameters) {
    const auto given = options.parameters.find(parameter.name);
    written.emplace_back(parameter.name, given != options.parameters.end()
                                             ? given->second
                                             : std::string(text_of(parameter.value->span)));
  }
  return written;
}

// The work queue of rank 0. It enumerates the instances, hands out those that the journal does not
// have, and adds up the results.
//
// The enumeration has a lock of its own, so that the summary can be had while that is busy.
class Coordinator : public WorkQueue {
 public:
  Coordinator(const Options& options, const SweepInputs& inputs, const Context& context)
      : options_(options), inputs_(inputs), context_(context) {}

  // Reads the protocol, the graphs and the journal.
  void prepare() {
    const std::string stage = "the sweep stopped while it listed its graphs and settings";
    try {
      // The listing gets a little more time, so that a short limit can still say what was covered.
      const Supervision supervision([&] {
        if (context_.stop_reason(grace::one_check)) context_.poll_time();
        poll_memory();
      });
      ParameterRanges ranges(options_);
      note_protocol(*ranges.job_template({}));
      enumerator_.emplace(options_, std::move(ranges));
    } catch (const Unfinished& stop) {
      const std::scoped_lock lock(results_mutex_);
      if (!is_stop_request(stop) || summary_.protocol.empty()) {
        throw Unfinished(stop.cause, fmt::format("{}: {}", stage, stop.what()));
      }
      return halt(stop.what(), exit_status(stop));
    }
    std::unique_ptr<Journal> journal = open_journal(options_, inputs_.attended);
    const std::scoped_lock lock(results_mutex_);
    journal_ = std::move(journal);
  }

  std::optional<WorkItem> take() override {
    const std::scoped_lock enumerating(enumeration_mutex_);
    const CloseOnFailure guard{closed_};
    while (std::optional<SweepInstance> instance = next_instance()) {
      const auto description = std::make_shared<Json>(instance_description(*instance, options_));
      const Json& sources = (*description)["sources"];
      if (!sources_ || *sources_ != sources) sources_ = std::make_shared<Json>(sources);
      Entry entry{*std::move(instance), sources_, journal_ ? digest(json_line(*description)) : ""};

      const std::scoped_lock lock(results_mutex_);
      const CloseOnFailure before_unlocking{closed_};
      if (closed_) break;
      const std::size_t position = issued_++;
      const std::optional<std::string> saved = journal_ ? journal_->find(entry.key) : std::nullopt;
      if (!saved) {
        open_.emplace(position, OpenEntry{std::move(entry), description});
        return WorkItem{position, description};
      }
      ++summary_.resumed;
      entry.result = std::make_shared<Json>(parse_json(*saved, journal_->path()));
      in_order_.add(position, std::move(entry));
    }
    return std::nullopt;
  }

  void complete(const WorkItem& result) override {
    const std::scoped_lock lock(results_mutex_);
    const CloseOnFailure guard{closed_};
    if (!closed_) record(result);
  }

  // It takes no lock, since a thread that prints holds the lock on the results.
  std::string status() const {
    if (!enumerator_) return "stopping";
    const std::vector<NetworkPlan>& graphs = enumerator_->graphs();
    return fmt::format("graph {} of {} (n = {}): {} done, {} failed", graph_ + 1, graphs.size(),
                       graphs[graph_].size, counted(done_, "instance"), failed_.load());
  }

  // To be called when all threads and ranks are done.
  Summary conclude() {
    for (const std::string& graph : out_of_range_) {
      summary_.skip({graph, {}, "a parameter's range is empty"});
    }
    if (halt_) summary_.stop(halt_->size, halt_->why, halt_->status);
    if (journal_ && (halt_ || summary_.first_unknown)) {
      summary_.journal = journal_->path();
    } else if (journal_ && options_.journal.empty()) {
      journal_->remove();
    }
    if (summary_.counts.total() == 0 && !halt_) {
      throw Error("the sweep has no instance to check", {},
                  "all were skipped: " + summary_.first_skipped.value().explanation);
    }
    return std::move(summary_);
  }

  // For the watchdog, while other threads go on. Their instances count as unknown, and nothing more
  // is printed or written to the journal.
  Summary conclude_early(const Unfinished& stop) {
    const std::scoped_lock lock(results_mutex_);
    if (closed_.exchange(true) || summary_.protocol.empty()) throw Unfinished(stop);
    halt(stop.what(), exit_status(stop));
    while (!open_.empty()) {
      const auto& [position, open] = *open_.begin();
      record({position, std::make_shared<Json>(stopped_result(*open.description, stop))});
    }
    return conclude();
  }

 private:
  struct Entry {
    SweepInstance instance;
    std::shared_ptr<const Json> sources;
    std::string key;
    std::shared_ptr<const Json> result;
  };

  struct OpenEntry {
    Entry entry;
    std::shared_ptr<const Json> description;
  };

  // Why instances were left out, from this number of nodes on.
  struct Halt {
    int size = 0;
    std::string why;
    ExitStatus status = exit_unknown;
  };

  // After a failed write, no thread may start more work, or append to half a line of the journal.
  struct CloseOnFailure {
    std::atomic<bool>& closed;
    ~CloseOnFailure() {
      if (std::uncaught_exceptions() > 0) closed = true;
    }
  };

  void note_protocol(const JobTemplate& job_template) {
    const std::scoped_lock lock(results_mutex_);
    if (closed_) return;
    summary_.protocol = job_template.protocol->name;
    summary_.parameters = parameters_as_written(*job_template.protocol, options_);
    summary_.daemon = job_template.request.daemon;
    summary_.grouping = options_.grouping.value_or(Grouping::size);
  }

  // The caller holds the lock on the enumeration.
  std::optional<SweepInstance> next_instance() {
    if (enumerated_ || closed_ || !enumerator_) return std::nullopt;
    std::optional<SweepInstance> instance;
    std::optional<Halt> obstacle;
    try {
      // Only the time is polled. The memory may be that of a running check, which polls it itself.
      const Supervision supervision([&] { context_.poll_time(); });
      std::optional<SweepInstance> next = enumerator_->next();
      if (next) context_.poll_time();
      instance = std::move(next);
    } catch (const Unfinished& limit) {
      obstacle = {.why = limit.what(), .status = exit_status(limit)};
    } catch (const Error& error) {
      if (issued_ == 0) throw;
      obstacle = {.why = error.what(), .status = exit_error};
    }
    enumerated_ = !instance;
    const std::scoped_lock lock(results_mutex_);
    if (closed_) return std::nullopt;
    note_enumeration();
    if (obstacle) halt(obstacle->why, obstacle->status);
    return instance;
  }

  // The members below need the lock on the results.

  // Copies what the summary says of the enumeration, which cannot be asked while it is busy.
  void note_enumeration() {
    reached_label_ = enumerator_->current_graph().label;
    reached_size_ = enumerator_->current_graph().size;
    const std::vector<std::string>& labels = enumerator_->out_of_range();
    out_of_range_.insert(out_of_range_.end(), labels.begin() + std::ssize(out_of_range_),
                         labels.end());
    summary_.coverage = enumerator_->coverage();
    summary_.duplicates = enumerator_->duplicates();
  }

  void halt(const std::string& why, ExitStatus status) {
    if (halt_) return;
    const std::string place = reached_label_.empty() ? "was still listing its graphs and settings"
                                                     : "had come to " + reached_label_;
    halt_ = {reached_size_, fmt::format("{}; the sweep {}", why, place), status};
  }

  void record(const WorkItem& result) {
    Entry entry = std::move(open_.extract(result.position).mapped().entry);
    entry.result = result.json;
    if (journal_ && is_final(*result.json) && !result.json->contains("skipped")) {
      std::string line = json_line(*result.json);
      line.pop_back();
      journal_->add(entry.key, line);
    }
    in_order_.add(result.position, std::move(entry));
  }

  void deliver(const Entry& entry) {
    summary_.add(entry.instance, Field(*entry.result, "result"));
    graph_ = entry.instance.graph;
    done_ = summary_.counts.total();
    failed_ = summary_.counts.fails;
    if (!inputs_.on_report || entry.result->contains("skipped")) return;
    Json report = *entry.result;
    report["sources"] = *entry.sources;
    inputs_.on_report(report);
  }

  const Options& options_;
  const SweepInputs& inputs_;
  const Context& context_;
  std::atomic<bool> closed_ = false;  // after a failure or an early conclusion

  std::mutex enumeration_mutex_;
  std::optional<InstanceEnumerator> enumerator_;
  bool enumerated_ = false;
  std::size_t issued_ = 0;
  std::shared_ptr<const Json> sources_;  // the latest, which entries that wait their turn share

  std::mutex results_mutex_;
  std::unique_ptr<Journal> journal_;
  std::map<std::size_t, OpenEntry> open_;  // handed out, by position
  InOrder<Entry> in_order_{[this](const Entry& entry) { deliver(entry); }};
  Summary summary_;
  std::optional<Halt> halt_;
  std::string reached_label_;  // of the graph that the enumeration has come to
  int reached_size_ = 0;
  std::vector<std::string> out_of_range_;

  std::atomic<std::size_t> graph_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> failed_ = 0;
};

}  // namespace

Summary sweep(const Options& options, const SweepInputs& inputs, const Context& context) {
  const MemoryLimit limit(context.memory_limit());
  Coordinator coordinator(options, inputs, context);
  const auto work = [&] {
    coordinator.prepare();
    std::optional<ProgressLine> progress;
    if (inputs.attended) progress.emplace([&] { return coordinator.status(); });
    if (inputs.link != nullptr) {
      work_and_serve(*inputs.link, coordinator, options, context);
    } else {
      work_through(coordinator, options, context);
    }
  };
  try {
    if (inputs.on_overrun) {
      run_with_watchdog(context, work, [&](const Unfinished& stop) {
        return inputs.on_overrun(coordinator.conclude_early(stop));
      });
    } else {
      work();
    }
  } catch (...) {
    const Unfinished* refusal = refusal_in(std::current_exception());
    if (refusal == nullptr) throw;
    release_spare_memory();
    return coordinator.conclude_early(*refusal);
  }
  return coordinator.conclude();
}

}  // namespace settle
