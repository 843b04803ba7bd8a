// A daemon with a strategy. Unless it redraws its preferences, its choice for an actor depends only
// on what that actor can do. The whole network then tends to fall into a short cycle, where a
// random daemon would wander for ever and never close a loop.
#pragma once

#include <vector>

#include "checker/local_search/objective.h"

namespace settle::hunting {

struct Strategy {
  enum class Order { shuffled, ascending, descending };
  // How it uses the distance to the target after each possible move.
  enum class Lookahead {
    none,
    first_safe,      // takes the first move that does not meet a target which is to be avoided
    first_no_worse,  // takes the first move that is no setback
    best,            // takes the best move
  };

  static Strategy draw(const Objective& objective, int size, Random& random);

  std::uint64_t seed = 0;
  Order order = Order::shuffled;
  Lookahead lookahead = Lookahead::none;
  bool round_robin = false;  // each step looks first at the actor after the last step's first mover
  bool redraws = false;      // it draws its preferences anew in each step
  double joint_share = 0;    // the share of the actors that join every step that they can
  double environment_share = 1;  // the share of the applications that act when they need not
  Process victim = 0;            // the process that the claim speaks of, if there is one
  bool starves = false;  // the victim moves only when fairness demands it, or nothing else can
  int reach = 0;         // applications farther from the victim do only what they must
};

// What an adversary steers by: a condition, how far it is now, and whether to keep away from it.
struct Guidance {
  const IncrementalTerms* distance_terms = nullptr;
  std::int64_t distance = 0;
  bool away = false;
};

class Adversary {
 public:
  Adversary(const Strategy& strategy, const Objective& objective, Simulator& simulator);

  // A legal step, or an empty one if it has none to take.
  Choices next(const Guidance& guidance);

  // These fairness constraints go first, as soon as they are enabled, so that a loop becomes fair.
  void prioritize(const std::vector<int>& constraints);

 private:
  enum class Pool { urgent, favoured, all };

  bool is_starved(int actor) const {
    return strategy_.starves && Actor{strategy_.victim} == simulator_.model().actors()[actor];
  }
  bool is_in_share(double share, int actor, std::uint64_t purpose) const;
  bool is_urgent(Choice choice) const;
  bool is_allowed(Choice choice) const;
  std::optional<Choice> preferred_choice(int actor) const;
  std::int64_t merit(std::int64_t distance) const { return guidance_.away ? distance : -distance; }
  std::int64_t distance_after(std::span<const Choice> choices);
  std::optional<Choice> first_mover(Pool pool);

  Strategy strategy_;
  const Objective& objective_;
  Simulator& simulator_;
  Random random_;
  std::vector<int> order_;
  std::size_t cursor_ = 0;
  std::vector<char> urgent_;
  bool any_urgent_ = false;
  Guidance guidance_;
};

}  // namespace settle::hunting
