// The program and its commands. Each command has its own file in this folder.
#pragma once

#include <string>
#include <vector>

#include "tools/settle/cli/command.h"

namespace settle {

Command check_command();
Command sweep_command();
Command prove_command();
Command hunt_command();
Command simulate_command();
Command sample_command();
Command synthesize_command();
Command explore_command();
Command lint_command();
Command lsp_command();
Command test_command();
Command replay_command();
Command list_command();
Command show_command();
Command completion_command();
Command manpage_command();

const std::vector<Command>& commands();  // in the order of the help

// Runs the command that `words` name, prints any error, and gives the exit status.
int run_program(const std::vector<std::string>& words);

}  // namespace settle
