// The stated limits, as a user meets them: in 4 GiB, and with no time to do what is refused.
#include <fmt/core.h>

#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::HasSubstr;

class Limits : public Shell {
 protected:
  // The cap on CPU time only keeps a missing limit from hanging the tests.
  void expect_end(const std::string& command, int status, const std::string& message) const {
    EXPECT_THAT(output("ulimit -v 4194304 -t 60; exec 2>&1; " + command, status),
                HasSubstr(message))
        << command;
  }

  // The command that checks a protocol with one bit at each process and these declarations.
  std::string checking(const std::string& declarations, const std::string& arguments) const {
    write("p.stab", "protocol p\nvar x: 0..1\n" + declarations + "\n");
    return "settle check p.stab --threads 2 --graph " + arguments;
  }

  // Which allocation or thread is refused depends on the libraries, so several caps are tried. The
  // first is too low for any run.
  void expect_no_crash_under(std::initializer_list<int> megabytes,
                             const std::string& command) const {
    expect_end("ulimit -d 8192; " + command, 3, "refused a thread");
    for (const int cap : megabytes) {
      const Outcome outcome = run(fmt::format("ulimit -d {} -t 60; {}", cap * 1024, command));
      EXPECT_THAT(outcome.status, testing::AnyOf(0, 3)) << cap << " MiB\n" << outcome;
    }
  }

  static constexpr const char* flip =
      "action Flip: true -> p.x := 1 - p.x\n"
      "initial: forall q in V: q.x == 0\n"
      "property sane: every step next(root.x) >= 0";
};

TEST_F(Limits, AnEndlessFileIsRefused) {
  expect_end("settle check /dev/zero --graph ring:3", 2, "limit of 1 MiB");
  expect_end("settle check bfs --graph /dev/zero", 2, "limit of 64 MiB");
  expect_end("settle test /dev/zero", 2, "limit of 16 MiB");
  expect_end("settle replay /dev/zero", 2, "limit of 512 MiB");
}

TEST_F(Limits, AProtocolThatIsTooLargeIsRefused) {
  std::string doubling = "def F0(a) = a\n";
  for (int i = 1; i <= 60; ++i)
    doubling += fmt::format("def F{0}(a) = F{1}(a) + F{1}(a)\n", i, i - 1);
  write("a.stab", "module a\nimport b\n");
  write("b.stab", "module b\nimport a\n");
  const std::pair<std::string, const char*> cases[] = {
      {"legitimate: " + std::string(100'000, '(') + "true" + std::string(100'000, ')'),
       "limit of 200"},
      {doubling + "legitimate: F60(root.x) > 0", "limit of 10000000"},
      {"import a", "cycle"},
      {"var a[0..1000000000]: bool", "1048576"},
      {"var a: list of (0..9) up to 30", "1048576"},
      {"legitimate: size(subsets(0..29)) > 0", "more than"},
      {"property a: forall i in 0..999: forall j in 0..999: always i + j >= 0", "65536 cases"},
      {"action A: true -> for i in 0..30 { p.x := any {0, 1} }", "65536 ways"}};
  for (const auto& [declarations, message] : cases) {
    expect_end(checking(declarations, "ring:3"), 2, message);
  }
}

TEST_F(Limits, RecursionStopsBeforeTheStackDoes) {
  const std::string deep = "recursive(1000000) def F(a) = if a == 0 then ";
  std::string signs;
  std::string cases;
  for (int i = 0; i < 150; ++i) {
    signs += "- ";
    cases += "0..1 else if a == 0 then ";
  }
  const std::string recursions[] = {
      deep + "0 else 1 + F(a - 1) legitimate: F(900000) > 0",
      deep + "0 else sum(i in {1}: max(j in {1}: min({F(a - 1)}))) legitimate: F(900000) > 0",
      deep + cases + "0..1 else F(a - 1) var y: F(2900)",
      deep + "1/2 else " + signs + "F(a - 1) action A: true -> with probability F(2900) { skip }"};
  for (const std::string& declarations : recursions) {
    expect_end(checking(declarations, "path:2"), 2, "more than 3000 deep");
    expect_end("settle sweep p.stab --graphs path:2..5 --threads 4", 2, "more than 3000 deep");
  }
}

TEST_F(Limits, AGraphFileThatIsTooLargeIsRefused) {
  const std::pair<const char*, const char*> cases[] = {
      {"(echo 'graph { subgraph s {'; seq 500; echo '} subgraph t {'; seq 501 1000; echo '} "
       "subgraph s {}';"
       "yes ' -- subgraph t {} -- subgraph s {}' | head -20; echo '}') > g",
       "1100000 edges"},
      {"(echo 'graph { node ['; seq -f 'a%g=1' 9000; echo '] 0 -- 1 }') > g", "limit of 128 MiB"},
      {"head -c 16000000 /dev/zero | tr '\\0' , > g", "1100000 fields"},
      {"yes Bw | head -2000000 > g", "several graphs"}};
  for (const auto& [making, message] : cases) {
    expect_end(std::string(making) + "; settle check bfs --graph g", 2, message);
  }
}

TEST_F(Limits, ASavedReportThatIsTooLargeIsRefused) {
  expect_end("(echo {; seq -f '\"k%g\": 0,' 20000) | settle replay -", 2, "more than 10000 keys");
  expect_end("(echo [; yes 0,0,0,0,0,0,0,0,0,0, | head -8000000) | settle replay -", 3,
             "out of memory");
}

TEST_F(Limits, ANetworkThatIsTooLargeIsRefused) {
  expect_end("settle check bfs --graph ring:1025", 2, "limit of 1024 nodes");
  expect_end("settle sweep bfs --graphs connected:30", 2, " 8 nodes");
  expect_end("settle check dijkstra --graph ring:12 --store indexed", 3,
             "8,916,100,448,256 configurations");
  expect_end("settle check lra --graph complete:1024", 3,
             "over 1e+300 configurations would need over a zettabyte");
  expect_end(checking(flip, "ring:40 --serialization off --store hashed"), 3,
             "more than 16777216 steps");
  expect_end(checking(flip, "ring:70 --serialization off --store hashed"), 3,
             "more than 16777216 steps");
}

TEST_F(Limits, ACountPastTwoToThe64KeepsAllItsDigits) {
  const std::string check = checking(flip, "ring:70");
  expect_end(check, 0, "1,180,591,620,717,411,303,424 reachable configurations");
  expect_end(check + " --json", 0, "\"configurations\":1180591620717411303424,");
  write("suite.toml", "[[case]]\nprotocol = 'p.stab'\ngraph = 'ring:70'\n");
  expect_end("settle test suite.toml --record all.toml && settle test all.toml && cat all.toml", 0,
             "configurations = \"1180591620717411303424\"");
  // The second sweep reads the first one's journal.
  const std::string sweep = "settle sweep p.stab --graphs ring:69..70 --journal journal";
  expect_end(sweep, 0, "about 1.77e+21 configurations in all");
  expect_end(sweep, 0, "about 1.77e+21 configurations in all");
}

TEST_F(Limits, ACountPastTheRangeOfDoublesIsWrittenAsText) {
  write("p.stab", "protocol p\ndaemon central\nvar x: 0..9\nproperty low: always root.x < 9\n");
  expect_end(
      "settle check p.stab --graph path:310 --json > saved.json; settle replay saved.json && cat "
      "saved.json",
      0, "\"configurations\":\"1" + std::string(310, '0') + '"');
}

TEST_F(Limits, ARefusalSaysWhyDiagramsDidNotHelp) {
  const std::string mean =
      "action Up: p.x == 0 -> p.x := 1\nmeasure mean: expected steps until terminal";
  expect_end(checking(mean, "ring:45 --measure mean"), 3,
             "Decision diagrams did not help, since a set has no probabilities");
}

TEST_F(Limits, ASpaceOfUnknownSizeStopsAtTheMemoryLimit) {
  const std::string command = checking(
      "var count: 0..1000000000\n"
      "action Up: p.count < 1000000000 -> p.count := p.count + 1\n"
      "initial: forall q in V: q.count == 0\n"
      "property sane: always root.count >= 0",
      "ring:8 --daemon central");
  // With room for little more than the limit, it is the limit that speaks and not the system.
  expect_end("ulimit -d 65536; " + command + " --memory 16M", 3, "the limit is 16 MiB");
  expect_end("ulimit -d 65536; " + command + " --memory 3G", 3, "out of memory");
}

TEST_F(Limits, TheMemoryLimitCountsMoreThanTheConfigurations) {
  for (const std::string& command :
       {checking("legitimate: forall i in 0..1499, j in 0..999: root.x * i + V[1].x * j != 7",
                 "ring:3"),
        std::string("settle check \"$SOURCE/benchmarks/workloads/counter.stab\" --graph path:30 -p "
                    "Top=60000 --json"),
        std::string("settle hunt lra --graph ring:1000"),
        std::string("settle simulate dijkstra --graph ring:20 --steps 400000"),
        std::string("settle sweep bfs --graphs complete:2..400")}) {
    expect_end("ulimit -d 262144; " + command + " --memory 16M --threads 2", 3,
               "the limit is 16 MiB");
  }
}

TEST_F(Limits, ASweepThatCannotListItsGraphsSaysSoInJson) {
  const nlohmann::json stopped = nlohmann::json::parse(
      output("settle sweep bfs --graphs complete:2..400 --memory 16M --json", 3));
  EXPECT_EQ(stopped["stopped"]["cause"], "memory");
}

// The long name makes the JSON of the list ten times as large as the list.
TEST_F(Limits, OutputThatDoesNotFitInMemoryLeavesTheVerdicts) {
  const std::string command = checking(
      "var " + std::string(1000, 'y') + ": bool\nproperty z: always root.x == 0", "path:7");
  const nlohmann::json report = nlohmann::json::parse(
      output(command + " --list true --list-limit 20000 --json --memory 64M", 1));
  EXPECT_EQ(report["properties"][0]["verdict"], "fails");
  EXPECT_TRUE(report["properties"][0].contains("trace"));
  EXPECT_EQ(report["configurations_matching"], 16384);
  EXPECT_EQ(report["configurations_listed"].size(), 100);
  EXPECT_EQ(report["stopped"]["cause"], "memory");
}

TEST_F(Limits, JsonTakesLittleMoreMemoryThanItsText) {
  EXPECT_EQ(output("settle check dijkstra --graph ring:6 --list true --list-limit 50000 --json "
                   "--memory 40M | grep -o globals | wc -l"),
            "46656\n");
}

TEST_F(Limits, AListThatDoesNotFitKeepsItsBeginning) {
  EXPECT_THAT(output("settle check dijkstra --graph ring:7 --list true --list-limit 1000000 "
                     "--memory 32M"),
              testing::AllOf(HasSubstr("the first 100 of 823,543"), HasSubstr("limit is 32 MiB"),
                             HasSubstr("All 3 properties hold")));
}

TEST_F(Limits, TheMemoryLimitKeepsTheNetworksThatWereSampled) {
  expect_end("settle sample bfs --graphs path:2,100000 --runs 3 --memory 32M --csv t.csv", 3,
             "out of memory");
  EXPECT_THAT(read("t.csv"), HasSubstr("\n\"path:2\",2,1,3,0,"));
}

TEST_F(Limits, ThousandsOfClaimsWithTraces) {
  std::string claims;
  for (int i = 0; i < 20'000; ++i) claims += fmt::format("property p{}: always root.x == 0\n", i);
  expect_end(checking(claims, "ring:3 | tail -n 1 | cut -c-40"), 0, "20000 of 20,000 properties");
}

TEST_F(Limits, MemoryThatIsRefusedToGmp) {
  write("walk.stab", R"(protocol walk
daemon central
var x: 0..8000
action Step: p == root and p.x < 8000 ->
  with probability 1/1000003 { p.x := p.x + 1 } else { p.x := 0 }
initial: forall q in V: q.x == 0
legitimate: root.x == 8000)");
  expect_no_crash_under({18, 20, 22, 26, 30},
                        "settle check walk.stab --graph path:2 --property closure --measure "
                        "expected-steps --threads 1");
}

TEST_F(Limits, MemoryThatIsRefusedToTheSolver) {
  expect_no_crash_under({15, 16, 17, 18, 19, 20, 22},
                        "settle prove dijkstra --graph ring:30 --property closure --threads 1");
}

TEST_F(Limits, ThreadsThatAreRefused) {
  write("s.toml", "[[case]]\nprotocol = \"bfs\"\ngraph = \"path:2\"\n");
  for (const std::string command :
       {"hunt dijkstra --graph ring:5 --effort 0.01", "sample bfs --graph ring:9",
        "sweep bfs --graphs path:2..4 --journal none", "test s.toml"}) {
    expect_no_crash_under({20, 30, 40, 60}, "settle " + command + " --threads 16");
  }
}

TEST_F(Limits, ATimeLimitHoldsWhileWorkIsPrepared) {
  for (const std::string command :
       {"hunt lra --graph ring:1000", "hunt dijkstra --graph ring:1000 --bound 1",
        "sweep matching_manne --graphs path:9 --ids all", "sweep bfs --graphs trees:2..16",
        "simulate dijkstra --graph ring:20 --steps 400000"}) {
    expect_end("ulimit -t 5; settle " + command + " --timeout 0.1", 3, "time limit");
  }
}

TEST_F(Limits, ATimeLimitStopsAnEndlessExpression) {
  const std::string endless_condition = "forall i, j, k in 0..9999: i + j + k >= 0";
  for (const char* use : {"require ", "legitimate: "}) {
    expect_end(checking(use + endless_condition, "ring:3 --timeout 0.1"), 3, "time limit");
    expect_end("settle sweep p.stab --graphs ring:3 --instance-timeout 0.1", 3, "time limit");
  }
}

TEST_F(Limits, AFileThatCannotBeWrittenWholeKeepsItsOldText) {
  const std::string failing = "settle check dijkstra --graph ring:4 -p K=2 ";
  const std::string sweeping = "settle sweep bfs --graphs path:2 --journal none ";
  write("s.toml", "[[case]]\nprotocol = \"bfs\"\ngraph = \"path:2\"\n");
  for (const std::string& command :
       {failing + "--html", failing + "--tikz", failing + "--dot", failing + "--itf",
        sweeping + "--html", sweeping + "--csv", sweeping + "--latex",
        std::string("settle test s.toml --junit")}) {
    write("out/file", "old");
    expect_end("set -o pipefail; (ulimit -f 0; " + command + " out/file 2>&1) | cat", 2,
               "cannot write out/file");
    EXPECT_EQ(output("ls -A out; cat out/file"), "file\nold");
    expect_end(command + " /dev/full", 2, "No space left");
  }
}

}  // namespace
}  // namespace settle
