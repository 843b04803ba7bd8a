#include "checker/synthesis/formula.h"

#include <algorithm>
#include <map>

#include "core/base/random.h"
#include "core/model/routine.h"

namespace settle::synthesis {

Formula::Formula(const Holes& holes, int variant, const Context& context)
    : budget_(context, all_work),
      circuit_(budget_),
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
  return Routine(terms_, {&term, 1}).run(filling).front();
}

Lesson Formula::just(const Filling& filling) {
  Lesson lesson;
  for (std::size_t i = 0; i < filling.size(); ++i)
    lesson.push_back(terms_.equal(entries_[i], terms_.constant(filling[i])));
  return lesson;
}

// Where an entry has one value, it need not be said that it lacks another.
Lesson Formula::learn(Lesson lesson) {
  std::ranges::sort(lesson);
  lesson.erase(std::ranges::unique(lesson).begin(), lesson.end());
  const auto entry_fixed_by = [&](Term condition) -> std::optional<Term> {
    const TermNode& node = terms_[condition];
    if (node.op != Op::equal || terms_[node.a].op != Op::input || !terms_.is_constant(node.b))
      return std::nullopt;
    return node.a;
  };
  std::map<Term, Term> fixed;
  for (const Term condition : lesson) {
    if (const auto entry = entry_fixed_by(condition)) fixed.emplace(*entry, condition);
  }
  std::erase_if(lesson, [&](Term condition) {
    const TermNode& node = terms_[condition];
    if (node.op != Op::equal || node.b != false_term) return false;
    const std::optional<Term> entry = entry_fixed_by(node.a);
    return entry && fixed.contains(*entry) && fixed.at(*entry) != node.a;
  });
  sat::Literals clause;
  for (const Term condition : lesson) clause.push_back(!holds(condition));
  circuit_.add(clause);
  return lesson;
}

Term Formula::copy_of(const Terms& from, Term term) {
  std::map<Term, Term> copies{{false_term, false_term}};
  for (const Term part : from.subterms({&term, 1})) {
    const TermNode& node = from[part];
    const Term a = copies.at(node.a);
    switch (node.op) {
      case Op::constant:
        copies[part] = terms_.constant(node.number);
        break;
      case Op::input:
        copies[part] = entries_[from.input_of(part).index];
        break;
      case Op::lookup:
        copies[part] = terms_.lookup(from.table_of(part), a);
        break;
      case Op::choose:
        copies[part] = terms_.choose(a, copies.at(node.b), copies.at(node.c));
        break;
      default:
        copies[part] = terms_.apply(node.op, a, copies.at(node.b));
    }
  }
  return copies.at(term);
}

Lesson Formula::copy_of(const Formula& other, const Lesson& lesson) {
  Lesson copy;
  for (const Term condition : lesson) copy.push_back(copy_of(other.terms_, condition));
  return copy;
}

Filling Formula::candidate() const {
  Filling filling;
  filling.reserve(numbers_.size());
  for (const sat::Number& number : numbers_) filling.push_back(arithmetic_.value(number));
  return filling;
}

}  // namespace settle::synthesis
