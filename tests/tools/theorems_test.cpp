// `settle prove` without a graph: its report, open parameters, obligations and stored proofs.

#include <nlohmann/json.hpp>

#include "tests/tools/saved_proofs.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Theorems : public SavedProofs {
 protected:
  Theorems() {
    write("drain.stab", R"(protocol drain
      param k = 2
      var x: 0..k
      var seen: bool
      action Down: p.x > 0 -> p.x := p.x - 1
      action Note: p.x == 0 and not p.seen -> p.seen := true
      lemma level: forall j in 0..k: eventually (forall q in V: q.x <= k - j) within j rounds
      lemma wrong: always forall q in V: q.seen
      property fast: eventually terminal within k + 1 rounds
      property fits: always forall q in V: q.x <= k
      query small: always forall q in V: q.x <= 2)");
  }
};

TEST_F(Theorems, AProofNamesItsLemmasAndAFalseLemmaDecidesNothing) {
  EXPECT_THAT(output("settle prove drain.stab --property fast,fits | tr -s '\\n ' ' '"),
              AllOf(HasSubstr("drain on every graph parameters k = 2"),
                    HasSubstr("fast holds by theorem, from the lemma level"),
                    HasSubstr("level holds lemma; by theorem, by induction on j"),
                    HasSubstr("== fast holds: a proof The proof uses the lemma `level`."),
                    HasSubstr("So `terminal` holds within `k + 1` rounds."),
                    Not(HasSubstr("== fits")), HasSubstr("== wrong fails: a counterexample"),
                    testing::EndsWith("All 2 properties hold. ")));
  output("settle prove drain.stab --property wrong", 1);
}

TEST_F(Theorems, AnOpenParameterCoversEachGreaterValue) {
  const std::string command = "settle prove drain.stab -p k=1.. --property fast,small";
  EXPECT_THAT(output(command, 1), AllOf(HasSubstr("every k >= 1"), ContainsRegex("fast +holds"),
                                        ContainsRegex("small +fails +on path:2, k = 3")));
  output(command + " --json > good.json", 1);
  EXPECT_THAT(read("good.json"), HasSubstr(R"("max_degree":null,"open_parameters":["k"])"));
  EXPECT_THAT(output("settle replay good.json"),
              AllOf(HasSubstr("every k >= 1"), HasSubstr("Confirmed 2 traces and 2 proofs.")));
  output("settle explore --trace good.json --property small </dev/null");
  EXPECT_THAT(replay_with([](auto& report) { report["amendments"]["parameters"]["k"] = "4"; }).err,
              HasSubstr("parameters.k must be 4"));
  output("settle prove drain.stab -p k=n.. --max-degree 3 --property fits");
  output("settle prove drain.stab -p k=1.. -p k=2 --property small");
}

TEST_F(Theorems, OnlyAnIntegerThatChoosesNoModuleMayBeOpen) {
  for (const std::string command : {"check --graph path:2", "prove --graph path:2",
                                    "prove --graphs path:2", "sweep --graphs path:2"})
    expect_refusal("settle " + command + " drain.stab -p k=1..", "-p k=1.. has no upper end");
  write("part.stab", "module part var y: bool");
  write("whole.stab", R"(protocol whole
    param mode = 1  param other = 1  param flag = true
    import "part.stab" if mode == 2
    var x: bool
    property fine: always true)");
  expect_refusal("settle prove whole.stab -p mode=1..", "mode decides what is imported");
  expect_refusal("settle prove whole.stab -p mode=other -p other=1..", "conditions");
  expect_refusal("settle prove whole.stab -p flag=true..", "flag is not an integer");
  output("settle prove whole.stab -p other=1..");
}

TEST_F(Theorems, ObligationsReplaceThoseOfAnEarlierRunAndNoOtherFile) {
  const std::string command = "settle prove drain.stab --certificate out --property ";
  EXPECT_THAT(run(command + "fast").err, HasSubstr("of 2 proofs to out"));
  EXPECT_EQ(output("ls out"), "fast\nlevel\n");
  EXPECT_THAT(read("out/fast/001.smt2"), HasSubstr("; Obligation 1 of "));
  EXPECT_EQ(output("for file in out/*/*.smt2; do cvc5 $file; done | sort -u"), "unsat\n");

  output("cp -r out/fast out/copy && touch out/fast/notes.txt");
  const std::string copy = output("ls out/copy");
  EXPECT_THAT(run(command + "wrong").err, HasSubstr("No claim holds by theorem"));
  EXPECT_EQ(output("ls out/fast"), "notes.txt\n");
  EXPECT_EQ(output("ls out/copy"), copy);

  write("out/fast/001.smt2", "mine");
  expect_refusal(command + "fast", "which settle did not write");
  EXPECT_EQ(read("out/fast/001.smt2"), "mine");
  expect_refusal(command + "fast --graph path:2", "a proof for every network");
  expect_refusal(command + "fast --graphs path:2", "and not both");
  expect_refusal("settle prove drain.stab --certificate drain.stab", "cannot create");
}

TEST_F(Theorems, ReplayConfirmsTheLemmasOfAProofFirst) {
  output("settle prove drain.stab --property fast --json > good.json");
  EXPECT_THAT(output("settle replay good.json"), ContainsRegex("== level holds.*== fast holds"));
  const std::string unconfirmed = "it cites level, which has no confirmed proof";
  expect_rejection(unconfirmed, [](auto& r) { property(r, "level")["verdict"] = "unknown"; });
  expect_rejection(unconfirmed, [](auto& r) { property(r, "level").erase("proof"); });
  expect_rejection(unconfirmed, [](auto& r) { property(r, "level")["proof"].erase("induction"); });
  expect_rejection("it cites wrong",
                   [](auto& r) { property(r, "fast")["proof"]["lemmas"] = {"wrong"}; });
  expect_rejection("cycle", [](auto& r) { property(r, "fast")["proof"]["lemmas"] = {"fast"}; });
  expect_rejection("cycle", [](auto& r) { property(r, "level")["proof"]["lemmas"] = {"fast"}; });
  expect_rejection("has no proof of it", [](auto& r) { property(r, "fast").erase("proof"); });
  expect_rejection("the proof of fast is rejected",
                   [](auto& r) { property(r, "fast")["proof"]["lemmas"].clear(); });
  expect_rejection("the proof of fast is rejected", [](auto& r) {
    nlohmann::json& text = r["sources"][0]["text"];
    std::string changed = text;
    text = changed.replace(changed.find("k + 1"), 5, "k + 0");
  });
  EXPECT_EQ(replay_with([](auto& r) { property(r, "fast")["proof"]["cases"] = 3; }).status, 2);
}

TEST_F(Theorems, ReplayRejectsAChangedArgument) {
  write("yield.stab", R"(protocol yield
    daemon central
    var x: bool
    action Flip: p.x == (exists q in N(p): q.x and q < p) -> p.x := not p.x
    property silent: eventually terminal)");
  output("settle prove yield.stab --json > good.json");
  EXPECT_THAT(output("settle replay good.json"),
              AllOf(HasSubstr("Suppose that an execution never reaches `terminal`."),
                    HasSubstr("By induction on `id(p)`"), HasSubstr("Confirmed 1 proof.")));
  const auto stages = [](nlohmann::json& report) -> nlohmann::json& {
    return report["properties"][0]["proof"]["cases"][0]["stages"];
  };
  const std::string rejected = "the proof of silent is rejected";
  expect_rejection(rejected, [&](auto& r) { stages(r).erase(0); });
  expect_rejection(rejected, [&](auto& r) { stages(r)[0]["key"] = "-id(p)"; });
  expect_rejection(rejected, [&](auto& r) { stages(r)[0]["rule"] = "induction"; });
  expect_rejection(rejected, [&](auto& r) { stages(r)[0]["facts"][0]["text"] = "false"; });

  output(
      "settle prove drain.stab --daemon synchronous --json > good.json "
      "--eval 'eventually (forall q in V: q.x < k) within 1 steps'");
  output("settle replay good.json");
  expect_rejection("the proof of eval is rejected",
                   [](auto& r) { r["daemon"]["kind"] = "central"; });
}

TEST_F(Theorems, APotentialCoversNeitherEveryDegreeNorEveryValue) {
  write("climb.stab", climb);
  output(
      "settle prove climb.stab -p Top=2 --max-degree 2 --property convergence --json > good.json");
  const std::string rejected = "the certificate of convergence is rejected";
  expect_rejection(rejected, [](auto& r) { r["max_degree"] = nullptr; });
  expect_rejection(rejected, [](auto& r) { r["open_parameters"] = {"Top"}; });
}

TEST_F(Theorems, AreNotAboutNoNetwork) {
  write("nowhere.stab", "protocol nowhere var x: bool require n < 2 property p: always root.x");
  const Outcome outcome = run("settle prove nowhere.stab");
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("No network meets `require`."));
}

TEST_F(Theorems, AnErrorInALemmaThatIsNotNamedDecidesNothing) {
  write("sloppy.stab", R"(protocol sloppy
      var x: 0..1
      lemma inverse: always 1 / root.x > 0
      property fits: always root.x <= 1)");
  EXPECT_THAT(output("settle prove sloppy.stab"), HasSubstr("division by zero"));
  EXPECT_EQ(run("settle prove sloppy.stab --property inverse").status, 2);
}

TEST_F(Theorems, LemmasAreTriedInTheirOrderWhicheverIsNamed) {
  write("twice.stab", R"(protocol twice
      import drain
      lemma later: eventually terminal within k + 1 rounds)");
  EXPECT_THAT(output("settle prove twice.stab --property later"),
              HasSubstr("from the lemma level"));
}

TEST_F(Theorems, AStoredProofStillReplays) {
  EXPECT_THAT(output("settle replay $SOURCE/tests/released/proofs/report.json"),
              HasSubstr("Confirmed 1 trace and 7 proofs."));
  EXPECT_THAT(output("settle replay $SOURCE/tests/released/proofs/dijkstra.json"),
              HasSubstr("Confirmed 8 proofs."));
}

TEST_F(Theorems, RunInASuiteAndAreRecorded) {
  write("draft.toml",
        "[[case]]\nprotocol = 'drain.stab'\ncommand = 'prove'\n"
        "args = ['-p', 'k=1..', '--property', 'fits']\n");
  output("settle test draft.toml --record kept.toml");
  EXPECT_THAT(read("kept.toml"),
              AllOf(HasSubstr("command = \"prove\"\nargs = "), HasSubstr("fits = \"holds\"")));
  output("settle test kept.toml");
  EXPECT_THAT(output("sed -i s/holds/fails/ kept.toml; settle test kept.toml", 1),
              HasSubstr("to run it: settle prove drain.stab -p"));
}

}  // namespace
}  // namespace settle
