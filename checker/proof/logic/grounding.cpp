#include "checker/proof/logic/grounding.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <deque>
#include <set>
#include <utility>

namespace settle::logic {
namespace {

// The greatest depths at each reach.
struct Depths {
  int axioms;     // of the arguments for which an axiom is stated, unless it is cheap
  int instances;  // of the terms on which quantifiers are instantiated
  bool unfolds_all = true;
};
constexpr std::array<Depths, unlimited_reach> depths_by_reach{{{0, 1}, {1, 1}, {1, 2}, {2, 2}}};
constexpr Depths depths_of_outline{1, 2, false};
constexpr int depth_of_cheap_axioms = 3;

// Whether it helps the formulas around a part that the part is true, or that it is false.
enum Polarity : unsigned { positive = 1, negative = 2, either = 3 };

unsigned flipped(unsigned polarity) { return polarity == either ? either : polarity ^ either; }

unsigned polarity_of_operands(Formula formula, unsigned own) {
  if (formula->op == Op::negation) return flipped(own);
  return formula->op == Op::conjunction ? own : either;
}

// The integers at which a comparison with the variable comes to make the formula false, as in
// Cooper's elimination of quantifiers.
void add_boundaries(Formula variable, Formula formula, unsigned polarity, Terms& boundaries,
                    std::set<std::pair<int, unsigned>>& seen) {
  if (!formula->has_variables || !seen.emplace(formula->id, polarity).second) return;
  for (int side = 0; side < 2 && (formula->op == Op::equality || formula->op == Op::at_most);
       ++side) {
    const Formula other = formula->operands[1 - side];
    if (formula->operands[side] != variable || other->has_variables) continue;
    if (formula->op == Op::equality || (polarity & negative) != 0) boundaries.push_back(other);
    if (formula->op == Op::at_most && (polarity & positive) != 0)
      boundaries.push_back(other + (side == 0 ? 1 : -1));
  }
  for (const Formula part : formula->operands)
    add_boundaries(variable, part, polarity_of_operands(formula, polarity), boundaries, seen);
}

// A quantifier over neighbours is as deep as their centre, and another as its nearest argument.
int nearest_depth(Formula atom) {
  if (const auto centre = atom->function->centre)
    return takes_no_process(atom->operands[*centre]) ? 0 : atom->operands[*centre]->depth;
  int depth = std::max(atom->depth, 0);
  for (const Formula argument : atom->operands) {
    if (argument->has_subject == atom->has_subject && argument->sort == Sort::process)
      depth = std::min(depth, takes_no_process(argument) ? 0 : argument->depth);
  }
  return depth;
}

// What the instances of a body bring in.
enum class Nesting { flat, nearby, everywhere };

Nesting nesting_of(Formula body) {
  Nesting most = Nesting::flat;
  std::set<int> seen;
  for (Terms open{body}; !open.empty();) {
    const Formula next = open.back();
    open.pop_back();
    if (!next->has_variables || !seen.insert(next->id).second) continue;
    if (next->op == Op::application && next->function->is_defined)
      most = std::max(most, next->function->is_about_all ? Nesting::everywhere : Nesting::nearby);
    open.insert(open.end(), next->operands.begin(), next->operands.end());
  }
  return most;
}

class Grounder {
 public:
  Grounder(Formulas& formulas, int reach)
      : formulas_(formulas),
        depths_(reach == outline_reach ? depths_of_outline : depths_by_reach.at(reach)) {}

  void require(Formula formula, unsigned polarity) { pending_.emplace_back(formula, polarity); }

  std::optional<Grounding> run(std::size_t most_nodes) && {
    while (!pending_.empty()) {
      if (formulas_.size() > most_nodes) return std::nullopt;
      const auto [formula, polarity] = pending_.front();
      pending_.pop_front();
      visit(formula, polarity);
    }
    for (const Formula term : terms_) {
      if (term->sort == Sort::process) result_.processes.push_back(term);
    }
    return std::move(result_);
  }

 private:
  struct Universal {
    Formula atom;
    Formula body;  // with the atom's arguments
    int depth = 0;
    Nesting nesting = Nesting::flat;
  };

  void add(Formula instance) { define(instance, instance); }

  void visit(Formula formula, unsigned polarity) {
    assert(!formula->has_variables);
    if (std::cmp_less_equal(seen_.size(), formula->id)) seen_.resize(2 * formulas_.size());
    const unsigned earlier = seen_[formula->id];
    const unsigned added = polarity & ~earlier;
    if (added == 0) return;
    seen_[formula->id] |= added;
    for (const Formula part : formula->operands) visit(part, polarity_of_operands(formula, added));
    if (formula->op != Op::application) return;
    if (formula->function->body.is_set()) unfold(formula, added);
    if (earlier == 0) meet(formula);
  }

  void meet(Formula term) {
    Function& function = *term->function;
    int depth = 0;
    for (const Formula argument : term->operands) {
      if (argument->has_subject == term->has_subject && !takes_no_process(argument))
        depth = std::max(depth, argument->depth);
    }
    for (Axiom& axiom : function.axioms) {
      if (depth > (axiom.is_cheap ? depth_of_cheap_axioms : depths_.axioms)) continue;
      add(formulas_.with_arguments(formulas_.statement_of(axiom, function), term->operands));
    }
    const bool is_instance =
        term->sort == Sort::process
            ? function.role != Function::Role::auxiliary
            : term->sort == Sort::integer && (function.role == Function::Role::subject ||
                                              (function.is_variable && term->depth == 0));
    if (!is_instance || term->depth > depths_.instances) return;
    terms_.push_back(term);
    for (const Universal& universal : universals_) offer(universal, term);
  }

  void unfold(Formula atom, unsigned polarity) {
    const Function& function = *atom->function;
    const Universal universal{atom, formulas_.with_arguments(function.body, atom->operands),
                              nearest_depth(atom), nesting_of(function.body)};
    if (!depths_.unfolds_all && function.is_about_all && universal.nesting == Nesting::everywhere)
      return;
    if ((polarity & negative) != 0) {
      const Formula exception = !at(universal, formulas_.apply(*function.witness, atom->operands));
      define(atom || exception, exception);
    }
    if ((polarity & positive) == 0) return;
    universals_.push_back(universal);
    for (const Formula term : terms_) offer(universal, term);
    if (function.bound->sort != Sort::integer) return;
    Terms boundaries;
    std::set<std::pair<int, unsigned>> seen;
    add_boundaries(function.bound, universal.body, positive, boundaries, seen);
    for (const Formula boundary : boundaries) instantiate(universal, boundary);
  }

  Formula at(const Universal& universal, Formula term) {
    return formulas_.substitute(universal.body, {{universal.atom->function->bound, term}});
  }

  // Whether the instance is worth its size. Any answer is sound.
  bool is_near(const Universal& universal, Formula term) const {
    const Formula atom = universal.atom;
    // A variable's value serves the quantifiers over numbers at the same process.
    if (term->sort == Sort::integer && term->function->is_variable)
      return std::ranges::count(atom->operands, term->operands.front()) > 0;
    if (takes_no_process(term) && universal.depth == 0) return true;
    // Each of these instances has a witness that may be anywhere in the network.
    if (universal.nesting == Nesting::everywhere && term->sort == Sort::process)
      return takes_no_process(term) || (term->depth == 1 && depths_.axioms > 1);
    // What is said of all processes is used at each, unless that brings in its neighbours.
    if (atom->depth < 0 ||
        (atom->function->is_about_all && !atom->has_subject && universal.depth == 0))
      return universal.nesting == Nesting::flat || term->depth <= depths_.axioms;
    if (term->depth <= (universal.depth > 0 ? 0 : 1)) return true;
    // Away from the subjects, only the processes one link before or after its own are near.
    const auto centre = atom->function->centre;
    return std::ranges::any_of(atom->operands, [&](Formula own) {
      return own->sort == Sort::process && (!centre || own == atom->operands[*centre]) &&
             (std::ranges::count(term->operands, own) > 0 ||
              std::ranges::count(own->operands, term) > 0);
    });
  }

  void offer(const Universal& universal, Formula term) {
    if (term->sort == universal.atom->function->bound->sort && is_near(universal, term))
      instantiate(universal, term);
  }

  void instantiate(const Universal& universal, Formula term) {
    const Formula instance = at(universal, term);
    define(implies(universal.atom, instance), instance);
  }

  // A quantifier occurs in its own instances with the other polarity, which asks for nothing more.
  void define(Formula clause, Formula consequence) {
    if (clause.is(true) || !added_.insert(clause->id).second) return;
    result_.instances.push_back(clause);
    require(consequence, positive);
  }

  Formulas& formulas_;
  Depths depths_;
  std::deque<std::pair<Formula, unsigned>> pending_;
  std::vector<unsigned> seen_;  // the polarities, by id
  std::set<int> added_;
  std::vector<Universal> universals_;
  Terms terms_;
  Grounding result_;
};

}  // namespace

std::optional<Grounding> ground(Formulas& formulas, const Terms& roots, int reach,
                                std::size_t most_nodes) {
  Grounder grounder(formulas, reach);
  for (const Formula root : roots) grounder.require(root, positive);
  return std::move(grounder).run(most_nodes);
}

}  // namespace settle::logic
