#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

using Simulate = Shell;
using HuntCommand = Shell;

const std::string ring = "settle simulate dijkstra --graph ring:4 --start x=0,2,1,0 ";

TEST_F(Simulate, FollowsAScriptFromAGivenConfiguration) {
  EXPECT_THAT(
      output(ring + "--script '0; 3:Copy; 1, 2' --eval 'root.x == 1' --json"),
      AllOf(HasSubstr(R"({"processes":[{"x":1},{"x":1},{"x":2},{"x":1}],"globals":{}}],"steps")"),
            HasSubstr(R"("root.x == 1":[false,true,true,true])")));
  EXPECT_THAT(output("settle simulate matching --graph a-b-c --start mate=none --script "
                     "'b:Propose(mate=c); c'"),
              AllOf(HasSubstr("mate: none -> c"), HasSubstr("true in state 2"),
                    HasSubstr("nothing is enabled")));
}

TEST_F(Simulate, TakesTheNameOfAFamilyForAnyOfItsActions) {
  write("copy.stab", R"(protocol copy var x: 0..1
      action Read(q in N(p)): p.x < q.x -> p.x := q.x
      action Rest: true -> skip)");
  const std::string path = "settle simulate copy.stab --graph path:3 --start x=0,0,1 --script ";
  EXPECT_THAT(output(path + "'1:Read; 0:Read(x=1)'"),
              AllOf(ContainsRegex("1 +1 +Read\\(2\\)"), ContainsRegex("2 +0 +Read\\(1\\)")));
  expect_refusal(path + "0:Read", "`Read` at process 0 is not enabled");
}

// The time limit comes while the execution is played or while it is written, on any machine.
TEST_F(Simulate, LeavesOutAnExecutionThatCannotBeWrittenInTime) {
  const Outcome outcome =
      run("settle simulate herman --graph ring:999 --steps 10000 --timeout 2 --json");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, HasSubstr("is left out, since the run was stopped"));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(R"("cause":"timeout")"), Not(HasSubstr("\"states\""))));
}

TEST_F(Simulate, RefusesWhatTheDaemonCannotDo) {
  expect_refusal(ring + "--script '0; 0'", "step 2 of the script: process 0 is not enabled");
  expect_refusal(ring + "--script '0,1' --daemon central", "step 1 of the script");
  expect_refusal(ring + "--script '0,0'", "step 1 of the script");
  expect_refusal(ring + "--script '0' --daemon synchronous", "step 1 of the script");
  expect_refusal(ring + "--script '1; 0; 1' --bound 1", "more often than the bound of 1");
  expect_refusal(ring + "--script '0:Warp'", "did you mean 'Wrap'");
  expect_refusal(ring + "--script '0(x=3)'", "cannot lead to these values");
  expect_refusal(ring + "--script '7'", "neither the name of a node nor an index");
  expect_refusal(ring + "--start x=0,1", "needs 4");
  expect_refusal(ring + "--start x=9", "whose type is 0..3");
  expect_refusal(ring + "--initial 'root.x == 1'", "no initial configuration has the given values");
  expect_refusal(ring + "--eval 'eventually root.z == 1'", "unknown variable 'z'");
}

TEST_F(Simulate, IsRandomYetSeeded) {
  const std::string command =
      "settle simulate herman --graph ring:7 --initial 'not legitimate' --until legitimate --json "
      "--seed ";
  const std::string first = output(command + "1");
  EXPECT_EQ(output(command + "1"), first);
  EXPECT_NE(output(command + "2"), first);
  EXPECT_THAT(first, ContainsRegex("\"legitimate\":\\[(false,)+true\\]"));
}

TEST_F(Simulate, CountsTheScriptAgainstTheBoundOfItsRandomSteps) {
  write("flip.stab", "protocol flip var x: bool action Flip: true -> p.x := not p.x");
  const std::string instance = " flip.stab --graph path:3 --daemon central --bound 1 --seed ";
  write("lines", "move 0; 1; 2\nundo\nrandom 3\nsave run.json");
  for (const char* seed : {"1", "2", "3"}) {
    EXPECT_THAT(output("settle simulate" + instance + seed + " --script '0; 1' --steps 5"),
                ContainsRegex(" 3 +2 +Flip.* 4 +0 +Flip.* 5 +1 +Flip"));
    output("settle explore" + instance + seed + " <lines");
    EXPECT_THAT(output("settle replay run.json"), HasSubstr("Confirmed 1 trace"));
  }
}

TEST_F(Simulate, JudgesClaimsOnItsOneExecution) {
  EXPECT_THAT(output(ring + "--script 0 --eval 'always root.x == 0'", 1),
              HasSubstr("false after step 1"));
  EXPECT_THAT(output(ring + "--script 1 --eval 'always root.x == 0'", 3),
              HasSubstr("does not decide"));
  EXPECT_THAT(output(ring + "--script '0; 1' --eval 'from root.x == 1: always V[1].x == 2'", 1),
              HasSubstr("fails"));
}

TEST_F(Simulate, JudgesWhatItWalkedBeforeALimit) {
  EXPECT_THAT(
      output(ring + "--script 0 --steps 1000000 --eval 'always root.x == 0' --timeout 0.5", 1),
      AllOf(HasSubstr("fails"), HasSubstr("Stopped after")));
}

TEST_F(Simulate, SavesAnExecutionThatReplayChecks) {
  output(ring + "--script '0; 3' --json > run.json");
  EXPECT_THAT(output("settle replay run.json"), HasSubstr("Confirmed 1 trace"));
  EXPECT_THAT(run("sed 's/{\"x\":2}/{\"x\":3}/' run.json | settle replay -").err,
              HasSubstr("step 1"));
}

TEST_F(HuntCommand, ExitsWithOneOrThreeAndItsTracesReplay) {
  output("settle hunt dijkstra --graph ring:6 -p K=3 --effort 0.02 --json > found.json", 1);
  EXPECT_THAT(output("settle replay found.json"), HasSubstr("Confirmed"));
  output(
      "settle hunt dijkstra --graph ring:6 --measure steps --eval 'witness legitimate' --effort "
      "0.01 --json > none.json",
      3);
  EXPECT_THAT(read("none.json"),
              AllOf(Not(HasSubstr("\"holds\"")), HasSubstr("\"lower_bound\":true")));
  EXPECT_THAT(output("settle replay none.json"), HasSubstr("Confirmed 2 traces"));
}

TEST_F(Simulate, SaysWhetherTheConditionOfUntilWasReached) {
  const std::string command =
      "settle simulate independent_set_turau --graph ring:20 --until legitimate";
  EXPECT_THAT(output(command + " --steps 2"),
              HasSubstr("The condition `legitimate` was not reached."));
  EXPECT_THAT(output(command + " --steps 2 --json"),
              HasSubstr(R"("until":{"condition":"legitimate","reached":false})"));
  EXPECT_THAT(output(command), testing::Not(HasSubstr("not reached")));
  EXPECT_THAT(output(command + " --json"), HasSubstr(R"("reached":true)"));
}

}  // namespace
}  // namespace settle
