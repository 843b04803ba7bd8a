#include "checker/exhaustion/space/space.h"

#include "checker/exhaustion/blocks/block_graph.h"
#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {

Count Space::count(const NodeSet& set) const {
  std::uint64_t total = 0;
  set.for_each([&](Node node) {
    Supervision::tick(indexing().cells());
    total += weight(node);
  });
  return total;
}

Digits Space::digits_of(Node node) const {
  Digits digits;
  decode(node, digits);
  return digits;
}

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

NodeSet Space::select_node_by_node(Term condition, const NodeSet& among, const Node* list) {
  const auto node_at = [list](Node i) { return list != nullptr ? list[i] : i; };
  const Routine routine(model().terms(), {&condition, 1});
  if (routine.length() > tuning::longest_batched_routine) {
    // A list is too short to repay the tables that a space may build.
    const NodeFunction value =
        list != nullptr ? Space::function_of(condition) : function_of(condition);
    PerWorker<NodeFunction> functions(context(), [&] { return NodeFunction(value); });
    return keep_if(among, "predicates", context(),
                   [&](Node i, int worker) { return functions[worker](node_at(i)) != 0; });
  }
  NodeSet found(among.size());
  context().begin_pass("predicates", among.size());
  for_each_range(among.size(), context(), [&](Node begin, Node end, int /*worker*/) {
    std::array<Node, Routine::batch> batch;
    for (Node word = begin / 64; 64 * word < end; ++word) {
      std::uint64_t members = among.words()[word];
      std::size_t size = 0;
      for (std::uint64_t rest = members; rest != 0; rest &= rest - 1)
        batch[size++] = node_at(64 * word + std::countr_zero(rest));
      if (size == 0) continue;
      std::uint64_t holds = routine.run_batch(columns_of({batch.data(), size}));
      std::uint64_t& bits = found.words()[word];
      if (size == batch.size()) bits = holds;
      for (; size < batch.size() && members != 0; members &= members - 1, holds >>= 1)
        bits |= (holds & 1) << std::countr_zero(members);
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

std::shared_ptr<BlockGraph> Space::blocks(const BlockSteps& steps, const StepRules& rules) {
  const MarkLayout marks = layout(rules);
  if (!marks.is_inline()) return nullptr;
  const auto known =
      std::ranges::find(blocks_, &steps, [](const auto& kept) { return kept.first; });
  if (known != blocks_.end()) {
    blocks_.splice(blocks_.begin(), blocks_, known);
    return known->second;
  }
  if (blocks_.size() == tuning::cached_block_graphs) blocks_.pop_back();
  context().begin_pass("the edges between blocks", 0);
  try {
    blocks_.emplace_front(
        &steps, std::make_shared<BlockGraph>(steps, marks, indexing(), rotation(), context()));
  } catch (const BlocksTooCostly&) {
    blocks_.emplace_front(&steps, nullptr);  // so that it is not tried again
  }
  return blocks_.front().second;
}

}  // namespace settle::engine
