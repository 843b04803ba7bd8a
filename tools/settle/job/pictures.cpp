#include "tools/settle/job/pictures.h"

#include <fmt/core.h>

#include <algorithm>

#include "tools/formats/export/every_network_page.h"
#include "tools/formats/export/figures.h"
#include "tools/formats/export/html.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/system/files.h"

namespace settle {

FlagGroup export_flags() {
  return {"Pictures",
          {output_flag("--html", "write one offline page with the verdicts and a trace player",
                       &Options::html),
           output_flag("--tikz", "draw the first counterexample, or else the first trace, in TikZ",
                       &Options::tikz),
           output_flag("--dot", "draw that trace in DOT", &Options::dot),
           output_flag("--itf", "write that trace in the Informal Trace Format", &Options::itf)}};
}

bool wants_export(const Options& options) {
  return !(options.html + options.tikz + options.dot + options.itf).empty();
}

void export_report(const Job& job, const Report& report, const Options& options,
                   const std::vector<Row>& more_facts) {
  if (!options.html.empty()) replace_file(options.html, html_report(job, report, more_facts));
  const std::vector<ShownAnswer> answers = answers_to_show(job, report);
  const ShownAnswer* chosen = leading_answer(answers);
  const auto traces = std::ranges::count_if(
      answers, [](const ShownAnswer& shown) { return shown.trace != nullptr; });
  const auto write = [&](const std::string& path, const auto& text) {
    if (path.empty()) return;
    if (chosen == nullptr)
      return print_note(fmt::format("There is no trace, so {} is not written.\n", path));
    replace_file(path, text());
    if (traces == 1) return;
    print_note(fmt::format("{} has the trace of {}, one of {}. --property chooses another.\n", path,
                           chosen->declaration->name, traces));
  };
  write(options.tikz, [&] { return tikz_figure(job.instance, *chosen, more_facts, options.full); });
  write(options.dot, [&] { return dot_figure(job.instance, *chosen, more_facts, options.full); });
  write(options.itf, [&] { return itf_trace(job.instance, *chosen); });
}

void export_report(const DegreeJob& job, const Options& options) {
  if (!options.html.empty()) replace_file(options.html, every_network_page(job));
  Options pictures = options;
  pictures.html.clear();
  const ClaimResult* leading = job.leading_failure();
  if (const std::optional<Job> found =
          leading == nullptr ? std::nullopt : job.counterexample(*leading))
    return export_report(*found, Report{.claims = {*leading}}, pictures);
  for (const std::string& path : {options.tikz, options.dot, options.itf}) {
    if (!path.empty()) print_note(fmt::format("There is no trace, so {} is not written.\n", path));
  }
}

}  // namespace settle
