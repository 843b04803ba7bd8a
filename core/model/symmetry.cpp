#include "core/model/symmetry.h"

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>
#include <set>

#include "core/topology/automorphisms.h"

namespace settle {
namespace {

constexpr std::int64_t max_cell_size = 1 << 12;

// There is no symmetry if the types of the processes do not follow the automorphism.
std::optional<Symmetry> of_automorphism(const Instance& instance,
                                        const std::vector<Process>& processes) {
  const std::vector<Cell>& cells = instance.cells();
  Symmetry symmetry{processes};
  for (const Cell& cell : cells) {
    const Process owner = cell.owner == no_process ? no_process : processes[cell.owner];
    auto [image, end] = instance.cells_of(cell.variable, owner);
    while (image < end && cell.key && cells[image].key != renamed(instance, processes, *cell.key)) {
      ++image;
    }
    if (image == end || cells[image].domain.size() != cell.domain.size()) return std::nullopt;
    symmetry.cells.push_back(image);
    Table& digits = symmetry.digits.emplace_back();
    for (std::int64_t digit = 0; digit < cell.domain.size(); ++digit) {
      const auto found =
          cells[image].domain.digit(renamed(instance, processes, cell.domain.value(digit)));
      if (!found) return std::nullopt;
      digits.push_back(*found);
    }
  }
  return symmetry;
}

int image_of_actor(const Model& model, const Symmetry& symmetry, int actor) {
  Actor image = model.actors()[actor];
  image.process = symmetry.processes[image.process];
  return model.position_of(image);
}

// An interaction is one action for each partner, which is renamed too. Faults add further actions
// of that kind, and then each action stands for itself.
int image_of_action(const Protocol& protocol, const Symmetry& symmetry, int action) {
  const Action& own = protocol.actions[action];
  if (!own.partner || protocol.faults.kind != FaultKind::none) return action;
  const auto is_image = [&](const Action& other) {
    return other.family == own.family && other.partner == symmetry.processes[*own.partner];
  };
  return static_cast<int>(std::ranges::find_if(protocol.actions, is_image) -
                          protocol.actions.begin());
}

}  // namespace

Value renamed(const Instance& instance, const std::vector<Process>& processes, const Value& value) {
  if (value.kind() == Value::Kind::process) return instance.process(processes[value.index()]);
  if (value.items().empty()) return value;
  std::vector<Value> items;
  for (const Value& item : value.items()) items.push_back(renamed(instance, processes, item));
  return value.kind() == Value::Kind::set ? Value::set(items) : Value::sequence(items);
}

Symmetry Symmetry::identity(const Instance& instance) {
  Symmetry result{std::vector<Process>(instance.network().size())};
  std::iota(result.processes.begin(), result.processes.end(), 0);
  for (const Cell& cell : instance.cells()) {
    result.cells.push_back(static_cast<int>(result.cells.size()));
    Table& table = result.digits.emplace_back(cell.domain.size());
    std::iota(table.begin(), table.end(), 0);
  }
  return result;
}

Digits Symmetry::apply(const Digits& from) const {
  Digits image(from.size());
  for (std::size_t cell = 0; cell < from.size(); ++cell) {
    image[cells[cell]] = digits[cell][from[cell]];
  }
  return image;
}

Symmetry Symmetry::then(const Symmetry& next) const {
  Symmetry result = *this;
  for (Process& process : result.processes) process = next.processes[process];
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    result.cells[cell] = next.cells[cells[cell]];
    for (std::int64_t& digit : result.digits[cell]) digit = next.digits[cells[cell]][digit];
  }
  return result;
}

bool Symmetry::renames_processes() const {
  return !std::is_sorted(processes.begin(), processes.end());
}

const Symmetry* top_rotation(std::span<const Symmetry> among, const Indexing& indexing) {
  for (const Symmetry& symmetry : among) {
    if (indexing.cells() == 0 || symmetry.renames_processes()) continue;
    const Table& digits = symmetry.digits[indexing.cell_at(0)];
    std::size_t period = 1;
    for (std::int64_t digit = digits[0]; digit != 0; digit = digits[digit]) ++period;
    if (period > 1 && period == digits.size()) return &symmetry;
  }
  return nullptr;
}

std::vector<Symmetry> list_group(const Instance& instance,
                                 const std::vector<Symmetry>& generators) {
  constexpr std::size_t max_listed = std::size_t{1} << 19;
  std::vector<Symmetry> group{Symmetry::identity(instance)};
  std::size_t entries = 1;
  for (const Table& table : group.front().digits) entries += table.size() + 4;
  std::vector<const Symmetry*> kept;
  for (const Symmetry& generator : generators) {
    kept.push_back(&generator);
    std::vector<Symmetry> larger = group;
    std::set<Symmetry> seen(group.begin(), group.end());
    for (std::size_t done = 0; done < larger.size() && larger.size() * entries <= max_listed;
         ++done) {
      for (const Symmetry* next : kept) {
        const auto [product, added] = seen.insert(larger[done].then(*next));
        if (added) larger.push_back(*product);
      }
    }
    if (larger.size() * entries <= max_listed) {
      assert(larger.size() % group.size() == 0);  // the old group is a subgroup
      group = std::move(larger);
    } else {
      kept.pop_back();
    }
  }
  return group;
}

Symmetries::Symmetries(const Model& model, Diagrams& diagrams)
    : model_(model), diagrams_(diagrams) {
  std::map<std::int64_t, std::vector<int>> by_count;
  std::set<int> seen;
  for (const Cell& cell : model.instance().cells()) {
    if (cell.domain.size() > max_cell_size) return;
    if (seen.insert(cell.variable).second) by_count[cell.domain.count].push_back(cell.variable);
  }
  for (const auto& [count, variables] : by_count) {
    const std::size_t before = generators_.size();
    for (const int variable : variables) try_rotations({variable}, count);
    if (variables.size() > 1 && generators_.size() == before) try_rotations(variables, count);
  }
  rotation_count_ = generators_.size();
  may_have_automorphisms_ = true;
}

std::span<const Symmetry> Symmetries::generators() {
  if (std::exchange(may_have_automorphisms_, false)) try_automorphisms();
  return generators_;
}

// Looks for the least shift that may be added to all these variables at once, modulo `count`.
void Symmetries::try_rotations(const std::vector<int>& variables, std::int64_t count) {
  const std::vector<Cell>& cells = model_.instance().cells();
  for (std::int64_t shift = 1; shift < count; ++shift) {
    if (count % shift != 0) continue;
    Symmetry rotation = Symmetry::identity(model_.instance());
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (std::count(variables.begin(), variables.end(), cells[cell].variable) == 0) continue;
      if (cells[cell].domain.count != count) return;
      const auto first = rotation.digits[cell].begin();
      std::rotate(first, first + shift, first + count);
    }
    if (try_to_add(rotation)) return;
  }
}

// The generators of a group may all fail where those of a subgroup pass, so the guess gets
// narrower until it does: first the bare graph, then what the protocol reads of it.
void Symmetries::try_automorphisms() {
  const Instance& instance = model_.instance();
  const Network& network = instance.network();
  const bool oriented = instance.protocol().reads.orientation;
  std::set<std::vector<Process>> tried;
  for (const bool rooted : {false, true}) {
    std::vector<int> colors(network.size());
    colors[network.root()] = rooted ? 1 : 0;
    bool all = true;
    for (const auto& processes : automorphism_generators(network, colors, oriented)) {
      if (!tried.insert(processes).second) continue;
      const std::optional<Symmetry> symmetry = of_automorphism(instance, processes);
      all = symmetry && try_to_add(*symmetry) && all;
    }
    if (all) return;
  }
}

bool Symmetries::commutes_at(const Symmetry& symmetry, int actor, const Digits& digits) const {
  Moves here;
  Moves there;
  model_.find_moves(actor, digits, here);
  model_.find_moves(image_of_actor(model_, symmetry, actor), symmetry.apply(digits), there);
  for (Moves::Write& write : here.writes) {
    write = {symmetry.cells[write.cell], symmetry.digits[write.cell][write.digit]};
  }
  for (Moves::Outcome& outcome : here.outcomes)
    outcome.action = image_of_action(model_.instance().protocol(), symmetry, outcome.action);
  return here.erroneous == there.erroneous && here.alternatives() == there.alternatives();
}

bool Symmetries::try_to_add(const Symmetry& symmetry) {
  if (model_.has_open_picks()) return false;  // a diagram cannot read them
  const auto actors = static_cast<int>(model_.actors().size());
  // A few scattered configurations refute most guesses at once.
  constexpr std::uint64_t samples = 8;
  for (std::uint64_t sample = 0; sample < samples; ++sample) {
    Digits digits;
    for (const Table& table : symmetry.digits) {
      digits.push_back(
          static_cast<std::int64_t>((mix(sample, digits.size() << 8) >> 32) % table.size()));
    }
    for (int actor = 0; actor < actors; ++actor) {
      if (!commutes_at(symmetry, actor, digits)) return false;
    }
  }
  // The proof: one configuration of each class in which both actors' moves are constant.
  for (int actor = 0; actor < actors; ++actor) {
    const Behavior& image = model_.actors()[image_of_actor(model_, symmetry, actor)].behavior;
    std::vector<Term> terms = pull_back(symmetry, image.all_terms());
    for (const Term term : model_.actors()[actor].behavior.all_terms()) terms.push_back(term);
    const std::optional<Diagram> classes = diagrams_.classes(terms, ~std::size_t{0});
    if (!classes) return false;
    bool commutes = true;
    diagrams_.for_each_leaf(*classes, [&](Diagram /*leaf*/, const Digits& digits) {
      commutes = commutes && commutes_at(symmetry, actor, digits);
    });
    if (!commutes) return false;
  }
  const Predicate initial = model_.initial();
  std::vector<Term> terms{initial.holds, initial.erroneous};
  // A race does not show in the moves.
  const auto updates = [](const CompiledActor& actor) { return !actor.behavior.updates.empty(); };
  if (!model_.concurrency().one_at_a_time && std::ranges::any_of(model_.actors(), updates))
    terms.push_back(model_.step_error(true));
  if (!maps(symmetry, terms, terms)) return false;
  generators_.push_back(symmetry);
  return true;
}

// Terms that have, in a configuration, the values of these in its image.
std::vector<Term> Symmetries::pull_back(const Symmetry& symmetry, std::span<const Term> terms) {
  Terms& t = model_.terms();
  return t.substitute(terms, [&](Term term) {
    const Input input = t.input_of(term);
    if (input.kind != Input::Kind::cell) return term;
    const auto source = std::find(symmetry.cells.begin(), symmetry.cells.end(), input.index) -
                        symmetry.cells.begin();
    return t.lookup(symmetry.digits[source], model_.digit(static_cast<int>(source)));
  });
}

bool Symmetries::maps(const Symmetry& symmetry, std::span<const Term> from,
                      std::span<const Term> to) {
  std::vector<Term> both(from.begin(), from.end());
  both.insert(both.end(), to.begin(), to.end());
  for (const Term term : model_.terms().inputs(both)) {
    const Input input = model_.terms().input_of(term);
    if (input.kind == Input::Kind::cell) continue;
    if (input.kind != Input::Kind::nested || input.action != 0) return false;
    const std::vector<Term> inner{model_.terms().nested_of(input).body};
    if (!maps(symmetry, inner, inner)) return false;
  }
  const std::vector<Term> image = pull_back(symmetry, to);
  return std::equal(from.begin(), from.end(), image.begin(),
                    [&](Term a, Term b) { return diagrams_.prove_equal(a, b); });
}

}  // namespace settle
