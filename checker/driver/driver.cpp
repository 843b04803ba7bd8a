#include "checker/driver/driver.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include "checker/replay/confirmed.h"
#include "checker/runtime/publish.h"
#include "checker/runtime/refusal.h"
#include "core/locality/no_proof.h"

namespace settle {
namespace {

bool is_open(const ClaimResult* result) { return result->verdict == Verdict::unknown; }

}  // namespace

std::optional<Unfinished> stop_of(const std::function<void()>& task) {
  try {
    task();
    return std::nullopt;
  } catch (const Unfinished& stop) {
    return stop;
  } catch (...) {
    if (const Unfinished* refusal = refusal_in(std::current_exception())) return *refusal;
    throw;
  }
}

// One engine among several that work side by side.
struct Driver::Lane {
  Lane(const Turn& its_turn, Results its_claims, Request its_request)
      : turn(its_turn), claims(std::move(its_claims)), request(std::move(its_request)) {}

  const Turn& turn;
  Results claims;
  Request request;
  std::atomic<bool> is_needless = false;
  bool has_ended = false;
  Report found;
  std::exception_ptr error;
};

Driver::Driver(const Problem& problem, const Request& request, Context& context)
    : problem_(problem), request_(request), context_(context), scope_(context) {
  for (const int claim : request.claims) report_.claims.push_back({claim});
  for (const int measure : request.measures) report_.measures.push_back({measure});
}

void Driver::run(const Turn& turn) {
  tasks_done_ = 0;
  const auto engine = turn.make({problem_, request_, facts_, report_, context_});
  Results taken;
  for (ClaimResult* result : open_claims()) {
    if (std::optional<std::string> why = engine->objection_to(result->claim)) {
      if (!halted_) adopt(*result, {.explanation = *std::move(why)}, turn.reason);
    } else {
      taken.push_back(result);
    }
  }
  // Even without a claim, the first engine meets the errors of the model.
  if (!taken.empty() || (is_first_turn_ && request_.claims.empty()))
    ask(*engine, turn, std::move(taken));
  engine->finish([&](const auto& name, const auto& task) { attempt(name, task); });
  is_first_turn_ = false;
}

void Driver::ask(Engine& engine, const Turn& turn, Results taken) {
  std::optional<Report> together;
  halted_ = attempt(turn.task, [&] {
    together = engine.answer_together(request_for(taken, engine.takes_measures()));
    if (together) return merge(taken, std::move(*together), turn.reason);
    engine.prepare();
    context_.publish(report_);
  });
  if (together) return;
  const auto later = std::ranges::stable_partition(
      taken, [&](const ClaimResult* result) { return engine.wants_early(result->claim); });
  std::ranges::sort(taken.begin(), later.begin(), {}, &ClaimResult::claim);
  for (ClaimResult* result : taken) {
    fill_in(*result, problem_.protocol.claims[result->claim].name,
            [&] { adopt(*result, answer_of(engine, result->claim), turn.reason); });
  }
  if (!engine.takes_measures()) return;
  for (MeasureResult& result : report_.measures) {
    const int measure = result.measure;
    fill_in(result, problem_.protocol.measures[measure].name, [&] {
      std::optional<Unfinished> stopped;
      result = engine.measure(measure, stopped);
      result.measure = measure;
      note(stopped);
    });
  }
}

// An error in a lemma that nobody has asked about leaves only that lemma open.
ClaimResult Driver::answer_of(Engine& engine, int claim) const {
  try {
    return engine.answer(claim);
  } catch (const Error& error) {
    if (!added_lemmas_.contains(claim)) throw;
    return {.explanation =
                fmt::format("It has an error in {}: {}.", quoted_place(error.span), error.what())};
  }
}

template <class Result>
void Driver::fill_in(Result& result, const std::string& name, const std::function<void()>& answer) {
  const std::optional<Unfinished> stop = attempt(name, [&] {
    answer();
    if (result.trace) {
      assert(problem_.instance != nullptr);
      context_.begin_pass("replaying", 0);
      const std::size_t warnings = report_.warnings.size();
      mark_unconfirmed(*problem_.instance, result, report_.warnings);
      publish_answer(context_, report_, result);
      report_.warnings.resize(warnings);
      confirm_and_explain(*problem_.instance, request_.daemon, result, report_, context_);
    }
    publish_answer(context_, report_, result);
  });
  if (stop && result.explanation.empty()) result.explanation = stop->what();
}

void Driver::run_side_by_side(const std::vector<Turn>& turns) {
  const Results open = open_claims();
  std::deque<Lane> lanes;
  for (const Turn& turn : turns) {
    if (!turn.splits && !open.empty()) lanes.emplace_back(turn, open, request_for(open, false));
    for (std::size_t i = 0; turn.splits && i < open.size(); ++i)
      lanes.emplace_back(turn, Results{open[i]}, request_for({open[i]}, false));
  }
  const Facts facts = facts_;  // what a lane may assume must not depend on when it starts
  std::mutex mutex;
  std::condition_variable some_ended;
  const auto began = Context::Clock::now();
  std::size_t merged = 0;
  std::exception_ptr failure;
  const auto merge_next = [&] {
    Lane& lane = lanes[merged++];
    if (lane.is_needless) return;
    try {
      if (lane.error) std::rethrow_exception(lane.error);
      merge(lane.claims, std::move(lane.found), lane.turn.reason);
      context_.publish(report_);
    } catch (...) {
      failure = std::current_exception();
    }
    for (std::size_t later = merged; later < lanes.size(); ++later)
      lanes[later].is_needless = failure || std::ranges::none_of(lanes[later].claims, is_open);
  };
  const auto is_next_for_its_claims = [&](std::size_t index) {
    return std::none_of(lanes.begin(), lanes.begin() + index, [&](const Lane& earlier) {
      return !earlier.has_ended && std::ranges::find_first_of(
                                       earlier.claims, lanes[index].claims) != earlier.claims.end();
    });
  };
  attempt("the harder claims", [&] {
    context_.parallel_for(lanes.size(), [&](std::uint64_t index, int /*worker*/) {
      Lane& lane = lanes[index];
      std::unique_lock lock(mutex);
      some_ended.wait_until(lock, began + std::chrono::duration<double>(lane.turn.delay),
                            [&] { return is_next_for_its_claims(index); });
      lock.unlock();
      try {
        if (!lane.is_needless) lane.found = run_apart(lane, facts);
      } catch (...) {
        lane.error = std::current_exception();
      }
      lock.lock();
      lane.has_ended = true;
      while (merged < lanes.size() && lanes[merged].has_ended) merge_next();
      some_ended.notify_all();
    });
    assert(merged == lanes.size());
    if (failure) std::rethrow_exception(failure);
  });
}

Report Driver::run_apart(const Lane& lane, const Facts& facts) const {
  Context own(context_, {});
  own.tuning = context_.tuning;
  own.is_abandoned = [&lane] { return lane.is_needless.load(); };
  Driver driver(problem_, lane.request, own);
  driver.facts_ = facts;
  driver.added_lemmas_ = added_lemmas_;
  driver.run(lane.turn);
  return std::move(driver.report_);
}

void Driver::adopt(ClaimResult& result, ClaimResult found, Turn::Reason reason) {
  assert(is_open(&result));
  assert(!is_open(&found) || !found.trace ||
         problem_.protocol.claims[result.claim].form == Form::witness);
  found.claim = result.claim;
  // A bound that is proved for this network stays true, whoever decides the claim.
  if (!found.certificate && !found.at_most && (problem_.instance != nullptr || is_open(&found))) {
    found.certificate = result.certificate;
    found.at_most = result.at_most;
  }
  if (is_open(&found) && (found.explanation.empty() || reason == Turn::Reason::is_left_out)) {
    found.explanation = result.explanation;
  } else if (is_open(&found) && reason == Turn::Reason::follows_earlier &&
             !result.explanation.empty()) {
    found.explanation = result.explanation + "\n" + found.explanation;
  }
  result = std::move(found);
  const Claim& claim = problem_.protocol.claims[result.claim];
  if (result.verdict == Verdict::holds && claim.form == Form::always && !claim.scope.from &&
      !claim.scope.without_environment &&
      (request_.daemon.bound == 0 || result.method != Method::exhaustion)) {
    facts_.invariants.push_back(result.claim);
  }
}

// `found` is a report on those claims. What it says of one that is decided already is dropped.
void Driver::merge(const Results& claims, Report found, Turn::Reason reason) {
  assert(found.claims.size() == claims.size());
  for (std::size_t i = 0; i < claims.size(); ++i) {
    ClaimResult& answer = found.claims[i];
    if (!is_open(claims[i])) {
      const Span& place = problem_.protocol.claims[answer.claim].span;
      std::erase_if(found.warnings, [&](const Warning& warning) {
        return warning.span.source == place.source && warning.span.begin == place.begin;
      });
      continue;
    }
    if (found.stopped && is_open(&answer) && !claims[i]->explanation.empty())
      answer.explanation.clear();
    adopt(*claims[i], std::move(answer), reason);
  }
  if (!found.measures.empty()) report_.measures = std::move(found.measures);
  report_.warnings.insert(report_.warnings.end(), found.warnings.begin(), found.warnings.end());
  // That such an engine gives up is no more news than its other reasons.
  if (reason != Turn::Reason::is_left_out ||
      (found.stopped && found.stopped->cause != Unfinished::Cause::size)) {
    note(found.stopped);
  }
}

std::optional<Unfinished> Driver::attempt(const std::string& name,
                                          const std::function<void()>& task) {
  if (halted_) return halted_;
  std::optional<Unfinished> stop = stop_of([&] {
    const auto tasks = static_cast<int>(request_.claims.size() + request_.measures.size());
    context_.begin_task(name, std::min(tasks_done_++, tasks), tasks + 1);
    context_.poll();
    task();
  });
  note(stop);
  return stop;
}

void Driver::note(const std::optional<Unfinished>& stop) {
  if (stop && (!report_.stopped || stop->cause == Unfinished::Cause::interrupt))
    report_.stopped = stop;
}

Driver::Results Driver::open_claims() {
  Results open;
  for (ClaimResult& result : report_.claims) {
    if (is_open(&result) && (!turned_to_ || std::ranges::count(*turned_to_, result.claim) > 0))
      open.push_back(&result);
  }
  return open;
}

void Driver::add_lemmas() {
  for (int claim = 0; claim < std::ssize(problem_.protocol.claims); ++claim) {
    if (problem_.protocol.claims[claim].lemma &&
        std::ranges::count(report_.claims, claim, &ClaimResult::claim) == 0) {
      report_.claims.push_back({claim});
      added_lemmas_.insert(claim);
    }
  }
}

bool Driver::holds(int claim) const {
  return std::ranges::any_of(report_.claims, [&](const ClaimResult& result) {
    return result.claim == claim && result.verdict == Verdict::holds;
  });
}

bool Driver::has_open_claims() const {
  return std::any_of(report_.claims.begin(), report_.claims.begin() + std::ssize(request_.claims),
                     [](const ClaimResult& result) { return is_open(&result); });
}

Request Driver::request_for(const Results& claims, bool with_measures) const {
  Request part = request_;
  part.claims.clear();
  for (const ClaimResult* result : claims) part.claims.push_back(result->claim);
  if (!with_measures) part.measures.clear();
  return part;
}

Report Driver::take_report() {
  // An imported lemma may well be false of the importer. That matters only if a claim is left open.
  const bool needs_lemmas = has_open_claims();
  const auto is_no_news = [&](const ClaimResult& result) {
    const bool is_imported =
        problem_.protocol.claims[result.claim].span.source != problem_.protocol.sources.front();
    return result.verdict != Verdict::holds &&
           ((is_open(&result) && result.explanation.empty()) || (is_imported && !needs_lemmas));
  };
  report_.claims.erase(std::remove_if(report_.claims.begin() + std::ssize(request_.claims),
                                      report_.claims.end(), is_no_news),
                       report_.claims.end());
  for (ClaimResult* result : open_claims()) {
    if (report_.stopped && result->explanation.empty())
      result->explanation = report_.stopped->what();
  }
  for (MeasureResult& result : report_.measures) {
    if (result.amount.kind == Amount::Kind::unknown && result.explanation.empty())
      result.explanation =
          report_.stopped ? report_.stopped->what() : "A proof computes no measure.";
  }
  return std::move(report_);
}

}  // namespace settle
