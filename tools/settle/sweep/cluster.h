// A sweep over the ranks of an MPI job. Rank 0 alone reads and writes files. It works like the
// others, and sends them an instance whenever one of their threads is free.
#pragma once

#include <memory>

#include "checker/study/work_queue.h"
#include "tools/settle/cli/options.h"
#include "tools/settle/sweep/mpi_link.h"

namespace settle {

// Whether this process is a rank other than 0. It can be asked before MPI is started.
bool is_secondary_rank();

// Null unless this process is one of several ranks.
std::unique_ptr<MpiLink> join_cluster();
// The ranks of one machine share its threads and memory, where the options do not say how much each
// gets.
Resources share_of_rank(const MpiLink& link, const Options& options, const Context& context);

// For rank 0. It returns when every rank is done.
void work_and_serve(MpiLink& link, WorkQueue& queue, const Options& options,
                    const Recorder& records, const Context& context);
// For the others.
void work_for_rank_0(MpiLink& link, const Options& options, const Context& context);

}  // namespace settle
