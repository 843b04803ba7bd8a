#include "checker/proof/every_network/neighborhoods.h"

#include <algorithm>
#include <optional>

#include "checker/proof/every_network/descent.h"
#include "checker/proof/every_network/view_graph.h"
#include "checker/proof/tuning.h"
#include "core/locality/no_proof.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/scope.h"

namespace settle {
namespace {

class ViewProof {
 public:
  ViewProof(const LocalQuery& query, const ViewGraph& graph)
      : query_(query), graph_(graph), no_bindings_(query.binders.size()), reached_(graph.all()) {
    Scope scope;
    for (const ExprPtr& set : query.binders) scope.forall.push_back({{"", set->span}, set});
    for (const std::unique_ptr<Star>& star : graph.space().stars) {
      try {
        cases_.push_back(cases_of(star->instance, scope));
      } catch (const Error& error) {
        refuse_error_in_view(error, graph.space(), *star, 0);
      }
      most_cases_ = std::max(most_cases_, cases_.back().size());
    }
  }

  void prove() {
    if (query_.initial) {
      narrow(*query_.initial, {}, true);
      const ViewSet& initial = starts_.front().views;
      const auto is_empty = [](const std::vector<bool>& views) {
        return std::ranges::count(views, true) == 0;
      };
      if (!graph_.space().stars.empty() && std::ranges::all_of(initial, is_empty))
        throw NoProof("No configuration meets `initial`.");
    }
    if (query_.from) narrow(*query_.from, no_bindings_, query_.environment);
    for (const ExprPtr& condition : query_.evaluated) in_all_cases(reached_, *condition);
    switch (query_.kind) {
      case LocalQuery::Kind::invariant:
        return prove_invariant();
      case LocalQuery::Kind::stable:
        return prove_stable();
      case LocalQuery::Kind::step:
        return prove_steps();
      case LocalQuery::Kind::descent:
        return prove_descent(graph_, reached_, query_,
                             [&](View view) { return value(view, *query_.goal, {}); });
      case LocalQuery::Kind::settles:
        return prove_at_the_end();
    }
  }

 private:
  using Bindings = std::vector<Value>;

  // Executions start in the configurations that these views stand for.
  struct Starts {
    ViewSet views;
    bool with_environment = true;
  };

  Value value(View view, const Expr& expr, const Bindings& bindings) {
    const Star& star = graph_.star_of(view);
    graph_.space().load(star, view.number, before_);
    try {
      const Value result = evaluate(star.instance, graph_.daemon(), expr, before_, bindings);
      if (result.is_none()) truth_of(result, expr);
      return result;
    } catch (const Error& error) {
      refuse_error_in_view(error, graph_.space(), star, view.number);
    }
  }

  ViewSet having(const ViewSet& views, const Expr& condition, const Bindings& bindings) {
    return ViewGraph::select(
        views, [&](View view) { return value(view, condition, bindings).number() != 0; });
  }

  // A star with fewer cases has no view in the result.
  ViewSet in_case(const ViewSet& views, const Expr& condition, std::size_t position) {
    return ViewGraph::select(views, [&](View view) {
      const std::vector<Bindings>& cases = cases_[view.star];
      return position < cases.size() && value(view, condition, cases[position]).number() != 0;
    });
  }

  ViewSet in_all_cases(const ViewSet& views, const Expr& condition) {
    return ViewGraph::select(views, [&](View view) {
      bool all = true;  // each case is evaluated, for its errors
      for (const Bindings& bindings : cases_[view.star])
        all &= value(view, condition, bindings).number() != 0;
      return all;
    });
  }

  // A view of the first set that is not in the second, in words.
  std::optional<std::string> find_bad_view(const ViewSet& views, const ViewSet& good) const {
    std::optional<std::string> found;
    ViewGraph::for_each(views, [&](View view) {
      if (!found && !ViewGraph::has(good, view)) found = graph_.describe(view);
    });
    return found;
  }

  // A step that leads from a view in `sources` to one that is not `good`, in words.
  std::optional<std::string> find_bad_step(ViewSteps& steps, const ViewSet& sources,
                                           const ViewSet& good) const {
    std::optional<std::string> found;
    ViewGraph::for_each(sources, [&](View before) {
      if (found) return;
      steps.for_each(before, 1, [&](const std::vector<LocalChange>& changes, View after) {
        if (!found && !ViewGraph::has(good, after) && ViewGraph::has(reached_, after))
          found = steps.describe(before, changes, after);
      });
    });
    return found;
  }

  // The same, where each process starts with a good view.
  std::optional<std::string> step_out_of(const ViewSet& good, bool with_environment) const {
    const ViewSet sources = graph_.prune(good);
    ViewSteps steps(graph_, sources, with_environment, false);
    return find_bad_step(steps, sources, good);
  }

  void narrow(const Expr& condition, const Bindings& bindings, bool with_environment) {
    const ViewSet good = having(reached_, condition, bindings);
    const bool closed = !step_out_of(good, with_environment);
    // Applications act from the earlier starts, and could leave a set that is closed only without
    // them.
    if (closed && !with_environment) starts_.clear();
    starts_.push_back({graph_.prune(good), with_environment});
    if (closed) reached_ = starts_.back().views;
  }

  void prove_invariant() {
    const ViewSet views =
        query_.premise ? graph_.prune(having(reached_, *query_.premise, no_bindings_)) : reached_;
    const ViewSet good = in_all_cases(views, *query_.goal);
    const std::optional<std::string> view = find_bad_view(views, good);
    if (!view) return;
    std::string defeat =
        "The condition is false in this neighbourhood, which could not be ruled out:\n" + *view;
    for (const Starts& starts : query_.premise ? std::vector<Starts>() : starts_) {
      if (find_bad_view(starts.views, good)) continue;
      const std::optional<std::string> step = step_out_of(good, starts.with_environment);
      if (!step) return;
      defeat =
          "The condition holds at the start, but a step could lose it in this neighbourhood:\n" +
          *step;
    }
    throw NoProof(defeat);
  }

  void prove_stable() {
    const auto refuse = [](const std::optional<std::string>& step) {
      if (step) throw NoProof("A step could lose the condition in this neighbourhood:\n" + *step);
    };
    if (query_.goal_is_everywhere)
      return refuse(step_out_of(having(reached_, *query_.goal, {}), query_.environment));
    ViewSteps steps(graph_, reached_, query_.environment, false);
    for (std::size_t position = 0; position < most_cases_; ++position) {
      ViewSet good = in_case(reached_, *query_.goal, position);
      ViewSet sources = good;
      if (query_.excuse) {
        ViewGraph::for_each(in_case(reached_, *query_.excuse, position), [&](View view) {
          sources[view.star][view.number] = false;
          good[view.star][view.number] = true;
        });
      }
      refuse(find_bad_step(steps, sources, good));
    }
  }

  void prove_steps() {
    ViewSteps steps(graph_, reached_, query_.environment, true);
    Configuration next;
    ViewGraph::for_each(reached_, [&](View before) {
      const Star& star = graph_.star_of(before);
      graph_.space().load(star, before.number, before_);
      steps.for_each(
          before, proof_tuning::effort_of_evaluating,
          [&](const std::vector<LocalChange>& changes, View after) {
            if (!ViewGraph::has(reached_, after)) return;
            graph_.space().load(star, after.number, next);
            if (!is_true_of(before, step_of(changes), next))
              throw NoProof("The condition could be false of a step in this neighbourhood:\n" +
                            steps.describe(before, changes, after));
          });
    });
  }

  static Step step_of(const std::vector<LocalChange>& changes) {
    Step step;
    for (Process p = 0; p < std::ssize(changes); ++p) {
      for (const int action : {changes[p].actions.program, changes[p].actions.application}) {
        if (action != no_action) step.push_back({p, action});
      }
    }
    return step;
  }

  bool is_true_of(View before, const Step& step, const Configuration& next) const {
    const Star& star = graph_.star_of(before);
    const Expr& goal = *query_.goal;
    try {
      return std::ranges::all_of(cases_[before.star], [&](const Bindings& bindings) {
        return truth_of(
            evaluate_step(star.instance, graph_.daemon(), goal, before_, step, next, bindings),
            goal);
      });
    } catch (const Error& error) {
      refuse_error_in_view(error, graph_.space(), star, before.number);
    }
  }

  void prove_at_the_end() {
    const ViewSet good = in_all_cases(reached_, *query_.goal);
    const ViewSet terminal = graph_.prune(
        ViewGraph::select(reached_, [&](View view) { return !graph_.has_program_move(view); }));
    if (const std::optional<std::string> view = find_bad_view(terminal, good))
      throw NoProof(
          "The condition is false in this neighbourhood, which a terminal configuration could "
          "have:\n" +
          *view);
  }

  const LocalQuery& query_;
  const ViewGraph& graph_;
  const Bindings no_bindings_;                // for what reads no prefix
  std::vector<std::vector<Bindings>> cases_;  // by star
  std::size_t most_cases_ = 0;
  ViewSet reached_;  // it has each view that the claim's executions can have
  std::vector<Starts> starts_;
  Configuration before_;
};

}  // namespace

void prove_on_views(const LocalQuery& query, const Daemon& daemon, int max_degree) {
  for (const ViewSpace& space : view_spaces(query.local, max_degree)) {
    const ViewGraph graph(query.local, space, daemon);
    ViewProof(query, graph).prove();
  }
}

}  // namespace settle
