// How much work a proof may still take.
//
// Work is counted and not timed, so that a verdict does not depend on the speed of the machine. It
// does depend on the version of CaDiCaL, whose conflicts are part of the count. One unit is meant
// to take about a microsecond.
#pragma once

#include <cstdint>
#include <exception>

#include "checker/runtime/context.h"

namespace settle::sat {

class OutOfEffort : public std::exception {
 public:
  const char* what() const noexcept override { return "the effort is spent"; }
};

class Budget {
 public:
  Budget(const Context& context, std::int64_t work) : context_(context), left_(work) {}
  // A part of another budget. What it spends is spent of that one too.
  Budget(Budget& whole, std::int64_t parts)
      : context_(whole.context_), whole_(&whole), left_(whole.left_ / parts) {}

  const Context& context() const { return context_; }
  std::int64_t left() const { return left_; }

  // Counts work that is done.
  void record(std::int64_t work) {
    for (Budget* budget = this; budget != nullptr; budget = budget->whole_) budget->left_ -= work;
  }
  // Counts work that is about to be done. Throws OutOfEffort, or as Context::poll does.
  void spend(std::int64_t work) {
    constexpr std::int64_t between_polls = 1 << 12;
    if (left_ < work) throw OutOfEffort();
    record(work);
    if ((unpolled_ += work) < between_polls) return;
    unpolled_ = 0;
    context_.poll();
  }

 private:
  const Context& context_;
  Budget* whole_ = nullptr;
  std::int64_t left_;
  std::int64_t unpolled_ = 0;
};

}  // namespace settle::sat
