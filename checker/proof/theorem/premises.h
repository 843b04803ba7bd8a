// A few configurations and steps of one execution, all in one region, and what is known of them.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "checker/proof/logic/query.h"
#include "checker/proof/theorem/argument.h"
#include "checker/proof/translation/translator.h"

namespace settle::logic {

// A configuration, with the step that leaves it if the question has one.
struct Moment {
  const SymbolicConfiguration* now = nullptr;
  const SymbolicStep* step = nullptr;
};

using Frame = std::vector<Symbolic>;

// Whether weak fairness or the synchronous daemon ends every round.
bool ends_each_round(const Daemon& daemon);

class Premises {
 public:
  // It knows the facts of the first `known_stages`. The argument must outlive the call of `close`.
  Premises(const Argument& argument, std::size_t known_stages, Region region);

  Region region() const { return region_; }
  // The facts which say that a whole variable is constant. Each such variable is one function for
  // all moments, so they are no premises.
  std::vector<int> constant_sources() const;

  Moment add_configuration();
  Moment add_step();
  const std::vector<Moment>& moments() const { return moments_; }

  Symbolic value(const Expr& expr, Moment moment, const Frame& frame);
  Formula truth(const Expr& expr, Moment moment, const Frame& frame);
  // A fact is a part of the text without what guards it, so to evaluate it may be an error. The
  // translator's value is arbitrary there, and need not be the same twice. So there a fact is true,
  // a constant is none, and a subject's set is empty.
  Symbolic value(const Fact& fact, Moment moment, const Frame& frame);
  Formula truth(const Fact& fact, Moment moment, const Frame& frame);
  Formula requirements(std::vector<Hazard>* hazards = nullptr);

  // Constants for the prefixes of the claim. They are assumed to be in their sets only from the
  // region `started` on, so what is shown before that holds even where the sets are empty.
  const Frame& prefixes() const { return prefixes_; }
  Formula prefixes_fit() const { return prefixes_fit_; }
  const std::vector<Hazard>& hazards_of_prefixes() const { return hazards_of_prefixes_; }
  Terms prefix_processes() const;
  Formula bound() { return Translator(theory, {}, prefixes_).bound(*argument_.claim().within); }

  Formula subject(std::size_t position);  // a process
  const Terms& subjects() const { return subjects_; }
  // The frame in which a fact speaks of the constants for subjects, and whether they are in its
  // sets.
  std::pair<Frame, Formula> frame_at_subjects(const Fact& fact);

  // That the body holds for all values of the lemma's prefixes for which the lemma may be used.
  using Body = std::function<Formula(const Frame&)>;
  using Chosen = std::vector<std::optional<Symbolic>>;  // the only value of some prefixes
  Formula for_each_case(int lemma, const Body& body, const Chosen& chosen = {});
  const Argument& argument() const { return argument_; }
  std::optional<std::size_t> induction() const { return induction_; }  // the last integer prefix

  // That the fact holds at all the moments so far, for each first subject that is `included`.
  Formula throughout(const Fact& fact, const std::function<Formula(Formula)>& included = {});
  Formula at(const Fact& fact, Moment moment);

  void add(Formula formula, std::string words, int source = -1);
  // What fairness owes to the processes, in the limit. It may add steps, or speak of `step`.
  void add_fairness(const Terms& processes, Moment step);
  // All moments come after the end of the round with this number, counted from the start of the
  // wait.
  void add_time(Formula rounds) { time_ = rounds; }

  // Adds all that is known of the moments. None may be added after this.
  std::vector<Premise> close(bool is_conclusion = false);

  Theory theory;

 private:
  Formula is_error(const std::function<void(Translator&)>& translate, Moment moment,
                   const Frame& frame);
  Symbolic subject_set(const Expr& set, const Frame& frame);
  Formula for_all_of(const std::vector<ExprPtr>& sets, const Frame& frame, const Body& body,
                     const Chosen& chosen = {}, std::size_t next = 0);
  Formula is_usable_case(int lemma, const Frame& frame);
  Formula at_each_moment(bool only_steps, const std::function<Formula(Moment)>& holds);
  void bind_prefixes();
  void add_lemma(int lemma);
  Formula rounds_end();

  const Argument& argument_;
  std::size_t known_stages_;
  Region region_;
  Frame prefixes_;
  Formula prefixes_fit_;
  std::vector<Hazard> hazards_of_prefixes_;
  std::optional<std::size_t> induction_;
  Terms subjects_;
  std::deque<SymbolicConfiguration> configurations_;
  std::deque<SymbolicStep> steps_;
  std::vector<Moment> moments_;
  Formula time_;
  bool may_starve_ = false;
  std::vector<Premise> premises_;
};

// The name of the prefix on which a claim may be proved by induction.
std::string induction_prefix(const Argument& argument);

}  // namespace settle::logic
