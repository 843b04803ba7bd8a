// The values of one strategy, by sparse Gaussian elimination.
//
// It is the variant of Grassmann, Taksar and Heyman, which never subtracts. So it stays accurate on
// a chain that mixes too slowly for any iteration. The next row to go is the one whose predecessors
// times successors are fewest (Markowitz), which keeps chains and trees sparse.
#pragma once

#include <cassert>
#include <queue>

#include "checker/exhaustion/chance/equations.h"

namespace settle::engine {

template <class Number>
class Elimination {
 public:
  // `strategy` has a choice for each row, and must leave the component with probability 1.
  Elimination(const Equations<Number>& equations, std::span<const std::size_t> strategy)
      : lines_(equations.rows()), position_(equations.rows()) {
    for (Row row = 0; row < equations.rows(); ++row) {
      const auto& choice = equations.choices[strategy[row]];
      lines_[row].reward = choice.reward;
      lines_[row].exit = choice.exit;
      for (std::size_t at = equations.first_outcome(strategy[row]); at < choice.end; ++at)
        link(row, equations.columns[at], equations.probabilities[at]);
    }
  }

  // It changes the values only if it finds them.
  Solution solve(std::span<Number> values, WorkLimit& allowance) && {
    constexpr std::uint64_t bytes_per_entry = is_double<Number> ? 64 : 512;
    const std::uint64_t most_entries =
        std::min(allowance.context().memory_left() / bytes_per_entry, 2 * entries_ + (1 << 24));
    for (Row row = 0; row < lines_.size(); ++row) queue_.emplace(fill_of(row), row);
    std::vector<Row> order;
    while (!queue_.empty()) {
      const auto [fill, row] = queue_.top();
      queue_.pop();
      if (lines_[row].gone || fill != fill_of(row)) continue;
      if (!normalize(lines_[row])) return Solution::too_coarse;
      if (!eliminate(row, allowance) || entries_ > most_entries) return Solution::too_costly;
      order.push_back(row);
    }
    assert(order.size() == lines_.size());
    for (auto row = order.rbegin(); row != order.rend(); ++row) {
      Line& line = lines_[*row];
      for (const Entry& entry : line.entries)
        line.reward += entry.probability * lines_[entry.column].reward;
      if (!allowance.spend(line.entries.size() * work_on(line.reward))) return Solution::too_costly;
      if constexpr (is_double<Number>) {
        if (!std::isfinite(line.reward)) return Solution::too_coarse;
      }
    }
    for (Row row = 0; row < lines_.size(); ++row) values[row] = std::move(lines_[row].reward);
    return Solution::found;
  }

 private:
  using Row = DecisionProcess::Row;

  struct Entry {
    Row column = 0;
    Number probability;
  };
  struct Line {
    std::vector<Entry> entries;  // none for the row itself
    Number reward;
    Number exit;
    std::vector<Row> predecessors;  // some of which may be gone
    std::uint64_t live_predecessors = 0;
    bool gone = false;
  };
  using Candidate = std::pair<std::uint64_t, Row>;

  void link(Row from, Row to, Number probability) {
    lines_[from].entries.push_back({to, std::move(probability)});
    lines_[to].predecessors.push_back(from);
    ++lines_[to].live_predecessors;
    ++entries_;
  }

  std::uint64_t fill_of(Row row) const {
    return lines_[row].live_predecessors * lines_[row].entries.size();
  }

  // Rescales the row to make up for its dropped self-loops. Returns false if it cannot be left.
  static bool normalize(Line& line) {
    Number leaves = line.exit;
    for (const Entry& entry : line.entries) leaves += entry.probability;
    if (!(leaves > (is_double<Number> ? std::numeric_limits<double>::min() : 0))) return false;
    for (Entry& entry : line.entries) entry.probability /= leaves;
    line.reward /= leaves;
    line.exit /= leaves;
    return true;
  }

  bool eliminate(Row row, WorkLimit& allowance) {
    Line& line = lines_[row];
    line.gone = true;
    for (const Row predecessor : std::exchange(line.predecessors, {})) {
      if (lines_[predecessor].gone) continue;
      if (!allowance.spend(bypass(predecessor, row))) return false;
      queue_.emplace(fill_of(predecessor), predecessor);
    }
    for (const Entry& entry : line.entries) {
      --lines_[entry.column].live_predecessors;
      queue_.emplace(fill_of(entry.column), entry.column);
    }
    return true;
  }

  // Replaces the edge from `from` to `via` by edges to the successors of `via`. Returns the work.
  std::uint64_t bypass(Row from, Row via) {
    constexpr std::uint64_t overhead = is_double<Number> ? 64 : 4;  // of the queue and the heap
    Line& line = lines_[from];
    const Line& next = lines_[via];
    const auto at = std::ranges::find(line.entries, via, &Entry::column);
    assert(at != line.entries.end());
    std::iter_swap(at, line.entries.end() - 1);
    const Number share = std::move(line.entries.back().probability);
    line.entries.pop_back();
    const auto known = static_cast<Row>(line.entries.size());
    for (Row i = 0; i < known; ++i) position_[line.entries[i].column] = i;
    for (const auto& [column, probability] : next.entries) {
      if (const Row i = position_[column]; i < known && line.entries[i].column == column) {
        line.entries[i].probability += share * probability;
      } else if (column != from) {
        link(from, column, share * probability);
      }
    }
    line.reward += share * next.reward;
    line.exit += share * next.exit;
    return (next.entries.size() + overhead) * std::max(work_on(share), work_on(line.reward)) +
           known / 4;
  }

  std::vector<Line> lines_;
  std::vector<Row> position_;  // of a column among the entries of the line last changed
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue_;
  std::uint64_t entries_ = 0;
};

}  // namespace settle::engine
