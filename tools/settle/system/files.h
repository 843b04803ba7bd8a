// Writing files, and finding them. Every failure is an Error that names the file and the cause.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>

#include "core/base/input.h"

namespace settle {

// A reader that is slow, or does not read at all, must not keep a stopped run alive.
// While it lives, writes to a pipe or a terminal wait for their reader only until `has_passed` says
// so, and for a tenth of a second in all after that. What is not written by then is dropped.
class WriteDeadline {
 public:
  explicit WriteDeadline(std::function<bool()> has_passed);
  WriteDeadline(const WriteDeadline&) = delete;
  WriteDeadline& operator=(const WriteDeadline&) = delete;
  ~WriteDeadline();

  // These ask the innermost deadline. With none, a write waits for as long as it takes.
  static bool exists() { return current_ != nullptr; }
  static bool was_missed();
  // Waits until the descriptor can take PIPE_BUF bytes. False if the deadline is missed first.
  static bool wait_for_room(int descriptor);
  // Waits for a moment, as for a reader to open a named pipe. False if the deadline is missed.
  static bool wait_a_moment();

 private:
  bool count_wait(std::chrono::steady_clock::time_point since);

  static inline std::atomic<WriteDeadline*> current_ = nullptr;

  std::function<bool()> has_passed_;
  WriteDeadline* outer_;
  std::atomic<std::chrono::nanoseconds::rep> overtime_ = 0;
  std::atomic<bool> missed_ = false;
  std::atomic<bool> standard_output_is_cut_ = false;
};

// Keeps a file that is opened later from taking the place of a closed standard stream, and makes a
// write past `ulimit -f` fail in place of ending the process.
void prepare_for_output();

// This and all that follow drop what a reader has not taken by the WriteDeadline.
void write_all(int descriptor, std::string_view text, std::string_view name);
// These two print the text as `printable` gives it, so that none of it can command a terminal.
void print(std::string_view text);       // to standard output
void print_note(std::string_view text);  // to standard error, ignoring a failure

// The file gets all of the text, or stays as it was.
void replace_file(const std::string& path, std::string_view text);
// Ends the process at once. A file that another thread is replacing stays as it was.
[[noreturn]] void exit_without_drafts(int status);
// Throws if replace_file could not write there, so that a long run is not wasted.
void expect_writable(const std::string& path);

bool is_stream(const std::string& path);  // a terminal, pipe or device, which cannot be replaced
bool is_standard_output(const std::string& path);
// Also through links and other spellings, and whether or not the file exists yet.
bool is_same_file(const std::string& a, const std::string& b);

std::string folder_of(const std::string& path);
// An absolute path stays as it is.
std::string path_in(const std::string& folder, const std::string& path);
std::string real_path(const std::string& path);
std::string path_seen_from(const std::string& folder, const std::string& path);
void make_folders(const std::string& path);
std::string cache_folder();  // ~/.cache/settle or the like, which is made if need be

}  // namespace settle
