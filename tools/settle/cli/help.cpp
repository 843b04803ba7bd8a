#include "tools/settle/cli/help.h"

#include <fmt/core.h>

#include "checker/job/job_spec.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

std::string flag_help(const Flag& flag) {
  const std::string indent(26, ' ');
  const std::string form =
      fmt::format("  {} {}", joined(split_outside_brackets(flag.names)), flag.value);
  std::string text = paragraph(flag.help, indent);
  if (form.size() + 2 > indent.size()) return form + '\n' + text;
  return text.replace(0, form.size(), form);
}

}  // namespace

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
