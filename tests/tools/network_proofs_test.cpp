// The proofs of `settle prove --graph`: how they read, and how `replay` checks them again.

#include <fmt/core.h>

#include <algorithm>

#include "tests/tools/saved_proofs.h"

namespace settle {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class NetworkProofs : public SavedProofs {
 protected:
  NetworkProofs() {
    output("cp $SOURCE/tests/released/proofs/* . && cp stove_on_ring.json good.json");
  }

  // With one space between any two words.
  std::string prose(const std::string& command) const {
    return output(command + " > text && tr -s '\\n ' ' ' < text");
  }

  static json& proof(json& report, const std::string& name) {
    return property(report, name)["proof"];
  }

  static json& first_step(json& steps, const std::string& rule) {
    return *std::find_if(steps.begin(), steps.end(),
                         [&](const json& step) { return step["rule"] == rule; });
  }

  static Change edit_of_source(const std::string& old_text, const std::string& new_text) {
    return [=](json& report) {
      std::string text = report["sources"][0]["text"];
      report["sources"][0]["text"] = text.replace(text.find(old_text), old_text.size(), new_text);
    };
  }

  const std::string stove = "settle prove stove.stab --graph ring:4 --lemmas";
};

TEST_F(NetworkProofs, AreNamedByDefaultAndPrintedOnRequest) {
  EXPECT_THAT(output(stove),
              AllOf(ContainsRegex("fast +holds +by rounds, from the lemmas burnt and warms"),
                    ContainsRegex("blinks +holds +by the limit"),
                    HasSubstr("--full prints the proofs."), Not(HasSubstr("Suppose"))));
  EXPECT_THAT(prose(stove + " --full"),
              AllOf(HasSubstr("== fast holds: a proof The proof uses the lemmas `burnt` and"),
                    HasSubstr("After 2 rounds, `p.fuel == 0` holds for every process p")));
  EXPECT_THAT(output("settle prove dijkstra3 --graph ring:9 --property closure"),
              Not(HasSubstr("--full")));
}

TEST_F(NetworkProofs, TellEachFactOnceForAllItsProcesses) {
  EXPECT_THAT(
      prose("settle replay good.json"),
      AllOf(
          HasSubstr("in each reachable configuration: 1. `p.fuel != 3` holds for every process p."),
          HasSubstr("Case `q = 0`."), HasSubstr("a contradiction, by fairness to process 0"),
          HasSubstr("A symmetry of the network gives the cases `q = 1`"),
          HasSubstr("the target of the lemma `warms` cannot hold")));
  const std::string bfs = "settle prove bfs --property convergence --full --graph ring:10";
  EXPECT_THAT(prose(bfs), AllOf(HasSubstr("One after another, beginning with `p.d` for p = 0"),
                                HasSubstr("`not moved(p)` holds for every process p.")));
  EXPECT_LT(lines_of(output(bfs)).size(), 40);
}

TEST_F(NetworkProofs, GiveNamesToTheProcessesAndKeysOfAFact) {
  write("marks.stab", R"(protocol marks
      daemon central
      var mark[N(p)]: bool
      initial: forall q in V, r in N(q): not q.mark[r]
      action Mark(q in N(p)): not q.mark[p] -> p.mark[q] := true
      property few: always count(q in V, r in N(q): q.mark[r]) <= 4)");
  EXPECT_THAT(prose("settle prove marks.stab --graph ring:4 --full"),
              HasSubstr("`not (p1.mark[p2] and p2.mark[p1])` holds for (p1, p2) = ("));
}

TEST_F(NetworkProofs, SayWhichFactsOfTheLimitHoldThroughoutTheWait) {
  write("relay.stab", R"(protocol relay
      daemon central weak
      var x: 0..9
      var lamp: bool
      action (1) Tick: p.x < 9 -> p.x := p.x + 1
      action (2) Blink: true -> p.lamp := not p.lamp
      lemma first: root.x == 1 leadsto root.x == 4
      lemma second: root.x == 4 leadsto root.x == 7
      property both: root.x == 1 leadsto root.x == 7)");
  EXPECT_THAT(prose("settle prove relay.stab --graph ring:4 --lemmas --full"),
              AllOf(HasSubstr("holds throughout the wait for p = 0, by the lemma `second`"),
                    HasSubstr("So the wait does not outlast its first step")));
}

TEST_F(NetworkProofs, NestTheirSuppositionsAndTellOtherCasesOnlyInFull) {
  EXPECT_THAT(prose("settle replay lra_on_ring.json"),
              AllOf(HasSubstr("For suppose that it holds throughout:"),
                    HasSubstr("by fairness to `Release` at p"), HasSubstr("--full prints them"),
                    Not(HasSubstr("Case `q = 5`"))));
  EXPECT_THAT(prose("settle replay lra_on_ring.json --full"), HasSubstr("Case `q = 5`"));
}

TEST_F(NetworkProofs, ThatWereStoredStillReplay) {
  EXPECT_THAT(output("settle replay stove_on_ring.json"), HasSubstr("Confirmed 7 proofs."));
  EXPECT_THAT(output("settle replay steps_on_ring.json"), HasSubstr("Confirmed 3 proofs."));
  EXPECT_THAT(output("settle replay lra_on_ring.json"), HasSubstr("Confirmed 1 proof."));
}

TEST_F(NetworkProofs, ReplayInAnyOrderAndWithAnyNumberOfThreads) {
  const std::string report = output(stove + " --json --threads 1");
  EXPECT_EQ(output(stove + " --json --threads 3"), report);
  write("good.json", report);
  const Outcome outcome =
      replay_with([](json& r) { std::reverse(r["properties"].begin(), r["properties"].end()); });
  EXPECT_THAT(outcome.out, HasSubstr("Confirmed 7 proofs.")) << outcome;
}

TEST_F(NetworkProofs, AreRejectedWithAChangedStep) {
  const auto expect_of_step = [&](const std::string& why, const char* rule, const Change& change) {
    expect_rejection(why, [&](json& r) { change(first_step(proof(r, "burnt")["time"], rule)); });
  };
  const std::string does_not_follow = "does not follow from its premises";
  expect_of_step(does_not_follow, "round", [](json& s) { s["fact"]["not"] = false; });
  expect_of_step(does_not_follow, "round", [](json& s) { s.erase("premises"); });
  expect_of_step(does_not_follow, "round", [](json& s) { s["rule"] = "consequence"; });
  expect_of_step("not valid", "round", [](json& s) { s["rule"] = "constant"; });
  expect_of_step("not valid", "round", [](json& s) { s["premises"] = {1000}; });
  expect_of_step("not in the network", "round", [](json& s) { s["processes"] = {4}; });
  expect_of_step("no process '9'", "round", [](json& s) { s["name"] = "9"; });
  expect_of_step("does not have", "round", [](json& s) { s["fact"]["position"] = 4; });
  expect_of_step("does not have", "round", [](json& s) { s["fact"]["text"] = "p.coal"; });
  expect_of_step("no case 'q = 1'", "target", [](json& s) { s["where"] = "q = 1"; });
  expect_rejection("do not prove the case q = ", [](json& r) {
    json& steps = proof(r, "blinks")["limit"];
    steps.erase(steps.size() - 1);
  });
  expect_rejection("do not prove the claim", [](json& r) { proof(r, "burnt").erase("time"); });
  EXPECT_EQ(replay_with([](json& r) { proof(r, "burnt")["time"][3]["premises"] = {-1}; }).status,
            2);
}

TEST_F(NetworkProofs, AreRejectedWithAPartThatNothingWouldCheck) {
  expect_rejection("steps of a kind",
                   [](json& r) { proof(r, "blinks")["time"] = proof(r, "burnt")["time"]; });
  expect_rejection("its method takes none",
                   [](json& r) { proof(r, "low")["limit"] = proof(r, "blinks")["limit"]; });
  expect_rejection("does not follow from its facts", [](json& r) {
    property(r, "blinks")["method"] = "induction";
    proof(r, "blinks").erase("limit");
  });
  const auto with_invariant = [](const json& fact) {
    return [=](json& r) { proof(r, "stays")["invariants"][0]["facts"].push_back(fact); };
  };
  expect_rejection("invariants[0].facts[4] does not hold",
                   with_invariant({{"text", "p.lamp"}, {"where", "p = 0"}}));
  for (const char* text : {"moved(p)", "p.fuel"})
    expect_rejection("no condition on a", with_invariant({{"text", text}, {"where", "p = 0"}}));
}

TEST_F(NetworkProofs, AreRejectedForAnotherProtocolDaemonOrBound) {
  expect_rejection("the proof of blinks is rejected",
                   edit_of_source("p.lamp := not p.lamp", "p.lamp := false"));
  expect_rejection("the proof of low is rejected",
                   edit_of_source("always root.fuel != 3", "always root.fuel != 2"));
  expect_rejection("the proof of low is rejected",
                   edit_of_source("p.fuel := p.fuel - 1", "p.fuel := p.fuel - 2"));
  expect_rejection("the proof of blinks is rejected",
                   [](json& r) { r["daemon"]["fairness"] = "unfair"; });
  expect_rejection("the proof of fast is rejected", edit_of_source("within 3", "within 2"));
  expect_rejection("does not show the bound", [](json& r) { property(r, "fast")["at_most"] = 2; });
  EXPECT_THAT(replay_with([](json& r) { property(r, "fast")["within"] = 2; }).err,
              HasSubstr("within must be 3"));
}

TEST_F(NetworkProofs, OfRoundsSayNothingOfStepsOrMoves) {
  write("warm.stab", R"(protocol warm daemon central weak var warm: bool
      action Warm: not p.warm -> p.warm := true
      action Blink: p.warm -> skip
      property fast: eventually (forall q in V: q.warm) within 1 rounds)");
  output("settle prove warm.stab --graph ring:30 --json > good.json");
  for (const std::string unit : {"steps", "moves"}) {
    expect_rejection("the claim does not count rounds", [&](json& r) {
      edit_of_source("1 rounds", "1 " + unit)(r);
      property(r, "fast")["unit"] = unit;
    });
  }
}

TEST_F(NetworkProofs, ThatAreMissingAreNamedEvenWithoutAMethod) {
  const Outcome outcome = replay_with([](json& r) {
    for (const char* field : {"proof", "method"}) property(r, "fast").erase(field);
  });
  EXPECT_THAT(outcome.out, HasSubstr("The report has no proof of fast."));
}

TEST_F(NetworkProofs, OfPossiblyMayLeaveTheApplicationsOut) {
  write("calm.stab", R"(protocol calm daemon central var x: bool
      action Calm: p.x -> p.x := false
      environment Stir: not p.x -> p.x := true
      property calm: possibly terminal)");
  output("settle prove calm.stab --graph ring:40 --json > good.json");
  EXPECT_THAT(output("settle replay good.json"), HasSubstr("Confirmed 1 certificate and 1 proof."));
  expect_rejection("it leaves out the environment", edit_of_source("possibly", "eventually"));
  expect_rejection("a potential does not cover faults",
                   edit_of_source("var x", "faults byzantine:1 var x"));
}

TEST_F(NetworkProofs, AboutAFaultNeedSomethingForItToStrike) {
  write("odd.stab", R"(protocol odd daemon central weak faults transient:1
      param Goal = 7
      var x: 0..50
      var lamp: bool
      initial: forall q in V: q.x == 0
      action Blink: true -> p.lamp := not p.lamp; p.x := if p.x >= 48 then 0 else p.x + 2
      legitimate: root.x == Goal
      property blinks: forall q in V: always eventually q.lamp)");
  const std::string command =
      "settle prove odd.stab --graph ring:12 --property blinks --effort 0.2";
  EXPECT_THAT(output(command + " -p Goal=8"), ContainsRegex("blinks +holds"));
  EXPECT_THAT(run(command).out, Not(ContainsRegex("blinks +holds")));
}

TEST_F(NetworkProofs, NeedAConfirmedProofOfEachLemma) {
  const std::string unproved = "it cites burnt, which has no confirmed proof";
  expect_rejection(unproved, [](json& r) { property(r, "burnt").erase("proof"); });
  expect_rejection(unproved, [](json& r) { property(r, "burnt")["verdict"] = "unknown"; });
  expect_rejection(unproved, edit_of_source("within 2", "within 1"));
  expect_rejection("'burnt' is not given", [](json& r) { proof(r, "fast")["lemmas"] = {"warms"}; });
  expect_rejection("cycle", [](json& r) { proof(r, "burnt")["lemmas"] = {"burnt"}; });
  expect_rejection("cycle", [](json& r) {
    proof(r, "burnt")["lemmas"] = {"warms"};
    proof(r, "warms")["lemmas"] = {"burnt"};
  });
  EXPECT_THAT(replay_with([](json& r) { property(r, "blinks").erase("proof"); }).out,
              AllOf(HasSubstr("The report has no proof of blinks."), HasSubstr("6 proofs")));
}

TEST_F(NetworkProofs, ByAPotentialNeedItsCertificateAndAGoodEnd) {
  write("climb.stab", climb);
  output("settle prove climb.stab --graph ring:30 --property convergence --json > good.json");
  EXPECT_THAT(output("settle replay good.json --html page.html"),
              HasSubstr("Confirmed 1 certificate and 1 proof."));
  EXPECT_EQ(output(R"(grep -o '"name":"convergence"' page.html | wc -l)"), "1\n");
  const std::string lacking = "no confirmed certificate";
  expect_rejection(lacking, [](json& r) { r["properties"][0].erase("certificate"); });
  expect_rejection(lacking, [](json& r) {
    r["properties"][0]["certificate"]["ranking"][0]["processes"].clear();
  });
  expect_rejection("the claim has a counterexample", edit_of_source("q.x == Top", "q.x == 1"));
}

TEST_F(NetworkProofs, AreNotOwedByAPotentialThatIsTooWeakForTheClaim) {
  const std::string command =
      "settle prove independent_set_turau --graph ring:7 --effort 0.03 --property move_bound "
      "--json";
  EXPECT_THAT(output(command + " | settle replay -"),
              AllOf(HasSubstr("The report has no proof of move_bound."),
                    HasSubstr("Confirmed 1 trace and 1 certificate.")));
}

TEST_F(NetworkProofs, AboutAFaultAreStoredOnlyIfItsPastsAreKnown) {
  write("hit.stab", R"(protocol hit
      daemon central weak
      var x: 0..3
      var t: 0..9
      initial: forall q in V: q.x == 0 and q.t == 0
      action (1) Down: p.x > 0 -> p.x := p.x - 1
      action (2) Tick: true -> p.t := (p.t + 1) mod 10
      legitimate: forall q in V: q.x == 0
      lemma small: always root.x <= 3)");
  const std::string command =
      "settle prove hit.stab --faults transient:1 --property convergence --json --graph ";
  EXPECT_THAT(output(command + "path:2 | settle replay -"), HasSubstr("Confirmed 1 proof."));
  EXPECT_THAT(output(command + "ring:9 | settle replay -"),
              HasSubstr("The report has no proof of convergence."));
}

// No lemma helps to show that `x` stays even, so each is tried.
class TriedLemmas : public Shell {
 protected:
  TriedLemmas() {
    write("leaps.stab", R"(protocol leaps
        daemon central
        var x: 0..1000000
        initial: forall q in V: q.x == 0
        action Leap: p.x < 999999 -> p.x := p.x + 2
        legitimate: true
        lemma sloppy: always 1 / root.x > 0
        lemma wrong: always root.x > 0
        lemma right: always root.x >= 0
        query misses: always root.x != 777777
        property fits: always root.x <= 1000000)");
  }

  const std::string command = "settle prove leaps.stab --effort 0.002 ";
};

TEST_F(TriedLemmas, DecideTheExitStatusOnlyIfTheyAreNamed) {
  EXPECT_THAT(output(command + "--graph ring:4"),
              AllOf(ContainsRegex("wrong +fails +lemma"), ContainsRegex("right +holds +lemma"),
                    HasSubstr("division by zero"), HasSubstr("All 3 properties hold.")));
  output(command + "--graph ring:4 --property wrong", 1);
  expect_refusal(command + "--graph ring:4 --property sloppy", "division by zero");
  EXPECT_THAT(output(command + "--graph ring:4 --json | settle replay -"),
              HasSubstr("Confirmed 1 trace and "));
}

TEST_F(TriedLemmas, StayOutOfTheTablesOfAFamilyWhoseJournalHasNoProofs) {
  for (const char* csv : {"fresh.csv", "resumed.csv"}) {
    const std::string text = output(
        fmt::format("{} --graphs ring:4..5 --journal j --csv {} --html page.html", command, csv));
    EXPECT_THAT(text + read(csv), AllOf(HasSubstr("fits"), Not(HasSubstr("wrong"))));
  }
  EXPECT_EQ(read("fresh.csv"), read("resumed.csv"));
  EXPECT_THAT(read("j"), AllOf(HasSubstr(R"("name":"wrong")"), Not(HasSubstr(R"("proof")"))));
}

TEST_F(TriedLemmas, PassInASuite) {
  const std::string head =
      "[[case]]\nprotocol = 'leaps.stab'\ncommand = 'prove'\n"
      "args = ['--effort', '0.002']\n";
  write("draft.toml", head + "graph = 'ring:4'\n" + head + "graphs = 'ring:4..5'\n");
  output("settle test draft.toml --record kept.toml");
  EXPECT_THAT(output("settle test kept.toml"), HasSubstr("2 cases matched"));
}

}  // namespace
}  // namespace settle
