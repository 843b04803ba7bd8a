#include "checker/exhaustion/chance/decision_process.h"

#include <array>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <numeric>

#include "checker/exhaustion/graph/loops.h"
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
  Writer(const DecisionProcess& process, const Graph& graph, const ChanceRules& rules,
         Context& context)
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
    return rules_.denominator &&
           suits_fractions(process_.rows_, process_.outcomes_, expand_.context);
  }

  std::size_t most_edges = 0;  // of one choice
  double greatest_numerator = 0;
  bool has_free_choices = false;

 private:
  void add_choices(Node node, const Steps& steps, Row row, Part& part) {
    const double denominator = may_be_exact() ? rules_.denominator(node) : 0;
    const auto joined = static_cast<double>(steps.joined);
    if (!rules_.uniform) {
      for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
        end = steps.end_of_choice(begin);
        add_edges(steps, begin, end, 1, rules_.time_of(node, steps, begin, end, 1));
        finish_choice(row, end == steps.size ? denominator * joined : denominator, part);
      }
      return;
    }
    if (steps.size == 0) return;
    const auto count = static_cast<double>(count_choices(steps));
    if (rules_.goal == nullptr || rules_.programs.empty() || !rules_.has_free_steps) {
      add_edges(steps, 0, steps.size, 1 / count, rules_.time_of(node, steps, 0, steps.size, count));
      return finish_choice(row, denominator * count * joined, part);
    }
    for (const bool timed : {true, false}) {
      for (std::size_t begin = 0, end = 0; begin < steps.size; begin = end) {
        end = steps.end_of_choice(begin);
        const double time = rules_.time_of(node, steps, begin, end, 1);
        if ((time > 0) == timed) add_edges(steps, begin, end, 1 / count, time);
      }
      finish_choice(row, denominator * count * joined, part);
    }
  }

  // Adds choices of the graph, which take that time and each have that share, to the choice that is
  // being put together.
  void add_edges(const Steps& steps, std::size_t begin, std::size_t end, double share,
                 double time) {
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
    open_.reward +=
        share * (rules_.goal == nullptr ? time : rules_.chance_of_goal(steps, begin, end));
  }

  // The denominator is 0 if it is not needed.
  void finish_choice(Row row, double denominator, Part& part) {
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
    if (denominator == 0) return;
    part.denominators.push_back(denominator);
    greatest_numerator = std::max(greatest_numerator, denominator * std::max(1.0, choice.reward));
  }

  const DecisionProcess& process_;
  const ChanceRules& rules_;
  PollingExpander expand_;
  // The choice that is being put together. A slot is 1 + a row, or 0 for all that is outside.
  Choice open_;
  ZeroedArray<double> sums_;  // by slot
  CountedVector<Row> touched_;
  std::size_t touched_count_ = 0;
  std::size_t edges_ = 0;
};

DecisionProcess::Part DecisionProcess::Part::packed() const {
  constexpr int slot_bits = 13;
  std::array<std::uint16_t, 1 << slot_bits> slots{};  // a hash table of the codes, each plus 1
  Part part{.codes = CountedVector<std::uint16_t>(columns.size())};
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const double probability = probabilities[at];
    std::size_t slot =
        std::bit_cast<std::uint64_t>(probability) * 0x9e3779b97f4a7c15U >> (64 - slot_bits);
    while (slots[slot] != 0 && part.probabilities[slots[slot] - 1] != probability)
      slot = (slot + 1) % slots.size();
    if (slots[slot] == 0) {
      if (part.probabilities.size() == slots.size() / 2) return *this;
      part.probabilities.push_back(probability);
      slots[slot] = static_cast<std::uint16_t>(part.probabilities.size());
    }
    part.codes[at] = static_cast<std::uint16_t>(slots[slot] - 1);
  }
  part.row_ends = row_ends;
  part.choices = choices;
  part.columns = columns;
  part.denominators = denominators;
  return part;
}

bool DecisionProcess::suits_fractions(std::uint64_t rows, std::uint64_t outcomes,
                                      const Context& context) {
  const std::uint64_t most = tuning_of(context).exact_work / 4;
  return rows <= most / 2 && outcomes <= most;
}

DecisionProcess::DecisionProcess(const Graph& graph, const NodeSet& nodes, const ChanceRules& rules,
                                 Context& context)
    : row_(graph.size), is_probability_(rules.goal != nullptr) {
  if (nodes.count() >= std::numeric_limits<Row>::max())
    throw Unfinished(Unfinished::Cause::size, "probabilities are worked out for under 2^32 nodes");

  Merged merged;
  NodeSet lost(graph.size);
  if (rules.has_free_steps && rules.may_have_end_components && !rules.uniform) {
    const Graph free = adapt(graph, [&](Node node, Steps& steps) {
      steps.filter_choices([&](std::size_t i) { return rules.is_free(node, steps.moved[i]); });
    });
    merged = end_components_of(free, nodes, context);
    if (rules.may_stay && !merged.empty())
      lost = find_accepted(free, nodes, nodes, *rules.may_stay, context).cycles;
  }

  CountedVector<Node> leaders;
  leaders.reserve(nodes.count());
  nodes.for_each([&](Node node) {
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
    parts_[i] = draft.packed();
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
  rounding_ = rules.rounding(most_edges);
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
