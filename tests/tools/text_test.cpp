// The parts of the program that need no check: messages, numbers, limits and the journal.
#include "specs/bundle.h"
#include "tests/tools/shell.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/present.h"
#include "tools/settle/suite/run_case.h"
#include "tools/settle/sweep/journal.h"
#include "tools/settle/system/limits.h"

namespace settle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string drawn(const std::string& text, const std::string& marked) {
  const auto begin = static_cast<std::uint32_t>(text.rfind(marked));
  const auto end = static_cast<std::uint32_t>(begin + marked.size());
  return draw(Error("bad", {std::make_shared<Source>(Source{"f", text}), begin, end}, "try this"));
}

TEST(Text, TheCaretStandsUnderItsPlace) {
  EXPECT_EQ(drawn("one\r\n\t∀ é xyz w\r\n", "xyz"),
            "f:2:6: error: bad\n    2 |     ∀ é xyz w\n      |         ^~~\n  try this\n");
  EXPECT_EQ(drawn("\uFEFFab", "b"), "f:1:2: error: bad\n    1 | ab\n      |  ^\n  try this\n");
  EXPECT_THAT(drawn("a b\nc", "b\nc"), HasSubstr("| a b\n      |   ^\n"));
  EXPECT_THAT(drawn("a\n", ""), HasSubstr("f:2:1: "));
  EXPECT_LT(drawn(std::string(9999, 'a') + "b" + std::string(9999, 'c'), "b").size(), 400);
  EXPECT_EQ(draw(Warning{"odd"}), "settle: warning: odd\n");
}

TEST(Text, PlacesAreFoundInAnyOrder) {
  std::string text = "a\n";
  for (int i = 0; i < 2000; ++i) text += "∀";
  const auto source = std::make_shared<Source>(Source{"f", text + std::string(3000, '\n') + "xy"});
  PlaceFinder places;
  const auto place = [&](std::uint32_t offset) {
    const Place found = places.find({source, offset, offset}).value_or(Place());
    return std::to_string(found.line) + ":" + std::to_string(found.column);
  };
  EXPECT_EQ(place(9003), "3002:2");
  EXPECT_EQ(place(2 + 3 * 1500), "2:1501");
  EXPECT_EQ(place(1), "1:2");
}

TEST(Text, NumbersAndWords) {
  EXPECT_EQ(grouped(999), "999");
  EXPECT_EQ(grouped(10'000'000'007), "10,000,000,007");
  EXPECT_EQ(describe(Amount{Amount::Kind::enclosure, 0, 1.33333291, 1.33333412}),
            "between 1.3333329 and 1.3333342");
  EXPECT_EQ(describe(Amount{Amount::Kind::enclosure, 0, 0.25, 0.25}), "0.25");
  EXPECT_THAT(split_outside_brackets("1, max(2, 3) ,4"), ElementsAre("1", "max(2, 3)", "4"));
  EXPECT_EQ(shell_word("it's $x"), R"('it'\''s $x')");
}

TEST(Text, Sizes) {
  EXPECT_EQ(read_bytes("8G"), 8ULL << 30);
  EXPECT_EQ(read_bytes("1.5 kib"), 1536);
  EXPECT_EQ(read_bytes("512MB"), 512 << 20);
  EXPECT_EQ(read_bytes("4096"), 4096);
  for (const char* bad : {"", "G", "-1G", "0", "8X", "8GG", "nan", "1e30"}) {
    EXPECT_THROW(read_bytes(bad), Misuse) << bad;
  }
}

TEST(Text, ProgressEstimatesTheTimeLeft) {
  const auto now = Context::Clock::now();
  EXPECT_EQ(describe({"safe", 1, 3, "cycles", 25, 100, now - std::chrono::seconds(10)}, now),
            "safe (2 of 3): cycles, 25%, about 30 s left in this pass");
  EXPECT_EQ(describe({"safe", 0, 1, "reach", 2500, 0, now}, now), "safe: reach, 2,500 done");
}

TEST(Text, ABundledFileIsSummedUpByItsFirstSentence) {
  const BundledFile module{"m", "# By E. Dijkstra, in\n# two lines. More.\nmodule m\n"};
  EXPECT_EQ(module.summary(), "By E. Dijkstra, in two lines.");
  EXPECT_TRUE(module.is_module());
  EXPECT_FALSE((BundledFile{"p", "# module\nprotocol p\n"}.is_module()));
  for (const BundledFile& file : bundled_files()) EXPECT_NE(file.summary(), "") << file.name;
}

TEST(Text, AnExpectedTimeAgreesOnlyIfItsWholeEnclosureDoes) {
  const Answer wanted{"measures", "t", "3.2", std::pair(3.2, 3.2)};
  EXPECT_TRUE(agrees(wanted, {"measures", "t", "~", std::pair(3.19999, 3.20001)}));
  EXPECT_FALSE(agrees(wanted, {"measures", "t", "~", std::pair(3.1, 3.3)}));
  EXPECT_FALSE(agrees(wanted, {"measures", "t", "unbounded"}));
  EXPECT_TRUE(agrees({"measures", "t", "4"}, {"measures", "t", "~", std::pair(4.0, 4.000001)}));
}

using Containers = Shell;

TEST_F(Containers, TheLeastOfAControlGroupAndItsParentsCounts) {
  write("memory.max", "max\n");
  write("a/memory.max", "3000\n");
  write("a/b/memory.max", "5000\n");
  write("memory/memory.limit_in_bytes", "700\n");
  EXPECT_EQ(cgroup_memory("0::/a/b\n", path(".")), 3000);
  EXPECT_EQ(cgroup_memory("0::/\n", path(".")), std::nullopt);
  EXPECT_EQ(cgroup_memory("5:cpu:/a\n4:memory:/not/mounted\n", path(".")), 700);
}

TEST_F(Containers, TheLeastCpuQuotaCountsAndIsRoundedUp) {
  write("cpu.max", "max 100000\n");
  write("a/cpu.max", "250000 100000\n");
  write("a/b/cpu.max", "800000 100000\n");
  write("cpu/cpu.cfs_quota_us", "-1\n");
  write("cpu/cpu.cfs_period_us", "100000\n");
  write("cpu/half/cpu.cfs_quota_us", "50000\n");
  write("cpu/half/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroup_cores("0::/a/b\n", path(".")), 3);
  EXPECT_EQ(cgroup_cores("0::/\n", path(".")), std::nullopt);
  EXPECT_EQ(cgroup_cores("3:cpuset:/half\n2:cpu,cpuacct:/\n", path(".")), std::nullopt);
  EXPECT_EQ(cgroup_cores("2:cpu,cpuacct:/half\n", path(".")), 1);
}

using Journals = Shell;

TEST_F(Journals, KeepEveryWholeLineWhereverTheFileIsCut) {
  {
    Journal journal(path("j"));
    journal.add(digest("a"), "[1]");
    journal.add(digest("b"), "[2]");
  }
  const std::string whole = read("j");
  const std::size_t end_of_first = whole.find("[1]}\n") + 5;
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    write("j", whole.substr(0, size));
    Journal(path("j")).add(digest("c"), "[3]");
    const Journal journal(path("j"));
    EXPECT_EQ(journal.find(digest("a")).has_value(), size >= end_of_first) << size;
    EXPECT_EQ(journal.find(digest("b")).has_value(), size == whole.size()) << size;
    EXPECT_EQ(journal.find(digest("c")), "[3]") << size;
  }
}

TEST_F(Journals, NeverGiveADamagedResult) {
  Journal(path("j")).add(digest("a"), "[1]");
  const std::string whole = read("j");
  for (std::size_t at = whole.find('\n') + 1; at < whole.size(); ++at) {
    std::string damaged = whole;
    damaged[at] ^= 2;
    write("j", damaged);
    EXPECT_EQ(Journal(path("j")).find(digest("a")), std::nullopt) << at;
  }
}

TEST_F(Journals, LeaveOtherFilesAndOtherSweepsAlone) {
  for (const std::string text : {"my thesis\n", "{\"settle\":\"journal\",\"format\":2}\n"}) {
    write("j", text);
    EXPECT_THROW(Journal(path("j")), Error);
    EXPECT_EQ(read("j"), text);
  }
  const Journal first(path("k"));
  EXPECT_THROW(Journal(path("k")), Error);
}

}  // namespace
}  // namespace settle
