// Writes formulas without variables as commands of SMT-LIB 2.6.
#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "checker/proof/logic/formula.h"

namespace settle::logic {

class SmtScript {
 public:
  // The text of a term. What it needs is declared first, and each larger part is defined once.
  std::string text_of(Formula formula);
  bool has(Formula formula) const { return texts_.contains(formula->id); }
  void add_assertion(Formula formula);
  void add_comment(const std::string& text);
  // The commands since the last call.
  std::string take();

 private:
  std::string name_of(const Function& function);

  std::string commands_ = "(set-logic QF_UFLIA)\n(declare-sort Process 0)\n";
  std::unordered_map<int, std::string> texts_;
  std::set<const Function*> declared_;
};

}  // namespace settle::logic
