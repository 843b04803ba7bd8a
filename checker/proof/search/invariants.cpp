#include "checker/proof/search/invariants.h"

#include <cassert>

#include "checker/proof/search/model_terms.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

std::vector<Term> guesses_for(const Model& model, Term entry,
                              const std::vector<Term>& suggestions) {
  Terms& terms = model.terms();
  if (entry == true_term) return {};  // nothing new is known where such a stage begins
  std::vector<Term> guesses = conjuncts_of(terms, entry);
  for (const Term suggestion : suggestions) {
    for (const Term part : conjuncts_of(terms, suggestion)) guesses.push_back(part);
  }
  for (const int cell : cells_in(model.cells_read({&entry, 1}))) {
    const std::int64_t size = model.instance().cells()[cell].domain.size();
    for (std::int64_t digit = 0; digit < size && size <= proof_tuning::most_guessed_values; ++digit)
      guesses.push_back(terms.negation(terms.equal(model.digit(cell), terms.constant(digit))));
  }
  return guesses;
}

// Drops guesses until all hold at `time` wherever `given` does, and at time 1 given also that all
// held at time 0. Returns false if the budget falls to `reserve` first.
bool houdini(Unrolling& unrolling, std::vector<Term>& guesses, const Literals& given, int time,
             std::int64_t reserve) {
  struct Guess {
    Term term;
    Literal before, after, broken;
  };
  Circuit& circuit = unrolling.circuit();
  const Literal active = circuit.fresh();
  Literals some_is_broken{!active};
  std::vector<Guess> left;
  for (const Term term : guesses) {
    left.push_back({term, unrolling.holds(term, 0), unrolling.holds(term, time), circuit.fresh()});
    circuit.add({!left.back().broken, !left.back().after});
    some_is_broken.push_back(left.back().broken);
  }
  circuit.add(some_is_broken);
  Answer answer = Answer::satisfiable;
  while (answer == Answer::satisfiable && circuit.budget().left() > reserve) {
    Literals assumptions = given;
    assumptions.push_back(active);
    for (const Guess& guess : left) assumptions.push_back(time > 0 ? guess.before : true_literal);
    answer = circuit.solve(assumptions, circuit.budget().left() - reserve);
    [[maybe_unused]] const std::size_t dropped = std::erase_if(left, [&](const Guess& guess) {
      if (answer != Answer::satisfiable || circuit.value(guess.after)) return false;
      circuit.add({!guess.broken});
      return true;
    });
    assert(answer != Answer::satisfiable || dropped > 0);
  }
  circuit.add({!active});
  guesses.clear();
  for (const Guess& guess : left) guesses.push_back(guess.term);
  return answer == Answer::unsatisfiable;
}

// An inductive invariant of the last stage. The earlier stages have theirs already.
Term find_invariant(Unrolling& unrolling, const Stages& stages,
                    const std::vector<Term>& suggestions, std::int64_t reserve) {
  const Term entry = stages.back().entry;
  std::vector<Term> guesses = guesses_for(unrolling.model(), entry, suggestions);
  if (guesses.empty()) return true_term;
  StagedPath path(unrolling, stages);
  const Literal inside = path.in_last_stage(0);
  const bool proved =
      houdini(unrolling, guesses, {inside, path.lasts(0), unrolling.holds(entry, 0)}, 0, reserve) &&
      houdini(unrolling, guesses, {inside, path.lasts(1)}, 1, reserve);
  return proved ? conjunction_of(unrolling.model().terms(), guesses) : true_term;
}

}  // namespace

Stages Invariants::assumed_in(Terms& terms, Stages stages) const {
  stages[0].invariant = terms.both(stages[0].invariant, known_);
  return stages;
}

Stages Invariants::strengthened(Unrolling& unrolling, const Stages& stages) {
  Terms& terms = unrolling.model().terms();
  const std::int64_t reserve = unrolling.circuit().budget().left() / 2;
  Stages done;
  for (const Stage& stage : assumed_in(terms, stages)) {
    done.push_back(stage);
    if (!proved_.contains(done))
      proved_.emplace(done, find_invariant(unrolling, done, suggestions_, reserve));
    done.back().invariant = terms.both(stage.invariant, proved_.at(done));
  }
  for (const Term lemma : lemmas_) done[0].invariant = terms.both(done[0].invariant, lemma);
  return done;
}

}  // namespace settle::sat
