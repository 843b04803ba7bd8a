// The random daemon of `sample`, `simulate`, `explore` and `hunt`. It picks uniformly among the
// sets of movers that the daemon's kind and bound allow. It knows who is enabled, and no protocol.
//
// The n processes are numbered from 0. Actor p is the program of process p, and actor n + p is its
// application.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "core/base/daemon.h"
#include "core/base/random.h"
#include "core/topology/network.h"

namespace settle {

class UniformScheduler {
 public:
  // Replaces the list by the neighbours of a process.
  using ListNeighbors = std::function<void(int, std::vector<int>&)>;

  UniformScheduler(const Daemon& daemon, int processes, int actors, ListNeighbors neighbors);
  // With the processes numbered as in the network, which must outlive it.
  UniformScheduler(const Daemon& daemon, const Network& network);

  void reset();  // for a new execution, in which nobody is enabled yet
  // Between two steps, an actor must not be disabled and then enabled again.
  void set_enabled(int actor, bool enabled);
  const std::vector<int>& programs() const { return enabled_[0]; }
  const std::vector<int>& applications() const { return enabled_[1]; }
  bool any_enabled() const { return !programs().empty() || !applications().empty(); }

  // Draws the movers of the next step, and records it. Some actor must be enabled.
  const std::vector<int>& choose(Random& random);
  // Counts a step against the bound. Call it for each step that was chosen elsewhere.
  void record(const std::vector<int>& movers);
  // Whether every choice since the reset was exactly uniform.
  bool is_uniform() const { return is_uniform_; }

 private:
  void choose_one(Random& random);
  void add_each_by_a_coin(Random& random, const std::vector<int>& actors);
  void choose_independent(Random& random);
  void choose_within_bound(Random& random);

  // Under a bound of k, q may not move while p waits if its k-th last move came after p began to
  // wait. So no counter is needed for each pair of processes.
  std::int64_t kth_last_move(int q) const;
  bool keeps_bound() const;
  void start_waiting(int p);

  int processes_;
  ListNeighbors list_neighbors_;
  DaemonKind kind_;
  int bound_;
  std::vector<int> enabled_[2];
  std::vector<int> places_;  // of each actor in its list, or -1
  std::vector<int> movers_;
  bool is_uniform_ = true;
  std::vector<std::vector<int>> conflicts_;  // between enabled programs, by their places

  struct History {
    std::int64_t waiting_since = 0;
    std::int64_t moves = 0;
    std::vector<std::int64_t> last_moves;  // a ring of k entries
  };
  std::int64_t now_ = 0;
  std::vector<History> histories_;
  std::set<std::pair<std::int64_t, int>> waiting_;  // the enabled programs, longest wait first
};

}  // namespace settle
