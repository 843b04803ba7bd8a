#include "core/semantics/channels.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace settle {

Value contents_after(const Instance& instance, const SharedChannel& channel, const Value& queue,
                     const Value& sent, std::int64_t taken, std::int64_t lost) {
  std::vector<Value> messages;
  for (std::int64_t i = 1; i <= std::ssize(queue.items()); ++i) {
    if (i != taken && i != lost) messages.push_back(queue.items()[i - 1]);
  }
  for (const Value& message : sent.items()) {
    if (std::ssize(messages) < channel.capacity) messages.push_back(message);
  }
  if (instance.protocol().variables[instance.cells()[channel.queue].variable].type.ascending)
    std::sort(messages.begin(), messages.end());
  return Value::sequence(std::move(messages));
}

void complete_step(const Instance& instance, Configuration& configuration) {
  for (const SharedChannel& channel : instance.shared_channels()) {
    configuration[channel.queue] =
        contents_after(instance, channel, configuration[channel.queue],
                       std::exchange(configuration[channel.sent], Value::sequence({})),
                       std::exchange(configuration[channel.taken], Value::integer(0)).number(),
                       std::exchange(configuration[channel.lost], Value::integer(0)).number());
  }
}

// An empty note has the digit 0.
bool complete_step(const Instance& instance, std::vector<std::int64_t>& digits) {
  bool overflows = false;
  for (const SharedChannel& channel : instance.shared_channels()) {
    const std::int64_t sent = std::exchange(digits[channel.sent], 0);
    const std::int64_t taken = std::exchange(digits[channel.taken], 0);
    const std::int64_t lost = std::exchange(digits[channel.lost], 0);
    if (sent == 0 && taken == 0 && lost == 0) continue;
    const Domain& lists = instance.cells()[channel.queue].domain;
    const Value& queue = lists.values[digits[channel.queue]];
    const Value& added = instance.cells()[channel.sent].domain.values[sent];
    overflows = overflows || (channel.must_not_overflow &&
                              std::ssize(queue.items()) + std::ssize(added.items()) >
                                  channel.capacity + (taken == 0 ? 0 : 1));
    digits[channel.queue] =
        lists.digit(contents_after(instance, channel, queue, added, taken, lost)).value();
  }
  return overflows;
}

Error overflow_error(const Instance& instance, const Cell& cell, const Span& send) {
  const std::vector<Variable>& variables = instance.protocol().variables;
  const Variable& own = variables[cell.variable];
  const Variable& channel = own.purpose == Purpose::transit ? variables[own.original] : own;
  const std::string receiver = instance.describe(cell.key.value());
  return Error(
      fmt::format("process {} sends to process {} on `{}`, which is full",
                  instance.network().name(cell.owner), receiver, channel.name),
      send,
      fmt::format(
          "Say what a full channel does. Declare `{0}` with `drops` to lose the message, or "
          "with `blocks` to make the action wait, or ask `full({0} to ...)` first.",
          channel.name));
}

}  // namespace settle
