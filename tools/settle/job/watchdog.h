// How --timeout, --memory, Ctrl-C and SIGTERM take effect within a second, whatever the run is
// doing.
//
// Work that polls its context stops by itself, and the command reports as usual. Work that does not
// poll, such as a solver, a library's parser or a wait for input, is left to a watchdog.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "checker/job/overrun.h"
#include "checker/runtime/context.h"
#include "core/base/error.h"
#include "tools/settle/system/files.h"

namespace settle {

// The system may refuse memory or a thread where no exception can report it: inside GMP, in a
// destructor, or on a thread of TBB. From now on such a refusal does not abort the process. That
// thread waits, while a watchdog reports the run. This also sets some memory aside.
void catch_fatal_refusals();
// Gives back the memory that was set aside, so that a report can be written.
void release_spare_memory();

// While it lives, Ctrl-C and SIGTERM interrupt the context, and output does not wait for its reader
// once the context has stopped. Where handlers nest, Ctrl-C goes to the innermost and SIGTERM to
// all. Another signal, two seconds or more later, ends the process at once.
class StopHandler {
 public:
  explicit StopHandler(const Context& context);
  StopHandler(const StopHandler&) = delete;
  StopHandler& operator=(const StopHandler&) = delete;
  ~StopHandler();

  // Whether the innermost handler's context stopped at least so long ago. Work that can settle for
  // a rougher result asks this.
  static bool has_stopped(std::chrono::milliseconds ago);
  // The status with which the process exits, if the command gave this one. An interrupt counts
  // whenever it came, and so does output that was dropped, which this also reports.
  static int final_status(int status);

 private:
  static void on_signal(int signal);

  const Context& context_;
  const StopHandler* outer_;
  WriteDeadline writes_;
};

// Ends the process with the final status, without taking the time to free anything.
[[noreturn]] void end_run(int status);

using ReportSoFar = std::function<int(const Unfinished&)>;  // prints, and gives the exit status

// Runs `work`. A watchdog thread calls `report` and ends the process if the work outlasts the grace
// for a stop of the context or for its limit on memory, or meets a fatal refusal. Work that begins
// after a stop gets `at_least` so much time. Without a `report`, the stop is printed as an error.
//
// The work goes on meanwhile, so `report` may read only what is constant or guarded. This call then
// never returns: the caller's objects stay alive, and nothing is printed twice.
void run_with_watchdog(const Context& context, const std::function<void()>& work,
                       const ReportSoFar& report = {},
                       std::chrono::milliseconds at_least = grace::whole_run);

// The same, and `report` is also called if `work` throws because it met a limit or was refused
// memory or a thread. Gives the exit status of that report, or nullopt if `work` returned.
std::optional<int> run_until_stopped(const Context& context, const std::function<void()>& work,
                                     const ReportSoFar& report,
                                     std::chrono::milliseconds at_least = grace::whole_run);

// Gives the exit status of `work`. If that throws, it prints the error and gives its exit status.
int reporting_errors(const std::function<int()>& work);
// From now on `reporting_errors` also passes each error to this function, unless it is null. `stop`
// is the limit behind the error, if there is one.
void also_report_errors_to(void (*listener)(const Error& error, const Unfinished* stop));

}  // namespace settle
