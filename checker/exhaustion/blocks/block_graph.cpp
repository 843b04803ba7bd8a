#include "checker/exhaustion/blocks/block_graph.h"

#include <algorithm>
#include <cassert>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

std::vector<const SymbolicTransition*> addresses_of(
    const std::vector<SymbolicTransition>& transitions) {
  std::vector<const SymbolicTransition*> addresses;
  for (const SymbolicTransition& transition : transitions) addresses.push_back(&transition);
  return addresses;
}

}  // namespace

// Works out one block at a time: it begins with some nodes, and drops those that have an edge to
// some targets.
class BlockGraph::Worker {
 public:
  explicit Worker(const BlockGraph& graph) : graph_(graph), lines_(graph.layout_.lines) {}

  // Queues the block's edges into each wanted neighbour with a target, and says if there were any.
  template <class Wanted>
  bool add(Block block, Edges edges, const BlockSet& targets, const Wanted& wanted) {
    const std::size_t before = direct_.size() + rotated_.size();
    const std::uint64_t* const ignored = edges.ignored ? edges.ignored->words(block) : nullptr;
    for (const BlockRelation::Neighbour& neighbour : edges.relation->of(block)) {
      ++work;
      if (targets.count(neighbour.block) == 0 || !wanted(neighbour.block)) continue;
      BlockEdges into = graph_.patterns_.edges(neighbour.pattern, targets.words(neighbour.block));
      into.ignored = ignored;
      if (neighbour.top_digit == 0) {
        direct_.push_back(into);
      } else {
        rotated_.emplace_back(into, neighbour.top_digit);
      }
    }
    return direct_.size() + rotated_.size() > before;
  }

  // The nodes of `a` that are not in `b`, and have no edge to a target that was added.
  const std::uint64_t* left_of(const std::uint64_t* a, const std::uint64_t* b) {
    std::uint64_t* const left = left_.words();
    LineSet lines = kernels_.copy_without(left, a, b, lines_);
    work +=
        tuning::work_for_a_block + 2 * lines_ + kernels_.drop_predecessors(left, lines, direct_);
    for (auto& [into, top_digit] : rotated_) {
      lines = kernels_.copy_without(left, left, nullptr, lines_);
      if (lines == 0) break;
      into.targets = rotated(into.targets, top_digit);
      work += kernels_.drop_predecessors(left, lines, {&into, 1});
    }
    direct_.clear();
    rotated_.clear();
    return left;
  }

  // Sets a block of `out` to the same block of `all` without these nodes, and returns how much that
  // changes its count.
  std::uint32_t store(Block block, BlockSet& out, const BlockSet& all, const std::uint64_t* nodes) {
    const std::uint32_t now =
        kernels_.count_without(out.words(block), all.words(block), nodes, lines_);
    const std::uint32_t before = std::exchange(out.count(block), now);
    return std::max(now, before) - std::min(now, before);
  }

  bool any_in(const std::uint64_t* nodes) {
    return kernels_.copy_without(spare_[0].words(), nodes, nullptr, lines_) != 0;
  }

  void poll() {
    constexpr std::uint64_t work_between_polls = 1 << 20;
    if (work - polled_at_ < work_between_polls) return;
    polled_at_ = work;
    graph_.context_.poll();
  }

  std::uint64_t work = 0;
  Node changes = 0;

 private:
  const std::uint64_t* rotated(const std::uint64_t* words, std::uint32_t top_digit) {
    alignas(64) static constexpr auto ones = [] {
      std::array<std::uint64_t, most_lines * words_in_line> all{};
      all.fill(~std::uint64_t{0});
      return all;
    }();
    int next = 0;
    for (const BlockPatterns::Pattern pattern : graph_.rotations_.patterns(top_digit)) {
      std::uint64_t* const out = spare_[next ^= 1].words();
      const BlockEdges renaming = graph_.patterns_.edges(pattern, words);
      const LineSet lines = kernels_.copy_without(out, ones.data(), nullptr, lines_);
      work += 2 * lines_ + kernels_.drop_predecessors(out, lines, {&renaming, 1});
      kernels_.copy_without(out, ones.data(), out, lines_);
      words = out;
    }
    return words;
  }

  const BlockGraph& graph_;
  const BlockKernels& kernels_ = BlockKernels::best();
  std::size_t lines_;
  std::vector<BlockEdges> direct_;
  std::vector<std::pair<BlockEdges, std::uint32_t>> rotated_;  // with the top digit
  std::uint64_t polled_at_ = 0;
  BlockBuffer left_;
  std::array<BlockBuffer, 2> spare_;
};

BlockGraph::BlockGraph(const BlockSteps& steps, const MarkLayout& marks, const Indexing& indexing,
                       const Symmetry* rotation, Context& context)
    : steps_(steps),
      context_(context),
      layout_(indexing, steps.inner_level,
              rotation != nullptr ? indexing.at_level(0).stride
                                  : static_cast<Node>(indexing.configurations())),
      patterns_(layout_, *steps.diagrams),
      rotations_(layout_, patterns_, rotation),
      constraints_(marks.constraints()) {
  std::map<std::pair<int, int>, int> tosses;
  for (const SymbolicTransition& transition : steps.transitions) {
    Label& label = labels_.emplace_back();
    for (const auto [actor, action] : transition.movers)
      label.moved |= marks.marks_of(actor, action);
    if (transition.alternative == SymbolicTransition::no_coins) continue;
    const std::pair toss(transition.movers.front().actor, transition.alternative);
    label.toss = tosses.try_emplace(toss, tosses.size()).first->second;
  }
  all_ = &relation_of(addresses_of(steps.transitions));
  schedule_.emplace(layout_, *all_, context);
}

const BlockRelation& BlockGraph::relation_of(
    const std::vector<const SymbolicTransition*>& transitions) {
  const std::uint64_t most_bytes = std::min({tuning::least_relation_bytes + layout_.nodes() / 2,
                                             context_.memory_left() / 4, Node{1} << 32});
  return relations_
      .try_emplace(transitions, layout_, *steps_.diagrams, patterns_, rotations_, transitions,
                   most_bytes, context_)
      .first->second;
}

BlockGraph::Edges BlockGraph::those_with(const std::vector<SymbolicTransition>& transitions,
                                         const std::function<bool(const Label&)>& wanted) {
  std::vector<const SymbolicTransition*> chosen;
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    if (wanted(labels_[i])) chosen.push_back(&transitions[i]);
  }
  return {&relation_of(chosen)};
}

BlockGraph::Edges BlockGraph::edges_with(const std::function<bool(const Label&)>& wanted) {
  return those_with(steps_.transitions, wanted);
}

BlockGraph::Edges BlockGraph::reversed_edges_with(const std::function<bool(const Label&)>& wanted) {
  if (!reversed_) {
    // Reversing a guard takes one step for each of its edges.
    steps_.diagrams->allow(~std::uint64_t{0});
    std::vector<SymbolicTransition> all;
    for (const SymbolicTransition& transition : steps_.transitions)
      all.push_back(reversed(transition, *steps_.diagrams));
    reversed_ = std::move(all);
  }
  return those_with(*reversed_, wanted);
}

BlockSet BlockGraph::without_edge_into(Edges edges, const BlockSet& among,
                                       const BlockSet& targets) {
  BlockSet left(layout_);
  PerWorker<Worker> workers(context_, [this] { return Worker(*this); });
  schedule_->in_any_order(among.count() / 64, [&](Block begin, Block end, int number) {
    Worker& worker = workers[number];
    for (Block block = begin; block < end; ++block) {
      if (among.count(block) == 0) continue;
      worker.poll();
      if (worker.add(block, edges, targets, [](Block /*neighbour*/) { return true; })) {
        left.assign(block, worker.left_of(among.words(block), nullptr));
      } else {
        left.assign(block, among);
      }
    }
  });
  return left;
}

// update(block, worker, has_changed) returns by how many nodes it has changed the block.
// has_changed(other) says whether that block has changed since the last update of this one.
// account(work, changes) is called after each pass.
template <class Update>
void BlockGraph::repeat_passes(const Update& update,
                               const std::function<void(std::uint64_t, Node)>& account) {
  // Timestamps count the blocks that one thread would have visited. Passes alternate in direction.
  const std::uint64_t blocks = layout_.blocks;
  CountedVector<std::uint64_t> changed_at(blocks);
  PerWorker<Worker> workers(context_, [this] { return Worker(*this); });
  std::uint64_t expected_work = layout_.nodes() / 64;
  std::uint64_t work_so_far = 0;
  for (std::uint64_t pass = 0;; ++pass) {
    const bool descending = pass % 2 == 1;
    schedule_->in_place(descending, expected_work, [&](Block begin, Block end, int number) {
      Worker& worker = workers[number];
      worker.poll();
      for (Block i = begin; i < end; ++i) {
        const Block block = descending ? begin + end - 1 - i : i;
        const std::uint64_t position = descending ? blocks - 1 - block : block;
        const std::uint64_t last_update = pass == 0 ? 0 : pass * blocks - position;
        const std::uint32_t changes =
            update(block, worker, [&](Block other) { return changed_at[other] >= last_update; });
        if (changes == 0) continue;
        changed_at[block] = pass * blocks + position + 1;
        worker.changes += changes;
      }
    });
    std::uint64_t work = 0;
    Node changes = 0;
    workers.for_each([&](Worker& worker) {
      work += worker.work;
      changes += std::exchange(worker.changes, 0);
    });
    expected_work = work - std::exchange(work_so_far, work) + blocks;
    context_.advance(changes);
    if (changes == 0) return;
    account(expected_work, changes);
  }
}

void BlockGraph::exists_globally(EdgeSets edges, BlockSet& set, BlockBudget& budget) {
  Node members = set.count();
  if (members == 0) return;
  CountedVector<std::uint8_t> visited(layout_.blocks);
  const auto update = [&](Block block, Worker& worker, const auto& has_changed) -> std::uint32_t {
    if (set.count(block) == 0) return 0;
    const auto leads_to_a_change = [&](Edges some) {
      const auto neighbours = some.relation->of(block);
      worker.work += neighbours.size();
      return std::ranges::any_of(
          neighbours, [&](const auto& neighbour) { return has_changed(neighbour.block); });
    };
    if (std::exchange(visited[block], 1) != 0 && std::ranges::none_of(edges, leads_to_a_change))
      return 0;
    for (const Edges some : edges)
      worker.add(block, some, set, [](Block /*other*/) { return true; });
    const std::uint64_t* const stuck = worker.left_of(set.words(block), nullptr);
    return worker.any_in(stuck) ? worker.store(block, set, set, stuck) : 0;
  };
  repeat_passes(update, [&](std::uint64_t work, Node changes) {
    budget.earn(changes);
    budget.limit_to(members -= changes);
    if (members != 0) budget.spend(work);
  });
  assert(members == set.count());
}

void BlockGraph::exists_until(EdgeSets edges, BlockSet& set, const BlockSet& within,
                              BlockBudget& budget, bool earns) {
  const auto update = [&](Block block, Worker& worker, const auto& has_changed) -> std::uint32_t {
    assert(set.count(block) <= within.count(block));
    if (set.count(block) == within.count(block)) return 0;
    bool any = false;
    for (const Edges some : edges) any = worker.add(block, some, set, has_changed) || any;
    if (!any) return 0;
    return worker.store(block, set, within, worker.left_of(within.words(block), set.words(block)));
  };
  repeat_passes(update, [&](std::uint64_t work, Node changes) {
    if (earns) budget.earn(changes);
    budget.spend(work);
  });
}

void BlockGraph::exists_next(std::span<const Lookup> lookups, const BlockSet& set, BlockSet& next,
                             const CountedVector<std::uint64_t>& changed_at, BlockBudget& budget,
                             const std::function<void(Block, const std::uint64_t*)>& dropped) {
  PerWorker<Worker> workers(context_, [this] { return Worker(*this); });
  const Node members = set.count();
  schedule_->in_any_order(members / 64, [&](Block begin, Block end, int number) {
    Worker& worker = workers[number];
    for (Block block = begin; block < end; ++block) {
      const auto leads_to_a_change = [&](const Lookup& lookup) {
        return lookup.changed_since == 0 ||
               std::ranges::any_of(lookup.edges.relation->of(block), [&](const auto& neighbour) {
                 return changed_at[neighbour.block] >= lookup.changed_since;
               });
      };
      if (set.count(block) == 0 || std::ranges::none_of(lookups, leads_to_a_change)) {
        if (next.count(block) != set.count(block)) next.assign(block, set);
        continue;
      }
      worker.poll();
      for (const Lookup& lookup : lookups)
        worker.add(block, lookup.edges, *lookup.targets, [](Block /*other*/) { return true; });
      const std::uint64_t* const stuck = worker.left_of(set.words(block), nullptr);
      worker.store(block, next, set, stuck);
      if (next.count(block) != set.count(block)) dropped(block, stuck);
    }
  });
  std::uint64_t work = 4 * std::uint64_t{layout_.blocks};
  workers.for_each([&](const Worker& worker) { work += worker.work; });
  const Node kept = next.count();
  context_.advance(members - kept);
  if (kept != 0) budget.spend(work);
}

BlockReach reach_in_blocks(BlockGraph& graph, const NodeSet& sources, const NodeSet* region,
                           bool backwards) {
  graph.context().begin_pass("reachability, in blocks", 0);
  BlockSet reached = graph.set_of(sources);
  BlockBudget budget(graph.layout(), tuning_of(graph.context()).node_work, reached.count());
  try {
    const BlockGraph::Edges edges = backwards ? graph.edges() : graph.reversed_edges();
    const BlockSet within =
        region != nullptr ? graph.set_of(*region) : BlockSet::all(graph.layout());
    graph.exists_until({&edges, 1}, reached, within, budget, true);
  } catch (const BlocksTooCostly&) {
    return {reached.nodes(), false};
  }
  return {reached.nodes(), true};
}

}  // namespace settle::engine
