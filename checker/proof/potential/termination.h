// Proves that every execution is finite, by a potential or a lexicographic ranking.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/runtime/context.h"
#include "core/model/model.h"
#include "specs/certificate.h"

namespace settle {

struct Termination {
  // If it is there, the plain evaluator has checked it. Then each execution from each configuration
  // ends, whatever the coins and the fairness, and so it ends in a terminal configuration. Nothing
  // is said about evaluation errors: a configuration that has one counts as having no move.
  std::shared_ptr<const Certificate> certificate;
  // On one network: no execution has more moves, steps or rounds than this.
  std::optional<std::int64_t> most_moves;

  // Without a certificate: why there is none, in sentences.
  std::string reason;
  // On one network, unless it is empty: an endless execution takes only these, from some point on.
  std::vector<Move> suspects;
  bool is_cut_short = false;  // a search that is not quick may find more
};

// Work that is too large gives a reason. Throws Unfinished at a limit of the context.
Termination prove_termination(const Model& model, bool with_environment, bool is_quick,
                              Context& context);

}  // namespace settle
