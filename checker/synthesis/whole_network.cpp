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
        views_(model_.actors().size()) {}

  void add() {
    list_starts();
    for (int node = 0; node < size(); ++node) roots_.push_back(choices_from(node));
    add_reachability();
    const Term error = model_.step_error(true);
    for (int node = 0; node < size(); ++node) forbid({reached_[node], at(node, error)});
    for (const Question& question : network_.questions()) {
      for (const Query& query : question.cases) {
        if (!question.wants_witness && !query.starts_anywhere() &&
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
  };
  // A choice lists its branches as pairs of a literal and a child. A child that is negative is the
  // end of a step: ~child is twice the node that it leads to, plus 1 if a program has moved.
  using Choice = std::vector<int>;
  using Branches = std::vector<std::pair<Literal, int>>;
  using StepEnd = std::function<int(const Step&, const Digits&)>;
  using Join = std::function<int(Branches&)>;
  static constexpr int nothing = 0;  // the choice without branches

  int size() const { return static_cast<int>(nodes_.size()); }
  void forbid(const sat::Literals& together) { circuit_.add(sat::negated(together)); }
  Literal at(int node, Term condition) {
    residuals_.go_to(nodes_[node]);
    return formula_.holds(residuals_.of(condition));
  }

  int node_of(const Digits& digits) {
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
  int fold_steps(int node, const StepEnd& end, const Join& join) {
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
      return branches.empty() ? nothing : join(branches);
    };
    return from(0);
  }

  int choices_from(int node) {
    const auto end = [&](const Step& step, const Digits& after) {
      return ~(2 * node_of(after) +
               (is_program(model_.instance().protocol(), step.front()) ? 1 : 0));
    };
    return fold_steps(node, end, [&](Branches& branches) {
      std::ranges::sort(branches);
      branches.erase(std::ranges::unique(branches).begin(), branches.end());
      Choice key;
      for (const auto& [condition, child] : branches)
        key.insert(key.end(), {static_cast<int>(condition), child});
      const auto [entry, is_new] = choice_numbers_.try_emplace(std::move(key), choices_.size());
      if (is_new) choices_.push_back(branches);
      return entry->second;
    });
  }

  Literal some_branch(const Branches& branches, const std::function<Literal(int)>& literal_of) {
    sat::Literals ways;
    for (const auto& [condition, child] : branches)
      ways.push_back(circuit_.both(condition, literal_of(child)));
    return circuit_.any(std::move(ways));
  }

  // For each node, that it has a step to one with the literal.
  std::vector<Literal> has_step_into(const std::vector<Literal>& targets, bool of_a_program) {
    std::vector<Literal> by_choice;
    const auto literal_of = [&](int child) {
      if (child >= 0) return by_choice[child];
      return of_a_program && ~child % 2 == 0 ? false_literal : targets[~child / 2];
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

  // Each node that can be reached has its literal, and the solver is free to deny it the others.
  void add_reachability() {
    reached_ = initial_ = everywhere(model_.initial().holds);
    if (std::ranges::count(initial_, true_literal) == size()) return;
    for (Literal& literal : reached_) {
      if (literal == true_literal) continue;
      const Literal is_initial = std::exchange(literal, circuit_.fresh());
      forbid({is_initial, !literal});
    }
    std::vector<Literal> entered(choices_.size());
    for (Literal& literal : entered) literal = circuit_.fresh();
    const auto literal_of = [&](int child) {
      return child >= 0 ? entered[child] : reached_[~child / 2];
    };
    for (int node = 0; node < size(); ++node) forbid({reached_[node], !literal_of(roots_[node])});
    for (std::size_t i = 0; i < choices_.size(); ++i) {
      for (const auto& [condition, child] : choices_[i])
        forbid({entered[i], condition, !literal_of(child)});
    }
  }

  void add(const BadConfiguration& kind, const Query& /*query*/) {
    for (int node = 0; node < size(); ++node) forbid({reached_[node], at(node, kind.bad)});
  }

  void add(const BadStep& kind, const Query& /*query*/) {
    if (!kind.step) {
      const std::vector<Literal> leaves = has_step_into(everywhere(kind.after), false);
      for (int node = 0; node < size(); ++node)
        forbid({reached_[node], at(node, kind.before), leaves[node]});
      return;
    }
    if (kind.before != true_term || kind.after != true_term) return;
    const auto number_of = [](Literal literal) {
      return literal == false_literal ? nothing : static_cast<int>(literal);
    };
    for (int node = 0; node < size(); ++node) {
      residuals_.go_to(nodes_[node]);
      if (residuals_.of(*kind.step) == false_term) continue;
      const auto end = [&](const Step& step, const Digits& after) {
        residuals_.go_to(nodes_[node], &step, &after);
        return number_of(formula_.holds(residuals_.of(*kind.step)));
      };
      const int bad = fold_steps(node, end, [&](const Branches& branches) {
        return number_of(some_branch(branches, [](int child) { return Literal{child}; }));
      });
      if (bad != nothing) forbid({reached_[node], Literal{bad}});
    }
  }

  Literal begins_at(int node, const Wait& wait) {
    if (wait.begins == Wait::Begins::at_the_start) return initial_[node];
    return circuit_.both(reached_[node], at(node, wait.trigger));
  }

  void forbid_early_ends(const Wait& wait) {
    const Term target = at_rest(model_.terms(), wait.target);
    const Term may_end = model_.may_end(true);
    for (int node = 0; node < size(); ++node)
      forbid({begins_at(node, wait), at(node, may_end), !at(node, target)});
  }

  void add(const FairCycle& kind, const Query& /*query*/) { forbid_early_ends(kind.wait); }
  void add(const CanReach& /*kind*/, const Query& /*query*/) {}

  // A step of the programs has at least one move.
  void add(const Cost& kind, const Query& query) {
    forbid_early_ends(kind.wait);
    if (kind.unit == Unit::rounds || query.coins == Coins::random ||
        *kind.limit > tuning::most_layers)
      return;
    const std::vector<Literal> arrived = everywhere(kind.wait.target);
    std::vector<Literal> can_wait(nodes_.size(), true_literal);  // for so many steps
    for (std::int64_t steps = 0; steps <= *kind.limit; ++steps) {
      can_wait = has_step_into(can_wait, true);
      for (int node = 0; node < size(); ++node)
        can_wait[node] = circuit_.both(can_wait[node], !arrived[node]);
    }
    for (int node = 0; node < size(); ++node) forbid({begins_at(node, kind.wait), can_wait[node]});
  }

  const CompiledNetwork& network_;
  const Model& model_;
  Formula& formula_;
  sat::Circuit& circuit_;
  Residuals& residuals_;
  std::size_t most_configurations_;
  std::int64_t& steps_left_;
  std::deque<Digits> nodes_;
  std::unordered_map<Digits, int, WordsHash> numbers_;
  std::vector<std::map<Digits, Options>> views_;  // by actor, and by the cells that it reads
  std::vector<Branches> choices_{{}};             // the children come first
  std::unordered_map<Choice, int, WordsHash> choice_numbers_;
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
