// What can be asked of a trace, and the check that it is an execution.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "checker/replay/execution.h"
#include "core/base/wording.h"

namespace settle {

inline const char* noun_of(Unit unit) {
  return unit == Unit::steps ? "step" : unit == Unit::moves ? "move" : "round";
}
// Such as "1 round" or "7 moves".
inline std::string quantity(std::int64_t count, Unit unit) { return counted(count, noun_of(unit)); }

// The base of the classes that judge and explain a trace. It evaluates with the trace's bindings.
class TraceReader {
 public:
  TraceReader(const Instance& instance, const Daemon& daemon, const Scope& scope,
              const Trace& trace)
      : instance_(instance), daemon_(daemon), scope_(scope), trace_(trace) {}

 protected:
  const Protocol& protocol() const { return instance_.protocol(); }
  Rules rules() const { return {instance_, daemon_, !scope_.without_environment}; }
  std::size_t last() const { return trace_.steps.size(); }  // the index of the last state
  std::size_t loop_start() const { return trace_.loop.value_or(last()); }
  bool is_finite() const { return !trace_.loop && trace_.trap.empty(); }
  bool is_globally_fair() const { return daemon_.fairness == Fairness::global; }

  bool holds(const Expr& predicate, const Configuration& configuration) const;
  bool holds(const Expr& predicate, std::size_t state) const;
  bool holds_of_step(const Expr& predicate, std::size_t step) const;
  bool holds_of_step(const Expr& predicate, const Configuration& before, const Step& step,
                     const Configuration& after) const;
  std::int64_t bound_of(const Claim& claim) const;  // its `within`
  // The state that should show the predicate to have this value. That is the last one, unless the
  // trace goes on after its focus to show why a nested claim has its value there.
  std::size_t deciding_state(const Expr& predicate, bool value) const;
  // The first step of the loop that needs a coin to fall its way.
  std::optional<std::size_t> lucky_step() const;
  // The expression as its author wrote it: in backticks, on one line, without comments, and cut
  // short if it is long.
  std::string text(const Expr& expr) const;

  const Instance& instance_;
  const Daemon& daemon_;
  const Scope& scope_;
  const Trace& trace_;
};

class Evidence : protected TraceReader {
 public:
  // Confirms that the trace is an execution that the scope speaks of, and that its loop or trap is
  // one that the daemon allows. Throws Rejected.
  Evidence(const Instance& instance, const Daemon& daemon, const Scope& scope, const Trace& trace);

  const Execution& execution() const { return execution_; }

 private:
  Execution from_checked_start() const;
  void check_bindings() const;
  void check_loop(std::size_t loop) const;

  Execution execution_;
};

}  // namespace settle
