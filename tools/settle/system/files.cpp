#include "tools/settle/system/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <thread>

#include "core/base/error.h"
#include "tools/formats/text/printable.h"

namespace settle {
namespace {

constexpr std::chrono::milliseconds most_overtime{100};
constexpr int moment_in_milliseconds = 10;

namespace fs = std::filesystem;

std::mutex drafts_mutex;
std::set<std::string> drafts;  // the paths of those that exist

// A new file in a folder, which is removed again unless it has been renamed. No other process has
// it open, even one with the same process id in another container.
class DraftFile {
 public:
  explicit DraftFile(const std::string& folder) : file_(create(folder)) {}
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile() {
    const std::scoped_lock lock(drafts_mutex);
    if (file_.number() >= 0) unlink(path_.c_str());
    drafts.erase(path_);
  }

  int descriptor() const { return file_.number(); }  // -1 if it could not be created
  const std::string& path() const { return path_; }

 private:
  int create(const std::string& folder) {
    std::random_device random;
    const std::scoped_lock lock(drafts_mutex);
    for (;;) {
      path_ = path_in(folder, fmt::format(".settle-{:08x}{:08x}.part", random(), random()));
      const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor >= 0) drafts.insert(path_);
      if (descriptor >= 0 || errno != EEXIST) return descriptor;
    }
  }

  std::string path_;
  Descriptor file_;
};

// False after a failure, with errno set.
bool try_to_write(int descriptor, std::string_view text) {
  struct stat status{};
  const bool may_wait = fstat(descriptor, &status) == 0 && !S_ISREG(status.st_mode);
  while (!text.empty()) {
    if (may_wait && !WriteDeadline::wait_for_room(descriptor)) break;
    const std::string_view part =
        may_wait && WriteDeadline::exists() ? text.substr(0, PIPE_BUF) : text;
    const ssize_t count = write(descriptor, part.data(), part.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

// Gives -1 if it is a named pipe that no reader opens before the deadline.
int open_stream(const std::string& path) {
  do {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0) {
      fcntl(descriptor, F_SETFL, 0);
      return descriptor;
    }
    std::error_code ignored;
    if (errno != ENXIO || !fs::is_fifo(path, ignored)) throw_file_error("write", path);
  } while (WriteDeadline::wait_a_moment());
  return -1;
}

// A file's text goes out as it is, unless it goes to a terminal.
void write_to_stream(int descriptor, std::string_view text, std::string_view name) {
  if (isatty(descriptor) == 1) return write_all(descriptor, printable(text), name);
  write_all(descriptor, text, name);
}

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

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored) || real_path(a) == real_path(b);
}

bool is_standard_output(const std::string& path) {
  std::error_code ignored;
  return fs::equivalent(path, "/dev/stdout", ignored);
}

void prepare_for_output() {
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // The new file gets the number of the closed stream. It is read-only, so a write to it fails.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

void write_all(int descriptor, std::string_view text, std::string_view name) {
  if (!try_to_write(descriptor, text)) throw_file_error("write", name);
}

void print(std::string_view text) {
  for_each_printable_part(
      text, [](std::string_view part) { write_all(STDOUT_FILENO, part, "to standard output"); });
}

void print_note(std::string_view text) { try_to_write(STDERR_FILENO, printable(text)); }

void replace_file(const std::string& path, std::string_view text) {
  // To replace the file behind standard output would lose what has been printed.
  if (is_standard_output(path)) return write_to_stream(STDOUT_FILENO, text, "to standard output");
  if (is_stream(path)) {
    const Descriptor stream(open_stream(path));
    if (stream.number() >= 0) write_to_stream(stream.number(), text, path);
    return;
  }
  const std::string target = real_path(path);
  const DraftFile draft(folder_of(target));
  if (draft.descriptor() < 0) throw_file_error("write", path);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(draft.descriptor(), old.st_mode);
  write_all(draft.descriptor(), text, path);
  if (fsync(draft.descriptor()) != 0 || rename(draft.path().c_str(), target.c_str()) != 0)
    throw_file_error("write", path);
}

void exit_without_drafts(int status) {
  const std::scoped_lock lock(drafts_mutex);
  for (const std::string& path : drafts) unlink(path.c_str());
  _exit(status);
}

void expect_writable(const std::string& path) {
  if (path.empty() || is_stream(path)) return;
  if (std::error_code ignored; fs::is_directory(path, ignored)) {
    throw Error(fmt::format("cannot write {}: it is a folder", path));
  }
  if (access(folder_of(real_path(path)).c_str(), W_OK) != 0) throw_file_error("write", path);
}

std::string folder_of(const std::string& path) { return fs::path(path).parent_path(); }

std::string path_in(const std::string& folder, const std::string& path) {
  return fs::path(folder) / path;
}

std::string real_path(const std::string& path) {
  std::error_code failure;
  fs::path real = fs::weakly_canonical(fs::current_path() / path, failure);
  // weakly_canonical does not follow a link whose target does not exist yet.
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; links < most_links && !failure && fs::is_symlink(real, ignored); ++links) {
    real = fs::weakly_canonical(real.parent_path() / fs::read_symlink(real, ignored), failure);
  }
  return failure ? path : real.string();
}

std::string path_seen_from(const std::string& folder, const std::string& path) {
  return fs::path(real_path(path)).lexically_proximate(real_path(folder));
}

void make_folders(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) throw Error(fmt::format("cannot create {}: {}", path, failure.message()));
}

std::string cache_folder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache != nullptr && *cache != '/') cache = nullptr;
  if (cache == nullptr && home == nullptr) throw Error("HOME is not set");
  std::string folder = path_in(cache != nullptr ? cache : path_in(home, ".cache"), "settle");
  make_folders(folder);
  return folder;
}

}  // namespace settle
