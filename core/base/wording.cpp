#include "core/base/wording.h"

#include <fmt/format.h>

#include <array>

namespace settle {

std::string grouped(const Count& number) {
  std::string text = number.digits();
  for (auto place = std::ssize(text) - 3; place > 0; place -= 3) text.insert(place, 1, ',');
  return text;
}

std::string counted(const Count& number, std::string_view noun, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", noun);
  if (plural.empty()) return fmt::format("{} {}s", grouped(number), noun);
  return fmt::format("{} {}", grouped(number), plural);
}

std::string describe_bytes(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

}  // namespace settle
