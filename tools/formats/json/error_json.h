// Errors as JSON, in the format of docs/formats.md.
#pragma once

#include <vector>

#include "core/base/error.h"
#include "tools/formats/json/json.h"

namespace settle {

// A whole document, with its format.
Json errors_json(const std::vector<Error>& errors);

}  // namespace settle
