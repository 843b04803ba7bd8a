#include "checker/proof/answers/knowledge.h"

#include "checker/proof/search/cycles.h"

namespace settle::sat {

const Termination& Knowledge::termination(bool with_environment) {
  with_environment = with_environment && model.has_environment();
  if (const auto known = terminations.find(with_environment); known != terminations.end())
    return known->second;
  Termination found;
  if (runs_into_a_cycle(model, with_environment)) {
    found.reason =
        "From some configuration the protocol can go on moving for ever, so it has no potential.";
  } else {
    found = prove_termination(model, with_environment, *context);
  }
  return terminations[with_environment] = std::move(found);
}

}  // namespace settle::sat
