#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "checker/job/task_runner.h"
#include "tools/formats/export/drawing.h"
#include "tools/formats/json/write_report.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/job/outputs.h"
#include "tools/settle/job/watchdog.h"
#include "tools/settle/sweep/cluster.h"
#include "tools/settle/system/files.h"
#include "tools/settle/system/limits.h"

namespace settle {
namespace {

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

const Command& find_command(const std::string& name) {
  return commands()[find_named(commands(), "command", name)];
}

bool has_flag(const Command& command, const std::string& name) {
  return std::ranges::any_of(command.groups, [&](const FlagGroup& group) {
    return std::ranges::count(group.flags, name, &Flag::long_name) > 0;
  });
}

void print_error_as_json(const Error& error, const Unfinished* stop) {
  Json json = errors_json({error});
  json["complete"] = false;
  if (stop != nullptr) json["stopped"] = stop_json(*stop);
  try {
    print(json_line(json));
  } catch (const Error&) {
    return;  // standard error has the message
  }
}

// An error in the command line is printed as JSON too, so the words are searched before they are
// parsed.
Options read_options(const Command& command, const std::vector<std::string>& words) {
  const bool prints = !has_flag(command, "--graphs") || !is_secondary_rank();
  if (prints && has_flag(command, "--json") && std::ranges::count(words, "--json") > 0)
    also_report_errors_to(print_error_as_json);
  Options options;
  parse_arguments(command, words, options);
  if (!options.json || prints_into_its_journal(options)) also_report_errors_to(nullptr);
  return options;
}

int run_command(const Command& command, const Options& options) {
  Context context({.threads = options.threads.value_or(usable_cores()),
                   .memory = options.memory.value_or(default_memory_limit()),
                   .seconds = options.timeout});
  // The other commands have nothing to keep, so a signal simply ends them.
  std::optional<StopHandler> stops;
  if (has_flag(command, "--timeout")) stops.emplace(context);
  const MemoryLimit limit(context.memory_limit());
  return StopHandler::final_status(reporting_errors([&] {
    if (options.graphs.empty() || !is_secondary_rank()) {
      const auto check = [&] { check_outputs(command, options); };
      // With outputs, it reads the protocol's files to learn which they are.
      has_outputs(command, options) ? run_with_watchdog(context, check) : check();
    }
    return command.run(options, context);
  }));
}

int dispatch(const std::vector<std::string>& words) {
  if (words.empty()) {
    print_note(program_help(commands()));
    return exit_error;
  }
  const std::vector<std::string> rest(words.begin() + 1, words.end());
  if (words[0] == "--version") {
    print(fmt::format("settle {}\n", program_version()));
  } else if (words[0] == "help" || asks_for_help(words[0])) {
    print(rest.empty() ? program_help(commands()) : command_help(find_command(rest[0])));
  } else if (const Command& command = find_command(words[0]);
             std::ranges::any_of(rest, asks_for_help)) {
    print(command_help(command));
  } else {
    return run_command(command, read_options(command, rest));
  }
  return exit_holds;
}

}  // namespace

const std::vector<Command>& commands() {
  // clang-format off
  static const std::vector<Command> all{
      check_command(),
      sweep_command(),
      prove_command(),
      hunt_command(),
      simulate_command(),
      sample_command(),
      synthesize_command(),
      explore_command(),
      lint_command(),
      lsp_command(),
      test_command(),
      replay_command(),
      list_command(),
      show_command(),
      completion_command(),
      manpage_command(),
  };
  // clang-format on
  return all;
}

int run_program(const std::vector<std::string>& words) {
  prepare_for_output();
  set_thread_stack_size();
  catch_fatal_refusals();
  hurry_drawings_when([] { return StopHandler::has_stopped(grace::one_check); });
  const int status = reporting_errors([&] { return dispatch(words); });
  if (some_task_was_abandoned()) _exit(status);
  return status;
}

}  // namespace settle
