// The arithmetic of the number after `within`.
#include "core/semantics/bound.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <tuple>

#include "core/topology/read_graph.h"
#include "tests/core/language_support.h"

namespace settle {
namespace {

// The bound on a ring of 5, or its error with the hint.
std::string bound_on_ring_of_five(const std::string& text) {
  const Instance instance(language_test::load(R"(
    param whole = 3/2
    def Third = 1/3
    def Slope = 1.5
    def Scaled(factor, S) = factor * size(S)
    recursive(9) def Harmonic(k) = if k == 0 then 0 else 1.0 / k + Harmonic(k - 1)
    property b: eventually true within )" + text +
                                              " steps"),
                          Network(read_graph("ring:5")));
  const Expr& bound = *instance.protocol().claims[0].within;
  try {
    return std::to_string(bound_of(instance, bound, {}));
  } catch (const Error& error) {
    return error.what() + (error.hint.empty() ? "" : ". " + error.hint);
  }
}

TEST(Bounds, HaveLinksLogarithmsAndPowers) {
  const std::pair<const char*, const char*> cases[] = {
      {"n * m", "25"},
      {"n * log2(n)", "11"},
      {"n * ceil(log2(n))", "15"},
      {"n * floor(log2(n))", "10"},
      {"ceil(n / 2)", "3"},
      {"2 * max(q in V: degree(q) / 4.0 else 9) + 2 * min(i in 1..0: i else 1.5)", "4"},
      {"log2(n + 3) * n", "15"},
      {"max(n, log2(n))", "5"},
      {"2 * n ^ 2", "50"},
      {"2 ^ 3 ^ 2", "512"},
      {"30 + -n ^ 2", "5"},
      {"n ^ (3 / 2)", "11"},
      {"(n - 1) ^ 1.5", "8"},
      {"64 * 2 ^ -n", "2"},
      {"10 * log2(n) ^ 2", "53"},
      {"log2(n - 5)", "log2 needs a positive number"},
      {"n ^ 99", "overflow: the result does not fit in a signed 64-bit integer"},
      {"2 ^ log2(n)",
       "this is too near to a whole number to be rounded safely. simplify it, as 2 ^ log2(n) to n, "
       "or round each logarithm with floor or ceil"},
  };
  for (const auto& [text, value] : cases) EXPECT_EQ(bound_on_ring_of_five(text), value) << text;
}

TEST(Bounds, OtherExpressionsHaveNoPowers) {
  EXPECT_THROW(language_test::load("var x: 0..2 ^ n"), Error);
  EXPECT_THROW(language_test::load("property p: always log2(n) > 1"), Error);
}

TEST(Bounds, DecimalsAreExact) {
  const std::pair<const char*, const char*> cases[] = {
      {"1.5 * n * (n - 1) - n - 1", "24"},
      {"Slope * n", "7"},
      {"0.1 * 30 + 0.70 * 10", "10"},
      {"n / 2.0 * 4", "10"},
      {"1.5 * n / 3 * 2", "5"},
      {"2 * max(0.5 * n, 2) + 2 * abs(-0.5) + 2 * min(0.5, 1)", "7"},
      {"sum(q in V: 0.25 * degree(q)) * max(i in 1..4: 0.5 * i)", "5"},
      {"sum(i in 1..0: 0.5)", "0"},
      {"60 * Harmonic(n)", "137"},
      {"if n > 4 then 2.5 else 1 / 0", "2"},
      {"n * (n - 1) / 2", "10"},
      {"n / 2", "2"},
      {"floor(3/2) * n", "5"},
      {"floor(whole) * n", "5"},
      {"floor(Third) * 30", "0"},
      {"floor(Scaled(7/2, V))", "15"},
      {"-0.5", "this bound is -1, and must be 0 or more"},
      {"1 / 0.0", "division by zero"},
      {"min(i in 1..0: 0.5)",
       "`min` over an empty set. To give it a value there, write `min(x in S: E else DEFAULT)`."},
      {"Harmonic(10)", "`Harmonic` recurs past its depth limit of 9"},
  };
  for (const auto& [text, expected] : cases)
    EXPECT_EQ(bound_on_ring_of_five(text), expected) << text;
}

TEST(Bounds, ADivisionWhoseRoundingMattersIsAnErrorWithBothReadings) {
  const std::tuple<const char*, const char*, const char*, int, const char*> cases[] = {
      {"3/2 * n * (n - 1) - n - 1", "3/2", "24", 14, "`1.5` for the first, or `floor(3/2)`"},
      {"1.5 * (n / 2) * 2", "n / 2", "7", 6, "`n / 2.0` for the first, or `floor(n / 2)`"},
      {"n ^ 2 / 2 * 2", "n ^ 2 / 2", "25", 24, "`n ^ 2 / 2.0` for"},
      {"12 / n * n", "12 / n", "12", 10, "`1.0 * 12 / n` for"},
      {"Third * 30", "1/3", "10", 0, "`1/3.0` for"},
      {"whole * n", "3/2", "7", 5,
       "`1.5` in the bound itself for the first, or `floor(whole)` there"},
      {"floor(whole) + whole * n", "3/2", "8", 6, "`floor(whole)` there"},
      {"ceil(whole)", "3/2", "2", 1, "`floor(whole)` there"},
      {"2 ^ whole * n", "3/2", "14", 10, "`floor(whole)` there"},
      {"Scaled(7/2, V)", "7/2", "17", 15, "`floor(Scaled(7/2, V))` there"},
      {"10 / (3/2 * 2 - 3) + 20", "3/2", "not defined", 10, "`floor(3/2)`"},
  };
  for (const auto& [text, division, exact, rounded, advice] : cases) {
    EXPECT_THAT(bound_on_ring_of_five(text),
                testing::AllOf(testing::StartsWith(fmt::format(
                                   "this bound is {} if `{}` is exact, and {} if it rounds down.",
                                   exact, division, rounded)),
                               testing::HasSubstr(advice)));
  }
}

}  // namespace
}  // namespace settle
