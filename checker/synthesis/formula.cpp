#include "checker/synthesis/formula.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <utility>

#include "core/base/random.h"
#include "core/model/routine.h"

namespace settle::synthesis {

Nogood nogood_of(const Filling& filling) {
  Nogood nogood;
  for (int entry = 0; entry < std::ssize(filling); ++entry)
    nogood.push_back({entry, filling[entry]});
  return nogood;
}

Formula::Formula(const Holes& holes, int variant, const Context& context)
    : budget_(context, all_work),
      circuit_(budget_, sat::Solver::Questions::many),
      numbers_(holes.values.size()),
      encoder_(terms_, arithmetic_, [this](const Input& input) { return numbers_[input.index]; }) {
  std::vector<std::pair<int, std::int64_t>> choices;
  for (int index = 0; index < std::ssize(holes.values); ++index) {
    const std::int64_t values = holes.values[index];
    entries_.push_back(terms_.input({.index = index, .size = values}));
    numbers_[index] = {{0, values - 1}, std::vector<sat::Number::Case>(values)};
    for (std::int64_t digit = 0; digit < values; ++digit) choices.emplace_back(index, digit);
  }
  if (variant != 0) Random(variant).shuffle(choices);
  for (const auto& [index, digit] : choices)
    numbers_[index].cases[digit] = {digit, circuit_.fresh()};
  for (const sat::Number& number : numbers_) {
    sat::Literals literals;
    for (const sat::Number::Case& each : number.cases) literals.push_back(each.literal);
    circuit_.add(literals);
    circuit_.require_at_most_one(literals);
  }
}

std::int64_t Formula::value_in(const Filling& filling, Term term) const {
  const TermNode& node = terms_[term];
  if (node.op == Op::constant) return node.number;
  if (node.op == Op::input) return filling[terms_.input_of(term).index];
  if (node.op == Op::equal) return value_in(filling, node.a) == value_in(filling, node.b) ? 1 : 0;
  return Routine(terms_, {&term, 1}).run(filling).front();
}

Lesson Formula::just(const Filling& filling) {
  Lesson lesson;
  for (std::size_t i = 0; i < filling.size(); ++i)
    lesson.push_back(terms_.equal(entries_[i], terms_.constant(filling[i])));
  return lesson;
}

// The test that tells the value which the term has in the filling, if the term is that simple.
std::optional<EntryTest> Formula::test_in(Term term, const Filling& filling) const {
  const TermNode& node = terms_[term];
  const bool compares = node.op == Op::equal && terms_.is_constant(node.b);
  if (compares && node.b == false_term && terms_[node.a].op == Op::equal)
    return test_in(node.a, filling);
  const Term input = compares ? node.a : term;
  if (terms_[input].op != Op::input) return std::nullopt;
  const int entry = terms_.input_of(input).index;
  const std::int64_t digit = compares ? terms_[node.b].number : filling[entry];
  return EntryTest{entry, digit, filling[entry] == digit};
}

// It drops one test after another, as long as the bounds of the terms show that the rest is enough.
void Formula::add_tests_that_decide(Term condition, const Filling& filling, Nogood& nogood) const {
  const std::vector<Term> parts = terms_.subterms(
      {&condition, 1}, [&](Term term) { return test_in(term, filling).has_value(); });
  const auto place_of = [&](Term term) {
    return std::ranges::lower_bound(parts, term) - parts.begin();
  };
  std::vector<Bounds> bounds(parts.size());
  std::vector<std::optional<EntryTest>> tests;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!tests.emplace_back(test_in(parts[i], filling))) continue;
    const std::int64_t value = value_in(filling, parts[i]);
    bounds[i] = {value, value};
  }
  const auto is_decided = [&] {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const TermNode& node = terms_[parts[i]];
      if (!tests[i])
        bounds[i] = terms_.bounds(node, bounds[place_of(node.a)], bounds[place_of(node.b)],
                                  bounds[place_of(node.c)]);
    }
    return bounds.back().fixed();
  };
  const auto is_known = [&](const EntryTest& test) {
    return std::ranges::any_of(nogood, [&](const EntryTest& other) {
      return other == test || (other.entry == test.entry && other.is_equal);
    });
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::optional<EntryTest>& test = tests[i];
    if (!test || is_known(*test)) continue;
    const Bounds known = std::exchange(bounds[i], terms_.bounds(parts[i]));
    if (is_decided()) continue;
    bounds[i] = known;
    nogood.push_back(*test);
  }
}

Nogood Formula::nogood_from(const Lesson& lesson, const Filling& filling) const {
  Nogood nogood;
  std::vector<Term> compound;
  for (const Term condition : lesson) {
    assert(value_in(filling, condition) != 0);
    if (const std::optional<EntryTest> test = test_in(condition, filling)) {
      nogood.push_back(*test);
    } else {
      compound.push_back(condition);
    }
  }
  std::ranges::sort(nogood);
  nogood.erase(std::ranges::unique(nogood).begin(), nogood.end());
  for (const Term condition : compound) add_tests_that_decide(condition, filling, nogood);
  // Where an entry has one value, it need not be said that it lacks another.
  std::vector<char> is_fixed(filling.size());
  for (const EntryTest& test : nogood) is_fixed[test.entry] |= test.is_equal ? 1 : 0;
  std::erase_if(nogood,
                [&](const EntryTest& test) { return !test.is_equal && is_fixed[test.entry] != 0; });
  return nogood;
}

void Formula::learn(const Nogood& nogood) {
  sat::Literals clause;
  for (const auto [entry, digit, is_equal] : nogood)
    clause.push_back(is_equal ? !has(entry, digit) : has(entry, digit));
  circuit_.add(clause);
}

// The conjuncts of the condition go into the clause one by one, and so need no gate. One that the
// simple conjuncts imply is left out.
void Formula::forbid(sat::Literals together, Term condition) {
  if (condition == false_term || std::ranges::count(together, sat::false_literal) > 0) return;
  std::map<Term, bool> conjuncts;  // with the truth that each needs
  for (std::vector<std::pair<Term, bool>> open{{condition, true}}; !open.empty();) {
    const auto [term, is_true] = open.back();
    open.pop_back();
    const TermNode node = terms_[term];
    const Bounds operand = terms_.bounds(node.a);
    if (node.op == Op::equal && node.b == false_term && operand.low >= 0 && operand.high <= 1) {
      open.emplace_back(node.a, !is_true);
    } else if (node.op == (is_true ? Op::both : Op::either)) {
      open.insert(open.end(), {{node.a, is_true}, {node.b, is_true}});
    } else if (conjuncts.try_emplace(term, is_true).first->second != is_true) {
      return;
    }
  }
  for (const auto& [term, is_true] : conjuncts) {
    std::map<Term, Bounds> bounds;
    for (const Term part : terms_.subterms({&term, 1})) {
      const TermNode& node = terms_[part];
      const auto known = part == term ? conjuncts.end() : conjuncts.find(part);
      const Bounds own = terms_.bounds(node, bounds[node.a], bounds[node.b], bounds[node.c]);
      bounds[part] = known == conjuncts.end() ? own : known->second ? Bounds{1, 1} : Bounds{0, 0};
    }
    if (bounds[term].fixed() && (bounds[term].low != 0) != is_true) return;
    if (!bounds[term].fixed()) together.push_back(is_true ? holds(term) : !holds(term));
  }
  circuit_.add(sat::negated(std::move(together)));
}

sat::Answer Formula::solve(std::int64_t most_work) {
  for (const std::int64_t end = work() + most_work; work() < end;) {
    const sat::Answer answer = circuit_.solve({}, end - work());
    if (answer != sat::Answer::satisfiable ||
        std::ranges::none_of(ways_, [&](const Reachability& way) { return way.refutes(circuit_); }))
      return answer;
  }
  return sat::Answer::open;
}

Filling Formula::candidate() const {
  Filling filling;
  filling.reserve(numbers_.size());
  for (const sat::Number& number : numbers_) filling.push_back(arithmetic_.value(number));
  return filling;
}

}  // namespace settle::synthesis
