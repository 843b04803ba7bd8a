#include "core/model/diagram.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

namespace settle {
namespace {

std::vector<std::uint64_t> widths_of(const Indexing& indexing) {
  std::vector<std::uint64_t> widths;
  for (int level = 0; level < indexing.cells(); ++level)
    widths.push_back(indexing.at_level(level).size);
  return widths;
}

// Such as a, b and c for (a + b) + c. A very long chain is not taken wholly apart.
std::vector<Term> operands_of_chain(const Terms& terms, Term chain) {
  constexpr std::size_t most = 64;
  std::vector<Term> parts{chain};
  for (std::size_t i = 0; i < parts.size() && parts.size() < most;) {
    const TermNode node = terms[parts[i]];
    if (node.op == terms[chain].op) {
      parts[i] = node.a;
      parts.push_back(node.b);
    } else {
      ++i;
    }
  }
  return parts;
}

}  // namespace

Diagrams::Diagrams(const Terms& terms, const Indexing& indexing, std::uint64_t effort,
                   std::function<void()> poll)
    : TermDiagrams(terms, {widths_of(indexing), std::move(poll)}),
      indexing_(indexing),
      effort_(effort) {}

Diagram Diagrams::of_input(const Input& input) {
  constexpr std::uint64_t effort_for_a_leaf = 16;
  const int at =
      input.kind == Input::Kind::nested ? -1 - input.index : indexing_[input.index].level;
  if (width(at) > effort_left() / effort_for_a_leaf) throw TooLarge();
  return branch(at, [this](std::size_t digit) { return leaf(static_cast<std::int64_t>(digit)); });
}

std::optional<std::vector<Diagram>> Diagrams::build(std::span<const Term> roots) {
  poll();
  if (words() > effort_) clear();
  allow(effort_);
  const std::vector<Term> order = terms().subterms(roots);
  if (std::ranges::any_of(order, [&](Term t) { return too_large_.contains(t); })) {
    return std::nullopt;
  }
  for (const Term term : order) {
    try {
      build_from_operands(term);
    } catch (const TooLarge&) {
      too_large_.insert(term);
      clear();
      return std::nullopt;
    }
  }
  std::vector<Diagram> results;
  for (const Term root : roots) results.push_back(of(root));
  return results;
}

std::optional<Diagram> Diagrams::classes(std::span<const Term> roots, std::size_t most) {
  std::optional<std::vector<Diagram>> parts = build(roots);
  if (!parts) return std::nullopt;
  std::sort(parts->begin(), parts->end());
  parts->erase(std::unique(parts->begin(), parts->end()), parts->end());
  std::erase_if(*parts, [&](Diagram part) { return level(part) == leaf_level; });
  Diagram joint = nowhere;
  try {
    for (const Diagram part : *parts) {
      std::unordered_map<std::uint64_t, Diagram> pairs;
      joint = combine(new_operation(), joint, part, [&](Diagram a, Diagram b) {
        if (level(a) != leaf_level || level(b) != leaf_level) return undecided;
        const auto [entry, added] = pairs.try_emplace(std::uint64_t{a} << 32 | b);
        if (pairs.size() > most) throw TooLarge();
        if (added) entry->second = leaf(std::ssize(pairs) - 1);
        return entry->second;
      });
    }
  } catch (const TooLarge&) {
    clear();
    return std::nullopt;
  }
  return joint;
}

std::map<std::int64_t, Diagram> Diagrams::split(Diagram set, Diagram values) {
  std::map<std::int64_t, Diagram> parts = leaves_within(set, values);
  for (auto& entry : parts) {
    const Diagram wanted = entry.second;
    entry.second = combine(new_operation(), set, values, [&](Diagram member, Diagram found) {
      if (member == nowhere || found == wanted) return member;
      return level(found) == leaf_level ? nowhere : undecided;
    });
  }
  return parts;
}

Diagram Diagrams::before(std::span<const Change> changes, Diagram set) {
  assert(std::ranges::is_sorted(changes));
  return before(new_operation(), changes, set);
}

Diagram Diagrams::before(Operation operation, std::span<const Change> changes, Diagram set) {
  const int top = level(set);
  while (!changes.empty() && changes.front().level < top) changes = changes.subspan(1);
  if (changes.empty()) return set;
  const std::int64_t amount = changes.front().level == top ? changes.front().amount : 0;
  return cached(set, nowhere, operation, [&] {
    return branch(top, [&](std::uint64_t digit) {
      const std::uint64_t changed = digit + amount;
      return changed < width(top) ? before(operation, changes, child(set, top, changed)) : nowhere;
    });
  });
}

bool Diagrams::prove_equal(Term a, Term b) {
  Allowance allowance{4096, too_large_.size() + 4};
  return prove_equal(a, b, allowance);
}

bool Diagrams::prove_equal(Term a, Term b, Allowance& allowance) {
  if (a == b) return true;
  if (--allowance.comparisons < 0 || too_large_.size() > allowance.too_large) return false;
  if (const auto built = build(std::array{a, b})) return built->front() == built->back();
  const TermNode x = terms()[a];
  const TermNode y = terms()[b];
  if (x.op != y.op || x.number != y.number) return false;
  if (x.op != Op::both && x.op != Op::either && x.op != Op::add) {
    return prove_equal(x.a, y.a, allowance) && prove_equal(x.b, y.b, allowance) &&
           prove_equal(x.c, y.c, allowance);
  }
  // The order of the parts of a conjunction, a disjunction or a sum does not matter.
  std::vector<Term> others = operands_of_chain(terms(), b);
  for (const Term part : operands_of_chain(terms(), a)) {
    const auto match = std::find_if(others.begin(), others.end(), [&](Term other) {
      return prove_equal(part, other, allowance);
    });
    if (match == others.end()) return false;
    others.erase(match);
  }
  return others.empty();
}

long double Diagrams::share_of(Diagram diagram) const {
  std::unordered_map<Diagram, long double> shares;
  const auto share = [&](const auto& self, Diagram here) -> long double {
    const int at = level(here);
    if (at == leaf_level) return value(here) != 0 ? 1 : 0;
    if (const auto known = shares.find(here); known != shares.end()) return known->second;
    long double sum = 0;
    for (std::uint64_t digit = 0; digit < width(at); ++digit)
      sum += self(self, child(here, at, digit));
    return shares[here] = sum / static_cast<long double>(width(at));
  };
  return share(share, diagram);
}

std::vector<bool> Diagrams::for_each_leaf(
    Diagram diagram, const std::function<void(Diagram, const Digits&)>& visit) const {
  std::vector<bool> levels(indexing_.cells());
  std::vector<bool> seen(words());
  Digits digits(indexing_.cells());
  const auto walk = [&](const auto& self, Diagram here) -> void {
    if (seen[here]) return;
    seen[here] = true;
    const int at = level(here);
    if (at == leaf_level) return visit(here, digits);
    levels[at] = true;
    for (std::uint64_t digit = 0; digit < width(at); ++digit) {
      digits[indexing_.cell_at(at)] = static_cast<std::int64_t>(digit);
      self(self, child(here, at, digit));
    }
  };
  walk(walk, diagram);
  return levels;
}

}  // namespace settle
