#include "tests/reference/finite_solver.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/locality/footprint.h"

namespace settle::reference {
namespace {

// A quantifier over integers is instantiated on these, and on its witness.
constexpr int least_instance = -1, greatest_instance = 4;

}  // namespace

FiniteSolver::FiniteSolver(logic::Formulas& formulas, int processes, const Context& context)
    : formulas_(formulas), context_(context), session_(context) {
  for (Process p = 0; p < processes; ++p) {
    processes_.push_back(formulas.apply(fmt::format("process {}", p), logic::Sort::process));
    for (Process q = 0; q < p; ++q) assume(!equals(process(p), process(q)));
  }
}

logic::Formula FiniteSolver::is_someone(logic::Formula term) const {
  logic::Formula some = formulas_.boolean(false);
  for (const logic::Formula p : processes_) some = some || equals(term, p);
  return some;
}

void FiniteSolver::assume(logic::Formula formula) {
  premises_.push_back({formula});
  add(formula);
}

void FiniteSolver::add(logic::Formula formula) {
  if (formula.is(true) || !added_.insert(formula->id).second) return;
  script_.add_assertion(formula);
  expand(formula);
}

// Each process is one of the constants, so the axioms need no other arguments of that sort.
void FiniteSolver::state_axioms(logic::Function& function, logic::Terms arguments,
                                std::size_t next) {
  if (next == arguments.size()) {
    for (logic::Axiom& axiom : function.axioms)
      add(formulas_.with_arguments(formulas_.statement_of(axiom, function), arguments));
  } else if (arguments[next]->sort != logic::Sort::process ||
             std::ranges::count(processes_, arguments[next]) > 0) {
    state_axioms(function, arguments, next + 1);
  } else {
    for (const logic::Formula p : processes_) {
      arguments[next] = p;
      state_axioms(function, arguments, next + 1);
    }
  }
}

void FiniteSolver::expand(logic::Formula formula) {
  if (!expanded_.insert(formula->id).second) return;
  for (const logic::Formula operand : formula->operands) expand(operand);
  if (formula->op != logic::Op::application) return;
  if (formula->sort == logic::Sort::process) add(is_someone(formula));
  logic::Function& function = *formula->function;
  if (!function.axioms.empty())
    state_axioms(function, formula->operands, function.is_defined ? formula->operands.size() : 0);
  if (!function.body.is_set()) return;
  logic::Terms instances = processes_;
  if (function.bound->sort != logic::Sort::process) {
    instances = {formulas_.apply(*function.witness, formula->operands)};
    for (int i = least_instance; i <= greatest_instance; ++i) {
      instances.push_back(function.bound->sort == logic::Sort::integer ? formulas_.integer(i)
                                                                       : formulas_.boolean(i > 0));
    }
  }
  const logic::Formula body = formulas_.with_arguments(function.body, formula->operands);
  logic::Formula all = formulas_.boolean(true);
  for (const logic::Formula instance : instances)
    all = all && formulas_.substitute(body, {{function.bound, instance}});
  add(equals(formula, all));
}

bool FiniteSolver::is_possible(logic::Formula formula) {
  expand(formula);
  const std::string text = script_.text_of(formula);
  const std::string reply =
      session_.run(fmt::format("{}(push)(assert {})(check-sat)(pop)", script_.take(), text));
  if (reply != "sat\n" && reply != "unsat\n") throw std::runtime_error("Z3 replies " + reply);
  return reply == "sat\n";
}

bool FiniteSolver::is_refuted_in_a_proof(logic::Formula formula, int reach) {
  constexpr std::int64_t most_work = 50'000;
  const logic::Formula p = formulas_.variable(logic::Sort::process);
  logic::Query query(formulas_, premises_, {formula && formulas_.forall(p, is_someone(p))}, reach,
                     most_work, context_);
  return query.decide(0).kind == logic::Outcome::Kind::contradiction;
}

bool FiniteSolver::is_exact(logic::Formula formula) {
  std::set<int> seen;
  const std::function<bool(logic::Formula)> is_loose = [&](logic::Formula part) {
    if (!part.is_set() || !seen.insert(part->id).second) return false;
    if (std::ranges::any_of(part->operands, is_loose)) return true;
    logic::Function* const function = part->function;
    if (function == nullptr || function->name == "degree") return false;  // a test gives its value
    const std::string kind = function->name.substr(0, function->name.find('!'));
    return kind == "count" || kind == "sum" || kind == "product" || kind == "ratio" ||
           kind == "remainder" ||
           (function->bound.is_set() && function->bound->sort == logic::Sort::integer) ||
           is_loose(function->body) ||
           std::ranges::any_of(function->axioms, [&](logic::Axiom& axiom) {
             return is_loose(formulas_.statement_of(axiom, *function));
           });
  };
  return !is_loose(formula);
}

logic::Symbolic FiniteSolver::constant(const Value& value) const {
  std::vector<logic::Symbolic> items;
  for (const Value& item : value.items()) items.push_back(constant(item));
  switch (value.kind()) {
    case Value::Kind::none:
      return logic::none_value(formulas_);
    case Value::Kind::boolean:
      return logic::scalar(formulas_.boolean(value.number() != 0));
    case Value::Kind::process:
      return logic::scalar(process(value.index()));
    case Value::Kind::set:
      return logic::set_of(formulas_, items);
    case Value::Kind::sequence:
      return logic::tuple_of(formulas_, std::move(items));
    default:
      return logic::scalar(formulas_.integer(value.number()));
  }
}

logic::Formula FiniteSolver::is_network_of(const Instance& instance,
                                           logic::NetworkTheory& network) const {
  using enum GraphFunction;
  logic::Formula all = network.nobody_is_alone();
  const auto fix = [&](std::initializer_list<GraphFunction> functions,
                       const std::vector<Value>& arguments) {
    logic::Terms terms;
    for (const Value& argument : arguments) terms.push_back(constant(argument).term);
    for (const GraphFunction function : functions) {
      const auto [value, is_defined] = network.apply(function, terms);
      const std::optional<Value> real = instance.apply(function, arguments);
      all = all && (real ? is_defined && equals(value, constant(*real)) : !is_defined);
    }
  };
  const auto is_declared = [&](Topology shape) { return has_topology(instance.protocol(), shape); };
  const int n = instance.network().size();
  fix({size, links, processes, root, max_degree, diameter}, {});
  for (int i = -1; i <= n; ++i) fix({process_at}, {Value::integer(i)});
  for (Process p = 0; p < n; ++p) {
    const Value own = instance.process(p);
    fix({index, id, neighbors, degree}, {own});
    if (is_declared(Topology::ring) || is_declared(Topology::path)) fix({pred, succ}, {own});
    if (is_declared(Topology::tree)) fix({parent, children, height}, {own});
    for (int i = -1; i < n; ++i) fix({at_port}, {own, Value::integer(i)});
    for (Process q = 0; q < n; ++q) fix({distance, port, weight}, {own, instance.process(q)});
  }
  return all;
}

}  // namespace settle::reference
