#include "checker/sampling/code/cell_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/supervision.h"
#include "core/locality/footprint.h"
#include "core/semantics/types.h"

namespace settle::sampling {
namespace {

constexpr std::int64_t most_cells = 1 << 28;

[[noreturn]] void refuse_low_number(const Span& where) {
  throw Error(fmt::format("a random run takes no integer below {}", least_number), where);
}

}  // namespace

Word CellType::value(std::int64_t digit, Arena& arena) const {
  if (digit == count()) return none_word;
  return subsets ? subset_of(Items(values), digit, arena) : Items(values)[digit];
}

std::int64_t CellType::digit(Word value) const {
  if (adds_none && value == none_word) return count();
  if (!subsets) return Items(values).position_of(value);
  if (value == none_word) return -1;
  std::int64_t bits = 0;
  for (const Word element : Items(value).listed()) {
    const std::int64_t position = Items(values).position_of(element);
    if (position < 0) return -1;
    bits |= std::int64_t{1} << position;
  }
  return bits;
}

int Column::entry(Word owner, Word key) const {
  const std::int64_t position = keys_of(owner).position_of(key);
  if (position < 0) fail();
  return first_of(owner) + static_cast<int>(position);
}

Word Column::stored(Word owner, std::int64_t digit) const {
  if (holds_digits) return digit;
  const Items values(type(owner).values);
  return digit == values.size() ? none_word : values[digit];
}

CellLayout::CellLayout(const Instance& instance) : instance_(instance) {
  rank_processes();
  for (int variable = 0; variable < std::ssize(instance.protocol().variables); ++variable)
    add_column(variable);
}

void CellLayout::rank_processes() {
  const Network& network = instance_.network();
  indices_.resize(network.size());
  std::iota(indices_.begin(), indices_.end(), 0);
  std::ranges::sort(indices_, {}, [&](Process p) { return network.id(p); });
  ranks_.resize(size());
  Word* all = arena_.allocate(size());
  for (int rank = 0; rank < size(); ++rank) all[rank] = ranks_[indices_[rank]] = rank;
  processes_ = seal(all, size(), Shape::set);
  const auto rank_or_none = [&](std::optional<Process> p) { return p ? rank(*p) : none_word; };
  const auto set_of_ranks = [&](const std::vector<Process>& processes) {
    Supervision::tick(processes.size());
    Word* items = arena_.allocate(std::ssize(processes));
    std::ranges::transform(processes, items, [&](Process q) { return rank(q); });
    return seal_set(items, std::ssize(processes));
  };
  const bool is_rooted = has_topology(instance_.protocol(), Topology::tree);
  for (const Process p : indices_) {
    neighbors_.push_back(set_of_ranks(network.neighbors(p)));
    if (is_rooted) {
      parents_.push_back(rank_or_none(network.parent(p)));
      children_.push_back(set_of_ranks(network.children(p)));
    }
    if (!network.is_ring() && !network.is_path()) continue;
    preds_.push_back(rank_or_none(network.pred(p)));
    succs_.push_back(rank_or_none(network.succ(p)));
  }
}

Word CellLayout::encode(const Value& value, Arena& arena) const {
  switch (value.kind()) {
    case Value::Kind::none:
      return none_word;
    case Value::Kind::process:
      return rank(value.index());
    case Value::Kind::set:
    case Value::Kind::sequence:
      return collect(std::ssize(value.items()),
                     value.kind() == Value::Kind::set ? Shape::set : Shape::sequence, arena,
                     [&](std::int64_t i) { return encode(value.items()[i], arena); });
    default:
      if (!is_number(value.number())) refuse_low_number({});
      return value.number();
  }
}

Word CellLayout::set_of(const std::vector<Value>& ascending, const Span& where) {
  const std::int64_t limit = listed_values_limit(instance_.network());
  if ((listed_values_ += std::ssize(ascending)) > limit) {
    throw Error(fmt::format("the types that depend on the process, ranges aside, have more than {} "
                            "values together",
                            limit),
                where);
  }
  return collect(std::ssize(ascending), Shape::set, arena_,
                 [&](std::int64_t i) { return encode(ascending[i], arena_); });
}

CellType CellLayout::type_of(const Domain& domain, const Span& where) {
  if (domain.kind != Domain::Kind::range)
    return {set_of(domain.values, where), domain.kind == Domain::Kind::subsets, domain.adds_none};
  if (!is_number(domain.low)) refuse_low_number(where);
  return {make_range(domain.low, domain.low + (domain.count - 1), arena_), false, domain.adds_none};
}

void CellLayout::add_column(int variable) {
  const Variable& declared = instance_.protocol().variables[variable];
  const bool types_differ = depends_on_owner(declared);
  const bool keys_differ = declared.indices && depends_on_owner(*declared.indices);
  Column& column = columns_.emplace_back(Column{.first = cells_});
  std::int64_t count = 0;
  for (int rank = 0; rank < owners(variable); ++rank) {
    Supervision::tick();
    const Process owner = declared.global ? no_process : index(rank);
    if (rank == 0 || types_differ) {
      const Domain domain = instance_.domain_at(variable, owner);
      const CellType& type = column.types.emplace_back(type_of(domain, declared.type.span));
      const Items values(type.values);
      if (type.subsets || (values.size() > 0 && is_collection(values[values.size() - 1])))
        column.holds_digits = true;
    }
    if (!declared.indices) {
      ++count;
      continue;
    }
    if (rank == 0 || keys_differ) {
      std::vector<Value> keys;
      for (std::optional<Value>& key : instance_.keys_of(declared, owner))
        keys.push_back(std::move(*key));
      column.keys.push_back(set_of(keys, declared.span));
    }
    column.offsets.push_back(static_cast<int>(count));
    count += column.keys_of(rank).size();
    if (count > most_cells) break;
  }
  if (cells_ + count > most_cells) {
    throw Error(
        fmt::format("there are too many variables and array entries in all: the limit is {}",
                    most_cells),
        declared.span);
  }
  if (declared.indices) column.offsets.push_back(static_cast<int>(count));
  cells_ += static_cast<int>(count);
}

CellLayout::Place CellLayout::place_of(int cell) const {
  const auto column = std::ranges::upper_bound(columns_, cell, {}, &Column::first) - 1;
  const int offset = cell - column->first;
  const std::vector<int>& offsets = column->offsets;
  return {
      static_cast<int>(column - columns_.begin()),
      offsets.empty() ? offset : std::ranges::upper_bound(offsets, offset) - offsets.begin() - 1};
}

int CellLayout::plain_cell(const Instance& plain, int cell) const {
  const auto [variable, owner] = place_of(cell);
  const std::vector<Variable>& own = instance_.protocol().variables;
  // The variables of a fault come before the notes of the channels.
  const auto added = static_cast<int>(plain.protocol().variables.size() - own.size());
  return plain
             .cells_of(variable + (own[variable].purpose == Purpose::transit ? added : 0),
                       own[variable].global ? no_process : index(owner))
             .first +
         (cell - column(variable).first_of(owner));
}

int CellLayout::cell_for(const Instance& plain, int plain_cell) const {
  const Cell& cell = plain.cells()[plain_cell];
  return column(cell.variable).first_of(cell.owner == no_process ? 0 : rank(cell.owner)) +
         (plain_cell - plain.cells_of(cell.variable, cell.owner).first);
}

std::pair<int, Value> CellLayout::decode(const Instance& plain, const Write& write) const {
  const auto [variable, owner] = place_of(write.cell);
  const int cell = plain_cell(plain, write.cell);
  return {cell, plain.cells()[cell].domain.value(column(variable).digit(owner, write.stored))};
}

Configuration CellLayout::decode(const Instance& plain, std::span<const Word> state) const {
  Configuration configuration(plain.cells().size());
  for (int cell = 0; cell < cells_; ++cell) {
    auto [position, value] = decode(plain, {cell, state[cell]});
    configuration[position] = std::move(value);
  }
  return configuration;
}

void CellLayout::encode(const Instance& plain, std::span<const std::int64_t> digits,
                        std::span<Word> state) const {
  for (int cell = 0; cell < cells_; ++cell) {
    const auto [variable, owner] = place_of(cell);
    state[cell] = column(variable).stored(owner, digits[plain_cell(plain, cell)]);
  }
}

}  // namespace settle::sampling
