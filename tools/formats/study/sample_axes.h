// What the means of a sample are plotted against.
#pragma once

#include "checker/study/summary.h"
#include "tools/formats/json/json.h"

namespace settle {

// An axis for each number in which the networks differ: n, a setting of a random graph, or a
// parameter. If there is none, it is n. An axis has its `name` and, for each of Summary::samples,
// a place with its `x` and the title of its `curve`. The networks of one curve agree in all else.
Json sample_axes(const Summary& summary);

}  // namespace settle
