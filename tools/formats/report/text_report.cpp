#include "tools/formats/report/text_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "core/base/supervision.h"
#include "core/language/models.h"
#include "core/model/quantifier_order.h"
#include "core/semantics/bound.h"
#include "specs/report.h"
#include "tools/formats/report/text_census.h"
#include "tools/formats/report/text_certificate.h"
#include "tools/formats/report/text_models.h"
#include "tools/formats/report/text_network_proof.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/printable.h"

namespace settle {
namespace {

// What --stats shows: the cost of each phase of a check, and the planner's decisions.
std::string text_statistics(const Report& report, Style style) {
  const auto cost_row = [](const std::string& task, const std::string& pass, const Phase& phase) {
    return Row{task, pass, fmt::format("{:7.3f} s", phase.seconds),
               describe_bytes(static_cast<double>(phase.peak_bytes))};
  };
  std::vector<Row> phases;
  constexpr double least_shown = 0.0005;
  std::string shown;  // the task of the last row
  Phase all;
  for (const Phase& phase : report.phases) {
    if (phase.seconds >= least_shown)
      phases.push_back(cost_row(std::exchange(shown, phase.task) == phase.task ? "" : phase.task,
                                phase.pass, phase));
    all = {"", "", all.seconds + phase.seconds, std::max(all.peak_bytes, phase.peak_bytes)};
  }
  phases.push_back(cost_row("in all", "", all));
  std::vector<PlanItem> plan = report.plan;
  std::ranges::stable_sort(plan, {}, &PlanItem::choice);
  std::vector<Row> decisions;
  for (const PlanItem& item : plan)
    decisions.push_back({name_of(item.choice), item.taken ? "used" : "not used", item.reason});
  return fmt::format("\n{}\n{}\n{}\n{}", style(Ink::strong, "Time and peak memory"),
                     table(phases, "  "), style(Ink::strong, "Store and reductions"),
                     table(decisions, "  "));
}

constexpr std::size_t longest_worst_case = 12;
constexpr std::size_t longest_list = 24;

// Only the items that are shown are made, since a network may have millions of links.
std::string short_list(std::size_t size, const std::function<std::string(int)>& item) {
  std::vector<std::string> items;
  while (items.size() < std::min(size, longest_list))
    items.push_back(item(static_cast<int>(items.size())));
  if (size > longest_list) items.emplace_back("...");
  return joined(items);
}

// Only a heading depends on the answer, so the proof that ids do not matter gets little time.
bool ids_may_matter(const Job& job) {
  if (job.instance.protocol().reads.ids || job.instance.network().size() > Network::max_size)
    return true;
  constexpr int most_polls = 16;
  int polls = 0;
  const Supervision budget([&] {
    if (++polls > most_polls) throw Unfinished(Unfinished::Cause::size, "the proof is too long");
  });
  try {
    return quantifier_order_may_matter(job.instance, job.request.claims, job.request.measures);
  } catch (const Unfinished&) {
    return true;
  }
}

// If the protocol does not read the ids or the root, the verdicts hold for every choice of them.
void add_network_rows(const Job& job, std::vector<Row>& rows) {
  const Instance& instance = job.instance;
  const Network& network = instance.network();
  const Reads& reads = instance.protocol().reads;
  const NetworkPlan& plan = network.plan();
  const auto link = [&](int i) {
    return network.name(plan.links[i].first) + "-" + network.name(plan.links[i].second);
  };
  const auto in_line = [&](int i) { return network.name(plan.line[i]); };
  const auto id = [&](Process p) { return std::to_string(network.id(p)); };
  const auto ports = [&](Process p) {
    std::vector<std::string> neighbors;
    for (const Process q : network.neighbors(p)) neighbors.push_back(network.name(q));
    return fmt::format("{}: {}", network.name(p), joined(neighbors, " "));
  };
  rows.push_back({"network", fmt::format("{} processes, linked {}", network.size(),
                                         short_list(plan.links.size(), link))});
  if (reads.orientation && !plan.line.empty())
    rows.push_back({"succ order", short_list(plan.line.size(), in_line)});
  if (reads.ports) rows.push_back({"ports", short_list(network.size(), ports)});
  rows.push_back(
      {"ids", ids_may_matter(job) ? short_list(network.size(), id) : "any (never read)"});
  rows.push_back({"root", reads.root ? network.name(network.root()) : "any (never read)"});
}

std::string answers(const Job& job, const Report& report, Style style) {
  const Protocol& protocol = job.instance.protocol();
  std::vector<Row> rows;
  for (const ClaimResult& result : report.claims) {
    const Claim& claim = protocol.claims[result.claim];
    std::string notes = claim_notes(claim, result);
    if (const std::optional<std::int64_t> bound = claimed_bound(job.instance, result)) {
      notes += fmt::format("; claimed at most {}", signed_grouped(*bound));
    }
    rows.push_back({claim.name, text_verdict(result.verdict, style), notes});
  }
  if (!report.claims.empty() && !report.measures.empty()) rows.emplace_back();
  const bool has_means = has_means_in(protocol, job.request);
  for (const MeasureResult& result : report.measures) {
    const Measure& measure = protocol.measures[result.measure];
    rows.push_back({measure.name, describe(result.amount),
                    has_means ? meaning_of(measure, job.request.averaging) : ""});
  }
  return rows.empty() ? "" : "\n" + table(rows, "  ");
}

std::string evidence(const Job& job, const std::string& title, const std::string& explanation,
                     const Scope& scope, const std::optional<Trace>& trace, TraceView view) {
  view.with_environment = !scope.without_environment;
  std::vector<std::string> bindings;
  for (std::size_t i = 0; trace && i < trace->bindings.size(); ++i) {
    bindings.push_back(scope.forall[i].name + " = " + job.instance.describe(trace->bindings[i]));
  }
  const std::string heading = bindings.empty() ? title : title + ", for " + joined(bindings);
  return fmt::format("\n{}\n{}{}", view.layout.style(Ink::strong, "== " + heading),
                     paragraph(explanation, "  "),
                     trace ? text_trace(job.instance, *trace, view) : "");
}

}  // namespace

std::string claim_notes(const Claim& claim, const ClaimResult& result) {
  std::vector<std::string> notes;
  if (claim.query || claim.lemma) notes.emplace_back(claim.keyword());
  if (result.method) notes.push_back(method_note(result));
  if (result.count.value_or(0) != 0 && claim.form == Form::witness &&
      result.verdict == Verdict::fails) {
    notes.emplace_back("for some case of its `forall`, no configuration has it");
  } else if (result.count && claim.form == Form::witness) {
    notes.push_back(*result.count == 0 ? "no configuration has it"
                                       : "found in " + counted(*result.count, "configuration"));
  } else if (result.count.value_or(0) != 0) {
    notes.push_back("broken in " + counted(*result.count, "configuration"));
  }
  if (result.worst_case) {
    notes.push_back(
        fmt::format("worst case in {}: {}", plural_of(claim.unit), describe(*result.worst_case)));
  }
  if (result.certificate && result.certificate->bound)
    notes.push_back(fmt::format("at most {} moves", result.certificate->bound->words()));
  if (result.at_most)
    notes.push_back(fmt::format("proved bound in {}: {}", plural_of(claim.unit),
                                signed_grouped(*result.at_most)));
  if (result.certainty) notes.emplace_back(name_of(*result.certainty));
  return joined(notes, "; ");
}

std::optional<std::int64_t> claimed_bound(const Instance& instance, const ClaimResult& result) {
  const Claim& claim = instance.protocol().claims[result.claim];
  if (!result.worst_case && !result.at_most) return std::nullopt;
  if (!result.trace && !claim.scope.forall.empty()) return std::nullopt;
  return bound_of(instance, *claim.within,
                  result.trace ? result.trace->bindings : std::vector<Value>());
}

std::string text_outcome(const JobTemplate& job, const Report& report, Style style) {
  std::vector<std::string> failed;
  std::vector<std::string> open;
  std::size_t asked = 0;
  for (const ClaimResult& result : report.claims) {
    const Claim& claim = job.protocol->claims[result.claim];
    if (!job.decides(claim)) continue;
    ++asked;
    if (result.verdict == Verdict::fails) failed.push_back(claim.name);
    if (result.verdict == Verdict::unknown) open.push_back(claim.name);
  }
  std::string text = "\n";
  const auto say = [&](Ink ink, const std::string& sentence) {
    text += style(ink, sentence) + '\n';
  };
  if (report.stopped) say(Ink::doubt, fmt::format("Stopped: {}.", report.stopped->what()));
  if (!open.empty()) say(Ink::doubt, fmt::format("No answer for {}.", joined(open)));
  if (!failed.empty() && asked == 1) {
    say(Ink::bad, fmt::format("The property fails: {}.", failed.front()));
  } else if (!failed.empty()) {
    say(Ink::bad, fmt::format("{} of {} properties fail{}: {}.", failed.size(), grouped(asked),
                              failed.size() == 1 ? "s" : "", joined(failed)));
  } else if (asked == 0) {
    say(Ink::doubt, "There is no property to check.");
  } else if (open.empty()) {
    say(Ink::good,
        asked == 1 ? "The property holds." : fmt::format("All {} properties hold.", asked));
  }
  return text;
}

std::string text_verdict(Verdict verdict, Style style) {
  const Ink ink = verdict == Verdict::holds   ? Ink::good
                  : verdict == Verdict::fails ? Ink::bad
                                              : Ink::doubt;
  return style(ink, name_of(verdict));
}

std::vector<Row> heading_rows(const Job& job, const Report& report) {
  const Instance& instance = job.instance;
  const Protocol& protocol = instance.protocol();
  std::vector<Row> rows;
  std::vector<std::string> parameters;
  for (int i = 0; i < std::ssize(protocol.parameters); ++i) {
    parameters.push_back(protocol.parameters[i].name + " = " +
                         instance.describe(instance.parameter(i)));
  }
  if (!parameters.empty()) rows.push_back({"parameters", joined(parameters)});
  for (Row& row : typed_rows(job.amendments.declarations)) rows.push_back(std::move(row));
  if (protocol.faults.kind != FaultKind::none)
    rows.push_back({"faults", describe_faults(protocol)});
  add_network_rows(job, rows);
  rows.push_back({"daemon", describe(job.request.daemon)});
  if (report.configurations) {
    std::string count = counted_configurations(protocol, *report.configurations);
    if (report.legitimate) count += fmt::format(", {} legitimate", grouped(*report.legitimate));
    rows.push_back({"covered", count});
  }
  if (!report.reductions.empty()) rows.push_back({"reductions", joined(report.reductions, "; ")});
  return rows;
}

std::string text_heading(const Job& job, const Report& report, Style style) {
  const Instance& instance = job.instance;

  return style(Ink::strong, instance.protocol().name + " on " + instance.network().plan().label) +
         '\n' + facts_table(heading_rows(job, report), style);
}

std::string text_evidence(const Job& job, const ClaimResult& result, Layout layout) {
  const Claim& claim = job.instance.protocol().claims[result.claim];
  TraceView view{.layout = layout,
                 .rounds = claim.within && claim.unit == Unit::rounds,
                 .focus = claim.form == Form::leadsto || claim.form == Form::eventually_always};
  std::string title = fmt::format("{} {}", claim.name, name_of(result.verdict));
  if (result.trace && result.verdict == Verdict::fails) {
    title += ": a counterexample";
  } else if (result.trace && claim.form == Form::witness) {
    title += ": a witness";
  } else if (result.trace) {
    title += ": the worst case";
    view.longest = longest_worst_case;
  }
  return evidence(job, title, result.explanation, claim.scope, result.trace, view);
}

std::string text_evidence(const Job& job, const MeasureResult& result, Layout layout) {
  const Measure& measure = job.instance.protocol().measures[result.measure];
  const bool in_rounds = measure.kind == MeasureKind::worst_case
                             ? measure.unit == Unit::rounds
                             : measure.kind == MeasureKind::rounds_to_state ||
                                   measure.kind == MeasureKind::rounds_to_step;
  TraceView view{.layout = layout, .rounds = in_rounds};
  if (result.amount.kind != Amount::Kind::unbounded) view.longest = longest_worst_case;
  return evidence(job, fmt::format("{}: {}", measure.name, describe(result.amount)),
                  result.explanation, measure.scope, result.trace, view);
}

std::string text_report(const Job& job, const Report& report, Layout layout) {
  std::string text = text_heading(job, report, layout.style) + answers(job, report, layout.style);
  text += text_certificates(*job.protocol, &job.instance.network(), report, layout);
  // Why the run stopped is said once, at the end.
  const auto add = [&](const auto& result) {
    const bool repeats = report.stopped && result.explanation == report.stopped->what();
    if (result.trace || (!result.explanation.empty() && !repeats)) {
      text += text_evidence(job, result, layout);
    }
  };
  for (const ClaimResult& result : report.claims) add(result);
  text += text_proofs(job.instance, report, layout);
  for (const MeasureResult& result : report.measures) add(result);
  text += text_census(job.instance, report, layout);
  if (!report.phases.empty()) text += text_statistics(report, layout.style);
  return text + text_outcome(job, report, layout.style);
}

std::string text_report(const Unanswered& run, const Unfinished& stop, Style style) {
  std::vector<Row> rows;
  for (const std::string& name : run.claims)
    rows.push_back({name, text_verdict(Verdict::unknown, style)});
  for (const std::string& name : run.measures) rows.push_back({name, describe(Amount())});
  return fmt::format(
      "{}\n\n{}{}{}\nThe run was still reading its input, or evaluating the "
      "protocol's parameters and requirements.\n",
      style(Ink::strong, run.protocol + " on " + run.graph), table(rows, "  "),
      rows.empty() ? "" : "\n", style(Ink::doubt, fmt::format("Stopped: {}.", stop.what())));
}

}  // namespace settle
