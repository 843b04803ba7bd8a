// `settle prove` on one network, as a user runs it.

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::HasSubstr;
using testing::Not;
using ProveCommand = Shell;

TEST_F(ProveCommand, RefusesOptionsThatDoNotGoTogether) {
  expect_refusal("settle prove matching --graph ''", "--graph: the value is empty");
  expect_refusal("settle prove matching --root all", "covers all ids and roots");
  expect_refusal("settle prove matching --graph ring:4 --max-degree 2", "and not both");
  expect_refusal("settle prove matching --graph ring:4 --measure steps", "no option --measure");
}

TEST_F(ProveCommand, IsSuggestedForANetworkTooLargeToCheck) {
  EXPECT_THAT(output("settle check matching --graph complete:100", 3), HasSubstr("`settle prove`"));
}

TEST_F(ProveCommand, PrintsAPotentialThatGivesItsBound) {
  write("climb.stab", climb);
  EXPECT_THAT(output("settle prove climb.stab --graph ring:20 -p Top=11 --property convergence"),
              HasSubstr("2   x = 9\n    1   x = 10\n"));
  // The greatest f is 2 and the greatest g is 6.
  EXPECT_THAT(
      output(
          "settle prove grundy_coloring --max-degree 2 --property convergence | tr -s '\\n ' ' '"),
      HasSubstr("by at least 2 for each move, so no execution has more than n + 3m moves"));
}

TEST_F(ProveCommand, ItsReportNamesTheMethodAndReplays) {
  const std::string command = "settle prove matching --graph ring:20 --daemon distributed --json";
  const std::string report = output(command + " | tee found.json");
  EXPECT_THAT(report, HasSubstr(R"("name":"closure","verdict":"holds","method":"satisfiability")"));
  EXPECT_THAT(report, HasSubstr(R"("verdict":"fails","method":"bounded search")"));
  EXPECT_EQ(output(command + " --threads 1", 1), report);
  EXPECT_THAT(output("settle replay found.json"), HasSubstr("Confirmed 2 traces"));
}

TEST_F(ProveCommand, ReportsTheBoundWhetherOrNotItIsWithinTheClaim) {
  write("climb.stab", climb);
  const auto within = [&](int moves, int status) {
    return output(
        "settle prove climb.stab --graph ring:60 --json --effort 0.1 --eval "
        "'eventually terminal within " +
            std::to_string(moves) + " moves'",
        status);
  };
  EXPECT_THAT(within(120, 0), HasSubstr(R"("at_most":120)"));
  const std::string late = within(119, 1);
  EXPECT_THAT(late, HasSubstr(R"("at_most":120)"));
  EXPECT_THAT(late, HasSubstr(R"("method":"hunt")"));
}

TEST_F(ProveCommand, ReportsAnErrorOnlyIfItCanBeReached) {
  const std::string rules = "protocol p\nvar x: 0..3\naction Up: p.x != 1 -> p.x := p.x + 1\n";
  write("open.stab", rules + "property c: closed root.x == 1\n");
  expect_refusal("settle prove open.stab --graph ring:50", "in this configuration");
  write("guarded.stab",
        rules + "initial: forall q in V: q.x == 0\nproperty c: closed root.x == 1\n");
  output("settle prove guarded.stab --graph ring:50");
  expect_refusal("settle prove guarded.stab --graph ring:50 --eval 'always 1 / (1 - root.x) >= 0'",
                 "division by zero");
  expect_refusal("settle prove guarded.stab --graph ring:50 --initial 'root.x == 1'",
                 "no configuration is initial");
}

TEST_F(ProveCommand, ProvesNothingWhileAnErrorMayLieFarAhead) {
  write("far.stab",
        "protocol far\nvar x: 0..1000000000\ninitial: forall q in V: q.x == 0\n"
        "action Up: true -> p.x := p.x + 1\nproperty c: always true\n");
  const std::string report =
      output("settle prove far.stab --graph path:2 --effort 0.005 --json", 3);
  EXPECT_THAT(report, HasSubstr("an evaluation error in an action at far.stab:4: "));
  EXPECT_THAT(report, HasSubstr("1000000001"));
}

TEST_F(ProveCommand, ExhaustsWhatIsSmall) {
  const std::string ring = output("settle prove dijkstra --graph ring:5 --json");
  EXPECT_THAT(ring, HasSubstr(R"("name":"closure","verdict":"holds","method":"satisfiability")"));
  EXPECT_THAT(ring, HasSubstr(R"("name":"convergence","verdict":"holds","method":"exhaustion")"));
  for (const std::string question :
       {"--faults transient:1 --property convergence", "--eval 'always (possibly legitimate)'"}) {
    EXPECT_THAT(output("settle prove dijkstra --graph ring:4 " + question),
                HasSubstr("holds  by exhaustion"));
  }
}

TEST_F(ProveCommand, ExhaustsAWideTypeOfWhichLittleIsReached) {
  write("threes.stab",
        "protocol threes\nglobal var x: 0..1000000000000\ninitial: x == 0\n"
        "action Up: p == root and x != 3000 -> x := x + 3\nproperty c: always x != 2000\n");
  EXPECT_THAT(output("settle prove threes.stab --graph path:2"), HasSubstr("holds  by exhaustion"));
  expect_refusal("sed -i s/+.3/+999999999/ threes.stab; settle prove threes.stab --graph path:2",
                 "in this configuration");
}

TEST_F(ProveCommand, NamesTheEffortThatWouldExhaustTheNetwork) {
  const std::string command =
      "settle prove dijkstra --property convergence --bound 9 --json --graph ";
  EXPECT_THAT(output(command + "ring:5 --effort 0.001", 3), HasSubstr("An effort of 7 would"));
  EXPECT_THAT(output(command + "ring:20 --effort 0.001", 3), HasSubstr("too large to exhaust"));
}

// `even` needs two steps of induction, so it is not among the guesses that survive.
TEST_F(ProveCommand, AssumesTheInvariantsThatItHasProved) {
  write("turns.stab", R"(protocol turns
daemon central
global var a, b: 0..31
global var clock: 0..1023
global var alarm: bool
var noise: 0..999999
initial: a == 0 and b == 2 and not alarm
action Turn: p == root -> alarm := alarm or (a mod 2 == 1 and clock == 0); clock := (clock + 1) mod 1024;
  a := (a + b) mod 32; b := (a + 32 - b) mod 32; a := (a + 34 - b) mod 32
property quiet: always not alarm
property even: always a mod 2 == 0
)");
  const std::string command = "settle prove turns.stab --graph path:3 --effort 0.04";
  output(command + " --property quiet", 3);
  EXPECT_THAT(output(command), HasSubstr("quiet  holds  by induction"));
}

TEST_F(ProveCommand, ItsLongerAttemptsGiveOneReportOnAnyNumberOfThreads) {
  write("hard.stab", R"(protocol hard
import dijkstra
query returns: always eventually root.x == 0
query rests: eventually always root.x == 0
query soon: eventually legitimate within 8 steps
)");
  for (const std::string graph : {"ring:5", "ring:12"}) {
    const std::string command = "settle prove hard.stab --effort 0.02 --json --graph " + graph;
    const std::string alone = run(command + " --threads 1").out;
    EXPECT_THAT(alone, HasSubstr(R"("name":"soon","verdict":"fails")"));
    EXPECT_EQ(run(command + " --threads 4").out, alone);
  }
}

TEST_F(ProveCommand, RefutesOnDiagramsBeforeItProvesTheLemmas) {
  const std::string text =
      output("settle prove dijkstra --graph ring:12 -p K=11 --property convergence", 1);
  EXPECT_THAT(text, HasSubstr("convergence  fails  by exhaustion"));
  EXPECT_THAT(text, testing::Not(HasSubstr("lemma;")));
}

TEST_F(ProveCommand, HandlesWideIntegers) {
  write("wide.stab",
        "protocol wide\nvar x: 0..1000000000000\n"
        "action Copy: exists q in N(p): q.x < p.x -> p.x := min(q in N(p): q.x)\n");
  output("settle prove wide.stab --graph ring:20 --eval 'every step next(root.x) <= root.x'");
  EXPECT_THAT(
      output("settle prove wide.stab --graph ring:20 --eval 'always root.x != 987654321987'", 1),
      HasSubstr("987654321987"));
}

TEST_F(ProveCommand, ShowsTheStepThatDefeatsInduction) {
  write("even.stab",
        "protocol even\ndaemon central\nvar x: 0..999\ninitial: forall q in V: q.x == 0\n"
        "action Two: true -> p.x := (p.x + 2) mod 1000\nproperty odd: always root.x != 501\n");
  EXPECT_THAT(output("settle prove even.stab --graph ring:9 --effort 0.01", 3),
              HasSubstr("process 0: x = 499; takes Two; then x = 501"));
  output("echo 'query even: always root.x mod 2 == 0' >> even.stab");
  output("settle prove even.stab --graph ring:9 --property odd");
}

TEST_F(ProveCommand, WarnsOfAVacuousClaim) {
  const Outcome outcome =
      run("settle prove matching --graph ring:30 --eval "
          "'closed Married(root) and root.mate == none'");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("holds vacuously"));
}

TEST_F(ProveCommand, ALimitKeepsTheAnswersSoFar) {
  const std::string report = output(
      "timeout 20 settle prove dijkstra --graph ring:16 --effort 1000 --timeout 2 --json", 3);
  EXPECT_THAT(report, HasSubstr(R"("cause":"timeout")"));
  EXPECT_THAT(report, HasSubstr(R"("name":"convergence","verdict":"unknown")"));
  const std::string starved = output(
      "settle prove lra --graph ring:300 --property conflict_freedom --memory 20M --json", 3);
  EXPECT_THAT(starved, HasSubstr(R"("cause":"memory")"));
  EXPECT_THAT(starved, Not(HasSubstr(R"("verdict":"holds")")));
}

TEST_F(ProveCommand, RunsInASuiteAndIsRecorded) {
  write("draft.toml",
        "[[case]]\nprotocol = 'dijkstra3'\ncommand = 'prove'\ngraph = 'ring:40'\n"
        "args = ['--property', 'closure']\n"
        "[[case]]\nprotocol = 'independent_set'\nmax_degree = 2\n"
        "args = ['--eval', 'eventually terminal']\n");
  output("settle test draft.toml --record kept.toml");
  EXPECT_THAT(read("kept.toml"), HasSubstr("command = \"prove\"\nmax_degree = 2\n"));
  output("settle test kept.toml");
  EXPECT_THAT(output("sed -i s/holds/fails/ kept.toml; settle test kept.toml", 1),
              HasSubstr("to run it: settle prove independent_set --max-degree 2"));
  write("counts.toml",
        "[[case]]\nprotocol = 'matching'\ncommand = 'prove'\ngraph = 'ring:4'\nconfigurations = "
        "81\n");
  expect_refusal("settle test counts.toml", "not a key of a case for 'prove'");
}

TEST_F(ProveCommand, EvaluatesNoConditionOfAClaimBeforeItsFromIsMet) {
  write("z.stab", R"(protocol z  daemon central weak  var x: 0..3  var t: 0..5
      initial: forall q in V: q.x == 0 and q.t == 0
      action Up: p.x < 3 and p.t == 5 -> p.x := p.x + 1
      action Tick: true -> p.t := (p.t + 1) mod 6
      property c: from root.x == 1: always eventually (3 / root.x >= 1 and root.t == 0))");
  output("settle check z.stab --graph ring:3");
  output("settle prove z.stab --graph ring:3");
  output("settle hunt z.stab --graph ring:3 --effort 0.01", 3);
  output("settle simulate z.stab --graph ring:3 --property c --steps 60", 3);
  expect_refusal("settle hunt z.stab --graph ring:3 --eval 'from 3 / root.x == 1: always true'",
                 "division by zero");
}

TEST_F(ProveCommand, SaysIfOnlyMemoryKeepsItFromExhausting) {
  EXPECT_THAT(output("settle prove dijkstra --graph ring:9 --property convergence --effort 0.001 "
                     "--memory 30M",
                     3),
              HasSubstr("--memory"));
}

}  // namespace
}  // namespace settle
