// `prove` on one network against the reference checker, on generated cases. It may leave a claim
// unknown, but what it says must be right. These cases are small, so exhaustion is switched off to
// test the other engines.
//
// SETTLE_SEED sets the first seed and SETTLE_CASES the number of cases.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "checker/replay/replay.h"
#include "checker/verify.h"
#include "core/model/model.h"
#include "tests/reference/cases.h"
#include "tests/reference/reference.h"
#include "tests/reference/setting.h"

namespace settle::reference::proofs {
namespace {

using Counts = std::map<std::string, std::uint64_t>;

// Empty if the result is right.
std::string objection_to(const ClaimResult& found, const ClaimResult& right) {
  if (found.verdict == Verdict::unknown && found.explanation.empty())
    return "unknown for no reason";
  if (found.verdict != Verdict::unknown && found.verdict != right.verdict)
    return fmt::format("wrongly {}", name_of(found.verdict));
  if (found.certainty && found.certainty != right.certainty) return "a wrong certainty";
  const bool bounded = right.worst_case && right.worst_case->kind == Amount::Kind::exact;
  if (found.at_most && (!bounded || right.worst_case->value > *found.at_most))
    return "a wrong upper bound";
  if (found.worst_case && bounded &&
      (found.method == Method::exhaustion
           ? found.worst_case->value != right.worst_case->value
           : found.worst_case->kind != Amount::Kind::at_least ||
                 found.worst_case->value > right.worst_case->value)) {
    return "a wrong worst case";
  }
  return "";
}

// Where the model has an error, a proof may miss it. But then it proves nothing that the error
// concerns, so with all claims asked something is left unknown, or fails.
std::string objection_to_missing(const std::string& error, const Protocol& protocol,
                                 const Report& report) {
  const bool may_be_unasked = !protocol.measures.empty() || protocol.legitimate;
  const bool all_proved = std::ranges::all_of(
      report.claims, [](const ClaimResult& result) { return result.verdict == Verdict::holds; });
  return all_proved && !report.claims.empty() && !may_be_unasked ? "missed error: " + error : "";
}

std::string disagreement(const Case& drawn, bool may_exhaust, Counts& counts) {
  constexpr std::size_t most_arcs = 3000;
  std::optional<Instance> instance;
  std::optional<Answers> right;
  std::string error;
  try {
    Compiler compiler(instance.emplace(drawn.instance()));
    const Model compiled(compiler, drawn.daemon);
  } catch (const Error&) {
    return "";
  }
  try {
    right = check(*instance, drawn.daemon, most_arcs);
  } catch (const Error& met) {
    error = met.what();
  } catch (const TooLarge&) {
    return "";
  }
  const Protocol& protocol = instance->protocol();
  Request request{drawn.daemon, std::vector<int>(protocol.claims.size())};
  std::iota(request.claims.begin(), request.claims.end(), 0);
  request.portfolio = Portfolio::prove;
  request.effort = may_exhaust ? 1 : 0.005;
  request.may_exhaust = may_exhaust;
  if (drawn.seed % 2 == 0) request.most_alternatives = 1 + drawn.seed / 2 % 2;  // for open picks
  Report report;
  try {
    Context context({.threads = may_exhaust ? 2 : 1});
    report = verify(*instance, request, context);
  } catch (const Rejected& rejected) {
    return fmt::format("rejected trace: {}", rejected.what());
  } catch (const Error& met) {
    ++counts["errors found"];
    return right ? fmt::format("false error: {}", met.what()) : "";
  } catch (const std::exception& exception) {
    return fmt::format("exception: {}", exception.what());
  }
  if (!right) {
    ++counts["errors not found"];
    return objection_to_missing(error, protocol, report);
  }
  ++counts["cases"];
  for (const ClaimResult& found : report.claims) {
    ++counts["claims"];
    ++counts[fmt::format("{}{}{}", name_of(found.verdict), found.method ? " by " : "",
                         found.method ? name_of(*found.method) : "")];
    if (found.trace && found.trace->loop) ++counts["loops"];
    if (found.trace && found.trace->approach) ++counts["approaches"];
    if (found.at_most) ++counts["upper bounds"];
    const std::string objection = objection_to(found, right->claims[found.claim]);
    if (!objection.empty()) return objection + ": " + protocol.claims[found.claim].name;
  }
  return "";
}

std::string shrunk(const Case& drawn, bool may_exhaust, const std::string& found) {
  const std::string topic = found.substr(0, found.find(':'));
  Counts ignored;
  const Case smallest = shrink(drawn, [&](const Case& simpler) {
    return disagreement(simpler, may_exhaust, ignored).starts_with(topic);
  });
  return fmt::format("seed {}, {}\n{}", drawn.seed, disagreement(smallest, may_exhaust, ignored),
                     smallest.text());
}

Counts play(std::uint64_t cases, Case (*draw)(std::uint64_t), bool may_exhaust = false) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  Counts counts;
  for (std::uint64_t seed = first; seed < first + cases && counts["disagreements"] < 5; ++seed) {
    const Case drawn = draw(seed);
    const std::string found = disagreement(drawn, may_exhaust, counts);
    if (found.empty()) continue;
    ADD_FAILURE() << shrunk(drawn, may_exhaust, found);
    ++counts["disagreements"];
  }
  for (const auto& [what, number] : counts) fmt::print("{:>8} {}\n", number, what);
  return counts;
}

// Claims about a sum of local terms, which the general generator seldom writes. The rules mostly
// count down, so that the sum often does fall.
Case sum_case(std::uint64_t seed) {
  std::uint64_t draws = 0;
  const auto one_of = [&](const std::vector<std::string>& options) {
    return options[(mix(mix(seed, 1), ++draws) >> 20) % options.size()];
  };
  const auto kind = static_cast<DaemonKind>((mix(seed, 0) >> 20) % 4);
  std::string text = "var x: 0..2\n";
  for (const std::vector<std::string>& options : std::vector<std::vector<std::string>>{
           {"", "", "initial: forall q in V: q.x != 1\n"},
           {"action A: p.x > 0 -> p.x := p.x - 1\n", "action A: p.x == 2 -> p.x := any 0..1\n",
            "action A: exists q in N(p): q.x < p.x -> p.x := min(q in N(p): q.x)\n"},
           {"", "", "action B: p.x > 0 and (exists q in N(p): q.x == p.x) -> p.x := 0\n",
            "action B: p.x == 0 and (forall q in N(p): q.x == 0) -> p.x := 1\n",
            "environment B: p.x == 2 -> p.x := 1\n"},
           {"def Phi = sum(q in V: q.x)", "def Phi = 3 * sum(q in V: q.x)",
            "def Phi = sum(q in V: 4 * q.x * q.x)"},
           {"", " + count(q in V, r in N(q): q.x == r.x)", " + count(q in V: enabled(q))",
            " - count(q in V, r in N(q): q.x < r.x)", " + sum(q in V, r in N(q): q.x * r.x)"},
           {"\nproperty falls: ", "\nproperty falls: without environment: "},
           {"every step next(Phi) < Phi", "every step next(Phi) <= Phi",
            "every step Phi - next(Phi) >= 2", "every step next(Phi) <= Phi + 1",
            "every step next(Phi) + count(q in V: moved(q)) <= Phi", "every step next(Phi) > Phi",
            "every step root.x == 0 implies next(Phi) < Phi"}}) {
    text += one_of(options);
  }
  return {text + "\n", one_of({"path:3", "ring:3", "path:4"}), {kind}, seed};
}

TEST(Proofs, AgreeWithTheReference) {
  constexpr std::uint64_t usual_cases = 300;
  const std::uint64_t cases = setting("SETTLE_CASES", usual_cases);
  Counts counts = play(cases, generate);
  if (cases < usual_cases) return;
  EXPECT_LE(counts["unknown"], counts["claims"] / 4);
  for (const char* what : {"holds by satisfiability", "holds by induction", "holds by potential",
                           "holds by bounded search", "fails by bounded search", "loops",
                           "approaches", "upper bounds", "errors found"}) {
    EXPECT_GE(counts[what], cases / 200) << what;
  }
}

TEST(Proofs, WithExhaustionOnTwoThreadsLeaveLittleUnknown) {
  constexpr std::uint64_t usual_cases = 60;
  const std::uint64_t cases = std::min(setting("SETTLE_CASES", usual_cases), usual_cases);
  Counts counts = play(cases, generate, /*may_exhaust=*/true);
  if (cases < usual_cases) return;
  EXPECT_EQ(counts["unknown"], 0);
  EXPECT_GT(counts["holds by exhaustion"], 0);
}

TEST(Proofs, AboutSumsAgreeWithTheReference) {
  constexpr std::uint64_t usual_cases = 150;
  const std::uint64_t cases = setting("SETTLE_CASES", usual_cases);
  Counts counts = play(cases, sum_case);
  if (cases < usual_cases) return;
  EXPECT_GE(counts["holds by local sums"], cases / 5);
  EXPECT_GE(counts["fails by bounded search"], cases / 5);
}

}  // namespace
}  // namespace settle::reference::proofs
