// The answers of a report, and a trace as a row of panels. Every picture is drawn from these.
#pragma once

#include <string>
#include <vector>

#include "checker/job/job.h"

namespace settle {

// One answer as a picture shows it. It points into its job and its report.
struct ShownAnswer {
  const Named* declaration = nullptr;
  const Scope* scope = nullptr;
  std::string kind;  // "property", "query", "lemma", "measure" or "simulation"
  std::string answer;
  std::string notes;
  std::string explanation;
  const Trace* trace = nullptr;
  bool waits = false;  // the trace's focus is where something starts to wait, or is broken
  const Certificate* certificate = nullptr;
  const ClaimResult* proved = nullptr;  // the answer, if it has a proof
};

std::vector<ShownAnswer> answers_to_show(const Job& job, const Report& report);

// The one to show first: a failed property, else any other with a trace. Null if none has one.
const ShownAnswer* leading_answer(const std::vector<ShownAnswer>& answers);

// Such as "convergence fails, for q = 2".
std::string title_of(const Instance& instance, const ShownAnswer& shown);

// One configuration, and what happens in it.
struct Panel {
  enum class Part { approach, stem, loop, trap };

  const Configuration* state = nullptr;
  Part part = Part::stem;
  std::string title;               // such as "State 3"
  std::vector<std::string> marks;  // such as "the loop starts"
  int ends_round = 0;
  int open_round = 0;  // in the last state: the round that has begun and not ended
  std::vector<Move> enabled;
  // The steps from here: several only in a trap, and none at the end. An outcome is a panel's
  // index.
  std::vector<TrapState::Choice> choices;
};

// The approach, the states, and the places of a trap, whose place 0 is the last state.
std::vector<Panel> panels_of(const Instance& instance, const ShownAnswer& shown);

// The widest name and value among the cells of processes, and the most cells of one, in characters.
struct CardSize {
  std::size_t columns = 0;
  std::size_t rows = 0;      // with one for the mark of a faulty process
  std::size_t on_links = 0;  // the widest label of a channel
};

CardSize card_size(const Instance& instance, const std::vector<Panel>& panels);

std::string link_label(const Instance& instance, const Cell& channel, const Value& messages);

// The name of a process, with its id and whether it is the root if the protocol reads them.
std::string card_title(const Instance& instance, Process p);

}  // namespace settle
