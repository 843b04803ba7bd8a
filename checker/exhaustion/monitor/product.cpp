#include "checker/exhaustion/monitor/product.h"

#include <cassert>

#include "checker/exhaustion/graph/loops.h"
#include "core/base/hash.h"

namespace settle::engine {
namespace {

// A direct-mapped cache from sets of marks to a fixed number of words.
class WordCache {
 public:
  explicit WordCache(int words) : stride_(words + 2), slots_(size * stride_) {}

  void clear() { ++epoch_; }

  // fill(words) computes them.
  template <class Fill>
  const std::uint64_t* get(MarkSet marks, const Fill& fill) {
    const std::uint64_t mask = marks.bits();
    std::uint64_t* const slot = &slots_[(mask < size ? mask : mix(mask, 0) >> 56) * stride_];
    if (slot[0] != epoch_ || slot[1] != mask) {
      slot[0] = epoch_;
      slot[1] = mask;
      fill(slot + 2);
    }
    return slot + 2;
  }

 private:
  static constexpr std::size_t size = 256;

  std::size_t stride_;
  CountedVector<std::uint64_t> slots_;
  std::uint64_t epoch_ = 1;
};

}  // namespace

class alignas(apart) Product::Stepper {
 public:
  Stepper(const Product& product, const Graph& base, Coins coins)
      : product_(product),
        words_(product.monitor_.words()),
        expand_(base.expander(coins)),
        peek_(base.expander(Coins::adversarial)),
        advanced_(words_ + 1),
        kept_(words_) {}

  Steps& expand(const std::uint64_t* key, KeyStore::Keys& out) {
    const Monitor& monitor = product_.monitor_;
    Steps& steps = expand_(product_.unpack(key, state_));
    advanced_.clear();
    const std::size_t before = out.size();
    out.resize(before + steps.size * product_.key_words());
    std::uint64_t* next = out.data() + before;
    steps.filter([&](std::size_t i) {
      const std::uint64_t* const advanced =
          advanced_.get(steps.moved[i], [&](std::uint64_t* words) {
            words[words_] =
                monitor.advance(state_.data(), steps.enabled, steps.moved[i], words) ? 1 : 0;
          });
      if (advanced[words_] == 0) return false;
      const MarkSet enabled = enabled_at(steps.target[i]);
      const std::uint64_t* const kept =
          kept_.get(enabled, [&](std::uint64_t* words) { monitor.keeps(enabled, words); });
      if (product_.is_packed_) {
        assert((advanced[0] & kept[0]) >> monitor.bits == 0);
        *next++ = steps.target[i] << monitor.bits | (advanced[0] & kept[0]);
        return true;
      }
      *next++ = steps.target[i];
      for (int word = 0; word < words_; ++word) *next++ = advanced[word] & kept[word];
      return true;
    });
    out.resize(next - out.data());
    return steps;
  }

  Steps& expand(Node node) {
    key_.resize(product_.key_words());
    product_.store_.key_of(node, key_.data());
    keys_.clear();
    Steps& steps = expand(key_.data(), keys_);
    product_.store_.find(keys_, steps.target);
    return steps;
  }

 private:
  MarkSet enabled_at(Node node) {
    const std::atomic_ref known(product_.disabled_[node]);
    std::uint64_t disabled = known.load(std::memory_order_acquire);
    if (disabled == 0)
      known.store(disabled = ~peek_(node).enabled.bits(), std::memory_order_release);
    return MarkSet::of_bits(~disabled);
  }

  const Product& product_;
  int words_;
  Expander expand_;
  Expander peek_;
  WordCache advanced_;  // by who moves, with one more word for whether they may
  WordCache kept_;
  Words key_;
  Words state_;
  KeyStore::Keys keys_;
};

Product::Product(const Graph& base, Monitor monitor, const NodeSet& starts, Context& context)
    : monitor_(std::move(monitor)),
      context_(context),
      is_packed_(monitor_.bits + std::bit_width(base.size) < 64),
      store_(key_words()),
      disabled_(base.size) {
  KeyStore::Keys seeds;
  starts.for_each([&](Node node) {
    seeds.push_back(is_packed_ ? node << monitor_.bits : node);
    seeds.resize(seeds.size() + key_words() - 1);
  });
  PerWorker<Stepper> steppers(context, [&] { return Stepper(*this, base, Coins::adversarial); });
  const auto successors = [&](const std::uint64_t* key, KeyStore::Keys& out, int worker) {
    steppers[worker].expand(key, out);
  };
  store_.explore(seeds, successors, context);
  nodes_ = store_.nodes();
}

Node Product::unpack(const std::uint64_t* key, Words& state) const {
  if (!is_packed_) {
    state.assign(key + 1, key + key_words());
    return key[0];
  }
  state.assign(1, key[0] & ((std::uint64_t{1} << monitor_.bits) - 1));
  return key[0] >> monitor_.bits;
}

std::pair<Node, bool> Product::inspect(Node node) const {
  thread_local Words key;
  thread_local Words state;
  key.resize(key_words());
  store_.key_of(node, key.data());
  const Node base = unpack(key.data(), state);
  return {base, std::count(state.begin(), state.end(), 0) == std::ssize(state)};
}

NodeSet Product::at_zero(const NodeSet& base_nodes) const {
  return keep_if(nodes_, "a predicate", context_, [&](Node node, int /*worker*/) {
    const auto [base, is_zero] = inspect(node);
    return is_zero && base_nodes.test(base);
  });
}

NodeSet Product::lift(const NodeSet& base_nodes) const {
  return keep_if(nodes_, "a predicate", context_,
                 [&](Node node, int /*worker*/) { return base_nodes.test(base_of(node)); });
}

NodeSet Product::project(const NodeSet& pairs) const {
  NodeSet base_nodes(disabled_.size());
  for_each_node(pairs, "a predicate", context_,
                [&](Node node, int /*worker*/) { base_nodes.claim(base_of(node)); });
  return base_nodes;
}

Graph Product::graph(const Graph& base) const {
  return {size(), base.programs, [this, base](Coins coins) -> Expander {
            return [stepper = std::make_shared<Stepper>(*this, base, coins)](Node node) -> Steps& {
              return stepper->expand(node);
            };
          }};
}

}  // namespace settle::engine
