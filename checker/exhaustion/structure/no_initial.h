// The error of a model whose `initial` no configuration meets.
#pragma once

#include "core/base/error.h"
#include "core/language/protocol.h"

namespace settle {

// A caller that tries many networks may pass over such a one.
class NoInitialConfiguration : public Error {
 public:
  explicit NoInitialConfiguration(Span where, std::string advice = {})
      : Error("no configuration is initial", std::move(where), std::move(advice)) {}

  static NoInitialConfiguration of(const Protocol& protocol) {
    return NoInitialConfiguration(
        protocol.initial->span,
        protocol.faults.precede_the_start()
            ? "a fault needs a legitimate configuration that `initial` leads to, and "
              "something in it to change"
            : "");
  }
};

}  // namespace settle
