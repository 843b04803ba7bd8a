#include "checker/sampling/code/machine.h"

#include <algorithm>
#include <cassert>
#include <functional>
#include <numeric>
#include <ranges>

#include "core/base/supervision.h"

namespace settle::sampling {
namespace {

bool stops_early(ExprKind kind) { return kind == ExprKind::forall || kind == ExprKind::exists; }
bool is_extreme(ExprKind kind) { return kind == ExprKind::minimum || kind == ExprKind::maximum; }

int elements_of(const Aggregate& aggregate) {
  return static_cast<int>(Items(aggregate.set).size());
}

int readers_in(const Dimensions& dimensions) {
  std::int64_t readers = dimensions.actors;
  for (const Aggregate& aggregate : dimensions.aggregates) readers += elements_of(aggregate);
  if (readers > std::numeric_limits<int>::max())
    throw Unfinished(Unfinished::Cause::size, "the conditions have too many quantifiers");
  return static_cast<int>(readers);
}

}  // namespace

Machine::Machine(const Dimensions& dimensions)
    : state(dimensions.cells),
      open_calls(dimensions.definitions),
      dimensions_(dimensions),
      any_cell_(dimensions.cells),
      readers_(any_cell_ + 1 + static_cast<int>(dimensions.aggregates.size()),
               readers_in(dimensions)),
      stack_(dimensions.stack) {
  int reader = dimensions.actors;
  for (const Aggregate& aggregate : dimensions.aggregates) {
    const std::size_t size = elements_of(aggregate);
    caches_.push_back(
        {.first_reader = reader,
         .values = CountedVector<Word>(is_extreme(aggregate.kind) ? 2 * size : size)});
    reader += static_cast<int>(size);
  }
  reset();
}

void Machine::undo_writes() {
  for (const Write& old : std::views::reverse(undo_)) state[old.cell] = old.stored;
  undo_.clear();
}

void Machine::recover() {
  undo_writes();
  updates.clear();
  backtracking_.reset();
  is_blocked = false;
  reader_ = no_reader;
  frame = stack_.data();
  arena.rewind({});
  if (std::exchange(depth, 0) > 0) std::ranges::fill(open_calls, 0);
}

void Machine::reset() {
  recover();
  readers_.clear();
  stale_actors.clear();
  for (AggregateCache& cache : caches_) {
    cache.fresh = 0;
    cache.stale.clear();
    std::ranges::fill(cache.values, 0);
    cache.total = 0;
  }
}

void Machine::take_writes(std::vector<Write>& writes) {
  for (const Write& old : undo_) writes.push_back({old.cell, state[old.cell]});
  undo_writes();
}

void Machine::commit(const Write& write) {
  assert(undo_.empty());
  if (std::exchange(state[write.cell], write.stored) == write.stored) return;
  notify(write.cell);
  notify(any_cell_);
}

bool Machine::run_unblocked(const Code& statements, bool at_random) {
  assert(!backtracking_ && !is_blocked);
  backtracking_ = {at_random};
  bool runs_through = false;
  do {
    Supervision::tick();
    backtracking_->made = 0;
    messages = 0;
    statements(*this);
    runs_through = !std::exchange(is_blocked, false);
    if (runs_through) break;
    undo_writes();
    updates.clear();
  } while (change_last_pick());
  backtracking_.reset();
  return runs_through;
}

std::int64_t Machine::next_pick(std::int64_t options) {
  Backtracking& backtracking = backtracking_.value();
  if (backtracking.made == backtracking.picks.size())
    backtracking.picks.push_back({options, draw_or_first(options)});
  return backtracking.picks[backtracking.made++].taken;
}

bool Machine::change_last_pick() {
  for (std::vector<Backtracking::Pick>& picks = backtracking_.value().picks; !picks.empty();
       picks.pop_back()) {
    Backtracking::Pick& last = picks.back();
    if (!last.untried) {
      last.untried.emplace(last.options);
      std::iota(last.untried->begin(), last.untried->end(), 0);
      std::erase(*last.untried, last.taken);
    }
    std::vector<std::int64_t>& untried = *last.untried;
    if (untried.empty()) continue;
    std::swap(untried[draw_or_first(std::ssize(untried))], untried.back());
    last.taken = untried.back();
    untried.pop_back();
    return true;
  }
  return false;
}

void Machine::notify(int cell) {
  readers_.notify(cell, [&](int reader) {
    if (reader < dimensions_.actors) return stale_actors.push_back(reader);
    forget_element(reader);
  });
}

void Machine::forget_element(int reader) {
  const auto cache =
      std::ranges::upper_bound(caches_, reader, {}, &AggregateCache::first_reader) - 1;
  const auto index = static_cast<int>(cache - caches_.begin());
  const int element = reader - cache->first_reader;
  assert(element <= cache->fresh);  // only an element that was evaluated has read a cell
  if (!stops_early(dimensions_.aggregates[index].kind)) {
    cache->stale.push_back(element);
  } else if (std::exchange(cache->values[element], 0) == 0) {
    cache->stale.push_back(element);
    std::ranges::push_heap(cache->stale, std::greater());
  }
  notify(any_cell_ + 1 + index);
}

Word Machine::evaluate_element(int index, int element) {
  Supervision::tick();
  const Aggregate& aggregate = dimensions_.aggregates[index];
  const int outer = std::exchange(reader_, caches_[index].first_reader + element);
  const int outer_reads = std::exchange(reads_left_, dimensions_.most_reads);
  const Arena::Mark mark = arena.mark();
  frame[aggregate.slot] = Items(aggregate.set)[element];
  const Word value = aggregate.body(*this);
  arena.rewind(mark);
  reader_ = outer;
  reads_left_ = outer_reads;
  return value;
}

Word Machine::aggregate(int index) {
  depend_on(any_cell_ + 1 + index);
  return stops_early(dimensions_.aggregates[index].kind) ? evaluate_until_decided(index)
                                                         : accumulate(index);
}

// Like the plain evaluator, it looks no further than the first element that decides. While that one
// is unchanged, a step costs nothing here.
Word Machine::evaluate_until_decided(int index) {
  const bool deciding = dimensions_.aggregates[index].kind == ExprKind::exists;
  AggregateCache& cache = caches_[index];
  while (true) {
    const int next = cache.stale.empty() ? cache.fresh : cache.stale.front();
    if (next == std::ssize(cache.values)) return !deciding;
    if (cache.values[next] != 0 || truth(evaluate_element(index, next)) == deciding) {
      cache.values[next] = 1;
      return deciding;
    }
    if (cache.stale.empty()) {
      ++cache.fresh;
    } else {
      std::ranges::pop_heap(cache.stale, std::greater());
      cache.stale.pop_back();
    }
  }
}

Word Machine::accumulate(int index) {
  const ExprKind kind = dimensions_.aggregates[index].kind;
  const int size = elements_of(dimensions_.aggregates[index]);
  AggregateCache& cache = caches_[index];
  CountedVector<Word>& values = cache.values;
  while (cache.fresh < size || !cache.stale.empty()) {
    const int element = cache.stale.empty() ? cache.fresh : cache.stale.back();
    const Word value = evaluate_element(index, element);
    if (is_collection(value)) return none_word;
    if (value == none_word) fail();
    if (cache.stale.empty()) {
      ++cache.fresh;
    } else {
      cache.stale.pop_back();
    }
    if (!is_extreme(kind)) {
      cache.total += Wide{value} - std::exchange(values[element], value);
      continue;
    }
    values[size + element] = value;
    for (std::size_t node = (size + element) / 2; node > 0; node /= 2) {
      const auto [low, high] = std::minmax(values[2 * node], values[2 * node + 1]);
      values[node] = kind == ExprKind::minimum ? low : high;
    }
  }
  if (is_extreme(kind)) return values[1];
  if (cache.total < least_number || cache.total > std::numeric_limits<Word>::max()) fail();
  return static_cast<Word>(cache.total);
}

}  // namespace settle::sampling
