// One execution of the uniform scheduler. A step evaluates again only the guards and the parts of
// conditions that read what it changed, so its cost does not grow with the network.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "checker/daemon/uniform_scheduler.h"
#include "checker/sampling/runs/sampler.h"
#include "core/semantics/trace.h"

namespace settle::sampling {

class Strike;

// It is for one thread. Each member throws the Error that the model meets.
class Runner {
 public:
  struct Taken {
    int actor = 0;
    int action = 0;
    std::size_t writes_end = 0;  // its writes follow those of the one before it
  };

  explicit Runner(const Sampler& sampler);
  ~Runner();

  // The seed decides the whole execution, whatever conditions are watched.
  void start(std::uint64_t seed);
  bool can_step() const { return pairs_ > 0 || scheduler_.any_enabled(); }
  // Whether a population has had a whole round in which no rule applied, so that none ever will.
  bool is_silent() const {
    return awaited_ == 0 && rounds_ > last_busy_round_ && pairs_ > 0 && !scheduler_.any_enabled();
  }
  void step();
  Word value_of(int condition);  // which may be an integer
  bool holds(int condition) { return value_of(condition) != 0; }

  std::int64_t time(Unit unit) const {
    return unit == Unit::steps ? steps_ : unit == Unit::moves ? moves_ : rounds_;
  }
  bool round_is_complete() const { return awaited_ == 0; }
  std::int64_t actions_taken() const { return actions_taken_; }  // the applications' too
  std::int64_t messages() const { return messages_; }
  bool start_is_uniform() const { return start_is_uniform_; }
  bool steps_are_uniform() const { return scheduler_.is_uniform(); }

  const Machine& machine() const { return machine_; }
  Machine& machine() { return machine_; }
  // In the instance that the sampler was given.
  Configuration configuration(const Instance& instance) const;
  // Of the last step.
  Step plain_step() const;
  const std::vector<Taken>& taken() const { return taken_; }
  const std::vector<Write>& writes() const { return writes_; }
  // The same, but a send, a receipt or a loss on a shared channel is replaced by its new contents.
  const std::vector<Write>& effects() const {
    return sampler_.channels().empty() ? writes_ : completed_;
  }

 private:
  static constexpr int several_actions = -1;

  void list_enabled(int actor);
  void refresh(int actor);
  void begin_round();
  int choose_action(int actor);
  void run_action(int actor, int action);
  void find_pairs_that_meet();
  void meet();
  void check_conflicts() const;
  void check_races(int actor);

  const Sampler& sampler_;
  const Program& program_;
  int size_;
  bool may_conflict_;
  Machine machine_;
  std::unique_ptr<Strike> strike_;  // with a transient or a link fault
  UniformScheduler scheduler_;
  std::vector<int> sole_actions_;  // by actor
  std::vector<int> enabled_;       // the actions of the actor that was listed last
  std::vector<Taken> taken_;
  std::vector<Write> writes_, completed_;
  // The round waits for programs, and for the fairness constraints that single actions have.
  std::vector<char> awaited_programs_;
  std::vector<std::vector<int>> awaited_constraints_;  // by actor; empty if no action has any
  std::vector<std::int64_t> meeting_rounds_;           // in a population: when each pair last met
  std::int64_t pairs_ = 0;                             // that can meet
  std::vector<int> correct_pairs_;  // those pairs, if faults keep others from meeting
  std::int64_t last_busy_round_ = 0;
  std::int64_t awaited_ = 0;
  std::int64_t steps_ = 0, moves_ = 0, rounds_ = 0, actions_taken_ = 0, messages_ = 0;
  bool start_is_uniform_ = true;
  std::map<int, int> updaters_;  // in this step: the actor that has updated each global cell
};

}  // namespace settle::sampling
