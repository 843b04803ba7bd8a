#include "checker/sampling/starts/factors.h"

#include <algorithm>
#include <boost/iterator/counting_iterator.hpp>
#include <numeric>
#include <optional>
#include <unordered_map>

#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/semantics/elements.h"
#include "core/semantics/evaluator.h"

namespace settle::sampling {
namespace {

bool is_variable(const Expr& expr) {
  return expr.kind == ExprKind::field || expr.kind == ExprKind::global;
}

bool binds_a_local(ExprKind kind) { return kind >= ExprKind::forall && kind <= ExprKind::image; }

// The locals of an expression. One that depends on the configuration has no value.
using PartialFrame = std::vector<std::optional<Value>>;

// The cells that an expression may read, whatever the configuration.
class Footprints {
 public:
  // Thrown once the work is no longer linear in the size of the network.
  struct TooMuchWork {};

  explicit Footprints(const CellLayout& layout)
      : layout_(layout),
        protocol_(layout.instance().protocol()),
        work_left_(tuning::footprint_work +
                   tuning::footprint_rate *
                       (layout.cells() + std::ssize(layout.instance().network().plan().links))) {}

  void charge(std::int64_t work) {
    Supervision::tick(work);
    if ((work_left_ -= work) < 0) throw TooMuchWork();
  }

  void add_cells(const Expr& expr, PartialFrame& frame, std::vector<Word>& cells) {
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
    if (expr.kind == ExprKind::faulty || names_the_faulty(expr)) return;
    if (is_variable(expr)) {
      add_variable(expr, frame, cells);
    } else if (const ExprPtr& test = layout_.instance().faults().is_crashed;
               test && expr.kind == ExprKind::crashed) {
      PartialFrame inner = arguments(expr, frame);
      add_cells(*test, inner, cells);
    } else if (expr.kind == ExprKind::call && !protocol_.definitions[expr.index].depth_limit) {
      PartialFrame inner = arguments(expr, frame);
      add_cells(*protocol_.definitions[expr.index].body, inner, cells);
    } else if (expr.kind == ExprKind::call || expr.kind > ExprKind::graph) {
      charge(layout_.cells());
      for (int cell = 0; cell < layout_.cells(); ++cell) cells.push_back(cell);
    }
  }

  // These three give nullopt if the answer depends on the configuration, or is an error.
  std::optional<Value> fixed_value(const Expr& expr, const PartialFrame& frame) {
    if (expr.kind == ExprKind::local) return frame[expr.index];
    auto values = frame_for(expr, frame);
    if (!values) return std::nullopt;
    try {
      return Evaluator(layout_.instance(), {}, std::move(*values)).value(expr);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  std::optional<Elements> fixed_set(const Expr& expr, const PartialFrame& frame) {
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

  std::optional<int> fixed_cell(const Expr& expr, const PartialFrame& frame) {
    if (!is_variable(expr) || names_the_faulty(expr)) return std::nullopt;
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

  PartialFrame arguments(const Expr& call, const PartialFrame& frame) {
    PartialFrame values;
    for (const ExprPtr& argument : call.operands) values.push_back(fixed_value(*argument, frame));
    return values;
  }

 private:
  struct Uses {
    bool state = false;
    std::vector<int> locals;
  };

  // The faulty set is drawn before all else, so no factor has its cells.
  bool names_the_faulty(const Expr& expr) const {
    return is_variable(expr) && protocol_.variables[expr.index].purpose == Purpose::faulty;
  }

  // Whatever comes after `graph` looks at the configuration. A recursive definition counts as
  // reading.
  const Uses& uses(const Expr& expr) {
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

  std::optional<std::vector<Value>> frame_for(const Expr& expr, const PartialFrame& frame) {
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

  // A pointer such as `q.parent` can only lead to the values of its type.
  std::vector<Word> possible_owners(const Expr& process, const PartialFrame& frame) {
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

  void add_variable(const Expr& field, const PartialFrame& frame, std::vector<Word>& cells) {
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

  const CellLayout& layout_;
  const Protocol& protocol_;
  std::unordered_map<const Expr*, Uses> uses_;
  std::int64_t work_left_;
  Arena arena_;
};

class Splitter {
 public:
  explicit Splitter(Program& program)
      : program_(program),
        layout_(program.layout()),
        protocol_(program.instance().protocol()),
        footprints_(layout_),
        is_settled_(layout_.cells()) {
    factors_.ranges.resize(layout_.cells());
  }

  Factors split() && {
    PartialFrame frame;
    split(*protocol_.initial, true, frame);
    return std::move(factors_);
  }

  Factors whole() && {
    std::vector<Word> all(layout_.cells());
    std::iota(all.begin(), all.end(), 0);
    add(*protocol_.initial, true, {}, all);
    return std::move(factors_);
  }

 private:
  // The expression must have the truth value `wanted`. Every local in the frame has a value.
  void split(const Expr& expr, bool wanted, PartialFrame& frame) {
    footprints_.charge(1);
    if (split_connective(expr, wanted, frame)) return;
    if (expr.kind == (wanted ? ExprKind::forall : ExprKind::exists)) {
      const std::optional<Elements> set = footprints_.fixed_set(*expr.operands[0], frame);
      for (std::int64_t i = 0; set && i < set->size(); ++i) {
        frame.emplace_back(set->at(i));
        split(*expr.operands[1], wanted, frame);
        frame.pop_back();
      }
      if (set) return;
    } else if (expr.kind == ExprKind::legitimate) {
      PartialFrame empty;
      return split(*protocol_.legitimate, wanted, empty);
    } else if (expr.kind == ExprKind::call && !protocol_.definitions[expr.index].depth_limit) {
      PartialFrame arguments = footprints_.arguments(expr, frame);
      if (std::ranges::count(arguments, false, &std::optional<Value>::has_value) == 0)
        return split(*protocol_.definitions[expr.index].body, wanted, arguments);
    }
    std::vector<Word> cells;
    footprints_.add_cells(expr, frame, cells);
    add(expr, wanted, frame, cells);
    if (expr.kind == ExprKind::starts_at ||
        expr.kind == (wanted ? ExprKind::equal : ExprKind::not_equal)) {
      if (!solve_for(*expr.operands[0], *expr.operands[1], frame))
        solve_for(*expr.operands[1], *expr.operands[0], frame);
    }
    narrow(expr, wanted, frame);
  }

  bool split_connective(const Expr& expr, bool wanted, PartialFrame& frame) {
    if (expr.kind == ExprKind::logical_not) {
      split(*expr.operands[0], !wanted, frame);
      return true;
    }
    if (expr.kind < ExprKind::logical_and || expr.kind > ExprKind::conditional) return false;
    // The value of the left side at which the right one counts.
    const bool goes_on = expr.kind != ExprKind::logical_or;
    if (expr.kind != ExprKind::conditional && wanted == (expr.kind == ExprKind::logical_and)) {
      split(*expr.operands[0], goes_on, frame);
      split(*expr.operands[1], wanted, frame);
      return true;
    }
    const std::optional<Value> left = footprints_.fixed_value(*expr.operands[0], frame);
    if (!left || left->is_none()) return false;
    if ((left->number() != 0) == goes_on) {
      split(*expr.operands[1], wanted, frame);
    } else if (expr.kind == ExprKind::conditional) {
      split(*expr.operands[2], wanted, frame);
    }
    return true;
  }

  const Code* code_of(const Expr& expr, const PartialFrame& frame) {
    const auto [entry, is_new] = factors_.codes.try_emplace({&expr, frame.size()});
    if (is_new) entry->second = program_.compile_expression(expr, static_cast<int>(frame.size()));
    return &entry->second;
  }

  void add(const Expr& expr, bool wanted, const PartialFrame& frame, std::vector<Word>& cells) {
    Arena& arena = factors_.arena;
    const Word locals = collect(std::ssize(frame), Shape::sequence, arena,
                                [&](std::int64_t i) { return layout_.encode(*frame[i], arena); });
    std::ranges::sort(cells);
    const Word read = collect(std::unique(cells.begin(), cells.end()) - cells.begin(), Shape::set,
                              arena, [&](std::int64_t i) { return cells[i]; });
    factors_.list.push_back({code_of(expr, frame), wanted, locals, read});
  }

  // An earlier equation must neither set nor read the cell, so that they can be applied in order.
  bool solve_for(const Expr& unknown, const Expr& value, PartialFrame& frame) {
    const std::optional<int> cell = footprints_.fixed_cell(unknown, frame);
    if (!cell || is_settled_[*cell]) return false;
    std::vector<Word> inputs;
    footprints_.add_cells(value, frame, inputs);
    if (std::ranges::count(inputs, *cell) > 0) return false;
    is_settled_[*cell] = true;
    for (const Word input : inputs) is_settled_[input] = true;
    factors_.list.back().equation = {*cell, code_of(value, frame)};
    return true;
  }

  void narrow(const Expr& expr, bool wanted, const PartialFrame& frame) {
    constexpr Word top = std::numeric_limits<Word>::max();
    if (is_variable(expr)) return confine(expr, frame, wanted, wanted);
    if (expr.kind == ExprKind::member && wanted) {
      const std::optional<Elements> set = footprints_.fixed_set(*expr.operands[1], frame);
      if (!set || set->empty()) return;
      const std::vector<Value> some =
          set->is_range() ? std::vector{set->at(0), set->last()} : set->list();
      const auto [low, high] = std::ranges::minmax(some);
      if (low.kind() == Value::Kind::integer)
        confine(*expr.operands[0], frame, low.number(), high.number());
      return;
    }
    if (expr.kind < ExprKind::less || expr.kind > ExprKind::greater_equal) return;
    const bool is_less = expr.kind == ExprKind::less || expr.kind == ExprKind::less_equal;
    const bool strict = (expr.kind == ExprKind::less || expr.kind == ExprKind::greater) == wanted;
    for (const int side : {0, 1}) {
      const std::optional<Value> bound = footprints_.fixed_value(*expr.operands[1 - side], frame);
      if (!bound || bound->kind() != Value::Kind::integer) continue;
      const Word at = std::clamp(bound->number(), least_number, top);
      if ((is_less == wanted) == (side == 0)) {
        confine(*expr.operands[side], frame, least_number, at - (strict ? 1 : 0));
      } else {
        confine(*expr.operands[side], frame, at + (strict && at < top ? 1 : 0), top);
      }
    }
  }

  // If the expression names a cell of numbers, it must be from `low` to `high`.
  void confine(const Expr& expr, const PartialFrame& frame, Word low, Word high) {
    const std::optional<int> cell = footprints_.fixed_cell(expr, frame);
    if (!cell) return;
    const CellType& type = layout_.column(expr.index).type(layout_.place_of(*cell).owner);
    const Items values(type.values);
    if (type.adds_none || type.subsets || !is_number(values[0])) return;
    const auto count_if = [&](const auto& test) {
      using Digit =
          boost::counting_iterator<std::int64_t, std::random_access_iterator_tag, std::int64_t>;
      return std::partition_point(Digit(0), Digit(values.size()), test) - Digit(0);
    };
    DigitRange& range = factors_.ranges[*cell];
    range.low = std::max(range.low, count_if([&](std::int64_t i) { return values[i] < low; }));
    range.high =
        std::min(range.high, count_if([&](std::int64_t i) { return values[i] <= high; }) - 1);
  }

  Program& program_;
  const CellLayout& layout_;
  const Protocol& protocol_;
  Footprints footprints_;
  Factors factors_;
  std::vector<bool> is_settled_;  // by cell: an equation sets or reads it
};

}  // namespace

Factors factors_of_initial(Program& program) {
  if (!program.instance().protocol().initial) return {};
  try {
    return Splitter(program).split();
  } catch (const Footprints::TooMuchWork&) {
    return Splitter(program).whole();
  }
}

}  // namespace settle::sampling
