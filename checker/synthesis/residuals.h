// What is left of a model's term in one configuration or step: a term over the entries alone.
#pragma once

#include <map>
#include <vector>

#include "checker/synthesis/formula.h"
#include "core/model/model.h"

namespace settle::synthesis {

class Residuals {
 public:
  Residuals(const Model& model, const Holes& holes, Formula& formula);

  // The later terms are read here. All must outlive those calls. Without a step, whatever a term
  // reads of one is left as an input.
  void go_to(const Digits& configuration, const Step* step = nullptr,
             const Digits* after = nullptr);
  // It is one of the formula's terms. The term must read no nested claim.
  Term of(Term term);

  bool reads_a_hole(Term term) const;

 private:
  struct Known {
    Term residual{};
    std::uint64_t visit = 0;  // the call of go_to that it belongs to
  };

  Term compute(Term term);
  Term input(const Input& input);
  Term entry(Term lookup, Term position);

  const Model& model_;
  const Terms& terms_;
  Formula& formula_;
  Terms& out_;
  std::map<const Table*, int> first_entries_;
  const Digits* configuration_ = nullptr;
  const Step* step_ = nullptr;
  const Digits* after_ = nullptr;
  std::vector<Known> known_;  // by term
  std::uint64_t visit_ = 0;
};

}  // namespace settle::synthesis
