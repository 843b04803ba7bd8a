#include "core/model/diagram.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

namespace settle {
namespace {

constexpr Diagram zero = 0;
constexpr Diagram one = 1;
constexpr Diagram undecided = std::numeric_limits<Diagram>::max();
constexpr std::size_t first_table_size = 256;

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
    : terms_(terms), indexing_(indexing), effort_(effort), poll_(std::move(poll)) {
  clear();
}

void Diagrams::clear() {
  nodes_ = std::vector<Vertex>();
  edges_ = std::vector<Diagram>();
  unique_ = std::vector<Diagram>(first_table_size);
  memos_ = std::vector<Memo>(first_table_size);
  stack_.clear();
  leaves_.clear();
  built_.clear();
  applied_.clear();
  leaf(0);
  leaf(1);
}

std::uint64_t Diagrams::width(int level) const {
  return level < 0 ? 2 : indexing_.at_level(level).size;
}

Diagram Diagrams::leaf(std::int64_t value) {
  if (value >= 0 && value <= 1 && nodes_.size() > 1) return static_cast<Diagram>(value);
  const auto [entry, added] = leaves_.try_emplace(value, nodes_.size());
  if (added) nodes_.push_back({leaf_level, value});
  return entry->second;
}

// The unique node with the children on top of the stack, which it pops.
Diagram Diagrams::branch(int level, std::size_t first_in_stack) {
  const auto slot_for = [&](int at, std::span<const Diagram> children) -> Diagram& {
    for (std::size_t i = mix(WordsHash()(children), at) >> 32;; ++i) {
      Diagram& slot = unique_[i & (unique_.size() - 1)];
      if (slot == 0 || (nodes_[slot].level == at &&
                        std::equal(children.begin(), children.end(), &edges_[nodes_[slot].data]))) {
        return slot;
      }
    }
  };
  if (2 * nodes_.size() > unique_.size()) {
    for (const Diagram old : std::exchange(unique_, std::vector<Diagram>(4 * unique_.size()))) {
      const Vertex& vertex = nodes_[old];
      if (old != 0) slot_for(vertex.level, {&edges_[vertex.data], width(vertex.level)}) = old;
    }
  }
  const std::span<const Diagram> children = std::span(stack_).subspan(first_in_stack);
  assert(children.size() == width(level));
  assert(std::ranges::all_of(children, [&](Diagram d) { return nodes_[d].level > level; }));
  Diagram result = children.front();
  if (std::ranges::any_of(children, [&](Diagram d) { return d != result; })) {
    Diagram& slot = slot_for(level, children);
    if (slot == 0) {
      slot = static_cast<Diagram>(nodes_.size());
      nodes_.push_back({level, std::ssize(edges_)});
      edges_.insert(edges_.end(), children.begin(), children.end());
    }
    result = slot;
  }
  stack_.resize(first_in_stack);
  return result;
}

Diagrams::Memo& Diagrams::memo_for(Operands operands) {
  const std::uint64_t hash =
      mix(std::uint64_t{operands.a} << 32 | operands.b, std::uint64_t{operands.c} * 0x10001'0001);
  for (std::size_t i = hash >> 32;; ++i) {
    Memo& memo = memos_[i & (memos_.size() - 1)];
    if (memo.operation != operation_ || memo.operands == operands) return memo;
  }
}

// `at_leaves` gives the result for some operands, or `undecided` to go on to their children.
template <class AtLeaves>
Diagram Diagrams::descend(Operands operands, const AtLeaves& at_leaves) {
  const auto [a, b, c] = operands;
  if (const Diagram early = at_leaves(a, b, c); early != undecided) return early;
  if (const Memo& memo = memo_for(operands); memo.operation == operation_) return memo.result;
  const int top = std::min({level(a), level(b), level(c)});
  assert(top != leaf_level);
  const std::uint64_t count = width(top);
  spend(count);
  const std::size_t first = stack_.size();
  for (std::uint64_t digit = 0; digit < count; ++digit) {
    const Diagram below =
        descend({child(a, top, digit), child(b, top, digit), child(c, top, digit)}, at_leaves);
    stack_.push_back(below);
  }
  return remember(operands, branch(top, first));
}

void Diagrams::spend(std::uint64_t effort) {
  if (effort > effort_left_) throw TooLarge();
  effort_left_ -= effort;
}

void Diagrams::begin_operation() {
  constexpr std::uint32_t operations_between_polls = 1 << 10;
  if (++operation_ % operations_between_polls == 0) poll_();
  memo_count_ = 0;
  stack_.clear();
}

Diagram Diagrams::remember(Operands operands, Diagram result) {
  if (2 * ++memo_count_ > memos_.size()) {
    for (const Memo& old : std::exchange(memos_, std::vector<Memo>(2 * memos_.size()))) {
      if (old.operation == operation_) memo_for(old.operands) = old;
    }
  }
  memo_for(operands) = {operands, result, operation_};
  return result;
}

template <class AtLeaves>
Diagram Diagrams::combine(Operands operands, const AtLeaves& at_leaves) {
  begin_operation();
  return descend(operands, at_leaves);
}

Diagram Diagrams::of_input(const Input& input) {
  const int at =
      input.kind == Input::Kind::nested ? -1 - input.index : indexing_[input.index].level;
  constexpr std::uint64_t effort_for_a_leaf = 16;
  if (width(at) > effort_left_ / effort_for_a_leaf) throw TooLarge();
  stack_.clear();
  for (std::int64_t digit = 0; digit < input.size; ++digit) stack_.push_back(leaf(digit));
  return branch(at, 0);
}

// The diagrams of its operands are built.
Diagram Diagrams::of_term(Term term) {
  const TermNode& node = terms_[term];
  if (node.op == Op::constant) return leaf(node.number);
  if (node.op == Op::input) return of_input(terms_.input_of(term));
  const Operands operands{built_.at(node.a), built_.at(node.b), built_.at(node.c)};
  const TermNode key{node.op, Term{operands.a}, Term{operands.b}, Term{operands.c}, node.number};
  if (const auto known = applied_.find(key); known != applied_.end()) return known->second;
  const Diagram result = combine(operands, [&](Diagram a, Diagram b, Diagram c) {
    switch (node.op) {
      case Op::both:
        return a == zero || b == one ? a : a == one || b == zero ? b : undecided;
      case Op::either:
        return a == one || b == zero ? a : a == zero || b == one ? b : undecided;
      case Op::choose:
        return a == one || b == c ? b : a == zero ? c : undecided;
      case Op::lookup:
        return level(a) == leaf_level ? leaf(look_up(terms_.table_of(term), value(a))) : undecided;
      default:
        if (level(a) != leaf_level || level(b) != leaf_level) return undecided;
        return leaf(compute(node.op, value(a), value(b)));
    }
  });
  return applied_[key] = result;
}

std::optional<std::vector<Diagram>> Diagrams::build(std::span<const Term> roots) {
  poll_();
  if (edges_.size() > effort_) clear();
  effort_left_ = effort_;
  const std::vector<Term> order = terms_.subterms(roots);
  if (std::ranges::any_of(order, [&](Term t) { return too_large_.contains(t); })) {
    return std::nullopt;
  }
  for (const Term term : order) {
    try {
      if (!built_.contains(term)) built_.emplace(term, of_term(term));
    } catch (const TooLarge&) {
      too_large_.insert(term);
      clear();
      return std::nullopt;
    }
  }
  std::vector<Diagram> results;
  for (const Term root : roots) results.push_back(built_.at(root));
  return results;
}

std::optional<Diagram> Diagrams::classes(std::span<const Term> roots) {
  std::optional<std::vector<Diagram>> parts = build(roots);
  if (!parts) return std::nullopt;
  std::sort(parts->begin(), parts->end());
  parts->erase(std::unique(parts->begin(), parts->end()), parts->end());
  std::erase_if(*parts, [&](Diagram part) { return level(part) == leaf_level; });
  Diagram joint = zero;
  try {
    for (const Diagram part : *parts) {
      std::unordered_map<std::uint64_t, Diagram> pairs;
      joint = combine({joint, part}, [&](Diagram a, Diagram b, Diagram /*unused*/) {
        if (level(a) != leaf_level || level(b) != leaf_level) return undecided;
        const auto [entry, added] = pairs.try_emplace(std::uint64_t{a} << 32 | b);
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

Diagram Diagrams::of(Term term) {
  if (const auto known = built_.find(term); known != built_.end()) return known->second;
  for (const Term part : terms_.subterms({&term, 1})) {
    if (!built_.contains(part)) built_.emplace(part, of_term(part));
  }
  return built_.at(term);
}

Diagram Diagrams::both(Diagram a, Diagram b) {
  return combine({a, b}, [](Diagram x, Diagram y, Diagram /*unused*/) {
    return x == zero || y == one || x == y ? x : x == one || y == zero ? y : undecided;
  });
}

Diagram Diagrams::either(Diagram a, Diagram b) {
  return combine({a, b}, [](Diagram x, Diagram y, Diagram /*unused*/) {
    return x == one || y == zero || x == y ? x : x == zero || y == one ? y : undecided;
  });
}

Diagram Diagrams::without(Diagram a, Diagram b) {
  return combine({a, b}, [](Diagram x, Diagram y, Diagram /*unused*/) {
    return x == zero || y == one || x == y ? zero : y == zero ? x : undecided;
  });
}

std::map<std::int64_t, Diagram> Diagrams::split(Diagram set, Diagram values) {
  std::map<std::int64_t, Diagram> parts;
  combine({set, values}, [&](Diagram member, Diagram found, Diagram /*unused*/) {
    if (member != zero && level(found) != leaf_level) return undecided;
    if (member != zero) parts[value(found)] = found;
    return zero;
  });
  for (auto& entry : parts) {
    const Diagram wanted = entry.second;
    entry.second = combine({set, values}, [&](Diagram member, Diagram found, Diagram /*unused*/) {
      if (member == zero || found == wanted) return member;
      return level(found) == leaf_level ? zero : undecided;
    });
  }
  return parts;
}

Diagram Diagrams::before(std::span<const Change> changes, Diagram set) {
  begin_operation();
  assert(std::ranges::is_sorted(changes));
  return descend_before(changes, set);
}

Diagram Diagrams::descend_before(std::span<const Change> changes, Diagram set) {
  const int top = level(set);
  while (!changes.empty() && changes.front().level < top) changes = changes.subspan(1);
  if (changes.empty()) return set;
  if (const Memo& memo = memo_for({set}); memo.operation == operation_) return memo.result;
  const std::int64_t amount = changes.front().level == top ? changes.front().amount : 0;
  const std::uint64_t count = width(top);
  spend(count);
  const std::size_t first = stack_.size();
  for (std::uint64_t digit = amount; digit != amount + count; ++digit) {
    const Diagram below = digit < count ? descend_before(changes, child(set, top, digit)) : zero;
    stack_.push_back(below);
  }
  return remember({set}, branch(top, first));
}

bool Diagrams::prove_equal(Term a, Term b) {
  Allowance allowance{4096, too_large_.size() + 4};
  return prove_equal(a, b, allowance);
}

bool Diagrams::prove_equal(Term a, Term b, Allowance& allowance) {
  if (a == b) return true;
  if (--allowance.comparisons < 0 || too_large_.size() > allowance.too_large) return false;
  if (const auto built = build(std::array{a, b})) return built->front() == built->back();
  const TermNode x = terms_[a];
  const TermNode y = terms_[b];
  if (x.op != y.op || x.number != y.number) return false;
  if (x.op != Op::both && x.op != Op::either && x.op != Op::add) {
    return prove_equal(x.a, y.a, allowance) && prove_equal(x.b, y.b, allowance) &&
           prove_equal(x.c, y.c, allowance);
  }
  // The order of the parts of a conjunction, a disjunction or a sum does not matter.
  std::vector<Term> others = operands_of_chain(terms_, b);
  for (const Term part : operands_of_chain(terms_, a)) {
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
  std::vector<bool> seen(nodes_.size());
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
