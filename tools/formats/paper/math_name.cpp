#include "tools/formats/paper/math_name.h"

#include <fmt/core.h>

#include <cctype>

#include "tools/formats/text/latex_signs.h"

namespace settle {

std::string math_name(std::string_view name, std::string_view font) {
  std::string text;
  std::size_t letters = 0;
  bool is_simple = true;
  for (; !name.empty(); ++letters) {
    if (const std::string_view sign = take_latex_sign(name); !sign.empty()) {
      text.append(sign).append(name.empty() ? "" : " ");
      continue;
    }
    // The lexer has no other letter of more than two bytes.
    const std::string_view letter = name.substr(0, (name.front() & 0x80) != 0 ? 2 : 1);
    name.remove_prefix(letter.size());
    is_simple = is_simple && std::isalpha(static_cast<unsigned char>(letter.front())) != 0;
    text += letter.size() > 1 ? fmt::format("\\textit{{{}}}", letter)
            : letter == "_"   ? "\\_"
                              : std::string(letter);
  }
  if (letters == 1 && is_simple && font == "\\mathit") return text;
  return fmt::format("{}{{{}}}", font, text);
}

}  // namespace settle
