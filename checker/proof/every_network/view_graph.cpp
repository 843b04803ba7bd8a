#include "checker/proof/every_network/view_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <set>

#include "checker/proof/tuning.h"
#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/locality/no_proof.h"

namespace settle {
namespace {

// For each item, the positions of all that are equal to it.
template <class Item>
std::vector<std::vector<int>> equals_of(const std::vector<Item>& items) {
  std::map<Item, std::vector<int>> groups;
  for (int i = 0; i < std::ssize(items); ++i) groups[items[i]].push_back(i);
  std::vector<std::vector<int>> equals;
  equals.reserve(items.size());
  for (const Item& item : items) equals.push_back(groups[item]);
  return equals;
}

}  // namespace

ViewGraph::ViewGraph(const LocalProtocol& local, const ViewSpace& space, const Daemon& daemon)
    : local_(local), space_(space), daemon_(daemon) {
  for (const std::unique_ptr<Star>& star : space.stars) {
    all_.emplace_back(star->view_count);
    list_numbers_.emplace_back(star->view_count);
  }
  std::map<std::vector<LocalChange>, int> known;
  for_each_view(local, space, daemon.kind, [&](int position, std::int64_t view, const auto& moves) {
    const Star& star = *space.stars[position];
    std::vector<LocalChange> list;
    list.reserve(moves.size());
    for (const ProcessMove& move : moves)
      list.push_back({move.actions, star.states.after(star.state_of(view), move.writes)});
    const auto [found, added] = known.try_emplace(list, static_cast<int>(move_lists_.size()));
    if (added) move_lists_.push_back(std::move(list));
    all_[position][view] = true;
    list_numbers_[position][view] = found->second;
  });
  all_ = prune(std::move(all_));
}

bool ViewGraph::has_program_move(View view) const {
  return std::ranges::any_of(
      moves(view), [](const LocalChange& move) { return move.actions.program != no_action; });
}

void ViewGraph::for_each(const ViewSet& views, const std::function<void(View)>& visit) {
  for (View view; view.star < std::ssize(views); ++view.star) {
    for (view.number = 0; view.number < std::ssize(views[view.star]); ++view.number) {
      Supervision::tick();
      if (has(views, view)) visit(view);
    }
  }
}

ViewSet ViewGraph::select(ViewSet views, const std::function<bool(View)>& keep) {
  for_each(views, [&](View view) { views[view.star][view.number] = keep(view); });
  return views;
}

void ViewGraph::add_supports(View view, LinkSet& supports) const {
  const Star& star = star_of(view);
  for (int link = 0; link < star.degree(); ++link)
    supports[star.own_end(view.number, link) * space_.ends.size() +
             star.far_end(view.number, link)] = true;
}

bool ViewGraph::is_supported(View view, const LinkSet& supports, Side side) const {
  const Star& star = star_of(view);
  for (int link = 0; link < star.degree(); ++link) {
    const int far = star.far_end(view.number, link);
    if (side != nullptr && !(space_.ends[far].standing.*side)) continue;
    if (!supports[far * space_.ends.size() + star.own_end(view.number, link)]) return false;
  }
  return true;
}

ViewSet ViewGraph::consistent(const ViewSet& views) const {
  LinkSet supports(space_.ends.size() * space_.ends.size());
  for_each(views, [&](View view) { add_supports(view, supports); });
  return select(views, [&](View view) { return is_supported(view, supports, nullptr); });
}

ViewSet ViewGraph::well_founded(const ViewSet& views, Side side) const {
  LinkSet supports(space_.ends.size() * space_.ends.size());
  ViewSet open = views;
  for (bool grown = true; std::exchange(grown, false);) {
    open = select(std::move(open), [&](View view) {
      if (!is_supported(view, supports, side)) return true;
      add_supports(view, supports);
      grown = true;
      return false;
    });
  }
  return select(views, [&](View view) { return !has(open, view); });
}

ViewSet ViewGraph::prune(ViewSet views) const {
  for (;;) {
    ViewSet kept = consistent(views);
    if (local_.protocol.reads.ids) {
      kept = well_founded(kept, &LinkEnd::Standing::lower);
      kept = well_founded(kept, &LinkEnd::Standing::higher);
    }
    if (kept == views) return views;
    views = std::move(kept);
  }
}

// The steps from one view, as they are put together one process after the other.
struct ViewSteps::Walk {
  View before;
  int effort;
  const Visitor& visit;
  std::vector<const std::vector<LocalChange>*> choices;  // by process
  std::vector<LocalChange> changes;
};

ViewSteps::ViewSteps(const ViewGraph& graph, const ViewSet& views, bool with_environment,
                     bool name_actions)
    : graph_(graph), with_environment_(with_environment) {
  for (const std::unique_ptr<Star>& star : graph.space().stars) {
    std::vector<Actor> actors;
    for (const bool application : {false, true}) {
      for (Process p = 0; p <= star->degree(); ++p) actors.push_back({p, application});
    }
    concurrency_.push_back(concurrency_of(graph.daemon(), star->instance.network(), actors));
  }
  ViewGraph::for_each(views, [&](View view) {
    const Star& star = graph.star_of(view);
    const std::vector<LocalChange> own = changes_of(view);
    for (int link = 0; link < star.degree(); ++link) {
      const int end = star.own_end(view.number, link);
      std::vector<LocalChange>& known = link_changes_[{end, star.far_end(view.number, link)}];
      for (const auto& [actions, next] : own) {
        some_move_ |= actions.any();
        LocalChange seen{actions, star.own_ends[link][next]};
        if (!name_actions)
          seen.actions = {std::min(actions.program, 0), std::min(actions.application, 0)};
        if (!name_actions && seen.next == end) seen.actions = {};
        if (std::ranges::find(known, seen) == known.end()) known.push_back(seen);
      }
    }
  });
  group_by_lasting_values();
}

std::vector<LocalChange> ViewSteps::changes_of(View view) const {
  std::vector<LocalChange> changes{{{}, graph_.star_of(view).state_of(view.number)}};
  changes.insert(changes.end(), graph_.moves(view).begin(), graph_.moves(view).end());
  const bool forced = concurrency_[view.star].forced[star_centre] && graph_.has_program_move(view);
  std::erase_if(changes, [&](const LocalChange& change) {
    return (forced && change.actions.program == no_action) ||
           (!with_environment_ && change.actions.application != no_action);
  });
  return changes;
}

void ViewSteps::group_by_lasting_values() {
  std::set<int> changing;
  for (const Fact& fact : graph_.local().facts) {
    if (fact.read_by_claim && !fact.fixed) changing.insert(fact.variable);
  }
  for (const std::unique_ptr<Star>& star : graph_.space().stars) {
    std::vector<std::vector<Value>> states;
    Configuration configuration(star->instance.cells().size());
    for (int state = 0; state < star->state_count(); ++state) {
      Supervision::tick(20);
      star->states.fill(state, configuration);
      std::vector<Value>& values = states.emplace_back();
      for (const int cell : star->states.cells()) {
        if (!changing.contains(star->instance.cells()[cell].variable))
          values.push_back(configuration[cell]);
      }
    }
    like_states_.push_back(equals_of(states));
  }
  std::vector<LinkEnd> ends = graph_.space().ends;
  for (LinkEnd& end : ends)
    std::erase_if(end.cells,
                  [&](const SeenCell& cell) { return changing.contains(cell.variable); });
  like_ends_ = equals_of(ends);
}

void ViewSteps::for_each(View before, int effort, const Visitor& visit) {
  if (!some_move_) return;
  const Star& star = graph_.star_of(before);
  const std::vector<LocalChange> own = changes_of(before);
  Walk walk{before, effort, visit, {&own}};
  for (int link = 0; link < star.degree(); ++link)
    walk.choices.push_back(
        &link_changes_[{star.far_end(before.number, link), star.own_end(before.number, link)}]);
  choose_changes(walk);
}

bool ViewSteps::may_join(const Walk& walk, const LocalChange& change) const {
  const Concurrency& concurrency = concurrency_[walk.before.star];
  const auto an_actor = [&](Process p, const Actions& actions) {
    // A program excludes all that an application of the same process does.
    return actions.program != no_action ? p : p + static_cast<int>(walk.choices.size());
  };
  const auto joining = static_cast<Process>(walk.changes.size());
  for (Process p = 0; p < joining && change.actions.any(); ++p) {
    const Actions& earlier = walk.changes[p].actions;
    if (earlier.any() &&
        !concurrency.may_move_together(an_actor(p, earlier), an_actor(joining, change.actions)))
      return false;
  }
  return true;
}

void ViewSteps::choose_changes(Walk& walk) {
  if (walk.changes.size() == walk.choices.size()) {
    for (const int state : like_states_[walk.before.star][walk.changes.front().next])
      choose_facts(walk, 0, state);
    return;
  }
  for (const LocalChange& change : *walk.choices[walk.changes.size()]) {
    if (!may_join(walk, change)) continue;
    walk.changes.push_back(change);
    choose_changes(walk);
    walk.changes.pop_back();
  }
}

void ViewSteps::choose_facts(Walk& walk, int link, std::int64_t view) {
  const Star& star = graph_.star_of(walk.before);
  if (link == star.degree()) {
    Supervision::tick(walk.effort);
    if ((effort_ += walk.effort) > proof_tuning::max_view_effort)
      throw NoProof(
          "The neighbourhoods have too many steps. Take a smaller degree or smaller types.");
    return walk.visit(walk.changes, {walk.before.star, view});
  }
  const std::vector<int>& ends = star.far_ends[link];
  for (const int end : like_ends_[walk.changes[link + 1].next]) {
    assert(std::ranges::binary_search(ends, end));
    choose_facts(walk, link + 1,
                 view + star.places[link] * (std::ranges::lower_bound(ends, end) - ends.begin()));
  }
}

std::string ViewSteps::describe(View before, const std::vector<LocalChange>& changes,
                                View after) const {
  const Instance& instance = graph_.star_of(before).instance;
  std::vector<std::string> movers;
  for (Process p = 0; p < std::ssize(changes); ++p) {
    const Actions& actions = changes[p].actions;
    if (actions.any()) movers.push_back(instance.network().name(p));
  }
  return fmt::format("{}\nand after a move of {}:\n{}", graph_.describe(before),
                     movers.empty() ? "another process" : joined(movers, " and "),
                     graph_.describe(after));
}

}  // namespace settle
