// Tiny protocols with many claims about the same few conditions, under every prefix. So a true
// claim often differs from a false one only in what keeps a proof from using it as a lemma.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace settle::reference {

struct ScopedClaims {
  std::string protocol;             // without a claim
  std::vector<std::string> claims;  // what follows `property NAME:`
};

ScopedClaims draw_scoped_claims(std::uint64_t seed);

}  // namespace settle::reference
