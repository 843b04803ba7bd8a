// Output is safe: no file is lost, JUnit files are valid, and users' text stays text.
#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"
#include "tools/formats/json/json.h"
#include "tools/formats/text/printable.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Output : public Shell {
 protected:
  Output() {
    write("climb.stab", std::string(climb) + "import extra\n");
    write("extra.stab", "module extra\nproperty low: always root.x < 2\n");
    write("g.txt", "0 1\n");
  }
};

// Two containers that share a folder can have the same process id.
TEST_F(Output, ADraftNeverTakesAnotherProcessesFile) {
  output(
      "echo other >.settle-$$.part; umask 027; exec settle sweep bfs --graphs path:2 --csv t.csv");
  EXPECT_EQ(output("cat .settle-*.part; stat -c %a t.csv"), "other\n640\n");
  EXPECT_THAT(read("t.csv"), HasSubstr("\n2,1,1,0,0,0\n"));
}

TEST_F(Output, NeverReplacesTheJournal) {
  const std::string sweep = "settle sweep bfs --graphs path:2 --journal same ";
  output("mkdir in; ln -s same link");
  for (const char* flag : {"--csv same", "--latex in/../same", "--html link"}) {
    expect_refusal(sweep + flag, "would overwrite the journal same");
  }
  output(sweep + "&& ln same hard");
  const std::string journal = read("same");
  expect_refusal(sweep + "--csv hard", "would overwrite the journal same");
  expect_refusal(sweep + "--json >>same", "standard output goes to the journal");
  EXPECT_EQ(read("same"), journal);
}

TEST_F(Output, NeverReplacesAnInputOrAnotherOutput) {
  write("s.toml", "[[case]]\nprotocol = \"climb.stab\"\ngraph = \"g.txt\"\n");
  output("settle check climb --graph g.txt --json >r.json; ln -s . here");
  const std::string before = output("cat *.*");
  for (const std::string command :
       {"check climb --graph g.txt --html climb.stab", "check climb --graph g.txt --itf extra.stab",
        "hunt climb --graph g.txt+root=1 --dot here/g.txt",
        "simulate climb --graph g.txt --tikz g.txt",
        "sweep climb --graphs ring:3,g.txt --csv ./g.txt",
        "sweep bfs --graphs - --csv g.txt <g.txt", "replay r.json --itf r.json",
        "replay - --itf r.json <r.json", "test s.toml --junit s.toml",
        "test s.toml --record extra.stab", "test s.toml --junit g.txt"}) {
    expect_refusal("settle " + command, "would overwrite the input");
  }
  expect_refusal("settle check climb --graph g.txt --html new --dot here/new",
                 "the output of --html");
  expect_refusal("settle test s.toml --junit new --record new", "the output of --junit");
  EXPECT_EQ(output("cat *.*"), before);
  output("settle check climb --graph g.txt --html /dev/null --dot /dev/null", 1);
  output("settle check <(settle show bfs) --graph g.txt --html new");
  output("settle test s.toml --record s.toml");
}

TEST_F(Output, EveryCommandPrintsAnErrorAsJson) {
  write("bad.stab", "protocol bad\nvar x: 0..1\nlegitimate: root.y == 0\n");
  for (const std::string command :
       {"check --graph path:2", "prove --graph path:2", "prove --max-degree 2",
        "hunt --graph path:2", "simulate --graph path:2", "sample --graph path:2",
        "sweep --graphs path:2", "lint"}) {
    const Outcome outcome = run("settle " + command + " bad.stab --json");
    EXPECT_EQ(outcome.status, 2) << command;
    const nlohmann::json error = nlohmann::json::parse(outcome.out)["errors"].at(0);
    EXPECT_EQ(error["line"], 3) << command;
    EXPECT_EQ(outcome.err, command == "lint" ? "" : error["text"].get<std::string>());
    EXPECT_THAT(output("settle " + command + " bfs --json --absent", 2),
                HasSubstr("has no option --absent"));
  }
  // A report that is printed already stays the only object.
  EXPECT_EQ(lines_of(output("settle check bfs --graph path:2 --json --html /dev/full", 2)).size(),
            1);
}

TEST(PackedArrays, AreWrittenAndReadAsPlainOnes) {
  const auto item = [](std::size_t i) {
    return Json{{"n", -static_cast<int>(i)}, {"\"é\n", {nullptr, i % 2 == 0, 0.5, "\\", i}}};
  };
  for (const std::size_t size : {0, 1, 5000}) {
    Json plain = Json::array();
    for (std::size_t i = 0; i < size; ++i) plain.push_back(item(i));
    const Json packed = packed_array(size, item);
    EXPECT_EQ(json_line(packed), plain.dump() + '\n');
    std::string parts;
    write_json_line(packed, [&](std::string_view part) { parts += part; });
    EXPECT_EQ(parts, plain.dump() + '\n');
    Json read = Json::array();
    for (const Field& each : Field(packed, "$").items()) read.push_back(each.json());
    EXPECT_EQ(read, plain);
  }
}

TEST_F(Output, JUnitIsWellFormedWhateverTheInputs) {
  write("latin1.edges", "a b\nb caf\xe9\n");
  write("latin1.stab",
        "protocol q\nvar x: 0..1\naction A: p.y == 1 -> p.x := 0 # d\xe9j\xe0 \x01\n");
  write("caf\xe9.toml", R"([[case]]
protocol = "bfs"
graph = "latin1.edges"
[[case]]
protocol = "latin1.stab"
graph = "ring:3"
args = ["--eval", "\uFFFF ]]> \u001b"])");
  output("settle test caf*.toml --junit r.xml", 1);
  const std::string xml = read("r.xml");
  EXPECT_TRUE(std::ranges::all_of(xml, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }))
      << xml;
  EXPECT_THAT(xml, AllOf(HasSubstr(R"(caf\xe9.toml)"), HasSubstr(R"(\uffff ]]&gt; \u001b)")));
}

TEST_F(Output, JUnitNamesAreDistinct) {
  const std::string same = "[[case]]\nprotocol = \"dijkstra\"\ngraph = \"ring:3\"\n";
  write("s.toml", same + "configurations = 27\n" + same + "measures = { steps = 99 }\n");
  output("settle test s.toml s.toml --junit r.xml", 1);
  EXPECT_EQ(output("grep -o 'testcase name=\"[^\"]*' r.xml | cut -d'\"' -f2"),
            "dijkstra ring:3\ndijkstra ring:3 (2)\ndijkstra ring:3 (3)\ndijkstra ring:3 (4)\n");
}

TEST(Printable, EscapesWhatCouldCommandATerminal) {
  EXPECT_EQ(printable("∀ é\t\\x\r\n"), "∀ é\t\\x\n");
  EXPECT_EQ(printable("\x1b[1;32m\r\x7f\xc2\x9b"), R"(\u001b[1;32m\u000d\u007f\u009b)");
  EXPECT_EQ(printable("\x9b \xe2\x80 \xc0\x9b \xed\xa0\x80"),
            R"(\x9b \xe2\x80 \xc0\x9b \xed\xa0\x80)");
  EXPECT_EQ(printable(Style{true}(Ink::bad, "\x1b[0m")), "\x1b[1;31m\\u001b[0m\x1b[0m");
  EXPECT_EQ(screen_width(Style{true}(Ink::bad, "é\x1b")), 7);
}

TEST_F(Output, EscapesStayTextInEveryCommand) {
  const std::string right_to_left{'\xe2', '\x80', '\xae'};
  const std::string text = "\x1b[2J\xc2\x9b" + right_to_left;
  write("e" + text + ".stab",
        "protocol e\nvar x: bool\naction A: p.x -> p.x := false\n"
        "action Idle: false -> skip\n"
        "property z: always not root.x\n explain \"" +
            text + "\"\n");
  write("g" + text, "a b\n");
  write("s" + text + ".toml",
        "[[case]]\nprotocol = \"e\\u001b[2J\\u009b\\u202e.stab\"\ngraph = \"path:2\"\n");
  output("settle check e?[[]*.stab --graph path:2 --json >r.json", 1);
  EXPECT_THAT(
      nlohmann::json::parse(read("r.json"))["properties"][0]["explanation"].get<std::string>(),
      HasSubstr(text));
  for (const std::string command :
       {"check $P --graph $G", "check $P --graph $G --json", "hunt $P --graph $G --effort 0.001",
        "simulate $P --graph $G", "sweep $P --graphs $G", "replay r.json", "test s*.toml",
        "check $G.absent --graph $G", "check $P --graph $G --property $G"}) {
    write("run.sh", "P=$(echo e?[[]*.stab) G=$(echo g?[[]*); settle " + command);
    EXPECT_THAT(run("TERM=xterm NO_COLOR= script -qec 'bash run.sh' /dev/null").out,
                AllOf(HasSubstr(R"(\u001b[2J\u009b\u202e)"), Not(HasSubstr("\x1b[2J")),
                      Not(HasSubstr("\xc2\x9b")), Not(HasSubstr(right_to_left))))
        << command;
  }
  write("names.txt", "a b\xc2\x9b\n");
  EXPECT_THAT(run("settle check bfs --graph names.txt 2>&1").out,
              AllOf(HasSubstr(R"(b\u009b)"), Not(HasSubstr("\xc2\x9b"))));
}

TEST_F(Output, OnlyRank0NeedsTheOutputFolder) {
  if (!is_file(SETTLE_PROGRAM_DIR "/settle_mpi.so")) GTEST_SKIP() << "built without MPI";
  output(
      "mkdir -p 0/out 1; mpirun --allow-run-as-root --oversubscribe -n 2 sh -c "
      "'cd $OMPI_COMM_WORLD_RANK && exec settle sweep bfs --graphs path:2..3 --csv out/t.csv'");
  EXPECT_EQ(lines_of(read("0/out/t.csv")).size(), 3);
}

}  // namespace
}  // namespace settle
