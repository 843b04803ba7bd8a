// A protocol with its imports merged, its compositions rewritten into plain actions, and its
// names and types checked. It does not depend on the network.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/daemon.h"
#include "core/language/syntax.h"

namespace settle {

struct Named {
  std::string name;
  Span span;
};

struct Enum : Named {
  std::vector<std::string> constants;
};

struct Parameter : Named {
  ExprPtr value;  // its default, or what the user gave instead
};

// All but the first two are added by the rewrites of core/semantics/rewrite.
enum class Purpose {
  state,
  channel,  // an array of lists: p.c[q] holds the messages on their way from p to q
  transit,  // what a step does to a channel. It is empty between steps
  faulty,   // which processes are
  crashed,
  before,  // the value that a variable had before the fault
  face,    // the value that a Byzantine process shows to each neighbour but the first
};

// What a send to a full channel does: it is an error in the model, its message is lost, or its
// action is not enabled.
enum class Overflow { error, drops, blocks };

// What a value does not know of itself: the names of the fields of the tuples in it.
struct FieldNames {
  std::vector<std::string> names;  // if it is a tuple that has them
  std::vector<FieldNames> parts;   // one for each item of a tuple, and one for all of a set or list
};

struct Variable : Named {
  TypeExpr type;
  ExprPtr indices;  // an array's index set, in the frame of a type; empty for a scalar
  bool global = false;
  bool constant = false;
  bool ghost = false;
  bool from_graph = false;  // a constant whose value is the node attribute of the same name
  Purpose purpose = Purpose::state;
  bool has_first_value = false;  // of a ghost
  bool merges = false;  // of a global: equal updates by the movers of one step count as one
  bool lossy = false;   // these two are of a channel
  Overflow overflow = Overflow::error;
  int original = 0;  // the variable that a face copies, or the channel of a transit variable
  FieldNames field_names;

  bool is_on_links() const { return purpose == Purpose::channel || purpose == Purpose::transit; }
  bool is_corruptible() const { return !global && !constant && !ghost; }
  bool is_hidden() const { return purpose == Purpose::transit || purpose == Purpose::before; }
};

// A function over finite types that `synthesize` is to find.
struct Hole {
  struct Argument : Named {
    TypeExpr type;
  };

  Span declaration;
  std::vector<Argument> arguments;
  TypeExpr result;
  // The candidate that is being tried: see HoleSignature. The plain evaluator and the compiled
  // terms both read it here, so a new candidate needs no new compilation.
  std::vector<std::int64_t> entries;
};

struct Definition : Named {
  int arity = 0;
  ExprPtr body;
  ExprPtr depth_limit;  // for a recursive one: how many of its calls may be open at once
  // The linker makes these two kinds, and the rewrite of the channels completes them.
  std::optional<int>
      tests_if_full;  // it is a `full` of this channel, given a sender and a receiver
  std::optional<int> tests_room_for;  // it says that no full channel blocks this procedure
  std::shared_ptr<Hole> hole;         // if it is one, its body only lists its arguments
};

struct Procedure : Named {
  int arity = 0;
  Block body;
  bool is_send = false;  // the rewrite of the channels has made it of a `send`
};

enum class Role { program, environment, fair_environment };

// A variable with its set, as in `forall q in V`. It pushes one local.
struct Binder : Named {
  ExprPtr set;
};

// The priority of an action that neither waits for others nor holds them back.
inline constexpr int no_priority = -1;

// One direction of a lossy channel, as its receiver sees it.
struct LossyLink {
  int channel = 0;
  int sender = 0;

  friend auto operator<=>(const LossyLink&, const LossyLink&) = default;
};

struct Action : Named {
  Role role = Role::program;
  int priority = 0;  // the same for all actions of an actor when they are not numbered
  ExprPtr guard;
  Block body;
  // It stands for one action for each value of these, which follow `p` in its frame.
  std::vector<Binder> binders;
  ExprPtr receives_from;     // the field that names the channel, if it takes a message
  bool interaction = false;  // its one binder is the other end of a link, which it may write too
  // The targets of the assignments that compute a global from its old value, unless it merges.
  std::set<const Expr*> updates;

  // The rewrites fill in the rest. They leave a family in its place, at no process, and append its
  // members.
  std::optional<std::vector<int>> at;  // the processes that have it, if not all do
  std::optional<int> family;           // the action that it is a member of
  std::vector<ExprPtr> arguments;      // the values of that one's binders
  std::optional<int> partner;          // the other process of an interaction
  bool idle = false;                   // it is the meeting in which no rule applies
  std::vector<int> groups;             // the fairness groups that it is in
  std::optional<int> owed_with;        // the fair environment action whose constraint it shares
  std::optional<LossyLink> loses_on;
  std::optional<LossyLink> delivers_on;
  // It is a crash or an act of a Byzantine process. No fairness is owed to it, and an adversary
  // chooses it under every scheduler.
  bool is_fault = false;
  // Such an action, of the same name, that takes its place where a Byzantine process is involved.
  std::optional<int> at_byzantine;
};

// What a trace shows, in the words of the specification.
struct Explanation {
  std::vector<Binder> binders;  // after `where`: the first values that meet `condition` are used
  ExprPtr condition;
  std::vector<std::string> text;  // one piece more than there are holes
  std::vector<ExprPtr> holes;
};

// The prefixes of a claim or measure. Every expression of the claim has all of `forall` as its
// frame, except that a binder's set has only the binders before it.
struct Scope {
  std::vector<Binder> forall;
  ExprPtr from;  // may be empty
  bool without_environment = false;
  bool almost_surely = false;
};

enum class Unit { steps, moves, rounds };

// With `p` and `q` as in Claim.
enum class Form {
  always,             // p
  closed,             // p
  every_step,         // p
  unless,             // p, q
  eventually,         // q, with an optional bound
  always_eventually,  // q
  eventually_always,  // q
  leadsto,            // p, q, with an optional bound
  possibly,           // q
  witness,            // p
};

struct Claim : Named {
  bool query = false;
  Scope scope;
  Form form = Form::always;
  ExprPtr p;
  ExprPtr q;
  ExprPtr within;  // may be empty; never depends on the configuration
  Unit unit = Unit::steps;
  std::optional<Explanation> explanation;
  bool awaits_step = false;  // `q` has `moved` or `next` in it, and so speaks of a step
  // It is checked only on request. If an importer has a claim of its name, it is called
  // MODULE.NAME.
  bool lemma = false;

  const char* keyword() const { return lemma ? "lemma" : query ? "query" : "property"; }
};

enum class Optimum { least, greatest };

enum class MeasureKind {
  worst_case,       // UNIT until target
  expected,         // expected UNIT until target
  probability,      // probability of target, perhaps within horizon steps or given `given`
  rounds_to_state,  // rounds to ensure target: the least T >= 1 such that the target holds at
                    // the end of round T and of every later round
  rounds_to_step,   // rounds to ensure step target: the least T >= 1 such that every T complete
                    // rounds have a step with the target
  radius,           // the greatest value of the one `forall` prefix for which a step with the
                    // target can come before a legitimate configuration
  lasting_radius,   // the same for such steps again and again
  counted_moves,    // the greatest sum of `value` over the steps before the target
  messages,         // the most `send` statements that those steps execute
  value,            // the optimum of `value` over the configurations with the target
};

struct Measure : Named {
  Scope scope;
  MeasureKind kind = MeasureKind::worst_case;
  Unit unit = Unit::steps;
  ExprPtr target;
  ExprPtr horizon;  // may be empty
  Optimum optimum = Optimum::greatest;
  ExprPtr value;  // for counted moves: count(q in MOVERS: moved(q, ACTION))
  ExprPtr given;  // may be empty
};

// An expression that is in no file, such as one that is typed in the stepper.
struct AddedExpression {
  ExprPtr expr;
  bool is_condition = false;      // it must be a Boolean on one configuration, without a free `p`
  bool for_each_process = false;  // it speaks of `p`, which is then its one local
  bool of_step = false;           // it has `next` or `moved`
};

struct Requirement {
  Span span;
  ExprPtr condition;
};

enum class Topology { ring, path, tree };

enum class FaultKind { none, transient, link, crash, byzantine, byzantine_broadcast };

struct Faults {
  FaultKind kind = FaultKind::none;
  int count = 0;  // the most faulty processes, or links
  Span span;

  // Whether the fault is over when an execution starts.
  bool precede_the_start() const { return kind == FaultKind::transient || kind == FaultKind::link; }
  bool are_byzantine() const {
    return kind == FaultKind::byzantine || kind == FaultKind::byzantine_broadcast;
  }
};

// Which facts beyond the bare graph can change a result.
struct Reads {
  bool ids = false;
  bool root = false;
  bool numbering = false;    // index(p) or V[i]
  bool orientation = false;  // pred or succ
  bool ports = false;
  bool weights = false;
  bool node_names = false;  // a constant `from graph` holds processes, which the graph file names
  // Each `forall`, `exists` and `sum` that goes through processes, and so in the order of their
  // ids. That order cannot change its value, but it can decide whether it meets an error.
  std::set<const Expr*> quantifiers_in_id_order;
};

struct Protocol {
  std::string name;
  std::vector<std::shared_ptr<const Source>> sources;  // the main file first
  // For the name of a source and an import in it, the name of the source that answered.
  std::map<std::string, std::map<std::string, std::string>> imports;
  std::vector<std::pair<Topology, Span>> topologies;  // the network must meet each
  Daemon daemon;
  Faults faults;
  std::vector<Requirement> requirements;
  std::vector<Enum> enums;
  std::vector<Parameter> parameters;
  std::vector<Variable> variables;
  std::vector<Definition> definitions;
  std::vector<Procedure> procedures;
  std::vector<Action> actions;
  // Each is some actions of a program, of which the daemon's fairness makes it take one. These are
  // their names, such as "`Read(2)`".
  std::vector<std::string> fairness_groups;
  ExprPtr initial;                // may be empty
  ExprPtr legitimate;             // may be empty
  std::vector<Claim> claims;      // with `closure` and `convergence` first, given `legitimate`
  std::vector<Measure> measures;  // with steps, moves, rounds and their expectations, likewise
  std::vector<AddedExpression> expressions;  // one for each that the amendments gave
  Reads reads;
  Reads reads_without_lemmas;  // which takes the place of `reads` in a job that needs no lemma
  // It comes from a report of the first semantics, whose traces must still open. So a division in a
  // bound may round, and a link fault may have no legitimate past.
  bool is_migrated = false;
};

}  // namespace settle
