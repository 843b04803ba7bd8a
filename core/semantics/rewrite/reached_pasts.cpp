// Writes the configurations that may come before a fault into the condition `initial`.
#include <algorithm>
#include <cassert>
#include <map>
#include <span>
#include <tuple>
#include <utility>

#include "core/base/supervision.h"
#include "core/semantics/rewrite/pasts.h"
#include "core/semantics/rewrite/tree_builder.h"

namespace settle {
namespace {

// A set of configurations of one past, as a condition on the copies of its cells. It is a decision
// diagram with a definition for each node, and equal nodes are shared.
class ConfigurationSet {
 public:
  ConfigurationSet(const Instance& instance, const Past& past, TreeBuilder& build)
      : instance_(instance), past_(past), build_(build) {}

  ExprPtr condition(ConfigurationList list) {
    std::sort(list.begin(), list.end());
    return build_.node(ExprKind::call, {}, definition(list, 0));
  }

 private:
  using Rows = std::span<const std::vector<std::int64_t>>;
  using Branches = std::map<int, std::vector<std::int64_t>>;  // for each definition, its digits

  ExprPtr has_one_of(std::size_t cell, const std::vector<std::int64_t>& digits) const {
    if (past_.copies[cell] < 0) return build_.all({});
    std::vector<Value> values(digits.size());
    std::ranges::transform(digits, values.begin(), [&](std::int64_t digit) {
      return past_.instance->cells()[cell].domain.value(digit);
    });
    return build_.node(ExprKind::member, {build_.place_of(instance_.cells()[past_.copies[cell]]),
                                          build_.literal(Value::set(std::move(values)))});
  }

  // The rows are sorted, and agree before `first`. One definition takes all the cells from there on
  // in which they agree too, and branches on the next.
  int definition(Rows rows, std::size_t first) {
    Supervision::tick(rows.front().size());
    const std::vector<std::int64_t>& row = rows.front();
    std::size_t split = first;
    while (split < row.size() && row[split] == rows.back()[split]) ++split;
    Branches branches;
    for (auto begin = rows.begin(); split < row.size() && begin != rows.end();) {
      const std::int64_t digit = (*begin)[split];
      const auto end =
          std::find_if(begin, rows.end(), [&](const auto& next) { return next[split] != digit; });
      branches[definition({begin, end}, split + 1)].push_back(digit);
      begin = end;
    }
    const auto agreed = std::span(row).subspan(first, split - first);
    const auto [entry, is_new] =
        known_.try_emplace({first, {agreed.begin(), agreed.end()}, branches});
    if (!is_new) return entry->second;
    std::vector<ExprPtr> conditions;
    for (std::size_t cell = first; cell < split; ++cell)
      conditions.push_back(has_one_of(cell, {row[cell]}));
    std::vector<ExprPtr> ways;
    for (const auto& [rest, digits] : branches)
      ways.push_back(
          build_.all({has_one_of(split, digits), build_.node(ExprKind::call, {}, rest)}));
    if (!ways.empty()) conditions.push_back(build_.any(ways));
    return entry->second = build_.add_definition(0, build_.all(conditions));
  }

  const Instance& instance_;
  const Past& past_;
  TreeBuilder& build_;
  std::map<std::tuple<std::size_t, std::vector<std::int64_t>, Branches>, int> known_;
};

}  // namespace

Instance striking_also(const Instance& instance, std::vector<ConfigurationList> configurations) {
  const FaultEncoding& faults = instance.faults();
  Protocol protocol = instance.protocol();
  TreeBuilder build(protocol, protocol.faults.span);
  const int is_faulty = build.add_definition(1, faults.is_faulty);
  std::vector<ExprPtr> ways;
  for (std::size_t i = 0; i < configurations.size(); ++i) {
    if (configurations[i].empty()) continue;
    const Past& past = faults.pasts[i];
    const ExprPtr is_listed =
        ConfigurationSet(instance, past, build).condition(std::move(configurations[i]));
    ways.push_back(past.link ? build.all({build.value_at(is_faulty, past.link->first),
                                          build.value_at(is_faulty, past.link->second), is_listed})
                             : is_listed);
  }
  ExprPtr& is_reached = protocol.definitions[faults.is_reached].body;
  ways.insert(ways.begin(), is_reached);
  is_reached = build.any(ways);
  return instance.after_search(std::move(protocol));
}

Instance striking_all(const Instance& instance, const std::vector<ExprPtr>& conditions) {
  Protocol protocol = instance.protocol();
  ExprPtr& is_reached = protocol.definitions[instance.faults().is_reached].body;
  assert(instance.faults().awaits_search && is_reached->kind == ExprKind::before);
  is_reached =
      make_expr(ExprKind::before, is_reached->span,
                {TreeBuilder(protocol, is_reached->span).all(conditions)}, 0, is_reached->number);
  return instance.after_search(std::move(protocol));
}

}  // namespace settle
