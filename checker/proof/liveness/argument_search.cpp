#include "checker/proof/liveness/argument_search.h"

#include <algorithm>

#include "checker/proof/tuning.h"
#include "checker/replay/replay.h"

namespace settle::sat {

ArgumentSearch::ArgumentSearch(const Task& task, const Vocabulary& vocabulary, Argument argument,
                               Budget& budget)
    : task_(task),
      vocabulary_(vocabulary),
      budget_(budget),
      step_terms_(task.model),
      givens_(task, step_terms_, argument, budget),
      saturation_(task, vocabulary, step_terms_, argument, budget,
                  [this](const auto& visit, auto& all) { conjecture(visit, all); }),
      conclusions_(task.question.cases.size()) {}

bool ArgumentSearch::supposes_only(const Deduction& step, const std::vector<int>& others) const {
  return std::ranges::all_of(step.suppositions, [&](int index) {
    return of_present_case_.contains(index) || std::ranges::count(others, index) > 0;
  });
}

void ArgumentSearch::suppose_of_case(Rule rule) {
  Deduction given = givens_.of_case(rule, which_);
  const int index = saturation_.derivation().size();
  steps_by_subject_[given.subject].push_back(index);
  of_present_case_.insert(index);
  saturation_.add(std::move(given));
}

Process ArgumentSearch::subject_of_case() const {
  const std::vector<Value>& bindings = task_.question.cases[which_].bindings;
  const auto process = std::ranges::find(bindings, Value::Kind::process, &Value::kind);
  return process == bindings.end() ? no_process : process->index();
}

std::optional<int> ArgumentSearch::known_conclusion() {
  for (const int step : saturation_.all_steps_for(saturation_.number_of(contradiction))) {
    if (givens_.proves_case(saturation_.derivation(), step, which_)) return step;
  }
  return std::nullopt;
}

void ArgumentSearch::conclude(std::size_t which, int step) {
  conclusions_[which] = step;
  note_proved(which);
}

void ArgumentSearch::conclude_images() {
  if (!symmetric_) symmetric_.emplace(task_, budget_.context());
  for (std::vector<std::size_t> open{which_}; !open.empty();) {
    const std::size_t proved = open.back();
    open.pop_back();
    for (const std::size_t image : symmetric_->images_of(proved)) {
      if (conclusions_[image]) continue;
      conclude(image, saturation_.add({.rule = Rule::symmetry,
                                       .name = task_.words_of_case(proved),
                                       .where = task_.words_of_case(image)}));
      open.push_back(image);
    }
  }
}

bool ArgumentSearch::run() {
  for (Deduction& given : givens_.of_all_executions()) saturation_.add(std::move(given));
  saturation_.add(givens_.invariants());
  for (which_ = 0; which_ < conclusions_.size(); ++which_) {
    if (conclusions_[which_]) continue;
    std::optional<int> step = known_conclusion();
    if (!step) {
      of_present_case_.clear();
      for (const Rule rule : givens_.rules_of_a_case()) {
        const std::vector<int>& known = steps_by_subject_[givens_.subject_of(rule, which_)];
        of_present_case_.insert(known.begin(), known.end());
        if (known.empty()) suppose_of_case(rule);
      }
      step = prove_case();
      if (!step) return false;
    }
    conclude(which_, *step);
    if (subject_of_case() != no_process && which_ + 1 < conclusions_.size()) conclude_images();
  }
  return true;
}

std::vector<NetworkProof::Step> ArgumentSearch::in_words() const {
  const Derivation& steps = saturation_.derivation();
  std::vector<bool> is_needed(steps.size());
  for (const std::optional<int>& step : conclusions_) is_needed[step.value()] = true;
  for (int index = steps.size() - 1; index >= 0; --index) {
    for (const int premise : steps[index].premises)
      is_needed[premise] = is_needed[premise] || is_needed[index];
  }
  std::vector<NetworkProof::Step> words;
  std::vector<int> positions(steps.size());
  for (int index = 0; index < steps.size(); ++index) {
    if (!is_needed[index]) continue;
    const Deduction& step = steps[index];
    positions[index] = static_cast<int>(words.size());
    NetworkProof::Step& own = words.emplace_back(step.rule, Phrase(), step.name, step.where);
    for (const int premise : step.premises) own.premises.push_back(positions[premise]);
    if (step.place != nullptr && !step.place->is_whole()) own.processes = step.place->processes();
    if (step.rule == Rule::round) own.name = task_.model.instance().network().name(step.process);
    if (!NetworkProof::states_its_fact(step.rule)) continue;
    std::optional<Phrase> fact = vocabulary_.words_of(step.facts[0].term);
    if (!fact) throw Rejected("one of its facts cannot be put into words");
    own.fact = *std::move(fact);
  }
  return words;
}

}  // namespace settle::sat
