#include "tools/settle/commands/prove_every_network.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/settle/commands/present.h"
#include "tools/settle/export/every_network_page.h"

#include "tools/settle/job/proof_job.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/json/every_network_json.h"
#include "tools/settle/report/text_every_network.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

int present_proofs(const JobTemplate& asked, int max_degree, EveryNetworkReport answers,
                   const Options& options, const Context& context) {
  const auto job_with = [&](const Report& report) {
    return DegreeJob{asked, max_degree, {report, answers.networks}};
  };
  const Presentation presentation{
      .job = asked,
      .draft =
          [&](const Report& report, bool /*is_bare*/) {
            if (options.json) return json_printout(report_json(job_with(report)));
            return text_printout(text_report(job_with(report), {output_style(), options.full}));
          },
      .export_picture = [&](const Report& report, bool /*is_bare*/,
                            const Options& one) { export_report(job_with(report), one); },
      .status = [&](const Report& report) { return exit_status(asked, report); }};
  return present(presentation, std::move(answers.report), options, context);
}

// The engine publishes only proofs, which need no network.
Report proofs_so_far(const JobTemplate& job_template, const Context& context,
                     const Unfinished& stop) {
  Report report = context.last_published().value_or(unanswered(job_template.request, stop));
  report.stopped = stop;
  return report;
}

}  // namespace

int prove_every_network(const Options& options, int max_degree, Context& context) {
  SetOnce<JobTemplate> job_template;
  EveryNetworkReport answers;
  const auto work = [&] {
    const ProgressLine line([&] { return describe(context.progress(), Context::Clock::now()); });
    const JobTemplate& asked = job_template.set(prepare_job_template(options));
    answers = prove_for_degree(asked, options, context);
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) -> int {
    if (const JobTemplate* asked = job_template.get()) {
      return present_proofs(*asked, max_degree, {proofs_so_far(*asked, context, stop)}, options,
                            context);
    }
    Options labelled = options;
    labelled.graph = fmt::format("every graph of degree at most {}", max_degree);
    return present_without_instance(nullptr, stop, labelled);
  });
  if (stopped) return *stopped;
  return present_proofs(*job_template.get(), max_degree, std::move(answers), options, context);
}

}  // namespace settle
