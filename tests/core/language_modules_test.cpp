// Imports, overrides, parameters from the command line, and compositions.
#include <gmock/gmock.h>

#include "tests/core/language_support.h"

namespace settle::language_test {
namespace {

using testing::HasSubstr;

const Files& library() {
  static const Files files{
      {"base",
       "protocol base daemon central weak param K = 1 var x: 0..K def F = 1\n"
       "action A: F == 1 -> skip action B: true -> skip property c: always F == 1"},
      {"left", "module left import base override def F = 2 initial: true"},
      {"right", "module right import base override def F = 3"},
      {"spec",
       "module spec needs Token(p) private def Helper = Token(root) query q: always Helper"},
      {"choice",
       "module choice enum Kind { one, two } param kind = one\n"
       "import m1 if kind == one import m2 if kind not in {one}"},
      {"m1", "module m1 var first: bool"},
      {"m2", "module m2 var second: bool"},
      {"late", "module late override param kind = two"},
      {"loop", "module loop import back"},
      {"back", "module back import loop"},
      {"low",
       "module low var u: 0..2 action (1) U: p.u == 0 -> let v = 1; p.u := v\n"
       "action (5) W: p.u == 1 -> p.u := 2 environment Poke: true -> p.u := 0"},
      {"high", "module high var b: bool action S: p.b -> let w = false; p.b := w"},
      {"third", "module third action T: true -> skip"},
  };
  return files;
}

TEST(LanguageModules, EachFileIsMergedOnceBeforeItsImporter) {
  const auto protocol =
      load("action C: true -> skip import left import base daemon synchronous", library());
  EXPECT_EQ(protocol->name, "main");
  EXPECT_EQ(names(protocol->actions), "A B C");
  EXPECT_EQ(protocol->sources.size(), 3);
  EXPECT_EQ(protocol->sources[0]->name, "main");
  EXPECT_EQ(protocol->imports.at("left").at("base"), "base");
  EXPECT_EQ(protocol->definitions[0].body->number, 2);
  EXPECT_EQ(protocol->daemon.kind, DaemonKind::synchronous);
  EXPECT_EQ(protocol->daemon.fairness, Fairness::unfair);
}

TEST(LanguageModules, AnOverrideTakesThePlaceOfItsOriginal) {
  const auto protocol = load(
      "import left import right override def F = 4 override action A: false -> skip\n"
      "override query c",
      library());
  EXPECT_EQ(names(protocol->actions), "A B");
  EXPECT_EQ(protocol->actions[0].guard->kind, ExprKind::boolean);
  EXPECT_EQ(protocol->definitions[0].body->number, 4);
  EXPECT_TRUE(protocol->claims[0].query);
  EXPECT_EQ(protocol->claims[0].p->kind, ExprKind::equal);
}

TEST(LanguageModules, TheClaimsOfLegitimateCanBeOverridden) {
  const Files files{
      {"weak", "module weak legitimate: true override property convergence: possibly legitimate"}};
  const auto beside = load("override query convergence legitimate: true");
  EXPECT_EQ(names(beside->claims), "closure convergence");
  EXPECT_FALSE(beside->claims[0].query);
  EXPECT_TRUE(beside->claims[1].query);
  EXPECT_EQ(beside->claims[1].form, Form::eventually);

  const Claim twice = load("import weak override query convergence", files)->claims.at(1);
  EXPECT_TRUE(twice.query);
  EXPECT_EQ(twice.form, Form::possibly);
  EXPECT_EQ(twice.q->kind, ExprKind::legitimate);
  EXPECT_THAT(failure("override query convergence"), HasSubstr("nothing to override"));
}

TEST(LanguageModules, AnImportersNamesDoNotReachIntoAModule) {
  const auto protocol =
      load("import spec def Token(p) = true def Helper = 7 def root = 3 require Helper > root",
           library());
  EXPECT_EQ(protocol->claims[0].p->index, 0);
  EXPECT_EQ(protocol->definitions[0].body->operands[0]->kind, ExprKind::graph);
  EXPECT_EQ(protocol->requirements[0].condition->operands[0]->index, 2);
}

TEST(LanguageModules, AParameterChoosesAModule) {
  const auto chosen = [](const std::string& body, const Amendments& amendments = {}) {
    return names(load("import choice " + body, library(), amendments)->variables);
  };
  EXPECT_EQ(chosen(""), "first");
  EXPECT_EQ(chosen("", {{{"kind", "two"}}}), "second");
  EXPECT_EQ(chosen("override param kind = two"), "second");
  EXPECT_EQ(chosen("override param kind = two", {{{"kind", "one"}}}), "first");
  EXPECT_EQ(chosen("", {{}, {{"extra", "override param kind = two"}}}), "second");
  EXPECT_EQ(chosen("param On = false param J = -1 import m2 if not On and J in {-1, 2}"),
            "first second");
}

TEST(LanguageModules, AmendmentsAddToTheProtocol) {
  const auto protocol =
      load("import base", library(),
           {{{"K", "n - 1"}},
            {{"--initial", "initial: root.x == K"}, {"--eval", "query e: always true"}}});
  EXPECT_EQ(protocol->parameters[0].value->kind, ExprKind::subtract);
  EXPECT_NE(protocol->initial, nullptr);
  EXPECT_EQ(names(protocol->claims), "c e");
}

TEST(LanguageModules, Errors) {
  const std::pair<const char*, const char*> cases[] = {
      {"import nothing", "cannot find the module 'nothing'"},
      {"import loop", "loop -> back -> loop"},
      {"import base def F = 2", "write 'override'"},
      {"import base override def f = 2", "nothing to override @ f @ did you mean 'F'?"},
      {"import left import right", "two modules override 'F'"},
      {"import spec", "the module 'spec' needs Token(p) @ spec"},
      {"import spec def Token = true", "another number of arguments"},
      {"import spec def Token(p) = Helper", "private to spec"},
      {"import choice import late", "overridden after"},
      {"import choice import m2 if kind == tow", "did you mean 'two'?"},
      {"param K = n import m1 if K == 2", "cannot decide"},
      {"param K = 2 import m1 if K < 3", "cannot decide"},
      {"param K = 2 import m1 if K", "expected a Boolean"},
      {"import low import high", "'S' has no priority"},
      {"import low import high compose fair low, hihg", "did you mean 'high'?"},
      {"import low import m1 compose fair low, m1", "no program action"},
      {"import left import right override def F = 1 compose fair left, right", "in both layers"},
  };
  for (const auto& [body, says] : cases)
    EXPECT_THAT(failure(body, library()), HasSubstr(says)) << body;
  const auto given = [](const char* name, const char* value) {
    return failure("import base import choice", library(), {{{name, value}}});
  };
  EXPECT_THAT(given("k", "1"), HasSubstr("no parameter 'k' @  @ did you mean 'K'?"));
  EXPECT_THAT(given("K", "true"), HasSubstr("expected an integer"));
  EXPECT_THAT(given("K", "1 2"), HasSubstr("the end of the value"));
  EXPECT_THAT(given("kind", "three"), HasSubstr("kind is one of: one, two"));
  EXPECT_THROW(load_protocol({"m1", library().at("m1")}), Error);
}

// The composition must equal these plain actions, in which the definitions come first.
void expect_rewriting(const std::string& kind, const std::string& expected_names,
                      const std::string& plain) {
  const auto composed = load("import low import high as H compose " + kind + " low, H", library());
  const auto spelt_out = load(
      "var u: 0..2 var b: bool var b2: 1..2 def Low(p) = p.u == 0 or p.u == 1 def High(p) = p.b\n"
      "environment Poke: true -> p.u := 0\n" +
      plain);
  ASSERT_EQ(names(composed->actions), expected_names);
  EXPECT_EQ(shape(composed->definitions[0].body), shape(spelt_out->definitions[0].body));
  for (std::size_t i = 0; i < composed->actions.size(); ++i) {
    const Action& made = composed->actions[i];
    EXPECT_EQ(shape(made.guard), shape(spelt_out->actions[i].guard)) << made.name;
    EXPECT_EQ(shape(made.body), shape(spelt_out->actions[i].body)) << made.name;
    EXPECT_EQ(made.priority, spelt_out->actions[i].priority) << made.name;
  }
}

TEST(LanguageComposition, FairAlternatesByABit) {
  expect_rewriting("fair", "Poke U W Yield_low S Yield_H", R"(
      action (1) A: p.b2 == 1 and p.u == 0 -> let v = 1; p.u := v; p.b2 := 2
      action (5) B: p.b2 == 1 and p.u == 1 -> p.u := 2; p.b2 := 2
      action (5) C: p.b2 == 1 and not Low(p) and High(p) -> p.b2 := 2
      action (0) D: p.b2 == 2 and p.b -> let w = false; p.b := w; p.b2 := 1
      action (0) E: p.b2 == 2 and not High(p) and Low(p) -> p.b2 := 1)");
}

TEST(LanguageComposition, HierarchicalWaitsForTheFirstLayer) {
  expect_rewriting("hierarchical", "Poke U W S", R"(
      action (1) A: p.u == 0 -> let v = 1; p.u := v
      action (5) B: p.u == 1 -> p.u := 2
      action (0) C: not Low(p) and p.b -> let w = false; p.b := w)");
}

// tests/reference compares what the actions do.
TEST(LanguageComposition, CrossoverNamesEachPairOfActions) {
  const auto composed = load("import low import high compose crossover low, high", library());
  EXPECT_EQ(names(composed->actions), "Poke U+S W+S S");
  const auto protocol = load(
      "import low import high compose crossover low, high query c: every step moved(root, S)\n"
      "query d: always enabled(root, W)",
      library());
  const Expr& any_of_three = *protocol->claims[0].p;
  ASSERT_EQ(any_of_three.kind, ExprKind::logical_or);
  EXPECT_EQ(any_of_three.operands[0]->index, 1);
  EXPECT_EQ(any_of_three.operands[1]->operands[1]->index, 3);
  EXPECT_EQ(protocol->claims[1].p->index, 2);
}

TEST(LanguageComposition, LayersNest) {
  const auto protocol = load(
      "import high import third compose fair high, third compose hierarchical third, main\n"
      "action Own: true -> skip",
      library());
  EXPECT_EQ(names(protocol->actions), "S Yield_high T Yield_third Own");
  EXPECT_EQ(protocol->definitions.back().body->operands[1]->kind, ExprKind::logical_or);
}

TEST(LanguageModules, AnExpressionOfAnyTypeCanBeAdded) {
  const auto added = [](const std::string& text, bool is_condition = false) {
    return Amendments{.expressions = {{{"input", text}, is_condition}}};
  };
  const auto loaded = [&](const std::string& text) {
    return load("import base", library(), added(text))->expressions.at(0);
  };
  EXPECT_FALSE(loaded("{p.x + F for p in V}").for_each_process);
  EXPECT_TRUE(loaded("size(neighbor)").for_each_process);
  EXPECT_FALSE(loaded("p.x").of_step);
  EXPECT_TRUE(loaded("next(p.x)").of_step);
  const std::pair<const char*, const char*> wrong_conditions[] = {
      {"root.x", "expected a Boolean"},
      {"p.x > 0", "unknown name 'p'"},
      {"moved(root)", "belong in an 'every step' claim"},
      {"root.x > 0.5", "this is a decimal"},
      {"true please", "expected the end of the condition, found 'please'"}};
  for (const auto& [text, message] : wrong_conditions)
    EXPECT_THAT(failure("import base", library(), added(text, true)), HasSubstr(message));
  EXPECT_TRUE(is_bare_expression("forall p in V: p.x > 0"));
  EXPECT_FALSE(is_bare_expression("forall p in V: always (p.x > 0)"));
}

TEST(LanguageModules, WordsAfterTheTextOfAFlagAreNoDeclaration) {
  const std::pair<const char*, const char*> cases[] = {
      {"property eval: always true please", "claim"},
      {"initial: true please", "condition"},
      {"measure m: steps until true please", "measure"}};
  for (const auto& [text, what] : cases) {
    EXPECT_THAT(failure("", {}, {.declarations = {{"--flag", text}}}),
                HasSubstr(std::string("expected the end of the ") + what + ", found 'please'"));
  }
}

}  // namespace
}  // namespace settle::language_test
