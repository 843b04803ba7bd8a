// Conditions and values as terms over the counts of a population, and their values in one run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/sampling/counts/meeting_table.h"
#include "core/model/compiler.h"

namespace settle::sampling {

// An expression with the constants that are in its frame.
struct BoundExpression {
  ExprPtr expr;
  std::vector<Value> frame;
};

// Its inputs are the count of each state, and then whether the population is silent.
class CountConditions {
 public:
  // Throws Unsupported.
  CountConditions(const Instance& pair, const Protocol& declared, const MeetingTable& table,
                  std::vector<BoundExpression> expressions);

  std::size_t length() const { return code_.size(); }

 private:
  friend class ConditionValues;

  struct Instruction {
    TermNode node;
    std::uint32_t a = 0, b = 0, c = 0;
    std::vector<std::uint32_t> users;
  };
  struct Result {
    std::uint32_t value = 0;
    std::uint32_t erroneous = 0;
  };

  void list_instructions(std::span<const Term> roots);

  std::vector<BoundExpression> expressions_;  // as they are rewritten
  std::optional<Instance> instance_;          // it has a global for each input
  std::optional<Compiler> compiler_;
  const Terms* terms_ = nullptr;
  std::vector<Term> terms_of_code_;
  std::vector<Instruction> code_;
  std::vector<std::optional<std::uint32_t>> inputs_;  // their places in the code
  std::vector<Result> results_;
};

// It evaluates again only the terms of which an operand has changed.
class ConditionValues {
 public:
  // The inputs must outlive it.
  ConditionValues(const CountConditions& conditions, std::span<const std::int64_t> inputs);

  void note_change(int input) {
    if (const std::optional<std::uint32_t> place = conditions_.inputs_[input]) mark(*place);
  }
  void note_all_changes();
  // Throws Error if it has no value.
  std::int64_t value_of(int expression);

  // After this, range_of gives bounds on the values while each input stays in its range. It gives
  // nothing if the expression may have no value there.
  void evaluate_over(std::span<const Bounds> ranges);
  std::optional<Bounds> range_of(int expression) const;

 private:
  void mark(std::uint32_t place) {
    stale_[place / 64] |= std::uint64_t{1} << place % 64;
    first_stale_ = std::min<std::size_t>(first_stale_, place / 64);
  }
  void update();
  std::int64_t compute_at(std::uint32_t place) const;

  const CountConditions& conditions_;
  std::span<const std::int64_t> inputs_;
  std::vector<std::int64_t> values_;
  std::vector<Bounds> ranges_;
  std::vector<std::uint64_t> stale_;  // a bit for each instruction
  std::size_t first_stale_ = 0;       // no word before it has a bit
};

}  // namespace settle::sampling
