// Rings and dense graphs go on a circle. Others are placed by stress majorization, after Gansner,
// Koren and North: distances in the plane are made to match those in the graph.
#include "tools/settle/export/drawing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "tools/settle/job/watchdog.h"

namespace settle {
namespace {

using Points = std::vector<Point>;

constexpr double full_turn = 2 * std::numbers::pi;
constexpr int longest_row = 10;  // of a path, before it turns round

double length(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

Points on_circle(const Network& network) {
  const int n = network.size();
  Points points(n);
  for (int place = 0; place < n; ++place) {
    const double angle = full_turn * (place - (n == 4 ? 0.5 : 0)) / n;
    points[network.is_ring() ? network.plan().line[place] : place] = {std::sin(angle),
                                                                      -std::cos(angle)};
  }
  return points;
}

Points in_rows(const Network& network, int columns) {
  Points points(network.size());
  for (int place = 0; place < network.size(); ++place) {
    const int row = place / columns;
    const int column = row % 2 == 0 ? place % columns : columns - 1 - place % columns;
    points[network.plan().line[place]] = {static_cast<double>(column), static_cast<double>(row)};
  }
  return points;
}

// Moves each node in turn to reduce the stress, and returns the stress that remains.
double relax(const Network& network, Points& points) {
  double stress = 0;
  for (Process p = 0; p < network.size(); ++p) {
    Point sum;
    double weights = 0;
    for (Process q = 0; q < network.size(); ++q) {
      if (q == p) continue;
      const double wanted = network.distance(p, q);
      const double actual = std::max(length(points[p], points[q]), 1e-9);
      const double weight = 1 / (wanted * wanted);
      sum.x += weight * (points[q].x + wanted * (points[p].x - points[q].x) / actual);
      sum.y += weight * (points[q].y + wanted * (points[p].y - points[q].y) / actual);
      weights += weight;
      stress += weight * (actual - wanted) * (actual - wanted);
    }
    points[p] = {sum.x / weights, sum.y / weights};
  }
  return stress;
}

// Stress has local minima, so there are a few starts, each a spiral of another pitch. A run that
// has been stopped may have no time for that.
Points by_stress(const Network& network) {
  const int n = network.size();
  Points best;
  double least = std::numeric_limits<double>::infinity();
  for (int start = 0; start < (n <= 100 ? 5 : 1); ++start) {
    Points points;
    for (Process p = 0; p < n; ++p) {
      const double angle = p * (start == 0 ? full_turn / n : 0.7 * start + 1);
      points.push_back({std::sqrt(p) * std::sin(angle), -std::sqrt(p) * std::cos(angle)});
    }
    double stress = 0;
    for (int pass = 0; pass < (n <= 100 ? 200 : 60); ++pass) {
      if (StopHandler::has_stopped(grace::one_check)) return on_circle(network);
      stress = relax(network, points);
    }
    if (stress < 0.99 * least) {
      least = stress;
      best = std::move(points);
    }
  }
  return best;
}

// Moves the points to the origin, and gives their extent.
Point anchor(Points& points) {
  Point low = points[0];
  Point high = points[0];
  for (const Point& point : points) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  for (Point& point : points) point = {point.x - low.x, point.y - low.y};
  return {high.x - low.x, high.y - low.y};
}

// The rotation that makes the drawing low and small. It aligns a grid with the axes.
Points laid_flat(const Points& points) {
  Points best;
  double least = std::numeric_limits<double>::infinity();
  for (int degrees = 0; degrees < 180; ++degrees) {
    const double sine = std::sin(degrees * full_turn / 360);
    const double cosine = std::cos(degrees * full_turn / 360);
    Points turned;
    for (const Point& at : points)
      turned.push_back({at.x * cosine - at.y * sine, at.x * sine + at.y * cosine});
    const Point extent = anchor(turned);
    if (const double cost = extent.x + 2 * extent.y; cost < least) {
      least = cost;
      best = std::move(turned);
    }
  }
  const Point extent = anchor(best);
  const Point first = best[0];
  for (Point& point : best) {
    if (first.x > extent.x / 2) point.x = -point.x;
    if (first.y > extent.y / 2) point.y = -point.y;
  }
  return best;
}

Points arrange(const Network& network) {
  const int n = network.size();
  if (network.is_path() || n == 2) {
    return in_rows(network, std::max(longest_row, static_cast<int>(std::sqrt(2 * n))));
  }
  const bool dense = 4 * std::ssize(network.plan().links) > 3 * n * (n - 1) / 2;
  return network.is_ring() || dense ? on_circle(network) : laid_flat(by_stress(network));
}

}  // namespace

Drawing draw_network(const Network& network, Point node, double gap) {
  Points points = arrange(network);
  double closest = std::numeric_limits<double>::infinity();
  for (std::size_t p = 0; p < points.size(); ++p) {
    for (std::size_t q = 0; q < p; ++q) {
      closest = std::min(closest, std::max(std::abs(points[p].x - points[q].x),
                                           std::abs(points[p].y - points[q].y)));
    }
  }
  // Stress can put nodes with the same neighbours almost on top of each other.
  if (closest < 0.02 && !network.is_ring() && network.size() <= 100) {
    points = on_circle(network);
    closest = std::sin(full_turn / 2 / network.size()) * std::numbers::sqrt2;
  }
  const double scale = 1 / std::max(closest, 1e-3);
  for (Point& point : points)
    point = {point.x * scale * (node.x + gap), point.y * scale * (node.y + gap)};
  const Point extent = anchor(points);
  for (Point& point : points) point = {point.x + node.x / 2, point.y + node.y / 2};
  return {std::move(points), {extent.x + node.x, extent.y + node.y}};
}

}  // namespace settle
