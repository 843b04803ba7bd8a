// One instance of a problem, compiled once for all candidates.
#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "checker/request.h"
#include "checker/runtime/context.h"
#include "specs/query.h"

namespace settle::synthesis {

// An instance, with the claims that must hold on it.
struct Goal {
  Instance instance;
  Request request;
};

// Why a candidate is no solution. It has a trace, unless a `witness` has none.
struct Refutation {
  const Question* question = nullptr;
  const Query* query = nullptr;
  std::optional<Trace> trace;
};

class CompiledNetwork {
 public:
  // Throws Error as the compiler does.
  explicit CompiledNetwork(Goal goal);

  const Instance& instance() const { return goal_.instance; }
  const Model& model() const { return model_; }
  const std::vector<Question>& questions() const { return questions_; }
  bool is_small() const { return is_small_; }
  // It is a population in which only their states tell the members apart.
  bool has_alike_members() const;
  std::int64_t work_of_a_check() const { return work_; }

  // Has the checker try the candidate that is in the holes. Throws the Error that it meets.
  std::vector<Refutation> check(Context& context) const;

 private:
  Goal goal_;
  Compiler compiler_;
  Model model_;
  std::vector<Question> questions_;
  bool is_small_ = false;
  std::int64_t work_ = 0;
};

}  // namespace settle::synthesis
