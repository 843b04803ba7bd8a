#include "checker/exhaustion/space/table_graph.h"

#include <map>
#include <memory>

#include "checker/exhaustion/steps/labelled_steps.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// What the fast path of expand needs of some local moves, in half a cache line.
struct CompactMoves {
  LocalMoves::Option option;
  CellHash shared_writes = 0;
  std::uint32_t options = 0;
  std::uint32_t special = 0;  // the usual case does not cover these
};

// What all the expanders of one graph share. The local moves of all actors are in one list.
struct Tables {
  MarkLayout layout;
  const Indexing& indexing;
  Chunks chunks;
  std::vector<LocalMoves> local_moves;
  std::vector<CompactMoves> compacts;
  std::vector<bool> untabled;  // the entry stands for all those of its actor
  std::optional<Classifiers> classifiers;
  // For serialization. Entries with the same options have the same number.
  std::vector<std::uint32_t> same_moves;
  std::vector<std::uint64_t> may_disturb;  // with the actors in reverse order, as bits too
  bool has_exclusions = false;
  bool all_forced = false;  // every step has all the enabled actors
};

class alignas(apart) TableExpander {
 public:
  TableExpander(std::shared_ptr<const Tables> tables, Coins coins)
      : tables_(std::move(tables)),
        generator_(tables_->layout, coins),
        labelled_(tables_->layout, tables_->indexing, coins),
        found_(tables_->layout.actors().size()),
        interferences_(
            tables_->may_disturb.empty() ? 0 : Node{1} << std::min(cached_actors, found_.size())),
        untabled_(tables_->layout, tables_->indexing) {}

  Steps& expand(Node node) {
    const Tables& tables = *tables_;
    Chunks::Split split;
    tables.chunks.split(node, split);
    // No store's address depends on a table here, so the lookups of all actors overlap.
    const CompactMoves* const compacts = tables.compacts.data();
    const CompactMoves** end = found_.data();
    std::uint64_t present = 0;  // a bit for each actor, set if it is enabled
    std::uint64_t moved = 0;
    CellHash written = 0;
    std::uint64_t special = 0;
    tables.classifiers->classify(split, [&](std::uint32_t entry) {
      const CompactMoves& compact = compacts[entry];
      *end++ = &compact;
      present = 2 * present + compact.options;
      moved |= compact.option.moved.bits();
      special |= (written & compact.shared_writes) | compact.special;
      written |= compact.shared_writes;
    });
    if (special != 0) return expand_in_full(node);
    const MarkSet enabled = MarkSet::of_bits(moved & tables.layout.constraints().bits());
    if (tables.all_forced) {
      Node target = node;
      for (const CompactMoves* compact : found_) target += compact->option.delta;
      *generator_.single_targets() = target;
      *generator_.single_marks() = MarkSet::of_bits(moved);
      return generator_.compose_singles(node, enabled, present != 0 ? 1 : 0, false);
    }
    bool joins = !tables.layout.model().concurrency().one_at_a_time;
    const MoverGroups* groups = nullptr;
    if (joins && tables.layout.reduction().serialized) {
      const Interference& interference = interference_among(present);
      joins = interference.has_cycle;
      groups = interference.groups.get();
      if (joins && groups == nullptr &&
          (std::popcount(present) > tuning::few_movers || tables.has_exclusions))
        return expand_in_full(node);
    }
    Node* const targets = generator_.single_targets();
    MarkSet* const marks = generator_.single_marks();
    std::size_t count = 0;
    for (; present != 0; present &= present - 1, ++count) {
      const LocalMoves::Option& option = end[-1 - std::countr_zero(present)]->option;
      targets[count] = node + option.delta;
      marks[count] = option.moved;
    }
    if (groups != nullptr) return generator_.compose_groups(node, enabled, count, *groups);
    return generator_.compose_singles(node, enabled, count, joins);
  }

 private:
  // What follows from the cells that some actors may read and write. The last actor has bit 0.
  struct Interference {
    std::uint64_t actors = 0;
    bool has_cycle = false;
    std::unique_ptr<MoverGroups> groups;  // if they are few, and will not be evicted
  };

  static constexpr std::size_t cached_actors = 12;

  const Interference& interference_among(std::uint64_t actors) {
    Interference& known =
        interferences_[(actors ^ actors >> cached_actors ^ actors >> 2 * cached_actors) &
                       (interferences_.size() - 1)];
    if (known.actors != actors) known = find_interference(actors);
    return known;
  }

  [[gnu::noinline]] Interference find_interference(std::uint64_t actors) const {
    std::uint64_t on_cycles = actors;
    for (std::uint64_t before = 0; std::exchange(before, on_cycles) != on_cycles;) {
      std::uint64_t disturbed = 0;
      for (std::uint64_t rest = on_cycles; rest != 0; rest &= rest - 1)
        disturbed |= tables_->may_disturb[std::countr_zero(rest)];
      on_cycles &= disturbed;
    }
    Interference found{actors, on_cycles != 0};
    if (!found.has_cycle || found_.size() > cached_actors || tables_->has_exclusions) return found;
    InterferenceGraph graph;
    for (std::uint64_t rest = actors; rest != 0; rest &= rest - 1) {
      MoverSet& row = graph.of[graph.count++] = 0;
      const std::uint64_t disturbed = tables_->may_disturb[std::countr_zero(rest)];
      MoverSet position = 1;
      for (std::uint64_t others = actors; others != 0; others &= others - 1, position *= 2)
        row |= (disturbed & others & -others) != 0 ? position : 0;
    }
    graph.trim();
    MoverGroups groups;
    find_groups(graph, groups);
    if (groups.are_few(graph.count))
      found.groups = std::make_unique<MoverGroups>(std::move(groups));
    return found;
  }

  // Whether an enabled actor has the same moves at another node.
  bool keeps_its_moves(std::size_t position, Node elsewhere) const {
    const std::size_t actor = offered_at_[position];
    Chunks::Split split;
    tables_->chunks.split(elsewhere, split);
    return tables_->same_moves[tables_->classifiers->classify(actor, split)] ==
           tables_->same_moves[found_[actor] - tables_->compacts.data()];
  }

  // Removes false edges from the interference graph. A mover does not disturb an actor whose moves
  // stay the same after it, also in combination with the other movers found harmless so far.
  void refine(Node node, InterferenceGraph& disturbances) {
    for (std::size_t victim = 0; victim < disturbances.count; ++victim) {
      const LocalMoves& own = *offered_[victim];
      if (tables_->untabled[found_[offered_at_[victim]] - tables_->compacts.data()]) continue;
      tried_.assign(1, node);
      for (std::size_t mover = 0; mover < disturbances.count; ++mover) {
        const LocalMoves& other = *offered_[mover];
        const std::size_t before = tried_.size();
        if ((disturbances.of[mover] >> victim & 1) == 0 || (other.changes & own.changes) != 0 ||
            before * other.options.size() > tuning::interference_lookups) {
          continue;
        }
        bool harmless = true;
        for (std::size_t i = 0; harmless && i < before * other.options.size(); ++i)
          harmless = keeps_its_moves(
              victim, tried_.emplace_back(tried_[i % before] + other.options[i / before].delta));
        if (harmless) {
          disturbances.of[mover] &= ~(MoverSet{1} << victim);
        } else {
          tried_.resize(before);
        }
      }
    }
  }

  [[gnu::noinline]] Steps& expand_in_full(Node node) {
    offered_.clear();
    offered_at_.clear();
    MarkSet enabled;
    CellHash written = 0;
    CellHash written_twice = 0;
    for (std::size_t i = 0; i < found_.size(); ++i) {
      if (found_[i]->options == 0 && found_[i]->special == 0) continue;
      const std::size_t number = found_[i] - tables_->compacts.data();
      const LocalMoves& listed = tables_->local_moves[number];
      const LocalMoves& local =
          tables_->untabled[number] ? untabled_.moves_of(listed.actor, digits_of(node)) : listed;
      if (local.options.empty()) continue;
      offered_.push_back(&local);
      offered_at_.push_back(i);
      enabled |= local.enabled;
      written_twice |= written & local.shared_writes;
      written |= local.shared_writes;
    }
    if (written_twice == 0 || tables_->layout.model().concurrency().one_at_a_time) {
      return generator_.compose(node, enabled, offered_,
                                [this, node](InterferenceGraph& graph) { refine(node, graph); });
    }
    // Two movers that write the same value to one cell must not have their deltas added.
    Steps& steps = labelled_.compose(digits_of(node));
    for (Node& target : steps.targets()) {
      labelled_.apply_to_key(std::exchange(target, node), digits_of(node), &target);
    }
    return steps;
  }

  const Digits& digits_of(Node node) {
    if (std::exchange(decoded_, node) != node) tables_->indexing.unpack(&node, digits_);
    return digits_;
  }

  std::shared_ptr<const Tables> tables_;
  SuccessorGenerator generator_;
  LabelledSteps labelled_;
  CountedVector<const CompactMoves*> found_;
  CountedVector<const LocalMoves*> offered_;
  CountedVector<std::size_t> offered_at_;  // their positions in found_
  CountedVector<Interference> interferences_;
  std::vector<Node> tried_;
  LocalMovesCache untabled_;
  Node decoded_ = ~Node{0};
  Digits digits_;
};

CompactMoves compact_of(const LocalMoves& local, const Tables& tables) {
  const MarkLayout& layout = tables.layout;
  if (!layout.is_inline() || layout.actors().size() > 64) return {.special = 1};
  if (local.options.empty()) return {};
  const bool free = layout.reduction().serialized || tables.all_forced ||
                    (!local.forced && local.excluded.empty());
  return {local.options.front(),
          layout.model().concurrency().one_at_a_time ? 0 : local.shared_writes, 1,
          free && local.options.size() == 1 ? 0U : 1U};
}

void prepare_serialization(Tables& tables) {
  std::map<std::vector<std::pair<Node, MarkSet>>, std::uint32_t> numbers;
  for (const LocalMoves& local : tables.local_moves) {
    std::vector<std::pair<Node, MarkSet>> options;
    for (const auto [delta, moved] : local.options) options.emplace_back(delta, moved);
    tables.same_moves.push_back(
        numbers.try_emplace(std::move(options), numbers.size()).first->second);
  }
  const std::vector<int>& actors = tables.layout.actors();
  if (actors.size() > 64) return;
  const StepReduction& reduction = tables.layout.reduction();
  const auto actor_at = [&](std::size_t bit) { return actors[actors.size() - 1 - bit]; };
  const auto compiled = [&](std::size_t bit) -> const CompiledActor& {
    return tables.layout.model().actors()[actor_at(bit)];
  };
  tables.may_disturb.resize(actors.size() + 1);
  for (std::size_t i = 0; i < actors.size(); ++i) {
    for (std::size_t j = 0; j < actors.size(); ++j) {
      if (!tables.layout.model().concurrency().may_move_together(actor_at(i), actor_at(j))) {
        tables.has_exclusions = tables.has_exclusions || i != j;
      } else if (compiled(i).writes.intersects(compiled(j).reads | compiled(j).writes) ||
                 (reduction.observes(compiled(i)) && reduction.observes(compiled(j)))) {
        tables.may_disturb[i] |= std::uint64_t{1} << j;
      }
    }
  }
}

}  // namespace

Graph table_graph(MarkLayout layout, const Indexing& indexing, const Chunks& chunks,
                  const std::vector<const MoveTable*>& tables) {
  const auto all = std::make_shared<Tables>(Tables{std::move(layout), indexing, chunks});
  const std::vector<int>& actors = all->layout.actors();
  all->all_forced = !actors.empty() && std::ranges::all_of(actors, [&](int actor) {
    return all->layout.model().concurrency().forced[actor];
  });
  std::vector<std::pair<const Classifier*, std::uint32_t>> parts;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const MoveTable& table = *tables[i];
    const int actor = all->layout.actors()[i];
    parts.emplace_back(table.classifier ? &*table.classifier : nullptr, all->local_moves.size());
    for (const Digits& member : table.members) {
      all->local_moves.emplace_back().fill(all->layout, indexing, actor, member);
      all->compacts.push_back(compact_of(all->local_moves.back(), *all));
    }
    if (!table.classifier) {
      all->local_moves.push_back({.actor = actor});
      all->compacts.push_back({.special = 1});
    }
    all->untabled.resize(all->local_moves.size(), !table.classifier);
  }
  all->classifiers.emplace(parts);
  if (all->layout.reduction().serialized) prepare_serialization(*all);
  return {static_cast<Node>(indexing.configurations()), all->layout.programs(),
          [all](Coins coins) -> Expander {
            return [state = std::make_shared<TableExpander>(all, coins)](Node node) -> Steps& {
              return state->expand(node);
            };
          }};
}

}  // namespace settle::engine
