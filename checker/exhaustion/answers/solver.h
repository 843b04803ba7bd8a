// What a store can say of the single cases of a claim or a measure. The explicit stores and the
// decision diagrams each have a solver, and answer.cpp puts the cases together for both.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "checker/runtime/context.h"
#include "specs/query.h"
#include "specs/report.h"

namespace settle::engine {

inline Amount exactly(std::int64_t value) { return {Amount::Kind::exact, value}; }

struct Measurement {
  static Measurement shown_infinite(Trace trace) {
    Measurement found = infinite();
    found.trace = std::move(trace);
    return found;
  }
  static Measurement infinite(std::string remark = {}) {
    return {{Amount::Kind::unbounded}, {}, std::move(remark)};
  }
  bool unbounded() const { return amount.kind == Amount::Kind::unbounded; }

  Amount amount;
  std::optional<Trace> trace;
  std::string remark;                 // why it is unknown, or unbounded if no trace shows that
  std::optional<Unfinished> stopped;  // what kept an enclosure wide, or left it without a trace
};

// The executions that one query speaks of.
class Case {
 public:
  virtual ~Case() = default;

  virtual bool has_start() = 0;
  virtual bool comes_to(Term condition) = 0;

  // For a query that a finite execution decides: whether there is one, and a shortest.
  virtual bool is_decided() = 0;
  virtual Trace shortest_decision() = 0;

  // For a FairCycle: whether some fair execution never reaches the target, whether the target can
  // still be met wherever it is waited for, and an execution that avoids it under the query's
  // coins.
  virtual bool can_avoid_target(Coins coins) = 0;
  virtual bool target_stays_reachable() = 0;
  virtual Trace counterexample() = 0;
  // False if no execution ends while it waits for a target on configurations.
  virtual bool may_end_waiting() = 0;

  // For a Cost, with the trace that attains it or shows why it is unbounded. `precision` is the
  // relative width of an enclosure.
  virtual Measurement measure(double precision) = 0;
};

// It lives for one claim or measure.
class Solver {
 public:
  virtual ~Solver() = default;

  // Throws Error if one of the query's conditions has no value somewhere in the executions. The
  // query must outlive the result.
  virtual std::unique_ptr<Case> open(const Query& query) = 0;
  // How many configurations have decided a BadConfiguration so far.
  virtual Count bad_configurations() = 0;
};

}  // namespace settle::engine
