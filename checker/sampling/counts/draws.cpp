#include "checker/sampling/counts/draws.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "checker/sampling/tuning.h"

namespace settle::sampling {
namespace {

double log_of_uniform(Random& random) { return std::log(1 - random.fraction()); }

// log(a! / b!). The two logarithms may be huge and nearly equal, so Stirling's series is subtracted
// term by term.
double log_of_factorial_ratio(double a, double b) {
  constexpr double least_for_series = 32;
  if (a < b) return -log_of_factorial_ratio(b, a);
  double product = 1;
  while (b < std::min(a, least_for_series)) product *= ++b;
  const double exact_part = product == 1 ? 0 : std::log(product);
  if (a == b) return exact_part;
  const auto remainder = [](double x) {
    const double square = 1 / (x * x);
    return (1.0 / 12 - (1.0 / 360 - square / 1260) * square) / x;
  };
  return exact_part + (b + 0.5) * std::log1p((a - b) / b) + (a - b) * (std::log(a) - 1) +
         remainder(a) - remainder(b);
}

// Draws from weights w(k) for which ratio(k) = w(k + 1) / w(k) falls as k grows, by rejection. The
// envelope is flat around the mode, and geometric beyond. `log_weight` is log(w(k) / w(mode)).
template <class Ratio, class LogWeight>
std::int64_t draw_log_concave(Random& random, Bounds range, std::int64_t mode, double deviation,
                              const Ratio& ratio, const LogWeight& log_weight) {
  struct Side {
    double flat = 0;   // how many values beside the mode the flat part has
    double decay = 0;  // of the envelope past those
    double tail() const { return decay / (1 - decay); }
  };
  const auto side = [&](std::int64_t room, const auto& decay_after) {
    if (room == 0) return Side();
    const double steepness = std::max(1 - decay_after(0), 1 / (deviation + 1));
    const double flat = std::ceil(1 / steepness);
    const auto end = static_cast<double>(room);
    return flat >= end ? Side{end} : Side{flat, decay_after(flat)};
  };
  const auto top = static_cast<double>(mode);
  const Side up = side(range.high - mode, [&](double steps) { return ratio(top + steps); });
  const Side down =
      side(mode - range.low, [&](double steps) { return 1 / ratio(top - steps - 1); });
  const double flat = down.flat + 1 + up.flat;
  while (true) {
    const double point = random.fraction() * (flat + up.tail() + down.tail());
    double k = top - down.flat + std::floor(point);
    double log_envelope = 0;
    if (point >= flat) {
      const bool is_up = point < flat + up.tail();
      const Side& chosen = is_up ? up : down;
      const double beyond = 1 + draw_geometric(random, 1 - chosen.decay);
      k = top + (is_up ? 1 : -1) * (chosen.flat + beyond);
      log_envelope = beyond * std::log(chosen.decay);
    }
    if (k >= static_cast<double>(range.low) && k <= static_cast<double>(range.high) &&
        log_of_uniform(random) + log_envelope <= log_weight(k))
      return static_cast<std::int64_t>(k);
  }
}

}  // namespace

double draw_geometric(Random& random, double success) {
  return success >= 1 ? 0 : std::floor(log_of_uniform(random) / std::log1p(-success));
}

std::int64_t draw_binomial(Random& random, std::int64_t trials, double success) {
  if (success <= 0 || success >= 1) return success >= 1 ? trials : 0;
  if (trials > tuning::most_drawn_singly)
    return draw_binomial(random, trials, success, {0, trials});
  std::int64_t successes = 0;
  while (trials-- > 0) successes += random.chance(success) ? 1 : 0;
  return successes;
}

std::int64_t draw_binomial(Random& random, std::int64_t trials, double success, Bounds range) {
  assert(0 <= range.low && range.low <= range.high && range.high <= trials);
  if (range.fixed()) return range.low;
  const auto n = static_cast<double>(trials);
  const double odds = success / (1 - success);
  const auto mode = std::clamp(static_cast<std::int64_t>((n + 1) * success), range.low, range.high);
  const auto top = static_cast<double>(mode);
  return draw_log_concave(
      random, range, mode, std::sqrt(n * success * (1 - success)),
      [&](double k) { return odds * (n - k) / (k + 1); },
      [&](double k) {
        return (k - top) * std::log(odds) + log_of_factorial_ratio(top, k) +
               log_of_factorial_ratio(n - top, n - k);
      });
}

std::int64_t draw_hypergeometric(Random& random, std::int64_t all, std::int64_t marked,
                                 std::int64_t drawn) {
  assert(0 <= marked && marked <= all && 0 <= drawn && drawn <= all);
  const Bounds range{std::max<std::int64_t>(0, drawn + marked - all), std::min(marked, drawn)};
  if (range.fixed()) return range.low;
  const std::int64_t mode = (drawn + 1) * (marked + 1) / (all + 2);
  const auto top = static_cast<double>(mode);
  const auto n = static_cast<double>(all);
  const auto a = static_cast<double>(marked);
  const auto b = static_cast<double>(drawn);
  const double c = n - a - b;
  return draw_log_concave(
      random, range, mode, std::sqrt(a * b / n * (1 - a / n) * (1 - b / n)),
      [&](double k) { return (a - k) * (b - k) / ((k + 1) * (c + k + 1)); },
      [&](double k) {
        return log_of_factorial_ratio(top, k) + log_of_factorial_ratio(a - top, a - k) +
               log_of_factorial_ratio(b - top, b - k) + log_of_factorial_ratio(c + top, c + k);
      });
}

void draw_from_urn(Random& random, std::span<std::int64_t> urn, std::int64_t all,
                   std::int64_t drawn, std::span<std::int64_t> taken) {
  std::size_t first = 0;
  for (; drawn > tuning::most_drawn_singly; ++first) {
    const std::int64_t some = draw_hypergeometric(random, all, urn[first], drawn);
    all -= urn[first];
    drawn -= some;
    urn[first] -= some;
    taken[first] += some;
  }
  for (; drawn > 0; --drawn) {
    const std::size_t kind = first + kind_at(urn.subspan(first), random.below(all--));
    --urn[kind];
    ++taken[kind];
  }
}

}  // namespace settle::sampling
