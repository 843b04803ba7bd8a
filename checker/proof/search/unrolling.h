// A sequence of configurations in a circuit, each one step of the daemon after the last.
//
// This is the unrolling of Biere, Cimatti, Clarke and Zhu, "Symbolic model checking without BDDs".
// It grows as later times are asked about. Nobody has to move in a step, so the later times rule
// out nothing at the earlier ones, and one unrolling serves many questions. The daemon picks how
// the coins fall, and its bound is left to BoundMonitor.
//
// The model must be in the SolverForm. Each time has unknowns of its own for the open picks, which
// the step that leaves it and all terms at that time share. The notes of a shared channel are empty
// at every time.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "checker/proof/sat/encoder.h"
#include "core/model/model.h"
#include "core/semantics/trace.h"

namespace settle::sat {

class Unrolling {
 public:
  Unrolling(const Model& model, Budget& budget);
  // An abstraction in which only these actors move. It covers their part of every real step.
  Unrolling(const Model& model, Budget& budget, std::vector<int> movers);
  // The same in a circuit that may hold others. It adds no term to the model.
  Unrolling(const Model& model, Arithmetic& arithmetic, std::vector<int> movers);

  const Model& model() const { return model_; }
  Circuit& circuit() { return circuit_; }
  Arithmetic& arithmetic() { return arithmetic_; }

  // A term that speaks of a step means the one that leaves `time`. It may have no nested claim.
  const Number& number(Term term, int time) { return frame(time).encoder->number(term); }
  Literal holds(Term term, int time) { return frame(time).encoder->holds(term); }
  const Number& cell(int index, int time);  // its digit
  Number unknown_digit(int cell);
  Literal same_configuration(int a, int b);

  // These speak of the step that leaves `time`.
  Literal takes(int actor, int action, int time);  // any_program_action stands for any action
  Literal moves(int actor, int time) { return takes(actor, any_program_action, time); }
  Literal a_program_moves(int time) { return step(time).a_program_moves; }
  Literal an_application_moves(int time) { return step(time).an_application_moves; }
  Literal depends_on_a_coin(int time);

  // The last solution's first steps.
  Path path(int steps) const;
  // Replaces the last solution by one of the same assumptions in which fewer actors move, if that
  // is quickly done.
  void prefer_few_movers(Literals assumptions, int steps);

 private:
  struct OwnCircuit {
    explicit OwnCircuit(Budget& budget) : circuit(budget) {}

    Circuit circuit;
    Arithmetic arithmetic{circuit};
  };
  struct Choice {
    const Behavior::Alternative* alternative = nullptr;
    const Behavior::Outcome* outcome = nullptr;
    Literal taken{};
  };
  struct Transition {
    std::map<int, std::vector<Choice>> choices;  // by actor
    Literal a_program_moves{};
    Literal an_application_moves{};
  };
  struct Frame {
    std::unique_ptr<Encoder> encoder;
    std::map<int, Number> cells;  // one that no mover writes is kept at time 0 only
  };

  Frame& frame(int time);
  Number input(const Input& input, int time);
  const Transition& step(int time);
  void add_step();
  void add_concurrency(int time);
  Literal is_a_lone_fault(int time);
  void add_writes(int time);
  void complete_channels(int time, const std::map<int, Number>& notes);

  const Model& model_;
  std::unique_ptr<OwnCircuit> own_;
  Arithmetic& arithmetic_;
  Circuit& circuit_ = arithmetic_.circuit();
  std::vector<int> movers_;
  bool partial_ = true;
  bool half_built_ = false;  // the budget ended in the middle of a step
  CellSet written_;
  const Number empty_note_ = Number::constant(0);
  std::deque<Frame> frames_;
  std::deque<Transition> steps_;
};

}  // namespace settle::sat
