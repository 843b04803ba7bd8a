#include "core/model/initial.h"

#include <algorithm>
#include <cassert>
#include <memory>
#include <numeric>
#include <tuple>

namespace settle {

namespace {

// Cells with a higher priority are split first. The configuration before a fault nearly fixes the
// one after it, so it goes early. A failed link goes earlier still, since it decides the graph.
int split_priority_of(const Protocol& protocol, const Variable& variable) {
  if (variable.purpose == Purpose::faulty) return protocol.faults.kind == FaultKind::link ? 3 : 1;
  return variable.purpose == Purpose::before ? 2 : 0;
}

}  // namespace

Solutions::Solutions(const Instance& instance, const Terms& terms, Term condition) : terms_(terms) {
  for (const Cell& cell : instance.cells()) {
    whole_.push_back({0, cell.domain.size() - 1});
    const Protocol& protocol = instance.protocol();
    is_ghost_.push_back(protocol.variables[cell.variable].ghost);
    split_priority_.push_back(split_priority_of(protocol, protocol.variables[cell.variable]));
  }
  const std::vector<Term> order = terms_.subterms({&condition, 1});
  const auto place = [&](Term term) -> std::size_t {
    return std::lower_bound(order.begin(), order.end(), term) - order.begin();
  };
  for (const Term term : order) {
    const TermNode& node = terms_[term];
    code_.push_back({node, place(node.a), place(node.b), place(node.c),
                     node.op == Op::input ? terms_.input_of(term).index : -1});
  }
}

Bounds Solutions::evaluate(const Box& box, const Undecided& part,
                           std::vector<Bounds>& values) const {
  for (const std::uint32_t i : part) {
    const Instruction& step = code_[i];
    values[i] = step.cell >= 0
                    ? box[step.cell]
                    : terms_.bounds(step.node, values[step.a], values[step.b], values[step.c]);
  }
  return values.back();
}

// The instructions that have no fixed value yet, and on which the condition still depends.
Solutions::Undecided Solutions::still_undecided(const Undecided& part,
                                                const std::vector<Bounds>& values,
                                                std::vector<char>& matters) const {
  for (const std::uint32_t i : part) matters[i] = 0;
  matters.back() = 1;
  Undecided kept;
  kept.reserve(part.size());
  for (auto i = part.rbegin(); i != part.rend(); ++i) {
    if (matters[*i] == 0 || values[*i].fixed()) continue;
    kept.push_back(*i);
    const Instruction& step = code_[*i];
    if (step.node.op == Op::choose && values[step.a].fixed()) {
      matters[values[step.a].low != 0 ? step.b : step.c] = 1;
    } else {
      matters[step.a] = matters[step.b] = matters[step.c] = 1;
    }
  }
  std::ranges::reverse(kept);
  return kept;
}

// Passes the truth of the condition down to the operands that it forces, and says whether that has
// taken digits from the box. It leaves each cell a digit, and spoils the undecided values.
bool Solutions::narrow(Box& box, std::vector<Bounds>& values) const {
  bool is_narrower = false;
  // Takes digits from both ends of the cell that an instruction reads, directly or in a table.
  const auto keep_digits = [&](std::size_t place, const auto& is_wanted) {
    const Instruction& step = code_[place];
    const bool looks_up = step.node.op == Op::lookup;
    const int cell = looks_up ? code_[step.a].cell : step.cell;
    if (cell < 0) return;
    const auto is_unwanted = [&](std::int64_t digit) {
      const Bounds at{digit, digit};
      return !is_wanted(looks_up ? terms_.bounds(step.node, at, {}, {}).low : digit);
    };
    Bounds& range = box[cell];
    for (; !range.fixed() && is_unwanted(range.low); is_narrower = true) ++range.low;
    for (; !range.fixed() && is_unwanted(range.high); is_narrower = true) --range.high;
  };
  std::vector<std::size_t> forced;
  const auto force = [&](std::size_t place, std::int64_t value) {
    if (values[place].fixed() || value < values[place].low || value > values[place].high) return;
    values[place] = {value, value};
    forced.push_back(place);
  };
  if (values.back().low == 0 && values.back().high == 1) force(values.size() - 1, 1);
  while (!forced.empty()) {
    const std::size_t place = forced.back();
    forced.pop_back();
    const std::int64_t value = values[place].low;
    const Instruction& step = code_[place];
    // If just one operand is open, it is `a` here.
    const auto [a, b] =
        values[step.a].fixed() ? std::pair(step.b, step.a) : std::pair(step.a, step.b);
    const std::int64_t other = values[b].low;
    switch (step.node.op) {
      case Op::input:
        if (value < box[step.cell].low || value > box[step.cell].high) break;
        is_narrower = is_narrower || !box[step.cell].fixed();
        box[step.cell] = {value, value};
        break;
      case Op::lookup:
        keep_digits(place, [&](std::int64_t found) { return found == value; });
        break;
      case Op::both:
      case Op::either:
        if ((value != 0) == (step.node.op == Op::both)) force(b, value);
        if (values[b].fixed() && (values[b].low != 0) == (step.node.op == Op::both))
          force(a, value);
        break;
      case Op::equal:
        if (!values[b].fixed()) break;
        if (value != 0) {
          force(a, other);
        } else if (values[a].span() == 1 && (other == values[a].low || other == values[a].high)) {
          force(a, other == values[a].low ? values[a].high : values[a].low);
        } else {
          keep_digits(a, [&](std::int64_t found) { return found != other; });
        }
        break;
      case Op::add:
        if (values[b].fixed()) force(a, compute(Op::subtract, value, other));
        break;
      case Op::choose:
        if (!values[step.a].fixed() && values[step.b].fixed() && values[step.b].low != value)
          force(step.a, 0);
        if (values[step.a].fixed()) force(values[step.a].low != 0 ? step.b : step.c, value);
        break;
      default:
        break;
    }
  }
  return is_narrower;
}

// The cell with the widest range among those on which the condition still depends. Wide ones go
// first so that cells which constrain each other, as in `x == y and y < 3`, narrow together. Of
// narrow ones the ghosts go last, since the others mostly fix their first values.
int Solutions::cell_to_split(const Box& box, const Undecided& part) const {
  const auto rank = [&](int cell) {
    return std::tuple(split_priority_[cell], box[cell].span() >> 6, !is_ghost_[cell], -cell);
  };
  int widest = -1;
  for (const std::uint32_t i : part) {
    const int cell = code_[i].cell;
    if (cell >= 0 && (widest < 0 || rank(cell) > rank(widest))) widest = cell;
  }
  return widest;
}

// Visits disjoint boxes in which the condition holds everywhere, and which cover all solutions.
bool Solutions::search(const std::function<bool(const Box&)>& visit,
                       const std::function<bool()>& tick,
                       const std::function<bool()>& upper_first) const {
  std::vector<Bounds> values(code_.size());
  std::vector<char> matters(code_.size());
  const auto everything = std::make_shared<Undecided>(code_.size());
  std::iota(everything->begin(), everything->end(), 0);
  std::vector<std::pair<Box, std::shared_ptr<const Undecided>>> open{{whole_, everything}};
  while (!open.empty()) {
    auto [box, part] = std::move(open.back());
    open.pop_back();
    if (!tick()) return false;
    const Bounds truth = evaluate(box, *part, values);
    if (truth.fixed()) {
      if (truth.low != 0 && !visit(box)) return false;
      continue;
    }
    part = std::make_shared<const Undecided>(still_undecided(*part, values, matters));
    if (!upper_first && narrow(box, values)) {
      open.emplace_back(std::move(box), std::move(part));
      continue;
    }
    const int cell = cell_to_split(box, *part);
    assert(cell >= 0 && !box[cell].fixed());
    Box upper = box;
    box[cell].high = box[cell].low + static_cast<std::int64_t>(box[cell].span() / 2);
    upper[cell].low = box[cell].high + 1;
    if (upper_first && upper_first()) std::swap(box, upper);
    open.emplace_back(std::move(upper), part);
    open.emplace_back(std::move(box), std::move(part));
  }
  return true;
}

bool Solutions::for_each(const std::function<bool(const Digits&)>& visit,
                         const std::function<bool()>& tick) const {
  const auto visit_box = [&](const Box& box) {
    Digits digits;
    for (const Bounds& range : box) digits.push_back(range.low);
    while (visit(digits)) {
      std::size_t cell = 0;
      for (; cell < box.size() && digits[cell]++ == box[cell].high; ++cell) {
        digits[cell] = box[cell].low;
      }
      if (cell == box.size()) return true;
    }
    return false;
  };
  return search(visit_box, tick);
}

long double Solutions::count_some(std::uint64_t effort) const {
  long double total = 0;
  const auto add = [&](const Box& box) {
    long double volume = 1;
    for (const Bounds& range : box) volume *= static_cast<long double>(range.span()) + 1;
    total += volume;
    return true;
  };
  search(add, [&] { return effort-- > 0; });
  return total;
}

std::optional<Table> Solutions::digits_of(int cell, std::size_t most) const {
  std::vector<Bounds> values(code_.size());
  Undecided everything(code_.size());
  std::iota(everything.begin(), everything.end(), 0);
  Box box = whole_;
  Table digits;
  std::size_t ranges = 0;
  for (std::vector<Bounds> open{whole_[cell]}; !open.empty();) {
    const Bounds range = box[cell] = open.back();
    open.pop_back();
    if (++ranges > 4 * most + 128) return std::nullopt;
    if (const Bounds truth = evaluate(box, everything, values); truth.fixed() && truth.low == 0)
      continue;
    const std::int64_t middle = range.low + static_cast<std::int64_t>(range.span() / 2);
    if (range.fixed()) {
      digits.push_back(range.low);
    } else {
      open.insert(open.end(), {{middle + 1, range.high}, {range.low, middle}});
    }
  }
  return digits.size() <= most ? std::optional(digits) : std::nullopt;
}

std::optional<Digits> Solutions::sample(const std::function<std::uint64_t()>& coin,
                                        std::uint64_t effort) const {
  std::optional<Digits> found;
  const auto pick = [&](const Box& box) {
    found.emplace();
    for (const Bounds& range : box) found->push_back(range.low + coin() % (range.span() + 1));
    return false;
  };
  // A wrong early choice may show only at the last cell, so the search restarts with growing
  // limits.
  for (std::uint64_t patience = 64 + 6 * whole_.size(); effort > 0 && !found;
       patience += patience / 2) {
    std::uint64_t boxes = std::min(patience, effort);
    effort -= boxes;
    if (search(pick, [&] { return boxes-- > 0; }, [&] { return coin() % 2 == 0; })) break;
  }
  return found;
}

}  // namespace settle
