#include "tools/settle/commands/present.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <new>
#include <nlohmann/json.hpp>

#include "checker/job/abridge.h"
#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "tools/formats/json/every_network_json.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/report/text_every_network.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"
#include "tools/settle/job/obligations.h"
#include "tools/settle/job/pictures.h"
#include "tools/settle/job/prepare.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/sweep/command_line.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

// A watchdog never returns to its caller, so each output is followed by a call of the rest of the
// run, on whichever thread has finished it.
class Presenter {
 public:
  Presenter(const Presentation& presentation, Report report, const Options& options,
            const Context& context)
      : presentation_(presentation),
        report_(*presentation.job.protocol, std::move(report)),
        options_(options),
        context_(context) {}

  int run() const {
    return in_time(std::nullopt, [&](const Report& shown, bool is_bare, const Stop& stop) -> Rest {
      std::vector<Warning> warnings = presentation_.warnings;
      warnings.insert(warnings.end(), shown.warnings.begin(), shown.warnings.end());
      return [this, stop, notes = draw(warnings, note_style()),
              printout = presentation_.draft(shown, is_bare),
              status = presentation_.status(shown)]() mutable {
        print_note(notes);
        std::exchange(printout, nullptr)();
        also_report_errors_to(nullptr);  // standard output has its one object
        return export_from(0, stop, status);
      };
    });
  }

 private:
  using Stop = std::optional<Unfinished>;  // the limit that an output has met, if any
  using Rest = std::function<int()>;
  using Draft = std::function<Rest(const Report&, bool is_bare, const Stop&)>;

  int export_from(std::size_t first, const Stop& earlier, ExitStatus status) const {
    constexpr std::array pictures{&Options::html, &Options::tikz, &Options::dot, &Options::itf};
    while (first < pictures.size() && (options_.*pictures[first]).empty()) ++first;
    if (first == pictures.size()) {
      if (context_.stop_reason()) end_run(status);
      return status;
    }
    const std::string& path = options_.*pictures[first];
    Options one = options_;
    for (const auto picture : pictures) (one.*picture).clear();
    one.*pictures[first] = path;
    return in_time(earlier, [&](const Report& shown, bool is_bare, const Stop& stop) -> Rest {
      presentation_.export_picture(shown, is_bare, one);
      std::vector<Warning> omissions;
      for (std::size_t i = report_.whole().warnings.size(); i < shown.warnings.size(); ++i)
        omissions.push_back({"in " + path + ", " + shown.warnings[i].message});
      return [this, first, stop, omissions, status = worse(status, presentation_.status(shown))] {
        print_note(draw(omissions, note_style()));
        return export_from(first + 1, stop, status);
      };
    });
  }

  int in_time(const Stop& earlier, const Draft& draft) const {
    if (earlier && is_stop_request(*earlier)) return abridged(*earlier, draft)();
    constexpr std::chrono::milliseconds after_a_late_start{100};
    Rest rest;
    const auto whole = [&] {
      const MemoryLimit limit(context_.memory_limit());
      const Supervision supervision(poll_memory);
      rest = draft(report_.whole(), false, std::nullopt);
    };
    const std::optional<int> stopped = run_until_stopped(
        context_, whole, [&](const Unfinished& stop) { return abridged(stop, draft)(); },
        after_a_late_start);
    return stopped ? *stopped : rest();
  }

  // Even a short trace takes long to write if its guards are slow, so its work is counted.
  Rest abridged(const Unfinished& stop, const Draft& draft) const {
    const MemoryLimit unlimited(MemoryLimit::none);
    try {
      constexpr int most_polls = 64;
      int polls = 0;
      const Supervision budget([&] {
        if (++polls > most_polls) throw Unfinished(stop);
      });
      return draft(report_.abridged({stop}), false, stop);
    } catch (const Unfinished&) {
      return bare(stop, draft);
    } catch (const std::bad_alloc&) {
      return bare(stop, draft);
    }
  }

  Rest bare(const Unfinished& stop, const Draft& draft) const {
    const Supervision unsupervised = Supervision::none();
    Report shown = report_.abridged({stop, 0});
    if (!shown.stopped) shown.stopped = stop;
    if (presentation_.own_steps)
      shown.warnings.push_back(execution_left_out(*presentation_.own_steps));
    return draft(shown, true, stop);
  }

  const Presentation& presentation_;
  const AbridgeableReport report_;
  const Options& options_;
  const Context& context_;
};

// It refers to both arguments.
Presentation presentation_for_every_network(const JobTemplate& asked, const Options& options) {
  const auto job_with = [&](const Report& report) {
    return DegreeJob{asked, options.max_degree.value_or(0), report};
  };
  return {
      .job = asked,
      .draft =
          [job_with, &options](const Report& report, bool /*is_bare*/) {
            if (options.json) return json_printout(report_json(job_with(report)));
            return text_printout(text_report(job_with(report), {output_style(), options.full}));
          },
      .export_picture = [job_with](const Report& report, bool /*is_bare*/,
                                   const Options& one) { export_report(job_with(report), one); },
      .status = [&asked](const Report& report) { return exit_status(asked, report); }};
}

// If `check` found the network too large, the command that tries to prove the same claims.
std::string proof_to_try(const Report& report, Options options) {
  using enum Unfinished::Cause;
  if (options.graph == "-" || !report.stopped ||
      (report.stopped->cause != memory && report.stopped->cause != size) ||
      std::ranges::count(report.claims, Verdict::unknown, &ClaimResult::verdict) == 0)
    return "";
  options.portfolio = Portfolio::prove;
  options.measures.clear();
  options.averaging = {};
  return fmt::format("To try a proof:\n  {}\n", command_for(options, {options.graph}));
}

}  // namespace

Printout text_printout(std::string text) {
  return [draft = std::make_shared<std::string>(std::move(text))] { print(*draft); };
}

Printout json_printout(Json json) {
  return [draft = std::make_shared<Json>(std::move(json))] { write_json_line(*draft, print); };
}

int present(const Presentation& presentation, Report report, const Options& options,
            const Context& context) {
  release_spare_memory();
  return Presenter(presentation, std::move(report), options, context).run();
}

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

int answer_and_present(const Options& options, Context& context) {
  SetOnce<JobTemplate> job_template;
  SetOnce<Job> job;
  SetOnce<std::string> obligations_note;
  Report report;
  const auto work = [&] {
    const ProgressLine line([&] { return describe(context.progress(), Context::Clock::now()); });
    const JobTemplate& asked = job_template.set(prepare_job_template(options));
    if (options.covers_every_network()) {
      const std::string& folder = options.certificate;
      if (!folder.empty()) clear_obligations(folder, *asked.protocol);
      report = prove_for_every_network(asked, options, context);
      if (folder.empty()) return;
      context.publish(report);
      context.begin_task("writing the obligations", 0, 1);
      obligations_note.set(
          write_obligations(folder, {asked, options.max_degree.value_or(0), report}, context));
      return;
    }
    const Job& prepared = job.set(prepare_job(asked, options, context));
    if (prepared.instance.network().size() > Network::max_size && wants_export(options))
      throw Misuse(fmt::format("a picture takes a network of at most {} nodes", Network::max_size));
    report = verify_job(prepared, context);
    if (options.stats) report.phases = context.phases();
  };
  const auto show = [&](Report answers) {
    Presentation presentation =
        options.covers_every_network()
            ? presentation_for_every_network(*job_template.get(), options)
            : presentation_of(*job.get(), options, options.portfolio == Portfolio::check);
    if (const std::string* note = obligations_note.get()) {
      print_note(*note);
    } else if (!options.certificate.empty()) {
      print_note(
          fmt::format("The run was stopped, so {} may lack obligations.\n", options.certificate));
      presentation.status = [status = presentation.status](const Report& shown) {
        return worse(status(shown), exit_unknown);
      };
    }
    return present(presentation, std::move(answers), options, context);
  };
  const auto stopped = run_until_stopped(context, work, [&](const Unfinished& stop) -> int {
    const JobTemplate* asked = job_template.get();
    if (options.covers_every_network() ? asked == nullptr : job.get() == nullptr)
      return present_without_instance(asked, stop, options);
    return show(report_so_far(*asked, context, stop));
  });
  return stopped ? *stopped : show(std::move(report));
}

ExitStatus present_without_instance(const JobTemplate* job_template, const Unfinished& stop,
                                    const Options& options) {
  Unanswered run{options.protocol, options.graph};
  if (options.covers_every_network()) run.graph = "every graph";
  if (options.max_degree) run.graph += fmt::format(" of degree at most {}", *options.max_degree);
  if (job_template != nullptr) {
    const Protocol& protocol = *job_template->protocol;
    run.protocol = protocol.name;
    for (const int i : job_template->request.claims) run.claims.push_back(protocol.claims[i].name);
    for (const int i : job_template->request.measures)
      run.measures.push_back(protocol.measures[i].name);
  }
  print(options.json ? json_line(report_json(run, stop)) : text_report(run, stop, output_style()));
  for (const std::string& path :
       {options.html, options.tikz, options.dot, options.itf, options.certificate}) {
    if (!path.empty())
      print_note(fmt::format("There is no instance to show, so {} is not written.\n", path));
  }
  return exit_status(stop);
}

Presentation presentation_of(const Job& job, const Options& options, bool offers_proof) {
  return {.job = job,
          .warnings = job.warnings,
          .draft =
              [&, offers_proof](const Report& report, bool is_bare) {
                if (options.json) return json_printout(printed_report_json(job, report, is_bare));
                return text_printout(text_report(job, report, {output_style(), options.full}) +
                                     (offers_proof ? proof_to_try(report, options) : ""));
              },
          .export_picture = [&](const Report& report, bool /*is_bare*/,
                                const Options& one) { export_report(job, report, one); },
          .status = [&job](const Report& report) { return exit_status(job, report); }};
}

}  // namespace settle
