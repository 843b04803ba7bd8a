// Faults as variables, initial conditions and environment actions.
//
// The set of faulty processes is a constant of the configuration, so one check covers every such
// set. A transient or a link fault is over at the start: constant copies of the variables hold the
// legitimate configuration before it, and `initial` says how the two may differ.
#include <algorithm>
#include <tuple>
#include <utility>

#include "core/language/models.h"
#include "core/semantics/actions.h"
#include "core/semantics/rewrite/pasts.h"
#include "core/semantics/rewrite/rewrite.h"
#include "core/semantics/rewrite/tree_builder.h"

namespace settle {
namespace {

constexpr int nobody_is_faulty = 1;  // the number of a `before` in which `faulty` is false

bool have_the_same_values(const Domain& a, const Domain& b) {
  return std::tie(a.kind, a.low, a.count, a.values, a.adds_none) ==
         std::tie(b.kind, b.low, b.count, b.values, b.adds_none);
}

class FaultRewriter {
 public:
  FaultRewriter(const Instance& instance, Protocol& protocol)
      : instance_(instance),
        protocol_(protocol),
        faults_(protocol.faults),
        build_(protocol, faults_.span) {}

  FaultEncoding run() && {
    if (faults_.precede_the_start()) encoding_.pasts = pasts_of(instance_);
    const ExprPtr allowed = add_faulty_set();
    if (faults_.precede_the_start()) start_after_the_fault();
    if (faults_.kind == FaultKind::crash) add_crashes();
    if (faults_.are_byzantine()) add_byzantine_processes(instance_, protocol_, encoding_);
    // An adversary that had to act along with a synchronous step would not see that step's coins.
    encoding_.act_between_steps =
        instance_.daemon().kind == DaemonKind::synchronous && has_coins(protocol_) &&
        (faults_.kind == FaultKind::crash || faults_.kind == FaultKind::byzantine);
    build_.restrict_initial(allowed);
    return std::move(encoding_);
  }

 private:
  ExprPtr implication(const ExprPtr& a, const ExprPtr& b) const {
    return build_.node(ExprKind::implies, {a, b});
  }
  Value ends_of(const Past& past) const {
    return Value::set({instance_.process(past.link->first), instance_.process(past.link->second)});
  }

  // Every set that may be faulty, unless there are too many to list.
  std::optional<std::vector<Value>> faulty_sets() const {
    constexpr std::size_t most_listed = 1 << 8;
    std::vector<Value> sets;
    if (faults_.kind == FaultKind::link) {
      for (const Past& past : encoding_.pasts) sets.push_back(ends_of(past));
      return sets;
    }
    for (Process p = 0; p < instance_.network().size(); ++p) {
      for (std::size_t i = sets.size(); i-- > 0;) {
        std::vector<Value> members = sets[i].items();
        members.push_back(instance_.process(p));
        if (std::ssize(members) <= faults_.count) sets.push_back(Value::set(std::move(members)));
      }
      sets.push_back(Value::set({instance_.process(p)}));
      if (sets.size() > most_listed) return std::nullopt;
    }
    return sets;
  }

  // One cell for the whole set wastes no index, and a bit for each process has no limit. Returns
  // what `initial` must say of it.
  ExprPtr add_faulty_set() {
    Variable variable{{"faulty"}, {.expr = build_.booleans()}};
    variable.constant = true;
    variable.purpose = Purpose::faulty;
    ExprPtr allowed = build_.all({});
    if (const auto sets = faulty_sets()) {
      variable.global = true;
      variable.type.expr = build_.literal(Value::set(*sets));
      faulty_set_ = build_.node(ExprKind::global, {}, build_.add_variable(variable));
      encoding_.is_faulty = build_.node(ExprKind::member, {build_.local(0), faulty_set_});
    } else {
      encoding_.is_faulty =
          build_.node(ExprKind::field, {build_.local(0)}, build_.add_variable(variable));
      allowed = build_.node(
          ExprKind::member,
          {build_.node(ExprKind::count, {build_.processes(), encoding_.is_faulty}),
           build_.node(ExprKind::range, {build_.integer(1), build_.integer(faults_.count)})});
    }
    is_faulty_ = build_.add_definition(1, encoding_.is_faulty);
    return allowed;
  }

  Cell copy_of(Cell cell) const {
    cell.variable += encoding_.first_copy;
    return cell;
  }

  // A file's `initial` says where the execution before the fault began. What speaks of the fault,
  // and --initial, speak of the start. A ghost takes its first value in both.
  void start_after_the_fault() {
    encoding_.first_copy = static_cast<int>(protocol_.variables.size());
    for (const Variable& original : instance_.protocol().variables) {
      Variable copy{{"before(" + original.name + ")"},
                    original.type,
                    original.indices,
                    original.global,
                    true};
      copy.purpose = Purpose::before;
      build_.add_variable(std::move(copy));
    }
    auto [earlier, later] = initial_around_fault(protocol_);
    const auto before = [&](const ExprPtr& condition) {
      return make_expr(ExprKind::before, faults_.span, {condition}, 0, nobody_is_faulty);
    };
    encoding_.awaits_search = !earlier.empty() || faults_.kind == FaultKind::link;
    encoding_.is_reached = build_.add_definition(0, before(build_.all(earlier)));
    later.insert(
        later.begin(),
        {faults_.kind == FaultKind::link ? changed_by_a_link() : changed_at_the_faulty(),
         build_.node(ExprKind::call, {}, encoding_.is_reached), before(protocol_.legitimate)});
    protocol_.initial = build_.all(later);
  }

  ExprPtr changed_at_the_faulty() const {
    std::vector<ExprPtr> conditions;
    std::vector<std::vector<ExprPtr>> kept(instance_.network().size());
    for (const Cell& cell : instance_.cells()) {
      const Variable& variable = protocol_.variables[cell.variable];
      if (variable.has_first_value) continue;
      (variable.is_corruptible() ? kept[cell.owner] : conditions)
          .push_back(build_.equal(build_.place_of(cell), build_.place_of(copy_of(cell))));
    }
    for (Process p = 0; p < instance_.network().size(); ++p)
      conditions.push_back(
          build_.node(ExprKind::not_equal, {build_.value_at(is_faulty_, p), build_.all(kept[p])}));
    return build_.all(conditions);
  }

  ExprPtr changed_by_a_link() const {
    std::vector<ExprPtr> conditions;
    for (int variable = 0; variable < std::ssize(instance_.protocol().variables); ++variable) {
      const bool global = protocol_.variables[variable].global;
      for (Process p = 0; p < (global ? 1 : instance_.network().size()); ++p) {
        const Process owner = global ? no_process : p;
        for (const auto& [key, domain] : layout_of_copy(encoding_.pasts, variable, owner))
          relate_to_its_copy({variable, owner, key, domain}, conditions);
      }
    }
    return build_.all(conditions);
  }

  // The cell has the domain of its copy. That holds a value of the graph that was, or its first one
  // if that graph had no such cell. The cell keeps the value, if it was there and still fits.
  void relate_to_its_copy(const Cell& cell, std::vector<ExprPtr>& conditions) const {
    std::vector<std::pair<Domain, std::vector<Value>>> narrower;
    std::vector<Value> absent;
    for (const Past& past : encoding_.pasts) {
      const std::optional<int> was = past.instance->find_cell(cell.variable, cell.owner, cell.key);
      const Domain domain = was ? past.instance->cells()[*was].domain
                                : Domain{.count = 1, .values = {cell.domain.value(0)}};
      if (!was) absent.push_back(ends_of(past));
      if (domain.size() == cell.domain.size()) continue;
      auto same = std::ranges::find_if(
          narrower, [&](const auto& entry) { return have_the_same_values(entry.first, domain); });
      if (same == narrower.end()) same = narrower.insert(same, {domain, {}});
      same->second.push_back(ends_of(past));
    }
    const auto is_one_of = [&](const std::vector<Value>& links) {
      return build_.node(ExprKind::member, {faulty_set_, build_.literal(Value::set(links))});
    };
    const ExprPtr copy = build_.place_of(copy_of(cell));
    for (const auto& [domain, links] : narrower)
      conditions.push_back(implication(
          is_one_of(links), build_.node(ExprKind::member, {copy, build_.values_of(domain)})));
    if (instance_.find_cell(cell.variable, cell.owner, cell.key) &&
        !protocol_.variables[cell.variable].has_first_value)
      conditions.push_back(build_.any(
          {is_one_of(absent), build_.node(ExprKind::starts_at, {build_.place_of(cell), copy})}));
  }

  void add_crashes() {
    Variable variable{{"crashed"}, {.expr = build_.booleans()}};
    variable.purpose = Purpose::crashed;
    const int index = build_.add_variable(std::move(variable));
    const ExprPtr crashed = encoding_.is_crashed =
        build_.node(ExprKind::field, {build_.local(0)}, index);
    for (Action& action : protocol_.actions) {
      std::vector<ExprPtr> stopped{crashed};
      if (action.partner)
        stopped.push_back(build_.node(ExprKind::field, {build_.process(*action.partner)}, index));
      action.guard = build_.all({build_.negation(build_.any(stopped)), action.guard});
    }
    Action crash{{"Crash"},
                 Role::environment,
                 no_priority,
                 build_.all({encoding_.is_faulty, build_.negation(crashed)}),
                 {build_.assign(crashed, build_.all({}))}};
    crash.is_fault = true;
    build_.add_action(std::move(crash));
    build_.restrict_initial(build_.node(
        ExprKind::forall, {build_.processes(), implication(crashed, encoding_.is_faulty)}));
  }

  const Instance& instance_;
  Protocol& protocol_;
  Faults faults_;
  TreeBuilder build_;
  FaultEncoding encoding_;
  ExprPtr faulty_set_;  // if one cell holds it
  int is_faulty_ = 0;   // a definition
};

}  // namespace

FaultEncoding add_faults(const Instance& declared, Protocol& protocol) {
  if (protocol.faults.kind == FaultKind::none) return {};
  return FaultRewriter(declared, protocol).run();
}

}  // namespace settle
