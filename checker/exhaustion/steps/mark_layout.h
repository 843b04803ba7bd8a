// Which actors take part in a graph, and what the marks on its edges stand for.
//
// An edge has marks of several kinds, and each user of a graph looks at one kind only:
// - who moved, which time is counted from and the daemon's rules speak of;
// - which fairness constraints it takes. A node lists the same marks for those that are enabled;
// - on which directions of links it loses or delivers a message;
// - under the uniform scheduler, which applications take a fault, and which another action;
// - which of the observed actions it has, for a predicate on steps;
// - one for each message that it sends, if those are counted.
// A constraint on all the actions of a program is taken just when the program moves, so the two
// share a mark. The mark of the program at position i among the actors is i.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "checker/exhaustion/graph/graph.h"
#include "checker/exhaustion/planner/step_reduction.h"
#include "core/model/model.h"

namespace settle::engine {

// Bit i stands for the cells whose number is i modulo 63. If two hashes are disjoint, so are the
// sets.
using CellHash = std::uint64_t;
inline CellHash hash_of_cell(std::size_t cell) { return CellHash{1} << cell % 63; }

struct StepRules {
  bool environment = true;
  std::vector<Move> observed;  // the actions that a predicate on steps asks about
  StepReduction reduction;     // if it leaves out actors, then `enabled` is not complete
  // Each mover picks its action and the values of `any` at random. Then a choice of the daemon is
  // just a set of movers, with what each fault among them does.
  bool picks_uniformly = false;
  bool counts_messages = false;
};

// The moves that a predicate on steps asks about.
inline std::vector<Move> moves_read(const Terms& terms, Term on_steps) {
  std::vector<Move> moves;
  for (const Term part : terms.inputs({&on_steps, 1})) {
    const Input input = terms.input_of(part);
    if (input.kind == Input::Kind::moved) moves.push_back({input.index, input.action});
  }
  return moves;
}

class MarkLayout {
 public:
  MarkLayout(const Model& model, const StepRules& rules, MarkPool& pool);

  const Model& model() const { return model_; }
  const std::vector<int>& actors() const { return actors_; }
  // Whether every set of these marks is its own bits, so that disjoint ones can be added.
  bool is_inline() const { return is_inline_; }
  bool picks_uniformly() const { return picks_uniformly_; }
  // All the marks that the actor sets by taking the action.
  MarkSet marks_of(int actor, int action) const;

  // Who moved.
  MarkSet programs() const { return programs_; }
  MarkSet excluded_by(int actor) const { return excluded_[actor]; }
  const StepReduction& reduction() const { return reduction_; }

  // Fairness. The marks of all constraints are below constraint_marks_end().
  MarkSet constraints() const { return constraints_; }
  MarkSet constraints_with(Fairness fairness) const;
  int constraint_marks_end() const { return constraint_marks_end_; }
  const std::vector<LossMarks>& lossy_links() const { return lossy_links_; }

  // They are empty unless the movers pick uniformly, and some action is a fault.
  const FaultMarks& fault_marks() const { return fault_marks_; }

  // The mark that an edge has just if this move is part of it. It must be an observed one.
  MarkSet observation(Move move) const { return observations_.at(move); }

  // An edge has as many of these marks as it sends messages. There are none unless the rules count.
  MarkSet messages() const { return messages_; }
  MarkSet marks_of_messages(int actor, int count) const {
    return count == 0 ? MarkSet() : by_messages_[actor][count - 1];
  }

  // The cells that more than one of the actors writes.
  const CellSet& shared_writes() const { return shared_writes_; }
  // The cells that the actor reads or writes. It is 0 unless steps are serialized.
  CellHash cells_used_by(int actor) const { return used_[actor]; }

 private:
  MarkSet marks_of_constraint(int constraint) const {
    return by_constraint_.empty() ? pool_.only(constraint_marks_[constraint])
                                  : by_constraint_[constraint];
  }
  void mark_lossy_links(const std::function<MarkSet()>& fresh_mark);
  void mark_faults(const std::function<MarkSet()>& fresh_mark);
  void mark_messages(const std::function<MarkSet()>& fresh_mark);

  const Model& model_;
  MarkPool& pool_;
  std::vector<int> actors_;
  StepReduction reduction_;
  CellSet shared_writes_;
  std::vector<CellHash> used_;
  bool picks_uniformly_;
  bool is_inline_ = true;
  int constraint_marks_end_ = 0;
  std::vector<MarkSet> by_actor_;
  std::vector<int> constraint_marks_;
  std::vector<MarkSet> by_constraint_;  // the same as sets, unless there are too many to keep
  std::map<Move, MarkSet> observations_;
  std::map<Move, MarkSet> by_move_;  // the marks of losses, deliveries and faults
  std::vector<LossMarks> lossy_links_;
  FaultMarks fault_marks_;
  std::vector<std::vector<MarkSet>> by_messages_;
  MarkSet messages_;
  MarkSet programs_;
  MarkSet constraints_;
  std::vector<MarkSet> excluded_;
};

}  // namespace settle::engine
