#include "tools/settle/system/write_deadline.h"

#include <poll.h>
#include <unistd.h>

#include <thread>

namespace settle {
namespace {

constexpr std::chrono::milliseconds most_overtime{100};
constexpr int moment_in_milliseconds = 10;

}  // namespace

WriteDeadline::WriteDeadline(std::function<bool()> has_passed)
    : has_passed_(std::move(has_passed)), outer_(current_) {
  current_ = this;
}

WriteDeadline::~WriteDeadline() { current_ = outer_; }

bool WriteDeadline::was_missed() { return exists() && current_.load()->missed_; }

bool WriteDeadline::count_wait(std::chrono::steady_clock::time_point since) {
  if (!has_passed_()) return true;
  overtime_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - since).count();
  if (std::chrono::nanoseconds(overtime_) > most_overtime) missed_ = true;
  return !missed_;
}

bool WriteDeadline::wait_for_room(int descriptor) {
  WriteDeadline* const deadline = current_;
  if (deadline == nullptr) return true;
  // Later text must not follow a gap, where it would pass for the end of a whole report.
  if (descriptor == STDOUT_FILENO && deadline->standard_output_is_cut_) return false;
  pollfd wanted{.fd = descriptor, .events = POLLOUT};
  while (poll(&wanted, 1, 0) <= 0) {
    const auto began = std::chrono::steady_clock::now();
    if (!deadline->missed_) poll(&wanted, 1, moment_in_milliseconds);
    if (deadline->count_wait(began)) continue;
    if (descriptor == STDOUT_FILENO) deadline->standard_output_is_cut_ = true;
    return false;
  }
  return true;
}

bool WriteDeadline::wait_a_moment() {
  const auto began = std::chrono::steady_clock::now();
  std::this_thread::sleep_for(std::chrono::milliseconds(moment_in_milliseconds));
  return !exists() || current_.load()->count_wait(began);
}

}  // namespace settle
