#include "checker/sampling/runs/sampler.h"

#include <fmt/core.h>

#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/steps.h"

namespace settle::sampling {

Sampler::Sampler(const Instance& instance, const Daemon& daemon, std::vector<ExprPtr> conditions,
                 const std::map<int, Value>& given)
    : program_(instance),
      channels_(program_.layout()),
      daemon_(daemon),
      conditions_(std::move(conditions)),
      codes_(compile_conditions()),
      starts_(program_, [this]() -> const Instance& { return plain(); }, given) {}

std::vector<Code> Sampler::compile_conditions() {
  std::vector<Code> codes;
  for (const ExprPtr& condition : conditions_)
    codes.push_back(program_.compile_condition(*condition));
  return codes;
}

const Instance& Sampler::plain() const {
  const Instance& instance = program_.instance();
  if (instance.has_cells()) return instance;
  const std::lock_guard lock(mutex_);
  if (!plain_) plain_.emplace(instance.with_cells());
  return *plain_;
}

void Sampler::report_error(Machine& machine, int where) const {
  machine.recover();
  const Instance* instance = nullptr;
  try {
    instance = &plain();
  } catch (const Error&) {
    throw Error("a run met an error in the model, on a network that is too large to say which", {},
                "Try a smaller network.");
  }
  const Configuration configuration = program_.layout().decode(*instance, machine.state);
  in_configuration(*instance, configuration, [&] {
    if (where == in_steps) {
      check_steps(*instance, daemon_, configuration, true);
    } else {
      const Expr& expr = where == in_initial ? *instance->protocol().initial : *conditions_[where];
      truth_of(evaluate(*instance, daemon_, expr, configuration), expr);
    }
  });
  throw Unsupported(fmt::format("a random run takes no integer below {}", least_number));
}

}  // namespace settle::sampling
