// The one place where errors and warnings are drawn.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "specs/report.h"
#include "tools/formats/text/printable.h"
#include "tools/formats/text/words.h"

namespace settle {

struct Place {
  std::string file;
  std::size_t line = 1;
  std::size_t column = 1;  // in characters
};

// Finds where spans begin. It goes through each text once, however many spans it is asked for.
class PlaceFinder {
 public:
  std::optional<Place> find(const Span& span);

 private:
  struct Position {
    std::size_t line = 1;
    std::size_t column = 1;
  };

  // For each text, the positions at evenly spaced offsets.
  std::map<std::shared_ptr<const Source>, std::vector<Position>> checkpoints_;
};

// "file:line:column: error: message", the source line with the span marked, and the hint.
std::string draw(const Error& error, Style style = {});
std::string draw(const Warning& warning, Style style = {});

// Of a list of warnings only the first ones are printed, and then a line that counts the others.
// Those that affect the answers then come first.
inline constexpr std::size_t most_warnings = 20;
std::string more_warnings(std::size_t count);  // empty for 0
std::string draw(std::vector<Warning> warnings, Style style = {});

// The text of a flag such as --eval is loaded as a declaration, with some words put before it.
// Messages and headings show only the part that the user typed. This is how many bytes were put
// before that, and 0 for a file.
std::size_t untyped_length(const Source& source);

// The name of the source in a message: "--eval" also for the second one, which is "--eval_2".
std::string_view typed_name(std::string_view source_name);

// A row of a heading for each, such as {"initial", "root.x == 0"}.
std::vector<Row> typed_rows(const std::vector<Source>& declarations);

}  // namespace settle
