// The steps out of a packed configuration, without unpacking it.
//
// An actor's view is the bits of the cells that it reads or writes. Each view is evaluated once,
// and leads to the numbers that the actor's moves add to the words of a key. Many views have the
// same moves, which are kept once and so stay in the processor's cache.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "checker/exhaustion/space/key_store.h"
#include "checker/exhaustion/space/packing.h"
#include "checker/exhaustion/space/view_table.h"
#include "checker/exhaustion/steps/labelled_steps.h"
#include "core/base/hash.h"

namespace settle::engine {

// For one thread.
class KeySteps {
 public:
  // The layout and the packing must outlive it.
  KeySteps(const MarkLayout& layout, const Packing& packing, Coins coins);

  // Finds the moves of each actor at a key, which must last while the members below are used. It
  // is false if some of them have an error.
  bool move_to(const std::uint64_t* key);
  const Digits& digits() { return here_.digits(); }
  // Appends the keys of the targets to `out`.
  Steps& expand(KeyStore::Keys& out);

 private:
  struct Effect {
    LocalMoves local;
    std::vector<std::uint64_t> deltas;  // by word, and then by option
  };
  struct ActorViews {
    int actor = 0;
    ViewTable<Effect*> views;
    std::unordered_map<std::vector<std::int64_t>, Effect, WordsHash> effects;
    std::size_t outcomes = 0;  // of those, and one more for each
  };
  struct ChannelViews {
    SharedChannel channel;
    ViewTable<std::int64_t> queues;  // as they are when the step is complete
  };

  Effect* evaluate(ActorViews& known);
  void complete_channels(std::span<std::uint64_t> targets);
  Steps& expand_one_word(KeyStore::Keys& out);
  Steps& expand_word_by_word(KeyStore::Keys& out);
  Steps& expand_with_labels(KeyStore::Keys& out);

  const MarkLayout& layout_;
  const Packing& packing_;
  SuccessorGenerator generator_;
  LabelledSteps labelled_;
  std::vector<ActorViews> actors_;
  std::vector<ChannelViews> channels_;
  LocalMoves evaluated_;
  std::vector<std::int64_t> description_;

  // These are of the present key.
  PackedConfiguration here_;
  CountedVector<const LocalMoves*> offered_;
  CountedVector<Effect*> offered_effects_;
  std::size_t offered_count_ = 0;
  MarkSet enabled_;
  bool is_a_sum_ = true;  // a step adds the deltas of its movers
};

}  // namespace settle::engine
