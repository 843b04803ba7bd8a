// What a longest path in rounds must know of a node beside its time.
//
// The plain method pairs each node with the set of constraints that the round still waits for. But
// a smaller set can only make the execution count more, and by one round at most. So a node keeps
// its time with a fresh round, and a short list of sets: the time is one more if the round waits
// for no member of some set in the list. That takes one pass over the edges, and no product.
#pragma once

#include <unordered_set>
#include <vector>

#include "checker/exhaustion/graph/loops.h"

namespace settle::engine {

class RoundSlack {
 public:
  RoundSlack(Node size, const Context& context) : lists_(size), pools_(context) {}

  // Whether the time from the node is one more when the round waits only for `waiting`, which may
  // name constraints that are disabled there. That is so at each node that has not been given a
  // list.
  bool gains(Node node, MarkSet waiting) const;

  // Initializes a node on a cycle with the least list, from which `update` iterates to a fixpoint.
  void reset(Node node, MarkSet enabled, int worker);

  struct Update {
    bool one_more = false;  // the node's time is one more than that of its best targets
    bool changed = false;   // its list is not what it was
  };
  // Works out the list of a node from those of its targets with the greatest time. `best` says
  // which edges lead to one.
  Update update(Node node, const Steps& steps, const std::vector<std::size_t>& best, int worker);

 private:
  using List = std::vector<MarkSet>;  // no set in it contains another
  struct ListHash {
    std::size_t operator()(const List& list) const;
  };
  struct Lists {
    std::unordered_set<List, ListHash, std::equal_to<>, CountedAllocator<List>> known;
    List scratch;
  };

  const List* list_of(Node node) const { return std::atomic_ref(lists_[node]).load(); }
  bool store(Node node, Lists& lists);

  ZeroedArray<const List*> lists_;
  PerWorker<Lists> pools_;
};

}  // namespace settle::engine
