// The draws of populations on counts, against their distributions.
#include "checker/sampling/counts/draws.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <map>

namespace settle::sampling {
namespace {

// Kolmogorov and Smirnov's test, at a level of about 1e-6. `ratio` is w(k + 1) / w(k), and the
// range has all values that are not negligible.
void expect_distribution(Bounds range, const std::function<double(double)>& ratio,
                         const std::function<std::int64_t(Random&)>& draw) {
  constexpr int draws = 40'000;
  Random random(range.high);
  std::map<std::int64_t, int> found;
  for (int i = 0; i < draws; ++i) ++found[draw(random)];
  ASSERT_GE(found.begin()->first, range.low);
  ASSERT_LE(found.rbegin()->first, range.high);
  std::vector<long double> below{1};
  long double weight = 1;
  for (std::int64_t k = range.low; k < range.high; ++k)
    below.push_back(below.back() + (weight *= ratio(static_cast<double>(k))));
  long double seen = 0;
  long double distance = 0;
  for (std::int64_t k = range.low; k <= range.high; ++k) {
    seen += found.contains(k) ? found[k] : 0;
    distance = std::max(distance, std::abs(seen / draws - below[k - range.low] / below.back()));
  }
  EXPECT_LT(distance, 2.7 / std::sqrt(draws)) << "from " << range.low << " to " << range.high;
}

TEST(Draws, AreBinomial) {
  struct Case {
    std::int64_t trials;
    double success;
    Bounds range;
  };
  for (const Case& one :
       {Case{20, 0.3, {0, 20}}, Case{100, 0.5, {0, 100}}, Case{1000, 1e-3, {0, 30}},
        Case{500, 0.999, {480, 500}}, Case{2'000'000'000, 1e-5, {19'000, 21'000}}}) {
    const auto n = static_cast<double>(one.trials);
    expect_distribution(
        one.range, [&](double k) { return (n - k) / (k + 1) * one.success / (1 - one.success); },
        [&](Random& random) { return draw_binomial(random, one.trials, one.success); });
  }
}

TEST(Draws, AreBinomialWithinARangeEvenFarInTheTail) {
  constexpr std::int64_t trials = 1'000'000;
  for (const Bounds range : {Bounds{0, 3}, Bounds{499'900, 500'700}, Bounds{501'000, 504'000},
                             Bounds{600'000, 600'100}}) {
    expect_distribution(
        range, [](double k) { return (trials - k) / (k + 1); },
        [&](Random& random) { return draw_binomial(random, trials, 0.5, range); });
  }
}

TEST(Draws, AreHypergeometric) {
  struct Case {
    std::int64_t all, marked, drawn;
    Bounds range;
  };
  for (const Case& one : {Case{10, 4, 5, {0, 4}}, Case{2, 1, 1, {0, 1}},
                          Case{100, 90, 60, {50, 60}}, Case{1'000'000, 7, 60'000, {0, 7}},
                          Case{2'000'000'000, 600'000'000, 30'000, {8'400, 9'600}}}) {
    const auto a = static_cast<double>(one.marked);
    const auto b = static_cast<double>(one.drawn);
    const double c = static_cast<double>(one.all) - a - b;
    expect_distribution(
        one.range, [&](double k) { return (a - k) * (b - k) / ((k + 1) * (c + k + 1)); },
        [&](Random& random) {
          return draw_hypergeometric(random, one.all, one.marked, one.drawn);
        });
  }
}

TEST(Draws, TakeEachKindFromAnUrnAsOftenAsItShouldCome) {
  for (const int kind : {0, 2, 3}) {
    const std::vector<std::int64_t> full{300, 0, 100, 600};
    const auto a = static_cast<double>(full[kind]);
    expect_distribution(
        {0, 70}, [&](double k) { return (a - k) * (70 - k) / ((k + 1) * (1000 - a - 70 + k + 1)); },
        [&](Random& random) {
          std::vector<std::int64_t> urn = full;
          std::vector<std::int64_t> taken(urn.size());
          draw_from_urn(random, urn, 1000, 70, taken);
          return taken[kind];
        });
  }
}

}  // namespace
}  // namespace settle::sampling
