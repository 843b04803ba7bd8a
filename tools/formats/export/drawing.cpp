// Rings and dense graphs go on a circle, and grids in rows and columns. Others are placed by stress
// majorization, after Gansner, Koren and North: distances in the plane are made to match those in
// the graph.
#include "tools/formats/export/drawing.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <set>
#include <utility>

namespace settle {
namespace {

bool (*drawing_is_late)() = [] { return false; };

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

// The rows and columns of a grid, if the network is one whose first row goes from `left` to
// `right`. A node's distances from these two corners give its place.
std::optional<Points> as_grid(const Network& network, Process left, Process right) {
  const int columns = network.distance(left, right) + 1;
  const int rows = network.size() / columns;
  if (rows * columns != network.size() ||
      std::ssize(network.plan().links) != 2 * rows * columns - rows - columns)
    return std::nullopt;
  Points points;
  std::set<std::pair<int, int>> taken;
  for (Process p = 0; p < network.size(); ++p) {
    const int column = (network.distance(left, p) - network.distance(right, p) + columns - 1) / 2;
    const int row = network.distance(left, p) - column;
    if (row >= rows || !taken.emplace(row, column).second) return std::nullopt;
    points.push_back({static_cast<double>(column), static_cast<double>(row)});
  }
  for (const auto& [p, q] : network.plan().links) {
    if (length(points[p], points[q]) > 1.1) return std::nullopt;
  }
  return points;
}

std::optional<Points> as_grid(const Network& network) {
  std::vector<Process> corners;
  for (Process p = 0; p < network.size(); ++p) {
    if (network.neighbors(p).size() == 2) corners.push_back(p);
  }
  for (std::size_t i = 1; corners.size() == 4 && i < corners.size(); ++i) {
    if (std::optional<Points> points = as_grid(network, corners[0], corners[i])) return points;
  }
  return std::nullopt;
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
      if (drawing_is_late()) return on_circle(network);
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

// The rotations to choose from. If most links run in two directions at right angles, as in a part
// of a grid, there are just the two that put those on the axes.
std::vector<double> rotations(const Network& network, const Points& points) {
  Point sum;
  for (const auto& [p, q] : network.plan().links) {
    const double angle = 4 * std::atan2(points[q].y - points[p].y, points[q].x - points[p].x);
    sum = {sum.x + std::cos(angle), sum.y + std::sin(angle)};
  }
  if (length(sum, {}) > 0.6 * static_cast<double>(network.plan().links.size())) {
    const double tilt = std::atan2(sum.y, sum.x) / 4;
    return {-tilt, full_turn / 4 - tilt};
  }
  std::vector<double> all(180);
  for (int degrees = 0; degrees < 180; ++degrees) all[degrees] = degrees * full_turn / 360;
  return all;
}

// The rotation that makes the drawing low and small.
Points laid_flat(const Network& network, const Points& points) {
  Points best;
  double least = std::numeric_limits<double>::infinity();
  for (const double angle : rotations(network, points)) {
    const double sine = std::sin(angle);
    const double cosine = std::cos(angle);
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
  if (network.is_ring() || dense) return on_circle(network);
  if (std::optional<Points> grid = as_grid(network)) return *std::move(grid);
  return laid_flat(network, by_stress(network));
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

void hurry_drawings_when(bool (*is_late)()) { drawing_is_late = is_late; }

}  // namespace settle
