// --timeout, Ctrl-C and SIGTERM: whatever a run is doing, it stops and prints what it has.
//
// Each command here would run for minutes or for ever if it did not stop. A guard kills it long
// before that, so no test depends on the speed of the machine.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Stopping : public Shell {
 protected:
  Stopping() {
    write("climb.stab", climb);
    // Opening a named pipe that nobody writes never returns, and never polls.
    output("mkfifo silent silent.stab");
  }

  // The shell's standard input is a pipe that stays open and empty.
  static std::string guarded(const std::string& command) {
    return "mkfifo -m 600 .in; exec <>.in; rm .in; timeout -s KILL 30 " + command;
  }

  std::string timed_out(const std::string& arguments, int status = 3) const {
    return output(guarded("settle " + arguments + " --timeout 0.2"), status);
  }

  // The signal is sent once the program has a second thread, and so has begun its work.
  std::string interrupted(const std::string& arguments) const {
    return output(guarded("bash -c 'echo $$ >pid; exec settle \"$@\"' - " + arguments) +
                      " <&0 & until [ -s pid ] && (($(ls /proc/$(<pid)/task | wc -l) != 1)); do "
                      "sleep 0.02; done; sleep 0.2; kill -INT $(<pid); rm pid; wait $!",
                  130);
  }

  // The signal is sent once the shell condition holds.
  Outcome signalled(const std::string& signal, const std::string& condition,
                    const std::string& arguments) const {
    return run(guarded("bash -c 'echo $$ >pid; exec settle \"$@\"' - " + arguments) +
               fmt::format(" <&0 & until {}; do kill -0 $! || exit; sleep 0.02; done; "
                           "kill -{} $(<pid); wait $!",
                           condition, signal));
  }

  void write_protocol(const std::string& declarations) const {
    write("p.stab",
          "protocol p\nvar x: 0..2\naction A: p.x > 0 -> p.x := p.x - 1\n" + declarations);
  }

  // No two calls have the same arguments, so it does not help to remember them.
  static constexpr const char* fibonacci =
      "recursive(60) def F(a, b) = if a <= 1 then 1 else F(a - 2, 2 * b) + F(a - 1, 2 * b + 1)\n"
      "def R(a) = F(a, 0)\n";
  static constexpr const char* time_is_up = "Stopped: the time limit was reached";
};

TEST_F(Stopping, ABoundedDaemonWithCoins) {
  const std::string command =
      "check herman --graph ring:15 --daemon distributed --bound 1 --property convergence";
  EXPECT_THAT(output(guarded("settle " + command + " --timeout 1"), 3),
              AllOf(ContainsRegex("convergence +unknown"), HasSubstr(time_is_up)));
  EXPECT_THAT(interrupted(command),
              AllOf(ContainsRegex("convergence +unknown"), HasSubstr("Stopped: interrupted")));
}

TEST_F(Stopping, AClaimThatIsSlowToCompileKeepsTheAnswersBeforeIt) {
  write_protocol(
      "property first: always root.x < 2\n"
      "property z: always forall s in subsets(0..15): "
      "forall k in 0..999: size(s) + root.x * k < 18\n");
  const json report = json::parse(output(
      guarded("settle check p.stab --graph path:3 --timeout 1 --json --html p.html --dot p.dot"),
      1));
  EXPECT_EQ(report["properties"][0]["verdict"], "fails");
  EXPECT_NE(report["properties"][1]["verdict"], "fails");
  EXPECT_THAT(read("p.html"), HasSubstr("</html>"));
  EXPECT_THAT(read("p.dot"), HasSubstr("graph"));
}

TEST_F(Stopping, ASlowRecursion) {
  write_protocol(std::string(fibonacci) + "property z: always R(55 + root.x) < 0\n");
  for (const std::string command : {"hunt", "check", "simulate --property z"}) {
    // The engine may find the failure in time, but the plain evaluator cannot confirm it.
    const Outcome outcome =
        run(guarded("settle " + command + " p.stab --graph path:3 --timeout 0.5"));
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr("the time limit was reached"));
    EXPECT_THAT(outcome.out, ContainsRegex(outcome.status == 1 ? "z +fails" : "z +unknown"));
    EXPECT_THAT(outcome.status, testing::AnyOf(1, 3));
  }
}

TEST_F(Stopping, ALargeSpaceFromOneInitialConfiguration) {
  write("r.stab", R"(protocol regular_ring
topology ring
daemon central
var step: 0..3
var got: 0..1
initial: forall q in V: q.step == 0 and q.got == 0
def Readable(q) = if q.step == 0 then {0} else if q.step == 1 then {0, 1} else {1}
action Write: p.step < 2 -> p.step := p.step + 1
action Read: p.step == 2 -> p.got := any Readable(pred(p)); p.step := 3
property someone_sees_one: always terminal implies exists q in V: q.got == 1
)");
  EXPECT_THAT(output(guarded("settle check r.stab --graph ring:16 --store hashed --timeout 1"), 3),
              AllOf(ContainsRegex("someone_sees_one +unknown"), HasSubstr(time_is_up)));
}

TEST_F(Stopping, ASimulationKeepsItsExecutionWhenAConditionIsSlow) {
  write_protocol(fibonacci);
  const json report = json::parse(output(
      guarded("settle simulate p.stab --graph path:2 --start x=1 --daemon central --timeout 1 "
              "--eval 'R(55 + root.x) > 0' --json"),
      3));
  EXPECT_EQ(report["trace"]["steps"].size(), 2);
  EXPECT_EQ(report["stopped"]["cause"], "timeout");
}

TEST_F(Stopping, BeforeThereIsAnInstance) {
  write_protocol(std::string(fibonacci) + "require R(55) > 0\nproperty z: always true\n");
  EXPECT_THAT(timed_out("check p.stab --graph path:2"),
              AllOf(ContainsRegex("z +unknown"), HasSubstr(time_is_up)));
  for (const std::string command : {"check", "hunt", "simulate"}) {
    write("report.json", timed_out(command + " climb.stab --graph - --json"));
    EXPECT_EQ(json::parse(read("report.json"))["stopped"]["cause"], "timeout");
    EXPECT_THAT(output("settle replay report.json"), HasSubstr("has no answers"));
  }
  EXPECT_THAT(timed_out("check silent.stab --graph path:2"), HasSubstr(time_is_up));
  EXPECT_THAT(interrupted("check climb.stab --graph silent"), HasSubstr("Stopped: interrupted"));
}

TEST_F(Stopping, ALargeDotFile) {
  output("(echo 'graph { 0 -- 1'; yes '0 [a=1]' | head -7000000; echo '}') >g.dot");
  EXPECT_THAT(output(guarded("settle check climb.stab --graph g.dot --timeout 0.01"), 3),
              HasSubstr(time_is_up));
}

TEST_F(Stopping, TheHeadingDoesNotCompileALargeProtocol) {
  EXPECT_THAT(output(guarded("settle simulate matching --graph complete:400 --steps 1")),
              HasSubstr("400 processes, linked 0-1, 0-2"));
  const std::string proof = "prove matching --graph complete:400";
  EXPECT_THAT(timed_out(proof), HasSubstr(time_is_up));
  EXPECT_THAT(interrupted(proof), HasSubstr("Stopped: interrupted"));
  EXPECT_THAT(output(guarded("settle " + proof + " --memory 48M"), 3),
              HasSubstr("the limit is 48 MiB"));
  EXPECT_THAT(output("settle check matching --graph complete:4"),
              ContainsRegex("ids +any \\(never read\\)"));
}

// The report is longer than a pipe holds, and the shell keeps the pipe open without reading more
// than a byte.
TEST_F(Stopping, AReaderThatDoesNotRead) {
  const std::string listing =
      "check climb.stab --graph path:8 --list true --list-limit 9999 --json --html p.html";
  const Outcome late = run(guarded("settle " + listing + " --timeout 1 1<>silent"));
  EXPECT_EQ(late.status, 3);
  EXPECT_THAT(late.err, HasSubstr("some output is cut short"));
  EXPECT_THAT(output("cat p.html; rm p.html"), HasSubstr("</html>"));
  for (const char* signal : {"INT", "TERM"}) {
    EXPECT_EQ(signalled(signal, "read -rn1 -t0.02 <>silent", listing + " 1<>silent").status, 130);
    EXPECT_THAT(output("cat p.html; rm p.html"), HasSubstr("</html>"));
  }
  EXPECT_THAT(timed_out("check climb.stab --graph path:2 --html silent"), HasSubstr("hold"));
}

TEST_F(Stopping, AnInterruptCountsThoughTheWholeReportGetsThrough) {
  const Outcome outcome = run(guarded(
      "bash -c 'echo $$ >pid; exec settle check climb.stab --graph path:8 --list true "
      "--list-limit 9999 --json' | (read -rn1; kill -INT $(<pid); cat); exit ${PIPESTATUS[0]}"));
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(outcome.out, HasSubstr(R"("verdict":"holds")"));
}

// To write a trace as JSON, the guards are evaluated in each state. Only the compiler remembers the
// calls that a guard makes.
TEST_F(Stopping, ATraceThatIsSlowToWriteLeavesItsVerdict) {
  write_protocol(
      "recursive(60) def R(a) = if a <= 1 then 1 else R(a - 2) + R(a - 1)\n"
      "action B: p.x == 2 and R(55) < 0 -> skip\nproperty z: always root.x < 2\n");
  const json report = json::parse(output(
      guarded("settle check p.stab --graph path:2 --timeout 1 --json --html p.html --itf p.itf"),
      1));
  EXPECT_EQ(report["properties"][0]["verdict"], "fails");
  EXPECT_FALSE(report["properties"][0].contains("trace"));
  EXPECT_THAT(report["warnings"].dump(), HasSubstr("the trace of 'z', with 0 steps, is left out"));
  EXPECT_THAT(read("p.html"), HasSubstr("</html>"));
  EXPECT_THAT(output("ls -A"), Not(HasSubstr(".part")));
}

TEST_F(Stopping, SigtermKeepsTheNetworksThatWereSampled) {
  write_protocol(std::string(fibonacci) +
                 "require R(if n == 3 then 55 else 1) > 0\nlegitimate: terminal\n");
  EXPECT_EQ(signalled("TERM", "grep -qs path:2 lines",
                      "sample p.stab --graphs path:2..4 --runs 5 --json --csv t.csv >lines")
                .status,
            130);
  EXPECT_THAT(read("t.csv"), HasSubstr("\n\"path:2\",2,1,5,0,"));
}

// The shell that starts it is in the same process group, and notes any signal that reaches it.
TEST_F(Stopping, ASignalToExploreReachesNoOtherProcess) {
  write("session", R"(trap 'echo INT >>got' INT; trap 'echo TERM >>got' TERM
    bash -c 'echo $$ >pid; exec settle explore climb.stab --graph path:2'; echo "status $?" >>got)");
  output(guarded("script -qec 'bash session' /dev/null") + R"sh( <&0 >screen &
    prompts() { until (($(grep -c '> ' screen) >= $1)); do kill -0 $! || exit; sleep 0.05; done; }
    prompts 1; sleep 0.2; kill -INT $(<pid); prompts 2; kill -TERM $(<pid); wait $!)sh");
  EXPECT_EQ(read("got"), "status 130\n");
}

TEST_F(Stopping, ASweepThatWaitsForItsGraphs) {
  EXPECT_THAT(timed_out("sweep climb.stab --graphs - --csv t.csv --html t.html"),
              AllOf(HasSubstr("climb on -"), HasSubstr("was still listing its graphs")));
  EXPECT_EQ(read("t.csv"), "n,instances,hold,fail,unknown,errors\n");
  EXPECT_THAT(read("t.html"), HasSubstr("</html>"));
  EXPECT_THAT(interrupted("sweep climb.stab --graphs -"), HasSubstr("Stopped: interrupted"));
}

class StoppingSweeps : public Stopping {
 protected:
  // Only the instances of three processes are slow.
  StoppingSweeps() {
    write_protocol(std::string(fibonacci) +
                   "require R(if n == 3 then 55 else 1) > 0\nproperty z: always true\n");
  }
};

TEST_F(StoppingSweeps, TheJournalKeepsWhatWasFinished) {
  EXPECT_THAT(output(guarded("settle sweep p.stab --graphs path:2..4 --threads 1 --journal j "
                             "--csv t.csv --timeout 1"),
                     3),
              AllOf(HasSubstr("1 hold, 0 fail, 1 unknown"), HasSubstr("The journal is j")));
  EXPECT_THAT(read("t.csv"), HasSubstr("\n2,1,1,0,0,0\n3,1,0,0,1,0\n"));
  EXPECT_THAT(output("settle sweep p.stab --graphs path:2 --journal j"),
              HasSubstr("1 instance from the journal"));
}

TEST_F(StoppingSweeps, SigtermKeepsWhatWasFinished) {
  const Outcome outcome =
      signalled("TERM", "grep -qs key j",
                "sweep p.stab --graphs path:2..4 --threads 1 --journal j --csv t.csv");
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(outcome.out, HasSubstr("1 hold, 0 fail"));
  EXPECT_THAT(read("t.csv"), HasSubstr("\n2,1,1,0,0,0\n"));
}

TEST_F(StoppingSweeps, OneSlowInstanceSparesTheOthers) {
  EXPECT_THAT(output(guarded("settle sweep p.stab --graphs path:2..5 --threads 1 "
                             "--instance-timeout 1"),
                     3),
              HasSubstr("3 hold, 0 fail, 1 unknown"));
}

TEST_F(StoppingSweeps, OnSeveralRanks) {
  if (!is_file(SETTLE_PROGRAM_DIR "/settle_mpi.so")) GTEST_SKIP() << "built without MPI";
  EXPECT_THAT(output(guarded("mpirun --allow-run-as-root --oversubscribe -n 2 settle sweep p.stab "
                             "--graphs path:3 --timeout 3"),
                     3),
              HasSubstr("0 hold, 0 fail"));
}

TEST_F(StoppingSweeps, CtrlCReachesTheRanks) {
  if (!is_file(SETTLE_PROGRAM_DIR "/settle_mpi.so")) GTEST_SKIP() << "built without MPI";
  run("timeout -s KILL 30 bash -c 'echo $$ >pid; exec mpirun --allow-run-as-root --oversubscribe "
      "-n 2 settle sweep p.stab --graphs path:2..3 --journal j --csv t.csv' & "
      "until grep -qs key j; do kill -0 $! || exit; sleep 0.05; done; kill -INT $(<pid); wait $!");
  EXPECT_THAT(read("t.csv"), HasSubstr("\n2,1,1,0,0,0\n3,1,0,0,1,0\n"));
}

constexpr const char* quick_case = "[[case]]\nprotocol = \"climb.stab\"\ngraph = \"path:2\"\n";

TEST_F(Stopping, ACaseThatNeverPollsSparesTheOthers) {
  const std::string limited = "args = [\"--timeout\", \"0.1\"]\nexit = 3\n";
  write("s.toml", fmt::format("[[case]]\nprotocol = \"climb.stab\"\ngraph = \"silent\"\n{0}{1}"
                              "[[case]]\nprotocol = \"climb.stab\"\ngraphs = \"silent\"\n{0}{1}",
                              limited, quick_case));
  for (const std::string threads : {"1", "2"}) {
    EXPECT_THAT(output(guarded("settle test s.toml --threads " + threads)),
                HasSubstr("4 of 4 cases matched"));
  }
}

TEST_F(Stopping, ASuiteReportsTheCasesThatWereFinished) {
  write("s.toml",
        fmt::format("{0}[[case]]\nprotocol = \"climb.stab\"\ngraph = \"silent\"\n{0}", quick_case));
  EXPECT_THAT(output(guarded("settle test s.toml --threads 1 --timeout 1 --junit r.xml "
                             "--record r.toml"),
                     3),
              AllOf(HasSubstr(time_is_up), HasSubstr("1 of 3 cases matched, 2 not finished")));
  EXPECT_THAT(read("r.xml"), HasSubstr(R"(tests="3" failures="0" errors="0" skipped="2")"));
  EXPECT_FALSE(is_file(path("r.toml")));
  EXPECT_THAT(interrupted("test s.toml"), HasSubstr("Stopped: interrupted"));
  EXPECT_THAT(timed_out("test silent"), HasSubstr(time_is_up));
}

TEST_F(Stopping, AReplaySaysWhatItConfirmed) {
  EXPECT_THAT(timed_out("replay -"), AllOf(HasSubstr(time_is_up), HasSubstr("Confirmed 0 traces")));
  EXPECT_THAT(interrupted("replay -"), HasSubstr("Stopped: interrupted"));
  write_protocol(std::string(fibonacci) + "property z: always R(5 + root.x) < 0\n");
  output("settle check p.stab --graph path:2 --json >a; sed 's/R(5 /R(55 /g' a | cat a - >both");
  EXPECT_THAT(output(guarded("settle replay both --timeout 1"), 3),
              AllOf(HasSubstr("z fails: a counterexample"), HasSubstr("Confirmed 1 trace until")));
}

TEST_F(Stopping, ManyWarningsAreCutShortOnTheTerminal) {
  std::string actions;
  for (int i = 0; i < 2000; ++i) actions += fmt::format("action I{}: false -> p.x := 0\n", i);
  write_protocol(actions);
  const Outcome outcome = run("settle check p.stab --graph path:2 --json");
  EXPECT_EQ(lines_of(outcome.err).size(), 3 * 20 + 1);
  EXPECT_THAT(outcome.err, HasSubstr("and 1,980 more warnings"));
  EXPECT_EQ(json::parse(outcome.out)["warnings"].at(1999)["line"], 2003);
  EXPECT_LT(lines_of(output("settle sweep p.stab --graphs path:2..3")).size(), 60);
}

}  // namespace
}  // namespace settle
