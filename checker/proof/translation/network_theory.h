// What is true of every finite connected graph with two nodes or more, and of its ids, root, ports
// and orientation. `topology` and a bound on the degree add to it.
#pragma once

#include <vector>

#include "checker/proof/translation/symbolic.h"
#include "core/language/protocol.h"

namespace settle::logic {

class NetworkTheory {
 public:
  struct Application {
    Symbolic value;
    Formula is_defined;  // or else it is an error in the model
  };

  // A `max_degree` of 0 is no bound.
  NetworkTheory(Formulas& formulas, const Protocol& protocol, int max_degree);

  Application apply(GraphFunction function, const Terms& arguments);
  Formula adjacent(Formula p, Formula q);
  Symbolic processes();
  Symbolic neighbors(Formula p);
  // On a path, how many processes come before p. On a ring the root comes first.
  Formula position(Formula p);
  // Each process has a neighbour. All other axioms belong to a function.
  Formula nobody_is_alone();

 private:
  using Statement = std::function<Formula(const Terms&)>;

  Formula function(const char* name, Sort range, const Terms& arguments, Statement cheap,
                   Statement costly = {});
  Formula size();
  Formula links();
  Formula diameter();
  Formula max_degree();
  Formula root();
  Formula degree(Formula p);
  Formula distance(Formula source, Formula p);
  Formula towards(Formula source, Formula p);
  Formula height(Formula p);
  Formula is_child(Formula q, Formula of);
  Formula index(Formula p);
  Formula process_at(Formula index);
  Formula port(Formula p, Formula q);
  Formula at_port(Formula p, Formula port);
  Formula weight(Formula p, Formula q);
  Symbolic along(Formula p, bool forwards);

  Formulas& formulas_;
  bool is_ring_, is_path_, is_tree_;
  int max_degree_;
};

}  // namespace settle::logic
