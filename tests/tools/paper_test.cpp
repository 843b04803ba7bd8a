// `settle show --latex` and --pgfplots, end to end. tests/slow/latex compiles such files.
#include <regex>
#include <string>
#include <vector>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Paper : public Shell {
 protected:
  // The box after its macros, without its fonts and its hints for line breaks.
  std::string box(const std::string& arguments) const {
    const std::string text = output("settle show --latex " + arguments);
    const std::regex font(R"(\\(?:math(?:it|sf|rm|cal)|textbf|kw)\{([^{}]*)\})");
    return std::regex_replace(
        std::regex_replace(text.substr(text.rfind("\\settleTop")), font, "$1"),
        std::regex(R"(\\br\d|\\;)"), "");
  }

  static void expect_all(const std::string& text, const std::vector<std::string>& parts) {
    for (const std::string& part : parts) EXPECT_THAT(text, HasSubstr(part));
  }

  const std::string notation = "$SOURCE/tests/tools/boxes/notation.stab";
};

TEST_F(Paper, ABoxHasTheVariablesAndTheRules) {
  expect_all(box("dijkstra -p K=n+1"),
             {"a ring", "{K}{${} = n + 1$}", R"({p.x}{${} \in \{0, \dots, K - 1\}$})",
              R"({Wrap}{p = root \wedge p.x = pred(p).x})", R"($p.x \gets (p.x + 1) \bmod K$)"});
  expect_all(box("population_leader"),
             {"{Yield(a, b)}", R"($b.leader \gets false$)", R"($\exists q \in V : q.leader$)"});
}

TEST_F(Paper, SignsFollowTheTypes) {
  expect_all(
      box(notation),
      {R"(((N(p) \cup \{p\}) \cap Below(p)) \setminus (p.seen \setminus \{root\}))",
       R"(p.seen \subsetneq N(p) \vee (p.rank = 0 \wedge Far(p)))",
       R"(1 + ((\sum_{q \in N(p)} (q.rank + 1)) \bmod \Delta) \cdot max\_degree - (p.rank - (-1)))",
       R"((p.rank = 1) \Leftrightarrow (p.phase \in \{Idle, Busy\_1\}))",
       R"(\langle 1\rangle \circ p.log)", R"($Idle < Busy\_1 < Done$)",
       "ordered by their identifiers"});
}

TEST_F(Paper, ADefinitionWithTwoMeaningsGetsTwoNames) {
  expect_all(box(notation),
             {R"({Half(a)}{${} = \lfloor a / 2 \rfloor$})", "{{Half}^{(2)}(a)}{${} = a / 2$}",
              R"(with probability $bias \cdot {Half}^{(2)}(1)$)",
              R"({Plus(a, b)}{${} = a \cup b$})", "{{Plus}^{(2)}(a, b)}{${} = a + b$}"});
  write("lower.stab",
        "module lower\nvar x: 0..1\nprivate def Goal = 0\naction Down: p.x != Goal -> p.x := Goal");
  write("upper.stab",
        "protocol upper\nimport lower\nprivate def Goal = 1\naction Up: p.x != Goal -> skip");
  expect_all(box("upper.stab"),
             {"{Goal}{${} = 0$}", "{{Goal}^{(2)}}{${} = 1$}", R"({Up}{p.x \neq {Goal}^{(2)}})"});
}

TEST_F(Paper, ListsDefaultsFieldsAndRoundingsAreAsWritten) {
  write("forms.stab", R"(protocol forms
    var t: (low: 0..9, high: 0..9)
    def Second(p) = sorted([r.t.high for r in N(p): r.t.low > 0])[1 else 0]
    def Least(p) = min(r in N(p): r.t.low else 9)
    action Set: true -> p.t := (low: ceil(abs(Least(p) / 2)), high: floor(Second(p) / 3)))");
  expect_all(
      box("forms.stab"),
      {R"((low\colon \{0, \dots, 9\}, high\colon \{0, \dots, 9\}))",
       R"(sorted(\langle r.t.high : r \in N(p) \wedge r.t.low > 0\rangle)[1 else 0])",
       R"(\min(\{r.t.low : r \in N(p)\} else 9))",
       R"((low\colon \lceil \lvert Least(p) / 2\rvert \rceil, high\colon \lfloor Second(p) / 3 \rfloor))"});
}

TEST_F(Paper, LocalsKeepTheirNames) {
  expect_all(
      box(notation),
      {R"(\exists q \in N(p) : \exists r \in N(p) : \exists s \in N(p) \setminus \{q\} : q > r \wedge s \notin p.seen)",
       R"(\{(q.rank, q) : q \in N(p) \wedge q.phase \neq \bot\})", "{Reset(p, value)}",
       R"({(2)\ Pick(q \in N(p))})", R"(let $k \gets a random element of)"});
}

TEST_F(Paper, WhatServesOnlyClaimsIsLeftOut) {
  const std::string text = box(notation);
  for (const char* name : {"visits", "$old", "Count", "OnlyForGhosts", "OnlyInClaims", "unused"})
    EXPECT_THAT(text, Not(HasSubstr(name)));
  write("seen.stab",
        "protocol seen\nvar x: bool\nghost var g: bool\ninitial: root.g == root.x\n"
        "action A: p.x -> p.x := false; p.g := true");
  expect_all(box("seen.stab"), {"Ghost variables", R"(p.g \gets true)"});
}

TEST_F(Paper, ChannelsAndCompositionsAreWrittenOut) {
  expect_all(
      box("$SOURCE/tests/tools/boxes/mail.stab"),
      {"unordered, of capacity $2$; an action that would overfill it is not enabled",
       R"({Read(q \in N(p))}{p.b = 2 \wedge p.last = 0 \wedge receive card on cards from q \wedge card = 1})",
       "send $(card, true)$ on $letters$ to $pred(p)$",
       R"(p.b = 1 \wedge \neg Enabled_{fair\_token}(p) \wedge Enabled_{mail}(p))"});
  EXPECT_THAT(box("beauquier_gradinariu_johnen"),
              HasSubstr(R"({Toss+Pass}{FairToken(p) \wedge Token(p)})"));
}

TEST_F(Paper, EachBundledProtocolHasABox) {
  EXPECT_EQ(output(R"(for name in $(settle list | sed -n '/^Modules/q; s/^  \([^ ]*\).*/\1/p'); do
    settle show $name --latex >box.tex && grep -q '^  .settleRule{.*}{%$' box.tex || echo $name; done)"),
            "");
}

TEST_F(Paper, ShowRefusesWhatItCannotPrint) {
  write("bad.stab", "protocol bad\nvar x: nat");
  expect_refusal("settle show bad.stab --latex", "bad.stab:2:8");
  expect_refusal("settle show bad.stab", "--latex prints a file");
  expect_refusal("settle show dijkstra -p K=3", "-p needs --latex");
  expect_refusal("settle show dijkstra --latex -p L=3", "no parameter 'L'");
}

TEST_F(Paper, ASweepHasACurveForEachFormulaOfAParameter) {
  output(
      "settle sweep dijkstra --graphs ring:4..5 -p K=n-2,n --measure steps,rounds --pgfplots p.tex",
      1);
  expect_all(read("p.tex"),
             {"(4,13) (5,24)", "Plot 2: rounds against n", "addlegendentry{K = n}",
              R"(addlegendentry{K = n \ensuremath{-} 2})", "addlegendentry{unbounded}"});
}

TEST_F(Paper, AValueOfAFailingProtocolIsNotOnTheLine) {
  write("climb.stab", climb);
  output(
      "settle sweep climb.stab --graphs path:2..4 --measure moves --eval 'always n < 4' --pgfplots "
      "p.tex",
      1);
  expect_all(read("p.tex"), {"  (2,4) (3,6)\n", "  (4,8)\n", "addlegendentry{a property fails}"});
}

TEST_F(Paper, ASampleHasMeansOrAHistogram) {
  write("climb.stab", climb);
  const std::string sample =
      "settle sample climb.stab --initial 'forall q in V: q.x == 0' --runs 9 "
      "--measure moves --pgfplots p.tex ";
  output(sample + "--graphs path:2..3");
  expect_all(read("p.tex"),
             {"ylabel={mean moves}", "(2,4) += (0,0) -= (0,0) (3,6)", "addlegendentry{path}"});
  output(sample + "--graphs path:2 -p Top=1,3");
  expect_all(read("p.tex"), {"xlabel={Top}", "(1,2) += (0,0) -= (0,0) (3,6)"});
  output(sample + "--graph path:2");
  EXPECT_THAT(read("p.tex"), AllOf(HasSubstr("ybar interval"), HasSubstr("(3.5,9) (4.5,0)")));
}

TEST_F(Paper, ANegativeValueKeepsItsSign) {
  EXPECT_THAT(output("settle check dijkstra --graph ring:3 --measure 'max -1' --property closure"),
              testing::ContainsRegex("measure +-1[ \n]"));
  EXPECT_THAT(
      output("settle sweep dijkstra --graphs ring:3..4 --measure 'min -1000 * n' --html p.html"),
      AllOf(HasSubstr(" -3,000"), HasSubstr(" -4,000")));
  EXPECT_THAT(read("p.html"), HasSubstr("-4,000"));
}

TEST_F(Paper, CrowdedValuesArePlottedFromTheLeast) {
  write("far.stab", "protocol far\nparam B = 0\nvar x: bool\nlegitimate: true\nmeasure b: max B");
  const std::string sample = "settle sample far.stab --runs 3 --measure b --pgfplots p.tex ";
  output(sample + "--graph path:2 -p B=123456789012");
  expect_all(read("p.tex"), {"\\par\\begin{tikzpicture}", "(0,3) (1,0)", "xtick={0.5}",
                             "xticklabels={$123{,}456{,}789{,}012$}"});
  output(sample + "--graphs path:2 -p B=123456789012,123456789013");
  expect_all(read("p.tex"), {"(0,123456789012)", "(1,123456789013)", "xtick={0,1}",
                             "xticklabels={$123{,}456{,}789{,}012$,$123{,}456{,}789{,}013$}"});
}

TEST_F(Paper, EachAxisHasItsOwnScale) {
  write("far.stab", "protocol far\nparam B = 0\nvar x: bool\nlegitimate: true");
  const auto plot = [&](const std::string& values, const std::string& measure) {
    output("settle sample far.stab --graphs path:2 --runs 2000 --pgfplots p.tex -p B=" + values +
           " --measure '" + measure + "'");
    return read("p.tex");
  };
  EXPECT_THAT(plot("1,100", "max B + 100"),
              AllOf(HasSubstr("xmode=log"), Not(HasSubstr("ymode=log"))));
  EXPECT_THAT(plot("1,10", "max B * B"),
              AllOf(Not(HasSubstr("xmode=log")), HasSubstr("ymode=log")));
  write("far.stab", "protocol far\nparam B = 0\nvar x: 0..199\nlegitimate: true");
  EXPECT_THAT(plot("1,200", "probability of root.x < B within 0 steps"),
              AllOf(HasSubstr("xmode=log"), Not(HasSubstr("ymode=log"))));
}

TEST_F(Paper, AMeasureThatIsLeftOutHasNoPoint) {
  const std::string sample = "settle sample population_leader --runs 2 --pgfplots p.tex --graphs ";
  output(sample + "complete:5,200");
  EXPECT_THAT(read("p.tex"), AllOf(HasSubstr("mean rounds"), Not(HasSubstr("no run"))));
  output(sample + "complete:200,300");
  EXPECT_THAT(read("p.tex"), AllOf(HasSubstr("mean steps"), Not(HasSubstr("mean rounds"))));
}

TEST_F(Paper, ATableOfSamplesHasOnlyTheColumnsThatSaySomething) {
  output(
      "settle sample herman --graph ring:3 --runs 3 --latex t.tex --measure 'p: probability of "
      "true'");
  expect_all(read("t.tex"), {"graph & $n$ & runs & p ", "ring:3 & 3 & 3 & 1.00 [0.44, 1.00] "});
  output("settle sample population_leader --graph complete:1000 --runs 2 --latex t.tex");
  EXPECT_THAT(read("t.tex"), AllOf(HasSubstr("complete:1000 & 1,000 & 2 & "), HasSubstr("$\\pm$"),
                                   Not(HasSubstr("& rounds"))));
  output("settle sample matching --graph ring:80 --runs 2 --max-moves 1 --latex t.tex", 3);
  expect_all(read("t.tex"), {"runs & unfinished & ", "ring:80 & 80 & 2 & 2 & --"});
}

TEST_F(Paper, AFittedDefinitionWorksInAnyExpression) {
  const auto pasted_at_nine = [&](const std::string& steps) {
    const std::string protocol =
        "protocol count_up\ndaemon central\nglobal var x: 0..600\ninitial: x == 0\n"
        "legitimate: terminal\naction Up: p == root and x < " +
        steps + " -> x := x + 1\n";
    write("p.stab", protocol);
    write("p.stab", protocol + output("settle sweep p.stab --graphs path:2..8 --measure "
                                      "expected-steps --fit | grep '^    .*def '"));
    return output(
        "settle check p.stab --graph path:9 --property closure --measure 'max expected_steps_fit'");
  };
  EXPECT_THAT(pasted_at_nine("(n - 1) * (n - 1)"), testing::ContainsRegex("measure +64"));
  EXPECT_THAT(read("p.stab"), HasSubstr("def expected_steps_fit = (n - 1) * (n - 1)\n"));
  EXPECT_THAT(pasted_at_nine("size(subsets(V)) + n * n"), testing::ContainsRegex("measure +593"));
}

TEST_F(Paper, NamesStayTextInAPlot) {
  write("odd.stab", "protocol odd\nparam α_1 = 1\nvar x: bool\nmeasure top_λ: max α_1");
  output("settle sweep odd.stab --graphs path:2..3 -p α_1=1,2 --measure top_λ --pgfplots p.tex");
  expect_all(read("p.tex"),
             {R"(ylabel={top\_\ensuremath{\lambda}})", R"({\ensuremath{\alpha}\_1 = 2})"});
}

TEST_F(Paper, APlotNeedsAFamilyAndAFileOfItsOwn) {
  expect_refusal("settle prove dijkstra --graph ring:3 --pgfplots p.tex",
                 "--pgfplots needs --graphs");
  expect_refusal("settle sample herman --graph ring:3 --run 1 --pgfplots p.tex", "no plot");
  expect_refusal("settle sweep herman --graphs ring:3 --latex p.tex --pgfplots p.tex",
                 "would overwrite");
}

}  // namespace
}  // namespace settle
