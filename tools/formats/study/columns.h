// The columns of a sweep's page, which are also the curves of its plots.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "checker/study/summary.h"

namespace settle {

struct Column {
  std::string title;                // such as "K = 2*n, l = 1"
  std::vector<std::size_t> groups;  // at most one for each size, diameter or degree
};

// A column follows a formula of -p through the rows. Where a formula has several values in one row,
// as `max_degree` may, that parameter has a column for each value instead.
std::vector<Column> columns_of(const std::vector<Group>& groups);

}  // namespace settle
