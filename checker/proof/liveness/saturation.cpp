#include "checker/proof/liveness/saturation.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "checker/proof/search/model_terms.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

// The cell that the fact says is constant, or has a certain value.
std::optional<int> cell_settled_by(const Terms& terms, const Fact& fact) {
  const TermNode& node = terms[fact.term];
  const bool is_equation =
      fact.kind == Fact::Kind::holds && node.op == Op::equal && terms.is_constant(node.b);
  const Term digit = is_equation ? node.a : fact.term;
  if (fact.kind > Fact::Kind::constant || terms[digit].op != Op::input ||
      terms.input_of(digit).kind != Input::Kind::cell)
    return std::nullopt;
  return terms.input_of(digit).index;
}

}  // namespace

// One visit to a site.
struct Saturation::Job {
  Post* post = nullptr;
  std::vector<int> steps;  // of the premises
  std::vector<Term> premises;
  std::vector<Conjecture> conjectures;
  std::vector<int> promise_steps;  // by conjecture, or -1
  std::vector<Site::Goal> goals;
  std::vector<Site::Impossible> found;
  bool is_out_of_effort = false;
};

Saturation::Saturation(const Task& task, const Vocabulary& vocabulary, StepTerms& step_terms,
                       Argument argument, Budget& budget, Conjecturer conjecturer)
    : model_(task.model),
      network_(model_.instance().network()),
      step_terms_(step_terms),
      budget_(budget),
      conjecturer_(std::move(conjecturer)),
      rules_(model_, step_terms, argument),
      summaries_(model_, step_terms, task.environment()),
      has_lemmas_(!task.lemmas.empty()),
      derivation_(argument),
      is_in_force_([](const Deduction& step) { return step.suppositions.empty(); }),
      posts_seeing_(network_.size()),
      constant_cells_(model_.instance().cells().size()),
      fixed_cells_(constant_cells_) {
  number_of(contradiction);
  lay_out_posts();
  for (Candidate& candidate : candidates_of(task, vocabulary, step_terms))
    assign(add_subject(std::move(candidate)));
  // Variant functions come first, since so much follows once one of them is constant.
  std::ranges::stable_partition(posts_.front().subjects, [](const Subject* subject) {
    return subject->kind == Candidate::Kind::value;
  });
}

void Saturation::lay_out_posts() {
  const std::vector<Process> all = Place::whole(network_).processes();
  add_post(Tier::network, no_process, all);
  if (network_.size() <= proof_tuning::small_network) add_post(Tier::everything, no_process, all);
  const std::vector<Cell>& cells = model_.instance().cells();
  if (!cells.empty() && cells.back().owner == no_process) {
    add_post(Tier::globals, no_process, {});
    add_post(Tier::combinations, no_process, all);
  }
  for (const Process p : all) {
    add_post(Tier::process, p, {p});
    add_post(Tier::combinations, p, {p});
    std::vector<Process> around = network_.neighbors(p);
    around.push_back(p);
    if (std::ssize(around) <= proof_tuning::small_network) add_post(Tier::neighbors, p, around);
  }
}

void Saturation::add_post(Tier tier, Process center, std::vector<Process> processes) {
  const Place& place = places_.try_emplace(processes, network_, processes).first->second;
  const int number = static_cast<int>(posts_.size());
  posts_.push_back({tier, center, &place});
  posts_by_center_[center].push_back(number);
  for (Process p = 0; p < network_.size(); ++p) {
    if (place.sees({.owners = {p}})) posts_seeing_[p].push_back(number);
  }
}

const Saturation::Subject& Saturation::add_subject(Candidate candidate) {
  budget_.spend(proof_tuning::work_of_a_candidate);
  const Term term = candidate.term;
  const Term negation = candidate.negation;
  std::vector<int> values_of_tests;
  for (const Term test : candidate.tests) {
    for (const Term value : {test, model_.terms().negation(test)})
      values_of_tests.push_back(number_of(Fact::holds(value)));
  }
  return subjects_.emplace_back(
      Subject{std::move(candidate), number_of(Fact::constant(term)), number_of(Fact::holds(term)),
              number_of(Fact::holds(negation)), &step_terms_.support(term).cells,
              std::move(values_of_tests)});
}

// Only the whole network knows that some program must move, and so whether all are disabled.
void Saturation::assign(const Subject& subject) {
  const Support& support = step_terms_.support(subject.term);
  bool is_local = false;
  for (const Process home : subject.homes) {
    for (const int number : posts_by_center_[home]) {
      Post& post = posts_[number];
      const bool is_for_it =
          post.tier == Tier::globals || post.tier == Tier::process ||
          post.tier == Tier::neighbors ||
          (post.tier == Tier::combinations && subject.kind == Candidate::Kind::point);
      if (!is_for_it || !post.place->sees(support)) continue;
      post.subjects.push_back(&subject);
      is_local = is_local || home != no_process;
    }
  }
  for (const int number : posts_by_center_[no_process]) {
    Post& post = posts_[number];
    if (post.tier == Tier::everything ||
        (post.tier == Tier::network && (!is_local || subject.kind == Candidate::Kind::enabled)))
      post.subjects.push_back(&subject);
  }
}

int Saturation::number_of(const Fact& fact) {
  const auto [known, is_new] = numbers_.try_emplace(fact, facts_.size());
  if (is_new) facts_.push_back({fact});
  return known->second;
}

void Saturation::introduce(int number) {
  Known& known = facts_[number];
  const Fact& fact = known.fact;
  derived_.push_back(number);
  known.premise = fact.is_promise() ? rules_.goal_with(fact) : rules_.premise(fact);
  known.settled_cell = cell_settled_by(model_.terms(), fact);
  const Support& support = step_terms_.support(fact.is_promise() ? known.premise : fact.term);
  known.cells = &support.cells;
  std::vector<int> near;
  if (!support.is_only_about_globals()) {
    near = posts_seeing_[(support.owners.empty() ? support.movers : support.owners)[0]];
  } else if (fact.is_promise()) {
    near = posts_by_center_[no_process];
  } else {
    near.resize(posts_.size());
    std::iota(near.begin(), near.end(), 0);
  }
  for (const int post : near) {
    if (!posts_[post].place->sees(support)) continue;
    known.sites.push_back(post);
    posts_[post].facts.push_back(number);
  }
}

// A lemma about the whole network may rule out a step of one process, as where that step would
// lower a variant function.
void Saturation::assign_steps_in(Term lemma) {
  std::vector<const Subject*>& assigned = posts_.front().subjects;
  const std::set<Term> conditions = conditions_in(model_.terms(), lemma);
  for (const Subject& subject : subjects_) {
    if (subject.kind == Candidate::Kind::step &&
        (conditions.contains(subject.term) || conditions.contains(subject.negation)) &&
        std::ranges::count(assigned, &subject) == 0)
      assigned.insert(assigned.begin(), &subject);
  }
}

void Saturation::set_step(int fact, std::optional<int> step) {
  Known& known = facts_[fact];
  const int change = step.has_value() - known.step.has_value();
  known.step = step;
  if (change == 0) return;
  for (const int post : known.sites) posts_[post].is_due = true;
  if (!known.settled_cell) return;
  (known.fact.kind == Fact::Kind::constant ? constant_cells_ : fixed_cells_)[*known.settled_cell] +=
      change;
}

int Saturation::add(Deduction step) {
  const int index = derivation_.add(std::move(step));
  const bool is_in_force = is_in_force_(derivation_[index]);
  for (const Fact& fact : derivation_[index].facts) {
    const int number = number_of(fact);
    if (facts_[number].steps.empty()) introduce(number);
    const auto is_whole = [&](int post) { return posts_[post].place->is_whole(); };
    if (derivation_[index].rule == Rule::lemma && !fact.is_promise() &&
        std::ranges::all_of(facts_[number].sites, is_whole))
      assign_steps_in(fact.term);
    facts_[number].steps.push_back(index);
    if (is_in_force && !facts_[number].step) set_step(number, index);
  }
  return index;
}

void Saturation::select(std::function<bool(const Deduction&)> is_in_force) {
  is_in_force_ = std::move(is_in_force);
  budget_.spend(1 + derivation_.size() / 32);
  const auto weight = [&](int index) {
    const Deduction& step = derivation_[index];
    return std::tuple(step.from, step.slack, step.suppositions.size());
  };
  for (const int number : derived_) {
    std::optional<int> best;
    for (const int index : facts_[number].steps) {
      if ((!best || weight(index) < weight(*best)) && is_in_force_(derivation_[index]))
        best = index;
    }
    set_step(number, best);
  }
}

void Saturation::reconsider() {
  for (Post& post : posts_) post.is_due = true;
}

std::vector<Fact> Saturation::facts_in_force() const {
  std::vector<Fact> all;
  for (const int number : derived_) {
    if (facts_[number].step) all.push_back(facts_[number].fact);
  }
  return all;
}

bool Saturation::is_constant(const Subject& subject) const {
  const auto is_settled = [&](int cell) { return constant_cells_[cell] + fixed_cells_[cell] > 0; };
  return subject.kind != Candidate::Kind::step &&
         (step_for(subject.is_constant) || std::ranges::all_of(*subject.cells, is_settled));
}

bool Saturation::has_known_value(const Subject& subject) const {
  if (subject.kind != Candidate::Kind::value &&
      (step_for(subject.is_true) || step_for(subject.is_false)))
    return true;
  const auto is_fixed = [&](int cell) { return fixed_cells_[cell] > 0; };
  if (subject.kind != Candidate::Kind::combination)
    return subject.kind != Candidate::Kind::step && std::ranges::all_of(*subject.cells, is_fixed);
  return std::ranges::any_of(*subject.cells, is_fixed) ||
         std::ranges::any_of(subject.values_of_tests,
                             [&](int fact) { return step_for(fact).has_value(); });
}

bool Saturation::is_implied_by_cells(const Known& known) const {
  if (known.fact.kind != Fact::Kind::constant) return false;
  // A lemma may compare a sum before and after a step, which is hard to see from its cells.
  if (model_.terms().bounds(known.fact.term).span() > 1 && !known.settled_cell) return false;
  return std::ranges::all_of(*known.cells, [&](int cell) {
    return fixed_cells_[cell] > 0 || (constant_cells_[cell] > 0 && !known.settled_cell);
  });
}

std::vector<Saturation::Post*> Saturation::next_batch(Tier last, Process focus) {
  const auto rank = [&](const Post& post) {
    const int tier = static_cast<int>(post.tier);
    if (post.tier == Tier::network && post.last_visit == 0 && has_lemmas_) return -1;
    if (focus == no_process || post.tier == Tier::globals) return tier;
    return tier + (post.center == no_process ? network_.diameter()
                                             : network_.distance(focus, post.center)) /
                      2;
  };
  std::vector<Post*> batch;
  int least = 0;
  for (Post& post : posts_) {
    if (!post.is_due || post.tier > last) continue;
    const int own = rank(post);
    if (batch.empty() || own < least) {
      batch.clear();
      least = own;
    }
    if (own == least) batch.push_back(&post);
  }
  std::ranges::stable_sort(batch, {}, &Post::last_visit);
  batch.resize(std::min(batch.size(), proof_tuning::sites_at_once));
  return batch;
}

void Saturation::open_site(Post& post) {
  post.site = std::make_unique<Site>(model_, summaries_, *post.place, budget_.context());
  if (post.tier == Tier::combinations) {
    for (Candidate& candidate : combinations_at(model_, post.center))
      post.subjects.push_back(&add_subject(std::move(candidate)));
  }
  if (derivation_.argument() != Argument::limit || post.place->is_whole()) return;
  Terms& terms = model_.terms();
  for (int cell = 0; cell < std::ssize(constant_cells_); ++cell) {
    const Process owner = model_.instance().cells()[cell].owner;
    if (owner != no_process && !post.place->sees({.owners = {owner}})) continue;
    post.is_still = terms.both(post.is_still, rules_.premise(Fact::constant(model_.digit(cell))));
  }
}

// A fact that depends on no case, and on few suppositions, is the most useful.
void Saturation::prepare(Job& job) {
  Post& post = *job.post;
  post.is_due = false;
  post.last_visit = ++visits_;
  if (!post.site) open_site(post);
  if (post.tier == Tier::combinations && post.subjects.empty()) return;
  Visit visit{post.tier, post.center, post.subjects};
  std::vector<std::tuple<std::int64_t, bool, std::size_t, int, Term>> premises;
  for (const int number : post.facts) {
    const Known& known = facts_[number];
    if (!known.step || is_implied_by_cells(known)) continue;
    if (known.fact.is_promise()) {
      visit.promises.push_back(number);
      continue;
    }
    const Deduction& step = derivation_[*known.step];
    const bool is_of_a_case = std::ranges::any_of(
        step.suppositions, [&](int index) { return derivation_[index].subject >= 0; });
    premises.emplace_back(step.from + step.slack, is_of_a_case, step.suppositions.size(),
                          *known.step, known.premise);
  }
  std::ranges::sort(premises);
  for (const auto& premise : premises) {
    job.steps.push_back(std::get<3>(premise));
    job.premises.push_back(std::get<4>(premise));
  }
  job.conjectures.push_back({Rule::consequence, number_of(contradiction)});
  conjecturer_(visit, job.conjectures);
  for (const auto& [rule, fact, promise] : job.conjectures) {
    const Term goal =
        rules_.goal(rule, facts_[fact].fact, rule == Rule::round ? post.center : no_process);
    job.goals.push_back({{goal, promise ? facts_[*promise].premise : true_term},
                         fact,
                         rule == Rule::consequence && !step_terms_.support(goal).is_about_steps
                             ? post.is_still
                             : true_term,
                         rule == Rule::consequence && facts_[fact].fact == contradiction});
    job.promise_steps.push_back(promise ? facts_[*promise].step.value() : -1);
  }
}

void Saturation::conclude(const Job& job) {
  for (const Site::Impossible& found : job.found) {
    const Conjecture& conjecture = job.conjectures[found.goal];
    Deduction step{conjecture.rule, {facts_[conjecture.fact].fact}, {}, job.post->place};
    if (conjecture.rule == Rule::round) step.process = job.post->center;
    if (conjecture.promise && (found.needs_second_term || conjecture.rule == Rule::chain))
      step.premises.push_back(job.promise_steps[found.goal]);
    for (const std::size_t position : found.premises) {
      if (std::ranges::count(step.premises, job.steps[position]) == 0)
        step.premises.push_back(job.steps[position]);
    }
    add(std::move(step));
    if (job.goals[found.goal].ends_all || job.post->place->is_whole()) job.post->is_due = true;
  }
}

std::optional<int> Saturation::run(Tier last, Process focus) {
  const int refuted = number_of(contradiction);
  while (!step_for(refuted)) {
    std::vector<Job> jobs;
    for (Post* post : next_batch(last, focus)) prepare(jobs.emplace_back(post));
    if (jobs.empty()) break;
    const std::int64_t work = budget_.left();
    budget_.context().parallel_for(jobs.size(), [&](std::uint64_t index, int /*worker*/) {
      Job& job = jobs[index];
      const std::int64_t for_a_goal = job.post->place->is_whole()
                                          ? work / proof_tuning::network_goal_parts
                                          : proof_tuning::work_of_a_local_goal;
      try {
        job.found = job.post->site->ask(job.premises, job.goals, 2 * work / (1 + std::ssize(jobs)),
                                        for_a_goal);
      } catch (const OutOfEffort&) {
        job.is_out_of_effort = true;
      }
    });
    for (const Job& job : jobs) {
      budget_.record(2 * work / (1 + std::ssize(jobs)) - job.post->site->work_left());
      conclude(job);
    }
    if (!step_for(refuted) && std::ranges::any_of(jobs, &Job::is_out_of_effort))
      throw OutOfEffort();
    if (!step_for(refuted)) budget_.spend(1);
  }
  return step_for(refuted);
}

}  // namespace settle::sat
