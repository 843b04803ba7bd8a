#include "tools/settle/job/watchdog.h"

#include <gmp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <mutex>
#include <new>
#include <thread>

#include "checker/runtime/refusal.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/cli/exit_status.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

constexpr std::size_t spare_bytes = std::size_t{4} << 20;
// A watchdog ends the process long before, unless there is none or it is refused memory too.
constexpr std::chrono::seconds wait_for_a_watchdog{3};

std::atomic<void*> spare_memory = nullptr;
std::atomic<const Unfinished*> pending_refusal = nullptr;
std::atomic<bool> new_has_failed = false;
std::terminate_handler usual_terminate = nullptr;

[[noreturn]] void leave_to_the_watchdog(const Unfinished& refusal) {
  pending_refusal = &refusal;
  std::this_thread::sleep_for(wait_for_a_watchdog);
  std::fprintf(stderr, "settle: error: %s\n", refusal.what());
  exit_without_drafts(exit_unknown);
}

// The exception that a destructor lets out is not always to be had here.
[[noreturn]] void on_terminate() {
  const std::exception_ptr thrown = std::current_exception();
  if (const Unfinished* refusal = refusal_in(thrown)) leave_to_the_watchdog(*refusal);
  if (!thrown && new_has_failed) leave_to_the_watchdog(refused_memory());
  usual_terminate();
  std::abort();
}

// GMP allows its allocator neither to return null nor to throw.
void* granted(void* memory) {
  if (memory == nullptr) leave_to_the_watchdog(refused_memory());
  return memory;
}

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
    if (const Unfinished* refusal = pending_refusal) stop = *refusal;
    if (!stop && Context::Clock::now() >= earliest) stop = context.stop_reason(grace::whole_run);
    if (!stop) stop = memory.look();
    if (!stop) continue;
    release_spare_memory();
    ProgressLine::hide();
    end_run(reporting_errors([&] { return report ? report(*stop) : throw Unfinished(*stop); }));
  }
}

}  // namespace

void catch_fatal_refusals() {
  if (usual_terminate != nullptr) return;
  usual_terminate = std::set_terminate(on_terminate);
  std::set_new_handler([] {
    new_has_failed = true;
    throw std::bad_alloc();
  });
  mp_set_memory_functions([](std::size_t bytes) { return granted(std::malloc(bytes)); },
                          [](void* memory, std::size_t /*before*/, std::size_t bytes) {
                            return granted(std::realloc(memory, bytes));
                          },
                          nullptr);
  void* spare =
      mmap(nullptr, spare_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (spare != MAP_FAILED) spare_memory = spare;
}

void release_spare_memory() {
  if (void* spare = spare_memory.exchange(nullptr)) munmap(spare, spare_bytes);
}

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
