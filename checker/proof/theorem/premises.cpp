#include "checker/proof/theorem/premises.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "checker/proof/syntax/lemma_scope.h"
#include "checker/proof/theorem/tuning.h"
#include "checker/proof/translation/steps.h"
#include "core/locality/process_moves.h"

namespace settle::logic {
namespace {

void make_subject(Function& function) { function.role = Function::Role::subject; }

// Each with the source of its fact.
std::map<int, int> constant_variables(const Argument& argument, std::size_t known_stages,
                                      Region region) {
  std::map<int, int> constant;
  for (std::size_t i = 0; i < known_stages && region == Region::limit; ++i) {
    const Facts& facts = argument.stages[i].facts;
    for (std::size_t j = 0; j < facts.size(); ++j) {
      if (facts[j]->is_constant() && is_whole_variable(*facts[j]))
        constant.emplace(facts[j]->expr->index, source_of(argument, i, j));
    }
  }
  return constant;
}

std::set<int> keys_of(const std::map<int, int>& map) {
  const auto keys = std::views::keys(map);
  return {keys.begin(), keys.end()};
}

std::vector<ExprPtr> sets_of(const Scope& scope) {
  std::vector<ExprPtr> sets;
  for (const Binder& binder : scope.forall) sets.push_back(binder.set);
  return sets;
}

std::string sentence_of(const Proof::Fact& fact) {
  return fmt::format("{}{} {}", fact.subjects.empty() ? "" : "For all " + fact.subjects + ": ",
                     fact.text, fact.is_constant ? "is constant" : "holds");
}

std::optional<std::size_t> last_integer(const Frame& frame) {
  for (std::size_t i = frame.size(); i-- > 0;) {
    const Symbolic& value = frame[i];
    if (value.term.is_set() && value.term->sort == Sort::integer && value.enumeration < 0) return i;
  }
  return std::nullopt;
}

}  // namespace

bool ends_each_round(const Daemon& daemon) {
  return daemon.fairness != Fairness::unfair || daemon.kind == DaemonKind::synchronous;
}

std::string induction_prefix(const Argument& argument) {
  const Premises premises(argument, 0, Region::anywhere);
  const std::optional<std::size_t> position = last_integer(premises.prefixes());
  return position ? argument.claim().scope.forall[*position].name : "";
}

Premises::Premises(const Argument& argument, std::size_t known_stages, Region region)
    : theory(*argument.coverage, keys_of(constant_variables(argument, known_stages, region))),
      argument_(argument),
      known_stages_(known_stages),
      region_(region),
      prefixes_fit_(theory.formulas.boolean(true)) {
  bind_prefixes();
}

std::vector<int> Premises::constant_sources() const {
  std::vector<int> sources;
  for (const auto& [variable, source] : constant_variables(argument_, known_stages_, region_))
    sources.push_back(source);
  return sources;
}

void Premises::bind_prefixes() {
  for (const Binder& binder : argument_.claim().scope.forall) {
    const std::size_t position = prefixes_.size();
    Translator translator(theory, {.hazards = &hazards_of_prefixes_, .path = prefixes_fit_},
                          prefixes_);
    at_place(binder.set->span, [&] {
      const Symbolic set = translator.set(*binder.set);
      translator.hazard(contains(set, none_value(theory.formulas)), "an element is none",
                        binder.set->span);
      Symbolic value =
          unknown_value(shape_of_elements(set), fmt::format("{}@prefix {}", binder.name, position),
                        {}, make_subject);
      if (position < argument_.values.size() && argument_.values[position]) {
        const std::int64_t fixed = *argument_.values[position];
        value.term = value.enumeration < 0 ? theory.formulas.boolean(fixed != 0)
                                           : theory.formulas.integer(fixed);
      }
      prefixes_fit_ = prefixes_fit_ && contains(set, value);
      prefixes_.push_back(std::move(value));
    });
  }
  induction_ = last_integer(prefixes_);
}

Terms Premises::prefix_processes() const {
  Terms processes;
  for (const Symbolic& value : prefixes_) {
    if (value.term.is_set() && value.term->sort == Sort::process) processes.push_back(value.term);
  }
  return processes;
}

Moment Premises::add_configuration() {
  return moments_.emplace_back(&configurations_.emplace_back(fmt::format("c{}", moments_.size())),
                               nullptr);
}

Moment Premises::add_step() {
  const std::string name = fmt::format("c{}", moments_.size());
  SymbolicStep& step = steps_.emplace_back();
  step = {name,
          region_ < Region::started || !argument_.claim().scope.without_environment,
          {name},
          {name + "'", &step}};
  moments_.push_back({&step.before, &step});
  moments_.push_back({&step.after});
  return {&step.before, &step};
}

Symbolic Premises::value(const Expr& expr, Moment moment, const Frame& frame) {
  return Translator(theory, {moment.now, moment.step}, frame).value(expr);
}

Formula Premises::truth(const Expr& expr, Moment moment, const Frame& frame) {
  return Translator(theory, {moment.now, moment.step}, frame).truth(expr);
}

Formula Premises::is_error(const std::function<void(Translator&)>& translate, Moment moment,
                           const Frame& frame) {
  std::vector<Hazard> hazards;
  Translator translator(
      theory,
      {.now = moment.now, .step = moment.step, .hazards = &hazards, .includes_overflow = false},
      frame);
  translate(translator);
  Formula some = theory.formulas.boolean(false);
  for (const Hazard& hazard : hazards) some = some || hazard.condition;
  return some;
}

Symbolic Premises::value(const Fact& fact, Moment moment, const Frame& frame) {
  Symbolic own;
  const Formula has_none =
      is_error([&](Translator& translator) { own = translator.value(*fact.expr); }, moment, frame);
  return choice(has_none, none_value(theory.formulas), own);
}

Formula Premises::truth(const Fact& fact, Moment moment, const Frame& frame) {
  Formula own;
  const Formula is_void =
      is_error([&](Translator& translator) { own = translator.truth(*fact.expr); }, moment, frame);
  return is_void || own;
}

Symbolic Premises::subject_set(const Expr& set, const Frame& frame) {
  Symbolic own;
  const Formula is_void =
      is_error([&](Translator& translator) { own = translator.set(set); }, {}, frame);
  return filter(own, [&](const Symbolic&) { return !is_void; });
}

Formula Premises::requirements(std::vector<Hazard>* hazards) {
  Formula met = theory.formulas.boolean(true);
  for (const Requirement& requirement : theory.protocol.requirements)
    met = met &&
          Translator(theory, {.hazards = hazards, .path = met}, {}).truth(*requirement.condition);
  return met;
}

Formula Premises::subject(std::size_t position) {
  const Formula p =
      theory.formulas.apply(fmt::format("subject {}", position), Sort::process, {}, make_subject);
  if (std::ranges::count(subjects_, p) == 0) subjects_.push_back(p);
  return p;
}

std::pair<Frame, Formula> Premises::frame_at_subjects(const Fact& fact) {
  Frame frame = fact.has_prefixes ? prefixes_ : Frame();
  Formula fit = theory.formulas.boolean(true);
  for (std::size_t i = 0; i < fact.subjects.size(); ++i) {
    const Symbolic set = subject_set(*fact.subjects[i], frame);
    Symbolic value = shape_of_elements(set);
    if (value.term.is_set() && value.term->sort == Sort::process && value.is_none.is(false)) {
      value.term = subject(i);
    } else {
      value = unknown_value(value, fmt::format("subject {} of {}", i, set.is_none->owner->size()),
                            {}, make_subject);
    }
    fit = fit && contains(set, value);
    frame.push_back(std::move(value));
  }
  return {std::move(frame), fit};
}

Formula Premises::for_all_of(const std::vector<ExprPtr>& sets, const Frame& frame, const Body& body,
                             const Chosen& chosen, std::size_t next) {
  if (next == sets.size()) return body(frame);
  const Symbolic set = subject_set(*sets[next], frame);
  const auto holds_for = [&](const Symbolic& element) {
    Frame longer = frame;
    longer.push_back(element);
    return for_all_of(sets, longer, body, chosen, next + 1);
  };
  if (next < chosen.size() && chosen[next])
    return implies(contains(set, *chosen[next]), holds_for(*chosen[next]));
  return for_all(set, holds_for);
}

Formula Premises::at_each_moment(bool only_steps, const std::function<Formula(Moment)>& holds) {
  Formula all = theory.formulas.boolean(true);
  for (const Moment moment : moments_) {
    if (!only_steps || moment.step != nullptr) all = all && holds(moment);
  }
  return all;
}

Formula Premises::at(const Fact& fact, Moment moment) {
  return for_all_of(fact.subjects, fact.has_prefixes ? prefixes_ : Frame(),
                    [&](const Frame& frame) { return truth(fact, moment, frame); });
}

Formula Premises::throughout(const Fact& fact, const std::function<Formula(Formula)>& included) {
  const Frame outer = fact.has_prefixes ? prefixes_ : Frame();
  return for_all_of(fact.subjects, outer, [&](const Frame& frame) {
    const Symbolic first = fact.is_constant() ? value(fact, moments_.front(), frame) : Symbolic();
    const Formula holds = at_each_moment(fact.is_about_steps, [&](Moment moment) {
      if (!fact.is_constant()) return truth(fact, moment, frame);
      if (moment.now == moments_.front().now) return theory.formulas.boolean(true);
      return equals(value(fact, moment, frame), first);
    });
    return included ? implies(included(frame[outer.size()].term), holds) : holds;
  });
}

void Premises::add(Formula formula, std::string words, int source) {
  premises_.push_back({formula, std::move(words), source});
}

void Premises::add_fairness(const Terms& processes, Moment step) {
  const Daemon& daemon = theory.coverage.daemon;
  const bool applications_act = step.step->with_environment && has_applications(theory.protocol);
  for (const Formula p : processes) {
    const auto owe = [&](Moment moment, int action, Formula mover, const char* words) {
      add(implies(is_enabled(theory, *moment.now, p, action),
                  has_moved(theory, *moment.step, mover, action)),
          words);
    };
    if (daemon.kind == DaemonKind::synchronous) {
      // Each step says so already.
    } else if (daemon.fairness != Fairness::unfair) {
      owe(add_step(), any_program_action, p,
          "Weak fairness: in some step the program is disabled or moves.");
    } else {
      const Moment moment = applications_act ? add_step() : step;
      // Each process may have a step of its own, and any mover will do for all of them.
      owe(moment, any_program_action, mover_of(theory, *moment.step),
          "In some step the program is disabled, or some program moves.");
    }
    for (int action = 0; applications_act && action < std::ssize(theory.protocol.actions);
         ++action) {
      if (theory.protocol.actions[action].role == Role::fair_environment)
        owe(add_step(), action, p,
            "In some step the fair environment action is disabled or taken.");
    }
  }
}

Formula Premises::is_usable_case(int lemma, const Frame& frame) {
  if (lemma != argument_.claim_index) return theory.formulas.boolean(true);
  if (!induction_ || !frame[*induction_].term.is_set()) return theory.formulas.boolean(false);
  return frame[*induction_].term < prefixes_[*induction_].term;
}

Formula Premises::for_each_case(int lemma, const Body& body, const Chosen& chosen) {
  return for_all_of(
      sets_of(theory.protocol.claims[lemma].scope), {},
      [&](const Frame& frame) { return implies(is_usable_case(lemma, frame), body(frame)); },
      chosen);
}

// If some round never ends, a program is enabled for ever and never moves.
Formula Premises::rounds_end() {
  if (ends_each_round(theory.coverage.daemon)) return theory.formulas.boolean(true);
  may_starve_ = true;
  return theory.formulas.apply("each round ends", Sort::boolean);
}

// The proof of a bound shows more than its claim: the target holds from the end of that round on.
void Premises::add_lemma(int index) {
  const Claim& lemma = theory.protocol.claims[index];
  if (index == argument_.claim_index && (region_ < Region::started || !induction_)) return;
  if (!covers_executions(theory.protocol, lemma, argument_.claim(), region_)) return;
  const auto at_step = [&](Moment moment, const Frame& frame) {
    if (lemma.form == Form::every_step) {
      return truth(*lemma.p, moment, frame) ||
             for_all(theory.network.processes(), [&](const Symbolic& p) {
               return !some_actor_moves(theory, *moment.step, p.term);
             });
    }
    const auto either = [&](Moment when) {
      return lemma.q ? truth(*lemma.q, when, frame) : theory.formulas.boolean(false);
    };
    const Moment after{&moment.step->after};
    return implies(truth(*lemma.p, moment, frame) && !either(moment),
                   truth(*lemma.p, after, frame) || either(after));
  };
  const auto known = [&](const Frame& frame) {
    const auto always = [&](const Expr& expr, bool of_steps) {
      return at_each_moment(of_steps, [&](Moment moment) { return truth(expr, moment, frame); });
    };
    if (lemma.form == Form::always) return always(*lemma.p, false);
    if (lemma.form == Form::closed || lemma.form == Form::unless || lemma.form == Form::every_step)
      return at_each_moment(true, [&](Moment moment) { return at_step(moment, frame); });
    if (lemma.form == Form::eventually_always && region_ == Region::limit)
      return always(*lemma.q, lemma.awaits_step);
    if (lemma.form == Form::eventually && lemma.within) {
      if (region_ == Region::limit && !argument_.claim().within)
        return implies(rounds_end(), always(*lemma.q, false));
      if (time_.is_set() && covers_starts(theory.protocol, lemma, argument_.claim()))
        return implies(Translator(theory, {}, frame).bound(*lemma.within) <= time_,
                       always(*lemma.q, false));
    }
    return theory.formulas.boolean(true);
  };
  add(for_each_case(index, known),
      index == argument_.claim_index ? "The induction hypothesis."
                                     : "The lemma " + lemma.name + ".",
      index);
}

std::vector<Premise> Premises::close(bool is_conclusion) {
  const Claim& claim = argument_.claim();
  theory.formulas.witnesses_are_subjects = false;
  add(theory.network.nobody_is_alone(), "Each process has a neighbour.");
  if (region_ > Region::anywhere) add(requirements(), "The network meets each `require`.");
  if (region_ >= Region::started)
    add(prefixes_fit_, "The prefixes of the claim are in their sets.");
  for (std::size_t i = 0; i < known_stages_; ++i) {
    const Stage& stage = argument_.stages[i];
    if (stage.rule == Rule::round ? !time_.is_set() : stage.region > region_) continue;
    for (std::size_t j = 0; j < stage.facts.size(); ++j)
      add(stage.region == Region::violating ? at(*stage.facts[j], moments_.front())
                                            : throughout(*stage.facts[j]),
          sentence_of(stage.facts[j]->words), source_of(argument_, i, j));
  }
  for (const int lemma : argument_.lemmas) add_lemma(lemma);
  if (region_ == Region::violating && claim.form != Form::every_step) {
    const Formula holds = truth(*claim.p, moments_.front(), prefixes_);
    add(claim.form == Form::always ? !holds
        : claim.q                  ? holds && !truth(*claim.q, moments_.front(), prefixes_)
                                   : holds,
        "The claim is violated here.");
  }
  // These bring in processes of their own, which seldom bear on a fact of the limit.
  const bool is_brief = region_ == Region::limit && !is_conclusion;
  if (region_ >= Region::waiting && claim.form != Form::eventually_always &&
      !(is_brief && is_about_all(theory.protocol, *claim.q))) {
    add(at_each_moment(claim.awaits_step,
                       [&](Moment moment) { return !truth(*claim.q, moment, prefixes_); }),
        "The target never holds.");
  }
  if (region_ == Region::limit && claim.within)
    add(!rounds_end(), "The last round of the bound never ends.");
  if (may_starve_ && !is_brief) {
    const Formula starved = theory.formulas.apply("starved process", Sort::process);
    add(rounds_end() || at_each_moment(false,
                                       [&](Moment moment) {
                                         const Formula waits = is_enabled(
                                             theory, *moment.now, starved, any_program_action);
                                         return moment.step == nullptr
                                                    ? waits
                                                    : waits &&
                                                          !has_moved(theory, *moment.step, starved,
                                                                     any_program_action);
                                       }),
        "Each round ends, or a program is enabled for ever and never moves.");
  }
  Terms watched = region_ >= Region::started ? prefix_processes() : Terms();
  watched.insert(watched.end(), subjects_.begin(), subjects_.end());
  for (const SymbolicStep& step : steps_) {
    for (const Formula p : watched) {
      add(-1 <= action_taken(theory, step, p, false) && -1 <= action_taken(theory, step, p, true),
          "The step is stated for this process.");
    }
  }
  return std::move(premises_);
}

}  // namespace settle::logic
