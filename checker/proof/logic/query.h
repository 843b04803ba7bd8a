// Asks a solver which of several goals contradict some premises.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/proof/logic/grounding.h"
#include "checker/proof/logic/smt_lib.h"
#include "checker/proof/logic/z3_session.h"

namespace settle::logic {

struct Premise {
  Formula formula;
  std::string words;  // what it says, for the reader of a certificate
  int source = -1;    // the caller's number for it, if the caller asks whether it was needed
};

struct Outcome {
  enum class Kind { contradiction, possible, undecided };

  Kind kind = Kind::undecided;
  std::vector<int> sources;  // of the premises that a contradiction needs
};

class Query {
 public:
  // A step of the solver may take `most_work`, in units of about a microsecond.
  Query(Formulas& formulas, std::vector<Premise> premises, Terms goals, int reach,
        std::int64_t most_work, const Context& context);

  // Whether the premises and this goal can all hold. One model often answers for many goals.
  Outcome decide(std::size_t goal);
  std::int64_t work() const { return work_; }  // that it has taken so far

  // These are about the last goal that the solver found possible. A Boolean is 0 or 1, and a
  // process is the position of the first of `processes` that it equals, or -1.
  const Terms& processes() const { return grounding_.value().processes; }
  std::vector<std::int64_t> values_of(const Terms& terms);
  bool occurs(Formula term) const { return script_.has(term); }  // or else its value means nothing

  // A script that any solver answers with `unsat`, if the goal is a contradiction.
  std::string certificate(std::size_t goal, const std::string& title) const;

 private:
  std::string run(const std::string& commands);
  Formula switch_of(const char* kind, std::size_t number);

  Formulas& formulas_;
  std::vector<Premise> premises_;
  Terms goals_;
  std::optional<Grounding> grounding_;
  std::vector<bool> is_possible_;
  std::string assumptions_;
  bool is_grounded_;
  SmtScript script_;
  std::optional<Z3Session> session_;
  std::int64_t most_work_;
  std::int64_t work_ = 0;
  std::int64_t resources_ = 0;  // as Z3 counts them
};

}  // namespace settle::logic
