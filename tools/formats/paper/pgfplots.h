// Plots as pictures for LaTeX's package pgfplots.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace settle {

// Every text in it is plain, and is escaped when it is written.
struct Plot {
  struct Interval {
    double low = 0;
    double high = 0;
  };

  struct Point {
    double x = 0;
    std::optional<double> y;
    // What is amiss with it, such as "unbounded". The legend explains its mark. A point without a
    // value must have one, and stands above the frame.
    std::string caveat;
    bool breaks_line = false;
    std::optional<Interval> bar;   // an error bar
    std::optional<Interval> band;  // a shade around the curve
  };

  struct Curve {
    std::string title;
    std::vector<Point> points;
    bool is_joined = true;
  };

  std::string x_label;
  std::string y_label;
  std::string remark;  // a comment on what it shows
  std::vector<Curve> curves;
  // Such an axis is logarithmic if its own values are positive and far apart.
  bool x_may_be_logarithmic = false;
  bool y_may_be_logarithmic = false;
  bool is_histogram = false;  // each point begins a bar that ends at the next one
};

// One tikzpicture for each plot, after a comment line for each of the facts.
std::string pgfplots_text(const std::vector<std::string>& facts, const std::vector<Plot>& plots);

}  // namespace settle
