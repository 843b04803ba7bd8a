// The search for one argument, case by case. What it derives for one case serves the others, as far
// as it supposes nothing that is false of them. Nothing here is trusted.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "checker/proof/liveness/saturation.h"
#include "checker/proof/liveness/symmetric_cases.h"

namespace settle::sat {

class ArgumentSearch {
 public:
  ArgumentSearch(const Task& task, const Vocabulary& vocabulary, Argument argument, Budget& budget);
  virtual ~ArgumentSearch() = default;

  // Whether it proves each case. It stops at the first that it cannot, and may throw OutOfEffort.
  bool run();
  std::size_t present_case() const { return which_; }
  // The steps that the cases need. Throws Rejected if a fact has no words.
  std::vector<NetworkProof::Step> in_words() const;

 protected:
  using Tier = Saturation::Tier;
  using Conjectures = std::vector<Saturation::Conjecture>;

  // The step that proves the present case.
  virtual std::optional<int> prove_case() = 0;
  virtual void conjecture(const Saturation::Visit& visit, Conjectures& conjectures) = 0;
  virtual void note_proved(std::size_t /*which*/) {}

  // It supposes nothing but what is true of the present case, and the `others`.
  bool supposes_only(const Deduction& step, const std::vector<int>& others = {}) const;
  void suppose_of_case(Rule rule);  // also again, when more invariants are known
  Process subject_of_case() const;  // its first process, if it has one
  const std::vector<std::optional<int>>& conclusions() const { return conclusions_; }

  const Task& task_;
  const Vocabulary& vocabulary_;
  Budget& budget_;
  StepTerms step_terms_;
  Givens givens_;
  Saturation saturation_;

 private:
  std::optional<int> known_conclusion();
  void conclude(std::size_t which, int step);
  void conclude_images();

  std::size_t which_ = 0;
  std::vector<std::optional<int>> conclusions_;  // by case
  std::map<int, std::vector<int>> steps_by_subject_;
  std::set<int> of_present_case_;  // steps
  std::optional<SymmetricCases> symmetric_;
};

}  // namespace settle::sat
