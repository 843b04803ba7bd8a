// Large counts as people read them.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>

namespace settle {

// Such as "262,144".
inline std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

}  // namespace settle
