#include "tools/settle/explore/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "core/base/words.h"
#include "core/topology/labels.h"
#include "tools/formats/report/text_report.h"
#include "tools/formats/report/text_trace.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/explore/reasons.h"
#include "tools/settle/explore/worst_case.h"
#include "tools/settle/job/scenario.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

constexpr int most_processes_shown = 40;

// An expression may have no value in some configurations, and is shown all the same.
std::string value_text(const Job& job, const History& history, const TypedExpression& expression,
                       Process p, bool with_cause) {
  try {
    return job.instance.describe(value_of(expression, job, history, p));
  } catch (const Error& error) {
    return with_cause ? fmt::format("no value: {}", error.what()) : "no value";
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

// The moves of the last step, and what they changed.
std::string text_last_step(const Instance& instance, const History& history, Style style) {
  const Position& here = history.here();
  if (history.before() == nullptr) return "";
  return text_step(instance, {{history.before()->state(), here.state()}, {here.arrival.step}},
                   here.steps, style);
}

// The time so far, each process with its variables and its enabled actions, and the watched values.
// Unless it is `whole`, the processes of a large network are left out.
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
        column.push_back(value_text(job, history, expression, p, false));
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
      text += fmt::format("    {}: {}\n", expression.text,
                          value_text(job, history, expression, no_process, true));
  }
  return here.enabled.empty() ? text + "    Nothing is enabled.\n" : text;
}

// One value, or a line for each process. Throws Error as value_of does.
std::string text_value(const Job& job, const History& history, const TypedExpression& expression) {
  const Instance& instance = job.instance;
  if (!expression.for_each_process)
    return fmt::format("    {}\n", instance.describe(value_of(expression, job, history)));
  std::vector<Row> rows{{"process", expression.text}};
  for (Process p = 0; p < instance.network().size(); ++p)
    rows.push_back({instance.network().name(p), value_text(job, history, expression, p, true)});
  return table(rows, "    ");
}

constexpr std::size_t most_steps_at_once = 10'000;
constexpr std::size_t most_steps_printed = 40;

// The first word, and the rest.
std::pair<std::string, std::string> split_off_word(std::string_view text) {
  const std::string_view word = text.substr(0, text.find(' '));
  return {std::string(word), std::string(words::trim(text.substr(word.size())))};
}

// Tabs become spaces. A comment after a command needs a space on each side of its `#`, since the
// name of a node or a file may have that sign.
std::string without_comment(std::string_view line) {
  std::string text = std::string(line) + ' ';
  std::ranges::replace(text, '\t', ' ');
  const std::string_view command = words::trim(std::string_view(text).substr(0, text.find(" # ")));
  return command.starts_with('#') ? std::string() : std::string(command);
}

// No shell has seen it, so quotes and `~/` are still there.
std::string path_as_typed(std::string text) {
  if (text.size() > 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\''))
    text = text.substr(1, text.size() - 2);
  const char* home = std::getenv("HOME");
  return text.starts_with("~/") && home != nullptr ? home + text.substr(1) : text;
}

bool is_count(const std::string& text) { return text == "all" || words::count(text); }

std::size_t read_count(const std::string& text, std::size_t all) {
  return text.empty() ? 1 : text == "all" ? all : read_integer(text, 1, most_steps_at_once);
}

// The places of its errors would be those of a --script.
std::vector<std::vector<Cue>> read_movers(const Instance& instance, const std::string& text) {
  try {
    std::vector<std::vector<Cue>> script = read_script(instance, text);
    if (script.empty()) throw Error("write who moves, as in '0' or '1,2:Copy'");
    return script;
  } catch (const Error& error) {
    throw Misuse(error.what(), error.hint);
  }
}

bool names_a_process(const Network& network, const std::string& text) {
  try {
    read_node(words::trim(text.substr(0, text.find(':'))), network.plan());
    return true;
  } catch (const Error&) {
    return words::count(text).has_value();
  }
}

// As a script names it, or as an expression does: V[2].
Process read_owner(const Network& network, const std::string& text) {
  if (!text.starts_with("V[") || !text.ends_with(']')) return read_node(text, network.plan());
  return static_cast<Process>(read_integer(text.substr(2, text.size() - 3), 0, network.size() - 1));
}

}  // namespace

std::span<const Session::Verb> Session::verbs() {
  using enum Verb::Operand;
  static const std::vector<Verb> all{
      {"show", "", "the configuration, and who is enabled", none, &Session::show},
      {"why", "PROCESS[:ACTION] | COND",
       "what each action can do or why its guard is false, or why COND has its value", expression,
       &Session::why},
      {"print", "EXPR", "its value; with p in it, one for each process", expression,
       &Session::print_value},
      {"watch", "EXPR", "show its value from now on", expression, &Session::watch},
      {"unwatch", "[EXPR]", "stop watching it, or everything", watched, &Session::unwatch},
      {"move", "MOVERS | all", "take a step, as in '0', '1,2:Copy' or '3:Propose(mate=0)'", movers,
       &Session::move},
      {"random", "[N]", "take random steps", count, &Session::random},
      {"until", "COND", "take random steps until it holds", expression, &Session::until},
      {"worst", "[NAME] [N | all]",
       "take the worst next step, for a measure (by default steps) or a property", measure,
       &Session::worst},
      {"next", "[N | all]", "follow the saved trace, or take again what was undone", count,
       &Session::next},
      {"undo", "[N | all]", "go back", count, &Session::undo},
      {"set", "PROCESS.VAR = VALUE",
       "change a variable; 'set x = 3,1,_,0' gives it at each process", cell, &Session::set},
      {"trace", "", "the execution so far", none, &Session::trace},
      {"save", "FILE", "write it as a report, or as .html, .tex, .dot or .itf.json", file,
       &Session::save},
      {"help", "", "this list", none, &Session::help},
      {"quit", "", "leave, as Ctrl-D does", none, &Session::quit}};
  return all;
}

const Session::Verb& Session::find_verb(std::string_view word) {
  std::vector<std::string> fitting = mapped(verbs(), &Verb::name);
  std::erase_if(fitting, [&](const std::string& name) { return !name.starts_with(word); });
  if (fitting.empty()) refuse_name("command", std::string(word), mapped(verbs(), &Verb::name));
  if (fitting.size() > 1)
    throw Misuse(fmt::format("'{}' may be {}", word, joined(fitting, " or ")));
  return *std::ranges::find(verbs(), fitting[0], &Verb::name);
}

Session::Session(const Options& options, Beginning beginning)
    : options_(options),
      job_(std::move(beginning.job)),
      history_(job_.instance, job_.request.daemon,
               beginning.trace.approach.value_or(beginning.trace).states.front()),
      chooser_(job_.instance, job_.request.daemon, Random(options.seed)) {
  history_.follow(beginning.trace);
  if (const ExprPtr& legitimate = job_.protocol->legitimate)
    watched_.push_back({{legitimate}, "legitimate"});
  print(text_heading(job_, {}, style_) + '\n');
  print_position();
  if (history_.steps_ahead() > 0) {
    print(fmt::format("The trace has {}{}. 'next' follows it.\n",
                      counted(history_.steps_ahead(), "step"),
                      history_.has_loop() ? ", and ends in a loop" : ""));
  }
}

void Session::run(std::string_view line, Context& context) {
  const auto [word, operand] = split_off_word(without_comment(line));
  if (word.empty()) return;
  const Verb& verb = find_verb(word == "exit" ? "quit" : std::string_view(word));
  if (operand.empty() ? !verb.usage.empty() && verb.usage[0] != '[' : verb.usage.empty())
    throw Misuse(fmt::format("write: {} {}", verb.name, verb.usage), verb.help);
  const Context::Scope scope(context);
  context_ = &context;
  (this->*verb.run)(operand);
}

void Session::print_position(bool whole) const {
  print(text_position(job_, history_, watched_, whole, style_));
}

// Takes steps while `take_step` does. Whatever ends that, it shows where they have led.
void Session::play(std::size_t count, const std::function<bool()>& take_step) {
  std::size_t taken = 0;
  try {
    for (; taken < count; ++taken) {
      context_->poll();
      if (!take_step()) break;
      if (taken < most_steps_printed) print(text_last_step(job_.instance, history_, style_));
      if (taken == most_steps_printed) print("    ...\n");
    }
  } catch (...) {
    if (taken > 0) print_position();
    throw;
  }
  print_position();
}

void Session::take(const Transition& transition) {
  history_.take(transition);
  worst_ahead_.clear();
}

void Session::begin_random_steps() {
  chooser_.restart();
  const std::span<const Position> past = history_.positions();
  for (std::size_t i = 1; i < past.size(); ++i)
    chooser_.record(past[i - 1].enabled, past[i].arrival.step);
}

bool Session::take_random_step() {
  if (here().enabled.empty()) return false;
  take(transition_of(job_.instance, here().state(),
                     chooser_.random(here().state(), here().enabled)));
  return true;
}

// `all` goes once round a loop.
void Session::play_ahead(const std::string& count) {
  play(read_count(count, std::max<std::size_t>(history_.steps_ahead(), 1)),
       [&] { return history_.advance(); });
}

TypedExpression Session::read_condition(const std::string& text) const {
  TypedExpression condition = read_expression(job_, text);
  if (condition.of_step) throw Misuse("this needs a condition on one configuration");
  if (!condition.for_each_process &&
      value_of(condition, job_, history_).kind() != Value::Kind::boolean) {
    throw Misuse(fmt::format("'{}' is not a condition", text), "'print' shows its value");
  }
  return condition;
}

void Session::show(const std::string& /*operand*/) { print_position(true); }

void Session::why(const std::string& operand) {
  const Instance& instance = job_.instance;
  const Daemon& daemon = job_.request.daemon;
  if (names_a_process(instance.network(), operand)) {
    const std::vector<Cue> cues = read_movers(instance, operand).front();
    return print(
        reasons_for_actions(instance, daemon, here(), cues[0].process, cues[0].action, style_));
  }
  const TypedExpression condition = read_condition(operand);
  if (!condition.for_each_process)
    return print(reasons_for(instance, daemon, here().state(), *condition.expr, {}));
  for (Process p = 0; p < instance.network().size(); ++p) {
    print(fmt::format("  for p = {}:\n", instance.network().name(p)) +
          reasons_for(instance, daemon, here().state(), *condition.expr, {instance.process(p)}));
  }
}

void Session::print_value(const std::string& operand) {
  print(text_value(job_, history_, read_expression(job_, operand)));
}

void Session::watch(const std::string& operand) {
  if (std::ranges::count(watched_, operand, &TypedExpression::text) == 0)
    watched_.push_back(read_expression(job_, operand));
  print_position();
}

void Session::unwatch(const std::string& operand) {
  if (operand.empty()) return watched_.clear();
  const std::vector<std::string> texts = mapped(watched_, &TypedExpression::text);
  watched_.erase(watched_.begin() + find_name(texts, "watched expression", operand));
}

void Session::move(const std::string& operand) {
  std::vector<std::vector<Cue>> script(1);
  const Network& network = job_.instance.network();
  if (operand != "all" || names_a_process(network, operand)) {
    script = read_movers(job_.instance, operand);
  } else {
    for (const Move& move : here().enabled) {
      const bool is_new = script[0].empty() || script[0].back().process != move.process;
      const Action& action = job_.instance.protocol().actions[move.action];
      if (is_new && action.role == Role::program && !action.idle)
        script[0].push_back({move.process});
    }
    if (script[0].empty()) throw Error("no program is enabled");
  }
  std::vector<Process> drawn;
  const auto refusal = [&](const std::string& cause, const Cue& cue) {
    return Error(cause, {}, fmt::format("'why {}' says what it can do", network.name(cue.process)));
  };
  auto cues = script.begin();
  play(script.size(), [&] {
    take(transition_of(job_.instance, here().state(),
                       chooser_.cued(here().state(), here().enabled, *cues++, refusal, &drawn)));
    return true;
  });
  if (drawn.empty()) return;
  print(
      fmt::format("Process {0} had a choice, which was drawn at random. "
                  "'move {0}:ACTION(VAR=VALUE)' makes it.\n",
                  network.name(drawn[0])));
}

void Session::random(const std::string& operand) {
  begin_random_steps();
  play(read_count(operand, most_steps_at_once), [&] { return take_random_step(); });
}

void Session::until(const std::string& operand) {
  begin_random_steps();
  const TypedExpression goal = read_condition(operand);
  if (goal.for_each_process)
    throw Misuse("this has a value at each process",
                 "write 'forall p in V:' or 'exists p in V:' before it");
  const auto holds = [&] { return value_of(goal, job_, history_) == Value::boolean(true); };
  play(most_steps_at_once, [&] { return !holds() && take_random_step(); });
  if (!holds()) print(style_(Ink::doubt, "The condition was not reached.") + '\n');
}

// The search is done once. Its execution is then followed for as long as the user stays on it.
void Session::worst(const std::string& operand) {
  auto [name, count] = split_off_word(operand);
  if (count.empty() && is_count(name)) std::swap(name, count);
  if (name.empty()) name = worst_ahead_.empty() ? "steps" : worst_ahead_;
  read_count(count, 0);
  if (name != worst_ahead_ || (history_.steps_ahead() == 0 && !history_.has_loop())) {
    const WorstCase found = worst_case_from(job_, here().state(), name, *context_);
    print(paragraph(words::trim(found.summary), ""));
    if (here().counters != BoundCounters())
      print("The search has begun with the counters of the daemon's bound at zero.\n");
    if (!found.trace || (found.trace->steps.empty() && !found.trace->approach))
      return print("There is no step to take.\n");
    history_.follow(*found.trace);
    worst_ahead_ = name;
  }
  play_ahead(count);
}

void Session::next(const std::string& operand) {
  if (history_.steps_ahead() == 0 && !history_.has_loop())
    throw Error("no step lies ahead", {}, "'move', 'random' and 'worst' take a new one");
  play_ahead(operand);
}

void Session::undo(const std::string& operand) {
  std::size_t count = read_count(operand, std::numeric_limits<std::size_t>::max());
  if (!history_.undo()) throw Error("there is nothing to undo");
  while (--count > 0 && history_.undo()) continue;
  worst_ahead_.clear();
  print_position();
}

void Session::set(const std::string& operand) {
  const std::size_t sign = operand.find('=');
  if (sign == std::string::npos || sign == 0)
    throw Misuse("write 'set PROCESS.VAR = VALUE' or 'set VAR = VALUES'");
  const std::string target = operand.substr(0, operand[sign - 1] == ':' ? sign - 1 : sign);
  const std::size_t dot = target.rfind('.', target.find('[', target.starts_with("V[") ? 2 : 0));
  const std::string assignment = target.substr(dot + 1) + operand.substr(sign);
  const Instance& instance = job_.instance;
  const std::map<int, Value> values =
      dot == std::string::npos && target.find('[') == std::string::npos
          ? read_start(instance, assignment)
          : read_values(instance,
                        dot == std::string::npos
                            ? no_process
                            : read_owner(instance.network(), target.substr(0, dot)),
                        assignment);
  Configuration changed = here().state();
  for (const auto& [cell, value] : values) changed[cell] = value;
  take({{}, std::move(changed)});
  print_position();
}

void Session::trace(const std::string& /*operand*/) {
  print(
      text_trace(job_.instance, history_.execution(), {.layout = {style_, true}, .rounds = true}));
}

void Session::save(const std::string& operand) {
  const std::string path = path_as_typed(operand);
  save_execution(job_, history_.execution(), path, options_);
  print(fmt::format("Saved {} in {}.\n", counted(here().steps, "step"), path));
}

void Session::help(const std::string& /*operand*/) {
  std::vector<Row> rows;
  for (const Verb& verb : verbs())
    rows.push_back({style_(Ink::strong, verb.name) + " " + verb.usage, verb.help});
  print(table(rows, "  "));
}

void Session::quit(const std::string& /*operand*/) { is_over_ = true; }

}  // namespace settle
