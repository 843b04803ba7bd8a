#include "tests/reference/model_proofs.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <optional>
#include <set>
#include <string_view>

#include "checker/exhaustion/pasts.h"
#include "checker/verify.h"
#include "core/model/model.h"
#include "core/topology/read_graph.h"
#include "tests/reference/model_cases.h"
#include "tests/reference/model_checker.h"
#include "tests/reference/state_graph.h"

namespace settle::reference {
namespace {

class ProofComparison {
 public:
  ProofComparison(std::uint64_t seed, const ModelCase& drawn, ProofTally& tally)
      : seed_(seed),
        protocol_(drawn.load()),
        plan_(read_graph(drawn.graph)),
        features_(drawn.features),
        tally_(tally) {}

  void run(const std::function<bool(const Claim&)>& is_wanted) {
    constexpr std::size_t max_arcs = 4000;
    Request request{.daemon = protocol_->daemon,
                    .portfolio = Portfolio::prove,
                    .effort = 0.01,
                    .may_exhaust = false};
    for (int claim = 0; claim < std::ssize(protocol_->claims); ++claim) {
      if (is_wanted(protocol_->claims[claim])) request.claims.push_back(claim);
    }
    if (request.claims.empty()) return;
    if (seed_ % 2 == 0) request.most_alternatives = 1 + seed_ / 2 % 2;
    try {
      const Report expected = check(ModelSystem(protocol_, plan_, protocol_->daemon), max_arcs);
      if (expected.configurations != 0) compare(expected, prove(request));
    } catch (const HasError& error) {
      if (std::string_view(error.words) == "which is full") expect_no_proof(request, error.words);
    }
  }

 private:
  Report prove(const Request& request) {
    Context context({.threads = 1});
    Instance instance(protocol_, Network(plan_));
    if (seed_ % 3 != 0) instance = with_pasts_searched(instance, PastSearch::whole, context);
    if (instance.faults().awaits_search) features_.insert("unsearched pasts");
    if (request.most_alternatives) {
      Compiler compiler(instance, SolverForm{*request.most_alternatives});
      if (Model(compiler, request.daemon).has_open_picks()) features_.insert("open picks");
    }
    return verify(instance, request, context);
  }

  void compare(const Report& expected, const Report& found) {
    for (const ClaimResult& result : found.claims) {
      const std::string& name = protocol_->claims[result.claim].name;
      ++tally_["claims"];
      if (result.verdict == Verdict::unknown) {
        EXPECT_NE(result.explanation, "") << name;
        ++tally_["unknown"];
        continue;
      }
      EXPECT_STREQ(name_of(result.verdict), name_of(expected.claims[result.claim].verdict)) << name;
      if (result.method != Method::hunt) count(name_of(result.verdict));
    }
  }

  // It may miss the error, but then no claim holds.
  void expect_no_proof(const Request& request, const char* words) {
    try {
      for (const ClaimResult& result : prove(request).claims)
        EXPECT_NE(result.verdict, Verdict::holds) << protocol_->claims[result.claim].name;
    } catch (const Error& error) {
      EXPECT_PRED_FORMAT2(testing::IsSubstring, words, error.what());
      count("overflows");
    }
  }

  void count(const char* answer) {
    for (const std::string& feature : features_) {
      ++tally_[fmt::format("{}: {}", feature, answer)];
      ++tally_[fmt::format("{}, {}: {}", feature, name_of(protocol_->daemon.kind), answer)];
    }
  }

  std::uint64_t seed_;
  std::shared_ptr<const Protocol> protocol_;
  NetworkPlan plan_;
  std::set<std::string> features_;
  ProofTally& tally_;
};

}  // namespace

void compare_proofs(std::uint64_t seed, const std::function<bool(const Claim&)>& is_wanted,
                    ProofTally& tally) {
  const ModelCase drawn = generate_model(seed);
  SCOPED_TRACE(fmt::format("seed {}, on {}:\n{}{}", seed, drawn.graph, drawn.text, drawn.layer));
  try {
    ProofComparison(seed, drawn, tally).run(is_wanted);
  } catch (const TooLarge&) {
    ++tally["cases too large"];
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

}  // namespace settle::reference
