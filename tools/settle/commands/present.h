// What a command shows of one instance, while it runs and when it is done.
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

// One line, such as "convergence (2 of 3): fair cycles, 41%, about 12 s left".
std::string describe(const Context::Progress& progress, Context::Clock::time_point now);

// All of a command that answers questions about one instance, or about every network.
// It reads the protocol and the graph, verifies with that line on the terminal, presents the
// report, and gives the exit status. If an engine outlasts a limit or an interrupt, the last
// published report is presented.
int answer_and_present(const Options& options, Context& context);

// The report of a run that was stopped before it had an instance. `job_template` is null if it had
// not read the protocol either.
ExitStatus present_without_instance(const JobTemplate* job_template, const Unfinished& stop,
                                    const Options& options);

// The report on one instance, in the form that the options ask for. It refers to both arguments.
// With `offers_proof`, a text that finds the network too large ends with a `settle prove` command.
Presentation presentation_of(const Job& job, const Options& options, bool offers_proof = false);

}  // namespace settle
