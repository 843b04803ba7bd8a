#include "checker/sampling/starts/footprint.h"

#include <algorithm>

#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/evaluator.h"

namespace settle::sampling {
namespace {

bool is_variable(const Expr& expr) {
  return expr.kind == ExprKind::field || expr.kind == ExprKind::global;
}

bool binds_a_local(ExprKind kind) { return kind >= ExprKind::forall && kind <= ExprKind::image; }

}  // namespace

Footprints::Footprints(const CellLayout& layout)
    : layout_(layout),
      protocol_(layout.instance().protocol()),
      work_left_(tuning::footprint_work +
                 tuning::footprint_rate *
                     (layout.cells() + std::ssize(layout.instance().network().plan().links))) {}

void Footprints::charge(std::int64_t work) {
  Supervision::tick(work);
  if ((work_left_ -= work) < 0) throw TooMuchWork();
}

// Whatever comes after `graph` looks at the configuration. A recursive definition counts as
// reading.
const Footprints::Uses& Footprints::uses(const Expr& expr) {
  if (const auto known = uses_.find(&expr); known != uses_.end()) return known->second;
  Uses found{.state = is_variable(expr) || expr.kind > ExprKind::graph};
  if (expr.kind == ExprKind::local) found.locals.push_back(expr.index);
  if (expr.kind == ExprKind::call) {
    const Definition& definition = protocol_.definitions[expr.index];
    found.state = definition.depth_limit || uses(*definition.body).state;
  }
  for (const ExprPtr& operand : expr.operands) {
    const Uses& part = uses(*operand);
    found.state = found.state || part.state;
    for (const int local : part.locals) {
      if (std::ranges::count(found.locals, local) == 0) found.locals.push_back(local);
    }
  }
  return uses_[&expr] = std::move(found);
}

std::optional<std::vector<Value>> Footprints::frame_for(const Expr& expr,
                                                        const PartialFrame& frame) {
  const Uses& used = uses(expr);
  if (used.state) return std::nullopt;
  std::vector<Value> values(frame.size());
  for (const int local : used.locals) {
    if (local >= std::ssize(frame)) continue;
    if (!frame[local]) return std::nullopt;
    values[local] = *frame[local];
  }
  return values;
}

std::optional<Value> Footprints::fixed_value(const Expr& expr, const PartialFrame& frame) {
  if (expr.kind == ExprKind::local) return frame[expr.index];
  auto values = frame_for(expr, frame);
  if (!values) return std::nullopt;
  try {
    return Evaluator(layout_.instance(), {}, std::move(*values)).value(expr);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<Elements> Footprints::fixed_set(const Expr& expr, const PartialFrame& frame) {
  auto values = frame_for(expr, frame);
  if (!values) return std::nullopt;
  try {
    Elements set = Evaluator(layout_.instance(), {}, std::move(*values)).elements(expr);
    const std::int64_t size = set.size();
    if (!set.is_range()) charge(size);
    return set;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<int> Footprints::fixed_cell(const Expr& expr, const PartialFrame& frame) {
  if (!is_variable(expr)) return std::nullopt;
  Word owner = 0;
  if (expr.kind == ExprKind::field) {
    const std::optional<Value> process = fixed_value(*expr.operands[0], frame);
    if (!process || process->is_none()) return std::nullopt;
    owner = layout_.rank(process->index());
  }
  const Column& column = layout_.column(expr.index);
  if (column.keys.empty()) return column.first_of(owner);
  const std::optional<Value> key = fixed_value(*expr.operands.back(), frame);
  if (!key) return std::nullopt;
  arena_.rewind({});
  const std::int64_t position = column.keys_of(owner).position_of(layout_.encode(*key, arena_));
  if (position < 0) return std::nullopt;
  return column.first_of(owner) + static_cast<int>(position);
}

PartialFrame Footprints::arguments(const Expr& call, const PartialFrame& frame) {
  PartialFrame values;
  for (const ExprPtr& argument : call.operands) values.push_back(fixed_value(*argument, frame));
  return values;
}

// A pointer such as `q.parent` can only lead to the values of its type.
std::vector<Word> Footprints::possible_owners(const Expr& process, const PartialFrame& frame) {
  if (const std::optional<Value> fixed = fixed_value(process, frame)) {
    if (fixed->is_none()) return {};
    return {layout_.rank(fixed->index())};
  }
  Word set = layout_.processes();
  if (const std::optional<int> pointer = fixed_cell(process, frame))
    set = layout_.column(process.index).type(layout_.place_of(*pointer).owner).values;
  std::vector<Word> owners(Items(set).listed().begin(), Items(set).listed().end());
  std::erase(owners, none_word);
  return owners;
}

void Footprints::add_variable(const Expr& field, const PartialFrame& frame,
                              std::vector<Word>& cells) {
  if (const std::optional<int> cell = fixed_cell(field, frame)) return cells.push_back(*cell);
  const Column& column = layout_.column(field.index);
  for (const Word owner : field.kind == ExprKind::global
                              ? std::vector<Word>{0}
                              : possible_owners(*field.operands[0], frame)) {
    const std::int64_t entries = column.keys.empty() ? 1 : column.keys_of(owner).size();
    charge(1 + entries);
    for (std::int64_t i = 0; i < entries; ++i) cells.push_back(column.first_of(owner) + i);
  }
}

void Footprints::add_everything(std::vector<Word>& cells) {
  charge(layout_.cells());
  for (int cell = 0; cell < layout_.cells(); ++cell) cells.push_back(cell);
}

void Footprints::add_cells(const Expr& expr, PartialFrame& frame, std::vector<Word>& cells) {
  charge(1);
  if (!uses(expr).state) return;
  if (binds_a_local(expr.kind)) {
    add_cells(*expr.operands[0], frame, cells);
    if (!uses(*expr.operands[1]).state) return;
    std::optional<Elements> set = fixed_set(*expr.operands[0], frame);
    if (set && set->is_range() && set->size() > tuning::most_unrolled) set.reset();
    for (std::int64_t i = 0; i < (set ? set->size() : 1); ++i) {
      frame.push_back(set ? std::optional(set->at(i)) : std::nullopt);
      add_cells(*expr.operands[1], frame, cells);
      frame.pop_back();
    }
    return;
  }
  for (const ExprPtr& operand : expr.operands) add_cells(*operand, frame, cells);
  if (is_variable(expr)) {
    add_variable(expr, frame, cells);
  } else if (expr.kind == ExprKind::call && !protocol_.definitions[expr.index].depth_limit) {
    PartialFrame inner = arguments(expr, frame);
    add_cells(*protocol_.definitions[expr.index].body, inner, cells);
  } else if (expr.kind == ExprKind::call || expr.kind > ExprKind::graph) {
    add_everything(cells);
  }
}

}  // namespace settle::sampling
