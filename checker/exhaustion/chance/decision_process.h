// A region of a graph as a stored Markov decision process, for the solvers that go over it many
// times. It costs six bytes for each distinct outcome of a choice, and twelve where nearly all
// their probabilities differ.
#pragma once

#include <span>

#include "checker/exhaustion/chance/chance_rules.h"

namespace settle::engine {

class DecisionProcess {
 public:
  using Row = std::uint32_t;

  struct Choice {
    double reward = 0;
    double exit = 0;        // the probability of leaving the region
    std::uint32_t end = 0;  // of its outcomes in the part
    bool takes_time = false;
  };

  // The outcomes of some rows. Two of one choice have different columns.
  struct Outcomes {
    double probability(std::size_t at) const {
      return probabilities[codes != nullptr ? codes[at] : at];
    }

    const Row* columns = nullptr;
    const std::uint16_t* codes = nullptr;
    const double* probabilities = nullptr;
  };

  // The choices of one row, of which there is at least one.
  struct RowView : Outcomes {
    std::uint32_t begin_of(std::size_t choice) const {
      return choice == 0 ? begin : choices[choice - 1].end;
    }
    std::size_t size() const { return choices.back().end - begin + choices.size(); }

    std::span<const Choice> choices;
    std::uint32_t begin = 0;               // of the first choice's outcomes
    const double* denominators = nullptr;  // one for each choice, if the process is exact
  };

  // The nodes of an end component in which no time passes become one row, without the choices that
  // stay in it, since the daemon can go anywhere in it at no cost.
  DecisionProcess(const Graph& graph, const NodeSet& nodes, const ChanceRules& rules,
                  Context& context);

  // Whether a process with so many rows and outcomes is small enough to be solved in fractions.
  static bool suits_fractions(std::uint64_t rows, std::uint64_t outcomes, const Context& context);

  Row rows() const { return rows_; }
  static constexpr Row no_row = ~Row{0};
  Row row_of(Node node) const { return row_[node] - 1; }  // no_row for a node that was not taken
  RowView operator[](Row row) const {
    const Part& part = parts_[row >> part_bits_];
    const Row i = row & ((Row{1} << part_bits_) - 1);
    const std::uint32_t first = i == 0 ? 0 : part.row_ends[i - 1];
    return {outcomes_of(row), std::span(part.choices).subspan(first, part.row_ends[i] - first),
            first == 0 ? 0 : part.choices[first - 1].end,
            is_exact_ ? part.denominators.data() + first : nullptr};
  }
  Outcomes outcomes_of(Row row) const {
    const Part& part = parts_[row >> part_bits_];
    return {part.columns.data(), part.codes.empty() ? nullptr : part.codes.data(),
            part.probabilities.data()};
  }

  // Moves the outcomes of a choice whose columns are wanted before its others, and returns where
  // they end. Threads may do that for different rows at once.
  template <class Wanted>
  std::uint32_t put_first(Row row, std::size_t choice, const Wanted& wanted) {
    const RowView view = (*this)[row];
    Part& part = parts_[row >> part_bits_];
    const auto partition = [&](Row* columns, auto* along) {
      std::size_t kept = view.begin_of(choice);
      for (std::size_t at = kept, end = view.choices[choice].end; at < end; ++at) {
        const bool is_wanted = wanted(columns[at]);
        std::swap(columns[at], columns[kept]);
        std::swap(along[at], along[kept]);
        kept += is_wanted ? 1 : 0;
      }
      return static_cast<std::uint32_t>(kept);
    };
    return part.codes.empty() ? partition(part.columns.data(), part.probabilities.data())
                              : partition(part.columns.data(), part.codes.data());
  }

  std::uint64_t outcomes() const { return outcomes_; }  // with one more for each choice
  bool is_probability() const { return is_probability_; }
  bool has_free_choices() const { return has_free_choices_; }  // some choice takes no time
  // Under a horizon, the one choice of the uniform scheduler is kept as two parts: the edges that
  // take time and those that do not. Then the value of a row is the sum over its choices.
  bool adds_choices() const { return adds_choices_; }
  // A bound on the relative error of a stored number, and of a sum over the outcomes of one choice.
  double rounding() const { return rounding_; }
  // Whether each stored number is nearer to its true value than to any other fraction with the
  // denominator of its choice.
  bool is_exact() const { return is_exact_; }

 private:
  // Some rows in a run, which one worker stores.
  struct Part {
    void clear() {
      row_ends.clear();
      choices.clear();
      columns.clear();
      probabilities.clear();
      denominators.clear();
    }

    // A copy that has each probability once, unless there are many.
    Part packed() const;

    CountedVector<std::uint32_t> row_ends;  // in `choices`
    CountedVector<Choice> choices;
    CountedVector<Row> columns;
    CountedVector<std::uint16_t> codes;  // where the probability of each outcome is, if packed
    CountedVector<double> probabilities;
    std::vector<double> denominators;
  };
  class Writer;

  ZeroedArray<Row> row_;  // 1 + the row, or 0 outside
  Row rows_ = 0;
  int part_bits_ = 0;
  std::vector<Part> parts_;
  std::atomic<std::uint64_t> outcomes_ = 0;
  bool is_probability_;
  bool has_free_choices_ = false;
  bool adds_choices_ = false;
  bool is_exact_ = false;
  double rounding_ = 0;
};

// Calls body(begin, end) on runs that cover [0, rows), in parallel if there are many outcomes. The
// runs do not depend on the threads, and there are at most max_runs of them.
inline constexpr std::size_t max_runs = 64;
void for_each_run(std::size_t rows, std::uint64_t outcomes, Context& context,
                  const std::function<void(std::size_t run, std::size_t, std::size_t)>& body);

}  // namespace settle::engine
