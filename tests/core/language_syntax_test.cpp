// What the text of one file means.
#include <gtest/gtest.h>

#include "tests/core/language_support.h"

namespace settle::language_test {
namespace {

constexpr const char* variables = "var x: 0..3 var a, b: bool var link[neighbor]: bool\n";

std::string guard_shape(const std::string& guard) {
  return shape(load(variables + ("action A: " + guard + " -> skip"))->actions[0].guard);
}

TEST(LanguageSyntax, ExpressionsGroupAndExpandAsDocumented) {
  const std::pair<const char*, const char*> same[] = {
      {"p.a implies p.b implies p.a", "p.a implies (p.b implies p.a)"},
      {"p.a or p.b and p.a implies p.b", "(p.a or (p.b and p.a)) implies p.b"},
      {"not p.x == 1 and p.a", "(not (p.x == 1)) and p.a"},
      {"p.x in 0..n - 1", "p.x in (0..(n - 1))"},
      {"1 - 2 - 3 * 4 mod 5 == 0", "((1 - 2) - ((3 * 4) mod 5)) == 0"},
      {"-1 mod 3 == 2", "((-1) mod 3) == 2"},
      {"p.x not in {1}", "not (p.x in {1})"},
      {"p.a and exists q in N(p): q.a or q.b", "p.a and (exists q in N(p): (q.a or q.b))"},
      {"0 == if p.a then 1 else 2 + 3", "0 == (if p.a then 1 else (2 + 3))"},
      {"forall q in V, r in N(q): q == r", "forall q in V: forall r in N(q): q == r"},
      {"exists q, r in {s in V: s == p}: q == r",
       "exists q in {s in V: s == p}: exists r in {s in V: s == p}: q == r"},
      {"count(q in V, r in N(q): r == p) > 0", "sum(q in V: count(r in N(q): r == p)) > 0"},
      {"{q.x for q in N(p): q.a} == {}", "{q.x for q in {q in N(p): q.a}} == {}"},
      {"neighbor <= process and p.a in bool", "N(p) <= V and p.a in {false, true}"},
      {"∀ q ∈ N(p) ∪ ∅: ¬q.a ∧ q ≠ ⊥ ⇒ q.x ≤ 1 ∨ q.x ≥ 2",
       "forall q in N(p) + {}: not q.a and q != none implies q.x <= 1 or q.x >= 2"},
      {"∃ q ∈ N(p) ∩ V: q ∉ V ∖ {p}", "exists q in N(p) * V: q not in V - {p}"},
  };
  for (const auto& [text, spelt_out] : same)
    EXPECT_EQ(guard_shape(text), guard_shape(spelt_out)) << text;
  EXPECT_NE(guard_shape("p.a implies p.b implies p.a"),
            guard_shape("(p.a implies p.b) implies p.a"));
}

TEST(LanguageSyntax, IndexingDependsOnWhatIsIndexed) {
  const auto protocol = load(
      "var link[neighbor]: list of bool up to 2  global var g[0..1]: bool\n"
      "def F = V[0].link[V[1]][0]  def G = g[1]");
  const Expr& item = *protocol->definitions[0].body;
  ASSERT_EQ(item.kind, ExprKind::item);
  const Expr& field = *item.operands[0];
  ASSERT_EQ(field.kind, ExprKind::field);
  ASSERT_EQ(field.operands.size(), 2);
  EXPECT_EQ(field.operands[1]->index, static_cast<int>(GraphFunction::process_at));
  EXPECT_EQ(protocol->definitions[1].body->kind, ExprKind::global);
  EXPECT_EQ(protocol->definitions[1].body->operands.size(), 1);
}

TEST(LanguageSyntax, KeywordsAndBuiltInsAreFreeAsNames) {
  for (const char* body : {
           "var id: 0..3 action A: p.id == id(p) -> p.id := 0",
           "enum M { any, tree, random } var m: M action A: p.m == any -> p.m := any\n"
           "action B: true -> p.m := any M; p.m := any (M - {any}); p.m := random action C: true "
           "-> skip",
           "def min(a, b) = a and b require min(true, false) and min(q in V: id(q)) == 0",
           "def count(a) = 1 require count(root in V) == 1",
           "enum S { N, n, none } var s: S action A: exists q in N(p): q.s in {N, n, none} -> skip",
           "enum S { in, out, not } var s: S action A: not in == p.s or p.s == not -> p.s := in",
           "var action, var, if: bool action action: p.action -> p.var := p.if",
           "def always(q) = true def witness = true property always: always always(root)\n"
           "property w: witness leadsto witness",
           "def action = true def query = action property query: always action and query",
           "global var let: bool global var skip: bool action A: let -> let := skip; skip := let",
           "def enabled(q, k) = k require enabled(root, true)",
           "var x: bool action q: p.x -> skip property e: forall q in V: always enabled(q, q)",
           "param Δ = 2 var x': 0..Δ action A: p.x' > 0 → p.x' ← 0",
           "legitimate: true property a: from not legitimate: always legitimate",
       }) {
    EXPECT_EQ(failure(body), "") << body;
  }
}

TEST(LanguageSyntax, AnyIsAPickOnlyBeforeASet) {
  const Block body = load("enum M { any, b } var m: M action A: true -> p.m := any; p.m := any M")
                         ->actions[0]
                         .body;
  EXPECT_EQ(body[0].pick, Pick::value);
  EXPECT_EQ(body[0].value->kind, ExprKind::enum_constant);
  EXPECT_EQ(body[1].pick, Pick::any);
}

TEST(LanguageSyntax, StatementsHaveShortForms) {
  const auto body = [](const std::string& text) {
    return shape(load(variables + ("action A: true -> " + text))->actions[0].body);
  };
  EXPECT_EQ(body("if p.a { skip } else if p.b { p.x := 1; } p.x := 2;"),
            body("if p.a {} else { if p.b { p.x := 1 } }; p.x := 2"));
  // A local lasts to the end of its block.
  const Block block =
      load(variables + std::string("action A: true -> if p.a { let u = 1 }; let v = 2; p.x := v"))
          ->actions[0]
          .body;
  EXPECT_EQ(block[2].value->index, 1);
}

TEST(LanguageSyntax, TypesNest) {
  using Kind = TypeExpr::Kind;
  const auto protocol = load(
      "var a: set of neighbor? var b: (set of bool)? var c: list of (0..1, bool) up to n\n"
      "var d: (0..2)? var e: (1 + 1)..3");
  const auto& v = protocol->variables;
  EXPECT_EQ(v[0].type.kind, Kind::set_of);
  EXPECT_EQ(v[0].type.parts[0].kind, Kind::optional);
  EXPECT_EQ(v[1].type.kind, Kind::optional);
  EXPECT_EQ(v[1].type.parts[0].kind, Kind::set_of);
  EXPECT_EQ(v[2].type.parts[0].kind, Kind::tuple);
  EXPECT_EQ(v[3].type.parts[0].expr->kind, ExprKind::range);
  EXPECT_EQ(v[4].type.expr->kind, ExprKind::range);
}

TEST(LanguageSyntax, ClaimsTakeTheirForms) {
  const std::pair<const char*, Form> forms[] = {
      {"always true", Form::always},
      {"closed true", Form::closed},
      {"every step true", Form::every_step},
      {"true unless true", Form::unless},
      {"eventually true within n moves", Form::eventually},
      {"always eventually true", Form::always_eventually},
      {"eventually always true", Form::eventually_always},
      {"(always true) leadsto true", Form::leadsto},
      {"possibly true", Form::possibly},
      {"witness (without environment: possibly true)", Form::witness}};
  for (const auto& [text, form] : forms) {
    EXPECT_EQ(load(std::string("query c: ") + text)->claims[0].form, form) << text;
  }
  const auto protocol = load(
      "legitimate almost surely: true measure a: expected steps until true\n"
      "measure b: probability of true within 3 steps measure c: rounds to ensure true\n"
      "measure d: rounds to ensure step moved(root) measure moves: moves until true");
  EXPECT_EQ(names(protocol->claims), "closure convergence");
  EXPECT_FALSE(protocol->claims[0].scope.almost_surely);
  EXPECT_TRUE(protocol->claims[1].scope.almost_surely);
  EXPECT_EQ(names(protocol->measures),
            "steps rounds expected-steps expected-moves expected-rounds a b c d moves");
  for (int i = 1; i <= 4; ++i)
    EXPECT_EQ(protocol->measures[4 + i].kind, static_cast<MeasureKind>(i));
}

TEST(LanguageSyntax, PrefixesShareOneFrameInAnyOrder) {
  const auto from = [](const std::string& prefixes) {
    return shape(load("query c: " + prefixes + " always true")->claims[0].scope.from);
  };
  EXPECT_EQ(
      from("from exists r in V: r == root: without environment: forall q in V: from q == root:"),
      from("forall q in V: from (exists r in V: r == root) and q == root:"));
}

TEST(LanguageSyntax, ExplanationsJoinTheirStrings) {
  const auto protocol = load(
      R"(query c: forall q in V: always true explain "a {q} \{b\} " "# {{s in V: s == r}}"
         where r in N(q): r != root)");
  const Explanation& explanation = *protocol->claims[0].explanation;
  EXPECT_EQ(explanation.text, (std::vector<std::string>{"a ", " {b} # ", ""}));
  EXPECT_EQ(names(explanation.binders), "r");
  EXPECT_EQ(explanation.holes[1]->operands[1]->operands[0]->index, 2);
}

TEST(LanguageSyntax, DaemonWordsComeInAnyOrder) {
  const Daemon daemon = load("daemon bound 2 strong locally-central var x: bool")->daemon;
  EXPECT_EQ(daemon.kind, DaemonKind::locally_central);
  EXPECT_EQ(daemon.fairness, Fairness::strong);
  EXPECT_EQ(daemon.bound, 2);
}

TEST(LanguageSyntax, ReadsAreThoseThatCanChangeAResult) {
  const std::pair<const char*, const char*> cases[] = {
      {"action A: exists q in N(p): q != p and {q} <= V -> skip", ""},
      {"action A: exists q in N(p): q < p -> skip", "ids "},
      {"action A: max(N(p)) == p -> skip", "ids "},
      {"action A: exists q in N(p): (1, q) < (1, p) -> skip", "ids "},
      {"action A: true -> for q in N(p) { skip }", ""},
      {"def Least(S) = min(S) action A: Least(0..3) == 0 -> skip\n"
       "query c: always true explain \"{Least(V)} {root}\"",
       ""},
      {"def Unused = V[0] == root param K = id(root)", ""},
      {"param K = id(root) var x: 0..K", "ids root "},
      {"measure m: steps until V[0] == pred(V[1])", "numbering orientation "},
      {"require forall q in V: at_port(q, 0) != q", "ports "},
  };
  for (const auto& [body, expected] : cases) {
    const Reads reads = load(body)->reads;
    EXPECT_EQ(std::string(reads.ids ? "ids " : "") + (reads.root ? "root " : "") +
                  (reads.numbering ? "numbering " : "") +
                  (reads.orientation ? "orientation " : "") + (reads.ports ? "ports " : ""),
              expected)
        << body;
  }
}

TEST(LanguageSyntax, AcceptsWhatTheChecksShouldLetThrough) {
  for (const char* body : {
           "def Same(a, b) = a == b require Same(1, 2) and Same(root, none) and Same({}, V)",
           "def Unused = 1 + true",
           "recursive(n) def Path(k) = if k == 0 then [] else Path(k - 1) + [k] require Path(2)[0] "
           "== 1",
           "recursive(9) def Even(k) = k == 0 or Odd(k - 1) recursive(9) def Odd(k) = not Even(k)\n"
           "require Even(2)",
           "var x: bool ghost var g: 0..3 = 0\n"
           "action A: p.x -> let v = p.g; if v < 3 { p.g := v + 1 }; p.x := false",
           "var x: bool def Set(q, v) = v statement S(p, v) { p.x := Set(p, v) } action A: true -> "
           "S(p, true)",
           "var x: bool query c: every step exists q in {r in V: r.x}: next(q.x)",
           "var x: bool query c: witness (always forall q in {r in V: r.x}: q.x)",
           "const c: 0..9 from graph var x: 0..p.c require root.c > 0",
           "action (1) A: true -> skip environment E: true -> skip",
           "var t: (0..3, bool) action A: p.t[1] and p.t < (p.t[0], true) -> p.t := (0, false)",
       }) {
    EXPECT_EQ(failure(body), "") << body;
  }
}

}  // namespace
}  // namespace settle::language_test
