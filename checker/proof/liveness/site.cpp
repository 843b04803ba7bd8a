#include "checker/proof/liveness/site.h"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "core/model/routine.h"

namespace settle::sat {

Site::Site(const Model& model, const WriteSummaries& summaries, const Place& place,
           const Context& context)
    : terms_(model.terms()),
      is_large_(place.is_whole()),
      budget_(context, 0),
      neighborhood_(model, summaries, place, budget_) {}

std::size_t Site::position_of(Term term) {
  const auto [known, is_new] = positions_.try_emplace(term, conditions_.size());
  if (is_new) conditions_.push_back({term, neighborhood_.holds(term)});
  return known->second;
}

// A solution that is older than one of the inputs says nothing of the new conditions.
void Site::evaluate_from(std::size_t first_condition) {
  if (first_condition == conditions_.size() || solutions_.empty()) return;
  std::vector<Term> roots;
  for (std::size_t i = first_condition; i < conditions_.size(); ++i)
    roots.push_back(conditions_[i].term);
  const std::vector<Term> inputs = terms_.inputs(roots);
  std::map<Input, std::size_t> numbers;
  for (const Input& input : neighborhood_.inputs()) numbers.emplace(input, numbers.size());
  std::vector<std::size_t> positions;
  for (const Term input : inputs) {
    const auto number = numbers.find(terms_.input_of(input));
    if (number == numbers.end()) return;  // it cancels out of a sum
    positions.push_back(number->second);
  }
  const std::size_t needed = positions.empty() ? 0 : std::ranges::max(positions) + 1;
  const Routine routine(terms_, roots, inputs);
  std::vector<std::int64_t> given(inputs.size());
  for (std::size_t s = 0; s < solutions_.size(); ++s) {
    if (solutions_[s].size() < needed) continue;
    budget_.spend(1 + std::ssize(given) / 64 + static_cast<std::int64_t>(routine.length()) / 256);
    for (std::size_t i = 0; i < given.size(); ++i) given[i] = solutions_[s][positions[i]];
    const std::span<const std::int64_t> values = routine.run(given);
    for (std::size_t i = 0; i < roots.size(); ++i)
      conditions_[first_condition + i].is_true_in[s] = values[i] != 0;
  }
}

// If there is no room, it takes the place of one that the premises rule out.
void Site::keep_solution(Solutions& meeting_premises) {
  std::size_t slot = solutions_.size();
  if (slot < meeting_premises.size()) {
    solutions_.emplace_back();
  } else {
    do {
      slot = next_to_replace_++ % solutions_.size();
    } while (meeting_premises[slot] && !meeting_premises.all());
  }
  solutions_[slot] = neighborhood_.values();
  for (Condition& condition : conditions_)
    condition.is_true_in[slot] = neighborhood_.circuit().value(condition.literal);
  meeting_premises.set(slot);
}

// What the easy goals give may make the hard ones needless.
std::vector<Site::Impossible> Site::ask(std::span<const Term> premises, std::span<const Goal> goals,
                                        std::int64_t work, std::int64_t work_of_a_goal) {
  budget_.record(budget_.left() - work);
  if (is_large_ && work_of_a_goal > proof_tuning::work_of_an_easy_goal) {
    std::vector<Impossible> easy =
        try_each(premises, goals, proof_tuning::work_of_an_easy_goal, false);
    if (!easy.empty()) return easy;
  }
  return try_each(premises, goals, work_of_a_goal, true);
}

std::vector<Site::Impossible> Site::try_each(std::span<const Term> premises,
                                             std::span<const Goal> goals,
                                             std::int64_t work_of_a_goal, bool is_last_try) {
  budget_.spend(1 + (std::ssize(premises) + std::ssize(goals)) / 8);
  const std::size_t known = conditions_.size();
  std::vector<std::size_t> assumed;
  for (const Term premise : premises) assumed.push_back(position_of(premise));
  std::vector<std::array<std::size_t, 3>> wanted;
  for (const Goal& goal : goals)
    wanted.push_back(
        {position_of(goal.terms[0]), position_of(goal.terms[1]), position_of(goal.wish)});
  evaluate_from(known);

  Solutions meeting_premises = Solutions().set();
  Literals assumptions;
  for (const std::size_t position : assumed) {
    meeting_premises &= conditions_[position].is_true_in;
    assumptions.push_back(conditions_[position].literal);
  }
  assumptions.resize(assumed.size() + 3);
  Circuit& circuit = neighborhood_.circuit();
  std::vector<Impossible> found;
  std::unordered_set<int> proved;
  const std::int64_t work = budget_.left();
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (is_large_ && !found.empty() && work - budget_.left() > proof_tuning::work_before_a_report)
      break;
    Condition& first = conditions_[wanted[i][0]];
    const Condition& second = conditions_[wanted[i][1]];
    if ((meeting_premises & first.is_true_in & second.is_true_in).any() ||
        proved.contains(goals[i].fact))
      continue;
    assumptions[assumed.size()] = first.literal;
    assumptions[assumed.size() + 1] = second.literal;
    assumptions.back() = first.excludes_the_wish ? true_literal : conditions_[wanted[i][2]].literal;
    const std::int64_t most_work = work_of_a_goal / (1 + 4 * first.times_open);
    Answer answer = circuit.solve(assumptions, most_work);
    if (answer == Answer::unsatisfiable && circuit.needed(assumptions.back())) {
      first.excludes_the_wish = true;
      assumptions.back() = true_literal;
      answer = circuit.solve(assumptions, most_work);
    }
    if (answer == Answer::satisfiable) keep_solution(meeting_premises);
    if (answer == Answer::open && is_last_try) ++first.times_open;
    if (answer != Answer::unsatisfiable) continue;
    Impossible& one = found.emplace_back(i);
    one.needs_second_term = circuit.needed(second.literal);
    std::unordered_set<Literal> cited;
    for (std::size_t p = 0; p < assumed.size(); ++p) {
      if (circuit.needed(assumptions[p]) && cited.insert(assumptions[p]).second)
        one.premises.push_back(p);
    }
    if (goals[i].ends_all) break;
    proved.insert(goals[i].fact);
  }
  return found;
}

}  // namespace settle::sat
