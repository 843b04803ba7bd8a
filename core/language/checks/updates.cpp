// Finds the assignments that compute a global from its old value, as `g := g + 1` does. Two movers
// that run such assignments in one step would both see the old value, so one update would be lost.
//
// A guard that reads the global does not count, and nor does an `if` around the only value that the
// action can give it. Both leave a write of one constant, which any number of movers may share.
// They do count if they select the value among several, as those of an argument or of a loop.
#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/walk.h"

namespace settle {
namespace {

using Globals = std::set<int>;  // those from whose old values something was computed
constexpr int selected = -1;    // stands among them for a value that is one of several

Globals either_of(Globals a, const Globals& b) {
  a.insert(b.begin(), b.end());
  return a;
}

class UpdateFinder {
 public:
  UpdateFinder(const Protocol& protocol, const Action& action)
      : protocol_(protocol), action_(action) {
    any_statement(protocol, action.body, [&](const Statement& statement) {
      if (statement.kind == StatementKind::assign && statement.target->kind == ExprKind::global)
        values_[text_of(statement.target->span)].insert(text_of(statement.value->span));
      return false;
    });
  }

  std::set<const Expr*> run() && {
    if (values_.empty()) return {};
    Frame frame(1 + action_.binders.size(), {selected});
    frame[0].clear();
    guard_ = sources_of(*action_.guard, {});
    follow(action_.body, frame, {});
    return std::move(updates_);
  }

 private:
  using Frame = std::vector<Globals>;

  Globals of_locals(const Expr& expr, const Frame& frame) const {
    if (expr.kind == ExprKind::local)
      return expr.index < std::ssize(frame) ? frame[expr.index] : Globals();
    Globals found;
    for (const ExprPtr& operand : expr.operands) found.merge(of_locals(*operand, frame));
    return found;
  }

  Globals sources_of(const Expr& expr, const Frame& frame) {
    Globals found = of_locals(expr, frame);
    any_expression(protocol_, expr, [&](const Expr& part) {
      if (part.kind == ExprKind::global) found.insert(part.index);
      if (part.kind == ExprKind::global || part.kind == ExprKind::field)
        found.merge(Globals(assigned_[part.index]));
      return false;
    });
    return found;
  }

  // `control` holds the globals that decide whether the block runs.
  void follow(const Block& block, Frame frame, const Globals& control) {
    for (const Statement& statement : block) {
      const Globals sources = statement.value ? sources_of(*statement.value, frame) : Globals();
      if (statement.kind == StatementKind::assign) {
        assign(*statement.target, sources, control, frame);
      } else if (statement.kind == StatementKind::let) {
        frame.push_back(statement.pick == Pick::value ? sources : either_of(sources, {selected}));
      } else if (statement.kind == StatementKind::call) {
        Frame arguments;
        for (const ExprPtr& argument : statement.arguments)
          arguments.push_back(either_of(sources_of(*argument, frame), control));
        follow(protocol_.procedures[statement.index].body, arguments, control);
      } else if (statement.kind == StatementKind::loop) {
        Frame inner = frame;
        inner.push_back(either_of(sources, {selected}));
        for (std::size_t known = ~growth_; std::exchange(known, growth_) != growth_;)
          follow(statement.body, inner, either_of(control, sources));
      } else {
        follow(statement.body, frame, either_of(control, sources));
        follow(statement.otherwise, frame, either_of(control, sources));
      }
    }
  }

  void assign(const Expr& target, const Globals& sources, const Globals& control,
              const Frame& frame) {
    const bool is_global = target.kind == ExprKind::global;
    const bool has_one_value = is_global && values_.at(text_of(target.span)).size() == 1;
    Globals all = sources;
    if (sources.contains(selected)) all = either_of(all, guard_);
    if (sources.contains(selected) || !has_one_value) all = either_of(all, control);
    for (const ExprPtr& index : target.operands) {
      Globals place = sources_of(*index, frame);
      place.erase(selected);
      all.merge(place);
    }
    for (const int global : all) growth_ += assigned_[target.index].insert(global).second ? 1 : 0;
    if (is_global && all.contains(target.index) && !protocol_.variables[target.index].merges)
      updates_.insert(&target);
  }

  const Protocol& protocol_;
  const Action& action_;
  std::map<std::string_view, std::set<std::string_view>> values_;  // that each global is given
  Globals guard_;
  std::map<int, Globals> assigned_;  // by variable, so far in the action
  std::size_t growth_ = 0;           // of that
  std::set<const Expr*> updates_;
};

}  // namespace

void find_updates_of_globals(Protocol& protocol) {
  if (std::ranges::none_of(protocol.variables, &Variable::global)) return;
  for (Action& action : protocol.actions) action.updates = UpdateFinder(protocol, action).run();
}

}  // namespace settle
