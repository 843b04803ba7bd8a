#include "tools/settle/job/watchdog.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <ctime>
#include <mutex>
#include <thread>

#include "checker/runtime/refusal.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/cli/exit_status.h"
#include "tools/settle/job/refusals.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

// A signal handler has no argument for these.
std::atomic<const StopHandler*> innermost_handler = nullptr;
std::atomic<std::time_t> first_interrupt = 0;

std::atomic<void (*)(const Error&, const Unfinished*)> error_listener = nullptr;

// Tells when the process has stayed past its limit on memory, though work that polls would have
// stopped and freed some.
class MemoryWatch {
 public:
  explicit MemoryWatch(const Context& context) : context_(context) {}

  std::optional<Unfinished> look() {
    const Context::Clock::time_point now = Context::Clock::now();
    try {
      const MemoryLimit limit(context_.memory_limit());
      poll_memory();
      if (context_.memory_left() > 0) past_since_ = never;
    } catch (const Unfinished& excess) {
      past_since_ = std::min(past_since_, now);
      if (now - past_since_ >= grace::past_the_memory_limit) return excess;
    } catch (const std::bad_alloc&) {
      return std::nullopt;  // the work is refused too, and reports that
    }
    return std::nullopt;
  }

 private:
  static constexpr Context::Clock::time_point never = Context::Clock::time_point::max();

  const Context& context_;
  Context::Clock::time_point past_since_ = never;
};

void watch(const Context& context, const std::stop_token& finished, const ReportSoFar& report,
           Context::Clock::time_point earliest, std::condition_variable_any& sleeper) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  MemoryWatch memory(context);
  const auto is_finished = [&] { return finished.stop_requested(); };
  while (!sleeper.wait_for(lock, finished, grace::between_looks, is_finished)) {
    std::optional<Unfinished> stop;
    if (const Unfinished* refusal = fatal_refusal()) stop = *refusal;
    if (!stop && Context::Clock::now() >= earliest) stop = context.stop_reason(grace::whole_run);
    if (!stop) stop = memory.look();
    if (!stop) continue;
    release_spare_memory();
    ProgressLine::hide();
    end_run(reporting_errors([&] { return report(*stop); }));
  }
}

}  // namespace

StopHandler::StopHandler(const Context& context)
    : context_(context),
      outer_(innermost_handler),
      writes_([&context] { return context.stop_reason(grace::whole_run).has_value(); }) {
  innermost_handler = this;
  first_interrupt = 0;
  struct sigaction action{};
  action.sa_handler = on_signal;  // without SA_RESTART, so that a wait for input ends too
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

StopHandler::~StopHandler() {
  innermost_handler = outer_;
  first_interrupt = 0;
}

// Programs such as `timeout` send their one signal twice in quick succession.
void StopHandler::on_signal(int signal) {
  const std::time_t now = std::time(nullptr);
  if (first_interrupt == 0) first_interrupt = now;
  const StopHandler* handler = innermost_handler;
  if (handler == nullptr || now > first_interrupt + 1) _exit(exit_interrupted);
  for (; handler != nullptr; handler = signal == SIGTERM ? handler->outer_ : nullptr)
    handler->context_.interrupt();
}

bool StopHandler::has_stopped(std::chrono::milliseconds ago) {
  const StopHandler* handler = innermost_handler;
  return handler != nullptr && handler->context_.stop_reason(ago);
}

int StopHandler::final_status(int status) {
  const StopHandler* handler = innermost_handler;
  const std::optional<Unfinished> stop =
      handler != nullptr ? handler->context_.stop_reason() : std::nullopt;
  if (!stop) return status;
  const bool is_cut = WriteDeadline::was_missed();
  if (is_cut) {
    print_note(draw(Error(std::string("some output is cut short, since it was not read in time: ") +
                          stop->what()),
                    note_style()));
  }
  if (!is_cut && stop->cause != Unfinished::Cause::interrupt) return status;
  return worse(static_cast<ExitStatus>(status), exit_status(*stop));
}

void end_run(int status) { exit_without_drafts(StopHandler::final_status(status)); }

void run_with_watchdog(const Context& context, const std::function<void()>& work,
                       const ReportSoFar& report, std::chrono::milliseconds at_least) {
  const Context::Clock::time_point earliest = Context::Clock::now() + at_least;
  std::condition_variable_any
      sleeper;  // it takes memory, which must not be refused to the watchdog
  const std::jthread watchdog([&](const std::stop_token& finished) {
    watch(context, finished, report, earliest, sleeper);
  });
  work();
}

std::optional<int> run_until_stopped(const Context& context, const std::function<void()>& work,
                                     const ReportSoFar& report,
                                     std::chrono::milliseconds at_least) {
  std::optional<Unfinished> stop;
  try {
    run_with_watchdog(context, work, report, at_least);
    return std::nullopt;
  } catch (const Unfinished& limit) {
    stop = limit;
  } catch (...) {
    const Unfinished* refusal = refusal_in(std::current_exception());
    if (refusal == nullptr) throw;
    stop = *refusal;
  }
  release_spare_memory();
  return report(*stop);
}

int reporting_errors(const std::function<int()>& work) {
  const auto complain = [](const Error& error, const Unfinished* stop) {
    print_note(draw(error, note_style()));
    if (const auto listener = error_listener.load()) listener(error, stop);
    return stop != nullptr ? exit_status(*stop) : exit_error;
  };
  try {
    return work();
  } catch (const Error& error) {
    return complain(error, nullptr);
  } catch (const Unfinished& stop) {
    return complain(Error(stop.what()), &stop);
  } catch (const std::exception& other) {
    release_spare_memory();
    if (const Unfinished* refusal = refusal_in(std::current_exception()))
      return complain(Error(refusal->what()), refusal);
    return complain(Error(std::string("internal fault: ") + other.what()), nullptr);
  }
}

void also_report_errors_to(void (*listener)(const Error& error, const Unfinished* stop)) {
  error_listener = listener;
}

}  // namespace settle
