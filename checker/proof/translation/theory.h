// A protocol on every network, in first-order logic: its variables, its parameters and its steps.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "checker/proof/translation/network_theory.h"

namespace settle::logic {

// The instances that a proof covers.
struct Coverage {
  const Protocol& protocol;
  Daemon daemon;
  int max_degree = 0;                // 0 for any
  std::vector<int> open_parameters;  // each has every value from the one in the protocol upwards
};

struct SymbolicStep;

// Any configuration, or the one after a step. Each variable is a function from processes to values.
struct SymbolicConfiguration {
  std::string name;
  const SymbolicStep* entered_by = nullptr;
};

// A step that has no error in the model, or the repetition of a configuration. It ignores the
// daemon's bound, and any side of a coin may come up.
struct SymbolicStep {
  std::string name;
  bool with_environment = true;
  SymbolicConfiguration before;
  SymbolicConfiguration after;
};

// An error in the model, with the condition under which it occurs.
struct Hazard {
  Formula condition;
  std::string what;  // it completes "that", as in "the set is empty"
  Span span;
};

// An array has a key, and a global has no owner.
struct Location {
  int variable = 0;
  Formula owner;
  Symbolic key;
};

// All configurations of one theory belong to one execution.
class Theory {
 public:
  // The `constant` variables have the same values in all of its configurations.
  Theory(const Coverage& covered, const std::set<int>& constant);

  Symbolic read(const SymbolicConfiguration* configuration, const Location& location);
  Formula fits(const Location& location, const Symbolic& value);  // into the type
  Symbolic indices(int variable, Formula owner);                  // of an array
  std::vector<Hazard> hazards_of_type(int variable, Formula owner);

  Formulas formulas;
  const Coverage& coverage;
  const Protocol& protocol;
  NetworkTheory network;

 private:
  using Declare = std::function<void(Function&)>;

  Symbolic values_of(const TypeExpr& type, Formula owner, std::vector<Hazard>* hazards = nullptr);
  Symbolic unknown(const TypeExpr& type, Formula owner, const std::string& name,
                   const Terms& arguments, const Declare& declare);
  Formula fits(const TypeExpr& type, Formula owner, const Symbolic& value);
  Formula has_value(const TypeExpr& type, Formula owner, std::vector<Hazard>& hazards);
  const Symbolic& shape_of(const Expr& set, bool has_owner);
  Location location_of(int variable, const Terms& arguments);

  std::set<int> constant_;
  std::map<const Expr*, Symbolic> shapes_;
};

}  // namespace settle::logic
