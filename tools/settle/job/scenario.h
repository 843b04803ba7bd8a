// The arguments of --start and --script. Values are written as traces print them.
#pragma once

#include <string>

#include "checker/daemon/scenario.h"

namespace settle {

// Such as "x=3,1,_,0; holder=2": for each variable its cells in order, or one value for all.
std::map<int, Value> read_start(const Instance& instance, const std::string& text);

// Such as "x=3, link[2]=true", of the cells of one process and the globals.
std::map<int, Value> read_values(const Instance& instance, Process owner, std::string_view text);

// Such as "0; 1,2:Copy; 3:Propose(mate=0)": steps between semicolons or line breaks, and their
// movers between commas.
std::vector<std::vector<Cue>> read_script(const Instance& instance, const std::string& text);

}  // namespace settle
