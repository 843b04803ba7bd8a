// Sets of configurations, and of steps, as decision diagrams.
//
// Each cell has a level for its digit, and right below it one for its digit after a step. Each
// actor has a level that says which action it takes in a step, if any. Each fairness constraint has
// a pair of levels like those of a cell, for whether the round under way has served it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "checker/runtime/context.h"
#include "core/base/count.h"
#include "core/model/model.h"
#include "core/model/term_diagrams.h"

namespace settle::engine {

struct Levels {
  Levels(const Model& model, std::vector<Table> kept_digits);

  // By cell, in ascending order. A level has an edge for each, so a wide variable costs only as
  // much as the values that it is known to take.
  std::vector<Table> digits;
  std::vector<std::uint64_t> widths;
  std::vector<int> of_cell;
  std::vector<int> of_constraint;
  // Digit 0 says that the actor stays, and i + 1 that it takes actions[i]. If there are coins, each
  // alternative has a digit of its own, and a level follows that lets a relation write this one.
  std::vector<int> of_actor;
  std::vector<std::vector<int>> actions;                 // by actor
  std::vector<std::vector<std::size_t>> of_alternative;  // by actor, the digit of each
  // For a cell that several actors write: 0 if none of them does in a step, or else 1 + the
  // position of one that does among `writers`.
  std::map<int, int> of_writer;
  std::vector<std::vector<int>> writers;  // by cell
  std::vector<bool> is_after;             // by level: it has a digit after a step
  // By level: it only says how a step comes about. That is so for actors and writers, and for what
  // a step notes in a shared channel.
  std::vector<bool> is_label;
};

class SymbolicSpace;

// A diagram that lasts through the collection of garbage. The space must outlive it.
class DiagramSet {
 public:
  DiagramSet(SymbolicSpace& space, Diagram diagram);
  DiagramSet(const DiagramSet& other) : DiagramSet(*other.space_, other.diagram()) {}
  DiagramSet& operator=(const DiagramSet& other);
  ~DiagramSet();

  SymbolicSpace& space() const { return *space_; }
  Diagram diagram() const;
  bool empty() const { return diagram() == DiagramTable::nowhere; }
  bool intersects(const DiagramSet& other) const { return !(*this & other).empty(); }
  bool operator==(const DiagramSet& other) const { return diagram() == other.diagram(); }

  DiagramSet operator|(const DiagramSet& other) const;
  DiagramSet operator&(const DiagramSet& other) const;
  DiagramSet operator-(const DiagramSet& other) const;
  DiagramSet& operator|=(const DiagramSet& other) { return *this = *this | other; }
  DiagramSet& operator&=(const DiagramSet& other) { return *this = *this & other; }
  DiagramSet& operator-=(const DiagramSet& other) { return *this = *this - other; }

 private:
  SymbolicSpace* space_;
  std::size_t root_;
};

// Applies `next` until it changes nothing.
template <class Next>
DiagramSet fixpoint(DiagramSet set, const Next& next) {
  for (DiagramSet before = set; (set = next(set)) != before;) before = set;
  return set;
}

// For each level, one of its edges.
using Assignment = std::vector<std::uint32_t>;

class SymbolicSpace final : public TermDiagrams {
 public:
  SymbolicSpace(const Model& model, Levels levels, Context& context);

  const Model& model() const { return model_; }
  Context& context() const { return context_; }
  const Levels& levels() const { return levels_; }

  DiagramSet set(Diagram diagram) { return {*this, diagram}; }
  DiagramSet copy_of(const DiagramSet& foreign);  // of a space with the same levels
  DiagramSet where(Term condition) { return set(of(condition)); }
  // From now on, terms may read this nested claim before a step.
  void define_nested(int claim, const DiagramSet& holds) { nested_.insert_or_assign(claim, holds); }
  // A term that holds just in the set.
  Term term_for(const DiagramSet& set);
  bool has_nested(int claim) const { return nested_.contains(claim); }

  Diagram digit_of(int cell, bool after_step);
  int actor_in(const Input& moved) const;

  // Where the level has one of the wanted digits.
  template <class Wanted>
  Diagram with_digit(int level, const Wanted& wanted) {
    return branch(level, [&](std::size_t digit) { return wanted(digit) ? everywhere : nowhere; });
  }

  // How many configurations a set has.
  Count count(const DiagramSet& set) const;

  // A member of a set that is not empty: one that differs from `other` in few or in many digits.
  enum class Likeness { near, far };
  Assignment pick(const DiagramSet& set, Assignment other, Likeness wanted = Likeness::near) const;
  Assignment least(const DiagramSet& set) const;
  bool contains(const DiagramSet& set, const Assignment& member) const;
  // The set of just that configuration, perhaps with what the round has served.
  DiagramSet only(const Assignment& member, bool with_round = false);
  Digits digits_of(const Assignment& member) const;

  // From now on it may spend so much effort in all, and so much on each operation.
  void set_budget(std::uint64_t total, std::uint64_t each);
  // If much has been built since the last collection, it first drops every diagram that no
  // DiagramSet holds.
  void begin_operation();
  void collect_garbage();

 private:
  friend class DiagramSet;

  Diagram of_input(const Input& input) override;

  const Model& model_;
  Context& context_;
  Levels levels_;
  std::vector<Diagram> roots_;
  std::vector<std::size_t> free_roots_;
  std::size_t words_for_a_collection_;
  std::uint64_t budget_ends_at_ = any_effort;
  std::uint64_t effort_for_each_ = any_effort;
  std::map<int, DiagramSet> nested_;
};

}  // namespace settle::engine
