// Translates expressions into formulas, as Evaluator turns them into values.
//
// Where an evaluation is an error in the model, the formula has an arbitrary value, on which
// nothing may rely. The errors are listed apart, for a proof that none occurs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/proof/translation/theory.h"

namespace settle::logic {

// An assignment that an action has made so far, if `condition` holds.
struct Write {
  Formula condition;
  Location location;
  Symbolic value;
  const Statement* statement = nullptr;
  Formula each;  // if it is set, it is the key, and there is one such write for each of its values

  Write at(const Location& target) const;  // the one of those that may be to this location
};

// Gives Untranslatable its place, and throws it on as NoProof.
void at_place(const Span& span, const std::function<void()>& translate);

Formula is_same(const Location& a, const Location& b, Formulas& formulas);

// Its members throw NoProof for what cannot be translated.
class Translator {
 public:
  struct Setting {
    const SymbolicConfiguration* now = nullptr;
    const SymbolicStep* step = nullptr;  // for `next` and `moved`
    Formula actor;                       // in an action, which may read only its neighbours
    const std::vector<Write>* writes = nullptr;
    std::vector<Hazard>* hazards = nullptr;
    Formula path;  // the condition under which the expression is evaluated, if there is one
    bool includes_overflow =
        true;  // among the hazards, although the formula has the true value then
  };

  Translator(Theory& theory, const Setting& setting, std::vector<Symbolic> frame);

  Symbolic value(const Expr& expr);
  Formula truth(const Expr& expr) { return term(expr, Sort::boolean); }
  Formula term(const Expr& expr, Sort sort);
  Symbolic set(const Expr& expr);
  Formula bound(const Expr& expr);     // after `within`
  void probability(const Expr& expr);  // it only has hazards
  Symbolic parameter(int index);

  Location location(const Expr& expr);  // of a field or a global
  Symbolic read(const Location& location);
  void hazard(Formula condition, const std::string& what, const Span& span);

 private:
  // A list from `sorted`, as the set of the pairs of an item and of what tells it from equal ones.
  struct SortedList {
    Symbolic entries;
    bool descends = false;
  };

  void overflow(Formula condition, const Span& span);
  Symbolic compute(const Expr& expr);
  Symbolic defined(const Expr& expr);
  Symbolic value_if(Formula condition, const Expr& expr);
  Formula truth_if(Formula condition, const Expr& expr);
  Symbolic in_frame(std::vector<Symbolic> frame, const Expr& expr);
  std::vector<Symbolic> operands(const Expr& expr);
  Symbolic call(const Expr& expr);
  Formula compare(const Expr& expr);
  Symbolic calculate(const Expr& expr);
  Formula on_integers(const Expr& expr, Formula a, Formula b);
  Symbolic rounded(const Expr& expr);
  Symbolic item(const Expr& expr);
  // These three are in sorted_lists.cpp.
  std::optional<SortedList> sorted_list(const Expr& expr);
  Symbolic entries_of(const Expr& collection);
  Symbolic item_by_rank(const SortedList& list, const Expr& item);
  Symbolic extreme(const Symbolic& set, bool greatest, const Expr& expr);
  Symbolic body_at(const Expr& quantifier, const Generator& generator);
  Symbolic quantify(const Expr& expr);
  Formula sum(const Expr& expr);
  Symbolic graph_function(const Expr& expr);
  Formula observe(const Expr& expr);
  std::pair<Formula, Formula> fraction(const Expr& expr);

  Theory& theory_;
  Formulas& formulas_;
  Setting setting_;
  std::vector<Symbolic> frame_;
  Terms bound_variables_;
  bool is_in_bound_ = false;
  int depth_ = 0;
  std::int64_t visits_ = 0;
};

}  // namespace settle::logic
