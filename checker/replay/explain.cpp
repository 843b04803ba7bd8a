// What a confirmed trace shows, in words.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>

#include "checker/replay/evidence.h"
#include "checker/replay/replay.h"
#include "core/base/wording.h"
#include "core/language/build.h"
#include "core/semantics/actions.h"
#include "core/semantics/evaluate.h"
#include "core/semantics/faults.h"
#include "core/semantics/schedule.h"

namespace settle {
namespace {

class Narrator : private TraceReader {
 public:
  using TraceReader::TraceReader;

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
        return sentence(
            fmt::format("from this configuration the expected number of {}s to {} is {}",
                        noun_of(measure.unit), target, is_least ? "least" : "greatest"));
      case MeasureKind::probability:
        return sentence(fmt::format("from this configuration {} is {} likely{}", target,
                                    is_least ? "least" : "most",
                                    measure.given     ? ", given " + text(*measure.given)
                                    : measure.horizon ? " in time"
                                                      : ""));
      case MeasureKind::value:
        return sentence(fmt::format("{} is {} {}, which is the {}", text(*measure.value),
                                    amount.value, when(last()),
                                    measure.optimum == Optimum::least ? "least" : "greatest"));
      case MeasureKind::counted_moves:
        if (unbounded)
          return fmt::format("The loop has a move {}.", text_of(measure.value->span)) + ending();
        return fmt::format("This execution has {} {}.", quantity(amount.value, Unit::moves),
                           text_of(measure.value->span));
      case MeasureKind::messages:
        if (unbounded) return "The loop sends a message." + ending();
        return fmt::format("This execution sends {}.", counted(amount.value, "message"));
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
    if (unbounded) return sentence(missed(*measure.target)) + ending() + about_coins();
    return sentence(fmt::format("this execution takes {}{} to reach {}",
                                amount.kind == Amount::Kind::at_least ? "at least " : "",
                                quantity(amount.value, measure.unit), target));
  }

 private:
  std::string tell_of_infinite_mean(const Measure& measure, Averaging averaging) const {
    const std::string target = text(*measure.target);
    const bool is_least = measure.optimum == Optimum::least;
    const auto by_chance = [&](const std::string& clause) {
      return sentence("with a positive probability the execution goes this way, and " + clause);
    };
    if (averaging.uniform_scheduler) {
      if (!has_adversary_of_faults(instance_, scope_))
        return by_chance("no execution leads from its last configuration to " + target);
      if (!is_least)
        return by_chance("then the faults can put off " + target + " for as long as they like");
      return sentence(fmt::format(
          "from this configuration, whatever the faults do, {} may never hold", target));
    }
    if (!is_least) return by_chance(missed(*measure.target)) + ending();
    return sentence(
        fmt::format("from this configuration no daemon reaches {} with probability 1", target));
  }

  std::string tell_of_state(const Expr& predicate, bool value) const {
    const std::size_t state = deciding_state(predicate, value);
    std::string words = sentence(
        fmt::format("{} {} {}", text(predicate), value ? "holds" : "is false", when(state)));
    if (state == last()) return words;
    return words +
           " The steps after that break a nested `always` in it, or reach a nested `possibly`.";
  }

  // A worst case counts each way in which the coins can fall, which a reader may not expect.
  std::string about_coins() const {
    if (!lucky_step()) return "";
    return " In a worst case the daemon also controls the coins. For the expected time, measure "
           "`expected steps until` the target, or use `--measure expected-steps`.";
  }

  std::string missed(const Expr& target) const {
    return text(target) + (trace_.pumped ? " can be put off" : " never holds");
  }

  std::string tell_of_miss(const Claim& claim) const {
    if (claim.form == Form::eventually) return sentence(missed(*claim.q)) + ending();
    return sentence(fmt::format("{} holds {}, and from then on {}", text(*claim.p),
                                when(trace_.focus), missed(*claim.q))) +
           ending();
  }

  std::string tell_of_bound(const Claim& claim, const ClaimResult& result) const {
    const std::int64_t bound = bound_of(claim);
    const std::size_t start = claim.form == Form::leadsto ? trace_.focus : 0;
    const bool is_doomed =
        is_globally_fair() && result.worst_case &&
        result.worst_case->kind == Amount::Kind::unbounded &&
        Execution({instance_, daemon_}, trace_).time(claim.unit, start, last()) <= bound;
    if (!holds(*claim.q, last()) && (is_doomed || !is_finite() || may_end()))
      return tell_of_miss(claim);
    const std::string opening =
        claim.form == Form::leadsto
            ? fmt::format("{} holds {}, and from there ", text(*claim.p), when(trace_.focus))
            : "";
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
    if (!trace_.loop && is_globally_fair() && !may_end())
      return " That is so of every globally fair execution that goes on from the last "
             "configuration.";
    if (!trace_.loop) {
      return enabled_in(last()).empty()
                 ? " The execution ends, since nothing is enabled."
                 : " The execution may end here, since the environment never has to act.";
    }
    const std::size_t first = *trace_.loop + 1;
    const std::string steps = first == last() ? fmt::format("step {}", first)
                                              : fmt::format("steps {} to {}", first, last());
    if (trace_.pumped) {
      return fmt::format(
          " The daemon may repeat {} any number of times, so there is no worst case.", steps);
    }
    return fmt::format(" The daemon repeats {} for ever{}.", steps, idlers());
  }

  // Who never moves in the loop.
  std::string idlers() const {
    Recurrence loop;
    std::set<Process> acting;  // by any step, also one of the environment
    for (std::size_t i = loop_start(); i < last(); ++i) {
      loop.add(constraints_of(protocol(), enabled_in(i)),
               constraints_of(protocol(), trace_.steps[i]));
      for (const Move& move : trace_.steps[i]) acting.insert(move.process);
    }
    const Configuration& end = trace_.states.back();
    const std::vector<Process> crashed = crashed_processes(instance_, end);
    std::vector<Process> byzantine;
    if (protocol().faults.are_byzantine()) byzantine = faulty_processes(instance_, end);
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
    const bool after_step = claim.form == Form::closed || claim.form == Form::unless;
    if (claim.form != Form::every_step)
      return evaluate(instance_, daemon_, expr, trace_.states[after_step ? last() : trace_.focus],
                      frame);
    return evaluate_step(instance_, daemon_, expr, trace_.states[last() - 1], trace_.steps.back(),
                         trace_.states.back(), frame);
  }

  std::vector<Move> enabled_in(std::size_t state) const {
    return enabled_moves(instance_, trace_.states[state], !scope_.without_environment);
  }

  bool may_end() const { return constraints_of(protocol(), enabled_in(last())).empty(); }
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
