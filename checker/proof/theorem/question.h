// What a rule asks the solver: whether each of some goals contradicts what is known.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "checker/proof/theorem/premises.h"

namespace settle::logic {

// The first moment of the premises is the one at which a goal would go wrong.
struct Question {
  std::unique_ptr<Premises> moments;
  std::vector<Premise> premises;
  Terms goals;
  std::vector<Hazard> hazards;  // if the one goal is that some error occurs
};

inline std::unique_ptr<Premises> after_all_stages(const Argument& argument, Region region) {
  return std::make_unique<Premises>(argument, argument.stages.size(), region);
}

inline Question closed(std::unique_ptr<Premises> premises, Terms goals,
                       bool is_conclusion = false) {
  std::vector<Premise> known = premises->close(is_conclusion);
  return {std::move(premises), std::move(known), std::move(goals)};
}

}  // namespace settle::logic
