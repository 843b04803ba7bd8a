#include "checker/local_search/adversary.h"

#include <algorithm>
#include <cassert>
#include <numeric>

#include "checker/local_search/tuning.h"

namespace settle::hunting {

Strategy Strategy::draw(const Objective& objective, int size, Random& random) {
  Process victim = random.below(size);
  for (const Value& value : objective.query.bindings) {
    if (value.kind() == Value::Kind::process) victim = value.index();
  }
  return {
      .seed = random.next(),
      .order =
          random.one_of({Order::shuffled, Order::shuffled, Order::ascending, Order::descending}),
      .lookahead = random.one_of({Lookahead::none, Lookahead::first_safe, Lookahead::first_no_worse,
                                  Lookahead::first_no_worse, Lookahead::best}),
      .round_robin = random.chance(tuning::round_robin),
      .redraws = random.chance(objective.wants_loop() ? tuning::redraw_for_loops
                                                      : tuning::redraw_otherwise),
      .joint_share = objective.unit == Unit::rounds ? random.one_of({0.0, 0.5, 1.0, 1.0})
                                                    : random.one_of({0.0, 0.0, 0.5, 1.0}),
      .environment_share = random.one_of({0.0, 0.2, 0.5, 1.0, 1.0}),
      .victim = victim,
      .starves = objective.wants_loop() && random.chance(tuning::starve),
      .reach = random.one_of({1, 2, size, size})};
}

Adversary::Adversary(const Strategy& strategy, const Objective& objective, Simulator& simulator)
    : strategy_(strategy),
      objective_(objective),
      simulator_(simulator),
      random_(strategy.seed),
      order_(simulator.actors()),
      urgent_(simulator.model().constraints().size()) {
  std::iota(order_.begin(), order_.end(), 0);
  if (strategy.order == Strategy::Order::descending) std::reverse(order_.begin(), order_.end());
  if (strategy.order == Strategy::Order::shuffled) random_.shuffle(order_);
  if (simulator.model().concurrency().one_at_a_time) strategy_.joint_share = 0;
  if (simulator.model().concurrency().forces_any()) strategy_.lookahead = Strategy::Lookahead::none;
}

void Adversary::prioritize(const std::vector<int>& constraints) {
  for (const int constraint : constraints) urgent_[constraint] = 1;
  any_urgent_ = any_urgent_ || !constraints.empty();
}

Choices Adversary::next(const Guidance& guidance) {
  guidance_ = guidance;
  if (strategy_.redraws) {
    strategy_.seed = random_.next();
    cursor_ = random_.below(order_.size());
  }
  std::optional<Choice> first = any_urgent_ ? first_mover(Pool::urgent) : std::nullopt;
  if (!first && strategy_.starves) first = first_mover(Pool::favoured);
  if (!first) first = first_mover(Pool::all);
  if (!first) return {};
  assert(simulator_.may_move_alone(first->actor));
  Choices choices{*first};
  const Concurrency& concurrency = simulator_.model().concurrency();
  const bool others_join = strategy_.joint_share > 0 || concurrency.forces_any();
  for (std::size_t i = 0; i < order_.size() && others_join; ++i) {
    const int actor = order_[i];
    if (actor == first->actor || !simulator_.enabled(actor)) continue;

    if (!concurrency.forced[actor] &&
        (is_starved(actor) || !is_in_share(strategy_.joint_share, actor, 1)))
      continue;
    if (const auto choice = preferred_choice(actor)) choices.push_back(*choice);
  }
  simulator_.make_legal(choices);
  assert(!choices.empty());
  const bool careful = guidance_.away && strategy_.lookahead != Strategy::Lookahead::none;
  if (choices.size() > 1 && careful && distance_after(choices) == 0) choices = {*first};
  for (const Choice choice : choices) {
    for (const int constraint : simulator_.constraints_of(choice)) urgent_[constraint] = 0;
  }
  return choices;
}

// Whether the actor is in a fixed random subset of that relative size. Each purpose has its own.
bool Adversary::is_in_share(double share, int actor, std::uint64_t purpose) const {
  return static_cast<double>(mix(mix(strategy_.seed, purpose), actor) >> 11) < share * 0x1p53;
}

bool Adversary::is_urgent(Choice choice) const {
  return std::ranges::any_of(simulator_.constraints_of(choice),
                             [&](int constraint) { return urgent_[constraint] != 0; });
}

bool Adversary::is_allowed(Choice choice) const {
  if (simulator_.action(choice).role != Role::environment) return true;
  const Process p = simulator_.model().actors()[choice.actor].process;
  return simulator_.instance().network().distance(p, strategy_.victim) <= strategy_.reach &&
         is_in_share(strategy_.environment_share, choice.actor, 2);
}

// Against an almost-sure claim, a move without coins comes before any with them.
std::optional<Choice> Adversary::preferred_choice(int actor) const {
  const auto count = static_cast<int>(simulator_.moves(actor).outcomes.size());
  std::optional<Choice> best;
  std::pair<bool, std::uint64_t> least;
  for (Choice choice{actor, 0}; choice.outcome < count; ++choice.outcome) {
    if (!is_allowed(choice)) continue;
    if (count == 1) return choice;
    const RecordedMove recorded = simulator_.recorded(choice);
    const std::pair rank(
        objective_.query.coins == Coins::random && simulator_.depends_on_coin(choice),
        mix(mix(strategy_.seed + actor, recorded.action), recorded.effect));
    if (!best || rank < least) {
      best = choice;
      least = rank;
    }
  }
  return best;
}

std::int64_t Adversary::distance_after(std::span<const Choice> choices) {
  bool matters = false;
  for (const Choice choice : choices) {
    for (const Moves::Write& write : simulator_.writes(choice))
      matters = matters || guidance_.distance_terms->reads()[write.cell];
  }
  if (!matters) return guidance_.distance;
  return simulator_.read_after(*guidance_.distance_terms, choices)[0];
}

// Goes through the actors in the strategy's order, each with its preferred outcome first, and
// returns the first choice that satisfies the lookahead, or else the best.
std::optional<Choice> Adversary::first_mover(Pool pool) {
  const std::int64_t distance = guidance_.distance;
  using Lookahead = Strategy::Lookahead;
  std::optional<Choice> best;
  std::int64_t best_merit = 0;
  std::size_t best_place = 0;
  bool satisfied = false;
  for (std::size_t i = 0; i < order_.size() && !satisfied; ++i) {
    const std::size_t place = (cursor_ + i) % order_.size();
    const int actor = order_[place];
    if (!simulator_.enabled(actor) || !simulator_.may_move_alone(actor)) continue;
    if (pool == Pool::favoured && is_starved(actor)) continue;
    const std::optional<Choice> preferred = preferred_choice(actor);
    const auto count = static_cast<int>(simulator_.moves(actor).outcomes.size());
    for (int k = 0; preferred && k < count && !satisfied; ++k) {
      const Choice choice{actor, (preferred->outcome + k) % count};
      if (!is_allowed(choice) || (pool == Pool::urgent && !is_urgent(choice))) continue;
      const std::int64_t after =
          strategy_.lookahead == Lookahead::none ? distance : distance_after({&choice, 1});
      satisfied =
          strategy_.lookahead == Lookahead::none ||
          (strategy_.lookahead == Lookahead::first_safe && (after > 0 || !guidance_.away)) ||
          (strategy_.lookahead == Lookahead::first_no_worse && merit(after) >= merit(distance));
      if (!best || satisfied || merit(after) > best_merit) {
        best = choice;
        best_merit = merit(after);
        best_place = place;
      }
    }
  }
  if (best && strategy_.round_robin) cursor_ = best_place + 1;
  return best;
}

}  // namespace settle::hunting
