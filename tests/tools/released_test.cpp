// The two promises of a release, tested on what the released program wrote into tests/released.
#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/tools/shell.h"
#include "tools/settle/sweep/journal.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

class Released : public Shell {
 protected:
  Released() { output(R"(cp -r "$SOURCE"/tests/released/. . && mv inputs/* .)"); }

  // Each line of a file, cut at its first space.
  std::vector<std::pair<std::string, std::string>> entries(const std::string& file) const {
    std::vector<std::pair<std::string, std::string>> all;
    for (const std::string& line : lines_of(read(file))) {
      const std::size_t cut = std::min(line.find(' '), line.size());
      all.emplace_back(line.substr(0, cut), line.substr(cut));
    }
    return all;
  }
};

// Such as "/properties/trace/loop: number", for each value that is not null. An array's items
// share the name of the array.
void add_fields(const json& value, const std::string& name, std::multiset<std::string>& fields) {
  if (!value.is_null() && !value.is_array()) fields.insert(name + ": " + value.type_name());
  if (value.is_array()) {
    for (const json& item : value) add_fields(item, name, fields);
  } else if (value.is_object()) {
    for (const auto& [key, member] : value.items()) {
      add_fields(member, fmt::format("{}/{}", name, key), fields);
    }
  }
}

std::multiset<std::string> fields_of(const std::string& reports) {
  std::multiset<std::string> fields;
  for (const std::string& line : lines_of(reports)) add_fields(json::parse(line), "", fields);
  return fields;
}

std::set<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  std::set<std::string> words;
  for (std::string word; stream >> word;) words.insert(word.substr(0, word.find(',')));
  return words;
}

TEST_F(Released, ItsCommandsAndFlagsStillExist) {
  const auto commands = entries("flags.txt");
  ASSERT_EQ(commands.size(), 10);
  for (const auto& [command, flags] : commands) {
    // The help and the parser read one description of a command. Its first column has the flags.
    const std::string help = output("settle " + command + " --help >help && cut -c1-22 help");
    EXPECT_THAT(words_of(help), IsSupersetOf(words_of(flags))) << command;
  }
  EXPECT_THAT(output("settle --version"), HasSubstr("settle"));
}

TEST_F(Released, ItsBundledNamesStillExist) {
  ASSERT_EQ(lines_of(read("bundled.txt")).size(), 73);
  EXPECT_EQ(output("for name in $(<bundled.txt); do settle show $name >text || echo $name; done"),
            "");
}

TEST_F(Released, ItsCommandsGiveTheSameJsonFieldsAndVerdicts) {
  for (const auto& [name, arguments] : entries("commands.txt")) {
    SCOPED_TRACE(name);
    const std::string before = read("reports/" + name + ".json");
    // Decision diagrams answer what was then too large.
    const std::string now =
        run("settle" + arguments + (name == "stopped" ? " --store indexed" : "") + " --json").out;
    const auto old_fields = fields_of(before);
    const auto new_fields = fields_of(now);
    for (const std::string& field : std::set(old_fields.begin(), old_fields.end())) {
      EXPECT_TRUE(new_fields.contains(field)) << field;
    }
    const auto verdicts = [](const std::string& reports) {
      std::vector<std::string> all;
      for (const std::string& line : lines_of(reports)) {
        const json report = json::parse(line);
        for (const json& property : report["properties"]) all.push_back(property["verdict"]);
      }
      return all;
    };
    EXPECT_EQ(verdicts(now), verdicts(before));
  }
}

TEST_F(Released, ItsReportsHaveEveryKindOfTrace) {
  const std::string all = output("cat reports/*.json");
  EXPECT_THAT(all, HasSubstr(R"("pumped":true)"));
  EXPECT_THAT(
      fields_of(all),
      IsSupersetOf({"/properties/trace/loop: number", "/properties/trace/trap: object",
                    "/properties/trace/approach: object", "/properties/trace/bindings: number",
                    "/measure_details/time/trace: object", "/trace: object", "/error: object",
                    "/stopped: object", "/warnings: object"}));
}

TEST_F(Released, EveryTraceOfItsReportsIsConfirmedAndDrawn) {
  output("rm *.stab *.dot");  // a report has all that it needs
  for (const auto& [name, arguments] : entries("commands.txt")) {
    SCOPED_TRACE(name);
    const std::string file = "reports/" + name + ".json";
    const auto traces = std::ranges::count_if(fields_of(read(file)), [](const std::string& field) {
      return field.ends_with("/trace: object");
    });
    EXPECT_THAT(output("settle replay " + file),
                HasSubstr(traces == 0 ? "no trace" : fmt::format("Confirmed {} trace", traces)));
    if (traces == 0) continue;
    output("tail -n 1 " + file +
           " | settle replay - --html t.html --tikz t.tex --dot t.dot --itf t.itf");
    EXPECT_THAT(read("t.html"), HasSubstr(R"("panels":[{)"));
    EXPECT_THAT(read("t.tex"), HasSubstr("tikzpicture"));
    EXPECT_THAT(read("t.dot"), HasSubstr("graph"));
    EXPECT_FALSE(json::parse(read("t.itf"))["states"].empty());
    output("rm t.*");
  }
}

TEST_F(Released, AReportOfTheFirstSemanticsKeepsItsMeaningOrSaysWhatIsNoLongerAllowed) {
  const auto reports = entries("semantics1/commands.txt");
  ASSERT_EQ(reports.size(), 9);
  for (const auto& [name, arguments] : reports) {
    SCOPED_TRACE(name);
    const std::string replay = "settle replay semantics1/" + name + ".json";
    if (name == "crashed_application") {
      const Outcome outcome = run(replay);
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err,
                  testing::AllOf(HasSubstr("step 1: `Ring` at process 0 is not enabled"),
                                 HasSubstr("no longer allowed")));
    } else {
      EXPECT_THAT(output(replay), HasSubstr("Confirmed"));
    }
  }
  EXPECT_THAT(output("settle replay semantics1/broadcast.json"),
              HasSubstr("byzantine-broadcast:1"));
  output("echo 'save again.json' | settle explore --trace semantics1/merged.json --property eval");
  EXPECT_THAT(output("settle replay again.json"), HasSubstr("Confirmed 1 trace"));
}

// One case expects a network to be too large, which decision diagrams can take.
TEST_F(Released, ItsSuiteStillPassesWhereItHadAnswers) {
  const std::string text = output("settle test keys.toml", 1);
  EXPECT_THAT(text, HasSubstr("6 of 7 cases matched"));
  EXPECT_THAT(text, HasSubstr("measures.steps: expected unknown, got 360"));
}

TEST_F(Released, EveryLineOfItsJournalIsReadWhole) {
  const std::vector<std::string> lines = lines_of(read("sweep.journal"));
  ASSERT_EQ(lines.size(), 3);
  const Journal journal(path("sweep.journal"));
  for (const std::string& text : {lines[1], lines[2]}) {
    const json line = json::parse(text);
    EXPECT_EQ(json::parse(journal.find(line["key"]).value_or("null")), line["result"]);
  }
}

// A key includes the build, since a later build may correct an answer.
TEST_F(Released, ALaterBuildKeepsTheLinesOfItsJournalAndChecksAgain) {
  const std::string before = read("sweep.journal");
  const std::string sweep =
      "settle sweep count.stab --graphs path:2..3 --measure moves --journal sweep.journal";
  EXPECT_THAT(output(sweep), Not(HasSubstr("from the journal")));
  EXPECT_THAT(read("sweep.journal"), testing::StartsWith(before));
  EXPECT_EQ(lines_of(read("sweep.journal")).size(), 5);
  EXPECT_THAT(output(sweep), HasSubstr("2 instances from the journal"));
}

}  // namespace
}  // namespace settle
