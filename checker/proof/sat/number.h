// Integers in a circuit.
//
// One with few values is one-hot: it has a literal for each value, and just one of them is true.
// That is what a solver reasons best about. Any other is in binary, so that a type of 2^62 values
// takes 63 literals.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "checker/proof/sat/binary.h"

namespace settle::sat {

struct Number {
  struct Case {
    std::int64_t value = 0;
    Literal literal{};
  };

  static Number constant(std::int64_t value) { return {{value, value}, {{value, true_literal}}}; }
  static Number flag(Literal literal);

  bool is_one_hot() const { return !cases.empty(); }

  Bounds bounds;
  std::vector<Case> cases;  // by ascending value; empty if it is in binary
  binary::Bits bits;
};

class Arithmetic {
 public:
  explicit Arithmetic(Circuit& circuit) : circuit_(circuit) {}

  Circuit& circuit() const { return circuit_; }

  // A new unknown from 0 to size - 1.
  Number unknown(std::int64_t size, bool one_hot);

  Literal equal(const Number& a, const Number& b);
  Literal less(const Number& a, const Number& b);
  Literal is_true(const Number& a) { return !equal(a, Number::constant(0)); }
  Number choose(Literal condition, const Number& then, const Number& otherwise);
  Number look_up(const Table& table, const Number& position);
  // What `compute` gives, which must be within the bounds.
  Number apply(Op op, const Number& a, const Number& b, Bounds bounds);

  // Adds clauses.
  void require_equal_if(Literal condition, const Number& a, const Number& b);

  std::int64_t value(const Number& number) const;  // in the last solution

 private:
  // The one-hot number that has each value where one of its conditions holds. Exactly one must
  // hold.
  Number one_hot_from(const std::map<std::int64_t, Literals>& conditions);
  binary::Bits bits_of(const Number& number);

  Circuit& circuit_;
  std::unordered_map<std::vector<std::int64_t>, Literal, WordsHash> equalities_;
};

}  // namespace settle::sat
