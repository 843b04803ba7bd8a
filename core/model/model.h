// An instance under a daemon, compiled to terms: its actors, what each may do in a configuration,
// who may move together, and what fairness is promised.
//
// A model never changes once it is built. It knows where an evaluation error occurs but not why,
// which the plain evaluator then says.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <map>
#include <set>
#include <span>
#include <vector>

#include <boost/container/static_vector.hpp>
#include "core/model/compiler.h"
#include "core/model/routine.h"
#include "core/model/scheduling.h"

namespace settle {

using CellSet = boost::dynamic_bitset<>;
std::vector<int> cells_in(const CellSet& cells);  // in ascending order

// What one actor may do in one configuration.
struct Moves {
  struct Write {
    int cell = 0;
    std::int64_t digit = 0;

    friend auto operator<=>(const Write&, const Write&) = default;
  };
  struct Outcome {
    int action = 0;
    bool first = true;  // it starts an alternative, which has all outcomes up to the next first one
    double probability = 1;
    std::uint32_t begin = 0, end = 0;  // in `writes`
    int alternative = 0;               // in Behavior::alternatives
    double denominator = 1;            // of the probability, and exact up to 2^53
    int messages = 0;                  // that it sends, if those are counted
  };

  std::span<const Write> writes_of(const Outcome& outcome) const {
    return {writes.data() + outcome.begin, writes.data() + outcome.end};
  }

  // The same in a form that does not depend on any order. An alternative gives the probability of
  // each effect.
  struct Effect {
    int action = 0;
    std::vector<Write> writes;  // in ascending order
    int messages = 0;

    friend auto operator<=>(const Effect&, const Effect&) = default;
  };
  using Alternative = std::map<Effect, double>;
  Effect effect_of(const Outcome& outcome) const;
  std::set<Alternative> alternatives() const;

  bool erroneous = false;  // then there are no outcomes
  std::vector<Outcome> outcomes;
  std::vector<Write> writes;
};

// A process's program, or its application.
struct CompiledActor : Actor {
  Behavior behavior;
  CellSet reads;
  CellSet writes;         // in the SolverForm, with the queue of each shared channel that it uses
  int most_messages = 0;  // that one of its moves can send
};

class Model {
 public:
  static constexpr int no_constraint = -1;

  // The compiler must outlive it. Throws as the compiler does.
  Model(Compiler& compiler, const Daemon& daemon);

  const Instance& instance() const { return instance_; }
  // As it was asked for. The engines only pass it on to the plain evaluator.
  const Daemon& daemon() const { return daemon_; }

  // The programs come first, and the applications after them.
  const std::vector<CompiledActor>& actors() const { return actors_; }
  int program_count() const { return program_count_; }
  int position_of(Actor actor) const { return positions_.at(actor); }
  bool has_environment() const { return std::ssize(actors_) > program_count_; }
  bool has_coins() const;
  bool has_picks() const;       // some action has an `any`
  bool has_open_picks() const;  // see SolverForm

  // Those that have some action at all, with or without the applications.
  std::vector<int> active_actors(bool with_environment) const;
  CellSet cells_with_several_writers(const std::vector<int>& among) const;

  const Concurrency& concurrency() const { return concurrency_; }
  const std::vector<FairnessConstraint>& constraints() const { return constraints_; }
  // The position of the constraint that the actor meets by taking the action, or no_constraint.
  int constraint_of(int actor, int action) const;
  // That one, and those of the groups that the action is in.
  using ConstraintList = boost::container::static_vector<int, 4>;
  ConstraintList constraints_of(int actor, int action) const;

  const Predicate& initial() const { return initial_; }

  // See Compiler::queue_after_step. Only a model in the SolverForm has it.
  Term queue_after_step(const SharedChannel& channel) const { return queues_.at(channel.queue); }

  // Of an open pick, it tries the least element only.
  void find_moves(int actor, const Digits& digits, Moves& moves) const;
  // Adds the messages to what find_moves has just found. A model in the SolverForm has none.
  void count_messages(int actor, const Digits& digits, Moves& moves) const;
  Configuration decode(const Digits& digits) const;
  Digits encode(const Configuration& configuration) const;
  CellSet cells_read(std::span<const Term> roots) const;  // before or after a step

  // The pool that holds the model's terms. An engine may add terms to it, from one thread at a
  // time, which changes none that are there. The members after it add some.
  Terms& terms() const { return terms_; }
  Term digit(int cell) const;
  // Where the actor can take the action, or with any_program_action some action.
  Term enabled(int actor, int action = any_program_action) const;
  // Where an execution may end, because no fairness constraint is enabled.
  Term may_end(bool with_environment) const;
  // Where some guard or statement has an error, where two actors that may move together write
  // different values to one cell or both update it, and where a step overflows a channel. It
  // may read open picks, and then a configuration has an error if it is true for some of them.
  Term step_error(bool with_environment) const;
  Term overflow_error(bool with_environment) const;  // the last of those

 private:
  void add_queues(Compiler& compiler);
  void add_message_counters();
  Term conflict(const CompiledActor& a, const CompiledActor& b) const;
  Term overflow(const SharedChannel& channel, bool with_environment) const;

  const Instance& instance_;
  Terms& terms_;
  Daemon daemon_;
  std::vector<CompiledActor> actors_;
  std::vector<Routine> routines_;            // by actor
  std::map<int, Routine> message_counters_;  // of the actors that send
  std::map<Actor, int> positions_;
  int program_count_ = 0;
  Concurrency concurrency_;
  std::vector<FairnessConstraint> constraints_;
  std::vector<std::vector<int>> constraints_by_actor_;
  Predicate initial_;
  std::map<int, Term> queues_;  // after a step, by their cell
};

// Lets the plain evaluator meet the error that the model has in a configuration, and throws it.
[[noreturn]] void report_evaluation_error(
    const Model& model, const Digits& digits,
    const std::function<void(const Configuration&)>& evaluate);
// The same for an error in `initial`.
[[noreturn]] void report_initial_error(const Model& model, const Digits& digits);
// The same for an error that step_error has found.
[[noreturn]] void report_step_error(const Model& model, const Digits& digits,
                                    bool with_environment);

}  // namespace settle
