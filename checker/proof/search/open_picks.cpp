#include "checker/proof/search/open_picks.h"

#include <fmt/core.h>

#include <cstdint>
#include <limits>
#include <set>
#include <vector>

#include "checker/proof/sat/encoder.h"
#include "checker/proof/tuning.h"
#include "core/semantics/steps.h"

namespace settle::sat {
namespace {

// What the open picks ask for in some step from the configuration that has an error.
std::set<std::int64_t> picks_of_an_error(const Model& model, const Digits& digits,
                                         const Context& context) {
  Budget unlimited(context, std::numeric_limits<std::int64_t>::max());
  Circuit circuit(unlimited);
  Arithmetic arithmetic(circuit);
  Encoder encoder(model.terms(), arithmetic, [&](const Input& input) {
    return input.kind == Input::Kind::pick ? arithmetic.unknown(input.size, /*one_hot=*/false)
                                           : Number::constant(digits[input.index]);
  });
  std::vector<Number> picks;
  for (const CompiledActor& actor : model.actors()) {
    for (const Term pick : actor.behavior.open_picks) picks.push_back(encoder.number(pick));
  }
  std::set<std::int64_t> values;
  if (circuit.solve({encoder.holds(model.step_error(true))},
                    static_cast<std::int64_t>(proof_tuning::usual_work)) == Answer::satisfiable) {
    for (const Number& pick : picks) values.insert(arithmetic.value(pick));
  }
  return values;
}

}  // namespace

void report_error_of_picks(const Model& model, const Configuration& configuration,
                           const Context& context) {
  const Digits digits = model.encode(configuration);
  if (model.has_open_picks()) {
    check_steps(model.instance(), model.daemon(), configuration, true,
                picks_of_an_error(model, digits, context));
  }
  report_step_error(model, digits, true);
}

std::string why_unconfirmed(const TooManyToList& error) {
  return fmt::format(
      "The solver found an execution that would decide this. To confirm it, the replayer would "
      "have "
      "to try each value of an `any`, but {}. Try a smaller range.",
      error.what());
}

}  // namespace settle::sat
