// The reads and writes of a loop's body are listed, also through definitions and named statements.
// The iterations commute if none reads a cell that another one writes, and all that write one cell
// write the same constant. These are Bernstein's conditions, with cells told apart only by the
// locals that name their owner and their array index.
#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "core/language/checks/checks.h"
#include "core/language/checks/summaries.h"
#include "core/language/walk.h"

namespace settle {
namespace {

// What an expression is known to equal: a local around the loop, by its position, or one of these.
using KnownValue = int;
constexpr KnownValue loop_element = -1;
constexpr KnownValue not_known = -2;
using KnownFrame = std::vector<KnownValue>;

KnownValue known_value(const Expr& expr, const KnownFrame& frame) {
  return expr.kind == ExprKind::local ? frame[expr.index] : not_known;
}

struct CellAccess {
  KnownValue owner = not_known;
  KnownValue key = not_known;
  const Statement* assignment = nullptr;  // null for a read
};

bool assign_one_literal(const Statement& one, const Statement& other) {
  const Expr& a = *one.value;
  const Expr& b = *other.value;
  using enum ExprKind;
  return is_among(a.kind, {integer, boolean, enum_constant, none}) && a.kind == b.kind &&
         a.number == b.number;
}

// The process whose neighbours include all of the set.
KnownValue centre_of(const Expr& set, const KnownFrame& frame) {
  if (set.kind == ExprKind::filter || set.kind == ExprKind::subtract)
    return centre_of(*set.operands[0], frame);
  const auto function = static_cast<GraphFunction>(set.index);
  const bool is_neighborhood =
      set.kind == ExprKind::graph &&
      (function == GraphFunction::neighbors || function == GraphFunction::children);
  return is_neighborhood ? known_value(*set.operands[0], frame) : not_known;
}

// For the accesses to one variable. The loop goes through neighbours of `centre`, if that is known.
bool accesses_commute(const std::vector<CellAccess>& accesses, KnownValue centre) {
  const auto write = std::ranges::find_if(accesses, &CellAccess::assignment);
  if (write == accesses.end()) return true;
  const bool has_one_owner =
      write->owner >= 0 && std::ranges::all_of(accesses, [&](const CellAccess& access) {
        return access.assignment == nullptr || access.owner == write->owner;
      });
  const auto reads_at_the_element = [&](const CellAccess& access) {
    return has_one_owner && access.assignment == nullptr && access.owner == loop_element;
  };
  const auto reads_unwritten_cell = [&](const CellAccess& access) {
    return reads_at_the_element(access) && centre == write->owner;
  };
  // Beside writes of p.x[q], a read of q.x[p] meets one only where q is p, in the same iteration.
  const auto stays_in_its_iteration = [&](const CellAccess& access) {
    return access.key == loop_element || reads_unwritten_cell(access) ||
           (reads_at_the_element(access) && access.key == write->owner);
  };
  const auto agrees_on_a_constant = [&](const CellAccess& access) {
    return access.assignment == nullptr
               ? reads_unwritten_cell(access)
               : assign_one_literal(*access.assignment, *write->assignment);
  };
  return std::ranges::all_of(accesses, stays_in_its_iteration) ||
         std::ranges::all_of(accesses, agrees_on_a_constant);
}

class CellAccesses {
 public:
  explicit CellAccesses(const Protocol& protocol) : protocol_(protocol) {}

  const std::map<int, std::vector<CellAccess>>& by_variable() const { return by_variable_; }

  void add(const Block& block, KnownFrame frame) {
    for (const Statement& statement : block) {
      const WalkLimit::Visit visit(limit_, statement.span);
      if (statement.value) add(*statement.value, frame);
      if (statement.kind == StatementKind::assign) {
        add(*statement.target, frame, &statement);
      } else if (statement.kind == StatementKind::let) {
        frame.push_back(statement.pick == Pick::value ? known_value(*statement.value, frame)
                                                      : not_known);
      } else if (statement.kind == StatementKind::call) {
        for (const ExprPtr& argument : statement.arguments) add(*argument, frame);
        add_call(protocol_.procedures[statement.index].body, statement.arguments, frame);
      } else {
        KnownFrame inner = frame;
        if (statement.kind == StatementKind::loop) inner.push_back(not_known);
        add(statement.body, inner);
        add(statement.otherwise, inner);
      }
    }
  }

 private:
  void add(const Expr& expr, KnownFrame& frame, const Statement* assignment = nullptr) {
    const WalkLimit::Visit visit(limit_, expr.span);
    for (const ExprPtr& operand : expr.operands) {
      const bool is_body = is_quantifier(expr.kind) && &operand != expr.operands.data();
      if (is_body) frame.push_back(not_known);
      add(*operand, frame);
      if (is_body) frame.pop_back();
    }
    if (expr.kind == ExprKind::call) {
      add_call(*protocol_.definitions[expr.index].body, expr.operands, frame);
    } else if (expr.kind == ExprKind::field || expr.kind == ExprKind::global) {
      CellAccess access{.assignment = assignment};
      if (expr.kind == ExprKind::field) access.owner = known_value(*expr.operands[0], frame);
      if (protocol_.variables[expr.index].indices)
        access.key = known_value(*expr.operands.back(), frame);
      by_variable_[expr.index].push_back(access);
    }
  }

  // The accesses of a body are listed once for each frame that it gets.
  void add_call(const auto& body, const std::vector<ExprPtr>& arguments, const KnownFrame& frame) {
    KnownFrame inner;
    for (const ExprPtr& argument : arguments) inner.push_back(known_value(*argument, frame));
    if (calls_.emplace(&body, inner).second) add(body, inner);
  }

  const Protocol& protocol_;
  std::map<int, std::vector<CellAccess>> by_variable_;
  std::set<std::pair<const void*, KnownFrame>> calls_;
  WalkLimit limit_;
};

}  // namespace

bool has_independent_iterations(const Protocol& protocol, const Statement& loop,
                                std::size_t locals) {
  KnownFrame frame(locals);
  std::iota(frame.begin(), frame.end(), 0);
  const KnownValue centre = centre_of(*loop.value, frame);
  frame.push_back(loop_element);
  CellAccesses accesses(protocol);
  try {
    accesses.add(loop.body, frame);
  } catch (const Error&) {
    return false;  // the body is too large to tell
  }
  return std::ranges::all_of(accesses.by_variable(), [&](const auto& variable) {
    // A full channel that blocks ends the loop, and so hides the errors of the later iterations.
    return protocol.variables[variable.first].overflow != Overflow::blocks &&
           accesses_commute(variable.second, centre);
  });
}

}  // namespace settle
