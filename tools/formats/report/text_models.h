// Faults and channels in words, for traces and pictures.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/count.h"
#include "core/semantics/instance.h"

namespace settle {

// Whether the variable is listed with its owner. A channel is shown on its link, and the faults in
// words of their own.
bool is_listed(const Variable& variable);
// Only a Byzantine process has a use for its faces.
bool is_unused_face(const Instance& instance, const Configuration& configuration, const Cell& cell);
// Such as "transient:1". It says so if the protocol has state that no fault can corrupt.
std::string describe_faults(const Protocol& protocol);
// Such as "16 configurations". With faults it says what else the count tells apart.
std::string counted_configurations(const Protocol& protocol, const Count& count);
bool is_channel(const Instance& instance, const Cell& cell);

// Such as "c 0->1".
std::string name_of_channel(const Instance& instance, const Cell& cell);

// For each process "faulty", "Byzantine", "crashed" or nothing.
std::vector<std::string> fault_marks(const Instance& instance, const Configuration& configuration);

// What a transient or a link fault did to the legitimate configuration before this initial one,
// such as "at process 2, x: 0 -> 3". There is nothing for other faults.
std::vector<std::string> fault_effects(const Instance& instance, const Configuration& start);

}  // namespace settle
