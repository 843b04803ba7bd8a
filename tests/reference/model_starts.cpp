// The graphs of a ModelSystem, and where its executions start.
#include <algorithm>
#include <functional>
#include <utility>

#include "core/language/build.h"
#include "core/language/walk.h"
#include "tests/reference/model_system.h"
#include "tests/reference/state_graph.h"

namespace settle::reference {

std::vector<Configuration> with_any_values(const Instance& graph, const Configuration& base,
                                           const std::function<bool(int)>& is_free) {
  std::vector<Configuration> all{base};
  for (int cell = 0; cell < std::ssize(base); ++cell) {
    if (!is_free(cell)) continue;
    const Domain& domain = graph.cells()[cell].domain;
    for (const Configuration& earlier : std::exchange(all, {})) {
      for (std::int64_t digit = 0; digit < domain.size(); ++digit)
        all.emplace_back(earlier)[cell] = domain.value(digit);
    }
    if (all.size() > 600) throw TooLarge();
  }
  return all;
}

namespace {

std::vector<Configuration> all_configurations(const Instance& graph) {
  return with_any_values(graph, Configuration(graph.cells().size()),
                         [](int /*cell*/) { return true; });
}

std::vector<std::set<Process>> subsets_up_to(const std::set<Process>& all, int size) {
  std::vector<std::set<Process>> sets{{}};
  for (const Process p : all) {
    for (std::size_t i = sets.size(); i-- > 0;) {
      if (std::ssize(sets[i]) < size) sets.emplace_back(std::set(sets[i])).insert(p);
    }
  }
  return sets;
}

std::vector<std::set<Process>> faulty_sets(const Protocol& protocol, int n) {
  if (protocol.faults.kind == FaultKind::none) return {{}};
  std::set<Process> all;
  for (Process p = 0; p < n; ++p) all.insert(p);
  std::vector<std::set<Process>> sets = subsets_up_to(all, protocol.faults.count);
  sets.erase(sets.begin());
  return sets;
}

void add_first_values(const Protocol& protocol, const ExprPtr& initial,
                      std::vector<ExprPtr>& parts) {
  if (!initial || !mentions(protocol, *initial, {ExprKind::starts_at})) return;
  if (initial->kind != ExprKind::logical_and) return parts.push_back(initial);
  for (const ExprPtr& part : initial->operands) add_first_values(protocol, part, parts);
}

}  // namespace

ModelSystem::ModelSystem(std::shared_ptr<const Protocol> protocol, const NetworkPlan& plan,
                         const Daemon& daemon)
    : protocol_(std::move(protocol)), daemon_(daemon) {
  const auto bare = std::make_shared<Protocol>(*protocol_);
  bare->actions.clear();
  bare->faults = {};
  bare->daemon = {DaemonKind::central};
  const Network network(plan);
  graphs_.emplace_back(bare, network);
  changed_links_.emplace_back();
  if (protocol_->faults.kind != FaultKind::link) return;

  const auto pinned = std::make_shared<Protocol>(*bare);
  for (int i = 0; i < std::ssize(pinned->parameters); ++i)
    pinned->parameters[i].value = make_integer(layout().parameter(i).number(), {});
  for (Process p = 0; p < plan.size; ++p) {
    for (Process q = p + 1; q < plan.size; ++q) {
      NetworkPlan other{.size = plan.size, .links = network.plan().links};
      if (std::erase(other.links, Link(p, q)) == 0) other.links.emplace_back(p, q);
      try {
        graphs_.emplace_back(pinned, Network(other));
        changed_links_.emplace_back(p, q);
      } catch (const Error&) {
        continue;  // it is not connected
      }
    }
  }
}

bool ModelSystem::is_corruptible(int cell) const {
  const Variable& variable = variable_of(cell);
  return !variable.global && !variable.constant && !variable.ghost;
}

void ModelSystem::add_transient_starts(const Configuration& legitimate,
                                       std::set<SystemState>& starts) const {
  const std::vector<Cell>& cells = layout().cells();
  for (const std::set<Process>& faulty : faulty_sets(*protocol_, layout().network().size())) {
    const auto is_hit = [&](int cell) {
      return is_corruptible(cell) && faulty.contains(cells[cell].owner);
    };
    for (const Configuration& values : with_any_values(layout(), legitimate, is_hit)) {
      std::set<Process> changed;
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (values[cell] != legitimate[cell]) changed.insert(cells[cell].owner);
      }
      if (changed == faulty) add_with_first_values({values, faulty, {}, 0, legitimate}, starts);
    }
  }
}

void ModelSystem::add_link_starts(int graph, const Configuration& legitimate,
                                  std::set<SystemState>& starts) const {
  Configuration kept;
  std::set<int> lost;
  for (const Cell& cell : layout().cells()) {
    const std::optional<int> was = graphs_[graph].find_cell(cell.variable, cell.owner, cell.key);
    if (!was || !cell.domain.digit(legitimate[*was])) lost.insert(static_cast<int>(kept.size()));
    kept.push_back(was ? legitimate[*was] : Value());
  }
  const auto [p, q] = changed_links_[graph];
  for (const Configuration& values :
       with_any_values(layout(), kept, [&](int cell) { return lost.contains(cell); }))
    add_with_first_values({values, {p, q}, {}, graph, legitimate}, starts);
}

void ModelSystem::add_with_first_values(SystemState start, std::set<SystemState>& starts) const {
  std::vector<ExprPtr> first_values;
  add_first_values(*protocol_, protocol_->initial, first_values);
  const auto starts_anew = [&](int cell) { return variable_of(cell).has_first_value; };
  for (const Configuration& values : with_any_values(layout(), start.values, starts_anew)) {
    start.values = values;
    if (std::ranges::all_of(first_values, [&](const ExprPtr& part) { return holds(*part, start); }))
      starts.insert(start);
  }
}

// The system without faults runs on that graph, with the parameters of this one.
std::set<Configuration> ModelSystem::legitimate_and_reached(int graph) const {
  const auto unharmed = std::make_shared<Protocol>(*protocol_);
  unharmed->faults = {};
  unharmed->parameters = graphs_[graph].declared()->parameters;
  const ModelSystem earlier(unharmed, graphs_[graph].network().plan(), daemon_);
  std::set<SystemState> reached = earlier.starts();
  std::vector<SystemState> open;
  if (protocol_->initial) open.assign(reached.begin(), reached.end());
  while (!open.empty()) {
    const SystemState state = std::move(open.back());
    open.pop_back();
    for (const Transition& step : earlier.transitions(state)) {
      if (reached.insert(step.after).second) open.push_back(step.after);
    }
    if (reached.size() > 1000) throw TooLarge();
  }
  std::set<Configuration> found;
  for (const SystemState& state : reached) {
    if (earlier.holds(*protocol_->legitimate, state)) found.insert(state.values);
  }
  return found;
}

std::vector<std::map<std::pair<int, Process>, Value>> ModelSystem::all_faces(
    const std::set<Process>& liars) const {
  std::vector<std::map<std::pair<int, Process>, Value>> all{{}};
  if (protocol_->faults.kind != FaultKind::byzantine || daemon_.kind != DaemonKind::synchronous)
    return all;
  for (int index = 0; index < std::ssize(layout().cells()); ++index) {
    const Cell& cell = layout().cells()[index];
    if (!liars.contains(cell.owner) || !is_corruptible(index) || variable_of(index).is_on_links())
      continue;
    const std::vector<Process>& neighbors = layout().network().neighbors(cell.owner);
    for (const Process reader : neighbors) {
      const ExprPtr& initial = protocol_->initial;
      const bool is_restricted =
          reads(initial, index) ||
          (initial && mentions(*protocol_, *initial, {ExprKind::enabled, ExprKind::terminal}));
      if (reader == std::ranges::min(neighbors) && !is_restricted) continue;
      for (const auto& earlier : std::exchange(all, {})) {
        for (std::int64_t digit = 0; digit < cell.domain.size(); ++digit)
          all.emplace_back(earlier)[{index, reader}] = cell.domain.value(digit);
      }
      if (all.size() > 30) throw TooLarge();
    }
  }
  return all;
}

std::set<SystemState> ModelSystem::starts() const {
  const FaultKind kind = protocol_->faults.kind;
  std::set<SystemState> starts;
  if (kind == FaultKind::transient) {
    for (const Configuration& values : legitimate_and_reached(0))
      add_transient_starts(values, starts);
    return starts;
  }
  for (int graph = 1; graph < std::ssize(graphs_); ++graph) {
    const std::set<Configuration> struck = legitimate_and_reached(graph);
    if (struck.empty()) throw HasError("has no legitimate configuration");
    for (const Configuration& values : struck) add_link_starts(graph, values, starts);
  }
  if (kind == FaultKind::link) return starts;
  for (const Configuration& values : all_configurations(layout())) {
    if (protocol_->initial && !holds(*protocol_->initial, {values})) continue;
    for (const std::set<Process>& faulty : faulty_sets(*protocol_, layout().network().size())) {
      for (const std::set<Process>& crashed :
           subsets_up_to(faulty, kind == FaultKind::crash ? protocol_->faults.count : 0)) {
        for (const auto& faces : all_faces(faulty))
          starts.insert({values, faulty, crashed, 0, {}, faces});
      }
    }
  }
  return starts;
}

}  // namespace settle::reference
