#include "checker/proof/theorem/promises.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "checker/proof/syntax/lemma_scope.h"
#include "checker/proof/theorem/tuning.h"

namespace settle::logic {
namespace {

// The moment depends on the prefixes that the target uses, so each of those has one value. So has
// the prefix of an induction. The others stay universal.
struct Promise {
  int lemma = 0;
  Premises::Chosen chosen;
  Moment moment;
};

// An integer prefix is tried with the claim's own, and with E if the trigger is `E == prefix`.
Terms values_for(Premises& premises, int index, std::size_t position, const Terms& processes) {
  Formulas& formulas = premises.theory.formulas;
  const Claim& lemma = premises.theory.protocol.claims[index];
  Formula shape;
  premises.for_each_case(index, [&](const Frame& frame) {
    shape = frame[position].term;
    return formulas.boolean(true);
  });
  if (!shape.is_set()) return {};
  if (shape->sort == Sort::process) return processes;
  if (shape->sort == Sort::boolean) return {formulas.boolean(false), formulas.boolean(true)};
  if (index == premises.argument().claim_index) {
    const Formula own = premises.prefixes()[position].term;
    return {premises.induction() == position ? own + -1 : own};
  }
  Terms values;
  for (const Symbolic& own : premises.prefixes()) values.push_back(own.term);
  if (lemma.p && lemma.p->kind == ExprKind::equal &&
      !has_part(*lemma.p->operands[0],
                [](const Expr& part) { return part.kind == ExprKind::local; })) {
    values.push_back(premises.value(*lemma.p->operands[0], premises.moments().front(), {}).term);
  }
  std::erase_if(values,
                [](Formula value) { return !value.is_set() || value->sort != Sort::integer; });
  return values;
}

std::vector<Promise> promises_of(Premises& premises, int index, const Terms& processes) {
  const Claim& lemma = premises.theory.protocol.claims[index];
  std::vector<Promise> promises{{index}};
  for (std::size_t i = 0; i < lemma.scope.forall.size(); ++i) {
    std::vector<std::optional<Symbolic>> values(1);
    if (uses(*lemma.q, static_cast<int>(i)) ||
        (index == premises.argument().claim_index && premises.induction() == i)) {
      values.clear();
      for (const Formula value : values_for(premises, index, i, processes))
        values.emplace_back(scalar(value));
    }
    for (const Promise& shorter : std::exchange(promises, {})) {
      for (const auto& value : values) {
        if (promises.size() < theorem_tuning::most_promised_moments)
          promises.emplace_back(shorter).chosen.push_back(value);
      }
    }
  }
  return promises;
}

void keep(Premises& premises, const Promise& promise, bool is_timed) {
  const Claim& lemma = premises.theory.protocol.claims[promise.lemma];
  Formulas& formulas = premises.theory.formulas;
  Frame known;
  for (const auto& value : promise.chosen) known.push_back(value.value_or(none_value(formulas)));
  const Formula has_target = premises.truth(*lemma.q, promise.moment, known);
  const Formula is_kept = premises.for_each_case(
      promise.lemma,
      [&](const Frame& frame) {
        Formula all = formulas.boolean(true);
        for (const Moment moment : premises.moments()) {
          if (moment.now == promise.moment.now) continue;
          // An induction hypothesis is of no use before the first step.
          if (is_timed && moment.step != nullptr &&
              promise.lemma == premises.argument().claim_index)
            continue;
          const Formula is_triggered =
              lemma.p ? premises.truth(*lemma.p, moment, frame) : formulas.boolean(true);
          Formula follows = has_target;
          if (is_timed) {
            const Formula bound = Translator(premises.theory, {}, frame).bound(*lemma.within);
            follows =
                follows && time_of(premises, promise.moment) <= time_of(premises, moment) + bound;
          }
          all = all && implies(is_triggered, follows);
        }
        return all;
      },
      promise.chosen);
  premises.add(is_kept, "The lemma " + lemma.name + ".", promise.lemma);
}

// The later lemmas are the nearer to the claim, and so come first.
void add_moments(Premises& premises, Terms processes, bool is_timed) {
  const Argument& argument = premises.argument();
  const Protocol& protocol = premises.theory.protocol;
  for (int variable = 0; variable < std::ssize(protocol.variables); ++variable) {
    if (!protocol.variables[variable].global || protocol.variables[variable].indices) continue;
    const Symbolic held = premises.theory.read(premises.moments().front().now, {variable});
    if (held.term.is_set() && held.term->sort == Sort::process) processes.push_back(held.term);
  }
  premises.theory.formulas.witnesses_are_subjects = false;
  std::vector<Promise> promises;
  for (const int index : std::views::reverse(argument.lemmas)) {
    const Claim& lemma = protocol.claims[index];
    const bool recurs = lemma.form == Form::leadsto || lemma.form == Form::always_eventually ||
                        (lemma.form == Form::eventually && (is_timed || !lemma.within) &&
                         starts_anywhere(protocol, lemma));
    if (!recurs || (index == argument.claim_index && !premises.induction()) ||
        (is_timed && !(lemma.within && lemma.unit == argument.claim().unit)) ||
        !covers_executions(protocol, lemma, argument.claim(), premises.region()))
      continue;
    for (Promise& promise : promises_of(premises, index, processes)) {
      if (promises.size() == theorem_tuning::most_promised_moments) break;
      promise.moment = lemma.awaits_step ? premises.add_step() : premises.add_configuration();
      promises.push_back(std::move(promise));
    }
  }
  for (const Promise& promise : promises) keep(premises, promise, is_timed);
}

}  // namespace

void add_promised_moments(Premises& premises, const Terms& processes) {
  add_moments(premises, processes, false);
}

void add_timed_moments(Premises& premises) {
  add_moments(premises, premises.prefix_processes(), true);
}

Formula time_of(Premises& premises, Moment moment) {
  return premises.theory.formulas.apply("the time@" + moment.now->name, Sort::integer);
}

}  // namespace settle::logic
