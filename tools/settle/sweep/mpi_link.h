// Messages between the ranks of an MPI job.
//
// mpi_link.cpp is a library of its own, opened only under mpirun, since loading MPI would slow down
// every start of the program.
#pragma once

#include <optional>
#include <string>

namespace settle {

// One thread at a time may use it.
class MpiLink {
 public:
  enum class Subject { request, instance, result, done };

  struct Message {
    int rank = 0;  // to whom, or from whom
    Subject subject = Subject::request;
    std::string text;
  };

  virtual ~MpiLink() = default;

  virtual void send(const Message& message) = 0;
  virtual std::optional<Message> try_receive() = 0;
  // Waits for all ranks. If a rank exits without it, mpirun ends the others.
  virtual void finish() = 0;

  int rank = 0;
  int size = 1;
  int ranks_on_this_machine = 1;
};

// Null if this MPI library cannot be called from several threads.
extern "C" MpiLink* settle_open_mpi_link();

}  // namespace settle
