// The error of a pool of terms that is full, or of a set or an action with too many parts to list.
// An engine that can do without terms catches it.
#pragma once

#include "core/base/error.h"

namespace settle {

class TooManyTerms : public Error {
 public:
  using Error::Error;
};

}  // namespace settle
