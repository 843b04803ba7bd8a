#include "checker/proof/theorem/model_errors.h"

#include <utility>

#include "checker/proof/translation/steps.h"
#include "core/language/walk.h"

namespace settle::logic {
namespace {

Question any_error(std::unique_ptr<Premises> premises, std::vector<Hazard> hazards, Formula where) {
  Formula some = premises->theory.formulas.boolean(false);
  for (Hazard& hazard : hazards) some = some || (hazard.condition = where && hazard.condition);
  Question question = closed(std::move(premises), {some});
  question.hazards = std::move(hazards);
  return question;
}

// It reads no variable, whose axiom would take for granted that its type is not empty.
Question errors_in_declarations(const Argument& argument) {
  auto premises = after_all_stages(argument, Region::anywhere);
  Theory& theory = premises->theory;
  std::vector<Hazard> in_requirements;
  const Formula is_admitted = premises->requirements(&in_requirements);
  std::vector<Hazard> hazards = premises->hazards_of_prefixes();
  for (int i = 0; i < std::ssize(theory.protocol.parameters); ++i)
    Translator(theory, {.hazards = &hazards}, {}).parameter(i);
  for (int i = 0; i < std::ssize(theory.protocol.variables); ++i) {
    const Formula owner = theory.protocol.variables[i].global ? Formula() : premises->subject(0);
    for (const Hazard& hazard : theory.hazards_of_type(i, owner)) hazards.push_back(hazard);
  }
  if (const ExprPtr& bound = argument.claim().within)
    Translator(theory, {.hazards = &hazards, .path = premises->prefixes_fit()},
               premises->prefixes())
        .bound(*bound);
  for (Hazard& hazard : hazards) hazard.condition = is_admitted && hazard.condition;
  hazards.insert(hazards.end(), in_requirements.begin(), in_requirements.end());
  return any_error(std::move(premises), std::move(hazards), theory.formulas.boolean(true));
}

Question errors_in_conditions(const Argument& argument, Region region,
                              const std::vector<ExprPtr>& conditions) {
  auto premises = after_all_stages(argument, region);
  const Claim& claim = argument.claim();
  const bool of_steps =
      region == Region::started && (claim.form == Form::every_step || claim.awaits_step);
  const Moment moment = of_steps ? premises->add_step() : premises->add_configuration();
  const bool is_initial = region == Region::anywhere;
  std::vector<Hazard> hazards;
  for (const ExprPtr& condition : conditions) {
    if (!condition) continue;
    // `initial` may ask for the guards where nothing else does, in configurations that are not
    // reachable.
    if (is_initial &&
        mentions(premises->theory.protocol, *condition, {ExprKind::enabled, ExprKind::terminal}))
      hazards = hazards_of_guards(premises->theory, *moment.now, premises->subject(0));
    Translator(premises->theory, {.now = moment.now, .step = moment.step, .hazards = &hazards},
               is_initial ? Frame() : premises->prefixes())
        .truth(*condition);
  }
  const Formula where = is_initial ? premises->requirements() : premises->prefixes_fit();
  return any_error(std::move(premises), std::move(hazards), where);
}

Question errors_in_moves(const Argument& argument) {
  auto premises = after_all_stages(argument, Region::reachable);
  std::vector<Hazard> hazards =
      hazards_of_moves(premises->theory, *premises->add_configuration().now, premises->subject(0),
                       premises->subject(1));
  const Formula anywhere = premises->theory.formulas.boolean(true);
  return any_error(std::move(premises), std::move(hazards), anywhere);
}

}  // namespace

std::vector<std::function<Question()>> errors_of(const Argument& argument) {
  const Claim& claim = argument.claim();
  return {
      [&] { return errors_in_declarations(argument); },
      [&] {
        return errors_in_conditions(argument, Region::anywhere,
                                    {argument.coverage->protocol.initial});
      },
      [&] { return errors_in_moves(argument); },
      [&] { return errors_in_conditions(argument, Region::reachable, {claim.scope.from}); },
      [&] { return errors_in_conditions(argument, Region::started, {claim.p, claim.q}); },
  };
}

}  // namespace settle::logic
