#include "tests/reference/scoped_claims.h"

#include <fmt/core.h>

#include <random>
#include <utility>

namespace settle::reference {

ScopedClaims draw_scoped_claims(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto pick = [&](const std::vector<std::string>& texts) {
    return texts[random() % texts.size()];
  };
  const std::vector<std::string> rules{
      "p.x > 0 -> p.x := p.x - 1",
      "p.x == 2 -> p.x := any 0..1",
      "p.x == 1 -> p.x := 0",
      "p.x == 0 -> p.x := 1",
      "p.x == 1 -> p.x := random {0, 2}",
      "p.x < 2 and p == root -> p.x := 2",
      "p.x > min(r in N(p): r.x) -> p.x := min(r in N(p): r.x)",
      "p.x == 0 and (exists r in N(p): r.x == 2) -> p.x := 2",
      "p.x != 0 and (exists r in N(p): r < p and r.x == p.x) -> p.x := 0",
      "p.x == 1 and (forall r in N(p): r.x != 0) -> p.x := 2"};
  ScopedClaims drawn{"protocol scoped\nvar x: 0..2\ndaemon "};
  drawn.protocol += pick({"central", "locally-central", "distributed", "synchronous"});
  drawn.protocol += pick({" unfair", " unfair", " weak", " weak", " strong", " unfair bound 1"});
  std::string is_idle;  // so that a program and its application are in no race
  for (std::uint64_t i = 0, actions = 1 + random() % 2; i < actions; ++i) {
    const std::string rule = pick(rules);
    drawn.protocol += fmt::format("\naction A{}: {}", i, rule);
    is_idle += fmt::format("not ({}) and ", rule.substr(0, rule.find(" ->")));
  }
  if (random() % 2 == 0) {
    drawn.protocol += pick({"\nenvironment E: ", "\nfair environment E: "}) + is_idle;
    drawn.protocol += pick(rules);
  }
  drawn.protocol += pick({"\n", "\n", "\ninitial: forall q in V: q.x == 0\n",
                          "\ninitial: forall q in V: q.x < 2\n", "\ninitial: root.x == 2\n"});

  const std::vector<std::string> conditions{
      "q.x == 0", "q.x != 2",        "q.x > 0",
      "q.x <= 1", "(q.x <= root.x)", "not enabled(q)",
      "q.x == 2", "q.x != 1",        "(forall r in N(q): r.x == q.x)"};
  const std::vector<std::string> few{pick(conditions), pick(conditions), "not enabled(q)"};
  const std::string from = pick({"from (forall r in V: r.x < 2): ", "from root.x == 0: "});
  for (int i = 0; i < 16; ++i) {
    std::string claim = pick({"", "", "", "without environment: "});
    claim += pick({"", "", "", "", from, from, "from (exists r in V: r.x == 1): "});
    std::string p = pick(few), q = pick(few);
    if (random() % 2 == 0) {
      claim += "forall q in V: ";
    } else {
      for (std::string* condition : {&p, &q}) *condition = "(forall q in V: " + *condition + ")";
    }
    claim += fmt::format(
        fmt::runtime(
            pick({"always {1}", "closed {1}", "{0} unless {1}", "every step {0} implies next({1})",
                  "eventually {1}", "eventually {1}", "always eventually {1}",
                  "eventually always {1}", "possibly {1}", "{0} leadsto {1}",
                  "always eventually {0} and next({1})", "eventually {1} within {2} rounds",
                  "eventually {1} within {2} rounds", "{0} leadsto {1} within {2} rounds",
                  "forall k in 0..2: eventually k == 0 or {1} within k rounds",
                  "forall k in 0..n: always eventually k < {2} or {1}"})),
        p, q, i % 3);
    drawn.claims.push_back(std::move(claim));
  }
  return drawn;
}

}  // namespace settle::reference
