// The views of one ViewSpace with their moves, and the steps between them.
//
// A set of views stands for the configurations in which each process has one of them. In a step the
// centre makes one of its moves, and each neighbour makes any move that it has in some view of the
// set that agrees on their link. That covers each real step of each network, and maybe more.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/locality/views.h"
#include "core/model/scheduling.h"

namespace settle {

using ViewSet = std::vector<std::vector<bool>>;  // by star and view

struct View {
  int star = 0;
  std::int64_t number = 0;
};

// What a process does in a step. Without actions it stays as it is.
struct LocalChange {
  Actions actions;
  int next = 0;  // its state, or for a neighbour its end of the link

  friend auto operator<=>(const LocalChange&, const LocalChange&) = default;
};

class ViewGraph {
 public:
  // Throws NoProof if an action may have an evaluation error.
  ViewGraph(const LocalProtocol& local, const ViewSpace& space, const Daemon& daemon);

  const LocalProtocol& local() const { return local_; }
  const ViewSpace& space() const { return space_; }
  const Daemon& daemon() const { return daemon_; }
  const Star& star_of(View view) const { return *space_.stars[view.star]; }
  const ViewSet& all() const { return all_; }
  const std::vector<LocalChange>& moves(View view) const {
    return move_lists_[list_numbers_[view.star][view.number]];
  }
  bool has_program_move(View view) const;
  std::string describe(View view) const { return space_.describe(star_of(view), view.number); }

  static bool has(const ViewSet& views, View view) { return views[view.star][view.number]; }
  static void for_each(const ViewSet& views, const std::function<void(View)>& visit);
  static ViewSet select(ViewSet views, const std::function<bool(View)>& keep);
  // Drops views that no configuration of the set has. The configurations stay the same.
  ViewSet prune(ViewSet views) const;

 private:
  using LinkSet = std::vector<bool>;  // by the own and the far end of a link
  using Side =
      bool LinkEnd::Standing::*;  // the neighbours with a lower, or a higher id. Null is all

  void add_supports(View view, LinkSet& supports) const;
  // Whether each link on that side is supported by a view of the process at its other end.
  bool is_supported(View view, const LinkSet& supports, Side side) const;
  // The views whose links each have a view of the set at their other end: arc consistency.
  ViewSet consistent(const ViewSet& views) const;
  // The least set that has each view whose neighbours on that side have views in it. By induction
  // on the ids it has every real view, and it lacks those that need an endless chain of ids.
  ViewSet well_founded(const ViewSet& views, Side side) const;

  const LocalProtocol& local_;
  const ViewSpace& space_;
  Daemon daemon_;
  ViewSet all_;
  std::vector<std::vector<LocalChange>> move_lists_;
  std::vector<std::vector<int>> list_numbers_;  // by star and view
};

// The steps from the configurations that a set of views stands for.
class ViewSteps {
 public:
  // The changes are those of the centre and then of each neighbour. All may stay, while a process
  // further off moves. The facts that a claim reads and that are not fixed take every value after.
  using Visitor = std::function<void(const std::vector<LocalChange>& changes, View after)>;

  // Unless `name_actions`, a neighbour's changes tell only which of its actors move.
  ViewSteps(const ViewGraph& graph, const ViewSet& views, bool with_environment, bool name_actions);

  // `effort` weighs a visit against a look-up in a table. Throws NoProof if all visits together
  // come to too much.
  void for_each(View before, int effort, const Visitor& visit);
  std::string describe(View before, const std::vector<LocalChange>& changes, View after) const;

 private:
  struct Walk;

  std::vector<LocalChange> changes_of(View view) const;
  void group_by_lasting_values();
  void choose_changes(Walk& walk);
  void choose_facts(Walk& walk, int link, std::int64_t view);
  bool may_join(const Walk& walk, const LocalChange& change) const;

  const ViewGraph& graph_;
  bool with_environment_;
  bool some_move_ = false;
  std::int64_t effort_ = 0;
  std::vector<Concurrency>
      concurrency_;  // by star; its actors are the programs, then the applications
  std::map<std::pair<int, int>, std::vector<LocalChange>> link_changes_;  // by own and other end
  // For each state and link end, those that differ from it only in facts that may change.
  std::vector<std::vector<std::vector<int>>> like_states_;  // by star
  std::vector<std::vector<int>> like_ends_;
};

}  // namespace settle
