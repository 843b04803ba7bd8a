#include "tools/formats/report/text_argument.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <utility>

#include "core/base/supervision.h"
#include "tools/formats/text/words.h"

namespace settle {
namespace {

using Rule = NetworkProof::Rule;

constexpr std::size_t deepest_supposition = 12;

bool supposes_a_case(Rule rule) { return rule >= Rule::start && rule <= Rule::beginning; }

bool is_contradiction(const NetworkProof::Step& step) {
  return NetworkProof::states_its_fact(step.rule) && step.rule > Rule::supposition &&
         step.rule != Rule::constant && step.fact.text.empty() && step.fact.all.empty() &&
         step.fact.is_negated;
}

// A constraint is called "process P" or "process P, WHAT". This gives those two.
std::pair<std::string, std::string> parts_of_constraint(const FactFolder& folder,
                                                        const std::string& name) {
  const std::string rest = name.substr(name.find(' ') + 1);
  std::size_t end = rest.size();
  while (end > 0 && end != std::string::npos && !folder.is_process(rest.substr(0, end)))
    end = rest.rfind(", ", end - 1);
  return {rest.substr(0, end), end < rest.size() ? rest.substr(end + 2) : ""};
}

// For each node, itself and those that it leads to.
std::vector<std::set<int>> closure_of(const std::vector<std::set<int>>& edges) {
  std::vector<std::set<int>> reached;
  for (int first = 0; first < std::ssize(edges); ++first) {
    std::set<int>& own = reached.emplace_back(std::set{first});
    for (std::vector open{first}; !open.empty();) {
      const std::set<int>& targets = edges[open.back()];
      open.pop_back();
      Supervision::tick(targets.size());
      for (const int target : targets) {
        if (own.insert(target).second) open.push_back(target);
      }
    }
  }
  return reached;
}

void append(Row& to, const Row& more) { to.insert(to.end(), more.begin(), more.end()); }

}  // namespace

ArgumentWriter::ArgumentWriter(const FactFolder& folder,
                               const std::vector<NetworkProof::Step>& steps, const Unit* unit)
    : folder_(folder), steps_(steps), unit_(unit), known_(steps.size()), is_told_(steps.size()) {
  for (int index = static_cast<int>(steps.size()) - 1; index >= 0 && unit == nullptr; --index) {
    if (steps[index].rule != Rule::first_step && !known_[index].is_of_whole_wait) continue;
    for (const int premise : steps[index].premises) known_[premise].is_of_whole_wait = true;
  }
  for (int index = 0; index < std::ssize(steps); ++index) study(index);
  const Indices goals = conclusions();
  if (goals.size() > 1) {
    Indices common = needed_for(goals, {});
    std::erase_if(common, [&](int step) { return std::ranges::max(known_[step].of_case) >= 0; });
    common_steps_ = tell(common, {});
    for (const int step : common) is_told_[step] = true;
  }
  const int last_common = number_;
  for (const int goal : goals) {
    number_ = last_common;
    Case& one = cases_.emplace_back(Case{case_of(goal), tell_contradiction(goal, {})});
    one.forms.insert(known_[goal].form);
    for (const int step : needed_for({goal}, {})) one.forms.insert(known_[step].form);
  }
}

std::vector<std::string> ArgumentWriter::symmetric_cases() const {
  Row wheres;
  for (const NetworkProof::Step& step : steps_) {
    if (step.rule == Rule::symmetry) wheres.push_back(step.where);
  }
  return wheres;
}

void ArgumentWriter::study(int index) {
  Supervision::tick(100);
  const NetworkProof::Step& step = steps_[index];
  Known& own = known_[index];
  for (const int premise : step.premises) {
    const Known& other = known_[premise];
    own.suppositions.insert(other.suppositions.begin(), other.suppositions.end());
    for (std::size_t i = 0; i < own.of_case.size(); ++i)
      own.of_case[i] = std::max(own.of_case[i], other.of_case[i]);
    own.stage = std::max(own.stage, other.stage);
    own.ends_early |= other.ends_early;
  }
  if (NetworkProof::states_its_fact(step.rule)) own.words = fact_words(step.fact);
  if (supposes_a_case(step.rule))
    own.of_case[static_cast<int>(step.rule) - static_cast<int>(Rule::start)] = index;
  if (step.rule == Rule::supposition) own.suppositions.insert(index);
  if (step.rule == Rule::refutation) {
    own.suppositions.erase(step.premises[1]);
    own.words = known_[step.premises[1]].words;
  }
  if (step.rule == Rule::chain) {
    own.ends_early = true;
    own.words.where = steps_[step.premises[0]].where;
  }
  if (step.rule == Rule::refutation || (step.rule >= Rule::round && step.rule <= Rule::first_step))
    ++own.stage;
  own.form = form_of(index);
}

std::string ArgumentWriter::form_of(int index) const {
  const NetworkProof::Step& step = steps_[index];
  std::set<std::string> cited;
  for (const int premise : step.premises) {
    const NetworkProof::Step& given = steps_[premise];
    if (given.rule == Rule::lemma) cited.insert("lemma " + given.name);
    if (given.rule == Rule::fairness)
      cited.insert("fairness " + parts_of_constraint(folder_, given.name).second);
  }
  return fmt::format("{} {} {}\n{}\n{}", static_cast<int>(step.rule), known_[index].ends_early,
                     known_[index].is_of_whole_wait, known_[index].words.pattern,
                     joined({cited.begin(), cited.end()}));
}

// The fact of a `chain` has no words. If no step uses it, then it is the contradiction.
ArgumentWriter::Indices ArgumentWriter::conclusions() const {
  std::vector<bool> is_used(steps_.size());
  for (const NetworkProof::Step& step : steps_) {
    for (const int premise : step.premises) is_used[premise] = true;
  }
  Indices found;
  for (int index = 0; index < std::ssize(steps_); ++index) {
    if (known_[index].suppositions.empty() &&
        (is_contradiction(steps_[index]) || (steps_[index].rule == Rule::chain && !is_used[index])))
      found.push_back(index);
  }
  return found;
}

// Cases share what they suppose alike, and a step names the first of them. So the last name is the
// case's own, unless it supposes nothing new. Then it is called by all that it takes from.
std::string ArgumentWriter::case_of(int conclusion) const {
  std::set<int> givens(known_[conclusion].of_case.begin(), known_[conclusion].of_case.end());
  givens.erase(-1);
  if (givens.empty()) return "";
  const std::string& last = steps_[*givens.rbegin()].where;
  if (std::ranges::count(cases_, last, &Case::where) == 0) return last;
  Row wheres = mapped(givens, [&](int step) { return steps_[step].where; });
  wheres.erase(std::unique(wheres.begin(), wheres.end()), wheres.end());
  return joined(wheres, " with ");
}

// The steps before the goals that are not told yet and suppose no more than that, in their order.
ArgumentWriter::Indices ArgumentWriter::needed_for(const Indices& goals,
                                                   const std::set<int>& supposed) const {
  std::set<int> seen;
  for (Indices open = goals; !open.empty();) {
    const Indices& premises = steps_[open.back()].premises;
    open.pop_back();
    Supervision::tick(premises.size());
    for (const int premise : premises) {
      if (!is_told_[premise] && seen.insert(premise).second) open.push_back(premise);
    }
  }
  Indices needed;
  std::ranges::copy_if(seen, std::back_inserter(needed), [&](int step) {
    return steps_[step].rule > Rule::supposition && steps_[step].rule != Rule::symmetry &&
           std::ranges::includes(supposed, known_[step].suppositions);
  });
  return needed;
}

std::vector<ProofStep> ArgumentWriter::tell_contradiction(int goal, const std::set<int>& supposed) {
  std::vector<ProofStep> told = tell(needed_for({goal}, supposed), supposed);
  told.push_back({++number_, contradiction_in_words(goal) + reasons_of({goal}) + '.'});
  return told;
}

std::vector<ProofStep> ArgumentWriter::tell(const Indices& steps, const std::set<int>& supposed) {
  std::map<int, Indices> stages;
  for (const int step : steps) {
    stages[known_[step].stage].push_back(step);
    is_told_[step] = true;
  }
  std::vector<ProofStep> told;
  for (const auto& [stage, own] : stages) {
    if (unit_ != nullptr) {
      tell_round(own, told);
      continue;
    }
    std::vector<Indices> others;
    for (Indices& form : by_form(own)) {
      if (steps_[form[0]].rule == Rule::refutation) {
        tell_refutations(form, supposed, told);
      } else {
        others.push_back(std::move(form));
      }
    }
    tell_in_order(others, told);
  }
  for (const int step : steps) is_told_[step] = false;
  return told;
}

std::vector<ArgumentWriter::Indices> ArgumentWriter::by_form(const Indices& steps) const {
  return alike_by(steps, [&](int step) { return known_[step].form; });
}

void ArgumentWriter::tell_round(const Indices& steps, std::vector<ProofStep>& told) {
  const std::vector<bool> is_restated =
      find_restatements(mapped(steps, [&](int step) { return &steps_[step].fact; }));
  Indices shown;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!is_restated[i]) shown.push_back(steps[i]);
  }
  Row clauses;
  for (const Indices& form : by_form(shown)) append(clauses, clauses_of(form));
  const int stage = known_[steps[0]].stage;
  told.push_back(numbered(stage == 0 ? "From the beginning" : "After " + time_in_words(stage),
                          std::move(clauses)));
}

// A form's level is one more than that of each form that it rests on and that does not rest on it.
void ArgumentWriter::tell_in_order(const std::vector<Indices>& forms,
                                   std::vector<ProofStep>& told) {
  std::map<int, int> form_with;  // by step
  for (int form = 0; form < std::ssize(forms); ++form) {
    for (const int step : forms[form]) form_with[step] = form;
  }
  std::vector<std::set<int>> edges(forms.size());
  for (const auto& [step, form] : form_with) {
    for (const int premise : steps_[step].premises) {
      if (form_with.contains(premise)) edges[form].insert(form_with.at(premise));
    }
  }
  const std::vector<std::set<int>> below = closure_of(edges);
  std::multimap<std::size_t, int> lowest_first;
  for (int form = 0; form < std::ssize(forms); ++form)
    lowest_first.emplace(below[form].size(), form);

  constexpr int no_cycle = -1;
  std::vector<int> levels(forms.size());
  std::map<std::pair<int, int>, std::set<int>> together;  // by level, and by the first of a cycle
  for (const auto& [size, form] : lowest_first) {
    int cycle = edges[form].contains(form) ? form : no_cycle;
    for (const int other : below[form] | std::views::reverse) {
      if (!below[other].contains(form)) {
        levels[form] = std::max(levels[form], levels[other] + 1);
      } else if (other != form || cycle != no_cycle) {
        cycle = std::min(other, form);
      }
    }
    together[{levels[form], cycle}].insert(form);
  }
  for (const auto& [key, own] : together) {
    Row clauses;
    for (const int form : own) append(clauses, clauses_of(forms[form]));
    const Known& first = known_[forms[*own.begin()][0]];
    std::string opening = !told.empty()            ? "Then"
                          : first.is_of_whole_wait ? "First"
                                                   : "In those steps";
    if (key.second != no_cycle) {
      opening = fmt::format("One after another, beginning with `{}`{}", first.words.text,
                            folder_.range({first.words.where}));
    }
    told.push_back(numbered(opening, std::move(clauses)));
  }
}

// Only the first of them is told step by step.
void ArgumentWriter::tell_refutations(const Indices& form, std::set<int> supposed,
                                      std::vector<ProofStep>& told) {
  const Indices& premises = steps_[form[0]].premises;
  const FactWords& words = known_[form[0]].words;
  ProofStep step{++number_, fmt::format("`{}` is false again and again{}.", words.text,
                                        folder_.range({words.where}))};
  if (supposed.size() < deepest_supposition && !is_told_[premises[0]]) {
    step.text += " For suppose that it holds throughout:";
    supposed.insert(premises[1]);
    step.inner = tell_contradiction(premises[0], supposed);
  }
  told.push_back(std::move(step));
  if (form.size() == 1) return;
  const auto others =
      mapped(Indices(form.begin() + 1, form.end()), [&](int one) { return known_[one].words; });
  told.push_back(numbered("Likewise, each by a contradiction of its own",
                          folder_.clauses(others, "is false again and again")));
}

ProofStep ArgumentWriter::numbered(const std::string& opening, std::vector<std::string> clauses) {
  if (clauses.size() > 1) return {++number_, opening + ':', std::move(clauses)};
  return {++number_, fmt::format("{}{} {}.", opening, opening == "Then" ? "" : ",", clauses[0])};
}

std::vector<std::string> ArgumentWriter::clauses_of(const Indices& form) const {
  const NetworkProof::Step& first = steps_[form[0]];
  const std::vector<FactWords> facts = mapped(form, [&](int step) { return known_[step].words; });
  if (first.rule == Rule::chain) {
    return {fmt::format(
        "the target of the lemma `{}` cannot hold{}, so its wait cannot begin until less than its "
        "bound is left",
        steps_[first.premises[0]].name, folder_.range(mapped(facts, &FactWords::where)))};
  }
  const Known& own = known_[form[0]];
  Row clauses = folder_.clauses(facts, first.rule == Rule::constant ? "stops changing"
                                       : own.is_of_whole_wait       ? "holds throughout the wait"
                                                                    : "holds");
  const std::string rest =
      (own.ends_early ? ", while those bounds are left" : "") + reasons_of(form);
  for (std::string& clause : clauses) clause += rest;
  return clauses;
}

// What the steps take from other sources than the steps before them.
std::string ArgumentWriter::reasons_of(const Indices& form) const {
  std::set<Rule> rules;
  std::set<std::string> lemmas;
  for (const int step : form) {
    for (const int premise : steps_[step].premises) {
      rules.insert(steps_[premise].rule);
      if (steps_[premise].rule == Rule::lemma) lemmas.insert(as_code(steps_[premise].name));
    }
  }
  Row reasons;
  if (steps_[form[0]].rule == Rule::induction) reasons.emplace_back("induction on the steps");
  if (rules.contains(Rule::fairness)) reasons.push_back(fairness_of(form));
  if (!lemmas.empty()) reasons.push_back(named_lemmas({lemmas.begin(), lemmas.end()}));
  if (rules.contains(Rule::daemon)) reasons.emplace_back("the daemon's rules");
  if (rules.contains(Rule::invariant) || rules.contains(Rule::start) || rules.contains(Rule::wait))
    reasons.emplace_back("the invariants");
  if (rules.contains(Rule::beginning)) reasons.emplace_back("the way the wait begins");
  if (rules.contains(Rule::target)) reasons.emplace_back("the lack of the target");
  return reasons.empty() ? "" : ", by " + with_and(std::move(reasons));
}

std::string ArgumentWriter::fairness_of(const Indices& form) const {
  std::set<std::string> served;
  std::string what;
  bool is_own = true;
  for (const int step : form) {
    for (const int premise : steps_[step].premises) {
      if (steps_[premise].rule != Rule::fairness) continue;
      const auto [process, detail] = parts_of_constraint(folder_, steps_[premise].name);
      served.insert(process);
      what = detail.empty() ? "" : as_code(detail) + " at ";
      is_own &= known_[step].words.where == "p = " + process;
    }
  }
  if (is_own) return "fairness to " + what + 'p';
  return fmt::format("fairness to {}{} {}", what, served.size() == 1 ? "process" : "the processes",
                     folder_.processes({served.begin(), served.end()}));
}

std::string ArgumentWriter::contradiction_in_words(int goal) const {
  const Known& last = known_[goal];
  if (steps_[goal].rule == Rule::first_step && !last.ends_early)
    return "So the wait does not outlast its first step";
  if (unit_ == nullptr) return "This is a contradiction";
  if (!last.ends_early) return "So the wait is over after " + time_in_words(last.stage);
  if (last.stage == 0) return "So the wait is over within the sum of those bounds";
  return fmt::format("So the wait is over within {} plus those bounds", time_in_words(last.stage));
}

std::string ArgumentWriter::time_in_words(int count) const {
  return counted(count, *unit_ == Unit::rounds ? "round" : *unit_ == Unit::steps ? "step" : "move");
}

}  // namespace settle
