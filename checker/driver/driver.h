// Gives the open questions of a request to one engine after another. It holds each to the limits,
// has the replayer confirm each trace, and publishes each answer as it comes.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/driver/engine.h"

namespace settle {

// Runs the task, and returns the limit or the refusal of the system that stopped it, if one did.
std::optional<Unfinished> stop_of(const std::function<void()>& task);

// While it lives, the thread that made it is under the context's limits.
class Driver {
 public:
  Driver(const Problem& problem, const Request& request, Context& context);

  void run(const Turn& turn);
  // The engines work on the open claims at once, as far as there are threads. The first in the list
  // that decides a claim gives its answer, whichever is first in time, and an engine is stopped
  // when earlier ones have decided all its claims. So the report does not depend on the threads.
  void run_side_by_side(const std::vector<Turn>& turns);
  // Work that is no engine's. Returns what stopped it, which the report then names too.
  std::optional<Unfinished> attempt(const std::string& name, const std::function<void()>& task);

  // Adds the protocol's lemmas to the questions. The report has those that get an answer or a
  // reason.
  void add_lemmas();
  // From now on, the engines get only these of the open claims.
  void turn_to(std::vector<int> claims) { turned_to_ = std::move(claims); }
  bool holds(int claim) const;
  bool has_open_claims() const;  // among those of the request
  Report take_report();

 private:
  using Results = std::vector<ClaimResult*>;
  struct Lane;

  Results open_claims();
  Request request_for(const Results& claims, bool with_measures) const;
  void ask(Engine& engine, const Turn& turn, Results taken);
  ClaimResult answer_of(Engine& engine, int claim) const;
  Report run_apart(const Lane& lane, const Facts& facts) const;
  template <class Result>
  void fill_in(Result& result, const std::string& name, const std::function<void()>& answer);
  void adopt(ClaimResult& result, ClaimResult found, Turn::Reason reason);
  void merge(const Results& claims, Report found, Turn::Reason reason);
  void note(const std::optional<Unfinished>& stop);

  Problem problem_;
  const Request& request_;
  Context& context_;
  Context::Scope scope_;
  Facts facts_;
  Report report_;
  std::optional<Unfinished> halted_;  // why no more work is begun
  std::optional<std::vector<int>> turned_to_;
  std::set<int> added_lemmas_;  // which the request does not have
  int tasks_done_ = 0;
  bool is_first_turn_ = true;
};

}  // namespace settle
