// Looks at the parts of expressions, and moves them from one frame to another.
#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "core/language/build.h"
#include "core/language/protocol.h"

namespace settle::logic {

bool is_binder(const Expr& expr);  // its second operand has one more local
bool is_all_processes(const Expr& expr);
// These two do not look into definitions, which have frames of their own.
bool has_part(const Expr& expr, const std::function<bool(const Expr&)>& test);
bool uses(const Expr& expr, int local);
// It goes through all processes, perhaps in a definition.
bool is_about_all(const Protocol& protocol, const Expr& expr);

// Puts the arguments in place of the first locals, and numbers the others from `frame` on. No
// argument may have a binder in it.
ExprPtr with_arguments(const ExprPtr& expr, const std::vector<ExprPtr>& arguments, int frame);

// The frame of a part: some prefixes of a claim, and then one local for each of the sets.
struct Subjects {
  int size() const { return prefixes + static_cast<int>(sets.size()); }
  Subjects with(ExprPtr set) const {
    Subjects more = *this;
    more.sets.push_back(std::move(set));
    return more;
  }
  ExprPtr last() const { return make_local(size() - 1, {}); }

  int prefixes = 0;
  std::vector<ExprPtr> sets;
};

// Leaves out the subjects that nothing speaks of.
void drop_unused(Subjects& subjects, ExprPtr& expr);
// The body of a call, if its arguments can stand anywhere in it. Otherwise it is null.
ExprPtr unfolded(const Protocol& protocol, const Subjects& subjects, const ExprPtr& expr);
// A set that does not depend on the configuration and includes this one, or null.
ExprPtr fixed_superset(const Protocol& protocol, const Subjects& subjects, const ExprPtr& set);

// Visits the expression and, while `visit` returns true, its parts and those of its definitions.
// The variable of a quantifier becomes a subject, as long as there are fewer than `most_subjects`.
using PartVisitor = std::function<bool(const Subjects&, const ExprPtr&, bool is_condition)>;
void for_each_part(const Protocol& protocol, Subjects subjects, ExprPtr expr, bool is_condition,
                   std::size_t most_subjects, const PartVisitor& visit);

}  // namespace settle::logic
