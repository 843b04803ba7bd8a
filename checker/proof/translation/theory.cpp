#include "checker/proof/translation/theory.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/proof/translation/steps.h"
#include "checker/proof/translation/translator.h"

namespace settle::logic {
namespace {

std::vector<Symbolic> frame_with(Formula owner) {
  return owner.is_set() ? std::vector{scalar(owner)} : std::vector<Symbolic>();
}

bool may_have_none(const Symbolic& shape) {
  return !shape.is_none.is(false) || std::ranges::any_of(shape.items, may_have_none);
}

// The inverse of terms_of.
void fill(Symbolic& shape, Terms::const_iterator& term) {
  if (shape.term.is_set()) shape.term = *term++;
  for (Symbolic& item : shape.items) fill(item, term);
}

}  // namespace

Theory::Theory(const Coverage& covered, const std::set<int>& constant)
    : coverage(covered),
      protocol(covered.protocol),
      network(formulas, protocol, covered.max_degree),
      constant_(constant) {}

// It is the same for all owners.
const Symbolic& Theory::shape_of(const Expr& set, bool has_owner) {
  if (const auto found = shapes_.find(&set); found != shapes_.end()) return found->second;
  const Formula owner = has_owner ? formulas.variable(Sort::process) : Formula();
  return shapes_[&set] = shape_of_elements(Translator(*this, {}, frame_with(owner)).set(set));
}

Symbolic Theory::indices(int variable, Formula owner) {
  const Expr& set = *protocol.variables[variable].indices;
  if (may_have_none(shape_of(set, owner.is_set())))
    throw Untranslatable{"an index that may be none"};
  return Translator(*this, {}, frame_with(owner)).set(set);
}

Symbolic Theory::values_of(const TypeExpr& type, Formula owner, std::vector<Hazard>* hazards) {
  if (type.kind != TypeExpr::Kind::values) throw Untranslatable{"a variable of this type"};
  return Translator(*this, {.hazards = hazards}, frame_with(owner)).set(*type.expr);
}

Symbolic Theory::unknown(const TypeExpr& type, Formula owner, const std::string& name,
                         const Terms& arguments, const Declare& declare) {
  switch (type.kind) {
    case TypeExpr::Kind::values:
      return unknown_value(shape_of(*type.expr, owner.is_set()), name, arguments, declare);
    case TypeExpr::Kind::optional: {
      Symbolic value = unknown(type.parts[0], owner, name, arguments, declare);
      value.is_none = formulas.apply(name + " is none", Sort::boolean, arguments, declare);
      return value;
    }
    case TypeExpr::Kind::tuple: {
      std::vector<Symbolic> items;
      for (const TypeExpr& part : type.parts)
        items.push_back(
            unknown(part, owner, fmt::format("{}[{}]", name, items.size()), arguments, declare));
      return tuple_of(formulas, std::move(items));
    }
    case TypeExpr::Kind::set_of:
      return filter(values_of(type.parts[0], owner), [&](const Symbolic& element) {
        if (may_have_none(element)) throw Untranslatable{"a set that may have none in it"};
        Terms all = arguments;
        for (const Formula term : terms_of(element)) all.push_back(term);
        return formulas.apply(name + " has", Sort::boolean, all, declare);
      });
    case TypeExpr::Kind::list_of:
      break;
  }
  throw Untranslatable{"a list"};
}

Formula Theory::fits(const TypeExpr& type, Formula owner, const Symbolic& value) {
  if (type.kind == TypeExpr::Kind::optional)
    return value.is_none || fits(type.parts[0], owner, value);
  if (type.kind == TypeExpr::Kind::values) return contains(values_of(type, owner), value);
  if (type.kind == TypeExpr::Kind::list_of) throw Untranslatable{"a list"};
  Formula all = !value.is_none;
  for (std::size_t i = 0; i < value.items.size(); ++i)
    all = all && fits(type.parts.at(i), owner, value.items[i]);
  if (type.kind == TypeExpr::Kind::tuple) return all;
  return all && for_all(value, [&](const Symbolic& x) { return fits(type.parts[0], owner, x); });
}

Formula Theory::fits(const Location& location, const Symbolic& value) {
  return fits(protocol.variables[location.variable].type, location.owner, value);
}

Formula Theory::has_value(const TypeExpr& type, Formula owner, std::vector<Hazard>& hazards) {
  if (type.parts.empty() || type.kind == TypeExpr::Kind::list_of)
    return !is_empty(values_of(type, owner, &hazards));
  Formula all = formulas.boolean(true);
  for (const TypeExpr& part : type.parts) all = all && has_value(part, owner, hazards);
  return type.kind == TypeExpr::Kind::tuple ? all : formulas.boolean(true);
}

std::vector<Hazard> Theory::hazards_of_type(int variable, Formula owner) {
  const Variable& declared = protocol.variables[variable];
  std::vector<Hazard> hazards;
  at_place(declared.type.span, [&] {
    if (declared.indices)
      Translator(*this, {.hazards = &hazards}, frame_with(owner)).set(*declared.indices);
    const Formula is_inhabited = has_value(declared.type, owner, hazards);
    hazards.push_back({!is_inhabited, "the type is empty", declared.type.span});
  });
  return hazards;
}

// The arguments of a variable's functions begin with the owner and the key.
Location Theory::location_of(int variable, const Terms& arguments) {
  const Variable& declared = protocol.variables[variable];
  Location location{variable};
  auto next = arguments.begin();
  if (!declared.global) location.owner = *next++;
  if (declared.indices) fill(location.key = shape_of(*declared.indices, !declared.global), next);
  return location;
}

Symbolic Theory::read(const SymbolicConfiguration* configuration, const Location& location) {
  const int variable = location.variable;
  const Variable& declared = protocol.variables[variable];
  if (declared.constant || constant_.contains(variable)) {
    configuration = nullptr;
  } else if (configuration == nullptr) {
    throw Untranslatable{"a variable where a constant is needed"};
  }
  Terms arguments = declared.global ? Terms() : Terms{location.owner};
  if (declared.indices) {
    for (const Formula term : terms_of(location.key)) arguments.push_back(term);
  }
  // What an array has outside its indices is free.
  const auto where_it_is = [=, this](const std::function<Formula(const Location&)>& holds) {
    return [=, this](const Terms& parameters) {
      const Location own = location_of(variable, parameters);
      if (!protocol.variables[variable].indices) return holds(own);
      return implies(contains(indices(variable, own.owner), own.key), holds(own));
    };
  };
  const auto declare = [&](Function& function) {
    function.is_variable = true;
    function.axioms.push_back({where_it_is([=, this](const Location& own) {
                                 return fits(own, read(configuration, own));
                               }),
                               /*is_cheap=*/true});
    if (configuration == nullptr || configuration->entered_by == nullptr) return;
    function.axioms.push_back({where_it_is([=, this](const Location& own) {
      return changes_only_if_written(*this, *configuration->entered_by, own);
    })});
  };
  const std::string name = fmt::format("{}{}@{}", declared.global ? "global " : "", declared.name,
                                       configuration != nullptr ? configuration->name : "all");
  return unknown(declared.type, location.owner, name, arguments, declare);
}

}  // namespace settle::logic
