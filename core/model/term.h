// Terms: integer expressions over the digits of a configuration, with no names, loops or sets left.
//
// Every operation is total. Arithmetic wraps and division by zero gives 0, so whoever builds a term
// also builds a second one that says where its value must not be used. Equal terms are stored once,
// and a term's operands come before it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/hash.h"

namespace settle {

enum class Term : std::uint32_t {};

inline constexpr Term false_term{0};  // also the integers 0 and 1
inline constexpr Term true_term{1};

enum class Op : std::uint8_t {
  constant,
  input,
  lookup,  // a table's entry at position a, which is clamped to the table
  choose,  // if a then b else c
  both,
  either,
  equal,
  less,
  add,
  subtract,
  multiply,
  divide,  // rounds down
  modulo,
  smaller,
  larger,
  has_bit,  // whether a has the bit b
  add_overflows,
  subtract_overflows,
  multiply_overflows,
};

// The value of an operation with two operands.
[[gnu::always_inline]] inline std::int64_t compute(Op op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case Op::both:
      return a & b;
    case Op::either:
      return a | b;
    case Op::equal:
      return a == b;
    case Op::less:
      return a < b;
    case Op::add:
      __builtin_add_overflow(a, b, &result);
      return result;
    case Op::subtract:
      __builtin_sub_overflow(a, b, &result);
      return result;
    case Op::multiply:
      __builtin_mul_overflow(a, b, &result);
      return result;
    case Op::divide:
      if (b == 0 || b == -1) return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * b);
      return a / b - (a % b != 0 && (a < 0) != (b < 0));
    case Op::modulo:
      if (b == 0 || b == -1) return 0;
      result = a % b;
      return result != 0 && (result < 0) != (b < 0) ? result + b : result;
    case Op::smaller:
      return a < b ? a : b;
    case Op::larger:
      return a < b ? b : a;
    case Op::has_bit:
      return (a >> (b & 63)) & 1;
    case Op::add_overflows:
      return __builtin_add_overflow(a, b, &result);
    case Op::subtract_overflows:
      return __builtin_sub_overflow(a, b, &result);
    case Op::multiply_overflows:
      return __builtin_mul_overflow(a, b, &result);
    default:
      return 0;
  }
}

using Table = std::vector<std::int64_t>;

inline std::int64_t look_up(const Table& table, std::int64_t position) {
  return table[compute(Op::smaller, position < 0 ? 0 : position, std::ssize(table) - 1)];
}

// The least and the greatest value that something may have.
struct Bounds {
  std::int64_t low = 0;
  std::int64_t high = 0;

  bool fixed() const { return low == high; }
  std::uint64_t span() const { return static_cast<std::uint64_t>(high) - low; }
};

// A number from 0 to size-1 that a term is given.
struct Input {
  enum class Kind {
    cell,       // index: the cell
    next_cell,  // the same after a step
    moved,      // index: the process; action: as in Expr
    nested,     // index: a nested claim; action: 1 after a step
    pick,       // index: the position of an `any` or a coin in an action
  };

  Kind kind = Kind::cell;
  int index = 0;
  int action = 0;
  std::int64_t size = 2;
  int copy = 0;  // a proof may speak of several steps, which have an input each

  friend auto operator<=>(const Input&, const Input&) = default;
};

// An `always` or `possibly` inside a predicate. Terms read its value as an input.
struct NestedClaim {
  bool possibly = false;
  bool without_environment = false;
  Term body = true_term;

  friend bool operator==(const NestedClaim&, const NestedClaim&) = default;
};

struct TermNode {
  Op op = Op::constant;
  Term a{}, b{}, c{};       // unused ones are false_term
  std::int64_t number = 0;  // the constant, or which input or table

  friend bool operator==(const TermNode&, const TermNode&) = default;
};

struct TermNodeHash {
  std::size_t operator()(const TermNode& node) const;
};

class Terms {
 public:
  static constexpr std::size_t max_count = 4'000'000;

  Terms();

  // The builders simplify. They throw Error past max_count. One that throws leaves the pool sound.
  Term constant(std::int64_t value);
  Term input(const Input& input);
  Term nested(const NestedClaim& claim, bool after_step);
  Term lookup(const Table& table, Term position);
  // A lookup in the table of a hole, whose entries may change to any number below `values`. Nothing
  // is simplified by what they are now. The table must outlive the terms.
  Term entry(const Table& table, std::int64_t values, Term position);
  Term choose(Term condition, Term then, Term otherwise);
  Term apply(Op op, Term a, Term b) { return apply(op, a, b, 0); }
  Term both(Term a, Term b) { return apply(Op::both, a, b); }
  Term either(Term a, Term b) { return apply(Op::either, a, b); }
  Term equal(Term a, Term b) { return apply(Op::equal, a, b); }
  Term less(Term a, Term b) { return apply(Op::less, a, b); }
  Term add(Term a, Term b) { return apply(Op::add, a, b); }
  Term negation(Term a) { return equal(a, false_term); }

  const TermNode& operator[](Term term) const { return nodes_[static_cast<std::size_t>(term)]; }
  const Input& input_of(Term term) const { return inputs_[(*this)[term].number]; }
  NestedClaim nested_of(const Input& input) const { return nested_[input.index]; }
  const Table& table_of(Term term) const { return *tables_[(*this)[term].number]; }
  Bounds bounds(Term term) const { return bounds_[static_cast<std::size_t>(term)]; }
  bool is_constant(Term term) const { return (*this)[term].op == Op::constant; }
  bool is_entry(Term term) const {
    return (*this)[term].op == Op::lookup && holes_.contains(&table_of(term));
  }
  // The bounds of an operation, given those of its operands.
  Bounds bounds(const TermNode& node, Bounds a, Bounds b, Bounds c) const;
  // An ascending list that has every value of the term, and perhaps others, unless it would be
  // long.
  const std::optional<Table>& candidates(Term term);

  // The roots and all their subterms, operands first. A term with `is_whole` is not taken apart.
  std::vector<Term> subterms(std::span<const Term> roots,
                             const std::function<bool(Term)>& is_whole = {}) const;
  std::vector<Term> inputs(std::span<const Term> roots) const;
  // The roots, with each input replaced by what `replace` returns for it.
  std::vector<Term> substitute(std::span<const Term> roots,
                               const std::function<Term(Term)>& replace);
  Term substitute(Term root, const std::function<Term(Term)>& replace) {
    return substitute({&root, 1}, replace).front();
  }

 private:
  Term intern(const TermNode& node);
  // `depth` says how far a comparison has moved into choices.
  Term apply(Op op, Term a, Term b, int depth);
  std::optional<Term> simplify(Op op, Term a, Term b);
  std::optional<Term> simplify_equal(Term a, Term b, int depth);
  std::pair<Term, std::int64_t> split_offset(Term term) const;

  std::vector<TermNode> nodes_;
  std::vector<Bounds> bounds_;
  std::unordered_map<TermNode, Term, TermNodeHash> known_;
  std::vector<Input> inputs_;
  std::map<Input, std::int64_t> input_numbers_;
  std::vector<NestedClaim> nested_;
  std::vector<const Table*> tables_;
  std::map<Table, std::int64_t> table_numbers_;
  struct OpenTable {
    std::int64_t number = 0;
    std::int64_t values = 0;
  };
  std::map<const Table*, OpenTable> holes_;
  std::unordered_map<Term, std::optional<Table>> candidates_;
};

}  // namespace settle
