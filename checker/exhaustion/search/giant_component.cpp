#include "checker/exhaustion/search/giant_component.h"

#include <numeric>

#include "checker/exhaustion/tuning.h"

namespace settle::engine {

GiantComponent::GiantComponent(std::span<const Node> seed, const Summary& summary,
                               const NodeSet& open, Context& context)
    : seed_(seed),
      open_(open),
      context_(context),
      members_(open.size()),
      candidates_(open.size()),
      doubtful_sources_(open.size()),
      longest_list_(open.size() / tuning::share_for_a_sweep + 2),
      findings_(context, [summary] { return Findings{summary}; }),
      rough_size_(seed.size()) {
  for (const Node node : seed) members_.set(node);
}

// The ranges that are searched at one time lie far apart, so that they share no cache lines.
void GiantComponent::sweep_candidates(const std::function<void(Node, int)>& visit) const {
  const Node length = range_length(open_.size());
  const Node threads = context_.threads();
  const Node ranges_per_thread = open_.size() / length / threads + 1;
  context_.parallel_for(ranges_per_thread * threads, [&](Node task, int worker) {
    const Node begin = (task % threads * ranges_per_thread + task / threads) * length;
    const Node end = std::min(open_.size(), begin + length);
    for (Node node = begin; (node = candidates_.next_shared(open_, node, end)) < end; ++node) {
      if (!members_.test(node)) visit(node, worker);
    }
  });
}

void GiantComponent::grow(const SearchFrom& search_from) {
  std::atomic<bool> goes_on = true;
  const auto search = [&](Node node, int worker) {
    if (goes_on.load(std::memory_order_relaxed) && !search_from(node, worker)) goes_on = false;
  };
  const auto search_list = [&](std::span<const Node> nodes, bool is_seed) {
    const Node length = range_length(nodes.size());
    context_.parallel_for((nodes.size() + length - 1) / length, [&](Node range, int worker) {
      for (Node i = range * length; i < std::min(nodes.size(), (range + 1) * length); ++i) {
        if (is_seed || is_waiting(nodes[i])) search(nodes[i], worker);
      }
    });
  };
  search_list(seed_, true);
  for (CountedVector<Node> listed; goes_on; listed.clear()) {
    bool is_complete = true;
    findings_.for_each([&](Findings& own) {
      is_complete = is_complete && own.candidates.size() < longest_list_;
      listed.insert(listed.end(), own.candidates.begin(), own.candidates.end());
      own.candidates.clear();
    });
    if (listed.empty()) return;
    if (is_complete) {
      search_list(listed, false);
    } else {
      candidates_ -= members_;
      sweep_candidates(search);
    }
  }
}

ZeroedArray<Node> GiantComponent::list_members() const {
  const Node length = range_length(members_.size());
  std::vector<Node> before(members_.size() / length + 2);  // by range
  for (Node word = 0; 64 * word < members_.size(); ++word)
    before[64 * word / length + 1] += std::popcount(members_.words()[word]);
  std::partial_sum(before.begin(), before.end(), before.begin());
  ZeroedArray<Node> nodes(before.back());
  context_.parallel_for(before.size() - 1, [&](Node range, int /*worker*/) {
    Node* out = nodes.data() + before[range];
    for (Node first = range * length; out < nodes.data() + before[range + 1]; first += 64) {
      for (std::uint64_t rest = members_.words()[first / 64]; rest != 0; rest &= rest - 1)
        *out++ = first + std::countr_zero(rest);
    }
  });
  return nodes;
}

Summary GiantComponent::summary(const Graph& graph) {
  Summary whole = findings_[0].summary;
  MarkSet doubtful;
  const auto collect = [&](const Findings& own) {
    whole.add(own.summary);
    doubtful |= own.doubtful_marks;
  };
  findings_.for_each(collect);
  if (doubtful.is_subset_of(whole.moved)) return whole;
  PerWorker<Expander> expanders = expanders_of(graph, Coins::adversarial, context_);
  for_each_node(doubtful_sources_, "a giant component", context_, [&](Node node, int worker) {
    part_of(worker).add_edges(node, expanders[worker](node));
  });
  findings_.for_each(collect);
  return whole;
}

}  // namespace settle::engine
