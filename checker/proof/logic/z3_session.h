// Z3, spoken to in SMT-LIB. The library is loaded when the first session begins, since linking it
// would slow down the start of every command.
#pragma once

#include <string>

#include "checker/runtime/context.h"

struct _Z3_context;

namespace settle::logic {

class Z3Session {
 public:
  // Throws NoProof if the library is not installed.
  explicit Z3Session(const Context& context);
  Z3Session(const Z3Session&) = delete;
  Z3Session& operator=(const Z3Session&) = delete;
  ~Z3Session();

  // Returns what Z3 replies. Throws as Context::poll does, and NoProof if Z3 reports an error.
  std::string run(const std::string& commands);

 private:
  const Context& context_;
  _Z3_context* z3_ = nullptr;
};

}  // namespace settle::logic
