// A name of the language, for LaTeX's math mode.
#pragma once

#include <string>
#include <string_view>

namespace settle {

std::string math_name(std::string_view name, std::string_view font = "\\mathit");

}  // namespace settle
