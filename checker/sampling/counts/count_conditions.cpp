#include "checker/sampling/counts/count_conditions.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "checker/sampling/code/program.h"
#include "checker/sampling/counts/count_rewriter.h"
#include "core/semantics/evaluate.h"

namespace settle::sampling {

CountConditions::CountConditions(const Instance& pair, const Protocol& declared,
                                 const MeetingTable& table,
                                 std::vector<BoundExpression> expressions)
    : expressions_(std::move(expressions)), inputs_(table.states() + 1) {
  const Protocol& constants = *pair.declared();
  const auto on_counts = std::make_shared<Protocol>(Protocol{.enums = constants.enums,
                                                             .parameters = constants.parameters,
                                                             .definitions = constants.definitions});
  const TreeBuilder build(*on_counts, {});
  const auto add_input = [&](const ExprPtr& values) {
    on_counts->variables.push_back({.type = {.expr = values}, .global = true});
    return build.node(ExprKind::global, {}, static_cast<int>(on_counts->variables.size()) - 1);
  };
  const ExprPtr numbers =
      build.node(ExprKind::range, {build.integer(0), build.graph(GraphFunction::size)});
  CountRewriter::States states{.instance = &pair, .values = &table.values()};
  for (int state = 0; state < table.states(); ++state) states.counts.push_back(add_input(numbers));
  states.terminal = add_input(build.booleans());
  CountRewriter rewriter(declared, *on_counts, std::move(states));
  for (auto& [expr, frame] : expressions_) expr = rewriter.rewrite(expr, frame.size());

  Compiler& compiler = compiler_.emplace(instance_.emplace(on_counts, pair.network(), Daemon()));
  terms_ = &compiler.terms();
  std::vector<Term> roots;
  for (const auto& [expr, frame] : expressions_) {
    try {
      const Predicate lowered = compiler.predicate(*expr, frame);
      roots.insert(roots.end(), {lowered.holds, lowered.erroneous});
    } catch (const Error&) {
      refuse_on_counts("this is too long when it is written out for all states", expr->span);
    }
  }
  list_instructions(roots);
}

void CountConditions::list_instructions(std::span<const Term> roots) {
  std::unordered_map<Term, std::uint32_t> places{{false_term, 0}};
  code_.emplace_back();
  terms_of_code_.push_back(false_term);
  for (const Term term : terms_->subterms(roots)) {
    const auto place = static_cast<std::uint32_t>(code_.size());
    if (!places.emplace(term, place).second) continue;
    const TermNode& node = (*terms_)[term];
    code_.push_back({node, places.at(node.a), places.at(node.b), places.at(node.c)});
    terms_of_code_.push_back(term);
    for (const Term operand : {node.a, node.b, node.c})
      code_[places.at(operand)].users.push_back(place);
    if (node.op == Op::input) inputs_[terms_->input_of(term).index] = place;
  }
  for (std::size_t i = 0; i < roots.size(); i += 2)
    results_.push_back({places.at(roots[i]), places.at(roots[i + 1])});
}

ConditionValues::ConditionValues(const CountConditions& conditions,
                                 std::span<const std::int64_t> inputs)
    : conditions_(conditions),
      inputs_(inputs),
      values_(conditions.length()),
      ranges_(conditions.length()),
      stale_((conditions.length() + 63) / 64) {
  for (std::uint32_t place = 0; place < values_.size(); ++place) mark(place);
}

void ConditionValues::note_all_changes() {
  for (int input = 0; input < std::ssize(inputs_); ++input) note_change(input);
}

std::int64_t ConditionValues::compute_at(std::uint32_t place) const {
  const auto& [node, a, b, c, users] = conditions_.code_[place];
  switch (node.op) {
    case Op::constant:
      return node.number;
    case Op::input:
      return inputs_[conditions_.terms_->input_of(conditions_.terms_of_code_[place]).index];
    case Op::lookup:
      return look_up(conditions_.terms_->table_of(conditions_.terms_of_code_[place]), values_[a]);
    case Op::choose:
      return values_[values_[a] != 0 ? b : c];
    default:
      return compute(node.op, values_[a], values_[b]);
  }
}

// The users of a term come after it, so one pass is enough.
void ConditionValues::update() {
  for (; first_stale_ < stale_.size(); ++first_stale_) {
    for (std::uint64_t& word = stale_[first_stale_]; word != 0;) {
      const auto place = static_cast<std::uint32_t>(64 * first_stale_ + std::countr_zero(word));
      word &= word - 1;
      const std::int64_t value = compute_at(place);
      if (std::exchange(values_[place], value) == value) continue;
      for (const std::uint32_t user : conditions_.code_[place].users) mark(user);
    }
  }
}

std::int64_t ConditionValues::value_of(int expression) {
  update();
  const auto [value, erroneous] = conditions_.results_[expression];
  if (values_[erroneous] == 0) return values_[value];
  const Instance& instance = *conditions_.instance_;
  Configuration counts;
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    counts.push_back(instance.cells()[i].domain.value(inputs_[i]));
  const auto& [expr, frame] = conditions_.expressions_[expression];
  evaluate(instance, Daemon(), *expr, counts, frame);
  throw Error("a run came to a configuration in which this has no value", expr->span);
}

void ConditionValues::evaluate_over(std::span<const Bounds> ranges) {
  const Terms& terms = *conditions_.terms_;
  for (std::size_t place = 0; place < ranges_.size(); ++place) {
    const auto& [node, a, b, c, users] = conditions_.code_[place];
    const Term term = conditions_.terms_of_code_[place];
    if (node.op == Op::input) {
      ranges_[place] = ranges[terms.input_of(term).index];
    } else {
      ranges_[place] = terms.bounds(node, ranges_[a], ranges_[b], ranges_[c]);
    }
  }
}

std::optional<Bounds> ConditionValues::range_of(int expression) const {
  const auto [value, erroneous] = conditions_.results_[expression];
  if (ranges_[erroneous].high != 0) return std::nullopt;
  return ranges_[value];
}

}  // namespace settle::sampling
