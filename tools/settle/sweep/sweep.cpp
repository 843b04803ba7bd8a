#include "tools/settle/sweep/sweep.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "checker/runtime/refusal.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/exit_status.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/sweep/cluster.h"
#include "tools/settle/sweep/command_line.h"
#include "tools/settle/sweep/journal.h"
#include "tools/settle/sweep/records.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

// Different sweeps have different ones, in the user's cache. What is reused is decided by each
// result's key.
std::string default_journal_path(Options options) {
  options.protocol = real_path(options.protocol);
  std::string name =
      joined({command_for(options, {options.graphs}), options.ids, options.root, ""}, "\n");
  if (options.samples) name += fmt::format("{} {} {}", options.runs, options.seed, options.until);
  return path_in(cache_folder(), digest(name) + ".journal");
}

std::unique_ptr<Journal> open_journal(const Options& options, bool attended) {
  if (options.journal == "none" || (options.journal.empty() && !attended)) return nullptr;
  if (!options.journal.empty())
    return std::make_unique<Journal>(path_in(options.folder, options.journal));
  try {
    return std::make_unique<Journal>(default_journal_path(options));
  } catch (const Error& error) {
    print_note(
        draw(Warning{fmt::format("this sweep keeps no journal: {}", error.what())}, note_style()));
    return nullptr;
  }
}

// Hands out only the instances that the journal does not have, and adds their results to it.
class JournaledRun : public WorkQueue {
 public:
  JournaledRun(const Options& options, const Context& context, StudyRun::Listener listener)
      : options_(options),
        context_(context),
        run_(located(options), context, std::move(listener)) {}

  // `link` is set if this is rank 0 of several. An attended sweep shows its progress, and keeps a
  // journal even if none is named.
  void work(MpiLink* link, bool attended) {
    if (run_.prepare(find_protocol(options_.protocol, options_.folder), find_imports())) {
      std::unique_ptr<Journal> journal = open_journal(options_, attended);
      const std::scoped_lock lock(mutex_);
      journal_ = std::move(journal);
    }
    std::optional<ProgressLine> progress;
    if (attended) progress.emplace([&] { return run_.status(); });
    Recorder records = recorder(journal_ || options_.json);
    // To save a quick sample and to read it again would take about as long as to repeat it.
    if (options_.samples && options_.journal.empty())
      records.least_work = std::chrono::milliseconds(1);
    link != nullptr ? work_and_serve(*link, *this, options_, records, context_)
                    : work_through(*this, options_, records, context_);
  }

  std::optional<WorkItem> take() override {
    while (std::optional<WorkItem> item = closed_ ? std::nullopt : run_.take()) {
      if (!journal_) return item;
      const std::string key = journal_->was_empty() ? "" : key_of(*item->instance);
      std::unique_lock lock(mutex_);
      std::optional<std::string> saved = journal_->find(key);
      if (!saved) {
        handed_out_[item->position] = item->instance;
        return item;
      }
      lock.unlock();
      InstanceResult result = read_result(*std::move(saved), journal_->path());
      result.resumed = true;
      run_.complete(item->position, std::move(result));
    }
    return std::nullopt;
  }

  void complete(std::size_t position, InstanceResult result) override {
    if (journal_) {
      std::unique_lock lock(mutex_);
      const auto instance = std::move(handed_out_.extract(position).mapped());
      lock.unlock();
      const bool is_kept = !result.stopped && !result.skipped && !result.record.empty();
      const std::string key = is_kept ? key_of(*instance) : "";
      lock.lock();
      if (closed_) return;
      try {
        if (is_kept) journal_->add(key, result.record);
      } catch (const Error&) {
        closed_ = true;  // no thread may append to half a line
        throw;
      }
    }
    run_.complete(position, std::move(result));
  }

  // With a stop, it may be called while `work` goes on. A default journal stays only if it can
  // help.
  Summary conclude(const Unfinished* stop) {
    std::unique_lock lock(mutex_);
    closed_ = true;
    try {
      Summary summary = stop != nullptr ? run_.conclude_early(*stop) : run_.conclude();
      if (journal_ && (!summary.stopped.empty() || summary.first_unknown)) {
        summary.journal = journal_->path();
      } else {
        remove_default_journal();
      }
      return summary;
    } catch (const Error&) {
      if (stop == nullptr) remove_default_journal();  // every instance was skipped
      throw;
    }
  }

 private:
  static StudySpec located(const Options& options) {
    StudySpec spec = static_cast<const StudySpec&>(options);
    spec.graphs = locate_graph(options.graphs, options.folder);
    spec.wants_formulas = (!options.html.empty() || !options.pgfplots.empty()) && !options.samples;
    return spec;
  }

  std::string key_of(const StudyInstance& instance) const {
    return digest(instance_description(instance, options_));
  }

  void remove_default_journal() {
    if (journal_ && options_.journal.empty()) journal_->remove();
  }

  const Options& options_;
  const Context& context_;
  StudyRun run_;
  std::mutex mutex_;
  std::unique_ptr<Journal> journal_;
  std::map<std::size_t, std::shared_ptr<const StudyInstance>> handed_out_;  // by position
  std::atomic<bool> closed_ = false;
};

// Memory or a thread that the system refuses ends the sweep as a limit does.
Summary summary_after(JournaledRun& run, const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    const Unfinished* refusal = refusal_in(std::current_exception());
    if (refusal == nullptr) throw;
    release_spare_memory();
    return run.conclude(refusal);
  }
  return run.conclude(nullptr);
}

}  // namespace

Summary sweep_quietly(const Options& options, const Context& context) {
  const MemoryLimit limit(context.memory_limit());
  JournaledRun run(options, context, {});
  return summary_after(run, [&] { run.work(nullptr, false); });
}

int sweep(const Options& options, const Context& context, const StudyRun::Listener& listener,
          const std::function<int(const Summary&)>& present) {
  const auto lead = [&](MpiLink* link, const Context& own) {
    const MemoryLimit limit(own.memory_limit());
    JournaledRun run(options, own,
                     [&](const StudyInstance& instance, const InstanceResult& result) {
                       if (result.skipped) return;
                       if (options.json)
                         ProgressLine::print_above(result_line(options, instance, result));
                       listener(instance, result);
                     });
    return present(summary_after(run, [&] {
      run_with_watchdog(
          own, [&] { run.work(link, true); },
          [&](const Unfinished& stop) { return present(run.conclude(&stop)); });
    }));
  };
  const std::unique_ptr<MpiLink> link = join_cluster();
  if (!link) return lead(nullptr, context);
  const Context rank(context, share_of_rank(*link, options, context));
  int status = exit_holds;
  if (link->rank > 0) {
    work_for_rank_0(*link, options, rank);
  } else {
    status = lead(link.get(), rank);
  }
  link->finish();
  return status;
}

}  // namespace settle
