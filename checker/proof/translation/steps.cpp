#include "checker/proof/translation/steps.h"

#include <fmt/ranges.h>

#include <utility>

#include "checker/proof/translation/translator.h"
#include "core/locality/process_moves.h"

namespace settle::logic {
namespace {

bool belongs_to_application(const Action& action) { return action.role != Role::program; }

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
        for (const ExprPtr& argument : statement.arguments) frame.push_back(translator(path).value(*argument));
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
    std::map<std::int64_t, Generator> ascending;
    for (const Generator& part : without_repeats(translator(path).set(*statement.value)).generators) {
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

  Symbolic choose(const Symbolic& shape) {
    return unknown_value(shape, fmt::format("choice {} of action {}", fmt::join(site_, "."), name_), {setting_.actor});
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
      here.hazard(!equals(target.owner, setting_.actor), "an action writes to another process", statement.target->span);
    if (setting_.hazards != nullptr)
      here.hazard(!theory_.fits(target, value), "the value is outside the type", statement.span);
    writes.push_back({path, target, value, &statement});
  }

  Theory& theory_;
  Translator::Setting setting_;
  std::string name_;
  std::vector<Symbolic> frame_;
  std::vector<std::int64_t> site_;  // the statements, branches and iterations that lead here
  bool has_tossed_ = false;
};

// Whether no action of the same actor with a smaller priority number has a true guard.
Formula has_its_turn(Theory& theory, const SymbolicConfiguration& now, Formula p, const Action& action) {
  Formula is_first = theory.formulas.boolean(true);
  for (const Action& other : theory.protocol.actions) {
    if (belongs_to_application(other) == belongs_to_application(action) &&
        other.priority != no_priority && other.priority < action.priority)
      is_first = is_first && !Translator(theory, {.now = &now}, {scalar(p)}).truth(*other.guard);
  }
  return is_first;
}

Formula is_allowed_by_daemon(Theory& theory, const SymbolicStep& step, Formula p, bool of_application) {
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
      effect = effect && implies(write.condition, equals(theory.read(&step.after, write.location),
                                                         run.final_value(write.location)));
    }
    is_an_action = is_an_action || equals(taken, action);
    known = known && implies(equals(taken, action), effect);
  }
  return is_an_action && known;
}

void add_races(Theory& theory, SymbolicRun& a, SymbolicRun& b, Formula together, const Action& first,
               const Action& second, const SymbolicConfiguration& now, std::vector<Hazard>& hazards) {
  for (const Write& x : a.writes) {
    for (const Write& y : b.writes) {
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
  const std::string name = (of_application ? "application's action@" : "program's action@") + step.name;
  return theory.formulas.apply(name, Sort::integer, {p}, [&](Function& function) {
    function.axioms.push_back({[&theory, &step, of_application](const Terms& x) {
      return axiom_of_actor(theory, step, x[0], of_application);
    }});
  });
}

Formula has_moved(Theory& theory, const SymbolicStep& step, Formula p, int action) {
  if (action == any_program_action) return 0 <= action_taken(theory, step, p, false);
  return equals(action_taken(theory, step, p, belongs_to_application(theory.protocol.actions[action])), action);
}

Formula some_actor_moves(Theory& theory, const SymbolicStep& step, Formula p) {
  return 0 <= action_taken(theory, step, p, false) || 0 <= action_taken(theory, step, p, true);
}

Formula mover_of(Theory& theory, const SymbolicStep& step) {
  return theory.formulas.apply("the mover@" + step.name, Sort::process);
}

Formula changes_only_if_written(Theory& theory, const SymbolicStep& step, const Location& location) {
  Formula writer = location.owner;
  if (!writer.is_set()) {
    writer = theory.formulas.apply(
        fmt::format("writer of {}@{}", theory.protocol.variables[location.variable].name, step.name),
        Sort::process, location.key.is_none.is_set() ? terms_of(location.key) : Terms());
  }
  Formula is_written = theory.formulas.boolean(false);
  for (int action = 0; action < std::ssize(theory.protocol.actions); ++action) {
    const SymbolicRun run(theory, {.now = &step.before, .actor = writer}, step.name, action);
    for (const Write& write : run.writes) {
      is_written = is_written || (has_moved(theory, step, writer, action) && write.condition &&
                                  is_same(write.location, location, theory.formulas));
    }
  }
  return is_written || equals(theory.read(&step.after, location), theory.read(&step.before, location));
}

std::vector<Hazard> hazards_of_guards(Theory& theory, const SymbolicConfiguration& now, Formula p) {
  std::vector<Hazard> hazards;
  for (const Action& action : theory.protocol.actions) {
    const Formula is_evaluated = has_its_turn(theory, now, p, action);
    Translator(theory, {.now = &now, .actor = p, .hazards = &hazards, .path = is_evaluated}, {scalar(p)})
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
      const bool is_same_role = belongs_to_application(actions[i]) == belongs_to_application(actions[j]);
      SymbolicRun other(theory, {.now = &now, .actor = q}, "second", j);
      // One actor takes one action, so two of the same role can meet only in a global.
      if (is_same_role) std::erase_if(other.writes, [](const Write& write) { return write.location.owner.is_set(); });
      if (other.writes.empty()) continue;
      Formula together = setting.path && own.is_allowed && is_enabled(theory, now, q, j) && other.is_allowed;
      if (is_same_role) together = together && !equals(p, q);
      if (is_same_role && daemon == DaemonKind::locally_central && !belongs_to_application(actions[i]))
        together = together && !theory.network.adjacent(p, q);
      add_races(theory, own, other, together, actions[i], actions[j], now, hazards);
    }
  }
  return hazards;
}

}  // namespace settle::logic
