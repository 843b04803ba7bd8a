// Where a model has an error in a step, which may take two movers.
#include <algorithm>

#include "core/model/model.h"

namespace settle {

// Two actors can disagree on a cell where both may write it and not all those digits are equal.
// They race for it where both may update it from its old value.
Term Model::conflict(const CompiledActor& a, const CompiledActor& b) const {
  struct Written {
    Term some = false_term, least{}, greatest{};
  };
  const auto written = [&](const CompiledActor& actor, int cell) {
    Written range{.least = terms_.constant(instance_.cells()[cell].domain.size())};
    for (const auto& write : actor.behavior.all_writes()) {
      if (write.cell != cell) continue;
      const auto widen = [&](Op op, Term& end) {
        end = terms_.choose(write.happens, terms_.apply(op, end, write.digit), end);
      };
      range.some = terms_.either(range.some, write.happens);
      widen(Op::smaller, range.least);
      widen(Op::larger, range.greatest);
    }
    return range;
  };
  Term found = false_term;
  for (const int cell : cells_in(a.writes & b.writes)) {
    const Written x = written(a, cell);
    const Written y = written(b, cell);
    const Term differ =
        terms_.either(terms_.less(x.least, y.greatest), terms_.less(y.least, x.greatest));
    found = terms_.either(found, terms_.both(terms_.both(x.some, y.some), differ));
  }
  for (const auto& [cell, where] : a.behavior.updates) {
    if (const auto other = b.behavior.updates.find(cell); other != b.behavior.updates.end())
      found = terms_.either(found, terms_.both(where, other->second));
  }
  return found;
}

// Where a step can overflow the channel. A receiver that must move, and takes a message in each of
// its moves, makes room for one more.
Term Model::overflow(const SharedChannel& channel, bool with_environment) const {
  const auto length = [&](int cell, Term list) {
    Table lengths;
    for (const Value& value : instance_.cells()[cell].domain.values)
      lengths.push_back(std::ssize(value.items()));
    return terms_.lookup(lengths, list);
  };
  const Cell& queue = instance_.cells()[channel.queue];
  const int receiver = position_of({queue.key.value().index()});
  Term may_leave_it = false_term;
  for (const auto& alternative : actors_[receiver].behavior.alternatives) {
    for (const Behavior::Outcome& outcome : alternative.outcomes) {
      const auto write = std::ranges::find(outcome.writes, channel.taken, &Behavior::Write::cell);
      const Term takes = write != outcome.writes.end() ? write->happens : false_term;
      may_leave_it =
          terms_.either(may_leave_it, terms_.both(outcome.happens, terms_.negation(takes)));
    }
  }
  const Term room = terms_.apply(Op::subtract, terms_.constant(channel.capacity),
                                 length(channel.queue, digit(channel.queue)));
  const Term more_room =
      terms_.add(room, terms_.both(enabled(receiver), terms_.negation(may_leave_it)));
  Term found = false_term;
  for (const int sender : active_actors(with_environment)) {
    if (actors_[sender].process != queue.owner) continue;
    for (const Behavior::Alternative& alternative : actors_[sender].behavior.alternatives) {
      if (alternative.is_fault) continue;
      for (const Behavior::Outcome& outcome : alternative.outcomes) {
        const auto write = std::ranges::find(outcome.writes, channel.sent, &Behavior::Write::cell);
        if (write == outcome.writes.end()) continue;
        found = terms_.either(
            found, terms_.both(write->happens,
                               terms_.less(more_room, length(channel.sent, write->digit))));
      }
    }
  }
  return found;
}

Term Model::step_error(bool with_environment) const {
  const int count = with_environment ? static_cast<int>(actors_.size()) : program_count_;
  Term found = false_term;
  for (int a = 0; a < count; ++a) {
    found = terms_.either(found, actors_[a].behavior.erroneous);
    for (int b = 0; b < a && !concurrency_.one_at_a_time; ++b) {
      if (actors_[a].writes.intersects(actors_[b].writes) && concurrency_.may_move_together(a, b))
        found = terms_.either(found, conflict(actors_[a], actors_[b]));
    }
  }
  return terms_.either(found, overflow_error(with_environment));
}

Term Model::overflow_error(bool with_environment) const {
  Term found = false_term;
  for (const SharedChannel& channel : instance_.shared_channels()) {
    if (channel.must_not_overflow && concurrency_.forces_any())
      found = terms_.either(found, overflow(channel, with_environment));
  }
  return found;
}

}  // namespace settle
