#include "checker/proof/logic/formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cassert>
#include <unordered_map>
#include <utility>

#include "core/base/supervision.h"

namespace settle::logic {
namespace {

// The numbers of variables: placeholders count down from here, and parameters from 0.
constexpr std::int64_t first_placeholder = -1'000'000;

// The order of the operands is kept, so that the same text always gives the same quantifier.
Formula binary(Op op, Sort sort, Formula a, Formula b) {
  return a->owner->make({.op = op, .sort = sort, .operands = {a, b}});
}

bool is_negation_of(Formula a, Formula b) { return a->op == Op::negation && a->operands[0] == b; }

Formula with_operands(Formula formula, Terms parts) {
  switch (formula->op) {
    case Op::application:
      return formula->owner->apply(*formula->function, std::move(parts));
    case Op::negation:
      return !parts[0];
    case Op::conjunction:
      return parts[0] && parts[1];
    case Op::choice:
      return choice(parts[0], parts[1], parts[2]);
    case Op::equality:
      return equals(parts[0], parts[1]);
    case Op::at_most:
      return parts[0] <= parts[1];
    case Op::sum:
      return parts[0] + parts[1];
    case Op::scaled:
      return formula->number * parts[0];
    case Op::quotient:
      return parts[0] / formula->number;
    default:
      return formula;
  }
}

// Rebuilds formulas from the bottom up. Where `replace` gives a formula, that one is taken whole.
class Rewriter {
 public:
  explicit Rewriter(std::function<Formula(Formula)> replace) : replace_(std::move(replace)) {}

  Formula operator()(Formula formula) {
    if (const auto found = done_.find(formula->id); found != done_.end()) return found->second;
    Formula result = replace_(formula);
    if (!result.is_set()) {
      Terms parts;
      for (const Formula operand : formula->operands) parts.push_back((*this)(operand));
      result = parts == formula->operands ? formula : with_operands(formula, std::move(parts));
    }
    return done_[formula->id] = result;
  }

 private:
  std::function<Formula(Formula)> replace_;
  std::unordered_map<int, Formula> done_;
};

bool has_any(const Terms& variables, Formula formula, std::unordered_map<int, bool>& known) {
  if (!formula->has_variables) return false;
  if (formula->op == Op::variable) return std::ranges::count(variables, formula) > 0;
  if (const auto found = known.find(formula->id); found != known.end()) return found->second;
  const bool has = std::ranges::any_of(
      formula->operands, [&](Formula part) { return has_any(variables, part, known); });
  return known[formula->id] = has;
}

// Where a term has both a subject and the root in it, as distance(root, p) has, only the subject
// counts.
void inherit(Node& node) {
  node.has_variables = node.op == Op::variable;
  node.has_process = node.sort == Sort::process;
  node.has_defined = node.op == Op::application && node.function->is_defined;
  for (const Formula part : node.operands) {
    node.has_variables |= part->has_variables;
    node.has_defined |= part->has_defined;
    node.has_subject |= part->has_subject;
    node.has_process |= part->has_process;
  }
  for (const Formula part : node.operands) {
    if (part->has_subject == node.has_subject) node.depth = std::max(node.depth, part->depth);
  }
  if (node.op != Op::application) return;
  const bool is_subject = node.function->role == Function::Role::subject;
  const bool is_at_constants = std::ranges::all_of(node.operands, takes_no_process);
  if (is_subject && node.function->is_about_all && is_at_constants && node.has_subject) {
    node.depth = 0;
  } else if (node.depth < 0 && is_subject &&
             (node.sort == Sort::process || node.operands.empty())) {
    node.depth = node.sort == Sort::process ? 0 : -1;
    node.has_subject = true;
  } else if (node.sort == Sort::process || is_subject) {
    // What the root or a global points to is as near as a subject's neighbour.
    const bool is_named = !node.has_subject && !node.function->is_defined && is_at_constants;
    node.depth = is_named ? 1 : std::max(node.depth, 0) + 1;
  }
}

}  // namespace

bool Formula::is(bool value) const {
  return node_->sort == Sort::boolean && literal() == (value ? 1 : 0);
}

std::optional<std::int64_t> Formula::literal() const {
  return node_->op == Op::constant ? std::optional(node_->number) : std::nullopt;
}

std::size_t Formulas::Hash::operator()(const Node* node) const {
  std::size_t hash = boost::hash_value(std::tuple(node->op, node->number, node->function));
  for (const Formula part : node->operands) boost::hash_combine(hash, part->id);
  return hash;
}

bool Formulas::Same::operator()(const Node* a, const Node* b) const {
  return a->op == b->op && a->sort == b->sort && a->number == b->number &&
         a->function == b->function && a->operands == b->operands;
}

Formula Formulas::make(Node node) {
  if (const auto found = known_.find(&node); found != known_.end()) return Formula(*found);
  Supervision::tick();
  node.owner = this;
  node.id = static_cast<int>(nodes_.size());
  inherit(node);
  return Formula(*known_.insert(&nodes_.emplace_back(std::move(node))).first);
}

Formula Formulas::variable(Sort sort) {
  return make({.op = Op::variable, .sort = sort, .number = ++variables_});
}

Formula Formulas::parameter(int position, Sort sort) {
  return make({.op = Op::variable, .sort = sort, .number = -position});
}

Terms Formulas::parameters_of(const Function& function) {
  Terms parameters;
  for (const Sort sort : function.domain)
    parameters.push_back(parameter(static_cast<int>(parameters.size()), sort));
  return parameters;
}

Formula Formulas::statement_of(Axiom& axiom, const Function& function) {
  if (!axiom.stated.is_set()) axiom.stated = axiom.state(parameters_of(function));
  return axiom.stated;
}

Formula Formulas::placeholder(std::size_t position, Sort sort) {
  return make({.op = Op::variable,
               .sort = sort,
               .number = first_placeholder - static_cast<std::int64_t>(position)});
}

Formula Formulas::apply(const std::string& name, Sort range, const Terms& arguments,
                        const std::function<void(Function&)>& declare) {
  const auto [found, is_new] = functions_.try_emplace(name);
  Function& function = found->second;
  if (is_new) {
    function = {.name = name, .range = range};
    for (const Formula argument : arguments) function.domain.push_back(argument->sort);
    if (declare) declare(function);
  }
  assert(function.range == range);
  return apply(function, arguments);
}

Formula Formulas::apply(Function& function, Terms arguments) {
  assert(std::ranges::equal(function.domain, arguments, {}, {}, [](Formula a) { return a->sort; }));
  return make({Op::application, function.range, 0, &function, std::move(arguments)});
}

Terms Formulas::abstract(const Terms& formulas, const Terms& bound, Terms& arguments, Kept kept) {
  std::unordered_map<int, bool> known;
  Rewriter rewrite([&](Formula part) {
    const bool is_plain_number =
        kept == Kept::nothing && part->sort == Sort::integer && !part->has_process;
    if (!part->has_variables && !part->has_subject && !is_plain_number) return part;
    if (const auto own = std::ranges::find(bound, part); own != bound.end())
      return placeholder(own - bound.begin(), part->sort);
    const bool is_argument =
        part->operands.empty() ||
        (kept == Kept::relations
             ? part->sort == Sort::process && !part->has_defined
             : part->sort == Sort::process || (part->sort == Sort::integer && !part->has_process));
    if (!is_argument || has_any(bound, part, known)) return Formula();
    arguments.push_back(part);
    return parameter(static_cast<int>(arguments.size()) - 1, part->sort);
  });
  Terms result;
  for (const Formula formula : formulas) result.push_back(rewrite(formula));
  return result;
}

Function& Formulas::defined_by(const std::string& name, const Terms& definition,
                               const Terms& arguments, Sort range, Function::Role role) {
  std::vector<int> key{static_cast<int>(range)};
  for (const Formula formula : definition) key.push_back(formula->id);
  for (const Formula argument : arguments) key.push_back(-1 - static_cast<int>(argument->sort));
  Function*& function = definitions_[{name, key}];
  if (function == nullptr) {
    const std::string own = fmt::format("{}!{}", name, definitions_.size());
    function = &(functions_[own] = {.name = own, .range = range, .role = role, .is_defined = true});
    for (const Formula argument : arguments) function->domain.push_back(argument->sort);
  }
  return *function;
}

Formula Formulas::forall(Formula variable, Formula body, bool is_about_all) {
  if (!occurs(variable, body)) return body;
  Terms arguments;
  const Terms definition =
      abstract({body}, {variable}, arguments, is_about_all ? Kept::nothing : Kept::constants);
  Function& function = defined_by("all", definition, arguments, Sort::boolean);
  if (!function.body.is_set()) {
    function.body = definition[0];
    function.bound = placeholder(0, variable->sort);
    function.witness = &defined_by("exception", definition, arguments, variable->sort,
                                   witnesses_are_subjects || variable->sort != Sort::process
                                       ? Function::Role::subject
                                       : Function::Role::instance);
    function.is_about_all = function.witness->is_about_all = is_about_all;
  }
  return apply(function, std::move(arguments));
}

Formula Formulas::exists(Formula variable, Formula body) { return !forall(variable, !body); }

Formula Formulas::such_that(const std::string& name, Formula variable, Formula property,
                            const Terms& identities, Formula bound) {
  Terms parts{property};
  parts.insert(parts.end(), identities.begin(), identities.end());
  Terms arguments;
  const Terms definition = abstract(parts, {variable, bound}, arguments, Kept::relations);
  Function& function =
      defined_by(name, definition, arguments, variable->sort,
                 variable->sort == Sort::integer && identities.empty() ? Function::Role::subject
                                                                       : Function::Role::instance);
  if (function.axioms.empty()) {
    function.axioms.push_back({[this, &function, stated = definition[0]](const Terms& parameters) {
      return substitute(stated, {{placeholder(0, function.range), apply(function, parameters)}});
    }});
  }
  return apply(function, std::move(arguments));
}

Formula Formulas::substitute(Formula formula, const Substitution& substitution) {
  return Rewriter([&](Formula part) {
    if (!part->has_variables) return part;
    if (part->op != Op::variable) return Formula();
    const auto found = std::ranges::find(substitution, part, &Substitution::value_type::first);
    return found == substitution.end() ? part : found->second;
  })(formula);
}

Formula Formulas::with_arguments(Formula formula, const Terms& arguments) {
  Substitution substitution;
  for (int i = 0; i < std::ssize(arguments); ++i)
    substitution.emplace_back(parameter(i, arguments[i]->sort), arguments[i]);
  return substitute(formula, substitution);
}

bool takes_no_process(Formula term) {
  return std::ranges::none_of(term->operands, [](Formula part) { return part->has_process; });
}

bool occurs(Formula variable, Formula formula) {
  std::unordered_map<int, bool> known;
  return has_any({variable}, formula, known);
}

Terms variables_in(Formula formula) {
  Terms variables;
  Rewriter([&](Formula part) {
    if (part->op == Op::variable) variables.push_back(part);
    return part->has_variables && part->op != Op::variable ? Formula() : part;
  })(formula);
  return variables;
}

Formula operator!(Formula a) {
  if (a.literal()) return a->owner->boolean(a.is(false));
  if (a->op == Op::negation) return a->operands[0];
  return a->owner->make({.op = Op::negation, .operands = {a}});
}

Formula operator&&(Formula a, Formula b) {
  assert(a->sort == Sort::boolean && b->sort == Sort::boolean);
  if (a.is(false) || b.is(true) || a == b) return a;
  if (b.is(false) || a.is(true)) return b;
  if (is_negation_of(a, b) || is_negation_of(b, a)) return a->owner->boolean(false);
  return binary(Op::conjunction, Sort::boolean, a, b);
}

Formula operator||(Formula a, Formula b) { return !(!a && !b); }

Formula implies(Formula a, Formula b) { return !(a && !b); }

Formula choice(Formula condition, Formula then, Formula otherwise) {
  assert(then->sort == otherwise->sort);
  if (condition.is(true) || then == otherwise) return then;
  if (condition.is(false)) return otherwise;
  if (then->sort == Sort::boolean) return implies(condition, then) && (condition || otherwise);
  return then->owner->make(
      {.op = Op::choice, .sort = then->sort, .operands = {condition, then, otherwise}});
}

Formula equals(Formula a, Formula b) {
  assert(a->sort == b->sort);
  if (a == b || (a.literal() && b.literal())) return a->owner->boolean(a == b);
  if (a.literal()) std::swap(a, b);
  if (a->sort == Sort::boolean && b.literal()) return b.is(true) ? a : !a;
  return binary(Op::equality, Sort::boolean, a, b);
}

Formula equals(Formula a, std::int64_t b) { return equals(a, a->owner->integer(b)); }

Formula operator<=(Formula a, Formula b) {
  assert(a->sort == Sort::integer && b->sort == Sort::integer);
  if (a == b || (a.literal() && b.literal())) return a->owner->boolean(a->number <= b->number);
  return binary(Op::at_most, Sort::boolean, a, b);
}

Formula operator<=(Formula a, std::int64_t b) { return a <= a->owner->integer(b); }

Formula operator<=(std::int64_t a, Formula b) { return b->owner->integer(a) <= b; }

Formula operator<(Formula a, Formula b) { return !(b <= a); }

Formula operator+(Formula a, Formula b) {
  assert(a->sort == Sort::integer && b->sort == Sort::integer);
  if (a.literal() == 0) return b;
  if (b.literal() == 0) return a;
  if (std::int64_t sum = 0;
      a.literal() && b.literal() && !__builtin_add_overflow(a->number, b->number, &sum))
    return a->owner->integer(sum);
  return binary(Op::sum, Sort::integer, a, b);
}

Formula operator+(Formula a, std::int64_t b) { return a + a->owner->integer(b); }

Formula operator-(Formula a, Formula b) { return a + -1 * b; }

Formula operator*(std::int64_t factor, Formula a) {
  if (factor == 1) return a;
  if (std::int64_t product = 0;
      factor == 0 || (a.literal() && !__builtin_mul_overflow(factor, a->number, &product)))
    return a->owner->integer(product);
  return a->owner->make(
      {.op = Op::scaled, .sort = Sort::integer, .number = factor, .operands = {a}});
}

Formula operator/(Formula a, std::int64_t positive) {
  assert(positive > 0);
  if (positive == 1) return a;
  if (a.literal())
    return a->owner->integer(a->number / positive - (a->number % positive < 0 ? 1 : 0));
  return a->owner->make(
      {.op = Op::quotient, .sort = Sort::integer, .number = positive, .operands = {a}});
}

}  // namespace settle::logic
