#include "checker/runtime/refusal.h"

#include <new>
#include <string_view>
#include <system_error>

namespace settle {
namespace {

const Unfinished memory_refusal(
    Unfinished::Cause::memory,
    "out of memory: the system refused more. Take a smaller network or smaller parameters");
const Unfinished thread_refusal(
    Unfinished::Cause::memory,
    "the system refused a thread, for lack of memory or by a limit on processes. Give fewer "
    "--threads");

}  // namespace

const Unfinished& refused_memory() { return memory_refusal; }
const Unfinished& refused_thread() { return thread_refusal; }

const Unfinished* refusal_in(const std::exception_ptr& thrown) {
  if (!thrown) return nullptr;
  try {
    std::rethrow_exception(thrown);
  } catch (const std::bad_alloc&) {
    return &memory_refusal;
  } catch (const std::system_error& error) {
    return error.code() == std::errc::resource_unavailable_try_again ? &thread_refusal : nullptr;
  } catch (const std::runtime_error& error) {
    // TBB has no type for it.
    return std::string_view(error.what()).starts_with("pthread_") ? &thread_refusal : nullptr;
  } catch (...) {
    return nullptr;
  }
}

}  // namespace settle
