#include "checker/exhaustion/space/space.h"

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

NodeSet Space::select(Term condition) {
  if (condition == false_term) return NodeSet(size());
  if (condition == true_term) return nodes();
  return select_node_by_node(condition, nodes());
}

Space::ColumnReader Space::columns_of(std::span<const Node> nodes) const {
  thread_local std::vector<Digits> rows(Routine::batch);
  for (std::size_t i = 0; i < nodes.size(); ++i) decode(nodes[i], rows[i]);
  return [count = nodes.size()](int cell, std::int64_t* digits) {
    for (std::size_t i = 0; i < count; ++i) digits[i] = rows[i][cell];
  };
}

NodeSet Space::select_among(Term condition, std::span<const Node> nodes) {
  const Routine routine(model().terms(), {&condition, 1});
  NodeSet found(nodes.size());
  context().begin_pass("predicates", nodes.size());
  for_each_range(nodes.size(), context(), [&](Node begin, Node end, int /*worker*/) {
    Digits digits;
    for (; begin < end; begin += Routine::batch) {
      const std::span batch = nodes.subspan(begin, std::min(Routine::batch, end - begin));
      if (routine.length() <= tuning::longest_batched_routine) {
        found.words()[begin / 64] =
            routine.run_batch(columns_of(batch)) & ~std::uint64_t{0} >> (64 - batch.size());
        continue;
      }
      for (std::size_t i = 0; i < batch.size(); ++i) {
        decode(batch[i], digits);
        if (routine.run(digits).front() != 0) found.set(begin + i);
      }
    }
  });
  return found;
}

NodeSet Space::select_node_by_node(Term condition, const NodeSet& among) {
  const Routine routine(model().terms(), {&condition, 1});
  if (routine.length() > tuning::longest_batched_routine) {
    const NodeFunction value = function_of(condition);
    PerWorker<NodeFunction> functions(context(), [&] { return NodeFunction(value); });
    return keep_if(among, "predicates", context(),
                   [&](Node node, int worker) { return functions[worker](node) != 0; });
  }
  NodeSet found(among.size());
  context().begin_pass("predicates", among.size());
  for_each_range(among.size(), context(), [&](Node begin, Node end, int /*worker*/) {
    std::array<Node, Routine::batch> batch;
    for (Node word = begin / 64; 64 * word < end; ++word) {
      std::size_t count = 0;
      for (std::uint64_t rest = among.words()[word]; rest != 0; rest &= rest - 1)
        batch[count++] = 64 * word + std::countr_zero(rest);
      if (count == 0) continue;
      const std::uint64_t holds = routine.run_batch(columns_of({batch.data(), count}));
      std::uint64_t& bits = found.words()[word];
      if (count == batch.size()) bits = holds;
      for (std::size_t i = 0; count < batch.size() && i < count; ++i)
        bits |= (holds >> i & 1) << batch[i] % 64;
    }
  });
  return found;
}

NodeFunction Space::function_of(Term term) {
  return
      [this, routine = Routine(model().terms(), {&term, 1}), digits = Digits()](Node node) mutable {
        decode(node, digits);
        return routine.run(digits).front();
      };
}

}  // namespace settle::engine
