// The Greek letters and mathematical signs of the language, which pdfLaTeX cannot read as they are.
#pragma once

#include <string>
#include <string_view>

namespace settle {

// If the text starts with one, this removes it and gives its command for math mode. Otherwise it
// gives an empty text.
std::string_view take_latex_sign(std::string_view& text);
// The text with a command for each, which works in any mode.
std::string with_latex_signs(std::string_view text);

}  // namespace settle
