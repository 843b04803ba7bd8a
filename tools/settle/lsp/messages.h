// The messages of the Language Server Protocol on standard input and output: headers, and then
// JSON.
#pragma once

#include <optional>
#include <string>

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

}  // namespace settle
