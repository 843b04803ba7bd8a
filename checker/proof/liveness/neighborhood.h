// A small solver for two steps, in which only the actions of a few processes are stated. The other
// processes may move too, so whatever it rules out is impossible in the whole network.
#pragma once

#include <array>
#include <boost/dynamic_bitset.hpp>
#include <optional>
#include <vector>

#include "checker/proof/liveness/step_terms.h"
#include "checker/proof/search/unrolling.h"

namespace settle::sat {

// Some processes, which see their own variables, those of their neighbours, and the globals.
class Place {
 public:
  Place(const Network& network, std::vector<Process> processes);
  static Place whole(const Network& network);

  const std::vector<Process>& processes() const { return processes_; }  // ascending
  bool is_whole() const { return has_.all(); }
  bool has(Process p) const { return has_[p]; }
  bool sees(const Support& support) const;

 private:
  std::vector<Process> processes_;
  boost::dynamic_bitset<> has_;
  boost::dynamic_bitset<> seen_;
};

// What each actor can do to a cell, as far as that cell alone tells. So a neighbourhood knows that
// only the holder of a token passes it on, without the guards of all the other processes.
struct WriteSummaries {
  struct Write {
    friend auto operator<=>(const Write&, const Write&) = default;

    int actor = 0;
    Term only_if = true_term;
    std::optional<Term> digit;
  };

  WriteSummaries(const Model& model, StepTerms& step_terms, bool with_environment);

  std::vector<int> actors;  // that may move
  std::vector<std::vector<Write>> by_cell;
};

// It adds no term to the model, so several may work side by side.
class Neighborhood {
 public:
  Neighborhood(const Model& model, const WriteSummaries& summaries, const Place& place,
               Budget& budget);

  Circuit& circuit() { return circuit_; }
  Literal holds(Term term) { return encoder_.holds(term); }
  // The inputs of all terms so far, and their values in the last solution.
  const std::vector<Input>& inputs() const { return inputs_; }
  std::vector<std::int64_t> values() const;

 private:
  std::vector<int> movers() const;
  Number number_for(const Input& input);
  Number digit_after(Unrolling& step, int cell);
  Literal moves_outside(Unrolling& step, int actor);

  const Model& model_;
  const WriteSummaries& summaries_;
  const Place& place_;
  Circuit circuit_;
  Arithmetic arithmetic_{circuit_};
  std::array<Unrolling, 2> steps_;
  Encoder encoder_;
  std::vector<Input> inputs_;
  std::vector<Number> numbers_;
};

}  // namespace settle::sat
