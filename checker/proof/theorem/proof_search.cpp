#include "checker/proof/theorem/proof_search.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "checker/proof/theorem/model_errors.h"
#include "checker/proof/theorem/rules.h"
#include "checker/proof/theorem/tuning.h"

namespace settle::logic {
namespace {

using Kind = Candidate::Kind;

class ProofSearch {
 public:
  ProofSearch(Argument& argument, const Candidates& candidates, Effort& effort)
      : argument_(argument), claim_(argument.claim()), candidates_(candidates), effort_(effort) {}

  std::optional<Question> run() {
    if (!is_liveness(claim_) && follows_without_lemmas()) return std::nullopt;
    const bool has_initial = argument_.coverage->protocol.initial != nullptr;
    const bool has_starts = has_initial || claim_.scope.from;
    if (has_initial) add_invariants(Region::reachable);
    if (has_starts) add_invariants(Region::started);
    for (const auto& error : errors_of(argument_)) {
      if (!is_impossible(error, 0, unlimited_reach)) return error();
    }
    if (claim_.within) {
      if (std::optional<Question> open = prove_bound()) return open;
      if (argument_.is_chain() || ends_each_round(argument_.coverage->daemon)) return std::nullopt;
    }
    if (claim_.form == Form::leadsto || (claim_.form == Form::eventually && has_starts))
      add_invariants(Region::waiting);
    if (derive_claim(is_liveness(claim_) ? Region::limit : Region::violating)) return std::nullopt;
    return is_violated(argument_);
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
    return logic::is_impossible(question, least_reach, most_reach, effort_);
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

  // The rule that suits the claim's form is tried first, and explains a failure.
  std::optional<Question> prove_bound() {
    if (may_be_chained(claim_) && (claim_.form == Form::leadsto || claim_.unit == Unit::steps)) {
      if (add_chain() || add_rounds()) return std::nullopt;
      return outlasts_the_chain(argument_);
    }
    if (add_rounds() || (may_be_chained(claim_) && add_chain())) return std::nullopt;
    return misses_its_bound(argument_);
  }

  bool add_chain() {
    const int least_reach = joins_lemmas(argument_) ? outline_reach : 0;
    if (!is_impossible([&] { return outlasts_the_chain(argument_); }, least_reach, unlimited_reach))
      return false;
    argument_.stages.push_back({Rule::chain, Region::started});
    return true;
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

  // The reach grows while nothing is gained, and falls back after each gain. Outside the limit a
  // question has one configuration or step, and is cheap enough to look further at once.
  bool derive_claim(Region region) {
    using namespace theorem_tuning;
    const bool is_in_limit = region == Region::limit;
    const auto follows = [&](int least_reach, int most_reach) {
      return is_impossible([&] { return is_violated(argument_); }, least_reach, most_reach);
    };
    const bool knows_more = !argument_.stages.empty() || argument_.lemmas.size() > 1;
    if (!is_in_limit && knows_more && follows(0, reach_of_facts)) return true;
    if (joins_lemmas(argument_) && follows(outline_reach, outline_reach)) return true;
    for (reach_ = 0; reach_ <= unlimited_reach && effort_.left > 0;) {
      if (follows(reach_, reach_)) return true;
      if (reach_ <= reach_of_facts && add_consequences(region)) {
        reach_ = 0;
      } else if (reach_ <= (is_in_limit ? reach_of_keys : reach_of_facts) &&
                 add_by_some_key(region)) {
        if (!is_in_limit && (follows(0, 1) || follows(unlimited_reach, unlimited_reach)))
          return true;
        reach_ = 0;
      } else {
        ++reach_;
      }
    }
    return false;
  }

  // Asks whether the facts fail although what is known holds, with no rule to help.
  Question fail_at_once(Region region, const Facts& facts) const {
    auto premises = after_all_stages(argument_, region);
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
    return closed(std::move(premises), std::move(goals));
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
