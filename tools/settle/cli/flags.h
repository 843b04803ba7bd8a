// The flags that several commands share, and the readers of their values.
#pragma once

#include <cstdint>
#include <string>

#include "tools/settle/cli/command.h"
#include "tools/settle/cli/options.h"

namespace settle {

// Each throws Misuse unless all of `text` is such a value, within the range.
std::int64_t read_integer(const std::string& text, std::int64_t least, std::int64_t greatest);
double read_number(const std::string& text, double least, double greatest);
double read_seconds(const std::string& text);
std::uint64_t read_bytes(const std::string& text);  // such as 8G, 512MiB or 1.5g
OverStarts read_starts(const std::string& text);

Flag text_flag(std::string names, std::string value, std::string help,
               std::string Options::* field);
// Before the run, check_outputs refuses a path that cannot be written or that is in other use.
Flag output_flag(std::string name, std::string help, std::string Options::* field);
// `choices` are separated by bars, and `set` gets the position of the one that was given.
Flag choice_flag(std::string name, const std::string& choices, std::string help,
                 void (*set)(Options&, int));
Flag switch_flag(std::string names, std::string help, bool Options::* field);
Flag operand_flag(std::string name, std::string help, Flag::Use use = Flag::Use::required);

Flag full_flag();
Flag memory_flag();
Flag timeout_flag();

FlagGroup protocol_flags();  // PROTOCOL, -p, --initial
FlagGroup network_flags();   // --graph, --ids, --root
FlagGroup daemon_flags();    // --daemon, --fairness, --bound
FlagGroup question_flags();  // --property, --eval, --measure
FlagGroup chance_flags();
FlagGroup census_flags();    // --list, --worst, --histogram
FlagGroup engine_flags();    // the reductions, --store, --precision
FlagGroup resource_flags();  // --threads, --memory, --timeout, --seed
FlagGroup report_flags();    // --json, --full

}  // namespace settle
