// The formulas of the proofs for every network against the plain evaluator, once a small network
// and a configuration are fixed in them.
//
// SETTLE_SEED sets the first seed and SETTLE_TRANSLATIONS the number of generated protocols.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "checker/proof/translation/arithmetic.h"
#include "checker/proof/translation/steps.h"
#include "checker/proof/translation/translator.h"
#include "core/language/models.h"
#include "core/language/walk.h"
#include "core/locality/no_proof.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/steps.h"
#include "core/topology/read_graph.h"
#include "specs/bundle.h"
#include "tests/reference/cases.h"
#include "tests/reference/finite_solver.h"
#include "tests/reference/setting.h"

namespace settle::reference {
namespace {

using logic::Formula;
using Compared = std::map<std::string, std::uint64_t>;

class TranslationTrial {
 public:
  TranslationTrial(const Instance& instance, Daemon daemon, std::uint64_t seed, Compared& compared)
      : instance_(instance), coverage_{protocol_, daemon}, random_(seed), compared_(compared) {}

  // What cannot be translated is left out.
  void run(int configurations) {
    const Formula network = solver_.is_network_of(instance_, theory_.network) &&
                            logic::inputs_are_small(theory_.formulas);
    solver_.assume(network);
    step_solver_.assume(network);
    try {
      for (int i = 0; i < configurations && !testing::Test::HasFailure(); ++i) {
        Configuration now;
        for (const Cell& cell : instance_.cells())
          now.push_back(cell.domain.value(below(cell.domain.size())));
        SCOPED_TRACE(instance_.describe(now));
        compare_in(now);
      }
    } catch (const NoProof&) {
      ++compared_["untranslatable protocols"];
    } catch (const logic::Untranslatable&) {
      ++compared_["untranslatable protocols"];
    }
  }

 private:
  struct Successor {
    Step step;
    Configuration after;
  };

  // What the evaluator has found of one expression, as a formula.
  struct Finding {
    Formula formula;
    bool is_exact = false;
    std::string text;
  };

  std::int64_t below(std::size_t limit) { return static_cast<std::int64_t>(random_() % limit); }
  Value some_process() {
    return instance_.process(static_cast<Process>(below(instance_.network().size())));
  }

  Formula has_values(const logic::SymbolicConfiguration& symbolic, const Configuration& real) {
    Formula all = theory_.formulas.boolean(true);
    for (std::size_t i = 0; i < real.size(); ++i) {
      const Cell& cell = instance_.cells()[i];
      logic::Location location{cell.variable};
      if (cell.owner != no_process) location.owner = solver_.process(cell.owner);
      if (cell.key) location.key = solver_.constant(*cell.key);
      all = all && equals(theory_.read(&symbolic, location), solver_.constant(real[i]));
    }
    return all;
  }

  Formula is_taken(const Successor& successor) {
    std::map<Actor, int> actions;
    for (const Move& move : successor.step) actions[actor_of(protocol_, move)] = move.action;
    Formula all = has_values(step_.after, successor.after);
    for (Process p = 0; p < instance_.network().size(); ++p) {
      for (const bool application : {false, true}) {
        all = all && equals(action_taken(theory_, step_, solver_.process(p), application),
                            actions.try_emplace({p, application}, -1).first->second);
      }
    }
    return all;
  }

  Formula any_of(const std::vector<logic::Hazard>& hazards) {
    Formula some = theory_.formulas.boolean(false);
    for (const logic::Hazard& hazard : hazards) some = some || hazard.condition;
    return some;
  }

  bool has_error(const Configuration& configuration) const {
    try {
      check_steps(instance_, coverage_.daemon, configuration, true);
      return false;
    } catch (const Error&) {
      return true;
    }
  }

  void compare_in(const Configuration& now) {
    const Formula is_now = has_values(step_.before, now);
    if (has_error(now)) {
      std::vector<logic::Hazard> hazards;
      for (Process p = 0; p < instance_.network().size(); ++p) {
        for (Process q = 0; q < instance_.network().size(); ++q) {
          std::ranges::move(
              hazards_of_moves(theory_, step_.before, solver_.process(p), solver_.process(q)),
              std::back_inserter(hazards));
        }
      }
      ++compared_["errors of moves"];
      return confirm(solver_, is_now, {{any_of(hazards), false, "the error of a move"}});
    }
    std::vector<Finding> findings;
    const auto compare = [&](const ExprPtr& expr, const std::vector<Value>& frame) {
      if (expr) add_findings(*expr, frame, now, nullptr, findings);
    };
    for (const Action& action : protocol_.actions) compare(action.guard, {some_process()});
    for (const Definition& definition : protocol_.definitions) {
      std::vector<Value> frame(definition.arity);
      std::ranges::generate(frame, [&] { return some_process(); });
      compare(definition.body, frame);
    }
    compare(protocol_.initial, {});
    compare(protocol_.legitimate, {});
    for_each_condition([&](const Expr& expr, const std::vector<Value>& frame) {
      add_findings(expr, frame, now, nullptr, findings);
    });
    confirm(solver_, is_now, findings);
    compare_steps(now, is_now);
  }

  void for_each_condition(
      const std::function<void(const Expr&, const std::vector<Value>&)>& visit) {
    for (const Claim& claim : protocol_.claims) {
      std::vector<Value> frame;
      for (const Binder& binder : claim.scope.forall) {
        const Value set = evaluate_constant(instance_, *binder.set, frame);
        if (set.items().empty()) break;
        frame.push_back(set.items()[below(set.items().size())]);
      }
      for (const ExprPtr& condition : {claim.scope.from, claim.p, claim.q}) {
        if (condition && frame.size() == claim.scope.forall.size()) visit(*condition, frame);
      }
    }
  }

  void compare_steps(const Configuration& now, Formula is_now) {
    constexpr std::size_t most_successors = 100, tried_successors = 3;
    const std::vector<Move> enabled = enabled_moves(instance_, now, true);
    std::vector<Successor> successors;
    for (const Decision& decision : decisions(instance_, coverage_.daemon.kind, now, enabled)) {
      for (const auto& [after, probability] : decision.outcomes)
        successors.push_back({decision.step, after});
    }
    const bool may_end = std::ranges::none_of(
        enabled, [&](const Move& move) { return is_program(protocol_, move); });
    if (may_end) successors.push_back({{}, now});
    for (std::size_t i = 0; i < std::min(successors.size(), tried_successors); ++i) {
      std::swap(successors[i], successors[i + below(successors.size() - i)]);
      const Successor& real = successors[i];
      SCOPED_TRACE("then " + instance_.describe(real.after));
      ++compared_[real.step.empty() ? "repetitions" : name_of(coverage_.daemon.kind)];
      std::vector<Finding> findings;
      for_each_condition([&](const Expr& expr, const std::vector<Value>& frame) {
        if (mentions(protocol_, expr, {ExprKind::next, ExprKind::moved}) && !has_error(real.after))
          add_findings(expr, frame, now, &real, findings);
      });
      confirm(step_solver_, is_now && is_taken(real), findings);
    }
    // In the formulas, a side of a coin may come up even if its probability is 0.
    const bool has_chance = std::ranges::any_of(protocol_.actions, [&](const Action& action) {
      return any_statement(protocol_, action.body, [](const Statement& statement) {
        return statement.kind == StatementKind::chance;
      });
    });
    if (has_chance || successors.size() > most_successors) return;
    Formula is_real = coverage_.daemon.kind == DaemonKind::synchronous
                          ? theory_.formulas.boolean(false)
                          : is_taken({{}, now});
    for (const Successor& real : successors) is_real = is_real || is_taken(real);
    if (!step_solver_.is_exact(is_real)) return;
    ++compared_["whole sets of steps"];
    EXPECT_FALSE(step_solver_.is_possible(is_now && !is_real)) << "a step that is not real";
  }

  // Of the expression, and of its parts that have the same frame.
  void add_findings(const Expr& expr, const std::vector<Value>& frame, const Configuration& now,
                    const Successor* next, std::vector<Finding>& findings) {
    const bool binds = expr.kind >= ExprKind::forall && expr.kind <= ExprKind::image;
    for (std::size_t i = 0; i < (binds ? 1 : expr.operands.size()); ++i)
      add_findings(*expr.operands[i], frame, now, next, findings);
    if (expr.operands.empty() && expr.kind != ExprKind::terminal && expr.kind != ExprKind::call)
      return;
    if (expr.kind == ExprKind::range) return;  // it may be too long to list
    std::vector<logic::Symbolic> constants;
    for (const Value& value : frame) constants.push_back(solver_.constant(value));
    std::vector<logic::Hazard> hazards;
    logic::Symbolic value;
    try {
      const logic::SymbolicStep* const step = next != nullptr ? &step_ : nullptr;
      value = logic::Translator(theory_, {.now = &step_.before, .step = step, .hazards = &hazards},
                                constants)
                  .value(expr);
    } catch (const NoProof&) {
      return;
    }
    Formula found;
    try {
      found = equals(
          value, solver_.constant(next != nullptr
                                      ? evaluate_step(instance_, coverage_.daemon, expr, now,
                                                      next->step, next->after, frame)
                                      : evaluate(instance_, coverage_.daemon, expr, now, frame)));
      ++compared_[next != nullptr ? "values in steps" : "values"];
    } catch (const Error&) {
      found = any_of(hazards);
      ++compared_["errors of expressions"];
    }
    findings.push_back({found, solver_.is_exact(found), quoted_place(expr.span)});
  }

  // Together the findings must be possible, and each exact one must be certain.
  void confirm(FiniteSolver& solver, Formula given, const std::vector<Finding>& findings) {
    Formula all = given, exact = theory_.formulas.boolean(true);
    for (const Finding& finding : findings) {
      all = all && finding.formula;
      if (!finding.is_exact) continue;
      exact = exact && finding.formula;
      ++compared_["exact findings"];
    }
    if (below(32) == 0) {
      const auto reach = static_cast<int>(below(logic::unlimited_reach + 1));
      EXPECT_FALSE(solver.is_refuted_in_a_proof(all, reach)) << "at the reach " << reach;
      ++compared_["questions as a proof asks them"];
    }
    if (solver.is_possible(all) && !solver.is_possible(given && !exact)) return;
    ADD_FAILURE() << "The formulas differ from the evaluator.";
    ASSERT_TRUE(solver.is_possible(given)) << "the configuration or the step is ruled out";
    for (const Finding& finding : findings) {
      EXPECT_TRUE(solver.is_possible(given && finding.formula)) << "ruled out: " << finding.text;
      EXPECT_FALSE(finding.is_exact && solver.is_possible(given && !finding.formula))
          << "left open: " << finding.text;
    }
  }

  const Instance& instance_;
  const Protocol& protocol_ = instance_.protocol();
  logic::Coverage coverage_;
  std::mt19937_64 random_;
  Compared& compared_;
  Context context_;
  logic::Theory theory_{coverage_, {}};
  logic::SymbolicStep step_{"c", true, {"c"}, {"c'", &step_}};
  // The axioms of a step take for granted that it has no error, so they have a solver of their own.
  FiniteSolver solver_{theory_.formulas, instance_.network().size(), context_};
  FiniteSolver step_solver_{theory_.formulas, instance_.network().size(), context_};
};

void expect_at_least(Compared& compared, const Compared& least) {
  for (const auto& [what, count] : compared) fmt::print("{:>8} {}\n", count, what);
  for (const auto& [what, count] : least) EXPECT_GE(compared[what], count) << what;
}

TEST(Translation, AgreesWithTheEvaluatorOnGeneratedProtocols) {
  const std::uint64_t first = setting("SETTLE_SEED", 1);
  const std::uint64_t count = setting("SETTLE_TRANSLATIONS", 100);
  Compared compared;
  for (std::uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    // Few cases may have errors, so each third is the next of those.
    Case drawn = generate(seed);
    for (std::uint64_t i = 1; seed % 3 == 0 && !drawn.risky; ++i)
      drawn = generate(seed + (i << 32));
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, drawn.text()));
    std::optional<Instance> instance;
    try {
      instance.emplace(drawn.instance());
    } catch (const Error&) {
      continue;
    }
    TranslationTrial(*instance, drawn.daemon, seed, compared).run(drawn.risky ? 6 : 3);
  }
  expect_at_least(compared, {{"values", 50 * count},
                             {"values in steps", 2 * count},
                             {"exact findings", 40 * count},
                             {"errors of expressions", count / 10},
                             {"errors of moves", count / 20},
                             {"central", count / 4},
                             {"locally-central", count / 4},
                             {"distributed", count / 4},
                             {"synchronous", count / 10},
                             {"repetitions", count / 4},
                             {"whole sets of steps", count / 2}});
}

TEST(Translation, AgreesWithTheEvaluatorOnBundledProtocols) {
  Compared compared;
  for (const BundledFile& file : bundled_files()) {
    if (file.is_module() || HasFailure()) continue;
    const auto protocol = load_protocol(file.source(), import_bundled);
    if (model_extension(*protocol, protocol->daemon) != nullptr) continue;
    for (const char* graph : {"path:3+ids=5,1,2+root=1", "ring:3+ids=4,9,2+root=2"}) {
      SCOPED_TRACE(fmt::format("{} on {}", file.name, graph));
      std::optional<Instance> instance;
      try {
        instance.emplace(protocol, Network(read_graph(graph)));
      } catch (const Error&) {
        continue;
      }
      ++compared["protocols"];
      TranslationTrial(*instance, protocol->daemon, setting("SETTLE_SEED", 1), compared).run(2);
      break;
    }
  }
  expect_at_least(compared, {{"protocols", 40}, {"values", 2'000}, {"whole sets of steps", 20}});
}

// The generator's sets are seldom empty or full of repeats, and its errors are few.
constexpr const char* sets_and_errors = R"(protocol sets
topology path
var a: bool
var x: -2..2
var o: (0..1, neighbor)?
var s: set of {(true, 0), (false, 1), (true, 1)}
var t[{(0, true), (1, false)}]: {-1, 3}
def Some = {q in V: q.a}
def Counts(p) = (size(Some), size(Some + N(p) + {p}), count(q in N(p): q.x > p.x), size(p.s))
def Images(p) = (size({q.x for q in Some} + {0, p.x}), size({succ(q) for q in Some}))
def Ranges(p) = (size(p.x..1), count(i in -1..p.x: i != 0), max(p.x..1), min({i * 2 for i in 0..p.x}))
def Sums(p) = (sum(q in Some: q.x), sum(q in Some + {p}: abs(q.x)), sum(i in {q.x for q in V}: i))
def Large(p) = (sum(q in Some: 1048576), sum(q in V: 1099511627776), sum(q in V: q.x * 2305843009213693952))
def Least(p) = (min(Some), max(Some + {p}), min(q in Some: q.x), max({q.x for q in Some} + {-1}))
def Tuples(p) = (min(q in Some: (q.x, q.a, q)), max(p.s), max(q in N(p): q.o), p.o <= root.o)
def Orders(p) = (min(p, root), (pred(p), 1) > (succ(p), 0), p.a <= root.a, p.s < root.s, p.s >= root.s)
def Items(p) = (p.o[1].x, p.t[(p.x, p.a)], V[p.x], at_port(p, p.x), weight(p, root), pred(p).a)
def Numbers(p) = (p.x * root.x, p.x / root.x, p.x mod root.x, -p.x, p.x - 9223372036854775807)
def Defaults(p) = (min(Some else p), max(q in Some: q.x else none), min({q.o for q in Some} else (0, p)))
def Rounded(p) = (ceil(p.x / 2), floor(p.x / -2 + 0.25), ceil(max(p.x / 3, 1 / root.x)), floor(1 / (1 / p.x)))
def Values(S) = reversed(sorted([q.x for q in S]))
def Ranks(p) = (Values(V)[1], Values(Some)[1 else p.x], sorted([q.o for q in Some: q != p])[0], sorted(p.s)[2])
def Fields(p) = min(q in Some: (x: q.x, who: q) else (0, p)).who.x
def Either(p) = (if p.a then Some else N(p)) * (V - {root})
action Pick: p.a and p.s != {} -> let y = any p.s; p.s := p.s - {y}; p.t[(0, true)] := 3
action Point: p.x == 0 -> p.o := any {(1, q) for q in N(p)} + {none}
)";

// Each has one kind of error, so that no other hazard can stand in for it.
constexpr std::array faulty_actions{
    "action A: p.x == 0 and g < 2 -> g := g + 1",
    "action A: p.x < 2 -> h[p.x] := p == root",
    "action A: p.x < 2 -> p.x := 0\nenvironment E: p.x == 1 -> p.x := 2",
    "environment E: p.x == 1 -> g := any {0, 2}",
    "action A: p.x == 0 -> with probability g / 2 + 1/4 { p.x := 1 }",
    "action A: p.x == 0 -> p.x := any {q.x for q in N(p): q.x > 1}",
    "action A: p.x == 0 -> if g > 0 { V[g].x := 0 }",
    "action A: p.x == 0 and V[g].x == 0 -> skip",
};

TEST(Translation, AgreesWithTheEvaluatorOnSetsAndErrors) {
  const std::uint64_t seed = setting("SETTLE_SEED", 1);
  const auto count = static_cast<int>(setting("SETTLE_TRANSLATIONS", 100));
  const auto on_a_path = [](const std::string& text) {
    return Instance(load_protocol({"test.stab", text}), Network(read_graph("path:3+ids=5,1,2")));
  };
  Compared compared;
  TranslationTrial(on_a_path(sets_and_errors), {}, seed, compared).run(count / 3);
  for (const std::string actions : faulty_actions) {
    SCOPED_TRACE(actions);
    const Instance instance = on_a_path(
        "protocol faulty\nvar x: 0..2\nglobal var g: 0..2\nglobal var h[0..1]: bool\n" + actions);
    const std::uint64_t earlier = compared["errors of moves"];
    for (const DaemonKind kind : {DaemonKind::locally_central, DaemonKind::synchronous})
      TranslationTrial(instance, {kind}, seed + static_cast<int>(kind), compared).run(count / 5);
    EXPECT_GT(compared["errors of moves"], earlier);
  }
  EXPECT_EQ(compared.count("untranslatable protocols"), 0U);
  expect_at_least(compared, {{"values", 20 * count},
                             {"errors of expressions", 2 * count},
                             {"errors of moves", count / 5}});
}

}  // namespace
}  // namespace settle::reference
