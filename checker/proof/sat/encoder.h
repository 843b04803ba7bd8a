// Terms as numbers in a circuit. Only what is asked for is encoded, and each term once.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "checker/proof/sat/sums.h"

namespace settle::sat {

class Encoder {
 public:
  // `input` gives the number for each input of the terms. It may call this encoder.
  Encoder(const Terms& terms, Arithmetic& arithmetic, std::function<Number(const Input&)> input)
      : terms_(terms), arithmetic_(arithmetic), input_(std::move(input)) {}

  const Number& number(Term term);
  Literal holds(Term term) { return arithmetic_.is_true(number(term)); }

 private:
  // The linear form of a sum, or of the difference in a comparison, if it has more than two parts.
  std::optional<LinearForm> long_sum_in(Term term) const;
  // These need the operands encoded.
  Number encode_operation(Term term);
  Number encode_sum(Op op, const LinearForm& form);
  void equate_remainders(Term term);

  const Terms& terms_;
  Arithmetic& arithmetic_;
  std::function<Number(const Input&)> input_;
  std::unordered_map<Term, Number> numbers_{{false_term, Number::constant(0)}};
  std::map<std::vector<std::int64_t>, Term> remainders_;  // by key_of_remainder
};

}  // namespace settle::sat
