// The steps of a proof on one network, as the few that a reader needs to follow it.
//
// Steps have one *form* if they have the same rule, the same fact but for its processes and values,
// and the same kind of promise or lemma among their premises. Each form is told once, after those
// that it rests on. Forms that rest on each other, as in an induction, are told together.
#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "core/language/protocol.h"
#include "tools/formats/report/text_facts.h"
#include "tools/formats/report/text_proof.h"

namespace settle {

// The steps must have passed the check of their proof.
class ArgumentWriter {
 public:
  // Steps that lead to one contradiction, and so prove a case of the claim.
  struct Case {
    std::string where;
    std::vector<ProofStep> steps;
    std::set<std::string> forms;
  };

  // `unit` is that of the claim's bound, or null for the steps of the limit.
  ArgumentWriter(const FactFolder& folder, const std::vector<NetworkProof::Step>& steps,
                 const Unit* unit);

  // What several cases use that supposes nothing of any of them.
  const std::vector<ProofStep>& common_steps() const { return common_steps_; }
  const std::vector<Case>& cases() const { return cases_; }
  std::vector<std::string> symmetric_cases() const;

 private:
  using Indices = std::vector<int>;

  // What is worked out of a step.
  struct Known {
    FactWords words;
    std::string form;
    std::set<int> suppositions;
    std::array<int, 4> of_case{-1, -1, -1, -1};  // the last step with each rule that supposes one
    int stage = 0;            // how many rounds, or how many refutations in a row, come before it
    bool ends_early = false;  // it rests on the bound of a lemma
    bool is_of_whole_wait = false;  // in the limit: a `first_step` rests on it
  };

  void study(int index);
  std::string form_of(int index) const;
  Indices conclusions() const;
  std::string case_of(int conclusion) const;

  Indices needed_for(const Indices& goals, const std::set<int>& supposed) const;
  std::vector<ProofStep> tell_contradiction(int goal, const std::set<int>& supposed);
  std::vector<ProofStep> tell(const Indices& steps, const std::set<int>& supposed);
  std::vector<Indices> by_form(const Indices& steps) const;
  void tell_round(const Indices& steps, std::vector<ProofStep>& told);
  void tell_in_order(const std::vector<Indices>& forms, std::vector<ProofStep>& told);
  void tell_refutations(const Indices& form, std::set<int> supposed, std::vector<ProofStep>& told);
  ProofStep numbered(const std::string& opening, std::vector<std::string> clauses);

  std::vector<std::string> clauses_of(const Indices& form) const;
  std::string reasons_of(const Indices& form) const;
  std::string fairness_of(const Indices& form) const;
  std::string contradiction_in_words(int goal) const;
  std::string time_in_words(int count) const;

  const FactFolder& folder_;
  const std::vector<NetworkProof::Step>& steps_;
  const Unit* unit_;
  std::vector<Known> known_;
  std::vector<bool> is_told_;  // where the reader is now
  int number_ = 0;             // of the last step that was told
  std::vector<ProofStep> common_steps_;
  std::vector<Case> cases_;
};

}  // namespace settle
