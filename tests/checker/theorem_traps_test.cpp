// False claims that the rules must not prove, for every network or for the one on which they fail,
// and a second solver for true ones.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>

#include "checker/proof/theorem/proof_check.h"
#include "checker/verify.h"
#include "core/language/load.h"
#include "core/topology/read_graph.h"
#include "specs/bundle.h"
#include "tests/reference/rules_alone.h"
#include "tests/reference/setting.h"

namespace settle {
namespace {

std::string text_of_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

Report proofs_for_any_degree(const std::shared_ptr<const Protocol>& protocol, double effort,
                             std::vector<int> open_parameters = {}) {
  Request request{.daemon = protocol->daemon,
                  .effort = effort,
                  .open_parameters = std::move(open_parameters),
                  .may_exhaust = false};
  for (int claim = 0; claim < std::ssize(protocol->claims); ++claim)
    request.claims.push_back(claim);
  Context context;
  return verify(protocol, 0, request, context);
}

const std::filesystem::path theorem_traps = SETTLE_SOURCE_DIR "/tests/traps/theorems";

std::vector<std::string> names_of_theorem_traps() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(theorem_traps))
    names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

using TheoremTrap = testing::TestWithParam<std::string>;

// The first line of a trap names a network on which each property fails or meets an error. It may
// give a value for K, which the proof then leaves open. A lemma called true_... is the bait, so it
// must be proved.
TEST_P(TheoremTrap, IsFalseAndIsNotProved) {
  const Source source{GetParam(), text_of_file(theorem_traps / (GetParam() + ".stab"))};
  std::smatch heading;
  ASSERT_TRUE(std::regex_search(
      source.text, heading,
      std::regex(R"(^# (Fails|An error in the model) on (\w+:\d+)(?: with K = (\d+))?)")));
  const auto protocol = load_protocol(source);
  Amendments amendments;
  if (heading[3].matched) amendments.parameters["K"] = heading[3];
  const auto named_instance = [&] {
    return Instance(load_protocol(source, {}, amendments), Network(read_graph(heading[2])));
  };
  const auto check = [&](int claim) {
    Context context;
    const Instance instance = named_instance();
    return verify(instance, {protocol->daemon, {claim}}, context).claims.front().verdict;
  };
  const std::vector<int> open(heading[3].matched ? 1 : 0, 0);
  for (const ClaimResult& result : proofs_for_any_degree(protocol, 0.05, open).claims) {
    const Claim& claim = protocol->claims[result.claim];
    SCOPED_TRACE(claim.name + ": " + result.explanation);
    if (claim.name.starts_with("true_")) {
      EXPECT_EQ(result.verdict, Verdict::holds);
    }
    if (claim.lemma) continue;
    EXPECT_EQ(result.verdict, Verdict::unknown);
    if (heading[1] == "Fails") {
      EXPECT_EQ(check(result.claim), Verdict::fails);
    } else {
      EXPECT_THROW(check(result.claim), Error);
    }
  }
  try {
    Context context;
    for (const ClaimResult& result :
         reference::by_the_rules_alone(named_instance(), 0.01, context).claims) {
      const Claim& claim = protocol->claims[result.claim];
      EXPECT_TRUE(claim.lemma || result.verdict != Verdict::holds) << claim.name;
    }
  } catch (const Error& error) {
    const bool has_a_lemma = std::ranges::any_of(protocol->claims, &Claim::lemma);
    EXPECT_TRUE(heading[1] != "Fails" || has_a_lemma) << error.what();  // which may have the error
  }
}

INSTANTIATE_TEST_SUITE_P(ProofTraps, TheoremTrap, testing::ValuesIn(names_of_theorem_traps()),
                         [](const auto& trap) { return trap.param; });

// Each obligation of each proved claim must parse, and must not be satisfiable. Returns how many
// cvc5 finds unsatisfiable in its time.
int recheck_with_cvc5(const Source& source, double effort) {
  const auto protocol = load_protocol(source, import_bundled);
  const std::string script =
      fmt::format("{}{}.{}.smt2", testing::TempDir(), protocol->name, getpid());
  const std::string reply = script + ".reply";
  const std::string command = fmt::format("cvc5 --tlimit-per=10000 '{}' >'{}' 2>&1", script, reply);
  const Context context;
  int confirmed = 0;
  for (const ClaimResult& result : proofs_for_any_degree(protocol, effort).claims) {
    if (!result.proof) continue;
    for (const logic::SmtFile& file : logic::check_proof(
             {*protocol, protocol->daemon}, result.claim, *result.proof, context, true)) {
      std::ofstream(script) << file.text;
      EXPECT_EQ(std::system(command.c_str()), 0);
      const std::string answer = text_of_file(reply);
      EXPECT_THAT(answer, testing::AnyOf("unsat\n", testing::StartsWith("unknown")))
          << source.name << ", " << protocol->claims[result.claim].name << ": " << file.title;
      confirmed += answer == "unsat\n" ? 1 : 0;
    }
  }
  std::filesystem::remove(script);
  std::filesystem::remove(reply);
  return confirmed;
}

// With SETTLE_CATALOGUE=10 it tries every bundled protocol, with an effort of 10.
TEST(SecondSolver, ConfirmsTheProofsOfBundledProtocols) {
  for (const char* name : {"bfs", "independent_set"})
    EXPECT_GE(recheck_with_cvc5(find_bundled(name)->source(), 1), 8) << name;
  const auto effort = static_cast<double>(setting("SETTLE_CATALOGUE", 0));
  for (const BundledFile& file : bundled_files()) {
    if (effort > 0 && !file.is_module())
      fmt::print("{}: {} obligations\n", file.name, recheck_with_cvc5(file.source(), effort));
  }
}

TEST(SecondSolver, ReadsNamesWithGreekLettersAndPrimes) {
  EXPECT_GE(recheck_with_cvc5({"names.stab", R"(protocol names
param Δ = 2
var α, x': 0..Δ
global var τ: bool
action Füll: p.α > 0 and not τ -> p.α := p.α / 2; p.x' := any 0..Δ
property ω: forall κ in V: eventually always τ or κ.α == 0
property typed: always forall q in V: q.x' - 1 < Δ
)"},
                              1),
            12);
}

}  // namespace
}  // namespace settle
