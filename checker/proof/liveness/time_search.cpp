#include "checker/proof/liveness/time_search.h"

#include <algorithm>
#include <ranges>

namespace settle::sat {

TimeSearch::TimeSearch(const Task& task, const Vocabulary& vocabulary, Budget& budget)
    : ArgumentSearch(task, vocabulary, Argument::time, budget),
      counts_steps_(task.claim().unit != Unit::rounds || task.model.concurrency().forces_any()) {}

void TimeSearch::note_proved(std::size_t which) {
  if (conclusions().size() > 1) saturation_.add(givens_.as_lemma(which));
}

bool TimeSearch::is_derived(int fact, std::int64_t from, std::int64_t slack) const {
  return std::ranges::any_of(saturation_.all_steps_for(fact), [&](int index) {
    const Deduction& step = saturation_.derivation()[index];
    return step.from <= from && step.slack <= slack && supposes_only(step);
  });
}

void TimeSearch::conjecture(const Saturation::Visit& visit, int fact, Conjectures& conjectures) {
  conjectures.push_back({Rule::consequence, fact});
  if (from_ == 0) conjectures.push_back({Rule::induction, fact});
  if (is_derived(fact, from_ + 1, slack_)) return;
  const bool is_the_end = saturation_.fact(fact) == contradiction;
  if (is_the_end && from_ == 0) conjectures.push_back({Rule::first_step, fact});
  if (is_the_end || counts_steps_) conjectures.push_back({Rule::step, fact});
  if (task_.claim().unit == Unit::rounds && visit.center != no_process)
    conjectures.push_back({Rule::round, fact});
}

void TimeSearch::conjecture(const Saturation::Visit& visit, Conjectures& conjectures) {
  conjecture(visit, saturation_.number_of(contradiction), conjectures);
  for (const int promise : visit.promises) {
    const Fact lemma = saturation_.fact(promise);
    if (from_ > 0 || lemma.trigger == false_term || lemma.time > task_.limit_of(present_case()))
      continue;
    const int fact =
        saturation_.number_of(Fact::holds(task_.model.terms().negation(lemma.trigger)));
    if (!is_derived(fact, 0, slack_ + lemma.time))
      conjectures.push_back({Rule::chain, fact, promise});
  }
  for (const Saturation::Subject* subject : visit.subjects) {
    if (subject->kind == Candidate::Kind::value || subject->kind == Candidate::Kind::step ||
        saturation_.has_known_value(*subject))
      continue;
    for (const int value : {subject->is_false, subject->is_true})
      conjecture(visit, value, conjectures);
  }
}

std::optional<int> TimeSearch::saturate(std::int64_t from, std::int64_t slack, Tier last) {
  from_ = from;
  slack_ = slack;
  saturation_.select([this](const Deduction& step) {
    return step.from <= from_ && step.slack <= slack_ && supposes_only(step);
  });
  return saturation_.run(last, no_process);
}

// The least value of `from` or of `slack` that would bring another step into force, if the two
// still fit into the bound then.
std::optional<std::int64_t> TimeSearch::next_value(std::int64_t Deduction::* time) const {
  const Deduction now{.from = from_, .slack = slack_};
  const auto other = time == &Deduction::from ? &Deduction::slack : &Deduction::from;
  std::optional<std::int64_t> least;
  for (int index = 0; index < saturation_.derivation().size(); ++index) {
    const Deduction& step = saturation_.derivation()[index];
    if (step.*time > now.*time && step.*other <= now.*other &&
        step.*time <= least.value_or(task_.limit_of(present_case()) - now.*other) &&
        supposes_only(step))
      least = step.*time;
  }
  return least;
}

std::optional<int> TimeSearch::search_with(Tier last) {
  std::vector<std::int64_t> slacks;
  saturation_.reconsider();
  for (std::optional<std::int64_t> slack = 0; slack; slack = next_value(&Deduction::slack)) {
    if (const std::optional<int> step = saturate(0, slacks.emplace_back(*slack), last)) return step;
  }
  for (const std::int64_t slack : std::views::reverse(slacks)) {
    for (std::optional<std::int64_t> from = 0; from; from = next_value(&Deduction::from)) {
      if (const std::optional<int> step = saturate(*from, slack, last)) return step;
    }
  }
  return std::nullopt;
}

// What the earlier cases have found is often enough.
std::optional<int> TimeSearch::prove_case() {
  std::optional<int> step;
  if (present_case() > 0) step = saturate(task_.limit_of(present_case()), 0, Tier::network);
  if (!step) step = search_with(Tier::network);
  return step ? step : search_with(Tier::everything);
}

}  // namespace settle::sat
