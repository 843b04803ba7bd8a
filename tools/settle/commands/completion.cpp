#include <fmt/core.h>

#include "tools/formats/text/words.h"
#include "tools/settle/cli/flags.h"
#include "tools/settle/commands/commands.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

// Where the script has no completion to offer, the shell completes file names.
constexpr std::string_view bash_script = R"script(_settle() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD-1]}} offers='' flags=''
  local files=''
  case ${{COMP_WORDS[1]}} in
{flags}  esac
  if ((COMP_CWORD == 1)); then
    offers='{commands} --help --version'
  elif [[ $word == -* ]]; then
    offers="$flags --help"
  else
    case "${{COMP_WORDS[1]}} $before" in
{values}      {protocol_places}'lint lint' | 'show show')
        offers=$("${{COMP_WORDS[0]}}" list 2>/dev/null | sed -n 's/^  \([^ ]*\).*/\1/p')
        files=$(compgen -f -X '!*.stab' -- "$word") ;;
      'help help') offers='{commands}' ;;
      'completion completion') offers=bash ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
  local IFS=$'\n'
  COMPREPLY+=($files)
}}
complete -o default -F _settle settle
)script";

// The literal choices of a flag's value, which are in lower case: "none" for "K|none".
std::string literal_values(const Flag& flag) {
  std::vector<std::string> words = split_outside_brackets(flag.value, "|");
  std::erase_if(words, [](const std::string& word) { return word.empty() || word[0] < 'a'; });
  return joined(words, " ");
}

int run_completion(const Options& options, Context& /*context*/) {
  if (options.operands.front() != "bash") refuse_name("shell", options.operands.front(), {"bash"});
  std::vector<std::string> names;
  std::string flags;
  std::string values;
  std::string protocol_places;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    std::vector<std::string> own;
    for (const FlagGroup& group : command.groups) {
      for (const Flag& flag : group.flags) {
        if (flag.names == "PROTOCOL") protocol_places += fmt::format("'{0} {0}' | ", command.name);
        if (flag.is_operand()) continue;
        own.push_back(split_outside_brackets(flag.names).back());
        if (const std::string offers = literal_values(flag); !offers.empty())
          values +=
              fmt::format("      '{} {}') offers='{}' ;;\n", command.name, own.back(), offers);
      }
    }
    flags += fmt::format("    {}) flags='{}' ;;\n", command.name, joined(own, " "));
  }
  print(fmt::format(bash_script, fmt::arg("flags", flags), fmt::arg("values", values),
                    fmt::arg("protocol_places", protocol_places),
                    fmt::arg("commands", joined(names, " "))));
  return exit_holds;
}

}  // namespace

Command completion_command() {
  return {
      "completion",
      "SHELL",
      "print the script that completes these commands in a shell",
      {{"Input", {operand_flag("SHELL", "bash; zsh reads the same script after bashcompinit")}}},
      {"source <(settle completion bash)"},
      run_completion};
}

}  // namespace settle
