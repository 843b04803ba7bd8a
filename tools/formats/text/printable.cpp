#include "tools/formats/text/printable.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <random>

namespace settle {
namespace {

namespace utf = boost::locale::utf;

// A mark that `printable` turns into the ESC [ of a terminal's colour code. It holds a number that
// is drawn at random in each run, so that no input can imitate it.
const std::string& colour_mark() {
  static const std::string mark = [] {
    std::random_device random;
    return fmt::format("\x1b{:08x}{:08x}", random(), random());
  }();
  return mark;
}

bool needs_escape(utf::code_point c) {
  const auto within = [c](utf::code_point low, utf::code_point high) {
    return low <= c && c <= high;
  };
  const bool control = (c < ' ' && c != '\n' && c != '\t') || within(0x7F, 0x9F);
  // Unicode's Bidi_Control characters, and its line and paragraph separators.
  const bool layout =
      c == 0x061C || within(0x200E, 0x200F) || within(0x2028, 0x202E) || within(0x2066, 0x2069);
  return control || layout || within(0xFFFE, 0xFFFF);
}

constexpr auto is_plain = [](char c) { return (c >= ' ' && c <= '~') || c == '\n'; };

// Gives the number of bytes that it took from the text.
std::size_t add_first_character(std::string_view text, std::string& part) {
  auto next = text.begin();
  const utf::code_point c = utf::utf_traits<char>::decode(next, text.end());
  auto length = static_cast<std::size_t>(next - text.begin());
  if (c == utf::illegal || c == utf::incomplete) {
    length = 1;
    part += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
  } else if (!needs_escape(c)) {
    part += text.substr(0, length);
  } else if (text.starts_with(colour_mark()) && text.find('m') != std::string_view::npos) {
    length = text.find('m') + 1;
    part.append("\x1b[").append(text.substr(0, length).substr(colour_mark().size()));
  } else if (!text.starts_with("\r\n")) {
    part += fmt::format("\\u{:04x}", c);
  }
  return length;
}

}  // namespace

void for_each_printable_part(std::string_view text,
                             const std::function<void(std::string_view)>& take) {
  constexpr std::size_t part_bytes = 1 << 16;
  std::string part;
  while (!text.empty()) {
    const std::string_view room = text.substr(0, part_bytes);
    auto length = static_cast<std::size_t>(std::ranges::find_if_not(room, is_plain) - room.begin());
    if (length > 0) {
      part += text.substr(0, length);
    } else {
      length = add_first_character(text, part);
    }
    text.remove_prefix(length);
    if (part.size() < part_bytes && !text.empty()) continue;
    take(part);
    part.clear();
  }
}

std::string printable(std::string_view text) {
  std::string whole;
  for_each_printable_part(text, [&](std::string_view part) { whole += part; });
  return whole;
}

std::string Style::operator()(Ink ink, std::string_view text) const {
  constexpr std::array codes{"1", "2", "1;32", "1;31", "1;33"};
  if (!colour || text.empty()) return std::string(text);
  return fmt::format("{0}{1}m{2}{0}0m", colour_mark(), codes[static_cast<std::size_t>(ink)], text);
}

std::size_t screen_width(std::string_view text) {
  std::size_t width = 0;
  bool in_code = false;
  for (const char c : printable(text)) {
    in_code = in_code || c == '\x1b';
    if (!in_code && (c & 0xC0) != 0x80) ++width;
    in_code = in_code && c != 'm';
  }
  return width;
}

}  // namespace settle
