// A model at fault gets no verdict, whichever command meets the fault.
#include <fmt/core.h>

#include <string>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class EvaluationErrors : public Shell {
 protected:
  void expect_everywhere(const std::string& declarations, const std::string& message) const {
    write("f.stab", "protocol f\n" + declarations + "\n");
    for (const std::string command : {"check", "hunt", "simulate --property c"}) {
      const Outcome outcome = run("settle " + command + " f.stab --graph path:2");
      EXPECT_EQ(outcome.status, 2) << command << '\n' << declarations;
      EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
    }
  }
};

TEST_F(EvaluationErrors, OfAClaimAreTheSameInEveryCommand) {
  const std::string claim = "var x: bool\naction A: true -> skip\nproperty c: ";
  expect_everywhere(claim + "eventually root.x within 1 - n steps", "this bound is -1");
  expect_everywhere(claim + "forall q in (if n > 9 then V else none): always q.x", "set is none");
  expect_everywhere(
      claim + "forall a in 1..999: forall b in 1..999: forall d in 1..999: always true",
      "over 65536 cases");
}

TEST_F(EvaluationErrors, OfTheModelAreTheSameInEveryCommand) {
  const std::string rest = "\nproperty c: always true";
  expect_everywhere("var x: 0..1 initial: 1 / root.x > 0" + rest, "division by zero");
  expect_everywhere("var x: 0..2 initial: root.x == 2 ghost var first: 0..1 = p.x" + rest,
                    "is 2, outside its type 0..1");
  expect_everywhere("daemon synchronous global var g: 0..1 action A: true -> g := index(p)" + rest,
                    "in this configuration");
  expect_everywhere(R"(var x: 0..100000 initial: forall q in V: q.x == 5000
                       action A: count(i in 0..p.x: i mod 2 == 0) > 3 -> p.x := 0)" +
                        rest,
                    "past a limit");
}

TEST_F(EvaluationErrors, InADefinitionNameTheActionAndTheProcess) {
  const std::string rest =
      "\ndef F(q) = 1 / (q.x - index(q) + 1) var x: 0..0 property c: always true";
  for (const std::string action : {"F(p) > 0 -> skip", "true -> p.x := 0 * F(p)"}) {
    write("f.stab", fmt::format("protocol f action A: {}{}", action, rest));
    EXPECT_THAT(run("settle check f.stab --graph path:2").err,
                HasSubstr("in the action `A` of process 1"));
  }
}

TEST_F(EvaluationErrors, OnALargeNetworkShowOnlyTheProcessesNearThem) {
  for (const std::string rest :
       {"action A: 1 / (p.x + index(p) - 700) > 5 -> skip property c: always true",
        "action A: true -> skip property c: always 1 / V[700].x > 0"}) {
    write("f.stab", "protocol f var x: 0..0 " + rest);
    const std::string shown = run("settle hunt f.stab --graph ring:1100").err;
    EXPECT_THAT(shown, AllOf(HasSubstr("process 699: x = 0"), HasSubstr("process 700: x = 0"),
                             HasSubstr("process 701: x = 0"), Not(HasSubstr("process 0:")),
                             HasSubstr("1,084 processes are left out")));
  }
}

TEST_F(EvaluationErrors, AFirstValueNeedsToFitOnlyWhereAllElseIsInitial) {
  write("g.stab", R"(protocol g
var x: 0..2
ghost var copy: 0..1 = p.first
ghost var first: 0..5 = p.x
ghost var each[neighbor]: 0..2 = sum(q in V: 1)
global ghost var one: bool = false
initial: forall q in V: q.x < 2
property c: forall q in V: always q.copy == q.x and q.each[min(N(q))] == 2 and not one)");
  EXPECT_THAT(output("settle check g.stab --graph path:2"),
              HasSubstr("4 reachable configurations"));
}

TEST_F(EvaluationErrors, AConditionOfASimulationShowsItsConfiguration) {
  for (const std::string option : {"--eval", "--until"}) {
    EXPECT_THAT(
        run("settle simulate dijkstra --graph ring:3 --start x=0 " + option + " '1 / root.x == 1'")
            .err,
        AllOf(HasSubstr("division by zero"), HasSubstr("in this configuration")));
  }
}

}  // namespace
}  // namespace settle
