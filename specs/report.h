// What a check of one instance found.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/count.h"
#include "core/base/error.h"
#include "core/semantics/trace.h"
#include "specs/averaging.h"

namespace settle {

struct Certificate;
struct NetworkProof;
struct Proof;
class Instance;

enum class Verdict { holds, fails, unknown };

const char* name_of(Verdict verdict);

// How surely a randomized protocol meets a liveness claim, from the weakest answer up.
enum class Certainty { impossible, possible, almost_sure, certain };

// How `prove` came to a verdict.
enum class Method {
  satisfiability,  // a question about one configuration or one step, wherever it may be
  induction,       // over the steps of the executions
  local_sums,      // a question for each actor about its part of a sum
  potential,       // a certificate of termination, and a question about where executions end
  every_network,   // the proof for all networks of this one's degree
  bounded_search,  // the trace was found by the solver
  hunt,            // the trace was found by playing executions
  exhaustion,      // the network is small enough to go through all its configurations
  limit,           // the steps that an endless wait would repeat contradict each other
  rounds,          // what holds after each round or step, and the bounds of lemmas
};

const char* name_of(Method method);

struct Amount {
  // `none` is the greatest or the least of no values.
  enum class Kind { unknown, unbounded, exact, enclosure, at_least, none };

  // An expectation or a probability that is known to be a whole number.
  static Amount exact_mean(std::int64_t value);

  Kind kind = Kind::unknown;
  std::int64_t value = 0;  // exact or at_least
  double low = 0;          // enclosure
  double high = 0;         // it may be infinite
  std::string fraction;    // the exact value in the enclosure, such as "48/7", if that is known
  bool partial = false;    // a limit kept the enclosure from getting as narrow as was asked
};

// What is known of the least or the greatest of two values, from an enclosure of each.
Amount extreme_of(const Amount& a, const Amount& b, Optimum optimum);

struct ClaimResult {
  int claim = 0;  // in Protocol::claims
  Verdict verdict = Verdict::unknown;
  std::optional<Count> count;        // for `always` and `witness`
  std::optional<Amount> worst_case;  // for `within`
  std::optional<Certainty> certainty;
  // The counterexample, the witness, or the worst case of a bound that holds.
  std::optional<Trace> trace;
  std::string explanation;  // what the trace shows, or why the verdict is unknown
  // From `prove`: that every execution is finite, and perhaps how long it can be.
  std::shared_ptr<const Certificate> certificate;
  std::shared_ptr<const Proof> proof;                 // from `prove`, for every network
  std::shared_ptr<const NetworkProof> network_proof;  // from `prove`, for one network
  std::optional<Method> method;                       // from `prove`, with a verdict
  std::optional<std::int64_t> at_most;  // from `prove`, for `within`: a proved bound on the time
  // In a report on every network: the one that the trace runs on.
  std::shared_ptr<const Instance> network;
};

struct MeasureResult {
  static MeasureResult unknown(int measure, std::string why);

  int measure = 0;  // in Protocol::measures
  Amount amount;
  // What attains it: an execution, or for an expectation or a probability one configuration.
  std::optional<Trace> trace;
  std::string explanation;  // why it is unbounded or unknown
  Averaging averaging;      // for an expectation or a probability
};

// The configurations that meet a condition.
struct Listing {
  std::uint64_t count = 0;
  std::vector<Configuration> configurations;  // the first of them
};

// The starts of a measure, by the worst case from each.
struct StartCensus {
  int measure = 0;  // in Protocol::measures
  bool wants_histogram = false;
  std::vector<std::uint64_t> histogram;  // how many have each value, from 0 to the greatest
  std::uint64_t unbounded = 0;
  std::vector<std::pair<Configuration, Amount>> worst;  // the worst first
};

struct Warning {
  std::string message;
  Span span;
  // An answer may not be the one that was meant. A sweep shows such a warning if any instance gives
  // it, and the others only if all do.
  bool affects_answers = false;
};

// One decision on how to search. A choice may be taken for one claim and not for another.
struct PlanItem {
  enum class Choice {
    indexed_store,
    hashed_store,
    diagram_store,
    tables,
    quotient,
    renaming,  // the quotient's group has automorphisms of the graph
    symmetric_cases,
    serialization,
    cone_of_influence,
    multisets,
    blocks,
  };

  friend bool operator==(const PlanItem&, const PlanItem&) = default;

  Choice choice = Choice::indexed_store;
  bool taken = false;
  std::string reason;
};

const char* name_of(PlanItem::Choice choice);

// What one kind of work cost, for one claim or measure.
struct Phase {
  std::string task;
  std::string pass;
  double seconds = 0;
  std::uint64_t peak_bytes = 0;  // as the limit on memory counts them
};

struct Report {
  bool used(PlanItem::Choice choice) const;

  std::optional<Count> configurations;  // nothing if the run stopped before it knew
  std::optional<Count> legitimate;
  std::vector<ClaimResult> claims;
  std::vector<MeasureResult> measures;
  std::optional<Listing> listing;
  std::vector<StartCensus> censuses;
  std::vector<Warning> warnings;
  std::vector<std::string> reductions;  // the symmetries that were used, in words
  std::vector<PlanItem> plan;
  std::vector<Phase> phases;          // if they were asked for
  std::optional<Trace> execution;     // of a simulation
  std::optional<Unfinished> stopped;  // why some answer is unknown
};

}  // namespace settle
