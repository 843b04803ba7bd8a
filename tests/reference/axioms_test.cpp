// The axioms of the proofs for every network must allow the values that the plain evaluator gives.
// Those of counts, sums and minima are tested in translation_test.cpp.
//
// SETTLE_NODES sets the size of the largest graphs.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <random>

#include "checker/proof/translation/arithmetic.h"
#include "core/language/load.h"
#include "core/semantics/operators.h"
#include "core/topology/families.h"
#include "tests/reference/finite_solver.h"
#include "tests/reference/setting.h"
#include "tests/reference/small_instances.h"

namespace settle::reference {
namespace {

// Each root in turn, with other ids, ports, weights and orientation. The last has large numbers.
std::vector<NetworkPlan> with_each_root(const NetworkPlan& graph, std::mt19937_64& random) {
  std::vector<NetworkPlan> plans;
  for (Process root = 0; root < graph.size; ++root) {
    NetworkPlan& plan = plans.emplace_back(shuffled_plan(graph, random));
    const std::int64_t scale = root + 1 == graph.size ? std::int64_t{1} << 40 : 1;
    plan.root = root;
    for (std::int64_t& id : plan.ids) id *= scale;
    for (const auto& [p, q] : plan.links)
      plan.weights[std::minmax(p, q)] = scale * static_cast<std::int64_t>(random() % 4);
    if (random() % 2 == 0) std::ranges::reverse(plan.line);
  }
  return plans;
}

// Returns the number of networks.
int expect_axioms_on(const std::string& family, const std::string& topology, int max_degree) {
  const auto protocol = load_protocol({"axioms.stab", "protocol axioms\n" + topology});
  const Context context;
  std::mt19937_64 random(setting("SETTLE_SEED", 1));
  const std::vector<NetworkPlan> graphs = read_family(family);
  logic::Formulas formulas;
  logic::NetworkTheory network(formulas, *protocol, max_degree);
  FiniteSolver solver(formulas, graphs.front().size, context);
  int networks = 0;
  for (const NetworkPlan& graph : graphs) {
    for (const NetworkPlan& plan : with_each_root(graph, random)) {
      const Instance instance(protocol, Network(plan));
      const logic::Formula is_it = solver.is_network_of(instance, network);
      const bool is_small = plan.root + 1 < plan.size;
      const bool is_covered = max_degree == 0 || instance.network().max_degree() <= max_degree;
      EXPECT_EQ(solver.is_possible(is_small ? is_it && logic::inputs_are_small(formulas) : is_it),
                is_covered)
          << plan.label << " with the root " << plan.root << ", " << topology;
      ++networks;
    }
  }
  return networks;
}

TEST(Axioms, HoldOnAllSmallNetworks) {
  const std::uint64_t most_nodes = setting("SETTLE_NODES", 5);
  int networks = expect_axioms_on("connected:4", "", 2) + expect_axioms_on("ring:2", "", 0) +
                 expect_axioms_on("ring:2", "topology ring\ntopology tree", 1);
  for (std::uint64_t n = 2; n <= most_nodes + 1; ++n) {
    const auto on = [&](const char* family, const char* topology) {
      networks += expect_axioms_on(fmt::format("{}:{}", family, n), topology, 0);
    };
    if (n <= most_nodes) on("connected", "");
    on("trees", "topology tree");
    on("ring", "topology ring");
    on("path", "topology path");
    on("path", "topology path\ntopology tree");
  }
  fmt::print("{} networks\n", networks);
  EXPECT_GE(networks, 100);
}

TEST(Axioms, HoldOfSmallAndExtremeIntegers) {
  using Limits = std::numeric_limits<std::int64_t>;
  std::vector<std::int64_t> numbers{Limits::min(), Limits::max(), -7, -2, -1, 0, 1, 2, 3, 7};
  for (const int bits : {11, 21, 31, 41, 51, 61}) {
    const std::int64_t power = std::int64_t{1} << bits;
    numbers.insert(numbers.end(), {-power, power});
  }
  const Context context;
  logic::Formulas formulas;
  FiniteSolver solver(formulas, 1, context);
  const logic::Formula x = formulas.apply("x", logic::Sort::integer);
  const logic::Formula y = formulas.apply("y", logic::Sort::integer);
  solver.assume(logic::inputs_are_small(formulas));
  for (const std::int64_t a : numbers) {
    for (const std::int64_t b : numbers) {
      // Either operand may be a literal or not, and the result may be beyond 64 bits.
      const logic::Formula first = formulas.integer(a), second = formulas.integer(b);
      logic::Formula agrees = equals(x, a) && equals(y, b);
      for (const auto& [kind, operation] : {std::pair(ExprKind::multiply, &logic::product),
                                            {ExprKind::divide, &logic::floor_quotient},
                                            {ExprKind::modulo, &logic::floor_remainder}}) {
        if (b == 0 && kind != ExprKind::multiply) continue;
        const auto operand = std::make_shared<const Expr>();
        for (const logic::Formula result : {operation(x, y), operation(first, y),
                                            operation(x, second), operation(first, second)}) {
          try {
            const Value real =
                apply_binary({kind, {}, {operand, operand}}, Value::integer(a), Value::integer(b));
            agrees = agrees && equals(result, real.number()) && !logic::overflows(result);
          } catch (const Error&) {
            agrees = agrees && logic::overflows(result) &&
                     equals(result, (kind == ExprKind::multiply ? b : -1) * first);
          }
        }
      }
      ASSERT_TRUE(solver.is_possible(agrees)) << a << " and " << b;
    }
  }
}

}  // namespace
}  // namespace settle::reference
