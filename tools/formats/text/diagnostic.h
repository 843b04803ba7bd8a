// The one place where errors and warnings are drawn.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "specs/report.h"
#include "tools/formats/text/style.h"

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

}  // namespace settle
