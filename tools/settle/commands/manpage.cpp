#include <fmt/core.h>

#include "checker/job/job_spec.h"
#include "tools/formats/text/words.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

// One line of text that roff takes as it is.
std::string roff(std::string_view text) {
  std::string line = "\\&";
  for (const char c : text) {
    line += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c);
  }
  return line + '\n';
}

std::string command_section(const Command& command) {
  std::string text = ".SS " + roff(command.synopsis());
  text += roff(command.summary);
  for (const FlagGroup& group : command.groups) {
    text += ".PP\n.I " + roff(group.title);
    for (const Flag& flag : group.flags) {
      text += ".TP\n.B " + roff(joined(split_outside_brackets(flag.names)) + " " + flag.value) +
              roff(flag.help);
    }
  }
  text += ".PP\n.I Examples\n.IP\n.nf\n";
  for (const std::string& example : command.examples) text += roff(example);
  return text + ".fi\n";
}

int run_manpage(const Options& /*options*/, Context& /*context*/) {
  std::string text = fmt::format(
      ".TH SETTLE 1 \"\" \"settle {}\"\n.nh\n.ad l\n.SH NAME\nsettle \\- {}\n"
      ".SH SYNOPSIS\n.B settle\n.I COMMAND\n[options]\n.SH DESCRIPTION\n"
      "settle reads a distributed algorithm, written as guarded actions in a .stab file, and "
      "checks\n"
      "its properties from every configuration of a network. It gives a proof, the exact worst\n"
      "case, or a counterexample.\n.SH COMMANDS\n",
      program_version(), program_summary);
  for (const Command& command : commands()) text += command_section(command);
  print(text + ".SH EXIT STATUS\n" + roff(exit_status_help) +
        ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf it is set and not empty, nothing is coloured.\n"
        ".TP\n.B XDG_CACHE_HOME\nIts folder settle has the journal of an unfinished sweep, the "
        "history\n"
        "of explore, and the copies of bundled modules that an editor opens.\n"
        ".SH SEE ALSO\nThe manual, which is installed in share/doc/settle.\n");
  return exit_holds;
}

}  // namespace

Command manpage_command() {
  return {"manpage", "", "print the manual page", {}, {"settle manpage | man -l -"}, run_manpage};
}

}  // namespace settle
