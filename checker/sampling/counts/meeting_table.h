// The states that the members of a population can come to, and what each two do when they meet.
#pragma once

#include <exception>
#include <map>
#include <span>
#include <vector>

#include "checker/runtime/memory.h"
#include "core/model/routine.h"
#include "core/semantics/instance.h"

namespace settle::sampling {

// The protocol on two members of a complete graph. Throws Unsuitable, or Unsupported if anything
// but their states tells the members apart.
Instance instance_on_two_members(const Protocol& protocol, const NetworkPlan& plan,
                                 const Daemon& daemon);

class MeetingTable {
 public:
  static constexpr int error = -1;  // in place of an action

  struct Outcome {
    int initiator = 0, responder = 0;  // their states before it
    int new_initiator = 0, new_responder = 0;
    int action = 0;  // as it is declared
    double probability = 1;
  };
  // Two states are *active* if their meeting can change the counts, or is measured.
  struct Partner {
    int state = 0;
    std::uint32_t first = 0, end = 0;  // of the outcomes
  };

  // The first states are those that a run may start with, each as the digits of process 0. The
  // counted actions go by their declared positions. Throws Unsupported past the limits.
  MeetingTable(const Instance& pair, const std::vector<Digits>& first_states,
               const std::vector<char>& counted_actions);

  int states() const { return static_cast<int>(values_.size()); }
  const std::vector<Configuration>& values() const { return values_; }
  // These two list the active pairs, in ascending order.
  const std::vector<Partner>& responders_to(int state) const { return responders_[state]; }
  const std::vector<int>& initiators_with(int state) const { return initiators_[state]; }
  std::int64_t active_pairs() const { return active_pairs_; }
  // They are empty unless the pair is active.
  std::span<const Outcome> outcomes(int initiator, int responder) const;
  std::span<const Outcome> outcomes(const Partner& responder) const {
    return {outcomes_.data() + responder.first, outcomes_.data() + responder.end};
  }
  // Whether no rule applies to any two of these members, not even one that only swaps their states.
  bool is_silent(std::span<const std::int64_t> counts) const;

  bool has_errors() const { return !errors_.empty(); }
  [[noreturn]] void throw_error(const Outcome& outcome) const;

 private:
  int state_of(Configuration values);
  void add_pair(int initiator, int responder, const std::vector<char>& counted_actions);
  void add_outcomes(int initiator, int responder, const Configuration& both);

  const Instance& pair_;
  std::size_t cells_;  // of one member
  std::vector<Configuration> values_;
  std::vector<Digits> digits_;
  std::map<Configuration, int> numbers_;
  std::vector<std::vector<Partner>> responders_;
  std::vector<std::vector<int>> initiators_;
  CountedVector<Outcome> outcomes_;
  std::int64_t active_pairs_ = 0;
  CountedVector<std::pair<int, int>> passive_pairs_;
  std::map<std::pair<int, int>, std::exception_ptr> errors_;
};

[[noreturn]] void refuse_so_many_states(const Span& span);

}  // namespace settle::sampling
