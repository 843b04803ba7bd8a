// Colour in text.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tools/formats/text/printable.h"

namespace settle {

enum class Ink { strong, faint, good, bad, doubt };

struct Style {
  bool colour = false;

  std::string operator()(Ink ink, std::string_view text) const {
    constexpr std::array codes{"1", "2", "1;32", "1;31", "1;33"};
    if (!colour || text.empty()) return std::string(text);
    return colour_code(codes[static_cast<std::size_t>(ink)]) + std::string(text) + colour_code("0");
  }
};

}  // namespace settle
