#include "tools/settle/cli/command.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "checker/job/job_spec.h"
#include "core/base/suggest.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/options.h"

namespace settle {
namespace {

void declare(CLI::App& app, const Flag& flag, Options& options) {
  const auto set = [&flag, &options](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) flag.set(options, value);
    } catch (const Misuse& error) {
      throw Misuse(flag.long_name() + ": " + error.what(), error.hint);
    }
    return true;
  };
  CLI::Option* option = app.add_option(flag.names, CLI::callback_t(set));
  option->required(flag.use != Flag::Use::optional);
  if (!flag.is_operand()) {
    option->expected(flag.value.empty() ? 0 : 1)->take_all()->disable_flag_override();
  } else if (flag.use == Flag::Use::one_or_more) {
    option->expected(1, -1)->allow_extra_args();
  }
}

void refuse_extras(const CLI::App& app, const std::string& command, const std::string& advice) {
  std::vector<std::string> known;
  for (const CLI::Option* option : app.get_options()) known.push_back(option->get_name());
  for (const std::string& word : app.remaining()) {
    if (word == "--") continue;
    if (!word.starts_with('-')) throw Misuse("unexpected argument '" + word + "'", advice);
    const std::string name = word.substr(0, word.find('='));
    const std::string guess = did_you_mean(name, known);
    throw Misuse(std::string("'").append(command).append("' has no option ").append(name),
                 guess.empty() ? advice : guess);
  }
}

std::string flag_help(const Flag& flag) {
  const std::string indent(26, ' ');
  const std::string form =
      fmt::format("  {} {}", joined(split_outside_brackets(flag.names)), flag.value);
  std::string text = paragraph(flag.help, indent);
  if (form.size() + 2 > indent.size()) return form + '\n' + text;
  return text.replace(0, form.size(), form);
}

}  // namespace

void parse_arguments(const Command& command, const std::vector<std::string>& words,
                     Options& options) {
  options.portfolio = command.portfolio;
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : group.flags) declare(app, flag, options);
  }
  const std::string advice = "usage: settle " + command.name + " " + command.usage + "\n'settle " +
                             command.name + " --help' says more";
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    refuse_extras(app, command.name, advice);  // a misspelt option is the likelier cause
    throw Misuse(error.what(), advice);
  }
  refuse_extras(app, command.name, advice);
  if (!options.open_parameters.empty() && !options.covers_every_network()) {
    const std::string& name = *options.open_parameters.begin();
    throw Misuse(fmt::format("-p {}={}.. has no upper end, which only a proof for every network "
                             "can cover",
                             name, options.parameters[name]),
                 "run 'settle prove' without a graph, or give a value, or with --graphs a range "
                 "such as 1..4");
  }
}

const char* program_version() { return SETTLE_VERSION; }

std::string program_help(const std::vector<Command>& commands) {
  std::vector<Row> rows;
  std::string examples;
  for (const Command& command : commands) {
    rows.push_back({command.name, command.summary});
    examples += fmt::format("  {}\n", command.examples.front());
  }
  return fmt::format(
      "settle: {}\n\nUsage: settle COMMAND [options]\n\nCommands:\n{}\nExamples:\n{}\n"
      "Exit status:\n{}\n'settle COMMAND --help' lists the options, and 'settle --version' gives "
      "the version.\n",
      program_summary, table(rows, "  "), examples, paragraph(exit_status_help, "  "));
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("settle {0}: {1}\n\nUsage: {2}\n", command.name, command.summary,
                                 command.synopsis());
  for (const FlagGroup& group : command.groups) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Flag& flag : group.flags) text += flag_help(flag);
  }
  return text + fmt::format("\nExamples:\n  {}\n", joined(command.examples, "\n  "));
}

}  // namespace settle
