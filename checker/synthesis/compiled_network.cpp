#include "checker/synthesis/compiled_network.h"

#include <algorithm>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/stores.h"
#include "checker/synthesis/tuning.h"

namespace settle::synthesis {

// On a small network, each case of a `forall` is asked by itself and so gives a trace of its own.
CompiledNetwork::CompiledNetwork(Goal goal)
    : goal_(std::move(goal)), compiler_(goal_.instance), model_(compiler_, goal_.request.daemon) {
  const long double product = Indexing(instance()).configurations();
  is_small_ = product <= tuning::small_network;
  work_ = tuning::work_of_a_check +
          static_cast<std::int64_t>(std::min(product, 0x1p24L)) / tuning::configurations_per_work;
  if (is_small_) {
    goal_.request.reductions = {.symmetry = false, .serialization = false, .blocks = false};
    if (instance().shared_channels().empty()) goal_.request.store = Store::indexed;
  }
  for (const int claim : goal_.request.claims) {
    Question question = lower_claim(compiler_, claim);
    if (!is_small_) {
      questions_.push_back(std::move(question));
      continue;
    }
    for (Query& query : std::exchange(question.cases, {}))
      questions_.emplace_back(question).cases.push_back(std::move(query));
  }
}

bool CompiledNetwork::has_alike_members() const {
  Context context({.threads = 1});
  const Request usual{.daemon = goal_.request.daemon, .claims = goal_.request.claims};
  return engine::Planner(model_, usual, context).has_multisets();
}

std::vector<Refutation> CompiledNetwork::check(Context& context) const {
  engine::Planner planner(model_, goal_.request, context);
  engine::Stores stores(planner);
  Report unused;
  stores.count({}, unused);
  std::vector<Refutation> found;
  for (const Question& question : questions_) {
    ClaimResult result;
    stores.solve(question, [&](engine::Solver& solver) {
      result = engine::answer_claim(solver, planner, question, unused.warnings);
    });
    if (result.verdict == Verdict::holds) continue;
    const auto query =
        result.trace ? std::ranges::find(question.cases, result.trace->bindings, &Query::bindings)
                     : question.cases.begin();
    found.push_back({&question, &*query, std::move(result.trace)});
    if (!is_small_) break;
  }
  return found;
}

}  // namespace settle::synthesis
