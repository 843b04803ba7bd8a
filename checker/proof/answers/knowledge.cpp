#include "checker/proof/answers/knowledge.h"

#include <fmt/core.h>

#include "checker/proof/search/cycles.h"
#include "core/language/models.h"

namespace settle::sat {

const Termination& Knowledge::termination(bool with_environment, bool deep) {
  with_environment = with_environment && model.has_environment();
  if (const auto known = terminations.find(with_environment);
      known != terminations.end() && !(deep && known->second.is_cut_short))
    return known->second;
  Termination found;
  if (const char* extension = model_extension(*model.instance().declared(), model.daemon())) {
    found.reason = fmt::format("With {}, settle looks for no potential.", extension);
  } else if (runs_into_a_cycle(model, with_environment)) {
    found.reason =
        "From some configuration the protocol can go on moving for ever, so it has no potential.";
  } else {
    found = prove_termination(model, with_environment, !deep, *context);
  }
  return terminations[with_environment] = std::move(found);
}

}  // namespace settle::sat
