// A command is data. The parser, the help, the manual page and the completions all read it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/settle/cli/exit_status.h"

namespace settle {

struct Options;

struct Flag {
  enum class Use { optional, required, one_or_more };

  std::string names;  // "--graph" or "-p,--param"; in capitals for an operand
  std::string value;  // "FILE" or "on|off"; empty for a switch and for an operand
  std::string help;
  std::function<void(Options&, const std::string&)> set;  // for each use, in order; throws Misuse
  Use use = Use::optional;
  std::string Options::* output = nullptr;  // the field with the path, if the flag names an output

  std::string long_name() const { return names.substr(names.rfind(',') + 1); }
  bool is_operand() const { return !names.starts_with('-'); }
};

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

struct Command {
  std::string name;
  std::string usage;  // what follows the name
  std::string summary;
  std::vector<FlagGroup> groups;
  std::vector<std::string> examples;
  // Gives the exit status. The context has the threads and limits that the options ask for.
  int (*run)(const Options&, Context&) = nullptr;
  Portfolio portfolio = Portfolio::check;

  std::string synopsis() const { return "settle " + name + (usage.empty() ? "" : " " + usage); }
};

// `words` are those after the command's name. Throws Misuse.
void parse_arguments(const Command& command, const std::vector<std::string>& words,
                     Options& options);

inline constexpr const char* program_summary = "a model checker for self-stabilizing protocols";
inline constexpr const char* exit_status_help =
    "0 everything holds; 1 a property fails; 2 bad input or an error in the model; 3 no answer, "
    "since a limit was reached, or a proof, a hunt or a run left the question open; 130 "
    "interrupted.";

const char* program_version();

// What --help prints.
std::string program_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);

}  // namespace settle
