#include "tools/formats/paper/pgfplots.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <set>
#include <utility>

#include "tools/formats/text/words.h"

namespace settle {
namespace {

// The curves differ in their marks and dashes too, since a paper may be printed in grey.
std::string curve_colour(std::size_t curve) {
  constexpr std::array colours{
      "blue!70!black", "orange!90!black", "green!50!black", "violet", "teal", "brown!70!black",
      "gray"};
  return colours[curve % colours.size()];
}

std::string curve_style(std::size_t curve) {
  constexpr std::array marks{"*", "square*", "triangle*", "diamond*", "pentagon*"};
  constexpr std::array dashes{"solid", "densely dashed", "densely dotted", "dashdotted"};
  return fmt::format("{}, {}, mark={}, mark options=solid", curve_colour(curve),
                     dashes[curve % dashes.size()], marks[curve % marks.size()]);
}

// By the order in which the caveats of a plot first come up.
std::string caveat_style(std::size_t caveat) {
  constexpr std::array marks{"x", "o", "asterisk", "square", "+", "triangle"};
  return fmt::format("only marks, mark={}, mark size=3pt", marks[caveat % marks.size()]);
}

// A name of one letter is set as in a formula.
std::string axis_label(const std::string& text) {
  const bool is_letter = text.size() == 1 && std::isalpha(static_cast<unsigned char>(text[0])) != 0;
  return is_letter ? "$" + text + "$" : latex_text(text);
}

std::string plot_number(double value) { return fmt::format("{:.15g}", value); }

std::string coordinate(double x, double y) {
  return fmt::format("({},{})", plot_number(x), plot_number(y));
}

bool is_whole(double value) { return value == std::floor(value) && std::abs(value) < 0x1p63; }

// Each comma has braces of its own, since TeX takes those off a list of one label.
std::string tick_label(double value) {
  const std::string digits =
      is_whole(value) ? signed_grouped(static_cast<std::int64_t>(value)) : plot_number(value);
  std::string label;
  for (const char c : digits) label += c == ',' ? "{,}" : std::string(1, c);
  return fmt::format("${}$", label);
}

// The least of 1, 2 and 5 times a power of ten that is no less than `least`.
double round_number_from(double least) {
  const double power = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

bool are_far_apart(const std::set<double>& values) {
  return !values.empty() && *values.begin() > 0 && *values.rbegin() >= 50 * *values.begin();
}

// Whether they differ only in digits that pgfplots drops. It labels a tick with two decimals, from
// 10,000 on after taking out a power of ten, and TeX's own arithmetic has few digits more.
bool are_crowded(const std::set<double>& values) {
  const double span = *values.rbegin() - *values.begin();
  const double size = std::max(std::abs(*values.begin()), std::abs(*values.rbegin()));
  return span < size / 10 && (size >= 9999 || (span > 0 && span < 0.1));
}

std::string add_plot(const std::string& options, const std::vector<std::string>& coordinates,
                     const char* end = "") {
  if (coordinates.empty()) return "";
  return fmt::format("\\addplot[{}, forget plot] coordinates {{\n{}}}{};\n", options,
                     paragraph(joined(coordinates, " "), "  "), end);
}

std::string legend_entry(const std::string& style, const std::string& text) {
  return fmt::format("\\addlegendimage{{{}}}\\addlegendentry{{{}}}\n", style, latex_text(text));
}

class PlotWriter {
 public:
  explicit PlotWriter(const Plot& plot) : plot_(plot) {
    for (const Plot::Curve& curve : plot.curves) {
      for (const Plot::Point& point : curve.points) {
        xs_.insert(point.x);
        if (point.y) ys_.insert(*point.y);
        if (!point.caveat.empty() && std::ranges::count(caveats_, point.caveat) == 0)
          caveats_.push_back(point.caveat);
      }
    }
    x_is_logarithmic_ = plot.x_may_be_logarithmic && are_far_apart(xs_);
    y_is_logarithmic_ = plot.y_may_be_logarithmic && are_far_apart(ys_);
    if (are_crowded(xs_)) offset_ = *xs_.begin();
    const double span = scaled(*xs_.rbegin()) - scaled(*xs_.begin());
    const double margin = span == 0 ? 1 : span / 20;
    across_ = {scaled(*xs_.begin()) - margin, scaled(*xs_.rbegin()) + margin};
  }

  std::string picture() const {
    std::string text =
        "\\par\\begin{tikzpicture}\n\\begin{axis}[\n" + paragraph(joined(options()), "  ") + "]\n";
    if (offset_ != 0)
      text += latex_comment(fmt::format("Each x below is the true one less {}.", offset_));
    for (std::size_t i = 0; i < plot_.curves.size(); ++i)
      text += plot_.is_histogram ? bars(i) : band(i) + line(i) + doubtful_points(i);
    for (std::size_t i = 0; i < plot_.curves.size(); ++i) {
      const Plot::Curve& curve = plot_.curves[i];
      if (!curve.title.empty()) text += legend_entry(style_of(i), curve.title);
    }
    for (std::size_t i = 0; i < caveats_.size(); ++i)
      text += legend_entry(caveat_style(i), caveats_[i]);
    return text + "\\end{axis}\n\\end{tikzpicture}\n";
  }

 private:
  double scaled(double x) const { return x_is_logarithmic_ ? std::log(x) : x - offset_; }
  std::string end_of_axis(double end) const {
    return plot_number(x_is_logarithmic_ ? std::exp(end) : end);
  }
  std::string place(double x, double y) const { return coordinate(x - offset_, y); }

  std::string style_of(std::size_t curve) const {
    return curve_style(curve) + (plot_.curves[curve].is_joined ? "" : ", only marks");
  }

  // Few values get a tick each, so that no tick stands between two sizes. An axis with an offset
  // has long labels, and so fewer ticks. If there are none, pgfplots chooses them.
  std::vector<double> ticks() const {
    const std::size_t most_ticks = offset_ == 0 ? 10 : 4;
    if (x_is_logarithmic_) return {};
    if (!plot_.is_histogram && xs_.size() <= most_ticks && are_spread_out())
      return {xs_.begin(), xs_.end()};
    if (offset_ == 0) return {};
    const bool are_whole = plot_.is_histogram || std::ranges::all_of(xs_, is_whole);
    const double spacing =
        std::max(are_whole ? 1.0 : 0.0, round_number_from((across_.high - across_.low) / 4));
    const double first = std::ceil(*xs_.begin() / spacing);
    std::set<double> round_values;
    for (std::size_t i = 0; i < most_ticks; ++i) {
      const double x = (first + static_cast<double>(i)) * spacing;
      if (scaled(x) <= across_.high) round_values.insert(x);
    }
    return {round_values.begin(), round_values.end()};
  }

  std::vector<std::string> options() const {
    std::vector<std::string> all{"width=.85\\linewidth",
                                 "height=.55\\linewidth",
                                 "xlabel={" + axis_label(plot_.x_label) + "}",
                                 "ylabel={" + axis_label(plot_.y_label) + "}",
                                 "xmin=" + end_of_axis(across_.low),
                                 "xmax=" + end_of_axis(across_.high)};
    if (x_is_logarithmic_) all.emplace_back("xmode=log");
    // A linear y axis includes 0, so its span is never tiny beside its values.
    if (y_is_logarithmic_) {
      all.emplace_back("ymode=log");
    } else if (ys_.empty() || *ys_.begin() >= 0) {
      all.emplace_back("ymin=0");
      if (ys_.empty() || *ys_.rbegin() == 0) all.emplace_back("ymax=1");
    } else if (*ys_.rbegin() < 0) {
      all.emplace_back("ymax=0");
    }
    if (const std::vector<double> xs = ticks(); !xs.empty()) {
      const auto position = [&](double x) { return plot_number(scaled(x)); };
      all.push_back(fmt::format("xtick={{{}}}", joined(mapped(xs, position), ",")));
      if (offset_ != 0) {
        all.push_back(fmt::format("xticklabels={{{}}}", joined(mapped(xs, tick_label), ",")));
        all.emplace_back("scaled x ticks=false");
      }
    }
    all.insert(
        all.end(),
        {"ymajorgrids", "clip=false", "legend cell align=left", "legend columns=2",
         "legend style={at={(.5,0)}, yshift=-7ex, anchor=north, draw=none, "
         "column sep=3pt, font=\\small, /tikz/every even column/.append style={column sep=1em}}",
         "settle/.try"});
    return all;
  }

  bool are_spread_out() const {
    const double least_gap = (across_.high - across_.low) / (offset_ == 0 ? 15 : 5);
    return std::ranges::adjacent_find(xs_, [&](double a, double b) { return b - a < least_gap; }) ==
           xs_.end();
  }

  std::string bars(std::size_t curve) const {
    return add_plot(fmt::format("ybar interval, draw={0}, fill={0}!25", curve_colour(curve)),
                    mapped(plot_.curves[curve].points,
                           [&](const Plot::Point& point) { return place(point.x, *point.y); }));
  }

  // Its upper edge from the left, and then its lower edge from the right.
  std::string band(std::size_t curve) const {
    std::vector<std::string> upper;
    std::vector<std::string> lower;
    for (const Plot::Point& point : plot_.curves[curve].points) {
      if (!point.band || (y_is_logarithmic_ && point.band->high <= 0)) continue;
      const bool is_off_scale = y_is_logarithmic_ && point.band->low <= 0;
      upper.push_back(place(point.x, point.band->high));
      lower.push_back(place(point.x, is_off_scale ? std::min(*ys_.begin(), 1.0) : point.band->low));
    }
    if (upper.size() < 2 || !plot_.curves[curve].is_joined) return "";
    upper.insert(upper.end(), lower.rbegin(), lower.rend());
    return add_plot("draw=none, opacity=.15, fill=" + curve_colour(curve), upper, " -- cycle");
  }

  // Each stretch between two gaps is a plot of its own. Only points without a caveat get its marks.
  std::string line(std::size_t curve) const {
    std::string text;
    std::vector<std::string> stretch;
    std::vector<std::string> marked;
    bool has_bars = false;
    const auto end_stretch = [&] {
      const bool has_marks = !marked.empty();
      std::string options = style_of(curve);
      if (marked.size() < stretch.size())
        options += has_marks ? ", mark indices={" + joined(marked, ",") + "}" : ", mark=none";
      if (has_bars)
        options +=
            ", error bars/y dir=both, error bars/y explicit, error bars/error bar style=solid";
      text += add_plot(options, std::exchange(stretch, {}));
      marked.clear();
    };
    for (const Plot::Point& point : plot_.curves[curve].points) {
      if (!point.y || point.breaks_line) {
        end_stretch();
        continue;
      }
      stretch.push_back(place(point.x, *point.y));
      if (point.caveat.empty()) marked.push_back(std::to_string(stretch.size()));
      if (!point.bar) continue;
      has_bars = true;
      const bool is_off_scale = y_is_logarithmic_ && point.bar->low <= 0;
      stretch.back() += fmt::format(" += {} -= {}", coordinate(0, point.bar->high - *point.y),
                                    coordinate(0, is_off_scale ? 0 : *point.y - point.bar->low));
    }
    end_stretch();
    return text;
  }

  // Those without a value stand above the frame, side by side.
  std::string doubtful_points(std::size_t curve) const {
    const double shift =
        7 * (static_cast<double>(curve) - static_cast<double>(plot_.curves.size() - 1) / 2);
    std::string text;
    for (std::size_t i = 0; i < caveats_.size(); ++i) {
      const std::string style = curve_colour(curve) + ", " + caveat_style(i);
      std::vector<std::string> within;
      for (const Plot::Point& point : plot_.curves[curve].points) {
        if (point.caveat != caveats_[i]) continue;
        if (point.y) {
          within.push_back(place(point.x, *point.y));
          continue;
        }
        text += fmt::format(
            "\\path[{}] plot coordinates {{([shift={{({:g}pt,7pt)}}]rel axis cs:{:.4f},1)}};\n",
            style, shift, (scaled(point.x) - across_.low) / (across_.high - across_.low));
      }
      text += add_plot(style, within);
    }
    return text;
  }

  const Plot& plot_;
  std::set<double> xs_;
  std::set<double> ys_;
  std::vector<std::string> caveats_;
  bool x_is_logarithmic_ = false;
  bool y_is_logarithmic_ = false;
  double offset_ = 0;      // is taken from each x, and the labels of the ticks have it again
  Plot::Interval across_;  // the ends of the x axis, on its scale
};

}  // namespace

std::string pgfplots_text(const std::vector<std::string>& facts, const std::vector<Plot>& plots) {
  std::string text =
      "% Needs \\usepackage{pgfplots} and \\pgfplotsset{compat=1.16}. After \\def\\settlePlot{2}, "
      "it\n"
      "% draws only plot 2. \\pgfplotsset{settle/.style={...}} adds options to each axis.\n";
  for (const std::string& fact : facts) text += latex_comment(fact);
  int number = 0;
  for (const Plot& plot : plots) {
    if (std::ranges::all_of(plot.curves,
                            [](const Plot::Curve& curve) { return curve.points.empty(); }))
      continue;
    text += latex_comment(fmt::format("Plot {}: {} against {}. {}", ++number, plot.y_label,
                                      plot.x_label, plot.remark));
    text +=
        fmt::format("\\ifnum\\ifdefined\\settlePlot\\settlePlot\\else{0}\\fi={0}\n{1}\\par\\fi\n",
                    number, PlotWriter(plot).picture());
  }
  return number > 0 ? text : text + "% There is nothing to plot.\n";
}

}  // namespace settle
