#include "tools/settle/sweep/cluster.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include "core/base/error.h"
#include "tools/settle/sweep/records.h"
#include "tools/settle/system/files.h"

namespace settle {
namespace {

using Subject = MpiLink::Subject;

// MPI's own wait would spin on a core that has checks to run.
void wait_briefly() { std::this_thread::sleep_for(std::chrono::microseconds(250)); }

bool launched_with_others() {
  const char* size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size == nullptr && std::getenv("PMIX_RANK") != nullptr)
    size = std::getenv("SLURM_STEP_NUM_TASKS");
  return size != nullptr && std::string_view(size) != "1";
}

// A message has the position of an instance, a blank, and its description or its record.
std::pair<std::size_t, std::string> unpack(const std::string& text) {
  return {std::stoull(text), text.substr(text.find(' ') + 1)};
}

class RemoteQueue : public WorkQueue {
 public:
  RemoteQueue(MpiLink& link, const StudySpec& spec) : link_(link), spec_(spec) {}

  std::optional<WorkItem> take() override {
    const std::string reply = request();
    if (reply.empty()) return std::nullopt;  // no instance is left
    const auto [position, description] = unpack(reply);
    return WorkItem{position,
                    std::make_shared<const StudyInstance>(read_instance(description, spec_))};
  }

  void complete(std::size_t position, InstanceResult result) override {
    const std::scoped_lock lock(mutex_);
    link_.send({0, Subject::result, fmt::format("{} {}", position, result.record)});
  }

 private:
  std::string request() {
    const std::scoped_lock lock(mutex_);
    link_.send({0, Subject::request});
    for (;; wait_briefly()) {
      if (auto reply = link_.try_receive()) return std::move(reply->text);
    }
  }

  MpiLink& link_;
  const StudySpec& spec_;
  std::mutex mutex_;
};

void serve(MpiLink& link, WorkQueue& queue, const StudySpec& spec,
           const std::atomic<bool>& abandoned) {
  for (int working = link.size - 1; working > 0 && !abandoned;) {
    const std::optional<MpiLink::Message> message = link.try_receive();
    if (!message) {
      wait_briefly();
    } else if (message->subject == Subject::request) {
      const std::optional<WorkItem> item = queue.take();
      link.send(
          {message->rank, Subject::instance,
           item ? fmt::format("{} {}", item->position, instance_description(*item->instance, spec))
                : ""});
    } else if (message->subject == Subject::result) {
      auto [position, record] = unpack(message->text);
      queue.complete(position, read_result(std::move(record), "a message between ranks"));
    } else {
      --working;
    }
  }
}

}  // namespace

bool is_secondary_rank() {
  const char* rank = std::getenv("OMPI_COMM_WORLD_RANK");
  if (rank == nullptr) rank = std::getenv("PMIX_RANK");
  return launched_with_others() && rank != nullptr && std::string_view(rank) != "0";
}

std::unique_ptr<MpiLink> join_cluster() {
  if (!launched_with_others()) return nullptr;
  const std::string folder = folder_of(real_path("/proc/self/exe"));
  std::string path = path_in(folder, "settle_mpi.so");
  if (!is_file(path)) path = path_in(folder, SETTLE_MPI_FOLDER "/settle_mpi.so");
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* entry = library != nullptr ? dlsym(library, "settle_open_mpi_link") : nullptr;
  if (entry == nullptr) {
    throw Error(std::string("this settle cannot run on several ranks: ") + dlerror(), {},
                "install Open MPI (libopenmpi-dev on Debian), and build settle again");
  }
  std::unique_ptr<MpiLink> link(reinterpret_cast<decltype(&settle_open_mpi_link)>(entry)());
  if (!link) throw Error("this MPI library was built without support for threads");
  return link;
}

Resources share_of_rank(const MpiLink& link, const Options& options, const Context& context) {
  const int sharing = link.ranks_on_this_machine;
  const int cores = static_cast<int>(std::thread::hardware_concurrency());
  Resources share;
  if (!options.threads) share.threads = std::clamp(cores / sharing, 1, context.threads());
  if (!options.memory) share.memory = context.memory_limit() / sharing;
  return share;
}

void work_and_serve(MpiLink& link, WorkQueue& queue, const Options& options,
                    const Recorder& records, const Context& context) {
  std::atomic<bool> abandoned = false;
  std::future<void> server = std::async(std::launch::async, [&] {
    const MemoryLimit limit(context.memory_limit());
    serve(link, queue, options, abandoned);
  });
  try {
    work_through(queue, options, records, context);
  } catch (...) {
    abandoned = true;
    throw;
  }
  server.get();
}

void work_for_rank_0(MpiLink& link, const Options& options, const Context& context) {
  RemoteQueue queue(link, options);
  work_through(queue, options, recorder(true), context);
  link.send({0, Subject::done});
}

}  // namespace settle
