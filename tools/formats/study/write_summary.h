// The summary of a sweep as text, and its table by size as CSV and LaTeX.
#pragma once

#include <functional>
#include <string>

#include "checker/study/summary.h"
#include "tools/formats/text/printable.h"
#include "tools/formats/text/words.h"

namespace settle {

// What was checked, as names and values: parameters, --initial, --eval, ids, the daemon and so on.
std::vector<Row> summary_facts(const Summary& summary, const StudySpec& spec);
std::vector<std::string> summary_warnings(const Summary& summary);
std::string place_of(const NotableInstance& notable);  // such as "ring:4 with K = 2"
std::string hunt_outcome(const Summary& summary);

// Gives the command that shows one instance.
using CommandFor = std::function<std::string(const NotableInstance&)>;

std::string summary_text(const Summary& summary, const StudySpec& spec, const CommandFor& command,
                         double seconds, Style style);
std::string summary_csv(const Summary& summary, const StudySpec& spec);
std::string summary_latex(const Summary& summary, const StudySpec& spec);

}  // namespace settle
