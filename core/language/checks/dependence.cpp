// Finds what each expression depends on, through locals and definitions, and refuses what its
// place does not allow.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "core/language/build.h"
#include "core/language/checks/checks.h"
#include "core/language/checks/summaries.h"
#include "core/language/walk.h"

namespace settle {
namespace {

enum Fact {
  varies,         // depends on the configuration, perhaps through a local
  reads_ghost,    // depends on a ghost, perhaps through a local
  specification,  // uses enabled, terminal, legitimate, or one of the next two
  reads_step,     // next or moved
  temporal,       // a nested always or possibly
  reads_channel,
  reads_past,  // before
  fact_count,
};

struct Facts {
  std::array<const Expr*, fact_count> cause{};  // the first subexpression that makes each true
  const Expr* outermost = nullptr;  // of the varying locals that are used, the lowest in the frame

  void include(const Facts& other) {
    for (int fact = 0; fact < fact_count; ++fact) {
      if (cause[fact] == nullptr) cause[fact] = other.cause[fact];
    }
    if (other.outermost && (!outermost || other.outermost->index < outermost->index)) {
      outermost = other.outermost;
    }
  }
  void add(const Expr& expr, std::initializer_list<Fact> facts) {
    for (const Fact fact : facts) cause[fact] = &expr;
  }
  bool operator==(const Facts& other) const {
    return std::equal(cause.begin(), cause.end(), other.cause.begin(),
                      [](const Expr* a, const Expr* b) { return !a == !b; });
  }
};

// What a local inherits from the expression that gives it its value.
struct Taint {
  bool varying = false;
  bool ghost = false;
  bool is_actor = false;  // it is the `p` of an action, perhaps passed on to a statement

  auto operator<=>(const Taint&) const = default;
};
using Frame = std::vector<Taint>;

Taint taint_of(const Facts& facts) {
  return {facts.cause[varies] != nullptr, facts.cause[reads_ghost] != nullptr};
}

bool is_actor(const Expr& expr, const Frame& frame) {
  return expr.kind == ExprKind::local && frame[expr.index].is_actor;
}

class Dependence {
 public:
  Dependence(const Protocol& protocol, ErrorLog& log) : protocol_(protocol), log_(log) {}

  void run(const LinkTimeExpressions& link_time) {
    do {
      for (const auto& [index, value] : link_time.replaced_defaults) fixed(value, 0, "a parameter");
      declarations();
      for (const Action& action : protocol_.actions) check(action);
      for (const Claim& claim : protocol_.claims) check(claim);
      for (const Measure& measure : protocol_.measures) check(measure);
      for (const AddedExpression& added : protocol_.expressions)
        predicate(added.expr, Frame(added.for_each_process ? 1 : 0), !added.is_condition);
    } while (summaries_.another_pass());
  }

 private:
  void forbid(const Facts& facts, Fact fact, const char* complaint, const char* hint = "") {
    if (const Expr* cause = facts.cause[fact]) log_.report(Error(complaint, cause->span, hint));
  }

  void declarations() {
    for (const Parameter& parameter : protocol_.parameters) {
      if (!fixed(parameter.value, 0, "a parameter")) log_.lose_name(parameter.name);
    }
    for (const Requirement& required : protocol_.requirements) {
      fixed(required.condition, 0, "'require'");
    }
    for (const Definition& definition : protocol_.definitions) {
      fixed(definition.depth_limit, 0, "a depth limit");
      if (!definition.hole) continue;
      for (const Hole::Argument& argument : definition.hole->arguments) check(argument.type, 0);
      check(definition.hole->result, 0);
    }
    for (const Variable& variable : protocol_.variables) {
      fixed(variable.indices, variable.global ? 0 : 1, "the indices of an array");
      check(variable.type, variable.global ? 0 : 1);
    }
    const Facts legitimacy = predicate(protocol_.legitimate, {});
    forbid(legitimacy, reads_past, "'legitimate' cannot use 'before'",
           "the configuration before the fault is itself a legitimate one");
    if (protocol_.faults.precede_the_start()) {
      forbid(legitimacy, temporal, "with these faults, 'legitimate' cannot speak of executions",
             "the executions start from legitimate configurations that a fault has changed");
    }
    forbid(predicate(protocol_.initial, {}), temporal, "'initial' cannot speak of executions",
           "which executions there are depends on 'initial' itself");
  }

  void check(const TypeExpr& type, std::size_t locals) {
    fixed(type.expr, locals, "a type");
    for (const TypeExpr& part : type.parts) check(part, locals);
  }

  void check(const Action& action) {
    Frame frame{Taint{.is_actor = true}};
    for (const Binder& binder : action.binders) {
      fixed(binder.set, frame.size(), "the set of an action's argument",
            "take a fixed set, such as N(p), and put the condition in the guard");
      frame.emplace_back();
    }
    forbid(executed(action.guard, frame), reads_ghost, "a guard cannot read a ghost variable");
    check(action.body, frame, false);
  }

  Frame check(const Scope& scope) {
    Frame frame;
    for (const Binder& binder : scope.forall) {
      fixed(binder.set, frame.size(), "the set of a 'forall' prefix",
            "a leading 'forall' makes one check for each value; put it after 'always' or "
            "'eventually' to make it part of the condition");
      frame.emplace_back();
    }
    predicate(scope.from, frame);
    return frame;
  }

  void check(const Claim& claim) {
    Frame frame = check(claim.scope);
    const bool of_steps = claim.form == Form::every_step;
    predicate(claim.p, frame, of_steps);
    const bool waits = claim.form != Form::unless && claim.form != Form::possibly;
    predicate(claim.q, frame, waits && !claim.within);
    fixed(claim.within, frame.size(), "a bound");
    if (!claim.explanation) return;
    for (const Binder& binder : claim.explanation->binders) {
      frame.push_back(taint_of(predicate(binder.set, frame, of_steps)));
    }
    predicate(claim.explanation->condition, frame, of_steps);
    for (const ExprPtr& hole : claim.explanation->holes) predicate(hole, frame, of_steps);
  }

  void check(const Measure& measure) {
    const Frame frame = check(measure.scope);
    predicate(measure.target, frame, measure.kind == MeasureKind::rounds_to_step);
    predicate(measure.given, frame);
    fixed(measure.horizon, frame.size(), "a bound");
    const bool counts = measure.kind == MeasureKind::counted_moves;
    if (counts) fixed(measure.value->operands[0], frame.size(), "the process after 'by'");
    predicate(measure.value, frame, counts);
  }

  // Reports an expression that depends on the configuration, and then returns false.
  bool fixed(const ExprPtr& expr, std::size_t locals, const char* what, const char* hint = "") {
    if (!expr) return true;
    Frame frame(locals);
    const Facts facts = facts_of(*expr, frame);
    if (facts.cause[varies] == nullptr) return true;
    const Expr& cause = *facts.cause[varies];
    const bool is_a_hole = cause.kind == ExprKind::call && protocol_.definitions[cause.index].hole;
    log_.report(Error(fmt::format("{} cannot depend on {}, as '{}' does", what,
                                  is_a_hole ? "a hole" : "the configuration", text_of(cause.span)),
                      expr->span, hint));
    return false;
  }

  Facts predicate(const ExprPtr& expr, Frame frame, bool of_steps = false) {
    if (!expr) return {};
    const Facts facts = facts_of(*expr, frame);
    if (!of_steps) {
      forbid(facts, reads_step, "'next' and 'moved' belong in an 'every step' claim",
             "they may also stand in what 'eventually' or 'leadsto' waits for, without 'within'");
    }
    return facts;
  }

  Facts executed(const ExprPtr& expr, Frame& frame) {
    if (!expr) return {};
    const Facts facts = facts_of(*expr, frame);
    forbid(facts, specification, "this is for specifications only, but an action uses it");
    forbid(facts, reads_channel, "an action cannot look into a channel",
           "it takes a message with 'receive m on CHANNEL from SENDER' in its guard, and may ask "
           "'full(CHANNEL to RECEIVER)' of its own channels");
    return facts;
  }

  // `under_ghost` says that a ghost decides whether the block runs.
  void check(const Block& block, Frame& frame, bool under_ghost) {
    const std::size_t outer = frame.size();
    for (const Statement& statement : block) {
      const WalkLimit::Visit visit(limit_, statement.span);
      const Facts facts = executed(statement.value, frame);
      const Taint taint = taint_of(facts);
      if (statement.kind == StatementKind::assign) {
        assignment(statement, facts, frame, under_ghost);
      } else if (statement.kind == StatementKind::call) {
        Frame arguments;
        for (const ExprPtr& argument : statement.arguments) {
          arguments.push_back(taint_of(executed(argument, frame)));
          arguments.back().is_actor = is_actor(*argument, frame);
        }
        const Procedure& procedure = protocol_.procedures[statement.index];
        summaries_.get({&procedure, arguments, under_ghost}, [&] {
          check(procedure.body, arguments, under_ghost);
          return Facts();
        });
      } else {
        const bool is_loop = statement.kind == StatementKind::loop;
        if (is_loop || statement.kind == StatementKind::let) frame.push_back(taint);
        check(statement.body, frame, under_ghost || taint.ghost);
        check(statement.otherwise, frame, under_ghost || taint.ghost);
        if (is_loop) frame.pop_back();
      }
    }
    frame.resize(outer);
  }

  void assignment(const Statement& statement, Facts facts, Frame& frame, bool under_ghost) {
    for (const ExprPtr& part : statement.target->operands) facts.include(executed(part, frame));
    if (statement.transfer == Transfer::send && !is_actor(*statement.target->operands[0], frame)) {
      log_.report(Error("a process sends only on its own channels, and here 'p' may be another one",
                        statement.span,
                        "the sender is 'p', so give the statement the action's own 'p'"));
    }
    const Variable& variable = protocol_.variables[statement.target->index];
    if (variable.ghost || (!under_ghost && facts.cause[reads_ghost] == nullptr)) return;
    log_.report(
        Error(fmt::format("a ghost variable affects this assignment to '{}'", variable.name),
              statement.span, "ghosts may affect only other ghosts and specifications"));
  }

  Facts facts_of(const Expr& expr, Frame& frame) {
    const WalkLimit::Visit visit(limit_, expr.span);
    Facts facts;
    Frame arguments;
    const Expr& holder = expr.kind == ExprKind::deliverable ? *expr.operands[0] : expr;
    for (const ExprPtr& operand : holder.operands) {
      const bool is_body = is_quantifier(expr.kind) && !arguments.empty();
      if (is_body) frame.push_back(arguments.front());
      const Facts part = facts_of(*operand, frame);
      if (is_body) frame.pop_back();
      arguments.push_back(taint_of(part));
      if (expr.kind == ExprKind::call) arguments.back().is_actor = is_actor(*operand, frame);
      facts.include(part);
    }
    switch (expr.kind) {
      case ExprKind::local:
        if (frame[expr.index].ghost) facts.add(expr, {reads_ghost});
        if (frame[expr.index].varying) {
          facts.add(expr, {varies});
          facts.outermost = &expr;
        }
        break;
      case ExprKind::call:
        if (protocol_.definitions[expr.index].hole ||
            (protocol_.definitions[expr.index].tests_if_full && arguments.front().is_actor)) {
          facts.add(expr, {varies});
        } else {
          facts.include(summary(*protocol_.definitions[expr.index].body, std::move(arguments)));
        }
        break;
      case ExprKind::field:
      case ExprKind::global:
        if (!protocol_.variables[expr.index].from_graph) facts.add(expr, {varies});
        if (protocol_.variables[expr.index].ghost) facts.add(expr, {reads_ghost});
        if (protocol_.variables[expr.index].is_on_links()) facts.add(expr, {reads_channel});
        break;
      case ExprKind::deliverable:
        facts.add(expr, {varies});
        break;
      default:
        if (expr.kind >= ExprKind::enabled) observe(expr, facts, frame.size());
    }
    return facts;
  }

  Facts summary(const Expr& body, Frame arguments) {
    return summaries_.get({&body, arguments, false}, [&] {
      Facts facts = facts_of(body, arguments);
      facts.outermost = nullptr;  // its frame is not the caller's
      return facts;
    });
  }

  // Handles a construct that only specifications may use. `facts` has those of its operands.
  void observe(const Expr& expr, Facts& facts, std::size_t locals) {
    const Expr* outer = facts.outermost;
    if (outer != nullptr && outer->index >= static_cast<int>(locals)) outer = nullptr;
    const auto expect_effect = [&](const char* word) {
      if (outer != expr.operands[0].get()) return;
      log_.report(Error(fmt::format("'{}' has no effect on '{}', which already has its value", word,
                                    text_of(outer->span)),
                        expr.span,
                        fmt::format("apply it to the variable itself, as in {}(q.x)", word)));
    };
    if (expr.kind == ExprKind::legitimate) {
      facts.include(summary(*protocol_.legitimate, {}));
    } else if (expr.kind == ExprKind::next) {
      forbid(facts, reads_step, "'next' cannot hold another 'next' or a 'moved'");
      expect_effect("next");
    } else if (expr.kind == ExprKind::before) {
      for (const Fact fact : {reads_step, temporal, reads_past})
        forbid(facts, fact, "'before' speaks of one configuration, so this cannot stand in it");
      expect_effect("before");
      facts.add(expr, {reads_past});
    } else if (expr.kind == ExprKind::always || expr.kind == ExprKind::possibly) {
      forbid(facts, reads_step, "a nested 'always' or 'possibly' cannot hold 'next' or 'moved'");
      if (outer != nullptr) {
        log_.report(
            Error(fmt::format("a nested 'always' or 'possibly' cannot use '{}', which depends "
                              "on the configuration",
                              text_of(outer->span)),
                  outer->span,
                  "let it range over a fixed set, as in "
                  "'exists X in subsets(V): X == S and (always S == X)'"));
      }
      facts.add(expr, {temporal});
    }
    if (expr.kind == ExprKind::next || expr.kind == ExprKind::moved) facts.add(expr, {reads_step});
    facts.add(expr, {varies, specification});
  }

  const Protocol& protocol_;
  ErrorLog& log_;
  Summaries<std::tuple<const void*, Frame, bool>, Facts> summaries_;
  WalkLimit limit_;
};

}  // namespace

void check_dependence(const Protocol& protocol, const LinkTimeExpressions& link_time,
                      ErrorLog& log) {
  Dependence(protocol, log).run(link_time);
}

}  // namespace settle
