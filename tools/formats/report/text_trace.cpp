#include "tools/formats/report/text_trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "checker/job/job_spec.h"
#include "core/base/supervision.h"
#include "core/semantics/schedule.h"
#include "core/semantics/value_text.h"
#include "tools/formats/report/text_models.h"

namespace settle {
namespace {

constexpr std::string_view margin = "    ";

class TracePrinter {
 public:
  TracePrinter(const Instance& instance, const TraceView& view)
      : instance_(instance), view_(view), style_(view.layout.style) {}

  std::string print(const Trace& trace) {
    fault(trace.approach ? trace.approach->states.front() : trace.states.front());
    if (trace.approach) {
      heading("An initial configuration");
      configuration(trace.approach->states.front());
      heading("The way from there to the start");
      steps(*trace.approach, nullptr);
    }
    heading(trace.steps.empty() ? "Configuration" : "Start");
    configuration(trace.states.front());
    if (!trace.steps.empty()) {
      heading("Steps");
      steps(trace, &trace);
    }
    if (view_.focus && trace.focus > 0 && trace.focus < trace.steps.size()) {
      heading(fmt::format("After step {}", trace.focus));
      configuration(trace.states[trace.focus]);
    }
    if (!trace.steps.empty() && trace.loop != 0) {
      heading(trace.loop ? "The loop begins and ends in" : "End");
      configuration(trace.states.back());
    }
    if (!trace.trap.empty()) trap(trace.trap);
    return std::move(text_);
  }

  std::string print_step(const Path& step, std::size_t number) const {
    std::vector<Row> rows;
    step_rows(delta_of(step, 0), 0, rows);
    rows[0][0] = fmt::format("step {}:", number);
    return table(rows, margin);
  }

  std::string print(const DeltaPath& path) {
    fault(path.first);
    heading(path.steps.empty() ? "Configuration" : "Start");
    configuration(path.first);
    if (path.steps.empty()) return std::move(text_);
    heading("Steps");
    std::optional<std::vector<std::size_t>> rounds;
    if (view_.rounds) rounds = path.round_ends;
    steps(path.steps.size(), [&](std::size_t i) { return path.steps[i]; }, rounds, nullptr);
    heading("End");
    configuration(path.last);
    return std::move(text_);
  }

 private:
  void heading(const std::string& words) { text_ += fmt::format("\n  {}:\n", words); }

  void configuration(const Configuration& state) {
    text_ += configuration_table(instance_, state, view_.layout);
  }

  void fault(const Configuration& start) {
    const std::vector<std::string> effects = fault_effects(instance_, start);
    if (!effects.empty()) heading("The fault, in a legitimate configuration");
    for (const std::string& effect : effects) text_ += table({{effect}}, margin);
  }

  Row remark(const std::string& words) const { return {style_(Ink::doubt, "-- " + words)}; }

  std::string changes(const DeltaPath::Delta& delta, Process owner) const {
    const auto row = [&](Process p) { return p == no_process ? instance_.network().size() : p; };
    const auto row_of = [&](const DeltaPath::Change& change) {
      return row(instance_.cells()[change.cell].owner);
    };
    std::vector<std::string> parts;
    for (const auto& [index, before, after] :
         std::ranges::equal_range(delta.changes, row(owner), {}, row_of)) {
      const Cell& cell = instance_.cells()[index];
      if (!is_channel(instance_, cell))
        parts.push_back(change(instance_.describe(cell), cell, before, after));
    }
    return joined(parts);
  }

  std::string change(const std::string& name, const Cell& cell, const Value& before,
                     const Value& after) const {
    return fmt::format("{}: {} -> {}", name, value_text(instance_, cell, before),
                       style_(Ink::strong, value_text(instance_, cell, after)));
  }

  // What a step changes beside the variables of its movers.
  std::string other_changes(const DeltaPath::Delta& delta) const {
    std::vector<std::string> parts;
    const auto add = [&](const std::string& label, Process owner) {
      if (const std::string text = changes(delta, owner); !text.empty())
        parts.push_back(label + text);
    };
    if (const std::optional<Process> partner =
            instance_.protocol().actions[delta.step.at(0).action].partner)
      add("at " + instance_.network().name(*partner) + ", ", *partner);
    for (const auto& [index, before, after] : delta.changes) {
      const Cell& cell = instance_.cells()[index];
      if (is_channel(instance_, cell))
        parts.push_back(change(name_of_channel(instance_, cell), cell, before, after));
    }
    add("global ", no_process);
    return joined(parts, "; ");
  }

  std::string action(const Move& move) const {
    const Action& taken = instance_.protocol().actions[move.action];
    return taken.role == Role::program ? taken.name : taken.name + " (environment)";
  }

  // A process whose program and application both move has one row.
  void step_rows(const DeltaPath::Delta& delta, std::size_t i, std::vector<Row>& rows) const {
    constexpr std::size_t shown_of_a_large_network = 5;
    const bool abridged = !view_.layout.full && instance_.network().size() > Network::max_size;
    const Step& step = delta.step;
    Supervision::tick(16 * step.size());
    const std::string shared = other_changes(delta);
    for (std::size_t m = 0; m < step.size(); ++m) {
      if (abridged && m == shown_of_a_large_network) {
        rows.push_back(
            {"", "", "", style_(Ink::faint, "and " + counted(step.size() - m, "more move"))});
        break;
      }
      const Process p = step[m].process;
      if (m > 0 && step[m - 1].process == p) {
        rows.back()[2] += " + " + action(step[m]);
        continue;
      }
      std::string own = changes(delta, p);
      if (own.empty() && shared.empty()) own = style_(Ink::faint, "no change");
      rows.push_back(
          {m == 0 ? std::to_string(i + 1) : "", instance_.network().name(p), action(step[m]), own});
    }
    if (shared.empty()) return;
    if (step.size() == 1 && rows.back()[3].empty()) {
      rows.back()[3] = shared;
    } else {
      rows.push_back({"", "", "", shared});
    }
  }

  // `trace` is the path itself, or null if the path is an approach.
  void steps(const Path& path, const Trace* trace) {
    std::optional<std::vector<std::size_t>> rounds;
    if (trace != nullptr && view_.rounds)
      rounds = timeline_of(instance_, path, view_.with_environment).round_ends;
    steps(path.steps.size(), [&](std::size_t i) { return delta_of(path, i); }, rounds, trace);
  }

  void steps(std::size_t count, const std::function<DeltaPath::Delta(std::size_t)>& delta,
             const std::optional<std::vector<std::size_t>>& round_ends, const Trace* trace) {
    const std::vector<std::size_t> rounds = round_ends.value_or(std::vector<std::size_t>());
    const std::size_t loop = trace != nullptr ? trace->loop.value_or(count) : count;
    std::vector<Row> rows{{style_(Ink::faint, "step"), style_(Ink::faint, "process"),
                           style_(Ink::faint, "action"), style_(Ink::faint, "changes")}};
    const bool abridged = !view_.layout.full && count > view_.longest + 2;
    const std::size_t kept = view_.longest / 2;
    for (std::size_t i = 0; i < count; ++i) {
      if (abridged && i == kept) {
        rows.push_back(remark(
            fmt::format("steps {} to {} are left out; --full prints them", i + 1, count - kept)));
        i = count - kept;
      }
      if (i == loop) rows.push_back(remark("the loop starts here"));
      step_rows(delta(i), i, rows);
      const auto end = std::ranges::lower_bound(rounds, i + 1);
      if (end != rounds.end() && *end == i + 1) {
        rows.push_back(remark(fmt::format("end of round {}", end - rounds.begin() + 1)));
      }
    }
    if (loop < count) {
      rows.push_back(
          remark(fmt::format("back to step {}, {}", loop + 1,
                             trace->pumped ? "as often as the daemon likes" : "for ever")));
    } else if (round_ends && (rounds.empty() || rounds.back() < count)) {
      rows.push_back(remark(fmt::format("round {} has begun", rounds.size() + 1)));
    }
    text_ += table(rows, margin);
  }

  std::string one_line(const Configuration& state) const {
    std::vector<std::string> owners = split_outside_brackets(instance_.describe(state), "\n");
    std::erase(owners, "");
    return joined(owners, " | ");
  }

  std::string strategy(const TrapState::Choice& choice) const {
    std::vector<std::string> moves;
    std::vector<std::string> places;
    for (const Move& move : choice.step) {
      moves.push_back(instance_.network().name(move.process) + " " + action(move));
    }
    for (const std::size_t place : choice.outcomes) places.push_back(std::to_string(place));
    return fmt::format("move {}, which leads to place {}", joined(moves), joined(places, " or "));
  }

  void trap(const std::vector<TrapState>& places) {
    heading(
        fmt::format("The trap has {}, and place 0 is the last configuration above.\n"
                    "  The daemon takes a place's choices in turn, and no coin leads out",
                    counted(places.size(), "place")));
    const std::size_t shown =
        view_.layout.full ? places.size() : std::min(places.size(), view_.longest / 4);
    std::vector<Row> rows;
    for (std::size_t i = 0; i < shown; ++i) {
      rows.push_back({fmt::format("place {}", i), one_line(places[i].configuration)});
      for (const auto& choice : places[i].choices) rows.push_back({"", "  " + strategy(choice)});
      if (places[i].choices.empty()) rows.push_back({"", "  the execution ends here"});
    }
    if (shown < places.size()) {
      rows.push_back(remark(counted(places.size() - shown, "more place") + "; --full prints all"));
    }
    text_ += table(rows, margin);
  }

  const Instance& instance_;
  const TraceView& view_;
  Style style_;
  std::string text_;
};

}  // namespace

Timeline timeline_of(const Instance& instance, const Path& path, bool with_environment) {
  const Protocol& protocol = instance.protocol();
  Timeline timeline;
  for (const Configuration& state : path.states) {
    timeline.enabled.push_back(enabled_moves(instance, state, with_environment));
  }
  Round round;
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    round = round.after(constraints_of(protocol, timeline.enabled[i]),
                        constraints_of(protocol, path.steps[i]),
                        constraints_of(protocol, timeline.enabled[i + 1]));
    if (round.complete()) timeline.round_ends.push_back(i + 1);
  }
  if (!round.complete()) timeline.open_round = static_cast<int>(timeline.round_ends.size()) + 1;
  return timeline;
}

std::string describe_variable(const Instance& instance, const Configuration& configuration,
                              int variable, Process owner) {
  const auto [first, last] = instance.cells_of(variable, owner);
  if (!instance.protocol().variables[variable].indices) {
    return value_text(instance, instance.cells()[first], configuration[first]);
  }
  std::vector<std::string> entries;
  for (int cell = first; cell < last; ++cell) {
    entries.push_back(instance.describe(*instance.cells()[cell].key) + ": " +
                      value_text(instance, instance.cells()[cell], configuration[cell]));
  }
  return "[" + joined(entries) + "]";
}

std::string configuration_table(const Instance& instance, const Configuration& configuration,
                                const Layout& layout, const std::vector<Row>& more_columns) {
  constexpr int shown_of_a_large_network = 20;
  const Style style = layout.style;
  const int size = instance.network().size();
  const int shown = layout.full || size <= Network::max_size ? size : shown_of_a_large_network;
  const Protocol& protocol = instance.protocol();
  const Network& network = instance.network();
  std::vector<Row> rows{{"process"}};
  if (protocol.reads.ids) rows[0].emplace_back("id");
  for (Process p = 0; p < shown; ++p) {
    rows.push_back({network.name(p)});
    if (protocol.reads.ids) rows.back().push_back(std::to_string(network.id(p)));
  }
  std::vector<std::string> globals;
  for (int v = 0; v < std::ssize(protocol.variables); ++v) {
    const Variable& variable = protocol.variables[v];
    if (variable.purpose != Purpose::state) continue;
    if (variable.global) {
      globals.push_back(variable.name + " = " +
                        describe_variable(instance, configuration, v, no_process));
      continue;
    }
    rows[0].push_back(variable.name);
    for (Process p = 0; p < shown; ++p) {
      Supervision::tick(8);
      rows[p + 1].push_back(describe_variable(instance, configuration, v, p));
    }
  }
  if (protocol.faults.kind != FaultKind::none) {
    const std::vector<std::string> marks = fault_marks(instance, configuration);
    for (Process p = 0; p < shown; ++p) {
      if (!marks[p].empty()) rows[p + 1][0] += " " + style(Ink::bad, "(" + marks[p] + ")");
    }
  }
  for (const Row& column : more_columns) {
    for (std::size_t i = 0; i < column.size(); ++i) rows[i].push_back(column[i]);
  }
  for (std::string& title : rows[0]) title = style(Ink::faint, title);
  if (shown < network.size()) {
    rows.push_back({style(Ink::doubt, fmt::format("-- {}; --full prints all",
                                                  counted(network.size() - shown, "more process",
                                                          "more processes")))});
  }
  if (!globals.empty()) rows.push_back({"global " + joined(globals)});
  for (std::size_t i = 0; i < configuration.size(); ++i) {
    const Cell& cell = instance.cells()[i];
    if (is_channel(instance, cell))
      rows.push_back({fmt::format("channel {}: {}", name_of_channel(instance, cell),
                                  value_text(instance, cell, configuration[i]))});
    if (protocol.variables[cell.variable].purpose == Purpose::face &&
        !is_unused_face(instance, configuration, cell))
      rows.push_back(
          {fmt::format("process {} shows {} = {}", network.name(cell.owner),
                       instance.describe(cell), value_text(instance, cell, configuration[i]))});
  }
  return table(rows, margin);
}

std::string text_step(const Instance& instance, const Path& step, std::size_t number, Style style) {
  return TracePrinter(instance, {.layout = {style}}).print_step(step, number);
}

std::string text_trace(const Instance& instance, const Trace& trace, const TraceView& view) {
  return TracePrinter(instance, view).print(trace);
}

std::string text_trace(const Instance& instance, const DeltaPath& path, const TraceView& view) {
  return TracePrinter(instance, view).print(path);
}

}  // namespace settle
