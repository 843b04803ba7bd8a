// The end of a step in which both ends of a channel may have acted, as complete_step in
// core/semantics/channels.h, but only for the channels that the step touched.
#pragma once

#include <algorithm>
#include <map>
#include <unordered_map>
#include <vector>

#include "checker/sampling/code/cell_layout.h"
#include "checker/sampling/code/machine.h"

namespace settle::sampling {

class SharedChannels {
 public:
  explicit SharedChannels(const CellLayout& layout)
      : layout_(layout), channels_(layout.instance().shared_channels()) {
    for (int position = 0; position < std::ssize(channels_); ++position) {
      SharedChannel& channel = channels_[position];
      channel.queue = layout.cell_for(layout.instance(), channel.queue);
      for (int* note : {&channel.sent, &channel.taken, &channel.lost}) {
        *note = layout.cell_for(layout.instance(), *note);
        positions_[*note] = position;
      }
    }
  }

  bool empty() const { return channels_.empty(); }

  // Replaces the notes of what was sent, taken and lost by the new contents of their channels.
  void complete(Machine& machine, std::vector<Write>& writes) const {
    std::map<int, Notes> touched;
    std::erase_if(writes, [&](const Write& write) {
      const auto found = positions_.find(write.cell);
      if (found == positions_.end()) return false;
      const SharedChannel& channel = channels_[found->second];
      Notes& notes = touched[found->second];
      (write.cell == channel.sent    ? notes.sent
       : write.cell == channel.taken ? notes.taken
                                     : notes.lost) = write.stored;
      return true;
    });
    for (const auto& [position, notes] : touched)
      writes.push_back(
          {channels_[position].queue, contents_after(machine, channels_[position], notes)});
  }

 private:
  struct Notes {
    Word sent = 0;  // a digit
    Word taken = 0;
    Word lost = 0;
  };

  Word contents_after(Machine& machine, const SharedChannel& channel, const Notes& notes) const {
    const auto type_at = [&](int cell) -> const CellType& {
      const CellLayout::Place place = layout_.place_of(cell);
      return layout_.column(place.variable).type(place.owner);
    };
    const Items queue(type_at(channel.queue).value(machine.state[channel.queue], machine.arena));
    const Items sent(type_at(channel.sent).value(notes.sent, machine.arena));
    Word* messages = machine.arena.allocate(channel.capacity);
    std::int64_t size = 0;
    for (std::int64_t i = 1; i <= queue.size(); ++i) {
      if (i != notes.taken && i != notes.lost) messages[size++] = queue[i - 1];
    }
    const bool is_forged = layout_.instance().protocol().faults.are_byzantine() &&
                           machine.faulty[layout_.place_of(channel.queue).owner] != 0;
    if (channel.must_not_overflow && !is_forged && size + sent.size() > channel.capacity) fail();
    for (std::int64_t i = 0; i < sent.size() && size < channel.capacity; ++i)
      messages[size++] = sent[i];
    const int variable = layout_.place_of(channel.queue).variable;
    if (layout_.instance().protocol().variables[variable].type.ascending)
      std::sort(messages, messages + size, precedes);
    return type_at(channel.queue).digit(seal(messages, size, Shape::sequence));
  }

  const CellLayout& layout_;
  std::vector<SharedChannel> channels_;     // with the cells of the layout
  std::unordered_map<int, int> positions_;  // of the channel of each cell for a note
};

}  // namespace settle::sampling
