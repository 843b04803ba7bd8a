#include "specs/report.h"

#include <algorithm>
#include <array>

namespace settle {

const char* name_of(PlanItem::Choice choice) {
  constexpr std::array names{"indexed store",   "hashed store",  "decision diagrams",
                             "tables",          "symmetry",      "graph automorphisms",
                             "symmetric cases", "serialization", "cone of influence",
                             "multisets",       "blocks"};
  return names[static_cast<std::size_t>(choice)];
}

bool Report::used(PlanItem::Choice choice) const {
  return std::ranges::any_of(
      plan, [&](const PlanItem& item) { return item.choice == choice && item.taken; });
}

Amount Amount::exact_mean(std::int64_t value) {
  const auto number = static_cast<double>(value);
  return {Kind::enclosure, 0, number, number, std::to_string(value)};
}

MeasureResult MeasureResult::unknown(int measure, std::string why) {
  return {.measure = measure, .explanation = std::move(why)};
}

Amount extreme_of(const Amount& a, const Amount& b, Optimum optimum) {
  const auto pick = [&](double x, double y) {
    return optimum == Optimum::least ? std::min(x, y) : std::max(x, y);
  };
  if (!a.fraction.empty() && a.fraction == b.fraction) return a;
  if (a.high <= b.low) return optimum == Optimum::least ? a : b;
  if (b.high <= a.low) return optimum == Optimum::least ? b : a;
  return {Amount::Kind::enclosure, 0,  pick(a.low, b.low),
          pick(a.high, b.high),    "", a.partial || b.partial};
}

const char* name_of(Method method) {
  constexpr std::array names{"satisfiability", "induction",      "local sums", "potential",
                             "neighbourhoods", "bounded search", "hunt",       "exhaustion",
                             "limit",          "rounds"};
  return names[static_cast<std::size_t>(method)];
}

const char* name_of(Verdict verdict) {
  constexpr std::array names{"holds", "fails", "unknown"};
  return names[static_cast<std::size_t>(verdict)];
}

}  // namespace settle
