// Proofs for every network, and potentials for one, against exhaustive checks of small networks.
//
// SETTLE_SEED sets the first seed and SETTLE_PROOFS the number of protocols.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include <random>

#include "checker/proof/potential/termination.h"
#include "checker/replay/ranking.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/locality/no_proof.h"
#include "core/locality/views.h"
#include "core/topology/families.h"
#include "specs/local_query.h"
#include "tests/reference/local_protocols.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

constexpr int silent_claim = 0;
constexpr double most_configurations = 8'000;

template <class Item>
void shuffle_portably(std::vector<Item>& items, std::mt19937_64& random) {
  for (std::size_t i = 1; i < items.size(); ++i) std::swap(items[i], items[random() % (i + 1)]);
}

// Each admitted small graph of that degree, with ids, a root and ports drawn at random.
std::vector<Instance> small_instances(const std::shared_ptr<const Protocol>& protocol,
                                      int max_degree, std::uint64_t seed) {
  static const std::vector<NetworkPlan> graphs =
      read_family("connected:2..4,ring:2,ring:5,path:5,connected:3");
  std::mt19937_64 random(seed);
  std::vector<Instance> instances;
  for (const NetworkPlan& graph : graphs) {
    NetworkPlan plan = Network(graph).plan();
    shuffle_portably(plan.ids, random);
    for (std::vector<Process>& ports : plan.ports) shuffle_portably(ports, random);
    plan.root = static_cast<Process>(random() % plan.size);
    if (Network(plan).max_degree() > max_degree) continue;
    try {
      Instance instance(protocol, Network(plan));
      double configurations = 1;
      for (const Cell& cell : instance.cells())
        configurations *= static_cast<double>(cell.domain.size());
      if (configurations <= most_configurations) instances.push_back(std::move(instance));
    } catch (const Unsuitable&) {
      continue;
    }
  }
  return instances;
}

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

// Nothing if no configuration is initial, so that there is nothing to claim.
std::optional<Report> check_exhaustively(const Instance& instance, const Request& request,
                                         Context& context) {
  try {
    return verify(instance, request, context);
  } catch (const Error& error) {
    if (std::string(error.what()).find("initial") != std::string::npos) return std::nullopt;
    throw;
  }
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
        prove_termination(Model(compiler, protocol->daemon), true, context);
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
