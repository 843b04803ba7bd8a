#include "checker/exhaustion/steps/local_moves.h"

#include "checker/exhaustion/tuning.h"
#include "core/model/uniform_moves.h"

namespace settle::engine {

namespace {

constexpr CellHash observed_cells = CellHash{1} << 63;

void add_alternative(Moves& moves, const Moves::Alternative& alternative) {
  bool first = true;
  for (const auto& [effect, probability] : alternative) {
    const auto begin = static_cast<std::uint32_t>(moves.writes.size());
    moves.writes.insert(moves.writes.end(), effect.writes.begin(), effect.writes.end());
    moves.outcomes.push_back({effect.action, std::exchange(first, false),
                              alternative.size() == 1 ? 1 : probability, begin,
                              static_cast<std::uint32_t>(moves.writes.size())});
    moves.outcomes.back().messages = effect.messages;
  }
}

// Makes one alternative of those with each DrawKey. The outcomes of an action that write the same
// are joined.
void merge_uniformly(const Behavior& behavior, Moves& moves) {
  weigh_uniformly(behavior, moves);
  std::map<DrawKey, Moves::Alternative> draws;
  for (const Moves::Outcome& outcome : moves.outcomes)
    draws[draw_key(behavior, outcome)][moves.effect_of(outcome)] += outcome.probability;
  moves = {};
  for (const auto& [key, alternative] : draws) add_alternative(moves, alternative);
}

}  // namespace

void LocalMoves::fill(const MarkLayout& layout, const Indexing& indexing, int of_actor,
                      const Digits& digits) {
  actor = of_actor;
  layout.model().find_moves(actor, digits, moves);
  if (!layout.messages().empty()) layout.model().count_messages(actor, digits, moves);
  if (moves.outcomes.size() > 1 && layout.picks_uniformly()) {
    merge_uniformly(layout.model().actors()[actor].behavior, moves);
  } else if (moves.outcomes.size() > 1) {
    // Outcomes that write the same are joined, and repeated alternatives are dropped. Each would
    // multiply the number of steps.
    for (const auto& alternative : std::exchange(moves, {}).alternatives())
      add_alternative(moves, alternative);
  }
  options.clear();
  enabled = {};
  shared_writes = 0;
  excluded = layout.excluded_by(actor);
  forced = layout.model().concurrency().forced[actor];
  random = false;
  changes = 0;
  may_idle = true;
  bool idles = true;  // the alternative under way
  const CellSet& observed = layout.reduction().observed;
  for (const Moves::Outcome& outcome : moves.outcomes) {
    Option& option = options.emplace_back(Option{0, layout.marks_of(actor, outcome.action)});
    option.moved |= layout.marks_of_messages(actor, outcome.messages);
    if (outcome.first) may_idle = std::exchange(idles, false) && may_idle;
    bool changes_nothing = true;
    for (const auto [cell, digit] : moves.writes_of(outcome)) {
      option.delta += (digit - digits[cell]) * indexing[cell].stride;
      if (layout.shared_writes().test(cell)) shared_writes |= hash_of_cell(cell);
      if (digit == digits[cell]) continue;
      changes_nothing = false;
      changes |=
          hash_of_cell(cell) | (!observed.empty() && observed.test(cell) ? observed_cells : 0);
    }
    idles = idles || changes_nothing;
    enabled |= option.moved & layout.constraints();
    random = random || !outcome.first;
  }
  may_idle = may_idle && idles;
  depends_on = (changes & observed_cells) | layout.cells_used_by(actor);
}

LocalMovesCache::LocalMovesCache(const MarkLayout& layout, const Indexing& indexing)
    : layout_(layout), indexing_(indexing), caches_(layout.model().actors().size()) {}

LocalMoves& LocalMovesCache::moves_of(int actor, const Digits& digits) {
  ActorCache& cache = caches_[actor];
  const CompiledActor& compiled = layout_.model().actors()[actor];
  if (cache.entries.empty()) {
    cache.cells = cells_in(compiled.reads | compiled.writes);
    cache.entries.resize(1);
  }
  if (cache.misses_in_a_row >= tuning::misses_before_bypass &&
      ++cache.misses_in_a_row < 64 * tuning::misses_before_bypass) {
    Entry& entry = cache.entries.front();
    entry.key.clear();
    entry.local.fill(layout_, indexing_, actor, digits);
    return entry.local;
  }
  key_.resize(cache.cells.size() + 1);  // never empty, unlike the key of an unused entry
  std::uint64_t folded = 0;
  for (std::size_t i = 0; i < cache.cells.size(); ++i)
    folded = folded * 0x9e3779b97f4a7c15U + (key_[i] = digits[cache.cells[i]]);
  key_.back() = 0;
  // The cache grows with its misses, so that a short search does not allocate a large one.
  if (const std::size_t size = cache.entries.size();
      cache.misses > 4 * size && size < tuning::cached_moves) {
    cache.misses = 0;
    if (size * compiled.behavior.outcome_count() < tuning::cached_outcomes)
      cache.entries.resize(4 * size);
  }
  Entry& entry = cache.entries[(mix(folded, 0) >> 32) & (cache.entries.size() - 1)];
  const bool is_known = entry.key == key_;
  cache.misses_in_a_row = is_known || cache.misses_in_a_row >= tuning::misses_before_bypass
                              ? 0
                              : cache.misses_in_a_row + 1;
  if (!is_known) {
    ++cache.misses;
    entry.key = key_;
    entry.local.fill(layout_, indexing_, actor, digits);
  }
  return entry.local;
}

}  // namespace settle::engine
