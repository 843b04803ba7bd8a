#include "checker/exhaustion/check.h"

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/answers/audit.h"
#include "checker/exhaustion/answers/census.h"
#include "checker/exhaustion/pasts.h"
#include "checker/replay/confirmed.h"
#include "checker/runtime/publish.h"
#include "core/semantics/evaluate.h"

namespace settle {
namespace {

using namespace engine;

// So many configurations of a long list are published, in case a limit stops the rest.
constexpr std::size_t head_of_a_list = 100;

class Check {
 public:
  Check(const Instance& instance, const Request& request, Context& context)
      : instance_(instance), request_(request), context_(context) {
    for (const int claim : request.claims) report_.claims.push_back({claim});
    for (const int measure : request.measures) report_.measures.push_back({measure});
  }

  Report run() {
    const Protocol& protocol = instance_.protocol();
    const std::optional<Unfinished> no_start = attempt("the configurations", [&] { survey(); });
    // A bound that holds shows that its target is reached, which spares another claim its search.
    std::vector<ClaimResult*> order;
    for (ClaimResult& result : report_.claims) order.push_back(&result);
    std::ranges::stable_partition(order, [&](const ClaimResult* result) {
      const QueryKind pattern = pattern_of(protocol.claims[result->claim]);
      const Cost* cost = std::get_if<Cost>(&pattern);
      return cost != nullptr && cost->unit != Unit::rounds;
    });
    for (ClaimResult* next : order) {
      ClaimResult& result = *next;
      fill_in(result, protocol.claims[result.claim].name, no_start, [&] {
        ClaimResult found =
            answer_claim(*spaces_, lower_claim(*compiler_, result.claim), report_.warnings);
        found.claim = result.claim;
        return found;
      });
    }
    for (MeasureResult& result : report_.measures) {
      fill_in(result, protocol.measures[result.measure].name, no_start, [&] {
        std::optional<Unfinished> stopped;
        MeasureResult found =
            answer_measure(*spaces_, lower_measure(*compiler_, result.measure, request_.averaging),
                           request_.precision, stopped);
        note(stopped);
        found.measure = result.measure;
        return found;
      });
    }
    if (!no_start) take_census();
    if (planner_) planner_->describe_in(report_);
    return std::move(report_);
  }

 private:
  // Runs one task, and returns what stopped it, if anything did.
  std::optional<Unfinished> attempt(const std::string& name, const std::function<void()>& task) {
    std::optional<Unfinished> obstacle;
    try {
      const auto tasks = static_cast<int>(request_.claims.size() + request_.measures.size());
      context_.begin_task(name, std::min(tasks_done_++, tasks), tasks + 1);
      context_.poll();
      task();
    } catch (const Unfinished& unfinished) {
      obstacle = unfinished;
    } catch (const std::bad_alloc&) {
      obstacle.emplace(Unfinished::Cause::memory,
                       "out of memory. Take a smaller network or smaller parameters");
    }
    note(obstacle);
    return obstacle;
  }

  void note(const std::optional<Unfinished>& obstacle) {
    if (obstacle && (!report_.stopped || obstacle->cause == Unfinished::Cause::interrupt)) {
      report_.stopped = obstacle;
    }
  }

  // A result stays unknown unless it is whole.
  template <class Result, class Answer>
  void fill_in(Result& result, const std::string& name, std::optional<Unfinished> obstacle,
               const Answer& answer) {
    const auto task = [&] {
      result = answer();
      if (result.trace) {
        context_.begin_pass("replaying", 0);
        publish_unconfirmed(result);
        confirm_and_explain(compiler_->instance(), request_.daemon, result, report_, context_);
      }
      publish_answer(context_, report_, result);
    };
    if (!obstacle) obstacle = attempt(name, task);
    if (obstacle) result.explanation = obstacle->what();
  }

  template <class Result>
  void publish_unconfirmed(Result& result) {
    const std::size_t warnings = report_.warnings.size();
    mark_unconfirmed(instance_, result, report_.warnings);
    publish_answer(context_, report_, result);
    report_.warnings.resize(warnings);
  }

  // What a limit stops is left out of the report.
  void take_census() {
    const CensusRequest& asked = request_.census;
    if (const std::optional<int> listed = asked.listed) {
      attempt("the list", [&] {
        const Question question = lower_claim(*compiler_, *listed);
        Listing head =
            list_configurations(*spaces_, question, std::min(asked.list_limit, head_of_a_list));
        report_.listing = head;
        context_.amend_published([&](Report& published) { published.listing = std::move(head); });
        if (std::min<std::uint64_t>(asked.list_limit, report_.listing->count) > head_of_a_list)
          report_.listing = list_configurations(*spaces_, question, asked.list_limit);
      });
    }
    for (const int measure : request_.measures) {
      const bool counted = std::ranges::count(asked.histograms, measure) > 0;
      const bool ranked = std::ranges::count(asked.ranked, measure) > 0;
      if (!counted && !ranked) continue;
      attempt("the starts", [&] {
        StartCensus census = census_of_starts(*spaces_, lower_measure(*compiler_, measure),
                                              ranked ? asked.worst : 0);
        census.measure = measure;
        census.wants_histogram = counted;
        auto worst = std::exchange(census.worst, {});
        std::copy_n(worst.begin(), std::min(worst.size(), head_of_a_list),
                    std::back_inserter(census.worst));
        context_.amend_published([&](Report& published) { published.censuses.push_back(census); });
        census.worst = std::move(worst);
        report_.censuses.push_back(std::move(census));
      });
    }
  }

  // Counts the configurations, and meets any error in the actions.
  void survey() {
    refuse_if_hopeless(instance_, request_, context_);
    compiler_.emplace(
        instance_.faults().awaits_search
            ? searched_.emplace(with_pasts_searched(instance_, PastSearch::whole, context_))
            : instance_);
    const Model& model = model_.emplace(*compiler_, request_.daemon);
    spaces_.emplace(planner_.emplace(model, request_, context_));
    const ExprPtr& legitimate = instance_.protocol().legitimate;
    const Predicate predicate = legitimate ? compiler_->predicate(*legitimate) : Predicate();
    KripkeStructure& structure = spaces_->structure_of(planner_->quotient_for_counting(predicate));
    const NodeSet& reachable = *structure.reachable();
    report_.configurations = structure.space().count(reachable);
    planner_->note_reachable(*report_.configurations);
    if (legitimate) {
      structure.refuse(structure.select(predicate.erroneous, reachable),
                       [&](const Configuration& here) {
                         holds_in(instance_, request_.daemon, *legitimate, here);
                       });
      report_.legitimate = structure.space().count(structure.select(predicate.holds, reachable));
    }
    report_.warnings = audit_actions(structure);
    context_.publish(report_);
  }

  const Instance& instance_;
  const Request& request_;
  Context& context_;
  std::optional<Instance> searched_;  // in place of that instance, if it awaits a search
  std::optional<Compiler> compiler_;
  std::optional<Model> model_;
  std::optional<Planner> planner_;
  std::optional<StateSpaces> spaces_;
  Report report_;
  int tasks_done_ = 0;
};

}  // namespace

Report check(const Instance& instance, const Request& request, Context& context) {
  const Context::Scope scope(context);
  return Check(instance, request, context).run();
}

}  // namespace settle
