#include "checker/exhaustion/search/lasso.h"

#include <cassert>
#include <stdexcept>
#include <unordered_map>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// Finds walks within the accepted component of one node.
class ComponentWalker {
 public:
  ComponentWalker(const Graph& graph, const NodeSet& cycles, Node entry,
                  const Acceptance& acceptance, Context& context)
      : acceptance_(acceptance), component_(graph.size), seen_(graph.size) {
    MarkSet excluded;
    const auto keep_if_entered = [&](std::span<const Node> nodes, MarkSet without) {
      if (std::find(nodes.begin(), nodes.end(), entry) == nodes.end()) return true;
      for (const Node node : nodes) component_.set(node);
      excluded = without;
      return false;
    };
    search_fair_components(graph, NodeSet::only(entry, graph.size), cycles, acceptance,
                           {keep_if_entered}, context);
    assert(component_.test(entry));
    expand_ = PollingExpander{
        confine(without_marks(graph, excluded), component_).expander(acceptance.coins), context};
    context.begin_pass("a counterexample", 0);
    summary_ = Summary(expand_(entry).enabled);
    note_node(entry);
  }

  Steps& expand(Node node) { return expand_(node); }

  void note_node(Node node) {
    summary_.add(Summary(expand_(node).enabled));
    recurs_ = recurs_ || acceptance_.recurrent == nullptr || acceptance_.recurrent->test(node);
  }
  void note_edge(MarkSet moved) { summary_.moved |= moved; }
  bool satisfied() const { return recurs_ && acceptance_.unmet(summary_).empty(); }

  // A walk that ends with the nearest edge that makes up for something which is still unmet.
  Walk meet_a_constraint(Node from) {
    const MarkSet unmet = acceptance_.unmet(summary_);
    return nearest(from, [&](MarkSet enabled, Walk::Edge edge) {
      return acceptance_.met_by_edge(unmet, enabled, edge.moved).count() +
             (!recurs_ && acceptance_.recurrent->test(edge.target) ? 1 : 0);
    });
  }

  // At least one step, to the nearest node that is wanted.
  template <class Wanted>
  Walk go(Node from, const Wanted& wanted) {
    const MarkSet unmet = acceptance_.unmet(summary_);
    return nearest(from, [&](MarkSet enabled, Walk::Edge edge) {
      return wanted(edge.target) ? 1 + acceptance_.met_by_edge(unmet, enabled, edge.moved).count()
                                 : 0;
    });
  }

 private:
  struct Visit {
    Walk::Edge by;
    std::size_t parent = 0;
  };

  // Searches breadth first for the nearest edges with a positive score, and takes the best of them.
  template <class Score>
  Walk nearest(Node from, const Score& score) {
    CountedVector<Visit> visits{{{from, {}}}};
    seen_.set(from);
    std::vector<Walk::Edge> edges;
    int best_score = 0;
    Visit best;
    for (std::size_t next = 0, level_end = 1; next < level_end; ++next) {
      const Steps& steps = expand_(visits[next].by.target);
      edges.clear();
      for (std::size_t i = 0; i < steps.size; ++i)
        edges.push_back({steps.target[i], steps.moved[i]});
      std::sort(edges.begin(), edges.end(), has_fewer_marks);
      for (const Walk::Edge edge : edges) {
        if (const int value = score(steps.enabled, edge); value > best_score) {
          best_score = value;
          best = {edge, next};
        }
        if (seen_.test(edge.target)) continue;
        seen_.set(edge.target);
        visits.push_back({edge, next});
      }
      if (next + 1 == level_end && best_score == 0) level_end = visits.size();
    }
    if (best_score == 0) throw std::logic_error("an accepted component has no accepted loop");
    for (const Visit& visit : visits) seen_.drop(visit.by.target);
    Walk walk{from, {best.by}};
    for (std::size_t at = best.parent; at != 0; at = visits[at].parent)
      walk.edges.push_back(visits[at].by);
    std::reverse(walk.edges.begin(), walk.edges.end());
    return walk;
  }

  const Acceptance& acceptance_;
  NodeSet component_;
  NodeSet seen_;  // empty between two searches
  Expander expand_;
  Summary summary_{MarkSet()};
  bool recurs_ = false;
};

// The choice with the fewest outcomes that has this edge.
EndComponentState::Choice choice_with(const Steps& steps, Walk::Edge edge) {
  std::optional<EndComponentState::Choice> best;
  for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
    end = steps.end_of_choice(begin);
    if (steps.moved[begin] != edge.moved) continue;
    std::vector<Node> targets(steps.target + begin, steps.target + end);
    std::sort(targets.begin(), targets.end());
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    if (!std::binary_search(targets.begin(), targets.end(), edge.target)) continue;
    if (!best || targets.size() < best->targets.size()) best = {edge.moved, std::move(targets)};
  }
  return best.value();
}

// Cuts a stretch out of the loop, or puts one edge in its place, if that leaves it accepted.
bool shorten(Walk& loop, const Acceptance& acceptance, ComponentWalker& walker) {
  const std::size_t length = loop.edges.size();
  std::vector<MarkSet> enabled(length);
  for (std::size_t i = 0; i < length; ++i) enabled[i] = walker.expand(loop.at(i)).enabled;
  // Without the edges [from, to) and the nodes between them, and with these further marks.
  const auto accepted = [&](std::size_t from, std::size_t to, MarkSet moved) {
    Summary summary(enabled[0]);
    summary.moved = moved;
    bool recurs = acceptance.recurrent == nullptr;
    for (std::size_t i = 0; i < length; ++i) {
      if (i < from || i >= to) summary.moved |= loop.edges[i].moved;
      if (i > from && i < to) continue;
      summary.add(Summary(enabled[i]));
      recurs = recurs || acceptance.recurrent->test(loop.at(i));
    }
    return recurs && acceptance.unmet(summary).empty();
  };
  for (std::size_t from = 0; from < length; ++from) {
    const Steps& steps = walker.expand(loop.at(from));
    for (std::size_t to = length; to > from; --to) {
      const bool cuts =
          loop.at(from) == loop.at(to) && to - from < length && accepted(from, to, {});
      const auto bridge = with_fewest_marks(steps, [&](std::size_t i) {
        return to > from + 1 && steps.target[i] == loop.at(to) &&
               accepted(from, to, steps.moved[i]);
      });
      if (!cuts && !bridge) continue;
      const auto first = loop.edges.begin() + static_cast<std::ptrdiff_t>(from);
      const auto gap = loop.edges.erase(first, first + static_cast<std::ptrdiff_t>(to - from));
      if (!cuts) loop.edges.insert(gap, *bridge);
      return true;
    }
  }
  return false;
}

}  // namespace

Walk accepted_loop(const Graph& graph, const NodeSet& cycles, Node entry,
                   const Acceptance& acceptance, Context& context) {
  ComponentWalker walker(graph, cycles, entry, acceptance, context);
  Walk loop{entry};
  while (loop.edges.empty() || loop.last() != entry || !walker.satisfied()) {
    const Walk more = walker.satisfied()
                          ? walker.go(loop.last(), [&](Node node) { return node == entry; })
                          : walker.meet_a_constraint(loop.last());
    for (const Walk::Edge edge : more.edges) {
      walker.note_edge(edge.moved);
      walker.note_node(edge.target);
    }
    loop.append(more);
  }
  while (loop.edges.size() <= tuning::longest_shortened_loop && shorten(loop, acceptance, walker))
    context.poll();
  assert(!loop.edges.empty() && loop.last() == entry);
  return loop;
}

// The result is strongly connected: each state is added on a walk from the entry, and gets its
// first choice on a walk to a state that already leads back.
std::vector<EndComponentState> accepted_end_component(const Graph& graph, const NodeSet& cycles,
                                                      Node entry, const Acceptance& acceptance,
                                                      Context& context) {
  ComponentWalker walker(graph, cycles, entry, acceptance, context);
  std::vector<EndComponentState> states{{entry}};
  std::unordered_map<Node, std::size_t> position{{entry, 0}};
  const auto follow = [&](const Walk& walk) {
    for (std::size_t i = 0; i < walk.edges.size(); ++i) {
      const EndComponentState::Choice choice =
          choice_with(walker.expand(walk.at(i)), walk.edges[i]);
      walker.note_edge(choice.moved);
      for (const Node target : choice.targets) {
        if (!position.try_emplace(target, states.size()).second) continue;
        states.push_back({target});
        walker.note_node(target);
      }
      auto& choices = states[position.at(walk.at(i))].choices;
      if (std::find(choices.begin(), choices.end(), choice) == choices.end())
        choices.push_back(choice);
    }
  };
  const auto leads_back = [&](Node node) {
    const auto found = position.find(node);
    return node == entry || (found != position.end() && !states[found->second].choices.empty());
  };
  for (std::size_t closed = 0; closed < states.size() || !walker.satisfied();) {
    if (closed == states.size()) {
      Walk walk = walker.meet_a_constraint(entry);
      if (!leads_back(walk.last())) walk.append(walker.go(walk.last(), leads_back));
      follow(walk);
    } else if (states[closed++].choices.empty()) {
      follow(walker.go(states[closed - 1].node, leads_back));
    }
  }
  assert(std::ranges::none_of(states, [](const auto& state) { return state.choices.empty(); }));
  return states;
}

}  // namespace settle::engine
