// The syntax of Michael Himsolt's Graph Modelling Language: a list of keys, each with a number, a
// string or another list in square brackets.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace settle {

struct GmlPair {
  std::string_view key;
  std::string_view value;  // as written, with the quotes of a string; "[" for a list
  std::vector<GmlPair> list;

  bool is_list() const { return value == "["; }
  // The value on one line in UTF-8, without quotes, and with entities such as &#233; replaced.
  std::string text() const;
};

// The pairs point into the source. Throws Error, with the place.
std::vector<GmlPair> parse_gml(const std::shared_ptr<const Source>& source);

// Whether `graph [` comes first, or after the lines that name the program which wrote the text.
bool starts_like_gml(std::string_view text);

}  // namespace settle
