// One instance with the questions asked of it: how a spec becomes one, and how it is answered.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "checker/job/job_spec.h"
#include "checker/request.h"
#include "checker/runtime/context.h"
#include "core/language/load.h"
#include "core/semantics/instance.h"

namespace settle {

struct Job;

// The protocol with the changes that a spec makes, and the questions. With a network it becomes a
// job.
struct JobTemplate {
  std::shared_ptr<const Protocol> protocol;
  Amendments amendments;  // the changes with which the protocol was loaded
  Request request;
  bool queries_count = false;  // the claims were named, so a query decides the conclusion too
  std::set<std::string> named_lemmas;  // no other lemma decides it

  bool decides(const Claim& claim) const {
    return claim.lemma ? named_lemmas.contains(claim.name) : queries_count || !claim.query;
  }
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
JobTemplate prepare_job_template(const JobSpec& spec, const Source& main, const FindSource& find);
void label_network(NetworkPlan& plan, const JobSpec& spec);  // gives it the spec's ids and root
int find_claim(const Protocol& protocol, const std::string& name);
int find_measure(const Protocol& protocol, const std::string& name);

std::optional<Unit> unit_named(std::string_view name);  // for "rounds" or "expected-rounds"

// The root is "random", and no node has that name.
bool asks_for_random_root(const NetworkPlan& plan, const JobSpec& spec);

// As verify(), but memory that the system refuses gives unknown answers too.
Report verify_job(const Job& job, Context& context);
// The last report that was published, with an unknown answer for whatever that lacks. It keeps the
// lemmas that were decided on the way.
Report report_so_far(const JobTemplate& job, const Context& context, const Unfinished& stop);

// What all the answers amount to. Of two conclusions, the greater one stands for both.
enum class Conclusion { holds, unknown, fails, error, interrupted };

Conclusion conclusion_of(const JobTemplate& job, const Report& report);  // a hunt never `holds`
Conclusion conclusion_of(const Unfinished& stop);

// Whether the measure's value is a worst case or a mean, and over what.
std::string meaning_of(const Measure& measure, Averaging averaging);
// Whether means are asked for, so that a reader must be told which numbers are worst cases.
bool has_means_in(const Protocol& protocol, const Request& request);

}  // namespace settle
