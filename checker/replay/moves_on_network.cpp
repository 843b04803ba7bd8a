// The moves of one network. An action can read only its own process, the neighbours and the
// globals, so each process is run in every state of those, with all other cells left as they are.

#include <fmt/core.h>

#include "checker/replay/move_table.h"
#include "core/base/supervision.h"
#include "core/base/wording.h"
#include "core/locality/no_proof.h"
#include "core/locality/states.h"
#include "core/semantics/elements.h"

namespace settle {
namespace {

constexpr std::uint64_t max_neighborhood_states = 3'000'000;

// The states of each process, and after them those of the globals.
std::vector<StateNumbers> states_by_owner(const Instance& instance) {
  std::vector<std::vector<int>> cells(instance.network().size() + 1);
  for (int cell = 0; cell < std::ssize(instance.cells()); ++cell) {
    const Process owner = instance.cells()[cell].owner;
    (owner == no_process ? cells.back() : cells[owner]).push_back(cell);
  }
  std::vector<StateNumbers> states;
  states.reserve(cells.size());
  for (std::vector<int>& own : cells) states.emplace_back(instance, std::move(own));
  return states;
}

class NetworkMoves {
 public:
  NetworkMoves(const Instance& instance, DaemonKind daemon, bool with_environment, MoveTable& table)
      : instance_(instance),
        daemon_(daemon),
        with_environment_(with_environment),
        table_(table),
        states_(states_by_owner(instance)),
        configuration_(instance.cells().size()) {
    for (const StateNumbers& states : states_) states.fill(0, configuration_);
  }

  void add_moves_of(Process p) {
    const std::vector<Process>& neighbors = instance_.network().neighbors(p);
    const std::vector<int> own = keys(p, no_process);
    std::vector<std::vector<int>> near_ends, far_ends;
    for (const Process q : neighbors) {
      near_ends.push_back(keys(p, q));
      far_ends.push_back(keys(q, p));
    }
    std::vector<int> owners = neighbors;
    owners.push_back(instance_.network().size());
    owners.push_back(p);
    std::vector<int> digits(owners.size());
    for (const int owner : owners) states_[owner].fill(0, configuration_);
    do {
      Supervision::tick(100);
      const int state = digits.back();
      for (const ProcessMove& move : moves_or_none(p)) {
        const int next = states_[p].after(state, move.writes);
        MoveTable::Row row{move.actions, own[state], own[next]};
        for (std::size_t i = 0; i < neighbors.size(); ++i) {
          row.links.push_back(table_.add_end_move(
              {near_ends[i][state], far_ends[i][digits[i]], near_ends[i][next]}));
        }
        table_.add(std::move(row));
      }
    } while (turn(owners, digits));
  }

 private:
  bool turn(const std::vector<int>& owners, std::vector<int>& digits) {
    for (std::size_t i = 0; i < owners.size(); ++i) {
      const StateNumbers& states = states_[owners[i]];
      if (++digits[i] == static_cast<int>(states.count())) digits[i] = 0;
      states.fill(digits[i], configuration_);
      if (digits[i] != 0) return true;
    }
    return false;
  }

  std::vector<ProcessMove> moves_or_none(Process p) const {
    try {
      return moves_of_process(instance_, daemon_, configuration_, p, with_environment_);
    } catch (const TooManyToList&) {
      throw NoProof("A process has too many moves to list.");
    } catch (const Error&) {
      return {};
    }
  }

  // For each state of p, its key in f, or with `other` as the end of their link.
  std::vector<int> keys(Process p, Process other) {
    const bool named = table_.tables() == Certificate::Tables::per_link;
    const Network& network = instance_.network();
    const StateNumbers& states = states_[p];
    std::vector<int> numbers;
    for (int state = 0; state < static_cast<int>(states.count()); ++state) {
      Supervision::tick(100);
      states.fill(state, configuration_);
      std::string words =
          named ? fmt::format("{}{}: {}", network.name(p),
                              other == no_process ? "" : " towards " + network.name(other),
                              words_of(instance_, configuration_, states.cells()))
                : words_of(instance_, end_of(instance_, configuration_, states.cells(), p, other));
      const Process owner = named ? p : no_process;
      numbers.push_back(other == no_process ? table_.add_state(std::move(words), owner)
                                            : table_.add_end(std::move(words), owner));
    }
    return numbers;
  }

  const Instance& instance_;
  DaemonKind daemon_;
  bool with_environment_;
  MoveTable& table_;
  std::vector<StateNumbers> states_;
  Configuration configuration_;
};

}  // namespace

double neighborhood_states(const Instance& instance) {
  const std::vector<StateNumbers> states = states_by_owner(instance);
  double total = 0;
  for (Process p = 0; p < instance.network().size(); ++p) {
    double count = states[p].count() * states.back().count();
    for (const Process q : instance.network().neighbors(p)) count *= states[q].count();
    total += count;
  }
  return total;
}

MoveTable moves_on_network(const Instance& instance, DaemonKind daemon, bool with_environment,
                           Certificate::Tables tables) {
  if (neighborhood_states(instance) > static_cast<double>(max_neighborhood_states)) {
    throw NoProof(
        fmt::format("The neighbourhoods have over {} states together, which is too many "
                    "to look for a potential.",
                    grouped(max_neighborhood_states)));
  }
  MoveTable table(tables, neighbors_move_together(instance.protocol(), daemon, with_environment));
  NetworkMoves moves(instance, daemon, with_environment, table);
  for (Process p = 0; p < instance.network().size(); ++p) moves.add_moves_of(p);
  return table;
}

}  // namespace settle
