// Lowering of the end of a step for a shared channel. See complete_step.
#include <algorithm>
#include <cstddef>
#include <utility>

#include "core/model/lowering/lowering.h"

namespace settle {
namespace {

// The item and then the list, as far as there is room.
Symbolic put_before(const Symbolic& item, const Symbolic& list, std::int64_t room) {
  Symbolic longer = Symbolic::of(Symbolic::Shape::sequence);
  longer.push(item, true_term);
  for (std::int64_t i = 0; i < std::min(std::ssize(list.items), room - 1); ++i)
    longer.push(list.items[i], list.present[i]);
  return longer;
}

// An insertion sort in which every exchange is a term.
void sort_list(Symbolic& list, Algebra& algebra, Terms& terms) {
  for (std::size_t next = 1; next < list.items.size(); ++next) {
    for (std::size_t i = next; i > 0; --i) {
      Symbolic& first = list.items[i - 1];
      Symbolic& second = list.items[i];
      const Term swap = terms.both(list.present[i], algebra.before(second, first));
      Symbolic less = algebra.choose(swap, second, first);
      second = algebra.choose(swap, first, second);
      first = std::move(less);
    }
  }
}

}  // namespace

Term Lowering::queue_after_step(const SharedChannel& channel) {
  const Cell& cell = instance_.cells()[channel.queue];
  const auto has_digit = [&](int note, std::int64_t number) {
    return t_.equal(digit(note, false), t_.constant(number));
  };
  const Symbolic queue = algebra_.decode(cell.domain, digit(channel.queue, false));
  Symbolic list =
      algebra_.decode(instance_.cells()[channel.sent].domain, digit(channel.sent, false));
  for (std::int64_t i = std::ssize(queue.items); i > 0; --i) {
    const Term leaves = t_.either(has_digit(channel.taken, i), has_digit(channel.lost, i));
    list = algebra_.choose(t_.both(queue.present[i - 1], t_.negation(leaves)),
                           put_before(queue.items[i - 1], list, channel.capacity), list);
  }
  if (protocol_.variables[cell.variable].type.ascending) sort_list(list, algebra_, t_);
  // Most steps leave the channel alone, which a solver then sees without going through the lists.
  const Term is_unused = t_.both(has_digit(channel.sent, 0),
                                 t_.both(has_digit(channel.taken, 0), has_digit(channel.lost, 0)));
  return t_.choose(is_unused, digit(channel.queue, false),
                   algebra_.encode(cell.domain, list).digit);
}

}  // namespace settle
