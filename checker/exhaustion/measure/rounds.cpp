#include "checker/exhaustion/measure/rounds.h"

#include <cassert>
#include <span>

#include "core/base/hash.h"

namespace settle::engine {

std::size_t RoundSlack::ListHash::operator()(const List& list) const {
  std::uint64_t hash = 0;
  for (const MarkSet set : list) hash = mix(hash, set.bits());
  return hash;
}

bool RoundSlack::gains(Node node, MarkSet waiting) const {
  const List* list = list_of(node);
  return list == nullptr || std::any_of(list->begin(), list->end(),
                                        [&](MarkSet set) { return !set.intersects(waiting); });
}

bool RoundSlack::store(Node node, Lists& lists) {
  std::sort(lists.scratch.begin(), lists.scratch.end());
  const List* old = list_of(node);
  if (old != nullptr && *old == lists.scratch) return false;
  auto known = lists.known.find(lists.scratch);
  if (known == lists.known.end()) known = lists.known.insert(lists.scratch).first;
  std::atomic_ref(lists_[node]).store(&*known, std::memory_order_release);
  return true;
}

void RoundSlack::reset(Node node, MarkSet enabled, int worker) {
  pools_[worker].scratch = {enabled};
  store(node, pools_[worker]);
}

RoundSlack::Update RoundSlack::update(Node node, const Steps& steps,
                                      const std::vector<std::size_t>& best, int worker) {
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

}  // namespace settle::engine
