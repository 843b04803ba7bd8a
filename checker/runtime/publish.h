// Publishing a report one answer at a time, at a cost that does not grow with the other answers.
#pragma once

#include "checker/runtime/context.h"

namespace settle {

// The values in all its configurations, and one for each of those.
std::size_t values_in(const Trace& trace);

// `result` is an element of `report`, which has been published before. Since then, only that answer
// has changed, and warnings were added or the last one was taken back.
//
// A trace of millions of values is published only as a sentence. A copy would double its memory,
// and a run that has to print the published report has no time left to write it. `result` is as it
// was when this returns.
void publish_answer(Context& context, const Report& report, ClaimResult& result);
void publish_answer(Context& context, const Report& report, MeasureResult& result);

}  // namespace settle
