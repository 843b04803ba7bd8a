// Questions about all the configurations: which meet a condition, and how long each start may take.
#include <limits>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/answers/cost.h"
#include "checker/exhaustion/answers/liveness.h"
#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/search/reach.h"

namespace settle::engine {
namespace {

constexpr std::uint32_t endless = std::numeric_limits<std::uint32_t>::max();

// The nodes from which the cost has no bound.
NodeSet endless_nodes(ExecutionGraph& executions, const LivenessSearch& search, const Graph& graph,
                      const Query& query) {
  const auto& cost = std::get<Cost>(query.kind);
  Context& context = executions.context();
  const NodeSet& region = search.without_target();
  const auto accepted = [&](const Acceptance& acceptance) {
    return find_accepted(graph, search.roots(), region, acceptance, context);
  };
  const AcceptedNodes pumping = accepted(LongestTimes::pumping(cost.unit, graph.programs));
  NodeSet places = pumping.cycles;
  if (cost.kind == Cost::Kind::longest) {
    places |= pumping.ends;
    // A globally fair cycle takes time, so it is among the pumping cycles already.
    if (!executions.is_globally_fair()) places |= accepted(executions.fairness(query.coins)).cycles;
  }
  const NodeSet waiting = reach_within(graph, search.roots(), region, context);
  return able_to_reach(confine(graph, region), waiting, places, context);
}

// Raises the time of each configuration that the query starts in to its worst case from there.
void add_times(ExecutionGraph& executions, const Query& query,
               const ZeroedArray<std::uint32_t>& worst) {
  const auto& cost = std::get<Cost>(query.kind);
  const LivenessSearch search(executions, {cost.wait});
  const Graph graph = cost.kind == Cost::Kind::longest ? executions.graph()
                                                       : counting_graph(executions, cost).graph;
  const Acceptance miss = executions.fairness(Coins::adversarial).weakened();
  std::optional<LongestTimes> times;
  times.emplace(graph, search.roots(), search.without_target(), Clock{cost.unit}, miss,
                executions.context());
  NodeSet unbounded(graph.size);
  if (times->pumps() || times->may_avoid_target())
    unbounded = endless_nodes(executions, search, graph, query);
  if (times->pumps()) {
    times.emplace(graph, search.roots() - unbounded, search.without_target() - unbounded,
                  Clock{cost.unit}, miss, executions.context());
  }
  search.roots().for_each([&](Node node) {
    std::uint32_t& time = worst[executions.configuration_of(node)];
    time = std::max(time, unbounded.test(node) ? endless : times->from(node));
  });
}

// The longest first, and of equal ones the least.
std::vector<Node> worst_of(const NodeSet& starts, const ZeroedArray<std::uint32_t>& times,
                           std::size_t count) {
  const auto is_worse = [&](Node a, Node b) {
    return std::pair(times[b], a) < std::pair(times[a], b);
  };
  std::vector<Node> heap;
  starts.for_each([&](Node node) {
    if (heap.size() == count && !is_worse(node, heap.front())) return;
    heap.push_back(node);
    std::ranges::push_heap(heap, is_worse);
    if (heap.size() <= count) return;
    std::ranges::pop_heap(heap, is_worse);
    heap.pop_back();
  });
  std::ranges::sort_heap(heap, is_worse);
  return heap;
}

}  // namespace

Listing list_configurations(StateSpaces& spaces, const Question& question, std::size_t limit) {
  KripkeStructure& structure = spaces.whole();
  const Query& query = question.cases.front();
  const NodeSet found = structure.select(std::get<BadConfiguration>(query.kind).bad,
                                         *executions_of(structure, query)->configurations());
  Listing listing{found.count()};
  for (Node node = found.next(0, found.size());
       node < found.size() && listing.configurations.size() < limit;
       node = found.next(node + 1, found.size())) {
    structure.context().poll();
    listing.configurations.push_back(structure.model().decode(structure.space().digits_of(node)));
  }
  return listing;
}

StartCensus census_of_starts(StateSpaces& spaces, const Question& question, std::size_t worst) {
  // A quotient is enough to count the starts, but not to list them.
  KripkeStructure& structure = spaces.structure_of(
      worst > 0 ? nullptr : spaces.planner().quotient_for(question.cases, false).quotient);
  const Space& space = structure.space();
  const ZeroedArray<std::uint32_t> times(space.size());
  NodeSet starts(space.size());
  for (const Query& query : question.cases) {
    const std::shared_ptr<ExecutionGraph> executions = executions_of(structure, query);
    starts |= *executions->sources();
    add_times(*executions, query, times);
  }
  if (space.has_wide_weights() && space.count(starts).rounded() >= 0x1p64L)
    throw Unfinished(Unfinished::Cause::size, "a histogram takes fewer than 2^64 starts");
  StartCensus census;
  starts.for_each([&](Node node) {
    const std::uint32_t time = times[node];
    if (time != endless && time >= census.histogram.size()) census.histogram.resize(time + 1);
    (time == endless ? census.unbounded : census.histogram[time]) +=
        space.has_wide_weights() ? static_cast<std::uint64_t>(space.wide_weight(node).rounded())
                                 : space.weight(node);
  });
  if (worst == 0) return census;
  for (const Node node : worst_of(starts, times, worst)) {
    structure.context().poll();
    census.worst.push_back({space.model().decode(space.digits_of(node)),
                            times[node] == endless ? Amount{Amount::Kind::unbounded}
                                                   : Amount{Amount::Kind::exact, times[node]}});
  }
  return census;
}

}  // namespace settle::engine
