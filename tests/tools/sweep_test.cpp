// `settle sweep` and `settle test`, end to end.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Sweep : public Shell {
 protected:
  Sweep() { write("climb.stab", climb); }

  std::size_t instances(const std::string& arguments) {
    return lines_of(output("settle sweep --json " + arguments)).size();
  }
};

TEST_F(Sweep, ChecksEachInstanceOnceUpToIsomorphism) {
  const std::string ids = " --eval 'always forall q in V: id(q) >= 0'";
  EXPECT_EQ(instances("climb.stab --graphs connected:2..5 --ids all --root all"), 30);
  EXPECT_EQ(instances("climb.stab --graphs connected:4 --ids all" + ids), 38);
  EXPECT_EQ(instances("bfs --graphs connected:4 --root all"), 11);
  EXPECT_EQ(
      instances("climb.stab --graphs connected:4 --numbering all --eval 'always V[0].x >= 0'"), 38);
  EXPECT_EQ(instances("climb.stab --graphs path:3 -p Top=1,2..3,n"), 3);
  EXPECT_THAT(output("(nauty-geng -cq 4; nauty-geng -cq 4 | nauty-ranlabg -q -S1) | "
                     "settle sweep climb.stab --graphs -"),
              HasSubstr("6 instances on 6 graphs"));
}

TEST_F(Sweep, SaysWhatItDidNotVary) {
  EXPECT_THAT(output("settle sweep lra_mutex --graphs path:2"),
              AllOf(HasSubstr("reads ids, and only one"), HasSubstr("reads the numbering")));
  EXPECT_THAT(output("settle sweep bfs --graphs path:3"),
              HasSubstr("reads the root, and only one"));
  EXPECT_THAT(output("settle sweep bfs --graphs path:3 --root all"), Not(HasSubstr("warning")));
}

TEST_F(Sweep, SkipsWhatTheProtocolRefuses) {
  EXPECT_THAT(output("settle sweep herman --graphs ring:3..6"),
              HasSubstr("2 instances, such as ring:4"));
  expect_refusal("settle sweep dijkstra --graphs star:4..5", "all were skipped");
  EXPECT_THAT(output("settle sweep climb.stab --graphs path:2..5 -p Top=n..3"),
              HasSubstr("2 instances, such as path:4: a parameter's range is empty"));
}

TEST_F(Sweep, ItsCommandReproducesTheSmallestFailure) {
  const std::string text = output(
      "settle sweep climb.stab --graphs connected:2..4 --root all -p Top=1..2 "
      "--eval 'always degree(root) + root.x < 5'",
      1);
  EXPECT_THAT(text, HasSubstr("The smallest failure: star:4 with Top = 2"));
  const std::string command = lines_of(text.substr(text.find("settle check"))).front();
  EXPECT_THAT(output(command, 1), HasSubstr("broken in 27 configurations"));
}

TEST_F(Sweep, ARangeMayUseAnother) {
  write("two.stab", std::string(climb) + "param A = 0\n");
  EXPECT_EQ(instances("two.stab --graphs path:2 -p A=1..Top -p Top=1..3"), 6);
  expect_refusal("settle sweep two.stab --graphs path:2 -p A=0..9223372036854775807", "limit");
}

TEST_F(Sweep, AnErrorInOneInstanceSparesTheOthers) {
  EXPECT_THAT(
      output("settle sweep dijkstra --graphs ring:3 -p K=0,3", 2),
      AllOf(HasSubstr("The smallest error: ring:3 with K = 0"), HasSubstr("passes with K = 3")));
}

TEST_F(Sweep, WritesTheWorstCaseOfEachSize) {
  output("settle sweep climb.stab --graphs trees:3..4 --measure moves --csv t.csv --latex t.tex");
  EXPECT_EQ(read("t.csv"),
            "n,instances,hold,fail,unknown,errors,moves\n3,1,1,0,0,0,6\n4,2,2,0,0,0,8\n");
  EXPECT_THAT(read("t.tex"),
              HasSubstr("$n$ & instances & hold & fail & moves \\\\\n\\hline\n3 & 1 & 1 & 0 & 6"));
  EXPECT_THAT(output("settle sweep climb.stab --graphs path:2 --csv /dev/stdout"),
              AllOf(HasSubstr("Top = 2"), HasSubstr("\n2,1,1,0,0,0\n")));
  expect_refusal("settle sweep climb.stab --graphs path:2 --csv absent/t.csv", "cannot write");
}

TEST_F(Sweep, JsonLinesComeInOneOrderAndReplay) {
  const std::string command =
      "settle sweep matching --graphs connected:2..4 --daemon distributed --json";
  const std::string lines = output(command + " --threads 1", 1);
  EXPECT_EQ(lines, output(command + " --threads 4", 1));
  EXPECT_EQ(json::parse(lines_of(lines).front())["graph6"], "A_");
  EXPECT_THAT(output(command + " | settle replay -"), HasSubstr("Confirmed"));
}

TEST_F(Sweep, ALimitNeverReadsAsSuccess) {
  EXPECT_THAT(output("settle sweep climb.stab --graphs connected:2..6 --timeout 0.000001", 3),
              HasSubstr("Stopped"));
  EXPECT_THAT(output("settle sweep dijkstra --graphs ring:3,10 --store indexed --symmetry off "
                     "--memory 20M --measure steps",
                     3),
              HasSubstr("1 hold, 0 fail, 1 unknown"));
}

TEST_F(Sweep, AClosedOutputIsAnErrorAndSparesTheJournal) {
  output("settle sweep climb.stab --graphs path:2 --json --journal j >&-", 2);
  EXPECT_EQ(lines_of(read("j")).size(), 2);
}

TEST_F(Sweep, ResumesAfterAKill) {
  // The output fills a pipe that nobody reads, so the sweep cannot end before it is killed.
  const std::string command = "settle sweep climb.stab --graphs connected:2..6 -p Top=1 --json";
  output("mkfifo pipe; exec 3<>pipe; " + command +
             " >pipe & "
             "for i in $(seq 600); do (($(cat .cache/settle/* | wc -l) > 5)) && break; sleep 0.05; "
             "done; "
             "kill -9 $!; wait $!",
         137);
  const Outcome resumed = run(command);
  EXPECT_THAT(resumed.err, HasSubstr("instances from the journal"));
  EXPECT_EQ(resumed.out, output(command + " --journal none"));
  EXPECT_EQ(output("ls .cache/settle"), "");
}

TEST_F(Sweep, ResumesAfterAFullDisk) {
  const std::string command = "settle sweep climb.stab --graphs connected:2..5 --journal j";
  expect_refusal("ulimit -f 8; " + command, "cannot write the journal j");
  const auto kept = std::ranges::count(read("j"), '\n') - 1;
  EXPECT_THAT(output(command),
              AllOf(HasSubstr(std::to_string(kept) + " instances from the journal"),
                    HasSubstr("holds on all 30 instances")));
  EXPECT_EQ(lines_of(read("j")).size(), 31);
}

TEST_F(Sweep, NeverReusesTheResultOfAnotherQuestion) {
  write("climb.stab", std::string(climb) + "import extra\n");
  write("extra.stab", "module extra\nproperty fine: always true\n");
  const std::string command = "settle sweep climb.stab --graphs path:2..3 --journal j ";
  output(command);
  EXPECT_THAT(output(command + "--threads 1"), HasSubstr("2 instances from the journal"));
  for (const char* change :
       {"-p Top=1", "--daemon synchronous", "--fairness weak", "--bound 1", "--measure steps",
        "--property fine", "--initial true", "--root 1", "--symmetry off", "--precision 0.1"}) {
    EXPECT_THAT(output(command + change), Not(HasSubstr("from the journal"))) << change;
  }
  write("extra.stab", "module extra\nproperty fine: always false\n");
  EXPECT_THAT(output(command, 1), Not(HasSubstr("from the journal")));
}

using Cluster = Sweep;

TEST_F(Cluster, RanksGiveTheSameResultsAndJournal) {
  if (!is_file(SETTLE_PROGRAM_DIR "/settle_mpi.so")) GTEST_SKIP() << "built without MPI";
  const std::string mpirun = "mpirun --allow-run-as-root --oversubscribe -n 3 ";
  const std::string sweep =
      "settle sweep matching --graphs - --daemon distributed --measure steps --json ";
  output("nauty-geng -cq 5 >five.g6");
  EXPECT_EQ(output(mpirun + sweep + "--threads 2 --journal shared <five.g6", 1),
            output(sweep + "--journal alone <five.g6", 1));
  EXPECT_EQ(output("sort shared"), output("sort alone"));
  EXPECT_THAT(run(sweep + "--journal shared <five.g6").err,
              HasSubstr("21 instances from the journal"));
  EXPECT_THAT(output("TERM=xterm NO_COLOR= " + mpirun + "settle sweep bfs --graphs path:2"),
              Not(HasSubstr("\x1b")));
  expect_refusal(mpirun + "settle sweep absent --graphs path:2", "neither a file nor");
}

}  // namespace
}  // namespace settle
