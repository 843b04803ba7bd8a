#include "tools/formats/study/write_synthesis.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "core/base/wording.h"
#include "tools/formats/json/write_report.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

using Attempt = SynthesisReport::Attempt;
using SynthesisOutcome = SynthesisReport::Outcome;

const char* name_of(SynthesisOutcome outcome) {
  return std::array{"found", "none", "unknown"}[static_cast<std::size_t>(outcome)];
}

const char* verdict_of(const SynthesisReport::Trial& trial) {
  return std::array{"holds", "unknown", "fails",
                    "error"}[static_cast<std::size_t>(trial.conclusion)];
}

std::string with_value(const SynthesisSpec& spec, const Attempt& attempt) {
  return attempt.value ? fmt::format("{} = {}", spec.least, *attempt.value) : "";
}

std::string work_of(const Attempt& attempt) {
  if (attempt.candidates == 0)
    return attempt.outcome == SynthesisOutcome::none ? "the smallest networks leave no candidate"
                                                     : "no candidate yet";
  return fmt::format("{}, of which some came to {}", counted(attempt.candidates, "candidate"),
                     attempt.largest_network);
}

std::vector<Row> synthesis_facts(const SynthesisReport& report, const SynthesisSpec& spec) {
  std::vector<Row> rows;
  for (const auto& [name, value] : spec.study.parameters)
    rows.push_back({"parameter", fmt::format("{} = {}", name, value)});
  for (const std::string& condition : spec.study.initial) rows.push_back({"initial", condition});
  if (!spec.study.faults.empty()) rows.push_back({"faults", spec.study.faults});
  if (report.attempts.empty()) return rows;
  const Attempt& last = report.attempts.back();
  rows.push_back({"daemon", describe(report.daemon)});
  rows.push_back({"instances", grouped(last.instances)});
  rows.push_back({"holes", counted(last.entries, "entry", "entries") +
                               (last.renamings > 0 ? ", up to renaming of values" : "")});
  for (const Attempt& attempt : report.attempts) {
    rows.push_back({attempt.value ? with_value(spec, attempt) : "search",
                    fmt::format("{}: {}", name_of(attempt.outcome), work_of(attempt))});
  }
  return rows;
}

std::string trials_text(const SynthesisReport& report, Style style) {
  std::vector<Row> rows{
      {report.solutions.size() > 1 ? "solution 1 on larger networks" : "on larger networks", ""}};
  for (const SynthesisReport::Trial& trial : report.trials) {
    rows.push_back({trial.graphs, trial.conclusion == Conclusion::holds   ? "every property holds"
                                  : trial.conclusion == Conclusion::fails ? trial.failure + " fails"
                                  : trial.conclusion == Conclusion::error
                                      ? "an error: " + trial.failure
                                      : "too large for a quick check"});
  }
  return report.trials.empty() ? "" : titled_table(std::move(rows), style);
}

std::string synthesis_outcome(const SynthesisReport& report, const SynthesisSpec& spec,
                              Style style) {
  if (report.outcome() == SynthesisOutcome::unknown)
    return style(Ink::doubt, "It is not known whether there is a solution");
  const Attempt& last = report.attempts.back();
  if (report.outcome() == SynthesisOutcome::none) {
    return style(Ink::bad,
                 last.value ? fmt::format("There is no solution with {} from {} to {}", spec.least,
                                          report.attempts.front().value.value_or(0), *last.value)
                            : "There is no solution");
  }
  const std::string least =
      last.value ? fmt::format(" with the least value {}", with_value(spec, last)) : "";
  const std::string found =
      !spec.most_listed ? "Found a solution"
      : report.has_all_solutions
          ? "Found " + counted(report.solutions.size(), "solution") + " in all"
          : "Found the first " + counted(report.solutions.size(), "solution");
  return style(Ink::good, found + least) + ", confirmed by the checker on " +
         counted(last.instances, "instance");
}

}  // namespace

std::string synthesis_text(const SynthesisReport& report, const SynthesisSpec& spec, double seconds,
                           Style style) {
  std::string text = style(Ink::strong, report.protocol + " on " + spec.study.graphs) + '\n' +
                     facts_table(synthesis_facts(report, spec), style);
  for (std::size_t i = 0; i < report.solutions.size(); ++i) {
    text += '\n';
    if (spec.most_listed) text += style(Ink::strong, fmt::format("# solution {}", i + 1)) + '\n';
    for (const auto& [name, definition] : report.solutions[i].definitions)
      text += definition + '\n';
  }
  text += trials_text(report, style) + '\n';
  for (const std::string& caution : report.cautions) {
    if (!report.solutions.empty())
      text += paragraph(style(Ink::doubt, "warning:") + " " + caution + ".", "");
  }
  if (report.outcome() == SynthesisOutcome::none && report.attempts.back().first_error) {
    const Error& error = *report.attempts.back().first_error;
    text += draw(
        Warning{
            fmt::format("a candidate with an error in the model is no solution. The first was: {}",
                        error.what()),
            error.span},
        style);
  }
  if (report.stopped) text += fmt::format("Stopped: {}.\n", report.stopped->what());
  if (spec.most_listed && !report.stopped && !report.solutions.empty() && !report.has_all_solutions)
    text += "There are more. --list-limit N lists up to N.\n";
  return text + fmt::format("{} ({}).\n", synthesis_outcome(report, spec, style),
                            describe_seconds(seconds));
}

Json synthesis_json(const SynthesisReport& report, const SynthesisSpec& spec) {
  const bool has_least =
      report.outcome() == SynthesisOutcome::found && report.attempts.back().value;
  Json json{{"format", json_format},
            {"protocol", report.protocol},
            {"graphs", spec.study.graphs},
            {"outcome", name_of(report.outcome())},
            {"least", has_least ? Json(report.attempts.back().value.value_or(0)) : Json()},
            {"searches", Json::array()},
            {"solutions", Json::array()},
            {"has_all_solutions", report.has_all_solutions},
            {"larger_networks", Json::array()},
            {"warnings", report.cautions},
            {"stopped", report.stopped ? stop_json(*report.stopped) : Json()}};
  for (const Attempt& attempt : report.attempts) {
    json["searches"].push_back({{"value", attempt.value ? Json(*attempt.value) : Json()},
                                {"outcome", name_of(attempt.outcome)},
                                {"instances", attempt.instances},
                                {"entries", attempt.entries},
                                {"candidates", attempt.candidates},
                                {"candidates_with_errors", attempt.erroneous},
                                {"largest_network", attempt.largest_network}});
  }
  for (const SynthesisReport::Solution& solution : report.solutions) {
    Json definitions = Json::object();
    for (const auto& [name, definition] : solution.definitions) definitions[name] = definition;
    json["solutions"].push_back({{"definitions", std::move(definitions)}, {"text", solution.text}});
  }
  for (const SynthesisReport::Trial& trial : report.trials) {
    json["larger_networks"].push_back(
        {{"graphs", trial.graphs},
         {"verdict", verdict_of(trial)},
         {"failure", trial.failure.empty() ? Json() : Json(trial.failure)}});
  }
  return json;
}

std::string synthesis_progress(const SynthesisReport& report, const SynthesisSpec& spec) {
  if (report.attempts.empty()) return "compiling";
  const Attempt& last = report.attempts.back();
  return fmt::format("{}{}{}, the largest network reached is {}", with_value(spec, last),
                     last.value ? ": " : "", counted(last.candidates, "candidate"),
                     last.largest_network);
}

}  // namespace settle
