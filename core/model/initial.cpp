#include "core/model/initial.h"

#include <algorithm>
#include <tuple>

namespace settle {

Solutions::Solutions(const Model& model, Term condition) : terms_(model.terms()) {
  for (const Cell& cell : model.instance().cells()) {
    whole_.push_back({0, cell.domain.size() - 1});
    is_ghost_.push_back(model.instance().protocol().variables[cell.variable].ghost);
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

Bounds Solutions::evaluate(const Box& box, std::vector<Bounds>& scratch) const {
  scratch.resize(code_.size());
  for (std::size_t i = 0; i < code_.size(); ++i) {
    const Instruction& step = code_[i];
    scratch[i] = step.cell >= 0
                     ? box[step.cell]
                     : terms_.bounds(step.node, scratch[step.a], scratch[step.b], scratch[step.c]);
  }
  return scratch.back();
}

// The cell with the widest range among those on which the condition still depends. Wide ones go
// first so that cells which constrain each other, as in `x == y and y < 3`, narrow together. Of
// narrow ones the ghosts go last, since the others mostly fix their first values.
int Solutions::cell_to_split(const Box& box, const std::vector<Bounds>& values) const {
  std::vector<char> matters(code_.size());
  matters.back() = 1;
  int widest = -1;
  for (std::size_t i = code_.size(); i-- > 0;) {
    const Instruction& step = code_[i];
    if (matters[i] == 0 || values[i].fixed()) continue;
    matters[step.a] = matters[step.b] = matters[step.c] = 1;
    if (step.cell < 0) continue;
    const auto rank = [&](int cell) {
      return std::tuple(box[cell].span() >> 6, !is_ghost_[cell], -cell);
    };
    if (widest < 0 || rank(step.cell) > rank(widest)) widest = step.cell;
  }
  return widest;
}

// Visits disjoint boxes in which the condition holds everywhere, and which cover all solutions.
bool Solutions::search(const std::function<bool(const Box&)>& visit,
                       const std::function<bool()>& tick,
                       const std::function<bool()>& upper_first) const {
  std::vector<Bounds> values;
  std::vector<Box> open{whole_};
  while (!open.empty()) {
    Box box = std::move(open.back());
    open.pop_back();
    if (!tick()) return false;
    const Bounds truth = evaluate(box, values);
    if (truth.fixed()) {
      if (truth.low != 0 && !visit(box)) return false;
      continue;
    }
    const int cell = cell_to_split(box, values);
    Box upper = box;
    box[cell].high = box[cell].low + static_cast<std::int64_t>(box[cell].span() / 2);
    upper[cell].low = box[cell].high + 1;
    if (upper_first()) std::swap(box, upper);
    open.push_back(std::move(upper));
    open.push_back(std::move(box));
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
  return search(visit_box, tick, [] { return false; });
}

long double Solutions::count_some(std::uint64_t effort) const {
  long double total = 0;
  const auto add = [&](const Box& box) {
    long double volume = 1;
    for (const Bounds& range : box) volume *= static_cast<long double>(range.span()) + 1;
    total += volume;
    return true;
  };
  search(add, [&] { return effort-- > 0; }, [] { return false; });
  return total;
}

std::optional<Digits> Solutions::sample(const std::function<std::uint64_t()>& coin,
                                        std::uint64_t effort) const {
  std::optional<Digits> found;
  const auto pick = [&](const Box& box) {
    found.emplace();
    for (const Bounds& range : box) found->push_back(range.low + coin() % (range.span() + 1));
    return false;
  };
  search(pick, [&] { return effort-- > 0; }, [&] { return coin() % 2 == 0; });
  return found;
}

}  // namespace settle
