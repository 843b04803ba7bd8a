#include "tools/formats/export/html.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "checker/runtime/memory.h"
#include "core/semantics/value_text.h"
#include "tools/formats/export/drawing.h"
#include "tools/formats/export/panels.h"
#include "tools/formats/report/text_census.h"
#include "tools/formats/report/text_certificate.h"
#include "tools/formats/report/text_models.h"
#include "tools/formats/report/text_network_proof.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/text/printable.h"

namespace settle {
namespace {

constexpr int longest_excerpt = 14;        // lines
constexpr std::size_t widest_action = 20;  // characters on a card
constexpr std::size_t most_bars = 100;

Json moves_of(const std::vector<Move>& moves) {
  return mapped(moves, [](const Move& move) { return Json{move.process, move.action}; });
}

// A panel gives only the cells that differ from the panel before.
Json panel_of(const Instance& instance, const Panel& panel, const Configuration* before) {
  constexpr std::array parts{"approach", "stem", "loop", "trap"};
  poll_memory();
  Json changes = Json::array();
  for (std::size_t c = 0; c < panel.state->size(); ++c) {
    const Value& value = (*panel.state)[c];
    if (before == nullptr || (*before)[c] != value)
      changes.push_back({c, is_unused_face(instance, *panel.state, instance.cells()[c])
                                ? ""
                                : value_text(instance, instance.cells()[c], value)});
  }
  Json choices = Json::array();
  for (const auto& choice : panel.choices)
    choices.push_back({{"step", moves_of(choice.step)}, {"to", choice.outcomes}});
  return {{"title", panel.title},
          {"part", parts[static_cast<std::size_t>(panel.part)]},
          {"openRound", panel.open_round},
          {"marks", panel.marks},
          {"faults",
           instance.faults().is_faulty ? Json(fault_marks(instance, *panel.state)) : Json::array()},
          {"round", panel.ends_round},
          {"changes", std::move(changes)},
          {"enabled", moves_of(panel.enabled)},
          {"choices", std::move(choices)}};
}

Json trace_of(const Instance& instance, const ShownAnswer& shown) {
  const std::vector<Panel> panels = panels_of(instance, shown);
  Json list = Json::array();
  for (std::size_t i = 0; i < panels.size(); ++i) {
    list.push_back(panel_of(instance, panels[i], i == 0 ? nullptr : panels[i - 1].state));
  }
  // In pixels, for the rows of network.js. The last row of a card names an action.
  const CardSize size = card_size(instance, panels);
  std::size_t action = 0;
  for (const Action& each : instance.protocol().actions)
    action = std::max(action, std::min(screen_width(each.name), widest_action));
  const double width = std::max(
      {64.0, 7.9 * static_cast<double>(size.columns) + 8, 7.3 * static_cast<double>(action) + 8});
  const double height = 17.0 * static_cast<double>(size.rows) + 39;
  const double gap =
      (instance.network().size() <= 16 ? 40 : 24) + 7.3 * static_cast<double>(size.on_links);
  return {{"drawing", page_drawing(instance.network(), width, height, gap)},
          {"panels", std::move(list)}};
}

// A scalar that names a neighbour, such as a parent, is also drawn as an arrow.
bool is_pointer(const Instance& instance, const Cell& cell) {
  const Domain& domain = cell.domain;
  if (cell.key || cell.owner == no_process || domain.kind != Domain::Kind::listed) return false;
  return std::ranges::any_of(
             domain.values,
             [](const Value& value) { return value.kind() == Value::Kind::process; }) &&
         std::ranges::all_of(domain.values, [&](const Value& value) {
           return value.is_none() || (value.kind() == Value::Kind::process &&
                                      instance.network().distance(cell.owner, value.index()) <= 1);
         });
}

// The environment is the application, unless a rewrite has added the action, as for a fault or a
// loss. The meeting in which no rule applies has no line of its own.
Json page_action(const Instance& instance, int index, PlaceFinder& places) {
  const Action& action = instance.protocol().actions[index];
  const bool declared = action.family.value_or(index) < std::ssize(instance.declared()->actions);
  const char* environment = declared ? "application" : "environment";
  return {{"name", action.name},
          {"environment", action.role == Role::program ? "" : environment},
          {"partner", action.partner.value_or(no_process)},
          {"idle", action.idle},
          {"source", action.idle ? Json() : page_excerpt(action.span, places)}};
}

Json page_sheet(const CensusSheet& sheet) {
  const auto bar = [](const Bar& each) {
    return Json{{"label", each.label}, {"count", each.count}};
  };
  return {{"title", sheet.title},
          {"name", sheet.measure},
          {"bars", mapped(sheet.bars, bar)},
          {"rows", sheet.rows}};
}

Json page_step(const ProofStep& step) {
  return {{"number", step.number},
          {"text", step.text},
          {"facts", step.facts},
          {"inner", mapped(step.inner, page_step)}};
}

}  // namespace

Json page_proof(const std::vector<ProofPassage>& passages) {
  return mapped(passages, [](const ProofPassage& passage) {
    return Json{{"text", passage.text}, {"steps", mapped(passage.steps, page_step)}};
  });
}

Json page_excerpt(const Span& span, PlaceFinder& places) {
  const std::optional<Place> place = places.find(span);
  if (!place) return nullptr;
  std::string_view text = span.source->text;
  text.remove_prefix(std::max(text.rfind('\n', span.begin) + 1, untyped_length(*span.source)));
  const std::size_t indent = text.find_first_not_of(" \t");
  std::size_t end = text.find('\n');
  for (int lines = 1; end != std::string_view::npos && lines < longest_excerpt; ++lines) {
    const std::size_t word = text.find_first_not_of(" \t", end + 1);
    if (word == std::string_view::npos || text[word] == '\n' || text[word] == '\r') break;
    if (word - end - 1 <= indent && text[word] != '}') break;
    if (text.substr(word).starts_with("explain \"")) break;  // the page shows its result
    end = text.find('\n', word);
  }
  const std::string line = untyped_length(*span.source) > 0 ? "" : fmt::format(":{}", place->line);
  return {{"place", fmt::format("{}{}", typed_name(place->file), line)},
          {"text", text.substr(0, end)}};
}

Json page_certificate(const Certificate* certificate, const Network* network) {
  if (certificate == nullptr) return nullptr;
  return {{"summary", certificate_summary(*certificate, network)},
          {"tables", certificate_tables(*certificate, /*with_shares=*/true)}};
}

Json page_run(const Job& job, const Report& report) {
  const Instance& instance = job.instance;
  const Network& network = instance.network();
  Json run = with_room({{"title", instance.protocol().name + " on " + network.plan().label},
                        {"facts", heading_rows(job, report)},
                        {"outcome", report.claims.empty() ? "" : text_outcome(job, report, {})},
                        {"drawing", page_drawing(network, 40, 40, 50)},
                        {"names", network.plan().names}});
  for (const char* list : {"titles", "cells", "actions", "answers"}) run[list] = Json::array();
  for (Process p = 0; p < network.size(); ++p) run["titles"].push_back(card_title(instance, p));
  for (const Cell& cell : instance.cells()) {
    const bool listed = is_listed(instance.protocol().variables[cell.variable]);
    const bool on_a_link = is_channel(instance, cell);
    run["cells"].push_back(
        {{"owner", cell.owner},
         {"name", on_a_link ? name_of_channel(instance, cell) : instance.describe(cell)},
         {"listed", listed},
         {"receiver", on_a_link ? cell.key->index() : no_process},
         {"pointer", listed && is_pointer(instance, cell)}});
  }
  PlaceFinder places;
  for (int action = 0; action < std::ssize(instance.protocol().actions); ++action)
    run["actions"].push_back(page_action(instance, action, places));
  run["warnings"] = mapped(all_warnings(job, report), &Warning::message);
  const std::vector<ShownAnswer> answers = answers_to_show(job, report);
  for (const ShownAnswer& shown : answers) {
    run["answers"].push_back(
        {{"name", shown.declaration->name},
         {"kind", shown.kind},
         {"answer", shown.answer},
         {"title", title_of(instance, shown)},
         {"notes", shown.notes},
         {"explanation", shown.explanation},
         {"proof", shown.proved != nullptr
                       ? page_proof(proof_passages(instance, *shown.proved, /*full=*/true))
                       : Json()},
         {"source", page_excerpt(shown.declaration->span, places)},
         {"certificate", page_certificate(shown.certificate, &network)},
         {"trace", shown.trace != nullptr ? trace_of(instance, shown) : Json()}});
  }
  run["censuses"] = mapped(census_sheets(instance, report, most_bars), page_sheet);
  if (report.listing)
    run["censuses"].push_back(page_sheet(listing_sheet(instance, *report.listing)));
  const ShownAnswer* leading = leading_answer(answers);
  run["leading"] = leading != nullptr ? leading - answers.data() : 0;
  return run;
}

Json page_drawing(const Network& network, double width, double height, double gap) {
  const Drawing drawing = draw_network(network, {width, height}, gap);
  const auto pair = [](Point point) {
    return Json::array({std::lround(point.x), std::lround(point.y)});
  };
  const std::vector<Link>& links = network.plan().links;
  return {{"node", pair({width, height})},
          {"size", pair(drawing.size)},
          {"centers", mapped(drawing.centers, pair)},
          {"links", packed_array(links.size(), [&](std::size_t i) { return Json(links[i]); })}};
}

std::string html_page(const Json& data) {
  constexpr std::string_view slot = "@DATA@";
  const std::string_view page = page_template();
  const std::size_t at = page.find(slot);
  std::string text(page.substr(0, at));
  // Without a `<`, no text of the user's can end the script element.
  for (const char c : json_line(data))
    text += c == '<' ? std::string_view("\\u003c") : std::string_view(&c, 1);
  return text.append(page.substr(at + slot.size()));
}

std::string html_report(const Job& job, const Report& report, const std::vector<Row>& more_facts) {
  Json run = page_run(job, report);
  for (const Row& row : more_facts) run["facts"].push_back(row);
  return html_page({{"format", json_format}, {"run", std::move(run)}});
}

}  // namespace settle
