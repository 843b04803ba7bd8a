// One execution with all its states, and what it shows of the claims. The claims are judged on the
// Model, so it takes up to Network::max_size nodes.

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "checker/local_search/local_search.h"
#include "checker/replay/evidence.h"
#include "checker/replay/replay.h"
#include "checker/sampling/simulation.h"
#include "checker/sampling/tuning.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/evaluation_error.h"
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
        space_(compiler_, daemon, scenario.start),
        simulator_(space_.simulated),
        random_(scenario.seed) {}

  Report run(const std::vector<ChosenStep>& given_steps, const std::vector<int>& claims) {
    Report report;
    Configuration given;
    for (const auto& [cell, value] : scenario_.start) given.push_back(value);
    const bool is_whole = given.size() == instance_.cells().size();
    first_ =
        is_whole ? space_.model.encode(given) : space_.starts.require_initial(simulator_, random_);
    simulator_.start(first_, true);
    Trace& trace = report.execution.emplace();
    trace.states = {space_.model.decode(first_)};
    Execution confirmed = Evidence(instance_, daemon_, Scope(), trace).execution();
    const auto until_stopped = [&](const std::function<void()>& work) {
      try {
        work();
      } catch (const Unfinished& stop) {
        if (!report.stopped) report.stopped = stop;
      }
    };
    until_stopped([&] { walk(given_steps, !claims.empty(), trace, confirmed); });
    schedule_.resize(std::min(schedule_.size(), confirmed.last()));
    trace.steps.resize(confirmed.last());
    trace.states.resize(confirmed.last() + 1);
    // What was walked before a limit may already refute a claim, so judging gets a little more
    // time.
    std::optional<Supervision> grace;
    if (report.stopped) {
      grace.emplace(
          [stop = *report.stopped, end = Context::Clock::now() + sampling::tuning::time_to_judge] {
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
  void walk(const std::vector<ChosenStep>& given, bool has_claims, Path& path,
            Execution& confirmed) {
    StepChooser chooser(instance_, daemon_, random_);
    const auto take = [&](const ChosenStep& chosen) {
      if (has_claims) schedule_.push_back(simulator_.step(choices_for(chosen)));
      Transition transition = transition_of(instance_, path.states.back(), chosen);
      path.steps.push_back(std::move(transition.step));
      path.states.push_back(std::move(transition.after));
      confirmed.follow_step(path);
      assert(!has_claims || space_.model.decode(simulator_.digits()) == path.states.back());
    };
    for (const ChosenStep& chosen : given) take(chosen);
    for (const std::vector<Cue>& cues : scenario_.script) {
      if (path.steps.size() < scenario_.steps) take(follow(cues, chooser, path, confirmed));
    }
    while (
        path.steps.size() < scenario_.steps && !confirmed.enabled_at_end().empty() &&
        !(scenario_.until && holds_in(instance_, daemon_, *scenario_.until, path.states.back()))) {
      take(chooser.random(path.states.back(), confirmed.enabled_at_end()));
    }
  }

  ChosenStep follow(const std::vector<Cue>& cues, StepChooser& chooser, const Path& path,
                    const Execution& confirmed) const {
    const Configuration& here = path.states.back();
    const std::vector<Move>& enabled = confirmed.enabled_at_end();
    const auto refusal = [&](const std::string& cause, const Span& span) {
      std::string listed;
      for (const Move& move : enabled) {
        listed += fmt::format(" {}:{}", instance_.network().name(move.process),
                              instance_.protocol().actions[move.action].name);
      }
      return Error(fmt::format("step {} of the script: {}", path.steps.size() + 1, cause), span,
                   fmt::format("{}\nenabled:{}", shown_with_an_error(instance_, here),
                               listed.empty() ? " nothing" : listed));
    };
    ChosenStep chosen = chooser.cued(
        here, enabled, cues,
        [&](const std::string& cause, const Cue& cue) { return refusal(cause, cue.span); });
    const Step step = transition_of(instance_, here, chosen).step;
    const Span span{cues.front().span.source, cues.front().span.begin, cues.back().span.end};
    if (const auto objection = objection_to(instance_, daemon_.kind, enabled, step))
      throw refusal(*objection, span);
    if (confirmed.final_counters().objection(daemon_.bound,
                                             constraints_of(instance_.protocol(), step))) {
      throw refusal(
          fmt::format("a process moves more often than the bound of {} allows while another waits",
                      daemon_.bound),
          span);
    }
    chooser.record(enabled, step);
    return chosen;
  }

  // The outcomes in the Model that change the same cells in the same way.
  Choices choices_for(const ChosenStep& chosen) const {
    using Changes = std::map<int, std::int64_t>;
    const Digits& digits = simulator_.digits();
    Choices choices;
    for (const ChosenMove& wanted : chosen) {
      Changes changes;
      for (const auto& [cell, value] : wanted.writes) {
        const std::int64_t digit = instance_.cells()[cell].domain.digit(value).value();
        if (digit != digits[cell]) changes[cell] = digit;
      }
      Choice choice{space_.model.position_of(actor_of(instance_.protocol(), wanted.move)), 0};
      for (;; ++choice.outcome) {
        if (choice.outcome == std::ssize(simulator_.moves(choice.actor).outcomes))
          throw Rejected("the compiled model lacks a move: " + describe(instance_, wanted.move));
        Changes found;
        for (const auto [cell, digit] : simulator_.writes(choice)) {
          if (digit != digits[cell]) found[cell] = digit;
        }
        if (simulator_.outcome(choice).action == wanted.move.action && found == changes) break;
      }
      choices.push_back(choice);
    }
    return choices;
  }

  // A claim with `from` or `without environment` may start in any state of the execution.
  std::optional<ScoredRun> refutation(const Objective& objective, Simulator& simulator) {
    const Query& query = objective.query;
    const auto has_application = [&](const RecordedStep& turn) {
      return !query.environment && std::ranges::any_of(turn, [&](const RecordedMove& recorded) {
        return space_.model.actors()[recorded.actor].application;
      });
    };
    Simulator ahead(space_.simulated);
    ahead.start(first_, true);
    // Starting again inside a stretch that was just judged finds nothing new, unless the claim is
    // about the wait that begins in the first state.
    auto unplayed = schedule_.cbegin();
    for (auto from = schedule_.cbegin(); true; ahead.step(ahead.closest_step(*from++))) {
      if (from >= unplayed && ahead.holds(objective.meets_from, ahead.digits())) {
        const auto end = std::find_if(from, schedule_.cend(), has_application);
        const Schedule rest(from, end);
        Supervision::tick(rest.size());
        ScoredRun find{&objective,
                       play(objective, {ahead.digits()}, rest, nullptr, rest.size(), simulator)};
        if (find.run.meets_objective) {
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
    const Question question = lower_claim(compiler_, claim);
    if (const char* obstacle = obstacle_to(space_.model, question))
      return {.claim = claim, .explanation = obstacle};
    std::vector<Objective> objectives;
    objectives.reserve(question.cases.size());
    for (const Query& query : question.cases) objectives.push_back(space_.objective(query));
    Simulator simulator(space_.simulated);
    std::optional<ScoredRun> best;
    for (const Objective& objective : objectives) {
      std::optional<ScoredRun> find = refutation(objective, simulator);
      if (find && (!best || find->beats(*best))) best = std::move(find);
    }
    if (!best) return {.claim = claim, .explanation = "This execution does not decide it."};
    ClaimResult result{.claim = claim,
                       .verdict = question.wants_witness ? Verdict::unknown : Verdict::fails,
                       .trace = best->trace(space_.simulated)};
    confirm(instance_, daemon_, result);
    result.explanation = explain(instance_, daemon_, result);
    return result;
  }

  const Instance& instance_;
  const Daemon& daemon_;
  const Scenario& scenario_;
  Compiler compiler_;
  SearchSpace space_;
  Simulator simulator_;
  Random random_;
  Digits first_;
  Schedule schedule_;
};

}  // namespace
}  // namespace settle::hunting

settle::Report settle::play_and_judge(const Instance& instance, const Request& request,
                                      const Scenario& scenario,
                                      const std::vector<ChosenStep>& given) {
  return hunting::Simulation(instance, request.daemon, scenario).run(given, request.claims);
}
