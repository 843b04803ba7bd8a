#include "checker/sampling/runs/sampler.h"

#include <fmt/core.h>

#include <cassert>
#include <utility>

#include "checker/sampling/runs/strike.h"
#include "core/language/walk.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/steps.h"

namespace settle::sampling {

namespace {

std::unique_ptr<const Instance> instance_to_run(const std::shared_ptr<const Protocol>& protocol,
                                                Network network, const Daemon& daemon) {
  return std::make_unique<Instance>(Instance::without_cells(
      protocol->faults.precede_the_start() ? protocol_after_the_fault(*protocol) : protocol,
      std::move(network), daemon));
}

}  // namespace

Sampler::Sampler(const Instance& instance, const Daemon& daemon, std::vector<ExprPtr> conditions,
                 const std::map<int, Value>& given)
    : Sampler(instance.faults().pasts.empty()
                  ? nullptr
                  : instance_to_run(instance.declared(), instance.network(), daemon),
              &instance, instance.declared(), daemon, std::move(conditions), given) {}

Sampler::Sampler(const std::shared_ptr<const Protocol>& protocol, Network network,
                 const Daemon& daemon, std::vector<ExprPtr> conditions)
    : Sampler(instance_to_run(protocol, std::move(network), daemon), nullptr, protocol, daemon,
              std::move(conditions), {}) {}

Sampler::Sampler(std::unique_ptr<const Instance> own, const Instance* given_instance,
                 const std::shared_ptr<const Protocol>& declared, const Daemon& daemon,
                 std::vector<ExprPtr> conditions, const std::map<int, Value>& given)
    : own_instance_(std::move(own)),
      program_(own_instance_ ? *own_instance_ : *given_instance),
      channels_(program_.layout()),
      daemon_(daemon),
      conditions_(std::move(conditions)) {
  assert(given.empty() || declared->faults.kind == FaultKind::none);
  for (const ExprPtr& condition : conditions_)
    codes_.push_back(program_.compile_condition(*condition));
  if (declared->faults.precede_the_start()) {
    pasts_ = std::make_unique<Pasts>(program_, declared);
  } else {
    starts_.emplace(program_, [this]() -> const Instance& { return plain(); }, given);
  }
}

Sampler::~Sampler() = default;

bool Sampler::is_beyond_plain(const Expr& expr) const {
  return pasts_ &&
         mentions(program_.instance().protocol(), expr, {ExprKind::faulty, ExprKind::before});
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
  const Expr* failed = where == in_steps     ? nullptr
                       : where == in_initial ? program_.instance().protocol().initial.get()
                                             : conditions_[where].get();
  if (failed != nullptr && is_beyond_plain(*failed)) {
    throw Error("a run came to a configuration in which this has no value", failed->span,
                "On a small network, `settle check` says why.");
  }
  const Instance* instance = nullptr;
  try {
    instance = &plain();
  } catch (const Error&) {
    throw Error("a run met an error in the model, on a network that is too large to say which", {},
                "Try a smaller network.");
  }
  const Configuration configuration = program_.layout().decode(*instance, machine.state);
  in_configuration(*instance, configuration, [&] {
    if (failed == nullptr) {
      check_steps(*instance, daemon_, configuration, true);
    } else {
      truth_of(evaluate(*instance, daemon_, *failed, configuration), *failed);
    }
  });
  throw Unsupported(fmt::format("a random run takes no integer below {}", least_number));
}

}  // namespace settle::sampling
