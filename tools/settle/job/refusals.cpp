#include "tools/settle/job/refusals.h"

#include <gmp.h>
#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <thread>

#include "checker/runtime/refusal.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/system/files.h"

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

const Unfinished* fatal_refusal() { return pending_refusal; }

void release_spare_memory() {
  if (void* spare = spare_memory.exchange(nullptr)) munmap(spare, spare_bytes);
}

}  // namespace settle
