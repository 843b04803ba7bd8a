#include "checker/sampling/starts/uniform_starts.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cassert>
#include <numeric>

#include "checker/local_search/starts.h"
#include "checker/sampling/tuning.h"
#include "core/semantics/faults.h"

namespace settle::sampling {
namespace {

Word evaluate_in(Machine& machine, const Code& code, const Factor& factor) {
  machine.recover();
  std::ranges::copy(Items(factor.locals).listed(), machine.frame);
  return code(machine);
}

bool is_met(Machine& machine, const Factor& factor) {
  return truth(evaluate_in(machine, *factor.code, factor)) == factor.wanted;
}

}  // namespace

struct UniformStarts::Search {
  Search(const Instance& plain, const std::map<int, Value>& given)
      : compiler(plain), space(compiler, plain.daemon(), given) {}

  Compiler compiler;
  hunting::SearchSpace space;
  hunting::Simulator simulator{space.simulated};
};

UniformStarts::UniformStarts(Program& program, std::function<const Instance&()> plain,
                             std::map<int, Value> given)
    : program_(program),
      layout_(program.layout()),
      plain_(std::move(plain)),
      given_(std::move(given)),
      factors_(factors_of_initial(program)) {
  if (!given_.empty()) factors_.ranges.resize(layout_.cells());
  // An empty range is dropped, and a given value overrides its range. In both cases the factor that
  // gave the range is then false, so no wrong start is accepted.
  for (DigitRange& range : factors_.ranges) {
    if (range.low > range.high) range = {};
  }
  for (const auto& [cell, value] : given_) {
    const std::int64_t digit = plain_().cells()[cell].domain.digit(value).value();
    factors_.ranges[layout_.cell_for(plain_(), cell)] = {digit, digit};
  }
  if (const Protocol& declared = *program.instance().declared();
      declared.faults.kind != FaultKind::none) {
    faulty_sets_.emplace(std::vector<double>(layout_.size()),
                         faultiness_in_initial(layout_, declared), declared.faults.count);
    if (faulty_sets_->is_empty())
      throw Error("no configuration is initial, since no permitted set of processes can be faulty",
                  declared.faults.span);
  }
  if (factors_.list.empty()) return;
  find_components();
  mark_rare_components();
}

UniformStarts::~UniformStarts() = default;

// Union-find over the cells. An extra element gathers the factors that read no cell.
void UniformStarts::find_components() {
  boost::disjoint_sets_with_storage<> sets(layout_.cells() + 1);
  const auto first_cell = [&](int position) {
    const Items cells(factors_.list[position].cells);
    return cells.size() == 0 ? layout_.cells() : static_cast<int>(cells[0]);
  };
  positions_.resize(factors_.list.size());
  std::iota(positions_.begin(), positions_.end(), 0);
  for (const int position : positions_) {
    Supervision::tick();
    for (const Word cell : Items(factors_.list[position].cells).listed())
      sets.union_set(first_cell(position), static_cast<int>(cell));
  }
  std::vector<int> roots(layout_.cells() + 1);
  for (int cell = 0; cell <= layout_.cells(); ++cell)
    roots[cell] = static_cast<int>(sets.find_set(cell));
  const auto root_of_cell = [&](int cell) { return roots[cell]; };
  const auto root_of_factor = [&](int position) { return roots[first_cell(position)]; };
  cells_.resize(layout_.cells());
  std::iota(cells_.begin(), cells_.end(), 0);
  std::ranges::stable_sort(cells_, {}, root_of_cell);
  std::ranges::stable_sort(positions_, {}, root_of_factor);
  for (auto next = positions_.begin(); next != positions_.end();) {
    Supervision::tick();
    const int root = root_of_factor(*next);
    const auto end =
        std::find_if(next, positions_.end(), [&](int i) { return root_of_factor(i) != root; });
    const auto cells = std::ranges::equal_range(cells_, root, {}, root_of_cell);
    components_.push_back({{cells.begin(), cells.end()}, {next, end}});
    next = end;
  }
}

// A component is rare if rejection sampling finds no solution in a short trial. That is decided
// once, with a fixed seed, so that no run spends time on hopeless attempts.
void UniformStarts::mark_rare_components() {
  Machine machine(program_.dimensions());
  draw_faulty_set(machine);
  draw_all_cells(machine);
  std::int64_t work = tuning::probe_work;
  for (Component& component : components_) {
    try {
      component.is_rare = !draw_by_rejection(machine, component, work);
    } catch (const EvaluationFailed&) {
      continue;  // a run will meet the error and report it
    }
    if (component.is_rare) work = tuning::later_probe_work;
  }
}

DigitRange UniformStarts::range_of(int cell, const CellType& type) const {
  const DigitRange range = factors_.ranges.empty() ? DigitRange() : factors_.ranges[cell];
  const std::int64_t last = type.size() - 1;
  return {std::min(range.low, last), std::min(range.high, last)};
}

// Says whether it found one that meets the factors which read nothing else.
bool UniformStarts::draw_faulty_set(Machine& machine) const {
  if (!faulty_sets_) return true;
  const std::vector<Variable>& variables = program_.instance().protocol().variables;
  const auto variable = std::ranges::find(variables, Purpose::faulty, &Variable::purpose);
  const Column& column = layout_.column(static_cast<int>(variable - variables.begin()));
  const auto admits = [&](const Factor& factor) {
    try {
      return Items(factor.cells).size() > 0 || is_met(machine, factor);
    } catch (const EvaluationFailed&) {
      return true;  // its component reports that
    }
  };
  for (std::int64_t work = 0; work < tuning::rejection_work;
       work += layout_.size() + std::ssize(factors_.list)) {
    faulty_sets_->draw(machine.random, machine.faulty);
    if (variable->global) {
      Word* members = machine.arena.allocate(layout_.size());
      std::int64_t size = 0;
      for (Word p = 0; p < layout_.size(); ++p) {
        if (machine.faulty[p] != 0) members[size++] = p;
      }
      machine.state[column.first] = column.type(0).digit(seal(members, size, Shape::set));
    } else {
      std::ranges::copy(machine.faulty, machine.state.begin() + column.first);
    }
    if (std::ranges::all_of(factors_.list, admits)) return true;
  }
  return false;
}

void UniformStarts::draw_cell(Machine& machine, int cell) const {
  const auto [variable, owner] = layout_.place_of(cell);
  const Column& column = layout_.column(variable);
  const Purpose purpose = program_.instance().protocol().variables[variable].purpose;
  if (purpose == Purpose::faulty) return;
  const bool is_unused = purpose == Purpose::face && machine.faulty[owner] == 0;
  const auto [low, high] = is_unused ? DigitRange{0, 0} : range_of(cell, column.type(owner));
  assert(0 <= low && low <= high);
  machine.state[cell] = column.stored(owner, low + machine.draw(high - low + 1));
}

void UniformStarts::draw_all_cells(Machine& machine) const {
  Supervision::tick(layout_.cells());
  for (int cell = 0; cell < layout_.cells(); ++cell) draw_cell(machine, cell);
}

// Where an equation has no solution the cell keeps what was drawn, and its factor decides.
void UniformStarts::apply_equations(Machine& machine, const Component& component) const {
  for (const int position : component.factors) {
    const Factor& factor = factors_.list[position];
    const int cell = factor.equation.cell;
    if (cell < 0) continue;
    const auto [variable, owner] = layout_.place_of(cell);
    const Column& column = layout_.column(variable);
    try {
      const std::int64_t digit =
          column.type(owner).digit(evaluate_in(machine, *factor.equation.value, factor));
      const auto [low, high] = range_of(cell, column.type(owner));
      if (low <= digit && digit <= high) machine.state[cell] = column.stored(owner, digit);
    } catch (const EvaluationFailed&) {
      continue;
    }
  }
}

bool UniformStarts::draw_by_rejection(Machine& machine, const Component& component,
                                      std::int64_t work) const {
  const std::int64_t size = std::ssize(component.cells) + std::ssize(component.factors);
  for (std::int64_t attempt = 0; attempt < tuning::least_rejections + work / size; ++attempt) {
    Supervision::tick(size);
    const std::uint64_t draws = machine.random.draws();
    if (attempt > 0) {
      for (const int cell : component.cells) draw_cell(machine, cell);
      if (machine.random.draws() == draws) return false;
    }
    apply_equations(machine, component);
    if (std::ranges::all_of(component.factors, [&](int position) {
          return is_met(machine, factors_.list[position]);
        })) {
      return true;
    }
  }
  return false;
}

bool UniformStarts::repair(Machine& machine, const Component& component) const {
  for (int pass = 0; pass < tuning::repair_passes; ++pass) {
    apply_equations(machine, component);
    bool all_met = true;
    for (const int position : component.factors) {
      const Factor& factor = factors_.list[position];
      Supervision::tick(1 + Items(factor.cells).size());
      try {
        if (is_met(machine, factor)) continue;
      } catch (const EvaluationFailed&) {
        if (all_met) throw;  // otherwise an earlier factor may be there to prevent it
      }
      all_met = false;
      for (const Word cell : Items(factor.cells).listed())
        draw_cell(machine, static_cast<int>(cell));
    }
    if (all_met) return true;
  }
  return false;
}

void UniformStarts::search(Machine& machine) const {
  if (layout_.size() > Network::max_size) {
    throw Unfinished(Unfinished::Cause::size,
                     "no initial configuration was found, since too few meet `initial`");
  }
  const std::lock_guard lock(mutex_);
  const Instance& plain = plain_();
  if (!search_) search_ = std::make_unique<Search>(plain, given_);
  const Digits digits = search_->space.starts.require_initial(search_->simulator, machine.random);
  layout_.encode(plain, digits, machine.state);
  if (!faulty_sets_) return;
  std::ranges::fill(machine.faulty, 0);
  for (const Process p : faulty_processes(plain, search_->space.model.decode(digits)))
    machine.faulty[layout_.rank(p)] = 1;
}

// An evaluation error counts only in a configuration that meets the rest of `initial`. So it is
// thrown after all other components are drawn.
bool UniformStarts::draw(Machine& machine) const {
  if (!draw_faulty_set(machine)) {
    search(machine);
    return false;
  }
  draw_all_cells(machine);
  bool uniform = true;
  bool failed = false;
  for (const Component& component : components_) {
    try {
      if (!component.is_rare && draw_by_rejection(machine, component, tuning::rejection_work))
        continue;
      uniform = false;
      if (repair(machine, component)) continue;
      search(machine);
      return false;
    } catch (const EvaluationFailed&) {
      failed = true;
    }
  }
  if (failed) fail();
  return uniform;
}

}  // namespace settle::sampling
