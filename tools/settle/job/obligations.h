// What --certificate writes: a folder for each proved claim, with its obligations in SMT-LIB.
//
// The first line of each file names the file. So settle knows its own files, and deletes no other,
// not even a copy of one.
#pragma once

#include <string>

#include "checker/job/degree_job.h"

namespace settle {

// Makes the folder, and deletes the obligations of earlier runs in it. Throws Error, before it
// deletes any, if another file is where an obligation of the protocol may go.
void clear_obligations(const std::string& folder, const Protocol& protocol);

// Checks each proof of the report again, to get its obligations. Returns a note on what was
// written.
std::string write_obligations(const std::string& folder, const DegreeJob& job,
                              const Context& context);

}  // namespace settle
