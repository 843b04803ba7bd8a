// Predicates and the behaviour of an actor, as terms.
#pragma once

#include <map>
#include <vector>

#include "core/base/error.h"
#include "core/model/term.h"

namespace settle {

struct Predicate {
  Term holds = true_term;
  Term erroneous = false_term;  // where it has no value
};

struct Behavior {
  struct Write {
    int cell = 0;
    Term happens{};
    Term digit{};
  };
  struct Fraction {
    Term numerator = true_term;
    Term denominator = true_term;
  };
  // One way for the coins to fall. Its probability is the product of the fractions.
  struct Outcome {
    Term happens{};
    std::vector<Fraction> fractions;
    std::vector<Write> writes;
    Term messages = false_term;  // how many it sends, with those that a full channel drops
  };
  // An action with a value for each `any`. It is open to the daemon where some outcome happens.
  struct Alternative {
    int action = 0;
    std::vector<Outcome> outcomes;
    std::vector<std::int64_t> picks;  // which way each `any` goes, in the order of the text
    int partner = -1;                 // the other end of an interaction
    bool is_fault = false;            // as its action is
  };

  // `erroneous`, then for each outcome `happens`, its fractions and its writes, in that order.
  std::vector<Term> all_terms() const {
    std::vector<Term> all{erroneous};
    for (const Alternative& alternative : alternatives) {
      for (const Outcome& outcome : alternative.outcomes) {
        all.push_back(outcome.happens);
        for (const Fraction& f : outcome.fractions)
          all.insert(all.end(), {f.numerator, f.denominator});
        for (const Write& write : outcome.writes)
          all.insert(all.end(), {write.happens, write.digit});
      }
    }
    return all;
  }

  std::vector<Write> all_writes() const {
    std::vector<Write> all;
    for (const Alternative& alternative : alternatives) {
      for (const Outcome& outcome : alternative.outcomes) {
        all.insert(all.end(), outcome.writes.begin(), outcome.writes.end());
      }
    }
    return all;
  }

  std::size_t outcome_count() const {
    std::size_t count = 0;
    for (const Alternative& alternative : alternatives) count += alternative.outcomes.size();
    return count;
  }

  Term erroneous = false_term;
  std::vector<Alternative> alternatives;
  // For the cell of a global: where the actor may change it by one of Action::updates.
  std::map<int, Term> updates;
  // For each `any` that SolverForm leaves open: the integer that it asks of a range, or the
  // position that it asks of a set. If there is no such element, it gets the least one.
  std::vector<Term> open_picks;
};

}  // namespace settle
