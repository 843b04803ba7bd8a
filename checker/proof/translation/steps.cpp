#include "checker/proof/translation/steps.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "checker/proof/translation/translator.h"
#include "core/language/walk.h"
#include "core/locality/process_moves.h"

namespace settle::logic {
namespace {

// Each read looks at each earlier write, so the formulas grow with the square of this.
constexpr int most_statements = 300;

bool belongs_to_application(const Action& action) { return action.role != Role::program; }

// The body of a loop has only plain assignments and branches. It writes only the entries of arrays
// at the loop's variable, which is that local, and reads no other entry of those arrays.
bool has_independent_iterations(const Protocol& protocol, const Block& body, int local) {
  const auto is_own_entry = [&](const Expr& expr) {
    return expr.kind == ExprKind::field && expr.operands.size() == 2 &&
           expr.operands[1]->kind == ExprKind::local && expr.operands[1]->index == local;
  };
  std::set<int> written;
  if (any_statement(protocol, body, [&](const Statement& statement) {
        if (statement.kind == StatementKind::assign) written.insert(statement.target->index);
        return statement.pick != Pick::value ||
               !(statement.kind == StatementKind::branch || statement.kind == StatementKind::let ||
                 (statement.kind == StatementKind::assign && is_own_entry(*statement.target)));
      }))
    return false;
  const std::function<bool(const Expr&)> reads_another = [&](const Expr& expr) {
    if (expr.kind == ExprKind::field && written.contains(expr.index) && !is_own_entry(expr))
      return true;
    if (expr.kind == ExprKind::call && std::ranges::any_of(written, [&](int array) {
          return mentions_variable(protocol, *protocol.definitions[expr.index].body, array);
        }))
      return true;
    return std::ranges::any_of(expr.operands,
                               [&](const ExprPtr& operand) { return reads_another(*operand); });
  };
  return !any_statement(protocol, body, [&](const Statement& statement) {
    return reads_another(*statement.value) ||
           (statement.target && reads_another(*statement.target));
  });
}

// Runs the statements of an action along all their branches. Each `any` and each coin is a function
// of the process, and is named by the step and by its place in the run.
class SymbolicRun {
 public:
  SymbolicRun(Theory& theory, Translator::Setting setting, std::string name, int action)
      : is_allowed(theory.formulas.boolean(true)),
        theory_(theory),
        setting_(setting),
        name_(fmt::format("{}@{}", action, name)),
        frame_{scalar(setting.actor)} {
    setting_.writes = &writes;
    run(theory.protocol.actions[action].body, theory.formulas.boolean(true));
  }
  SymbolicRun(const SymbolicRun&) = delete;
  SymbolicRun& operator=(const SymbolicRun&) = delete;

  Symbolic final_value(const Location& location) {
    return Translator(theory_, setting_, {}).read(location);
  }

  std::vector<Write> writes;
  Formula is_allowed;  // each choice is among its options

 private:
  Translator translator(Formula path) {
    Translator::Setting setting = setting_;
    if (setting.hazards != nullptr) setting.path = setting.path && is_allowed && path;
    return {theory_, setting, frame_};
  }

  void run(const Block& block, Formula path) {
    if (path.is(false)) return;
    const std::size_t locals = frame_.size();
    for (const Statement& statement : block) {
      site_.push_back(&statement - block.data());
      at_place(statement.span, [&] { run(statement, path); });
      site_.pop_back();
    }
    frame_.resize(locals);
  }

  void run(const Statement& statement, Formula path) {
    if (++statements_ > most_statements) throw Untranslatable{"so long an action"};
    switch (statement.kind) {
      case StatementKind::let:
        return frame_.push_back(pick(statement, path));
      case StatementKind::assign:
        return assign(statement, path);
      case StatementKind::branch:
        return branch(statement, path, translator(path).truth(*statement.value));
      case StatementKind::chance:
        translator(path).probability(*statement.value);
        has_tossed_ = true;
        return branch(statement, path, choose(scalar(path)).term);
      case StatementKind::loop:
        return loop(statement, path);
      case StatementKind::call: {
        std::vector<Symbolic> frame;
        for (const ExprPtr& argument : statement.arguments)
          frame.push_back(translator(path).value(*argument));
        frame_.swap(frame);
        run(theory_.protocol.procedures[statement.index].body, path);
        return frame_.swap(frame);
      }
      case StatementKind::blocked:
        throw Untranslatable{"a channel"};
    }
  }

  void branch(const Statement& statement, Formula path, Formula condition) {
    run_part(0, statement.body, path && condition);
    run_part(1, statement.otherwise, path && !condition);
  }

  void run_part(std::int64_t number, const Block& block, Formula path) {
    site_.push_back(number);
    run(block, path);
    site_.pop_back();
  }

  void loop(const Statement& statement, Formula path) {
    const Symbolic set = without_repeats(translator(path).set(*statement.value));
    if (set.generators.size() == 1 && set.generators.front().variable.is_set())
      return loop_at_once(statement, path, renamed(set.generators.front()));
    std::map<std::int64_t, Generator> ascending;
    for (const Generator& part : set.generators) {
      const Symbolic& element = part.element;
      if (!element.term.is_set() || !element.term.literal() || !element.is_none.is(false) ||
          !ascending.emplace(*element.term.literal(), part).second)
        throw Untranslatable{"a loop over more than a few constants"};
    }
    for (const auto& [number, part] : ascending) {
      frame_.push_back(part.element);
      run_part(number, statement.body, path && part.condition);
      frame_.pop_back();
    }
  }

  void loop_at_once(const Statement& statement, Formula path, const Generator& part) {
    if (each_.is_set() || !has_independent_iterations(theory_.protocol, statement.body,
                                                      static_cast<int>(frame_.size())))
      throw Untranslatable{"a loop whose iterations may depend on each other"};
    const std::size_t hazards = setting_.hazards != nullptr ? setting_.hazards->size() : 0;
    each_ = part.variable;
    frame_.push_back(part.element);
    run(statement.body, path && part.condition);
    frame_.pop_back();
    for (std::size_t i = hazards; setting_.hazards != nullptr && i < setting_.hazards->size(); ++i)
      (*setting_.hazards)[i].condition =
          theory_.formulas.exists(each_, (*setting_.hazards)[i].condition);
    each_ = {};
  }

  Symbolic choose(const Symbolic& shape) {
    return unknown_value(shape, fmt::format("choice {} of action {}", fmt::join(site_, "."), name_),
                         {setting_.actor});
  }

  Symbolic pick(const Statement& statement, Formula path) {
    if (statement.pick == Pick::value) return translator(path).value(*statement.value);
    if (statement.pick == Pick::any && has_tossed_) throw Untranslatable{"an `any` after a coin"};
    has_tossed_ |= statement.pick == Pick::random;
    const Symbolic options = translator(path).set(*statement.value);
    translator(path).hazard(is_empty(options), "the set is empty", statement.value->span);
    Symbolic chosen = choose(shape_of_elements(options));
    is_allowed = is_allowed && implies(path, contains(options, chosen));
    return chosen;
  }

  void assign(const Statement& statement, Formula path) {
    const Symbolic value = pick(statement, path);
    Translator here = translator(path);
    const Location target = here.location(*statement.target);
    if (target.owner.is_set())
      here.hazard(!equals(target.owner, setting_.actor), "an action writes to another process",
                  statement.target->span);
    if (setting_.hazards != nullptr)
      here.hazard(!theory_.fits(target, value), "the value is outside the type", statement.span);
    if (each_.is_set() && target.owner != setting_.actor)
      throw Untranslatable{"a loop that writes to more than the process's own arrays"};
    writes.push_back({path, target, value, &statement, each_});
  }

  Theory& theory_;
  Translator::Setting setting_;
  std::string name_;
  std::vector<Symbolic> frame_;
  std::vector<std::int64_t> site_;  // the statements, branches and iterations that lead here
  Formula each_;                    // the variable of a loop that is run for all its values at once
  int statements_ = 0;
  bool has_tossed_ = false;
};

// Whether no action of the same actor with a smaller priority number has a true guard.
Formula has_its_turn(Theory& theory, const SymbolicConfiguration& now, Formula p,
                     const Action& action) {
  Formula is_first = theory.formulas.boolean(true);
  for (const Action& other : theory.protocol.actions) {
    if (belongs_to_application(other) == belongs_to_application(action) &&
        other.priority != no_priority && other.priority < action.priority)
      is_first = is_first && !Translator(theory, {.now = &now}, {scalar(p)}).truth(*other.guard);
  }
  return is_first;
}

Formula is_allowed_by_daemon(Theory& theory, const SymbolicStep& step, Formula p,
                             bool of_application) {
  const Formula moves = 0 <= action_taken(theory, step, p, of_application);
  switch (theory.coverage.daemon.kind) {
    case DaemonKind::central:
      return implies(moves, equals(p, mover_of(theory, step)) &&
                                !(0 <= action_taken(theory, step, p, !of_application)));
    case DaemonKind::locally_central:
      if (of_application) break;
      return implies(moves, for_all(theory.network.neighbors(p), [&](const Symbolic& q) {
                       return !has_moved(theory, step, q.term, any_program_action);
                     }));
    case DaemonKind::synchronous:
      if (of_application) break;
      return implies(is_enabled(theory, step.before, p, any_program_action), moves);
    case DaemonKind::distributed:
      break;
  }
  return theory.formulas.boolean(true);
}

Formula axiom_of_actor(Theory& theory, const SymbolicStep& step, Formula p, bool of_application) {
  const Formula taken = action_taken(theory, step, p, of_application);
  Formula is_an_action = equals(taken, -1);
  Formula known = is_allowed_by_daemon(theory, step, p, of_application);
  for (int action = 0; action < std::ssize(theory.protocol.actions); ++action) {
    if (belongs_to_application(theory.protocol.actions[action]) != of_application) continue;
    SymbolicRun run(theory, {.now = &step.before, .actor = p}, step.name, action);
    Formula effect = is_enabled(theory, step.before, p, action) && run.is_allowed;
    for (const Write& write : run.writes) {
      // The run's writes have the variable too, so it is renamed before they are read.
      Location target = write.location;
      if (write.each.is_set()) target.key.term = theory.formulas.variable(write.each->sort);
      const Formula is_done =
          implies(write.at(target).condition,
                  equals(theory.read(&step.after, target), run.final_value(target)));
      effect = effect &&
               (write.each.is_set() ? theory.formulas.forall(target.key.term, is_done) : is_done);
    }
    is_an_action = is_an_action || equals(taken, action);
    known = known && implies(equals(taken, action), effect);
  }
  return is_an_action && known;
}

void add_races(Theory& theory, SymbolicRun& a, SymbolicRun& b, Formula together,
               const Action& first, const Action& second, const SymbolicConfiguration& now,
               std::vector<Hazard>& hazards) {
  for (const Write& x : a.writes) {
    for (const Write& y : b.writes) {
      if (x.location.variable != y.location.variable) continue;
      if (x.each.is_set() || y.each.is_set())
        at_place(y.statement->span,
                 [] { throw Untranslatable{"a loop over an array that two actors write"}; });
      const Formula both = together && x.condition && y.condition &&
                           is_same(x.location, y.location, theory.formulas);
      if (both.is(false)) continue;
      hazards.push_back({both && !equals(a.final_value(x.location), b.final_value(y.location)),
                         "two actors write different values in one step", y.statement->span});
      if (first.updates.contains(x.statement->target.get()) &&
          second.updates.contains(y.statement->target.get())) {
        const Symbolic old = theory.read(&now, x.location);
        hazards.push_back({both && !equals(x.value, old) && !equals(y.value, old),
                           "two actors update a global in one step", y.statement->span});
      }
    }
  }
}

}  // namespace

Formula is_enabled(Theory& theory, const SymbolicConfiguration& now, Formula p, int action) {
  const auto guard_of = [&](const Action& own) {
    return Translator(theory, {.now = &now}, {scalar(p)}).truth(*own.guard);
  };
  if (action != any_program_action) {
    const Action& own = theory.protocol.actions[action];
    return has_its_turn(theory, now, p, own) && guard_of(own);
  }
  Formula some = theory.formulas.boolean(false);
  for (const Action& own : theory.protocol.actions) {
    if (!belongs_to_application(own)) some = some || guard_of(own);
  }
  return some;
}

Formula action_taken(Theory& theory, const SymbolicStep& step, Formula p, bool of_application) {
  if (of_application && !(step.with_environment && has_applications(theory.protocol)))
    return theory.formulas.integer(-1);
  const std::string name =
      (of_application ? "application's action@" : "program's action@") + step.name;
  return theory.formulas.apply(name, Sort::integer, {p}, [&](Function& function) {
    function.axioms.push_back({[&theory, &step, of_application](const Terms& x) {
      return axiom_of_actor(theory, step, x[0], of_application);
    }});
  });
}

Formula has_moved(Theory& theory, const SymbolicStep& step, Formula p, int action) {
  if (action == any_program_action) return 0 <= action_taken(theory, step, p, false);
  return equals(
      action_taken(theory, step, p, belongs_to_application(theory.protocol.actions[action])),
      action);
}

Formula some_actor_moves(Theory& theory, const SymbolicStep& step, Formula p) {
  return 0 <= action_taken(theory, step, p, false) || 0 <= action_taken(theory, step, p, true);
}

Formula mover_of(Theory& theory, const SymbolicStep& step) {
  return theory.formulas.apply("the mover@" + step.name, Sort::process);
}

Formula changes_only_if_written(Theory& theory, const SymbolicStep& step,
                                const Location& location) {
  Formula writer = location.owner;
  if (!writer.is_set()) {
    writer = theory.formulas.apply(
        fmt::format("writer of {}@{}", theory.protocol.variables[location.variable].name,
                    step.name),
        Sort::process, location.key.is_none.is_set() ? terms_of(location.key) : Terms());
  }
  Formula is_written = theory.formulas.boolean(false);
  for (int action = 0; action < std::ssize(theory.protocol.actions); ++action) {
    const SymbolicRun run(theory, {.now = &step.before, .actor = writer}, step.name, action);
    for (const Write& any : run.writes) {
      const Write write = any.at(location);
      is_written = is_written || (has_moved(theory, step, writer, action) && write.condition &&
                                  is_same(write.location, location, theory.formulas));
    }
  }
  return is_written ||
         equals(theory.read(&step.after, location), theory.read(&step.before, location));
}

std::vector<Hazard> hazards_of_guards(Theory& theory, const SymbolicConfiguration& now, Formula p) {
  std::vector<Hazard> hazards;
  for (const Action& action : theory.protocol.actions) {
    const Formula is_evaluated = has_its_turn(theory, now, p, action);
    Translator(theory, {.now = &now, .actor = p, .hazards = &hazards, .path = is_evaluated},
               {scalar(p)})
        .truth(*action.guard);
  }
  return hazards;
}

std::vector<Hazard> hazards_of_moves(Theory& theory, const SymbolicConfiguration& now, Formula p,
                                     Formula q) {
  std::vector<Hazard> hazards = hazards_of_guards(theory, now, p);
  const std::vector<Action>& actions = theory.protocol.actions;
  const DaemonKind daemon = theory.coverage.daemon.kind;
  for (int i = 0; i < std::ssize(actions); ++i) {
    Translator::Setting setting{.now = &now, .actor = p, .hazards = &hazards};
    setting.path = is_enabled(theory, now, p, i);
    SymbolicRun own(theory, setting, "first", i);
    for (int j = i; j < std::ssize(actions) && daemon != DaemonKind::central; ++j) {
      const bool is_same_role =
          belongs_to_application(actions[i]) == belongs_to_application(actions[j]);
      SymbolicRun other(theory, {.now = &now, .actor = q}, "second", j);
      // One actor takes one action, so two of the same role can meet only in a global.
      if (is_same_role)
        std::erase_if(other.writes,
                      [](const Write& write) { return write.location.owner.is_set(); });
      if (other.writes.empty()) continue;
      Formula together =
          setting.path && own.is_allowed && is_enabled(theory, now, q, j) && other.is_allowed;
      if (is_same_role) together = together && !equals(p, q);
      if (is_same_role && daemon == DaemonKind::locally_central &&
          !belongs_to_application(actions[i]))
        together = together && !theory.network.adjacent(p, q);
      add_races(theory, own, other, together, actions[i], actions[j], now, hazards);
    }
  }
  return hazards;
}

}  // namespace settle::logic
