// The reference checker itself, on models whose answers are known from elsewhere.

#include "tests/reference/reference.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "core/language/load.h"
#include "core/topology/read_graph.h"

namespace settle::reference {
namespace {

// Such as "closure holds, steps 3, ".
std::string answers_for(const std::string& file, const std::string& graph, const Daemon& daemon) {
  std::ostringstream text;
  text << std::ifstream(SETTLE_SOURCE_DIR "/" + file + ".stab").rdbuf();
  const Instance instance(load_protocol({file, text.str()}), Network(read_graph(graph)));
  const Protocol& protocol = instance.protocol();
  const Answers answers = check(instance, daemon, 100'000);
  std::string words;
  for (std::size_t i = 0; i < protocol.claims.size(); ++i) {
    if (protocol.claims[i].lemma) continue;
    words += fmt::format("{} {}, ", protocol.claims[i].name, name_of(answers.claims[i].verdict));
  }
  for (std::size_t i = 0; i < protocol.measures.size(); ++i) {
    const Amount& amount = answers.measures[i].amount;
    words += fmt::format("{} {}, ", protocol.measures[i].name,
                         amount.kind == Amount::Kind::unbounded ? "unbounded"
                         : amount.kind == Amount::Kind::exact   ? std::to_string(amount.value)
                                                              : fmt::format("{:.6g}", amount.low));
  }
  return words;
}

TEST(Reference, GivesTheKnownAnswers) {
  using enum DaemonKind;
  using enum Fairness;
  const struct {
    std::string file;
    std::string graph;
    Daemon daemon;
    std::string answers;
  } table[] = {
      {"tests/traps/blind_any", "path:2", {central}, "expected-steps 4,"},
      {"tests/traps/bound_pairs",
       "star:3",
       {.bound = 1},
       "capped holds, restarted fails, steps 3, moves 5,"},
      {"tests/traps/environment", "path:2", {}, "starts fails, served holds, changes holds,"},
      {"tests/traps/fair_coin", "path:2", {central, weak}, "convergence holds, surely fails,"},
      {"tests/traps/fair_coin", "path:2", {central, weak}, "expected-steps unbounded,"},
      {"tests/traps/fair_coin", "path:2", {central}, "convergence fails,"},
      {"tests/traps/joint_step", "path:3", {central, weak}, "ends holds, pair holds,"},
      {"tests/traps/joint_step", "path:3", {locally_central, weak}, "ends fails, pair holds,"},
      {"tests/traps/joint_step", "path:3", {distributed, weak}, "ends fails, pair fails,"},
      {"tests/traps/noop_move",
       "path:2",
       {distributed, strong},
       "convergence fails, steps unbounded,"},
      {"tests/traps/rounds_blink",
       "path:2",
       {central, strong},
       "convergence holds, steps unbounded, moves unbounded, rounds 1,"},
      {"tests/traps/same_write", "path:2", {}, "small holds,"},
      {"tests/traps/strong_nested", "path:2", {central, strong}, "stops fails, avoids holds,"},
      {"tests/traps/strong_nested", "path:2", {central, weak}, "stops fails, avoids fails,"},
      {"tests/traps/symmetry_swap", "path:2", {central, weak}, "nobody holds, each holds,"},
      {"tests/traps/symmetry_swap", "path:2", {central}, "nobody fails, each fails,"},
      {"tests/traps/unfair_vs_weak", "path:2", {central}, "done fails,"},
      {"protocols/dijkstra", "ring:4", {central}, "everyone_served holds, steps 13,"},
      {"protocols/herman", "ring:5", {synchronous}, "expected-steps 3.2,"},
  };
  for (const auto& row : table) {
    EXPECT_THAT(answers_for(row.file, row.graph, row.daemon), testing::HasSubstr(row.answers))
        << row.file;
  }
}

}  // namespace
}  // namespace settle::reference
