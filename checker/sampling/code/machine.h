// Compiled code, and the machine that it runs on. The code is a tree of closures that every process
// runs, with `p` as one more local value.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "checker/sampling/code/readers.h"
#include "checker/sampling/code/word.h"
#include "core/base/random.h"

namespace settle::sampling {

class Machine;

class Closure {
 public:
  virtual ~Closure() = default;
  virtual Word run(Machine& machine) const = 0;
};

// An expression or a statement. The commonest operands need no call.
struct Code {
  enum class Kind : std::uint8_t { constant, slot, field, closure };
  // What is known of a process, or of each process in a set, before the run.
  enum class Reach : std::uint8_t {
    unknown,
    process,  // it is not none
    near,     // it is the actor or one of its neighbours
    actor,
  };

  static Code constant(Word value) { return {.number = value}; }

  inline Word operator()(Machine& machine) const;

  Kind kind = Kind::constant;
  Reach reach = Reach::unknown;
  int slot = 0;     // in the frame: of the value, or of the process whose field is read
  Word number = 0;  // the constant, or the first cell of the field's variable
  const Closure* closure = nullptr;
};

// A quantifier of a condition that ranges over a fixed set, such as `forall q in V`, and uses no
// outer local. A machine remembers its body's value for each element.
struct Aggregate {
  ExprKind kind = ExprKind::forall;
  Word set = none_word;
  int slot = 0;
  Code body;
};

// What a machine must have room for.
struct Dimensions {
  int cells = 0;
  int actors = 0;
  int stack = 0;
  int definitions = 0;
  int most_reads = 0;  // of one element of an aggregate, past which any change repeats it
  std::vector<Aggregate> aggregates;
};

// One configuration, and all else that compiled code needs while it runs. It is for one thread.
class Machine {
 public:
  // The dimensions must outlive it.
  explicit Machine(const Dimensions& dimensions);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  // Forgets all that was evaluated, for a state that was set directly.
  void reset();
  // Abandons an evaluation that has failed.
  void recover();

  Word read(int cell) {
    depend_on(cell);
    return state[cell];
  }
  // The running action sees the value, until `take_writes` restores the old one.
  void write(int cell, Word stored) { undo_.push_back({cell, std::exchange(state[cell], stored)}); }
  // Appends the last value of each cell that the action has written.
  void take_writes(std::vector<Write>& writes);
  void undo_writes();
  void commit(const Write& write);

  // Runs statements that a full channel may block. Each pick tries its values, at random or in
  // turn, until the statements run through. Says whether they do.
  bool run_unblocked(const Code& statements, bool at_random);

  // Runs `work`. If a cell that it reads changes later, the actor is added to `stale_actors`.
  template <class Work>
  void watching(int watcher, const Work& work) {
    reader_ = watcher;
    reads_left_ = std::numeric_limits<int>::max();
    work();
    reader_ = no_reader;
  }
  void depend_on_everything() { depend_on(any_cell_); }

  // The value of an aggregate, or none if its elements are collections, which are not remembered.
  Word aggregate(int index);

  std::int64_t draw(std::int64_t options) {
    if (options == 1) return 0;
    if (backtracking_) return next_pick(options);
    return random.below(options);
  }

  CountedVector<Word> state;
  Word* frame = nullptr;
  Arena arena;
  Word actor = 0;  // the process whose action is evaluated
  int enabled_programs = 0;
  std::vector<int> stale_actors;
  std::vector<Write> updates;  // the running action's writes by one of Action::updates
  bool is_blocked = false;     // that action has met a full channel, and skips its other statements
  int messages = 0;            // that it has sent
  std::vector<char> faulty;    // by rank; empty without faults. It does not change during a run
  // After a transient or a link fault: the value of one of Program::uses_of_before, given its
  // locals.
  std::function<Word(int use, const Word* locals, Arena& arena)> before;
  Random random{0};
  std::vector<std::int64_t> open_calls;  // of each recursive definition
  int depth = 0;                         // of those calls, in levels of expressions

 private:
  static constexpr int no_reader = -1;
  __extension__ using Wide = __int128;

  // The elements before `fresh` have been evaluated. Those in `stale` must be evaluated again.
  struct AggregateCache {
    int first_reader = 0;
    int fresh = 0;
    std::vector<int> stale;      // for `forall` and `exists` a heap, which keeps those that decide
    CountedVector<Word> values;  // for `min` and `max` a tournament tree
    Wide total = 0;
  };

  // The picks of run_unblocked. Each lists its other values only once the first has been blocked.
  struct Backtracking {
    struct Pick {
      std::int64_t options = 0;
      std::int64_t taken = 0;
      std::optional<std::vector<std::int64_t>> untried;
    };

    bool at_random = false;
    std::vector<Pick> picks;
    std::size_t made = 0;  // in the attempt under way
  };

  std::int64_t next_pick(std::int64_t options);
  std::int64_t draw_or_first(std::int64_t options) {
    return backtracking_.value().at_random ? random.below(options) : 0;
  }
  bool change_last_pick();
  void depend_on(int cell) {
    if (reader_ == no_reader) return;
    if (--reads_left_ > 0) return readers_.add(cell, reader_);
    readers_.add(any_cell_, std::exchange(reader_, no_reader));
  }
  void notify(int cell);
  void forget_element(int reader);
  Word evaluate_element(int index, int element);
  Word evaluate_until_decided(int index);
  Word accumulate(int index);

  const Dimensions& dimensions_;
  int any_cell_;  // stands for all cells. Those after it stand for the aggregates
  Readers readers_;
  int reader_ = no_reader;
  int reads_left_ = 0;
  std::vector<AggregateCache> caches_;
  CountedVector<Word> stack_;
  std::vector<Write> undo_;
  std::optional<Backtracking> backtracking_;
};

inline Word Code::operator()(Machine& machine) const {
  if (kind == Kind::closure) return closure->run(machine);
  if (kind == Kind::field) return machine.read(static_cast<int>(number + machine.frame[slot]));
  return kind == Kind::slot ? machine.frame[slot] : number;
}

}  // namespace settle::sampling
