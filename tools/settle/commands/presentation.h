// How a report is written within the limits of its run.
//
// Each output is drafted in memory under a watchdog, and only then printed, so it is never half of
// a document. If a limit stops the draft, an abridged report takes its place.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/job/job.h"
#include "tools/formats/json/json.h"
#include "tools/settle/cli/exit_status.h"
#include "tools/settle/cli/options.h"

namespace settle {

using Printout = std::function<void()>;  // prints a finished draft on standard output
Printout text_printout(std::string text);
Printout json_printout(Json json);

// The two drafting functions may be called several times, and by two threads at once. With
// `is_bare`, the report has no configuration, and they must show none of their own either.
struct Presentation {
  const JobTemplate& job;
  std::vector<Warning> warnings;  // beside those of the report
  std::function<Printout(const Report&, bool is_bare)> draft;
  // Writes the one picture that the options name.
  std::function<void(const Report&, bool is_bare, const Options&)> export_picture;
  std::function<ExitStatus(const Report&)> status;
  // The length of an execution that those functions show, though it is not in the report.
  std::optional<std::size_t> own_steps;
};

// Prints the warnings and the report, writes the pictures, and gives the exit status. If the
// context has stopped, it ends the process with that status instead.
int present(const Presentation& presentation, Report report, const Options& options,
            const Context& context);

}  // namespace settle
