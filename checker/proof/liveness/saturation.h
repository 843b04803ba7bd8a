// Derives facts about the candidates until there is a contradiction, or nothing more follows.
//
// Each question goes to the smallest site that may answer it. A site is asked again only if a fact
// that it sees has changed, and the cheaper tiers of sites go first. Several sites work side by
// side on the same facts, and what they find is added in a fixed order. So the result does not
// depend on the number of threads.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "checker/proof/liveness/candidates.h"
#include "checker/proof/liveness/site.h"

namespace settle::sat {

class Saturation {
 public:
  enum class Tier {
    globals,       // no process's actions, and the candidates about globals
    process,       // one process
    network,       // all processes, and the candidates that no smaller site sees
    combinations,  // one process, and the combinations of its variables
    neighbors,     // a process and its neighbours
    everything,    // all processes and all candidates, in a small network
  };

  // A fact that a rule may give, perhaps with the help of one promise.
  struct Conjecture {
    Rule rule = Rule::consequence;
    int fact = 0;  // these two are numbers of facts
    std::optional<int> promise;
  };
  // A candidate with the numbers of the facts about it.
  struct Subject : Candidate {
    int is_constant = 0;
    int is_true = 0;
    int is_false = 0;
    const std::vector<int>* cells = nullptr;
    std::vector<int> values_of_tests;  // that a test of a combination is true, or false
  };
  struct Visit {
    Tier tier = Tier::process;
    Process center = no_process;
    const std::vector<const Subject*>& subjects;
    std::vector<int> promises;  // that are in force, and that the site sees
  };
  using Conjecturer = std::function<void(const Visit&, std::vector<Conjecture>&)>;

  Saturation(const Task& task, const Vocabulary& vocabulary, StepTerms& step_terms,
             Argument argument, Budget& budget, Conjecturer conjecturer);

  const Derivation& derivation() const { return derivation_; }
  int add(Deduction step);
  // From now on, only these steps are in force.
  void select(std::function<bool(const Deduction&)> is_in_force);
  // The step of a contradiction, if it comes to one. Sites near the focus go first. It may throw
  // OutOfEffort.
  std::optional<int> run(Tier last, Process focus);
  // Has each site asked again, since the conjecturer would now say something else.
  void reconsider();

  int number_of(const Fact& fact);
  const Fact& fact(int number) const { return facts_[number].fact; }
  std::optional<int> step_for(int fact) const { return facts_[fact].step; }  // one in force
  const std::vector<int>& all_steps_for(int fact) const { return facts_[fact].steps; }
  std::vector<Fact> facts_in_force() const;
  const std::deque<Subject>& subjects() const { return subjects_; }
  bool is_constant(const Subject& subject) const;
  // Or it is a combination, and so has the value of another candidate.
  bool has_known_value(const Subject& subject) const;

 private:
  struct Known {
    Fact fact;
    std::vector<int> steps;
    std::optional<int> step;
    // These are set when it first has a step.
    Term premise{};  // for a promise, its part of the goal
    std::vector<int> sites;
    const std::vector<int>* cells = nullptr;
    std::optional<int> settled_cell;  // that it says is constant, or has a certain value
  };
  struct Post {
    Tier tier = Tier::process;
    Process center = no_process;
    const Place* place = nullptr;
    std::vector<const Subject*> subjects;
    std::vector<int> facts;  // that it sees
    bool is_due = true;
    std::int64_t last_visit = 0;
    std::unique_ptr<Site> site;
    // Each cell that it sees is constant. No later constant rules out a solution with that.
    Term is_still = true_term;
  };
  struct Job;

  void lay_out_posts();
  void add_post(Tier tier, Process center, std::vector<Process> processes);
  const Subject& add_subject(Candidate candidate);
  void assign(const Subject& subject);
  void assign_steps_in(Term lemma);
  void introduce(int number);
  void set_step(int fact, std::optional<int> step);
  bool is_implied_by_cells(const Known& known) const;
  std::vector<Post*> next_batch(Tier last, Process focus);
  void open_site(Post& post);
  void prepare(Job& job);
  void conclude(const Job& job);

  const Model& model_;
  const Network& network_;
  StepTerms& step_terms_;
  Budget& budget_;
  Conjecturer conjecturer_;
  Rules rules_;
  WriteSummaries summaries_;
  bool has_lemmas_;  // they may give the claim at once
  Derivation derivation_;
  std::function<bool(const Deduction&)> is_in_force_;
  std::vector<Known> facts_;
  std::map<Fact, int> numbers_;
  std::vector<int> derived_;  // the facts that have a step
  std::deque<Subject> subjects_;
  std::map<std::vector<Process>, Place> places_;
  std::deque<Post> posts_;  // the first is that of Tier::network
  std::int64_t visits_ = 0;
  std::map<Process, std::vector<int>> posts_by_center_;
  std::vector<std::vector<int>> posts_seeing_;  // by process
  // By cell, how many facts in force say that it is constant, and that it has a certain value.
  std::vector<int> constant_cells_;
  std::vector<int> fixed_cells_;
};

}  // namespace settle::sat
