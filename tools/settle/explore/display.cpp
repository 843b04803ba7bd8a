#include "tools/settle/explore/display.h"

#include <fmt/core.h>

#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

constexpr int most_processes_shown = 40;

// An expression may have no value in some configurations, and is watched all the same.
std::string watched_value(const Job& job, const History& history, const TypedExpression& expression,
                          Process p = no_process) {
  try {
    return job.instance.describe(value_of(expression, job, history, p));
  } catch (const Error& error) {
    return p == no_process ? fmt::format("no value: {}", error.what()) : "no value";
  }
}

std::string time_so_far(const History& history, Style style) {
  const Position& here = history.here();
  if (here.steps == 0) return style(Ink::strong, "At the start");
  std::string text = fmt::format(
      "{} ({}, {} round {})", style(Ink::strong, "After " + counted(here.steps, "step")),
      counted(here.moves, "move"), here.round.complete() ? "end of" : "in", here.rounds);
  if (const std::optional<std::size_t> earlier = history.earlier_visit()) {
    text += ", " + style(Ink::doubt, *earlier == 0 ? "as at the start"
                                                   : fmt::format("as after step {}", *earlier));
  }
  return text;
}

}  // namespace

std::string text_last_step(const Instance& instance, const History& history, Style style) {
  const Position& here = history.here();
  if (history.before() == nullptr) return "";
  return text_step(instance, {{history.before()->state(), here.state()}, {here.arrival.step}},
                   here.steps, style);
}

std::string text_position(const Job& job, const History& history,
                          const std::vector<TypedExpression>& watched, bool whole, Style style) {
  const Instance& instance = job.instance;
  const Position& here = history.here();
  const int size = instance.network().size();
  std::string text = time_so_far(history, style) + ":\n";
  if (whole || size <= most_processes_shown) {
    std::vector<Row> columns;
    for (const TypedExpression& expression : watched) {
      if (!expression.for_each_process) continue;
      Row& column = columns.emplace_back(Row{expression.text});
      for (Process p = 0; p < size; ++p)
        column.push_back(watched_value(job, history, expression, p));
    }
    Row& enabled = columns.emplace_back(size + 1);
    enabled[0] = "enabled";
    for (const Move& move : here.enabled) {
      if (instance.protocol().actions[move.action].idle) continue;
      std::string& cell = enabled[move.process + 1];
      cell += (cell.empty() ? "" : ", ") +
              style(is_program(job.instance.protocol(), move) ? Ink::doubt : Ink::faint,
                    job.instance.protocol().actions[move.action].name);
    }
    text += configuration_table(instance, here.state(), {style}, columns);
  } else {
    text += fmt::format("    {} enabled. 'show' lists the processes.\n",
                        counted(here.enabled.size(), "action is", "actions are"));
  }
  for (const TypedExpression& expression : watched) {
    if (!expression.for_each_process)
      text += fmt::format("    {}: {}\n", expression.text, watched_value(job, history, expression));
  }
  return here.enabled.empty() ? text + "    Nothing is enabled.\n" : text;
}

std::string text_value(const Job& job, const History& history, const TypedExpression& expression) {
  const Instance& instance = job.instance;
  if (!expression.for_each_process)
    return fmt::format("    {}\n", instance.describe(value_of(expression, job, history)));
  std::vector<Row> rows{{"process", expression.text}};
  for (Process p = 0; p < instance.network().size(); ++p) {
    rows.push_back({instance.network().name(p), ""});
    try {
      rows.back()[1] = instance.describe(value_of(expression, job, history, p));
    } catch (const Error& error) {
      rows.back()[1] = fmt::format("no value: {}", error.what());
    }
  }
  return table(rows, "    ");
}

}  // namespace settle
