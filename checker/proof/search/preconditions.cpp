#include "checker/proof/search/preconditions.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "checker/proof/search/model_terms.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

CellSet wide_cells_in(const Model& model, Term condition) {
  CellSet cells = model.cells_read({&condition, 1});
  for (const int cell : cells_in(cells)) {
    const Domain& domain = model.instance().cells()[cell].domain;
    cells[cell] =
        domain.kind == Domain::Kind::range && domain.size() >= proof_tuning::least_wide_range;
  }
  return cells;
}

// The terms of an outcome are 0 wherever it does not happen. This takes that test away.
Term unguarded(const Terms& terms, Term term, Term guard) {
  const TermNode& node = terms[term];
  if (term == guard) return true_term;
  if ((node.op == Op::choose || node.op == Op::both) && node.a == guard) return node.b;
  return node.op == Op::both && node.b == guard ? node.a : term;
}

Term precondition(Terms& terms, const Behavior::Outcome& outcome, Term condition) {
  return terms.substitute(condition, [&](Term cell) {
    const auto write =
        std::ranges::find(outcome.writes, terms.input_of(cell).index, &Behavior::Write::cell);
    if (write == outcome.writes.end()) return cell;
    return terms.choose(unguarded(terms, write->happens, outcome.happens),
                        unguarded(terms, write->digit, outcome.happens), cell);
  });
}

// Adds the new ones to `found`, as far as there is room.
void add_preconditions(const Model& model, Term condition, std::vector<Term>& found) {
  const CellSet wide = wide_cells_in(model, condition);
  if (wide.count() < 2) return;
  Terms& terms = model.terms();
  const auto is_wide = [&](const Behavior::Write& write) { return wide.test(write.cell); };
  for (const CompiledActor& actor : model.actors()) {
    if (!wide.is_subset_of(actor.writes)) continue;
    for (const Behavior::Alternative& alternative : actor.behavior.alternatives) {
      for (const Behavior::Outcome& outcome : alternative.outcomes) {
        if (found.size() > proof_tuning::most_preconditions) return;
        if (std::cmp_less(std::ranges::count_if(outcome.writes, is_wide), wide.count())) continue;
        const Term earlier = precondition(terms, outcome, condition);
        if (!terms.is_constant(earlier) && !reads_a_pick(terms, earlier) &&
            std::ranges::count(found, earlier) == 0)
          found.push_back(earlier);
      }
    }
  }
}

}  // namespace

std::vector<Term> with_preconditions(const Model& model, std::vector<Term> conditions) {
  for (std::size_t given = 0, count = conditions.size(); given < count; ++given) {
    for (const Term conjunct : conjuncts_of(model.terms(), conditions[given])) {
      std::vector<Term> found{conjunct};
      for (std::size_t i = 0; i < found.size(); ++i) add_preconditions(model, found[i], found);
      conditions.insert(conditions.end(), found.begin() + 1, found.end());
    }
  }
  return conditions;
}

}  // namespace settle::sat
