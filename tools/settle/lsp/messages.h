// The messages of the Language Server Protocol on standard input and output: headers, and then
// JSON. They name a file by its URI, and a place by its line and UTF-16 code unit.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "tools/formats/json/json.h"

namespace settle {

class MessageReader {
 public:
  // The body of the next message, or nullopt at the end of the input or after Ctrl-C. Throws Error
  // for headers that give no length, since the next message cannot be found then. What is no
  // Unicode character, such as half of a surrogate pair, is replaced by U+FFFD.
  std::optional<std::string> next();
  // Whether next() has something to read within that time, be it only the end of the input.
  bool wait(int milliseconds) const;
  bool has_more_waiting() const;

 private:
  bool read_more();

  std::string buffer_;
};

void send_message(Json message);

std::string path_of_uri(const std::string& uri);  // the URI itself, unless it names a file
std::string uri_of_path(const std::string& path);

// A position past the end of its line or of the text is taken for that end.
std::size_t offset_of(std::string_view text, const Field& position);

// Turns offsets into positions. It goes on from the last offset, so ascending ones take linear
// time.
class RangeFinder {
 public:
  explicit RangeFinder(std::string_view text) : text_(text) {}

  Json range(const Span& span);

 private:
  Json position(std::size_t offset);

  std::string_view text_;
  std::size_t at_ = 0;
  int line_ = 0;
  int character_ = 0;
};

}  // namespace settle
