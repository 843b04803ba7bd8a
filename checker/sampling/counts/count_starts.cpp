#include "checker/sampling/counts/count_starts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checker/sampling/code/program.h"
#include "checker/sampling/counts/count_rewriter.h"
#include "checker/sampling/counts/draws.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/language/walk.h"
#include "core/model/initial.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluator.h"

namespace settle::sampling {
namespace {

using Bound = InitialCounts::Bound;

// Takes `initial` apart.
class BoundFinder {
 public:
  BoundFinder(const Instance& pair, const Protocol& declared, InitialCounts& found)
      : pair_(pair), protocol_(declared), found_(found), n_(*pair.network().plan().stands_for) {}

  void add(const BoundExpression& written) {
    const auto [expr, frame] = unfolded(written);
    if (expr->kind == ExprKind::logical_and) {
      for (const ExprPtr& part : expr->operands) add({part, frame});
    } else if (expr->kind == ExprKind::forall && is_constant(*expr->operands[0])) {
      for (const Value& value : Evaluator(pair_, {}, frame).elements(*expr->operands[0]).list()) {
        BoundExpression part{expr->operands[1], frame};
        part.frame.push_back(value);
        add(part);
      }
    } else if (std::optional<Bound> bound = bound_in({expr, frame})) {
      bound->range = {std::max<std::int64_t>(bound->range.low, 0), std::min(bound->range.high, n_)};
      found_.bounds.push_back(*std::move(bound));
    } else {
      found_.rest.push_back({expr, frame});
    }
  }

 private:
  bool is_constant(const Expr& expr) const {
    return !speaks_of_other_members(protocol_, expr) &&
           !mentions(protocol_, expr, {ExprKind::field});
  }

  BoundExpression unfolded(const BoundExpression& written) const {
    const Expr& expr = *written.expr;
    if (expr.kind == ExprKind::legitimate) return unfolded({protocol_.legitimate});
    if (expr.kind != ExprKind::call || protocol_.definitions[expr.index].depth_limit)
      return written;
    BoundExpression body{protocol_.definitions[expr.index].body};
    for (const ExprPtr& argument : expr.operands) {
      if (!is_constant(*argument)) return written;
      body.frame.push_back(evaluate_constant(pair_, *argument, written.frame));
    }
    return unfolded(body);
  }

  // The body of a quantifier of this kind over V, if it speaks of its own member alone.
  std::optional<BoundExpression> body_of(ExprKind kind, const BoundExpression& written) const {
    const auto [expr, frame] = unfolded(written);
    if (kind == ExprKind::count && expr->kind == ExprKind::size)
      return body_of(ExprKind::filter, {expr->operands[0], frame});
    if (expr->kind != kind) return std::nullopt;
    const Expr& set = *expr->operands[0];
    if (set.kind != ExprKind::graph || set.index != static_cast<int>(GraphFunction::processes) ||
        speaks_of_other_members(protocol_, *expr->operands[1]))
      return std::nullopt;
    return BoundExpression{expr->operands[1], frame};
  }

  std::optional<Bound> bound_in(const BoundExpression& written) const {
    using enum ExprKind;
    const auto& [expr, frame] = written;
    if (const auto body = body_of(forall, written)) return Bound{*body, {n_, n_}};
    if (const auto body = body_of(exists, written)) return Bound{*body, {1, n_}};
    if (expr->kind == logical_not) {
      const auto body = body_of(exists, {expr->operands[0], frame});
      return body ? std::optional(Bound{*body, {0, 0}}) : std::nullopt;
    }
    if (!is_among(expr->kind, {equal, less, less_equal, greater, greater_equal, member}))
      return std::nullopt;
    for (const int side : {0, 1}) {
      const auto body = body_of(count, {expr->operands[side], frame});
      const Expr& other = *expr->operands[1 - side];
      if (!body || !is_constant(other)) continue;
      Evaluator constants(pair_, {}, frame);
      const auto number = [&](const Expr& part) {
        return std::clamp<std::int64_t>(constants.integer(part), -1, n_ + 1);
      };
      if (expr->kind == member) {
        if (other.kind != range) return std::nullopt;
        return Bound{*body, {number(*other.operands[0]), number(*other.operands[1])}};
      }
      const std::int64_t limit = number(other);
      if (expr->kind == equal) return Bound{*body, {limit, limit}};
      const int gap = is_among(expr->kind, {less, greater}) ? 1 : 0;
      const bool is_upper = is_among(expr->kind, {less, less_equal}) == (side == 0);
      return Bound{*body, is_upper ? Bounds{0, limit - gap} : Bounds{limit + gap, n_}};
    }
    return std::nullopt;
  }

  const Instance& pair_;
  const Protocol& protocol_;
  InitialCounts& found_;
  std::int64_t n_;
};

std::vector<Value> frame_with_member(const Instance& pair, const Bound& bound) {
  std::vector<Value> frame = bound.condition.frame;
  frame.push_back(pair.process(0));
  return frame;
}

// Throws Error if the condition has no value in this state.
bool is_met(const Instance& pair, const Bound& bound, Configuration member) {
  member.resize(pair.cells().size());
  const Expr& condition = *bound.condition.expr;
  return truth_of(evaluate(pair, pair.daemon(), condition, member, frame_with_member(pair, bound)),
                  condition);
}

[[noreturn]] void refuse_initial(const Span& span) {
  throw Unsupported("no counts were found that meet `initial`", span,
                    "Give each count as a number, as in count(q in V: q.leader) == 1.");
}

// Subtracts the rows from `states`, as in Gaussian elimination, and gives the first entry left.
std::vector<double>::iterator eliminate(std::vector<double>& states,
                                        const std::vector<std::vector<double>>& rows) {
  const auto is_there = [](double entry) { return std::abs(entry) > 1e-9; };
  for (const std::vector<double>& row : rows) {
    const double factor = states[std::ranges::find_if(row, is_there) - row.begin()];
    for (std::size_t i = 0; factor != 0 && i < row.size(); ++i) states[i] -= factor * row[i];
  }
  return std::ranges::find_if(states, is_there);
}

}  // namespace

// The bounds that all members or none must meet are solved on terms, since a type may be huge.
InitialCounts::InitialCounts(const Instance& pair, const Protocol& declared) {
  const Span span = declared.initial ? declared.initial->span : Span();
  if (declared.initial) BoundFinder(pair, declared, *this).add({declared.initial});
  Compiler compiler(pair);
  Terms& terms = compiler.terms();
  const std::size_t cells = pair.cells().size() / 2;
  Term allowed = true_term;
  for (std::size_t cell = cells; cell < 2 * cells; ++cell) {
    const Term digit =
        terms.input({.index = static_cast<int>(cell), .size = pair.cells()[cell].domain.size()});
    allowed = terms.both(allowed, terms.equal(digit, false_term));
  }
  const auto for_each_solution = [&](Term condition, const std::function<void(Digits)>& visit) {
    std::int64_t boxes = 0;
    Solutions(pair, terms, condition)
        .for_each(
            [&](const Digits& both) {
              visit({both.begin(), both.begin() + std::ssize(both) / 2});
              return true;
            },
            [&] {
              Supervision::tick(4);
              if (++boxes > tuning::boxes_for_states) refuse_so_many_states(span);
              return true;
            });
  };
  const std::int64_t n = *pair.network().plan().stands_for;
  std::erase_if(bounds, [&](const Bound& bound) {
    if (bound.range.low > bound.range.high) refuse_initial(span);
    if (bound.range.low < n && bound.range.high > 0) return false;
    const Predicate meets =
        compiler.predicate(*bound.condition.expr, frame_with_member(pair, bound));
    for_each_solution(terms.both(allowed, meets.erroneous), [&](const Digits& digits) {
      Configuration member;
      for (std::size_t i = 0; i < cells; ++i)
        member.push_back(pair.cells()[i].domain.value(digits[i]));
      is_met(pair, bound, member);
    });
    allowed = terms.both(allowed, bound.range.low > 0 ? meets.holds : terms.negation(meets.holds));
    return true;
  });
  for_each_solution(allowed, [&](Digits digits) {
    if (std::ssize(states) == tuning::most_states) refuse_so_many_states(span);
    states.push_back(std::move(digits));
  });
  if (states.empty()) refuse_initial(span);
}

CountStarts::CountStarts(const Instance& pair, const Protocol& declared,
                         const InitialCounts& initial, const MeetingTable& table)
    : table_(table),
      members_(*pair.network().plan().stands_for),
      first_states_(static_cast<int>(initial.states.size())),
      span_(declared.initial ? declared.initial->span : Span()),
      rest_(pair, declared, table, initial.rest),
      parts_of_rest_(static_cast<int>(initial.rest.size())),
      fixed_{std::vector<double>(first_states_, 1)} {
  for (const Bound& bound : initial.bounds) {
    Split& split = splits_.emplace_back(Split{.range = bound.range});
    for (int state = 0; state < first_states_; ++state)
      split.meets.push_back(is_met(pair, bound, table.values()[state]) ? 1 : 0);
    if (!bound.range.fixed()) continue;
    std::vector<double> row(split.meets.begin(), split.meets.end());
    const auto first = eliminate(row, fixed_);
    if (first == row.end()) continue;
    const double scale = *first;
    for (double& entry : row) entry /= scale;
    fixed_.push_back(std::move(row));
  }
  std::ranges::stable_sort(splits_, {}, [](const Split& split) { return split.range.span(); });
  for (const bool applies_all : {false, true}) {
    plan(applies_all);
    are_uniform_ = !applies_all;
    Random random(0);
    if (try_to_draw(random, tuning::probe_of_counts)) return;
  }
  refuse_initial(span_);
}

void CountStarts::plan(bool applies_all) {
  groups_.assign(1, Group(first_states_));
  std::iota(groups_[0].begin(), groups_[0].end(), 0);
  for (Split& split : splits_) {
    const auto meets = [&](int state) { return split.meets[state] != 0; };
    split.shares.clear();
    for (const Group& group : groups_) {
      split.shares.push_back(static_cast<double>(std::ranges::count_if(group, meets)) /
                             static_cast<double>(group.size()));
    }
    split.is_applied = applies_all || is_equally_likely(split);
    for (std::size_t i = 0; split.is_applied && i < split.shares.size(); ++i) {
      if (split.shares[i] == 0 || split.shares[i] == 1) continue;
      Group meeting;
      std::ranges::copy_if(groups_[i], std::back_inserter(meeting), meets);
      std::erase_if(groups_[i], meets);
      groups_.push_back(std::move(meeting));
    }
  }
}

// It is if all undecided members have one chance to meet it, and if their number and that of the
// members who are sure to meet it are the same in all starts.
bool CountStarts::is_equally_likely(const Split& split) const {
  std::vector<double> sure(first_states_);
  std::vector<double> undecided(first_states_);
  std::optional<double> chance;
  for (std::size_t i = 0; i < split.shares.size(); ++i) {
    const double share = split.shares[i];
    if (share == 0) continue;
    if (share < 1 && std::exchange(chance, share).value_or(share) != share) return false;
    for (const int state : groups_[i]) (share == 1 ? sure : undecided)[state] = 1;
  }
  return is_fixed(sure) && is_fixed(undecided);
}

bool CountStarts::is_fixed(std::vector<double> states) const {
  return eliminate(states, fixed_) == states.end();
}

// `sizes` has the members of each group. It is false if the bound cannot be met.
bool CountStarts::apply(const Split& split, std::vector<std::int64_t>& sizes,
                        Random& random) const {
  std::int64_t sure = 0;
  std::int64_t undecided = 0;
  double chance = 0;
  for (std::size_t i = 0; i < split.shares.size(); ++i) {
    const double share = split.shares[i];
    if (share > 0) (share == 1 ? sure : undecided) += sizes[i];
    if (share > 0 && share < 1) chance = share;
  }
  const Bounds range{std::max<std::int64_t>(split.range.low - sure, 0),
                     std::min(split.range.high - sure, undecided)};
  if (range.low > range.high) return false;
  std::int64_t meeting = draw_binomial(random, undecided, chance, range);
  for (std::size_t i = 0; i < split.shares.size(); ++i) {
    if (split.shares[i] == 0 || split.shares[i] == 1) continue;
    const std::int64_t some = draw_hypergeometric(random, undecided, sizes[i], meeting);
    undecided -= sizes[i];
    meeting -= some;
    sizes[i] -= some;
    sizes.push_back(some);
  }
  return true;
}

std::optional<std::vector<std::int64_t>> CountStarts::try_to_draw(Random& random,
                                                                  std::int64_t work) const {
  std::vector<std::int64_t> counts(table_.states() + 1);
  ConditionValues rest(rest_, counts);
  const auto is_initial = [&] {
    for (const auto& [meets, range, is_applied, shares] : splits_) {
      const std::int64_t count =
          std::inner_product(meets.begin(), meets.end(), counts.begin(), std::int64_t{0});
      if (count < range.low || count > range.high) return false;
    }
    if (parts_of_rest_ > 0) counts.back() = table_.is_silent(counts) ? 1 : 0;
    rest.note_all_changes();
    for (int part = 0; part < parts_of_rest_; ++part) {
      if (rest.value_of(part) == 0) return false;
    }
    return true;
  };
  for (const std::int64_t cost = first_states_ + std::ssize(splits_); work > 0; work -= cost) {
    Supervision::tick(8 * cost);
    std::vector<std::int64_t> sizes{members_};
    if (!std::ranges::all_of(splits_, [&](const Split& split) {
          return !split.is_applied || apply(split, sizes, random);
        }))
      continue;
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      auto states_left = static_cast<double>(groups_[i].size());
      for (const int state : groups_[i])
        sizes[i] -= counts[state] = draw_binomial(random, sizes[i], 1 / states_left--);
    }
    if (is_initial()) return counts;
  }
  return std::nullopt;
}

std::vector<std::int64_t> CountStarts::draw(Random& random) const {
  std::optional<std::vector<std::int64_t>> counts =
      try_to_draw(random, tuning::rejection_of_counts);
  if (!counts) refuse_initial(span_);
  return *std::move(counts);
}

}  // namespace settle::sampling
