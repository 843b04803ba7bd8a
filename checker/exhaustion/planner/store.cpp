// The choice between the indexed and the hashed store. Both are always sound, so only cost decides.
// Whether a store can fit is worked out before any of it is made.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "checker/exhaustion/planner/planner.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/wording.h"
#include "core/language/models.h"
#include "core/model/classifier.h"
#include "core/model/initial.h"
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
      cost->kind == Cost::Kind::messages ||
      (cost->kind == Cost::Kind::expected && cost->optimum == Optimum::greatest && !has_chance);
  if (!is_a_worst_case) return stored_choices;
  return cost->unit == Unit::rounds ? times + round_lists : times;
}

std::string describe_count(long double count) {
  if (count > 1e300L) return "over 1e+300";
  return count < 1e15L ? grouped(static_cast<std::uint64_t>(count)) : fmt::format("{:.3g}", count);
}

// Throws Unfinished with these figures. `qualifier` is put before the count.
[[noreturn]] void refuse_for_memory(const char* qualifier, long double configurations,
                                    long double bytes, const Context& context) {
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

void refuse_if_hopeless(const Instance& instance, const Request& request, const Context& context) {
  const long double all = Indexing(instance).configurations();
  if (!instance.protocol().initial && !is_population(instance.protocol()) &&
      all > Chunks::max_index && early_objection_to_diagrams(instance, request) != nullptr)
    refuse_for_memory("", all, all * bytes_per_node(instance.protocol(), request), context);
}

using Choice = PlanItem::Choice;

bool Planner::fits(long double nodes, double bytes_per_node) const {
  return nodes <= Chunks::max_index && nodes * bytes_per_node <= context_.memory_limit();
}

void Planner::refuse_unless_fits(long double nodes) const {
  if (!fits(nodes, bytes_per_node_))
    refuse_for_memory("", indexing_.configurations(), nodes * bytes_per_node_, context_);
}

// A hashed configuration costs far more time and memory than an indexed one. So where the product
// could be indexed, hashing is given up once it has met a small share of it.
std::optional<std::uint64_t> Planner::hashing_budget() {
  if (multisets_ && !fits(reachable_, bytes_per_node_)) {
    throw Unfinished(Unfinished::Cause::memory,
                     "this question tells the members apart, or its trace has a loop. So it needs "
                     "each configuration and not only their multisets, and those are too many");
  }
  // With shared channels, a step is not the sum of its movers' changes to the index, which the
  // indexed store needs. Only the hashed store can take such steps.
  if (!model_.instance().shared_channels().empty())
    return std::numeric_limits<std::uint64_t>::max();
  const long double all = indexing_.configurations();
  const long double share = all / tuning::most_hashed_share;
  const long double few =
      all <= tuning::modest_product
          ? std::clamp(tuning::hashing_trial, all / tuning::least_hashed_share, share)
          : share;
  const bool is_open = request_.store != Store::indexed && request_.store != Store::hashed;
  const bool may_be_sparse = model_.instance().protocol().initial && all > tuning::small_product;
  if (request_.store == Store::indexed || (is_open && !may_be_sparse)) return std::nullopt;

  const bool could_index = is_open && fits(all, bytes_per_node_);
  const std::uint64_t budget =
      could_index ? static_cast<std::uint64_t>(few) : std::numeric_limits<std::uint64_t>::max();
  const long double initial =
      Solutions(model_, model_.initial().holds).count_some(tuning::boxes_for_an_estimate);
  if (could_index && initial > budget) return std::nullopt;
  const double bytes = bytes_when_hashed();
  if (!fits(initial, bytes)) refuse_for_memory("at least ", initial, initial * bytes, context_);
  return budget;
}

void Planner::use_hashed_store(bool forgets) {
  decide(Choice::hashed_store, true,
         request_.store == Store::hashed ? "it was asked for"
                                         : "`initial` lets few configurations be reached");
  is_hashed_ = true;
  forgets_ = forgets;
  if (forgets) decide(Choice::quotient, true, "nothing reads what the fault has struck");
}

void Planner::use_indexed_store() {
  is_indexed_ = true;
  decide(Choice::indexed_store, true,
         request_.store == Store::indexed ? "it was asked for"
                                          : "the product is small, or much of it is reachable");
  const long double all = indexing_.configurations();
  if (request_.reductions.symmetry && all <= Chunks::max_index) {
    context_.begin_pass("symmetries", 0);
    symmetries_.emplace(model_, diagrams_);
  }
  // A rotation of the top cell is the only symmetry that saves memory.
  const bool turned = symmetries_ && top_rotation(symmetries_->rotations(), indexing_) != nullptr;
  refuse_unless_fits(turned ? all / indexing_.at_level(0).size : all);
}

bool Planner::should_renumber(std::uint64_t nodes, std::uint64_t of) const {
  return is_large() && nodes <= of / tuning_of(context_).sparse_share &&
         nodes < std::numeric_limits<std::uint32_t>::max();
}

bool Planner::uses_tables() {
  if (!request_.reductions.tables) return decide(Choice::tables, false, "they are switched off");
  return decide(Choice::tables, true, "an index can be looked up in them");
}

}  // namespace settle::engine
