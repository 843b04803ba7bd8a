// The steps between the multisets of a population, from a table of what two states do when they
// meet. No edge says who moved: each has the mark of the first program.
#pragma once

#include <functional>
#include <map>

#include "checker/exhaustion/space/multiset_numbering.h"

namespace settle::engine {

// One choice of the daemon: the states that the two members may have afterwards, in ascending
// order, each with its probability.
using Meeting = std::map<MultisetNumbering::Pair, double>;
// Those of an initiator and a responder, of which there is at least one.
using MeetingsOf = std::function<std::vector<Meeting>(int initiator, int responder)>;

// With `uniform`, each pair of states has one meeting, and the choices of all pairs of members are
// joined into one. The numbering must outlive the graph.
Graph meeting_graph(const MultisetNumbering& numbering, const MeetingsOf& meetings_of, bool uniform,
                    MarkSet programs, MarkSet mover);

}  // namespace settle::engine
