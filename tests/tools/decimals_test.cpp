// Decimals in bounds and probabilities, and the error of a division that rounds in a bound.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class Decimals : public Shell {
 protected:
  // Dijkstra's ring takes 3n(n - 1)/2 - n - 1 steps at worst.
  void write_bound(const std::string& factor) const {
    write("b.stab", "protocol b\nimport dijkstra\nproperty bound: eventually legitimate within " +
                        factor + " * n * (n - 1) - n - 1 steps\n");
  }
};

TEST_F(Decimals, AreExactInABound) {
  write_bound("1.5");
  const json report = json::parse(output("settle check b.stab --graph ring:5 --json | tee r.json"));
  EXPECT_EQ(report["properties"].back()["within"], 24);
  EXPECT_EQ(report["properties"].back()["worst_case"], 24);
  EXPECT_EQ(report["properties"].back()["verdict"], "holds");
  EXPECT_TRUE(report["warnings"].empty());
  EXPECT_THAT(output("settle replay r.json"), HasSubstr("Confirmed"));
  write_bound("1.499");
  EXPECT_THAT(output("settle check b.stab --graph ring:5", 1), HasSubstr("the claimed 23 steps"));
}

TEST_F(Decimals, AreExactInAProbabilityAndAHorizon) {
  write("c.stab", R"(protocol c
    daemon central
    global var up: bool
    initial: up
    def Rate = 0.000995 + 0.000001 + 0.000003 - 0.000011 + 0.000007
    action Wear: p == root and up -> with probability Rate { up := false }
    measure life: expected steps until not up
    measure early: probability of not up within 1.25 * n steps)");
  const json measures = json::parse(
      output("settle check c.stab --graph path:2 --measure life,early --json"))["measures"];
  for (const char* end : {"low", "high"}) {
    EXPECT_NEAR(measures["life"][end].get<double>(), 1 / 0.000995, 1e-2);
    EXPECT_NEAR(measures["early"][end].get<double>(), 1 - 0.999005 * 0.999005, 1e-8);
  }
}

TEST_F(Decimals, EveryCommandRefusesADivisionThatChangesABound) {
  write_bound("3/2");
  const std::string message = "this bound is 24 if `3/2` is exact, and 14 if it rounds down";
  EXPECT_THAT(run("settle check b.stab --graph ring:5").err,
              AllOf(HasSubstr("b.stab:3:46"), HasSubstr("`1.5`"), HasSubstr("`floor(3/2)`")));
  for (const std::string command : {"check", "prove", "hunt", "simulate"})
    expect_refusal("settle " + command + " b.stab --graph ring:5 --property bound", message);
  EXPECT_EQ(run("settle check b.stab --graph ring:5 --property closure").err, "");
  write_bound("floor(3/2)");
  EXPECT_THAT(output("settle check b.stab --graph ring:5", 1), HasSubstr("the claimed 14 steps"));
}

TEST_F(Decimals, ASweepHasThatErrorWhereAnInstanceRounds) {
  write("climb.stab", climb);
  const std::string sweep = "settle sweep climb.stab --graphs path:2..4 --eval ";
  EXPECT_THAT(output(sweep + "'eventually legitimate within n / 2 * 8 moves'", 2),
              AllOf(HasSubstr("path:3"), HasSubstr("this bound is 12 if `n / 2` is exact")));
  output(sweep + "'eventually legitimate within 5 * n / 2 moves'");
}

}  // namespace
}  // namespace settle
