// Terms as decision diagrams, on levels that a subclass gives to their inputs.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "core/model/diagram_table.h"
#include "core/model/term.h"

namespace settle {

class TermDiagrams : public DiagramTable {
 public:
  TermDiagrams(const Terms& terms, DiagramTable table)
      : DiagramTable(std::move(table)), terms_(terms) {}
  TermDiagrams(const TermDiagrams&) = delete;
  TermDiagrams& operator=(const TermDiagrams&) = delete;
  virtual ~TermDiagrams() = default;

  Diagram of(Term term);
  // An operation with two operands, on the leaves of two diagrams.
  Diagram apply(Op op, Diagram a, Diagram b);

  void keep_only(std::span<Diagram> roots) {
    DiagramTable::keep_only(roots);
    built_.clear();
  }
  void clear() {
    DiagramTable::clear();
    built_.clear();
  }

 protected:
  const Terms& terms() const { return terms_; }
  // Builds a term whose operands are built.
  void build_from_operands(Term term) {
    if (!built_.contains(term)) built_.emplace(term, of_node(term));
  }

 private:
  using Inner = std::unordered_set<Term>;

  virtual Diagram of_input(const Input& input) = 0;
  Diagram of_node(Term term);
  Diagram of_chain(Term chain, const Inner& inner, std::optional<std::int64_t> ceiling);
  std::optional<Term> compared_sum(Term term) const;

  const Terms& terms_;
  std::unordered_map<Term, Diagram> built_;
  std::unordered_map<Op, Operation> operations_;
};

}  // namespace settle
