// How the Language Server Protocol names files and places: by URI, and by line and UTF-16 code
// unit.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "tools/formats/json/field.h"

namespace settle {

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
