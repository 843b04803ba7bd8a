// What a longest path in rounds must know of a node beside its time.
//
// The plain method pairs each node with the set of constraints that the round still waits for. But
// a smaller set can only make the execution count more, and by one round at most. So a node keeps
// its time with a fresh round, and a short list of sets: the time is one more if the round waits
// for no member of some set in the list. That takes one pass over the edges, and no product.
#pragma once

#include <cassert>
#include <span>
#include <unordered_set>
#include <vector>

#include "checker/exhaustion/graph/loops.h"
#include "core/base/hash.h"

namespace settle::engine {

class RoundSlack {
 public:
  RoundSlack(Node size, const Context& context) : lists_(size), pools_(context) {}

  // Whether the time from the node is one more when the round waits only for `waiting`, which may
  // name constraints that are disabled there. That is so at each node that has not been given a
  // list.
  bool gains(Node node, MarkSet waiting) const {
    const List* list = list_of(node);
    return list == nullptr || std::any_of(list->begin(), list->end(),
                                          [&](MarkSet set) { return !set.intersects(waiting); });
  }

  // Initializes a node on a cycle with the least list, from which `update` iterates to a fixpoint.
  void reset(Node node, MarkSet enabled, int worker) {
    pools_[worker].scratch = {enabled};
    store(node, pools_[worker]);
  }

  struct Update {
    bool one_more = false;  // the node's time is one more than that of its best targets
    bool changed = false;   // its list is not what it was
  };
  // Works out the list of a node from those of its targets with the greatest time. `best` says
  // which edges lead to one.
  Update update(Node node, const Steps& steps, const std::vector<std::size_t>& best, int worker) {
    Lists& lists = pools_[worker];
    List& list = lists.scratch;
    list = {steps.enabled};
    const MarkSet nobody;
    bool one_more = false;
    for (std::size_t k = 0; k < best.size() && !one_more; ++k) {
      const List* after = list_of(steps.target[best[k]]);
      for (const MarkSet later : after != nullptr ? std::span(*after) : std::span(&nobody, 1)) {
        const MarkSet set = (later & steps.enabled) - steps.moved[best[k]];
        one_more = one_more || set.empty();
        const auto is_smaller = [&](MarkSet member) { return member.is_subset_of(set); };
        if (std::ranges::any_of(list, is_smaller)) continue;
        std::erase_if(list, [&](MarkSet member) { return set.is_subset_of(member); });
        list.push_back(set);
      }
    }
    if (one_more) list = {steps.enabled};
    assert(std::ranges::none_of(list, [&](MarkSet a) {
      return std::ranges::any_of(list, [&](MarkSet b) { return a != b && a.is_subset_of(b); });
    }));
    return {one_more, store(node, lists)};
  }

 private:
  using List = std::vector<MarkSet>;  // no set in it contains another
  struct ListHash {
    std::size_t operator()(const List& list) const {
      std::uint64_t hash = 0;
      for (const MarkSet set : list) hash = mix(hash, set.bits());
      return hash;
    }
  };
  struct Lists {
    std::unordered_set<List, ListHash, std::equal_to<>, CountedAllocator<List>> known;
    List scratch;
  };

  const List* list_of(Node node) const { return std::atomic_ref(lists_[node]).load(); }
  bool store(Node node, Lists& lists) {
    std::sort(lists.scratch.begin(), lists.scratch.end());
    const List* old = list_of(node);
    if (old != nullptr && *old == lists.scratch) return false;
    auto known = lists.known.find(lists.scratch);
    if (known == lists.known.end()) known = lists.known.insert(lists.scratch).first;
    std::atomic_ref(lists_[node]).store(&*known, std::memory_order_release);
    return true;
  }

  ZeroedArray<const List*> lists_;
  PerWorker<Lists> pools_;
};

}  // namespace settle::engine
