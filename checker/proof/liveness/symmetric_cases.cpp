#include "checker/proof/liveness/symmetric_cases.h"

#include "checker/proof/tuning.h"

namespace settle::sat {

SymmetricCases::SymmetricCases(const Task& task, const Context& context)
    : task_(task),
      indexing_(task.model.instance()),
      diagrams_(task.model.terms(), indexing_, proof_tuning::effort_of_a_symmetry,
                [&context] { context.poll(); }),
      symmetries_(task.model, diagrams_) {
  for (const Query& query : task.question.cases)
    by_bindings_.emplace(query.bindings, by_bindings_.size());
}

std::vector<std::size_t> SymmetricCases::images_of(std::size_t which) {
  const std::vector<Query>& cases = task_.question.cases;
  std::vector<std::size_t> images;
  for (const Symmetry& symmetry : symmetries_.generators()) {
    std::vector<Value> bindings = cases[which].bindings;
    for (Value& value : bindings) {
      if (value.kind() == Value::Kind::process)
        value = task_.model.instance().process(symmetry.processes[value.index()]);
    }
    const auto image = by_bindings_.find(bindings);
    if (image == by_bindings_.end() || image->second == which ||
        (task_.claim().within && task_.limit_of(which) != task_.limit_of(image->second)))
      continue;
    if (symmetries_.maps(symmetry, cases[which].terms(), cases[image->second].terms()))
      images.push_back(image->second);
  }
  return images;
}

}  // namespace settle::sat
