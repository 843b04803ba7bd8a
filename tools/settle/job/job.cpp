#include "tools/settle/job/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <numeric>

#include "checker/exhaustion/pasts.h"
#include "core/base/wording.h"
#include "core/base/words.h"
#include "core/language/models.h"
#include "core/semantics/bound.h"
#include "core/semantics/scope.h"
#include "core/topology/random_graphs.h"
#include "core/topology/read_graph.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/job/census_request.h"
#include "tools/settle/job/sources.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

void add_once(std::vector<int>& list, int item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

// Gives `results` an entry for each of `all`, in that order, and keeps those that it has.
template <class Result>
void complete(std::vector<Result>& results, std::vector<Result> all, int Result::* index) {
  std::map<int, Result*> known;
  for (Result& result : results) known[result.*index] = &result;
  for (Result& entry : all) {
    if (const auto found = known.find(entry.*index); found != known.end())
      entry = std::move(*found->second);
  }
  results = std::move(all);
}

// The NAME of `NAME: FORM`, or nothing.
std::string leading_name(const std::string& measure) {
  const std::size_t end = measure.find_first_of(": \t\n(");
  return end != std::string::npos && measure[end] == ':' ? measure.substr(0, end) : "";
}

Daemon daemon_of(const Options& options, const Daemon& declared) {
  Daemon daemon{options.daemon_kind.value_or(declared.kind),
                options.fairness.value_or(declared.fairness),
                options.bound.value_or(declared.bound)};
  const bool is_owed = daemon.fairness == Fairness::weak || daemon.fairness == Fairness::strong;
  daemon.by_action = options.fairness_by_action.value_or(declared.by_action && is_owed);
  if (daemon.by_action && !is_owed) {
    throw Misuse(fmt::format("--fairness-by action says to whom weak or strong fairness is owed, "
                             "and the fairness here is {}",
                             name_of(daemon.fairness)),
                 "add --fairness weak or --fairness strong");
  }
  return daemon;
}

// The engines meet these errors too, but perhaps only after a long search.
void check_bounds(const Instance& instance, const Request& request) {
  const auto check = [&](const Scope& scope, const ExprPtr& bound) {
    if (!bound) return;
    for (const std::vector<Value>& bindings : cases_of(instance, scope))
      bound_of(instance, *bound, bindings);
  };
  const Protocol& protocol = instance.protocol();
  for (const int i : request.claims) check(protocol.claims[i].scope, protocol.claims[i].within);
  for (const int i : request.measures)
    check(protocol.measures[i].scope, protocol.measures[i].horizon);
}

[[noreturn]] void refuse_radius(const Protocol& protocol) {
  if (is_population(protocol))
    throw Misuse(
        "the measure 'radius' has no meaning for a population, in which every pair goes on "
        "meeting");
  throw Misuse(protocol.faults.kind == FaultKind::crash
                   ? "the measure 'radius' has no meaning for crashes, which make nobody move"
                   : "the measure 'radius' is a distance from the faulty processes, and there "
                     "are no faults",
               "give --faults transient:K, link:1 or byzantine:K");
}

}  // namespace

int find_claim(const Protocol& protocol, const std::string& name) {
  return find_named(protocol.claims, "property", name);
}

int find_measure(const Protocol& protocol, const std::string& name) {
  const std::string unit = name.starts_with("expected-") ? name.substr(name.find('-') + 1) : name;
  const bool built_in = unit == "steps" || unit == "moves" || unit == "rounds";
  if (built_in && std::ranges::count(protocol.measures, name, &Measure::name) == 0) {
    throw Misuse(fmt::format("the measure '{}' counts up to a legitimate configuration, and {} "
                             "declares no 'legitimate'",
                             name, protocol.name),
                 "declare one, or a measure such as 'measure time: rounds until terminal'");
  }
  if (name == "radius" && std::ranges::count(protocol.measures, name, &Measure::name) == 0)
    refuse_radius(protocol);
  return find_named(protocol.measures, "measure", name);
}

Job JobTemplate::on(NetworkPlan plan, const Context& context) const {
  const Context::Scope scope(context);
  Job job{*this, Instance(protocol, Network(std::move(plan)), request.daemon)};
  check_bounds(job.instance, request);
  if (job.instance.faults().awaits_search)
    job.instance = with_pasts_searched(job.instance, PastSearch::quick, context);
  for (const GraphWarning& warning : job.instance.network().plan().warnings) {
    if (!warning.about_weights || protocol->reads.weights)
      job.warnings.push_back({warning.message, warning.span, true});
  }
  return job;
}

std::vector<Warning> all_warnings(const Job& job, const Report& report) {
  std::vector<Warning> all = job.warnings;
  all.insert(all.end(), report.warnings.begin(), report.warnings.end());
  return all;
}

JobTemplate prepare_job_template(const Options& options, const Source& main,
                                 const FindSource& find) {
  Amendments amendments{options.parameters, {}};
  std::vector<std::string> named = options.properties;
  for (std::size_t i = 0; i < options.initial.size(); ++i) {
    const std::string suffix = i == 0 ? "" : fmt::format("_{}", i + 1);
    amendments.declarations.push_back({"--initial" + suffix, "initial: " + options.initial[i]});
  }
  if (!options.faults.empty())
    amendments.declarations.push_back({"--faults", "faults " + options.faults});
  for (std::size_t i = 0; i < options.eval.size(); ++i) {
    const std::string name = i == 0 ? "eval" : fmt::format("eval_{}", i + 1);
    amendments.declarations.push_back(
        {"--" + name, fmt::format("property {}: {}", name, options.eval[i])});
    named.push_back(name);
  }
  std::vector<std::string> measures = options.measures;
  int forms = 0;
  for (std::string& measure : measures) {
    if (!is_measure_form(measure)) continue;
    const std::string flag = ++forms == 1 ? "measure" : fmt::format("measure_{}", forms);
    const std::string name = leading_name(measure);
    const std::string head = name.empty() ? flag + ": " : "";
    amendments.declarations.push_back({"--" + flag, fmt::format("measure {}{}", head, measure)});
    measure = name.empty() ? flag : name;
  }
  if (!options.list.empty()) {
    amendments.declarations.push_back(
        {"--list", fmt::format("query {}: witness {}", listed_query, options.list)});
  }
  for (const Source& condition : options.conditions)
    amendments.expressions.push_back({condition, true});
  const auto protocol = load_protocol(main, find, amendments);

  Request request{.daemon = daemon_of(options, protocol->daemon),
                  .reductions = options.reductions,
                  .store = options.store,
                  .precision = options.precision,
                  .averaging = options.averaging};
  if (named.empty() && options.conditions.empty()) request.claims.resize(protocol->claims.size());
  std::iota(request.claims.begin(), request.claims.end(), 0);
  for (const std::string& name : named) add_once(request.claims, find_claim(*protocol, name));
  for (const std::string& name : measures)
    add_once(request.measures, find_measure(*protocol, name));
  request_census(options, *protocol, request);
  return {protocol, std::move(amendments), std::move(request), !named.empty()};
}

bool asks_for_random_root(const NetworkPlan& plan, const Options& options) {
  return options.root == "random" && std::ranges::count(plan.names, options.root) == 0 &&
         !plan.aliases.contains(options.root);
}

void label_network(NetworkPlan& plan, const Options& options) {
  if (options.ids == "random") {
    shuffle_ids(plan, options.seed);
  } else if (!options.ids.empty()) {
    plan.ids = read_ids(options.ids, plan.size);
  }
  if (asks_for_random_root(plan, options)) {
    draw_root(plan, options.seed);
  } else if (!options.root.empty()) {
    plan.root = read_root(options.root, plan);
  }
}

std::string with_graph_files_moved(const std::string& argument, const std::string& folder,
                                   const std::function<std::string(const std::string&)>& move) {
  if (is_file(path_in(folder, argument))) return move(argument);
  const std::size_t end = start_of_suffixes(argument);
  const std::string graph = argument.substr(0, end);
  if (is_file(path_in(folder, graph))) return move(graph) + argument.substr(end);
  std::vector<std::string> items;
  bool any = false;
  for (const std::string_view item : words::split(graph, ",")) {
    std::string& text = items.emplace_back(item);
    if (!is_file(path_in(folder, text))) continue;
    text = move(text);
    any = true;
  }
  return any ? joined(items, ",") + argument.substr(end) : argument;
}

std::string locate_graph(const std::string& argument, const std::string& folder) {
  if (folder.empty()) return argument;
  return with_graph_files_moved(argument, folder,
                                [&](const std::string& file) { return path_in(folder, file); });
}

JobTemplate prepare_job_template(const Options& options) {
  if (options.ids == "all" || options.root == "all") {
    throw Misuse("this command takes one choice of ids and root", "'settle sweep' can try all");
  }
  return prepare_job_template(options, find_protocol(options.protocol, options.folder),
                              find_imports());
}

Job prepare_job(const JobTemplate& job_template, const Options& options, const Context& context) {
  const Context::Scope scope(context);
  NetworkPlan plan = read_graph(locate_graph(options.graph, options.folder), options.seed);
  label_network(plan, options);
  return job_template.on(std::move(plan), context);
}

Report check_job(const Job& job, Context& context) {
  try {
    return check(job.instance, job.request, context);
  } catch (const std::bad_alloc&) {
    return report_so_far(job, context, refused_memory());
  }
}

Report report_so_far(const Job& job, const Context& context, const Unfinished& stop) {
  Report report = context.last_published().value_or(Report());
  const Report rest = unanswered(job.request, stop);
  complete(report.claims, rest.claims, &ClaimResult::claim);
  complete(report.measures, rest.measures, &MeasureResult::measure);
  for (ClaimResult& result : report.claims) {
    if (result.verdict == Verdict::unknown && result.explanation.empty())
      result.explanation = stop.what();
  }
  for (MeasureResult& result : report.measures) {
    if (result.amount.kind == Amount::Kind::unknown && result.explanation.empty())
      result.explanation = stop.what();
  }
  report.stopped = stop;
  return report;
}

bool ran_out_of_memory(const Report& report) {
  return report.stopped && report.stopped->cause == Unfinished::Cause::memory;
}

ExitStatus worse(ExitStatus a, ExitStatus b) {
  constexpr std::array order{exit_holds, exit_unknown, exit_fails, exit_error, exit_interrupted};
  return std::ranges::find(order, a) < std::ranges::find(order, b) ? b : a;
}

ExitStatus exit_status(const Unfinished& stop) {
  return stop.cause == Unfinished::Cause::interrupt ? exit_interrupted : exit_unknown;
}

ExitStatus exit_status(const JobTemplate& job, const Report& report) {
  if (report.stopped && exit_status(*report.stopped) == exit_interrupted) return exit_interrupted;
  ExitStatus status = exit_holds;
  bool decided = false;
  for (const ClaimResult& result : report.claims) {
    if (!job.decides(job.protocol->claims[result.claim])) continue;
    decided = true;
    if (result.verdict == Verdict::fails) status = worse(status, exit_fails);
    if (result.verdict == Verdict::unknown) status = worse(status, exit_unknown);
  }
  return !decided && report.stopped && !report.configurations ? exit_unknown : status;
}

}  // namespace settle
