// What a command shows of one instance, while it runs and when it is done.
#pragma once

#include <string>

#include "checker/job/job.h"
#include "tools/settle/cli/exit_status.h"
#include "tools/settle/cli/options.h"
#include "tools/settle/commands/presentation.h"

namespace settle {

// One line, such as "convergence (2 of 3): fair cycles, 41%, about 12 s left".
std::string describe(const Context::Progress& progress, Context::Clock::time_point now);

// All of a command that answers questions about one instance, or about every network of a
// degree. It reads the protocol and the graph,
// verifies with that line on the terminal, presents the report, and gives the exit status. If an
// engine outlasts a limit or an interrupt, the last published report is presented.
int answer_and_present(const Options& options, Context& context);

// The report of a run that was stopped before it had an instance. `job_template` is null if it had
// not read the protocol either.
ExitStatus present_without_instance(const JobTemplate* job_template, const Unfinished& stop,
                                    const Options& options);

// The report on one instance, in the form that the options ask for. It refers to both arguments.
// With `offers_proof`, a text that finds the network too large ends with a `settle prove` command.
Presentation presentation_of(const Job& job, const Options& options, bool offers_proof = false);

}  // namespace settle
