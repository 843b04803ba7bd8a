// From the files that the options name to a job.
#pragma once

#include <functional>
#include <string>

#include "checker/job/job.h"
#include "core/language/load.h"
#include "tools/settle/cli/options.h"

namespace settle {

// A bundled protocol by its name, or else a file. Throws Misuse if it is neither.
Source find_protocol(const std::string& argument, const std::string& folder);

// Looks for an import beside the importing file, then in the bundle. A bundled file imports only
// bundled ones. A file is read once and keeps one name, by whatever path it is reached.
FindSource find_imports();

std::string bundle_hint(const std::string& name);  // what to say of a name that is not bundled

// For a command that takes one network. They throw as the library's prepare_job_template does.
JobTemplate prepare_job_template(const Options& options);
Job prepare_job(const JobTemplate& job_template, const Options& options, const Context& context);

// Whether the options name a family, and not one network. Throws Misuse for a flag that belongs
// only to the other.
bool names_a_family(const Options& options);
// For `prove`. Throws Misuse if the options mix those for one network with those for every network.
void expect_one_coverage(const Options& options);
Report prove_for_every_network(const JobTemplate& job_template, const Options& options,
                               Context& context);

// A --graph or --graphs argument may name files in `folder`. This gives the argument with each such
// name replaced by what `move` gives for it.
std::string with_graph_files_moved(const std::string& argument, const std::string& folder,
                                   const std::function<std::string(const std::string&)>& move);
// The argument with `folder` put before each of its file names.
std::string locate_graph(const std::string& argument, const std::string& folder);

}  // namespace settle
