#include "checker/synthesis/reachability.h"

#include <algorithm>
#include <set>

namespace settle::synthesis {

bool Reachability::refutes(sat::Solver& solver) const {
  std::vector<std::vector<int>> successors(edges.size());
  std::vector<std::vector<int>> predecessors(edges.size());
  std::vector<int> arrived;
  for (int node = 0; node < std::ssize(edges); ++node) {
    if (solver.value(targets[node])) arrived.push_back(node);
    for (const auto& [condition, next] : edges[node]) {
      if (!solver.value(condition)) continue;
      successors[node].push_back(next);
      predecessors[next].push_back(node);
    }
    solver.budget().record(1 + std::ssize(edges[node]) / 64);
  }
  const auto closure = [&](std::vector<int> nodes, const std::vector<std::vector<int>>& next) {
    std::vector<bool> is_in(edges.size());
    for (const int node : nodes) is_in[node] = true;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const int other : next[nodes[i]]) {
        if (!is_in[other]) nodes.push_back(other);
        is_in[other] = true;
      }
    }
    return is_in;
  };
  const std::vector<bool> can_arrive = closure(arrived, predecessors);
  std::vector<std::vector<bool>> futures(edges.size());
  for (int node = 0; node < std::ssize(edges); ++node) {
    if (!can_arrive[node] && solver.value(must_reach[node]))
      futures[node] = closure({node}, successors);
  }
  // A trap is a set in which each node has that same set as its future.
  bool has_a_trap = false;
  for (int node = 0; node < std::ssize(edges); ++node) {
    const std::vector<bool>& trap = futures[node];
    bool is_first_of_a_trap = !trap.empty();
    for (int other = 0; is_first_of_a_trap && other < std::ssize(trap); ++other)
      is_first_of_a_trap = !trap[other] || (other >= node && futures[other] == trap);
    if (!is_first_of_a_trap) continue;
    has_a_trap = true;
    std::set<sat::Literal> ways_out;
    for (int member = 0; member < std::ssize(trap); ++member) {
      if (!trap[member]) continue;
      ways_out.insert(targets[member]);
      for (const auto& [condition, next] : edges[member]) {
        if (!trap[next]) ways_out.insert(condition);
      }
    }
    for (int member = 0; member < std::ssize(trap); ++member) {
      if (!trap[member]) continue;
      sat::Literals clause(ways_out.begin(), ways_out.end());
      clause.push_back(!must_reach[member]);
      solver.add(clause);
    }
  }
  return has_a_trap;
}

}  // namespace settle::synthesis
