// Numbers, lists and tables as a person reads them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/request.h"
#include "core/base/wording.h"
#include "tools/formats/text/printable.h"

namespace settle {

// What `convert`, which may be a member, gives for each item. Such a list of Json is a JSON array.
template <class Items, class Convert>
auto mapped(const Items& items, const Convert& convert) {
  std::vector<std::decay_t<std::invoke_result_t<Convert, decltype(*items.begin())>>> results;
  for (const auto& item : items) results.push_back(std::invoke(convert, item));
  return results;
}

std::string signed_grouped(std::int64_t value);  // `grouped` takes no negative number
std::string describe_seconds(double seconds);
std::string describe(const Amount& amount);  // an enclosure is rounded outwards
std::string describe(const Daemon& daemon);
const char* name_of(Certainty certainty);
const char* plural_of(Unit unit);

std::string as_code(const std::string& text);          // in backquotes
std::string with_and(std::vector<std::string> items);  // "a, b and c", of at least one item

std::string shell_word(const std::string& word);  // quoted if a shell would change it

// Lines of at most `width` columns, each after `indent`. Line breaks in the text stay.
std::string paragraph(std::string_view text, std::string_view indent, std::size_t width = 100);

// Aligned columns. The last cell of a row may be of any length.
using Row = std::vector<std::string>;
std::string table(const std::vector<Row>& rows, std::string_view indent);
std::string facts_table(std::vector<Row> rows, Style style);   // each row has its name first
std::string titled_table(std::vector<Row> rows, Style style);  // after an empty line; titles first

// A user's text in a CSV or LaTeX table, where it must stay text.
std::string csv_text(const std::string& text);  // one cell, in quotes
std::string latex_text(std::string_view text);
std::string comment_line(const std::string& mark, std::string text);
std::string latex_comment(const std::string& text);  // one line

// The first row has the titles. The first column is aligned as given, and the others to the right.
std::string latex_tabular(const std::vector<Row>& rows, char alignment);

}  // namespace settle
