// The end of a step in which both ends of a channel may have acted, and channels that overflow.
#pragma once

#include <cstdint>
#include <vector>

#include "core/semantics/instance.h"

namespace settle {

// Whether the cell holds a note of what a step does to a shared channel.
inline bool is_note(const Instance& instance, int cell) {
  return instance.protocol().variables[instance.cells()[cell].variable].purpose == Purpose::transit;
}

// What a shared channel holds after a step that has left these notes.
Value contents_after(const Instance& instance, const SharedChannel& channel, const Value& queue,
                     const Value& sent, std::int64_t taken, std::int64_t lost);

// Takes out of each shared channel what was received or lost, adds what was sent as far as there is
// room, and clears the notes of all that. Most instances have no such channel.
void complete_step(const Instance& instance, Configuration& configuration);
// It also says whether a message found no room in a channel that must not overflow.
bool complete_step(const Instance& instance, std::vector<std::int64_t>& digits);

// The error of a send to a full channel. The cell is the channel's, or one of its notes.
Error overflow_error(const Instance& instance, const Cell& cell, const Span& send);

}  // namespace settle
