#include "checker/exhaustion/space/key_steps.h"

#include <algorithm>
#include <array>
#include <bit>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {

KeySteps::KeySteps(const MarkLayout& layout, const Packing& packing, Coins coins)
    : layout_(layout),
      packing_(packing),
      generator_(layout, coins),
      labelled_(layout, packing.stored, coins),
      here_(packing),
      offered_(layout.actors().size()),
      offered_effects_(offered_.size()) {
  for (const int actor : layout.actors()) {
    const CompiledActor& compiled = layout.model().actors()[actor];
    actors_.push_back({actor, {packing.fields, cells_in(compiled.reads | compiled.writes)}});
  }
  for (const SharedChannel& channel : layout.model().instance().shared_channels()) {
    channels_.push_back(
        {channel, {packing.fields, {channel.queue, channel.sent, channel.taken, channel.lost}}});
  }
}

KeySteps::Effect* KeySteps::evaluate(ActorViews& known) {
  if (known.outcomes >= tuning::cached_effects) {
    known.views.clear();
    known.effects.clear();
    known.outcomes = 0;
  }
  const Digits& old = digits();
  evaluated_.fill(layout_, packing_.stored, known.actor, old);
  const Moves& moves = evaluated_.moves;
  description_.assign(1, moves.erroneous ? 1 : 0);
  for (const Moves::Outcome& outcome : moves.outcomes) {
    description_.insert(description_.end(), {outcome.action, outcome.first ? 1 : 0,
                                             std::bit_cast<std::int64_t>(outcome.probability),
                                             std::int64_t{outcome.end - outcome.begin}});
    for (const auto [cell, digit] : moves.writes_of(outcome))
      description_.insert(description_.end(), {cell, digit - old[cell]});
  }
  const auto [entry, is_new] = known.effects.try_emplace(description_);
  Effect& effect = entry->second;
  if (!is_new) return &effect;
  effect.local = evaluated_;
  const std::size_t options = moves.outcomes.size();
  known.outcomes += options + 1;
  effect.deltas.resize(packing_.stored.words() * options);
  for (std::size_t k = 0; k < options; ++k) {
    for (const auto [cell, digit] : moves.writes_of(moves.outcomes[k])) {
      const Indexing::Place& place = packing_.stored[cell];
      effect.deltas[place.word * options + k] += (digit - old[cell]) * place.stride;
    }
  }
  return &effect;
}

bool KeySteps::move_to(const std::uint64_t* key) {
  here_.move_to(key);
  const std::uint64_t* const fields = here_.fields();
  std::size_t count = 0;
  MarkSet enabled;
  CellHash written = 0;
  CellHash written_twice = 0;
  bool erroneous = false;
  for (ActorViews& known : actors_) {
    Effect* const effect = known.views.get(fields, [&] { return evaluate(known); });
    const LocalMoves& local = effect->local;
    offered_[count] = &local;
    offered_effects_[count] = effect;
    count += local.options.empty() ? 0 : 1;
    enabled |= local.enabled;
    written_twice |= written & local.shared_writes;
    written |= local.shared_writes;
    erroneous |= local.moves.erroneous;
  }
  offered_count_ = count;
  enabled_ = enabled;
  is_a_sum_ = (written_twice == 0 || layout_.model().concurrency().one_at_a_time) &&
              (channels_.empty() || packing_.stores_fields());
  return !erroneous;
}

Steps& KeySteps::expand(KeyStore::Keys& out) {
  if (!is_a_sum_) return expand_with_labels(out);
  const std::size_t first = out.size();
  Steps& steps = packing_.stored.words() > 1 ? expand_word_by_word(out) : expand_one_word(out);
  if (!channels_.empty()) complete_channels(std::span(out).subspan(first));
  return steps;
}

Steps& KeySteps::expand_one_word(KeyStore::Keys& out) {
  Steps& steps = generator_.compose(*here_.key(), enabled_, {offered_.data(), offered_count_});
  out.insert(out.end(), steps.target, steps.target + steps.size);
  return steps;
}

// Does what complete_step does, for each channel that some enabled actor may use.
void KeySteps::complete_channels(std::span<std::uint64_t> targets) {
  const Indexing& fields = packing_.fields;
  const auto mask_of = [&](int cell) { return (fields[cell].size - 1) * fields[cell].stride; };
  CellHash changed = 0;
  for (const LocalMoves* local : std::span(offered_).first(offered_count_))
    changed |= local->changes;
  for (ChannelViews& known : channels_) {
    const SharedChannel& channel = known.channel;
    const std::array cells{channel.queue, channel.sent, channel.taken, channel.lost};
    if (std::ranges::none_of(cells, [&](int cell) { return (changed & hash_of_cell(cell)) != 0; }))
      continue;
    for (std::size_t at = 0; at < targets.size(); at += fields.words()) {
      std::uint64_t* const key = &targets[at];
      const std::int64_t queue = known.queues.get(key, [&] {
        Digits after;
        fields.unpack(key, after);
        complete_step(layout_.model().instance(), after);
        return after[channel.queue];
      });
      for (const int cell : cells) key[fields[cell].word] &= ~mask_of(cell);
      key[fields[channel.queue].word] |= queue * fields[channel.queue].stride;
    }
  }
}

// The generator makes the same steps in the same order for each word.
Steps& KeySteps::expand_word_by_word(KeyStore::Keys& out) {
  const std::size_t words = packing_.stored.words();
  const std::size_t first = out.size();
  Steps* steps = nullptr;
  for (std::size_t word = 0; word < words; ++word) {
    bool changes = false;
    for (Effect* effect : std::span(offered_effects_).first(offered_count_)) {
      const std::uint64_t* delta = &effect->deltas[word * effect->local.options.size()];
      for (LocalMoves::Option& option : effect->local.options) {
        option.delta = *delta++;
        changes |= option.delta != 0;
      }
    }
    if (changes || word == 0)
      steps = &generator_.compose(here_.key()[word], enabled_, {offered_.data(), offered_count_});
    out.resize(first + steps->size * words);
    for (std::size_t i = 0; i < steps->size; ++i)
      out[first + i * words + word] = changes ? steps->target[i] : here_.key()[word];
  }
  return *steps;
}

Steps& KeySteps::expand_with_labels(KeyStore::Keys& out) {
  const std::size_t words = packing_.stored.words();
  Steps& steps = labelled_.compose(digits());
  for (const Node label : steps.targets()) {
    out.insert(out.end(), here_.key(), here_.key() + words);
    labelled_.apply_to_key(label, digits(), &out[out.size() - words]);
  }
  return steps;
}

}  // namespace settle::engine
