// Where the nodes of a network go in a picture.
#pragma once

#include <vector>

#include "core/topology/network.h"

namespace settle {

struct Point {
  double x = 0;
  double y = 0;  // downwards
};

struct Drawing {
  std::vector<Point> centers;
  Point size;  // of the box from the origin that holds all nodes
};

// Draws each node as a box of the size `node`, with at least `gap` between any two. A ring runs
// clockwise from the top, a path from left to right, and a grid row by row. The same network gives
// the same drawing.
Drawing draw_network(const Network& network, Point node, double gap);

// From now on a drawing settles for a circle whenever this says that time has run out.
void hurry_drawings_when(bool (*is_late)());

}  // namespace settle
