// The value of a term at a packed configuration.
//
// A long term is mostly a sum or a conjunction of parts that each read a few neighbours. Those
// parts are looked up by their views, and only what joins them is evaluated each time.
#pragma once

#include <vector>

#include "checker/exhaustion/space/packing.h"
#include "checker/exhaustion/space/view_table.h"

namespace settle::engine {

// Each copy may go to a thread of its own.
class KeyFunction {
 public:
  // The term reads cells only. The packing must outlive it.
  KeyFunction(const Model& model, const Packing& packing, Term term);

  std::int64_t operator()(const std::uint64_t* key);

 private:
  struct Part {
    Routine routine;
    ViewTable<std::int64_t> known;
  };

  PackedConfiguration here_;
  std::vector<Part> parts_;
  Routine joint_;
  std::vector<std::int64_t> values_;  // of the parts
};

}  // namespace settle::engine
