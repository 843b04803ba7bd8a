#include "checker/hunt/simulate.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/hunt/findings.h"
#include "checker/replay/evidence.h"
#include "checker/replay/replay.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
#include "core/semantics/faults.h"
#include "core/semantics/steps.h"

namespace settle::hunting {
namespace {

class Simulation {
 public:
  Simulation(const Instance& instance, const Daemon& daemon, const Scenario& scenario)
      : instance_(instance),
        daemon_(daemon),
        scenario_(scenario),
        compiler_(instance),
        model_(compiler_, daemon),
        distances_(model_.terms()),
        starts_(model_, distances_, has_values(model_, scenario.start)),
        simulated_(model_),
        simulator_(simulated_),
        random_(scenario.seed) {}

  Report run(const std::vector<int>& claims) {
    Report report;
    Configuration given;
    for (const auto& [cell, value] : scenario_.start) given.push_back(value);
    const bool is_whole = given.size() == instance_.cells().size();
    first_ = is_whole ? model_.encode(given) : starts_.insist(simulator_, random_);
    simulator_.start(first_, true);
    Trace& trace = report.execution.emplace();
    trace.states = {here()};
    Execution confirmed = Evidence(instance_, daemon_, Scope(), trace).execution();
    const auto until_stopped = [&](const std::function<void()>& work) {
      try {
        work();
      } catch (const Unfinished& stop) {
        if (!report.stopped) report.stopped = stop;
      }
    };
    until_stopped([&] { walk(trace, confirmed); });
    schedule_.resize(confirmed.last());
    trace.steps.resize(confirmed.last());
    trace.states.resize(confirmed.last() + 1);
    // What was walked before a limit may already refute a claim, so judging gets half a second
    // more.
    std::optional<Supervision> grace;
    if (report.stopped) {
      grace.emplace(
          [stop = *report.stopped, end = Context::Clock::now() + std::chrono::milliseconds(500)] {
            if (Context::Clock::now() > end) throw Unfinished(stop);
          });
    }
    until_stopped([&] {
      for (const int claim : claims) report.claims.push_back(judge(claim));
    });
    for (std::size_t i = report.claims.size(); i < claims.size(); ++i) {
      report.claims.push_back({.claim = claims[i], .explanation = report.stopped.value().what()});
    }
    return report;
  }

 private:
  // Each step is confirmed as it is taken, so that a limit leaves an execution to show.
  void walk(Path& path, Execution& confirmed) {
    const auto take = [&](const Options& options) {
      schedule_.push_back(simulator_.step(options));
      path.steps.push_back(simulator_.step_of(schedule_.back()));
      path.states.push_back(here());
      confirmed.follow_step(path);
    };
    for (const std::vector<Cue>& cues : scenario_.script) {
      if (schedule_.size() < scenario_.steps) take(follow(cues));
    }
    while (schedule_.size() < scenario_.steps && !has_arrived()) {
      const Options options = simulator_.random_step(random_);
      if (options.empty()) return;
      take(options);
    }
  }

  Configuration here() const { return model_.decode(simulator_.digits()); }

  bool has_arrived() const {
    const ExprPtr& until = scenario_.until;
    return until && holds_in(instance_, daemon_, *until, here());
  }

  Error refusal(const std::string& cause, const Span& span) const {
    std::string enabled;
    for (const Move& move : enabled_moves(instance_, here(), true)) {
      enabled += fmt::format(" {}:{}", instance_.network().name(move.process),
                             instance_.protocol().actions[move.action].name);
    }
    return Error(fmt::format("step {} of the script: {}", schedule_.size() + 1, cause), span,
                 fmt::format("{}\nenabled:{}", shown_with_an_error(instance_, here()),
                             enabled.empty() ? " nothing" : enabled));
  }

  bool leads_to(Option option, const Cue& cue) const {
    Digits after = simulator_.digits();
    for (const Moves::Write& write : simulator_.writes(option)) {
      const bool changes = std::exchange(after[write.cell], write.digit) != write.digit;
      if (changes && cue.changes_nothing_else && !cue.result.contains(write.cell)) return false;
    }
    return std::all_of(cue.result.begin(), cue.result.end(), [&](const auto& entry) {
      return instance_.cells()[entry.first].domain.value(after[entry.first]) == entry.second;
    });
  }

  Option follow(Cue cue) {
    if (cue.action) cue.action = action_taken(instance_, here(), {cue.process, *cue.action});
    const bool application = cue.action && simulated_.role(*cue.action) != Role::program;
    const int actor = model_.position_of({cue.process, application});
    Options fitting;
    double total = 0;
    bool enabled = false;
    for (Option option{actor, 0}; option.outcome < std::ssize(simulator_.moves(actor).outcomes);
         ++option.outcome) {
      const int action = simulator_.outcome(option).action;
      if (cue.action && action != *cue.action &&
          instance_.protocol().actions[action].family != cue.action) {
        continue;
      }
      enabled = true;
      if (!leads_to(option, cue)) continue;
      fitting.push_back(option);
      total += simulator_.outcome(option).probability;
    }
    if (fitting.empty()) {
      const std::string who = cue.action ? describe(instance_, Move{cue.process, *cue.action})
                                         : "process " + instance_.network().name(cue.process);
      throw refusal(who + (enabled ? " cannot lead to these values" : " is not enabled"), cue.span);
    }
    double coin = total * random_.fraction();
    for (const Option option : fitting) {
      if ((coin -= simulator_.outcome(option).probability) < 0) return option;
    }
    return fitting.back();
  }

  Options follow(const std::vector<Cue>& cues) {
    Options options;
    RecordedStep turn;
    for (const Cue& cue : cues) {
      options.push_back(follow(cue));
      turn.push_back(simulator_.recorded(options.back()));
    }
    const Span span{cues.front().span.source, cues.front().span.begin, cues.back().span.end};
    const std::vector<Move> enabled = enabled_moves(instance_, here(), true);
    if (const auto objection =
            objection_to(instance_, daemon_.kind, enabled, simulator_.step_of(turn))) {
      throw refusal(*objection, span);
    }
    simulator_.make_legal(options);
    if (options.size() < cues.size()) {
      throw refusal(
          fmt::format("a process moves more often than the bound of {} allows while another waits",
                      daemon_.bound),
          span);
    }
    return options;
  }

  // A claim with `from` or `without environment` may start in any state of the execution.
  std::optional<ScoredRun> refutation(const Objective& objective, Simulator& simulator) {
    const Query& query = objective.query;
    const auto has_application = [&](const RecordedStep& turn) {
      return !query.environment &&
             std::any_of(turn.begin(), turn.end(), [&](const RecordedMove& recorded) {
               return model_.actors()[recorded.actor].application;
             });
    };
    Simulator ahead(simulated_);
    ahead.start(first_, true);
    // A later start in a part that was played shows nothing new, unless the first state matters.
    auto unplayed = schedule_.cbegin();
    for (auto from = schedule_.cbegin(); true; ahead.step(ahead.resembling(*from++))) {
      if (from >= unplayed && ahead.read(objective.admits, ahead.digits())[0] != 0) {
        const auto end = std::find_if(from, schedule_.cend(), has_application);
        const Schedule rest(from, end);
        Supervision::tick(rest.size());
        ScoredRun find{&objective,
                       play(objective, {ahead.digits()}, rest, nullptr, rest.size(), simulator)};
        if (find.run.shows) {
          find.run.start.origin = first_;
          find.run.start.approach.assign(schedule_.cbegin(), from);
          return find;
        }
        if (!objective.from_first_state && end == schedule_.cend()) break;
        if (!objective.from_first_state) unplayed = end + 1;
      }
      if (from == schedule_.cend() || !query.starts_anywhere()) break;
    }
    return std::nullopt;
  }

  ClaimResult judge(int claim) {
    const Objectives objectives =
        objectives_of(model_, distances_, starts_.condition(), lower_claim(compiler_, claim));
    Simulator simulator(simulated_);
    std::optional<ScoredRun> best;
    for (const Objective& objective : objectives.list) {
      std::optional<ScoredRun> find = refutation(objective, simulator);
      if (find && (!best || find->beats(*best))) best = std::move(find);
    }
    if (best) {
      ClaimResult result = claim_shown_by(claim, objectives.wants_witness, *best, simulator);
      confirm(instance_, daemon_, result);
      result.explanation = explain(instance_, daemon_, result);
      return result;
    }
    return {.claim = claim,
            .explanation = objectives.obstacle.empty() ? "This execution does not decide it."
                                                       : objectives.obstacle};
  }

  const Instance& instance_;
  const Daemon& daemon_;
  const Scenario& scenario_;
  Compiler compiler_;
  const Model model_;
  Distances distances_;
  Starts starts_;
  SimulationModel simulated_;
  Simulator simulator_;
  Random random_;
  Digits first_;
  Schedule schedule_;
};

}  // namespace
}  // namespace settle::hunting

settle::Report settle::simulate(const Instance& instance, const Request& request,
                                const Scenario& scenario, Context& context) {
  const Context::Scope scope(context);
  return hunting::Simulation(instance, request.daemon, scenario).run(request.claims);
}
