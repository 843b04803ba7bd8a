// A test that needs no oracle. More freedom for the adversary adds executions, so a claim about all
// executions that fails must go on failing.
//
// SETTLE_SEED sets the first seed and SETTLE_MODELS the number of cases.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "checker/replay/replay.h"
#include "checker/verify.h"
#include "core/topology/read_graph.h"
#include "tests/reference/cases.h"
#include "tests/reference/model_cases.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

struct Adversary {
  std::string freedom;  // that it has over the one it was made from
  Protocol protocol;
  Daemon daemon;
};

void add_freer_daemons(const Adversary& base, const std::function<Adversary&(const char*)>& add) {
  const Daemon& daemon = base.daemon;
  if (daemon.by_action) add("fairness by process").daemon.by_action = false;
  if (daemon.fairness != Fairness::unfair) {
    Daemon& weaker = add("less fairness").daemon;
    weaker.fairness = daemon.fairness == Fairness::global   ? Fairness::strong
                      : daemon.fairness == Fairness::strong ? Fairness::weak
                                                            : Fairness::unfair;
    weaker.by_action = daemon.by_action && weaker.fairness != Fairness::unfair;
  }
  if (daemon.bound > 0) add("no bound").daemon.bound = 0;
  // Global fairness makes a wider daemon take its further steps, which may help.
  if (base.protocol.faults.kind != FaultKind::none || daemon.fairness == Fairness::global) return;
  if (daemon.kind == DaemonKind::central)
    add("a wider daemon").daemon.kind = DaemonKind::locally_central;
  if (daemon.kind != DaemonKind::distributed)
    add("a wider daemon").daemon.kind = DaemonKind::distributed;
}

std::vector<Adversary> freer_than(const Adversary& base) {
  std::vector<Adversary> all;
  const auto add = [&](const char* freedom) -> Adversary& {
    return all.emplace_back(Adversary{freedom, base.protocol, base.daemon});
  };
  add_freer_daemons(base, add);
  const Faults& faults = base.protocol.faults;
  if (faults.kind != FaultKind::none && faults.kind != FaultKind::link)
    ++add("more faults").protocol.faults.count;
  if (faults.kind == FaultKind::byzantine_broadcast)
    add("a second face").protocol.faults.kind = FaultKind::byzantine;
  for (std::size_t i = 0; i < base.protocol.variables.size(); ++i) {
    const Variable& channel = base.protocol.variables[i];
    if (channel.purpose != Purpose::channel || channel.lossy) continue;
    Variable& lossy = add("loss").protocol.variables[i];
    lossy.lossy = true;
    if (lossy.overflow == Overflow::error) lossy.overflow = Overflow::drops;
  }
  return all;
}

// Under fairness by action a round is longer.
bool is_about_all_executions(const Protocol& protocol, const Claim& claim, bool rounds_differ) {
  const auto nests = [&](const ExprPtr& part) { return part && has_nested_claim(protocol, *part); };
  return claim.form != Form::witness && claim.form != Form::possibly && !nests(claim.p) &&
         !nests(claim.q) && !nests(claim.scope.from) &&
         !(rounds_differ && claim.within && claim.unit == Unit::rounds);
}

// It is empty if the case is refused, has an error in the model, or is not small.
std::optional<Report> verdicts_against(const Adversary& adversary, const Network& network) {
  Request request{adversary.daemon, std::vector<int>(adversary.protocol.claims.size())};
  std::iota(request.claims.begin(), request.claims.end(), 0);
  Context context({.threads = 1});
  try {
    const Instance instance(std::make_shared<const Protocol>(adversary.protocol), network,
                            adversary.daemon);
    if (instance.cells().size() > 24) return std::nullopt;
    const std::optional<Count> size = verify(instance, {adversary.daemon}, context).configurations;
    if (!size || size->rounded() > 1000) return std::nullopt;
    return verify(instance, request, context);
  } catch (const Rejected&) {
    throw;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// For each kind of freedom: the claims that have failed before it, and those that it makes fail.
using FreedomTally = std::map<std::string, std::pair<std::uint64_t, std::uint64_t>>;

void expect_monotonicity(const Adversary& base, const Network& network, FreedomTally& tally) {
  const std::optional<Report> before = verdicts_against(base, network);
  if (!before) return;
  for (const Adversary& freer : freer_than(base)) {
    const std::optional<Report> after = verdicts_against(freer, network);
    for (std::size_t i = 0; after && i < before->claims.size(); ++i) {
      const Claim& claim = base.protocol.claims[i];
      if (!is_about_all_executions(base.protocol, claim,
                                   base.daemon.by_action != freer.daemon.by_action))
        continue;
      const bool fails = after->claims[i].verdict == Verdict::fails;
      if (before->claims[i].verdict == Verdict::fails) {
        EXPECT_TRUE(fails) << claim.name << " holds with " << freer.freedom;
        ++tally[freer.freedom].first;
      } else if (fails) {
        ++tally[freer.freedom].second;
      }
    }
  }
}

TEST(Monotonicity, MoreFreedomForTheAdversaryMakesNoClaimHold) {
  constexpr std::uint64_t usual_cases = 250;
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t cases = setting("SETTLE_MODELS", usual_cases);
  FreedomTally tally;
  for (std::uint64_t seed = first; seed < first + cases && !HasFailure(); ++seed) {
    const ModelCase model = generate_model(seed);
    SCOPED_TRACE(fmt::format("seed {}, on {}:\n{}{}", seed, model.graph, model.text, model.layer));
    const auto protocol = model.load();
    expect_monotonicity({"", *protocol, protocol->daemon}, Network(read_graph(model.graph)), tally);
    const Case plain = generate(seed);
    if (plain.risky || seed % 2 == 0) continue;
    SCOPED_TRACE(plain.text());
    std::optional<Instance> instance;
    try {
      instance = plain.instance();
    } catch (const Error&) {
      continue;
    }
    expect_monotonicity({"", *instance->declared(), plain.daemon}, instance->network(), tally);
  }
  for (const auto& [freedom, claims] : tally)
    fmt::print("{:>8} claims go on failing, and {} begin to, with {}\n", claims.first,
               claims.second, freedom);
  if (cases < usual_cases || HasFailure()) return;
  for (const char* freedom : {"loss", "more faults", "a second face", "less fairness",
                              "fairness by process", "no bound", "a wider daemon"})
    EXPECT_GE(tally[freedom].first, cases / 25) << freedom;
}

}  // namespace
}  // namespace settle::reference
