// The values of the language, with formulas in place of their parts.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker/proof/logic/formula.h"

namespace settle::logic {

struct Generator;

// Where it is none, the other members still stand for some value, which nothing depends on.
struct Symbolic {
  // The first is the kind of the literal `none`. The constants of an enum are integers.
  enum class Kind { none, scalar, tuple, set };

  Kind kind = Kind::none;
  Formula is_none;
  Formula term;
  int enumeration = -1;
  std::vector<Symbolic> items;
  std::vector<Generator> generators;  // the set is their union
};

// The set {element for variable: condition}, which is finite. Without a variable it has one element
// at most.
struct Generator {
  Formula variable;
  Formula condition;
  Symbolic element;
  Formula domain;  // what the condition was before any filter, which it implies
  Formula most;    // a bound on the number of values of the variable that are in the domain
  Formula least;   // of those values, if the domain is a range
};

using Condition = std::function<Formula(const Symbolic& element)>;
using Mapping = std::function<Symbolic(const Symbolic& element)>;

// The operations here throw this, and the translator adds the place.
struct Untranslatable {
  std::string what;  // such as "a set of sets"
};

Symbolic none_value(Formulas& formulas);
Symbolic scalar(Formula term, int enumeration = -1);
Symbolic tuple_of(Formulas& formulas, std::vector<Symbolic> items);
Symbolic set_of(Formulas& formulas, const std::vector<Symbolic>& elements);
Symbolic set_where(Sort sort, Formula most, const std::function<Formula(Formula)>& condition);
Symbolic range_of(Formula low, Formula high);

Symbolic choice(Formula condition, const Symbolic& then, const Symbolic& otherwise);
Formula equals(const Symbolic& a, const Symbolic& b);
// The order of Value on scalars and tuples: none comes first, and processes go by their ids.
Formula precedes_or_equals(const Symbolic& a, const Symbolic& b);
Formula id_of(Formula process);
// The way back from a number such as an id. That there is one says that no two have the same.
Formula process_with(const std::string& what, Formula number);

// A value with each part that an element of the set may have.
Symbolic shape_of_elements(const Symbolic& set);
// A value of that shape whose parts are functions of the arguments.
Symbolic unknown_value(const Symbolic& shape, const std::string& name, const Terms& arguments,
                       const std::function<void(Function&)>& declare = {});
Terms terms_of(const Symbolic& value);  // of its scalars, for use as arguments

Symbolic substituted(Symbolic value, const Substitution& substitution);
// The generator with a new variable, or with this value for its variable.
Generator renamed(const Generator& generator);
Generator at(const Generator& generator, Formula value);

Formula contains(const Symbolic& set, const Symbolic& element);
Formula for_all(const Symbolic& set, const Condition& condition);
Formula is_empty(const Symbolic& set);
Symbolic filter(Symbolic set, const Condition& condition);
Symbolic without(const Symbolic& a, const Symbolic& b);
Symbolic united(Symbolic a, const Symbolic& b);
struct Extreme {
  Symbolic value;  // it is arbitrary in an empty set
  Formula exists;  // the set is not empty. Unlike is_empty, this adds no quantifier
};
Extreme extreme_of(const Symbolic& set, bool greatest);
// The same set, in which no element comes twice and each element of a variable is that variable.
Symbolic without_repeats(const Symbolic& set);
Formula size_of(const Symbolic& set);

}  // namespace settle::logic
