// Terms about two steps of one execution, which need not follow each other. A plain term speaks of
// the first step, or of the configuration before it.
#pragma once

#include <unordered_map>
#include <vector>

#include "core/model/model.h"

namespace settle::sat {

// What a term reads. Each list is ascending.
struct Support {
  bool is_only_about_globals() const { return owners.empty() && movers.empty(); }

  std::vector<int> cells;
  std::vector<Process> owners;  // of those cells
  std::vector<Process> movers;  // whose moves it observes
  bool is_about_steps = false;
};

class StepTerms {
 public:
  explicit StepTerms(const Model& model) : model_(model), terms_(model.terms()) {}

  Term after(Term of_a_configuration);
  Term in_second_step(Term term);
  const Support& support(Term term);

 private:
  using Images = std::unordered_map<Term, Term>;

  template <class Change>
  Term image_of(Term term, Images& images, const Change& change);

  const Model& model_;
  Terms& terms_;
  Images after_;
  Images in_second_step_;
  std::unordered_map<Term, Support> supports_;
};

}  // namespace settle::sat
