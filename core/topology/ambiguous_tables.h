// Tables that would pass for an edge list, but may describe another graph or mean something else.
// A header with the titles `source` and `target` always settles the question.
#pragma once

#include <memory>
#include <vector>

#include "core/topology/table.h"

namespace settle {

// Throws Error for an adjacency matrix, with or without titles for its rows and its columns.
void refuse_matrix(const std::vector<TextRow>& rows);

// For rows without a header. Throws Error, with the cause and the remedy, if they have a second
// plausible reading.
void check_for_other_readings(const std::shared_ptr<const Source>& source,
                              const std::vector<TextRow>& rows);

}  // namespace settle
