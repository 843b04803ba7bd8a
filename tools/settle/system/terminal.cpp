#include "tools/settle/system/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "tools/settle/system/files.h"

namespace settle {
namespace {

using namespace std::chrono_literals;

std::mutex screen;
bool status_shown = false;
bool status_hidden = false;  // for the rest of the run

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// mpirun gives each rank a terminal of its own, wherever the output goes.
bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1 && environment("TERM") != "dumb" &&
         environment("OMPI_COMM_WORLD_SIZE").empty();
}

Style style_of(int descriptor) {
  return {is_terminal(descriptor) && environment("NO_COLOR").empty()};
}

void erase_status() {
  if (std::exchange(status_shown, false)) std::fputs("\r\x1b[K", stderr);
}

void show_status(const std::string& text) {
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  const std::size_t columns = window.ws_col > 0 ? window.ws_col : 80;
  std::fputs(("\r" + printable(text).substr(0, columns - 1) + "\x1b[K").c_str(), stderr);
  status_shown = true;
}

}  // namespace

Style output_style() { return style_of(STDOUT_FILENO); }
Style note_style() { return style_of(STDERR_FILENO); }

ProgressLine::ProgressLine(std::function<std::string()> status) {
  if (!is_terminal(STDERR_FILENO)) return;
  thread_ = std::jthread([status = std::move(status)](const std::stop_token& stop) {
    std::condition_variable_any sleeper;
    std::unique_lock lock(screen);
    const auto stopped = [&] { return stop.stop_requested(); };
    for (auto pause = 1000ms; !sleeper.wait_for(lock, stop, pause, stopped); pause = 250ms) {
      if (!status_hidden) show_status(status());
    }
    erase_status();
  });
}

void ProgressLine::hide() {
  const std::scoped_lock lock(screen);
  erase_status();
  status_hidden = true;
}

void ProgressLine::print_above(std::string_view text) {
  const std::scoped_lock lock(screen);
  erase_status();
  print(text);
}

}  // namespace settle
