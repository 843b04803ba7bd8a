// The emptiness check by components: fair cycles, and fair end components.
//
// Fairness is judged on edges: a constraint counts as taken in a component only along an edge
// within it. A component that neglects a strong constraint may still have a fair part, so it is
// searched again without the nodes that enable that constraint. Likewise one that loses messages on
// a link and delivers none there is searched again without the edges that lose them. Under random
// coins a choice counts only if all its outcomes stay in the component, so a component that splits
// is searched again too, and what is left are end components.
#pragma once

#include "checker/exhaustion/search/components.h"
#include "checker/exhaustion/steps/mark_layout.h"

namespace settle::engine {

// Which infinite executions count.
struct Acceptance {
  enum class Rule { any, some_program_moves, fair };

  // What the daemon promises of infinite executions.
  static Acceptance of_daemon(const MarkLayout& marks, Coins coins);

  // The same with weak constraints in place of strong ones, and with any losses allowed. If it
  // refuses a component, the original refuses every part of that component.
  Acceptance weakened() const;

  // The constraints and deliveries that an execution neglects if it goes through all these nodes
  // and edges again and again. The execution is accepted if there are none.
  MarkSet unmet(const Summary& summary) const;
  // Which of the `unmet` marks an edge makes up for, from a node where `enabled` are enabled.
  MarkSet met_by_edge(MarkSet unmet, MarkSet enabled, MarkSet moved) const;

  friend bool operator==(const Acceptance&, const Acceptance&) = default;

  Rule rule = Rule::any;
  MarkSet programs;
  Coins coins = Coins::adversarial;
  // Under Rule::fair, each constraint is weak unless it is in one of these.
  MarkSet unfair;
  MarkSet strong;
  const NodeSet* recurrent = nullptr;  // if given, one of these must come again and again
  std::vector<LossMarks> lossy_links;  // under Rule::fair
};

struct FairSearch {
  // Each may be called by several workers at once. Returning false ends the search.
  // For the maximal accepted components. Their edges are those with none of the `excluded` marks.
  std::function<bool(std::span<const Node>, MarkSet excluded)> at_component;
  std::function<bool(Node)> at_end;  // where an execution may end; it may be left out
};

// The graph without the edges that have one of these marks.
Graph without_marks(const Graph& graph, MarkSet excluded);

// Searches what the roots lead to within the region. Says whether it ran to its end.
bool search_fair_components(const Graph& graph, const NodeSet& roots, NodeSet region,
                            const Acceptance& acceptance, const FairSearch& search,
                            Context& context);

// Whether some execution from a root stays in the region for ever, or ends in it.
bool has_accepted_run(const Graph& graph, const NodeSet& roots, NodeSet region,
                      const Acceptance& acceptance, Context& context);

// All the nodes at which such an execution cycles or ends.
struct AcceptedNodes {
  NodeSet cycles;  // the nodes of the accepted components
  NodeSet ends;
};
AcceptedNodes find_accepted(const Graph& graph, const NodeSet& roots, NodeSet region,
                            const Acceptance& acceptance, Context& context);

}  // namespace settle::engine
