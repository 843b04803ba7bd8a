// Numbers, lists and tables as a person reads them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checker/request.h"
#include "core/base/wording.h"
#include "tools/formats/text/style.h"

namespace settle {

std::string describe_seconds(double seconds);
std::string describe(const Amount& amount);  // an enclosure is rounded outwards
std::string describe(const Daemon& daemon);
const char* name_of(Certainty certainty);
const char* plural_of(Unit unit);

std::string shell_word(const std::string& word);  // quoted if a shell would change it

// Lines of at most 100 columns, each after `indent`. Line breaks in the text stay.
std::string paragraph(std::string_view text, std::string_view indent);

// Aligned columns. The last cell of a row may be of any length.
using Row = std::vector<std::string>;
std::string table(const std::vector<Row>& rows, std::string_view indent);
std::string facts_table(std::vector<Row> rows, Style style);   // each row has its name first
std::string titled_table(std::vector<Row> rows, Style style);  // after an empty line; titles first

}  // namespace settle
