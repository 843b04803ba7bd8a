#include "checker/exhaustion/blocks/block_graph.h"

#include <algorithm>
#include <cassert>
#include <functional>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

constexpr auto every = [](const auto& /*anything*/) { return true; };
// The edges within a block are taken up to this many times in a row.
constexpr int inner_rounds = 12;

}  // namespace

// Works out one block at a time: it begins with some nodes, and drops those that have an edge to
// some targets.
class BlockGraph::Worker {
 public:
  explicit Worker(const BlockGraph& graph) : graph_(graph), lines_(graph.layout_.lines) {}

  // Begins with the nodes of `a` that are not in `b`, which may be null.
  void begin(const std::uint64_t* a, const std::uint64_t* b = nullptr) {
    filled_ = kernels_.copy_without(left_.words(), a, b, lines_);
    work += tuning::work_for_a_block + lines_;
  }
  const std::uint64_t* left() { return left_.words(); }
  bool any_left() const { return filled_ != 0; }

  // Drops the nodes with an edge to a target in a wanted block. Says whether it looked at any.
  template <class Wanted>
  bool drop(Block block, EdgeSets edges, const BlockSet& targets, const Wanted& wanted) {
    bool looked = false;
    for (const Edges some : edges) {
      for (const BlockRelation::Neighbour& neighbour : some.relation->of(block)) {
        if (filled_ == 0) return looked;
        ++work;
        const Block other = neighbour.block;
        if (!some.connect(block, other) || !wanted(other) || targets.count(other) == 0) continue;
        work += kernels_.drop_predecessors(left_.words(), filled_,
                                           edges_to(block, some, neighbour, targets));
        looked = true;
      }
    }
    return looked;
  }

  // Whether some of the edges lead from the block into a wanted one.
  template <class Wanted>
  bool leads_to(Block block, EdgeSets edges, const Wanted& wanted) {
    return std::ranges::any_of(edges, [&](Edges some) {
      return std::ranges::any_of(some.relation->of(block), [&](const auto& neighbour) {
        ++work;
        return some.connect(block, neighbour.block) && wanted(neighbour.block);
      });
    });
  }

  // Whether one member of the set has an edge to another in that neighbour.
  bool links_members(Block block, Edges edges, const BlockRelation::Neighbour& neighbour,
                     const BlockSet& set) {
    return set.count(neighbour.block) != 0 && edges.connect(block, neighbour.block) &&
           kernels_.has_predecessor(set.words(block), edges_to(block, edges, neighbour, set));
  }

  // Takes those of the nodes left out of the set that have no edge to a member in their own block,
  // again and again. Says whether that has come to an end.
  bool shrink_within(Block block, EdgeSets edges, BlockSet& set) {
    std::uint64_t* const doubtful = doubtful_.words();
    if (any_left()) kernels_.copy_without(doubtful, left(), nullptr, lines_);
    for (int round = 0; round < inner_rounds; ++round) {
      drop(block, edges, set, std::bind_front(std::equal_to(), block));
      if (!any_left()) return true;
      set.assign(block, set.words(block), left());
      kernels_.copy_without(doubtful, doubtful, left(), lines_);
      begin(doubtful);
    }
    return false;
  }

  // The nodes left must be those of `within` that the set lacks. Adds those with an edge to a
  // member in their own block, again and again. Says whether that has come to an end.
  bool grow_within(Block block, EdgeSets edges, BlockSet& set, const BlockSet& within) {
    for (int round = 0; round < inner_rounds; ++round) {
      if (!drop(block, edges, set, std::bind_front(std::equal_to(), block)) ||
          !grow(block, set, within))
        return true;
    }
    return false;
  }

  // Makes the block that of `within` without the nodes left, and says whether it has grown.
  bool grow(Block block, BlockSet& set, const BlockSet& within) {
    const std::uint32_t before = set.count(block);
    if (any_left()) {
      set.assign(block, within.words(block), left());
    } else {
      set.assign(block, within);
    }
    work += lines_;
    return set.count(block) != before;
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
  // They last until the next call.
  BlockEdges edges_to(Block block, Edges edges, const BlockRelation::Neighbour& neighbour,
                      const BlockSet& targets) {
    const std::uint64_t* words = targets.words(neighbour.block);
    BlockPatterns::Pattern pattern = neighbour.pattern;
    if (targets.count(neighbour.block) == graph_.layout_.bits) {
      pattern = graph_.patterns_.into_full(pattern);
    } else if (const std::uint32_t top_digit = edges.relation->top_digit(neighbour)) {
      words = rotated(words, top_digit);
    }
    BlockEdges into = graph_.patterns_.edges(pattern, words);
    if (edges.ignored != nullptr) into.ignored = edges.ignored->words(block);
    return into;
  }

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
      LineSet lines = kernels_.copy_without(out, ones.data(), nullptr, lines_);
      work += 2 * lines_ + kernels_.drop_predecessors(out, lines, renaming);
      kernels_.copy_without(out, ones.data(), out, lines_);
      words = out;
    }
    return words;
  }

  const BlockGraph& graph_;
  const BlockKernels& kernels_ = BlockKernels::best();
  std::size_t lines_;
  LineSet filled_ = 0;  // the lines of left_ that are not empty
  std::uint64_t polled_at_ = 0;
  BlockBuffer left_;
  BlockBuffer doubtful_;
  std::array<BlockBuffer, 2> spare_;
};

BlockGraph::BlockGraph(const BlockSteps& steps, const MarkLayout& marks, const Indexing& indexing,
                       const Symmetry* rotation, Context& context)
    : steps_(steps),
      context_(context),
      layout_(indexing, steps.inner_level,
              rotation != nullptr ? indexing.at_level(0).stride
                                  : static_cast<Node>(indexing.configurations()),
              context),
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
  all_ = edges_with(every).relation;
  schedule_.emplace(layout_, [&](Block block, const auto& visit) {
    for (const BlockRelation::Neighbour& neighbour : all_->of(block)) visit(neighbour.block);
  });
}

const BlockRelation& BlockGraph::relation_of(
    const std::vector<const SymbolicTransition*>& transitions) {
  const std::uint64_t most_bytes = std::min({tuning::least_relation_bytes + layout_.nodes() / 2,
                                             context_.memory_left() / 4, Node{1} << 32});
  return relations_
      .try_emplace(transitions, layout_, *steps_.diagrams, patterns_, rotations_, transitions,
                   most_bytes)
      .first->second;
}

BlockGraph::Edges BlockGraph::edges_among(const std::vector<SymbolicTransition>& transitions,
                                          const std::function<bool(const Label&)>& wanted) {
  std::vector<const SymbolicTransition*> chosen;
  for (std::size_t i = 0; i < labels_.size(); ++i) {
    if (wanted(labels_[i])) chosen.push_back(&transitions[i]);
  }
  return {&relation_of(chosen)};
}

BlockGraph::Edges BlockGraph::edges_with(const std::function<bool(const Label&)>& wanted) {
  return edges_among(steps_.transitions, wanted);
}

BlockGraph::Edges BlockGraph::reversed_edges() { return reversed_edges_with(every); }

BlockGraph::Edges BlockGraph::reversed_edges_with(const std::function<bool(const Label&)>& wanted) {
  if (!reversed_) {
    // Reversing a guard takes one step for each of its edges.
    steps_.diagrams->allow(~std::uint64_t{0});
    std::vector<SymbolicTransition> all;
    for (const SymbolicTransition& transition : steps_.transitions)
      all.push_back(reversed(transition, *steps_.diagrams));
    reversed_ = std::move(all);
  }
  return edges_among(*reversed_, wanted);
}

Graph BlockGraph::between_blocks(Edges edges, const BlockSet& set) const {
  const BlockRelation& relation = *edges.relation;
  const auto is_taken = std::make_shared<ZeroedArray<bool>>(relation.size());
  PerWorker<Worker> workers(context_, [this] { return Worker(*this); });
  schedule_->in_any_order(set.count() / 64, [&](Block begin, Block end, int number) {
    context_.poll();
    for (Block block = begin; block < end; ++block) {
      if (set.count(block) == 0) continue;
      for (const BlockRelation::Neighbour& neighbour : relation.of(block)) {
        (*is_taken)[relation.number_of(neighbour)] =
            neighbour.block != block && workers[number].links_members(block, edges, neighbour, set);
      }
    }
  });
  const auto steps_at = [&relation, is_taken, targets = std::vector<Node>(),
                         moved = std::vector<MarkSet>(),
                         steps = Steps()](Node block) mutable -> Steps& {
    targets.clear();
    for (const BlockRelation::Neighbour& neighbour : relation.of(static_cast<Block>(block))) {
      if ((*is_taken)[relation.number_of(neighbour)]) targets.push_back(neighbour.block);
    }
    moved.resize(std::max(moved.size(), targets.size()));
    return steps = {{}, targets.size(), targets.data(), moved.data()};
  };
  return {layout_.blocks, {}, [steps_at](Coins /*coins*/) { return Expander(steps_at); }};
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
      worker.begin(among.words(block));
      if (!worker.drop(block, {&edges, 1}, targets, every)) {
        left.assign(block, among);
      } else if (worker.any_left()) {
        left.assign(block, worker.left());
      }
    }
  });
  return left;
}

// update(block, worker, has_changed, was_settled) brings an open block of the set up to date, and
// says whether it is settled: whether its inner edges can change it no further. has_changed(other)
// says whether that other block has changed since the last update of this one.
// account(work, changes) is called after each pass.
template <class IsOpen, class Update>
void BlockGraph::repeat_passes(EdgeSets edges, const BlockSet& set, const IsOpen& is_open,
                               const Update& update,
                               const std::function<void(std::uint64_t, Node)>& account) {
  // Timestamps count the blocks that one thread would have visited. Passes alternate in direction.
  const std::uint64_t blocks = layout_.blocks;
  CountedVector<std::uint64_t> changed_at(blocks);
  CountedVector<std::uint8_t> is_settled(blocks);
  PerWorker<Worker> workers(context_, [this] { return Worker(*this); });
  std::uint64_t expected_work = layout_.nodes() / 64;
  std::uint64_t work_so_far = 0;
  // The edges between open blocks may leave the threads more freedom than all edges do.
  std::optional<BlockSchedule> wider;
  if (schedule_->is_narrow()) {
    wider.emplace(layout_, [&](Block block, const auto& visit) {
      for (const Edges some : is_open(block) ? edges : EdgeSets()) {
        for (const auto& [other, pattern] : some.relation->of(block)) {
          if (is_open(other) && some.connect(block, other)) visit(other);
        }
      }
    });
  }
  const BlockSchedule& schedule = wider ? *wider : *schedule_;
  for (std::uint64_t pass = 0;; ++pass) {
    const bool descending = pass % 2 == 1;
    schedule.in_place(descending, expected_work, [&](Block begin, Block end, int number) {
      Worker& worker = workers[number];
      worker.poll();
      for (Block i = begin; i < end; ++i) {
        const Block block = descending ? begin + end - 1 - i : i;
        if (!is_open(block)) continue;
        const std::uint64_t position = descending ? blocks - 1 - block : block;
        const std::uint64_t last_update = pass == 0 ? 0 : pass * blocks - position;
        const auto has_changed = [&](Block other) {
          return other != block && changed_at[other] >= last_update;
        };
        if (is_settled[block] != 0 && !worker.leads_to(block, edges, has_changed)) continue;
        const std::uint32_t before = set.count(block);
        is_settled[block] = update(block, worker, has_changed, is_settled[block] != 0) ? 1 : 0;
        const std::uint32_t changes =
            std::max(before, set.count(block)) - std::min(before, set.count(block));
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
  const auto is_open = [&](Block block) { return set.count(block) != 0; };
  const auto update = [&](Block block, Worker& worker, const auto& /*has_changed*/,
                          bool /*was_settled*/) {
    worker.begin(set.words(block));
    worker.drop(block, edges, set, std::bind_front(std::not_equal_to(), block));
    return worker.shrink_within(block, edges, set);
  };
  repeat_passes(edges, set, is_open, update, [&](std::uint64_t work, Node changes) {
    budget.earn(changes);
    budget.limit_to(members -= changes);
    if (members != 0) budget.spend(work);
  });
  assert(members == set.count());
}

void BlockGraph::exists_until(EdgeSets edges, BlockSet& set, const BlockSet& within,
                              BlockBudget& budget, bool earns) {
  const auto is_open = [&](Block block) {
    assert(set.count(block) <= within.count(block));
    return set.count(block) != within.count(block);
  };
  const auto update = [&](Block block, Worker& worker, const auto& has_changed, bool was_settled) {
    const auto has_members = [&](Block other) { return set.count(other) != 0; };
    if (!worker.leads_to(block, edges, has_members)) return true;
    worker.begin(within.words(block), set.words(block));
    const bool has_grown =
        worker.drop(block, edges, set, has_changed) && worker.grow(block, set, within);
    return (was_settled && !has_grown) || worker.grow_within(block, edges, set, within);
  };
  repeat_passes(edges, set, is_open, update, [&](std::uint64_t work, Node changes) {
    if (earns) budget.earn(changes);
    budget.spend(work);
  });
}

void BlockGraph::exists_next(std::span<const Lookup> lookups, const BlockSet& set, BlockSet& next,
                             const CountedVector<std::uint64_t>& changed_at, BlockBudget& budget,
                             const std::function<void(Block, const std::uint64_t*)>& dropped,
                             const BlockSet* kept) {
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
      next.assign(block, set);
      if (set.count(block) == 0 || std::ranges::none_of(lookups, leads_to_a_change)) continue;
      worker.poll();
      worker.begin(set.words(block), kept != nullptr ? kept->words(block) : nullptr);
      for (const Lookup& lookup : lookups)
        worker.drop(block, {&lookup.edges, 1}, *lookup.targets, every);
      if (!worker.any_left()) continue;
      next.assign(block, set.words(block), worker.left());
      dropped(block, worker.left());
    }
  });
  std::uint64_t work = 4 * std::uint64_t{layout_.blocks};
  workers.for_each([&](const Worker& worker) { work += worker.work; });
  const Node left = next.count();
  context_.advance(members - left);
  if (left != 0) budget.spend(work);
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
