#include "checker/study/work_queue.h"

#include <new>
#include <utility>

#include "checker/job/abridge.h"
#include "checker/job/task_runner.h"
#include "checker/runtime/refusal.h"
#include "core/base/supervision.h"

namespace settle {
namespace {

// A saved network has no places in its file, and the result must not depend on who is sent one.
NetworkPlan without_places(NetworkPlan plan) {
  for (GraphWarning& warning : plan.warnings) warning.span = {};
  if (plan.weight_error) plan.weight_error = Error(plan.weight_error->what());
  return plan;
}

class InstanceTask : public Task {
 public:
  InstanceTask(WorkQueue& queue, WorkItem item, std::shared_ptr<const StudySpec> spec,
               const Recorder& recorder)
      : queue_(queue), item_(std::move(item)), spec_(std::move(spec)), recorder_(recorder) {
    resources.seconds = spec_->instance_timeout;
  }

  void run(Context& context) override {
    std::optional<LargeNetworks> large;
    if (spec_->takes_large_networks()) large.emplace();
    try {
      result_ = answer(*item_.instance, context);
    } catch (const Unsuitable& reason) {
      result_ = recorded({.skipped = reason});
    } catch (const Error& error) {
      result_ =
          recorded({.conclusion = Conclusion::error,
                    .error = InstanceResult::Failure{error.what(), recorder_.text_of(error)}});
    } catch (const Unfinished& stop) {
      result_ = recorded(InstanceResult::stopped_by(stop));
    } catch (const std::bad_alloc&) {
      result_ = recorded(InstanceResult::stopped_by(refused_memory()));
    }
  }

  bool ran_out_of_memory() const override { return is_out_of_memory(result_.stopped); }
  void deliver() override { queue_.complete(item_.position, std::move(result_)); }

  void deliver_so_far(const Context& context, const Unfinished& stop) override {
    const Job* job = job_.get();
    if (job == nullptr)
      return queue_.complete(item_.position, recorded(InstanceResult::stopped_by(stop)));
    const AbridgeableReport found(*job->protocol, report_so_far(*job, context, stop));
    queue_.complete(item_.position, result_of(*job, found.abridged({stop})));
  }

 private:
  InstanceResult answer(const StudyInstance& instance, Context& context) {
    const JobTemplate& asked = *instance.job_template;
    if (spec_->samples) {
      return recorded(
          InstanceResult::of_sample(sample_network(asked, instance.plan, *spec_, context)));
    }
    // An instance that ran out of memory beside others runs a second time.
    if (job_.get() == nullptr) job_.set(asked.on(without_places(instance.plan), context));
    const Job& job = *job_.get();
    const AbridgeableReport found(*job.protocol, verify_job(job, context));
    // A record may leave out the traces, so that a limit does not take the verdicts with it.
    try {
      const Supervision supervision([&] {
        if (context.stop_reason(grace::one_check / 2)) context.poll_time();
        poll_memory();
      });
      return result_of(job, found.whole());
    } catch (const Unfinished& stop) {
      return result_of(job, found.abridged({stop}));
    }
  }

  InstanceResult result_of(const Job& job, const Report& report) const {
    const Protocol& protocol = job.instance.protocol();
    Setting parameters;
    for (int i = 0; i < std::ssize(protocol.parameters); ++i) {
      parameters.emplace_back(protocol.parameters[i].name,
                              job.instance.describe(job.instance.parameter(i)));
    }
    InstanceResult result{.conclusion = conclusion_of(job, report),
                          .stopped = report.stopped,
                          .parameters = describe(parameters),
                          .configurations = report.configurations.value_or(0).rounded()};
    for (const ClaimResult& claim : report.claims)
      result.answers.push_back(
          {claim.verdict, claim.worst_case.value_or(Amount()), claim.explanation});
    for (const MeasureResult& measure : report.measures)
      result.measures[protocol.measures[measure.measure].name] = measure.amount;
    for (const auto& [message, span, affects] : all_warnings(job, report))
      result.warnings.push_back({message, affects, affects ? recorder_.place_of(span) : ""});
    return recorded(std::move(result), &job, &report);
  }

  InstanceResult recorded(InstanceResult result, const Job* job = nullptr,
                          const Report* report = nullptr) const {
    if (recorder_.record != nullptr && Context::Clock::now() - began_ >= recorder_.least_work)
      result.record = recorder_.record(*spec_, *item_.instance, result, job, report);
    return result;
  }

  WorkQueue& queue_;
  const WorkItem item_;
  const std::shared_ptr<const StudySpec> spec_;
  const Recorder recorder_;
  const Context::Clock::time_point began_ = Context::Clock::now();
  SetOnce<Job> job_;
  InstanceResult result_;
};

}  // namespace

void work_through(WorkQueue& queue, const StudySpec& spec, const Recorder& recorder,
                  const Context& context) {
  const auto shared = std::make_shared<const StudySpec>(spec);
  run_tasks(context, [&]() -> std::unique_ptr<Task> {
    std::optional<WorkItem> item = queue.take();
    return item ? std::make_unique<InstanceTask>(queue, *std::move(item), shared, recorder)
                : nullptr;
  });
}

}  // namespace settle
