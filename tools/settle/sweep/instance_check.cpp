#include "tools/settle/sweep/instance_check.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/base/supervision.h"
#include "core/topology/graph6.h"
#include "tools/settle/cli/help.h"
#include "tools/settle/job/abridge.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/json/read_report.h"
#include "tools/settle/json/write_report.h"
#include "tools/settle/system/files.h"
#include "tools/settle/text/diagnostic.h"

namespace settle {
namespace {

// Two builds of one version may differ in what they answer.
const std::string& this_program() {
  static const std::string name =
      fmt::format("{}-{:x}", program_version(),
                  std::hash<std::string>()(read_whole("/proc/self/exe", std::size_t{1} << 32)));
  return name;
}

JobTemplate job_template_of(const Json& description) {
  JobTemplate job_template = read_job_template(Field(description, "description"));
  const Json& asked = description["request"];
  Request& request = job_template.request;
  job_template.queries_count = asked["queries_count"];
  request.claims = asked["claims"].get<std::vector<int>>();
  request.measures = asked["measures"].get<std::vector<int>>();
  request.reductions = {asked["symmetry"], asked["serialization"], asked["tables"],
                        asked["blocks"]};
  request.store = asked["store"];
  request.precision = asked["precision"];
  request.averaging = {asked["uniform_scheduler"], asked["starts"]};
  return job_template;
}

std::string graph6_of(const Json& description) {
  return to_graph6(read_plan(Field(description, "description")));
}

// The result of an instance that was skipped, has an error in its model, or was stopped early.
Json without_answers(const Json& description, ExitStatus status, const char* key, Json why) {
  return {{"format", json_format},
          {"protocol", description["protocol"]},
          {"properties", Json::array()},
          {"measures", Json::object()},
          {key, std::move(why)},
          {"graph", description["graph"]},
          {"ids", description["ids"]},
          {"root", description["root"]},
          {"daemon", description["daemon"]},
          {"amendments", description["amendments"]},
          {"imports", description["imports"]},
          {"exit", status},
          {"graph6", graph6_of(description)}};
}

Json result_of(const Json& description, const Job& job, const Report& report) {
  Json result = report_json(job, report);
  result.erase("sources");
  result["exit"] = exit_status(job, report);
  result["graph6"] = graph6_of(description);
  return result;
}

// The traces may be left out, so that a limit does not take the verdicts with it.
Json result_within_limits(const Json& description, const Job& job, Report report,
                          const Context& context) {
  const AbridgeableReport found(*job.protocol, std::move(report));
  try {
    const Supervision supervision([&] {
      if (context.stop_reason(grace::one_check / 2)) context.poll_time();
      poll_memory();
    });
    return result_of(description, job, found.whole());
  } catch (const Unfinished& stop) {
    return result_of(description, job, found.abridged({stop}));
  }
}

}  // namespace

Json instance_description(const SweepInstance& instance, const Options& options) {
  const JobTemplate& job_template = *instance.job_template;
  const Request& request = job_template.request;
  Json description =
      subject_json(*job_template.protocol, job_template.amendments, instance.plan, request.daemon);
  description["protocol"] = job_template.protocol->name;
  description["program"] = this_program();
  description["request"] = {{"claims", request.claims},
                            {"measures", request.measures},
                            {"queries_count", job_template.queries_count},
                            {"symmetry", request.reductions.symmetry},
                            {"serialization", request.reductions.serialization},
                            {"tables", request.reductions.tables},
                            {"blocks", request.reductions.blocks},
                            {"store", request.store},
                            {"precision", request.precision},
                            {"uniform_scheduler", request.averaging.uniform_scheduler},
                            {"starts", request.averaging.starts},
                            {"seed", options.seed}};
  return description;
}

Json InstanceCheck::run(Context& context) {
  const Json& description = *description_;
  if (description["program"] != this_program())
    throw Error("the ranks run different builds of settle");
  try {
    // A check that ran out of memory beside others runs a second time.
    if (job_.get() == nullptr) {
      job_.set(
          job_template_of(description).on(read_plan(Field(description, "description")), context));
    }
    return result_within_limits(description, *job_.get(), check_job(*job_.get(), context), context);
  } catch (const Unsuitable& reason) {
    return without_answers(description, exit_holds, "skipped", reason.what());
  } catch (const Error& error) {
    return without_answers(description, exit_error, "error",
                           {{"message", error.what()}, {"text", draw(error)}});
  } catch (const Unfinished& stop) {
    return stopped_result(description, stop);
  } catch (const std::bad_alloc&) {
    return stopped_result(description, refused_memory());
  }
}

Json InstanceCheck::result_so_far(const Context& context, const Unfinished& stop) const {
  const Job* job = job_.get();
  if (job == nullptr) return stopped_result(*description_, stop);
  const AbridgeableReport found(*job->protocol, report_so_far(*job, context, stop));
  return result_of(*description_, *job, found.abridged({stop}));
}

Json stopped_result(const Json& description, const Unfinished& stop) {
  return without_answers(description, exit_status(stop), "stopped", stop_json(stop));
}

bool is_final(const Json& result) { return !Field(result, "result").find("stopped"); }

bool is_out_of_memory(const Json& result) {
  return !is_final(result) && result["stopped"]["cause"] == "memory";
}

}  // namespace settle
