// `settle sweep --fit`, end to end.
#include <nlohmann/json.hpp>
#include <string>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Fit : public Shell {
 protected:
  // A protocol in which the root counts up to that expression, and so takes so many steps.
  void write_counter(const std::string& steps, const std::string& more = "") const {
    write("count.stab", "protocol count\n" + more + "\ndef Top = " + steps + R"(
global var x: 0..Top
action Up: p == root and x < Top -> x := x + 1
legitimate: x == Top
)");
  }

  nlohmann::json conjectures(const std::string& arguments, int status = 0) const {
    const std::string lines = output("settle sweep --fit --json " + arguments, status);
    return nlohmann::json::parse(lines_of(lines).back()).at("conjectures");
  }

  // The formula for the one quantity of a sweep of count.stab. Its claim must hold when it is
  // pasted, and fail when it is one tighter.
  std::string pasted_formula(const std::string& family,
                             const std::string& measure = "steps") const {
    const nlohmann::json found =
        conjectures("count.stab " + family + " --measure " + measure).front();
    if (found.at("formula").is_null()) return found.at("reason");
    std::string formula = found.at("formula");
    const std::string claim = found.at("claim");
    const std::string sweep = "settle sweep pasted.stab " + family;
    write("pasted.stab", read("count.stab") + claim);
    output(sweep);
    std::string tighter = claim;
    const char* less = claim.ends_with(">= " + formula) ? ") + 1" : ") - 1";
    tighter.replace(claim.rfind(formula), formula.size(), "(" + formula + less);
    write("pasted.stab", read("count.stab") + tighter);
    output(sweep, 1);
    return formula;
  }

  std::string formula_for(const std::string& steps, const std::string& family,
                          const std::string& more = "") const {
    write_counter(steps, more);
    return pasted_formula("--graphs " + family);
  }
};

TEST_F(Fit, FindsIsraeliAndJalfonsMean) {
  const std::string text =
      output("settle sweep israeli_jalfon --graphs ring:3..7 --measure expected-steps --fit");
  EXPECT_THAT(text, HasSubstr("Conjecture, not proved: expected-steps = n * (n - 1) / 2\n"));
  write("pasted.stab", output("settle show israeli_jalfon") + lines_of(text).back());
  output("settle check pasted.stab --graph ring:5 --eval 'always expected_steps_fit == 10'");
}

TEST_F(Fit, FactorsAPolynomial) {
  EXPECT_EQ(formula_for("7", "path:2..4"), "7");
  EXPECT_EQ(formula_for("9 - n", "path:2..4"), "9 - n");
  EXPECT_EQ(formula_for("n * n + 1", "path:2..5"), "n^2 + 1");
  EXPECT_EQ(formula_for("3 * n * n - 6 * n + 3", "path:2..5"), "3 * (n - 1)^2");
  EXPECT_EQ(formula_for("sum(i in 1..n: i * i)", "path:2..6"), "n * (n + 1) * (2 * n + 1) / 6");
  EXPECT_EQ(formula_for("size(subsets(V)) - 1", "path:2..5"), "2^n - 1");
}

TEST_F(Fit, GoesByParityAndSetsSmallSizesAside) {
  EXPECT_EQ(formula_for("n * n / 4", "path:2..7"),
            "if n mod 2 == 0 then n^2 / 4 else (n - 1) * (n + 1) / 4");
  EXPECT_EQ(formula_for("max(7, 3 * n)", "path:2..6"), "if n == 2 then 7 else 3 * n");
}

TEST_F(Fit, UsesTheGraphAndTheParameters) {
  EXPECT_EQ(formula_for("n + 2 * m", "connected:2..4"), "n + 2 * m");
  EXPECT_EQ(formula_for("2 * diameter + 1", "connected:2..4"), "2 * diameter + 1");
  EXPECT_EQ(formula_for("n * K + 1", "path:2..4 -p K=1..3", "param K = 1"), "n * K + 1");
  EXPECT_EQ(formula_for("3 * h", "path:3..9", "param h = n / 3"), "3 * floor(h)");
  EXPECT_EQ(
      formula_for("if fast then n else 2 * n", "path:2..4 -p fast=false,true", "param fast = true"),
      "if fast == false then 2 * n else n");
}

TEST_F(Fit, NamesNoBuiltInThatTheProtocolHides) {
  EXPECT_EQ(formula_for("2 * size(V)", "path:2..4", "def n = 1"), "2 * size(V)");
}

TEST_F(Fit, FitsTheWorstOfTheInstancesOfOneSize) {
  write_counter("n + id(root)");
  EXPECT_EQ(pasted_formula("--graphs path:2..4 --root all --ids all"), "2 * n - 1");
  EXPECT_EQ(
      conjectures("count.stab --graphs path:2..4 --ids all --measure steps")["steps"]["gives"],
      "worst");
}

TEST_F(Fit, NeedsMorePointsThanUnknowns) {
  EXPECT_THAT(formula_for("n * n + n", "path:2..4"), HasSubstr("none fits 3 sizes"));
  // The values of K add points, which say nothing more about n.
  EXPECT_THAT(formula_for("n * n * n + K", "path:2..4 -p K=1..6", "param K = 1"),
              HasSubstr("none fits"));
}

TEST_F(Fit, KeepsThePrefixesAndTheConditionsOfAMeasure) {
  write_counter("n * n", R"(
measure late: forall k in 1..2: from x >= k:   # a comment
  from x > 0 or n < 0: without environment: moves until x == Top # another
    or x ∉ 0..Top
measure high: max x + 1 when x < Top or n < 0
measure low: min x - n)");
  EXPECT_EQ(pasted_formula("--graphs path:2..5", "late"), "(n - 1) * (n + 1)");
  EXPECT_EQ(pasted_formula("--graphs path:2..5", "high"), "n * n");
  EXPECT_EQ(pasted_formula("--graphs path:2..5", "low"), "-n");
}

TEST_F(Fit, TightensAClaim) {
  write_counter("2 * n",
                "property soon: (forall q in V: x == 1) leadsto x == Top within 99 rounds");
  EXPECT_EQ(conjectures("count.stab --graphs path:2..4")["worst soon"]["claim"],
            "property soon_fit: (forall q in V: x == 1) leadsto x == Top within 2 * n - 1 rounds");
}

TEST_F(Fit, DividesByTheSizeForAProbability) {
  write("draw.stab", R"(protocol draw
global var x: 0..n
initial: x == 0
action Draw: p == root and x == 0 -> x := random 1..n
measure more: probability of x > 1
)");
  EXPECT_EQ(conjectures("draw.stab --graphs path:2..5 --measure more")["more"]["formula"],
            "(n - 1) / n");
}

TEST_F(Fit, SaysWhyThereIsNoFormula) {
  EXPECT_THAT(output("settle sweep dijkstra --graphs ring:3..5 -p K=2 --measure steps --fit", 1),
              HasSubstr("No formula for steps: it is unbounded on ring:"));
  EXPECT_THAT(output("settle sweep matching --graphs ring:3 --fit"), HasSubstr("nothing to fit"));
  write_counter("n + 0 / (n - 4)");
  EXPECT_THAT(output("settle sweep count.stab --graphs path:2..6 --measure steps --fit", 2),
              AllOf(HasSubstr("steps = n\n"), HasSubstr("for n = 2, 3, 5, 6,"),
                    HasSubstr("leaves out n = 4,")));
}

TEST_F(Fit, PrintsNoClaimThatWouldNotLoad) {
  write("inner.stab",
        "module inner\nneeds x\nprivate def Done = x == n\nmeasure time: steps until Done\n");
  write_counter("n", "import inner");
  EXPECT_THAT(output("settle sweep count.stab --graphs path:2..4 --measure time --fit"),
              AllOf(HasSubstr("def time_fit = n"), Not(HasSubstr("property time_fit"))));
}

TEST_F(Fit, GivesTheSameFromAJournal) {
  const std::string sweep =
      "israeli_jalfon --graphs ring:3..6 --measure expected-steps --journal j";
  const nlohmann::json first = conjectures(sweep + " --threads 2");
  EXPECT_EQ(first["expected-steps"]["points"], 4);
  EXPECT_EQ(conjectures(sweep), first);
}

}  // namespace
}  // namespace settle
