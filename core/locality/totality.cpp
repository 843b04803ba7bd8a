#include "core/locality/totality.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "core/language/rounding.h"
#include "core/locality/footprint.h"
#include "core/topology/network.h"

namespace settle {
namespace {

class Totality {
 public:
  struct MayFail {};
  using Frame = std::vector<ValueLimits>;

  Totality(const Protocol& protocol, bool in_action) : protocol_(protocol), in_action_(in_action) {}

  ValueLimits of(const Expr& expr, Frame& frame) {
    demand(++visits_ < max_visits && ++depth_ < max_depth);
    const ValueLimits limits = derive(expr, frame);
    --depth_;
    return limits;
  }

 private:
  static constexpr int max_visits = 100'000, max_depth = 500;
  static constexpr int size_bits = std::bit_width(unsigned{Network::max_size});
  static constexpr int count_bits = 21;  // no longer set is ever listed
  static constexpr int word_bits = 63;

  static void demand(bool met) {
    if (!met) throw MayFail();
  }
  static ValueLimits joined_limits(const ValueLimits& a, const ValueLimits& b) {
    return {a.may_be_none || b.may_be_none, std::max(a.bits, b.bits),
            std::max(a.distance, b.distance)};
  }
  static ValueLimits with_bits(ValueLimits limits, int bits) {
    demand(bits < word_bits);
    limits.bits = bits;
    return limits;
  }
  static bool is_positive(const Expr& expr) {
    return (expr.kind == ExprKind::integer && expr.number > 0) ||
           is_graph_function(expr, GraphFunction::size);
  }

  ValueLimits not_none(const Expr& expr, Frame& frame) {
    const ValueLimits limits = of(expr, frame);
    demand(!limits.may_be_none);
    return limits;
  }
  ValueLimits of_operands(const Expr& expr, Frame& frame, bool none_is_allowed = false) {
    ValueLimits all;
    for (const ExprPtr& operand : expr.operands) all = joined_limits(all, of(*operand, frame));
    demand(none_is_allowed || !all.may_be_none);
    return all;
  }
  ValueLimits in_frame(const Expr& expr, Frame frame) { return of(expr, frame); }

  ValueLimits derive(const Expr& expr, Frame& frame) {
    using enum ExprKind;
    switch (expr.kind) {
      case integer:
        return {.bits = expr.number < 0 ? word_bits + 1
                                        : static_cast<int>(std::bit_width(
                                              static_cast<std::uint64_t>(expr.number)))};
      case boolean:
      case enum_constant:
      case enum_set:
      case terminal:
        return {};
      case none:
        return {.may_be_none = true};
      case local:
        return frame[expr.index];
      case parameter:
        return in_frame(*protocol_.parameters[expr.index].value, {});
      case legitimate:
        return in_frame(*protocol_.legitimate, {});
      case call: {
        const Definition& definition = protocol_.definitions[expr.index];
        demand(!definition.depth_limit);
        Frame arguments;
        for (const ExprPtr& argument : expr.operands) arguments.push_back(of(*argument, frame));
        return of(*definition.body, arguments);
      }
      case field:
      case global: {
        const Variable& variable = protocol_.variables[expr.index];
        const ValueLimits owner = of_operands(expr, frame);
        if (variable.global) {
          demand(!variable.indices ||
                 is_graph_function(*variable.indices, GraphFunction::processes));
        } else {
          demand(!variable.indices && (!in_action_ || owner.distance <= 1));
        }
        return of_type(variable.type, variable.global ? Frame() : Frame{owner});
      }
      case equal:
      case not_equal:
        of_operands(expr, frame, true);
        return {};
      case member:
        of(*expr.operands[0], frame);
        not_none(*expr.operands[1], frame);
        return {};
      case logical_not:
      case logical_and:
      case logical_or:
      case implies:
      case less:
      case less_equal:
      case greater:
      case greater_equal:
      case enabled:
        of_operands(expr, frame);
        return {};
      case conditional:
        not_none(*expr.operands[0], frame);
        return joined_limits(of(*expr.operands[1], frame), of(*expr.operands[2], frame));
      case set:
        return of_operands(expr, frame, true);
      case smaller:
      case larger:
        return of_operands(expr, frame);
      case range: {
        const ValueLimits ends = of_operands(expr, frame);
        demand(ends.bits <= size_bits + 2);
        return ends;
      }
      case negate:
      case absolute:
      case add:
      case subtract: {
        const ValueLimits operands = of_operands(expr, frame);
        return with_bits(operands, operands.bits + 1);
      }
      case multiply: {
        const ValueLimits a = not_none(*expr.operands[0], frame);
        const ValueLimits b = not_none(*expr.operands[1], frame);
        return with_bits(joined_limits(a, b), a.bits + b.bits);
      }
      case divide:
      case modulo: {
        demand(is_positive(*expr.operands[1]));
        const ValueLimits both = of_operands(expr, frame);
        return expr.kind == divide ? both : of(*expr.operands[1], frame);
      }
      case round_down:
      case round_up:
        return of(*in_integers(protocol_, expr), frame);
      case least:
      case greatest:
        demand(expr.operands.size() > 1);
        return joined_limits(not_none(*expr.operands[0], frame), of(*expr.operands[1], frame));
      case size:
        of_operands(expr, frame);
        return {.bits = count_bits};
      case forall:
      case exists:
      case count:
      case sum:
      case filter:
      case image:
        return of_quantifier(expr, frame);
      case graph:
        return of_graph_function(expr, frame);
      default:
        throw MayFail();
    }
  }

  ValueLimits of_quantifier(const Expr& expr, Frame& frame) {
    const ValueLimits elements = not_none(*expr.operands[0], frame);
    demand(elements.bits <= size_bits + 2);
    frame.push_back(elements);
    const ValueLimits body = not_none(*expr.operands[1], frame);
    frame.pop_back();
    if (expr.kind == ExprKind::filter) return elements;
    return expr.kind == ExprKind::image ? body : with_bits({}, body.bits + count_bits);
  }

  ValueLimits of_graph_function(const Expr& expr, Frame& frame) {
    using enum GraphFunction;
    const ValueLimits arguments = of_operands(expr, frame);
    switch (static_cast<GraphFunction>(expr.index)) {
      case size:
      case index:
      case degree:
      case max_degree:
      case diameter:
      case distance:
      case height:
        return {.bits = size_bits};
      case links:
        return {.bits = 2 * size_bits};
      case id:
        return {.bits = word_bits + 1};
      case process_at: {
        const Expr& position = *expr.operands[0];
        // A network has at least two processes.
        demand(position.kind == ExprKind::modulo
                   ? is_graph_function(*position.operands[1], size)
                   : position.kind == ExprKind::integer && position.number / 2 == 0 &&
                         position.number >= 0);
        return {.distance = ValueLimits::anywhere};
      }
      case processes:
      case root:
        return {.distance = ValueLimits::anywhere};
      case neighbors:
      case children:
        return {.distance = arguments.distance + 1};
      case parent:
        return {.may_be_none = true, .distance = arguments.distance + 1};
      case pred:
      case succ:
        demand(has_topology(protocol_, Topology::ring) || has_topology(protocol_, Topology::path));
        return {has_topology(protocol_, Topology::path), 0, arguments.distance + 1};
      default:
        throw MayFail();
    }
  }

  ValueLimits of_type(const TypeExpr& type, const Frame& frame) {
    demand(type.kind != TypeExpr::Kind::tuple && type.kind != TypeExpr::Kind::list_of);
    if (type.kind == TypeExpr::Kind::values) return in_frame(*type.expr, frame);
    ValueLimits limits = of_type(type.parts.front(), frame);
    limits.may_be_none |= type.kind == TypeExpr::Kind::optional;
    return limits;
  }

  const Protocol& protocol_;
  bool in_action_;
  int visits_ = 0, depth_ = 0;
};

}  // namespace

std::optional<ValueLimits> limits_if_total(const Protocol& protocol, const Expr& expr,
                                           std::size_t frame_size, int distance, bool in_action) {
  Totality::Frame frame(frame_size, {.distance = distance});
  try {
    return Totality(protocol, in_action).of(expr, frame);
  } catch (const Totality::MayFail&) {
    return std::nullopt;
  }
}

}  // namespace settle
