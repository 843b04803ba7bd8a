// Proofs for every network, and potentials for one, against exhaustive checks of small networks.
//
// SETTLE_SEED sets the first seed and SETTLE_PROOFS the number of protocols.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "checker/proof/potential/termination.h"
#include "checker/replay/ranking.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/locality/no_proof.h"
#include "core/locality/views.h"
#include "specs/local_query.h"
#include "tests/reference/local_protocols.h"
#include "tests/reference/setting.h"
#include "tests/reference/small_instances.h"

namespace settle::reference {
namespace {

constexpr int silent_claim = 0;

bool is_quick(const Protocol& protocol, int claim, int max_degree) {
  constexpr std::int64_t most_views = 8'000;
  std::int64_t views = 0;
  try {
    const LocalQuery query = lower_for_every_network(protocol, claim);
    for (const ViewSpace& space : view_spaces(query.local, max_degree)) {
      for (const std::unique_ptr<Star>& star : space.stars) views += star->view_count;
    }
  } catch (const NoProof&) {
    return true;
  }
  return views <= most_views;
}

void expect_bound(const Amount& worst, const Instance& instance, const Certificate& certificate) {
  ASSERT_EQ(worst.kind, Amount::Kind::exact);
  if (!certificate.bound) return;
  const Network& network = instance.network();
  EXPECT_LE(
      worst.value,
      certificate.bound.value_or(MoveBound()).on(network.size(), std::ssize(network.plan().links)));
}

TEST(EveryNetwork, EachProofHoldsOnSmallNetworksWithItsBound) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t count = setting("SETTLE_PROOFS", 60);
  std::uint64_t silent = 0, others = 0, checks = 0;
  Context context;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    const std::string text = draw_local_protocol(seed);
    const int max_degree = seed % 3 == 0 && text.find("neighbor") == std::string::npos ? 3 : 2;
    SCOPED_TRACE(fmt::format("seed {}, degree {}\n{}", seed, max_degree, text));
    const auto protocol = load_protocol({"drawn.stab", text});
    Request asked{.daemon = protocol->daemon};
    for (int claim = 0; claim < std::ssize(protocol->claims); ++claim) {
      if (is_quick(*protocol, claim, max_degree)) asked.claims.push_back(claim);
    }
    if (asked.claims.empty() || asked.claims.front() != silent_claim) continue;
    Request without_search = asked;
    without_search.may_exhaust = false;
    without_search.effort = 0.002;  // only the theorems count their work then
    const Report proofs = verify(protocol, max_degree, without_search, context);

    Request proved{.daemon = protocol->daemon};
    for (const ClaimResult& result : proofs.claims) {
      EXPECT_TRUE(result.verdict == Verdict::holds || !result.explanation.empty());
      if (result.verdict != Verdict::holds) continue;
      proved.claims.push_back(result.claim);
      ++(result.claim == silent_claim ? silent : others);
    }
    const std::shared_ptr<const Certificate> certificate = proofs.claims[silent_claim].certificate;
    if (certificate) {
      confirm(*protocol, nullptr, protocol->daemon, *certificate);
      proved.measures = {0};
    }
    if (proved.claims.empty()) continue;
    for (const Instance& instance : small_instances(protocol, max_degree, seed)) {
      SCOPED_TRACE(instance.network().plan().label);
      const std::optional<Report> report = check_exhaustively(instance, proved, context);
      if (!report) continue;
      ++checks;
      for (const ClaimResult& result : report->claims)
        EXPECT_EQ(result.verdict, Verdict::holds) << protocol->claims[result.claim].name;
      if (certificate) expect_bound(report->measures.front().amount, instance, *certificate);
    }
  }
  fmt::print("{} protocols: {} proved silent, {} other claims proved, {} exhaustive checks\n",
             count, silent, others, checks);
  EXPECT_GE(silent * 4, count);
  EXPECT_GE(others * 3, count);
  EXPECT_GE(checks, count);
}

TEST(EveryNetwork, APotentialForOneNetworkBoundsItsMovesAndALivelockKeepsToTheSuspects) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t count = setting("SETTLE_PROOFS", 60);
  std::uint64_t proved = 0, livelocks = 0;
  Context context;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    const std::string text = draw_local_protocol(seed);
    const auto protocol = load_protocol({"drawn.stab", text});
    const std::vector<Instance> instances = small_instances(protocol, 2, seed);
    const Instance& instance = instances[seed % instances.size()];
    SCOPED_TRACE(fmt::format("seed {} on {}\n{}", seed, instance.network().plan().label, text));
    Report report;
    try {
      report = verify(instance, {protocol->daemon, {silent_claim}, {0}}, context);
    } catch (const Error&) {
      continue;  // a potential says nothing about errors
    }
    Compiler compiler(instance);
    const Termination termination =
        prove_termination(Model(compiler, protocol->daemon), true, false, context);
    const ClaimResult& result = report.claims.front();
    if (termination.certificate) {
      ++proved;
      EXPECT_EQ(result.verdict, Verdict::holds);
      confirm(*protocol, &instance, protocol->daemon, *termination.certificate);
      expect_bound(report.measures.front().amount, instance, *termination.certificate);
    } else if (result.trace && result.trace->loop && !termination.suspects.empty()) {
      ++livelocks;
      const Trace& trace = *result.trace;
      for (std::size_t i = trace.loop.value_or(0); i < trace.steps.size(); ++i) {
        for (const Move& move : trace.steps[i])
          EXPECT_TRUE(std::ranges::binary_search(termination.suspects, move));
      }
    }
  }
  fmt::print("{} protocols: {} potentials, {} livelocks\n", count, proved, livelocks);
  EXPECT_GE(proved * 3, count);
  EXPECT_GE(livelocks, count / 30);
}

}  // namespace
}  // namespace settle::reference
