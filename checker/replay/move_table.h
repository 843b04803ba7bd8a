// Every move that a protocol can make, as a change in the keys of a potential's tables.
//
// A move changes only the terms of its own process and of its links, so moves with the same keys
// before and after count once. The plain evaluator lists them. The linear program and the check of
// its answer both read this table.
#pragma once

#include <array>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/locality/process_moves.h"
#include "specs/certificate.h"

namespace settle {

class MoveTable {
 public:
  // The state of a process, or of one end of a link.
  struct Key {
    std::string words;
    Process owner = no_process;  // if each process and link has a table of its own
  };
  // What a move does to one of its links. The numbers are positions in ends().
  struct EndMove {
    int own = 0, other = 0, next = 0;
  };
  struct Row {
    Actions actions;
    int before = 0, after = 0;  // in states()
    std::vector<int> links;     // in end_moves(), ascending

    friend bool operator==(const Row&, const Row&) = default;
    friend std::size_t hash_value(const Row& row) {
      return boost::hash_value(std::tie(row.links, row.actions.program, row.before, row.after));
    }
  };

  MoveTable(Certificate::Tables tables, bool neighbors_move_together)
      : tables_(tables), together_(neighbors_move_together) {}

  Certificate::Tables tables() const { return tables_; }
  bool neighbors_move_together() const { return together_; }
  const std::vector<Key>& states() const { return states_; }
  const std::vector<Key>& ends() const { return ends_; }
  const std::vector<EndMove>& end_moves() const { return end_moves_; }
  const std::vector<Row>& rows() const { return rows_; }

  // The keys of g and of the shares.
  std::array<std::string, 2> link_key(int a, int b) const;
  std::array<std::string, 3> share_key(int end_move) const;
  // The end moves of some rows, by their own and their other end.
  std::map<std::pair<int, int>, std::vector<int>> by_link(const std::vector<int>& rows) const;
  std::string describe(const Protocol& protocol, const Row& row) const;

  // Each returns the position of what it is given, which it adds if it is new.
  int add_state(std::string words, Process owner = no_process);
  int add_end(std::string words, Process owner = no_process);
  int add_end_move(const EndMove& move);
  // Throws NoProof if there are too many.
  void add(Row row);

 private:
  Certificate::Tables tables_;
  bool together_;
  std::vector<Key> states_, ends_;
  std::vector<EndMove> end_moves_;
  std::vector<Row> rows_;
  std::unordered_map<std::string, int> state_numbers_, end_numbers_;
  std::unordered_map<std::array<int, 3>, int, boost::hash<std::array<int, 3>>> end_move_numbers_;
  std::unordered_set<Row, boost::hash<Row>> known_rows_;
};

// The moves of one network, from every state of every closed neighbourhood and of the globals. A
// state with an evaluation error has none. Throws NoProof, and quickly, if the states are too many.
MoveTable moves_on_network(const Instance& instance, DaemonKind daemon, bool with_environment,
                           Certificate::Tables tables);
// How many states that goes through.
double neighborhood_states(const Instance& instance);

// The moves of every admitted network of at most that degree. Throws NoProof if the protocol is not
// local enough, may have an evaluation error, or has too many views.
MoveTable moves_on_every_network(const Protocol& protocol, int max_degree, DaemonKind daemon,
                                 bool with_environment, Certificate::Tables tables);

}  // namespace settle
