// Colour and the progress line, which appear only on a terminal.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <thread>

#include "tools/formats/text/printable.h"

namespace settle {

Style output_style();  // for standard output; both obey NO_COLOR
Style note_style();    // for standard error

// Shows the text of `status` on standard error, from a second after it is made until it is
// destroyed.
class ProgressLine {
 public:
  explicit ProgressLine(std::function<std::string()> status);

  // Prints to standard output without running into the progress line.
  static void print_above(std::string_view text);
  // Erases the line for good, before another thread prints the final report.
  static void hide();

 private:
  std::jthread thread_;
};

}  // namespace settle
