// Draws initial configurations, each with the same probability wherever that can be done.
//
// Cells that share a factor of `initial` form a component, and each component is drawn again until
// all its factors hold. Bounds and equations spare most of those draws and keep the result uniform.
// A component whose solutions are too rare for that is repaired instead: only the cells of false
// factors are drawn again. If that fails too, the search of `hunt` finds a start. Neither is
// uniform. With crashes or Byzantine faults the faulty set comes first, and the rest is drawn for
// it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "checker/sampling/starts/factors.h"
#include "checker/sampling/starts/faulty_sets.h"

namespace settle::sampling {

class UniformStarts {
 public:
  // `plain` gives the instance with its cells, and is called only if that is needed. `given` fixes
  // some of those cells. The program must have all its other code by now.
  UniformStarts(Program& program, std::function<const Instance&()> plain,
                std::map<int, Value> given);
  ~UniformStarts();

  // Sets the machine's state, and says whether it was drawn uniformly. Any thread may call it.
  // Throws Error if there is evidently no start, and Unfinished if it finds none.
  bool draw(Machine& machine) const;

 private:
  struct Component {
    std::span<const int> cells;
    std::span<const int> factors;
    bool is_rare = false;
  };
  struct Search;

  void find_components();
  void mark_rare_components();
  DigitRange range_of(int cell, const CellType& type) const;
  bool draw_faulty_set(Machine& machine) const;
  void draw_cell(Machine& machine, int cell) const;
  void draw_all_cells(Machine& machine) const;
  void apply_equations(Machine& machine, const Component& component) const;
  bool draw_by_rejection(Machine& machine, const Component& component, std::int64_t work) const;
  bool repair(Machine& machine, const Component& component) const;
  void search(Machine& machine) const;

  const Program& program_;
  const CellLayout& layout_;
  std::function<const Instance&()> plain_;
  std::map<int, Value> given_;
  Factors factors_;
  std::optional<FaultySets> faulty_sets_;
  CountedVector<int> cells_, positions_;  // of cells and of factors, by component
  CountedVector<Component> components_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Search> search_;
};

}  // namespace settle::sampling
