// The engines that put questions about one network to the SAT solver. They share the compiled
// model, and the invariants and potentials that they have found.
#pragma once

#include <functional>
#include <memory>

#include "checker/driver/engine.h"

namespace settle {

namespace sat {
struct Workspace;
}

class SolverEngines {
 public:
  // A claim gets a shallow attempt first. A deep one takes only what that has left open, goes on
  // with the rest of its budget, and assumes the invariants that are proved by then.
  enum class Depth { shallow, deep };

  // `deep_effort` says how much effort a deep search is worth. It is called only before one, and
  // then perhaps from several threads.
  SolverEngines(const Instance& instance, const Request& request,
                std::function<double()> deep_effort);

  // Safety claims and witnesses: by satisfiability, induction, local sums and bounded search.
  Turn induction(Depth depth) const;
  // Claims about whole executions: by potentials, and by a bounded search for a loop.
  Turn potentials(Depth depth) const;
  // The same claims, by the rules for the limit and for time. These use the lemmas that are proved,
  // and all threads. The deep attempt does not go on from the shallow one.
  Turn rules(Depth depth) const;

 private:
  std::shared_ptr<sat::Workspace> workspace_;
};

// Throws Rejected unless `stored.network_proof` shows the claim by `stored.method`, and within
// `stored.at_most`. It takes for granted that the proof's lemmas and `stored.certificate` have been
// confirmed. It searches for no fact, and only asks the solver about those that are stored. Each
// of them must hold, even if the claim does not need it. Returns the method that the check has
// used.
Method check_network_proof(const Instance& instance, const Daemon& daemon,
                           const ClaimResult& stored, Context& context);

}  // namespace settle
