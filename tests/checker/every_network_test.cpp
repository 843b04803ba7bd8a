// What is proved for every network, what is not, and the exact check of certificates.

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "checker/proof/potential/termination.h"
#include "checker/replay/ranking.h"
#include "checker/replay/replay.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/topology/read_graph.h"
#include "specs/bundle.h"

namespace settle {
namespace {

using testing::HasSubstr;

std::shared_ptr<const Protocol> protocol_with(const std::string& body) {
  return load_protocol({"test.stab", "protocol test\n" + body}, import_bundled);
}

// Of the last claim.
ClaimResult proof_of(const std::shared_ptr<const Protocol>& protocol, int max_degree,
                     bool may_exhaust = false) {
  Context context;
  Request request{protocol->daemon, {static_cast<int>(protocol->claims.size()) - 1}};
  request.may_exhaust = may_exhaust;
  if (!may_exhaust) request.effort = 0.02;  // only the theorems count their work then
  return verify(protocol, max_degree, request, context).claims.front();
}

ClaimResult proof_of(const std::string& body, int max_degree) {
  return proof_of(protocol_with(body), max_degree);
}

const std::filesystem::path proof_traps = SETTLE_SOURCE_DIR "/tests/traps/proofs";

std::shared_ptr<const Protocol> trap_at(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return load_protocol({path.filename(), text.str()});
}

Termination termination_on(const Instance& instance) {
  Context context;
  Compiler compiler(instance);
  return prove_termination(Model(compiler, instance.protocol().daemon), true, false, context);
}

TEST(ProofTraps, NoneIsProvedWhereItIsFalse) {
  int traps = 0;
  for (const auto& entry : std::filesystem::directory_iterator(proof_traps)) {
    const int degree = entry.path().stem() == "high_degree" ? 4 : 3;
    const ClaimResult result = proof_of(trap_at(entry.path()), degree);
    EXPECT_EQ(result.verdict, Verdict::unknown) << entry.path();
    EXPECT_FALSE(result.explanation.empty());
    ++traps;
  }
  EXPECT_GE(traps, 26);
}

TEST(ProofTraps, EachIsProvedWhereTheDegreeRulesItOut) {
  EXPECT_EQ(proof_of(trap_at(proof_traps / "high_degree.stab"), 3).verdict, Verdict::holds);

  EXPECT_EQ(proof_of(trap_at(proof_traps / "low_max_degree.stab"), 1).verdict, Verdict::holds);
  EXPECT_EQ(proof_of(trap_at(proof_traps / "neighbors_term.stab"), 1).verdict, Verdict::holds);
}

TEST(ProofTraps, ASmallCounterexampleIsFound) {
  for (const std::string name : {"high_degree", "one_id", "same_target", "triangle", "port_order",
                                 "together", "far_excuse", "moved_token", "neighbors_term"}) {
    const ClaimResult result =
        proof_of(trap_at(proof_traps / (name + ".stab")), name == "high_degree" ? 4 : 2, true);
    EXPECT_EQ(result.verdict, Verdict::fails) << name;
    EXPECT_TRUE(result.trace) << name;
  }
  for (const std::string name : {"two_writers", "quantifier_order", "far_read"})
    EXPECT_THROW(proof_of(trap_at(proof_traps / (name + ".stab")), 2, true), Error) << name;
}

TEST(EveryNetwork, ProvesClaimsAboutOneNeighborhood) {
  const std::string countdown = "var x: 0..2\naction Down: p.x > 0 -> p.x := p.x - 1\n";
  for (const std::string& body : {
           countdown + "property a: forall q in V: closed q.x <= 1",
           countdown + "property a: forall q in V: q.x == 2 unless q.x == 1",
           countdown + "property a: forall q in V: every step moved(q) implies next(q.x) < q.x",
           countdown + "property a: every step next(sum(q in V: q.x)) < sum(q in V: q.x)",
           countdown +
               "initial: forall q in V: q.x < 2\nproperty a: always forall q in V: q.x != 2",
           countdown + "property a: eventually count(q in V: q.x > 0) == 0",
           countdown + "def Busy = {q in V: q.x > 0}\nproperty a: closed Busy == {}",
           countdown + "def Phi = sum(q in V: q.x)\nproperty a: every step next(Phi) <= Phi - 1",
           countdown + "global var on[process]: bool\naction Toss: on[p] and p.x == 2 -> on[p] := "
                       "any bool; p.x := 0\nproperty a: eventually terminal",
           countdown + "property a: eventually (forall q in V: q.x == 0) within 2 * n moves",
           countdown + "topology tree\nproperty a: eventually terminal within n + sum(q in V: "
                       "degree(q)) / 2 + 1 rounds",
           std::string("import matching\nproperty a: closed legitimate"),
           std::string("import matching\nproperty a: eventually legitimate"),
           std::string("import independent_set_turau\nproperty a: eventually legitimate"),
           std::string("import independent_set\ndef Phi = count(q in V: not q.member) + sum(q in "
                       "V: count(r in N(q): q.member and r.member))\n"
                       "property a: every step next(Phi) < Phi"),
           std::string("var x: bool\naction Copy: not p.x and (p == root or exists q in N(p): q.x) "
                       "-> p.x := true\n"
                       "property a: eventually terminal within n moves"),
           std::string("var d: 1..3\naction Learn: p.d != degree(p) -> p.d := degree(p)\nproperty "
                       "a: eventually terminal"),
           std::string(
               "require forall q in V: degree(q) >= 2\nvar x: bool\n"
               "action Stir: degree(p) == 1 -> p.x := not p.x\nproperty a: always terminal"),
       }) {
    const ClaimResult result = proof_of(body, 3);
    EXPECT_EQ(result.verdict, Verdict::holds) << body << "\n" << result.explanation;
  }
}

TEST(EveryNetwork, SaysWhatDefeatsAProof) {
  const std::string flip = "var x: bool\naction Flip: true -> p.x := not p.x\n";
  EXPECT_THAT(proof_of(flip + "property a: eventually terminal", 2).explanation,
              HasSubstr("`Flip` from (x = false) to (x = true)"));
  EXPECT_THAT(proof_of(flip + "property a: forall q in V: closed q.x", 2).explanation,
              HasSubstr("- p: x = true"));
  EXPECT_THAT(proof_of("var x: 0..n\nproperty a: always root.x < 9", 2).explanation,
              HasSubstr("`n` (line 2 of test.stab)"));
  EXPECT_THAT(proof_of("var x: 0..99\nproperty a: forall q in V: always q.x < 99", 4).explanation,
              HasSubstr("too many"));
  EXPECT_THAT(proof_of("require max_degree > 2\nproperty a: always true", 2).explanation,
              HasSubstr("admits no graph"));
}

TEST(Potentials, AreFoundUnderEachDaemonThatAllowsOne) {
  for (const std::string daemon : {"central", "locally-central", "distributed", "synchronous"}) {
    const Instance turau(protocol_with("import independent_set_turau\ndaemon " + daemon),
                         Network(read_graph("ring:30")));
    EXPECT_TRUE(termination_on(turau).most_moves) << daemon;
    const Instance matching(protocol_with("import matching\ndaemon " + daemon),
                            Network(read_graph("ring:30")));
    const Termination result = termination_on(matching);
    EXPECT_EQ(result.certificate != nullptr, daemon.ends_with("central")) << daemon;
    EXPECT_EQ(result.suspects.empty(), daemon.ends_with("central")) << daemon;
  }
}

TEST(Potentials, HaveATableForEachLinkWhereOneForAllWillNotDo) {
  const Instance instance(protocol_with("import bfs"), Network(read_graph("path:4")));
  const Termination result = termination_on(instance);
  ASSERT_TRUE(result.certificate) << result.reason;
  EXPECT_EQ(result.certificate->tables, Certificate::Tables::per_link);
  confirm(instance.protocol(), &instance, instance.protocol().daemon, *result.certificate);
}

TEST(Potentials, AreRefusedQuicklyForALargeNeighborhood) {
  const Instance instance(protocol_with("var x: 0..n\naction Down: p.x > 0 -> p.x := 0"),
                          Network(read_graph("star:40")));
  EXPECT_THAT(termination_on(instance).reason, HasSubstr("too many"));
}

TEST(Certificates, AreRejectedAfterAnyChangeThatBreaksThem) {
  const auto protocol =
      protocol_with("import independent_set_turau\nproperty a: eventually terminal");
  const Certificate good = *proof_of(protocol, 2).certificate;
  const auto is_confirmed = [&](const std::function<void(Certificate&)>& change) {
    Certificate changed = good;
    change(changed);
    try {
      confirm(*protocol, nullptr, protocol->daemon, changed);
      return true;
    } catch (const Rejected&) {
      return false;
    }
  };
  EXPECT_TRUE(is_confirmed([](Certificate&) {}));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.ranking.clear(); }));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.ranking[0].links.clear(); }));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.ranking[0].shares.clear(); }));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.ranking[0].links.begin()->second = -1; }));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.bound = MoveBound{1}; }));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.max_degree = 5; }));
  EXPECT_FALSE(is_confirmed([](Certificate& c) { c.max_degree.reset(); }));
}

TEST(Certificates, ForSingleMovesDoNotServeADaemonThatMovesNeighborsTogether) {
  const auto protocol = protocol_with("import matching\nproperty a: eventually terminal");
  Certificate certificate = *proof_of(protocol, 2).certificate;
  confirm(*protocol, nullptr, {DaemonKind::locally_central}, certificate);
  EXPECT_THROW(confirm(*protocol, nullptr, {DaemonKind::distributed}, certificate), Rejected);
}

TEST(Certificates, NeedSharesThatCoverBothEndsMovingAtOnce) {
  const auto protocol = trap_at(proof_traps / "together.stab");
  // Each share is exactly the change when its end moves alone.
  const Potential potential{
      .links = {{{"x = false", "x = false"}, 1}, {{"x = true", "x = true"}, 1}},
      .shares = {{{"x = false", "x = false", "x = true"}, -1},
                 {{"x = true", "x = true", "x = false"}, -1}}};
  const Certificate certificate{.max_degree = 2, .ranking = {potential}};
  confirm(*protocol, nullptr, {DaemonKind::central}, certificate);
  EXPECT_THROW(confirm(*protocol, nullptr, {DaemonKind::distributed}, certificate), Rejected);
}

}  // namespace
}  // namespace settle
