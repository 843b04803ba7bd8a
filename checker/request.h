// What an engine is asked, and how it may go about it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "specs/report.h"

namespace settle {

// Each makes a check faster, and none changes a result.
struct Reductions {
  bool symmetry = true;
  // Skip the steps that equal a sequence of smaller ones, and the movers that a claim cannot see.
  bool serialization = true;
  bool tables = true;  // decision diagrams in place of evaluating terms
  bool blocks = true;  // search thousands of configurations at once, which needs tables
};

enum class Store { automatic, indexed, hashed, diagrams };

// Questions about all the configurations, which only exhaustion answers.
struct CensusRequest {
  std::optional<int> listed;  // a `witness` claim, whose configurations are listed
  std::size_t list_limit = 0;
  std::vector<int> histograms;  // measures by which the starts are counted
  std::vector<int> ranked;      // measures whose worst starts are listed
  std::size_t worst = 0;        // how many of those
};

// A choice of engines.
enum class Portfolio {
  check,  // exhaustion, however long it takes
  prove,  // each method that may decide a claim, within the effort
  hunt,   // single executions, which prove nothing
};

struct Request {
  Daemon daemon;
  std::vector<int> claims;    // in Protocol::claims
  std::vector<int> measures;  // in Protocol::measures
  Reductions reductions;
  Store store = Store::automatic;
  double precision = 1e-6;  // the relative width of an enclosure
  Averaging averaging;
  CensusRequest census;
  Portfolio portfolio = Portfolio::check;
  // For `prove` and `hunt`: so many times the usual work, which takes some seconds.
  std::optional<double> effort;
  std::uint64_t seed = 0;      // of a hunt
  bool until_stopped = false;  // a hunt goes on until the context stops it
  // For a proof for every network: each has every value from the one in the protocol upwards.
  std::vector<int> open_parameters;
  bool may_exhaust = true;  // `prove` exhausts a network that is small enough
  // Lets a test replace that of the SolverForm.
  std::optional<std::int64_t> most_alternatives;
};

// A report in which everything that was asked is unknown, because the run was stopped.
Report unanswered(const Request& request, const Unfinished& stop);

}  // namespace settle
