#include "checker/exhaustion/symbolic/cell_order.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace settle::engine {
namespace {

// A row of processes that grows at its end. Its frontier is those with a neighbour outside it.
class Row {
 public:
  explicit Row(const Network& network)
      : network_(network), position_(network.size(), -1), outside_(network.size()) {
    for (Process p = 0; p < network.size(); ++p) outside_[p] = std::ssize(network.neighbors(p));
  }

  const std::vector<Process>& processes() const { return processes_; }
  int position_of(Process p) const { return position_[p]; }
  // A diagram's size grows exponentially with the frontier.
  double cost() const { return cost_; }

  void add(Process p) {
    frontier_ += growth(p);
    cost_ += std::exp2(2.0 * frontier_);
    position_[p] = static_cast<int>(processes_.size());
    processes_.push_back(p);
    for (const Process q : network_.neighbors(p)) --outside_[q];
  }

  // The one that keeps the frontier smallest. Ties go to a neighbour of the latest process, so that
  // a tree is taken depth first.
  Process best_next() const {
    std::tuple best(network_.size(), 0, no_process);
    for (Process p = 0; p < network_.size(); ++p) {
      if (position_[p] >= 0) continue;
      int latest = -1;
      for (const Process q : network_.neighbors(p)) latest = std::max(latest, position_[q]);
      best = std::min(best, {latest < 0 ? 2 : growth(p), -latest, p});
    }
    return std::get<2>(best);
  }

 private:
  int growth(Process p) const {
    const auto leaves = [&](Process q) { return position_[q] >= 0 && outside_[q] == 1; };
    return (outside_[p] > 0 ? 1 : 0) -
           static_cast<int>(std::ranges::count_if(network_.neighbors(p), leaves));
  }

  const Network& network_;
  std::vector<Process> processes_;
  std::vector<int> position_;
  std::vector<std::ptrdiff_t> outside_;  // by process, how many neighbours are not in the row
  int frontier_ = 0;
  double cost_ = 0;
};

// The best of the network's own order and of greedy ones from a few starts.
std::vector<Process> order_of_processes(const Network& network) {
  constexpr int most_work = 1 << 20;
  const int size = network.size();
  Row own(network);
  for (Process p = 0; p < size; ++p) own.add(p);
  std::pair best(own.cost(), own.processes());
  for (Process first = 0; first < std::min(size, 1 + most_work / size / size); ++first) {
    Row row(network);
    for (row.add(first); std::ssize(row.processes()) < size;) row.add(row.best_next());
    if (row.cost() < best.first) best = {row.cost(), row.processes()};
  }
  return best.second;
}

}  // namespace

std::vector<ProcessCells> order_of_cells(const Model& model) {
  const Instance& instance = model.instance();
  std::vector<ProcessCells> order(1);
  std::vector<int> place(instance.network().size());
  for (const Process p : order_of_processes(instance.network())) {
    place[p] = static_cast<int>(order.size());
    order.push_back({p});
  }
  const std::vector<Cell>& cells = instance.cells();
  for (int cell = 0; cell < std::ssize(cells); ++cell)
    order[cells[cell].owner == no_process ? 0 : place[cells[cell].owner]].cells.push_back(cell);

  // Within a process, a cell goes to the side on which the others that use it lie.
  std::vector<double> sides(cells.size());
  std::vector<int> users(cells.size());
  for (const CompiledActor& actor : model.actors()) {
    for (const int cell : cells_in(actor.reads | actor.writes)) {
      const Process owner = cells[cell].owner;
      if (owner == no_process || owner == actor.process) continue;
      sides[cell] += place[actor.process] < place[owner] ? -1 : 1;
      ++users[cell];
    }
  }
  for (ProcessCells& process : order) {
    std::ranges::stable_sort(process.cells, {}, [&](int cell) {
      return std::pair(sides[cell] / std::max(users[cell], 1), cells[cell].domain.size());
    });
  }
  return order;
}

}  // namespace settle::engine
