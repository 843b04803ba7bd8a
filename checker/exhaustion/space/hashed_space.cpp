#include "checker/exhaustion/space/hashed_space.h"

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/steps/labelled_steps.h"
#include "core/model/initial.h"

namespace settle::engine {
namespace {

void append_key(const Indexing& indexing, const Digits& digits, KeyStore::Keys& keys) {
  keys.resize(keys.size() + indexing.words());
  indexing.pack(digits, &keys[keys.size() - indexing.words()]);
}

struct KeyExpander {
  // The steps from `digits`, with their targets appended to `out`.
  Steps& expand(const Indexing& indexing, KeyStore::Keys& out) {
    Steps& steps = labelled.compose(digits);
    const std::size_t words = indexing.words();
    key.resize(words);
    indexing.pack(digits, key.data());
    out.resize(out.size() + steps.size * words);
    std::uint64_t* target = out.data() + out.size() - steps.size * words;
    for (const Node label : steps.targets()) {
      std::copy(key.begin(), key.end(), target);
      labelled.apply_to_key(label, digits, target);
      target += words;
    }
    return steps;
  }

  LabelledSteps labelled;
  Digits digits;
  std::vector<std::uint64_t> key;
  KeyStore::Keys keys;
};

}  // namespace

HashedSpace::Exploration HashedSpace::explore(Node most, const StepReduction& reduction) {
  // A bounded daemon may never come to an error that the unbounded one meets here.
  const Term erroneous = model().concurrency().bound == 0 ? model().step_error(true) : false_term;
  context().begin_pass("listing the initial configurations", 0);
  KeyStore::Keys seeds;
  Node work = 0;
  const auto tick = [&] {
    constexpr Node work_between_polls = 1024;
    if (++work % work_between_polls == 0) context().advance(work_between_polls);
    return work / 16 <= most;
  };
  const auto add_seed = [&](const Digits& digits) {
    append_key(indexing(), digits, seeds);
    return tick() && seeds.size() / indexing().words() <= most;
  };
  Exploration result;
  if (!Solutions(model(), model().initial().holds).for_each(add_seed, tick)) return result;

  const MarkLayout marks = layout({.reduction = reduction});
  const Routine is_erroneous(model().terms(), {&erroneous, 1});
  PerWorker<KeyExpander> expanders(
      context(), [&] { return KeyExpander{{marks, indexing(), Coins::adversarial}}; });
  std::mutex mutex;
  const auto successors = [&](const std::uint64_t* key, KeyStore::Keys& out, int worker) {
    KeyExpander& expander = expanders[worker];
    indexing().unpack(key, expander.digits);
    if (is_erroneous.run(expander.digits).front() == 0) {
      expander.expand(indexing(), out);
      return;
    }
    const std::scoped_lock lock(mutex);
    result.error = std::min(result.error.value_or(expander.digits), expander.digits);
  };
  result.complete =
      store_.explore(seeds, successors, context(), most, [&] { return result.error.has_value(); });
  return result;
}

void HashedSpace::decode(Node node, Digits& digits) const {
  thread_local std::vector<std::uint64_t> key;
  key.resize(indexing().words());
  store_.key_of(node, key.data());
  indexing().unpack(key.data(), digits);
}

Space::ColumnReader HashedSpace::columns_of(std::span<const Node> nodes) const {
  thread_local std::vector<std::uint64_t> keys;
  const std::size_t words = indexing().words();
  keys.resize(nodes.size() * words);
  for (std::size_t i = 0; i < nodes.size(); ++i) store_.key_of(nodes[i], &keys[i * words]);
  return [this, words](int cell, std::int64_t* digits) {
    const Indexing::Place& place = indexing()[cell];
    for (std::size_t at = place.word; at < keys.size(); at += words)
      *digits++ = static_cast<std::int64_t>(keys[at] / place.stride % place.size);
  };
}

Node HashedSpace::locate(const Digits& digits) const {
  KeyStore::Keys key;
  append_key(indexing(), digits, key);
  Node node = 0;
  store_.find(key, &node);
  return node;
}

Graph HashedSpace::graph(const StepRules& rules) {
  const auto marks = std::make_shared<const MarkLayout>(layout(rules));
  return {size(), marks->programs(), [this, marks](Coins coins) -> Expander {
            const auto state =
                std::make_shared<KeyExpander>(KeyExpander{{*marks, indexing(), coins}});
            return [this, marks, state](Node node) -> Steps& {
              decode(node, state->digits);
              state->keys.clear();
              Steps& steps = state->expand(indexing(), state->keys);
              store_.find(state->keys, steps.target);
              return steps;
            };
          }};
}

}  // namespace settle::engine
