// The order of the cells in a decision diagram.
//
// At each level, a diagram must remember what the later cells need to know of the earlier ones. So
// the processes are put in a row in which few of the earlier ones have a later neighbour.
#pragma once

#include <vector>

#include "core/model/model.h"

namespace settle::engine {

struct ProcessCells {
  Process process = no_process;  // or none, for the globals
  std::vector<int> cells;
};

// The globals come first.
std::vector<ProcessCells> order_of_cells(const Model& model);

}  // namespace settle::engine
