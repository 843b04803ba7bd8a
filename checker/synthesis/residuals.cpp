#include "checker/synthesis/residuals.h"

#include <algorithm>
#include <cassert>

namespace settle::synthesis {

Residuals::Residuals(const Model& model, const Holes& holes, Formula& formula)
    : model_(model), terms_(model.terms()), formula_(formula), out_(formula.terms()) {
  for (const NumberedHole& hole : holes.all) {
    const Definition& definition = model.instance().protocol().definitions[hole.definition];
    first_entries_[&definition.hole->entries] = hole.first_entry;
  }
}

void Residuals::go_to(const Digits& configuration, const Step* step, const Digits* after) {
  configuration_ = &configuration;
  step_ = step;
  after_ = after;
  ++visit_;
}

bool Residuals::reads_a_hole(Term term) const {
  return std::ranges::any_of(terms_.subterms({&term, 1}),
                             [&](Term part) { return terms_.is_entry(part); });
}

Term Residuals::of(Term term) {
  if (term == false_term || term == true_term) return term;
  const auto index = static_cast<std::size_t>(term);
  if (index >= known_.size()) known_.resize(index + 1);
  if (known_[index].visit == visit_) return known_[index].residual;
  const Term residual = compute(term);
  known_[index] = {residual, visit_};
  return residual;
}

Term Residuals::compute(Term term) {
  const TermNode node = terms_[term];
  if (node.op == Op::constant) return out_.constant(node.number);
  if (node.op == Op::input) return input(terms_.input_of(term));
  const Term a = of(node.a);
  switch (node.op) {
    case Op::lookup:
      if (terms_.is_entry(term)) return entry(term, a);
      if (out_.is_constant(a)) return out_.constant(look_up(terms_.table_of(term), out_[a].number));
      return out_.lookup(terms_.table_of(term), a);
    case Op::choose: {
      if (out_.is_constant(a)) return of(a != false_term ? node.b : node.c);
      const Term then = of(node.b);
      return out_.choose(a, then, of(node.c));
    }
    default:
      if (a == (node.op == Op::both ? false_term : true_term) &&
          (node.op == Op::both || node.op == Op::either))
        return a;
      return out_.apply(node.op, a, of(node.b));
  }
}

Term Residuals::input(const Input& input) {
  if (input.kind == Input::Kind::cell) return out_.constant((*configuration_)[input.index]);
  assert(input.kind == Input::Kind::next_cell || input.kind == Input::Kind::moved);
  if (step_ == nullptr) return out_.input(input);
  if (input.kind == Input::Kind::next_cell) return out_.constant((*after_)[input.index]);
  const bool has_moved = std::ranges::any_of(*step_, [&](const Move& move) {
    return move.process == input.index &&
           (input.action == any_program_action ? is_program(model_.instance().protocol(), move)
                                               : move.action == input.action);
  });
  return has_moved ? true_term : false_term;
}

// The position depends on the entries if one hole is given the result of another.
Term Residuals::entry(Term lookup, Term position) {
  const Table& table = terms_.table_of(lookup);
  const int first = first_entries_.at(&table);
  const Bounds range = out_.bounds(position);
  const auto clamped = [&](std::int64_t index) {
    return static_cast<int>(std::clamp<std::int64_t>(index, 0, std::ssize(table) - 1));
  };
  Term value = formula_.entry(first + clamped(range.high));
  for (int i = clamped(range.high) - 1; i >= clamped(range.low); --i)
    value =
        out_.choose(out_.less(position, out_.constant(i + 1)), formula_.entry(first + i), value);
  return value;
}

}  // namespace settle::synthesis
