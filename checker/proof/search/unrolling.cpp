#include "checker/proof/search/unrolling.h"

#include <algorithm>
#include <cassert>
#include <stdexcept>

#include "checker/proof/search/model_terms.h"
#include "checker/proof/tuning.h"
#include "core/semantics/channels.h"

namespace settle::sat {
namespace {

// Listed values are looked up in tables, which favours one-hot digits. Ranges are computed with.
bool suits_one_hot(const Domain& domain) {
  if (domain.kind == Domain::Kind::subsets) return false;
  return domain.size() <= (domain.kind == Domain::Kind::listed ? proof_tuning::most_one_hot_listed
                                                               : proof_tuning::most_one_hot_range);
}

CellSet cells_written_by(const Model& model, const std::vector<int>& actors) {
  CellSet written(model.instance().cells().size());
  for (const int actor : actors) written |= model.actors()[actor].writes;
  return written;
}

}  // namespace

Unrolling::Unrolling(const Model& model, Budget& budget)
    : Unrolling(model, budget, model.active_actors(true)) {
  partial_ = false;
}

Unrolling::Unrolling(const Model& model, Budget& budget, std::vector<int> movers)
    : model_(model),
      own_(std::make_unique<OwnCircuit>(budget)),
      arithmetic_(own_->arithmetic),
      movers_(std::move(movers)),
      written_(cells_written_by(model, movers_)) {}

Unrolling::Unrolling(const Model& model, Arithmetic& arithmetic, std::vector<int> movers)
    : model_(model),
      arithmetic_(arithmetic),
      movers_(std::move(movers)),
      written_(cells_written_by(model, movers_)) {}

Unrolling::Frame& Unrolling::frame(int time) {
  while (std::ssize(frames_) <= time) {
    const auto read = [this, now = static_cast<int>(frames_.size())](const Input& wanted) {
      return input(wanted, now);
    };
    frames_.push_back({std::make_unique<Encoder>(model_.terms(), arithmetic_, read)});
  }
  return frames_[time];
}

Number Unrolling::unknown_digit(int cell) {
  const Domain& domain = model_.instance().cells()[cell].domain;
  return arithmetic_.unknown(domain.size(), suits_one_hot(domain));
}

const Number& Unrolling::cell(int index, int time) {
  if (is_note(model_.instance(), index)) return empty_note_;
  if (time > 0 && written_.test(index)) {
    step(time - 1);
    return frame(time).cells.at(index);
  }
  std::map<int, Number>& cells = frame(0).cells;
  if (!cells.contains(index)) cells.emplace(index, unknown_digit(index));
  return cells.at(index);
}

Number Unrolling::input(const Input& input, int time) {
  if (input.kind == Input::Kind::cell) return cell(input.index, time);
  if (input.kind == Input::Kind::next_cell) return cell(input.index, time + 1);
  if (input.kind == Input::Kind::pick)
    return arithmetic_.unknown(input.size, input.size <= proof_tuning::most_one_hot_range);
  if (input.kind != Input::Kind::moved) throw std::logic_error("a proof cannot read this input");
  return Number::flag(takes(actor_observed_by(model_, input), input.action, time));
}

Literal Unrolling::same_configuration(int a, int b) {
  Literals same;
  for (const int index : cells_in(written_)) {
    const Number& first = cell(index, a);
    same.push_back(arithmetic_.equal(first, cell(index, b)));
  }
  return circuit_.all(std::move(same));
}

Literal Unrolling::takes(int actor, int action, int time) {
  const auto& choices = step(time).choices;
  const auto own = choices.find(actor);
  if (own == choices.end()) return false_literal;
  Literals ways;
  for (const Choice& choice : own->second) {
    if (action == any_program_action || action == choice.alternative->action)
      ways.push_back(choice.taken);
  }
  return circuit_.any(std::move(ways));
}

Literal Unrolling::depends_on_a_coin(int time) {
  Literals ways;
  for (const auto& [actor, choices] : step(time).choices) {
    for (const Choice& choice : choices) {
      for (const Behavior::Outcome& other : choice.alternative->outcomes) {
        circuit_.budget().spend(1);
        if (&other != choice.outcome)
          ways.push_back(circuit_.both(choice.taken, holds(other.happens, time)));
      }
    }
  }
  return circuit_.any(std::move(ways));
}

const Unrolling::Transition& Unrolling::step(int time) {
  if (half_built_) throw OutOfEffort();
  try {
    while (std::ssize(steps_) <= time) add_step();
  } catch (const OutOfEffort&) {
    half_built_ = true;
    throw;
  }
  return steps_[time];
}

void Unrolling::add_step() {
  const int time = static_cast<int>(steps_.size());
  Transition& transition = steps_.emplace_back();
  for (const int actor : movers_) {
    Literals taken;
    for (const Behavior::Alternative& alternative : model_.actors()[actor].behavior.alternatives) {
      for (const Behavior::Outcome& outcome : alternative.outcomes) {
        const Literal possible = holds(outcome.happens, time);
        circuit_.add({!taken.emplace_back(circuit_.fresh()), possible});
        transition.choices[actor].push_back({&alternative, &outcome, taken.back()});
      }
    }
    circuit_.require_at_most_one(taken);
  }
  add_concurrency(time);
  add_writes(time);
}

void Unrolling::add_concurrency(int time) {
  const Concurrency& rules = model_.concurrency();
  Literals programs;
  Literals applications;
  for (const int actor : movers_) {
    const Literal moved = moves(actor, time);
    (model_.actors()[actor].application ? applications : programs).push_back(moved);
    for (const int other : rules.excluded[actor]) circuit_.add({!moved, !moves(other, time)});
  }
  Transition& transition = steps_[time];
  transition.a_program_moves = circuit_.any(programs);
  transition.an_application_moves = circuit_.any(applications);
  if (rules.one_at_a_time) {
    programs.insert(programs.end(), applications.begin(), applications.end());
    circuit_.require_at_most_one(programs);
  }
  const Literal anyone =
      circuit_.either(transition.a_program_moves, transition.an_application_moves);
  const Literal forces = circuit_.both(anyone, !is_a_lone_fault(time));
  for (const int actor : movers_) {
    if (rules.forced[actor] && !partial_)
      circuit_.add({!forces, !holds(model_.enabled(actor), time), moves(actor, time)});
  }
}

// A literal that can be true only if the step is one fault and nothing else, where the daemon
// allows that.
Literal Unrolling::is_a_lone_fault(int time) {
  if (!model_.concurrency().faults_act_alone) return false_literal;
  const Literal alone = circuit_.fresh();
  Literals faults;
  for (const auto& [actor, choices] : steps_[time].choices) {
    for (const Choice& choice : choices) {
      if (choice.alternative->is_fault) {
        faults.push_back(circuit_.both(alone, choice.taken));
      } else {
        circuit_.add({!alone, !choice.taken});
      }
    }
  }
  circuit_.require_at_most_one(faults);
  return alone;
}

// A step with conflicting writes, or with a value outside its type, has no solution. Such a step
// leaves only a configuration that has an evaluation error.
void Unrolling::add_writes(int time) {
  std::map<int, Number>& next = frame(time + 1).cells;
  std::map<int, Number> notes;
  const auto digits_with = [&](int index) -> std::map<int, Number>& {
    return is_note(model_.instance(), index) ? notes : next;
  };
  std::map<int, Literals> writes;
  for (const int index : cells_in(written_))
    digits_with(index).emplace(index, unknown_digit(index));
  for (const auto& [actor, choices] : steps_[time].choices) {
    for (const Choice& choice : choices) {
      for (const Behavior::Write& write : choice.outcome->writes) {
        // Where the outcome is taken it happens, so the solver need not be told that again.
        const Literal here = write.happens == choice.outcome->happens
                                 ? choice.taken
                                 : circuit_.both(choice.taken, holds(write.happens, time));
        arithmetic_.require_equal_if(here, digits_with(write.cell).at(write.cell),
                                     number(write.digit, time));
        writes[write.cell].push_back(here);
      }
    }
  }
  for (const auto& [index, where] : writes)
    arithmetic_.require_equal_if(!circuit_.any(where), digits_with(index).at(index),
                                 cell(index, time));
  complete_channels(time, notes);
}

// No action writes the queue of a shared channel itself. A message that finds no room is dropped,
// even where that is an error.
void Unrolling::complete_channels(int time, const std::map<int, Number>& notes) {
  Encoder encoder(model_.terms(), arithmetic_, [&](const Input& wanted) {
    return notes.contains(wanted.index) ? notes.at(wanted.index) : cell(wanted.index, time);
  });
  for (const SharedChannel& channel : model_.instance().shared_channels()) {
    const Term after = model_.queue_after_step(channel);  // it throws for a model of another form
    if (!written_.test(channel.queue)) continue;
    arithmetic_.require_equal_if(true_literal, frame(time + 1).cells.at(channel.queue),
                                 encoder.number(after));
  }
}

Path Unrolling::path(int steps) const {
  Path found;
  Digits digits(written_.size());  // a cell that nothing reads may have any value
  for (int time = 0; time <= steps; ++time) {
    if (time < std::ssize(frames_)) {
      for (const auto& [index, digit] : frames_[time].cells)
        digits[index] = arithmetic_.value(digit);
    }
    found.states.push_back(model_.decode(digits));
    if (time == steps) break;
    Step& step = found.steps.emplace_back();
    for (const auto& [actor, choices] : steps_[time].choices) {
      for (const Choice& choice : choices) {
        if (circuit_.value(choice.taken))
          step.push_back({model_.actors()[actor].process, choice.alternative->action});
      }
    }
    assert(!model_.concurrency().one_at_a_time || step.size() <= 1);
    std::ranges::stable_sort(step, {}, &Move::process);
  }
  return found;
}

// It tries to do without half of the movers, and then without fewer and fewer of them.
void Unrolling::prefer_few_movers(Literals assumptions, int steps) {
  assert(
      std::ranges::all_of(assumptions, [&](Literal literal) { return circuit_.value(literal); }));
  const auto rest = [&](int actor, Literals& into) {
    for (int time = 0; time < steps; ++time) into.push_back(!moves(actor, time));
  };
  const auto rests = [&](int actor) {
    Literals own;
    rest(actor, own);
    if (!std::ranges::all_of(own, [&](Literal literal) { return circuit_.value(literal); }))
      return false;
    rest(actor, assumptions);
    return true;
  };
  std::vector<int> open = movers_;
  std::erase_if(open, rests);
  std::size_t count = open.size() / 2;
  try {
    for (int tries = 0; tries < proof_tuning::tries_for_fewer_movers && count > 0 && !open.empty();
         ++tries) {
      Literals fewer = assumptions;
      for (std::size_t i = 1; i <= count; ++i) rest(open[open.size() - i], fewer);
      if (circuit_.solve(fewer, proof_tuning::work_for_fewer_movers) == Answer::satisfiable) {
        std::erase_if(open, rests);
        count = (open.size() + 1) / 2;
      } else if (count > 1) {
        count /= 2;
      } else {
        open.pop_back();
      }
    }
  } catch (const OutOfEffort&) {
    return;  // the last solution will do
  }
}

}  // namespace settle::sat
