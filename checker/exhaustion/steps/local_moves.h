// The local moves of one actor: what it can do in one configuration.
#pragma once

#include <span>
#include <vector>

#include "checker/exhaustion/steps/mark_layout.h"
#include "core/model/indexing.h"

namespace settle::engine {

struct LocalMoves {
  struct Option {
    Node delta = 0;  // to the index, if it fits in one word
    MarkSet moved;
  };

  void fill(const MarkLayout& layout, const Indexing& indexing, int of_actor, const Digits& digits);

  std::vector<Option> options;  // one for each outcome in `moves`
  MarkSet enabled;              // the fairness constraints that it could take
  CellHash shared_writes = 0;   // the cells that it writes, of those that others can write too
  // For serialization: the cells that it may change, and those that it depends on. The last bit
  // stands for all the observed cells.
  CellHash changes = 0;
  CellHash depends_on = 0;
  bool may_idle = false;  // each alternative has an outcome that changes nothing
  MarkSet excluded;       // who may not move with it
  bool forced = false;
  bool random = false;  // some alternative has several outcomes
  int actor = 0;
  Moves moves;
};

using EnabledActors = std::span<const LocalMoves* const>;  // in the order of the actors

// For actors without a table: the local moves last worked out, by the digits that each actor uses.
class LocalMovesCache {
 public:
  LocalMovesCache(const MarkLayout& layout, const Indexing& indexing);

  // It lasts until the next call for the same actor.
  LocalMoves& moves_of(int actor, const Digits& digits);

 private:
  struct Entry {
    Digits key;
    LocalMoves local;
  };
  struct ActorCache {
    std::vector<int> cells;
    std::vector<Entry> entries;
    std::size_t misses = 0;
    std::size_t misses_in_a_row = 0;
  };

  const MarkLayout& layout_;
  const Indexing& indexing_;
  std::vector<ActorCache> caches_;
  Digits key_;
};

}  // namespace settle::engine
