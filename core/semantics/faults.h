// What a configuration says of the faults.
#pragma once

#include <optional>
#include <vector>

#include "core/semantics/trace.h"

namespace settle {

std::vector<Process> faulty_processes(const Instance& instance, const Configuration& configuration);
std::vector<Process> crashed_processes(const Instance& instance,
                                       const Configuration& configuration);

bool is_faulty(const Instance& instance, const Configuration& configuration, Process p);

// Under the synchronous daemon a Byzantine process has a copy of its variables for each neighbour.
// The neighbour of the least index reads the variables themselves, and each other one a *face*. If
// `initial` restricts the variable, the neighbour of the least index has a face too. The indices of
// a variable of faces are its readers.
struct Face {
  Value reader;
  std::optional<Value> entry;  // of an array

  // The key of the face's cell is the reader, or the pair of the reader and the entry.
  Value key() const { return entry ? Value::sequence({reader, *entry}) : reader; }
  static Face with_key(const Value& key) {
    return key.items().empty() ? Face{key} : Face{key.items()[0], key.items()[1]};
  }
};

// What `reader` sees in place of the cell, if the cell's owner is Byzantine.
std::optional<int> face_of(const Instance& instance, int cell, Process reader);

// The action that a move of this name is in the configuration. See Action::at_byzantine.
int action_taken(const Instance& instance, const Configuration& configuration, Move move);

// The legitimate configuration that a transient or a link fault has struck.
struct BeforeTheFault {
  const Past& past;
  Configuration configuration;  // of past.instance
};

// The instance must have such faults.
BeforeTheFault before_the_fault(const Instance& instance, const Configuration& configuration);

// Throws Error unless the instance has such faults. `where` is a use of `before`.
void expect_a_past(const Instance& instance, const Span& where);

}  // namespace settle
