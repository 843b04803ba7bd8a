// A neighbourhood that is asked about many goals, again and again as its premises change.
//
// Most goals are possible, and stay so. So it keeps the solutions that it has found, and calls the
// solver only for a goal that none of them meets together with the present premises.
#pragma once

#include <array>
#include <bitset>
#include <span>
#include <unordered_map>
#include <vector>

#include "checker/proof/liveness/neighborhood.h"
#include "checker/proof/tuning.h"

namespace settle::sat {

class Site {
 public:
  struct Goal {
    std::array<Term, 2> terms{};  // both must hold
    int fact = 0;  // once a goal is impossible, the later ones for the same fact are left out
    Term wish = true_term;  // a solution with it is likely to last
    bool ends_all = false;  // once it is impossible, all later goals are left out
  };
  struct Impossible {
    std::size_t goal = 0;
    std::vector<std::size_t> premises;  // the positions of those that this needs
    bool needs_second_term = false;
  };

  Site(const Model& model, const WriteSummaries& summaries, const Place& place,
       const Context& context);

  // Earlier premises are preferred. It throws OutOfEffort after `work`, and is then of no more use.
  // The site of the whole network may leave out some goals once it has found one impossible.
  std::vector<Impossible> ask(std::span<const Term> premises, std::span<const Goal> goals,
                              std::int64_t work, std::int64_t work_of_a_goal);
  std::int64_t work_left() const { return budget_.left(); }

 private:
  using Solutions = std::bitset<proof_tuning::kept_solutions>;
  struct Condition {
    Term term{};
    Literal literal{};
    Solutions is_true_in;
    int times_open = 0;  // these two are of a goal
    bool excludes_the_wish = false;
  };

  std::vector<Impossible> try_each(std::span<const Term> premises, std::span<const Goal> goals,
                                   std::int64_t work_of_a_goal, bool is_last_try);
  std::size_t position_of(Term term);
  void evaluate_from(std::size_t first_condition);
  void keep_solution(Solutions& meeting_premises);

  const Terms& terms_;
  bool is_large_;
  Budget budget_;
  Neighborhood neighborhood_;
  std::vector<Condition> conditions_;
  std::unordered_map<Term, std::size_t> positions_;
  std::vector<std::vector<std::int64_t>> solutions_;  // the values of the inputs in each
  std::size_t next_to_replace_ = 0;
};

}  // namespace settle::sat
