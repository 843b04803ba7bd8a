// Small random protocols with faults, families of actions, channels or interactions.
#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "core/language/protocol.h"

namespace settle::reference {

struct ModelCase {
  std::string text;  // with its daemon and its faults
  std::string graph;
  std::set<std::string> features;  // such as "lossy channels"
  std::string layer;               // the module that it imports, if it is a composition

  std::shared_ptr<const Protocol> load() const;
};

// The same seed gives the same case on every machine. The only errors in a model are a
// full channel, and a link without a legitimate past.
ModelCase generate_model(std::uint64_t seed);

}  // namespace settle::reference
