// Running one case of a suite, and comparing its answers with those expected.
#pragma once

#include <string>
#include <vector>

#include "checker/job/task_runner.h"
#include "tools/settle/cli/command.h"
#include "tools/settle/suite/suite.h"

namespace settle {

struct CaseResult {
  std::vector<Answer> answers;
  std::vector<std::string> differences;  // none if the case matches
  std::string detail;                    // the error or the limit that it met, as it is printed
  std::vector<std::string> warnings;     // those that affect its answers
  bool erroneous = false;                // the case itself is wrong, as by a misspelt name
  bool out_of_memory = false;
  bool skipped = false;  // the whole run was stopped before this case was finished
  double seconds = 0;
};

// Gives the case its options, with the measures that it expects, or its misuse. `command` is the
// one that the case names.
void parse_case(Case& test, const Command& command);

// That command, as a shell would take it.
std::string command_line(const Case& test);

// The task that runs the case and passes its result to `deliver`. A sweep runs alone, and so does a
// case that sets --threads or --memory.
std::unique_ptr<Task> case_task(Case test, std::function<void(CaseResult)> deliver);

// Whether the case says that it meets an error or a limit.
bool expects_no_answer(const Case& test);

// Numbers that are not exact agree within a relative 1e-5.
bool agrees(const Answer& expected, const Answer& given);

}  // namespace settle
