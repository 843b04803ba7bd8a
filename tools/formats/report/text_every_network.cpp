#include "tools/formats/report/text_every_network.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/language/models.h"
#include "core/locality/footprint.h"
#include "tools/formats/report/text_certificate.h"
#include "tools/formats/report/text_proof.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/text/diagnostic.h"

namespace settle {
namespace {

std::string source_text(const Span& span) {
  return span.source ? span.source->text.substr(span.begin, span.end - span.begin) : "";
}

// The theorems take integers to be unbounded, and so must bound the numbers that users give.
bool may_overflow_on_inputs(const DegreeJob& job) {
  const Reads& reads = job.protocol->reads;
  return (reads.ids || reads.weights || !job.request.open_parameters.empty()) &&
         std::ranges::any_of(job.report.claims,
                             [](const ClaimResult& result) { return result.proof != nullptr; });
}

std::string text_of_answer(const DegreeJob& job, const ClaimResult& result, Layout layout) {
  if (const std::optional<Job> found = job.counterexample(result)) {
    // The network comes between the title and the trace.
    const std::string evidence = text_evidence(*found, result, layout);
    const std::size_t after_title = evidence.find('\n', 1) + 1;
    std::vector<Row> rows = heading_rows(*found, {});
    std::erase_if(rows, [](const Row& row) { return row[0] == "daemon"; });
    for (const Row& typed : typed_rows(job.amendments.declarations)) std::erase(rows, typed);

    return evidence.substr(0, after_title) + facts_table(rows, layout.style) + "\n" +
           evidence.substr(after_title);
  }
  // The line of the verdict says all there is to say of a proof without facts.
  if (result.proof) return has_facts(*result.proof) ? text_proof(job, result, layout.style) : "";
  const std::optional<Unfinished>& stopped = job.report.stopped;
  if (result.explanation.empty() || (stopped && result.explanation == stopped->what())) return "";
  const std::string title =
      fmt::format("== {} {}", job.protocol->claims[result.claim].name, name_of(result.verdict));
  return fmt::format("\n{}\n{}", layout.style(Ink::strong, title),
                     paragraph(result.explanation, "  "));
}

}  // namespace

std::string degree_title(const Protocol& protocol, int max_degree) {
  const char* graph = has_topology(protocol, Topology::ring)   ? "ring"
                      : has_topology(protocol, Topology::path) ? "path"
                      : has_topology(protocol, Topology::tree) ? "tree"
                                                               : "graph";
  const std::string title = fmt::format("{} on every {}", protocol.name, graph);
  return max_degree == 0 ? title : fmt::format("{} of degree at most {}", title, max_degree);
}

std::string text_heading(const DegreeJob& job, Style style) {
  return style(Ink::strong, degree_title(*job.protocol, job.max_degree)) + '\n' +
         facts_table(heading_rows(job), style);
}

std::string text_proof(const DegreeJob& job, const ClaimResult& result, Style style) {
  const Claim& claim = job.protocol->claims[result.claim];
  return text_proof_section(claim, proof_passages(claim, *result.proof), style);
}

std::vector<Row> heading_rows(const DegreeJob& job) {
  const Protocol& protocol = *job.protocol;
  std::vector<Row> rows;
  std::vector<std::string> parameters;
  parameters.reserve(protocol.parameters.size());
  for (int i = 0; i < std::ssize(protocol.parameters); ++i) {
    const Parameter& parameter = protocol.parameters[i];
    const std::string value = source_text(parameter.value->span);
    parameters.push_back(std::ranges::count(job.request.open_parameters, i) == 0
                             ? fmt::format("{} = {}", parameter.name, value)
                             : fmt::format("every {} >= {}", parameter.name, value));
  }
  if (!parameters.empty()) rows.push_back({"parameters", joined(parameters)});
  for (Row& row : typed_rows(job.amendments.declarations)) rows.push_back(std::move(row));
  if (protocol.faults.kind != FaultKind::none)
    rows.push_back({"faults", describe(protocol.faults)});
  rows.push_back({"networks", "connected, of any size, with any ids, root and ports"});
  if (may_overflow_on_inputs(job))
    rows.push_back(
        {"overflow", "ruled out while ids, weights and open parameters are within 2^31"});
  for (const Requirement& requirement : protocol.requirements)
    rows.push_back({"that meet", source_text(requirement.condition->span)});
  rows.push_back({"daemon", describe(job.request.daemon)});
  return rows;
}

std::string claim_notes(const DegreeJob& job, const ClaimResult& result) {
  std::string notes = claim_notes(job.protocol->claims[result.claim], result);
  if (result.proof) return notes + (notes.empty() ? "" : "; ") + proof_note(*result.proof);
  if (!result.network) return notes;
  const Instance& instance = *result.network;
  std::string place = "on " + instance.network().plan().label;
  for (const int i : job.request.open_parameters) {
    place += fmt::format(", {} = {}", job.protocol->parameters[i].name,
                         instance.describe(instance.parameter(i)));
  }
  return notes.empty() ? place : place + "; " + notes;
}

std::string text_report(const DegreeJob& job, Layout layout) {
  const Protocol& protocol = *job.protocol;
  const Report& report = job.report;
  std::string text = text_heading(job, layout.style);

  std::vector<Row> answers;
  answers.reserve(report.claims.size());
  for (const ClaimResult& result : report.claims)
    answers.push_back({protocol.claims[result.claim].name,
                       text_verdict(result.verdict, layout.style), claim_notes(job, result)});
  if (!answers.empty()) text += "\n" + table(answers, "  ");
  text += text_certificates(protocol, nullptr, report, layout);
  // A wrong lemma is the news, and not the claims that it leaves unknown.
  for (const Verdict verdict : {Verdict::fails, Verdict::unknown, Verdict::holds}) {
    for (const ClaimResult& result : report.claims) {
      if (result.verdict == verdict) text += text_of_answer(job, result, layout);
    }
  }
  return text + text_outcome(job, report, layout.style);
}

}  // namespace settle
