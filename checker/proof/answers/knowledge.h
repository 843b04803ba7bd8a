// What the proofs of one model's claims have in common.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "checker/proof/potential/termination.h"
#include "checker/proof/search/invariants.h"
#include "checker/proof/tuning.h"

namespace settle::sat {

struct Knowledge {
  // It is looked for when a claim first needs it, and again if a deep attempt may find more.
  const Termination& termination(bool with_environment, bool deep);

  const Model& model;
  Context* context;
  // They assume that no step has an evaluation error.
  Invariants invariants;
  // Why the absence of such errors is unproved, if it is. Then no claim is said to hold.
  std::optional<std::string> doubt;
  std::map<bool, Termination> terminations;
  bool is_stored = false;  // a stored proof is checked, so no long counterexample is looked for
};

// One attempt at a claim. The first is shallow, so that a hard claim does not delay the easy ones.
struct Attempt {
  int depth() const { return deep ? proof_tuning::full_depth : proof_tuning::shallow_depth; }

  Knowledge& knowledge;
  Budget& budget;
  bool deep = false;
};

}  // namespace settle::sat
