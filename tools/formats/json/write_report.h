// Reports and errors as JSON, in the format of docs/formats.md. The same check gives the same
// bytes.
#pragma once

#include <array>
#include <vector>

#include "checker/job/job.h"
#include "core/base/error.h"
#include "core/semantics/delta_path.h"
#include "tools/formats/json/json.h"

namespace settle {

struct Unanswered;

Json report_json(const Unanswered& run, const Unfinished& stop);
Json report_json(const Job& job, const Report& report);
// The same, but a stopped run leaves out a network of very many links that no trace needs, if it
// also has very many nodes or the report `is_late`.
Json printed_report_json(const Job& job, const Report& report, bool is_late);

// The fields of a report that say what was checked. They are enough to build the instance again.
Json subject_json(const Protocol& protocol, const Amendments& amendments, const NetworkPlan& plan,
                  const Daemon& daemon);
Json delta_path_json(const Instance& instance, const DeltaPath& path);
Json warnings_json(const std::vector<Warning>& warnings);
Json sources_json(const Protocol& protocol);
Json actions_json(const Protocol& protocol);
inline constexpr std::array stop_causes{"memory", "size", "timeout", "interrupt"};
Json stop_json(const Unfinished& stop);
Json value_json(const Protocol& protocol, const Value& value);

// The cells of a variable in the order of its JSON array. Keys that are processes go by index,
// as the processes themselves do, whatever their ids.
std::vector<int> cells_as_written(const Instance& instance, int variable, Process owner);

Json errors_json(const std::vector<Error>& errors);

}  // namespace settle
