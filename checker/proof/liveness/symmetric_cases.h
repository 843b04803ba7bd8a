// Which cases of a claim's `forall` are images of each other. A symmetry of the model maps whole
// executions, with their fairness and their time, so it is enough to prove one of them.
#pragma once

#include <map>
#include <vector>

#include "checker/proof/liveness/givens.h"
#include "core/model/symmetry.h"

namespace settle::sat {

class SymmetricCases {
 public:
  SymmetricCases(const Task& task, const Context& context);

  // The cases that one generator of the symmetries takes this one to.
  std::vector<std::size_t> images_of(std::size_t which);

 private:
  const Task& task_;
  Indexing indexing_;
  Diagrams diagrams_;
  Symmetries symmetries_;
  std::map<std::vector<Value>, std::size_t> by_bindings_;
};

}  // namespace settle::sat
