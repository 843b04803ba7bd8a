#include "checker/daemon/uniform_scheduler.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "checker/daemon/independent_sets.h"
#include "core/base/supervision.h"

namespace settle {

namespace {

// Where there is no choice it draws nothing, so a deterministic execution can be recognized.
std::int64_t draw_below(Random& random, std::int64_t count) {
  return count == 1 ? 0 : random.below(count);
}

}  // namespace

UniformScheduler::UniformScheduler(const Daemon& daemon, int processes, int actors,
                                   ListNeighbors neighbors)
    : processes_(processes),
      list_neighbors_(std::move(neighbors)),
      kind_(daemon.kind),
      bound_(daemon.kind == DaemonKind::synchronous ? 0 : daemon.bound),
      places_(actors, -1),
      histories_(bound_ > 0 ? processes : 0) {}

UniformScheduler::UniformScheduler(const Daemon& daemon, const Network& network)
    : UniformScheduler(daemon, network.size(), 2 * network.size(),
                       [&network](int p, std::vector<int>& list) { list = network.neighbors(p); }) {
}

void UniformScheduler::reset() {
  for (std::vector<int>& list : enabled_) list.clear();
  std::ranges::fill(places_, -1);
  is_uniform_ = true;
  now_ = 0;
  histories_.assign(bound_ > 0 ? processes_ : 0, {});
  waiting_.clear();
}

void UniformScheduler::set_enabled(int actor, bool enabled) {
  if (enabled == (places_[actor] >= 0)) return;
  const bool is_program = actor < processes_;
  std::vector<int>& list = enabled_[is_program ? 0 : 1];
  if (enabled) {
    places_[actor] = static_cast<int>(list.size());
    list.push_back(actor);
    if (bound_ > 0 && is_program) start_waiting(actor);
  } else {
    list[places_[actor]] = list.back();
    places_[list.back()] = places_[actor];
    places_[actor] = -1;
    list.pop_back();
    if (bound_ > 0 && is_program) waiting_.erase({histories_[actor].waiting_since, actor});
  }
}

const std::vector<int>& UniformScheduler::choose(Random& random) {
  assert(any_enabled());
  assert(bound_ == 0 || waiting_.size() == programs().size());
  movers_.clear();
  if (kind_ == DaemonKind::central || programs().size() + applications().size() == 1)
    choose_one(random);
  while (movers_.empty()) {
    if (kind_ == DaemonKind::synchronous) {
      movers_ = programs();
    } else if (kind_ == DaemonKind::locally_central) {
      choose_independent(random);
    } else if (bound_ > 0) {
      choose_within_bound(random);
    } else {
      add_each_by_a_coin(random, programs());
    }
    add_each_by_a_coin(random, applications());
  }
  assert(bound_ == 0 || keeps_bound());
  if (bound_ > 0) record(movers_);
  return movers_;
}

void UniformScheduler::choose_one(Random& random) {
  const std::int64_t count = std::ssize(programs());
  while (true) {
    const std::int64_t i = draw_below(random, count + std::ssize(applications()));
    if (i >= count) return movers_.push_back(applications()[i - count]);
    if (bound_ == 0 || kth_last_move(programs()[i]) < waiting_.begin()->first)
      return movers_.push_back(programs()[i]);
    Supervision::tick();
  }
}

void UniformScheduler::add_each_by_a_coin(Random& random, const std::vector<int>& actors) {
  constexpr std::size_t coins_per_draw = 32;
  std::int64_t coins = 0;
  for (std::size_t i = 0; i < actors.size(); ++i, coins >>= 1) {
    if (i % coins_per_draw == 0) coins = draw_below(random, std::int64_t{1} << coins_per_draw);
    if ((coins & 1) != 0) movers_.push_back(actors[i]);
  }
}

void UniformScheduler::choose_independent(Random& random) {
  conflicts_.resize(programs().size());
  for (const int p : programs()) {
    std::vector<int>& others = conflicts_[places_[p]];
    list_neighbors_(p, others);
    for (int& other : others) other = places_[other];
    std::erase(others, -1);
  }
  const std::size_t attempts = 8 + (1 << 14) / (1 + programs().size());
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    const IndependentSet set = draw_independent_set(conflicts_, random);
    is_uniform_ = is_uniform_ && set.is_uniform;
    movers_.clear();
    for (const int place : set.nodes) movers_.push_back(programs()[place]);
    if (bound_ == 0 || keeps_bound()) return;
  }
  // Too few sets keep the bound. So the last set is mended: the program that has waited longest
  // joins it, and its neighbours and all who would break the bound leave it.
  is_uniform_ = false;
  const auto [since, first] = *waiting_.begin();
  std::vector<int> neighbors;
  list_neighbors_(first, neighbors);
  std::ranges::sort(neighbors);
  std::erase_if(movers_, [&, longest = since, p = first](int q) {
    return q == p || kth_last_move(q) >= longest || std::ranges::binary_search(neighbors, q);
  });
  movers_.push_back(first);
}

// Orders the programs by the length of their wait, and first draws the earliest one that does not
// move. All before it move. Of those after it, each that the bound lets overtake it tosses a coin.
// With `free` such programs there are 2^free sets, which is the weight of that first draw.
void UniformScheduler::choose_within_bound(Random& random) {
  const std::vector<std::pair<std::int64_t, int>> order(waiting_.begin(), waiting_.end());
  std::vector<std::int64_t> moved;
  for (const int p : programs()) moved.push_back(kth_last_move(p));
  std::ranges::sort(moved);
  std::vector<int> free(order.size() + 1);
  for (std::size_t i = 0; i < order.size(); ++i)
    free[i] =
        static_cast<int>(std::ranges::lower_bound(moved, order[i].first) - moved.begin() - (i + 1));
  const int most = std::ranges::max(free);
  double total = 0;
  for (const int count : free) total += std::ldexp(1.0, count - most);
  double coin = total * random.fraction();
  std::size_t left_out = 0;
  for (; left_out < order.size() && (coin -= std::ldexp(1.0, free[left_out] - most)) >= 0;
       ++left_out)
    movers_.push_back(order[left_out].second);
  for (std::size_t i = left_out + 1; i < order.size(); ++i) {
    const int q = order[i].second;
    if (kth_last_move(q) < order[left_out].first && draw_below(random, 2) == 0)
      movers_.push_back(q);
  }
}

std::int64_t UniformScheduler::kth_last_move(int q) const {
  const History& history = histories_[q];
  return history.moves < bound_ ? -1 : history.last_moves[history.moves % bound_];
}

bool UniformScheduler::keeps_bound() const {
  const std::set<int> moving(movers_.begin(), movers_.end());
  const auto left_out = std::ranges::find_if(
      waiting_, [&](const auto& wait) { return !moving.contains(wait.second); });
  return left_out == waiting_.end() || std::ranges::all_of(movers_, [&](int q) {
           return q >= processes_ || kth_last_move(q) < left_out->first;
         });
}

void UniformScheduler::start_waiting(int p) {
  histories_[p].waiting_since = now_;
  waiting_.emplace(now_, p);
}

void UniformScheduler::record(const std::vector<int>& movers) {
  const std::int64_t step = now_++;
  for (const int p : movers) {
    assert(places_[p] >= 0);
    if (bound_ == 0 || p >= processes_) continue;
    History& history = histories_[p];
    if (history.moves < bound_) history.last_moves.emplace_back();
    history.last_moves[history.moves++ % bound_] = step;
    waiting_.erase({history.waiting_since, p});
    start_waiting(p);
  }
}

}  // namespace settle
