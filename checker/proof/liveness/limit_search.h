// The search for a contradiction in the limit. Where nothing more follows, it supposes a value for
// some constant. A contradiction then refutes the latest supposition that it needs, as a conflict
// does in a SAT solver.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "checker/proof/liveness/argument_search.h"

namespace settle::sat {

class LimitSearch final : public ArgumentSearch {
 public:
  // What is known of a loop that would refute the present case.
  struct Loop {
    Term each_step = true_term;
    std::vector<int> movers;                     // the actors that may move in it
    std::vector<std::pair<Process, int>> moves;  // and the actions that they may take
  };

  LimitSearch(const Task& task, const Vocabulary& vocabulary, Budget& budget);

  // After a search that has failed: the loops that are left by the last split, if there was one,
  // and then all that are left.
  std::vector<Loop> possible_loops();

 private:
  // A fact to suppose, with the process that it is about.
  struct Split {
    int fact = 0;
    Process focus = no_process;
  };

  std::optional<int> prove_case() override;
  void conjecture(const Saturation::Visit& visit, Conjectures& conjectures) override;
  bool has_a_last_link();
  std::optional<int> chain_lemmas();
  void select();
  bool refute_a_supposition(int contradiction_step);
  std::set<Term> open_alternatives();
  std::vector<Split> best_splits();
  void suppose(const Split& split);
  std::optional<int> saturate(Tier last);
  bool go_further();
  bool rule_out_by_invariants();
  Term known_of_each_step(bool only_configurations);
  Loop possible_loop();

  Terms& terms_;
  bool is_on_whole_wait_ = false;                            // and not only on its limit
  std::vector<int> suppositions_;                            // steps, from the first
  std::vector<Split> splits_;                                // one for each
  std::set<std::pair<std::size_t, Term>> tried_conditions_;  // for invariants, each with its case
  std::map<int, bool> has_words_;                            // by fact
};

}  // namespace settle::sat
