// A study under way. It enumerates the instances, hands them out, and adds up the results:
//
//   StudyRun run(spec, context);
//   run.prepare(protocol, find);
//   work_through(run, spec, {}, context);
//   Summary summary = run.conclude();
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "checker/job/task_runner.h"
#include "checker/study/summary.h"
#include "checker/study/work_queue.h"

namespace settle {

class StudyRun : public WorkQueue {
 public:
  // It gets each result in the order of the enumeration, from one thread at a time.
  using Listener = std::function<void(const StudyInstance&, const InstanceResult&)>;

  StudyRun(StudySpec spec, const Context& context, Listener listener = {});

  // Loads the protocol and reads the graphs. False if the context stopped that.
  bool prepare(Source protocol, FindSource find);

  std::optional<WorkItem> take() override;
  void complete(std::size_t position, InstanceResult result) override;

  // How far it has come, in one line. It takes no lock, so it never waits for the listener.
  std::string status() const;

  // To be called when all instances are complete. Throws Error if every one was skipped.
  Summary conclude();
  // For a watchdog, while other threads go on. Their instances count as unknown, and the listener
  // hears nothing more. Throws `stop` if there is nothing to say yet.
  Summary conclude_early(const Unfinished& stop);

 private:
  struct Entry {
    std::shared_ptr<const StudyInstance> instance;
    InstanceResult result;
  };

  // Why instances were left out, from this number of nodes on.
  struct Halt {
    int size = 0;
    std::string why;
    Conclusion conclusion = Conclusion::unknown;
  };

  std::optional<StudyInstance> next_instance();  // with the lock on the enumeration
  // These need the lock on the results.
  void note_enumeration();
  void halt(const std::string& why, Conclusion conclusion);
  void add(std::size_t position, InstanceResult result);
  void deliver(const Entry& entry);

  const StudySpec spec_;
  const Context& context_;
  const Listener listener_;
  std::atomic<bool> closed_ = false;  // after a failure or an early conclusion

  // The enumeration has a lock of its own, so that the summary can be had while that is busy.
  std::mutex enumeration_mutex_;
  std::optional<InstanceEnumerator> enumerator_;
  bool enumerated_ = false;
  std::size_t issued_ = 0;

  std::mutex results_mutex_;
  std::map<std::size_t, std::shared_ptr<const StudyInstance>> open_;  // handed out, by position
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

}  // namespace settle
