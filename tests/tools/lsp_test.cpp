#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/language/linker/built_ins.h"
#include "core/language/parser/cursor.h"
#include "tests/tools/shell.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/lsp/names.h"
#include "tools/settle/lsp/vocabulary.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Lsp : public Shell {
 protected:
  Lsp() {
    write("top module.stab", "module top\nvar x: 0..2\n# No room left.\ndef Top(p) = p.x == 2\n");
    // Neovim 0.10 misplaces a cursor near the end of a line with wide signs, hence the comment.
    write("main.stab",
          "protocol main\r\nimport \"top module.stab\"\r\nvar on: bool\r\n"
          "action Up: not Top(p) ∧ p.y > 0 -> p.x := true\r\n"
          "property a: always ∀ q ∈ V: q.x ≥ 0 ∧ q.on  # to the end\r\n");
  }

  // The bodies of what the server answers to these, after `initialize`.
  std::vector<nlohmann::json> answers(std::vector<std::string> bodies, int status,
                                      const std::string& capabilities = "{}") const {
    write_input(std::move(bodies), capabilities);
    return bodies_in(output("settle lsp <input", status));
  }

  void write_input(std::vector<std::string> bodies, const std::string& capabilities = "{}") const {
    bodies.insert(bodies.begin(), R"({"id":0,"method":"initialize","params":{"capabilities":)" +
                                      capabilities + "}}");
    std::string input;
    for (const std::string& body : bodies)
      input += fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    write("input", input);
  }

  static std::vector<nlohmann::json> bodies_in(const std::string& messages) {
    std::vector<nlohmann::json> all;
    for (const std::string& line : lines_of(messages)) {
      if (line.starts_with('{')) all.push_back(nlohmann::json::parse(line));
    }
    return all;
  }

  // About the fifth character of the second line of the document `a`.
  static std::string asking(const std::string& method) {
    return R"({"id":1,"method":"textDocument/)" + method +
           R"(","params":{"textDocument":{"uri":"a"},"position":{"line":1,"character":4}}})";
  }

  static std::string opening(const std::string& uri, const std::string& text) {
    return nlohmann::json{{"method", "textDocument/didOpen"},
                          {"params", {{"textDocument", {{"uri", uri}, {"text", text}}}}}}
        .dump();
  }
};

TEST_F(Lsp, WorksInNeovimAsTheManualSetsItUp) {
  output(
      R"(sed -n '/^```lua/,/^```$/{/```/d; s|/usr/share/vim/vimfiles|'"$SOURCE"'/tools/editors/vim|; p}' )"
      R"("$SOURCE/docs/editors.md" >init.lua && XDG_STATE_HOME=$PWD XDG_DATA_HOME=$PWD )"
      R"(timeout 120 nvim --headless -n -i NONE -u init.lua main.stab )"
      R"(-c "luafile $SOURCE/tests/tools/editors/neovim.lua")");
  EXPECT_THAT(
      lines_of(read("seen")),
      ElementsAre("4 y unknown variable 'y'", "4 true expected an integer, but this is a Boolean",
                  "```stab", "def Top(p) = p.x == 2", "```", "```text", "No room left.", "```", "",
                  "top module.stab Top 4", "top module.stab x 2", "main.stab q 5", "on x",
                  HasSubstr("6  expected")));
}

TEST_F(Lsp, TheExtensionOfVsCodeStartsIt) {
  const std::string command =
      R"(timeout 120 node "$SOURCE/tests/tools/editors/vscode.js" "$SOURCE/tools/editors/vscode" )";
  EXPECT_THAT(lines_of(output(command + "settle")),
              ElementsAre("3:26 3:42", "def Top(p) = p.x == 2", "top%20module.stab", "on x",
                          "main on Up a", "0"));
  EXPECT_THAT(output(command + "./absent"), HasSubstr("The setting settle.path names the program"));
}

TEST_F(Lsp, ShowsAnErrorOfAnOpenImportAtTheImport) {
  const auto all =
      answers({opening("file://" + path("top%20module.stab"), "module top\ndef A = zz"),
               opening("file://" + path("main.stab"),
                       "protocol main\nimport \"top module.stab\"\n"
                       "query q: always true explain \"😀{nobody}\""),
               R"({"id":1,"method":"shutdown"})", R"({"method":"exit"})"},
              0);
  const nlohmann::json& found = all.at(1)["params"]["diagnostics"];
  ASSERT_EQ(found.size(), 2U);
  EXPECT_EQ(found[0]["range"]["start"].dump(), R"({"character":33,"line":2})");
  EXPECT_EQ(found[1]["range"]["start"].dump(), R"({"character":7,"line":1})");
  EXPECT_THAT(found[1]["message"].get<std::string>(),
              HasSubstr("module.stab:2: unknown name 'zz'"));
}

TEST_F(Lsp, AnswersBadMessagesAndGoesOn) {
  const auto all = answers(
      {"{", "[]", R"({"id":"a","method":"textDocument/rename"})",
       R"({"id":2,"method":"textDocument/hover","params":{}})",
       R"({"method":"textDocument/didOpen","params":7})", R"({"id":3,"method":"initialize"})"},
      1);
  std::vector<int> codes;
  for (std::size_t i = 1; i < all.size(); ++i) codes.push_back(all[i]["error"]["code"]);
  EXPECT_THAT(codes, ElementsAre(-32700, -32600, -32601, -32602, -32600));
  expect_refusal(R"(printf 'hello\r\n\r\n' | settle lsp)", "no Content-Length");
}

TEST_F(Lsp, SendsMarkdownOnlyToAClientThatPrefersIt) {
  const auto hover = [&](const std::string& capabilities) {
    return answers({opening("a", "protocol a\rdef A = 1  # One.\r"), asking("hover")}, 1,
                   capabilities)
        .at(1)["result"]["contents"];
  };
  const auto offering = [](const std::string& formats) {
    return R"({"textDocument":{"hover":{"contentFormat":)" + formats + "}}}";
  };
  for (const std::string& plain : {std::string("{}"), std::string("null"), offering("7"),
                                   offering(R"(["plaintext","markdown"])")}) {
    EXPECT_EQ(hover(plain).dump(), R"({"kind":"plaintext","value":"def A = 1\n\nOne."})");
  }
  EXPECT_EQ(hover(offering(R"(["markdown","plaintext"])"))["kind"], "markdown");
}

TEST_F(Lsp, TakesAChangeWithWhatIsNoCharacter) {
  const std::pair<std::string, int> cases[] = {
      {R"(\ud83d)", 1}, {R"(\uDE00\ud83d)", 2}, {R"(\ud83d\ud83d\ude00)", 3}, {"\xED\xA0\xBD", 1},
      {"\xE9", 1},      {R"(\\ud83d)", 6}};
  for (const auto& [written, code_units] : cases) {
    const auto all =
        answers({opening("a", "protocol a"),
                 R"({"method":"textDocument/didChange","params":{"textDocument":{"uri":"a"},)"
                 R"("contentChanges":[{"text":"protocol a\nquery q: always true explain \")" +
                     written + R"({nobody}\""}]}})",
                 R"({"id":1,"method":"shutdown"})"},
                0);
    EXPECT_EQ(all.at(1)["params"]["diagnostics"].at(0)["range"]["start"]["character"],
              31 + code_units)
        << written;
  }
}

TEST_F(Lsp, SeesThatAnImportWasCreatedAndMendedOnDisk) {
  write_input({opening("file://" + path("a.stab"), "protocol a\nimport part\n")});
  output(R"(
    await() { for _ in {1..600}; do grep -qsF "$1" said && return; sleep 0.05; done; }
    put() { echo "module part def A = $1" >new && mv new part.stab; }
    { cat input; await severity; put zz; await "'zz'"; put 1; await '"diagnostics":[]'; } |
      settle lsp >said)",
         1);
  const auto all = bodies_in(read("said"));
  ASSERT_EQ(all.size(), 4U);
  EXPECT_THAT(all[2].dump(), HasSubstr("unknown name 'zz'"));
  EXPECT_EQ(all[3]["params"]["diagnostics"].dump(), "[]");
}

TEST_F(Lsp, PlacesEachOfManySymbols) {
  constexpr int count = 5000;
  std::string text = "module a\nneeds Early\n";
  for (int i = 0; i < count; ++i) text += fmt::format("def D{} = 1\r\n", i);
  const nlohmann::json symbols =
      answers({opening("a", text), asking("documentSymbol")}, 1).at(1)["result"];
  ASSERT_EQ(symbols.size(), count + 2U);
  for (const nlohmann::json& symbol : symbols) {
    const std::string name = symbol["name"];
    const int line = name == "a" ? 0 : name == "Early" ? 1 : 2 + std::stoi(name.substr(1));
    ASSERT_EQ(symbol["location"]["range"]["start"]["line"], line) << name;
  }
}

// In these texts, @ is the cursor.
std::pair<NameIndex, std::size_t> index_with_cursor(std::string text) {
  const std::size_t cursor = text.find('@');
  return {NameIndex({"main.stab", text.erase(cursor, 1)}, find_imports()), cursor};
}

std::string declared_at(const std::string& text) {
  const auto [index, cursor] = index_with_cursor(text);
  const std::optional<NameInfo> name = index.name_at(cursor);
  if (!name || !name->place.source) return name ? name->code : "nothing";
  return name->place.source->name == "main.stab" ? std::to_string(name->place.begin)
                                                 : name->place.source->name;
}

std::vector<std::string> offered_at(const std::string& text) {
  const auto [index, cursor] = index_with_cursor(text);
  std::vector<std::string> names;
  for (const NameInfo& name : index.completions_at(cursor)) names.push_back(name.name);
  return names;
}

TEST(Names, LeadToTheirDeclarations) {
  const std::pair<const char*, const char*> cases[] = {
      {"var x: bool param x = 1 def A(p) = p.@x", "4"},
      {"var x: bool param x = 1 def A(p) = 0..x@", "18"},
      {"def A(a, b) = a + @b", "9"},
      {"def A = {@q for q in V}", "15"},
      {"def A = count(q in V: true) + sum(r, q in V: @q)", "37"},
      {"def A(q) = (exists q in V: true) and (q in V) and @q", "6"},
      {"action A: true -> let v = 1; p.x := @v", "22"},
      {"action Go: true -> skip def Go = enabled(root, @Go)", "7"},
      {"enum E { A, B } def C = (((@B", "12"},
      {"channel c: bool capacity 1 action A: true -> send true on @c to root", "8"},
      {"action A: receive v on c -> p.x := @v", "18"},
      {"action A(q in N(p)): @q.x", "9"},
      {"interaction I(a, b): a.x == @b.x", "17"},
      {"def A = [@q for q in V]", "15"},
      {"var t: (a: bool, b: 0..1) def F(p) = p.t.@b", "17"},
      {"def F(b) = (a: 1, @b: b)", "18"},
      {"import dijkstra def A = @K", "bundled:dijkstra"},
      {"import dijkstra override param @K = 3", "bundled:dijkstra"},
      {"import dijk@stra", "bundled:dijkstra"},
      {"def A(p) = @degree(p)", "degree(p)"},
      {"faults @crash:1", "faults crash:K"},
      {"measure s: max 1 @when true", "max E when P"},
      {"def A = 1 # @A", "nothing"},
      {"@", "nothing"}};
  for (const auto& [text, place] : cases) EXPECT_EQ(declared_at(text), place) << text;
}

TEST(Names, AreOfferedWhereTheyFit) {
  EXPECT_THAT(offered_at("var x, y: bool global var g: bool action A: (p.@"),
              ElementsAre("x", "y"));
  EXPECT_THAT(offered_at("action A: true -> skip query q: always enabled(root, @"),
              ElementsAre("A"));
  EXPECT_THAT(offered_at("var x: bool param K = 1 def A(a) = exists b in V: @"),
              AllOf(testing::IsSupersetOf({"a", "b", "K", "A", "degree"}), Not(Contains("x"))));
  EXPECT_THAT(offered_at("var t: (a: bool, b: 0..1) def F = count(q, r in V: q.t.@"),
              ElementsAre("t", "a", "b"));
  EXPECT_THAT(offered_at("protocol a\nimport @"), Contains("dijkstra"));
  EXPECT_THAT(offered_at("var x: bool channel c: bool capacity 1 action A: receive v on @"),
              ElementsAre("c"));
  EXPECT_THAT(offered_at("@"), Contains("protocol"));
  EXPECT_THAT(offered_at("var x: bool # see p.@"), ElementsAre());
  EXPECT_THAT(offered_at("var x: 0..@"), ElementsAre());
}

TEST(Vocabulary, HasEachWordOfTheLanguageAsTheGrammarsDo) {
  std::vector<std::string> words = Cursor::declaration_words();
  for (const BuiltIn& built_in : built_ins()) words.emplace_back(built_in.name);
  for (const VocabularyEntry& entry : vocabulary()) words.emplace_back(entry.word);
  const auto words_of = [](const char* file) {
    std::string text = read_whole(path_in(SETTLE_SOURCE_DIR "/tools/editors", file), 1 << 20);
    std::ranges::replace_if(
        text, [](char c) { return c == '|' || c == '(' || c == ')' || c == '\n'; }, ' ');
    return text;
  };
  const std::string vim = words_of("vim/syntax/stab.vim");
  const std::string vscode = words_of("vscode/stab.tmLanguage.json");
  for (const std::string& word : words) {
    EXPECT_GT(std::ranges::count(vocabulary(), word, &VocabularyEntry::word), 0) << word;
    EXPECT_NE(vim.find(" " + word + " "), std::string::npos) << word;
    EXPECT_NE(vscode.find(" " + word + " "), std::string::npos) << word;
  }
}

}  // namespace
}  // namespace settle
