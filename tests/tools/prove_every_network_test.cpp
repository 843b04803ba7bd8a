// `settle prove --max-degree`, and certificates in reports.

#include <nlohmann/json.hpp>

#include "tests/tools/shell.h"

namespace settle {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ProveEveryNetwork : public Shell {};

TEST_F(ProveEveryNetwork, PrintsThePotentialInTheProtocolsWords) {
  EXPECT_THAT(output("settle prove matching --max-degree 2 --html page.html"),
              AllOf(HasSubstr("matching on every graph of degree at most 2"),
                    HasSubstr("mate = none"), HasSubstr("All 3 properties hold.")));
  EXPECT_THAT(read("page.html"), HasSubstr("one end of a link"));
}

TEST_F(ProveEveryNetwork, SaysWhyABoundIsNotProved) {
  const auto reason = [&](const std::string& bound) {
    return output(
        "settle prove matching --max-degree 2 --json --eval 'eventually terminal within " + bound +
            " moves'",
        3);
  };
  EXPECT_THAT(reason("9 * n * n"), AllOf(HasSubstr("not linear"), Not(HasSubstr("too weak"))));
  EXPECT_THAT(reason("n + 50"), AllOf(HasSubstr("too weak"), Not(HasSubstr("not linear"))));
}

TEST_F(ProveEveryNetwork, ReplayConfirmsACertificateAndRejectsAChangedOne) {
  for (const std::string where : {"--max-degree 2", "--graph ring:9"}) {
    const std::string text = output("settle prove matching --property silent --json " + where);
    write("good.json", text);
    EXPECT_THAT(output("settle replay good.json"), HasSubstr("Confirmed 1 certificate"));
    const auto replay_with = [&](const char* place, const nlohmann::json& value) {
      nlohmann::json report = nlohmann::json::parse(text);
      report[nlohmann::json::json_pointer(place)] = value;
      write("bad.json", report.dump());
      return run("settle replay bad.json");
    };
    for (const Outcome& outcome :
         {replay_with("/properties/0/certificate/ranking/0/links", nlohmann::json::array()),
          replay_with("/properties/0/certificate/bound/per_link", 0),
          replay_with("/properties/0/certificate/environment", false),
          replay_with("/daemon/kind", "distributed")}) {
      EXPECT_EQ(outcome.status, 1) << outcome;
      EXPECT_THAT(outcome.err, HasSubstr("the certificate of silent is rejected"));
    }
    EXPECT_EQ(replay_with("/properties/0/certificate/ranking", 3).status, 2);
  }
}

TEST_F(ProveEveryNetwork, ReplayComparesTheBoundOfACertificateWithTheClaim) {
  const std::string text = output(
      "settle prove independent_set --graph ring:9 --eval 'eventually terminal within 99 moves' "
      "--json");
  write("good.json", text);
  EXPECT_THAT(output("settle replay good.json"), HasSubstr("Confirmed 1 certificate"));
  output("sed 's/within 99/within 1/' good.json > claim.json");
  EXPECT_EQ(run("settle replay claim.json").status, 1);
  nlohmann::json report = nlohmann::json::parse(text);
  report["properties"][0]["at_most"] = 1;
  write("at_most.json", report.dump());
  EXPECT_EQ(run("settle replay at_most.json").status, 1);
}

TEST_F(ProveEveryNetwork, NothingHoldsOfAModelThatCheckRefuses) {
  // The parts of this sum overflow only where four processes have x.
  write("large.stab", R"(protocol large
    daemon central
    var x: bool
    action Calm: p.x -> p.x := false
    def W = 2305843009213693952
    def Phi = W * count(q in V: q.x) - W * count(q in V: q.x) + count(q in V: q.x)
    property falls: every step next(Phi) < Phi)");
  EXPECT_THAT(run("settle prove large.stab --max-degree 2").err, HasSubstr("overflow"));
  write("dead.stab", R"(protocol dead
    var x: 0..2
    action B: p.x == 1 and (exists q in N(p): q.x == 1 and q.x == 2) ->
        let c = random 0..1; p.x := any 0..c
    property silent: eventually terminal)");
  expect_refusal("settle prove dead.stab --max-degree 2", "depends on an earlier coin");
}

TEST_F(ProveEveryNetwork, ANetworkTooSmallForInitialIsPassedOver) {
  EXPECT_THAT(output("settle prove independent_set --max-degree 2 --property convergence "
                     "--initial 'count(q in V: q.member) == 3'"),
              HasSubstr("The property holds."));
}

TEST_F(ProveEveryNetwork, AVacuousClaimGetsAWarning) {
  const Outcome outcome =
      run("settle prove independent_set --max-degree 3 "
          "--eval 'from (forall q in V: q.member and not q.member): always false'");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("holds vacuously"));
}

TEST_F(ProveEveryNetwork, ABoundThatFailsComesWithOneThatHolds) {
  EXPECT_THAT(output("settle prove independent_set --max-degree 3 --json --eval 'eventually "
                     "terminal within 1 moves'",
                     1),
              HasSubstr("n + 2m"));
}

TEST_F(ProveEveryNetwork, ACounterexampleIsOnARealNetworkAndReplays) {
  const std::string command = "settle prove matching --daemon distributed --max-degree 3";
  EXPECT_THAT(output(command + " --dot loop.dot", 1), HasSubstr("silent fails: a counterexample"));
  EXPECT_THAT(read("loop.dot"), HasSubstr("graph"));
  write("report.json", output(command + " --json", 1));
  const nlohmann::json report = nlohmann::json::parse(read("report.json"));
  EXPECT_EQ(report["max_degree"], 3);
  EXPECT_EQ(report["graph"], report["properties"][1]["network"]["graph"]);
  EXPECT_THAT(output("settle replay report.json"), HasSubstr("Confirmed 2 traces."));
}

TEST_F(ProveEveryNetwork, AnUnknownSaysWhy) {
  EXPECT_THAT(
      output("settle prove $SOURCE/tests/traps/proofs/large_network.stab --max-degree 2", 3),
      AllOf(HasSubstr("`n >= 40` = true"), HasSubstr("no counterexample")));
}

TEST_F(ProveEveryNetwork, StopsAtATimeout) {
  EXPECT_THAT(
      output("settle prove lra --property conflict_freedom --max-degree 4 --timeout 0.2 --json", 3),
      HasSubstr(R"("cause":"timeout")"));
}

TEST_F(ProveEveryNetwork, TakesNoIds) {
  expect_refusal("settle prove matching --max-degree 2 --ids 1,0", "covers all ids");
}

}  // namespace
}  // namespace settle
