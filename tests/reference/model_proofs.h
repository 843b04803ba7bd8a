// `prove` without exhaustion against the reference checker, on one generated case with faults,
// families of actions, channels or a population.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "core/language/protocol.h"

namespace settle::reference {

// For each feature of a case, how many of its claims the solver has decided. The keys are such as
// "channels: holds" and "channels, distributed: fails". There are also "claims" and "unknown".
using ProofTally = std::map<std::string, std::uint64_t>;

// Asks the claims that are wanted, and fails the test at a wrong answer. By the seed, the solver
// may leave even small picks open, and the pasts of a fault may be left unsearched. Those cases
// have the features "open picks" and "unsearched pasts".
void compare_proofs(std::uint64_t seed, const std::function<bool(const Claim&)>& is_wanted,
                    ProofTally& tally);

}  // namespace settle::reference
