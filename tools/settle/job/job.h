// One instance with the questions asked of it: how options become one, and how it is run.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "checker/exhaustion/check.h"
#include "checker/runtime/refusal.h"
#include "core/language/load.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/cli/options.h"

namespace settle {

struct Job;

// The protocol with the changes that the options make, and the questions. With a network it becomes
// a job.
struct JobTemplate {
  std::shared_ptr<const Protocol> protocol;
  Amendments amendments;  // the changes with which the protocol was loaded
  Request request;
  bool queries_count = false;  // the claims were named, so a query sets the exit status too

  bool decides(const Claim& claim) const { return queries_count || !claim.query; }
  // Throws as Network, Instance and the context do.
  Job on(NetworkPlan plan, const Context& context = Context()) const;
};

struct Job : JobTemplate {
  Instance instance;
  std::vector<Warning> warnings;  // about the input, known before any search
};

// The warnings of the job, and then those of the report.
std::vector<Warning> all_warnings(const Job& job, const Report& report);

// These throw Misuse for a name that the protocol or the network does not have.
JobTemplate prepare_job_template(const Options& options, const Source& main,
                                 const FindSource& find);
void label_network(NetworkPlan& plan, const Options& options);  // --ids and --root
// `--root random`, unless a node has that name.
bool asks_for_random_root(const NetworkPlan& plan, const Options& options);
JobTemplate prepare_job_template(const Options& options);  // for a command that takes one network
Job prepare_job(const JobTemplate& job_template, const Options& options, const Context& context);
int find_claim(const Protocol& protocol, const std::string& name);
int find_measure(const Protocol& protocol, const std::string& name);

// A --graph or --graphs argument may name files in `folder`. This gives the argument with each such
// name replaced by what `move` gives for it.
std::string with_graph_files_moved(const std::string& argument, const std::string& folder,
                                   const std::function<std::string(const std::string&)>& move);
// The argument with `folder` put before each of its file names.
std::string locate_graph(const std::string& argument, const std::string& folder);

// As check(), but memory that the system refuses gives unknown answers too.
Report check_job(const Job& job, Context& context);
// The last report that the engine published, with an unknown answer for whatever that lacks.
Report report_so_far(const Job& job, const Context& context, const Unfinished& stop);
bool ran_out_of_memory(const Report& report);

ExitStatus exit_status(const JobTemplate& job, const Report& report);
ExitStatus exit_status(const Unfinished& stop);
ExitStatus worse(ExitStatus a, ExitStatus b);

}  // namespace settle
