#include "checker/exhaustion/chance/decision_process.h"

#include <cassert>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <numeric>

#include "checker/exhaustion/graph/loops.h"
#include "checker/exhaustion/search/reach.h"
#include "checker/exhaustion/tuning.h"
#include "core/base/error.h"

namespace settle::engine {
namespace {

using Merged = std::map<Node, std::vector<Node>>;  // by their least node

Merged end_components_of(const Graph& graph, const NodeSet& nodes, Context& context) {
  Merged merged;
  std::mutex mutex;
  const auto merge = [&](std::span<const Node> component, MarkSet /*excluded*/) {
    std::vector<Node> sorted(component.begin(), component.end());
    std::sort(sorted.begin(), sorted.end());
    const std::scoped_lock lock(mutex);
    merged.emplace(sorted.front(), sorted);
    return true;
  };
  search_fair_components(graph, nodes, nodes, {.coins = Coins::random}, {merge}, context);
  return merged;
}

}  // namespace

// Turns the steps of nodes into rows, for one worker.
class DecisionProcess::Writer {
 public:
  Writer(const DecisionProcess& process, const Graph& graph, const Rules& rules, Context& context)
      : process_(process),
        rules_(rules),
        expand_{graph.expander(Coins::random), context},
        sums_(process.rows_ + 1) {}

  // Returns how many outcomes and choices it has added.
  std::size_t add_row(Row row, std::span<const Node> nodes, const NodeSet& lost, Part& part) {
    const std::size_t choices = part.choices.size();
    const std::size_t columns = part.columns.size();
    bool can_avoid_goal = false;
    for (const Node node : nodes) {
      const Steps& steps = expand_(node);
      can_avoid_goal = rules_.may_stay && (steps.may_end() || lost.test(node));
      if (can_avoid_goal) break;
      add_choices(node, steps, row, part);
    }
    if (can_avoid_goal || part.choices.size() == choices) {
      part.choices.resize(choices);
      part.columns.resize(columns);
      part.probabilities.resize(columns);
      part.denominators.resize(std::min(part.denominators.size(), choices));
      part.choices.push_back({.exit = 1, .end = static_cast<std::uint32_t>(columns)});
      if (may_be_exact()) part.denominators.push_back(1);
    }
    part.row_ends.push_back(static_cast<std::uint32_t>(part.choices.size()));
    return part.choices.size() - choices + part.columns.size() - columns;
  }

  bool may_be_exact() const {
    const std::uint64_t most = tuning_of(expand_.context).exact_work / 4;
    return rules_.denominator && process_.rows_ <= most / 2 && process_.outcomes_ <= most;
  }

  std::size_t most_edges = 0;  // of one choice
  double greatest_numerator = 0;
  bool has_free_choices = false;

 private:
  void add_choices(Node node, const Steps& steps, Row row, Part& part) {
    denominator_ = may_be_exact() ? rules_.denominator(node) : 0;
    if (!rules_.uniform) {
      for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
        end = steps.end_of_choice(begin);
        if (end == steps.size && steps.joined > 1) {
          denominator_ *= static_cast<double>(steps.joined);
          for (std::size_t i = begin; i < end; ++i)
            add_edges(steps, i, i + 1, 1, rules_.time(node, steps.moved[i]));
        } else {
          add_edges(steps, begin, end, 1, rules_.time(node, steps.moved[begin]));
        }
        finish_choice(row, part);
      }
      return;
    }
    double count = 0;
    for (std::size_t begin = 0; begin < steps.size; begin = steps.end_of_choice(begin)) ++count;
    denominator_ *= count;
    for (const bool timed : {true, false}) {
      for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
        end = steps.end_of_choice(begin);
        const int time = rules_.time(node, steps.moved[begin]);
        if ((time > 0) == timed) add_edges(steps, begin, end, 1 / count, time);
      }
      if (!timed || (rules_.goal != nullptr && open_.takes_time)) finish_choice(row, part);
    }
  }

  // Adds one choice of the graph or one edge, with its share, to the choice that is being put
  // together.
  void add_edges(const Steps& steps, std::size_t begin, std::size_t end, double share, int time) {
    const Row* const row_of = process_.row_.data();
    double* const sums = sums_.data();
    if (touched_.size() <= touched_count_ + end - begin)
      touched_.resize(2 * (touched_count_ + end - begin));
    Row* touched = touched_.data() + touched_count_;
    double least = 1;
    for (std::size_t i = begin; i < end; ++i) {
      const double probability = share * steps.probability_of(i);
      const Row slot = row_of[steps.target[i]];
      least = std::min(least, probability);
      *touched = slot;
      touched += sums[slot] == 0 ? 1 : 0;
      sums[slot] += probability;
    }
    if (least < std::numeric_limits<double>::min())
      throw Unfinished(Unfinished::Cause::size, "a step has a probability too small to hold");
    touched_count_ = touched - touched_.data();
    edges_ += end - begin;
    open_.takes_time = open_.takes_time || time > 0;
    if (rules_.goal == nullptr) {
      open_.reward += share * time * (end - begin == 1 ? steps.probability_of(begin) : 1);
      return;
    }
    for (std::size_t i = begin; i < end; ++i) {
      if (rules_.goal->test(steps.target[i])) open_.reward += share * steps.probability_of(i);
    }
  }

  void finish_choice(Row row, Part& part) {
    Choice choice = std::exchange(open_, {});
    const std::span<const Row> slots(touched_.data(), std::exchange(touched_count_, 0));
    most_edges = std::max(most_edges, std::exchange(edges_, 0));
    // A choice that only repeats the row is of no use, except to let a horizon pass.
    const bool idles = slots.size() == 1 && slots.front() == row + 1;
    const bool matters = rules_.goal != nullptr && (choice.takes_time || rules_.uniform);
    if (slots.empty() || (idles && !matters)) {
      sums_[row + 1] = 0;
      return;
    }
    // The probabilities add up to 1, unless the choice is kept in two parts.
    assert((rules_.uniform && rules_.goal != nullptr) ||
           std::abs(std::accumulate(slots.begin(), slots.end(), -1.0, [&](double sum, Row slot) {
             return sum + sums_[slot];
           })) < 1e-6);
    choice.exit = std::exchange(sums_[0], 0);
    for (const Row slot : slots) {
      if (slot == 0) continue;
      part.columns.push_back(slot - 1);
      part.probabilities.push_back(std::exchange(sums_[slot], 0));
    }
    if (part.columns.size() > std::numeric_limits<std::uint32_t>::max())
      throw Unfinished(Unfinished::Cause::size, "there are too many outcomes to store");
    choice.end = static_cast<std::uint32_t>(part.columns.size());
    part.choices.push_back(choice);
    has_free_choices = has_free_choices || !choice.takes_time;
    if (denominator_ == 0) return;
    part.denominators.push_back(denominator_);
    greatest_numerator = std::max(greatest_numerator, denominator_ * std::max(1.0, choice.reward));
  }

  const DecisionProcess& process_;
  const Rules& rules_;
  PollingExpander expand_;
  // The choice that is being put together. A slot is 1 + a row, or 0 for all that is outside.
  Choice open_;
  ZeroedArray<double> sums_;  // by slot
  CountedVector<Row> touched_;
  std::size_t touched_count_ = 0;
  std::size_t edges_ = 0;
  double denominator_ = 0;  // 0 if it is not needed
};

DecisionProcess::DecisionProcess(const Graph& graph, const NodeSet& roots, const NodeSet& region,
                                 const Rules& rules, Context& context)
    : row_(graph.size), is_probability_(rules.goal != nullptr) {
  const NodeSet taken = reach_within(graph, roots & region, region, context);
  if (taken.count() >= std::numeric_limits<Row>::max())
    throw Unfinished(Unfinished::Cause::size, "probabilities are worked out for under 2^32 nodes");

  Merged merged;
  NodeSet lost(graph.size);
  if (rules.has_free_steps && !rules.uniform) {
    const Graph free = adapt(graph, [&](Node node, Steps& steps) {
      steps.filter_choices([&](std::size_t i) { return rules.time(node, steps.moved[i]) == 0; });
    });
    merged = end_components_of(free, taken, context);
    if (rules.may_stay && !merged.empty())
      lost = find_accepted(free, taken, taken, *rules.may_stay, context).cycles;
  }

  CountedVector<Node> leaders;
  taken.for_each([&](Node node) {
    if (row_[node] != 0) return;
    leaders.push_back(node);
    row_[node] = ++rows_;
    if (const auto block = merged.find(node); block != merged.end()) {
      for (const Node member : block->second) row_[member] = rows_;
    }
  });

  const Node length = std::bit_floor(range_length(rows_));
  part_bits_ = std::countr_zero(length);
  parts_.resize((rows_ + length - 1) / length);
  PerWorker<Writer> writers(context, [&] { return Writer(*this, graph, rules, context); });
  PerWorker<Part> drafts(context);  // so that a part is allocated once, at its final size
  context.begin_pass("storing the probabilities", rows_);
  context.parallel_for(parts_.size(), [&](std::uint64_t i, int worker) {
    Part& draft = drafts[worker];
    const Node end = std::min<Node>(rows_, (i + 1) * length);
    std::uint64_t added = 0;
    for (auto row = static_cast<Row>(i * length); row < end; ++row) {
      const auto block = merged.find(leaders[row]);
      added += writers[worker].add_row(
          row, block != merged.end() ? std::span(block->second) : std::span(&leaders[row], 1), lost,
          draft);
    }
    outcomes_ += added;
    parts_[i] = draft;
    draft.clear();
    context.advance(end - i * length);
  });

  std::size_t most_edges = 0;
  double greatest_numerator = 0;
  is_exact_ = true;
  writers.for_each([&](const Writer& writer) {
    most_edges = std::max(most_edges, writer.most_edges);
    greatest_numerator = std::max(greatest_numerator, writer.greatest_numerator);
    has_free_choices_ = has_free_choices_ || writer.has_free_choices;
    is_exact_ = is_exact_ && writer.may_be_exact();
  });
  adds_choices_ = rules.uniform && is_probability_;
  // A probability is added to others twice, when outcomes are merged and in the sum itself. Each
  // rounding errs by half an epsilon at most, so this leaves room for their products.
  rounding_ = static_cast<double>(rules.roundings + 2 * most_edges + 10) *
              std::numeric_limits<double>::epsilon();
  is_exact_ = is_exact_ && greatest_numerator * rounding_ < 0.25;
}

void for_each_run(std::size_t rows, std::uint64_t outcomes, Context& context,
                  const std::function<void(std::size_t run, std::size_t, std::size_t)>& body) {
  const std::size_t runs =
      std::clamp<std::uint64_t>(outcomes / tuning::outcomes_per_task, 1, max_runs);
  const auto visit = [&](std::uint64_t run, int /*worker*/) {
    body(run, rows * run / runs, rows * (run + 1) / runs);
  };
  if (outcomes >= tuning_of(context).shared_outcomes) return context.parallel_for(runs, visit);
  for (std::size_t run = 0; run < runs; ++run) visit(run, 0);
}

}  // namespace settle::engine
