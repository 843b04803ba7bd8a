#include "checker/study/bound_claim.h"

#include <fmt/core.h>

#include <array>

#include "core/language/precedence.h"
#include "core/language/source_words.h"

namespace settle {
namespace {

std::string prefixes_text(const Scope& scope, SourceWords& words) {
  std::string text;
  for (const Binder& binder : scope.forall)
    text += fmt::format("forall {} in {}: ", binder.name,
                        words.one_line(*binder.set, precedence::range));
  if (scope.from)
    text += fmt::format("from {}: ", words.one_line(*scope.from, precedence::implication));
  if (scope.without_environment) text += "without environment: ";
  return text + (scope.almost_surely ? "almost surely " : "");
}

std::string closed_off(const std::string& bound) {
  return bound.starts_with("if ") ? "(" + bound + ")" : bound;
}

}  // namespace

std::string claim_with_bound(const Claim& claim, const std::string& bound) {
  constexpr std::array units{"steps", "moves", "rounds"};
  SourceWords words;
  const std::string form = claim.form == Form::leadsto
                               ? words.one_line(*claim.p, precedence::implication) + " leadsto"
                               : "eventually";
  return fmt::format("{}{} {} within {} {}", prefixes_text(claim.scope, words), form,
                     words.one_line(*claim.q, precedence::implication), closed_off(bound),
                     units[static_cast<std::size_t>(claim.unit)]);
}

std::optional<std::string> claim_with_bound(const Measure& measure, const std::string& bound) {
  if (measure.kind == MeasureKind::worst_case) {
    return claim_with_bound(Claim{.scope = measure.scope,
                                  .form = Form::eventually,
                                  .q = measure.target,
                                  .unit = measure.unit},
                            bound);
  }
  if (measure.kind != MeasureKind::value) return std::nullopt;
  SourceWords words;
  const Expr& when = *measure.target;
  const bool is_unconditional = when.kind == ExprKind::boolean && when.number != 0;
  return fmt::format(
      "{}always {}{} {} {}", prefixes_text(measure.scope, words),
      is_unconditional ? "" : words.one_line(when, precedence::disjunction) + " implies ",
      words.one_line(*measure.value, precedence::range),
      measure.optimum == Optimum::greatest ? "<=" : ">=", closed_off(bound));
}

}  // namespace settle
