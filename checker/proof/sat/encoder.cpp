#include "checker/proof/sat/encoder.h"

namespace settle::sat {

// A quantifier makes a chain as long as its set, so this keeps a stack of its own.
const Number& Encoder::number(Term term) {
  if (const auto known = numbers_.find(term); known != numbers_.end()) return known->second;
  std::vector<Term> open{term};
  while (!open.empty()) {
    const Term next = open.back();
    if (numbers_.contains(next)) {
      open.pop_back();
      continue;
    }
    arithmetic_.circuit().budget().spend(1);
    const auto need = [&](Term operand) {
      if (!numbers_.contains(operand)) open.push_back(operand);
    };
    const TermNode node = terms_[next];
    const std::optional<LinearForm> form = long_sum_in(next);
    if (form) {
      for (const LinearForm::Part& part : form->parts) need(part.term);
    } else {
      for (const Term operand : {node.c, node.b, node.a}) need(operand);
    }
    if (open.back() != next) continue;
    numbers_.emplace(next, form ? encode_sum(node.op, *form) : encode_operation(next));
    if (node.op == Op::modulo) equate_remainders(next);
  }
  return numbers_.at(term);
}

// A solver takes very long to find out that the order of a sum does not change its remainder.
void Encoder::equate_remainders(Term term) {
  std::vector<std::int64_t> key = key_of_remainder(terms_, term);
  if (key.empty()) return;
  const auto [first, is_new] = remainders_.try_emplace(std::move(key), term);
  if (!is_new)
    arithmetic_.require_equal_if(true_literal, numbers_.at(first->second), numbers_.at(term));
}

std::optional<LinearForm> Encoder::long_sum_in(Term term) const {
  const auto is_sum = [&](Term t) {
    return terms_[t].op == Op::add || terms_[t].op == Op::subtract;
  };
  const TermNode& node = terms_[term];
  std::optional<LinearForm> form;
  if (is_sum(term)) {
    form = linear_form(terms_, term);
  } else if ((node.op == Op::equal || node.op == Op::less) && (is_sum(node.a) || is_sum(node.b))) {
    form = linear_form(terms_, node.a, node.b);
    // Little may be left of two long sums that cancel.
    if (form && long_sum_in(node.a) && long_sum_in(node.b)) return form;
  }
  if (form && form->parts.size() <= 2) form.reset();
  return form;
}

Number Encoder::encode_operation(Term term) {
  const TermNode node = terms_[term];
  if (node.op == Op::constant) return Number::constant(node.number);
  if (node.op == Op::input) return input_(terms_.input_of(term));
  const Number& a = numbers_.at(node.a);
  const Number& b = numbers_.at(node.b);
  if (node.op == Op::lookup) return arithmetic_.look_up(terms_.table_of(term), a);
  if (node.op == Op::choose)
    return arithmetic_.choose(arithmetic_.is_true(a), b, numbers_.at(node.c));
  return arithmetic_.apply(node.op, a, b, terms_.bounds(term));
}

Number Encoder::encode_sum(Op op, const LinearForm& form) {
  std::vector<Number> summands{Number::constant(form.constant)};
  for (const auto& [term, factor] : form.parts)
    summands.push_back(scaled(arithmetic_, numbers_.at(term), factor));
  if (op != Op::less && op != Op::equal) return sum_of(arithmetic_, std::move(summands));
  const Literal negative = !sum_is_at_least(arithmetic_, summands, 0);
  if (op == Op::less) return Number::flag(negative);
  const Literal positive = sum_is_at_least(arithmetic_, summands, 1);
  return Number::flag(arithmetic_.circuit().both(!negative, !positive));
}

}  // namespace settle::sat
