#include "checker/proof/answers/by_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "checker/proof/answers/reasons.h"
#include "checker/proof/answers/verdicts.h"
#include "checker/proof/liveness/argument_check.h"
#include "checker/proof/liveness/limit_search.h"
#include "checker/proof/liveness/time_search.h"
#include "checker/proof/search/waits.h"
#include "checker/replay/replay.h"
#include "core/base/wording.h"

namespace settle::sat {
namespace {

using Loop = LimitSearch::Loop;

std::string in_the_case(const Task& task, std::size_t which) {
  const std::string words = task.words_of_case(which);
  return words.empty() ? "" : "For " + words + ", ";
}

// Such as "`Fix` at 2, 3 and 5 more".
std::string moves_in_words(const Instance& instance, const Loop& loop) {
  constexpr std::size_t most_named = 8;
  std::map<int, std::vector<std::string>> takers;  // by action
  for (const auto& [process, action] : loop.moves) {
    std::vector<std::string>& names =
        takers[instance.protocol().actions[action].family.value_or(action)];
    const std::string& name = instance.network().name(process);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  std::string text;
  for (auto& [action, names] : takers) {
    const std::size_t count = names.size();
    names.resize(std::min(count, most_named));
    text += fmt::format("\n  - `{}` at {}", instance.protocol().actions[action].name,
                        std::cmp_equal(count, instance.network().size()) ? "every process"
                        : count > most_named
                            ? fmt::format("{} and {} more", joined(names), count - most_named)
                            : joined(names));
  }
  return text;
}

std::string why_no_contradiction(const Task& task, std::size_t which, const Loop& loop) {
  const std::string prefix = in_the_case(task, which);
  if (loop.moves.empty()) {
    return prefix +
           "settle has shown that each execution ends or reaches the target. It cannot rule out an "
           "end without the target. A lemma `always ...` that excludes such an end may help.";
  }
  const char* ignored =
      task.model.daemon().fairness == Fairness::global
          ? "The proof takes global fairness for weak fairness, so a claim that needs more is "
            "decided only by exhaustion. Otherwise a"
      : task.claim().scope.almost_surely && task.model.has_coins()
          ? "The proof lets the daemon choose how the coins fall, so a claim that needs their "
            "chance is decided only by exhaustion. Otherwise a"
          : "A";
  return fmt::format(
      "{}settle cannot rule out that an execution waits for ever, and repeats some of these "
      "moves:{}\nIt found no such execution. {} lemma may help, such as `every step next(F) <= F` "
      "for a value F that never rises, or `eventually always P` for what settles first.",
      prefix, moves_in_words(task.model.instance(), loop), ignored);
}

// Where a loop needs no stem, the actors that cannot move in it are left out of the formula.
std::optional<LongWait> find_loop(const Task& task, std::size_t which, const Loop& loop,
                                  Budget& budget) {
  const Query& query = task.question.cases[which];
  if (task.question.asks<CanReach>() ||
      (task.claim().awaits_step && wait_of(query).begins != Wait::Begins::anywhere))
    return std::nullopt;
  WaitCase wait = wait_case_of(task.model, query);
  wait.in_the_loop = task.model.terms().both(wait.in_the_loop, loop.each_step);
  const Concurrency& rules = task.model.concurrency();
  Unrolling unrolling = starts_everywhere(wait.stages) && !rules.forces_any() && rules.bound == 0
                            ? Unrolling(task.model, budget, loop.movers)
                            : Unrolling(task.model, budget);
  return find_long_wait(unrolling, {wait},
                        {.environment = query.environment,
                         .coins = query.coins,
                         .for_loops = !loop.moves.empty(),
                         .depth = proof_tuning::full_depth});
}

// Nothing, if it has added the steps to the proof.
std::optional<ClaimResult> search_the_limit(const Attempt& attempt, const Task& task,
                                            const Vocabulary& vocabulary, NetworkProof& proof) {
  Budget for_loops(attempt.budget.context(), attempt.budget.left() / proof_tuning::loop_parts);
  LimitSearch search(task, vocabulary, attempt.budget);
  std::string afterword;
  try {
    if (search.run()) {
      proof.limit = search.in_words();
      return std::nullopt;
    }
  } catch (const OutOfEffort&) {
    if (!attempt.deep) throw;
    afterword = "\nThe effort was spent before the search had tried everything.";
  }
  const std::size_t which = search.present_case();
  const std::vector<Loop> loops = search.possible_loops();
  for (std::size_t i = 0; i < loops.size(); ++i) {
    Budget share(for_loops, static_cast<std::int64_t>(loops.size() - i));
    if (std::optional<LongWait> found = find_loop(task, which, loops[i], share)) {
      ClaimResult result = refuted(std::move(found->trace), task.question.cases[which]);
      if (task.claim().within) result.worst_case = found->time;
      return result;
    }
  }
  return undecided(why_no_contradiction(task, which, loops.back()) + afterword);
}

std::optional<ClaimResult> search_the_time(const Attempt& attempt, const Task& task,
                                           const Vocabulary& vocabulary, NetworkProof& proof) {
  TimeSearch search(task, vocabulary, attempt.budget);
  if (search.run()) {
    proof.time = search.in_words();
    return std::nullopt;
  }
  return undecided(fmt::format(
      "{0}settle cannot reach the target within the bound by what it can show to hold after each "
      "{1}. A lemma that says what holds after k {1}s may help.",
      in_the_case(task, search.present_case()),
      task.claim().unit == Unit::rounds ? "round" : "step"));
}

void cite_lemmas(const Task& task, NetworkProof& proof) {
  for (const Lemma& lemma : task.lemmas) {
    const std::string& name = task.model.instance().protocol().claims[lemma.claim].name;
    const auto cites = [&](const NetworkProof::Step& step) {
      return step.rule == Rule::lemma && step.name == name;
    };
    if (std::ranges::any_of(proof.limit, cites) || std::ranges::any_of(proof.time, cites))
      proof.lemmas.push_back(name);
  }
}

}  // namespace

ClaimResult answer_by_rules(const Attempt& attempt, const Task& task,
                            const Vocabulary& vocabulary) {
  if (arguments_for(task).empty()) return undecided("");
  NetworkProof proof;
  ClaimResult result = proved(task.claim().within ? Method::rounds : Method::limit);
  for (const Argument argument : arguments_for(task)) {
    const auto search = argument == Argument::limit ? search_the_limit : search_the_time;
    if (std::optional<ClaimResult> other = search(attempt, task, vocabulary, proof))
      return *std::move(other);
  }
  cite_lemmas(task, proof);
  result.at_most = check_by_rules(task, vocabulary, proof, attempt.budget.context());
  if (task.question.asks<FairCycle>() && !task.claim().awaits_step && task.model.has_coins())
    result.certainty = Certainty::certain;
  result.network_proof = std::make_shared<const NetworkProof>(std::move(proof));
  return result;
}

std::optional<std::int64_t> check_by_rules(const Task& task, const Vocabulary& vocabulary,
                                           const NetworkProof& proof, const Context& context) {
  const std::vector<Argument> needed = arguments_for(task);
  if (needed.empty()) throw Rejected("its rules do not cover this claim");
  if ((!proof.limit.empty() && std::ranges::count(needed, Argument::limit) == 0) ||
      (!proof.time.empty() && std::ranges::count(needed, Argument::time) == 0))
    throw Rejected("it has steps of a kind that the claim does not take");
  std::optional<std::int64_t> longest;
  for (const Argument argument : needed) {
    const bool is_time = argument == Argument::time;
    const std::int64_t time =
        check_argument(task, vocabulary, argument, is_time ? proof.time : proof.limit, context);
    if (is_time) longest = time;
  }
  return longest;
}

}  // namespace settle::sat
