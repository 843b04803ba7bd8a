#include "checker/proof/liveness/argument_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

#include "checker/proof/liveness/symmetric_cases.h"
#include "checker/proof/tuning.h"
#include "checker/replay/replay.h"

namespace settle::sat {
namespace {

// The conditions must be impossible together with one of the promises.
struct Obligation {
  int step = 0;
  std::vector<Term> conditions;
  std::vector<Term> promises;
};

class ArgumentCheck {
 public:
  ArgumentCheck(const Task& task, const Vocabulary& vocabulary, Argument argument,
                const Context& context)
      : task_(task),
        network_(task.model.instance().network()),
        vocabulary_(vocabulary),
        context_(context),
        budget_(context, proof_tuning::work_of_a_check),
        step_terms_(task.model),
        givens_(task, step_terms_, argument, budget_),
        rules_(task.model, step_terms_, argument),
        derivation_(argument),
        argument_(argument),
        is_proved_(task.question.cases.size()) {
    for (std::size_t i = 0; i < is_proved_.size(); ++i) cases_.emplace(task.words_of_case(i), i);
    for (const Deduction& given : givens_.of_all_executions()) {
      Deduction& all = given_[{given.rule, given.name, given.where}];
      all.rule = given.rule;
      all.facts.insert(all.facts.end(), given.facts.begin(), given.facts.end());
      all.from = std::max(all.from, given.from);
    }
  }

  std::int64_t run(const std::vector<NetworkProof::Step>& steps) {
    for (const NetworkProof::Step& step : steps) {
      try {
        add(step);
      } catch (const Rejected& why) {
        throw Rejected(fmt::format("in step {}, {}", &step - steps.data(), why.what()));
      }
    }
    if (const auto open = std::ranges::find(is_proved_, false); open != is_proved_.end()) {
      const std::string words = task_.words_of_case(open - is_proved_.begin());
      throw Rejected(
          fmt::format("its steps do not prove the {}{}", words.empty() ? "claim" : "case ", words));
    }
    ask_the_solver();
    return longest_;
  }

 private:
  std::size_t case_of(const std::string& words) const {
    if (!cases_.contains(words)) throw Rejected(fmt::format("the claim has no case '{}'", words));
    return cases_.at(words);
  }

  std::size_t proved_case(const std::string& words) const {
    if (!is_proved_[case_of(words)])
      throw Rejected(fmt::format("the case '{}' is used before it is proved", words));
    return case_of(words);
  }

  Deduction given(const NetworkProof::Step& step) {
    if (step.rule == Rule::invariant) return givens_.invariants();
    if (std::ranges::count(givens_.rules_of_a_case(), step.rule) > 0)
      return givens_.of_case(step.rule, case_of(step.where));
    if (step.rule == Rule::lemma && step.name == task_.claim().name && argument_ == Argument::time)
      return givens_.as_lemma(proved_case(step.where));
    const auto known = given_.find({step.rule, step.name, step.where});
    if (known == given_.end())
      throw Rejected(fmt::format("'{}' is not given for this claim", step.name));
    return known->second;
  }

  const Place& place_of(const NetworkProof::Step& step) {
    const std::vector<Process> all = step.processes.value_or(Place::whole(network_).processes());
    if (std::ranges::any_of(all, [&](Process p) { return p < 0 || p >= network_.size(); }))
      throw Rejected("a process is not in the network");
    return places_.try_emplace(all, network_, all).first->second;
  }

  Process process_named(const std::string& name) const {
    for (Process p = 0; p < network_.size(); ++p) {
      if (network_.name(p) == name) return p;
    }
    throw Rejected(fmt::format("there is no process '{}'", name));
  }

  Fact stated_fact(const NetworkProof::Step& step) {
    const Terms& terms = task_.model.terms();
    const Term term = vocabulary_.term_of(step.fact);
    if (step_terms_.support(term).is_about_steps && step.rule != Rule::consequence)
      throw Rejected("the rule needs a fact about one configuration");
    if (step.rule == Rule::constant) return Fact::constant(term);
    if (terms.bounds(term).low < 0 || terms.bounds(term).high > 1)
      throw Rejected("the fact is not a condition");
    return Fact::holds(term);
  }

  // The fact of a refutation or of a chain is the opposite of what one of its premises says.
  Fact opposite_fact(const NetworkProof::Step& step) const {
    const std::size_t position = step.rule == Rule::refutation ? 1 : 0;
    const int premise = position < step.premises.size() ? step.premises[position] : -1;
    if (premise < 0 || premise >= derivation_.size() || derivation_[premise].facts.size() != 1)
      throw Rejected("the rule does not apply to its premises");
    const Fact& fact = derivation_[premise].facts[0];
    Terms& terms = task_.model.terms();
    return step.rule == Rule::refutation ? Fact{Fact::Kind::recurs, terms.negation(fact.term)}
                                         : Fact::holds(terms.negation(fact.trigger));
  }

  Deduction deduction_of(const NetworkProof::Step& step) {
    if (step.rule < Rule::supposition) return given(step);
    Deduction own{step.rule, {}, step.premises};
    if (step.rule == Rule::symmetry) {
      if (!symmetric_) symmetric_.emplace(task_, context_);
      if (std::ranges::count(symmetric_->images_of(proved_case(step.name)), case_of(step.where)) ==
          0)
        throw Rejected("no symmetry takes the one case to the other");
      is_proved_[case_of(step.where)] = true;
      return own;
    }
    own.facts = {NetworkProof::states_its_fact(step.rule) ? stated_fact(step)
                                                          : opposite_fact(step)};
    if (step.rule != Rule::supposition && step.rule != Rule::refutation)
      own.place = &place_of(step);
    if (step.rule != Rule::round) return own;
    if (task_.claim().unit != Unit::rounds)
      throw Rejected("it waits for the end of a round, and the claim does not count rounds");
    own.process = process_named(step.name);
    return own;
  }

  void add(const NetworkProof::Step& stored) {
    context_.poll();
    const int index = derivation_.add(deduction_of(stored));
    const Deduction& step = derivation_[index];
    if (step.place != nullptr) obligations_[step.place].push_back(obligation_of(index));
    if (std::ranges::count(step.facts, contradiction) == 0) return;
    for (std::size_t which = 0; which < is_proved_.size(); ++which) {
      if (is_proved_[which] || !givens_.proves_case(derivation_, index, which)) continue;
      is_proved_[which] = true;
      longest_ = std::max(longest_, step.from + step.slack);
    }
  }

  // Of a given, it takes the facts that the step's processes see.
  Obligation obligation_of(int index) {
    const Deduction& step = derivation_[index];
    Obligation own{index, {rules_.goal(step.rule, step.facts[0], step.process)}};
    for (const int premise : step.premises) {
      for (const Fact& fact : derivation_[premise].facts) {
        const Term said = fact.is_promise() ? rules_.goal_with(fact) : fact.term;
        if (!step.place->sees(step_terms_.support(said))) continue;
        if (fact.is_promise()) {
          own.promises.push_back(said);
        } else {
          own.conditions.push_back(rules_.premise(fact));
        }
      }
    }
    if (own.promises.empty()) own.promises.push_back(true_term);
    return own;
  }

  std::optional<int> first_unmet(const Place& place, const WriteSummaries& summaries) const {
    Budget budget(context_, proof_tuning::work_of_a_check);
    Neighborhood neighborhood(task_.model, summaries, place, budget);
    for (const Obligation& obligation : obligations_.at(&place)) {
      const auto is_impossible_with = [&](Term promise) {
        Literals all{neighborhood.holds(promise)};
        for (const Term term : obligation.conditions) all.push_back(neighborhood.holds(term));
        return neighborhood.circuit().solve(all) == Answer::unsatisfiable;
      };
      if (std::ranges::none_of(obligation.promises, is_impossible_with)) return obligation.step;
    }
    return std::nullopt;
  }

  void ask_the_solver() {
    const WriteSummaries summaries(task_.model, step_terms_, task_.environment());
    std::vector<const Place*> places;
    for (const auto& [processes, place] : places_) places.push_back(&place);
    std::ranges::stable_sort(places, std::greater(), &Place::is_whole);
    std::vector<std::optional<int>> unmet(places.size());
    context_.parallel_for(places.size(), [&](std::uint64_t i, int /*worker*/) {
      unmet[i] = first_unmet(*places[i], summaries);
    });
    std::erase(unmet, std::nullopt);
    if (!unmet.empty())
      throw Rejected(fmt::format("step {} does not follow from its premises",
                                 std::ranges::min(unmet).value()));
  }

  const Task& task_;
  const Network& network_;
  const Vocabulary& vocabulary_;
  const Context& context_;
  Budget budget_;
  StepTerms step_terms_;
  Givens givens_;
  Rules rules_;
  Derivation derivation_;
  Argument argument_;
  std::map<std::string, std::size_t> cases_;
  std::vector<bool> is_proved_;  // by case
  std::int64_t longest_ = 0;
  std::map<std::tuple<Rule, std::string, std::string>, Deduction> given_;
  std::map<std::vector<Process>, Place> places_;
  std::map<const Place*, std::vector<Obligation>> obligations_;
  std::optional<SymmetricCases> symmetric_;
};

}  // namespace

std::int64_t check_argument(const Task& task, const Vocabulary& vocabulary, Argument argument,
                            const std::vector<NetworkProof::Step>& steps, const Context& context) {
  return ArgumentCheck(task, vocabulary, argument, context).run(steps);
}

}  // namespace settle::sat
