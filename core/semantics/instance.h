// A protocol on one network: its parameters have values, and its variables are laid out in cells.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/language/protocol.h"
#include "core/semantics/domain.h"
#include "core/topology/network.h"

namespace settle {

inline constexpr Process no_process = -1;

// One scalar variable, or one entry of an array, of one process or global.
struct Cell {
  int variable = 0;
  Process owner = no_process;  // no_process for a global
  std::optional<Value> key;    // the index of an array's entry
  Domain domain;
};

using Configuration = std::vector<Value>;  // one value for each cell

// The network does not meet a `topology` or `require` declaration. A sweep skips such a network.
class Unsuitable : public Error {
 public:
  using Error::Error;
};

class Instance;

// A network on which the fault may have struck, with the same protocol and no faults.
struct Past {
  std::shared_ptr<const Instance> instance;
  std::optional<Link> link;  // the one that has come or gone since
  // For each of its cells, the cell here that keeps its value, or -1 if it is empty between steps.
  std::vector<int> copies;
};

// How an instance with faults represents them.
struct FaultEncoding {
  ExprPtr is_faulty;  // these two are about local 0, and are empty where they never hold
  ExprPtr is_crashed;
  std::vector<Past> pasts;  // one for a transient fault, and one for each link that may change
  int first_copy = 0;       // the variable `before(x)` of each x is so many positions after it
  // Such a fault strikes every legitimate configuration that `initial` leads to, and a link fault
  // needs one in each past. Only a search can tell those. While this is set, `initial` admits just
  // the faults that strike an initial configuration, so no claim can be said to hold.
  bool awaits_search = false;
  int is_reached = 0;        // the definition that admits a configuration before the fault
  std::map<int, int> faces;  // for a variable, the one that holds its other faces
  // Under the synchronous daemon, a fault may be a step by itself.
  bool act_between_steps = false;
};

// The cells of a channel on which the two ends may act in one step.
struct SharedChannel {
  int queue = 0;
  int sent = 0;   // the list of what the step sends
  int taken = 0;  // these two hold 0, or 1 + the position of a message that leaves the queue
  int lost = 0;
  std::int64_t capacity = 0;
  bool must_not_overflow = false;  // a step that leaves no room for a message is an error
};

// How many values the listed types of all cells may have together.
std::int64_t listed_values_limit(const Network& network);

class Instance {
 public:
  // Throws Unsuitable, or Error for an error in the model such as an empty type.
  // The daemon is the protocol's own unless one is given.
  Instance(std::shared_ptr<const Protocol> protocol, Network network,
           const std::optional<Daemon>& daemon = std::nullopt);
  // One that evaluates constants only, and takes no memory for each process. It has its cells all
  // the same if the protocol must be rewritten.
  static Instance without_cells(std::shared_ptr<const Protocol> protocol, Network network,
                                const Daemon& daemon);
  bool has_cells() const { return !first_cells_.empty(); }
  Instance with_cells() const { return {declared_, network_, daemon_}; }

  // With faults, channels, interactions and families of actions rewritten to plain variables and
  // actions. What was declared keeps its position.
  const Protocol& protocol() const { return *protocol_; }
  const std::shared_ptr<const Protocol>& declared() const { return declared_; }
  bool is_rewritten() const { return actions_at_.size() > 1; }
  // The same with other claims, measures or initial configurations. `changed` is made from
  // protocol().
  Instance with(Protocol changed) const;
  // The same, once `changed` admits all that a search has found. See FaultEncoding::awaits_search.
  Instance after_search(Protocol changed) const;
  const Daemon& daemon() const { return daemon_; }  // on which the rewrites depend
  const std::vector<int>& actions_at(Process p) const {
    return actions_at_[is_rewritten() ? p : 0];
  }
  const FaultEncoding& faults() const { return faults_; }
  const std::vector<SharedChannel>& shared_channels() const { return shared_channels_; }

  const Network& network() const { return network_; }
  const Value& parameter(int index) const;
  // The value at `p` of a constant that is declared `from graph`.
  const Value& attribute(int variable, Process p) const;
  Value process(Process p) const { return Value::process(p, network_.id(p)); }

  // The cells of process 0 by variable and key, then those of process 1, ..., then the globals.
  const std::vector<Cell>& cells() const { return cells_; }
  // The cells of one variable of one owner: [first, second).
  std::pair<int, int> cells_of(int variable, Process owner) const;
  std::optional<int> find_cell(int variable, Process owner, const std::optional<Value>& key) const;
  // What those cells are made from. A scalar has the one key nullopt.
  std::vector<std::optional<Value>> keys_of(const Variable& variable, Process owner) const;
  Domain domain_at(int variable, Process owner) const;

  // Returns nullopt where the function is not defined, as for an argument of none or V[n].
  std::optional<Value> apply(GraphFunction function, std::span<const Value> arguments) const;

  std::string describe(const Value& value) const;  // as the language writes it; nodes by name
  std::string describe(
      const Cell& cell) const;  // such as "x", "link[2]" or "x for 3", without its owner
  std::string describe(const Domain& domain) const;  // such as "0..3"; a long one is cut short
  std::string describe(const Configuration& configuration) const;  // one line for each owner

 private:
  struct WithoutCells {};
  Instance(std::shared_ptr<const Protocol> protocol, Network network,
           const std::optional<Daemon>& daemon, WithoutCells tag);

  void check_network() const;
  void lay_out_cells();
  void add_cells(int variable, Process owner);
  void index_actions();
  Value read_attribute(const Variable& variable, Process p) const;

  std::shared_ptr<const Protocol> declared_;
  std::shared_ptr<const Protocol> protocol_;
  Network network_;
  Daemon daemon_;
  std::vector<std::vector<int>> actions_at_;
  FaultEncoding faults_;
  std::vector<SharedChannel> shared_channels_;
  std::vector<Cell> cells_;
  std::vector<int> first_cells_;    // by owner and variable, and then the number of cells
  std::int64_t listed_values_ = 0;  // in the domains of all cells
  // These may be defined in terms of each other, so each is computed when it is first asked for.
  // The constructor asks for all. An entry holds nullopt while it is being computed.
  mutable std::map<int, std::optional<Value>> parameters_;
  mutable std::map<std::pair<int, Process>, std::optional<Value>> attributes_;
};

}  // namespace settle
