// The search for a bound on the time. It first goes back from the bound by the lemmas, and then
// forwards from the beginning of the wait, one round at a time, until the two contradict each
// other.
#pragma once

#include <cstdint>
#include <optional>

#include "checker/proof/liveness/argument_search.h"

namespace settle::sat {

class TimeSearch final : public ArgumentSearch {
 public:
  TimeSearch(const Task& task, const Vocabulary& vocabulary, Budget& budget);

 private:
  std::optional<int> prove_case() override;
  void conjecture(const Saturation::Visit& visit, Conjectures& conjectures) override;
  void note_proved(std::size_t which) override;
  void conjecture(const Saturation::Visit& visit, int fact, Conjectures& conjectures);
  bool is_derived(int fact, std::int64_t from, std::int64_t slack) const;
  std::optional<int> saturate(std::int64_t from, std::int64_t slack, Tier last);
  std::optional<std::int64_t> next_value(std::int64_t Deduction::* time) const;
  std::optional<int> search_with(Tier last);

  // The facts in force hold from the end of this round to the end of the round T - slack.
  std::int64_t from_ = 0;
  std::int64_t slack_ = 0;
  bool counts_steps_;
};

}  // namespace settle::sat
