#include "tools/formats/export/panels.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/semantics/actions.h"
#include "core/semantics/value_text.h"
#include "tools/formats/report/text_models.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/printable.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

void add_approach(const Instance& instance, const Path& approach, std::vector<Panel>& panels) {
  for (std::size_t i = 0; i < approach.steps.size(); ++i) {
    panels.push_back({.state = &approach.states[i],
                      .part = Panel::Part::approach,
                      .title = fmt::format("Approach {}", i),
                      .enabled = enabled_moves(instance, approach.states[i], true),
                      .choices = {{approach.steps[i], {i + 1}}}});
  }
  if (!panels.empty()) panels[0].marks.emplace_back("an initial configuration");
}

void add_states(const Instance& instance, const ShownAnswer& shown, std::vector<Panel>& panels) {
  const Trace& trace = *shown.trace;
  const std::size_t first = panels.size();
  Timeline timeline = timeline_of(instance, trace, !shown.scope->without_environment);
  for (std::size_t i = 0; i < trace.states.size(); ++i) {
    panels.push_back(
        {.state = &trace.states[i],
         .part = trace.loop && i >= *trace.loop ? Panel::Part::loop : Panel::Part::stem,
         .title = trace.steps.empty() ? "Configuration" : fmt::format("State {}", i),
         .enabled = std::move(timeline.enabled[i])});
    if (i < trace.steps.size()) panels.back().choices = {{trace.steps[i], {first + i + 1}}};
  }
  int round = 0;
  for (const std::size_t end : timeline.round_ends) panels[first + end].ends_round = ++round;
  if (!trace.loop && trace.trap.empty()) panels.back().open_round = timeline.open_round;
  if (shown.waits && trace.focus > 0)
    panels[first + trace.focus].marks.emplace_back("the explanation speaks of this state");
  if (!trace.loop) return;
  panels[first + *trace.loop].marks.emplace_back("the loop starts");
  panels.back().marks.push_back(
      fmt::format("state {} again, {}", *trace.loop,
                  trace.pumped ? "as often as the daemon likes" : "and so on for ever"));
  panels.back().choices = panels[first + *trace.loop].choices;
}

void add_trap(const Instance& instance, const ShownAnswer& shown, std::vector<Panel>& panels) {
  const std::vector<TrapState>& trap = shown.trace->trap;
  const std::size_t first = panels.size() - 1;
  panels.back().marks.emplace_back("the trap starts: no coin leads out");
  panels.resize(first + trap.size());
  for (std::size_t place = 0; place < trap.size(); ++place) {
    Panel& panel = panels[first + place];
    panel.state = &trap[place].configuration;
    panel.part = Panel::Part::trap;
    panel.title = fmt::format("Place {}", place);
    panel.enabled = enabled_moves(instance, *panel.state, !shown.scope->without_environment);
    panel.choices = trap[place].choices;
    for (TrapState::Choice& choice : panel.choices) {
      for (std::size_t& outcome : choice.outcomes) outcome += first;
    }
  }
}

}  // namespace

std::vector<ShownAnswer> answers_to_show(const Job& job, const Report& report) {
  const Protocol& protocol = job.instance.protocol();
  std::vector<ShownAnswer> answers;
  if (report.execution) {
    static const Named name{"execution"};
    static const Scope whole;
    answers.push_back({&name, &whole, "simulation", counted(report.execution->steps.size(), "step"),
                       "", "", &*report.execution});
  }
  for (const ClaimResult& result : report.claims) {
    const Claim& claim = protocol.claims[result.claim];
    answers.push_back({&claim, &claim.scope, claim.keyword(), name_of(result.verdict),
                       claim_notes(claim, result), result.explanation,
                       result.trace ? &*result.trace : nullptr,
                       claim.form == Form::leadsto || claim.form == Form::eventually_always,
                       result.certificate.get(), result.network_proof ? &result : nullptr});
  }
  for (const MeasureResult& result : report.measures) {
    const Measure& measure = protocol.measures[result.measure];
    const bool is_mean =
        result.amount.kind != Amount::Kind::unknown &&
        (measure.kind == MeasureKind::expected || measure.kind == MeasureKind::probability);
    answers.push_back({&measure, &measure.scope, "measure", describe(result.amount),
                       is_mean ? meaning_of(measure, result.averaging) : "", result.explanation,
                       result.trace ? &*result.trace : nullptr});
  }
  return answers;
}

const ShownAnswer* leading_answer(const std::vector<ShownAnswer>& answers) {
  const auto rank = [](const ShownAnswer& shown) {
    if (shown.trace == nullptr) return 0;
    if (shown.kind == "simulation") return 5;
    if (shown.answer == name_of(Verdict::fails)) return shown.kind == "property" ? 4 : 2;
    return shown.kind == "measure" ? 3 : 1;  // a measure is there only if it was asked for
  };
  const auto best = std::ranges::max_element(answers, {}, rank);
  return best == answers.end() || best->trace == nullptr ? nullptr : &*best;
}

std::string title_of(const Instance& instance, const ShownAnswer& shown) {
  std::string title = shown.declaration->name +
                      (shown.kind == "measure" || shown.kind == "simulation" ? ": " : " ") +
                      shown.answer;
  for (std::size_t i = 0; shown.trace != nullptr && i < shown.trace->bindings.size(); ++i) {
    title += fmt::format(", {}{} = {}", i == 0 ? "for " : "", shown.scope->forall[i].name,
                         instance.describe(shown.trace->bindings[i]));
  }
  return title;
}

std::vector<Panel> panels_of(const Instance& instance, const ShownAnswer& shown) {
  std::vector<Panel> panels;
  if (shown.trace->approach) add_approach(instance, *shown.trace->approach, panels);
  add_states(instance, shown, panels);
  if (!shown.trace->trap.empty()) add_trap(instance, shown, panels);
  // A pair can always meet, but it is enabled only if a rule applies.
  const auto is_idle = [&](const Move& move) {
    return instance.protocol().actions[move.action].idle;
  };
  for (Panel& panel : panels) std::erase_if(panel.enabled, is_idle);
  for (const std::string& effect : fault_effects(instance, *panels.front().state))
    panels.front().marks.push_back("the fault: " + effect);
  return panels;
}

CardSize card_size(const Instance& instance, const std::vector<Panel>& panels) {
  CardSize size;
  std::vector<std::size_t> rows(instance.network().size());
  for (std::size_t c = 0; c < instance.cells().size(); ++c) {
    const Cell& cell = instance.cells()[c];
    if (is_channel(instance, cell)) {
      for (const Panel& panel : panels)
        size.on_links =
            std::max(size.on_links, screen_width(link_label(instance, cell, (*panel.state)[c])));
    }
    if (cell.owner == no_process || !is_listed(instance.protocol().variables[cell.variable]))
      continue;
    size.rows = std::max(size.rows, ++rows[cell.owner]);
    const std::size_t label = screen_width(instance.describe(cell)) + 3;
    for (const Panel& panel : panels) {
      size.columns = std::max(size.columns,
                              label + screen_width(value_text(instance, cell, (*panel.state)[c])));
    }
  }
  for (Process p = 0; p < instance.network().size(); ++p) {
    size.columns = std::max(size.columns, screen_width(card_title(instance, p)));
  }
  if (instance.protocol().faults.kind != FaultKind::none) {
    ++size.rows;
    size.columns = std::max(size.columns, std::string_view("Byzantine").size());
  }
  return size;
}

std::string link_label(const Instance& instance, const Cell& channel, const Value& messages) {
  return name_of_channel(instance, channel) + " " + value_text(instance, channel, messages);
}

std::string card_title(const Instance& instance, Process p) {
  const Network& network = instance.network();
  const Reads& reads = instance.protocol().reads;
  std::vector<std::string> notes;
  if (reads.ids && std::to_string(network.id(p)) != network.name(p))
    notes.push_back(fmt::format("id {}", network.id(p)));
  if (reads.root && p == network.root() && network.name(p) != "root") notes.emplace_back("root");
  return network.name(p) + (notes.empty() ? "" : " (" + joined(notes) + ")");
}

}  // namespace settle
