// Builds the state spaces that the planner chooses, and keeps them for the next query.
#pragma once

#include <map>

#include "checker/exhaustion/space/indexed_space.h"
#include "checker/exhaustion/structure/kripke_structure.h"

namespace settle::engine {

class StateSpaces {
 public:
  // Throws Error if `initial` has an error. The other members throw Unfinished if the
  // configurations cannot fit.
  explicit StateSpaces(Planner& planner);

  Planner& planner() const { return planner_; }

  // One of these two must have chosen the store before the planner is asked for a quotient.
  // Multisets need none.
  void choose_store() {
    if (!planner_.has_multisets()) build_store();
  }
  // Takes the hashed store if at most so many configurations are reachable, and says whether it
  // did.
  bool try_hashing(std::uint64_t budget) { return try_hashing(budget, planner_.cells_to_forget()); }

  // With one node for each orbit of the quotient or, if it is null, for each configuration.
  KripkeStructure& structure_of(const Quotient* quotient);
  KripkeStructure& whole() { return structure_of(nullptr); }
  // Where a trace without a loop is looked for, once `searched` has shown that there is one. That
  // is the whole space, unless it is large and `searched` has multisets.
  KripkeStructure& for_finite_trace(KripkeStructure& searched, const Query& query);

 private:
  struct Entry {
    std::unique_ptr<Space> quotient;
    std::unique_ptr<KripkeStructure> structure;
  };

  void build_store();
  bool try_hashing(std::uint64_t budget, const CellSet& forgotten);

  Planner& planner_;
  MarkPool marks_;
  SpaceBasis basis_;
  std::unique_ptr<Space> hashed_;  // one of these two is null
  std::unique_ptr<IndexedSpace> indexed_;
  std::map<const Quotient*, Entry> entries_;
};

}  // namespace settle::engine
