// The text of a flag such as --eval is loaded as a declaration, with some words put before it.
// Messages and headings show only the part that the user typed.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "tools/formats/text/words.h"

namespace settle {

// How many bytes were put before the typed text. It is 0 for a file.
std::size_t untyped_length(const Source& source);

// The name of the source in a message: "--eval" also for the second one, which is "--eval_2".
std::string_view typed_name(std::string_view source_name);

// A row of a heading for each, such as {"initial", "root.x == 0"}.
std::vector<Row> typed_rows(const std::vector<Source>& declarations);

}  // namespace settle
