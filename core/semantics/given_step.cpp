// Whether a step can lead to a given configuration, without a list of all that it can lead to.
#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "core/base/supervision.h"
#include "core/language/walk.h"
#include "core/semantics/channels.h"
#include "core/semantics/elements.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

void add_integers(const Value& value, std::set<std::int64_t>& integers) {
  if (value.kind() == Value::Kind::integer) integers.insert(value.number());
  for (const Value& item : value.items()) add_integers(item, integers);
}

class GivenStep {
 public:
  GivenStep(const Instance& instance, const Configuration& before, const Step& step,
            const Configuration& after)
      : instance_(instance), before_(before), step_(step), after_(after), options_(step.size()) {}

  bool is_possible(bool surely, bool by_hints) && {
    for (std::size_t mover = 0; mover < step_.size(); ++mover)
      add_options(mover, surely, by_hints ? hints_for(step_[mover]) : std::nullopt);
    std::set<int> queues;
    for (const SharedChannel& channel : instance_.shared_channels()) queues.insert(channel.queue);
    // If only one mover can write a changed cell, it must take a set with that cell. The other
    // changed cells need a search.
    std::set<int> contested;
    for (int cell = 0; cell < std::ssize(before_); ++cell) {
      if (before_[cell] == after_[cell] || queues.contains(cell) || is_note(instance_, cell))
        continue;
      const std::set<std::size_t>& movers = writers_[cell];
      if (movers.empty()) return false;
      if (movers.size() > 1) {
        contested.insert(cell);
      } else {
        std::erase_if(options_[*movers.begin()],
                      [&](const Writes& w) { return !w.contains(cell); });
      }
    }
    if (std::ranges::any_of(options_, [](const auto& own) { return own.empty(); })) return false;
    std::vector<bool> settled(step_.size());
    return queues.empty() ? can_cover(contested, settled) : can_fill_channels(contested);
  }

 private:
  // An `any` mostly goes straight into a variable.
  PickHints hints_for(const Move& move) const {
    const Protocol& protocol = instance_.protocol();
    const Action& action = protocol.actions[move.action];
    if (!any_statement(protocol, action.body,
                       [](const Statement& s) { return s.pick == Pick::any; }))
      return std::nullopt;
    std::set<std::int64_t> integers;
    for (const Process owner : {no_process, move.process, action.partner.value_or(no_process)}) {
      for (int variable = 0; variable < std::ssize(protocol.variables); ++variable) {
        for (auto [cell, end] = instance_.cells_of(variable, owner); cell < end; ++cell)
          add_integers(after_[cell], integers);
      }
    }
    return integers;
  }

  void add_options(std::size_t mover, bool surely, const PickHints& hints) {
    const auto agrees = [&](const auto& write) {
      return after_[write.first] == write.second || is_note(instance_, write.first);
    };
    for (const auto& distribution : alternatives(instance_, before_, step_[mover], hints)) {
      if (surely && distribution.size() > 1) continue;
      for (const auto& [writes, probability] : distribution) {
        if (!std::all_of(writes.begin(), writes.end(), agrees)) continue;
        options_[mover].push_back(writes);
        for (const auto& [cell, value] : writes) writers_[cell].insert(mover);
      }
    }
  }

  // Whether the movers can take one set of writes each, so that each cell of `unwritten` is in one.
  bool can_cover(const std::set<int>& unwritten, std::vector<bool>& settled) const {
    if (unwritten.empty()) return true;
    for (std::size_t mover = 0; mover < options_.size(); ++mover) {
      if (settled[mover]) continue;
      for (const Writes& writes : options_[mover]) {
        if (!writes.contains(*unwritten.begin())) continue;
        std::set<int> rest = unwritten;
        for (const auto& [cell, value] : writes) rest.erase(cell);
        settled[mover] = true;
        if (can_cover(rest, settled)) return true;
        settled[mover] = false;
      }
    }
    return false;
  }

  // The same, so that their notes also give each shared channel its contents. It goes from mover to
  // mover, and remembers only the contested cells and the notes of the channels that a later mover
  // may use too.
  bool can_fill_channels(const std::set<int>& contested) {
    std::vector<std::vector<SharedChannel>> last_used_by(step_.size());
    Writes none;
    for (const SharedChannel& channel : instance_.shared_channels()) {
      std::set<std::size_t> users;
      for (const int note : {channel.sent, channel.taken, channel.lost})
        users.merge(writers_[note]);
      if (!users.empty()) {
        last_used_by[*users.rbegin()].push_back(channel);
      } else if (!ends_right(channel, none)) {
        return false;
      }
    }
    std::set<Writes> ways{{}};
    for (std::size_t mover = 0; mover < step_.size(); ++mover) {
      for (const Writes& earlier : std::exchange(ways, {})) {
        for (const Writes& own : options_[mover]) {
          Supervision::tick(earlier.size() + own.size());
          Writes both = earlier;
          for (const auto& [cell, value] : own) {
            if (contested.contains(cell) || is_note(instance_, cell)) both[cell] = value;
          }
          const auto is_right = [&](const SharedChannel& c) { return ends_right(c, both); };
          if (std::ranges::all_of(last_used_by[mover], is_right)) ways.insert(std::move(both));
        }
        limit_listing(std::ssize(ways), "ways to take this step", {});
      }
    }
    return std::ranges::any_of(ways,
                               [&](const Writes& way) { return way.size() == contested.size(); });
  }

  // It takes the channel's notes out of the writes.
  bool ends_right(const SharedChannel& channel, Writes& writes) const {
    const auto take = [&](int note) {
      const auto written = writes.extract(note);
      return written ? written.mapped() : before_[note];
    };
    const auto is_cleared = [&](int note) {
      return after_[note] == instance_.cells()[note].domain.value(0);
    };
    return is_cleared(channel.sent) && is_cleared(channel.taken) && is_cleared(channel.lost) &&
           after_[channel.queue] == contents_after(instance_, channel, before_[channel.queue],
                                                   take(channel.sent), take(channel.taken).number(),
                                                   take(channel.lost).number());
  }

  const Instance& instance_;
  const Configuration& before_;
  const Step& step_;
  const Configuration& after_;
  // For each mover, the sets of writes that agree with `after`. For each cell, the movers that have
  // it in such a set.
  std::vector<std::vector<Writes>> options_;
  std::map<int, std::set<std::size_t>> writers_;
};

}  // namespace

bool can_lead_to(const Instance& instance, const Configuration& before, const Step& step,
                 const Configuration& after, bool surely) {
  // Coins that leave different notes may still leave a channel the same.
  if (surely && !instance.shared_channels().empty())
    return std::ranges::any_of(distributions(instance, before, step), [&](const Distribution& all) {
      return all.size() == 1 && all.contains(after);
    });
  return GivenStep(instance, before, step, after).is_possible(surely, /*by_hints=*/true) ||
         GivenStep(instance, before, step, after).is_possible(surely, /*by_hints=*/false);
}

int messages_in(const Instance& instance, const Configuration& before, const Step& step,
                const Configuration& after) {
  const auto agrees = [&](const auto& write) {
    return after[write.first] == write.second || is_note(instance, write.first);
  };
  std::map<Configuration, int> ways{{before, 0}};  // with the writes of the movers so far
  for (const Move& move : step) {
    const std::map<Configuration, int> earlier = std::exchange(ways, {});
    for (const auto& [writes, messages] : messages_by_writes(instance, before, move)) {
      if (!std::ranges::all_of(writes, agrees)) continue;
      for (const auto& [so_far, sent] : earlier) {
        Configuration way = so_far;
        for (const auto& [cell, value] : writes) way[cell] = value;
        int& most = ways[std::move(way)];
        most = std::max(most, sent + messages);
      }
      limit_listing(std::ssize(ways), "ways to take this step", {});
    }
  }
  int most = 0;
  for (const auto& [way, sent] : ways) {
    Configuration completed = way;
    complete_step(instance, completed);
    if (completed == after) most = std::max(most, sent);
  }
  return most;
}

}  // namespace settle
