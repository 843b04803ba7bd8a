#include <algorithm>
#include <filesystem>
#include <iostream>

#include "checker/job/job_spec.h"
#include "core/base/words.h"
#include "core/language/linker/built_ins.h"
#include "tools/formats/text/diagnostic.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/explore/session.h"
#include "tools/settle/explore/worst_case.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/line_editor.h"
#include "tools/settle/system/terminal.h"

namespace settle {
namespace {

using Words = std::vector<std::string>;

template <class Items>
void add_names_of(const Items& items, Words& names) {
  for (const auto& item : items) names.emplace_back(item.name);
}

Words variable_names(const Protocol& protocol, bool global) {
  Words names;
  for (const Variable& variable : protocol.variables) {
    if (variable.global == global) names.push_back(variable.name);
  }
  return names;
}

Words value_names(const Protocol& protocol) {
  Words names = variable_names(protocol, true);
  add_names_of(protocol.definitions, names);
  add_names_of(protocol.parameters, names);
  add_names_of(built_ins(), names);
  for (const Enum& each : protocol.enums)
    names.insert(names.end(), each.constants.begin(), each.constants.end());
  names.insert(names.end(), {"forall", "exists", "count", "sum", "implies"});
  return names;
}

// `before` ends where the word to complete begins. After "2:" come the actions enabled at 2.
Words mover_names(const Session& session, std::string_view before) {
  const Instance& instance = session.job().instance;
  Words names;
  for (const Move& move : session.here().enabled) {
    const std::string& process = instance.network().name(move.process);
    const std::string_view mover = before.substr(before.find_last_of(" ,;") + 1);
    if (mover.empty()) names.push_back(process);
    if (mover == process + ":") names.push_back(instance.protocol().actions[move.action].name);
    if (mover.ends_with('(')) return variable_names(*instance.declared(), false);
  }
  return names;
}

Words file_names(std::string_view typed) {
  const std::string folder(typed.substr(0, typed.rfind('/') + 1));
  Words names;
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder.empty() ? "." : folder, ignored))
    names.push_back(folder + entry.path().filename().string() +
                    (entry.is_directory(ignored) ? "/" : ""));
  return names;
}

Words operand_names(const Session& session, const Session::Verb& verb, std::string_view before,
                    std::string_view typed) {
  using enum Session::Verb::Operand;
  const Protocol& protocol = *session.job().protocol;
  const Words& processes = session.job().instance.network().plan().names;
  Words names;
  switch (verb.operand) {
    case movers:
      return mover_names(session, before);
    case measure:
      return worst_case_names(protocol);
    case file:
      return file_names(typed);
    case watched:
      return mapped(session.watched(), &TypedExpression::text);
    case cell:
      if (before.find('=') != std::string_view::npos) return value_names(protocol);
      add_names_of(protocol.variables, names);
      for (const std::string& process : before.ends_with('.') ? Words() : processes)
        names.push_back(process + ".");
      return names;
    case expression:
      if (before.ends_with('.')) return variable_names(protocol, false);
      if (verb.name == "why" && before.ends_with(':'))
        return mapped(protocol.actions, &Action::name);
      return value_names(protocol);
    default:
      return names;
  }
}

// What the Tab key offers.
Completions completions_for(const Session& session, std::string_view before_cursor) {
  using enum Session::Verb::Operand;
  std::string_view line = before_cursor;
  line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
  const std::size_t blank = line.find(' ');
  std::string_view typed = line;
  Words names;
  if (blank == std::string_view::npos) {
    for (const Session::Verb& verb : Session::verbs()) names.push_back(verb.name + " ");
  } else {
    try {
      const Session::Verb& verb = Session::find_verb(line.substr(0, blank));
      const bool is_one_piece = verb.operand == file || verb.operand == watched;
      const char* separators = verb.operand == expression ? " .,:;([{=<>+-*/" : " .,:;(=";
      typed = line.substr((is_one_piece ? blank : line.find_last_of(separators)) + 1);
      names = operand_names(session, verb, line.substr(0, line.size() - typed.size()), typed);
    } catch (const Misuse&) {
      return {};
    }
  }
  std::erase_if(names, [&](const std::string& name) { return !name.starts_with(typed); });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return {typed.size(), std::move(names)};
}

constexpr const char* prompt = "> ";

std::string history_file() {
  try {
    return path_in(cache_folder(), "explore.history");
  } catch (const Error&) {
    return "";
  }
}

// Each line has the limits to itself, so Ctrl-C and --timeout stop the line and not the session.
void run_typed_lines(Session& session, const Resources& of_a_line, const Context& of_the_session) {
  print("'help' lists the commands, and Tab completes.\n");
  const auto complete = [&](std::string_view typed) { return completions_for(session, typed); };
  edit_lines(prompt, history_file(), complete, [&](const std::string& line) {
    Context context(of_a_line);
    const StopHandler stops(context);
    reporting_errors([&] {
      session.run(line, context);
      return exit_holds;
    });
    return !session.is_over() && !of_the_session.stop_reason();
  });
}

// Only SIGTERM stops the session.
int explore_on_terminal(Session& session, const Options& options, const Context& whole) {
  const Context of_the_session({.threads = 1});
  const StopHandler stops(of_the_session);
  const Resources of_a_line{whole.threads(), whole.memory_limit(), options.timeout};
  run_with_watchdog(of_the_session, [&] { run_typed_lines(session, of_a_line, of_the_session); });
  return exit_holds;
}

// Each line is echoed, so that the output reads as a session does. A line that fails sets the exit
// status, and the others still run.
int explore_from_pipe(Session& session, Context& context) {
  constexpr std::size_t longest_line = std::size_t{1} << 20;
  ExitStatus status = exit_holds;
  std::string buffer(longest_line, '\0');
  while (!session.is_over() && std::cin.getline(buffer.data(), std::ssize(buffer))) {
    std::string_view text = buffer.c_str();
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    for (const std::string_view line : words::split(text, "\r")) {
      if (session.is_over()) break;
      if (!line.empty()) print(prompt + std::string(line) + '\n');
      status = worse(status, static_cast<ExitStatus>(reporting_errors([&] {
                       session.run(line, context);
                       return exit_holds;
                     })));
      if (const std::optional<Unfinished> stop = context.stop_reason())
        return worse(status, exit_status(*stop));
    }
  }
  context.poll_time();
  if (!session.is_over() && !std::cin.eof())
    throw Error("a line is longer than the limit of 1 MiB");
  return status;
}

int run_explore(const Options& options, Context& context) {
  const bool interactive = can_edit_lines();
  std::optional<Session> session;
  int status = exit_holds;
  run_with_watchdog(context, [&] {
    const Context::Scope scope(context);
    session.emplace(options, read_beginning(options, context));
    print_note(draw(session->job().warnings, note_style()));
    if (!interactive) status = explore_from_pipe(*session, context);
  });
  return interactive ? explore_on_terminal(session.value(), options, context) : status;
}

// A saved report can take their place.
FlagGroup made_optional(FlagGroup group) {
  for (Flag& flag : group.flags) flag.use = Flag::Use::optional;
  return group;
}

}  // namespace

Command explore_command() {
  FlagGroup resources = resource_flags();
  std::ranges::find(resources.flags, "--timeout", &Flag::names)->help =
      "for each command on a terminal, and for all of them from a pipe";
  return {
      "explore",
      "PROTOCOL --graph GRAPH [options]",
      "step through a protocol by hand, and ask why a guard is false",
      {made_optional(protocol_flags()),
       made_optional(network_flags()),
       daemon_flags(),
       {"Start (by default a random initial configuration)",
        {text_flag("--start", "VALUES", "fix some of its values, as in 'x=3,1,_,0; y=true'",
                   &Options::start),
         text_flag("--trace", "REPORT",
                   "follow a trace that --json saved; PROTOCOL and --graph may then be left out",
                   &Options::trace),
         {"--property", "NAME", "take the trace of this property or measure",
          [](Options& o, const std::string& name) { o.properties = {name}; }}}},
       resources},
      {"settle explore dijkstra --graph ring:4 --start x=0,2,1,0",
       "echo 'worst all' | settle explore dijkstra --graph ring:3"},
      run_explore};
}

}  // namespace settle
