#include "checker/exhaustion/answers/liveness.h"

#include <algorithm>
#include <atomic>

#include "checker/exhaustion/measure/longest.h"
#include "checker/exhaustion/search/first_accepted.h"
#include "checker/exhaustion/search/global_fairness.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/structure/reachability.h"
#include "checker/exhaustion/structure/subgraph.h"
#include "checker/exhaustion/structure/tracer.h"
#include "checker/exhaustion/tuning.h"

namespace settle::engine {
namespace {

// Goes on around the loop until the walk, from one of its nodes on, takes more than `bound`.
void unroll_past_bound(const Graph& graph, Walk& walk, std::size_t from, const Walk& loop,
                       Unit unit, std::int64_t bound) {
  const Expander expand = graph.expander(Coins::adversarial);
  const std::size_t entry = walk.edges.size();
  const auto marks_at = [&](std::size_t i) {
    if (i == walk.edges.size()) walk.edges.push_back(loop.edges[(i - entry) % loop.edges.size()]);
    return StepMarks{unit == Unit::rounds ? expand(walk.at(i)).enabled : MarkSet(),
                     walk.edges[i].moved};
  };
  walk.edges.resize(steps_past_bound(from, marks_at, unit, graph.programs, bound));
}

// The first of the shortest among one accepted loop through each entry.
Walk shortest_loop(const Graph& graph, const NodeSet& cycles, const std::vector<Node>& entries,
                   const Acceptance& acceptance, Context& context) {
  std::vector<std::optional<Walk>> loops(entries.size());
  // Once a loop has one step, no later entry can win.
  std::atomic<Node> last_needed = entries.size();
  context.parallel_for(entries.size(), [&](Node i, int /*worker*/) {
    if (i > last_needed) return;
    loops[i] = accepted_loop(graph, cycles, entries[i], acceptance, context);
    if (loops[i]->edges.size() == 1) last_needed = i;
  });
  std::erase_if(loops, [](const auto& loop) { return !loop; });
  return **std::ranges::min_element(loops, {}, [](const auto& loop) { return loop->edges.size(); });
}

// The same with the nodes of the cycles numbered anew, so that each search has small sets.
Walk shortest_loop_among_few(const Graph& graph, const NodeSet& cycles, std::vector<Node> entries,
                             Acceptance acceptance, Context& context) {
  const Subgraph few(cycles);
  const std::span<const Node> members = few.members();
  for (Node& entry : entries) entry = std::ranges::lower_bound(members, entry) - members.begin();
  std::optional<NodeSet> recurrent;
  if (acceptance.recurrent != nullptr)
    acceptance.recurrent = &recurrent.emplace(few.lift(*acceptance.recurrent));
  Walk loop = shortest_loop(few.graph(confine(graph, cycles)), NodeSet::all(few.size()), entries,
                            acceptance, context);
  loop.renumber([&](Node node) { return members[node]; });
  return loop;
}

// It is the first set itself where it can be, since a copy may take gigabytes.
SharedSet intersection(const SharedSet& set, const NodeSet& other) {
  return set->is_subset_of(other) ? set : std::make_shared<NodeSet>(*set & other);
}

}  // namespace

LivenessSearch::LivenessSearch(ExecutionGraph& executions, const FairCycle& query)
    : executions_(executions),
      query_(query),
      without_target_(std::make_shared<NodeSet>(
          executions.where(executions.model().terms().negation(query.wait.target)))),
      roots_(intersection(without_target_, query.wait.begins == Wait::Begins::at_the_start
                                               ? executions.starts()
                                               : executions.scope())) {
  if (query.wait.trigger != true_term)
    roots_ = std::make_shared<NodeSet>(executions.where(query.wait.trigger) & roots());
}

const NodeSet& LivenessSearch::region() const {
  return query_.target_must_last ? executions_.scope() : without_target();
}

const SharedSet& LivenessSearch::waiting_nodes() const {
  if (waiting_nodes_) return waiting_nodes_;
  const NodeSet& scope = executions_.scope();
  // The executions own their scope.
  return waiting_nodes_ = query_.target_must_last ? SharedSet(SharedSet(), &scope)
                                                  : intersection(without_target_, scope);
}

Acceptance LivenessSearch::fairness(Coins coins) const {
  Acceptance acceptance = executions_.fairness(coins);
  if (query_.target_must_last) acceptance.recurrent = without_target_.get();
  return acceptance;
}

Target LivenessSearch::target() const {
  const auto never_leads = [this](bool anywhere, const StepReduction& reduction) {
    const NodeSet& scope = executions_.scope();
    const NodeSet& into = anywhere ? scope : without_target();
    return with_step_into(executions_, scope - without_target(), into, reduction,
                          Seek::at_least_one)
        .empty();
  };
  return {query_.wait.target, std::bind_front(never_leads, true),
          std::bind_front(never_leads, false)};
}

EmptinessCheck& LivenessSearch::search_for(const Acceptance& acceptance) const {
  if (search_ && search_->acceptance() == acceptance) return *search_;
  search_.reset();
  SearchScope scope = executions_.search_scope();
  scope.random_coins = acceptance.coins == Coins::random;
  const Target waited_for = target();
  const StepReduction reduction = executions_.planner().steps_for_liveness(
      scope, !acceptance.strong.empty(), query_.target_must_last ? nullptr : &waited_for);
  return search_.emplace(executions_, roots_, waiting_nodes(), acceptance, reduction);
}

bool LivenessSearch::has_accepted_run(const Acceptance& acceptance) const {
  if (roots().empty()) return false;
  // Two claims often wait in the same nodes, such as those for `legitimate` and `terminal`.
  const auto& left = executions_.last_empty_region;
  if (left && left->first == acceptance && !query_.target_must_last &&
      *left->second == *waiting_nodes())
    return false;
  if (search_for(acceptance).has_accepted_run()) return true;
  search_.reset();
  record_emptiness(acceptance);
  return false;
}

void LivenessSearch::record_emptiness(const Acceptance& acceptance) const {
  if (!query_.target_must_last && roots() == *waiting_nodes())
    executions_.last_empty_region = {acceptance, roots_};
}

NodeSet LivenessSearch::doomed() const {
  if (query_.target_must_last)
    return unable_to_stabilize(executions_.graph(), roots(), without_target(),
                               executions_.context());
  const NodeSet waiting = reached_from(executions_, roots(), {}, waiting_nodes().get());
  return waiting - able_to_reach(executions_, waiting, ~without_target());
}

Trace LivenessSearch::counterexample(Coins coins) const {
  return executions_.is_globally_fair() ? trace(stem_to(doomed()), {})
                                        : accepted_run(fairness(coins));
}

// Each accepted orbit of the quotient holds an accepted node of the model, so only those are
// searched.
Trace LivenessSearch::counterexample_from_quotient(const LivenessSearch& quotient,
                                                   Coins coins) const {
  if (executions_.is_globally_fair() || !executions_.has_nodes_of_space() ||
      !quotient.executions_.has_nodes_of_space() || is_small()) {
    return counterexample(coins);
  }
  const AcceptedNodes orbits = quotient.search_for(quotient.fairness(coins)).places();
  const NodeSet& wanted = orbits.ends.empty() ? orbits.cycles : orbits.ends;
  const Space& reduced = quotient.executions_.space();
  const Space& whole = executions_.space();
  const Graph within = adapt(executions_.graph(), [&](Node /*node*/, Steps& steps) {
    Digits digits;
    steps.filter_choices([&](std::size_t i) {
      whole.decode(steps.target[i], digits);
      return wanted.test(reduced.locate(digits));
    });
  });
  const Digits first = reduced.digits_of(wanted.least().value());
  const Acceptance acceptance = fairness(coins);
  return trace_into(first_accepted(within, NodeSet::only(whole.locate(first), within.size),
                                   region(), acceptance, executions_.context())
                        .value(),
                    executions_.graph(), acceptance);
}

bool LivenessSearch::can_avoid_target(Coins coins) const {
  if (roots().empty()) return false;
  return executions_.is_globally_fair() ? !doomed().empty() : has_accepted_run(fairness(coins));
}

// A shortest walk from a start to one of the places, on which the wait has begun and not ended.
Walk LivenessSearch::stem_to(const NodeSet& places) const {
  const Graph& graph = executions_.graph();
  const NodeSet& starts = executions_.starts();
  Context& context = executions_.context();
  if (query_.wait.begins == Wait::Begins::anywhere)
    return executions_.walk_to(places & without_target());
  if (roots().is_subset_of(starts))
    return shortest_walk(confine(graph, without_target()), roots(), places, context).value();

  // Each node comes twice: as 2i + 1 while the target is waited for, and else as 2i.
  const auto with_flag = [&](Node node, bool waited) {
    return 2 * node + (roots().test(node) || (waited && without_target().test(node)) ? 1 : 0);
  };
  const Graph flagged =
      derived(graph, 2 * graph.size, [&](const Expander& expand, Node node) -> Steps& {
        Steps& steps = expand(node / 2);
        for (Node& target : steps.targets()) target = with_flag(target, node % 2 == 1);
        return steps;
      });
  NodeSet sources(flagged.size);
  NodeSet goals(flagged.size);
  starts.for_each([&](Node node) { sources.set(with_flag(node, false)); });
  places.for_each([&](Node node) { goals.set(2 * node + 1); });
  Walk walk = shortest_walk(flagged, sources, goals, context).value();
  walk.renumber([](Node node) { return node / 2; });
  return walk;
}

// A stem and a loop. If several starts lie on cycles, some are tried for the shortest loop.
std::pair<Walk, Walk> LivenessSearch::lasso(const NodeSet& cycles, const Graph& graph,
                                            const Acceptance& acceptance) const {
  Walk stem = stem_to(cycles);
  const NodeSet entries = cycles & roots() & executions_.starts();
  const Node tries = std::min<Node>(
      tuning::lasso_tries, tuning::nodes_for_lasso_tries / (cycles.count() + cycles.size() / 256));
  const Node spacing = entries.count() / (tries + 1) + 1;
  std::vector<Node> tried{stem.last()};
  Node passed = 0;
  entries.for_each([&](Node entry) {
    if (++passed % spacing == 0) tried.push_back(entry);
  });
  const Walk loop =
      executions_.planner().should_renumber(cycles.count(), cycles.size())
          ? shortest_loop_among_few(graph, cycles, tried, acceptance, executions_.context())
          : shortest_loop(graph, cycles, tried, acceptance, executions_.context());
  return {loop.start == stem.last() ? stem : Walk{loop.start}, loop};
}

std::size_t LivenessSearch::waits_from(const Walk& stem) const {
  std::size_t first = stem.edges.size();
  if (query_.target_must_last) return first;
  for (std::size_t i = first + 1; i-- > 0 && without_target().test(stem.at(i));) {
    if (roots().test(stem.at(i))) first = i;
  }
  return first;
}

Trace LivenessSearch::trace(Walk stem, const Walk& loop) const {
  const std::size_t entry = stem.edges.size();
  const std::size_t focus =
      query_.wait.begins == Wait::Begins::at_the_trigger ? waits_from(stem) : entry;
  stem.append(loop);
  Trace result = trace_of(executions_, stem, executions_.rules());
  result.focus = focus;
  if (!loop.edges.empty()) result.loop = entry;
  return result;
}

bool LivenessSearch::is_small() const {
  return waiting_nodes()->count() <= tuning_of(executions_.context()).small_region;
}

std::pair<AcceptedNodes, Graph> LivenessSearch::places(const Acceptance& acceptance) const {
  if (is_small()) {
    return {
        find_accepted(executions_.graph(), roots(), region(), acceptance, executions_.context()),
        executions_.graph()};
  }
  EmptinessCheck& search = search_for(acceptance);
  return {search.places(), search.graph()};
}

Trace LivenessSearch::accepted_run(const Acceptance& acceptance) const {
  const auto [accepted, graph] = places(acceptance);
  return trace_into(accepted, graph, acceptance);
}

Trace LivenessSearch::trace_into(const AcceptedNodes& accepted, const Graph& graph,
                                 const Acceptance& acceptance) const {
  if (!accepted.ends.empty()) return trace(stem_to(accepted.ends), {});
  if (acceptance.coins == Coins::adversarial) {
    const auto [stem, loop] = lasso(accepted.cycles, graph, acceptance);
    return trace(stem, loop);
  }
  const Walk stem = stem_to(accepted.cycles);
  Trace result = trace(stem, {});
  result.trap = trap_of(executions_, executions_.rules(),
                        accepted_end_component(graph, accepted.cycles, stem.last(), acceptance,
                                               executions_.context()),
                        1);
  return result;
}

Trace LivenessSearch::pump(const Cost& cost) const {
  const Acceptance acceptance = LongestTimes::pumping(cost.unit, executions_.graph().programs);
  const auto [accepted, graph] = places(acceptance);
  auto [stem, loop] = lasso(accepted.cycles, graph, acceptance);
  const std::size_t focus = waits_from(stem);
  const bool unrolled = cost.limit && *cost.limit <= tuning::longest_unrolled_bound;
  if (unrolled) unroll_past_bound(executions_.graph(), stem, focus, loop, cost.unit, *cost.limit);
  Trace result = trace(stem, unrolled ? Walk() : loop);
  result.focus = focus;
  result.pumped = !unrolled;
  return result;
}

}  // namespace settle::engine
