#include "checker/exhaustion/symbolic/symbolic_space.h"

#include <algorithm>
#include <boost/multiprecision/gmp.hpp>
#include <memory_resource>
#include <unordered_map>
#include <utility>

#include "checker/exhaustion/symbolic/cell_order.h"
#include "checker/exhaustion/tuning.h"
#include "checker/runtime/memory.h"

namespace settle::engine {
namespace {

class CountedMemory final : public std::pmr::memory_resource {
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    return allocate_counted(bytes);
  }
  void do_deallocate(void* memory, std::size_t bytes, std::size_t /*alignment*/) override {
    free_counted(memory, bytes);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

CountedMemory counted_memory;

}  // namespace

Levels::Levels(const Model& model, std::vector<Table> kept_digits)
    : digits(std::move(kept_digits)),
      of_cell(model.instance().cells().size()),
      of_constraint(model.constraints().size()),
      of_actor(model.actors().size()),
      actions(of_actor.size()),
      of_alternative(of_actor.size()),
      writers(of_cell.size()) {
  const bool has_coins = model.has_coins();
  std::map<Process, std::vector<int>> actors_at;
  std::map<Process, std::vector<int>> constraints_at;
  for (int actor = 0; actor < std::ssize(of_actor); ++actor) {
    const CompiledActor& compiled = model.actors()[actor];
    actors_at[compiled.process].push_back(actor);
    std::vector<int>& own = actions[actor];
    for (const Behavior::Alternative& alternative : compiled.behavior.alternatives) {
      auto found = has_coins ? own.end() : std::ranges::find(own, alternative.action);
      if (found == own.end()) found = own.insert(found, alternative.action);
      of_alternative[actor].push_back(1 + (found - own.begin()));
    }
    for (const int cell : cells_in(compiled.writes)) writers[cell].push_back(actor);
  }
  for (int i = 0; i < std::ssize(of_constraint); ++i)
    constraints_at[model.actors()[model.constraints()[i].actor].process].push_back(i);

  const auto add = [&](std::uint64_t width, bool label) {
    const auto level = static_cast<int>(widths.size());
    widths.insert(widths.end(), label ? 1 : 2, width);
    is_label.resize(widths.size(), label);
    is_after.resize(widths.size());
    is_after.back() = !label;
    return level;
  };
  for (const auto& [process, cells] : order_of_cells(model)) {
    for (const int actor : actors_at[process]) {
      of_actor[actor] = add(actions[actor].size() + 1, true);
      if (has_coins) add(actions[actor].size() + 1, true);
    }
    for (const int cell : cells) {
      if (writers[cell].size() > 1) of_writer[cell] = add(writers[cell].size() + 1, true);
      of_cell[cell] = add(digits[cell].size(), false);
    }
    for (const int constraint : constraints_at[process]) of_constraint[constraint] = add(2, false);
  }
  for (const SharedChannel& channel : model.instance().shared_channels()) {
    for (const int note : {channel.sent, channel.taken, channel.lost})
      is_label[of_cell[note] + 1] = true;
  }
}

DiagramSet::DiagramSet(SymbolicSpace& space, Diagram diagram) : space_(&space) {
  if (space.free_roots_.empty()) {
    space.roots_.emplace_back();
    space.free_roots_.reserve(space.roots_.capacity());  // so that the destructor cannot throw
    space.free_roots_.push_back(space.roots_.size() - 1);
  }
  root_ = space.free_roots_.back();
  space.free_roots_.pop_back();
  space.roots_[root_] = diagram;
}

DiagramSet& DiagramSet::operator=(const DiagramSet& other) {
  if (this != &other) space_->roots_[root_] = other.diagram();
  return *this;
}

DiagramSet::~DiagramSet() {
  space_->roots_[root_] = DiagramTable::nowhere;
  space_->free_roots_.push_back(root_);
}

Diagram DiagramSet::diagram() const { return space_->roots_[root_]; }

DiagramSet DiagramSet::operator|(const DiagramSet& other) const {
  return space_->set(space_->either(diagram(), other.diagram()));
}

DiagramSet DiagramSet::operator&(const DiagramSet& other) const {
  return space_->set(space_->both(diagram(), other.diagram()));
}

DiagramSet DiagramSet::operator-(const DiagramSet& other) const {
  return space_->set(space_->without(diagram(), other.diagram()));
}

SymbolicSpace::SymbolicSpace(const Model& model, Levels levels, Context& context)
    : TermDiagrams(model.terms(), {levels.widths, [&context] { context.poll(); }, &counted_memory}),
      model_(model),
      context_(context),
      levels_(std::move(levels)),
      words_for_a_collection_(tuning_of(context).diagram_garbage) {}

DiagramSet SymbolicSpace::copy_of(const DiagramSet& foreign) {
  const SymbolicSpace& other = foreign.space();
  const Operation copying = new_operation();
  const auto copy = [&](const auto& self, Diagram there) -> Diagram {
    const int at = other.level(there);
    if (at == leaf_level) return there;
    return cached(there, nowhere, copying, [&] {
      return branch(at,
                    [&](std::size_t digit) { return self(self, other.child(there, at, digit)); });
    });
  };
  return set(copy(copy, foreign.diagram()));
}

Diagram SymbolicSpace::digit_of(int cell, bool after_step) {
  return branch(levels_.of_cell[cell] + (after_step ? 1 : 0),
                [&](std::size_t edge) { return leaf(levels_.digits[cell][edge]); });
}

// It reads a nested claim with a negative number, which no claim of a protocol has.
Term SymbolicSpace::term_for(const DiagramSet& set) {
  if (set.empty()) return false_term;
  const int number = -1 - static_cast<int>(nested_.size());
  define_nested(number, set);
  return model_.terms().input({Input::Kind::nested, number});
}

int SymbolicSpace::actor_in(const Input& moved) const {
  if (moved.action == any_program_action) return model_.position_of({moved.index});
  return model_.position_of(actor_of(model_.instance().protocol(), {moved.index, moved.action}));
}

Diagram SymbolicSpace::of_input(const Input& input) {
  if (input.kind == Input::Kind::nested) return nested_.at(input.index).diagram();
  if (input.kind != Input::Kind::moved)
    return digit_of(input.index, input.kind == Input::Kind::next_cell);
  const int actor = actor_in(input);
  return with_digit(levels_.of_actor[actor], [&](std::size_t digit) {
    return digit != 0 && (input.action == any_program_action ||
                          input.action == levels_.actions[actor][digit - 1]);
  });
}

Count SymbolicSpace::count(const DiagramSet& set) const {
  using Number =
      boost::multiprecision::number<boost::multiprecision::gmp_int, boost::multiprecision::et_off>;
  Number all = 1;
  for (const int at : levels_.of_cell) all *= width(at);
  // Each diagram is counted as a set of whole configurations.
  std::unordered_map<Diagram, Number> counts{{nowhere, 0}, {everywhere, all}};
  const auto count_of = [&](const auto& self, Diagram here) -> const Number& {
    if (const auto known = counts.find(here); known != counts.end()) return known->second;
    Supervision::tick();
    const int at = level(here);
    Number sum = 0;
    for (std::size_t digit = 0; digit < width(at); ++digit)
      sum += self(self, child(here, at, digit));
    return counts[here] = sum / width(at);
  };
  return Count::of_digits(count_of(count_of, set.diagram()).str());
}

Assignment SymbolicSpace::pick(const DiagramSet& set, Assignment other, Likeness wanted) const {
  constexpr int impossible = 1 << 30;
  using Best =
      std::pair<int, std::uint32_t>;  // how many digits are amiss, and the one to take here
  std::unordered_map<Diagram, Best> bests{{nowhere, {impossible, 0}}, {everywhere, {0, 0}}};
  const auto cost_of = [&](const auto& self, Diagram here) -> int {
    if (const auto known = bests.find(here); known != bests.end()) return known->second.first;
    Supervision::tick();
    const int at = level(here);
    Best best(impossible, 0);
    for (std::uint32_t digit = 0; digit < width(at); ++digit) {
      const int own = (digit == other[at]) == (wanted == Likeness::near) ? 0 : 1;
      if (const Diagram below = child(here, at, digit); below != nowhere && own < best.first)
        best = std::min(best, {own + self(self, below), digit});
    }
    return (bests[here] = best).first;
  };
  cost_of(cost_of, set.diagram());
  for (Diagram here = set.diagram(); level(here) != leaf_level;) {
    const int at = level(here);
    here = child(here, at, other[at] = bests.at(here).second);
  }
  assert(contains(set, other));
  return other;
}

Assignment SymbolicSpace::least(const DiagramSet& set) const {
  assert(!set.empty());
  Assignment member(levels_.widths.size());
  for (Diagram here = set.diagram(); level(here) != leaf_level;) {
    const int at = level(here);
    while (child(here, at, member[at]) == nowhere) ++member[at];
    here = child(here, at, member[at]);
  }
  return member;
}

bool SymbolicSpace::contains(const DiagramSet& set, const Assignment& member) const {
  Diagram here = set.diagram();
  while (level(here) != leaf_level) here = child(here, level(here), member[level(here)]);
  return here == everywhere;
}

DiagramSet SymbolicSpace::only(const Assignment& member, bool with_round) {
  std::vector<int> fixed = levels_.of_cell;
  if (with_round) std::ranges::copy(levels_.of_constraint, std::back_inserter(fixed));
  std::ranges::sort(fixed, std::greater());
  Diagram below = everywhere;
  for (const int at : fixed)
    below = branch(at, [&](std::size_t digit) { return digit == member[at] ? below : nowhere; });
  return set(below);
}

Digits SymbolicSpace::digits_of(const Assignment& member) const {
  Digits digits;
  for (const int at : levels_.of_cell) digits.push_back(levels_.digits[digits.size()][member[at]]);
  return digits;
}

void SymbolicSpace::set_budget(std::uint64_t total, std::uint64_t each) {
  budget_ends_at_ = effort_spent() + std::min(total, any_effort);
  allow(std::min(total, effort_for_each_ = each));
}

void SymbolicSpace::begin_operation() {
  if (words() >= words_for_a_collection_) collect_garbage();
  allow(std::min(effort_for_each_, budget_ends_at_ - std::min(budget_ends_at_, effort_spent())));
}

void SymbolicSpace::collect_garbage() {
  keep_only(roots_);
  words_for_a_collection_ = tuning_of(context_).diagram_garbage + 3 * words();
}

}  // namespace settle::engine
