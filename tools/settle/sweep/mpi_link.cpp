#include "tools/settle/sweep/mpi_link.h"

#include <mpi.h>

namespace settle {
namespace {

// MPI's default handler ends the job at any failure, so no call here returns one.
class WorldLink : public MpiLink {
 public:
  WorldLink() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &ranks_on_this_machine);
    MPI_Comm_free(&machine);
  }

  void send(const Message& message) override {
    MPI_Send(message.text.data(), static_cast<int>(message.text.size()), MPI_CHAR, message.rank,
             static_cast<int>(message.subject), MPI_COMM_WORLD);
  }

  std::optional<Message> try_receive() override {
    int waiting = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting, &status);
    if (waiting == 0) return std::nullopt;
    int length = 0;
    MPI_Get_count(&status, MPI_CHAR, &length);
    Message message{status.MPI_SOURCE, static_cast<Subject>(status.MPI_TAG),
                    std::string(length, ' ')};
    MPI_Recv(message.text.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void finish() override { MPI_Finalize(); }
};

}  // namespace

MpiLink* settle_open_mpi_link() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  return provided >= MPI_THREAD_SERIALIZED ? new WorldLink : nullptr;
}

}  // namespace settle
