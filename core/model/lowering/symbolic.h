// Values of the language whose parts are terms, and the operations on them.
#pragma once

#include <functional>
#include <vector>

#include "core/model/term.h"
#include "core/semantics/domain.h"
#include "core/topology/network.h"

namespace settle {

struct Symbolic {
  enum class Shape {
    none,      // only ever none
    scalar,    // `number`: as Value::number, but for a process its rank by id
    range,     // the integers from items[0] to items[1]
    set,       // the items that are present, in any order and perhaps repeated
    sequence,  // the items that are present, which come first
  };

  static Symbolic scalar(Term number) { return {Shape::scalar, false_term, number}; }
  static Symbolic of(Shape shape) { return {shape, false_term}; }
  void push(Symbolic item, Term where);
  // Lists the shapes and terms. Two values with equal lists are the same.
  void flatten(std::vector<std::int64_t>& key) const;
  std::vector<Term> terms() const;

  Shape shape = Shape::none;
  Term absent = true_term;  // where it is none
  Term number{};
  std::vector<Symbolic> items;
  std::vector<Term> present;
};

class Algebra {
 public:
  // The most elements that a set may have where it has to be listed.
  static constexpr std::uint64_t max_elements = 1 << 16;

  // Of a range whose bounds allow more than that, this many elements are listed. `too_long` is told
  // where it really has more.
  static constexpr std::uint64_t window = 1 << 10;

  Algebra(const Network& network, Terms& terms, std::function<void(Term)> too_long);

  Symbolic constant(const Value& value);
  bool is_constant(const Symbolic& value) const;
  Process process_of_rank(std::int64_t rank) const { return by_rank_[rank]; }

  Symbolic choose(Term condition, const Symbolic& then, const Symbolic& otherwise);
  Term equal(const Symbolic& a, const Symbolic& b);
  // The total order of Value, in which none comes first.
  Term before(const Symbolic& a, const Symbolic& b);

  Term contains(const Symbolic& collection, const Symbolic& element);
  Term includes(const Symbolic& whole, const Symbolic& part);
  Term is_empty(const Symbolic& set);
  Term size(const Symbolic& collection);
  // The same collection with items: a range is listed. Throws Error if it is too large.
  Symbolic listed(const Symbolic& collection);
  // The same set, in which the present items ascend and none is repeated.
  Symbolic ascending(const Symbolic& set);
  Symbolic subsets(const Symbolic& set);
  // The least or the greatest present item, or none.
  Symbolic extreme(const Symbolic& set, bool greatest);

  Symbolic item(const Symbolic& sequence, Term position);
  Symbolic drop(const Symbolic& sequence, Term count);
  Symbolic concatenate(const Symbolic& a, const Symbolic& b);
  Symbolic reversed(const Symbolic& sequence);
  // These two give a sequence of the present items, repeats and all, whatever the shape.
  Symbolic without_gaps(const Symbolic& elements);
  Symbolic sorted(const Symbolic& elements);  // none of them is none

  Symbolic decode(const Domain& domain, Term digit);
  struct Encoded {
    Term fits;
    Term digit;  // where it fits
  };
  Encoded encode(const Domain& domain, const Symbolic& value);

 private:
  std::int64_t number_of(const Value& scalar) const;
  Symbolic look_up(const std::vector<Value>& values, Term position);
  // There is no result for a small type, or for lists of collections.
  std::optional<Encoded> encode_list(const Domain& domain, const Symbolic& list);
  Symbolic as_sequence(const Symbolic& collection);
  void append_sort_key(const Symbolic& constant, std::vector<std::int64_t>& key);

  Terms& t_;
  std::function<void(Term)> too_long_;
  std::vector<Process> by_rank_;
  std::vector<std::int64_t> rank_;
};

}  // namespace settle
