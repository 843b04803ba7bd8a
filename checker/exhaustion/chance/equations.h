// The Bellman equations of one strongly connected component of a decision process.
//
// The rows that the component leads to have their values already, which are part of the rewards
// here. A row's own loop is solved too: a choice is taken until it leaves the row.
#pragma once

#include "checker/exhaustion/chance/decision_process.h"
#include "checker/exhaustion/chance/numbers.h"

namespace settle::engine {

template <class Number>
struct Equations {
  using Row = DecisionProcess::Row;

  struct Choice {
    Number reward;
    Number exit;          // the probability of leaving the component
    std::size_t end = 0;  // of its outcomes
  };

  Row rows() const { return static_cast<Row>(row_ends.size()); }
  std::size_t size() const { return choices.size() + columns.size(); }
  std::size_t first_choice(Row row) const { return row == 0 ? 0 : row_ends[row - 1]; }
  std::size_t first_outcome(std::size_t choice) const {
    return choice == 0 ? 0 : choices[choice - 1].end;
  }

  Number value_of(std::size_t choice, const Number* values) const {
    Number sum = choices[choice].reward;
    for (std::size_t at = first_outcome(choice); at < choices[choice].end; ++at)
      sum += probabilities[at] * values[columns[at]];
    return sum;
  }

  // The first of the best choices of a row, and its value.
  std::pair<std::size_t, Number> best(Row row, Optimum optimum, const Number* values) const {
    std::pair<std::size_t, Number> found{first_choice(row), value_of(first_choice(row), values)};
    for (std::size_t choice = found.first + 1; choice < row_ends[row]; ++choice) {
      Number value = value_of(choice, values);
      if (is_better(optimum, value, found.second)) found = {choice, std::move(value)};
    }
    return found;
  }

  void clear() {
    row_ends.clear();
    choices.clear();
    columns.clear();
    probabilities.clear();
  }

  CountedVector<std::size_t> row_ends;  // in `choices`
  CountedVector<Choice> choices;
  CountedVector<Row> columns;
  CountedVector<Number> probabilities;
};

// How much a solver may still do, in operations on numbers.
class WorkLimit {
 public:
  WorkLimit(std::uint64_t work, const Context& context) : left_(work), context_(context) {}

  // Says whether there was that much left. It polls the context now and then.
  bool spend(std::uint64_t work) {
    constexpr std::uint64_t work_between_polls = 1 << 14;
    if ((unpolled_ += work) > work_between_polls) {
      unpolled_ = 0;
      context_.poll();
    }
    left_ -= std::min(left_, work);
    return left_ > 0;
  }
  std::uint64_t left() const { return left_; }
  const Context& context() const { return context_; }

 private:
  std::uint64_t left_;
  std::uint64_t unpolled_ = 0;
  const Context& context_;
};

// From the best to the worst.
enum class Solution {
  found,
  too_costly,  // the allowance, or the memory, ran out
  too_coarse,  // the numbers overflowed or underflowed
};

}  // namespace settle::engine
