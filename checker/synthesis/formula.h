// What is known of the solutions, as a formula over the entries of the holes.
#pragma once

#include <optional>
#include <vector>

#include "checker/proof/sat/encoder.h"
#include "checker/synthesis/holes.h"
#include "checker/synthesis/reachability.h"

namespace settle::synthesis {

// Conditions on the entries that no solution meets all together.
using Lesson = std::vector<Term>;

// That an entry has a digit, or that it has another one.
struct EntryTest {
  int entry = 0;
  std::int64_t digit = 0;
  bool is_equal = true;

  friend auto operator<=>(const EntryTest&, const EntryTest&) = default;
};
// No solution passes all of these. Unlike a lesson, it means the same in every formula.
using Nogood = std::vector<EntryTest>;
Nogood nogood_of(const Filling& filling);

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
  // Tests that the filling passes, and that imply the lesson. It seeks few.
  Nogood nogood_from(const Lesson& lesson, const Filling& filling) const;
  void learn(const Nogood& nogood);
  // Adds that the literals and the condition do not all hold.
  void forbid(sat::Literals together, Term condition = true_term);

  void require(Reachability way) { ways_.push_back(std::move(way)); }

  // It is open if the work is not enough.
  sat::Answer solve(std::int64_t most_work);
  Filling candidate() const;  // of the last solution
  std::int64_t work() const { return all_work - budget_.left(); }

 private:
  static constexpr std::int64_t all_work = std::int64_t{1} << 62;

  std::optional<EntryTest> test_in(Term term, const Filling& filling) const;
  void add_tests_that_decide(Term condition, const Filling& filling, Nogood& nogood) const;

  sat::Budget budget_;
  sat::Circuit circuit_;
  sat::Arithmetic arithmetic_{circuit_};
  Terms terms_;
  std::vector<Term> entries_;
  std::vector<sat::Number> numbers_;
  sat::Encoder encoder_;
  std::vector<Reachability> ways_;
};

}  // namespace settle::synthesis
