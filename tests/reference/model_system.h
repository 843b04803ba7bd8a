// Faults, families of actions, channels and populations, straight from their definitions in the
// manual. It reads the protocol as it was declared, and uses nothing of core/semantics/rewrite.
#pragma once

#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/semantics/instance.h"

namespace settle::reference {

// The manual says that the case has an error in the model, whose message has these words.
struct HasError : std::exception {
  explicit HasError(const char* given) : words(given) {}
  const char* words;
};

struct SystemState {
  Configuration values;
  std::set<Process> faulty;
  std::set<Process> crashed;
  int graph_before = 0;  // 0 is the graph itself
  Configuration before;
  // By cell and reader: the copies of a Byzantine process's variables, all but the first.
  std::map<std::pair<int, Process>, Value> faces;
  std::map<std::pair<Process, Process>, int> counters;  // of a bounded daemon, where they are not 0

  friend auto operator<=>(const SystemState&, const SystemState&) = default;
};

// A declared action with its arguments. A fault, a loss and an idle meeting have no action.
struct Activity {
  Process process = 0;
  bool of_program = true;
  int action = -1;
  std::vector<Value> arguments;
};

// Whom fairness and rounds wait for.
struct Claimant {
  Process process = 0;
  std::string what;
  bool of_the_daemon = true;  // if not, weak fairness is owed to it

  friend auto operator<=>(const Claimant&, const Claimant&) = default;
};
using Claimants = std::set<Claimant>;

struct Transition {
  std::vector<Activity> activities;
  Claimants served;
  SystemState after;
  std::set<int> losing;  // these two hold the cells of channels
  std::set<int> delivering;
  int messages = 0;  // that declared actions send
  // For the uniform scheduler: what it has drawn, which is a set of actors or a pair of a
  // population, and what the adversary of the faults has chosen. Given both, the step has this
  // probability.
  std::vector<int> drawn;
  std::vector<int> chosen;
  double probability = 1;
};

class ModelSystem {
 public:
  ModelSystem(std::shared_ptr<const Protocol> protocol, const NetworkPlan& plan,
              const Daemon& daemon);

  const Protocol& protocol() const { return *protocol_; }
  const Daemon& daemon() const { return daemon_; }
  const Instance& layout() const { return graphs_.front(); }  // its cells, and its network
  bool faults_act_between_synchronous_steps() const;

  // These throw HasError, and TooLarge for more than some hundred configurations.
  std::set<SystemState> starts() const;
  std::vector<Transition> transitions(const SystemState& state) const;
  Claimants enabled(const SystemState& state) const;

  // Only connectives, equations, quantifiers and calls may stand above what speaks of steps and
  // faults.
  bool holds(const Expr& condition, const SystemState& state, const std::vector<Value>& frame = {},
             const Transition* step = nullptr) const;

 private:
  // One way for one actor to move.
  struct Effect {
    Activity activity;
    Claimants served;
    Configuration seen;    // by the actor, before it moves
    Configuration values;  // with its assignments
    std::map<std::pair<int, Process>, Value> faces;
    std::vector<std::pair<int, Value>> sent;
    std::vector<std::pair<int, std::size_t>> removed;  // a channel's cell, and a position
    bool crashes = false;
    bool loses = false;
    bool is_fault = false;
    double probability = 1;  // given its actor, and in a population its partner
    std::vector<Value> frame;
  };
  using Effects = std::vector<Effect>;

  struct Viewpoint {
    const Instance* graph;
    const SystemState* state;
    const Transition* step = nullptr;
    const Effect* running = nullptr;
  };

  // model_system.cpp
  Value value(const Expr& expr, const Viewpoint& view, std::vector<Value> frame) const;
  Value called(const Expr& expr, const Viewpoint& view, const std::vector<Value>& frame) const;
  Value quantified(const Expr& expr, const Viewpoint& view, std::vector<Value> frame) const;
  bool is_among(const Expr& expr, const std::vector<Activity>& activities, const Viewpoint& view,
                const std::vector<Value>& frame) const;
  std::optional<int> channel_of(const Expr& field, const Viewpoint& view,
                                const std::vector<Value>& frame) const;
  bool is_full(int cell, const Viewpoint& view) const;
  bool is_byzantine(const SystemState& state, Process p) const;
  bool involves_byzantine(const SystemState& state, const Activity& activity) const;
  std::vector<Activity> open_actions(const Viewpoint& view, Process p, bool of_program) const;
  std::vector<Activity> enabled_actions(const Viewpoint& view, Process p) const;
  Effects run(const Block& block, const Instance& graph, Effect start) const;
  Effects run(const Statement& statement, const Instance& graph, Effect effect) const;

  // model_steps.cpp
  Effects declared_effects(const SystemState& state, Process p, bool of_program) const;
  Effects byzantine_effects(const SystemState& state, Process p) const;
  Effects effects_at(const SystemState& state, Process p, bool of_program) const;
  Transition joined_effects(const SystemState& state,
                            const std::vector<const Effect*>& effects) const;
  bool keeps_the_bound(const SystemState& state, Transition& step) const;

  // model_starts.cpp
  const Variable& variable_of(int cell) const {
    return protocol_->variables[layout().cells()[cell].variable];
  }
  bool is_corruptible(int cell) const;
  bool reads(const ExprPtr& expr, int cell) const;  // its variable, at any process
  std::vector<std::map<std::pair<int, Process>, Value>> all_faces(
      const std::set<Process>& liars) const;
  std::set<Configuration> legitimate_and_reached(int graph) const;
  void add_transient_starts(const Configuration& legitimate, std::set<SystemState>& starts) const;
  void add_link_starts(int graph, const Configuration& legitimate,
                       std::set<SystemState>& starts) const;
  void add_with_first_values(SystemState start, std::set<SystemState>& starts) const;

  std::shared_ptr<const Protocol> protocol_;
  Daemon daemon_;
  std::vector<Instance> graphs_;  // without actions: this one, then each with one link changed
  std::vector<Link> changed_links_;
};

// All the ways to give these cells values.
std::vector<Configuration> with_any_values(const Instance& graph, const Configuration& base,
                                           const std::function<bool(int)>& is_free);

}  // namespace settle::reference
