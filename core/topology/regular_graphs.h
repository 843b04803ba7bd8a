// Uniformly random regular graphs.
//
// Each node gets `degree` ends of links, and the ends are paired at random. Every simple graph
// comes from equally many pairings, so starting again at the first loop or double link is exactly
// uniform (Bollobás's pairing model). That takes about exp((degree^2 - 1) / 4) attempts. Where
// those cost too much, an unsuitable pair is drawn again instead (Steger and Wormald), which tends
// to the uniform distribution as the graph grows. Random switchings then remove the bias that is
// left in a small graph: they form a symmetric Markov chain that connects all the graphs.
#pragma once

#include <vector>

#include "core/base/random.h"
#include "core/topology/network.h"

namespace settle {

// The graph may not be connected, unless the degree is 2: then it is a uniformly random ring.
// The degree is less than the size, and one of the two is even.
std::vector<Link> regular_links(int size, int degree, Random& random);

}  // namespace settle
