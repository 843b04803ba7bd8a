// The rules for the limit and for time against `check`, on generated cases. Each proof is checked
// again as `replay` does.
//
// SETTLE_SEED sets the first seed and SETTLE_CASES the number of cases.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include "checker/exhaustion/pasts.h"
#include "checker/proof/solver_engines.h"
#include "checker/replay/replay.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/language/models.h"
#include "core/topology/read_graph.h"
#include "specs/network_proof.h"
#include "tests/reference/cases.h"
#include "tests/reference/model_cases.h"
#include "tests/reference/rules_alone.h"
#include "tests/reference/scoped_claims.h"
#include "tests/reference/setting.h"

namespace settle::reference::liveness {
namespace {

using Counts = std::map<std::string, std::uint64_t>;
using Rule = NetworkProof::Rule;

struct Drawn {
  std::string text;
  std::function<Instance()> instance;
};

bool has_a_wait(const Claim& claim) { return claim.q && claim.form != Form::unless; }

void count_rules(const NetworkProof& proof, Counts& counts) {
  static const std::map<Rule, std::string> names{
      {Rule::fairness, "fairness"},  {Rule::invariant, "invariants"},
      {Rule::lemma, "lemmas"},       {Rule::wait, "what lasts"},
      {Rule::refutation, "splits"},  {Rule::round, "rounds"},
      {Rule::constant, "constants"}, {Rule::step, "steps"},
      {Rule::chain, "chains"},       {Rule::induction, "inductions"},
      {Rule::symmetry, "symmetry"},  {Rule::beginning, "beginnings"}};
  for (const auto& [rule, name] : names) {
    if (std::ranges::count(proof.limit, rule, &NetworkProof::Step::rule) > 0 ||
        std::ranges::count(proof.time, rule, &NetworkProof::Step::rule) > 0)
      ++counts["proofs with " + name];
  }
}

void compare(const Instance& drawn, Counts& counts) {
  Context context({.threads = 1, .seconds = 20});
  const Instance instance =
      drawn.faults().awaits_search ? with_pasts_searched(drawn, PastSearch::whole, context) : drawn;
  const Protocol& protocol = instance.protocol();
  const Request request = for_every_claim(instance);
  const Report right = verify(instance, request, context);
  if (right.stopped) return;
  Report report;
  ASSERT_NO_THROW(report = by_the_rules_alone(instance, 0.02, context));
  for (const ClaimResult& found : report.claims) {
    const Claim& claim = protocol.claims[found.claim];
    const ClaimResult& exact = right.claims[found.claim];
    SCOPED_TRACE(claim.name);
    if (found.network_proof) {
      EXPECT_NO_THROW(check_network_proof(instance, request.daemon, found, context));
    }
    if (has_a_wait(claim)) ++counts[fmt::format("claims that {}", name_of(exact.verdict))];
    if (found.verdict == Verdict::unknown) continue;
    ASSERT_EQ(found.verdict, exact.verdict);
    if (!has_a_wait(claim)) continue;
    ++counts[name_of(found.verdict)];
    if (!found.network_proof) continue;
    const char* model = model_extension(*instance.declared(), request.daemon);
    ++counts[fmt::format("proofs under {}", model != nullptr ? model : "plain actions")];
    count_rules(*found.network_proof, counts);
    if (found.certainty) {
      EXPECT_EQ(found.certainty, exact.certainty);
    }
    if (found.at_most && exact.worst_case) {
      EXPECT_LE(exact.worst_case->value, *found.at_most);
    }
  }
}

// The environment variable `how_many` may ask for another number of cases than the usual one.
void play(const char* how_many, std::uint64_t usual_cases,
          const std::function<Drawn(std::uint64_t)>& draw,
          const std::vector<std::string>& expected) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t cases = setting(how_many, usual_cases);
  Counts counts;
  for (std::uint64_t seed = first; seed < first + cases && !testing::Test::HasFailure(); ++seed) {
    const Drawn drawn = draw(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, drawn.text));
    try {
      compare(drawn.instance(), counts);
    } catch (const Error&) {
      ++counts["errors in the model"];
    }
  }
  for (const auto& [what, number] : counts) fmt::print("{:>8} {}\n", number, what);
  if (cases < usual_cases) return;
  EXPECT_GE(4 * counts["holds"], 3 * counts["claims that holds"]);
  EXPECT_GE(2 * counts["fails"], counts["claims that fails"]);
  for (const std::string& what : expected) EXPECT_GT(counts["proofs " + what], 0) << what;
}

TEST(LivenessProofs, AgreeWithCheck) {
  play("SETTLE_CASES", 300,
       [](std::uint64_t seed) {
         const Case drawn = generate(seed);
         return Drawn{drawn.text(), [drawn] { return drawn.instance(); }};
       },
       {"with constants", "with fairness", "with invariants", "with rounds", "with steps",
        "with symmetry"});
}

TEST(LivenessProofs, UseALemmaOnlyWhereItApplies) {
  play("SETTLE_PROOFS", 40,
       [](std::uint64_t seed) {
         const ScopedClaims drawn = draw_scoped_claims(seed);
         std::string text = drawn.protocol;
         for (std::size_t i = 0; i < drawn.claims.size(); ++i)
           text += fmt::format("lemma c{}: {}\n", i, drawn.claims[i]);
         const std::string graph = std::array{"path:3", "ring:3", "star:4", "ring:4"}[seed % 4];
         return Drawn{"# " + graph + "\n" + text, [=] {
                        return Instance(load_protocol({"drawn.stab", text}),
                                        Network(read_graph(graph)));
                      }};
       },
       {"with lemmas", "with chains", "with what lasts"});
}

TEST(LivenessProofs, AgreeWithCheckInOtherModels) {
  play("SETTLE_MODELS", 300,
       [](std::uint64_t seed) {
         const ModelCase drawn = generate_model(seed);
         return Drawn{"# " + drawn.graph + "\n" + drawn.text,
                      [drawn] { return Instance(drawn.load(), Network(read_graph(drawn.graph))); }};
       },
       {"under faults", "under channels", "under interactions", "under actions with arguments"});
}

}  // namespace
}  // namespace settle::reference::liveness
