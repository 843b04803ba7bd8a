// Instances and their results as JSON, for the journal, for other ranks and for --json.
#pragma once

#include <string>

#include "checker/study/work_queue.h"

namespace settle {

// All that decides the result of the instance. So it is both what a rank is sent, and what the
// result is filed under in the journal.
std::string instance_description(const StudyInstance& instance, const StudySpec& spec);
// Throws Error if it was written by another build, or for other options.
StudyInstance read_instance(const std::string& description, const StudySpec& spec);

// A record is one line without its line break: the report or the sample of the instance, with
// "exit" and "graph6" and without "sources". In place of the answers it may have "skipped" or
// "error".
Recorder recorder(bool with_records);
InstanceResult read_result(std::string record, const std::string& name);  // `name` is for errors

// What --json prints of a result that is not skipped.
std::string result_line(const StudySpec& spec, const StudyInstance& instance,
                        const InstanceResult& result);

}  // namespace settle
