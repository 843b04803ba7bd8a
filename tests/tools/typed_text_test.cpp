// Messages and headings quote the text of a flag as the user typed it.
#include <string>
#include <vector>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class TypedText : public Shell {};

TEST_F(TypedText, AnErrorHasItsPlaceInWhatWasTyped) {
  struct Case {
    std::string arguments, place, line, marks;
  };
  const std::vector<Case> cases{
      {"check --eval 'always zz'", "--eval:1:8", "always zz", "       ^~"},
      {"check --eval 'witness true' --eval 'witness zz'", "--eval:1:9", "witness zz", "        ^~"},
      {"check --initial true --initial zz", "--initial:1:1", "zz", "^~"},
      {"check --list 'root.x / 0 == 1'", "--list:1:1", "root.x / 0 == 1", "^~~~~~~~~~"},
      {"check --measure 'steps until zz'", "--measure:1:13", "steps until zz", "            ^~"},
      {"check --measure 'm: min zz'", "--measure:1:8", "m: min zz", "       ^~"},
      {"check --faults link:2", "--faults:1:1", "link:2", "^~~~~~"},
      {"check -p K=1+zz", "-p K:1:3", "1+zz", "  ^~"},
      {"simulate --until 'not zz'", "--until:1:5", "not zz", "    ^~"},
      {"simulate --eval 'root.x == zz'", "--eval:1:11", "root.x == zz", "          ^~"},
      {"sample --until zz", "--until:1:1", "zz", "^~"},
      {"sample --measure 'rounds to ensure true'", "--measure:1:1", "rounds to ensure true",
       "^~~~~~~~~~~~~~~~~~~~~"}};
  for (const auto& [arguments, place, line, marks] : cases) {
    const Outcome outcome = run("settle " + arguments + " dijkstra --graph ring:3");
    EXPECT_EQ(outcome.status, 2) << outcome;
    const std::vector<std::string> lines = lines_of(outcome.err);
    ASSERT_GE(lines.size(), 3) << outcome;
    EXPECT_THAT(lines[0],
                AllOf(testing::StartsWith(place + ": error"), Not(HasSubstr("`measure`"))));
    EXPECT_EQ(lines[1], "    1 | " + line);
    EXPECT_EQ(lines[2], "      | " + marks);
  }
}

TEST_F(TypedText, SoHaveAHeadingAndAPage) {
  const std::string text = output(
      "settle check dijkstra --graph ring:3 --list 'root.x == 1' --eval 'always true' "
      "--initial 'root.x < 2' --measure 'max root.x' --html page.html | tr -s ' '");
  EXPECT_THAT(text, HasSubstr("\n initial root.x < 2\n eval always true\n measure max root.x\n"
                              " list root.x == 1\n"));
  for (const char* untyped : {"query list", "property eval", "measure measure"})
    EXPECT_THAT(text + read("page.html"), Not(HasSubstr(untyped)));
}

TEST_F(TypedText, AListNeedsNoNameOfTheProtocol) {
  write("l.stab", "protocol l var list: bool property list: always true");
  EXPECT_THAT(output("settle check l.stab --graph path:2 --list root.list"),
              HasSubstr("== list: 2 configurations"));
}

}  // namespace
}  // namespace settle
