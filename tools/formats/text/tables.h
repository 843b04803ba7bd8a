// A user's text in a CSV or LaTeX table, where it must stay text.
#pragma once

#include <string>
#include <string_view>

#include "tools/formats/text/words.h"

namespace settle {

std::string csv_text(const std::string& text);  // one cell, in quotes
std::string latex_text(std::string_view text);
std::string comment_line(const std::string& mark, std::string text);
std::string latex_comment(const std::string& text);  // one line

// The first row has the titles. The first column is aligned as given, and the others to the right.
std::string latex_tabular(const std::vector<Row>& rows, char alignment);

}  // namespace settle
