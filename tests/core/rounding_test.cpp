// `floor` and `ceil` outside a bound.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>
#include <string>
#include <utility>
#include <vector>

#include "core/semantics/bound.h"
#include "tests/core/constant_support.h"

namespace settle {
namespace {

using language_test::constant_value;
using testing::HasSubstr;
using RoundingCases = std::vector<std::pair<std::string, std::string>>;

constexpr const char* named_numbers =
    "def rate = 0.25 def Half = n / 2 def Twice = 2 * rate param h = n / 2 param up = ceil(n / 2)";

TEST(Rounding, HappensOnceAndInTheRightDirection) {
  for (const auto& [expr, value] : RoundingCases{
           {"(ceil(7 / 2), ceil(-7 / 2), ceil(7 / -2), ceil(-7 / -2), ceil(-6 / 2))",
            "[4, -3, -3, 4, -3]"},
           {"(floor(7 / 2), floor(-7 / 2), floor(7 / -2), floor(-7 / -2))", "[3, -4, -4, 3]"},
           {"(floor(1/2 + 1/2), floor(3/2 * n), ceil(n), ceil(1 / (2 / 7)))", "[1, 4, 3, 4]"},
           {"(floor(-0.5), ceil(rate * 9), floor(0.000001 + 0.000000001 + 0.0000000001))",
            "[-1, 3, 0]"},
           {"(ceil(floor(Half) / 2), floor(h), up, ceil(floor(7 / 2) / 2))", "[1, 1, 2, 2]"},
           {"ceil(sum(q in V: degree(q)) / n)", "2"},
           {"ceil(if n / 2 == 1 then 1 / 2 else 1 / 0)", "1"},
           {"[ceil(i / 2) for i in -2..2]", "[-1, 0, 0, 1, 1]"}}) {
    EXPECT_EQ(constant_value(expr, named_numbers), value) << expr;
  }
}

TEST(Rounding, RefusesWhatItCannotComputeExactly) {
  for (const auto& [expr, message] :
       RoundingCases{{"ceil(Half)", "'n / 2' is rounded down before 'ceil' gets it @ Half"},
                     {"floor(h * 2)", "write floor(h)"},
                     {"floor(sum(q in V: 1 / degree(q)))", "write floor(1 / degree(q))"},
                     {"floor(Twice * n)", "this is a decimal, where an integer is needed @ 0.25"},
                     {"floor(n mod 1.5)", "@ 1.5 @ floor and ceil are exact through"},
                     {"ceil(log2(n))", "are for the bound after 'within' @ log2(n)"},
                     {"ceil(true)", "expected an integer"},
                     {"floor(none)", "this is none"},
                     {"ceil(1 / 0)", "division by zero"},
                     {"ceil(1 / (1 / 0))", "division by zero @ 1 / 0"},
                     {"floor(0 * min(1, 1 / 0))", "division by zero"},
                     {"floor(9223372036854775807 * 1.5)", "overflow"}}) {
    EXPECT_THAT(constant_value(expr, named_numbers), HasSubstr(message)) << expr;
  }
}

std::string random_fraction(std::mt19937& random, int depth) {
  const auto shape = static_cast<int>(random() % (depth == 0 ? 2 : 12));
  if (shape == 0) return std::to_string(static_cast<int>(random() % 9) - 4);
  if (shape == 1) return random() % 4 == 0 ? "0.75" : "n";
  const std::string a = random_fraction(random, depth - 1);
  const std::string b = random_fraction(random, depth - 1);
  if (shape == 2) return fmt::format("min({}, -{})", a, b);
  if (shape == 3) return fmt::format("max({}, abs({}))", a, b);
  if (shape == 4) return fmt::format("(if n > {} then {} else {})", 2 + random() % 2, a, b);
  if (shape == 5) return fmt::format("(ceil({}) * {})", a, b);
  return fmt::format("({} {} {})", a, "+-*///"[shape - 6], b);
}

// A bound is computed by other code, on fractions in lowest terms.
TEST(Rounding, AgreesWithTheArithmeticOfBounds) {
  constexpr int offset = 1'000'000;  // a bound must not be negative
  std::mt19937 random(1);
  int numbers = 0;
  for (int i = 0; i < 600; ++i) {
    const std::string expr = fmt::format("{} + {}({})", offset, i % 2 == 0 ? "floor" : "ceil",
                                         random_fraction(random, 3));
    const Instance instance(
        language_test::load("query q: eventually true within " + expr + " steps"),
        Network(read_graph("path:3")));
    std::string exact;
    try {
      exact = std::to_string(bound_of(instance, *instance.protocol().claims[0].within, {}));
      ++numbers;
    } catch (const Error& error) {
      exact = error.what();
    }
    const std::string found = constant_value(expr);
    EXPECT_EQ(found.substr(0, found.find(" @")), exact) << expr;
  }
  EXPECT_GT(numbers, 400);
}

}  // namespace
}  // namespace settle
