#include "tools/settle/commands/present.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/wording.h"
#include "tools/settle/export/export.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/json/write_report.h"
#include "tools/settle/report/text_report.h"
#include "tools/settle/system/files.h"
#include "tools/settle/text/diagnostic.h"
#include "tools/settle/text/words.h"

namespace settle {
namespace {

using Names = std::vector<std::string>;

std::string unanswered_json(const std::string& protocol, const std::string& graph,
                            const Names& claims, const Names& measures, const Unfinished& stop) {
  Json json{{"format", json_format},       {"protocol", protocol},
            {"configurations", nullptr},   {"legitimate", nullptr},
            {"properties", Json::array()}, {"measures", Json::object()},
            {"stopped", stop_json(stop)},  {"graph", {{"label", graph}}}};
  for (const std::string& name : claims) {
    json["properties"].push_back({{"name", name}, {"verdict", name_of(Verdict::unknown)}});
  }
  for (const std::string& name : measures) json["measures"][name] = "unknown";
  return json_line(json);
}

std::string unanswered_text(const std::string& protocol, const std::string& graph,
                            const Names& claims, const Names& measures, const Unfinished& stop) {
  const Style style = output_style();
  std::vector<Row> rows;
  for (const std::string& name : claims)
    rows.push_back({name, text_verdict(Verdict::unknown, style)});
  for (const std::string& name : measures) rows.push_back({name, describe(Amount())});
  return fmt::format(
      "{}\n\n{}{}{}\nThe run was still reading its input, or evaluating the "
      "protocol's parameters and requirements.\n",
      style(Ink::strong, protocol + " on " + graph), table(rows, "  "), rows.empty() ? "" : "\n",
      style(Ink::doubt, fmt::format("Stopped: {}.", stop.what())));
}

}  // namespace

std::string describe(const Context::Progress& progress, Context::Clock::time_point now) {
  std::string line = progress.task.empty() ? "preparing" : progress.task;
  if (progress.tasks > 1)
    line += fmt::format(" ({} of {})", progress.tasks_done + 1, progress.tasks);
  if (!progress.pass.empty()) line += ": " + progress.pass;
  if (progress.done == 0) return line;
  if (progress.done > progress.total)
    return fmt::format("{}, {} done", line, grouped(progress.done));
  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  const double spent = std::chrono::duration<double>(now - progress.pass_began).count();
  return fmt::format("{}, {:.0f}%, about {} left in this pass", line, 100 * share,
                     describe_seconds(spent / share - spent));
}

int answer_and_present(const Options& options, Context& context, const Engine& engine,
                       ExitStatus best) {
  SetOnce<JobTemplate> job_template;
  SetOnce<Job> job;
  Report report;
  const auto work = [&] {
    const ProgressLine line([&] { return describe(context.progress(), Context::Clock::now()); });
    job_template.set(prepare_job_template(options));
    report = engine(job.set(prepare_job(*job_template.get(), options, context)), context);
  };
  const auto show = [&](const Job& prepared, Report answers) {
    return present(presentation_of(prepared, options, best), std::move(answers), options, context);
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) -> int {
    const Job* prepared = job.get();
    if (prepared == nullptr) return present_without_instance(job_template.get(), stop, options);
    return show(*prepared, report_so_far(*prepared, context, stop));
  });
  return stopped ? *stopped : show(*job.get(), std::move(report));
}

ExitStatus present_without_instance(const JobTemplate* job_template, const Unfinished& stop,
                                    const Options& options) {
  std::vector<std::string> claims;
  std::vector<std::string> measures;
  if (job_template != nullptr) {
    const Protocol& protocol = *job_template->protocol;
    for (const int i : job_template->request.claims) claims.push_back(protocol.claims[i].name);
    for (const int i : job_template->request.measures)
      measures.push_back(protocol.measures[i].name);
  }
  const std::string name =
      job_template != nullptr ? job_template->protocol->name : options.protocol;
  print(options.json ? unanswered_json(name, options.graph, claims, measures, stop)
                     : unanswered_text(name, options.graph, claims, measures, stop));
  for (const std::string& path : {options.html, options.tikz, options.dot, options.itf}) {
    if (!path.empty())
      print_note(fmt::format("There is no instance to show, so {} is not written.\n", path));
  }
  return exit_status(stop);
}

Presentation presentation_of(const Job& job, const Options& options, ExitStatus best) {
  return {.job = job,
          .warnings = job.warnings,
          .draft =
              [&](const Report& report, bool is_bare) {
                if (options.json) return json_printout(printed_report_json(job, report, is_bare));
                return text_printout(text_report(job, report, {output_style(), options.full}));
              },
          .export_picture = [&](const Report& report, bool /*is_bare*/,
                                const Options& one) { export_report(job, report, one); },
          .status = [&job,
                     best](const Report& report) { return worse(best, exit_status(job, report)); }};
}

}  // namespace settle
