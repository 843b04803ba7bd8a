// The circuits for terms, against the terms' own evaluation.

#include "checker/proof/sat/encoder.h"

#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "core/model/routine.h"

namespace settle::sat {
namespace {

class RandomTerms {
 public:
  explicit RandomTerms(std::uint64_t seed) : random_(seed) {
    constexpr std::int64_t sizes[] = {2, 3, 7, 20, 100, 1000, std::int64_t{1} << 62};
    for (int cell = 0; cell < 4; ++cell)
      inputs.push_back({.index = cell, .size = sizes[below(std::size(sizes))]});
  }

  std::int64_t below(std::uint64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  Term draw(int depth) {
    constexpr std::int64_t least = std::numeric_limits<std::int64_t>::min();
    constexpr std::int64_t constants[] = {0, 1, -1, 2, 3, -5, 63, 64, least, -(least + 1)};
    if (depth == 0) {
      return below(3) == 0 ? terms.constant(constants[below(std::size(constants))])
                           : terms.input(inputs[below(inputs.size())]);
    }
    const Term a = draw(depth - 1);
    const Term b = draw(static_cast<int>(below(depth)));
    switch (below(8)) {
      case 0:
        return terms.lookup({4, -2, -2, 9, 0}, a);
      case 1:
        return terms.choose(terms.less(draw(0), a), a, b);
      case 2:
        return compared_sum(terms.add(a, b));
      default:
        constexpr int first = static_cast<int>(Op::equal);
        constexpr int last = static_cast<int>(Op::multiply_overflows);
        return terms.apply(static_cast<Op>(first + below(last - first + 1)), a, b);
    }
  }

  Terms terms;
  std::vector<Input> inputs;

 private:
  Term compared_sum(Term sum) {
    for (int i = 0; i < 5; ++i) {
      const Term flag = terms.less(terms.constant(below(4)), draw(0));
      const Term part = terms.apply(Op::multiply, flag, terms.constant(below(4)));
      sum = terms.apply(below(3) == 0 ? Op::subtract : Op::add, sum, part);
    }
    return terms.apply(below(2) == 0 ? Op::less : Op::equal, sum, terms.constant(below(12)));
  }

  std::mt19937_64 random_;
};

TEST(Encoder, GivesEachTermItsValueAndNoOther) {
  const Context context;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    RandomTerms random(seed);
    const Term term = random.draw(1 + static_cast<int>(seed % 3));
    Budget budget(context, 1'000'000'000);
    Circuit circuit(budget);
    Arithmetic arithmetic(circuit);
    std::vector<Number> cells;
    cells.reserve(random.inputs.size());
    for (const Input& input : random.inputs)
      cells.push_back(arithmetic.unknown(input.size, input.size <= 20 && random.below(4) != 0));
    Encoder encoder(random.terms, arithmetic,
                    [&](const Input& input) { return cells[input.index]; });
    const Number& number = encoder.number(term);
    for (int round = 0; round < 6; ++round) {
      Digits digits;
      Literals given;
      for (const Input& input : random.inputs) {
        const std::int64_t near = random.below(std::min<std::int64_t>(input.size, 4));
        const std::int64_t options[] = {near, input.size - 1 - near, random.below(input.size)};
        digits.push_back(options[random.below(3)]);
        given.push_back(arithmetic.equal(cells[input.index], Number::constant(digits.back())));
      }
      const std::int64_t right = Routine(random.terms, {&term, 1}).run(digits)[0];
      ASSERT_EQ(circuit.solve(given), Answer::satisfiable) << "seed " << seed;
      ASSERT_EQ(arithmetic.value(number), right) << "seed " << seed;
      given.push_back(!arithmetic.equal(number, Number::constant(right)));
      ASSERT_EQ(circuit.solve(given), Answer::unsatisfiable) << "seed " << seed;
    }
  }
}

// The encoder adds clauses for remainders that it takes to be equal, so a wrong one leaves some
// inputs without a solution.
TEST(Encoder, EquatesOnlyRemaindersThatAreEqual) {
  const Context context;
  for (const std::int64_t modulus : {5, 8}) {
    Terms terms;
    const auto rest = [&](Term a) { return terms.apply(Op::modulo, a, terms.constant(modulus)); };
    const auto times = [&](Term a, std::int64_t k) {
      return terms.apply(Op::multiply, a, terms.constant(k));
    };
    const Term x = terms.input({.index = 0, .size = 11});
    const Term y = terms.input({.index = 1, .size = 11});
    const std::vector<Term> equal{rest(terms.apply(Op::subtract, x, y)),
                                  rest(terms.add(rest(x), times(rest(times(y, -1)), modulus + 1)))};
    EXPECT_EQ(key_of_remainder(terms, equal[0]), key_of_remainder(terms, equal[1]));
    std::vector<Term> all{rest(terms.add(x, y)),
                          rest(terms.add(rest(terms.add(x, true_term)), y)),
                          rest(terms.add(terms.apply(Op::modulo, x, terms.constant(3)), y)),
                          rest(terms.add(times(x, 2), y)),
                          equal[0],
                          equal[1]};
    Budget budget(context, 1'000'000'000);
    Circuit circuit(budget);
    Arithmetic arithmetic(circuit);
    const std::vector cells{arithmetic.unknown(11, false), arithmetic.unknown(11, false)};
    Encoder encoder(terms, arithmetic, [&](const Input& input) { return cells[input.index]; });
    for (const Term term : all) encoder.number(term);
    for (std::int64_t both = 0; both < 121; ++both) {
      const Digits digits{both / 11, both % 11};
      ASSERT_EQ(circuit.solve({arithmetic.equal(cells[0], Number::constant(digits[0])),
                               arithmetic.equal(cells[1], Number::constant(digits[1]))}),
                Answer::satisfiable);
      for (const Term term : all)
        EXPECT_EQ(arithmetic.value(encoder.number(term)),
                  Routine(terms, {&term, 1}).run(digits)[0]);
    }
  }
}

TEST(Encoder, AnUnknownStaysInItsRange) {
  const Context context;
  Budget budget(context, 1'000'000);
  Circuit circuit(budget);
  Arithmetic arithmetic(circuit);
  const Number wide = arithmetic.unknown(1000, false);
  EXPECT_EQ(circuit.solve({binary::less(circuit, binary::constant(999), wide.bits)}),
            Answer::unsatisfiable);
  EXPECT_EQ(circuit.solve({binary::less(circuit, binary::constant(998), wide.bits)}),
            Answer::satisfiable);
}

}  // namespace
}  // namespace settle::sat
