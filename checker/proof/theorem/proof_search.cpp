#include "checker/proof/theorem/proof_search.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

#include "checker/proof/theorem/tuning.h"
#include "core/language/walk.h"

namespace settle::logic {
namespace {

using Kind = Candidate::Kind;
using Ask = std::function<Question(const Facts& goals)>;

// Each task may use all that is left, and then they are charged together.
void side_by_side(std::size_t tasks, Effort& effort,
                  const std::function<void(std::size_t, Effort&)>& run) {
  std::vector<Effort> own(tasks, effort);
  effort.context.parallel_for(tasks,
                              [&](std::uint64_t task, int /*worker*/) { run(task, own[task]); });
  const std::int64_t before = effort.left;
  for (const Effort& part : own) effort.left -= before - part.left;
}

std::vector<bool> contradictions_in(Question question, int reach, Effort& effort) {
  std::vector<bool> found(question.goals.size());
  if (effort.left <= 0) return found;
  for (Premise& premise : question.premises) premise.source = -1;
  const std::int64_t most_work = std::clamp(
      effort.left / theorem_tuning::goals_of_an_effort, theorem_tuning::least_work_of_a_goal,
      found.size() == 1 ? theorem_tuning::work_of_a_lone_goal : theorem_tuning::work_of_a_goal);
  Query query(question.moments->theory.formulas, question.premises, question.goals, reach,
              most_work, effort.context);
  for (std::size_t i = 0; i < found.size() && query.work() < effort.left; ++i) {
    found[i] = query.decide(i).kind == Outcome::Kind::contradiction;
  }
  effort.left -= query.work();
  return found;
}

bool has(const Facts& facts, const Fact* fact) { return std::ranges::count(facts, fact) > 0; }

class ProofSearch {
 public:
  ProofSearch(Argument& argument, const Candidates& candidates, Effort& effort)
      : argument_(argument), claim_(argument.claim()), candidates_(candidates), effort_(effort) {}

  std::optional<Question> run() {
    if (!is_liveness(claim_) && follows_without_lemmas()) return std::nullopt;
    if (argument_.coverage->protocol.initial) add_invariants(Region::reachable);
    if (claim_.scope.from || argument_.coverage->protocol.initial) add_invariants(Region::started);
    for (const auto& error : errors_of(argument_)) {
      if (!is_impossible(error, 0, unlimited_reach)) return error();
    }
    if (claim_.within) {
      const auto chain = [&] { return outlasts_the_chain(argument_); };
      const bool prefers_chain =
          may_be_chained(claim_) && (claim_.form == Form::leadsto || claim_.unit == Unit::steps);
      if (prefers_chain &&
          is_impossible(chain, joins_lemmas(argument_) ? outline_reach : 0, unlimited_reach))
        return add_chain();
      if (!add_rounds()) {
        if (prefers_chain) return chain();
        if (may_be_chained(claim_) &&
            is_impossible(chain, joins_lemmas(argument_) ? outline_reach : 0, unlimited_reach))
          return add_chain();
        return misses_its_bound(argument_);
      }
      if (ends_each_round(argument_.coverage->daemon)) return std::nullopt;
    }
    if (claim_.form == Form::leadsto ||
        (claim_.form == Form::eventually &&
         (claim_.scope.from || argument_.coverage->protocol.initial)))
      add_invariants(Region::waiting);
    const auto violation = [&] { return is_violated(argument_); };
    if (derive_until(violation, is_liveness(claim_) ? Region::limit : Region::violating))
      return std::nullopt;
    return violation();
  }

 private:
  // Lemmas and an induction hypothesis can make a question many times larger.
  bool follows_without_lemmas() {
    const std::vector<int> lemmas = std::exchange(argument_.lemmas, {});
    const auto is_ruled_out = [&](const auto& question) {
      return is_impossible(question, 0, theorem_tuning::reach_of_facts);
    };
    if (is_ruled_out([&] { return is_violated(argument_); }) &&
        std::ranges::all_of(errors_of(argument_), is_ruled_out))
      return true;
    argument_.lemmas = lemmas;
    return false;
  }

  Premised next_stage(Region region) const { return {argument_, argument_.stages.size(), region}; }

  bool is_impossible(const std::function<Question()>& question, int least_reach, int most_reach) {
    for (int reach = least_reach; reach <= most_reach; ++reach) {
      if (contradictions_in(question(), reach, effort_).front()) return true;
    }
    return false;
  }

  // What another claim states may be an invariant. Past those, a lemma is a premise if it is
  // proved, and only its simplest conjuncts and its parts are of use.
  bool is_relevant(const Candidate& fact, Region region) const {
    if (region <= Region::started) return true;
    if (region == Region::waiting)
      return fact.origin == &claim_ ||
             (fact.origin == nullptr && fact.has_prefixes && fact.subjects.empty() &&
              fact.cost == Candidate::Cost::flat);
    if (fact.cost == Candidate::Cost::whole_network) return false;
    if (fact.origin == nullptr || fact.origin == &claim_ || !fact.origin->lemma) return true;
    const auto lemma = fact.origin - argument_.coverage->protocol.claims.data();
    if (fact.kind == Kind::stated)
      return fact.cost == Candidate::Cost::flat && fact.is_about_each_process();
    return std::ranges::count(argument_.lemmas, lemma) > 0;
  }

  Facts open_candidates(Region region,
                        const std::function<bool(const Candidate&)>& is_wanted) const {
    Facts facts;
    for (const Candidate& fact : candidates_.facts) {
      if (!known_.contains(&fact) && may_stand_in(argument_.coverage->protocol, fact, region) &&
          is_relevant(fact, region) && is_wanted(fact))
        facts.push_back(&fact);
    }
    return facts;
  }

  // Goals with the same subjects share their premises, and so one solver.
  Facts provable(const Facts& goals, const Ask& ask, Effort& effort, int reach) const {
    std::map<std::tuple<bool, bool, std::size_t>, Facts> by_shape;
    for (const Fact* goal : goals)
      by_shape[{goal->is_constant(), goal->has_prefixes, goal->subjects.size()}].push_back(goal);
    std::vector<Facts> groups;
    for (auto& [shape, group] : by_shape) groups.push_back(std::move(group));
    side_by_side(groups.size(), effort, [&](std::size_t i, Effort& own) {
      const std::vector<bool> is_proved = contradictions_in(ask(groups[i]), reach, own);
      std::size_t position = 0;
      std::erase_if(groups[i], [&](const Fact*) { return !is_proved[position++]; });
    });
    Facts proved = goals;
    std::erase_if(proved, [&](const Fact* goal) {
      return std::ranges::none_of(groups, [&](const Facts& group) { return has(group, goal); });
    });
    return proved;
  }

  bool add(Stage stage) {
    if (stage.facts.empty()) return false;
    known_.insert(stage.facts.begin(), stage.facts.end());
    argument_.stages.push_back(std::move(stage));
    return true;
  }

  void add_invariants(Region region) {
    const Premised stage = next_stage(region);
    Facts facts = open_candidates(region, [&](const Candidate& fact) {
      return fact.kind == Kind::stated || fact.kind == Kind::excluded ||
             (region == Region::waiting && fact.subjects.empty());
    });
    facts = provable(
        facts, [&](const Facts& goals) { return fails_at_first(stage, goals); }, effort_,
        theorem_tuning::reach_of_invariants);
    for (std::size_t before = 0; std::exchange(before, facts.size()) != facts.size();)
      facts = provable(
          facts, [&](const Facts& goals) { return fails_after_a_step(stage, facts, goals); },
          effort_, theorem_tuning::reach_of_invariants);
    add({Rule::induction, region, nullptr, std::move(facts)});
  }

  std::nullopt_t add_chain() {
    argument_.stages.push_back({Rule::chain, Region::started});
    return std::nullopt;
  }

  // Each stage stands for a round that is counted back from the bound, so an empty one is kept.
  bool add_rounds() {
    const Facts wanted = open_candidates(Region::started, [&](const Candidate& fact) {
      return (fact.kind == Kind::idle || (fact.kind == Kind::stated &&
                                          (fact.origin == &claim_ || fact.subjects.size() == 1))) &&
             fact.is_about_each_process();
    });
    const std::size_t earlier = argument_.stages.size();
    for (std::int64_t rounds = 0; rounds <= theorem_tuning::most_rounds; ++rounds) {
      argument_.stages.resize(earlier);
      for (std::int64_t left = rounds - 1; left >= 0; --left) {
        const Premised stage = next_stage(Region::started);
        const auto ask = [&](const Facts& goals) {
          return fails_after_a_round(stage, left, goals);
        };
        argument_.stages.push_back(
            {Rule::round, Region::started, nullptr,
             provable(wanted, ask, effort_, theorem_tuning::reach_of_invariants)});
      }
      if (is_impossible([&] { return misses_its_bound(argument_); }, 0,
                        theorem_tuning::reach_of_facts))
        return true;
      if (rounds > 0 && argument_.stages.back().facts.empty()) break;
    }
    argument_.stages.resize(earlier);
    return false;
  }

  bool derive_until(const std::function<Question()>& violation, Region region) {
    // One configuration or step is cheap enough to look further at once.
    const bool knows_more = !argument_.stages.empty() || argument_.lemmas.size() > 1;
    if (region != Region::limit && knows_more &&
        is_impossible(violation, 0, theorem_tuning::reach_of_facts))
      return true;
    if (joins_lemmas(argument_) && is_impossible(violation, outline_reach, outline_reach))
      return true;
    bool has_induced = false;
    for (reach_ = 0; reach_ <= unlimited_reach && effort_.left > 0;) {
      if (is_impossible(violation, reach_, reach_)) return true;
      if (region != Region::limit && has_induced &&
          (is_impossible(violation, 1, 1) ||
           is_impossible(violation, unlimited_reach, unlimited_reach)))
        return true;
      const bool is_flat = reach_ <= theorem_tuning::reach_of_facts && add_consequences(region);
      const bool has_gained =
          is_flat || (reach_ <= (region == Region::limit ? theorem_tuning::reach_of_keys
                                                         : theorem_tuning::reach_of_facts) &&
                      add_by_some_key(region));
      has_induced = has_gained && !is_flat;
      reach_ = has_gained ? 0 : reach_ + 1;
    }
    return false;
  }

  // Asks whether the facts fail although what is known holds, with no rule to help.
  Question fail_at_once(Region region, const Facts& facts) const {
    auto premises = std::make_unique<Premises>(argument_, argument_.stages.size(), region);
    const Moment first = facts.front()->is_constant() || region != Region::limit
                             ? premises->add_configuration()
                             : premises->add_step();
    const Moment second = facts.front()->is_constant() ? premises->add_configuration() : first;
    Terms goals;
    for (const Fact* fact : facts) {
      const auto [frame, is_in_sets] = premises->frame_at_subjects(*fact);
      goals.push_back(is_in_sets &&
                      !(fact->is_constant() ? equals(premises->value(*fact, first, frame),
                                                     premises->value(*fact, second, frame))
                                            : premises->truth(*fact, first, frame)));
    }
    std::vector<Premise> known = premises->close();
    return {std::move(premises), std::move(known), std::move(goals)};
  }

  // A constant variable makes the questions smaller. And a flat fact reaches further than a
  // quantified one that implies it, which is worth its price in a single configuration.
  static bool is_kept_anyway(const Fact& fact, Region region) {
    if (fact.is_constant()) return is_whole_variable(fact);
    return region != Region::limit &&
           static_cast<const Candidate&>(fact).cost == Candidate::Cost::flat;
  }

  // Each premise slows down all later questions. So the simplest facts are added first, and none
  // that then goes without saying.
  bool add_essential(Region region, Facts proved) {
    const auto rank = [](const Fact* fact) {
      return std::tuple(fact->has_prefixes, !is_whole_variable(*fact),
                        static_cast<const Candidate*>(fact)->kind);
    };
    const std::size_t stages = argument_.stages.size();
    while (!proved.empty()) {
      Facts implied = provable(
          proved, [&](const Facts& goals) { return fail_at_once(region, goals); }, effort_, 0);
      std::erase_if(implied, [&](const Fact* fact) { return is_kept_anyway(*fact, region); });
      known_.insert(implied.begin(), implied.end());
      std::erase_if(proved, [&](const Fact* fact) { return has(implied, fact); });
      if (proved.empty()) break;
      const auto simplest = rank(std::ranges::min(proved, {}, rank));
      const auto rest = std::ranges::stable_partition(
          proved, [&](const Fact* fact) { return rank(fact) != simplest; });
      add({Rule::consequence, region, nullptr, {rest.begin(), rest.end()}});
      proved.erase(rest.begin(), rest.end());
    }
    return argument_.stages.size() > stages;
  }

  bool add_consequences(Region region) {
    const auto ask = [&](const Facts& goals) {
      return fails_in_region(next_stage(region), nullptr, {}, {}, goals);
    };
    for (const auto cost :
         {Candidate::Cost::flat, Candidate::Cost::quantified, Candidate::Cost::several_subjects}) {
      if (region != Region::limit && cost != Candidate::Cost::flat)
        break;  // it would only restate the premises
      for (const bool constant : {true, false}) {
        const Facts goals = open_candidates(region, [&](const Candidate& fact) {
          return fact.cost == cost && fact.is_constant() == constant &&
                 (fact.kind != Kind::value || region != Region::limit ||
                  known_.contains(fact.constant));
        });
        if (add_essential(region, provable(goals, ask, effort_, reach_))) return true;
      }
    }
    return false;
  }

  // The greatest subset of `lower` that follows from itself at the lower ranks. The helpers may be
  // proved on the way.
  Facts by_induction(Region region, const Key& key, Facts lower, const Facts& helpers,
                     Effort& effort) const {
    while (!lower.empty()) {
      Facts level;
      const auto is_missing = [&](const Fact* fact) { return !has(level, fact); };
      const auto ask = [&](const Facts& goals) {
        return fails_in_region(next_stage(region), &key, lower, level, goals);
      };
      for (Facts gained = lower; !gained.empty() && std::ranges::any_of(lower, is_missing);) {
        Facts goals = lower;
        goals.insert(goals.end(), helpers.begin(), helpers.end());
        std::erase_if(goals, std::not_fn(is_missing));
        gained = provable(goals, ask, effort, reach_);
        level.insert(level.end(), gained.begin(), gained.end());
      }
      if (std::erase_if(lower, is_missing) == 0) return level;
    }
    return {};
  }

  bool add_by_some_key(Region region) {
    const auto about_each = [&](const std::function<bool(const Candidate&)>& is_wanted) {
      return open_candidates(region, [&](const Candidate& fact) {
        return fact.is_about_each_process() && is_wanted(fact);
      });
    };
    const Facts variables =
        about_each([](const Candidate& fact) { return fact.kind == Kind::variable; });
    const Facts parts = about_each(
        [](const Candidate& fact) { return fact.kind == Kind::part && fact.subjects.size() == 1; });
    const Facts claimed = about_each([](const Candidate& fact) {
      return fact.kind == Kind::stated || fact.kind == Kind::excluded;
    });
    return add_by_first_key(region, variables, {}) || add_by_first_key(region, claimed, {}) ||
           (reach_ == 0 && !parts.empty() && add_by_first_key(region, variables, parts));
  }

  bool add_by_first_key(Region region, const Facts& wanted, const Facts& helpers) {
    const std::deque<Key>& keys = candidates_.keys;
    for (std::size_t first = 0; first < keys.size() && !wanted.empty();
         first += theorem_tuning::keys_at_once) {
      std::vector<Facts> found(std::min(theorem_tuning::keys_at_once, keys.size() - first));
      side_by_side(found.size(), effort_, [&](std::size_t i, Effort& own) {
        found[i] = by_induction(region, keys[first + i], wanted, helpers, own);
      });
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (found[i].empty()) continue;
        const auto ask = [&](const Facts& goals) {
          return fails_in_region(next_stage(region), nullptr, {}, {}, goals);
        };
        const bool needs_key = provable(found[i], ask, effort_, reach_) != found[i];
        return add({Rule::consequence, region, needs_key ? &keys[first + i] : nullptr,
                    std::move(found[i])});
      }
    }
    return false;
  }

  Argument& argument_;
  const Claim& claim_;
  const Candidates& candidates_;
  Effort& effort_;
  std::set<const Fact*> known_;
  int reach_ = 0;
};

}  // namespace

std::optional<Question> search_for_proof(Argument& argument, const Candidates& candidates,
                                         Effort& effort) {
  return ProofSearch(argument, candidates, effort).run();
}

}  // namespace settle::logic
