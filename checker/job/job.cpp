#include "checker/job/job.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checker/exhaustion/pasts.h"
#include "checker/job/open_parameters.h"
#include "checker/runtime/refusal.h"
#include "checker/verify.h"
#include "core/language/models.h"
#include "core/semantics/bound.h"
#include "core/semantics/scope.h"
#include "core/topology/labels.h"
#include "core/topology/random_graphs.h"

namespace settle {
namespace {

// The query that a list adds to the protocol. It is listed, and not checked. Its name leaves
// `list` to the protocol.
constexpr const char* listed_query = "_list'";

bool has_worst_starts(const Measure& measure) {
  return measure.kind == MeasureKind::worst_case || measure.kind == MeasureKind::counted_moves ||
         measure.kind == MeasureKind::messages;
}

// Adds the list, the worst starts and the histograms of the spec to the request, with the measures
// that they need. Throws Misuse for a measure that has no worst case from each start.
void request_census(const JobSpec& spec, const Protocol& protocol, Request& request) {
  CensusRequest& census = request.census;
  if (!spec.list.empty()) {
    census.listed = find_claim(protocol, listed_query);
    census.list_limit = spec.list_limit;
    std::erase(request.claims, *census.listed);
  }
  for (const std::string& name : spec.histograms) {
    const int measure = find_measure(protocol, name);
    if (!has_worst_starts(protocol.measures[measure])) {
      throw Misuse(fmt::format("'{}' is not a worst case in steps, moves or rounds", name),
                   "--histogram counts the starts by such a measure");
    }
    census.histograms.push_back(measure);
    if (std::ranges::count(request.measures, measure) == 0) request.measures.push_back(measure);
  }
  if (spec.worst == 0) return;
  census.worst = spec.worst;
  if (request.measures.empty()) request.measures.push_back(find_measure(protocol, "steps"));
  for (const int measure : request.measures) {
    if (has_worst_starts(protocol.measures[measure])) census.ranked.push_back(measure);
  }
  if (census.ranked.empty()) {
    throw Misuse("--worst ranks the starts by a worst case, and no such measure is asked for",
                 "add one, as in --measure steps");
  }
}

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

Daemon daemon_of(const JobSpec& spec, const Daemon& declared) {
  Daemon daemon{spec.daemon_kind.value_or(declared.kind), spec.fairness.value_or(declared.fairness),
                spec.bound.value_or(declared.bound)};
  const bool is_owed = daemon.fairness == Fairness::weak || daemon.fairness == Fairness::strong;
  daemon.by_action = spec.fairness_by_action.value_or(declared.by_action && is_owed);
  if (daemon.by_action && !is_owed) {
    throw Misuse(fmt::format("--fairness-by action says to whom weak or strong fairness is owed, "
                             "and the fairness here is {}",
                             name_of(daemon.fairness)),
                 "add --fairness weak or --fairness strong");
  }
  return daemon;
}

// So a lemma that is not asked, and reads the ids, does not make a sweep vary them.
std::shared_ptr<const Protocol> ignoring_lemmas(std::shared_ptr<const Protocol> protocol) {
  if (std::ranges::none_of(protocol->claims, &Claim::lemma)) return protocol;
  const auto copy = std::make_shared<Protocol>(*protocol);
  copy->reads = copy->reads_without_lemmas;
  return copy;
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

std::optional<Unit> unit_named(std::string_view name) {
  if (name.starts_with("expected-")) name.remove_prefix(name.find('-') + 1);
  if (name == "steps") return Unit::steps;
  if (name == "moves") return Unit::moves;
  return name == "rounds" ? std::optional(Unit::rounds) : std::nullopt;
}

int find_measure(const Protocol& protocol, const std::string& name) {
  const bool is_declared = std::ranges::count(protocol.measures, name, &Measure::name) > 0;
  if (!is_declared && unit_named(name)) {
    throw Misuse(fmt::format("the measure '{}' counts up to a legitimate configuration, and {} "
                             "declares no 'legitimate'",
                             name, protocol.name),
                 "declare one, or a measure such as 'measure time: rounds until terminal'");
  }
  if (!is_declared && name == "messages") {
    throw Misuse(
        fmt::format(
            "the measure 'messages' counts up to a legitimate configuration, and {} declares no {}",
            protocol.name, has_channels(protocol) ? "'legitimate'" : "channel"),
        has_channels(protocol) ? "say where the count ends, as in 'messages until terminal'" : "");
  }
  if (!is_declared && name == "radius") refuse_radius(protocol);
  return find_named(protocol.measures, "measure", name);
}

Job JobTemplate::on(NetworkPlan plan, const Context& context) const {
  const Context::Scope scope(context);
  Job job{*this, Instance(protocol, Network(std::move(plan)), request.daemon)};
  check_bounds(job.instance, request);
  // The other portfolios begin with this same search, which must not run twice if it gives up.
  if (request.portfolio == Portfolio::check)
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

JobTemplate prepare_job_template(const JobSpec& spec, const Source& main, const FindSource& find) {
  Amendments amendments{.parameters = spec.parameters, .allows_holes = spec.allows_holes};
  std::vector<std::string> named = spec.properties;
  for (std::size_t i = 0; i < spec.initial.size(); ++i) {
    const std::string suffix = i == 0 ? "" : fmt::format("_{}", i + 1);
    amendments.declarations.push_back({"--initial" + suffix, "initial: " + spec.initial[i]});
  }
  if (!spec.faults.empty())
    amendments.declarations.push_back({"--faults", "faults " + spec.faults});
  for (std::size_t i = 0; i < spec.eval.size(); ++i) {
    const std::string name = i == 0 ? "eval" : fmt::format("eval_{}", i + 1);
    amendments.declarations.push_back(
        {"--" + name, fmt::format("property {}: {}", name, spec.eval[i])});
    named.push_back(name);
  }
  std::vector<std::string> measures = spec.measures;
  int forms = 0;
  for (std::string& measure : measures) {
    if (!is_measure_form(measure)) continue;
    const std::string flag = ++forms == 1 ? "measure" : fmt::format("measure_{}", forms);
    const std::string name = leading_name(measure);
    const std::string head = name.empty() ? flag + ": " : "";
    amendments.declarations.push_back({"--" + flag, fmt::format("measure {}{}", head, measure)});
    measure = name.empty() ? flag : name;
  }
  if (!spec.list.empty()) {
    amendments.declarations.push_back(
        {"--list", fmt::format("query {}: witness {}", listed_query, spec.list)});
  }
  for (const Source& condition : spec.conditions)
    amendments.expressions.push_back({condition, true});
  auto protocol = load_protocol(main, find, amendments);

  Request request{.daemon = daemon_of(spec, protocol->daemon),
                  .reductions = spec.reductions,
                  .store = spec.store,
                  .precision = spec.precision,
                  .averaging = spec.averaging,
                  .portfolio = spec.portfolio,
                  .effort = spec.effort,
                  .seed = spec.seed,
                  .until_stopped = spec.until_stopped};
  std::set<std::string> named_lemmas;
  for (const std::string& name : named) {
    const int claim = find_claim(*protocol, name);
    add_once(request.claims, claim);
    if (protocol->claims[claim].lemma) named_lemmas.insert(name);
  }
  for (int i = 0; i < std::ssize(protocol->claims); ++i) {
    if (protocol->claims[i].lemma ? spec.lemmas : named.empty() && spec.conditions.empty())
      add_once(request.claims, i);
  }
  // A proof may rest on a lemma that is not asked.
  if (!spec.lemmas && named_lemmas.empty() && spec.portfolio != Portfolio::prove)
    protocol = ignoring_lemmas(std::move(protocol));
  for (const std::string& name : measures)
    add_once(request.measures, find_measure(*protocol, name));
  request_census(spec, *protocol, request);
  JobTemplate job{protocol, std::move(amendments), std::move(request), !named.empty(),
                  std::move(named_lemmas)};
  open_parameters(job, spec.open_parameters, main, find);
  return job;
}

bool asks_for_random_root(const NetworkPlan& plan, const JobSpec& spec) {
  return spec.root == "random" && std::ranges::count(plan.names, spec.root) == 0 &&
         !plan.aliases.contains(spec.root);
}

void label_network(NetworkPlan& plan, const JobSpec& spec) {
  if (spec.ids == "random") {
    expect_node_count(plan.size);
    shuffle_ids(plan, spec.seed);
  } else if (!spec.ids.empty()) {
    plan.ids = read_ids(spec.ids, plan.size);
  }
  if (asks_for_random_root(plan, spec)) {
    draw_root(plan, spec.seed);
  } else if (!spec.root.empty()) {
    plan.root = read_root(spec.root, plan);
  }
}

Report verify_job(const Job& job, Context& context) {
  try {
    return verify(job.instance, job.request, context);
  } catch (const std::bad_alloc&) {
    return report_so_far(job, context, refused_memory());
  }
}

Report report_so_far(const JobTemplate& job, const Context& context, const Unfinished& stop) {
  Report report = context.last_published().value_or(Report());
  Report rest = unanswered(job.request, stop);
  for (const ClaimResult& result : report.claims) {
    if (result.verdict != Verdict::unknown &&
        std::ranges::count(job.request.claims, result.claim) == 0)
      rest.claims.push_back({result.claim});
  }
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

Conclusion conclusion_of(const Unfinished& stop) {
  return stop.cause == Unfinished::Cause::interrupt ? Conclusion::interrupted : Conclusion::unknown;
}

Conclusion conclusion_of(const JobTemplate& job, const Report& report) {
  using enum Conclusion;
  if (report.stopped && conclusion_of(*report.stopped) == interrupted) return interrupted;
  Conclusion conclusion = job.request.portfolio == Portfolio::hunt ? unknown : holds;
  bool decided = false;
  for (const ClaimResult& result : report.claims) {
    if (!job.decides(job.protocol->claims[result.claim])) continue;
    decided = true;
    if (result.verdict == Verdict::fails) conclusion = fails;
    if (result.verdict == Verdict::unknown) conclusion = std::max(conclusion, unknown);
  }
  // Diagrams count configurations of which nothing else may be known.
  const bool is_too_large = !report.configurations || report.used(PlanItem::Choice::diagram_store);
  return !decided && report.stopped && is_too_large ? unknown : conclusion;
}

std::string meaning_of(const Measure& measure, Averaging averaging) {
  if (measure.kind == MeasureKind::value)
    return measure.optimum == Optimum::least ? "least value" : "greatest value";
  const bool is_probability = measure.kind == MeasureKind::probability;
  if (!is_probability && measure.kind != MeasureKind::expected) return "worst case";
  const auto among = [&](Optimum optimum, const char* what, const char* shortest,
                         const char* longest) -> std::string {
    const bool least = optimum == Optimum::least;
    if (is_probability) return fmt::format("{} over the {}s", least ? "least" : "greatest", what);
    return fmt::format("{} {}", least ? shortest : longest, what);
  };
  const std::string daemon = averaging.uniform_scheduler ? "uniform scheduler"
                             : measure.given
                                 ? "daemon without a choice"
                                 : among(measure.optimum, "daemon", "fastest", "slowest");
  const std::string start = averaging.starts == OverStarts::average
                                ? "mean over the starts"
                                : among(averaging.extreme(measure), "start", "shortest", "longest");
  return fmt::format("{}: {}, {}", is_probability ? "probability" : "mean", daemon, start);
}

bool has_means_in(const Protocol& protocol, const Request& request) {
  return request.averaging != Averaging() || std::ranges::any_of(request.measures, [&](int index) {
           const MeasureKind kind = protocol.measures[index].kind;
           return kind == MeasureKind::expected || kind == MeasureKind::probability;
         });
}

}  // namespace settle
