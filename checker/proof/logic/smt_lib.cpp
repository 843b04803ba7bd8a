#include "checker/proof/logic/smt_lib.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace settle::logic {
namespace {

// A longer term gets a name.
constexpr std::size_t longest_unnamed = 100;

const char* name_of_sort(Sort sort) {
  return sort == Sort::boolean ? "Bool" : sort == Sort::integer ? "Int" : "Process";
}

std::string numeral(std::int64_t number) {
  const std::string digits = std::to_string(number);
  return number < 0 ? fmt::format("(- {})", digits.substr(1)) : digits;
}

std::string variable_name(Formula variable) {
  return fmt::format("{}{}",
                     variable->sort == Sort::process   ? 'p'
                     : variable->sort == Sort::integer ? 'i'
                                                       : 'b',
                     -variable->number);
}

std::string binders(const Terms& variables) {
  std::string text;
  for (const Formula variable : variables)
    text += fmt::format("({} {})", variable_name(variable), name_of_sort(variable->sort));
  return fmt::format("({})", text);
}

}  // namespace

SmtScript::SmtScript(bool has_quantifiers)
    : has_quantifiers_(has_quantifiers),
      commands_(fmt::format("(set-logic {}UFLIA)\n(declare-sort Process 0)\n",
                            has_quantifiers ? "" : "QF_")) {}

// Names come from identifiers, which have no bar or backslash. Those of the protocol have a sign in
// them, such as `@`, so none is a word of SMT-LIB.
std::string SmtScript::name_of(Function& function, Formulas& formulas) {
  std::string name = fmt::format("|{}|", function.name);
  if (!declared_.insert(&function).second) return name;
  if (has_quantifiers_ && function.body.is_set()) {
    const std::string body = text_of(function.body);
    commands_ +=
        fmt::format("(define-fun {} {} Bool (forall {} {}))\n", name,
                    binders(formulas.parameters_of(function)), binders({function.bound}), body);
    return name;
  }
  if (has_quantifiers_) without_axioms_.emplace_back(&function, &formulas);
  std::string domain;
  for (const Sort sort : function.domain)
    domain += (domain.empty() ? "" : " ") + std::string(name_of_sort(sort));
  commands_ +=
      fmt::format("(declare-fun {} ({}) {})\n", name, domain, name_of_sort(function.range));
  return name;
}

std::string SmtScript::text_of(Formula formula) {
  if (formula->op == Op::constant) {
    if (formula->sort == Sort::integer) return numeral(formula->number);
    return formula.is(true) ? "true" : "false";
  }
  if (formula->op == Op::variable) return variable_name(formula);
  if (const auto found = texts_.find(formula->id); found != texts_.end()) return found->second;
  std::string operands;
  for (const Formula part : formula->operands) operands += ' ' + text_of(part);
  std::string text;
  switch (formula->op) {
    case Op::application:
      text = name_of(*formula->function, *formula->owner);
      if (!operands.empty()) text = fmt::format("({}{})", text, operands);
      break;
    case Op::scaled:
      text = fmt::format("(* {}{})", numeral(formula->number), operands);
      break;
    case Op::quotient:
      text = fmt::format("(div{} {})", operands, formula->number);
      break;
    default:
      text = fmt::format("({}{})",
                         formula->op == Op::negation      ? "not"
                         : formula->op == Op::conjunction ? "and"
                         : formula->op == Op::choice      ? "ite"
                         : formula->op == Op::equality    ? "="
                         : formula->op == Op::at_most     ? "<="
                                                          : "+",
                         operands);
  }
  if (text.size() > longest_unnamed) {
    const Terms variables = variables_in(formula);
    const std::string name = fmt::format("t{}", formula->id);
    commands_ += fmt::format("(define-fun {} {} {} {})\n", name, binders(variables),
                             name_of_sort(formula->sort), text);
    text = name;
    for (const Formula variable : variables) text += ' ' + variable_name(variable);
    if (!variables.empty()) text = fmt::format("({})", text);
  }
  return texts_[formula->id] = text;
}

void SmtScript::add_assertion(Formula formula) {
  const std::string text = text_of(formula);
  commands_ += fmt::format("(assert {})\n", text);
}

void SmtScript::add_comment(const std::string& text) {
  std::string line = text;
  std::ranges::replace_if(line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  commands_ += fmt::format("; {}\n", line);
}

std::string SmtScript::take() {
  while (!without_axioms_.empty()) {
    const auto [function, formulas] = without_axioms_.back();
    without_axioms_.pop_back();
    const Terms parameters = formulas->parameters_of(*function);
    for (Axiom& axiom : function->axioms) {
      std::string text = text_of(formulas->statement_of(axiom, *function));
      if (!parameters.empty()) {
        std::string pattern = name_of(*function, *formulas);
        for (const Formula parameter : parameters) pattern += ' ' + variable_name(parameter);
        text =
            fmt::format("(forall {} (! {} :pattern (({}))))", binders(parameters), text, pattern);
      }
      commands_ += fmt::format("(assert {})\n", text);
    }
  }
  return std::exchange(commands_, {});
}

}  // namespace settle::logic
