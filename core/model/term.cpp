#include "core/model/term.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <unordered_set>

#include "core/base/supervision.h"
#include "core/model/too_many_terms.h"

namespace settle {
namespace {

constexpr std::uint64_t max_candidates = 4096;
constexpr std::size_t small_count = 100'000;
constexpr int max_comparing = 64;

bool commutes(Op op) {
  return op == Op::both || op == Op::either || op == Op::equal || op == Op::add ||
         op == Op::multiply || op == Op::smaller || op == Op::larger;
}

}  // namespace

std::size_t TermNodeHash::operator()(const TermNode& node) const {
  const auto word = [](Term term) { return static_cast<std::uint64_t>(term); };
  return WordsHash()(std::array{word(node.a) << 32 | word(node.b),
                                word(node.c) << 8 | static_cast<std::uint64_t>(node.op),
                                static_cast<std::uint64_t>(node.number)});
}

Terms::Terms() {
  intern({.op = Op::constant, .number = 0});
  intern({.op = Op::constant, .number = 1});
}

Term Terms::intern(const TermNode& node) {
  Supervision::tick();
  if (const auto found = known_.find(node); found != known_.end()) return found->second;
  const auto hole = node.op == Op::lookup ? holes_.find(tables_[node.number]) : holes_.end();
  const Bounds range = node.op == Op::constant ? Bounds{node.number, node.number}
                       : hole != holes_.end()
                           ? Bounds{0, hole->second.values - 1}
                           : bounds(node, bounds(node.a), bounds(node.b), bounds(node.c));
  assert(range.low <= range.high);
  if (range.fixed() && node.op != Op::constant) return constant(range.low);
  if (nodes_.size() == max_count) {
    throw TooManyTerms(
        fmt::format("the protocol expands to more than {} terms on this graph", max_count));
  }
  const auto term = static_cast<Term>(nodes_.size());
  assert(node.op == Op::constant || std::max({node.a, node.b, node.c}) < term);
  bounds_.resize(nodes_.size() + 1);  // in this order, a failed allocation leaves no half of a term
  bounds_.back() = range;
  nodes_.push_back(node);
  known_.emplace(node, term);
  return term;
}

Term Terms::constant(std::int64_t value) {
  if (value == 0) return false_term;
  return value == 1 ? true_term : intern({.op = Op::constant, .number = value});
}

Term Terms::input(const Input& input) {
  auto entry = input_numbers_.find(input);
  if (entry == input_numbers_.end()) {
    inputs_.push_back(input);
    entry = input_numbers_.emplace(input, inputs_.size() - 1).first;
  }
  return intern({.op = Op::input, .number = entry->second});
}

Term Terms::nested(const NestedClaim& claim, bool after_step) {
  const auto index = std::find(nested_.begin(), nested_.end(), claim) - nested_.begin();
  if (index == std::ssize(nested_)) nested_.push_back(claim);
  return input({Input::Kind::nested, static_cast<int>(index), after_step ? 1 : 0});
}

Term Terms::entry(const Table& table, std::int64_t values, Term position) {
  tables_.reserve(tables_.size() + 1);
  if (holes_.try_emplace(&table, OpenTable{std::ssize(tables_), values}).second)
    tables_.push_back(&table);
  return lookup(table, position);
}

Term Terms::lookup(const Table& table, Term position) {
  if (const auto hole = holes_.find(&table); hole != holes_.end())
    return intern({.op = Op::lookup, .a = position, .number = hole->second.number});
  const Bounds range = bounds(position);
  const auto skips = [](std::int64_t a, std::int64_t b) { return b != compute(Op::add, a, 1); };
  if (range.low >= 0 && range.high < std::ssize(table) &&
      std::adjacent_find(table.begin(), table.end(), skips) == table.end()) {
    return add(position, constant(table.front()));
  }
  if (tables_.size() == tables_.capacity()) tables_.reserve(2 * tables_.size() + 1);
  const auto [entry, added] = table_numbers_.try_emplace(table, tables_.size());
  if (added) tables_.push_back(&entry->first);
  return intern({.op = Op::lookup, .a = position, .number = entry->second});
}

Term Terms::choose(Term condition, Term then, Term otherwise) {
  if (condition == true_term || then == otherwise) return then;
  if (condition == false_term) return otherwise;
  const auto is_flag = [&](Term term) { return bounds(term).low >= 0 && bounds(term).high <= 1; };
  if (is_flag(then) && is_flag(otherwise)) {
    if (otherwise == false_term) return both(condition, then);
    if (then == true_term) return either(condition, otherwise);
    if (then == false_term) return both(negation(condition), otherwise);
    if (otherwise == true_term) return either(negation(condition), then);
  }
  return intern({.op = Op::choose, .a = condition, .b = then, .c = otherwise});
}

Term Terms::apply(Op op, Term a, Term b, int depth) {
  if (is_constant(a) && is_constant(b)) {
    return constant(compute(op, (*this)[a].number, (*this)[b].number));
  }
  // A constant goes second.
  if (commutes(op) && (is_constant(a) || (!is_constant(b) && b < a))) std::swap(a, b);
  if (const auto simpler = op == Op::equal ? simplify_equal(a, b, depth) : simplify(op, a, b))
    return *simpler;
  return intern({.op = op, .a = a, .b = b});
}

// The term as another one plus a constant.
std::pair<Term, std::int64_t> Terms::split_offset(Term term) const {
  const TermNode& node = (*this)[term];
  if (node.op == Op::add && is_constant(node.b)) return {node.a, (*this)[node.b].number};
  return {term, 0};
}

std::optional<Term> Terms::simplify(Op op, Term a, Term b) {
  const auto [base, offset] = split_offset(a);
  switch (op) {
    case Op::both:
      if (a == b || b == true_term) return a;
      break;
    case Op::either:
      if (a == b || b == false_term) return a;
      break;
    case Op::less:
      if (a == b) return false_term;
      break;
    case Op::add:
      if (b == false_term) return a;
      if (offset != 0 && is_constant(b)) {
        return add(base, constant(compute(Op::add, offset, (*this)[b].number)));
      }
      break;
    case Op::subtract:
      if (is_constant(b)) return add(a, apply(Op::subtract, false_term, b));
      if (const auto [other, shift] = split_offset(b); other == base) {
        return constant(compute(Op::subtract, offset, shift));
      }
      break;
    case Op::multiply:
    case Op::divide:
      if (b == true_term) return a;
      break;
    default:
      break;
  }
  return std::nullopt;
}

std::optional<Term> Terms::simplify_equal(Term a, Term b, int depth) {
  if (a == b) return true_term;
  if (!is_constant(b)) return std::nullopt;
  const TermNode node = (*this)[a];
  const auto is_flag = [&](Term term) { return bounds(term).low == 0 && bounds(term).high == 1; };
  if (b == true_term && is_flag(a)) return a;
  if (b == false_term && node.op == Op::equal && node.b == false_term && is_flag(node.a)) {
    return node.a;
  }
  if (node.op == Op::lookup || node.op == Op::choose) {
    const auto& values = candidates(a);
    if (values && !std::binary_search(values->begin(), values->end(), (*this)[b].number)) {
      return false_term;
    }
  }
  // The diagram of `p.mate.mate` must remember each neighbour's value, but that of `p.mate.mate ==
  // p` only one bit of each. So in a small model, comparisons are pushed into the branches of
  // choices.
  if (node.op != Op::choose || nodes_.size() > small_count || depth > max_comparing)
    return std::nullopt;
  const TermNode whole{.op = Op::equal, .a = a, .b = b};
  if (const auto found = known_.find(whole); found != known_.end()) return found->second;
  const Term then = apply(Op::equal, node.b, b, depth + 1);
  const Term result = choose(node.a, then, apply(Op::equal, node.c, b, depth + 1));
  return known_[whole] = result;
}

const std::optional<Table>& Terms::candidates(Term term) {
  const auto selects = [](Op op) {
    return op == Op::choose || op == Op::smaller || op == Op::larger;
  };
  if (const auto found = candidates_.find(term); found != candidates_.end()) return found->second;
  std::optional<Table> values = Table();
  std::vector<Term> open{term};
  std::unordered_set<Term> seen{term};
  while (values && !open.empty()) {
    const Term next = open.back();
    open.pop_back();
    const TermNode& node = (*this)[next];
    const Bounds range = bounds(next);
    const auto known = candidates_.find(next);
    if (known != candidates_.end() && known->second) {
      values->insert(values->end(), known->second->begin(), known->second->end());
    } else if (selects(node.op)) {
      for (const Term part : {node.b, node.op == Op::choose ? node.c : node.a}) {
        if (seen.insert(part).second) open.push_back(part);
      }
    } else if (node.op == Op::lookup && !is_entry(next) &&
               table_of(next).size() <= max_candidates) {
      values->insert(values->end(), table_of(next).begin(), table_of(next).end());
    } else if (range.span() < max_candidates) {
      for (std::uint64_t i = 0; i <= range.span(); ++i) values->push_back(range.low + i);
    } else {
      values.reset();
    }
  }
  if (values) {
    Supervision::tick(seen.size() + values->size());
    std::sort(values->begin(), values->end());
    values->erase(std::unique(values->begin(), values->end()), values->end());
    if (values->size() > max_candidates) values.reset();
  }
  return candidates_[term] = std::move(values);
}

std::vector<Term> Terms::subterms(std::span<const Term> roots,
                                  const std::function<bool(Term)>& is_whole) const {
  // Operands come before their term, so one pass downwards finds all. It skips 64 terms at a time.
  std::vector<std::uint64_t> wanted(1, 1);
  const auto want = [&](Term term) {
    const auto number = static_cast<std::size_t>(term);
    if (number / 64 >= wanted.size()) wanted.resize(number / 64 + 1);
    wanted[number / 64] |= std::uint64_t{1} << number % 64;
  };
  for (const Term root : roots) want(root);
  std::vector<Term> found;
  for (std::size_t word = wanted.size(); word-- > 0;) {
    while (wanted[word] != 0) {
      Supervision::tick();
      const int bit = 63 - std::countl_zero(wanted[word]);
      const Term term = found.emplace_back(static_cast<Term>(64 * word + bit));
      if (term == false_term || !is_whole || !is_whole(term)) {
        const TermNode& node = (*this)[term];
        for (const Term operand : {node.a, node.b, node.c}) want(operand);
      }
      wanted[word] &= ~(std::uint64_t{1} << bit);
    }
  }
  std::reverse(found.begin(), found.end());
  return found;
}

std::vector<Term> Terms::inputs(std::span<const Term> roots) const {
  std::vector<Term> found = subterms(roots);
  std::erase_if(found, [&](Term term) { return (*this)[term].op != Op::input; });
  return found;
}

std::vector<Term> Terms::substitute(std::span<const Term> roots,
                                    const std::function<Term(Term)>& replace) {
  std::unordered_map<Term, Term> image;
  for (const Term term : subterms(roots)) {
    const TermNode node = (*this)[term];
    Term result = term;
    if (node.op == Op::input) {
      result = replace(term);
    } else if (node.op == Op::lookup) {
      if (image[node.a] != node.a) result = lookup(table_of(term), image[node.a]);
    } else if (node.op == Op::choose) {
      result = choose(image[node.a], image[node.b], image[node.c]);
    } else if (node.op != Op::constant) {
      result = apply(node.op, image[node.a], image[node.b]);
    }
    image[term] = result;
  }
  std::vector<Term> results;
  for (const Term root : roots) results.push_back(image[root]);
  return results;
}

}  // namespace settle
