#include "checker/synthesis/whole_network.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <map>
#include <unordered_map>
#include <utility>

#include "checker/synthesis/tuning.h"
#include "core/base/supervision.h"
#include "core/model/initial.h"

namespace settle::synthesis {
namespace {

using sat::false_literal;
using sat::Literal;
using sat::true_literal;

struct TooLarge {};

// The steps from a configuration are a tree of choices, with one level for each actor. Equal
// subtrees are stored once, and so the many steps that differ only in what no hole decides cost the
// formula little.
class WholeNetwork {
 public:
  WholeNetwork(const CompiledNetwork& network, Formula& formula, Residuals& residuals,
               std::size_t most_configurations, std::int64_t& steps_left)
      : network_(network),
        model_(network.model()),
        formula_(formula),
        circuit_(formula.circuit()),
        residuals_(residuals),
        most_configurations_(most_configurations),
        steps_left_(steps_left),
        sorts_members_(network.has_alike_members()),
        views_(model_.actors().size()) {}

  void add() {
    list_starts();
    reached_ = initial_ = everywhere(model_.initial().holds);
    if (needs_steps()) {
      for (int node = 0; node < size(); ++node) roots_.push_back(choices_from(node));
      initial_ = everywhere(model_.initial().holds);
      reached_ = spread(initial_, everywhere(false_term));
    }
    const Term error = model_.step_error(true);
    for (int node = 0; node < size(); ++node) forbid({reached_[node]}, residual_at(node, error));
    for (const Question& question : network_.questions()) {
      for (const Query& query : question.cases) {
        const bool names_a_member =
            sorts_members_ && Domain{.values = query.bindings}.has_processes();
        if (!question.wants_witness && !query.starts_anywhere() && !names_a_member &&
            !reads_nested_claim(model_.terms(), query.terms()))
          std::visit([&](const auto& kind) { add(kind, query); }, query.kind);
      }
    }
  }

 private:
  struct Option {
    Literal condition = true_literal;
    int action = 0;
    std::vector<Moves::Write> writes;
  };
  struct Options {
    std::vector<Option> all;
    Literal enabled = false_literal;
    std::size_t number = 0;  // among those of its actor
  };
  // A choice lists its branches as pairs of a literal and a child. A child that is negative is the
  // end of a step: ~child is twice the node that it leads to, plus 1 if a program has moved.
  using Choice = std::vector<int>;
  using Branches = std::vector<std::pair<Literal, int>>;
  using StepEnd = std::function<int(const Step&, const Digits&)>;
  using Join = std::function<int(Branches&)>;
  static constexpr int nothing = 0;  // the choice without branches

  int size() const { return static_cast<int>(nodes_.size()); }
  void forbid(sat::Literals together, Term condition = true_term) {
    formula_.forbid(std::move(together), condition);
  }
  Term residual_at(int node, Term condition) {
    residuals_.go_to(nodes_[node]);
    return residuals_.of(condition);
  }
  Literal at(int node, Term condition) { return formula_.holds(residual_at(node, condition)); }

  // Their gates would slow down every call of the solver.
  bool needs_steps() const {
    const auto is_about_steps = [&](const Question& question) {
      return !question.asks<BadConfiguration>() &&
             (!question.asks<FairCycle>() ||
              std::ranges::any_of(question.cases,
                                  [&](const Query& query) { return is_about_reaching(query); }));
    };
    return model_.initial().holds != true_term ||
           std::ranges::any_of(network_.questions(), is_about_steps);
  }

  // Short loops make better lessons, unless they need a way from `initial` or there are none. With
  // a lossy channel, an execution that takes every step need not be fair.
  bool is_about_reaching(const Query& query) const {
    return (model_.daemon().fairness == Fairness::global || query.coins == Coins::random ||
            model_.instance().declared()->initial) &&
           std::ranges::none_of(model_.instance().protocol().variables, &Variable::lossy);
  }

  // The members of a population are put in the order of their states.
  int node_of(const Digits& digits) {
    if (!sorts_members_) return number_of(digits);
    const std::ptrdiff_t cells = std::ssize(digits) / model_.instance().network().size();
    std::vector<Digits> members;
    for (auto first = digits.begin(); first != digits.end(); first += cells)
      members.emplace_back(first, first + cells);
    std::ranges::sort(members);
    Digits sorted;
    for (const Digits& member : members) sorted.insert(sorted.end(), member.begin(), member.end());
    return number_of(sorted);
  }

  int number_of(const Digits& digits) {
    if (const auto known = numbers_.find(digits); known != numbers_.end()) return known->second;
    if (nodes_.size() == most_configurations_) throw TooLarge();
    nodes_.push_back(digits);
    return numbers_[digits] = size() - 1;
  }

  void list_starts() {
    const Term initial = model_.initial().holds;
    Solutions(model_, residuals_.reads_a_hole(initial) ? true_term : initial)
        .for_each([&](const Digits& digits) { return node_of(digits) >= 0; },
                  [&] {
                    Supervision::tick();
                    if (--steps_left_ < 0) throw TooLarge();
                    return true;
                  });
  }

  // An option for each value that the write may have.
  void split(const Behavior::Write& write, std::vector<Option>& options) {
    Terms& terms = formula_.terms();
    const Literal happens = formula_.holds(residuals_.of(write.happens));
    if (happens == false_literal) return;
    const Term digit = residuals_.of(write.digit);
    const Bounds range = terms.bounds(digit);
    const std::int64_t last =
        std::min(range.high, model_.instance().cells()[write.cell].domain.size() - 1);
    for (const Option& earlier : std::exchange(options, {})) {
      const auto add_if = [&](Literal condition) {
        condition = circuit_.both(earlier.condition, condition);
        if (condition != false_literal) options.emplace_back(earlier).condition = condition;
        return condition != false_literal;
      };
      add_if(!happens);
      for (std::int64_t value = std::max<std::int64_t>(range.low, 0); value <= last; ++value) {
        if (--steps_left_ < 0) throw TooLarge();
        if (add_if(
                circuit_.both(happens, formula_.holds(terms.equal(digit, terms.constant(value))))))
          options.back().writes.push_back({write.cell, value});
      }
    }
  }

  const Options& options_of(int actor, const Digits& digits) {
    Digits view;
    for (const int cell : cells_in(model_.actors()[actor].reads)) view.push_back(digits[cell]);
    const auto [entry, is_new] = views_[actor].try_emplace(std::move(view));
    Options& options = entry->second;
    if (!is_new) return options;
    options.number = views_[actor].size();
    residuals_.go_to(digits);
    for (const Behavior::Alternative& alternative : model_.actors()[actor].behavior.alternatives) {
      for (const Behavior::Outcome& outcome : alternative.outcomes) {
        const Literal happens = formula_.holds(residuals_.of(outcome.happens));
        if (happens == false_literal) continue;
        options.enabled = circuit_.either(options.enabled, happens);
        std::vector<Option> ways{{happens, alternative.action}};
        for (const Behavior::Write& write : outcome.writes) split(write, ways);
        options.all.insert(options.all.end(), ways.begin(), ways.end());
      }
    }
    return options;
  }

  // Goes through the steps that Concurrency allows. `nothing` must mean that there is no step.
  // What `end` gives may depend on the node only through the `question`.
  int fold_steps(int node, Term question, const StepEnd& end, const Join& join) {
    const Concurrency& concurrency = model_.concurrency();
    std::vector<const Options*> options;
    options.reserve(model_.actors().size());
    for (int actor = 0; actor < std::ssize(model_.actors()); ++actor)
      options.push_back(&options_of(actor, nodes_[node]));
    std::vector<Digits> after(options.size() + 1, nodes_[node]);  // by the number of movers
    std::vector<int> movers;
    Step step;
    const std::function<int(int)> from = [&](int actor) {
      while (actor < std::ssize(options) &&
             (options[actor]->all.empty() ||
              std::ranges::any_of(
                  movers, [&](int other) { return !concurrency.may_move_together(other, actor); })))
        ++actor;
      if (actor == std::ssize(options)) {
        Supervision::tick();
        if (--steps_left_ < 0) throw TooLarge();
        return step.empty() ? nothing : end(step, after[step.size()]);
      }
      Digits key = after[step.size()];
      key.push_back(static_cast<std::int64_t>(question));
      for (const Move& move : step) key.push_back(-1 - move.action);
      key.insert(key.end(), movers.begin(), movers.end());
      key.push_back(-1 - actor);
      for (const Options* later : std::span(options).subspan(actor)) key.push_back(later->number);
      if (const auto known = folded_.find(key); known != folded_.end()) return known->second;
      Branches branches;
      const Literal may_stay = concurrency.forced[actor] ? !options[actor]->enabled : true_literal;
      if (may_stay != false_literal) branches.emplace_back(may_stay, from(actor + 1));
      movers.push_back(actor);
      for (const Option& option : options[actor]->all) {
        step.push_back({model_.actors()[actor].process, option.action});
        Digits& digits = after[step.size()] = after[step.size() - 1];
        for (const auto [cell, digit] : option.writes) digits[cell] = digit;
        branches.emplace_back(option.condition, from(actor + 1));
        step.pop_back();
      }
      movers.pop_back();
      std::erase_if(branches, [](const auto& branch) { return branch.second == nothing; });
      return folded_[std::move(key)] = branches.empty() ? nothing : join(branches);
    };
    return from(0);
  }

  int choices_from(int node) {
    const auto end = [&](const Step& step, const Digits& after) {
      return ~(2 * node_of(after) +
               (is_program(model_.instance().protocol(), step.front()) ? 1 : 0));
    };
    return fold_steps(node, false_term, end,
                      [&](Branches& branches) { return choice_of(branches); });
  }

  int choice_of(Branches& branches) {
    std::ranges::sort(branches);
    branches.erase(std::ranges::unique(branches).begin(), branches.end());
    if (branches.empty()) return nothing;
    Choice key;
    for (const auto& [condition, child] : branches)
      key.insert(key.end(), {static_cast<int>(condition), child});
    const auto [entry, is_new] = choice_numbers_.try_emplace(std::move(key), choices_.size());
    if (is_new) choices_.push_back(branches);
    return entry->second;
  }

  // A choice with the same steps as these branches, in which equal children and then equal
  // conditions are joined. Where movers read different free choices, such as the faces of a
  // Byzantine process, that turns the product of those choices into their sum.
  int factored(const Branches& branches) {
    Supervision::tick(branches.size());
    std::map<int, sat::Literals> by_child;
    for (const auto& [condition, child] : branches) {
      if (child != nothing && condition != false_literal) by_child[child].push_back(condition);
    }
    Branches joined;
    std::map<Literal, std::vector<int>> by_condition;
    for (auto& [child, conditions] : by_child) {
      const Literal condition = circuit_.any(std::move(conditions));
      if (child < 0) joined.emplace_back(condition, child);
      if (child > 0) by_condition[condition].push_back(child);
    }
    for (const auto& [condition, children] : by_condition) {
      Branches all;
      for (const int child : children)
        all.insert(all.end(), choices_[child].begin(), choices_[child].end());
      joined.emplace_back(condition, children.size() == 1 ? children.front() : factored(all));
    }
    return choice_of(joined);
  }

  Literal some_branch(const Branches& branches, const std::function<Literal(int)>& literal_of) {
    sat::Literals ways;
    for (const auto& [condition, child] : branches)
      ways.push_back(circuit_.both(condition, literal_of(child)));
    return circuit_.any(std::move(ways));
  }

  // For each node, that it has a step to one with the literal.
  std::vector<Literal> has_step_into(const std::vector<Literal>& targets) {
    std::vector<Literal> by_choice;
    const auto literal_of = [&](int child) {
      return child >= 0 ? by_choice[child] : targets[~child / 2];
    };
    for (const Branches& branches : choices_)
      by_choice.push_back(some_branch(branches, literal_of));
    std::vector<Literal> by_node;
    by_node.reserve(roots_.size());
    for (const int root : roots_) by_node.push_back(literal_of(root));
    return by_node;
  }

  std::vector<Literal> everywhere(Term condition) {
    std::vector<Literal> literals;
    literals.reserve(nodes_.size());
    for (int node = 0; node < size(); ++node) literals.push_back(at(node, condition));
    return literals;
  }

  // A node has its literal if a seed leads to it through nodes that are not barred. The solver is
  // free to deny it the others.
  std::vector<Literal> spread(std::vector<Literal> seeds, const std::vector<Literal>& is_barred) {
    if (std::ranges::count(seeds, true_literal) == size()) return seeds;
    for (Literal& literal : seeds) {
      if (literal == true_literal) continue;
      const Literal is_a_seed = std::exchange(literal, circuit_.fresh());
      forbid({is_a_seed, !literal});
    }
    std::vector<Literal> entered(choices_.size());
    for (Literal& literal : entered) literal = circuit_.fresh();
    const auto literal_of = [&](int child) {
      return child >= 0 ? entered[child] : seeds[~child / 2];
    };
    for (int node = 0; node < size(); ++node)
      forbid({seeds[node], !is_barred[node], !literal_of(roots_[node])});
    for (std::size_t i = 0; i < choices_.size(); ++i) {
      for (const auto& [condition, child] : choices_[i])
        forbid({entered[i], condition, !literal_of(child)});
    }
    return seeds;
  }

  void add(const BadConfiguration& kind, const Query& /*query*/) {
    for (int node = 0; node < size(); ++node) forbid({reached_[node]}, residual_at(node, kind.bad));
  }

  void add(const BadStep& kind, const Query& /*query*/) {
    if (!kind.step) {
      const std::vector<Literal> leaves = has_step_into(everywhere(kind.after));
      for (int node = 0; node < size(); ++node)
        forbid({reached_[node], at(node, kind.before), leaves[node]});
      return;
    }
    if (kind.before != true_term || kind.after != true_term) return;
    const auto child_of = [](Literal literal) {
      return literal == false_literal ? nothing : static_cast<int>(literal);
    };
    for (int node = 0; node < size(); ++node) {
      residuals_.go_to(nodes_[node]);
      const Term question = residuals_.of(*kind.step);
      if (question == false_term) continue;
      const auto end = [&](const Step& step, const Digits& after) {
        residuals_.go_to(nodes_[node], &step, &after);
        return child_of(formula_.holds(residuals_.of(*kind.step)));
      };
      const int bad = fold_steps(node, question, end, [&](const Branches& branches) {
        return child_of(some_branch(branches, [](int child) { return Literal{child}; }));
      });
      if (bad != nothing) forbid({reached_[node], Literal{bad}});
    }
  }

  Literal begins_at(int node, const Wait& wait) {
    if (wait.begins == Wait::Begins::at_the_start) return initial_[node];
    return circuit_.both(reached_[node], at(node, wait.trigger));
  }

  void forbid_early_ends(const Wait& wait) {
    Terms& terms = formula_.terms();
    const Term target = at_rest(model_.terms(), wait.target);
    const Term may_end = model_.may_end(true);
    for (int node = 0; node < size(); ++node) {
      const Term ends = residual_at(node, may_end);
      if (ends != false_term)
        forbid({begins_at(node, wait)}, terms.both(ends, terms.negation(residuals_.of(target))));
    }
  }

  void list_edges(int child, Literal condition, Reachability::Edges& edges) {
    if (--steps_left_ < 0) throw TooLarge();
    if (condition == false_literal) return;
    if (child < 0) {
      edges.emplace_back(condition, ~child / 2);
      return;
    }
    for (const auto& [also, next] : choices_[child])
      list_edges(next, circuit_.both(condition, also), edges);
  }

  // It needs every step, so it is left out where some are missing.
  void require_a_way(const std::vector<Literal>& from, const std::vector<Literal>& targets) {
    if (model_.concurrency().faults_act_alone) return;
    Reachability way{std::vector<Reachability::Edges>(nodes_.size()), from, targets};
    for (int node = 0; node < size(); ++node) {
      Reachability::Edges& edges = way.edges[node];
      list_edges(roots_[node], true_literal, edges);
      std::ranges::sort(edges);
      edges.erase(std::ranges::unique(edges).begin(), edges.end());
    }
    formula_.require(std::move(way));
  }

  // Wherever a wait goes, the target must stay within reach. One that must last needs a set of
  // nodes that all have it, and that no step leaves.
  void add(const FairCycle& kind, const Query& query) {
    forbid_early_ends(kind.wait);
    if (!is_about_reaching(query) || kind.on_steps) return;
    const std::vector<Literal> targets = everywhere(kind.wait.target);
    if (kind.target_must_last) {
      std::vector<Literal> seeds(nodes_.size());
      for (Literal& seed : seeds) seed = circuit_.fresh();
      const std::vector<Literal> closed = spread(seeds, everywhere(false_term));
      for (int node = 0; node < size(); ++node) forbid({closed[node], !targets[node]});
      return require_a_way(reached_, closed);
    }
    std::vector<Literal> begins;
    begins.reserve(nodes_.size());
    for (int node = 0; node < size(); ++node) begins.push_back(begins_at(node, kind.wait));
    require_a_way(spread(begins, targets), targets);
  }

  void add(const CanReach& kind, const Query& /*query*/) {
    require_a_way(reached_, everywhere(kind.target));
  }

  // A step of the programs has at least one move.
  void add(const Cost& kind, const Query& query) {
    forbid_early_ends(kind.wait);
    if (kind.unit == Unit::rounds || query.coins == Coins::random ||
        *kind.limit > tuning::most_layers)
      return;
    Waits waits{everywhere(kind.wait.target)};
    Branches starts;
    for (int node = 0; node < size(); ++node)
      starts.emplace_back(circuit_.both(begins_at(node, kind.wait), !waits.has_arrived[node]),
                          roots_[node]);
    forbid({can_wait(waits, factored(starts), *kind.limit)});
  }

  struct Waits {
    std::vector<Literal> has_arrived;            // by node
    std::map<std::vector<int>, int> from_nodes;  // the steps from those of them that still wait
    std::map<std::pair<int, std::int64_t>, Literal> known;
  };

  // It is true if the choice has a step of a program, after which the wait can go on for so many
  // more. The solver is free to make it false otherwise.
  Literal can_wait(Waits& waits, int choice, std::int64_t more) {
    if (choice == nothing) return false_literal;
    if (const auto known = waits.known.find({choice, more}); known != waits.known.end())
      return known->second;
    const Literal result = waits.known[{choice, more}] = circuit_.fresh();
    std::map<Literal, std::vector<int>> ends;
    for (const auto& [condition, child] : Branches(choices_[choice])) {
      if (child >= 0) forbid({condition, can_wait(waits, child, more), !result});
      if (child < 0 && ~child % 2 == 1) ends[condition].push_back(~child / 2);
    }
    for (const auto& [condition, nodes] : ends) {
      const auto [entry, is_new] = waits.from_nodes.try_emplace(nodes);
      if (is_new) {
        Branches branches;
        for (const int node : nodes) branches.emplace_back(!waits.has_arrived[node], roots_[node]);
        entry->second = factored(branches);
      }
      forbid({condition, more == 0 ? true_literal : can_wait(waits, entry->second, more - 1),
              !result});
    }
    return result;
  }

  const CompiledNetwork& network_;
  const Model& model_;
  Formula& formula_;
  sat::Circuit& circuit_;
  Residuals& residuals_;
  std::size_t most_configurations_;
  std::int64_t& steps_left_;
  bool sorts_members_;
  std::deque<Digits> nodes_;
  std::unordered_map<Digits, int, WordsHash> numbers_;
  std::vector<std::map<Digits, Options>> views_;  // by actor, and by the cells that it reads
  std::vector<Branches> choices_{{}};             // the children come first
  std::unordered_map<Choice, int, WordsHash> choice_numbers_;
  std::unordered_map<Digits, int, WordsHash> folded_;
  std::vector<int> roots_;  // by node
  std::vector<Literal> initial_, reached_;
};

}  // namespace

void add_whole_network(const CompiledNetwork& network, Formula& formula, Residuals& residuals,
                       std::size_t most_configurations, std::int64_t& steps_left) {
  const Model& model = network.model();
  if (model.concurrency().bound != 0 || !model.instance().shared_channels().empty()) return;
  try {
    WholeNetwork(network, formula, residuals, most_configurations, steps_left).add();
  } catch (const TooLarge&) {
    steps_left /= 2;  // the later networks are mostly larger still
  }
}

}  // namespace settle::synthesis
