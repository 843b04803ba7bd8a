#include "checker/exhaustion/blocks/block_graphs.h"

#include <algorithm>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {

std::shared_ptr<BlockGraph> BlockGraphs::of(const BlockSteps& steps, const MarkLayout& marks,
                                            const Indexing& indexing, const Symmetry* rotation,
                                            Context& context) {
  if (!marks.is_inline()) return nullptr;
  const auto known =
      std::ranges::find_if(recent_, [&](const auto& entry) { return entry.first == &steps; });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    return recent_.front().second;
  }
  if (recent_.size() == tuning::cached_block_graphs) recent_.pop_back();
  context.begin_pass("the edges between blocks", 0);
  std::shared_ptr<BlockGraph> graph;
  try {
    graph = std::make_shared<BlockGraph>(steps, marks, indexing, rotation, context);
  } catch (const BlocksTooCostly&) {
    graph = nullptr;  // it is kept, so that it is not tried again
  }
  return recent_.emplace_front(&steps, std::move(graph)).second;
}

}  // namespace settle::engine
