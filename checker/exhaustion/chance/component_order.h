// The rows of a decision process by strongly connected components, and those by levels. A component
// leads only to lower levels, so those of one level can be solved side by side.
#pragma once

#include "checker/exhaustion/chance/decision_process.h"

namespace settle::engine {

struct ComponentOrder {
  using Row = DecisionProcess::Row;

  ComponentOrder(const DecisionProcess& process, const Context& context);

  CountedVector<Row> rows;    // those of one component ascend
  CountedVector<Row> begins;  // of each component in `rows`, and the end
  CountedVector<Row> levels;  // where each begins among the components, and the end
  CountedVector<Row> places;  // of each row, in `rows`
};

}  // namespace settle::engine
