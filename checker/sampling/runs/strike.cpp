#include "checker/sampling/runs/strike.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "checker/exhaustion/pasts.h"
#include "checker/sampling/runs/loop_detector.h"
#include "checker/sampling/tuning.h"
#include "core/base/supervision.h"
#include "core/language/build.h"
#include "core/language/models.h"
#include "core/language/walk.h"

namespace settle::sampling {

std::shared_ptr<const Protocol> protocol_after_the_fault(const Protocol& declared) {
  const auto protocol = std::make_shared<Protocol>(declared);
  const std::vector<ExprPtr> conditions = initial_around_fault(declared).after;
  protocol->initial = conditions.empty() ? nullptr : join_all(ExprKind::logical_and, conditions);
  protocol->faults = {};
  return protocol;
}

PastNetwork::PastNetwork(Instance past, std::optional<Link> changed, const Program& present)
    : instance(std::move(past)),
      link(changed),
      sampler(instance, instance.daemon(), {instance.protocol().legitimate}) {
  for (const auto& [expr, locals] : present.uses_of_before())
    before.push_back(sampler.compile(*expr, locals));
}

Pasts::Pasts(Program& program, std::shared_ptr<const Protocol> declared)
    : program_(program),
      layout_(program.layout()),
      declared_(std::move(declared)),
      before_(protocol_before_the_fault(*declared_, program.instance())),
      is_oriented_(is_of_a_link() && needs_orientation(*before_)),
      demanded_(faultiness_in_initial(layout_, *declared_)) {
  const Instance& present = program.instance();
  for (const ExprPtr& part : initial_around_fault(*declared_).after) {
    if (mentions(*declared_, *part, {ExprKind::starts_at}))
      first_values_.push_back(program.compile_first_values(*part));
  }
  if (present.declared()->initial)
    initial_ = program.compile_expression(*present.declared()->initial, 0);
  // A ring, a path or a tree is none of these with one link more or fewer.
  if (is_of_a_link() && !declared_->topologies.empty())
    throw no_link_can_have_changed(declared_->faults);
  if (!is_of_a_link()) faulty_sets_ = faulty_sets();
  if (may_list() && list()) return;
  listed_.clear();
  networks_.clear();
  if (is_of_a_link()) return;
  networks_.push_back(std::make_unique<PastNetwork>(
      Instance::without_cells(before_, present.network(), present.daemon()), std::nullopt,
      program));
}

// An `initial` may leave few configurations of many.
bool Pasts::may_list() const {
  if (layout_.size() > tuning::most_listed_nodes) return false;
  double bits = 0;
  for (int cell = 0; cell < layout_.cells(); ++cell) {
    const auto [variable, owner] = layout_.place_of(cell);
    if (program_.instance().protocol().variables[variable].purpose != Purpose::transit)
      bits += std::log2(layout_.column(variable).type(owner).size());
  }
  return bits <= (before_->initial ? tuning::listed_initial_bits : tuning::listed_bits);
}

bool Pasts::list() {
  const Instance& present = program_.instance();
  const Instance with_faults(declared_, present.network(), present.daemon());
  for (const Past& past : with_faults.faults().pasts) {
    const auto found =
        configurations_to_strike(*past.instance, tuning::most_listed - listed_.size());
    if (!found) return false;
    if (found->empty() && past.link) throw nothing_to_strike(with_faults, past);
    networks_.push_back(std::make_unique<PastNetwork>(*past.instance, past.link, program_));
    list(*networks_.back(), *found);
  }
  if (!listed_.empty()) return true;
  throw Error("no configuration is initial, since the fault has no legitimate one to strike",
              declared_->legitimate->span);
}

void Pasts::list(const PastNetwork& past, const ConfigurationList& configurations) {
  Machine machine(program_.dimensions());
  for (const std::vector<std::int64_t>& digits : configurations) {
    Supervision::tick(digits.size());
    std::vector<Word> state(digits.size());
    past.layout().encode(past.instance, digits, state);
    const double starts = past.link ? carry_over(past, state.data(), machine) : 1;
    starts_up_to_.push_back((listed_.empty() ? 0 : starts_up_to_.back()) + starts);
    listed_.push_back({networks_.size() - 1, std::move(state)});
  }
}

// A cell keeps its value if it was there and the value still fits, and otherwise takes any. Returns
// how many ways there are for that.
double Pasts::carry_over(const PastNetwork& past, const Word* earlier, Machine& machine) const {
  double ways = 1;
  for (int cell = 0; cell < layout_.cells(); ++cell) {
    Supervision::tick();
    machine.arena.rewind({});
    const auto [variable, owner] = layout_.place_of(cell);
    const Variable& declared = program_.instance().protocol().variables[variable];
    const Column& now = layout_.column(variable);
    const Column& then = past.layout().column(variable);
    const std::int64_t entry =
        now.keys.empty()
            ? 0
            : then.keys_of(owner).position_of(now.keys_of(owner)[cell - now.first_of(owner)]);
    std::int64_t digit = declared.has_first_value || declared.purpose == Purpose::transit ? 0 : -1;
    if (digit < 0 && entry >= 0) {
      const std::int64_t was = then.digit(owner, earlier[then.first_of(owner) + entry]);
      digit = now.type(owner).digit(then.type(owner).value(was, machine.arena));
    }
    if (digit < 0) {
      ways *= static_cast<double>(now.type(owner).size());
      digit = machine.draw(now.type(owner).size());
    }
    machine.state[cell] = now.stored(owner, digit);
  }
  return ways;
}

std::vector<int> Pasts::corruptible_cells(Word p) const {
  std::vector<int> cells;
  for (int variable = 0; variable < std::ssize(declared_->variables); ++variable) {
    if (!declared_->variables[variable].is_corruptible()) continue;
    const Column& column = layout_.column(variable);
    for (int cell = column.first_of(p); cell < column.first_of(p + 1); ++cell)
      cells.push_back(cell);
  }
  return cells;
}

// The weight of a process is the number of ways in which the fault can change it.
FaultySets Pasts::faulty_sets() const {
  std::vector<double> log_weights;
  for (Word p = 0; p < layout_.size(); ++p) {
    Supervision::tick();
    double log_states = 0;
    for (const int cell : corruptible_cells(p))
      log_states += std::log(layout_.column(layout_.place_of(cell).variable).type(p).size());
    log_weights.push_back(log_states + std::log1p(-std::exp(-log_states)));
  }
  FaultySets sets(std::move(log_weights), demanded_, declared_->faults.count);
  if (!sets.is_empty()) return sets;
  throw Error("no configuration is initial, since no permitted set of processes can be corrupted",
              declared_->faults.span);
}

// Each pair of processes whose link may have changed is equally likely. Before it became a ring or
// a path, an oriented network can only have been the other of the two.
std::unique_ptr<PastNetwork> Pasts::draw_network(Random& random) const {
  const Instance& present = program_.instance();
  const Network& network = present.network();
  const auto demanded_ends = std::ranges::count(demanded_, Faultiness::faulty);
  const auto draw_link = [&]() -> Link {
    if (is_oriented_ && network.is_path())
      return std::minmax(network.plan().line.front(), network.plan().line.back());
    const std::vector<Link>& links = network.plan().links;
    if (is_oriented_ && !links.empty()) return links[random.below(links.size())];
    const auto demanded = std::ranges::find(demanded_, Faultiness::faulty) - demanded_.begin();
    const Process p = demanded_ends > 0 ? layout_.index(demanded) : random.below(network.size());
    const Process q = random.below(network.size());
    return {std::min(p, q), std::max(p, q)};
  };
  for (std::int64_t attempt = 0; attempt < tuning::link_attempts * network.size(); ++attempt) {
    Supervision::tick(network.size());
    const auto [p, q] = draw_link();
    const std::array ends{demanded_[layout_.rank(p)], demanded_[layout_.rank(q)]};
    if (p == q || std::ranges::count(ends, Faultiness::correct) > 0 ||
        std::ranges::count(ends, Faultiness::faulty) < demanded_ends)
      continue;
    std::optional<Network> earlier = network_before(network, {p, q}, is_oriented_);
    if (!earlier) continue;
    try {
      return std::make_unique<PastNetwork>(
          Instance::without_cells(before_, std::move(*earlier), present.daemon()), Link(p, q),
          program_);
    } catch (const Unsuitable&) {
      continue;  // the protocol cannot have run there
    }
  }
  throw no_link_can_have_changed(declared_->faults);
}

// A fault that `initial` rejects is drawn again. That must begin with the listed configuration to
// stay uniform, but a run is too costly to be repeated so often.
bool Strike::draw(Machine& machine) {
  machine.before = [this](int use, const Word* locals, Arena& arena) {
    return value_before(use, locals, arena);
  };
  const bool is_listed = !pasts_.listed_.empty();
  bool has_struck = false;
  for (std::int64_t attempt = 0; attempt < tuning::past_attempts; ++attempt) {
    if (!is_listed && !run_until_legitimate(machine.random)) continue;
    has_struck = true;
    for (std::int64_t again = 0; again < tuning::strike_attempts; ++again) {
      if (is_listed) take_listed(machine.random);
      if (strike(machine)) return is_listed;
    }
  }
  if (has_struck) {
    throw Unsupported("none of the faults that were drawn meets this condition",
                      pasts_.program_.instance().declared()->initial->span);
  }
  throw Unsupported(fmt::format("{} runs without faults came to no legitimate configuration for "
                                "the fault to strike",
                                tuning::past_attempts),
                    pasts_.declared_->legitimate->span);
}

void Strike::take_network(std::size_t index) {
  past_ = pasts_.networks_[index].get();
  if (!runners_[index]) runners_[index] = std::make_unique<Runner>(past_->sampler);
  runner_ = runners_[index].get();
}

void Strike::take_listed(Random& random) {
  const std::vector<double>& sums = pasts_.starts_up_to_;
  const auto drawn =
      std::upper_bound(sums.begin(), sums.end() - 1, random.fraction() * sums.back());
  const Pasts::Listed& listed = pasts_.listed_[drawn - sums.begin()];
  take_network(listed.network);
  std::ranges::copy(listed.state, runner_->machine().state.begin());
}

bool Strike::run_until_legitimate(Random& random) {
  if (pasts_.is_of_a_link()) {
    own_runner_.reset();
    own_network_ = pasts_.draw_network(random);
    own_runner_ = std::make_unique<Runner>(own_network_->sampler);
    past_ = own_network_.get();
    runner_ = own_runner_.get();
  } else {
    take_network(0);
  }
  Runner& runner = *runner_;
  runner.machine().faulty.clear();
  runner.start(random.next());
  const std::int64_t limit = tuning::move_limit(pasts_.layout_.size());
  for (LoopDetector detector; !runner.holds(0); runner.step()) {
    if (!runner.can_step() || runner.is_silent() || detector.is_in_a_loop(runner)) return false;
    if (runner.actions_taken() < limit) continue;
    throw Unsupported(fmt::format("in {} moves, a run without faults came to no legitimate "
                                  "configuration for the fault to strike",
                                  limit),
                      pasts_.declared_->legitimate->span);
  }
  return true;
}

// Says whether the start meets `initial`.
bool Strike::strike(Machine& machine) {
  const CellLayout& layout = pasts_.layout_;
  Machine& earlier = runner_->machine();
  Supervision::tick(layout.cells());
  if (past_->link) {
    machine.faulty.assign(layout.size(), 0);
    for (const Process end : {past_->link->first, past_->link->second})
      machine.faulty[layout.rank(end)] = 1;
    pasts_.carry_over(*past_, earlier.state.data(), machine);
  } else {
    pasts_.faulty_sets_->draw(machine.random, machine.faulty);
    machine.state = earlier.state;
    for (Word p = 0; p < layout.size(); ++p) {
      if (machine.faulty[p] != 0) corrupt(p, machine);
    }
  }
  earlier.faulty = machine.faulty;
  // A first value may read another ghost.
  for (std::size_t pass = 0; pass < pasts_.first_values_.size(); ++pass) {
    for (const Code& give : pasts_.first_values_) give(machine);
  }
  machine.recover();
  return truth(pasts_.initial_(machine));
}

void Strike::corrupt(Word p, Machine& machine) const {
  const CellLayout& layout = pasts_.layout_;
  const std::vector<int> cells = pasts_.corruptible_cells(p);
  for (bool has_changed = false; !has_changed;) {
    for (const int cell : cells) {
      const Column& column = layout.column(layout.place_of(cell).variable);
      const Word stored = column.stored(p, machine.draw(column.type(p).size()));
      has_changed = std::exchange(machine.state[cell], stored) != stored || has_changed;
    }
  }
}

Word Strike::value_before(int use, const Word* locals, Arena& arena) {
  Machine& earlier = runner_->machine();
  earlier.recover();
  std::copy_n(locals, pasts_.program_.uses_of_before()[use].second, earlier.frame);
  return arena.copy(past_->before[use](earlier));
}

void Strike::describe(const Instance& instance, const Machine& machine, Configuration& into) const {
  const CellLayout& layout = pasts_.layout_;
  std::vector<Value> faulty;
  for (Word p = 0; p < layout.size(); ++p) {
    if (machine.faulty[p] != 0) faulty.push_back(instance.process(layout.index(p)));
  }
  for (std::size_t i = 0; i < into.size(); ++i) {
    const Cell& cell = instance.cells()[i];
    const Purpose purpose = instance.protocol().variables[cell.variable].purpose;
    if (purpose == Purpose::before) into[i] = cell.domain.value(0);
    if (purpose != Purpose::faulty) continue;
    into[i] = cell.owner == no_process
                  ? Value::set(faulty)
                  : Value::boolean(machine.faulty[layout.rank(cell.owner)] != 0);
  }
  const Past& past = *std::ranges::find(instance.faults().pasts, past_->link, &Past::link);
  const Configuration then = past_->layout().decode(*past.instance, runner_->machine().state);
  for (std::size_t cell = 0; cell < then.size(); ++cell) {
    if (past.copies[cell] >= 0) into[past.copies[cell]] = then[cell];
  }
}

}  // namespace settle::sampling
