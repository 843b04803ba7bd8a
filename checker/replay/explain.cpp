// What a confirmed trace shows, in words.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>

#include "checker/replay/execution.h"
#include "checker/replay/phrases.h"
#include "checker/replay/replay.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/semantics/bound.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/faults.h"
#include "core/semantics/schedule.h"
#include "core/semantics/steps.h"

namespace settle {
namespace {

class Narrator {
 public:
  Narrator(const Instance& instance, const Daemon& daemon, const Scope& scope, const Trace& trace)
      : instance_(instance), daemon_(daemon), scope_(scope), trace_(trace) {}

  // The claim's `explain` text, unless no values of its binders meet its condition.
  std::optional<std::string> own_words(const Claim& claim, std::vector<Value> frame) const {
    const Explanation& explanation = *claim.explanation;
    const std::size_t bound = frame.size() - trace_.bindings.size();
    if (bound < explanation.binders.size()) {
      const Value set = at_focus(claim, *explanation.binders[bound].set, frame);
      for (const Value& element : set.items()) {
        frame.push_back(element);
        if (auto words = own_words(claim, frame)) return words;
        frame.pop_back();
      }
      return std::nullopt;
    }
    const ExprPtr& condition = explanation.condition;
    if (condition && !truth_of(at_focus(claim, *condition, frame), *condition)) return std::nullopt;
    std::string words = explanation.text[0];
    for (std::size_t i = 0; i < explanation.holes.size(); ++i) {
      words += instance_.describe(at_focus(claim, *explanation.holes[i], frame));
      words += explanation.text[i + 1];
    }
    return words;
  }

  std::string tell(const Claim& claim, const ClaimResult& result) const {
    const std::string p = claim.p ? text(*claim.p) : "";
    const std::string q = claim.q ? text(*claim.q) : "";
    if (claim.within) return tell_of_bound(claim, result);
    switch (claim.form) {
      case Form::always:
        return tell_of_state(*claim.p, false);
      case Form::witness:
        return tell_of_state(*claim.p, true);
      case Form::closed:
        return sentence(fmt::format("{} holds before the last step, and not after it", p));
      case Form::unless:
        return sentence(fmt::format("the last step makes {} false, without {}", p, q));
      case Form::every_step:
        return sentence(fmt::format("the last step breaks {}", p));
      case Form::possibly:
        return sentence(fmt::format("no execution leads from the last configuration to {}", q));
      case Form::always_eventually:
        return sentence(fmt::format("in the end {} never holds again", q)) + ending();
      case Form::eventually_always:
        return sentence(fmt::format("{} never comes to hold for good", q)) + ending();
      default:
        return tell_of_miss(claim);
    }
  }

  std::string tell(const Measure& measure, const MeasureResult& result) const {
    const Amount& amount = result.amount;
    const std::string target = text(*measure.target);
    const bool unbounded = amount.kind == Amount::Kind::unbounded;
    const bool is_least = result.averaging.extreme(measure) == Optimum::least;
    switch (measure.kind) {
      case MeasureKind::expected:
        if (unbounded) {
          return (is_least ? "It is unbounded from every start, and this is one. " : "") +
                 tell_of_infinite_mean(measure, result.averaging);
        }
        return sentence(fmt::format("from this configuration the expected number of {} to {} is {}",
                                    measure.unit == Unit::steps   ? "steps"
                                    : measure.unit == Unit::moves ? "moves"
                                                                  : "rounds",
                                    target, is_least ? "least" : "greatest"));
      case MeasureKind::probability:
        return sentence(fmt::format("from this configuration {} is {} likely{}", target,
                                    is_least ? "least" : "most",
                                    measure.horizon ? " in time" : ""));
      case MeasureKind::value:
        return sentence(fmt::format("{} is {} {}, which is the {}", text(*measure.value),
                                    amount.value, when(trace_.steps.size()),
                                    measure.optimum == Optimum::least ? "least" : "greatest"));
      case MeasureKind::counted_moves:
        if (unbounded)
          return fmt::format("The loop has a move {}.", text_of(measure.value->span)) + ending();
        return fmt::format("This execution has {} {}.", quantity(amount.value, Unit::moves),
                           text_of(measure.value->span));
      case MeasureKind::radius:
        return fmt::format(
            "In the last step a program moves at distance {} from the fault, and no configuration "
            "before that is legitimate.",
            amount.value);
      case MeasureKind::lasting_radius:
        return fmt::format(
                   "A program at distance {} from the Byzantine processes moves again and again.",
                   amount.value) +
               ending();
      case MeasureKind::rounds_to_state:
        return sentence(
            fmt::format("{} is false at the end of round {}", target, amount.value - 1));
      case MeasureKind::rounds_to_step:
        return sentence(fmt::format("this execution completes {} without a step that meets {}",
                                    quantity(amount.value - 1, Unit::rounds), target));
      default:
        break;
    }
    if (unbounded) {
      return sentence(target + (trace_.pumped ? " can be put off" : " never holds")) + ending() +
             about_coins();
    }
    return sentence(fmt::format("this execution takes {}{} to reach {}",
                                amount.kind == Amount::Kind::at_least ? "at least " : "",
                                quantity(amount.value, measure.unit), target));
  }

 private:
  std::string tell_of_infinite_mean(const Measure& measure, Averaging averaging) const {
    const std::string target = text(*measure.target);
    if (averaging.uniform_scheduler && has_adversary_of_faults(instance_, measure.scope)) {
      return sentence(fmt::format(
          measure.optimum == Optimum::least
              ? fmt::runtime("from this configuration, whatever the faults do, {} may never hold")
              : fmt::runtime("with a positive probability the execution goes this way, and then "
                             "the faults can "
                             "put off {} for as long as they like"),
          target));
    }
    if (averaging.uniform_scheduler) {
      return sentence(fmt::format(
          "with a positive probability the execution goes this way, and no execution leads from "
          "its last configuration to {}",
          target));
    }
    if (measure.optimum == Optimum::least) {
      return sentence(
          fmt::format("from this configuration no daemon reaches {} with probability 1", target));
    }
    return sentence(
               fmt::format("with a positive probability the execution goes this way, and {} {}",
                           target, trace_.pumped ? "can be put off" : "never holds")) +
           ending();
  }

  std::string tell_of_state(const Expr& predicate, bool value) const {
    const std::size_t last = trace_.steps.size();
    const bool goes_on = trace_.focus < last && has_nested_claim(instance_.protocol(), predicate) &&
                         holds_in(instance_, daemon_, predicate, trace_.states[trace_.focus],
                                  trace_.bindings) == value;
    return sentence(fmt::format("{} {} {}", text(predicate), value ? "holds" : "is false",
                                when(goes_on ? trace_.focus : last))) +
           (goes_on ? " The steps after that break a nested `always` in it, or reach a nested "
                      "`possibly`."
                    : "");
  }

  // A worst case counts each way in which the coins can fall, which a reader may not expect.
  std::string about_coins() const {
    for (std::size_t step = trace_.loop.value_or(trace_.steps.size()); step < trace_.steps.size();
         ++step) {
      if (!can_lead_to(instance_, trace_.states[step], trace_.steps[step], trace_.states[step + 1],
                       /*surely=*/true)) {
        return " In a worst case the daemon also controls the coins. For the expected time, "
               "measure "
               "`expected steps until` the target, or use `--measure expected-steps`.";
      }
    }
    return "";
  }

  std::string tell_of_miss(const Claim& claim) const {
    const std::string q = text(*claim.q);
    const char* fate = trace_.pumped ? "can be put off" : "never holds";
    if (claim.form == Form::eventually) return sentence(fmt::format("{} {}", q, fate)) + ending();
    return sentence(fmt::format("{} holds {}, and from then on {} {}", text(*claim.p),
                                when(trace_.focus), q, fate)) +
           ending();
  }

  std::string tell_of_bound(const Claim& claim, const ClaimResult& result) const {
    const bool reached = truth_of(
        evaluate(instance_, daemon_, *claim.q, trace_.states.back(), trace_.bindings), *claim.q);
    const bool is_doomed =
        daemon_.fairness == Fairness::global && result.worst_case &&
        result.worst_case->kind == Amount::Kind::unbounded &&
        Execution({instance_, daemon_}, trace_)
                .time(claim.unit, claim.form == Form::leadsto ? trace_.focus : 0,
                      trace_.steps.size()) <= bound_of(instance_, *claim.within, trace_.bindings);
    if (!reached &&
        (is_doomed || trace_.loop || !trace_.trap.empty() || enabled_at_end().empty())) {
      return tell_of_miss(claim);
    }
    const std::string opening =
        claim.form == Form::leadsto
            ? fmt::format("{} holds {}, and from there ", text(*claim.p), when(trace_.focus))
            : "";
    const std::int64_t bound = bound_of(instance_, *claim.within, trace_.bindings);
    const std::string time =
        result.verdict == Verdict::holds
            ? fmt::format("{}, the worst case,", quantity(result.worst_case->value, claim.unit))
            : fmt::format("more than the claimed {}", quantity(bound, claim.unit));
    return sentence(
        fmt::format("{}this execution takes {} to reach {}", opening, time, text(*claim.q)));
  }

  // How the execution goes on after the trace, as further sentences.
  std::string ending() const {
    if (!trace_.trap.empty()) {
      return fmt::format(
          " The last configuration lies in a trap of {}: however the coins fall, the daemon "
          "keeps the system there{}.",
          counted(trace_.trap.size(), "state"),
          trace_.pumped ? " for as many steps as it likes" : ", with probability 1");
    }
    if (!trace_.loop && daemon_.fairness == Fairness::global && !enabled_at_end().empty())
      return " That is so of every globally fair execution that goes on from the last "
             "configuration.";
    if (!trace_.loop) {
      return enabled_in(trace_.states.back()).empty()
                 ? " The execution ends, since nothing is enabled."
                 : " The execution may end here, since the environment never has to act.";
    }
    const std::size_t first = *trace_.loop + 1;
    const std::size_t last = trace_.steps.size();
    const std::string steps =
        first == last ? fmt::format("step {}", last) : fmt::format("steps {} to {}", first, last);
    if (trace_.pumped) {
      return fmt::format(
          " The daemon may repeat {} any number of times, so there is no worst case.", steps);
    }
    return fmt::format(" The daemon repeats {} for ever{}.", steps, idlers());
  }

  // Who never moves in the loop.
  std::string idlers() const {
    const Protocol& protocol = instance_.protocol();
    Recurrence loop;
    for (std::size_t i = *trace_.loop; i < trace_.steps.size(); ++i) {
      loop.add(constraints_of(protocol, enabled_in(trace_.states[i])),
               constraints_of(protocol, trace_.steps[i]));
    }
    const Configuration& last = trace_.states.back();
    const std::vector<Process> crashed = crashed_processes(instance_, last);
    std::vector<Process> byzantine;
    if (protocol.faults.are_byzantine()) byzantine = faulty_processes(instance_, last);
    std::set<Process> acting;  // by any step, also one of the environment
    for (std::size_t i = *trace_.loop; i < trace_.steps.size(); ++i) {
      for (const Move& move : trace_.steps[i]) acting.insert(move.process);
    }
    std::vector<Process> waiting;
    std::vector<Process> blinking;
    std::vector<Process> disabled;
    for (Process p = 0; p < instance_.network().size(); ++p) {
      const Constraint program{p, any_program_action};
      if (loop.moved().contains(program) || std::ranges::count(crashed, p) > 0 ||
          std::ranges::count(byzantine, p) > 0)
        continue;
      (loop.always_enabled().contains(program)      ? waiting
       : loop.sometimes_enabled().contains(program) ? blinking
                                                    : disabled)
          .push_back(p);
    }
    std::string words;
    const auto add = [&](const std::vector<Process>& group, const char* one, const char* many) {
      if (!group.empty())
        words += fmt::format("; {} {}", list(group), group.size() == 1 ? one : many);
    };
    // The trace shows a step of the environment as one of its process, so say "program" there.
    const auto add_programs = [&](const std::vector<Process>& group, const char* one,
                                  const char* many) {
      if (std::ranges::none_of(group, [&](Process p) { return acting.contains(p); }))
        return add(group, one, many);
      words += group.size() == 1 ? fmt::format("; the program of {} {}", list(group), one)
                                 : fmt::format("; the programs of {} {}", list(group), many);
    };
    add(byzantine, "is Byzantine", "are Byzantine");
    add(crashed, "has crashed", "have crashed");
    add_programs(waiting, "stays enabled and never moves", "stay enabled and never move");
    add_programs(blinking, "is enabled only now and then, and never moves",
                 "are enabled only now and then, and never move");
    add_programs(disabled, "is never enabled there", "are never enabled there");
    return words.empty() ? ", and every process moves there" : words;
  }

  std::string list(const std::vector<Process>& group) const {
    constexpr std::size_t max_named = 6;
    std::string words = group.size() == 1 ? "process " : "processes ";
    for (std::size_t i = 0; i < group.size(); ++i) {
      if (i + 1 == max_named && group.size() > max_named) {
        return words + fmt::format(" and {} others", group.size() - i);
      }
      if (i > 0) words += i + 1 == group.size() ? " and " : ", ";
      words += instance_.network().name(group[i]);
    }
    return words;
  }

  // Puts the bindings in front, and makes a sentence of it.
  std::string sentence(const std::string& clause) const {
    std::string words;
    for (std::size_t i = 0; i < trace_.bindings.size(); ++i) {
      words += fmt::format("{}{} = {}, ", i == 0 ? "for " : "", scope_.forall[i].name,
                           instance_.describe(trace_.bindings[i]));
    }
    words += clause + ".";
    words[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(words[0])));
    return words;
  }

  static std::string when(std::size_t state) {
    return state == 0 ? "at the start" : fmt::format("after step {}", state);
  }

  Value at_focus(const Claim& claim, const Expr& expr, const std::vector<Value>& frame) const {
    // What a step breaks is seen after it.
    if (claim.form == Form::closed || claim.form == Form::unless) {
      return evaluate(instance_, daemon_, expr, trace_.states.back(), frame);
    }
    if (claim.form != Form::every_step) {
      return evaluate(instance_, daemon_, expr, trace_.states[trace_.focus], frame);
    }
    return evaluate_step(instance_, daemon_, expr, trace_.states[trace_.steps.size() - 1],
                         trace_.steps.back(), trace_.states.back(), frame);
  }

  std::vector<Move> enabled_in(const Configuration& configuration) const {
    return enabled_moves(instance_, configuration, !scope_.without_environment);
  }

  Constraints enabled_at_end() const {
    return constraints_of(instance_.protocol(), enabled_in(trace_.states.back()));
  }

  std::string text(const Expr& expr) const { return quote(instance_.protocol(), expr); }

  const Instance& instance_;
  const Daemon& daemon_;
  const Scope& scope_;
  const Trace& trace_;
};

}  // namespace

std::string explain(const Instance& instance, const Daemon& daemon, const ClaimResult& result) {
  const Claim& claim = instance.protocol().claims.at(result.claim);
  const Narrator narrator(instance, daemon, claim.scope, result.trace.value());
  // A claim's own words tell of its failure, or of a witness, and not of a bound that holds.
  if (claim.explanation && !(claim.within && result.verdict == Verdict::holds)) {
    try {
      if (auto words = narrator.own_words(claim, result.trace->bindings)) return *words;
    } catch (const Error& error) {
      return fmt::format("{} (Its `explain` text meets an error here: {}.)",
                         narrator.tell(claim, result), error.what());
    }
  }
  return narrator.tell(claim, result);
}

std::string explain(const Instance& instance, const Daemon& daemon, const MeasureResult& result) {
  const Measure& measure = instance.protocol().measures.at(result.measure);
  return Narrator(instance, daemon, measure.scope, result.trace.value()).tell(measure, result);
}

}  // namespace settle
