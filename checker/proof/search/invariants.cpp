#include "checker/proof/search/invariants.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "checker/proof/search/houdini.h"
#include "checker/proof/search/model_terms.h"
#include "checker/proof/search/pdr.h"
#include "checker/proof/tuning.h"

namespace settle::sat {
namespace {

std::vector<Term> guesses_for(const Model& model, Term entry,
                              const std::vector<Term>& suggestions) {
  Terms& terms = model.terms();
  if (entry == true_term) return {};  // nothing new is known where such a stage begins
  std::vector<Term> guesses = conjuncts_of(terms, entry);
  for (const Term suggestion : suggestions) {
    for (const Term part : conjuncts_of(terms, suggestion)) guesses.push_back(part);
  }
  for (const int cell : cells_in(model.cells_read({&entry, 1}))) {
    const std::int64_t size = model.instance().cells()[cell].domain.size();
    for (std::int64_t digit = 0; digit < size && size <= proof_tuning::most_guessed_values; ++digit)
      guesses.push_back(terms.negation(terms.equal(model.digit(cell), terms.constant(digit))));
  }
  return guesses;
}

// Drops guesses until all hold at `time` wherever `given` does, and at time 1 given also that all
// held at time 0. Returns false if the budget falls to `reserve` first.
bool drop_broken(Unrolling& unrolling, std::vector<Term>& terms, const Literals& given, int time,
                 std::int64_t reserve) {
  std::vector<Guess> guesses;
  for (const Term term : terms) {
    guesses.push_back({time > 0 ? unrolling.holds(term, 0) : true_literal,
                       unrolling.holds(term, time), guesses.size()});
  }
  const auto left = houdini(unrolling.circuit(), guesses, given, reserve);
  if (!left) return false;
  const std::vector<Term> all = std::exchange(terms, {});
  for (const std::size_t i : *left) terms.push_back(all[i]);
  return true;
}

// A shortest example, if that is quickly found, and else one along the route.
Finding example_from(const std::vector<Term>& route, Unrolling& unrolling, const Stages& stages,
                     const std::vector<Target>& targets) {
  Budget share(unrolling.circuit().budget(), proof_tuning::shortest_example_parts);
  Unrolling own(unrolling.model(), share);
  Finding shortest = find_target(own, stages, targets, static_cast<int>(route.size()) - 1);
  if (shortest.kind == Finding::Kind::found) return shortest;
  return find_target_along(unrolling, stages, targets, route);
}

// The first so many stages, without their invariants.
Stages region_of(Stages stages, std::size_t count) {
  stages.resize(count);
  for (Stage& stage : stages) stage.invariant = true_term;
  return stages;
}

Stages without_stay(Stages stages) {
  stages.back().stay = true_term;
  return stages;
}

}  // namespace

void Invariants::assume(Terms& terms, Term condition) {
  known_ = terms.both(known_, condition);
  guess_again();
}

void Invariants::add(Term invariant) {
  if (std::ranges::find(likely_, invariant) != likely_.end()) return;
  likely_.push_back(invariant);
  has_tried_likely_ = false;
}

void Invariants::restore(const Stages& stages, const std::vector<Term>& facts) {
  std::vector<Term>& restored = regions_[region_of(stages, stages.size())].restored;
  restored.insert(restored.end(), facts.begin(), facts.end());
  guess_again();
}

void Invariants::guess_again() {
  has_tried_likely_ = false;
  for (auto& [stages, region] : regions_) region.least_work = 0;
}

Stages Invariants::assumed_in(Terms& terms, Stages stages) const {
  stages[0].invariant = terms.both(stages[0].invariant, known_);
  return stages;
}

// A wait also has what is proved of its stage whether or not it waits.
std::vector<Term> Invariants::proved_of(const Stages& stages) const {
  const Stages own = region_of(stages, stages.size());
  std::vector<Term> facts;
  if (own.back().stay != true_term) facts = proved_of(without_stay(own));
  if (const auto region = regions_.find(own); region != regions_.end())
    facts.insert(facts.end(), region->second.facts.begin(), region->second.facts.end());
  return facts;
}

Stages Invariants::with_facts(Terms& terms, const Stages& stages) const {
  Stages all = assumed_in(terms, stages);
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].invariant =
        terms.both(all[i].invariant, conjunction_of(terms, proved_of(region_of(stages, i + 1))));
  }
  return all;
}

// Returns false if the budget falls to `reserve` first.
bool Invariants::keep_inductive(Unrolling& unrolling, const Stages& stages,
                                std::vector<Term> guesses, std::int64_t reserve) {
  const std::vector<Term> proved = proved_of(stages);
  std::set<Term> seen(proved.begin(), proved.end());
  std::erase_if(guesses, [&](Term guess) { return !seen.insert(guess).second; });
  if (guesses.empty()) return true;
  StagedPath path(unrolling, with_facts(unrolling.model().terms(), stages));
  const Literal inside = path.in_last_stage(0);
  const Literal enters = unrolling.holds(stages.back().entry, 0);
  if (!drop_broken(unrolling, guesses, {inside, path.lasts(0), enters}, 0, reserve) ||
      !drop_broken(unrolling, guesses, {inside, path.lasts(1)}, 1, reserve))
    return false;
  std::vector<Term>& facts = regions_[stages].facts;
  facts.insert(facts.end(), guesses.begin(), guesses.end());
  return true;
}

// The likely guesses that are not proved. A stored proof has them among its facts.
std::vector<Term> Invariants::likely_guesses(Terms& terms, const Region& reachable) const {
  std::vector<Term> guesses = likely_;
  const std::set<Term> restored(reachable.restored.begin(), reachable.restored.end());
  std::ranges::copy_if(suggestions_, std::back_inserter(guesses),
                       [&](Term guess) { return restored.contains(guess); });
  const std::set<Term> proved(reachable.facts.begin(), reachable.facts.end());
  const auto is_proved = [&](Term fact) { return proved.contains(fact); };
  std::erase_if(guesses, [&](Term guess) {
    return is_proved(guess) || std::ranges::all_of(conjuncts_of(terms, guess), is_proved);
  });
  return guesses;
}

// Whether it has proved one more of the likely guesses.
bool Invariants::keep_k_inductive(const Model& model, Budget& budget, const Stages& reachable) {
  Terms& terms = model.terms();
  Region& region = regions_[reachable];
  const std::vector<Term> guesses = likely_guesses(terms, region);
  if (guesses.empty()) return false;
  const std::size_t known = region.facts.size();
  Budget share(budget, proof_tuning::likely_guess_parts);
  Unrolling unrolling(model, share);
  for (const Term guess : guesses) {
    const Finding finding =
        find_target(unrolling, with_facts(terms, reachable),
                    {Target::configuration(terms.negation(guess))}, proof_tuning::shallow_depth);
    if (finding.kind == Finding::Kind::impossible) region.facts.push_back(guess);
  }
  return region.facts.size() > known;
}

void Invariants::try_guesses(Unrolling& unrolling, const Stages& stages, std::int64_t reserve) {
  Region& region = regions_[stages];
  const std::int64_t work = unrolling.circuit().budget().left();
  if (!region.least_work || work < *region.least_work) return;
  std::vector<Term> guesses = guesses_for(unrolling.model(), stages.back().entry, suggestions_);
  guesses.insert(guesses.end(), region.restored.begin(), region.restored.end());
  region.least_work = 2 * work + 1;
  if (keep_inductive(unrolling, stages, std::move(guesses), reserve)) region.least_work.reset();
}

Stages Invariants::strengthened(Unrolling& unrolling, const Stages& stages) {
  const Model& model = unrolling.model();
  const std::int64_t reserve = unrolling.circuit().budget().left() / 2;
  const Stages reachable = reachable_stages(model);
  if (region_of(without_stay(stages), 1) == reachable) {
    try_guesses(unrolling, reachable, reserve);
    while (!has_tried_likely_ && keep_k_inductive(model, unrolling.circuit().budget(), reachable)) {
      guess_again();
      try_guesses(unrolling, reachable, reserve);
    }
    has_tried_likely_ = true;
  }
  for (std::size_t count = 1; count <= stages.size(); ++count) {
    const Stages own = region_of(stages, count);
    if (regions_.contains(without_stay(own))) try_guesses(unrolling, without_stay(own), reserve);
    try_guesses(unrolling, own, reserve);
  }
  return with_facts(model.terms(), stages);
}

Invariants::PdrOutcome Invariants::try_pdr(Unrolling& unrolling, const Stages& stages,
                                           const std::vector<Target>& targets, double share) {
  if (!may_use_pdr_) return {};
  const Model& model = unrolling.model();
  Budget& whole = unrolling.circuit().budget();
  const auto work = static_cast<std::int64_t>(share * static_cast<double>(whole.left()));
  Budget own(whole.context(), work);
  PdrResult result =
      run_pdr(model, own, with_facts(model.terms(), region_of(stages, stages.size())), targets,
              suggestions_);
  whole.record(work - own.left());
  if (!result.invariants) return {.route = std::move(result.route)};
  try {
    for (std::size_t i = 0; i < stages.size(); ++i)
      keep_inductive(unrolling, region_of(stages, i + 1), (*result.invariants)[i], 0);
  } catch (const OutOfEffort&) {
    return {};
  }
  return {find_target(unrolling, with_facts(model.terms(), stages), targets, 0).kind ==
          Finding::Kind::impossible};
}

bool Invariants::rule_out(const Model& model, Budget& budget, const Stages& stages,
                          Term condition) {
  try {
    Unrolling unrolling(model, budget);
    const std::vector targets{Target::configuration(condition)};
    return find_target(unrolling, strengthened(unrolling, stages), targets, 0).kind ==
               Finding::Kind::impossible ||
           try_pdr(unrolling, stages, targets, proof_tuning::long_pdr_share).has_ruled_out;
  } catch (const OutOfEffort&) {
    return false;
  }
}

// A shallow attempt begins with k-induction, which decides most questions. A deep one comes only
// after that has failed.
Finding Invariants::find(Unrolling& unrolling, const Stages& stages,
                         const std::vector<Target>& targets, int depth) {
  const Stages strong = strengthened(unrolling, stages);
  const bool is_deep = depth > proof_tuning::shallow_depth;
  Finding finding = find_target(unrolling, strong, targets, is_deep ? 0 : depth);
  if (finding.kind != Finding::Kind::open) return finding;
  if (!starts_everywhere(stages)) {
    const PdrOutcome outcome =
        try_pdr(unrolling, stages, targets,
                is_deep ? proof_tuning::long_pdr_share : proof_tuning::short_pdr_share);
    if (outcome.has_ruled_out) return {.kind = Finding::Kind::impossible, .by_induction = true};
    if (outcome.route) {
      Finding example = example_from(*outcome.route, unrolling, strong, targets);
      if (example.kind == Finding::Kind::found) return example;
    }
  }
  if (!is_deep) return finding;
  Finding deeper = find_target(unrolling, strong, targets, depth);
  return deeper.kind != Finding::Kind::open || deeper.obstacle ? deeper : finding;
}

}  // namespace settle::sat
