// `settle test`.
#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Suites : public Shell {
 protected:
  Suites() { write("in/climb.stab", climb); }

  void write_case(const std::string& rest) {
    write("in/s.toml", "[[case]]\nprotocol = \"climb.stab\"\ngraph = \"path:2\"\n" + rest + "\n");
  }
};

TEST_F(Suites, AMismatchShowsEachDifference) {
  write_case(R"(configurations = 9
args = ["--eval", "always n < 2 or \"<&\" == 1"]
exit = 2
[[case]]
protocol = "climb.stab"
graph = "path:3"
configurations = 27
verdicts = { closure = "fails" }
measures = { moves = 7 })");
  EXPECT_THAT(output("settle test in/s.toml --junit r.xml", 1),
              AllOf(HasSubstr("configurations: expected 9, got no answer"),
                    HasSubstr("verdicts.closure: expected fails, got holds"),
                    HasSubstr("measures.moves: expected 7, got 6"), Not(HasSubstr("expected 27")),
                    HasSubstr("settle check in/climb.stab --graph path:3 --measure moves")));
  EXPECT_THAT(read("r.xml"), AllOf(HasSubstr(R"(tests="2" failures="2" errors="0")"),
                                   HasSubstr("&lt;&amp;"), Not(HasSubstr("<&"))));
}

TEST_F(Suites, AKeyWithThousandsOfDotsIsRefused) {
  std::string key;
  for (int i = 0; i < 100'000; ++i) key += i % 2 == 0 ? "a." : "'#' . ";
  for (const std::string& line : {key + "z = 1", "[" + key + "z]", "[[" + key + "z]]",
                                  R"(t = { s = """\"""", )" + key + "z = 1 }"}) {
    write_case(line);
    expect_refusal("settle test in/s.toml", "a key has more than 16 parts");
  }
  const std::string dots(50, '.');
  write_case("verdicts.closure = \"holds\" # " + dots + "\nargs = ['--eval', '''always true #'" +
             dots + "''', '--eval', \"always true #\\\"" + dots + "\", '--property', 'closure']");
  output("settle test in/s.toml");
}

TEST_F(Suites, ARecordedMeanOfNineDigitsIsValidToml) {
  write("slow.stab", R"(protocol slow
daemon central
var x: bool
action Try: p == root and not p.x -> with probability 2/246913579 { p.x := true }
legitimate: root.x)");
  write("s.toml",
        "[[case]]\nprotocol = \"slow.stab\"\ngraph = \"path:2\"\n"
        "args = [\"--measure\", \"expected-steps\"]\n");
  output("settle test s.toml --record r.toml");
  EXPECT_THAT(read("r.toml"), testing::ContainsRegex("expected-steps = 1234567(89|90)\\.[0-9]"));
  output("settle test r.toml");
}

TEST_F(Suites, AMisspeltNameIsAnError) {
  const std::pair<const char*, const char*> cases[] = {
      {"verdict = {}", "did you mean 'verdicts'?"},
      {"verdicts = { closur = \"holds\" }", "did you mean 'closure'?"},
      {"counts = { closur = 0 }", "s.toml:4:12"},
      {"verdicts = { closure = \"hold\" }", "expected holds or fails"},
      {"measures = { step = 4 }", "did you mean 'steps'?"},
      {"args = [\"--deamon\", \"central\"]\nexit = 2", "did you mean '--daemon'?"},
      {"args = \"-p Top=1\"", "expected an array"},
      {"exit = \"0\"", "expected an integer"},
      {"instances = 1", "not a key"},
      {"[[cases]]", "did you mean 'case'?"},
      {"exit = ", "s.toml:4:"}};
  for (const auto& [text, message] : cases) {
    write_case(text);
    EXPECT_THAT(output("settle test in/s.toml 2>&1", 2), HasSubstr(message));
  }
  write("empty.toml", "");
  expect_refusal("settle test empty.toml", "no [[case]]");
  write("new.toml", "format = 2\n");
  expect_refusal("settle test new.toml", "only suites of format 1");
}

TEST_F(Suites, AnErrorMatchesOnlyWhereItIsExpected) {
  write_case("args = [\"-p\", \"Top=-1\"]\nerror = \"empty\"");
  output("settle test in/s.toml");
  write_case("args = [\"-p\", \"Top=-1\"]");
  EXPECT_THAT(output("settle test in/s.toml", 1), HasSubstr("exit: expected 0, got 2"));
}

TEST_F(Suites, RecordedAnswersMakeASuiteThatPasses) {
  write_case(R"(measures = { moves = 0 }
[[case]]
protocol = "herman"
graphs = "ring:3..5"
args = ["--measure", "expected-steps"])");
  output("settle test in/s.toml --record r.toml");
  EXPECT_THAT(read("r.toml"), AllOf(HasSubstr("\"in/climb.stab\""), HasSubstr("moves = 4"),
                                    HasSubstr("instances = 2"),
                                    testing::ContainsRegex("expected-steps = 3.(2|1999)")));
  EXPECT_THAT(output("settle test r.toml"), HasSubstr("2 of 2 cases matched"));
}

TEST_F(Suites, AFailedWriteLeavesTheOldFile) {
  write_case("");
  write("r.toml", "old");
  EXPECT_THAT(
      output("set -o pipefail; (ulimit -f 0; settle test in/s.toml --record r.toml 2>&1) | cat", 2),
      HasSubstr("cannot write r.toml"));
  EXPECT_EQ(output("cat r.toml; ls -A | grep part", 1), "old");
}

TEST_F(Suites, TheScriptsNameWhatIsMissingWithoutApt) {
  output("mkdir bin; for c in bash dirname nproc readlink; do ln -s $(command -v $c) bin; done");
  expect_refusal("PATH=$PWD/bin \"$SOURCE/tools/run\" list", "g++ cmake ninja-build pkg-config");
}

TEST_F(Suites, ARecordedSuiteKeepsItsOwnFilesFromAnyFolder) {
  write("in/bfs.stab", climb);
  write("in/g.txt", "0 1\n1 2\n");
  write("in/bad.stab", "protocol bad\nvar x: 0..1\naction A: true -> p.x := 2\n");
  write("in/s.toml", R"([[case]]
protocol = "./bfs"
graph = "g.txt+root=1"
[[case]]
protocol = "./bfs"
graphs = "g.txt,ring:3"
[[case]]
protocol = "bad.stab"
graphs = "path:2"
exit = 2)");
  output("settle test in/s.toml --record in/r.toml; settle test in/s.toml --record r.toml");
  EXPECT_THAT(read("in/r.toml"),
              AllOf(HasSubstr("\"./bfs\""), HasSubstr("error = \"process 0 gives")));
  EXPECT_THAT(read("r.toml"), HasSubstr("\"in/g.txt,ring:3\""));
  EXPECT_THAT(output("settle test r.toml in/r.toml && cd in && settle test r.toml ../r.toml"),
              HasSubstr("6 of 6 cases matched"));
}

TEST_F(Suites, ALimitThatNoCaseExpectsIsShownAndNotRecorded) {
  write("s.toml", R"([[case]]
protocol = "herman"
graph = "ring:13"
args = ["--measure", "expected-steps", "--eval", "always true", "--symmetry", "off", "--memory", "4M"])");
  EXPECT_THAT(output("settle test s.toml"), HasSubstr("stopped: out of memory"));
  EXPECT_THAT(output("settle test s.toml --record r.toml 2>&1", 2),
              HasSubstr("nothing is recorded"));
}

}  // namespace
}  // namespace settle
