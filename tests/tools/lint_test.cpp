#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <random>

#include "core/language/build.h"
#include "core/language/load.h"
#include "core/language/parser/outline.h"
#include "specs/bundle.h"
#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The line and the marked text of each error.
std::vector<std::string> marked_in(const std::string& text) {
  std::vector<std::string> marks;
  for (const Error& error : find_errors({"t.stab", text}, import_bundled).errors)
    marks.push_back(fmt::format("{} {}", line_number(error.span), text_of(error.span)));
  return marks;
}

TEST(FindErrors, FindsSeveralInOneDeclaration) {
  EXPECT_THAT(
      marked_in("protocol t var x: 0..2 const c: bool\n"
                "action A: p.y[i] > 0 and 3 -> p.z := q; Go(p); p.c := true; p.x := {1}\n"
                "def F(a) = G(a) + F(1, 2)"),
      ElementsAre("2 y", "2 3", "2 z", "2 q", "2 Go", "2 p.c", "2 {1}", "3 G", "3 F(1, 2)"));
}

TEST(FindErrors, DoesNotCloseABracketFromALaterDeclaration) {
  EXPECT_THAT(marked_in("protocol t\nvar x: (0..2\nvar y: bool\ndef S = {q in V: q.y)}"),
              ElementsAre("2 (", "4 {"));
}

TEST(FindErrors, GoesOnAfterEachKindOfSyntaxError) {
  EXPECT_THAT(marked_in("\uFEFFprotocol t\r\n"
                        "var x: 0..2\r\n"
                        "vra y: bool\r\n"
                        "def A(p) = (p.x > 0\r\n"
                        "def B(p) = p.x > 0 && p.y\r\n"
                        "action C: A(p) and B(p) and p.y -> p.x := \r\n"
                        "var z: bool\r\n"
                        "legitimate: enabled(root, C) and root.z\r\n"
                        "property a: from legitimate: always = 1\r\n"
                        "property b: always nobody"),
              ElementsAre("3 vra", "4 (", "5 &", "7 var", "9 =", "10 nobody"));
  EXPECT_THAT(marked_in("var x: bool\ndef A = p.x"), ElementsAre("1 var", "2 p"));
  EXPECT_THAT(marked_in("protcol t\ndef A = B"), ElementsAre("1 protcol", "2 B"));
  EXPECT_THAT(marked_in(""), ElementsAre("1 "));
}

TEST(FindErrors, GoesOnAfterErrorsOfDeclarations) {
  EXPECT_THAT(marked_in("protocol t var x: bool ghost var h: bool\n"
                        "var x: 0..1\n"
                        "override def D = 1\n"
                        "param K = root.x\n"
                        "action A: true -> p.x := p.h; p.x := 1.5\n"
                        "query q: always 2 * n + K"),
              ElementsAre("2 x", "3 D", "4 root.x", "5 p.x := p.h", "5 1.5", "6 2 * n + K"));
}

TEST(FindErrors, KnowsChannelsFamiliesInteractionsAndFaults) {
  EXPECT_THAT(
      marked_in("protocol t var x: 0..1 faults crush:1\n"
                "channel c: bool capacity 1 channel d: bool\n"
                "action A: receive v on e from root and v -> send v on f to root; p.y := 0\n"
                "action B(q in N(p)): receive v on d from q -> send 3 on c to q\n"
                "action C(q in Nobody): q.x > 0 -> p.x := q"),
      ElementsAre("1 crush", "3 action", "3 e", "3 f", "3 y", "4 3", "5 Nobody"));
  EXPECT_THAT(marked_in("protocol t var x: 0..1 interaction I(a, b): a.y == b.x -> p.x := true"),
              ElementsAre("1 y", "1 p", "1 true"));
}

TEST(FindErrors, StopsWhereTheRestWouldBeNoise) {
  EXPECT_THAT(marked_in("protocol t import absent\ndef A = (\ndef B = FromAbsent"),
              ElementsAre("1 absent", "2 ("));
  std::string many = "protocol t";
  for (int i = 0; i < 1000; ++i) many += fmt::format(" def A{} = nobody", i);
  const ErrorList found = find_errors({"t.stab", many}, {});
  EXPECT_EQ(found.errors.size(), most_errors);
  EXPECT_FALSE(found.complete);
}

TEST(FindErrors, GivesNoErrorThatOnlyFollowsFromAnother) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"enum Color {Red Blue}\ndef T = Color\nvar c: T\ndef A(p) = p.c == Red", "2 Blue"},
      {"enm Color {Red, Blue}\nvar c: Color?\nparam K = Red", "2 enm"},
      {"& x: bool\ninitial: root.x", "2 &"},
      {"= x: bool\ninitial: root.x", "2 ="},
      {"query q: eventually always\n  (true", "3 ("},
      {"var x: 0..K\ninitial: root.x == 1", "2 K"},
      {"var x: 0..1\ndef A(p) = p.x = 1\ninitial: A(root) and true", "3 ="},
      {"var x: 0..1\ninitial: root.x = 1", "3 ="},
      {"def A =\nlegitimate: true\nfaults transient:1\noverride query closure", "3 :"},
      {"statement S(p) { if true { let a = (1 } }\naction A: true -> S(p)", "2 ("},
      {"var x: bool\naction A: true -> Go(p); let v = true; p.x := v", "3 Go"},
      {"statement S(p) { S(p) }\naction A: true -> with probability 1/2 { S(p) }", "2 S"},
      {"param A = B\nparam B = A\nvar x: 0..A", "2 A"},
      {"override def D = 1\ninitial: D > 0", "2 D"},
      {"query q: always true explain \"{n\nvar x: bool\ninitial: root.x", "2 {"},
      {"compose fair one, t\naction A: p.b == 1 -> skip", "2 one"},
  };
  for (const auto& [text, mark] : cases)
    EXPECT_THAT(marked_in("protocol t\n" + text), ElementsAre(mark)) << text;
}

TEST(FindErrors, NamesTheCallOfADefinitionAndGoesOn) {
  const ErrorList found = find_errors(
      {"t.stab", "protocol t def F(a) = a + 1 initial: F(true) > 0 and 3 def F = 1 + zz"}, {});
  ASSERT_FALSE(found.errors.empty());
  EXPECT_THAT(found.errors[0].hint, HasSubstr("in the call F(true)"));
  EXPECT_EQ(found.errors.size(), 4);
  EXPECT_TRUE(found.complete);
}

TEST(FindErrors, ChecksAModuleAlone) {
  EXPECT_THAT(marked_in("module m needs F(p), x, S(p)\naction A: F(p) and G(p) -> p.x := 1; S(p)"),
              ElementsAre("2 G"));
}

TEST(FindErrors, AgreesWithTheLoaderOnDamagedProtocols) {
  std::mt19937 random(1);
  const std::vector<std::string> slips{"", "zzz", "(", "}", "true", "1", "&", "=", ":", "\""};
  for (const BundledFile& file : bundled_files()) {
    EXPECT_THAT(marked_in(std::string(file.text)), ElementsAre()) << file.name;
    if (file.is_module()) continue;
    const auto source = std::make_shared<const Source>(file.source());
    const std::vector<OutlineEntry> outline = outline_of(source);
    const std::vector<Lexeme>& lexemes = outline[random() % outline.size()].lexemes;
    const Lexeme& hit = lexemes[random() % lexemes.size()];
    Source damaged = file.source();
    damaged.text.replace(hit.begin, hit.text.size(), slips[random() % slips.size()]);
    std::vector<std::string> messages;
    for (const Error& error : find_errors(damaged, import_bundled).errors)
      messages.emplace_back(error.what());
    try {
      load_protocol(damaged, import_bundled);
      EXPECT_THAT(messages, ElementsAre()) << damaged.text;
    } catch (const Error& first) {
      EXPECT_THAT(messages, testing::Contains(first.what())) << damaged.text;
    }
  }
}

using Lint = Shell;

TEST_F(Lint, ReportsFourErrorsAtOnceAsTextAndJson) {
  write("four.stab",
        "protocol t\nvar x: 0..2\naction A: p.y > 0 -> p.x := 0\n"
        "action B: p.z > 0 -> p.x := true\nlegitimate: foo\n");
  expect_refusal("settle lint four.stab", "4 errors.");
  auto answer = nlohmann::json::parse(output("settle lint - absent.stab --json <four.stab", 2));
  std::vector<std::string> places;
  for (nlohmann::json& error : answer["errors"])
    places.push_back(error["line"].dump() + ":" + error["column"].dump() + "-" +
                     error["end_column"].dump());
  EXPECT_THAT(places, ElementsAre("3:13-14", "4:13-14", "4:29-33", "5:13-16", "null:null-null"));
  EXPECT_EQ(output("settle lint dijkstra --json"), R"({"format":1,"errors":[],"complete":true})"
                                                   "\n");
  output(R"(vim -es -N -u NONE -i NONE --cmd "set rtp+=$SOURCE/tools/editors/vim" )"
         R"(--cmd 'filetype plugin on' -c 'silent make' )"
         R"(-c 'call writefile(map(getqflist(), "v:val.lnum"), "lines")' -c q four.stab)");
  EXPECT_EQ(read("lines"), "3\n4\n4\n5\n");
}

TEST_F(Lint, FollowsImportsAndParameters) {
  write("a.stab", "protocol a param On = false import b if On");
  write("b.stab", "module b def B = x + y");
  EXPECT_EQ(output("settle lint a.stab"), "No errors.\n");
  EXPECT_THAT(run("settle lint a.stab b.stab -p On=true").err, HasSubstr("b.stab:1:22: error"));
}

}  // namespace
}  // namespace settle
