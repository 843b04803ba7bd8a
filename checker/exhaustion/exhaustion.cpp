#include "checker/exhaustion/exhaustion.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "checker/exhaustion/answers/answer.h"
#include "checker/exhaustion/stores.h"
#include "checker/exhaustion/tuning.h"
#include "core/model/too_many_terms.h"

namespace settle {
namespace {

using namespace engine;

class Exhaustion : public Engine {
 public:
  Exhaustion(const Setting& setting, std::optional<ExhaustionCost> cost)
      : Engine(setting), planned_(request_), cost_(cost), compiler_(*problem_.instance) {
    if (cost) planned_.store = cost->store;
  }

  std::optional<std::string> objection_to(int /*claim*/) const override {
    if (!cost_ || cost_->effort <= request_.effort.value_or(1)) return std::nullopt;
    if (cost_->lacks_memory)
      return "This network is too large to exhaust within the memory limit. Exhaustion decides any "
             "claim, so raise --memory or take a smaller network.";
    if (cost_->effort > tuning::most_effort_to_suggest)
      return "This network is too large to exhaust. Exhaustion decides any claim on a smaller one.";
    return fmt::format(
        "An effort of {} would exhaust this network, and so would `settle check`. That decides any "
        "claim.",
        std::ceil(cost_->effort));
  }

  bool takes_measures() const override { return true; }

  // A bound that holds shows that its target is reached, which spares another claim its search.
  bool wants_early(int claim) const override {
    const QueryKind pattern = pattern_of(problem_.protocol.claims[claim]);
    const Cost* cost = std::get_if<Cost>(&pattern);
    return cost != nullptr && cost->unit != Unit::rounds;
  }

  // Counts the configurations, and meets any error in the actions.
  void prepare() override {
    refuse_if_hopeless(*problem_.instance, request_, context_);
    const Model& model = model_.emplace(compiler_, request_.daemon);
    stores_.emplace(planner_.emplace(model, planned_, context_));
    const ExprPtr& legitimate = problem_.protocol.legitimate;
    stores_->count(legitimate ? compiler_.predicate(*legitimate) : Predicate(), report_);
  }

  ClaimResult answer(int claim) override {
    const Question question = lower_claim(compiler_, claim);
    ClaimResult result;
    stores_->solve(question, [&](Solver& solver) {
      std::vector<Warning> warnings;
      result = answer_claim(solver, *planner_, question, warnings);
      std::ranges::move(warnings, std::back_inserter(report_.warnings));
    });
    if (!cost_ || result.verdict == Verdict::unknown) return result;
    result.method = Method::exhaustion;
    result.count.reset();
    if (question.wants_witness && result.verdict == Verdict::fails)
      result.explanation = why_no_witness(question);
    return result;
  }

  MeasureResult measure(int index, std::optional<Unfinished>& stopped) override {
    Question question = lower_measure(compiler_, index, request_.averaging);
    MeasureResult result;
    if (question.is_radius) {
      stores_->explicitly("a radius needs the steps as nodes",
                          [&](StateSpaces& spaces) { result = answer_radius(spaces, question); });
      return result;
    }
    question.cases = planner_->distinct_cases(question.cases);
    stores_->solve(question, [&](Solver& solver) {
      result = answer_measure(solver, question, request_.precision, stopped);
    });
    return result;
  }

  // What a limit stops of the census is left out of the report.
  void finish(const RunTask& run) override {
    if (!planner_) return;
    const CensusRequest& asked = request_.census;
    const auto run_census = [&](const char* task, const std::function<void(StateSpaces&)>& work) {
      run(task, [&] { stores_->explicitly("they do not list configurations", work); });
    };
    if (asked.listed)
      run_census("the list",
                 [&](StateSpaces& spaces) { list(spaces, *asked.listed, asked.list_limit); });
    for (const int measure : request_.measures) {
      const bool counted = std::ranges::count(asked.histograms, measure) > 0;
      const bool ranked = std::ranges::count(asked.ranked, measure) > 0;
      if (!counted && !ranked) continue;
      run_census("the starts", [&](StateSpaces& spaces) {
        count_starts(spaces, measure, counted, ranked ? asked.worst : 0);
      });
    }
    planner_->describe_in(report_);
  }

 protected:
  Request planned_;  // with the store that the cost was estimated for

 private:
  void list(StateSpaces& spaces, int claim, std::size_t limit) {
    const Question question = lower_claim(compiler_, claim);
    Listing head = list_configurations(spaces, question, std::min(limit, tuning::head_of_a_list));
    report_.listing = head;
    context_.amend_published([&](Report& published) { published.listing = std::move(head); });
    if (std::min<std::uint64_t>(limit, report_.listing->count) > tuning::head_of_a_list)
      report_.listing = list_configurations(spaces, question, limit);
  }

  void count_starts(StateSpaces& spaces, int measure, bool wants_histogram, std::size_t listed) {
    StartCensus census = census_of_starts(spaces, lower_measure(compiler_, measure), listed);
    census.measure = measure;
    census.wants_histogram = wants_histogram;
    auto worst = std::exchange(census.worst, {});
    std::copy_n(worst.begin(), std::min(worst.size(), tuning::head_of_a_list),
                std::back_inserter(census.worst));
    context_.amend_published([&](Report& published) { published.censuses.push_back(census); });
    census.worst = std::move(worst);
    report_.censuses.push_back(std::move(census));
  }

  std::optional<ExhaustionCost> cost_;
  Compiler compiler_;
  std::optional<Model> model_;
  std::optional<Planner> planner_;
  std::optional<Stores> stores_;
};

// It may be tried twice, so it does not warn about the actions. It needs a report of its own.
class DiagramsOnly : public Exhaustion {
 public:
  DiagramsOnly(const Setting& setting, double effort)
      : Exhaustion(setting, ExhaustionCost{0, Store::diagrams}) {
    planned_.effort = effort;
  }

  void prepare() override {
    within_the_terms([&] { Exhaustion::prepare(); });
    report_.warnings.clear();
  }

  ClaimResult answer(int claim) override {
    ClaimResult result;
    within_the_terms([&] { result = Exhaustion::answer(claim); });
    return result;
  }

 private:
  static void within_the_terms(const std::function<void()>& work) {
    try {
      work();
    } catch (const TooManyTerms& error) {
      throw Unfinished(Unfinished::Cause::size, error.what());
    }
  }
};

class DiagramsThatRefute final : public DiagramsOnly {
 public:
  using DiagramsOnly::DiagramsOnly;

  ClaimResult answer(int claim) override {
    const std::vector<Warning> warnings = report_.warnings;
    ClaimResult result = DiagramsOnly::answer(claim);
    if (result.verdict == Verdict::fails) return result;
    report_.warnings = warnings;
    return {};
  }
};

}  // namespace

Turn exhaustion() { return {"the configurations", maker_of<Exhaustion>(std::nullopt)}; }

Turn exhaustion(const ExhaustionCost& cost) {
  return {"the configurations", maker_of<Exhaustion>(cost), Turn::Reason::follows_earlier};
}

Turn exhaustion_on_diagrams(double effort) {
  return {"the configurations", maker_of<DiagramsOnly>(effort), Turn::Reason::is_left_out};
}

Turn refutation_on_diagrams(double effort) {
  return {"the configurations", maker_of<DiagramsThatRefute>(effort), Turn::Reason::is_left_out};
}

}  // namespace settle
