#include "checker/proof/search/bound_monitor.h"

#include <algorithm>
#include <cassert>

namespace settle::sat {

BoundMonitor::BoundMonitor(Unrolling& unrolling, std::function<Literal(int)> restarts)
    : unrolling_(unrolling),
      restarts_(std::move(restarts)),
      bound_(unrolling.model().concurrency().bound) {}

Literal BoundMonitor::allows(int steps) {
  if (bound_ == 0) return true_literal;
  extend_to(steps);
  return allowed_[steps];
}

Literal BoundMonitor::same_counters(int a, int b) {
  if (bound_ == 0) return true_literal;
  const auto [early, late] = std::minmax(a, b);
  extend_to(late);
  Literals same;
  for (std::size_t pair = 0; pair < counters_[late].size(); ++pair) {
    const Literals& before = counters_[early][pair];
    const Literals& after = counters_[late][pair];
    for (std::size_t i = 0; i < after.size(); ++i)
      same.push_back(
          unrolling_.circuit().same(i < before.size() ? before[i] : false_literal, after[i]));
  }
  return unrolling_.circuit().all(std::move(same));
}

void BoundMonitor::extend_to(int time) {
  const Model& model = unrolling_.model();
  Circuit& circuit = unrolling_.circuit();
  const std::size_t programs = model.program_count();
  while (std::ssize(allowed_) <= time) {
    circuit.budget().spend(static_cast<std::int64_t>(programs * programs));
    if (counters_.empty()) counters_.emplace_back(programs * programs);
    const int now = static_cast<int>(allowed_.size()) - 1;
    Literals moved;
    for (int p = 0; p < model.program_count(); ++p) moved.push_back(unrolling_.moves(p, now));
    std::vector<Literals> next(programs * programs);
    Literals fine{allowed_.back()};
    for (std::size_t p = 0; p < programs; ++p) {
      const Term enabled = model.enabled(static_cast<int>(p));
      const Literal waits = circuit.all({unrolling_.holds(enabled, now), !moved[p],
                                         unrolling_.holds(enabled, now + 1), !restarts_(now + 1)});
      for (std::size_t q = 0; q < programs; ++q) {
        const Literals& old = counters_[now][p * programs + q];
        assert(std::ssize(old) == (p == q ? 0 : std::min(now, bound_)));
        if (std::ssize(old) == bound_)
          fine.push_back(!circuit.all({old.back(), moved[q], !moved[p]}));
        for (int i = 0; i <= now && i < bound_ && p != q; ++i) {
          const Literal rises = circuit.both(i == 0 ? true_literal : old[i - 1], moved[q]);
          next[p * programs + q].push_back(
              circuit.both(waits, i < now ? circuit.either(old[i], rises) : rises));
        }
      }
    }
    counters_.push_back(std::move(next));
    allowed_.push_back(circuit.all(std::move(fine)));
  }
}

}  // namespace settle::sat
