#include "checker/exhaustion/planner/memory_estimate.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/model/classifier.h"
#include "specs/query.h"

namespace settle::engine {
namespace {

double bytes_for(const QueryKind& kind, bool has_chance) {
  constexpr double times = 4;
  constexpr double round_lists = 8;
  constexpr double stored_choices = 64;
  const Cost* cost = std::get_if<Cost>(&kind);
  if (cost == nullptr || cost->kind == Cost::Kind::value) return 0;
  const bool is_a_worst_case =
      cost->kind == Cost::Kind::longest || cost->kind == Cost::Kind::counted_moves ||
      (cost->kind == Cost::Kind::expected && cost->optimum == Optimum::greatest && !has_chance);
  if (!is_a_worst_case) return stored_choices;
  return cost->unit == Unit::rounds ? times + round_lists : times;
}

std::string describe_count(long double count) {
  if (count > 1e300L) return "over 1e+300";
  return count < 1e15L ? grouped(static_cast<std::uint64_t>(count)) : fmt::format("{:.3g}", count);
}

}  // namespace

double bytes_per_node(const Protocol& protocol, const Request& request) {
  constexpr double sets = 1;  // eight of them, at one bit each
  constexpr double component_labels = 8;
  const bool has_chance = has_coins(protocol) || request.averaging != Averaging();
  double most = has_coins(protocol) ? component_labels : 0;
  for (const int index : request.claims)
    most = std::max(most, bytes_for(pattern_of(protocol.claims[index]), has_chance));
  for (const int index : request.measures)
    most = std::max(most, bytes_for(pattern_of(protocol.measures[index]), has_chance));
  return sets + most;
}

void refuse_for_memory(const char* qualifier, long double configurations, long double bytes,
                       const Context& context) {
  const std::string need =
      bytes < 1e21L ? "about " + describe_bytes(static_cast<double>(bytes)) : "over a zettabyte";
  throw Unfinished(
      Unfinished::Cause::memory,
      fmt::format("{}{} configurations would need {} of memory, and the limit is {}. Take a "
                  "smaller network or smaller parameters, raise --memory, or try `settle prove` or "
                  "`settle hunt`",
                  qualifier, describe_count(configurations), need,
                  describe_bytes(static_cast<double>(context.memory_limit()))));
}

void refuse_if_hopeless(const Instance& instance, const Request& request, const Context& context) {
  const long double all = Indexing(instance).configurations();
  if (!instance.protocol().initial && !is_population(instance.protocol()) &&
      all > Chunks::max_index)
    refuse_for_memory("", all, all * bytes_per_node(instance.protocol(), request), context);
}

}  // namespace settle::engine
