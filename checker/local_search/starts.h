// Where executions begin: random initial configurations, nudged towards what an objective needs.
#pragma once

#include <map>
#include <optional>

#include "checker/local_search/objective.h"
#include "core/model/initial.h"

namespace settle::hunting {

struct Start {
  Digits first;
  // The way there from an initial configuration, if `first` is not known to be one.
  Digits origin;
  Schedule approach;
};

class Starts {
 public:
  // Only the initial configurations that meet `narrowing` count. Throws Error if there is
  // evidently none.
  Starts(const Model& model, Distances& distances, Term narrowing);

  Term condition() const { return condition_; }
  bool unrestricted() const { return condition_ == true_term; }

  // Calls `initial` until it succeeds. Throws Unfinished after many failures.
  Digits require_initial(Simulator& simulator, Random& random) const;
  // These return std::nullopt if they find no start, which does not mean that there is none.
  std::optional<Digits> initial(Simulator& simulator, Random& random) const;
  // `last_end` is where some earlier run ended, or is empty.
  std::optional<Start> draw(const Objective& objective, const Digits& last_end,
                            Simulator& simulator, Random& random) const;

  // Gives a cell another digit: any, one next to its own, or that of another process.
  void mutate(Digits& digits, std::size_t cell, Random& random) const;

 private:
  void minimize_distance(const IncrementalTerms& terms, Digits& digits, Simulator& simulator,
                         Random& random) const;
  std::optional<Start> walk_to_start(const Objective& objective, Digits origin,
                                     Simulator& simulator, Random& random) const;

  const Instance& instance_;
  Term condition_;
  Solutions solutions_;
  IncrementalTerms initial_terms_;  // is a configuration initial; its distance to an initial one
  std::vector<std::vector<int>> cells_by_variable_;  // the cells of each variable
};

// All that the local searches on one instance share. The compiler must outlive it.
struct SearchSpace {
  // Executions start only where the `given` cells have their values.
  SearchSpace(Compiler& compiler, const Daemon& daemon, const std::map<int, Value>& given = {});

  Objective objective(const Query& query) {
    return objective_of(model, distances, starts.condition(), query);
  }

  const Model model;
  Distances distances;
  const Starts starts;
  const SimulationModel simulated;
};

}  // namespace settle::hunting
