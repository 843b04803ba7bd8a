#include "checker/synthesis/renamings.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/language/walk.h"
#include "core/semantics/evaluate.h"

namespace settle::synthesis {
namespace {

using Permutation = std::vector<std::int64_t>;  // of digits

// A partition of the places where values stand. The first places are those of the holes: for each
// one its result, and then its arguments.
class Sorts {
 public:
  struct Sort {
    bool is_fixed = false;  // no value can be renamed
    std::optional<Domain> domain;
    std::set<Value> named;
  };

  int add(Sort sort) {
    sorts_.push_back(std::move(sort));
    parents_.push_back(static_cast<int>(parents_.size()));
    return parents_.back();
  }
  int find(int place) const { return parents_[place] == place ? place : find(parents_[place]); }
  Sort& operator[](int place) { return sorts_[find(place)]; }
  void fix(int place) { (*this)[place].is_fixed = true; }

  void give_domain(int place, const Domain& domain) {
    Sort& sort = (*this)[place];
    if (sort.domain && !have_the_same_values(*sort.domain, domain)) sort.is_fixed = true;
    sort.domain = domain;
  }

  int join(int a, int b) {
    const auto [kept, other] = std::minmax({find(a), find(b)});
    if (kept == other) return kept;
    if (const std::optional<Domain>& domain = sorts_[other].domain) give_domain(kept, *domain);
    sorts_[kept].is_fixed = sorts_[kept].is_fixed || sorts_[other].is_fixed;
    sorts_[kept].named.merge(sorts_[other].named);
    return parents_[other] = kept;
  }

 private:
  std::vector<Sort> sorts_;
  std::vector<int> parents_;
};

// The places that range over a constant set, each with its elements.
using ConstantSets = std::vector<std::pair<int, std::vector<Value>>>;

// Adds what one instance does with values.
class SortInference {
 public:
  SortInference(const Goal& goal, const Holes& holes, Sorts& sorts, ConstantSets& sets)
      : instance_(goal.instance), protocol_(*instance_.declared()), sorts_(sorts), sets_(sets) {
    int place = 0;
    for (const NumberedHole& hole : holes.all) {
      for (std::size_t i = 0; i <= hole.arguments.size(); ++i)
        calls_[hole.definition].push_back(place++);
    }
    for (const Variable& variable : protocol_.variables)
      variables_.push_back(sorts_.add({.is_fixed = variable.from_graph || variable.is_on_links()}));
    for (const Cell& cell : instance_.cells()) {
      if (cell.variable < std::ssize(variables_))
        sorts_.give_domain(variables_[cell.variable], cell.domain);
    }
  }

  void run(const std::vector<int>& claims) {
    for (const Action& action : protocol_.actions) {
      const Frame frame = bind(action.binders, {fixed()});
      use(action.guard, frame);
      run(action.body, frame);
    }
    use(protocol_.initial, {});
    use(protocol_.legitimate, {});
    for (const int index : claims) {
      const Claim& claim = protocol_.claims[index];
      const Frame frame = bind(claim.scope.forall, {});
      for (const ExprPtr& part : {claim.scope.from, claim.p, claim.q, claim.within})
        use(part, frame);
    }
  }

 private:
  using Frame = std::vector<int>;

  int fixed() { return sorts_.add({.is_fixed = true}); }
  // The value itself matters here.
  void use(const ExprPtr& expr, const Frame& frame) {
    if (expr) sorts_.fix(sort_of(*expr, frame));
  }

  Frame bind(const std::vector<Binder>& binders, Frame frame) {
    for (const Binder& binder : binders) {
      use(binder.set, frame);
      frame.push_back(fixed());
    }
    return frame;
  }

  // An element of a set that is a whole type may be renamed with that type.
  int element_of(const ExprPtr& domain, const Frame& frame) {
    use(domain, frame);
    using enum ExprKind;
    const bool is_constant = !any_expression(protocol_, *domain, [&](const Expr& part) {
      return !is_among(part.kind,
                       {integer, boolean, parameter, add, subtract, range, set, enum_set});
    });
    if (!is_constant) return fixed();
    const int place = sorts_.add({});
    try {
      sets_.emplace_back(place, evaluate_constant(instance_, *domain).items());
    } catch (const Error&) {
      sorts_.fix(place);
    }
    return place;
  }

  void run(const Block& block, Frame frame) {
    for (const Statement& statement : block) {
      const auto picked = [&] {
        return statement.pick == Pick::value ? sort_of(*statement.value, frame)
                                             : element_of(statement.value, frame);
      };
      if (statement.kind == StatementKind::assign) {
        sorts_.join(sort_of(*statement.target, frame), picked());
      } else if (statement.kind == StatementKind::let) {
        frame.push_back(picked());
      } else if (statement.kind == StatementKind::call) {
        Frame arguments;
        for (const ExprPtr& argument : statement.arguments)
          arguments.push_back(sort_of(*argument, frame));
        run(protocol_.procedures[statement.index].body, arguments);
      } else {
        use(statement.value, frame);
        Frame inner = frame;
        if (statement.kind == StatementKind::loop) inner.push_back(fixed());
        run(statement.body, inner);
        run(statement.otherwise, inner);
      }
    }
  }

  int sort_of_call(const Expr& expr, const Frame& frame) {
    const auto [entry, is_new] = calls_.try_emplace(expr.index);
    std::vector<int>& places = entry->second;
    if (is_new) {
      for (std::size_t i = 0; i <= expr.operands.size(); ++i) places.push_back(sorts_.add({}));
      sorts_.join(places[0], sort_of(*protocol_.definitions[expr.index].body,
                                     {places.begin() + 1, places.end()}));
    }
    for (std::size_t i = 0; i < expr.operands.size(); ++i)
      sorts_.join(places[i + 1], sort_of(*expr.operands[i], frame));
    return places[0];
  }

  int sort_of(const Expr& expr, Frame frame) {
    const std::vector<ExprPtr>& parts = expr.operands;
    using enum ExprKind;
    if (is_among(expr.kind, {integer, boolean, none, enum_constant, parameter}))
      return sorts_.add({.named = {evaluate_constant(instance_, expr)}});
    if (expr.kind == local) return frame[expr.index];
    if (expr.kind == call) return sort_of_call(expr, frame);
    if (expr.kind == next || expr.kind == before) return sort_of(*parts[0], frame);
    if (expr.kind == conditional) {
      use(parts[0], frame);
      return sorts_.join(sort_of(*parts[1], frame), sort_of(*parts[2], frame));
    }
    if (expr.kind == equal || expr.kind == not_equal) {
      sorts_.join(sort_of(*parts[0], frame), sort_of(*parts[1], frame));
    } else if (is_quantifier(expr.kind)) {
      // The order of the elements decides whether `forall` or `exists` meets an error.
      const int element = element_of(parts[0], frame);
      if (expr.kind != count) sorts_.fix(element);
      frame.push_back(element);
      use(parts[1], frame);
    } else {
      for (const ExprPtr& part : parts) use(part, frame);
    }
    return expr.kind == field || expr.kind == global ? variables_[expr.index] : fixed();
  }

  const Instance& instance_;
  const Protocol& protocol_;
  Sorts& sorts_;
  ConstantSets& sets_;
  std::vector<int> variables_;
  std::map<int, std::vector<int>> calls_;  // by definition: the places of its result and arguments
};

// The digits of each sort of the holes that can be renamed.
std::map<int, Permutation> free_digits(const std::vector<Goal>& goals, const Holes& holes,
                                       Sorts& sorts) {
  int places = 0;
  for (const NumberedHole& hole : holes.all) {
    places = sorts.add({.domain = hole.result}) + 1;
    for (const Domain& argument : hole.arguments) places = sorts.add({.domain = argument}) + 1;
  }
  ConstantSets sets;
  for (const Goal& goal : goals) SortInference(goal, holes, sorts, sets).run(goal.request.claims);
  for (const auto& [place, elements] : sets) {
    Sorts::Sort& sort = sorts[place];
    const auto is_in_the_type = [&](const Value& value) {
      return sort.domain->digit(value).has_value();
    };
    if (!sort.domain || sort.domain->size() != std::ssize(elements) ||
        !std::ranges::all_of(elements, is_in_the_type))
      sort.is_fixed = true;
  }
  std::map<int, Permutation> free;
  for (int place = 0; place < places; ++place) {
    const Sorts::Sort& sort = sorts[place];
    if (sorts.find(place) != place || sort.is_fixed) continue;
    for (std::int64_t digit = 0; digit < sort.domain->size(); ++digit) {
      if (!sort.named.contains(sort.domain->value(digit))) free[place].push_back(digit);
    }
  }
  return free;
}

// `images` has, for some sorts, what becomes of their free digits.
Renaming renaming_of(const Holes& holes, const Sorts& sorts, const std::map<int, Permutation>& free,
                     const std::map<int, Permutation>& images) {
  const auto renamed = [&](int place, std::int64_t digit) {
    const auto image = images.find(sorts.find(place));
    if (image == images.end()) return digit;
    const Permutation& digits = free.at(image->first);
    const auto found = std::ranges::find(digits, digit);
    return found == digits.end() ? digit : image->second[found - digits.begin()];
  };
  Renaming renaming;
  int result = 0;  // its place
  for (const NumberedHole& hole : holes.all) {
    Permutation results;
    for (std::int64_t digit = 0; digit < hole.result.size(); ++digit)
      results.push_back(renamed(result, digit));
    for (int entry = 0; entry < hole.entries(); ++entry) {
      std::vector<std::int64_t> digits = hole.digits_of(entry);
      for (int i = 0; i < std::ssize(digits); ++i) digits[i] = renamed(result + 1 + i, digits[i]);
      renaming.targets.push_back(hole.first_entry + static_cast<int>(hole.entry_of(digits)));
      renaming.digits.push_back(results);
    }
    result += 1 + static_cast<int>(hole.arguments.size());
  }
  return renaming;
}

}  // namespace

std::vector<Renaming> renamings_of(const std::vector<Goal>& goals, const Holes& holes,
                                   std::size_t most) {
  Sorts sorts;
  const std::map<int, Permutation> free = free_digits(goals, holes, sorts);
  std::vector<Renaming> all;
  // It counts through the permutations of all sorts, and is false when it is back at the first.
  std::map<int, Permutation> images = free;
  const auto advance = [](auto& sort) { return std::ranges::next_permutation(sort.second).found; };
  while (all.size() < most && std::ranges::any_of(images, advance))
    all.push_back(renaming_of(holes, sorts, free, images));
  if (all.size() < most) return all;
  all.clear();
  for (const auto& [sort, digits] : free) {
    for (std::size_t b = 1; b < digits.size(); ++b) {
      for (std::size_t a = digits.size() * digits.size() > 2 * most ? b - 1 : 0; a < b; ++a) {
        Permutation swapped = digits;
        std::swap(swapped[a], swapped[b]);
        all.push_back(renaming_of(holes, sorts, free, {{sort, swapped}}));
      }
    }
  }
  return all;
}

void exclude_renamed(const std::vector<Renaming>& renamings, Formula& formula) {
  sat::Circuit& circuit = formula.circuit();
  for (const auto& [targets, digits] : renamings) {
    std::vector<int> sources(targets.size());
    for (int entry = 0; entry < std::ssize(targets); ++entry) sources[targets[entry]] = entry;
    sat::Literal are_equal = sat::true_literal;  // in all earlier entries
    for (int entry = 0; entry < std::ssize(sources); ++entry) {
      const sat::Literal stay_equal = circuit.fresh();
      const Permutation& images = digits[entry];
      for (std::int64_t source = 0; source < std::ssize(images); ++source) {
        const sat::Literal has_image = formula.has(sources[entry], source);
        sat::Literals at_most{!are_equal, !has_image};
        for (std::int64_t own = 0; own <= images[source]; ++own)
          at_most.push_back(formula.has(entry, own));
        circuit.add(at_most);
        circuit.add({!are_equal, !has_image, !formula.has(entry, images[source]), stay_equal});
      }
      are_equal = stay_equal;
    }
  }
}

}  // namespace settle::synthesis
