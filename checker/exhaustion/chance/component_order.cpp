#include "checker/exhaustion/chance/component_order.h"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>

namespace settle::engine {
namespace {

// Tarjan's search. The edges are stored, and the order must not depend on the threads, so it does
// not go through the parallel search for components.
class RowComponents {
 public:
  using Row = DecisionProcess::Row;

  RowComponents(const DecisionProcess& process, const Context& context)
      : process_(process), context_(context), position_(process.rows()) {
    rows.reserve(process.rows());
    for (Row root = 0; root < process.rows(); ++root) {
      if (position_[root] == 0) enter(root);
      while (!frames_.empty()) advance();
    }
    assert(stack_.empty() && rows.size() == process.rows());
  }

  struct Found {
    Row size = 0;
    Row level = 0;
  };
  CountedVector<Row> rows;  // as they were finished
  CountedVector<Found> components;

 private:
  // The position of a finished row is this less its level, which is more than the stack can have.
  static constexpr Row ground = std::numeric_limits<Row>::max();

  struct Frame {
    std::span<const Row> targets;  // those still to be followed
    Row position = 0;
    Row low = 0;
    Row level = 0;  // one more than the greatest that it leads to so far
  };

  void enter(Row row) {
    if (row % 256 == 0) context_.poll();
    const DecisionProcess::RowView view = process_[row];
    stack_.push_back(row);
    position_[row] = static_cast<Row>(stack_.size());
    frames_.push_back({{view.columns + view.begin, view.columns + view.choices.back().end},
                       position_[row],
                       position_[row]});
  }

  void advance() {
    Frame frame = frames_.back();
    const Row* const position = position_.data();
    const auto live = static_cast<Row>(stack_.size());
    auto next = frame.targets.begin();
    for (; next != frame.targets.end() && position[*next] != 0; ++next) {
      frame.low = std::min(frame.low, position[*next]);
      frame.level =
          std::max(frame.level, (ground - position[*next] + 1) * (position[*next] > live ? 1 : 0));
    }
    if (next != frame.targets.end()) {
      frame.targets = {next + 1, frame.targets.end()};
      frames_.back() = frame;
      return enter(*next);
    }
    frames_.pop_back();
    if (frame.low == frame.position) finish(frame.low, frame.level++);
    if (frames_.empty()) return;
    frames_.back().low = std::min(frames_.back().low, frame.low);
    frames_.back().level = std::max(frames_.back().level, frame.level);
  }

  void finish(Row position, Row level) {
    const std::span members(stack_.begin() + position - 1, stack_.end());
    if (members.size() > 1) std::ranges::sort(members);
    for (const Row row : members) {
      position_[row] = ground - level;
      rows.push_back(row);
    }
    components.push_back({static_cast<Row>(members.size()), level});
    stack_.resize(position - 1);
  }

  const DecisionProcess& process_;
  const Context& context_;
  CountedVector<Row> position_;  // on the stack, from 1, or 0 if the row has not been met
  CountedVector<Row> stack_;
  CountedVector<Frame> frames_;
};

}  // namespace

ComponentOrder::ComponentOrder(const DecisionProcess& process, const Context& context) {
  const RowComponents found(process, context);
  // A counting sort by level, of the components and of their rows.
  CountedVector<Row> next_place;
  for (const auto [size, level] : found.components) {
    levels.resize(std::max<std::size_t>(levels.size(), level + 2));
    next_place.resize(levels.size());
    ++levels[level + 1];
    next_place[level + 1] += size;
  }
  std::partial_sum(levels.begin(), levels.end(), levels.begin());
  std::partial_sum(next_place.begin(), next_place.end(), next_place.begin());
  CountedVector<Row> next_component = levels;
  rows.resize(process.rows());
  places.resize(process.rows());
  begins.resize(found.components.size() + 1, process.rows());
  auto row = found.rows.begin();
  for (const auto [size, level] : found.components) {
    begins[next_component[level]++] = next_place[level];
    for (const auto end = row + size; row != end; ++row)
      rows[places[*row] = next_place[level]++] = *row;
  }
}

}  // namespace settle::engine
