// Writes formulas as commands of SMT-LIB 2.6.
#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "checker/proof/logic/formula.h"

namespace settle::logic {

class SmtScript {
 public:
  // With quantifiers, each function comes with its axioms, and each `all` with its definition.
  explicit SmtScript(bool has_quantifiers);

  // The text of a term. What it needs is declared first, and each larger part is defined once.
  std::string text_of(Formula formula);
  bool has(Formula formula) const { return texts_.contains(formula->id); }
  void add_assertion(Formula formula);
  void add_comment(const std::string& text);
  // The commands since the last call.
  std::string take();

 private:
  std::string name_of(Function& function, Formulas& formulas);

  bool has_quantifiers_;
  std::string commands_;
  std::vector<std::pair<Function*, Formulas*>> without_axioms_;
  std::unordered_map<int, std::string> texts_;
  std::set<const Function*> declared_;
};

}  // namespace settle::logic
