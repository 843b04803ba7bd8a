// The solver against the reference checker, on generated cases with faults, families of actions,
// channels and populations.
//
// SETTLE_SEED sets the first seed and SETTLE_MODELS the number of cases.
#include "tests/reference/model_proofs.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

bool is_a_safety_claim(const Claim& claim) {
  return claim.form == Form::always || claim.form == Form::closed || claim.form == Form::every_step;
}

TEST(ModelProofs, OfSafetyAgreeWithTheDefinitions) {
  constexpr std::uint64_t usual_cases = 600;
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t cases = setting("SETTLE_MODELS", usual_cases);
  ProofTally tally;
  for (std::uint64_t seed = first; seed < first + cases && !HasFailure(); ++seed)
    compare_proofs(seed, is_a_safety_claim, tally);
  for (const auto& [what, number] : tally) fmt::print("{:>8} {}\n", number, what);
  if (cases < usual_cases || HasFailure()) return;
  EXPECT_LE(tally["unknown"], tally["claims"] / 10);
  const auto expect_decided = [&](const std::string& what) {
    for (const char* verdict : {": holds", ": fails"})
      EXPECT_GT(tally[what + verdict], 0) << what << verdict;
  };
  for (const std::string model :
       {"channels", "families", "open picks", "faults: transient", "faults: link", "faults: crash",
        "faults: byzantine", "faults: byzantine-broadcast"}) {
    expect_decided(model);
    for (const char* daemon : {"central", "distributed", "locally-central", "synchronous"}) {
      const std::string both = fmt::format("{}, {}", model, daemon);
      EXPECT_GT(tally[both + ": holds"] + tally[both + ": fails"], 0) << both;
    }
  }
  for (const char* what : {"a population", "lossy channels, distributed", "unordered channels",
                           "a channel that blocks, synchronous",
                           "a channel that drops, synchronous", "unsearched pasts"})
    expect_decided(what);
  for (const std::string daemon : {"distributed", "synchronous"})
    EXPECT_GT(tally["channels, " + daemon + ": overflows"], 0) << daemon;
}

}  // namespace
}  // namespace settle::reference
