// From a counterexample to the conditions on the entries under which it stays one.
//
// A trace needs only that its movers can move as they do, that those whom the daemon or fairness
// would wait for are disabled, and that the claim's conditions are as they are. Some refutations
// speak of all that can follow a configuration, as those of `possibly` do. For these, every move
// from there on is *frozen*, which means that it must stay as it is.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "checker/synthesis/compiled_network.h"
#include "checker/synthesis/residuals.h"

namespace settle::synthesis {

class Lessons {
 public:
  Lessons(const CompiledNetwork& network, Formula& formula, Residuals& residuals);

  // The candidate is in the holes, and meets each of these lessons.
  Lesson from(const Refutation& refutation, const Filling& candidate);
  // The checker has met an error in the model. The lesson is empty if every candidate has it.
  Lesson from_error(const Filling& candidate);

 private:
  // A path with its configurations as digits.
  struct Execution {
    std::vector<Digits> states;
    const std::vector<Step>* steps = nullptr;
  };
  struct Arrival {
    const Configuration* from = nullptr;
    Step step;
  };
  using Arrivals = std::map<Configuration, Arrival>;
  enum class Reach { whole, error, too_large };

  Execution encoded(const Path& path) const;
  std::int64_t value(Term term);
  std::int64_t keep(Term term);
  void keep_around_nested_claims(Term term);

  Execution keep_path(const Path& path, bool counts_rounds = false);
  void keep_start(const Configuration& start);
  void keep_outcomes(const Behavior::Alternative& alternative, bool keeps_the_disabled);
  void keep_step(const Digits& before, const Step& step, bool counts_rounds);
  void keep_fairness(const Execution& execution, std::size_t loop);
  void keep_wait(const Query& query, const Trace& trace, const Execution& execution);
  void keep_violation(const Query& query, const Trace& trace, const Execution& execution);

  std::optional<std::vector<Configuration>> starts();
  bool has_error();
  Reach freeze(const std::vector<Configuration>& roots, const std::vector<Term>& conditions,
               bool seeks_error = false);
  Lesson frozen_from_the_start(const std::vector<Term>& conditions, bool seeks_error);

  const CompiledNetwork& network_;
  const Model& model_;
  Formula& formula_;
  Residuals& residuals_;
  std::vector<Term> enabled_;      // by actor
  std::vector<Term> constraints_;  // where each is enabled
  std::array<Term, 2> may_end_;    // without and with the environment
  Term step_error_;
  const Filling* candidate_ = nullptr;
  Lesson lesson_;
};

}  // namespace settle::synthesis
