// What the driver asks of an engine. An engine says which claims it can take, as with `canHandle`
// in Storm, and answers each with a verdict and its evidence. Limits, the confirmation of traces
// and the published report are left to the driver.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/request.h"
#include "checker/runtime/context.h"
#include "specs/query.h"

namespace settle {

// One network or, without an instance, all connected networks of that degree or less. A degree of 0
// is no bound.
struct Problem {
  const Protocol& protocol;
  const Instance* instance = nullptr;
  int max_degree = 0;
};

// What earlier engines have proved, and any later one may assume.
struct Facts {
  // Neither `initial` nor a step that can be reached has an evaluation error.
  bool model_has_no_errors = false;
  // Claims `always P` whose P holds wherever an execution can go, even one that breaks the daemon's
  // bound. The driver keeps this list.
  std::vector<int> invariants;
};

// An engine lives for one turn. Each of its members may throw Unfinished at a limit, and Error for
// an error in the model.
class Engine {
 public:
  struct Setting {
    const Problem& problem;
    const Request& request;  // its effort is the budget of each claim
    Facts& facts;
    Report& report;  // the answers so far, to which an engine may add warnings and counts
    Context& context;
  };
  // Runs a named piece of work. If a limit stops it, the report says so and the engine goes on.
  using RunTask = std::function<void(const std::string&, const std::function<void()>&)>;

  explicit Engine(const Setting& setting)
      : problem_(setting.problem),
        request_(setting.request),
        facts_(setting.facts),
        report_(setting.report),
        context_(setting.context) {}
  virtual ~Engine() = default;

  // Nothing if it can take the claim. Otherwise why not, or no text if that would tell a user
  // nothing. This must be quick.
  virtual std::optional<std::string> objection_to(int /*claim*/) const { return std::nullopt; }
  virtual bool takes_measures() const { return false; }
  // Such claims are asked first, in the order of the protocol.
  virtual bool wants_early(int /*claim*/) const { return false; }

  // An engine that works on all its questions at once returns its report here, with each trace
  // confirmed. It is then not asked for single answers.
  virtual std::optional<Report> answer_together(const Request& /*taken*/) { return std::nullopt; }

  // The work that all single answers need. If a limit stops it, no engine runs after it.
  virtual void prepare() {}
  // The driver confirms and explains the trace. An unknown answer says why.
  virtual ClaimResult answer(int /*claim*/) { return {}; }
  // If a limit stops it when it has part of the answer, it returns that and sets `stopped`.
  virtual MeasureResult measure(int /*index*/, std::optional<Unfinished>& /*stopped*/) {
    return {};
  }

  // It is called last, even if the engine was given no question.
  virtual void finish(const RunTask& /*run*/) {}

 protected:
  const Problem& problem_;
  const Request& request_;
  Facts& facts_;
  Report& report_;
  Context& context_;
};

// An entry of a portfolio.
struct Turn {
  // What becomes of the engine's reason for leaving a claim unknown.
  enum class Reason { replaces_earlier, follows_earlier, is_left_out };

  std::string task;  // what the progress line calls its preparation
  std::function<std::unique_ptr<Engine>(const Engine::Setting&)> make;
  Reason reason = Reason::replaces_earlier;
  bool splits = false;  // side by side with others, each claim gets an engine of its own
  // Side by side, it waits up to so many seconds for the earlier engines on its claims, which may
  // make its work needless. That changes no answer.
  double delay = 0;
};

// The explanation of a `witness` claim that fails.
inline const char* why_no_witness(const Question& question) {
  return question.cases.size() == 1 ? "No configuration has it."
                                    : "For some case of its `forall`, no configuration has it.";
}

// For Turn::make. The arguments are copied, and follow the setting in the constructor's call.
template <class Kind, class... Arguments>
auto maker_of(Arguments... arguments) {
  return [=](const Engine::Setting& setting) -> std::unique_ptr<Engine> {
    return std::make_unique<Kind>(setting, arguments...);
  };
}

}  // namespace settle
