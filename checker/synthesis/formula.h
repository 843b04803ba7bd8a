// What is known of the solutions, as a formula over the entries of the holes.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/sat/encoder.h"
#include "checker/synthesis/holes.h"

namespace settle::synthesis {

// Conditions on the entries that no solution meets all together.
using Lesson = std::vector<Term>;

class Formula {
 public:
  // Another `variant` tries the candidates in another order.
  Formula(const Holes& holes, int variant, const Context& context);

  // Its inputs are the entries, as cells.
  Terms& terms() { return terms_; }
  Term entry(int index) const { return entries_[index]; }
  sat::Circuit& circuit() { return circuit_; }
  sat::Literal holds(Term condition) { return encoder_.holds(condition); }
  sat::Literal has(int entry, std::int64_t digit) const {
    return numbers_[entry].cases[digit].literal;
  }

  std::int64_t value_in(const Filling& filling, Term term) const;
  Lesson just(const Filling& filling);
  // Returns the lesson without the conditions that follow from others.
  Lesson learn(Lesson lesson);
  // The same lesson in these terms.
  Lesson copy_of(const Formula& other, const Lesson& lesson);

  // It is open if the work is not enough.
  sat::Answer solve(std::int64_t most_work) { return circuit_.solve({}, most_work); }
  Filling candidate() const;  // of the last solution
  std::int64_t work() const { return all_work - budget_.left(); }

 private:
  static constexpr std::int64_t all_work = std::int64_t{1} << 62;

  Term copy_of(const Terms& from, Term term);

  sat::Budget budget_;
  sat::Circuit circuit_;
  sat::Arithmetic arithmetic_{circuit_};
  Terms terms_;
  std::vector<Term> entries_;
  std::vector<sat::Number> numbers_;
  sat::Encoder encoder_;
};

}  // namespace settle::synthesis
