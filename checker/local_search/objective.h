// What a hunt looks for: a query, as the shape of the execution that would answer it.
#pragma once

#include <optional>
#include <vector>

#include "checker/local_search/distance.h"
#include "checker/local_search/simulator.h"
#include "specs/query.h"

namespace settle::hunting {

struct Objective {
  enum class Shape {
    reach,         // a configuration with the target
    leave,         // a step from the trigger to the target
    step,          // a step with the target, while the trigger has held all along
    avoid,         // from the trigger on, no target: for ever, or for as long as can be
    deadlock,      // a configuration without the target, in which nothing is enabled
    revisit,       // a whole execution with the target again and again
    late_state,    // the target at the end of a round, as late as can be
    without_step,  // as many rounds as can be, and no step with the target
  };

  bool on_steps() const {
    return shape == Shape::step || shape == Shape::without_step || awaits_step;
  }
  bool wants_loop() const { return shape == Shape::avoid || shape == Shape::revisit; }

  Query query;
  Shape shape = Shape::reach;
  bool awaits_step = false;           // the target of `avoid` or `revisit` is about steps
  bool from_first_state = false;      // only the wait that begins there counts
  std::optional<Unit> unit;           // if the length of a wait matters
  std::optional<std::int64_t> bound;  // a longer wait refutes the claim

  // Each comment lists the roots of the terms. `step` reads `step_inputs`, and the others read
  // cells.
  IncrementalTerms state;            // is there an error; distance to the trigger; to the target
  IncrementalTerms to_trigger;       // the distance to the trigger
  IncrementalTerms to_target;        // the distance to the target
  IncrementalTerms start_condition;  // is it initial and meets `from`; distance to a good start
  IncrementalTerms meets_from;       // does it meet `from`, or is `from` an error there
  IncrementalTerms step;             // is there an error; the distance to the target
  std::vector<Input> step_inputs;
};

// Why no single execution can answer the question, or null.
const char* obstacle_to(const Model& model, const Question& question);

// The query must be a case of a question without an obstacle. `initial` is the condition on the
// configurations in which an execution may start.
Objective objective_of(const Model& model, Distances& distances, Term initial, const Query& query);

}  // namespace settle::hunting
