// The proofs for networks of any degree against exhaustive checks of small networks.
//
// SETTLE_SEED sets the first seed and SETTLE_THEOREMS the number of protocols.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <regex>
#include <sstream>

#include "core/language/load.h"
#include "specs/bundle.h"
#include "tests/reference/cases.h"
#include "tests/reference/local_protocols.h"
#include "tests/reference/scoped_claims.h"
#include "tests/reference/setting.h"
#include "tests/reference/small_instances.h"

namespace settle::reference {
namespace {

using ProtocolPtr = std::shared_ptr<const Protocol>;

std::vector<int> all_claims_of(const Protocol& protocol) {
  std::vector<int> claims;
  while (claims.size() < protocol.claims.size()) claims.push_back(static_cast<int>(claims.size()));
  return claims;
}

// With the lemmas that are proved on the way.
std::vector<int> proved_among(const ProtocolPtr& protocol, Daemon daemon, std::vector<int> claims,
                              double effort) {
  Context context;
  const Request request{
      .daemon = daemon, .claims = std::move(claims), .effort = effort, .may_exhaust = false};
  std::vector<int> proved;
  for (const ClaimResult& result : verify(protocol, 0, request, context).claims) {
    if (result.verdict == Verdict::holds) proved.push_back(result.claim);
  }
  return proved;
}

// A small network on which the claim fails or meets an error, or nothing.
std::string refutation_of(const ProtocolPtr& protocol, Daemon daemon, int claim,
                          std::uint64_t seed) {
  Context context({.threads = 1});
  std::string label;
  try {
    for (const Instance& instance : small_instances(protocol, 4, seed, 1'100)) {
      if (daemon.bound > 0 && instance.network().size() > 3) continue;
      label = instance.network().plan().label;
      const std::optional<Report> report = check_exhaustively(instance, {daemon, {claim}}, context);
      if (report && report->claims.front().verdict == Verdict::fails)
        return fmt::format("{}: {}", label, report->claims.front().explanation);
    }
  } catch (const Error& error) {
    // `check` refuses this read or write from the graph alone, even if no execution comes to it.
    if (std::string(error.what()).find("a variable of process") != std::string::npos) return "";
    return fmt::format("{}: {}", label, error.what());
  }
  return "";
}

// The first claims become lemmas, and `pred` and `succ` get the topology that a proof needs.
std::string drawn_with_lemmas(std::uint64_t seed) {
  std::string text = seed % 2 == 0 ? generate(seed).text() : draw_local_protocol(seed);
  if (text.find("pred(") != std::string::npos && text.find("topology") == std::string::npos)
    text += "topology ring\n";
  return std::regex_replace(text, std::regex("property (c[01]):"), "lemma $1:");
}

TEST(Theorems, HoldOnSmallNetworks) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t count = setting("SETTLE_THEOREMS", 6);
  std::uint64_t theorems = 0;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    const std::string text = drawn_with_lemmas(seed);
    const ProtocolPtr protocol = load_protocol({"drawn.stab", text});
    Daemon daemon = protocol->daemon;
    daemon.fairness = static_cast<Fairness>(seed % 3);
    SCOPED_TRACE(fmt::format("seed {}, --fairness {}\n{}", seed, name_of(daemon.fairness), text));
    for (const int claim : proved_among(protocol, daemon, all_claims_of(*protocol), 0.01)) {
      EXPECT_EQ(refutation_of(protocol, daemon, claim, seed), "") << protocol->claims[claim].name;
      ++theorems;
    }
  }
  fmt::print("{} protocols: {} claims proved\n", count, theorems);
  EXPECT_GE(theorems * 3, count);
}

// The claims that hold on small networks become lemmas, and some of the others are the properties.
TEST(Theorems, DoNotFollowFromTrueLemmasWhereTheyAreFalse) {
  constexpr int most_lemmas = 4, most_properties = 3;
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t count = setting("SETTLE_THEOREMS", 6);
  std::uint64_t lemmas = 0, proved = 0, refuted = 0;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    const ScopedClaims drawn = draw_scoped_claims(seed);
    std::string text = drawn.protocol;
    int true_ones = 0, false_ones = 0;
    for (const std::string& claim : drawn.claims) {
      const ProtocolPtr alone = load_protocol({"drawn.stab", drawn.protocol + "query c: " + claim});
      const bool is_true = refutation_of(alone, alone->daemon, 0, seed).empty();
      int& number = is_true ? true_ones : false_ones;
      if (number < (is_true ? most_lemmas : most_properties))
        text += fmt::format("{}{}: {}\n", is_true ? "lemma t" : "property f", ++number, claim);
    }
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    const ProtocolPtr protocol = load_protocol({"drawn.stab", text});
    for (const int claim :
         proved_among(protocol, protocol->daemon, all_claims_of(*protocol), 0.02)) {
      EXPECT_TRUE(protocol->claims[claim].lemma) << protocol->claims[claim].name;
      ++proved;
    }
    lemmas += true_ones;
    refuted += false_ones;
  }
  fmt::print("{} of {} lemmas proved, and none of {} false claims\n", proved, lemmas, refuted);
  EXPECT_GE(proved * 2, lemmas);
  EXPECT_GE(std::min(lemmas, refuted), 2 * count);
}

// A bundled protocol, or a file of tests/reference/theorems. Its claims are true.
Source true_theorem(const std::string& name) {
  std::ifstream file(SETTLE_SOURCE_DIR "/tests/reference/theorems/" + name + ".stab");
  if (!file) return find_bundled(name)->source();
  std::ostringstream text;
  text << file.rdbuf();
  return {name + ".stab", text.str()};
}

// Changes one word or number, or the scope of one claim. It drops the comments.
std::string with_a_bug(const std::string& original, std::mt19937_64& random) {
  static const std::vector<std::pair<std::string, std::string>> changes{
      {" == ", " != "},
      {" != ", " == "},
      {" != ", " < "},
      {" < ", " <= "},
      {" >= ", " > "},
      {" + 1", ""},
      {" + 1", " + 2"},
      {" 0", " 1"},
      {" 1", " 0"},
      {" 2", " 1"},
      {" and ", " or "},
      {" or ", " and "},
      {" not ", " "},
      {"true", "false"},
      {"min(", "max("},
      {"exists ", "forall "},
      {"children(p)", "N(p)"},
      {"pred(p).", "min(N(p))."},
      {" rounds", " - 1 rounds"},
      {"fair environment", "environment"},
      {"action ", "environment "},
      {"without environment: ", ""},
      {"eventually ", "without environment: eventually "},
      {"eventually always ", "always "},
      {"initial: ", "initial: true or "},
      {"from ", "from not "},
      {" weak", " unfair"},
      {"central", "synchronous"},
      {"topology path", "topology ring"},
  };
  std::string text = std::regex_replace(original, std::regex("#.*"), "");
  std::vector<std::pair<std::size_t, std::size_t>> sites;  // a change, and its position
  for (std::size_t change = 0; change < changes.size(); ++change) {
    const std::string& old = changes[change].first;
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + 1))
      sites.emplace_back(change, at);
  }
  const auto [change, at] = sites[random() % sites.size()];
  return text.replace(at, changes[change].first.size(), changes[change].second);
}

// Returns how many of the claims are false.
std::size_t expect_no_false_theorem(const ProtocolPtr& protocol, std::uint64_t seed) {
  std::vector<int> refuted = all_claims_of(*protocol);
  std::erase_if(refuted, [&](int claim) {
    return refutation_of(protocol, protocol->daemon, claim, seed).empty();
  });
  if (refuted.empty()) return 0;
  for (const int claim : proved_among(protocol, protocol->daemon, refuted, 0.05)) {
    EXPECT_EQ(refutation_of(protocol, protocol->daemon, claim, seed), "")
        << protocol->claims[claim].name;
  }
  return refuted.size();
}

TEST(Theorems, AreProvedWhereNoBugIsPlanted) {
  for (const char* name : {"requests", "wave", "copies"}) {
    const ProtocolPtr protocol = load_protocol(true_theorem(name));
    const std::vector<int> claims = all_claims_of(*protocol);
    EXPECT_EQ(proved_among(protocol, protocol->daemon, claims, 1), claims) << name;
  }
}

TEST(Theorems, AreNotProvedWithOneRoundLess) {
  std::size_t refuted = 0;
  for (const char* name : {"requests", "wave", "kclust_rounds"}) {
    SCOPED_TRACE(name);
    const Source source = true_theorem(name);
    const std::string faster =
        std::regex_replace(source.text, std::regex("(property .*) rounds"), "$1 - 1 rounds");
    refuted += expect_no_false_theorem(load_protocol({source.name, faster}, import_bundled), 1);
  }
  EXPECT_GE(refuted, 4U);
}

TEST(Theorems, AreNotProvedWhereAPlantedBugMakesThemFalse) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t count = 3 * setting("SETTLE_THEOREMS", 6);
  const std::vector<std::string> originals{
      "bfs_rounds", "kclust_rounds", "requests",        "wave",
      "copies",     "bfs",           "independent_set", "independent_set_turau"};
  std::uint64_t refuted = 0;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    const std::string text =
        with_a_bug(true_theorem(originals[seed % originals.size()]).text, random);
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, text));
    if (find_errors({"mutant.stab", text}, import_bundled).errors.empty())
      refuted +=
          expect_no_false_theorem(load_protocol({"mutant.stab", text}, import_bundled), seed);
  }
  fmt::print("{} planted bugs: {} false claims\n", count, refuted);
  EXPECT_GE(refuted * 2, count);
}

}  // namespace
}  // namespace settle::reference
