// What a command line asks for, as plain data. Each command reads the fields of its own flags.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checker/exhaustion/check.h"

namespace settle {

// What the rows of a sweep's table go by.
enum class Grouping { size, diameter, degree };

struct Options {
  // The protocol
  std::string protocol;
  std::string folder;  // where relative paths start, if not in the current folder
  std::map<std::string, std::string> parameters;
  std::vector<std::string> initial;
  std::string faults;  // such as "transient:1", in place of the protocol's own
  std::vector<std::string> eval;
  // Conditions that a command wants parsed, each named after its flag.
  std::vector<Source> conditions;

  // The network, or in a sweep the networks
  std::string graph;
  std::string graphs;
  std::optional<int> max_degree;  // for a proof: every connected graph of that degree or less
  std::string ids;
  std::string root;
  bool all_ports = false;
  bool all_orientations = false;
  bool all_numberings = false;
  std::optional<Grouping> grouping;

  // Each of these that is set overrides that part of the protocol's daemon
  std::optional<DaemonKind> daemon_kind;
  std::optional<Fairness> fairness;
  std::optional<int> bound;
  std::optional<bool> fairness_by_action;

  // The questions, and how they are answered
  std::vector<std::string> properties;
  std::vector<std::string> measures;  // names, and forms as is_measure_form tells them
  std::string list;
  std::size_t list_limit = 100;
  std::size_t worst = 0;
  std::vector<std::string> histograms;
  Reductions reductions;
  Store store = Store::automatic;
  double precision = Request().precision;
  Averaging averaging;
  std::uint64_t seed = 0;

  // A proof, a hunt, or a simulation
  std::optional<double> effort;
  std::string start;
  std::string trace;  // a saved report that `explore` starts from
  std::string script;
  std::string until;
  std::optional<std::size_t> steps;

  // A sample
  std::int64_t runs = 1000;
  std::optional<std::int64_t> run;  // the one to show
  std::optional<std::int64_t> max_moves;

  // Resources
  std::optional<int> threads;
  std::optional<std::uint64_t> memory;
  std::optional<double> timeout;
  std::optional<double> instance_timeout;

  // Other input, and output
  std::vector<std::string> operands;
  bool json = false;
  bool stats = false;
  bool full = false;  // no trace is abridged
  std::string html;
  std::string tikz;
  std::string dot;
  std::string itf;
  std::string junit;
  std::string record;
  std::string journal;
  std::string csv;
  std::string latex;
};

}  // namespace settle
