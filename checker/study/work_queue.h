// Where threads get the instances of a study, and return the results.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "checker/study/instance_enumerator.h"
#include "checker/study/instance_result.h"

namespace settle {

struct WorkItem {
  std::size_t position = 0;  // in the study
  std::shared_ptr<const StudyInstance> instance;
};

// Any thread may call it.
class WorkQueue {
 public:
  virtual ~WorkQueue() = default;

  virtual std::optional<WorkItem> take() = 0;  // nullopt when no instance is left
  virtual void complete(std::size_t position, InstanceResult result) = 0;
};

// How the caller writes things down. The thread that answered an instance calls these, and may do
// so after the study has ended.
struct Recorder {
  std::string (*text_of)(const Error&) = [](const Error& e) -> std::string { return e.what(); };
  std::string (*place_of)(const Span&) = [](const Span&) { return std::string(); };
  // If it is set, it gives InstanceResult::record. The job and its report, with the traces, are
  // null if there are none.
  std::string (*record)(const StudySpec&, const StudyInstance&, const InstanceResult&, const Job*,
                        const Report*) = nullptr;
  // An instance that is answered sooner gets no record.
  std::chrono::milliseconds least_work{0};
};

// Answers the instances of the queue, side by side, until none is left.
void work_through(WorkQueue& queue, const StudySpec& spec, const Recorder& recorder,
                  const Context& context);

}  // namespace settle
