// The rows of a decision process by strongly connected components, each of which comes after all
// that it leads to.
#pragma once

#include <cassert>
#include <limits>

#include "checker/exhaustion/chance/decision_process.h"

namespace settle::engine {

struct ComponentOrder {
  using Row = DecisionProcess::Row;

  // Tarjan's search. The edges are stored, and the order must not depend on the threads, so it does
  // not go through the parallel search for components.
  ComponentOrder(const DecisionProcess& process, const Context& context) : places(process.rows()) {
    constexpr Row finished = std::numeric_limits<Row>::max();
    struct Frame {
      std::span<const Row> targets;  // those still to be followed
      Row position = 0;
      Row low = 0;
    };
    CountedVector<Row>& position =
        places;  // until the end: in `stack`, from 1, or 0 if not met yet
    CountedVector<Row> stack;
    CountedVector<Frame> frames;
    const auto enter = [&](Row row) {
      if (row % 256 == 0) context.poll();
      const DecisionProcess::RowView view = process[row];
      stack.push_back(row);
      position[row] = static_cast<Row>(stack.size());
      frames.push_back({{view.columns + view.begin, view.columns + view.choices.back().end},
                        position[row],
                        position[row]});
    };
    rows.reserve(process.rows());
    for (Row root = 0; root < process.rows(); ++root) {
      if (position[root] == 0) enter(root);
      while (!frames.empty()) {
        Frame& frame = frames.back();
        Row low = frame.low;
        auto next = frame.targets.begin();
        for (; next != frame.targets.end() && position[*next] != 0; ++next)
          low = std::min(low, position[*next]);
        if (next != frame.targets.end()) {
          frame = {{next + 1, frame.targets.end()}, frame.position, low};
          enter(*next);
          continue;
        }
        if (low == frame.position) {
          const auto first = stack.begin() + low - 1;
          std::sort(first, stack.end());
          for (auto row = first; row != stack.end(); ++row) position[*row] = finished;
          rows.insert(rows.end(), first, stack.end());
          ends.push_back(static_cast<Row>(rows.size()));
          stack.erase(first, stack.end());
        }
        frames.pop_back();
        if (!frames.empty()) frames.back().low = std::min(frames.back().low, low);
      }
    }
    assert(stack.empty() && rows.size() == process.rows());
    for (Row place = 0; place < rows.size(); ++place) places[rows[place]] = place;
  }

  CountedVector<Row> rows;
  CountedVector<Row> ends;    // of each component, in `rows`
  CountedVector<Row> places;  // of each row, in `rows`
};

}  // namespace settle::engine
