// The rules for the limit and for time, without the other methods of `prove --graph`. There, a
// search for a short counterexample comes first and would keep most false claims from them.
#pragma once

#include <numeric>

#include "checker/driver/driver.h"
#include "checker/proof/solver_engines.h"

namespace settle::reference {

inline Request for_every_claim(const Instance& instance) {
  Request request{instance.daemon(), std::vector<int>(instance.protocol().claims.size())};
  std::iota(request.claims.begin(), request.claims.end(), 0);
  return request;
}

// Safety claims go to induction, so that they can serve as lemmas.
inline Report by_the_rules_alone(const Instance& instance, double effort, Context& context) {
  Request request = for_every_claim(instance);
  request.effort = effort;
  Driver driver({instance.protocol(), &instance, instance.network().max_degree()}, request,
                context);
  const SolverEngines solver(instance, request, [=] { return effort; });
  driver.run(solver.induction(SolverEngines::Depth::shallow));
  driver.run(solver.rules(SolverEngines::Depth::shallow));
  return driver.take_report();
}

}  // namespace settle::reference
